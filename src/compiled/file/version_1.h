#ifndef CLV_COMPILED_FILE_VERSION_1_H
#define CLV_COMPILED_FILE_VERSION_1_H

#include "compiled/file/reader.h"

// Parses the contents of a section of a file of version 1, and adds it to the scene. `section`
// holds the defaults.
bool clv_read_version_1(clv_file_reader *reader, clv_file_cursor *in, clv_section_kind kind,
                        clv_section *section);

#endif
