// Gathering the vertices, faces and edges of a PLY file from its rows.
#include "import/ply/ply.h"

#include "import/formats.h"

#include <inttypes.h>

typedef struct ply_reader {
    clv_load *load;
    clv_context *context;
    clv_ply ply;
    clv_ply_row row;
    clv_ply_model model;
    size_t short_faces;
} ply_reader;

typedef bool row_taker(ply_reader *r, const clv_ply_element *element);

static bool has_colors(const clv_ply_element *element)
{
    return element->has[CLV_PLY_RED] && element->has[CLV_PLY_GREEN] && element->has[CLV_PLY_BLUE];
}

// Bytes count to 255. Wider types hold colours of 8 bits as often as of 16, so their values decide.
static float channel(const ply_reader *r, const clv_ply_element *element, clv_ply_role role)
{
    double unit = element->types[role] == CLV_UINT8 ? 255 : 1;
    return element->has[role] ? (float)(r->row.values[role] / unit) : 1;
}

// A splat's mean colour is the first term of its spherical harmonics (Kerbl et al., 2023).
static float harmonic(const ply_reader *r, clv_ply_role role)
{
    const double constant_basis = 0.28209479177387814; // 1 / (2 sqrt(pi))
    return (float)clv_clamp(0.5 + constant_basis * r->row.values[role], 0, 1);
}

static clv_color color_of(const ply_reader *r, const clv_ply_element *element)
{
    if (element->has_harmonics)
        return (clv_color){harmonic(r, CLV_PLY_RED), harmonic(r, CLV_PLY_GREEN),
                           harmonic(r, CLV_PLY_BLUE), 1};
    return (clv_color){channel(r, element, CLV_PLY_RED), channel(r, element, CLV_PLY_GREEN),
                       channel(r, element, CLV_PLY_BLUE), channel(r, element, CLV_PLY_ALPHA)};
}

// In PLY, v runs up the image.
static clv_uv uv_at(const double *values)
{
    return (clv_uv){(float)values[0], (float)(1 - values[1])};
}

static clv_vec3 vector_at(const double *values)
{
    return (clv_vec3){values[0], values[1], values[2]};
}

static bool take_vertex(ply_reader *r, const clv_ply_element *element)
{
    const double *values = r->row.values;
    const bool *has = element->has;
    clv_mesh_builder *builder = &r->model.builder;
    return (clv_array_push(r->context, &builder->positions, vector_at(values + CLV_PLY_X)) &&
            (!has[CLV_PLY_NX] || clv_array_push(r->context, &builder->normals,
                                                clv_narrow(vector_at(values + CLV_PLY_NX)))) &&
            (!has[CLV_PLY_U] || !has[CLV_PLY_V] ||
             clv_array_push(r->context, &builder->uvs, uv_at(values + CLV_PLY_U))) &&
            (!has_colors(element) ||
             clv_array_push(r->context, &builder->colors, color_of(r, element)))) ||
           clv_fail_memory(r->load->error);
}

static bool take_point(ply_reader *r, const clv_ply_element *element)
{
    const double *values = r->row.values;
    clv_point_cloud_put(&r->model.cloud, vector_at(values + CLV_PLY_X), uv_at(values + CLV_PLY_U),
                        color_of(r, element));
    return true;
}

static bool add_corners(ply_reader *r, clv_topology topology, const double *indices, size_t count)
{
    clv_indices *corners = &r->model.builder.corners[topology];
    if (!clv_array_reserve(r->context, corners, corners->count + count))
        return clv_fail_memory(r->load->error);
    for (size_t i = 0; i < count; i++) {
        double index = indices[i];
        if (!(index >= 0 && index < (double)r->ply.vertex_count) || (uint32_t)index != index)
            return clv_fail(r->load->error, CLV_ERROR_FORMAT,
                            "there is no vertex %.15g: the file has %" PRIu64, index,
                            r->ply.vertex_count);
        corners->items[corners->count++] = (uint32_t)index;
    }
    return topology != CLV_POLYGONS ||
           clv_array_push(r->context, &r->model.builder.face_sizes, (uint32_t)count) ||
           clv_fail_memory(r->load->error);
}

