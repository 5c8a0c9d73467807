// VTK's legacy format, up to version 5.1. Its keywords are text, and its arrays are text or
// big-endian binary.
#include "import/formats.h"
#include "import/text.h"
#include "import/vtk/vtk.h"

#include <inttypes.h>

static const clv_vtk_type INTEGERS = {CLV_INT32, false}, BYTES = {CLV_UINT8, false};

typedef struct legacy_reader {
    clv_load *load;
    clv_scanner text;
    bool is_binary;
    clv_vtk_piece piece;
    uint64_t last_width; // Of the last array.

    // Of the section of attributes that is being read:
    clv_vtk_array *colors; // NULL before the first.
    uint64_t tuple_count;
    clv_vtk_array scalars; // The first that name a table of their own.
    clv_word table_name;
} legacy_reader;

static clv_word next_word(legacy_reader *r)
{
    clv_scan_onward(&r->text);
    return clv_scan_word(&r->text);
}

static bool read_count(legacy_reader *r, uint64_t *count)
{
    int64_t value;
    clv_scan_onward(&r->text);
    if (!clv_scan_integer(&r->text, &value))
        return false;
    *count = (uint64_t)value;
    return (value >= 0 && value <= INT32_MAX) ||
           clv_scan_fail(&r->text, "the count %" PRId64 " is out of range", value);
}

static bool fail_cut_short(legacy_reader *r)
{
    return clv_fail(r->load->error, CLV_ERROR_FORMAT, "the file is cut short");
}

static bool has_bytes(legacy_reader *r, uint64_t count, uint64_t size)
{
    return count <= (uint64_t)(r->text.end - r->text.at) / size || fail_cut_short(r);
}

// Arrays -----------------------------------------------------------------------------------------

// Starts in the line that announces them. With no `array`, it passes over them.
static bool read_numbers(legacy_reader *r, clv_vtk_type type, uint64_t count, clv_vtk_array *array)
{
    size_t size = r->is_binary ? clv_vtk_size(type) : 1;
    if (r->is_binary)
        clv_scan_skip_line(&r->text);
    if (!has_bytes(r, count, size))
        return false;
    if (array && !clv_array_resize(r->load->context, array, count))
        return clv_fail_memory(r->load->error);
    if (r->is_binary) {
        for (size_t i = 0; array && i < count; i++)
            array->items[i] = clv_vtk_read_value(r->text.at + i * size, type, true);
        r->text.at += count * size;
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        double unused;
        clv_scan_onward(&r->text);
        if (!clv_scan_numbers(&r->text, array ? &array->items[i] : &unused, 1))
            return false;
    }
    return true;
}

// In binary, the top two bits of a string's length say how many bytes that takes.
static bool skip_strings(legacy_reader *r, uint64_t count)
{
    clv_scan_skip_line(&r->text);
    for (uint64_t i = 0; i < count; i++) {
        if (!has_bytes(r, 1, 1))
            return false;
        if (!r->is_binary) {
            clv_scan_skip_line(&r->text);
            continue;
        }
        uint8_t first = (uint8_t)*r->text.at++;
        uint64_t length = first & 63, more = (8U >> (first >> 6)) - 1;
        if (!has_bytes(r, more, 1))
            return false;
        while (more--)
            length = length << 8 | (uint8_t)*r->text.at++;
        if (!has_bytes(r, length, 1))
            return false;
        r->text.at += length;
    }
    return true;
}

static bool read_array(legacy_reader *r, clv_word type_name, uint64_t count, uint64_t width,
                       clv_vtk_array *array)
{
    clv_vtk_type type;
    r->last_width = width;
    if (array)
        array->width = (uint32_t)width;
    if (clv_vtk_find_type(type_name, &type))
        return read_numbers(r, type, count * width, array);
    if (!array && clv_word_is(type_name, "bit"))
        return read_numbers(r, BYTES, r->is_binary ? (count * width + 7) / 8 : count * width, NULL);
    if (!array && (clv_word_is(type_name, "string") || clv_word_is(type_name, "utf8_string")))
        return skip_strings(r, count * width);
    return type_name.length ? clv_scan_fail(&r->text, "expected a type of number, not \"%.*s\"",
                                            CLV_QUOTE(type_name))
                            : fail_cut_short(r);
}

