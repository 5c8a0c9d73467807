#include "compare/audit/blame.h"

#include "base/sort.h"
#include "compare/audit/crossing.h"

// An object of several layers has other triangle numbers in each. Only `world` is audited, so its
// item is the one to keep.
static bool list_suspects(clv_inquiry *inquiry, const clv_camera_pass *camera_pass,
                          const clv_draw_pass *pass)
{
    for (uint32_t i = 0; i < pass->items.count; i++) {
        const clv_draw_item *item = &inquiry->exact->items.items[pass->items.first + i];
        while (inquiry->suspects.count <= item->item.submission)
            if (!clv_array_push(inquiry->context, &inquiry->suspects, (clv_suspect){0}))
                return false;
        clv_suspect *suspect = &inquiry->suspects.items[item->item.submission];
        if (!suspect->item || pass->layer == CLV_LAYER_WORLD)
            *suspect = (clv_suspect){item, camera_pass, 0};
    }
    return true;
}

bool clv_inquiry_begin(clv_inquiry *inquiry, const clv_snapshot *exact)
{
    inquiry->exact = exact;
    inquiry->suspects.count = inquiry->last_noted.count = 0;
    inquiry->run.count = 0;
    clv_relations_clear(&inquiry->relations);
    for (size_t i = 0; i < exact->camera_passes.count; i++) {
        const clv_camera_pass *camera_pass = &exact->camera_passes.items[i];
        for (uint32_t k = 0; k < camera_pass->passes.count; k++)
            if (!list_suspects(inquiry, camera_pass,
                               &exact->passes.items[camera_pass->passes.first + k]))
                return false;
    }
    return true;
}

void clv_inquiry_free(clv_inquiry *inquiry)
{
    clv_array_free(inquiry->context, &inquiry->suspects);
    clv_array_free(inquiry->context, &inquiry->scratch);
    clv_array_free(inquiry->context, &inquiry->last_noted);
    clv_relations_free(inquiry->context, &inquiry->relations);
}

static bool is_loose(const clv_inquiry *inquiry, const clv_probe_hit *hit)
{
    return inquiry->suspects.items[hit->submission].item->part == CLV_NONE;
}

// A hit's triangle in view space. False for a sprite, a line or a point.
static bool find_triangle(const clv_inquiry *inquiry, const clv_probe_hit *hit, clv_vec3 corners[3])
{
    clv_suspect suspect = inquiry->suspects.items[hit->submission];
    if (suspect.item->part == CLV_NONE)
        return false;
    const clv_instance *instance = &inquiry->exact->instances.items[suspect.item->instance];
    const clv_geometry *geometry = &instance->merged->geometry;
    if (hit->triangle >= geometry->triangle_count)
        return false;
    clv_affine to_view = clv_frustum_to_view(&suspect.camera_pass->frustum, &instance->to_world);
    for (int k = 0; k < 3; k++) {
        uint32_t vertex = geometry->triangles[hit->triangle].corners[k];
        corners[k] = clv_map_point(&to_view, clv_widen(geometry->positions[vertex]));
    }
    return true;
}

static bool spans_depth(const clv_vec3 corners[3], double depth)
{
    int nearer = 0;
    for (int k = 0; k < 3; k++)
        nearer += -corners[k].z < depth;
    return nearer == 1 || nearer == 2;
}

// Of a loose primitive, only the depth is known.
static bool surfaces_cross(const clv_inquiry *inquiry, const clv_probe_hit *a,
                           const clv_probe_hit *b)
{
    clv_vec3 corners_a[3], corners_b[3];
    bool has_a = find_triangle(inquiry, a, corners_a), has_b = find_triangle(inquiry, b, corners_b);
    if (has_a && has_b)
        return clv_triangles_cross(corners_a, corners_b);
    return has_a ? spans_depth(corners_a, b->depth) : has_b && spans_depth(corners_b, a->depth);
}

// The hits are in the order of the relation's objects. The next pixel mostly has the same
// triangles.
static void test_crossing(const clv_inquiry *inquiry, clv_relation *relation,
                          const clv_probe_hit *a, const clv_probe_hit *b)
{
    bool by_depth = is_loose(inquiry, a) || is_loose(inquiry, b);
    bool is_known =
        !by_depth && relation->tested[0] == a->triangle && relation->tested[1] == b->triangle;
    if (relation->crosses || is_known)
        return;
    relation->crosses = surfaces_cross(inquiry, a, b);
    relation->tested[0] = a->triangle;
    relation->tested[1] = b->triangle;
}

