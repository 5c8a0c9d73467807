#include "import/kit.h"

#include <lz4.h>
#include <lzma.h>
#include <zlib.h>

// A point, a line of two parts, a quad and a strip of two triangles, with a colour for each.
static const double points[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 2, 0, 0, 2, 1, 0};
static const double cell_colors[] = {255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 0};
static const struct {
    const char *legacy_name, *xml_name;
    double count, points[4];
} cells[] = {{"VERTICES", "Verts", 1, {5}},
             {"LINES", "Lines", 3, {0, 2, 4}},
             {"POLYGONS", "Polys", 4, {0, 1, 2, 3}},
             {"TRIANGLE_STRIPS", "Strips", 4, {2, 1, 5, 4}}};

static void assert_is_sample(model m)
{
    ck_assert_uint_eq(m.count, 7);
    assert_near(facing_area(m), XYZ(0, 0, 2));
    const uint32_t colors[] = {0xFFFF0000, 0xFFFF0000, 0xFF00FFFF, 0xFF00FFFF,
                               0xFF00FF00, 0xFF00FF00, 0xFF0000FF};
    for (int i = 0; i < COUNT(colors); i++)
        ck_assert_uint_eq(m.pieces[i].corners[0].color, colors[i]);
    assert_near(m.pieces[5].corners[1].at, XYZ(2, 0, 0));
    assert_near(m.pieces[6].corners[0].at, XYZ(2, 1, 0));
}

// `size` is that of an integer, or 0 for a float.
static void put_binary(test_bytes *file, const double *values, size_t count, int size,
                       bool big_endian)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = size ? (uint64_t)values[i] : 0;
        if (!size)
            memcpy(&bits, &(float){(float)values[i]}, 4);
        for (int byte = 0, bytes = size ? size : 4; byte < bytes; byte++)
            PUT(file, uint8_t, (uint8_t)(bits >> 8 * (big_endian ? bytes - 1 - byte : byte)));
    }
}

// Legacy files -----------------------------------------------------------------------------------

static void put_legacy(test_bytes *file, bool is_binary, const double *values, size_t count,
                       int size)
{
    if (is_binary)
        put_binary(file, values, count, size, true);
    for (size_t i = 0; !is_binary && i < count; i++)
        put_text(file, "%g%s", values[i], i % 4 == 3 && i + 1 < count ? "\r\n" : " ");
    put_text(file, "\n");
}

static const char *write_legacy(bool is_binary, bool has_offsets)
{
    test_bytes file = {0};
    put_text(&file, "# vtk DataFile Version %s\n\n%s\nDATASET POLYDATA\n",
             has_offsets ? "5.1" : "3.0", is_binary ? "BINARY" : "ascii");
    put_text(&file, "FIELD FieldData 2\nnote 1 2 string\n%s\nflags 1 3 bit\n%s\n",
             is_binary ? "\xC2hi\xC0" : "hi\n", is_binary ? "#" : "0 0 1");
    put_text(&file, "POINTS 6 float\n");
    put_legacy(&file, is_binary, points, COUNT(points), 0);
    put_text(&file, "METADATA\nCOMPONENT_NAMES\nx\n\nz\nINFORMATION 0\n\n");
    for (int i = 0; i < COUNT(cells); i++) {
        size_t count = (size_t)cells[i].count;
        put_text(&file, "%s %d %zu\n", cells[i].legacy_name, 1 + has_offsets, count + !has_offsets);
        if (has_offsets) {
            put_text(&file, "OFFSETS vtktypeint64\n");
            put_legacy(&file, is_binary, (double[]){0, cells[i].count}, 2, 8);
            put_text(&file, "CONNECTIVITY vtktypeint32\n");
        } else if (is_binary) {
            put_binary(&file, &cells[i].count, 1, 4, true);
        } else {
            put_text(&file, "%zu ", count);
        }
        put_legacy(&file, is_binary, cells[i].points, count, 4);
    }
    put_text(&file, "POINT_DATA 6\nVECTORS flow float\n");
    put_legacy(&file, is_binary, points, COUNT(points), 0);
    put_text(&file, "CELL_DATA 4\nSCALARS heat short\nLOOKUP_TABLE default\n");
    put_legacy(&file, is_binary, points, 4, 2);
    put_text(&file, "FIELD FieldData 1\nRGB 3 4 unsigned_char\n");
    put_legacy(&file, is_binary, cell_colors, COUNT(cell_colors), 1);
    return save("sample.vtk", file);
}

