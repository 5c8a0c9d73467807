#include "export/mesh/stitch.h"

#include "base/sort.h"
#include "bsp/fragment.h"

static bool number_point(clv_seams *seams, clv_vec3 position, uint32_t *point)
{
    clv_vec3 rounded = clv_widen(clv_narrow(clv_add(position, seams->shift)));
    return clv_number(seams->context, &seams->points, clv_point_key(rounded), point);
}

// An edge of the input is known by where its ends lie, so that it is the same in every mesh.
static clv_key seam_key(const clv_seams *seams, uint32_t triangle, uint32_t edge)
{
    if (edge >= CLV_EDGE_OF_CUT)
        return (clv_key){{triangle, edge, true}};
    const uint32_t *corners = seams->bsp->merged->geometry.triangles[triangle].corners;
    uint32_t from = seams->point_of_vertex[corners[edge]];
    uint32_t to = seams->point_of_vertex[corners[(edge + 1) % 3]];
    return (clv_key){{CLV_MIN(from, to), CLV_MAX(from, to), false}};
}

static bool list_corners(clv_seams *seams, uint32_t fragment)
{
    const clv_merged_mesh *merged = seams->bsp->merged;
    clv_fragment_polygon piece;
    clv_fragment_polygon_of(&seams->bsp->tree, &merged->geometry, fragment, &piece);
    for (uint32_t i = 0; i < piece.count; i++) {
        const clv_fragment_corner *corner = &piece.corners[i];
        clv_key seam = seam_key(seams, seams->bsp->tree.fragments[fragment].triangle, corner->edge);
        clv_stitch stitch;
        memcpy(stitch.weights, corner->weights, sizeof stitch.weights);
        if (!number_point(seams, corner->position, &stitch.point) ||
            !clv_number(seams->context, &seams->seams, seam, &stitch.seam) ||
            !clv_array_push(seams->context, &seams->corners, stitch))
            return false;
    }
    seams->first_corners[fragment + 1] = (uint32_t)seams->corners.count;
    return seams->corners.count < CLV_NONE / 2;
}

typedef struct direction {
    const clv_seams *seams;
    int axis;
} direction;

static int along_seam(void *data, uint32_t a, uint32_t b)
{
    const direction *along = data;
    double first = clv_component(clv_seams_position(along->seams, a), along->axis);
    double second = clv_component(clv_seams_position(along->seams, b), along->axis);
    return first != second ? (first > second) - (first < second) : (a > b) - (a < b);
}

