// Projects, clips and colours a camera pass's primitives.
#include "vector/projected_scene.h"

#include "frame/quad.h"
#include "vector/colors.h"

#include <assert.h>
#include <float.h>

// In square pixels. A face with less is seen edge on, and has no depth plane.
static const double least_area = 1e-9;

// Of the width of the view. Files often hold only six or seven digits.
static const double relative_tolerance = 0.5e-6;

// A line whose colour runs from end to end is drawn in steps of about this many levels and pixels.
enum { LEVELS_A_STEP = 8, PIXELS_A_STEP = 3 };

static clv_plane plane_through(const clv_vec3 *corners)
{
    clv_vec3 normal =
        clv_normalize(clv_cross(clv_sub(corners[1], corners[0]), clv_sub(corners[2], corners[0])));
    return (clv_plane){normal, -clv_dot(normal, corners[0])};
}

// Positive if the eye is in front.
static double eye_distance_of(const clv_frustum *frustum, clv_plane plane)
{
    return frustum->orthographic ? plane.normal.z : plane.offset;
}

uint32_t clv_triangle_in_view(const clv_projected_scene *scene, const clv_projected_item *item,
                              uint32_t triangle, clv_vec3 corners[3], bool *from_behind)
{
    const clv_geometry *geometry = item->geometry;
    for (int k = 0; k < 3; k++)
        corners[k] =
            clv_map_point(&item->to_view,
                          clv_widen(geometry->positions[geometry->triangles[triangle].corners[k]]));
    *from_behind = (eye_distance_of(&item->frustum, plane_through(corners)) < 0) != item->mirrored;
    uint32_t shading = item->source->faces.sides[*from_behind];
    if (shading == CLV_NONE)
        return shading;
    bool translucent = scene->snapshot->shadings.items[shading].translucent;
    return (translucent ? item->pass->translucent : item->pass->opaque) ? shading : CLV_NONE;
}

float clv_projected_tolerance(const clv_projected_scene *scene, const clv_frustum *frustum,
                              double magnitude, double inverse_depth)
{
    double depth = frustum->orthographic ? fabs(inverse_depth) : 1 / inverse_depth;
    double view =
        (frustum->width + frustum->height) / frustum->scale * (frustum->orthographic ? 1 : depth);
    double of_input = CLV_MAX(relative_tolerance * view, 2 * FLT_EPSILON * magnitude);
    return (float)(CLV_MIN(of_input, relative_tolerance * scene->size) + 16 * DBL_EPSILON * depth);
}

// Only the error along the normal moves a plane, so a level floor is exact however wide it is.
static double rounding_of(const clv_projected_item *item, const uint32_t vertices[3],
                          clv_vec3 normal)
{
    clv_vec3 weights = clv_plane_pull_back(&item->to_view, (clv_plane){normal, 0}).normal;
    double most = 0;
    for (int k = 0; k < 3; k++) {
        clv_vec3f at = item->geometry->positions[vertices[k]];
        double sum = fabs(weights.x * at.x) + fabs(weights.y * at.y) + fabs(weights.z * at.z);
        most = CLV_MAX(most, sum);
    }
    return FLT_EPSILON * most;
}

bool clv_face_is_parallel(const clv_projected_scene *scene, const clv_face *face,
                          const clv_vec3 *points, uint32_t count, double tolerance)
{
    double least = INFINITY, most = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        double distance = (points[i].z - clv_face_inverse_depth(face, points[i])) /
                          clv_face_margin(scene, face, points[i].z, 1);
        least = CLV_MIN(least, distance);
        most = CLV_MAX(most, distance);
    }
    return most - least <= tolerance;
}

static bool lies_in_plane(const clv_projected_scene *scene, const clv_face *face,
                          const clv_face *plane)
{
    const clv_vec3 *corners = clv_face_corners(scene, face);
    double tolerance =
        clv_face_tolerance(scene, plane, corners, face->corner_count, face->tolerance);
    for (uint32_t i = 0; i < face->corner_count; i++)
        if (fabs(corners[i].z - clv_face_inverse_depth(plane, corners[i])) >
            clv_face_margin(scene, plane, corners[i].z, tolerance))
            return false;
    return true;
}

clv_depth_relation clv_face_relation(const clv_projected_scene *scene, const clv_face *face,
                                     const clv_face *other, bool *coplanar)
{
    const clv_projected_item *own = clv_face_item(scene, face);
    const clv_projected_item *theirs = clv_face_item(scene, other);
    *coplanar = false;
    if (own->priority != theirs->priority)
        return theirs->priority > own->priority ? CLV_IN_FRONT : CLV_BEHIND;
    *coplanar = lies_in_plane(scene, other, face) || lies_in_plane(scene, face, other);
    if (!*coplanar)
        return CLV_BY_DEPTH;
    return (own->input_order != theirs->input_order ? theirs->input_order > own->input_order
                                                    : other > face)
               ? CLV_IN_FRONT
               : CLV_BEHIND;
}