// It ends with a blank line, but the name of a component may be one too.
static void skip_metadata(legacy_reader *r)
{
    for (clv_scan_skip_line(&r->text); clv_scan_more(&r->text); clv_scan_skip_line(&r->text))
        if (clv_scan_accept(&r->text, "COMPONENT_NAMES"))
            for (uint64_t i = 0; i < r->last_width && r->text.at < r->text.end; i++)
                clv_scan_skip_line(&r->text);
}

// Binary data may look like a comment, so this looks no further than the next line.
static bool accept_next_line(legacy_reader *r, const char *keyword)
{
    clv_scanner ahead = r->text;
    if (r->is_binary)
        clv_scan_skip_line(&ahead);
    else
        clv_scan_onward(&ahead);
    if (!clv_starts_any_case(ahead.at, keyword) || !clv_scan_accept(&ahead, keyword))
        return false;
    r->text = ahead;
    return true;
}

// Cells ------------------------------------------------------------------------------------------

static bool read_offsets(legacy_reader *r, uint64_t count, uint64_t size, clv_vtk_array *ends,
                         clv_vtk_array *points)
{
    if (!read_array(r, next_word(r), count, 1, ends))
        return false;
    if (ends->count)
        memmove(ends->items, ends->items + 1, --ends->count * sizeof *ends->items);
    clv_scan_onward(&r->text);
    if (clv_scan_accept(&r->text, "METADATA"))
        skip_metadata(r);
    clv_scan_onward(&r->text);
    return (clv_scan_accept(&r->text, "CONNECTIVITY") ||
            clv_scan_unexpected(&r->text, "CONNECTIVITY")) &&
           read_array(r, next_word(r), size, 1, points);
}

// Before version 5, each cell is its count and then its points.
static bool read_cells(legacy_reader *r, clv_vtk_list list)
{
    clv_vtk_array *ends = &r->piece.arrays[CLV_VTK_ENDS + list];
    clv_vtk_array *points = &r->piece.arrays[CLV_VTK_CONNECTIVITY + list];
    uint64_t count, size;
    if (!read_count(r, &count) || !read_count(r, &size))
        return false;
    if (accept_next_line(r, "OFFSETS"))
        return read_offsets(r, count, size, ends, points);
    if (!read_numbers(r, INTEGERS, size, points))
        return false;
    ends->count = points->count = 0;
    for (size_t at = 0; ends->count < count;) {
        if (at == size || !(points->items[at] >= 0 && points->items[at] < (double)(size - at)))
            return clv_scan_fail(&r->text, "%" PRIu64 " cells do not fit in %" PRIu64 " numbers",
                                 count, size);
        for (size_t left = (size_t)points->items[at++]; left; left--)
            points->items[points->count++] = points->items[at++];
        if (!clv_array_push(r->load->context, ends, (double)points->count))
            return clv_fail_memory(r->load->error);
    }
    return true;
}

static bool read_dimensions(legacy_reader *r)
{
    for (int axis = 0; axis < 3; axis++) {
        uint64_t size;
        if (!read_count(r, &size))
            return false;
        r->piece.dimensions[axis] = (uint32_t)size;
    }
    return true;
}

// Attributes -------------------------------------------------------------------------------------

// Where an array of this rank goes, or NULL if there are better colours.
static clv_vtk_array *claim_colors(legacy_reader *r, int rank)
{
    if (!r->colors || rank <= r->colors->rank)
        return NULL;
    r->colors->rank = rank;
    return r->colors;
}

static void divide(clv_vtk_array *array, double unit)
{
    for (size_t i = 0; array && i < array->count; i++)
        array->items[i] /= unit;
}

static bool read_named_array(legacy_reader *r, clv_word name, clv_word type_name, uint64_t count,
                             uint64_t width, bool is_active)
{
    clv_vtk_type type = INTEGERS;
    clv_vtk_array *colors =
        clv_vtk_find_type(type_name, &type)
            ? claim_colors(r, clv_vtk_color_rank(name, type, (uint32_t)width, is_active))
            : NULL;
    if (!read_array(r, type_name, count, width, colors))
        return false;
    divide(colors, type.scalar == CLV_UINT8 ? 255 : 1);
    return true;
}

