// The search is that of Gabow, "Path-Based Depth-First Search for Strong and Biconnected
// Components" (2000).
#include "vector/components.h"

#include "base/sort.h"

#include <assert.h>

// Past so many, what is left is taken for one component.
enum { LEAST_STEPS = 1 << 24, STEPS_A_FACE = 1000 };

// Both are above any place.
#define UNSEEN CLV_NONE
#define FINISHED (CLV_NONE - 1)

// Facets are numbered by priority, and then by their farthest depth.
typedef struct facet_node {
    uint32_t first_face; // They end where those of the next facet start.
    uint32_t place;      // In `open`, or one of the two above.
    uint32_t listed_by;  // The last facet that found it behind itself.
    bool covers_itself;
} facet_node;

typedef struct ranked_face {
    uint32_t face, facet;
} ranked_face;

typedef struct path_entry {
    uint32_t facet;
    size_t first_edge;
} path_entry;

typedef struct component_finder {
    const clv_projected_scene *scene;
    clv_components *components;
    CLV_ARRAY(facet_node) facets; // With one past the last.
    CLV_ARRAY(ranked_face) faces; // By facet.
    clv_screen_bvh index;         // Of `faces`, with the height of the farthest corner as z.
    double height_scale;
    double floor; // No face that is waiting is lower.
    CLV_ARRAY(path_entry) path;
    CLV_ARRAY(uint32_t) edges;  // The facets behind those of the path, still to be followed.
    CLV_ARRAY(uint32_t) open;   // Seen, and in no component yet.
    CLV_ARRAY(uint32_t) bounds; // The places in `open` at which a component may start.
    uint64_t steps;
} component_finder;

// Numbering the facets ----------------------------------------------------------------------------

// The least and the greatest clv_depth_key() of what may lie in the face's plane.
static clv_box depth_box_of(const clv_projected_scene *scene, const clv_face *face)
{
    clv_box box = clv_box_of_points(clv_face_corners(scene, face), face->corner_count);
    double margin = clv_face_margin(scene, face, box.max.z, 2 * clv_face_most_tolerance(face));
    uint32_t priority = clv_face_item(scene, face)->priority;
    box.min.z = clv_depth_key(scene, priority, box.min.z - margin);
    box.max.z = clv_depth_key(scene, priority, box.max.z + margin);
    return box;
}

// Lists the faces that may show, by facet. `farthest` is by facet too.
static size_t sort_faces(const clv_visibility *visibility, const clv_depth_pyramid *pyramid,
                         float *farthest, uint64_t *pairs)
{
    const clv_projected_scene *scene = &visibility->scene;
    size_t count = 0;
    for (uint32_t i = 0; i < scene->faces.count; i++) {
        const clv_face *face = &scene->faces.items[i];
        farthest[i] = INFINITY;
        if (face->kind == CLV_FACE_LINE ||
            clv_depth_pyramid_hides(pyramid, face, clv_face_corners(scene, face),
                                    face->corner_count))
            continue;
        float *of_facet = &farthest[visibility->facets[i]];
        *of_facet = CLV_MIN(*of_facet, (float)depth_box_of(scene, face).min.z);
        pairs[count++] = clv_keyed(visibility->facets[i], i);
    }
    clv_sort_keyed(pairs, pairs + count, count);
    for (int by_priority = 0; by_priority < 2; by_priority++) {
        for (size_t i = 0; i < count; i++) {
            uint32_t face = (uint32_t)pairs[i];
            uint32_t key = by_priority ? clv_face_item(scene, &scene->faces.items[face])->priority
                                       : clv_float_key(farthest[visibility->facets[face]]);
            pairs[i] = clv_keyed(key, face);
        }
        clv_sort_keyed(pairs, pairs + count, count);
    }
    return count;
}

static bool add_facet(component_finder *job)
{
    return clv_array_push(job->scene->context, &job->facets,
                          (facet_node){(uint32_t)job->faces.count, UNSEEN, CLV_NONE, false});
}

static bool number_facets(component_finder *job, const clv_visibility *visibility,
                          const clv_depth_pyramid *pyramid)
{
    clv_context *context = visibility->context;
    float *farthest = clv_alloc(context, job->scene->faces.count, sizeof *farthest);
    uint64_t *pairs = clv_alloc(context, job->scene->faces.count, 2 * sizeof *pairs);
    bool ok = farthest && pairs;
    size_t count = ok ? sort_faces(visibility, pyramid, farthest, pairs) : 0;
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t face = (uint32_t)pairs[i];
        bool goes_on = i && visibility->facets[face] == visibility->facets[(uint32_t)pairs[i - 1]];
        ok = (goes_on || add_facet(job)) &&
             clv_array_push(context, &job->faces,
                            (ranked_face){face, (uint32_t)job->facets.count - 1});
    }
    clv_free(context, farthest);
    clv_free(context, pairs);
    return ok && add_facet(job);
}