static void set_depth_plane(const clv_frustum *frustum, clv_plane plane, clv_face *face)
{
    double eye_distance = eye_distance_of(frustum, plane);
    double across = -plane.normal.x / eye_distance / frustum->scale,
           down = plane.normal.y / eye_distance / frustum->scale;
    double at_centre = (frustum->orthographic ? -plane.offset : plane.normal.z) / eye_distance;
    face->depth_plane = (clv_vec3){
        across, down, at_centre - across * frustum->width / 2 - down * frustum->height / 2};
    face->eye_distance = fabs(eye_distance);
}

static bool is_in_viewport(const clv_frustum *frustum, const clv_screen_polygon *polygon)
{
    for (uint32_t i = 0; i < polygon->count; i++) {
        clv_vec3 at = clv_screen_project(frustum, polygon->corners[i]);
        if (!(at.x >= 0 && at.y >= 0 && at.x <= frustum->width && at.y <= frustum->height))
            return false;
    }
    return true;
}

// Takes a polygon in `plane` from view space to the picture. False if none of it shows.
static bool project_polygon(const clv_frustum *frustum, clv_plane plane,
                            clv_screen_polygon *polygon, clv_face *face)
{
    set_depth_plane(frustum, plane, face);
    if (!clv_is_finite(face->depth_plane) ||
        !clv_screen_clip(polygon, clv_screen_near_plane(frustum)) ||
        (isfinite(frustum->far_distance) &&
         !clv_screen_clip(polygon, clv_screen_far_plane(frustum))))
        return false;
    bool inside = is_in_viewport(frustum, polygon);
    for (int side = 0; side < 4 && !inside; side++)
        if (!clv_screen_clip(polygon, clv_screen_guard_plane(frustum, side)))
            return false;
    for (uint32_t i = 0; i < polygon->count; i++)
        polygon->corners[i] = clv_screen_project(frustum, polygon->corners[i]);
    for (int side = 0; side < 4 && !inside; side++)
        if (!clv_screen_clip(polygon, clv_screen_border(frustum, side, 0)))
            return false;
    double area = clv_area2d(polygon->corners, polygon->count);
    for (uint32_t low = 0, high = polygon->count - 1; area < 0 && low < high; low++, high--) {
        clv_vec3 swapped = polygon->corners[low];
        polygon->corners[low] = polygon->corners[high];
        polygon->corners[high] = swapped;
    }
    return fabs(area) > least_area;
}

static bool add_face(clv_projected_scene *scene, clv_face face, const clv_screen_polygon *polygon,
                     double magnitude)
{
    assert(polygon->count >= 3 && polygon->count <= CLV_SCREEN_CORNERS);
    size_t first = scene->corners.count;
    if (first + polygon->count >= CLV_NONE ||
        !clv_array_resize(scene->context, &scene->corners, first + polygon->count))
        return false;
    memcpy(scene->corners.items + first, polygon->corners, polygon->count * sizeof(clv_vec3));
    face.first_corner = (uint32_t)first;
    face.corner_count = (uint8_t)polygon->count;
    face.tolerance =
        clv_projected_tolerance(scene, &clv_face_item(scene, &face)->frustum, magnitude,
                                clv_box_of_points(polygon->corners, polygon->count).max.z);
    face.opaque = face.least_alpha == 255 &&
                  scene->snapshot->shadings.items[face.shading].blend == CLV_BLEND_OVER;
    return clv_array_push(scene->context, &scene->faces, face);
}

// False if none of it shows.
static bool shade_face(const clv_face_shader *shader, clv_face *face)
{
    face->color = clv_shade_whole(shader);
    clv_alpha_bounds alphas = clv_alpha_bounds_of(shader, face->color);
    face->least_alpha = alphas.least;
    return !alphas.is_clear;
}

static bool add_triangle(clv_projected_scene *scene, clv_face face)
{
    const clv_projected_item *item = clv_face_item(scene, &face);
    clv_screen_polygon polygon;
    polygon.count = 3;
    bool from_behind;
    face.kind = CLV_FACE_SURFACE;
    face.shading = clv_triangle_in_view(scene, item, face.primitive, polygon.corners, &from_behind);
    if (face.shading == CLV_NONE)
        return true;
    const clv_vec3 corners[3] = {polygon.corners[0], polygon.corners[1], polygon.corners[2]};
    clv_plane plane = plane_through(corners);
    if (!project_polygon(&item->frustum, plane, &polygon, &face))
        return true;
    const uint32_t *vertices = item->geometry->triangles[face.primitive].corners;
    double magnitude = 0;
    for (int k = 0; k < 3; k++)
        magnitude = fmax(magnitude, clv_vertex_magnitude(item, vertices[k]));
    face.rounding = (float)rounding_of(item, vertices, plane.normal);
    clv_face_shader shader;
    clv_shader_of_triangle(&shader, scene->snapshot, item, face.shading, face.primitive, corners,
                           from_behind);
    return !shade_face(&shader, &face) || add_face(scene, face, &polygon, magnitude);
}

