// Geomview's OFF, as text or binary. It holds no more than a PLY file can, so that reader's last
// stage adds it to the scene.
#include "import/formats.h"
#include "import/ply/ply.h"
#include "import/text.h"

#include <inttypes.h>

// Whole numbers should count to 255 and decimals to 1, and one file may have both. Programs do not
// keep to that, so each spelling has the range that its own values show.
typedef enum off_spelling { OFF_NO_COLOR, OFF_WHOLE, OFF_DECIMAL, OFF_SPELLINGS } off_spelling;

// The colours of the vertices, the faces or the edges. An alpha that is left out is NaN.
typedef struct off_colors {
    clv_colors *values;
    CLV_ARRAY(uint8_t) spellings;
} off_colors;

// How rows of text lie on their lines, in the order in which they are tried. The format allows any
// layout, but then a row that lacks a value would take the next row's.
typedef enum off_layout { OFF_ROW_A_LINE, OFF_FREE, OFF_WRAPPED_ROWS } off_layout;

typedef struct off_reader {
    clv_load *load;
    clv_scanner text;
    off_layout layout;
    bool is_binary, has_uvs, has_colors, has_normals, has_weights;
    int64_t dimensions, vertex_count, face_count;
    size_t short_faces;
    clv_ply_model model;
    off_colors vertex_colors, face_colors, edge_colors;
} off_reader;

// Values -----------------------------------------------------------------------------------------

static bool read_values(off_reader *r, clv_scalar type, double *values, int64_t count)
{
    clv_scanner *text = &r->text;
    for (int64_t i = 0; i < count; i++) {
        if (!r->is_binary) {
            if (r->layout != OFF_ROW_A_LINE)
                clv_scan_onward(text);
            if (!clv_scan_numbers(text, &values[i], 1))
                return false;
        } else if ((size_t)(text->end - text->at) < clv_scalar_size(type)) {
            return clv_fail(text->error, CLV_ERROR_FORMAT, "the file is cut short");
        } else {
            values[i] = clv_scalar_read(text->at, type, true);
            text->at += clv_scalar_size(type);
        }
    }
    return true;
}

// Follows the making of an error.
static bool blame_line(const off_reader *r)
{
    return !r->is_binary && clv_scan_prefix_line(&r->text);
}

#define off_fail(r, ...)                                                                           \
    (clv_error_set((r)->load->error, CLV_ERROR_FORMAT, __VA_ARGS__), blame_line(r), false)

// An array of numbers that is saved whole has its indices as decimals too.
static bool read_integer(off_reader *r, int64_t *integer)
{
    double value;
    if (!read_values(r, CLV_INT32, &value, 1))
        return false;
    if (!(fabs(value) < 0x1p53) || value != floor(value))
        return off_fail(r, "expected a whole number, not %g", value);
    *integer = (int64_t)value;
    return true;
}

static void start_row(off_reader *r)
{
    if (!r->is_binary)
        clv_scan_onward(&r->text);
}

static void end_row(off_reader *r)
{
    if (!r->is_binary && r->layout != OFF_FREE)
        clv_scan_skip_line(&r->text);
}

// Whether the header and the vertices have just the values that the keyword calls for.
static bool is_counted(const off_reader *r)
{
    return r->is_binary || r->layout == OFF_FREE;
}

// The header -------------------------------------------------------------------------------------

// Some programs leave no space between the keyword and the first count.
static bool accept_letters(clv_scanner *text, const char *letters)
{
    bool found = clv_starts_any_case(text->at, letters);
    text->at += found ? strlen(letters) : 0;
    return found;
}

// [ST][C][N][4][n]OFF, which may be left out. Letter case tells only N from n.
static bool read_keyword(off_reader *r, bool *has_dimensions)
{
    clv_scanner *text = &r->text;
    clv_scan_onward(text);
    clv_scanner ahead = *text;
    clv_word keyword = clv_scan_word(&ahead);
    ahead = *text;
    double count;
    if (clv_scan_try_number(&ahead, &count))
        return true;
    r->has_uvs = accept_letters(text, "ST");
    r->has_colors = accept_letters(text, "C");
    r->has_normals = strncmp(text->at, "nOFF", 4) != 0 && accept_letters(text, "N");
    r->has_colors |= accept_letters(text, "C"); // Some programs write NCOFF.
    r->has_weights = accept_letters(text, "4");
    *has_dimensions = accept_letters(text, "n");
    if (!accept_letters(text, "OFF"))
        return clv_scan_fail(text, "expected OFF, not \"%.*s\"", CLV_QUOTE(keyword));
    r->is_binary = clv_scan_accept(text, "BINARY");
    if (r->is_binary)
        clv_scan_skip_line(text);
    return true;
}

static bool read_count(off_reader *r, const char *what, int64_t *count)
{
    start_row(r);
    return read_integer(r, count) &&
           (*count >= 0 || off_fail(r, "the count of %s is negative", what)) &&
           clv_check_room(r->load, (uint64_t)*count, what);
}

