// A polygon, and the solid that it sweeps out when it is extruded.
#include "geometry/triangulate.h"
#include "import/json/reader.h"

// A vertex of a solid serves one face: each corner has one in each end, and four in the side that
// it starts.
enum { SOLID_VERTICES_A_CORNER = 6 };

typedef struct polygon_outline {
    clv_json_reader *reader;
    clv_mesh_def def;
    const clv_vec3f *corners;
    clv_vec3 area; // Twice the area, along the normal.
    clv_uv *uvs;
} polygon_outline;

static bool read_uv(void *data, const clv_json *at)
{
    double uv[2] = {0, 0};
    bool ok = clv_json_numbers(*at, "[u, v]", 2, uv);
    ((clv_uv *)data)[at->index] = (clv_uv){(float)uv[0], (float)uv[1]};
    return ok;
}

static float fraction_along(double value, double low, double high)
{
    return high > low ? (float)((value - low) / (high - low)) : 0;
}

// A texture covers the polygon once, upright, with the first edge along its bottom.
static void make_uvs(const polygon_outline *shape)
{
    const clv_vec3f *corners = shape->corners;
    clv_vec3 right = clv_sub(clv_widen(corners[1]), clv_widen(corners[0]));
    clv_vec3 down = clv_cross(right, shape->area);
    clv_affine onto = {{{right.x, right.y, right.z, 0}, {down.x, down.y, down.z, 0}}};
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < shape->def.vertex_count; i++)
        box = clv_box_include(box, clv_map_point(&onto, clv_widen(corners[i])));
    for (uint32_t i = 0; i < shape->def.vertex_count; i++) {
        clv_vec3 at = clv_map_point(&onto, clv_widen(corners[i]));
        shape->uvs[i] = (clv_uv){fraction_along(at.x, box.min.x, box.max.x),
                                 fraction_along(at.y, box.min.y, box.max.y)};
    }
}

static bool read_uvs(const polygon_outline *shape, clv_json list)
{
    uint32_t count = shape->def.vertex_count;
    if (!list.value)
        make_uvs(shape);
    else if (json_is_array(list.value) && json_array_size(list.value) != count)
        return clv_json_fail(&list, "needs one [u, v] for each of %u vertices, has %zu", count,
                             json_array_size(list.value));
    return clv_json_each_item(list, read_uv, shape->uvs);
}

typedef struct extrusion {
    clv_vec3f *positions;
    clv_uv *uvs;
    clv_color *colors;
    uint32_t count;
} extrusion;

static void add_vertex(extrusion *out, const polygon_outline *shape, uint32_t corner,
                       clv_vec3 offset)
{
    out->positions[out->count] = clv_narrow(clv_add(clv_widen(shape->corners[corner]), offset));
    out->uvs[out->count] = shape->uvs[corner];
    if (shape->def.colors)
        out->colors[out->count] = shape->def.colors[corner];
    out->count++;
}

// Every face looks outwards, whichever way the polygon is swept.
static void sweep(extrusion *out, const polygon_outline *shape, clv_vec3 by, uint32_t *face_sizes)
{
    uint32_t count = shape->def.vertex_count;
    bool forwards = clv_dot(by, shape->area) > 0;
    clv_vec3 still = {0, 0, 0}, front = forwards ? by : still, back = forwards ? still : by;
    face_sizes[0] = face_sizes[1] = count;
    for (uint32_t i = 0; i < count; i++)
        add_vertex(out, shape, i, front);
    for (uint32_t i = count; i-- > 0;)
        add_vertex(out, shape, i, back);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = (i + 1) % count;
        face_sizes[2 + i] = 4;
        add_vertex(out, shape, i, back);
        add_vertex(out, shape, next, back);
        add_vertex(out, shape, next, front);
        add_vertex(out, shape, i, front);
    }
}