static int count_steps(uint32_t from, uint32_t to, double length)
{
    double change = clv_color_distance(from, to);
    return (change > 0) + (int)CLV_MIN(change / LEVELS_A_STEP, length / PIXELS_A_STEP);
}

// Where a segment starts, or the one before it ends. A translucent cap would show as a bead.
static clv_tip tip_at(const clv_projected_item *item, const clv_face *face, uint32_t segment)
{
    return face->polyline && segment < item->primitives.first + item->primitives.count &&
                   clv_segment_continues(item->source, segment)
               ? CLV_TIP_JOINS
               : CLV_TIP_CAPPED;
}

// The middle of a line's quad, without its caps. It belongs to the face that was added last.
static bool add_line(clv_projected_scene *scene, const clv_face *face, const clv_quad *quad)
{
    const clv_projected_item *item = clv_face_item(scene, face);
    clv_vec3 ends[2] = {
        clv_screen_project(&item->frustum, clv_lerp(quad->corners[0], quad->corners[3], 0.5)),
        clv_screen_project(&item->frustum, clv_lerp(quad->corners[1], quad->corners[2], 0.5))};
    float width = item->source->size[0];
    double length = clv_distance2d(ends[0], ends[1]) - width;
    clv_vec3 cap = clv_scale(clv_sub(ends[1], ends[0]), width / 2 / (length + width));
    cap.z = 0;
    // A line of no length still needs a direction for its caps.
    clv_vec3 start = clv_add(ends[0], cap), end = clv_sub(ends[1], clv_scale(cap, 1 - 1e-9));
    // The first and the last piece are half steps in the colours of the ends, so that a polyline
    // changes colour within its segments and not at its joints.
    int steps = count_steps(quad->colors[0], quad->colors[1], length);
    for (int i = 0; i <= steps; i++) {
        clv_face_shader shader;
        clv_shader_of_quad(
            &shader, scene->snapshot, item, quad,
            clv_mix_colors(quad->colors[0], quad->colors[1], steps ? (double)i / steps : 0));
        clv_stroke stroke = {
            .ends = {i ? clv_lerp(start, end, (i - 0.5) / steps) : start,
                     i < steps ? clv_lerp(start, end, (i + 0.5) / steps) : end},
            .color = clv_shade_whole(&shader),
            .width = width,
            .tolerance = scene->faces.items[scene->faces.count - 1].tolerance,
            .item = face->item,
            .line_face = (uint32_t)scene->faces.count - 1,
            .chain = face->polyline,
            .tips = {i ? CLV_TIP_ABUTS : tip_at(item, face, face->primitive),
                     i < steps ? CLV_TIP_ABUTS : tip_at(item, face, face->primitive + 1)}};
        if (!clv_array_push(scene->context, &scene->lines, stroke))
            return false;
    }
    return true;
}

static bool add_quad(clv_projected_scene *scene, clv_face face)
{
    const clv_projected_item *item = clv_face_item(scene, &face);
    clv_quad quad;
    if (!clv_quad_of(&item->frustum, item->source, &item->to_view, face.primitive, &quad))
        return true;
    clv_screen_polygon polygon;
    polygon.count = 4;
    memcpy(polygon.corners, quad.corners, sizeof quad.corners);
    if (item->source->is_round)
        for (polygon.count = 0; polygon.count < CLV_DISC_CORNERS; polygon.count++)
            polygon.corners[polygon.count] = clv_disc_corner(&quad, polygon.count);
    face.kind = item->source->topology == CLV_LINES ? CLV_FACE_LINE : CLV_FACE_POINT;
    face.shading = item->source->faces.sides[0];
    clv_face_shader shader;
    clv_shader_of_quad(&shader, scene->snapshot, item, &quad,
                       clv_mix_colors(quad.colors[0], quad.colors[1], 0.5));
    if (!shade_face(&shader, &face) ||
        !project_polygon(&item->frustum, plane_through(quad.corners), &polygon, &face))
        return true;
    return add_face(scene, face, &polygon, 0) &&
           (face.kind != CLV_FACE_LINE || add_line(scene, &face, &quad));
}