// Both hits are from the exact stack.
static bool charge(clv_inquiry *inquiry, const clv_probe_hit *behind, const clv_probe_hit *front)
{
    clv_relation *relation = clv_relation_of(inquiry->context, &inquiry->relations,
                                             behind->submission, front->submission);
    if (!relation)
        return false;
    const clv_pixel_run *run = &inquiry->run;
    int side = behind->submission != relation->objects[0];
    if (relation->last_pixel != run->first) {
        uint64_t turn = clv_keyed(run->first, inquiry->charges++);
        relation->first_blame = CLV_MIN(relation->first_blame, turn);
        relation->last_pixel = run->first;
        relation->pixels += run->count;
        relation->behind[side] += run->count;
    }
    relation->lies_behind[side] = relation->needs_order = true;
    test_crossing(inquiry, relation, side ? front : behind, side ? behind : front);
    return true;
}

typedef struct matching {
    const clv_inquiry *inquiry;
    const clv_probe_hit *hits;
} matching;

// The same in both drawings. All the loose primitives of an object share one.
static uint64_t identity(const clv_inquiry *inquiry, const clv_probe_hit *hit)
{
    return clv_keyed(hit->submission, is_loose(inquiry, hit) ? 0 : hit->triangle);
}

static int by_identity_then_depth(void *data, uint32_t a, uint32_t b)
{
    const matching *job = data;
    uint64_t first = identity(job->inquiry, &job->hits[a]);
    uint64_t second = identity(job->inquiry, &job->hits[b]);
    if (first != second)
        return first < second ? -1 : 1;
    return (job->hits[a].depth > job->hits[b].depth) - (job->hits[a].depth < job->hits[b].depth);
}

static void sort_stack(const clv_inquiry *inquiry, clv_stack stack, uint32_t *order,
                       uint32_t *spare)
{
    for (uint32_t i = 0; i < stack.count; i++)
        order[i] = i;
    clv_sort_indices(order, spare, stack.count, by_identity_then_depth,
                     &(matching){inquiry, stack.hits});
}

// Where each surface of one stack lies in the other, or CLV_NONE.
typedef struct places {
    uint32_t *in_exact, *in_sorted;
} places;

static bool match(clv_inquiry *inquiry, clv_stack exact, clv_stack sorted, places *found)
{
    size_t total = (size_t)exact.count + sorted.count;
    if (!clv_array_resize(inquiry->context, &inquiry->scratch, 2 * total))
        return false;
    uint32_t *exact_order = inquiry->scratch.items, *sorted_order = exact_order + exact.count;
    *found = (places){exact_order + total, exact_order + total + sorted.count};
    sort_stack(inquiry, exact, exact_order, found->in_exact);
    sort_stack(inquiry, sorted, sorted_order, found->in_exact);
    memset(found->in_exact, 0xFF, total * sizeof(uint32_t));
    for (uint32_t e = 0, s = 0; e < exact.count && s < sorted.count;) {
        uint64_t in_exact = identity(inquiry, &exact.hits[exact_order[e]]);
        uint64_t in_sorted = identity(inquiry, &sorted.hits[sorted_order[s]]);
        if (in_exact == in_sorted) {
            found->in_exact[sorted_order[s]] = exact_order[e];
            found->in_sorted[exact_order[e]] = sorted_order[s];
        }
        e += in_exact <= in_sorted;
        s += in_sorted <= in_exact;
    }
    return true;
}

// A swap matters if what should be in front should show, and what was painted over it does.
static bool blame_swaps(clv_inquiry *inquiry, clv_stack exact, clv_stack sorted, places found)
{
    for (uint32_t later = sorted.first_shown; later < sorted.count; later++) {
        for (uint32_t earlier = clv_stack_window(0, later); earlier < later; earlier++) {
            uint32_t behind = found.in_exact[later], front = found.in_exact[earlier];
            if (front != CLV_NONE && behind < front && front >= exact.first_shown &&
                !charge(inquiry, &exact.hits[behind], &exact.hits[front]))
                return false;
        }
    }
    return true;
}

// A surface that should show but failed the depth test lost to the first that was painted in front
// of it or, if none was, to the opaque one that it is coplanar with.
static bool blame_losses(clv_inquiry *inquiry, clv_stack exact, clv_stack sorted, places found)
{
    uint32_t first_in_front = CLV_NONE; // A place in `sorted`.
    for (uint32_t lost = exact.count; lost-- > exact.first_shown;) {
        first_in_front = CLV_MIN(first_in_front, found.in_sorted[lost]);
        uint32_t winner =
            found.in_exact[first_in_front != CLV_NONE ? first_in_front : sorted.first_shown];
        if (found.in_sorted[lost] == CLV_NONE && winner != CLV_NONE &&
            !charge(inquiry, &exact.hits[CLV_MIN(lost, winner)],
                    &exact.hits[CLV_MAX(lost, winner)]))
            return false;
    }
    return true;
}