static int longest_axis(const clv_seams *seams, const uint32_t *points, size_t count)
{
    clv_box box = clv_box_empty();
    for (size_t i = 0; i < count; i++)
        box = clv_box_include(box, clv_seams_position(seams, points[i]));
    clv_vec3 size = clv_sub(box.max, box.min);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

// Sorts the points that were put where a seam's stops go, and keeps each once.
static void settle_seam(clv_seams *seams, uint32_t seam, size_t count, uint32_t *spare)
{
    uint32_t *points = seams->stops + seams->first_stops[seam], kept = 0;
    direction along = {seams, longest_axis(seams, points, count)};
    clv_sort_indices(points, spare, count, along_seam, &along);
    for (size_t i = 0; i < count; i++)
        if (!kept || points[i] != points[kept - 1])
            points[kept++] = points[i];
    seams->axes[seam] = (uint8_t)along.axis;
    seams->first_stops[seam + 1] = seams->first_stops[seam] + kept;
}

static void list_stops(clv_seams *seams, uint64_t *ends)
{
    const clv_stitch *corners = seams->corners.items;
    size_t count = 0;
    for (uint32_t fragment = 0; fragment < seams->bsp->tree.fragment_count; fragment++) {
        uint32_t first = seams->first_corners[fragment], end = seams->first_corners[fragment + 1];
        for (uint32_t i = first; i < end; i++) {
            ends[count++] = clv_keyed(corners[i].seam, corners[i].point);
            ends[count++] = clv_keyed(corners[i].seam, corners[i + 1 < end ? i + 1 : first].point);
        }
    }
    clv_sort_keyed(ends, ends + count, count);
    uint32_t *spare = (uint32_t *)(ends + count);
    for (size_t next = 0; next < count;) {
        uint32_t seam = (uint32_t)(ends[next] >> 32), taken = 0;
        for (; next < count && ends[next] >> 32 == seam; next++)
            seams->stops[seams->first_stops[seam] + taken++] = (uint32_t)ends[next];
        settle_seam(seams, seam, taken, spare);
    }
}

bool clv_seams_find(clv_seams *seams)
{
    clv_context *context = seams->context;
    const clv_geometry *geometry = &seams->bsp->merged->geometry;
    uint32_t fragment_count = seams->bsp->tree.fragment_count;
    seams->point_of_vertex = clv_alloc(context, geometry->vertex_count, sizeof(uint32_t));
    seams->first_corners = clv_alloc_zero(context, (size_t)fragment_count + 1, sizeof(uint32_t));
    if (!seams->point_of_vertex || !seams->first_corners)
        return false;
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        if (!number_point(seams, clv_widen(geometry->positions[i]), &seams->point_of_vertex[i]))
            return false;
    for (uint32_t i = 0; i < fragment_count; i++)
        if (!list_corners(seams, i))
            return false;

    size_t end_count = 2 * seams->corners.count, seam_count = seams->seams.keys.count;
    clv_numbering_free(context, &seams->seams);
    uint64_t *ends = clv_alloc(context, end_count, 2 * sizeof *ends);
    seams->stops = clv_alloc(context, end_count, sizeof *seams->stops);
    seams->first_stops = clv_alloc_zero(context, seam_count + 1, sizeof *seams->first_stops);
    seams->axes = clv_alloc(context, seam_count, sizeof *seams->axes);
    bool allocated = ends && seams->stops && seams->first_stops && seams->axes;
    if (allocated)
        list_stops(seams, ends);
    clv_free(context, ends);
    return allocated;
}

// Where a point of a seam stands in `stops`.
static uint32_t place_of(const clv_seams *seams, uint32_t seam, uint32_t point)
{
    direction along = {seams, seams->axes[seam]};
    uint32_t low = seams->first_stops[seam], high = seams->first_stops[seam + 1] - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (along_seam(&along, seams->stops[middle], point) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Appends `from` and the stops on the way to `to`, unless rounding has made the two one.
static bool follow_edge(const clv_seams *seams, const clv_stitch *from, const clv_stitch *to,
                        clv_stitches *ring)
{
    clv_vec3 start = clv_seams_position(seams, from->point);
    clv_vec3 step = clv_sub(clv_seams_position(seams, to->point), start);
    uint32_t place = place_of(seams, from->seam, from->point);
    uint32_t last = place_of(seams, from->seam, to->point);
    for (; place != last; place = place < last ? place + 1 : place - 1) {
        clv_stitch stop = {.point = seams->stops[place], .seam = from->seam};
        clv_vec3 offset = clv_sub(clv_seams_position(seams, stop.point), start);
        double share = clv_clamp(clv_dot(offset, step) / clv_dot(step, step), 0, 1);
        for (int k = 0; k < 3; k++)
            stop.weights[k] = from->weights[k] + (to->weights[k] - from->weights[k]) * share;
        if (!clv_array_push(seams->context, ring, stop))
            return false;
    }
    return true;
}

bool clv_seams_ring(const clv_seams *seams, uint32_t fragment, clv_stitches *ring)
{
    const clv_stitch *corners = seams->corners.items;
    uint32_t first = seams->first_corners[fragment], end = seams->first_corners[fragment + 1];
    ring->count = 0;
    for (uint32_t i = first; i < end; i++)
        if (!follow_edge(seams, &corners[i], &corners[i + 1 < end ? i + 1 : first], ring))
            return false;
    return true;
}

void clv_seams_free(clv_seams *seams)
{
    const void *arrays[] = {seams->point_of_vertex, seams->corners.items, seams->first_corners,
                            seams->stops,           seams->first_stops,   seams->axes};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(seams->context, arrays[i]);
    clv_numbering_free(seams->context, &seams->points);
    clv_numbering_free(seams->context, &seams->seams);
}