static clv_mesh_id add_solid(const polygon_outline *shape, clv_vec3 by)
{
    clv_context *context = shape->reader->load->context;
    clv_mesh_def def = shape->def;
    def.face_count = def.vertex_count + 2;
    size_t room = (size_t)def.vertex_count * SOLID_VERTICES_A_CORNER;
    extrusion made = {clv_alloc(context, room, sizeof *made.positions),
                      clv_alloc(context, room, sizeof *made.uvs),
                      clv_alloc(context, room, sizeof *made.colors), 0};
    uint32_t *face_sizes = clv_alloc(context, def.face_count, sizeof *face_sizes);
    clv_mesh_id id = CLV_NONE;
    if ((made.positions && made.uvs && made.colors && face_sizes) ||
        clv_fail_memory(shape->reader->error)) {
        sweep(&made, shape, by, face_sizes);
        def.vertex_count = made.count;
        def.positions = &made.positions->x;
        def.uvs = &made.uvs->u;
        def.colors = def.colors ? made.colors : NULL;
        def.face_sizes = face_sizes;
        id = clv_mesh_add(shape->reader->scene, &def, shape->reader->error);
    }
    clv_free(context, made.positions);
    clv_free(context, made.uvs);
    clv_free(context, made.colors);
    clv_free(context, face_sizes);
    return id;
}

static clv_mesh_id add_flat(const polygon_outline *shape)
{
    clv_json_reader *reader = shape->reader;
    clv_mesh_def def = shape->def;
    clv_vec3f *normals = clv_alloc(reader->load->context, def.vertex_count, sizeof *normals);
    if (!normals) {
        (void)clv_fail_memory(reader->error);
        return CLV_NONE;
    }
    for (uint32_t i = 0; i < def.vertex_count; i++)
        normals[i] = clv_narrow(clv_normalize(shape->area));
    def.normals = &normals->x;
    def.uvs = &shape->uvs->u;
    def.face_sizes = &def.vertex_count;
    def.face_count = 1;
    clv_mesh_id id = clv_mesh_add(reader->scene, &def, reader->error);
    clv_free(reader->load->context, normals);
    return id;
}

// Corners in the wrong order make triangles that face both ways, and so cancel in the area.
static bool warn_if_tangled(const polygon_outline *shape, const clv_json *at, clv_mesh_id id)
{
    const clv_geometry *mesh = &clv_scene_mesh(shape->reader->scene, id)->geometry;
    clv_vec3 normal = clv_normalize(shape->area);
    double covered = 0, area = clv_length(shape->area);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        clv_vec3 own = clv_polygon_normal(mesh->positions, mesh->triangles[i].corners, 3);
        covered += area > 0 ? fabs(clv_dot(own, normal)) : clv_length(own);
    }
    if (covered == 0)
        return clv_json_warn(at, CLV_WARN_BAD_GEOMETRY, "has no area");
    return covered <= 1.001 * area ||
           clv_json_warn(at, CLV_WARN_BAD_GEOMETRY, "its edges cross each other");
}

static bool add(const polygon_outline *shape, const clv_json *object, clv_mesh_id *id)
{
    clv_json at = clv_json_member(object, "polygon"), extrude = clv_json_member(object, "extrude");
    clv_vec3 by = {0, 0, 0};
    if (!read_uvs(shape, clv_json_member(object, "uv")) || !clv_json_vector(extrude, &by))
        return false;
    if (extrude.value && clv_dot(by, shape->area) == 0)
        return clv_json_fail(&extrude, "must lead out of the polygon's plane");
    *id = extrude.value ? add_solid(shape, by) : add_flat(shape);
    return clv_json_check(&at, *id != CLV_NONE) &&
           (extrude.value || warn_if_tangled(shape, &at, *id));
}

bool clv_json_add_polygon(clv_json_reader *reader, const clv_json *object, clv_mesh_def def,
                          clv_mesh_id *id)
{
    def.close_junctions = true;
    const clv_vec3f *corners = (const clv_vec3f *)def.positions;
    polygon_outline shape = {reader, def, corners,
                             clv_polygon_normal(corners, NULL, def.vertex_count),
                             clv_alloc(reader->load->context, def.vertex_count, sizeof(clv_uv))};
    bool ok = (shape.uvs || clv_fail_memory(reader->error)) && add(&shape, object, id);
    clv_free(reader->load->context, shape.uvs);
    return ok;
}
