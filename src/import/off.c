// OFF. It holds no more than a PLY file can, so that reader's last stage adds it to the scene.
#include "import/formats.h"
#include "import/ply/ply.h"
#include "import/text.h"

#include <inttypes.h>

typedef struct off_reader {
    clv_load *load;
    clv_scanner text;
    bool has_uvs, has_normals;
    int64_t vertex_count, face_count;
    size_t short_faces;
    clv_ply_model model;
} off_reader;

// Some programs leave no space between the keyword and the first count.
static bool accept_letters(clv_scanner *text, const char *letters)
{
    bool found = clv_starts_any_case(text->at, letters);
    text->at += found ? strlen(letters) : 0;
    return found;
}

static bool read_count(off_reader *r, const char *what, int64_t *count)
{
    clv_scan_onward(&r->text);
    return clv_scan_integer(&r->text, count) &&
           (*count >= 0 || clv_scan_fail(&r->text, "the count of %s is negative", what)) &&
           clv_check_room(r->load, (uint64_t)*count, what);
}

static bool read_header(off_reader *r)
{
    clv_scanner *text = &r->text;
    clv_scan_onward(text);
    clv_word keyword = clv_scan_word(&(clv_scanner){text->at, text->start, text->end, NULL});
    r->has_uvs = accept_letters(text, "ST");
    accept_letters(text, "C"); // Each row shows whether it has a colour.
    r->has_normals = accept_letters(text, "N");
    if (!accept_letters(text, "OFF") &&
        (text->at != keyword.text || memchr(keyword.text, 'O', keyword.length)))
        return clv_scan_fail(text, "expected OFF in three dimensions, not \"%.*s\"",
                             CLV_QUOTE(keyword));
    if (!read_count(r, "vertices", &r->vertex_count) || !read_count(r, "faces", &r->face_count))
        return false;
    clv_scan_skip_line(text); // The count of edges means nothing.
    return true;
}

// Gives rows with no colour, up to `count` of them, channels that fill_gaps() will set.
static bool pad(off_reader *r, clv_colors *colors, size_t count)
{
    while (colors->count < count)
        if (!clv_array_push(r->load->context, colors, (clv_color){NAN, NAN, NAN, NAN}))
            return clv_fail_memory(r->load->error);
    return true;
}

// A channel that is left out depends on whether the others count to 1 or to 255.
static bool fill_gaps(off_reader *r, clv_colors *colors, size_t count)
{
    if (colors->count && !pad(r, colors, count))
        return false;
    float most = 0, most_alpha = 0;
    for (size_t i = 0; i < colors->count; i++) {
        clv_color color = colors->items[i];
        most = fmaxf(fmaxf(most, color.r), fmaxf(color.g, color.b));
        most_alpha = fmaxf(most_alpha, color.a);
    }
    for (size_t i = 0; i < colors->count; i++) {
        clv_color *color = &colors->items[i];
        if (isnan(color->r))
            color->r = color->g = color->b = CLV_DEFAULT_GREY * clv_color_unit(most);
        if (isnan(color->a))
            color->a = clv_color_unit(most_alpha);
    }
    return true;
}

// The end of a row: an optional colour, and then `unused` numbers. A colour of one number is an
// index into a table that the file does not hold.
static bool read_color(off_reader *r, int unused, clv_colors *colors, size_t row)
{
    double v[6];
    int count = 0;
    while (count < 4 + unused && clv_scan_try_number(&r->text, &v[count]))
        count++;
    count -= unused;
    if (clv_scan_more(&r->text))
        return clv_scan_unexpected(&r->text, "the end of the row");
    if (count < 0 || count == 2)
        return clv_scan_unexpected(&r->text, "a number");
    if (count < 3)
        return true;
    if (!pad(r, colors, row + 1))
        return false;
    colors->items[row] =
        (clv_color){(float)v[0], (float)v[1], (float)v[2], count == 4 ? (float)v[3] : NAN};
    return true;
}

static bool read_vertex(off_reader *r)
{
    clv_context *context = r->load->context;
    clv_mesh_builder *builder = &r->model.builder;
    double v[6] = {0};
    if (!clv_scan_numbers(&r->text, v, r->has_normals ? 6 : 3) ||
        !read_color(r, r->has_uvs ? 2 : 0, &builder->colors, builder->positions.count))
        return false;
    clv_vec3f normal = {(float)v[3], (float)v[4], (float)v[5]};
    return (clv_array_push(context, &builder->positions, (clv_vec3){v[0], v[1], v[2]}) &&
            (!r->has_normals || clv_array_push(context, &builder->normals, normal))) ||
           clv_fail_memory(r->load->error);
}

static bool read_corner(off_reader *r, clv_indices *corners)
{
    int64_t vertex;
    if (!clv_scan_integer(&r->text, &vertex))
        return false;
    if (vertex < 0 || vertex >= r->vertex_count)
        return clv_scan_fail(&r->text, "there is no vertex %" PRId64 ": the file has %" PRId64,
                             vertex, r->vertex_count);
    return clv_array_push(r->load->context, corners, (uint32_t)vertex) ||
           clv_fail_memory(r->load->error);
}

static bool read_face(off_reader *r)
{
    clv_mesh_builder *builder = &r->model.builder;
    int64_t size;
    if (!clv_scan_integer(&r->text, &size))
        return false;
    if (size < 2) {
        r->short_faces++;
        return true;
    }
    clv_indices *corners = &builder->corners[size == 2 ? CLV_LINES : CLV_POLYGONS];
    for (int64_t i = 0; i < size; i++)
        if (!read_corner(r, corners))
            return false;
    if (size == 2)
        return read_color(r, 0, &r->model.edge_colors, corners->count / 2 - 1);
    return read_color(r, 0, &r->model.face_colors, builder->face_sizes.count) &&
           (clv_array_push(r->load->context, &builder->face_sizes, (uint32_t)size) ||
            clv_fail_memory(r->load->error));
}

static bool read_rows(off_reader *r, int64_t count, bool (*read_row)(off_reader *))
{
    for (int64_t i = 0; i < count; i++) {
        clv_scan_onward(&r->text);
        if (!read_row(r))
            return false;
        clv_scan_skip_line(&r->text);
    }
    return true;
}

static bool finish(off_reader *r)
{
    clv_ply_model *model = &r->model;
    return (!clv_scan_onward(&r->text) ||
            clv_load_warn(r->load, CLV_WARN_EXTRA_DATA,
                          "ignored the rows past the header's count")) &&
           (!r->short_faces ||
            clv_load_warn(r->load, CLV_WARN_BAD_GEOMETRY, "dropped %zu faces with too few corners",
                          r->short_faces)) &&
           fill_gaps(r, &model->builder.colors, model->builder.positions.count) &&
           fill_gaps(r, &model->face_colors, model->builder.face_sizes.count) &&
           fill_gaps(r, &model->edge_colors, model->builder.corners[CLV_LINES].count / 2) &&
           (r->face_count || clv_mesh_builder_use_all(r->load, &model->builder, CLV_POINTS)) &&
           clv_ply_add(r->load, &(clv_ply){0}, model);
}

bool clv_read_off(clv_load *load, clv_bytes file)
{
    off_reader r = {.load = load};
    bool ok = clv_scan_text(file, &r.text, load->error) && read_header(&r) &&
              read_rows(&r, r.vertex_count, read_vertex) &&
              read_rows(&r, r.face_count, read_face) && finish(&r);
    clv_mesh_builder_free(load->context, &r.model.builder);
    clv_array_free(load->context, &r.model.face_colors);
    clv_array_free(load->context, &r.model.edge_colors);
    return ok;
}