static bool read_header(off_reader *r, clv_bytes file)
{
    bool has_dimensions = false;
    clv_scanner whole;
    r->text = clv_scan_header(file, r->load->error);
    r->dimensions = 3;
    if (!read_keyword(r, &has_dimensions) ||
        (!r->is_binary && !clv_scan_text(file, &whole, r->load->error)) ||
        (has_dimensions && !read_count(r, "dimensions", &r->dimensions)))
        return false;
    if (r->dimensions != 2 && r->dimensions != 3)
        return off_fail(r, "expected two or three dimensions, not %" PRId64, r->dimensions);
    double edge_count; // It means nothing.
    if (!read_count(r, "vertices", &r->vertex_count) || !read_count(r, "faces", &r->face_count) ||
        (is_counted(r) && !read_values(r, CLV_INT32, &edge_count, 1)))
        return false;
    end_row(r);
    return true;
}

// Colours ----------------------------------------------------------------------------------------

static bool pad(off_reader *r, off_colors *colors, size_t count)
{
    while (colors->values->count < count)
        if (!clv_array_push(r->load->context, colors->values, (clv_color){0}) ||
            !clv_array_push(r->load->context, &colors->spellings, OFF_NO_COLOR))
            return clv_fail_memory(r->load->error);
    return true;
}

// One number is an index into a table that the file does not hold.
static bool keep_color(off_reader *r, off_colors *colors, size_t row, const double *v,
                       int64_t count, off_spelling spelling)
{
    if (count < 3)
        return true;
    if (!pad(r, colors, row + 1))
        return false;
    colors->values->items[row] =
        (clv_color){(float)v[0], (float)v[1], (float)v[2], count == 4 ? (float)v[3] : NAN};
    colors->spellings.items[row] = (uint8_t)spelling;
    return true;
}

// The end of a row of text, which shows whether it has a colour before its `unused` numbers.
static bool read_text_color(off_reader *r, int unused, off_colors *colors, size_t row)
{
    double v[6];
    int count = 0;
    const char *start = r->text.at, *end = start;
    while (count < 4 + unused && clv_scan_try_number(&r->text, &v[count]))
        end = ++count <= 3 ? r->text.at : end;
    count -= unused;
    if (clv_scan_more(&r->text))
        return clv_scan_unexpected(&r->text, "the end of the row");
    if (count < 0 || count == 2)
        return clv_scan_unexpected(&r->text, "a number");
    return keep_color(r, colors, row, v, count,
                      memchr(start, '.', (size_t)(end - start)) ? OFF_DECIMAL : OFF_WHOLE);
}

static bool read_vertex_color(off_reader *r)
{
    size_t row = r->model.builder.positions.count;
    int unused = r->has_uvs ? 2 : 0, count = r->has_colors ? 4 : 0;
    double v[6];
    if (!is_counted(r))
        return read_text_color(r, unused, &r->vertex_colors, row);
    return read_values(r, CLV_FLOAT32, v, count + unused) &&
           keep_color(r, &r->vertex_colors, row, v, count, OFF_DECIMAL);
}

static bool read_face_color(off_reader *r, off_colors *colors, size_t row)
{
    int64_t count;
    double v[4];
    if (!r->is_binary)
        return read_text_color(r, 0, colors, row);
    return read_integer(r, &count) &&
           ((count >= 0 && count <= 4) ||
            off_fail(r, "a colour cannot have %" PRId64 " channels", count)) &&
           read_values(r, CLV_FLOAT32, v, count) &&
           keep_color(r, colors, row, v, count, OFF_DECIMAL);
}

// Brings all of `count` rows to the range from 0 to 1.
static bool finish_colors(off_reader *r, off_colors *colors, size_t count)
{
    if (colors->values->count && !pad(r, colors, count))
        return false;
    float most[OFF_SPELLINGS] = {0}, most_alpha[OFF_SPELLINGS] = {0};
    for (size_t i = 0; i < colors->values->count; i++) {
        clv_color color = colors->values->items[i];
        uint8_t spelling = colors->spellings.items[i];
        most[spelling] = fmaxf(fmaxf(most[spelling], color.r), fmaxf(color.g, color.b));
        most_alpha[spelling] = fmaxf(most_alpha[spelling], color.a);
    }
    for (size_t i = 0; i < colors->values->count; i++) {
        clv_color *color = &colors->values->items[i];
        uint8_t spelling = colors->spellings.items[i];
        float unit = clv_color_unit(most[spelling]);
        if (spelling == OFF_NO_COLOR)
            *color = (clv_color){CLV_DEFAULT_GREY, CLV_DEFAULT_GREY, CLV_DEFAULT_GREY, 1};
        else
            *color =
                (clv_color){color->r / unit, color->g / unit, color->b / unit,
                            isnan(color->a) ? 1 : color->a / clv_color_unit(most_alpha[spelling])};
    }
    return true;
}

// Rows -------------------------------------------------------------------------------------------

