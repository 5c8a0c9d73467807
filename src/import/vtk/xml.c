// VTK's XML formats for polygonal data and unstructured grids.
#include "import/xml.h"

#include "import/formats.h"
#include "import/text.h"
#include "import/vtk/binary.h"

#include <inttypes.h>

enum { ALWAYS_ALLOWED_VALUES = 1 << 25, VALUES_A_BYTE = 32, MOST_PIECES = 1 << 16 };

typedef enum array_format { AS_TEXT, AS_BASE64, APPENDED } array_format;

typedef struct array_source {
    clv_vtk_type type;
    int format;    // array_format
    double offset; // In the appended data.
} array_source;

typedef struct xml_piece {
    clv_vtk_piece piece;
    array_source sources[CLV_VTK_ROLES];
    uint32_t point_count, cell_counts[CLV_VTK_LISTS];
} xml_piece;

typedef struct xml_reader {
    clv_vtk_encoding encoding;
    CLV_ARRAY(xml_piece) pieces;
    char scalars[CLV_NAME_BYTES], normals[CLV_NAME_BYTES]; // The open section's active arrays.
    int role;                                              // Of the open array, or -1.
    size_t appended_at;                                    // 0 if there is no such data.
    bool is_raw;
} xml_reader;

static xml_piece *open_piece(const clv_xml *xml)
{
    const xml_reader *r = xml->user;
    return &r->pieces.items[r->pieces.count - 1];
}

static clv_word word_of(const clv_xml *xml, const char *name)
{
    const char *text = clv_xml_attribute(xml, name);
    return text ? (clv_word){text, strlen(text)} : (clv_word){"", 0};
}

// Sections ---------------------------------------------------------------------------------------

static bool start_file(clv_xml *xml)
{
    static const char *const compressors[] = {"", "vtkZLibDataCompressor", "vtkLZ4DataCompressor",
                                              "vtkLZMADataCompressor", NULL};
    clv_vtk_encoding *encoding = &((xml_reader *)xml->user)->encoding;
    clv_word type = word_of(xml, "type");
    if (!clv_word_is(type, "PolyData") && !clv_word_is(type, "UnstructuredGrid"))
        return clv_fail(xml->error, CLV_ERROR_UNSUPPORTED,
                        "its type is \"%.*s\": use ParaView's Extract Surface, and save it as .vtp",
                        CLV_QUOTE(type));
    encoding->big_endian = clv_word_is(word_of(xml, "byte_order"), "BigEndian");
    encoding->size_type =
        (clv_vtk_type){CLV_UINT32, clv_word_is(word_of(xml, "header_type"), "UInt64")};
    return clv_xml_choice(xml, "compressor", compressors, &encoding->compressor);
}

static bool start_piece(clv_xml *xml)
{
    static const char *const names[CLV_VTK_LISTS] = {
        "NumberOfVerts", "NumberOfLines", "NumberOfPolys", "NumberOfStrips", "NumberOfCells"};
    xml_reader *r = xml->user;
    if (r->pieces.count == MOST_PIECES)
        return clv_fail(xml->error, CLV_ERROR_LIMIT, "the pieces are past the limit of %d",
                        MOST_PIECES);
    if (!clv_array_push(xml->context, &r->pieces, (xml_piece){.piece.has_faces_apart = true}))
        return clv_fail_memory(xml->error);
    for (int list = 0; list < CLV_VTK_LISTS; list++)
        if (!clv_xml_index_or(xml, names[list], 0, &open_piece(xml)->cell_counts[list]))
            return false;
    return clv_xml_index(xml, "NumberOfPoints", &open_piece(xml)->point_count);
}

static bool start_attributes(clv_xml *xml)
{
    xml_reader *r = xml->user;
    clv_word_copy(word_of(xml, "Scalars"), r->scalars, sizeof r->scalars);
    clv_word_copy(word_of(xml, "Normals"), r->normals, sizeof r->normals);
    return true;
}

static bool start_appended(clv_xml *xml)
{
    xml_reader *r = xml->user;
    r->is_raw = clv_word_is(word_of(xml, "encoding"), "raw");
    r->appended_at = clv_xml_stop(xml);
    return true;
}

// Arrays -----------------------------------------------------------------------------------------