bool clv_inquiry_flush(clv_inquiry *inquiry)
{
    clv_stack exact = inquiry->run.exact, sorted = inquiry->run.sorted;
    places found;
    inquiry->charges = 0;
    bool ok = !inquiry->run.count || (match(inquiry, exact, sorted, &found) &&
                                      blame_swaps(inquiry, exact, sorted, found) &&
                                      blame_losses(inquiry, exact, sorted, found));
    inquiry->run.count = 0;
    return ok;
}

// Loose primitives are told apart by their depths, which change from pixel to pixel.
static bool are_alike(const clv_inquiry *inquiry, clv_stack a, clv_stack b)
{
    bool alike = a.count == b.count && a.first_shown == b.first_shown;
    for (uint32_t i = 0; alike && i < a.count; i++)
        alike = a.hits[i].submission == b.hits[i].submission &&
                a.hits[i].triangle == b.hits[i].triangle && !is_loose(inquiry, &a.hits[i]);
    return alike;
}

bool clv_inquiry_blame(clv_inquiry *inquiry, uint32_t pixel, clv_stack exact, clv_stack sorted)
{
    clv_pixel_run *run = &inquiry->run;
    if (!exact.count || !sorted.count)
        return true;
    if (run->count && are_alike(inquiry, exact, run->exact) &&
        are_alike(inquiry, sorted, run->sorted)) {
        run->count++;
        return true;
    }
    bool ok = clv_inquiry_flush(inquiry);
    *run = (clv_pixel_run){pixel, 1, exact, sorted};
    return ok;
}

// Neighbouring pixels mostly show the same objects, and have nothing to add.
static bool repeats_last(const clv_inquiry *inquiry, const clv_probe_hit *hits, size_t count)
{
    const clv_probe_hit *last = inquiry->last_noted.items;
    bool same = count == inquiry->last_noted.count;
    for (size_t i = 0; same && i < count; i++)
        same = hits[i].submission == last[i].submission && hits[i].opaque == last[i].opaque;
    return same;
}

static bool note_window(clv_inquiry *inquiry, clv_stack stack, uint32_t front)
{
    const clv_probe_hit *hits = stack.hits;
    for (uint32_t behind = clv_stack_window(0, front); behind < front; behind++) {
        clv_relation *relation = clv_relation_of(inquiry->context, &inquiry->relations,
                                                 hits[behind].submission, hits[front].submission);
        if (!relation)
            return false;
        relation->lies_behind[hits[behind].submission != relation->objects[0]] = true;
        relation->needs_order |= behind >= stack.first_shown;
    }
    return true;
}

static bool shows_object_at(clv_stack stack, uint32_t at, uint32_t submission)
{
    return at >= stack.first_shown && at < stack.count && stack.hits[at].submission == submission;
}

// In a deep stack, the next pixel mostly gains or loses a few surfaces. A window that showed at the
// last pixel too has nothing to add.
static bool note_new_windows(clv_inquiry *inquiry, clv_stack stack)
{
    clv_stack last = clv_stack_of(inquiry->last_noted.items, inquiry->last_noted.count);
    uint32_t at = 0,
             matched = 0; // The surfaces so far end with the `matched` before `at` in `last`.
    for (uint32_t front = stack.first_shown; front < stack.count; front++, at++) {
        uint32_t submission = stack.hits[front].submission;
        if (!shows_object_at(last, at, submission)) {
            at = inquiry->suspects.items[submission].noted_at;
            matched = 0;
        }
        matched += shows_object_at(last, at, submission);
        if (matched <= CLV_STACK_REACH && !note_window(inquiry, stack, front))
            return false;
    }
    return true;
}

static bool note_one_camera(clv_inquiry *inquiry, clv_probe_hit *hits, size_t count)
{
    if (count < 2 || repeats_last(inquiry, hits, count))
        return true;
    if (!note_new_windows(inquiry, clv_stack_of(hits, count)) ||
        !clv_array_resize(inquiry->context, &inquiry->last_noted, count))
        return false;
    memcpy(inquiry->last_noted.items, hits, count * sizeof *hits);
    for (uint32_t i = 0; i < count; i++)
        inquiry->suspects.items[hits[i].submission].noted_at = i;
    return true;
}

bool clv_inquiry_note_order(clv_inquiry *inquiry, clv_stack exact)
{
    for (uint32_t first = 0, end = 0; first < exact.count; first = end) {
        while (end < exact.count && exact.hits[end].camera_pass == exact.hits[first].camera_pass)
            end++;
        if (!note_one_camera(inquiry, exact.hits + first, end - first))
            return false;
    }
    return true;
}
