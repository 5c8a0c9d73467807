// DXF's entities. The numbers are the group codes of Autodesk's DXF Reference.
#include "base/maths.h"
#include "import/dxf/dxf.h"

// Colours ----------------------------------------------------------------------------------------

// The AutoCAD Color Index. From 10 to 249 it has 24 hues, each in 5 values and 2 saturations.
static uint32_t indexed_color(uint32_t index)
{
    static const uint32_t first[] = {CLV_DXF_BY_BLOCK, 0xFF0000, 0xFFFF00,      0x00FF00, 0x00FFFF,
                                     0x0000FF,         0xFF00FF, CLV_DXF_PLAIN, 0x808080, 0xC0C0C0};
    static const uint8_t greys[] = {51, 91, 132, 173, 214, 255},
                         values[] = {255, 204, 153, 127, 76};
    if (index < 10)
        return first[index];
    if (index >= 250)
        return index < 256 ? greys[index - 250] * 0x010101U : CLV_DXF_BY_LAYER;
    uint32_t rgb = 0, value = values[index % 10 / 2];
    for (int channel = 0; channel < 3; channel++) {
        int turn = ((int)index / 10 - 1 - 8 * channel + 24) % 24;
        double strength = clv_clamp(2 - CLV_MIN(turn, 24 - turn) / 4.0, 0, 1);
        rgb = rgb << 8 | (uint32_t)(value * (index % 2 ? (1 + strength) / 2 : strength));
    }
    return rgb;
}

uint32_t clv_dxf_color(const clv_dxf_records *records, uint32_t usual)
{
    double rgb = clv_dxf_number(records, 420, NAN), index = clv_dxf_number(records, 62, NAN);
    if (fabs(rgb) <= UINT32_MAX)
        return (uint32_t)(int64_t)rgb & 0xFFFFFF;
    return isnan(index) ? usual : indexed_color((uint32_t)CLV_MIN(fabs(index), 256));
}

float clv_dxf_opacity(double transparency)
{
    enum { BY_BLOCK = 0x01000000, HAS_ALPHA = 0x02000000 };
    uint32_t bits = transparency > 0 && transparency <= UINT32_MAX ? (uint32_t)transparency : 0;
    if (bits & HAS_ALPHA)
        return (float)(bits & 255) / 255;
    return bits & BY_BLOCK ? CLV_DXF_BLOCK_OPACITY : CLV_DXF_LAYER_OPACITY;
}

static bool read_style(clv_dxf *dxf)
{
    const clv_dxf_records *records = &dxf->records;
    bool is_on_paper = dxf->open_block == 0 && clv_dxf_whole(records, 67, 0);
    dxf->is_hidden = is_on_paper || clv_dxf_whole(records, 60, 0);
    dxf->style.color = clv_dxf_color(records, CLV_DXF_BY_LAYER);
    dxf->style.opacity = clv_dxf_opacity(clv_dxf_number(records, 440, 0));
    return clv_dxf_find_layer(dxf, clv_dxf_text(records, 8), &dxf->style.layer);
}

// Primitives -------------------------------------------------------------------------------------

static bool add_primitive(clv_dxf *dxf, const clv_vec3 *corners, size_t count)
{
    clv_context *context = dxf->load->context;
    clv_dxf_block *block = &dxf->blocks.items[dxf->open_block];
    size_t first = block->corners.count;
    if (dxf->is_hidden || !count)
        return true;
    if (!clv_check_room(dxf->load, ++dxf->primitive_count, "faces and lines"))
        return false;
    if (!clv_array_resize(context, &block->corners, first + count) ||
        !clv_array_push(context, &block->primitives,
                        (clv_dxf_primitive){dxf->style, (uint32_t)count}))
        return clv_fail_memory(dxf->load->error);
    memcpy(block->corners.items + first, corners, count * sizeof *corners);
    return true;
}

