// Projects, clips and colours a shot's primitives.
#include "vector/projected_scene.h"

#include "frame/draw/quad.h"
#include "vector/flat_shading.h"

#include <float.h>

// In square pixels. A face with less is seen edge on, and has no slope worth the name.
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
static double lean_of(const clv_lens *lens, clv_plane plane)
{
    return lens->orthographic ? plane.normal.z : plane.offset;
}

uint32_t clv_sketch_triangle(const clv_sketch *sketch, const clv_subject *subject,
                             uint32_t triangle, clv_vec3 corners[3], bool *from_behind)
{
    const clv_geometry *geometry = subject->geometry;
    for (int k = 0; k < 3; k++)
        corners[k] =
            clv_map_point(&subject->to_view,
                          clv_widen(geometry->positions[geometry->triangles[triangle].corners[k]]));
    *from_behind = (lean_of(&subject->lens, plane_through(corners)) < 0) != subject->mirrored;
    uint32_t paint = subject->item->look.sides[*from_behind];
    if (paint == CLV_NONE)
        return paint;
    bool translucent = sketch->snapshot->paints.items[paint].translucent;
    return (translucent ? subject->pass->translucent : subject->pass->opaque) ? paint : CLV_NONE;
}

float clv_sketch_tolerance(const clv_sketch *sketch, const clv_lens *lens, double reach,
                           double nearness)
{
    double depth = lens->orthographic ? fabs(nearness) : 1 / nearness;
    double view = (lens->width + lens->height) / lens->scale * (lens->orthographic ? 1 : depth);
    double of_input = CLV_MAX(relative_tolerance * view, 2 * FLT_EPSILON * reach);
    return (float)(CLV_MIN(of_input, relative_tolerance * sketch->size) + 16 * DBL_EPSILON * depth);
}

// Only the error along the normal moves a plane, so a level floor is exact however wide it is.
static double rounding_of(const clv_subject *subject, const uint32_t vertices[3], clv_vec3 normal)
{
    clv_vec3 weights = clv_plane_pull_back(&subject->to_view, (clv_plane){normal, 0}).normal;
    double most = 0;
    for (int k = 0; k < 3; k++) {
        clv_vec3f at = subject->geometry->positions[vertices[k]];
        double sum = fabs(weights.x * at.x) + fabs(weights.y * at.y) + fabs(weights.z * at.z);
        most = CLV_MAX(most, sum);
    }
    return FLT_EPSILON * most;
}

bool clv_face_is_parallel(const clv_sketch *sketch, const clv_face *face, const clv_vec3 *points,
                          uint32_t count, double tolerance)
{
    double least = INFINITY, most = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        double distance = (points[i].z - clv_face_nearness(face, points[i])) /
                          clv_face_margin(sketch, face, points[i].z, 1);
        least = CLV_MIN(least, distance);
        most = CLV_MAX(most, distance);
    }
    return most - least <= tolerance;
}

static void set_slope(const clv_lens *lens, clv_plane plane, clv_face *face)
{
    double lean = lean_of(lens, plane);
    double across = -plane.normal.x / lean / lens->scale,
           down = plane.normal.y / lean / lens->scale;
    double at_centre = (lens->orthographic ? -plane.offset : plane.normal.z) / lean;
    face->slope =
        (clv_vec3){across, down, at_centre - across * lens->width / 2 - down * lens->height / 2};
    face->lean = fabs(lean);
}

static bool is_in_viewport(const clv_lens *lens, const clv_flat *polygon)
{
    for (uint32_t i = 0; i < polygon->count; i++) {
        clv_vec3 at = clv_flat_project(lens, polygon->corners[i]);
        if (!(at.x >= 0 && at.y >= 0 && at.x <= lens->width && at.y <= lens->height))
            return false;
    }
    return true;
}

// Takes a polygon in `plane` from view space to the picture. False if none of it shows.
static bool flatten(const clv_lens *lens, clv_plane plane, clv_flat *polygon, clv_face *face)
{
    set_slope(lens, plane, face);
    if (!clv_is_finite(face->slope) || !clv_flat_clip(polygon, clv_flat_near_plane(lens)))
        return false;
    bool inside = is_in_viewport(lens, polygon);
    for (int side = 0; side < 4 && !inside; side++)
        if (!clv_flat_clip(polygon, clv_flat_guard_plane(lens, side)))
            return false;
    for (uint32_t i = 0; i < polygon->count; i++)
        polygon->corners[i] = clv_flat_project(lens, polygon->corners[i]);
    for (int side = 0; side < 4 && !inside; side++)
        if (!clv_flat_clip(polygon, clv_flat_border(lens, side, 0)))
            return false;
    double area = clv_flat_area(polygon->corners, polygon->count);
    for (uint32_t low = 0, high = polygon->count - 1; area < 0 && low < high; low++, high--) {
        clv_vec3 swapped = polygon->corners[low];
        polygon->corners[low] = polygon->corners[high];
        polygon->corners[high] = swapped;
    }
    return fabs(area) > least_area;
}