LOOP_TEST(legacy_vtk_is_read_in_each_form, 4)
{
    assert_is_sample(load(write_legacy(_i & 1, _i & 2)));
}

#define LEGACY(kind) "# vtk DataFile Version 2.0\ntitle\nASCII\nDATASET " kind "\n"
#define ONE_TRIANGLE LEGACY("POLYDATA") "POINTS 3 double 0 0 0 1 0 0 0 1 0\nPOLYGONS 1 4\n3 0 1 2\n"

TEST(vtk_colours_come_from_fractions_bytes_or_a_table)
{
    model m = load_text("a.vtk",
                        ONE_TRIANGLE "POINT_DATA 3\nCOLOR_SCALARS c 4\n1 0 0 1 0 1 0 .5 0 0 1 1\n"
                                     "NORMALS n float\n1 0 0 1 0 0 1 0 0\n");
    ck_assert_uint_eq(corner_at(m, XYZ(1, 0, 0)).color, 0x8000FF00);
    assert_near(corner_at(m, XYZ(1, 0, 0)).normal, XYZ(1, 0, 0));
    m = load_text("b.vtk",
                  ONE_TRIANGLE "POINT_DATA 3\nSCALARS c unsigned_char 3\n1 0 0 0 1 0 0 0 1\n");
    ck_assert_uint_eq(corner_at(m, XYZ(1, 0, 0)).color, 0xFF000100);
    m = load_text("c.vtk", ONE_TRIANGLE "POINT_DATA 3\nSCALARS s float\nLOOKUP_TABLE t\n5 7 5.5\n"
                                        "LOOKUP_TABLE t 2\n1 0 0 1\n0 0 1 1\n");
    ck_assert_uint_eq(corner_at(m, XYZ(1, 0, 0)).color, 0xFFFF0000);
    ck_assert_uint_eq(corner_at(m, XYZ(0, 1, 0)).color, 0xFF0000FF);
}

#define CUBE "POINTS 9 int 0 0 0 1 0 0 0 1 0 1 1 0 0 0 1 1 0 1 0 1 1 1 1 1 0 0 4\n"

static const struct {
    const char *text;
    size_t triangles;
    double volume;
} solids[] = {
    {LEGACY("UNSTRUCTURED_GRID") CUBE "CELLS 2 15 8 0 1 3 2 4 5 7 6 5 4 5 7 6 8 CELL_TYPES 2 12 14",
     14, 2},
    {LEGACY("UNSTRUCTURED_GRID") CUBE "CELLS 1 9 8 0 1 2 3 4 5 6 7 CELL_TYPES 1 11", 12, 1},
    {LEGACY("UNSTRUCTURED_GRID") CUBE "CELLS 2 12 6 0 2 1 4 6 5 4 4 5 6 8 CELL_TYPES 2 13 10", 10,
     1},
    {LEGACY("UNSTRUCTURED_GRID") CUBE
     "CELLS 1 18 17 4 3 0 2 1 3 0 1 4 3 1 2 4 3 0 4 2 CELL_TYPES 1 42",
     4, 1 / 6.0},
    {LEGACY("STRUCTURED_GRID") "DIMENSIONS 2 2 2 POINTS 8 int 1 1 1 2 1 1 1 2 1 2 2 1 1 1 2 2 1 2 "
                               "1 2 2 2 2 2",
     12, 1},
};

LOOP_TEST(solid_cells_show_their_outer_faces, COUNT(solids))
{
    model m = load_text("solid.vtk", solids[_i].text);
    ck_assert_uint_eq(m.count, solids[_i].triangles);
    ck_assert_double_eq_tol(volume_of(m), solids[_i].volume, 1e-6);
    assert_near(facing_area(m), XYZ(0, 0, 0));
}

TEST(vtk_points_alone_are_a_cloud_and_keep_their_precision)
{
    model m = load_text("far.vtk", LEGACY("POLYDATA") "POINTS 2 double 5e6 0 0 5000000.1 0 0\n");
    ck_assert_uint_eq(m.count, 2);
    assert_near(m.pieces[1].corners[0].at, XYZ(5000000.1, 0, 0));
}