// The object coordinate system, by the Reference's arbitrary axis algorithm.
static clv_affine object_axes(const clv_dxf_records *records)
{
    clv_vec3 z = clv_normalize(clv_dxf_point(records, 210));
    if (!(clv_length(z) > 0))
        return clv_affine_identity();
    bool is_upright = fabs(z.x) < 1.0 / 64 && fabs(z.y) < 1.0 / 64;
    clv_vec3 x = clv_normalize(clv_cross((clv_vec3){0, is_upright, !is_upright}, z)),
             y = clv_cross(z, x);
    return (clv_affine){{{x.x, y.x, z.x, 0}, {x.y, y.y, z.y, 0}, {x.z, y.z, z.z, 0}}};
}

// How a flat entity lies in the world. One with a thickness is drawn out along its normal.
typedef struct entity_plane {
    clv_affine axes;
    clv_vec3 thickness;
} entity_plane;

static entity_plane plane_of(const clv_dxf_records *records, bool has_own_axes)
{
    clv_affine axes = object_axes(records);
    return (entity_plane){has_own_axes ? axes : clv_affine_identity(),
                          clv_scale(clv_affine_column(&axes, 2), clv_dxf_number(records, 39, 0))};
}

static bool add_path(clv_dxf *dxf, entity_plane plane)
{
    for (size_t i = 1; i < dxf->path.count; i++) {
        clv_vec3 from = clv_map_point(&plane.axes, dxf->path.items[i - 1]);
        clv_vec3 to = clv_map_point(&plane.axes, dxf->path.items[i]);
        const clv_vec3 wall[4] = {from, to, clv_add(to, plane.thickness),
                                  clv_add(from, plane.thickness)};
        if (!add_primitive(dxf, wall, clv_length(plane.thickness) > 0 ? 4 : 2))
            return false;
    }
    return true;
}

// A triangle repeats its third corner, or lacks a fourth.
static size_t read_corners(const clv_dxf_records *records, clv_vec3 corners[4])
{
    for (int i = 0; i < 4; i++)
        corners[i] = clv_dxf_point(records, 10 + i);
    bool has_fourth = !isnan(clv_dxf_number(records, 13, clv_dxf_number(records, 23, NAN)));
    return has_fourth && clv_length(clv_sub(corners[3], corners[2])) != 0 ? 4 : 3;
}

static bool read_face(clv_dxf *dxf)
{
    clv_vec3 corners[4];
    size_t count = read_corners(&dxf->records, corners);
    return add_primitive(dxf, corners, count);
}

// Its corners are in the order of a Z.
static bool read_solid(clv_dxf *dxf)
{
    entity_plane plane = plane_of(&dxf->records, true);
    clv_vec3 given[4], bottom[4], top[4];
    size_t count = read_corners(&dxf->records, given);
    for (size_t i = 0; i <= count; i++)
        if (!clv_dxf_add_point(dxf, given[count == 4 ? (int[]){0, 1, 3, 2, 0}[i] : (int)(i % 3)]))
            return false;
    for (size_t i = 0; i < count; i++) {
        bottom[i] = clv_map_point(&plane.axes, dxf->path.items[i]);
        top[i] = clv_add(bottom[i], plane.thickness);
    }
    return add_primitive(dxf, top, count) &&
           (!(clv_length(plane.thickness) > 0) ||
            (add_primitive(dxf, bottom, count) && add_path(dxf, plane)));
}

static bool read_point(clv_dxf *dxf)
{
    clv_vec3 point = clv_dxf_point(&dxf->records, 10);
    clv_vec3 thickness = plane_of(&dxf->records, false).thickness;
    return add_primitive(dxf, (clv_vec3[]){point, clv_add(point, thickness)},
                         clv_length(thickness) > 0 ? 2 : 1);
}

// Curves -----------------------------------------------------------------------------------------

