// Hatching is scan conversion: each triangle covers one interval of each line that crosses it.
#include "section/hatching.h"

#include "base/sort.h"
#include "geometry/box_query.h"
#include "geometry/clip.h"

// A pattern leans to the left or to the right, and is wide or narrow.
enum { PATTERNS = 4, MOST_LINES = 2048 };
static const double narrow_share = 0.65;

typedef struct hatch_crossing {
    int line;
    double along;
    int own, covered; // What it adds to the number of triangles of the cap, and of those on top.
} hatch_crossing;

// Line n is where across . (p - origin) = n, for n from 0 to `last`.
typedef struct hatch_grid {
    clv_vec3 origin, across, along, step;
    int last;
} hatch_grid;

static clv_vec3 corner_in_world(const clv_sectioner *sectioner, const clv_cap *cap,
                                uint32_t triangle, int corner)
{
    const clv_geometry *geometry = &cap->mesh->geometry;
    clv_vec3f own = geometry->positions[geometry->triangles[triangle].corners[corner % 3]];
    return clv_map_point(&sectioner->objects.items[cap->object].to_world,
                         clv_add(cap->mesh->origin, clv_widen(own)));
}

bool clv_outline_cap(const clv_sectioner *sectioner, uint32_t cap, clv_cap_lines *lines)
{
    const clv_cap *own = &sectioner->caps.items[cap];
    for (uint32_t i = 0; i < own->mesh->geometry.triangle_count; i++)
        for (int k = 0; k < 3; k++)
            if (own->mesh->input_edges[i] >> k & 1 &&
                !(clv_array_push(sectioner->context, lines,
                                 corner_in_world(sectioner, own, i, k)) &&
                  clv_array_push(sectioner->context, lines,
                                 corner_in_world(sectioner, own, i, k + 1))))
                return false;
    return true;
}

bool clv_hatcher_start(clv_hatcher *hatcher, const clv_sectioner *sectioner, const clv_scene *scene)
{
    clv_context *context = sectioner->context;
    *hatcher = (clv_hatcher){sectioner, scene,
                             .patterns = clv_alloc_zero(context, sectioner->objects.count, 1)};
    clv_boxf *boxes = clv_alloc(context, sectioner->caps.count, sizeof *boxes);
    for (size_t i = 0; boxes && i < sectioner->caps.count; i++) {
        const clv_cap *cap = &sectioner->caps.items[i];
        clv_box box =
            clv_map_box(&sectioner->objects.items[cap->object].to_world, cap->mesh->bounds);
        boxes[i] = clv_box_narrow(clv_box_grow(box, 0.01 * clv_box_diagonal(box)));
    }
    return clv_bvh_build(context, boxes, (uint32_t)sectioner->caps.count, 4, &hatcher->caps) &&
           hatcher->patterns;
}

void clv_hatcher_free(clv_hatcher *hatcher)
{
    clv_context *context = hatcher->sectioner->context;
    clv_bvh_free(&hatcher->caps);
    clv_free(context, hatcher->patterns);
    clv_array_free(context, &hatcher->crossings);
    clv_array_free(context, &hatcher->order);
}

static void find_neighbours(const clv_hatcher *hatcher, uint32_t cap, clv_box_query *query)
{
    clv_box_query_start(query, &hatcher->caps, clv_box_widen(hatcher->caps.boxes[cap]));
}

// Greedy colouring: the pattern that the fewest of its neighbours have.
static int choose_pattern(const clv_hatcher *hatcher, uint32_t cap)
{
    const clv_cap *caps = hatcher->sectioner->caps.items;
    uint8_t *own = &hatcher->patterns[caps[cap].object];
    if (*own)
        return *own - 1;
    uint32_t uses[PATTERNS + 1] = {0};
    clv_box_query query;
    find_neighbours(hatcher, cap, &query);
    for (uint32_t found; clv_box_query_next(&query, &found);)
        uses[hatcher->patterns[caps[found].object]]++;
    *own = 1;
    for (int other = 2; other <= PATTERNS; other++)
        *own = uses[other] < uses[*own] ? (uint8_t)other : *own;
    return *own - 1;
}

