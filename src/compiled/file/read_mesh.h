#ifndef CLV_COMPILED_FILE_READ_MESH_H
#define CLV_COMPILED_FILE_READ_MESH_H

#include "compiled/file/reader.h"

bool clv_add_stored_mesh(clv_file_reader *in, const clv_stored_mesh *stored);

#endif
