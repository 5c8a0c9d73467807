#include "vector/depth_order.h"

#include "base/sort.h"

#include <assert.h>

// The limits of a figure.
enum { LEAST_FRAGMENTS = 1 << 20, FRAGMENTS_A_FACE = 4, STEPS_A_FRAGMENT = 64 };

enum { FACES_TRIED = 6, FRAGMENTS_SAMPLED = 48, CUT_COST = 3, FEW_FRAGMENTS = 12 };

// In square pixels.
static const double least_area = 1e-7;

typedef enum splitter_side { ON, FAR, NEAR, BOTH } splitter_side;

// The last `count` waiting fragments.
typedef struct pending_subtree {
    size_t count;
    bool is_sorted;
} pending_subtree;

typedef struct depth_splitter {
    clv_plane plane;      // What is nearer lies in front.
    const clv_face *face; // NULL if it runs along the view.
} depth_splitter;

typedef struct depth_sorter {
    const clv_projected_scene *scene;
    clv_depth_sorting *shared;
    clv_face_fragments waiting, parts[BOTH], *sorted;
    CLV_ARRAY(pending_subtree) subtrees;
    uint32_t *order; // Of the faces.
} depth_sorter;

static depth_splitter splitter_of(const depth_sorter *job, const clv_face_fragment *fragment)
{
    const clv_face *face = &job->scene->faces.items[fragment->face];
    return (depth_splitter){{{-face->depth_plane.x, -face->depth_plane.y, 1}, -face->depth_plane.z},
                            face};
}

static splitter_side side_of(const depth_sorter *job, const depth_splitter *splitter,
                             const clv_face_fragment *fragment)
{
    const clv_projected_scene *scene = job->scene;
    const clv_vec3 *corners = clv_face_fragment_corners(&job->waiting, fragment);
    if (splitter->face == &scene->faces.items[fragment->face])
        return ON;
    double margin = 0;
    if (splitter->face) {
        double tolerance =
            clv_face_tolerance(scene, splitter->face, corners, fragment->corner_count,
                               scene->faces.items[fragment->face].tolerance);
        margin = clv_face_margin(scene, splitter->face, corners->z, tolerance);
    }
    unsigned sides = ON;
    for (uint32_t i = 0; i < fragment->corner_count; i++) {
        double distance = clv_plane_distance(splitter->plane, corners[i]);
        sides |= distance > margin ? NEAR : distance < -margin ? FAR : ON;
    }
    return (splitter_side)sides;
}

// Lower is better. A splitter along the view removes no fragment, so it has to part them well.
static size_t cost_of(const depth_sorter *job, const depth_splitter *splitter,
                      const clv_face_fragment *fragments, size_t count)
{
    size_t tally[BOTH + 1] = {0}, samples = CLV_MIN(count, FRAGMENTS_SAMPLED);
    for (size_t i = 0; i < samples; i++)
        tally[side_of(job, splitter, &fragments[i * count / samples])]++;
    size_t larger = CLV_MAX(tally[FAR], tally[NEAR]);
    if (!splitter->face && 8 * (larger + tally[BOTH] + tally[ON]) > 7 * samples)
        return SIZE_MAX;
    return CUT_COST * tally[BOTH] + (count > FEW_FRAGMENTS ? larger : 0);
}

// A cut along the view parts every layer in one place, so their hairlines would add up. Between two
// pixels it leaves none.
static clv_vec3 middle_of(const depth_sorter *job, const clv_face_fragment *fragments, size_t count)
{
    clv_vec3 mean = {0, 0, 0};
    clv_box box = clv_box_empty();
    for (size_t i = 0; i < count; i++) {
        clv_vec3 corner = *clv_face_fragment_corners(&job->waiting, &fragments[i]);
        mean = clv_add(mean, corner);
        box = clv_box_include(box, corner);
    }
    mean = clv_scale(mean, 1 / (double)count);
    return (clv_vec3){box.max.x - box.min.x > 4 ? floor(mean.x + 0.5) : mean.x,
                      box.max.y - box.min.y > 4 ? floor(mean.y + 0.5) : mean.y, 0};
}