// XML files --------------------------------------------------------------------------------------

typedef enum place { TEXT, INLINE, APPENDED_BASE64, APPENDED_RAW } place;

typedef struct xml_writer {
    place place;
    int compressor, size_bytes;
    bool big_endian;
    test_bytes file, appended;
} xml_writer;

static void put_encoded(const xml_writer *w, test_bytes *to, test_bytes data)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (w->place == APPENDED_RAW)
        put_bytes(to, data.data, data.size);
    for (size_t i = 0; w->place != APPENDED_RAW && i < data.size; i += 3) {
        uint32_t bits = 0;
        for (size_t j = i; j < i + 3; j++)
            bits = bits << 8 | (j < data.size ? (uint8_t)data.data[j] : 0);
        for (size_t j = 0; j < 4; j++)
            PUT(to, char, (char)(i + j <= data.size ? digits[bits >> (18 - 6 * j) & 63] : '='));
    }
}

static size_t compress_block(int compressor, const char *bytes, size_t size, char packed[256])
{
    uLongf length = 256;
    size_t written = 0;
    if (compressor == 1)
        return compress((Bytef *)packed, &length, (const Bytef *)bytes, size) == Z_OK ? length : 0;
    if (compressor == 2)
        return (size_t)LZ4_compress_default(bytes, packed, (int)size, 256);
    ck_assert_int_eq(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, (const uint8_t *)bytes,
                                             size, (uint8_t *)packed, &written, 256),
                     LZMA_OK);
    return written;
}

static void put_blocks(const xml_writer *w, test_bytes *to, test_bytes data)
{
    enum { BLOCK = 32 };
    test_bytes header = {0}, blocks = {0};
    size_t count = (data.size + BLOCK - 1) / BLOCK;
    const double sizes[] = {w->compressor ? (double)count : (double)data.size, BLOCK,
                            (double)(data.size % BLOCK)};
    put_binary(&header, sizes, w->compressor ? 3 : 1, w->size_bytes, w->big_endian);
    for (size_t at = 0; w->compressor && at < data.size; at += BLOCK) {
        char packed[256];
        size_t size =
            compress_block(w->compressor, data.data + at, CLV_MIN(data.size - at, BLOCK), packed);
        put_binary(&header, &(double){(double)size}, 1, w->size_bytes, w->big_endian);
        put_bytes(&blocks, packed, size);
    }
    put_encoded(w, to, header);
    put_encoded(w, to, w->compressor ? blocks : data);
}

static void put_array(xml_writer *w, const char *attributes, const double *values, size_t count,
                      int size)
{
    put_text(&w->file, "<DataArray %s format='%s' offset='%zu'>\n", attributes,
             w->place == TEXT     ? "ascii"
             : w->place == INLINE ? "binary"
                                  : "appended",
             w->appended.size);
    test_bytes data = {0};
    put_binary(&data, values, count, size, w->big_endian);
    if (w->place == TEXT)
        put_legacy(&w->file, false, values, count, size);
    else
        put_blocks(w, w->place == INLINE ? &w->file : &w->appended, data);
    put_text(&w->file, "<InformationKey><Value>7</Value></InformationKey></DataArray>\n");
}

static const char *write_xml(xml_writer w)
{
    static const char *const compressors[] = {"", "vtkZLibDataCompressor", "vtkLZ4DataCompressor",
                                              "vtkLZMADataCompressor"};
    put_text(&w.file,
             "<VTKFile type='PolyData' byte_order='%sEndian' header_type='UInt%d' compressor='%s'>"
             "<PolyData><Piece NumberOfPoints='6' NumberOfVerts='1' NumberOfLines='1' "
             "NumberOfStrips='1' NumberOfPolys='1'><CellData Scalars='paint'>",
             w.big_endian ? "Big" : "Little", 8 * w.size_bytes, compressors[w.compressor]);
    put_array(&w, "type='UInt8' Name='other' NumberOfComponents='3'", points, 12, 1);
    put_array(&w, "type='UInt8' Name='paint' NumberOfComponents='3'", cell_colors, 12, 1);
    put_text(&w.file, "</CellData><Points>");
    put_array(&w, "type='Float32' NumberOfComponents='3'", points, COUNT(points), 0);
    put_text(&w.file, "</Points>");
    for (int i = COUNT(cells) - 1; i >= 0; i--) {
        put_text(&w.file, "<%s>", cells[i].xml_name);
        put_array(&w, "type='Int64' Name='connectivity'", cells[i].points, (size_t)cells[i].count,
                  8);
        put_array(&w, "type='Int32' Name='offsets'", &cells[i].count, 1, 4);
        put_text(&w.file, "</%s>", cells[i].xml_name);
    }
    put_text(&w.file, "</Piece></PolyData>");
    if (w.appended.size) {
        put_text(&w.file, "<AppendedData encoding='%s'>\n _",
                 w.place == APPENDED_RAW ? "raw" : "base64");
        put_bytes(&w.file, w.appended.data, w.appended.size);
        put_text(&w.file, "</AppendedData>");
    }
    put_text(&w.file, "</VTKFile>");
    return save("sample.vtp", w.file);
}