void clv_shader_of_face(clv_face_shader *shader, const clv_projected_scene *scene, uint32_t face)
{
    const clv_face *own = &scene->faces.items[face];
    const clv_projected_item *item = clv_face_item(scene, own);
    if (own->kind == CLV_FACE_SURFACE) {
        clv_vec3 corners[3];
        bool from_behind;
        clv_triangle_in_view(scene, item, own->primitive, corners, &from_behind);
        clv_shader_of_triangle(shader, scene->snapshot, item, own->shading, own->primitive, corners,
                               from_behind);
    } else {
        clv_quad quad;
        clv_quad_of(&item->frustum, item->source, &item->to_view, own->primitive, &quad);
        clv_shader_of_quad(shader, scene->snapshot, item, &quad, quad.colors[0]);
    }
    clv_face_shader_place(shader);
}

// For the faces of an item, which are the last from `first` on.
static void settle_opacity(clv_projected_scene *scene, size_t first)
{
    clv_face *faces = scene->faces.items;
    const clv_shading *shadings = scene->snapshot->shadings.items;
    bool has_holes = false;
    for (size_t i = first; i < scene->faces.count; i++)
        has_holes |= !faces[i].opaque && clv_alpha_varies(&shadings[faces[i].shading]);
    for (size_t i = first; has_holes && i < scene->faces.count; i++)
        faces[i].opaque &= !clv_alpha_varies(&shadings[faces[i].shading]);
}

double clv_depth_key(const clv_projected_scene *scene, uint32_t priority, double inverse_depth)
{
    if (priority != CLV_WORLD_PRIORITY)
        return priority < CLV_WORLD_PRIORITY ? -1 : 2;
    return clv_clamp((inverse_depth - scene->least_inverse_depth) / scene->inverse_depth_range, 0,
                     1);
}

static void measure_depths(clv_projected_scene *scene)
{
    clv_box all = clv_box_empty();
    for (size_t i = 0; i < scene->faces.count; i++) {
        const clv_face *face = &scene->faces.items[i];
        if (clv_face_item(scene, face)->priority == CLV_WORLD_PRIORITY)
            all = clv_box_union(
                all, clv_box_of_points(clv_face_corners(scene, face), face->corner_count));
    }
    scene->least_inverse_depth = clv_box_is_empty(all) ? 0 : all.min.z;
    scene->inverse_depth_range = all.max.z > all.min.z ? all.max.z - all.min.z : 1;
}

// A box reaches up to whatever may lie in its face's plane.
static bool index_faces(clv_projected_scene *scene)
{
    measure_depths(scene);
    clv_boxf *boxes = clv_alloc(scene->context, scene->faces.count, sizeof *boxes);
    for (size_t i = 0; boxes && i < scene->faces.count; i++) {
        const clv_face *face = &scene->faces.items[i];
        uint32_t priority = clv_face_item(scene, face)->priority;
        clv_box box = clv_box_of_points(clv_face_corners(scene, face), face->corner_count);
        box.max.z += clv_face_margin(scene, face, box.max.z, 2 * clv_face_most_tolerance(face));
        box.min.z = box.max.z = clv_depth_key(scene, priority, box.max.z);
        boxes[i] = clv_box_narrow(box);
    }
    return clv_screen_bvh_build(scene->context, boxes, (uint32_t)scene->faces.count, &scene->index);
}

bool clv_projected_scene_make(clv_projected_scene *scene, clv_context *context,
                              const clv_snapshot *snapshot, const clv_camera_pass *camera_pass)
{
    *scene =
        (clv_projected_scene){.context = context, .snapshot = snapshot, .camera_pass = camera_pass};
    if (!clv_project_items(context, snapshot, camera_pass, &scene->items, &scene->size))
        return false;
    for (uint32_t i = 0, polylines = 0; i < scene->items.count; i++) {
        const clv_projected_item *item = &scene->items.items[i];
        bool polygons = item->source->topology == CLV_POLYGONS;
        bool strokes =
            !polygons && snapshot->shadings.items[item->source->faces.sides[0]].is_stroke;
        size_t first_face = scene->faces.count;
        for (uint32_t k = 0; k < item->primitives.count; k++) {
            clv_face face = {.item = i, .primitive = item->primitives.first + k};
            if (strokes)
                face.polyline = polylines += !clv_segment_continues(item->source, face.primitive);
            if (!(polygons ? add_triangle(scene, face) : add_quad(scene, face)))
                return false;
        }
        if (polygons)
            settle_opacity(scene, first_face);
    }
    return index_faces(scene);
}

void clv_projected_scene_free(clv_projected_scene *scene)
{
    clv_array_free(scene->context, &scene->items);
    clv_array_free(scene->context, &scene->faces);
    clv_array_free(scene->context, &scene->corners);
    clv_array_free(scene->context, &scene->lines);
    clv_screen_bvh_free(&scene->index);
}