static depth_splitter choose_splitter(const depth_sorter *job, const clv_face_fragment *fragments,
                                      size_t count)
{
    depth_splitter tried[FACES_TRIED + 2] = {0};
    size_t tries = CLV_MIN(count, FACES_TRIED), best = 0, least = SIZE_MAX;
    for (size_t i = 0; i < tries; i++)
        tried[i] = splitter_of(job, &fragments[(2 * i + 1) * count / (2 * tries)]);
    if (count > FEW_FRAGMENTS) {
        clv_vec3 mean = middle_of(job, fragments, count);
        tried[tries++] = (depth_splitter){{{1, 0, 0}, -mean.x}, NULL};
        tried[tries++] = (depth_splitter){{{0, 1, 0}, -mean.y}, NULL};
    }
    for (size_t i = 0; i < tries && least; i++) {
        size_t cost = cost_of(job, &tried[i], fragments, count);
        best = cost < least ? i : best;
        least = CLV_MIN(least, cost);
    }
    return tried[best];
}

// A fragment is halved before another cut could give it too many corners.
static bool add_part(depth_sorter *job, splitter_side where, const clv_face_fragment *fragment,
                     clv_plane plane)
{
    clv_vec3 corners[CLV_SCREEN_CORNERS + 1];
    uint32_t count =
        clv_screen_clip_corners(clv_face_fragment_corners(&job->waiting, fragment),
                                fragment->corner_count, plane, corners, CLV_SCREEN_CORNERS);
    if (clv_area2d(corners, count) < least_area)
        return true;
    if (clv_depth_pyramid_hides(job->shared->pyramid, &job->scene->faces.items[fragment->face],
                                corners, count)) {
        job->shared->lost_some[fragment->face] = true;
        return true;
    }
    uint32_t first = count == CLV_SCREEN_CORNERS ? count / 2 : 0;
    corners[count] = corners[0];
    clv_context *context = job->scene->context;
    clv_face_fragments *part = &job->parts[where];
    return clv_face_fragments_add(
               context, part, (clv_face_fragment){fragment->face, 0, 0, first ? first + 1 : count},
               corners) &&
           (!first || clv_face_fragments_add(context, part,
                                             (clv_face_fragment){fragment->face, 0, 0, first + 1},
                                             corners + first));
}

static bool copy_fragment(const depth_sorter *job, clv_face_fragments *to,
                          const clv_face_fragments *from, size_t index)
{
    const clv_face_fragment *fragment = &from->fragments.items[index];
    return clv_face_fragments_add(job->scene->context, to, *fragment,
                                  clv_face_fragment_corners(from, fragment));
}

static void drop_last(clv_face_fragments *fragments, size_t count)
{
    assert(count <= fragments->fragments.count);
    fragments->fragments.count -= count;
    if (count)
        fragments->corners.count =
            fragments->fragments.items[fragments->fragments.count].first_corner;
}

static bool split_subtree(depth_sorter *job, size_t count)
{
    size_t first = job->waiting.fragments.count - count;
    const clv_face_fragment *fragments = job->waiting.fragments.items;
    depth_splitter splitter = choose_splitter(job, fragments + first, count);
    for (size_t i = first; i < first + count; i++) {
        splitter_side where = side_of(job, &splitter, &fragments[i]);
        if (where != BOTH ? !copy_fragment(job, &job->parts[where], &job->waiting, i)
                          : !add_part(job, NEAR, &fragments[i], splitter.plane) ||
                                !add_part(job, FAR, &fragments[i], clv_line2d_flip(splitter.plane)))
            return false;
    }
    drop_last(&job->waiting, count);
    static const splitter_side turns[] = {NEAR, ON, FAR};
    for (size_t k = 0; k < CLV_COUNT_OF(turns); k++) {
        clv_face_fragments *part = &job->parts[turns[k]];
        size_t size = part->fragments.count;
        for (size_t i = 0; i < size; i++)
            if (!copy_fragment(job, &job->waiting, part, i))
                return false;
        if (size && !clv_array_push(job->scene->context, &job->subtrees,
                                    (pending_subtree){size, turns[k] == ON || size == 1}))
            return false;
        drop_last(part, size);
    }
    return true;
}