static bool open_array(clv_xml *xml, int role)
{
    static const char *const formats[] = {"ascii", "binary", "appended", NULL};
    ((xml_reader *)xml->user)->role = role;
    if (role < 0)
        return true;
    array_source *source = &open_piece(xml)->sources[role];
    *source = (array_source){0};
    return (clv_vtk_find_type(word_of(xml, "type"), &source->type) ||
            clv_xml_unexpected(xml, "type", "a type of number")) &&
           clv_xml_index_or(xml, "NumberOfComponents", 1,
                            &open_piece(xml)->piece.arrays[role].width) &&
           clv_xml_choice(xml, "format", formats, &source->format) &&
           (source->format != APPENDED || clv_xml_number(xml, "offset", &source->offset));
}

static bool start_points(clv_xml *xml)
{
    return open_array(xml, CLV_VTK_POINTS);
}

static bool open_if_colors(clv_xml *xml, clv_vtk_role role)
{
    const xml_reader *r = xml->user;
    clv_vtk_array *colors = &open_piece(xml)->piece.arrays[role];
    clv_word name = word_of(xml, "Name");
    clv_vtk_type type;
    uint32_t width;
    if (!clv_xml_index_or(xml, "NumberOfComponents", 1, &width))
        return false;
    int rank = clv_vtk_find_type(word_of(xml, "type"), &type)
                   ? clv_vtk_color_rank(name, type, width, clv_word_is(name, r->scalars))
                   : 0;
    bool is_better = rank > colors->rank;
    colors->rank = CLV_MAX(colors->rank, rank);
    return open_array(xml, is_better ? (int)role : -1);
}

static bool start_point_array(clv_xml *xml)
{
    const xml_reader *r = xml->user;
    return *r->normals && clv_word_is(word_of(xml, "Name"), r->normals)
               ? open_array(xml, CLV_VTK_NORMALS)
               : open_if_colors(xml, CLV_VTK_POINT_COLORS);
}

static bool start_cell_array(clv_xml *xml)
{
    return open_if_colors(xml, CLV_VTK_CELL_COLORS);
}

// The states of the lists' elements are in the order of clv_vtk_list.
enum { VTK_FILE = 1, DATA_SET, PIECE, POINTS, POINT_DATA, CELL_DATA, FIRST_LIST };

static bool start_list_array(clv_xml *xml)
{
    int list = clv_xml_parent(xml) - FIRST_LIST;
    clv_word name = word_of(xml, "Name");
    return open_array(xml, clv_word_is(name, "connectivity") ? CLV_VTK_CONNECTIVITY + list
                           : clv_word_is(name, "offsets")    ? CLV_VTK_ENDS + list
                           : clv_word_is(name, "types")      ? CLV_VTK_TYPES
                           : clv_word_is(name, "faces")      ? CLV_VTK_FACES
                                                             : -1);
}

static bool read_text(clv_xml *xml, clv_vtk_array *array)
{
    clv_scanner text = clv_scan_header((clv_bytes){xml->text.items, xml->text.count}, xml->error);
    for (array->count = 0; clv_scan_onward(&text);) {
        double value;
        if (!clv_scan_try_number(&text, &value))
            return clv_fail(xml->error, CLV_ERROR_FORMAT, "expected a number, not \"%.*s\"",
                            (int)CLV_MIN(strcspn(text.at, " \t\n"), 60), text.at);
        if (!clv_array_push(xml->context, array, value))
            return clv_fail_memory(xml->error);
    }
    return true;
}

static bool end_array(clv_xml *xml)
{
    xml_reader *r = xml->user;
    if (r->role < 0)
        return true;
    const array_source *source = &open_piece(xml)->sources[r->role];
    clv_vtk_array *array = &open_piece(xml)->piece.arrays[r->role];
    const char *text = xml->text.items;
    if (source->format == APPENDED)
        return true;
    if (source->format == AS_TEXT || !text[strspn(text, " \t\n")])
        return read_text(xml, array);
    return clv_vtk_read_binary(&r->encoding,
                               (clv_base64){.at = text, .end = text + xml->text.count}, false,
                               source->type, array);
}

#define ARRAYS(parent, handler)                                                                    \
    {                                                                                              \
        parent, "DataArray", .start = (handler), .end = end_array, .keeps_text = true              \
    }
#define LIST(name, list)                                                                           \
    {PIECE, name, .state = FIRST_LIST + (list)}, ARRAYS(FIRST_LIST + (list), start_list_array)

