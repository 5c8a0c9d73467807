#ifndef CLV_COMPILED_FILE_READ_TREE_H
#define CLV_COMPILED_FILE_READ_TREE_H

#include "compiled/file/reader.h"

bool clv_add_stored_tree(clv_file_reader *in, const clv_stored_tree *stored);

#endif