LOOP_TEST(vtp_is_read_in_each_form, 16)
{
    assert_is_sample(load(write_xml((xml_writer){.place = _i % 4,
                                                 .compressor = _i / 4,
                                                 .size_bytes = _i % 3 ? 4 : 8,
                                                 .big_endian = _i % 5 == 1})));
}

#define PIECE(count, numbers)                                                                      \
    "<Piece NumberOfPoints='" count "'><Points><DataArray type='UInt8' " numbers                   \
    "</DataArray></Points></Piece>"
#define POLY_DATA(pieces)                                                                          \
    "<VTKFile type='PolyData' compressor='vtkZLibDataCompressor'><PolyData>" pieces                \
    "</PolyData></VTKFile>"

TEST(each_piece_of_a_vtp_is_read)
{
    model m =
        load_text("two.vtp", POLY_DATA(PIECE("1", ">1 2 3") PIECE("0", ">") PIECE("1", ">4 5 6")));
    ck_assert_uint_eq(m.count, 2);
    assert_near(m.pieces[1].corners[0].at, XYZ(4, 5, 6));
}

static const struct {
    const char *text, *cause;
    clv_error_code code;
} faults[] = {
    {LEGACY("POLYDATA") "POINTS 1 float 0 0 0 LINES 1 3 2 0 1", "cell 0: there is no point 1",
     CLV_ERROR_FORMAT},
    {LEGACY("POLYDATA") "POINTS 1 float 0 0 0 LINES 1 3 3 0 0", "do not fit", CLV_ERROR_FORMAT},
    {LEGACY("POLYDATA") "POINTS 2000000000 float 0", "cut short", CLV_ERROR_FORMAT},
    {LEGACY("POLYDATA") "POINTS 1 float\n0,5 0 0\n", "line 6: expected a number", CLV_ERROR_FORMAT},
    {LEGACY("UNSTRUCTURED_GRID") CUBE "CELLS 1 4 3 0 1 2", "0 cell types", CLV_ERROR_FORMAT},
    {LEGACY("STRUCTURED_POINTS"), "Extract Surface", CLV_ERROR_UNSUPPORTED},
    {"<VTKFile type='ImageData'/>", "Extract Surface", CLV_ERROR_UNSUPPORTED},
    {POLY_DATA(PIECE("2", ">1 2 3")), "needs 6 numbers", CLV_ERROR_FORMAT},
    {POLY_DATA(PIECE("1", "format='binary'>AQAAAAAAAEAAAAAAAQAAAA==AA==")), "past the limit",
     CLV_ERROR_LIMIT},
};

LOOP_TEST(a_faulty_vtk_file_is_refused_with_the_cause, COUNT(faults))
{
    assert_refused(test_write_text("bad.vtk", faults[_i].text), faults[_i].code, faults[_i].cause);
}

TEST(vtk_files_survive_cuts_and_a_lack_of_memory)
{
    const char *path =
        write_xml((xml_writer){.place = APPENDED_RAW, .compressor = 1, .size_bytes = 4});
    assert_survives_lack_of_memory(path);
    test_bytes file = test_read(path);
    file.size -= strlen("</AppendedData></VTKFile>") + 1;
    assert_refused(save("cut.vtp", file), CLV_ERROR_FORMAT, "cut short");
    assert_survives_lack_of_memory(write_legacy(true, false));
    assert_survives_lack_of_memory(test_write_text("solid.vtk", solids[0].text));
}