static bool add_face(clv_sketch *sketch, clv_face face, const clv_flat *polygon, double reach)
{
    size_t first = sketch->corners.count;
    if (first + polygon->count >= CLV_NONE ||
        !clv_array_resize(sketch->context, &sketch->corners, first + polygon->count))
        return false;
    memcpy(sketch->corners.items + first, polygon->corners, polygon->count * sizeof(clv_vec3));
    face.first_corner = (uint32_t)first;
    face.corner_count = (uint8_t)polygon->count;
    face.tolerance = clv_sketch_tolerance(sketch, &clv_face_subject(sketch, &face)->lens, reach,
                                          clv_flat_box(polygon->corners, polygon->count).max.z);
    face.opaque = face.color >> 24 == 255 &&
                  sketch->snapshot->paints.items[face.paint].blend == CLV_BLEND_OVER;
    return clv_array_push(sketch->context, &sketch->faces, face);
}

static bool add_triangle(clv_sketch *sketch, clv_face face)
{
    const clv_subject *subject = clv_face_subject(sketch, &face);
    clv_flat polygon;
    polygon.count = 3;
    bool from_behind;
    face.kind = CLV_FACE_SURFACE;
    face.paint =
        clv_sketch_triangle(sketch, subject, face.primitive, polygon.corners, &from_behind);
    if (face.paint == CLV_NONE)
        return true;
    clv_plane plane = plane_through(polygon.corners);
    if (!flatten(&subject->lens, plane, &polygon, &face))
        return true;
    const uint32_t *vertices = subject->geometry->triangles[face.primitive].corners;
    double reach = 0;
    for (int k = 0; k < 3; k++)
        reach = fmax(reach, clv_subject_reach(subject, vertices[k]));
    face.rounding = (float)rounding_of(subject, vertices, plane.normal);
    face.color =
        clv_shade_triangle(sketch->snapshot, subject, &sketch->snapshot->paints.items[face.paint],
                           face.primitive, from_behind);
    return face.color >> 24 == 0 || add_face(sketch, face, &polygon, reach);
}

static uint32_t mix_colors(uint32_t from, uint32_t to, double share)
{
    uint32_t mixed = 0;
    for (int shift = 0; shift < 32; shift += 8)
        mixed |= (uint32_t)((from >> shift & 255) * (1 - share) + (to >> shift & 255) * share + 0.5)
                 << shift;
    return mixed;
}

static int count_steps(uint32_t from, uint32_t to, double length)
{
    double change = 0;
    for (int shift = 0; shift < 32; shift += 8)
        change = CLV_MAX(change, fabs((double)(from >> shift & 255) - (to >> shift & 255)));
    return 1 + (int)CLV_MIN(change / LEVELS_A_STEP, length / PIXELS_A_STEP);
}

// The middle of the band, without its caps. It belongs to the face that was added last.
static bool add_line(clv_sketch *sketch, const clv_face *face, const clv_quad *quad)
{
    const clv_subject *subject = clv_face_subject(sketch, face);
    clv_vec3 ends[2] = {
        clv_flat_project(&subject->lens, clv_lerp(quad->corners[0], quad->corners[3], 0.5)),
        clv_flat_project(&subject->lens, clv_lerp(quad->corners[1], quad->corners[2], 0.5))};
    float width = subject->item->size[0];
    double length = clv_flat_distance(ends[0], ends[1]) - width;
    clv_vec3 cap = clv_scale(clv_sub(ends[1], ends[0]), width / 2 / (length + width));
    cap.z = 0;
    // A line of no length still needs a direction for its caps.
    clv_vec3 start = clv_add(ends[0], cap), end = clv_sub(ends[1], clv_scale(cap, 1 - 1e-9));
    int steps = count_steps(quad->colors[0], quad->colors[1], length);
    for (int i = 0; i < steps; i++) {
        uint32_t color = mix_colors(quad->colors[0], quad->colors[1], (i + 0.5) / steps);
        clv_stroke stroke = {.ends = {clv_lerp(start, end, (double)i / steps),
                                      clv_lerp(start, end, (i + 1.0) / steps)},
                             .color = clv_shade_loose(&sketch->snapshot->paints.items[face->paint],
                                                      color, quad->uvs[0], quad->uvs[2]),
                             .width = width,
                             .tolerance = sketch->faces.items[sketch->faces.count - 1].tolerance,
                             .subject = face->subject,
                             .band = (uint32_t)sketch->faces.count - 1,
                             .capped = {i == 0, i == steps - 1}};
        if (!clv_array_push(sketch->context, &sketch->lines, stroke))
            return false;
    }
    return true;
}

