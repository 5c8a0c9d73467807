// What a node draws.
#include "import/json/reader.h"
#include "scene/shapes.h"

#include <float.h>

// The first four are in the order of clv_topology.
enum { POLYGON, LINE, POINT, SPRITE, SHAPE, LATHE, MODEL, KINDS };

static const char *const kind_keys[KINDS] = {"polygon", "line",  "point", "sprite",
                                             "shape",   "lathe", "model"};

// KINDS for a node that draws nothing itself.
static bool find_kind(const clv_json *object, int *kind)
{
    *kind = KINDS;
    for (int i = 0; i < KINDS; i++) {
        if (!clv_json_has(object, kind_keys[i]))
            continue;
        if (*kind != KINDS)
            return clv_json_fail(object, "has both \"%s\" and \"%s\": give each its own node",
                                 kind_keys[*kind], kind_keys[i]);
        *kind = i;
    }
    return true;
}

static bool warn_of_idle_keys(const clv_json *object, int kind)
{
    static const struct {
        const char *key, *needs;
        unsigned kinds;
    } details[] = {
        {"uv", "a polygon", 1U << POLYGON},
        {"extrude", "a polygon", 1U << POLYGON},
        {"colors", "a polygon, line, point or sprite", (1U << SHAPE) - 1},
        {"width", "a line", 1U << LINE},
        {"size", "a point or sprite; \"scale\" sizes the rest", 1U << POINT | 1U << SPRITE},
        {"round", "a point", 1U << POINT},
        {"segments", "a shape or lathe", 1U << SHAPE | 1U << LATHE},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(details); i++) {
        clv_json at = clv_json_member(object, details[i].key);
        if (at.value && !(details[i].kinds >> kind & 1) &&
            !clv_json_warn(&at, CLV_WARN_NO_EFFECT, "has no effect except on %s", details[i].needs))
            return false;
    }
    return true;
}

static bool read_size(const clv_json *object, int kind, clv_node *def)
{
    clv_json size = clv_json_member(object, kind == LINE ? "width" : "size");
    if (kind != SPRITE)
        return kind == POLYGON || clv_json_float(size, 0, FLT_MAX, &def->width);
    bool is_square = !json_is_array(size.value);
    if (!is_square && json_array_size(size.value) != 2)
        return clv_json_expected(&size, "[w, h]");
    for (size_t axis = 0; axis < 2; axis++)
        if (!clv_json_float(is_square ? size : clv_json_item(&size, axis), 0, FLT_MAX,
                            &def->sprite_size[axis]))
            return false;
    return true;
}

// The vertices of a polygon, a line, or some points or sprites.
typedef struct vertices {
    clv_json list;
    bool is_single; // `list` is the one point itself.
    size_t count;
    clv_vec3f *positions;
    clv_color *colors;
    uint32_t *line_ends;
} vertices;

static bool count_vertices(vertices *out, int kind)
{
    const json_t *list = out->list.value;
    if (!json_is_array(list))
        return clv_json_expected(&out->list, kind < POINT ? "a list of points" : "[x, y, z]");
    out->is_single = kind >= POINT && !json_is_array(json_array_get(list, 0));
    out->count = out->is_single ? 1 : json_array_size(list);
    size_t least = kind == POLYGON ? 3 : kind == LINE ? 2 : 1;
    return out->count >= least ||
           clv_json_fail(&out->list, "needs %zu vertices, has %zu", least, out->count);
}

static bool read_vertices(vertices *out, const clv_json *colors, const clv_json_space *space)
{
    if (colors->value && !json_is_array(colors->value))
        return clv_json_expected(colors, "a list of colours");
    if (colors->value && json_array_size(colors->value) != out->count)
        return clv_json_fail(colors, "needs one colour for each of %zu vertices, has %zu",
                             out->count, json_array_size(colors->value));
    for (uint32_t i = 0; i < out->count; i++) {
        clv_json point = out->is_single ? out->list : clv_json_item(&out->list, i);
        if (!clv_json_point(point, space, &out->positions[i]) ||
            !clv_json_color(clv_json_item(colors, i), &out->colors[i]))
            return false;
        out->line_ends[2 * (size_t)i] = i;
        out->line_ends[2 * (size_t)i + 1] = i + 1;
    }
    return true;
}

static bool add_vertices(clv_json_reader *reader, const clv_json *object, const vertices *read,
                         clv_mesh_def def, clv_mesh_id *id)
{
    def.vertex_count = (uint32_t)read->count;
    def.positions = &read->positions->x;
    def.colors = clv_json_has(object, "colors") ? read->colors : NULL;
    if (def.topology == CLV_POLYGONS)
        return clv_json_add_polygon(reader, object, def, id);
    if (def.topology == CLV_LINES) {
        def.indices = read->line_ends;
        def.index_count = 2 * (def.vertex_count - 1);
    }
    *id = clv_mesh_add(reader->scene, &def, reader->error);
    return clv_json_check(&read->list, *id != CLV_NONE);
}