// These are bytes in a binary file, and fractions in text.
static bool read_colors(legacy_reader *r, uint64_t count, uint64_t width, clv_vtk_array *colors)
{
    if (colors)
        colors->width = (uint32_t)width;
    r->last_width = width;
    if (!read_numbers(r, BYTES, count * width, colors))
        return false;
    divide(colors, r->is_binary ? 255 : 1);
    return true;
}

static bool read_scalars(legacy_reader *r, clv_word name)
{
    clv_word type_name = next_word(r), table = {"", 0};
    uint64_t width = 1;
    if (clv_scan_more(&r->text) && !read_count(r, &width))
        return false;
    if (accept_next_line(r, "LOOKUP_TABLE"))
        table = next_word(r);
    if (width != 1 || !table.length || clv_word_is(table, "default") || r->table_name.length)
        return read_named_array(r, name, type_name, r->tuple_count, width, true);
    r->table_name = table;
    return read_array(r, type_name, r->tuple_count, 1, &r->scalars);
}

// The table spans the scalars' range.
static bool look_up(legacy_reader *r, const clv_vtk_array *table, clv_vtk_array *colors)
{
    const clv_vtk_array *scalars = &r->scalars;
    double least = INFINITY, most = -INFINITY, size = (double)table->count / 4;
    for (size_t i = 0; i < scalars->count; i++) {
        least = fmin(least, scalars->items[i]);
        most = fmax(most, scalars->items[i]);
    }
    if (!clv_array_resize(r->load->context, colors, 4 * scalars->count))
        return clv_fail_memory(r->load->error);
    colors->width = 4;
    for (size_t i = 0; i < scalars->count; i++) {
        double place = clv_clamp((scalars->items[i] - least) / (most - least) * size, 0, size - 1);
        memcpy(colors->items + 4 * i, table->items + 4 * (size_t)place, 4 * sizeof(double));
    }
    return true;
}

static bool read_table(legacy_reader *r, clv_word name)
{
    uint64_t size;
    if (!read_count(r, &size))
        return false;
    bool is_used = size && name.length && name.length == r->table_name.length &&
                   memcmp(name.text, r->table_name.text, name.length) == 0;
    clv_vtk_array table = {0}, *colors = is_used ? claim_colors(r, CLV_VTK_SURE_RANK) : NULL;
    bool ok = read_colors(r, size, 4, &table) && (!colors || look_up(r, &table, colors));
    clv_array_free(r->load->context, &table);
    return ok;
}

static bool read_field(legacy_reader *r)
{
    uint64_t array_count, width, count;
    if (!read_count(r, &array_count))
        return false;
    while (array_count) {
        clv_word name = next_word(r);
        if (clv_word_is(name, "METADATA")) {
            skip_metadata(r);
            continue;
        }
        array_count--;
        if (!clv_word_is(name, "NULL_ARRAY") &&
            !(read_count(r, &width) && read_count(r, &count) &&
              read_named_array(r, name, next_word(r), count, width, false)))
            return false;
    }
    return true;
}

static bool read_attribute(legacy_reader *r, clv_word keyword)
{
    static const struct {
        const char *keyword;
        uint64_t width;
    } plain[] = {{"NORMALS", 3},    {"VECTORS", 3},      {"TENSORS", 9},   {"TENSORS6", 6},
                 {"GLOBAL_IDS", 1}, {"PEDIGREE_IDS", 1}, {"EDGE_FLAGS", 1}};
    clv_vtk_array *arrays = r->piece.arrays;
    clv_scanner at_keyword = r->text;
    clv_word name = next_word(r);
    uint64_t width;
    if (clv_word_is(keyword, "FIELD"))
        return read_field(r);
    if (clv_word_is(keyword, "SCALARS"))
        return read_scalars(r, name);
    if (clv_word_is(keyword, "LOOKUP_TABLE"))
        return read_table(r, name);
    if (clv_word_is(keyword, "COLOR_SCALARS"))
        return read_count(r, &width) &&
               read_colors(r, r->tuple_count, width,
                           claim_colors(r, width >= 1 && width <= 4 ? CLV_VTK_SURE_RANK : 0));
    if (clv_word_is(keyword, "TEXTURE_COORDINATES"))
        return read_count(r, &width) && read_array(r, next_word(r), r->tuple_count, width, NULL);
    bool is_normals = clv_word_is(keyword, "NORMALS") && r->colors == &arrays[CLV_VTK_POINT_COLORS];
    for (size_t i = 0; i < CLV_COUNT_OF(plain); i++)
        if (clv_word_is(keyword, plain[i].keyword))
            return read_array(r, next_word(r), r->tuple_count, plain[i].width,
                              is_normals ? &arrays[CLV_VTK_NORMALS] : NULL);
    return clv_scan_fail(&at_keyword, "expected a keyword, not \"%.*s\"", CLV_QUOTE(keyword));
}

