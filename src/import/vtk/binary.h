// The binary arrays of VTK's XML formats: a header of sizes, and then bytes or compressed blocks.
#ifndef CLV_IMPORT_VTK_BINARY_H
#define CLV_IMPORT_VTK_BINARY_H

#include "import/base64.h"
#include "import/vtk/vtk.h"

typedef enum clv_vtk_compressor {
    CLV_VTK_STORED,
    CLV_VTK_ZLIB,
    CLV_VTK_LZ4,
    CLV_VTK_LZMA,
} clv_vtk_compressor;

// What holds for all the arrays of a file.
typedef struct clv_vtk_encoding {
    clv_load *load;
    bool big_endian;
    clv_vtk_type size_type;
    int compressor; // clv_vtk_compressor
    uint64_t value_count, most_values;
} clv_vtk_encoding;

// With `is_raw`, the source's range holds the bytes themselves.
bool clv_vtk_read_binary(clv_vtk_encoding *encoding, clv_base64 source, bool is_raw,
                         clv_vtk_type type, clv_vtk_array *array);

#endif