static hatch_grid grid_for(const clv_hatcher *hatcher, uint32_t index)
{
    const clv_cap *cap = &hatcher->sectioner->caps.items[index];
    const clv_cutaway *cutaway = &hatcher->scene->cutaways[cap->plane / CLV_MAX_CUTAWAY_PLANES];
    int pattern = choose_pattern(hatcher, index);
    clv_vec3 normal = clv_normalize(cutaway->kept[cap->plane % CLV_MAX_CUTAWAY_PLANES].normal);
    clv_vec3 level = clv_cross(clv_normalize(hatcher->scene->settings.up), normal);
    if (clv_length(level) < 1e-3)
        level = clv_cross(fabs(normal.x) < 0.5 ? (clv_vec3){1, 0, 0} : (clv_vec3){0, 1, 0}, normal);
    level = clv_normalize(level);
    clv_vec3 along =
        clv_normalize(clv_add(clv_scale(level, pattern % 2 ? 1 : -1), clv_cross(normal, level)));
    clv_vec3 across = clv_cross(normal, along);

    clv_box box =
        clv_map_box(&hatcher->sectioner->objects.items[cap->object].to_world, cap->mesh->bounds);
    double size = clv_box_diagonal(box);
    double spacing =
        fmax(cutaway->hatch_spacing * (pattern < 2 ? 1 : narrow_share), size / MOST_LINES);
    // The lines stand still in the world, so those of one part's caps line up.
    clv_vec3 origin = corner_in_world(hatcher->sectioner, cap, 0, 0);
    double first = floor((clv_dot(across, clv_box_centre(box)) - size / 2) / spacing) - 0.5;
    origin = clv_add(origin, clv_scale(across, first * spacing - clv_dot(across, origin)));
    return (hatch_grid){origin, clv_scale(across, 1 / spacing), along, clv_scale(across, spacing),
                        (int)clv_clamp(size / spacing + 2, 0, MOST_LINES + 2)};
}

// The corners have their line as x, and their place along it as y.
static bool scan_triangle(clv_hatcher *hatcher, const clv_vec3 corners[3], int last, bool is_own)
{
    double least = fmin(corners[0].x, fmin(corners[1].x, corners[2].x));
    double most = fmax(corners[0].x, fmax(corners[1].x, corners[2].x));
    for (int line = (int)clv_clamp(ceil(least), 0, last + 1); line <= last && line < most; line++) {
        double ends[2] = {INFINITY, -INFINITY};
        for (int k = 0; k < 3; k++) {
            clv_vec3 from = corners[k], to = corners[(k + 1) % 3];
            if ((from.x > line) == (to.x > line))
                continue;
            double along = clv_edge_crossing(from, from.x - line, to, to.x - line).y;
            ends[0] = fmin(ends[0], along);
            ends[1] = fmax(ends[1], along);
        }
        for (int end = 0; end < 2 && ends[0] < ends[1]; end++) {
            int change = end ? -1 : 1;
            hatch_crossing crossing = {line, ends[end], is_own ? change : 0, is_own ? 0 : change};
            if (!clv_array_push(hatcher->sectioner->context, &hatcher->crossings, crossing))
                return false;
        }
    }
    return true;
}

static bool scan_cap(clv_hatcher *hatcher, const hatch_grid *grid, const clv_cap *cap, bool is_own)
{
    for (uint32_t i = 0; i < cap->mesh->geometry.triangle_count; i++) {
        clv_vec3 corners[3];
        for (int k = 0; k < 3; k++) {
            clv_vec3 offset = clv_sub(corner_in_world(hatcher->sectioner, cap, i, k), grid->origin);
            corners[k] = (clv_vec3){clv_dot(offset, grid->across), clv_dot(offset, grid->along), 0};
        }
        if (!scan_triangle(hatcher, corners, grid->last, is_own))
            return false;
    }
    return true;
}

static int by_place(void *crossings, uint32_t a, uint32_t b)
{
    const hatch_crossing *first = (hatch_crossing *)crossings + a;
    const hatch_crossing *second = (hatch_crossing *)crossings + b;
    if (first->line != second->line)
        return first->line - second->line;
    return (first->along > second->along) - (first->along < second->along);
}

// Crossings at one place count together, so a line runs on from triangle to triangle.
static bool add_lines(const clv_hatcher *hatcher, const hatch_grid *grid, clv_cap_lines *lines)
{
    hatch_crossing *crossings = hatcher->crossings.items;
    uint32_t *order = hatcher->order.items, count = (uint32_t)hatcher->crossings.count;
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    clv_sort_indices(order, order + count, count, by_place, crossings);
    int own = 0, covered = 0;
    bool is_drawing = false;
    for (uint32_t i = 0; i < count; i++) {
        const hatch_crossing *at = &crossings[order[i]];
        own += at->own;
        covered += at->covered;
        if ((i + 1 < count && !by_place(crossings, order[i], order[i + 1])) ||
            is_drawing == (own && !covered))
            continue;
        is_drawing = !is_drawing;
        clv_vec3 offset =
            clv_add(clv_scale(grid->step, at->line), clv_scale(grid->along, at->along));
        if (!clv_array_push(hatcher->sectioner->context, lines, clv_add(grid->origin, offset)))
            return false;
    }
    return true;
}

bool clv_hatch_cap(clv_hatcher *hatcher, uint32_t cap, clv_cap_lines *lines)
{
    const clv_cap *caps = hatcher->sectioner->caps.items;
    hatch_grid grid = grid_for(hatcher, cap);
    hatcher->crossings.count = 0;
    clv_box_query query;
    find_neighbours(hatcher, cap, &query);
    for (uint32_t found; clv_box_query_next(&query, &found);)
        if (found >= cap && caps[found].plane == caps[cap].plane &&
            !scan_cap(hatcher, &grid, &caps[found], found == cap))
            return false;
    return clv_array_reserve(hatcher->sectioner->context, &hatcher->order,
                             2 * hatcher->crossings.count + 1) &&
           add_lines(hatcher, &grid, lines);
}