static const clv_face *face_at(const component_finder *job, size_t index)
{
    return &job->scene->faces.items[job->faces.items[index].face];
}

static float height_of(const component_finder *job, double depth_key)
{
    return (float)(depth_key * job->height_scale);
}

// Depths are stretched to the size of the picture, so that the index parts the faces by them too.
static bool index_faces(component_finder *job)
{
    const clv_frustum *frustum = &job->scene->camera_pass->frustum;
    job->height_scale = CLV_MAX(frustum->width, frustum->height);
    clv_boxf *boxes = clv_alloc(job->scene->context, job->faces.count, sizeof *boxes);
    for (size_t i = 0; boxes && i < job->faces.count; i++) {
        clv_box box = depth_box_of(job->scene, face_at(job, i));
        box.min.z = box.max.z = height_of(job, (float)box.min.z);
        boxes[i] = clv_box_narrow(box);
    }
    return clv_screen_bvh_build(job->scene->context, boxes, (uint32_t)job->faces.count,
                                &job->index);
}

// What a facet covers -----------------------------------------------------------------------------

// Whether any of some points is further than the tolerance from a face's plane, on the side of
// `sign`: 1 is the eye's.
static bool reaches_past(const clv_projected_scene *scene, const clv_face *plane,
                         const clv_vec3 *points, uint32_t count, double sign, double tolerance)
{
    for (uint32_t i = 0; i < count; i++)
        if (sign * (points[i].z - clv_face_inverse_depth(plane, points[i])) >
            clv_face_margin(scene, plane, points[i].z, tolerance))
            return true;
    return false;
}

// Whether `face` is in front of `other` anywhere.
static bool covers(const clv_projected_scene *scene, const clv_face *face, const clv_face *other)
{
    const clv_vec3 *own = clv_face_corners(scene, face), *theirs = clv_face_corners(scene, other);
    if (!clv_polygons_overlap(own, face->corner_count, theirs, other->corner_count))
        return false;
    bool coplanar;
    clv_depth_relation relation = clv_face_relation(scene, face, other, &coplanar);
    if (relation != CLV_BY_DEPTH)
        return relation == CLV_BEHIND;
    if (!reaches_past(scene, face, theirs, other->corner_count, -1, 0))
        return false;
    if (!reaches_past(scene, face, theirs, other->corner_count, 1, 0))
        return true;
    clv_screen_polygon shared = {.count = other->corner_count};
    memcpy(shared.corners, theirs, other->corner_count * sizeof *theirs);
    for (uint32_t last = face->corner_count - 1U, i = 0; i < face->corner_count; last = i++)
        if (clv_distance2d(own[last], own[i]) > 1e-9 &&
            !clv_screen_clip(&shared, clv_line2d(own[last], own[i])))
            return false;
    return reaches_past(scene, face, shared.corners, shared.count, -1,
                        CLV_MIN(face->tolerance, other->tolerance));
}

// A facet that leads back to an open one is in its component, with all that came between.
static void close_cycle(component_finder *job, uint32_t place)
{
    while (job->bounds.items[job->bounds.count - 1] > place)
        job->bounds.count--;
}

// Whether it would be news that the last facet of the path covers another, or itself.
static bool is_of_interest(const component_finder *job, uint32_t facet, uint32_t other)
{
    const facet_node *node = &job->facets.items[other];
    uint32_t bound = job->bounds.items[job->bounds.count - 1];
    if (node->place == UNSEEN)
        return node->listed_by != facet;
    return node->place < bound || (other == facet && node->place == bound && !node->covers_itself);
}