static bool read_line(clv_dxf *dxf)
{
    const clv_dxf_records *records = &dxf->records;
    return clv_dxf_add_point(dxf, clv_dxf_point(records, 10)) &&
           clv_dxf_add_point(dxf, clv_dxf_point(records, 11)) &&
           add_path(dxf, plane_of(records, false));
}

// Counter-clockwise, and a whole turn if the ends meet.
static bool add_turn(clv_dxf *dxf, clv_vec3 u, clv_vec3 v, double from, double to)
{
    double turn = fmod(to - from, 360);
    return clv_dxf_add_arc(dxf, clv_dxf_point(&dxf->records, 10), u, v, from,
                           from + (turn > 1e-6 ? turn : turn + 360));
}

static bool read_arc(clv_dxf *dxf)
{
    const clv_dxf_records *records = &dxf->records;
    double radius = clv_dxf_number(records, 40, 0);
    return add_turn(dxf, (clv_vec3){radius, 0, 0}, (clv_vec3){0, radius, 0},
                    clv_dxf_number(records, 50, 0), clv_dxf_number(records, 51, 0)) &&
           add_path(dxf, plane_of(records, true));
}

static bool read_ellipse(clv_dxf *dxf)
{
    const clv_dxf_records *records = &dxf->records;
    clv_affine axes = object_axes(records);
    clv_vec3 major = clv_dxf_point(records, 11);
    clv_vec3 minor =
        clv_scale(clv_cross(clv_affine_column(&axes, 2), major), clv_dxf_number(records, 40, 1));
    double from = clv_dxf_number(records, 41, 0) * 180 / CLV_PI;
    double to = clv_dxf_number(records, 42, 0) * 180 / CLV_PI;
    // Two pi may have been rounded up.
    return add_turn(dxf, major, minor, from, CLV_MIN(to, from + 360)) &&
           add_path(dxf, plane_of(records, false));
}

static bool read_spline(clv_dxf *dxf)
{
    return clv_dxf_add_spline(dxf) && add_path(dxf, plane_of(&dxf->records, false));
}

enum { CLOSED = 1, SMOOTHED = 4, IN_SPACE = 8, GRID = 16, CLOSED_ACROSS = 32, POLYFACE = 64 };

static bool close_path(clv_dxf *dxf, uint32_t flags, double bulge)
{
    return !(flags & CLOSED) || !dxf->path.count ||
           clv_dxf_add_bulge(dxf, bulge, dxf->path.items[0]);
}

static bool read_light_polyline(clv_dxf *dxf)
{
    const clv_dxf_records *records = &dxf->records;
    double bulge = 0, elevation = clv_dxf_number(records, 38, 0);
    for (size_t i = 0; i < records->groups.count; i++) {
        const clv_dxf_group *group = &records->groups.items[i];
        if (group->code == 42)
            bulge = group->number;
        if (group->code != 10)
            continue;
        clv_vec3 point = clv_dxf_point_at(records, i);
        if (!clv_dxf_add_bulge(dxf, bulge, (clv_vec3){point.x, point.y, elevation}))
            return false;
        bulge = 0;
    }
    return close_path(dxf, clv_dxf_whole(records, 70, 0), bulge) &&
           add_path(dxf, plane_of(records, true));
}

// Meshes -----------------------------------------------------------------------------------------

static bool add_vertex(clv_dxf *dxf, clv_vec3 point)
{
    return clv_array_push(dxf->load->context, &dxf->vertices, point) ||
           clv_fail_memory(dxf->load->error);
}

// `first` is the number that the file gives its first vertex.
static bool add_corner(clv_dxf *dxf, double number, int first)
{
    if (!(number >= first && number - first < (double)dxf->vertices.count))
        return clv_fail(dxf->load->error, CLV_ERROR_FORMAT,
                        "a mesh has no vertex %.15g: it has %zu", number, dxf->vertices.count);
    return clv_dxf_add_point(dxf, dxf->vertices.items[(size_t)(number - first)]);
}

