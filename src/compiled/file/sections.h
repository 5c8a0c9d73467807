// What each kind of section adds to a scene.
#ifndef CLV_COMPILED_FILE_SECTIONS_H
#define CLV_COMPILED_FILE_SECTIONS_H

#include "compiled/file/reader.h"

// It may change `section`.
bool clv_add_section(clv_file_reader *in, clv_section_kind kind, clv_section *section);

// After the last section, sets what had to wait for it.
bool clv_finish_sections(clv_file_reader *in);

#endif