static bool read_vertex(off_reader *r)
{
    clv_context *context = r->load->context;
    clv_mesh_builder *builder = &r->model.builder;
    double at[3] = {0}, weight = 1, n[3] = {0};
    if (!read_values(r, CLV_FLOAT32, at, r->dimensions) ||
        !read_values(r, CLV_FLOAT32, &weight, r->has_weights) ||
        !read_values(r, CLV_FLOAT32, n, r->has_normals ? 3 : 0) || !read_vertex_color(r))
        return false;
    clv_vec3f normal = {(float)n[0], (float)n[1], (float)n[2]};
    return (clv_array_push(context, &builder->positions,
                           (clv_vec3){at[0] / weight, at[1] / weight, at[2] / weight}) &&
            (!r->has_normals || clv_array_push(context, &builder->normals, normal))) ||
           clv_fail_memory(r->load->error);
}

static bool read_corner(off_reader *r, clv_indices *corners)
{
    int64_t vertex;
    if (!read_integer(r, &vertex))
        return false;
    if (vertex < 0 || vertex >= r->vertex_count)
        return off_fail(r, "there is no vertex %" PRId64 ": the file has %" PRId64, vertex,
                        r->vertex_count);
    return clv_array_push(r->load->context, corners, (uint32_t)vertex) ||
           clv_fail_memory(r->load->error);
}

static bool read_face(off_reader *r)
{
    clv_mesh_builder *builder = &r->model.builder;
    int64_t size;
    if (!read_integer(r, &size))
        return false;
    if (size < 1) {
        r->short_faces++;
        return !r->is_binary || (read_integer(r, &size) &&
                                 (!size || off_fail(r, "a face with no corners has a colour")));
    }
    clv_indices *corners = &builder->corners[size <= 2 ? CLV_LINES : CLV_POLYGONS];
    for (int64_t i = 0; i < size; i++)
        if (!read_corner(r, corners))
            return false;
    if (size == 1 && !clv_array_push(r->load->context, corners, corners->items[corners->count - 1]))
        return clv_fail_memory(r->load->error);
    if (size <= 2) // A line of no length shows as a point.
        return read_face_color(r, &r->edge_colors, corners->count / 2 - 1);
    return read_face_color(r, &r->face_colors, builder->face_sizes.count) &&
           (clv_array_push(r->load->context, &builder->face_sizes, (uint32_t)size) ||
            clv_fail_memory(r->load->error));
}

static bool read_rows(off_reader *r, int64_t count, bool (*read_row)(off_reader *))
{
    for (int64_t i = 0; i < count; i++) {
        start_row(r);
        if (!read_row(r))
            return false;
        end_row(r);
    }
    return true;
}

static bool parse(off_reader *r, clv_load *load, clv_bytes file, off_layout layout)
{
    *r = (off_reader){.load = load, .layout = layout};
    r->vertex_colors.values = &r->model.builder.colors;
    r->face_colors.values = &r->model.face_colors;
    r->edge_colors.values = &r->model.edge_colors;
    return read_header(r, file) && read_rows(r, r->vertex_count, read_vertex) &&
           read_rows(r, r->face_count, read_face);
}

static bool finish(off_reader *r)
{
    clv_mesh_builder *builder = &r->model.builder;
    return (!clv_scan_onward(&r->text) ||
            clv_load_warn(r->load, CLV_WARN_EXTRA_DATA,
                          "ignored the rows past the header's count")) &&
           (!r->short_faces ||
            clv_load_warn(r->load, CLV_WARN_BAD_GEOMETRY, "dropped %zu faces with too few corners",
                          r->short_faces)) &&
           finish_colors(r, &r->vertex_colors, builder->positions.count) &&
           finish_colors(r, &r->face_colors, builder->face_sizes.count) &&
           finish_colors(r, &r->edge_colors, builder->corners[CLV_LINES].count / 2) &&
           (r->face_count || clv_mesh_builder_use_all(r->load, builder, CLV_POINTS)) &&
           clv_ply_add(r->load, &(clv_ply){0}, &r->model);
}

static void free_reader(off_reader *r)
{
    clv_context *context = r->load->context;
    clv_mesh_builder_free(context, &r->model.builder);
    clv_array_free(context, &r->model.face_colors);
    clv_array_free(context, &r->model.edge_colors);
    clv_array_free(context, &r->vertex_colors.spellings);
    clv_array_free(context, &r->face_colors.spellings);
    clv_array_free(context, &r->edge_colors.spellings);
}

// A layout is believed only if it accounts for every value. If none does the first stands, since
// its error has the true place.
static bool parse_any_layout(off_reader *r, clv_load *load, clv_bytes file)
{
    for (off_layout layout = OFF_ROW_A_LINE; layout <= OFF_WRAPPED_ROWS; layout++) {
        bool ok = parse(r, load, file, layout);
        if (r->is_binary ||
            (ok ? !clv_scan_onward(&r->text) : load->error->code == CLV_ERROR_MEMORY))
            return ok;
        free_reader(r);
    }
    return parse(r, load, file, OFF_ROW_A_LINE);
}

bool clv_read_off(clv_load *load, clv_bytes file)
{
    off_reader r;
    bool ok = parse_any_layout(&r, load, file) && finish(&r);
    free_reader(&r);
    return ok;
}