static bool add_quad(clv_sketch *sketch, clv_face face)
{
    const clv_subject *subject = clv_face_subject(sketch, &face);
    clv_quad quad;
    if (!clv_quad_of(&subject->lens, subject->item, &subject->to_view, face.primitive, &quad))
        return true;
    clv_flat polygon;
    polygon.count = 4;
    memcpy(polygon.corners, quad.corners, sizeof quad.corners);
    face.kind = subject->item->topology == CLV_LINES ? CLV_FACE_BAND : CLV_FACE_MARK;
    face.paint = subject->item->look.sides[0];
    face.color =
        clv_shade_loose(&sketch->snapshot->paints.items[face.paint],
                        mix_colors(quad.colors[0], quad.colors[1], 0.5), quad.uvs[0], quad.uvs[2]);
    if (face.color >> 24 == 0 ||
        !flatten(&subject->lens, plane_through(quad.corners), &polygon, &face))
        return true;
    return add_face(sketch, face, &polygon, 0) &&
           (face.kind != CLV_FACE_BAND || add_line(sketch, &face, &quad));
}

double clv_sketch_height(const clv_sketch *sketch, uint32_t tier, double nearness)
{
    if (tier != CLV_WORLD_TIER)
        return tier < CLV_WORLD_TIER ? -1 : 2;
    return clv_clamp((nearness - sketch->least_nearness) / sketch->nearness_range, 0, 1);
}

static void measure_nearness(clv_sketch *sketch)
{
    clv_box all = clv_box_empty();
    for (size_t i = 0; i < sketch->faces.count; i++) {
        const clv_face *face = &sketch->faces.items[i];
        if (clv_face_subject(sketch, face)->tier == CLV_WORLD_TIER)
            all = clv_box_union(all,
                                clv_flat_box(clv_face_corners(sketch, face), face->corner_count));
    }
    sketch->least_nearness = clv_box_is_empty(all) ? 0 : all.min.z;
    sketch->nearness_range = all.max.z > all.min.z ? all.max.z - all.min.z : 1;
}

// A box reaches up to whatever may lie in its face's plane.
static bool index_faces(clv_sketch *sketch)
{
    measure_nearness(sketch);
    clv_boxf *boxes = clv_alloc(sketch->context, sketch->faces.count, sizeof *boxes);
    for (size_t i = 0; boxes && i < sketch->faces.count; i++) {
        const clv_face *face = &sketch->faces.items[i];
        uint32_t tier = clv_face_subject(sketch, face)->tier;
        clv_box box = clv_flat_box(clv_face_corners(sketch, face), face->corner_count);
        box.max.z += clv_face_margin(sketch, face, box.max.z, 2 * clv_face_most_tolerance(face));
        box.min.z = box.max.z = clv_sketch_height(sketch, tier, box.max.z);
        boxes[i] = clv_box_narrow(box);
    }
    return clv_hierarchy_build(sketch->context, boxes, (uint32_t)sketch->faces.count,
                               &sketch->index);
}

bool clv_sketch_make(clv_sketch *sketch, clv_context *context, const clv_snapshot *snapshot,
                     const clv_shot *shot)
{
    *sketch = (clv_sketch){.context = context, .snapshot = snapshot, .shot = shot};
    if (!clv_list_subjects(context, snapshot, shot, &sketch->subjects, &sketch->size))
        return false;
    for (uint32_t i = 0; i < sketch->subjects.count; i++) {
        const clv_subject *subject = &sketch->subjects.items[i];
        bool polygons = subject->item->topology == CLV_POLYGONS;
        for (uint32_t k = 0; k < subject->primitives.count; k++) {
            clv_face face = {.subject = i, .primitive = subject->primitives.first + k};
            if (!(polygons ? add_triangle(sketch, face) : add_quad(sketch, face)))
                return false;
        }
    }
    return index_faces(sketch);
}

void clv_sketch_free(clv_sketch *sketch)
{
    clv_array_free(sketch->context, &sketch->subjects);
    clv_array_free(sketch->context, &sketch->faces);
    clv_array_free(sketch->context, &sketch->corners);
    clv_array_free(sketch->context, &sketch->lines);
    clv_hierarchy_free(&sketch->index);
}