static const clv_xml_rule rules[] = {
    {CLV_XML_DOCUMENT, "VTKFile", .state = VTK_FILE, .start = start_file},
    {VTK_FILE, "PolyData", .state = DATA_SET},
    {VTK_FILE, "UnstructuredGrid", .state = DATA_SET},
    {VTK_FILE, "AppendedData", .start = start_appended},
    {DATA_SET, "Piece", .state = PIECE, .start = start_piece},
    {PIECE, "Points", .state = POINTS},
    {PIECE, "PointData", .state = POINT_DATA, .start = start_attributes},
    {PIECE, "CellData", .state = CELL_DATA, .start = start_attributes},
    ARRAYS(POINTS, start_points),
    ARRAYS(POINT_DATA, start_point_array),
    ARRAYS(CELL_DATA, start_cell_array),
    LIST("Verts", CLV_VTK_VERTICES),
    LIST("Lines", CLV_VTK_LINES),
    LIST("Polys", CLV_VTK_POLYGONS),
    LIST("Strips", CLV_VTK_STRIPS),
    LIST("Cells", CLV_VTK_CELLS),
    {0},
};

// Pieces -----------------------------------------------------------------------------------------

// The data follow an underscore. Raw bytes are not XML, so the parser has stopped before them.
static bool read_appended(xml_reader *r, clv_bytes file, const array_source *source,
                          clv_vtk_array *array)
{
    const char *end = file.bytes + file.size;
    const char *mark = r->appended_at
                           ? memchr(file.bytes + r->appended_at, '_', file.size - r->appended_at)
                           : NULL;
    if (!mark || !(source->offset >= 0 && source->offset < (double)(end - mark)))
        return clv_fail(r->encoding.load->error, CLV_ERROR_FORMAT,
                        "the file is cut short: it lacks appended data");
    return clv_vtk_read_binary(&r->encoding,
                               (clv_base64){.at = mark + 1 + (size_t)source->offset, .end = end},
                               r->is_raw, source->type, array);
}

// An array may be longer than the piece says.
static bool trim(clv_load *load, clv_vtk_array *array, uint64_t count, const char *what)
{
    if (array->count < count)
        return clv_fail(load->error, CLV_ERROR_FORMAT,
                        "a piece needs %" PRIu64 " numbers for its %s, and has %zu", count, what,
                        array->count);
    array->count = count;
    return true;
}

static bool add_piece(xml_reader *r, clv_bytes file, xml_piece *piece)
{
    clv_load *load = r->encoding.load;
    clv_vtk_array *arrays = piece->piece.arrays;
    for (int role = 0; role < CLV_VTK_ROLES; role++) {
        const array_source *source = &piece->sources[role];
        if (source->format == APPENDED && !read_appended(r, file, source, &arrays[role]))
            return false;
        if (arrays[role].rank && source->type.scalar == CLV_UINT8)
            for (size_t i = 0; i < arrays[role].count; i++)
                arrays[role].items[i] /= 255;
    }
    for (int list = 0; list < CLV_VTK_LISTS; list++)
        if (!trim(load, &arrays[CLV_VTK_ENDS + list], piece->cell_counts[list], "cells' offsets"))
            return false;
    return trim(load, &arrays[CLV_VTK_POINTS], 3 * (uint64_t)piece->point_count, "points") &&
           clv_vtk_add_piece(load, &piece->piece);
}

bool clv_read_vtk_xml(clv_load *load, clv_bytes file)
{
    xml_reader r = {.encoding = {.load = load,
                                 .most_values = CLV_MAX((uint64_t)file.size * VALUES_A_BYTE,
                                                        ALWAYS_ALLOWED_VALUES)}};
    clv_xml xml = {.context = load->context, .error = load->error, .rules = rules, .user = &r};
    bool ok =
        clv_xml_end(&xml, clv_xml_begin(&xml) &&
                              clv_xml_writer(&xml).write(&xml, file.bytes, file.size, load->error));
    for (size_t i = 0; i < r.pieces.count; i++) {
        ok = ok && add_piece(&r, file, &r.pieces.items[i]);
        clv_vtk_piece_free(load->context, &r.pieces.items[i].piece);
    }
    clv_array_free(load->context, &r.pieces);
    return ok;
}