static bool read_mesh(clv_json_reader *reader, const clv_json *object, int kind,
                      const clv_json_space *space, clv_mesh_id *id)
{
    vertices read = {.list = clv_json_member(object, kind_keys[kind])};
    if (!count_vertices(&read, kind))
        return false;
    clv_context *context = reader->load->context;
    read.positions = clv_alloc(context, read.count, sizeof *read.positions);
    read.colors = clv_alloc(context, read.count, sizeof *read.colors);
    read.line_ends = clv_alloc(context, 2 * read.count, sizeof *read.line_ends);
    clv_json colors = clv_json_member(object, "colors");
    clv_mesh_def def = clv_mesh_def_default();
    def.topology = (clv_topology)kind;
    def.origin = space->origin;
    bool ok =
        ((read.positions && read.colors && read.line_ends) || clv_fail_memory(reader->error)) &&
        read_vertices(&read, &colors, space) && add_vertices(reader, object, &read, def, id);
    clv_free(context, read.positions);
    clv_free(context, read.colors);
    clv_free(context, read.line_ends);
    return ok;
}

static bool read_segments(const clv_json *object, int *segments)
{
    return clv_json_int(clv_json_member(object, "segments"), CLV_MIN_SEGMENTS, CLV_MAX_SEGMENTS,
                        segments);
}

static bool read_shape(clv_json_reader *reader, const clv_json *object, clv_mesh_id *id)
{
    static const char *const names[] = {"box",   "sphere", "cylinder", "cone",
                                        "torus", "prism",  NULL};
    clv_json_shape wanted = {0};
    if (!clv_json_choice(clv_json_member(object, "shape"), names, &wanted.shape) ||
        !read_segments(object, &wanted.segments))
        return false;
    for (size_t i = 0; i < reader->shapes.count; i++) {
        const clv_json_shape *made = &reader->shapes.items[i];
        if (made->shape == wanted.shape && made->segments == wanted.segments) {
            *id = made->mesh;
            return true;
        }
    }
    *id = wanted.mesh =
        clv_mesh_add_shape(reader->scene, (clv_shape)wanted.shape, wanted.segments, reader->error);
    return *id != CLV_NONE && (clv_array_push(reader->load->context, &reader->shapes, wanted) ||
                               clv_fail_memory(reader->error));
}

static bool read_profile_point(void *data, const clv_json *at)
{
    clv_profile_point *point = (clv_profile_point *)data + at->index;
    double numbers[2] = {0, 0};
    if (!clv_json_numbers(*at, "[radius, y]", 2, numbers))
        return false;
    *point = (clv_profile_point){numbers[0], numbers[1]};
    if (at->index > 0 && point->radius == point[-1].radius && point->y == point[-1].y)
        return clv_json_fail(at, "repeats the point before it");
    return point->radius >= 0 || clv_json_fail(at, "the radius %g is negative", point->radius);
}

static bool read_lathe(clv_json_reader *reader, const clv_json *object, clv_mesh_id *id)
{
    clv_json list = clv_json_member(object, "lathe");
    size_t count = json_array_size(list.value);
    if (count < 2)
        return clv_json_expected(&list, "a list of two or more [radius, y]");
    clv_profile_point *points = clv_alloc(reader->load->context, count, sizeof *points);
    clv_profile profile = {points, (uint32_t)count, CLV_DEFAULT_SEGMENTS,
                           clv_mesh_def_default().crease_angle};
    bool ok = (points || clv_fail_memory(reader->error)) &&
              read_segments(object, &profile.segments) &&
              clv_json_each_item(list, read_profile_point, points);
    if (ok) {
        *id = clv_mesh_add_lathe(reader->scene, &profile, reader->error);
        ok = clv_json_check(&list, *id != CLV_NONE);
    }
    clv_free(reader->load->context, points);
    return ok;
}

bool clv_json_read_geometry(clv_json_reader *reader, const clv_json *object,
                            const clv_json_space *space, clv_node *def)
{
    int kind;
    if (!find_kind(object, &kind) || !warn_of_idle_keys(object, kind))
        return false;
    if (kind < SHAPE)
        return read_size(object, kind, def) && read_mesh(reader, object, kind, space, &def->mesh);
    if (kind == SHAPE)
        return read_shape(reader, object, &def->mesh);
    return kind != LATHE || read_lathe(reader, object, &def->mesh);
}