// The file ---------------------------------------------------------------------------------------

static bool read_section(legacy_reader *r)
{
    static const char *const lists[CLV_VTK_LISTS] = {"VERTICES", "LINES", "POLYGONS",
                                                     "TRIANGLE_STRIPS", "CELLS"};
    clv_vtk_array *arrays = r->piece.arrays;
    clv_word keyword = next_word(r);
    uint64_t count;
    for (clv_vtk_list list = 0; list < CLV_VTK_LISTS; list++)
        if (clv_word_is(keyword, lists[list]))
            return read_cells(r, list);
    if (clv_word_is(keyword, "POINTS"))
        return read_count(r, &count) &&
               read_array(r, next_word(r), count, 3, &arrays[CLV_VTK_POINTS]);
    if (clv_word_is(keyword, "CELL_TYPES"))
        return read_count(r, &count) && read_numbers(r, INTEGERS, count, &arrays[CLV_VTK_TYPES]);
    if (clv_word_is(keyword, "DIMENSIONS"))
        return read_dimensions(r);
    if (clv_word_is(keyword, "METADATA")) {
        skip_metadata(r);
        return true;
    }
    bool is_by_point = clv_word_is(keyword, "POINT_DATA");
    if (!is_by_point && !clv_word_is(keyword, "CELL_DATA"))
        return read_attribute(r, keyword);
    r->colors = &arrays[is_by_point ? CLV_VTK_POINT_COLORS : CLV_VTK_CELL_COLORS];
    r->table_name.length = 0;
    return read_count(r, &r->tuple_count);
}

static bool read_header(legacy_reader *r)
{
    clv_scanner *text = &r->text;
    text->at += strspn(text->at, " \t\r\n");
    if (*text->at != '#')
        return clv_scan_fail(text, "expected \"# vtk DataFile Version\"");
    clv_scan_skip_line(text);
    clv_scan_skip_line(text); // The title.
    clv_scan_onward(text);
    r->is_binary = clv_scan_accept(text, "BINARY");
    if (!r->is_binary && !clv_scan_accept(text, "ASCII"))
        return clv_scan_unexpected(text, "ASCII or BINARY");
    clv_scan_onward(text);
    if (!clv_scan_accept(text, "DATASET"))
        return clv_scan_unexpected(text, "DATASET");
    clv_scan_onward(text);
    if (clv_scan_accept(text, "STRUCTURED_POINTS") || clv_scan_accept(text, "RECTILINEAR_GRID"))
        return clv_fail(
            text->error, CLV_ERROR_UNSUPPORTED,
            "is a VTK volume, which has no surface: make one with ParaView's Contour or "
            "Extract Surface, and save it as .vtp");
    return clv_scan_accept(text, "POLYDATA") || clv_scan_accept(text, "UNSTRUCTURED_GRID") ||
           clv_scan_accept(text, "STRUCTURED_GRID") ||
           clv_scan_unexpected(text, "a kind of data set");
}

bool clv_read_vtk(clv_load *load, clv_bytes file)
{
    legacy_reader r = {.load = load, .text = clv_scan_header(file, load->error)};
    if (*r.text.at == '<')
        return clv_read_vtk_xml(load, file);
    bool ok = read_header(&r);
    while (ok && clv_scan_onward(&r.text))
        ok = read_section(&r);
    ok = ok && clv_vtk_add_piece(load, &r.piece);
    clv_vtk_piece_free(load->context, &r.piece);
    clv_array_free(load->context, &r.scalars);
    return ok;
}
