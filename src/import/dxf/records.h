// A DXF file, as text or binary, is a list of groups: each a code and a value. Code 0 starts a
// record, and gives its type.
#ifndef CLV_IMPORT_DXF_RECORDS_H
#define CLV_IMPORT_DXF_RECORDS_H

#include "import/scanner.h"

typedef struct clv_dxf_group {
    int code;
    clv_word text;
    double number; // NaN unless it is one.
} clv_dxf_group;

typedef struct clv_dxf_records {
    clv_context *context;
    clv_scanner file;
    int code_size; // In a binary file; 0 for text.
    clv_word type; // Of the current record. Empty at the end of the file.
    CLV_ARRAY(clv_dxf_group) groups;
    clv_word next_type;
} clv_dxf_records;

// Moves to the first record. Free `groups`, after a failure too.
bool clv_dxf_open(clv_load *load, clv_bytes file, clv_dxf_records *records);
bool clv_dxf_next(clv_dxf_records *records);

// Fails if a group of the current record should be a number and is not.
bool clv_dxf_check_numbers(clv_dxf_records *records);

// Of the first group with the code.
clv_word clv_dxf_text(const clv_dxf_records *records, int code);
double clv_dxf_number(const clv_dxf_records *records, int code, double fallback);

// The same, held between 0 and 2^31 - 1.
uint32_t clv_dxf_whole(const clv_dxf_records *records, int code, uint32_t fallback);

// `code` is that of x.
clv_vec3 clv_dxf_point(const clv_dxf_records *records, int code);

// The same for a point in a list, whose x is the group at `index`.
clv_vec3 clv_dxf_point_at(const clv_dxf_records *records, size_t index);

#endif