static bool take_subtree(depth_sorter *job)
{
    pending_subtree top = job->subtrees.items[--job->subtrees.count];
    // A tree that has too much waiting would pass the limit later.
    bool is_doomed = job->waiting.fragments.count > job->shared->fragment_limit;
    job->shared->steps += is_doomed ? job->shared->step_limit : top.count;
    if (!top.is_sorted)
        return split_subtree(job, top.count);
    job->shared->fragments += top.count;
    for (size_t i = job->waiting.fragments.count - top.count; i < job->waiting.fragments.count; i++)
        if (!copy_fragment(job, job->sorted, &job->waiting, i))
            return false;
    drop_last(&job->waiting, top.count);
    return true;
}

// Higher priorities come first, since the last subtree is drawn first.
static int by_priority_and_input(void *data, uint32_t a, uint32_t b)
{
    const clv_projected_scene *scene = data;
    const clv_projected_item *one = clv_face_item(scene, &scene->faces.items[a]);
    const clv_projected_item *other = clv_face_item(scene, &scene->faces.items[b]);
    if (one->priority != other->priority)
        return one->priority > other->priority ? -1 : 1;
    if (one->input_order != other->input_order)
        return one->input_order > other->input_order ? 1 : -1;
    return (a > b) - (a < b);
}

// A subtree for each priority. Splitting keeps its order, which is that of faces in one plane.
static bool add_faces(depth_sorter *job, const uint32_t *faces, size_t count)
{
    const clv_projected_scene *scene = job->scene;
    job->order = clv_alloc(scene->context, count, 2 * sizeof *job->order);
    if (!job->order)
        return false;
    uint32_t *order = job->order, last_priority = 0;
    memcpy(order, faces, count * sizeof *order);
    clv_sort_indices(order, order + count, count, by_priority_and_input, (void *)scene);
    for (size_t i = 0; i < count; i++) {
        const clv_face *face = &scene->faces.items[order[i]];
        uint32_t priority = clv_face_item(scene, face)->priority;
        if (((!i || priority != last_priority) &&
             !clv_array_push(scene->context, &job->subtrees, (pending_subtree){0, false})) ||
            !clv_face_fragments_add_whole(scene, &job->waiting, order[i], 0))
            return false;
        job->subtrees.items[job->subtrees.count - 1].count++;
        last_priority = priority;
    }
    return true;
}

bool clv_depth_sorting_start(clv_depth_sorting *sorting, const clv_depth_pyramid *pyramid)
{
    const clv_projected_scene *scene = pyramid->scene;
    uint64_t most = LEAST_FRAGMENTS + FRAGMENTS_A_FACE * (uint64_t)scene->faces.count;
    *sorting = (clv_depth_sorting){
        .pyramid = pyramid,
        .lost_some = clv_alloc_zero(scene->context, scene->faces.count, sizeof(bool)),
        .step_limit = STEPS_A_FRAGMENT * most,
        .fragment_limit = most};
    return sorting->lost_some;
}

bool clv_order_by_depth(clv_depth_sorting *sorting, const uint32_t *faces, size_t count,
                        clv_face_fragments *sorted)
{
    depth_sorter job = {.scene = sorting->pyramid->scene, .shared = sorting, .sorted = sorted};
    clv_context *context = job.scene->context;
    bool ok = add_faces(&job, faces, count);
    while (ok && job.subtrees.count && !clv_depth_sorting_is_over_limit(sorting))
        ok = take_subtree(&job);
    clv_face_fragments_free(context, &job.waiting);
    for (size_t i = 0; i < CLV_COUNT_OF(job.parts); i++)
        clv_face_fragments_free(context, &job.parts[i]);
    clv_array_free(context, &job.subtrees);
    clv_free(context, job.order);
    return ok;
}