static bool list_edges_of_face(component_finder *job, uint32_t index)
{
    const clv_face *face = face_at(job, index);
    uint32_t facet = job->faces.items[index].facet;
    clv_screen_query query;
    clv_screen_query_polygon(&query, &job->index, clv_face_corners(job->scene, face),
                             face->corner_count, job->floor);
    query.ceiling = height_of(job, (float)depth_box_of(job->scene, face).max.z);
    for (uint32_t found; clv_screen_query_next(&query, &found);) {
        uint32_t behind = job->faces.items[found].facet;
        if (found == index || !is_of_interest(job, facet, behind) ||
            !covers(job->scene, face, face_at(job, found)))
            continue;
        facet_node *node = &job->facets.items[behind];
        node->listed_by = facet;
        node->covers_itself |= behind == facet;
        if (node->place != UNSEEN)
            close_cycle(job, node->place);
        else if (!clv_array_push(job->scene->context, &job->edges, behind))
            return false;
    }
    job->steps += query.steps;
    return true;
}

// The search --------------------------------------------------------------------------------------

static bool enter(component_finder *job, uint32_t facet)
{
    clv_context *context = job->scene->context;
    facet_node *node = &job->facets.items[facet];
    node->place = (uint32_t)job->open.count;
    bool ok = clv_array_push(context, &job->open, facet) &&
              clv_array_push(context, &job->bounds, node->place) &&
              clv_array_push(context, &job->path, (path_entry){facet, job->edges.count});
    for (uint32_t i = node->first_face; ok && i < node[1].first_face; i++)
        ok = list_edges_of_face(job, i);
    return ok;
}

// Of the open facets from a place on.
static bool add_component(component_finder *job, uint32_t place)
{
    clv_components *all = job->components;
    clv_component_run run = {(uint32_t)all->faces.count, 0, job->open.count > place + 1};
    for (size_t i = place; i < job->open.count; i++) {
        facet_node *node = &job->facets.items[job->open.items[i]];
        node->place = FINISHED;
        run.has_cycle |= node->covers_itself;
        for (uint32_t k = node->first_face; k < node[1].first_face; k++)
            all->faces.items[all->faces.count++] = job->faces.items[k].face;
    }
    job->open.count = place;
    run.face_count = (uint32_t)all->faces.count - run.first_face;
    return clv_array_push(job->scene->context, &all->runs, run);
}

static bool take_step(component_finder *job)
{
    path_entry top = job->path.items[job->path.count - 1];
    if (job->edges.count == top.first_edge) {
        job->path.count--;
        uint32_t place = job->facets.items[top.facet].place;
        return job->bounds.items[job->bounds.count - 1] != place ||
               add_component(job, job->bounds.items[--job->bounds.count]);
    }
    uint32_t next = job->edges.items[--job->edges.count], place = job->facets.items[next].place;
    if (place == UNSEEN)
        return enter(job, next);
    close_cycle(job, place);
    return true;
}

// What is finished covers nothing that is not, so the rest may follow it in any exact order.
static bool add_the_rest(component_finder *job)
{
    for (uint32_t i = 0; i + 1 < job->facets.count; i++) {
        job->facets.items[i].covers_itself = true;
        if (job->facets.items[i].place == UNSEEN &&
            !clv_array_push(job->scene->context, &job->open, i))
            return false;
    }
    return add_component(job, 0);
}

static double floor_of(const component_finder *job, const facet_node *node)
{
    double least = INFINITY;
    for (uint32_t i = node->first_face; i < node[1].first_face; i++)
        least = CLV_MIN(least, depth_box_of(job->scene, face_at(job, i)).min.z);
    return height_of(job, (float)least);
}

static bool search(component_finder *job)
{
    uint64_t step_limit = LEAST_STEPS + STEPS_A_FACE * (uint64_t)job->faces.count;
    for (uint32_t root = 0; root + 1 < job->facets.count; root++) {
        if (job->facets.items[root].place == FINISHED)
            continue;
        job->floor = floor_of(job, &job->facets.items[root]);
        if (!enter(job, root))
            return false;
        while (job->path.count) {
            if (job->steps > step_limit)
                return add_the_rest(job);
            if (!take_step(job))
                return false;
        }
        assert(!job->open.count);
    }
    return true;
}

bool clv_find_components(const clv_visibility *visibility, const clv_depth_pyramid *pyramid,
                         clv_components *components)
{
    clv_context *context = visibility->context;
    component_finder job = {.scene = &visibility->scene, .components = components};
    bool ok = number_facets(&job, visibility, pyramid) && index_faces(&job) &&
              clv_array_reserve(context, &components->faces, job.faces.count) && search(&job);
    const void *arrays[] = {job.facets.items, job.faces.items, job.path.items,
                            job.edges.items,  job.open.items,  job.bounds.items};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(context, arrays[i]);
    clv_screen_bvh_free(&job.index);
    return ok;
}