static bool close_face(clv_dxf *dxf)
{
    size_t count = dxf->path.count;
    dxf->path.count = 0;
    return add_primitive(dxf, dxf->path.items, count);
}

// The control mesh, which is not subdivided. Each face is its count, and then its vertices.
static bool read_mesh(clv_dxf *dxf)
{
    const clv_dxf_records *records = &dxf->records;
    const clv_dxf_group *groups = records->groups.items;
    size_t i = 0, count = records->groups.count;
    for (; i < count && groups[i].code != 93; i++)
        if (groups[i].code == 10 && !add_vertex(dxf, clv_dxf_point_at(records, i)))
            return false;
    size_t end = i + 1 + clv_dxf_whole(records, 93, 0), size = 0;
    for (i++; i < CLV_MIN(count, end) && groups[i].code == 90; i++) {
        if (!size) {
            size = (size_t)clv_clamp(groups[i].number, 0, INT32_MAX);
            continue;
        }
        if (!add_corner(dxf, groups[i].number, 0) || (--size == 0 && !close_face(dxf)))
            return false;
    }
    return true;
}

// A negative index hides the edge that starts there.
static bool read_polyface(clv_dxf *dxf)
{
    uint32_t color = clv_dxf_color(&dxf->records, CLV_DXF_BY_LAYER);
    clv_dxf_face face = {.color = color == CLV_DXF_BY_LAYER ? dxf->style.color : color};
    for (int i = 0; i < 4; i++)
        face.corners[i] = fabs(clv_dxf_number(&dxf->records, 71 + i, 0));
    return clv_array_push(dxf->load->context, &dxf->faces, face) ||
           clv_fail_memory(dxf->load->error);
}

static bool add_polyfaces(clv_dxf *dxf)
{
    for (size_t i = 0; i < dxf->faces.count; i++) {
        const clv_dxf_face *face = &dxf->faces.items[i];
        for (int k = 0; k < 4 && face->corners[k] != 0; k++)
            if (!add_corner(dxf, face->corners[k], 1))
                return false;
        dxf->style.color = face->color;
        if (!close_face(dxf))
            return false;
    }
    return true;
}

static bool add_grid(clv_dxf *dxf, uint32_t flags, size_t rows, size_t columns)
{
    if (rows * columns != dxf->vertices.count || !dxf->vertices.count)
        return clv_load_warn(dxf->load, CLV_WARN_BAD_GEOMETRY,
                             "left out a polygon mesh whose vertices do not fit its counts");
    const clv_vec3 *vertices = dxf->vertices.items;
    for (size_t row = 0; row + !(flags & CLOSED) < rows; row++)
        for (size_t i = 0; i + !(flags & CLOSED_ACROSS) < columns; i++) {
            const clv_vec3 *low = vertices + row * columns,
                           *high = vertices + (row + 1) % rows * columns;
            size_t next = (i + 1) % columns;
            if (!add_primitive(dxf, (clv_vec3[]){low[i], high[i], high[next], low[next]}, 4))
                return false;
        }
    return true;
}

// Its vertices are the records that follow it.
static bool read_polyline(clv_dxf *dxf)
{
    enum { CONTROL_POINT = 16 };
    clv_dxf_records *records = &dxf->records;
    uint32_t flags = clv_dxf_whole(records, 70, 0);
    uint32_t rows = clv_dxf_whole(records, flags & SMOOTHED ? 73 : 71, 0);
    uint32_t columns = clv_dxf_whole(records, flags & SMOOTHED ? 74 : 72, 0);
    bool is_mesh = flags & (GRID | POLYFACE), is_flat = !is_mesh && !(flags & IN_SPACE);
    entity_plane plane = plane_of(records, is_flat);
    double bulge = 0, elevation = clv_dxf_number(records, 30, 0);
    while (clv_word_is(records->next_type, "VERTEX")) {
        if (!clv_dxf_next(records) || !clv_dxf_check_numbers(records))
            return false;
        if (clv_dxf_whole(records, 70, 0) & CONTROL_POINT)
            continue;
        clv_vec3 point = clv_dxf_point(records, 10);
        point.z = is_flat && elevation != 0 ? elevation : point.z;
        bool is_face = flags & POLYFACE && clv_dxf_number(records, 71, 0) != 0;
        if (!(is_face   ? read_polyface(dxf)
              : is_mesh ? add_vertex(dxf, point)
                        : clv_dxf_add_bulge(dxf, bulge, point)))
            return false;
        bulge = is_flat ? clv_dxf_number(records, 42, 0) : 0;
    }
    if (is_mesh)
        return flags & POLYFACE ? add_polyfaces(dxf) : add_grid(dxf, flags, rows, columns);
    return close_path(dxf, flags, bulge) && add_path(dxf, plane);
}