// A face may leave its list of texture coordinates empty.
static bool take_face_attributes(ply_reader *r, const clv_ply_element *element)
{
    const clv_numbers *uvs = &r->row.corner_uvs;
    for (size_t i = 0; element->has[CLV_PLY_CORNER_UVS] && i < r->row.corners.count; i++)
        if (!clv_array_push(r->context, &r->model.corner_uvs,
                            2 * i + 1 < uvs->count ? uv_at(uvs->items + 2 * i) : (clv_uv){0}))
            return false;
    double texture = clv_clamp(r->row.values[CLV_PLY_TEXTURE], 0, (double)r->ply.textures.count);
    return (!has_colors(element) ||
            clv_array_push(r->context, &r->model.face_colors, color_of(r, element))) &&
           (!element->has[CLV_PLY_TEXTURE] ||
            clv_array_push(r->context, &r->model.face_textures, (uint32_t)texture));
}

static bool take_face(ply_reader *r, const clv_ply_element *element)
{
    const clv_numbers *corners = &r->row.corners;
    r->short_faces += corners->count < 3;
    return corners->count < 3 ||
           (add_corners(r, CLV_POLYGONS, corners->items, corners->count) &&
            (take_face_attributes(r, element) || clv_fail_memory(r->load->error)));
}

// -1 starts a new strip.
static bool take_strips(ply_reader *r, const clv_ply_element *element)
{
    (void)element;
    const double *at = r->row.corners.items;
    for (size_t i = 0, length = 0; i < r->row.corners.count; i++) {
        length = at[i] == -1 ? 0 : length + 1;
        size_t flip = length % 2 == 0;
        if (length >= 3 &&
            !add_corners(r, CLV_POLYGONS, (double[]){at[i - 2 + flip], at[i - 1 - flip], at[i]}, 3))
            return false;
    }
    return true;
}

static bool take_edge(ply_reader *r, const clv_ply_element *element)
{
    return add_corners(r, CLV_LINES, r->row.values + CLV_PLY_FROM, 2) &&
           (!has_colors(element) ||
            clv_array_push(r->context, &r->model.edge_colors, color_of(r, element)) ||
            clv_fail_memory(r->load->error));
}

// NULL for an element that draws nothing.
static bool choose_taker(const ply_reader *r, const clv_ply_element *element, row_taker **taker)
{
    const bool *has = element->has;
    const char *lacking = NULL;
    *taker = NULL;
    if (clv_word_is(element->name, "vertex")) {
        *taker = r->model.cloud.mesh ? take_point : take_vertex;
        lacking = has[CLV_PLY_X] && has[CLV_PLY_Y] ? NULL : "x or y";
    } else if (clv_word_is(element->name, "face") || clv_word_is(element->name, "tristrips")) {
        *taker = clv_word_is(element->name, "face") ? take_face : take_strips;
        lacking = has[CLV_PLY_CORNERS] ? NULL : "vertex_indices";
    } else if (clv_word_is(element->name, "edge") && has[CLV_PLY_FROM] && has[CLV_PLY_TO]) {
        *taker = take_edge;
    }
    return !lacking || clv_fail(r->load->error, CLV_ERROR_FORMAT, "the %.*s element has no %s",
                                CLV_QUOTE(element->name), lacking);
}

static bool read_rows(ply_reader *r, const clv_ply_element *element)
{
    row_taker *take;
    if (!choose_taker(r, element, &take))
        return false;
    memset(r->row.values, 0, sizeof r->row.values);
    uint64_t row = take == take_face
                       ? clv_ply_read_plain_faces(r->context, &r->ply, element, &r->model.builder)
                       : 0;
    if (take == take_vertex &&
        !clv_array_reserve(r->context, &r->model.builder.positions, element->count))
        return clv_fail_memory(r->load->error);
    for (; element->property_count && row < element->count; row++)
        if (!clv_ply_read_row(r->context, &r->ply, element, &r->row) ||
            (take && !take(r, element))) {
            clv_error_prefix(r->load->error, "%.*s %" PRIu64 " of %" PRIu64,
                             CLV_QUOTE(element->name), row + 1, element->count);
            return false;
        }
    return true;
}