// Entities ---------------------------------------------------------------------------------------

static bool read_insert(clv_dxf *dxf)
{
    const clv_dxf_records *records = &dxf->records;
    double angle = clv_dxf_number(records, 50, 0);
    clv_affine axes = object_axes(records);
    clv_affine within =
        clv_affine_place((clv_vec3){1, 1, 1}, (clv_vec3){0, 0, isfinite(angle) ? angle : 0},
                         clv_dxf_point(records, 10));
    clv_dxf_insert insert = {
        .style = dxf->style,
        .columns = CLV_MAX(clv_dxf_whole(records, 70, 1), 1),
        .rows = CLV_MAX(clv_dxf_whole(records, 71, 1), 1),
        .placement = clv_affine_compose(&axes, &within),
        .scale = {clv_dxf_number(records, 41, 1), clv_dxf_number(records, 42, 1),
                  clv_dxf_number(records, 43, 1)},
        .spacing = {clv_dxf_number(records, 44, 0), clv_dxf_number(records, 45, 0), 0}};
    return dxf->is_hidden ||
           (clv_dxf_find_block(dxf, clv_dxf_text(records, 2), &insert.block) &&
            (clv_array_push(dxf->load->context, &dxf->blocks.items[dxf->open_block].inserts,
                            insert) ||
             clv_fail_memory(dxf->load->error)));
}

// These hold data of the ACIS modeller.
static bool count_solid(clv_dxf *dxf)
{
    dxf->solid_count += !dxf->is_hidden;
    return true;
}

bool clv_dxf_read_entity(clv_dxf *dxf)
{
    static const struct {
        const char *type;
        bool (*read)(clv_dxf *dxf);
    } entities[] = {{"3DFACE", read_face},         {"LINE", read_line},
                    {"3DLINE", read_line},         {"POINT", read_point},
                    {"POLYLINE", read_polyline},   {"LWPOLYLINE", read_light_polyline},
                    {"CIRCLE", read_arc},          {"ARC", read_arc},
                    {"ELLIPSE", read_ellipse},     {"SPLINE", read_spline},
                    {"SOLID", read_solid},         {"TRACE", read_solid},
                    {"MESH", read_mesh},           {"INSERT", read_insert},
                    {"3DSOLID", count_solid},      {"BODY", count_solid},
                    {"REGION", count_solid},       {"PLANESURFACE", count_solid},
                    {"NURBSURFACE", count_solid},  {"EXTRUDEDSURFACE", count_solid},
                    {"SWEPTSURFACE", count_solid}, {"LOFTEDSURFACE", count_solid},
                    {"SURFACE", count_solid},      {"REVOLVEDSURFACE", count_solid}};
    clv_dxf_records *records = &dxf->records;
    size_t i = 0;
    while (i < CLV_COUNT_OF(entities) && !clv_word_is(records->type, entities[i].type))
        i++;
    dxf->path.count = dxf->vertices.count = dxf->faces.count = 0;
    return (i == CLV_COUNT_OF(entities) ||
            (clv_dxf_check_numbers(records) && read_style(dxf) && entities[i].read(dxf))) &&
           clv_dxf_next(records);
}