static bool read_elements(ply_reader *r)
{
    clv_ply *ply = &r->ply;
    clv_ply_rows_open(r->context, ply);
    bool ok = true;
    for (size_t i = 0; ok && i < ply->elements.count; i++)
        ok = !ply->elements.items[i].count || read_rows(r, &ply->elements.items[i]);
    clv_ply_rows_close(ply);
    return ok;
}

static bool begin_cloud_if_only_vertices(ply_reader *r)
{
    const clv_ply_element *vertices = NULL;
    for (size_t i = 0; i < r->ply.elements.count; i++) {
        const clv_ply_element *element = &r->ply.elements.items[i];
        row_taker *take = NULL;
        if (element->count && !choose_taker(r, element, &take))
            return false;
        if (take && take != take_vertex)
            return true;
        vertices = take ? element : vertices;
    }
    return !vertices || clv_point_cloud_begin(r->load, &r->model.cloud, vertices->count,
                                              vertices->has[CLV_PLY_U] && vertices->has[CLV_PLY_V],
                                              has_colors(vertices));
}

static bool read_body(ply_reader *r)
{
    const clv_ply *ply = &r->ply;
    clv_scanner start = ply->body;
    if (!begin_cloud_if_only_vertices(r) || !read_elements(r))
        return false;
    if (r->model.cloud.mesh && clv_point_cloud_restart(&r->model.cloud)) {
        r->ply.body = start;
        if (!read_elements(r))
            return false;
    }
    // Another layout is believed only if it accounts for every value.
    return ply->layout == CLV_PLY_ROW_A_LINE || !clv_scan_onward(&r->ply.body) ||
           clv_scan_unexpected(&r->ply.body, "the end of the file");
}

static bool warn_of_losses(ply_reader *r)
{
    const clv_ply *ply = &r->ply;
    return (ply->layout != CLV_PLY_LONG_ROWS ||
            clv_load_warn(r->load, CLV_WARN_EXTRA_DATA,
                          "ignored the values that rows have past the header's properties")) &&
           (!clv_scan_onward(&r->ply.body) ||
            clv_load_warn(r->load, CLV_WARN_EXTRA_DATA,
                          "ignored %td bytes after the rows that the header counts",
                          ply->body.end - ply->body.at)) &&
           (!r->short_faces ||
            clv_load_warn(r->load, CLV_WARN_BAD_GEOMETRY, "dropped %zu faces with too few corners",
                          r->short_faces));
}

static void free_reader(ply_reader *r)
{
    clv_array_free(r->context, &r->ply.elements);
    clv_array_free(r->context, &r->ply.properties);
    clv_array_free(r->context, &r->ply.textures);
    clv_array_free(r->context, &r->row.corners);
    clv_array_free(r->context, &r->row.corner_uvs);
    clv_array_free(r->context, &r->model.face_colors);
    clv_array_free(r->context, &r->model.edge_colors);
    clv_array_free(r->context, &r->model.corner_uvs);
    clv_array_free(r->context, &r->model.face_textures);
    clv_release(r->model.cloud.mesh);
    clv_mesh_builder_free(r->context, &r->model.builder);
}

static bool parse(ply_reader *r, clv_load *load, clv_bytes file, clv_ply_layout layout)
{
    *r = (ply_reader){.load = load, .context = load->context, .ply.layout = layout};
    return clv_ply_read_header(load, file, &r->ply) && read_body(r);
}

// If none fits, the first error stands, since it has the true place.
static bool try_other_layouts(ply_reader *r, clv_bytes file)
{
    clv_load *load = r->load;
    clv_error first = *load->error;
    while (r->ply.format == CLV_PLY_ASCII && r->ply.layout < CLV_PLY_LONG_ROWS &&
           load->error->code == CLV_ERROR_FORMAT) {
        free_reader(r);
        if (parse(r, load, file, r->ply.layout + 1))
            return true;
    }
    if (load->error->code == CLV_ERROR_FORMAT)
        *load->error = first;
    return false;
}

bool clv_read_ply(clv_load *load, clv_bytes file)
{
    ply_reader r;
    bool ok = (parse(&r, load, file, CLV_PLY_ROW_A_LINE) || try_other_layouts(&r, file)) &&
              warn_of_losses(&r) && clv_ply_add(load, &r.ply, &r.model);
    free_reader(&r);
    return ok;
}
