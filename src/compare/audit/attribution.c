#include "compare/audit/attribution.h"

#include "base/sort.h"
#include "compare/audit/crossing.h"

// Each surface is compared only with a window of those before it. That keeps a deep stack linear in
// time, and any disorder still shows between neighbours. Swaps are counted anew for nearly every
// wrong pixel, so their window narrows once the stack would take more than COMPARISONS.
enum { WINDOW = 24, NARROWEST_WINDOW = 3, COMPARISONS = 1536 };

static uint32_t window_start(uint32_t index, uint32_t window)
{
    return index > window ? index - window : 0;
}

// An object of several layers has other triangle numbers in each. Only `world` is audited, so its
// item is the one to keep.
static bool list_drawn_objects(clv_attribution *attribution, const clv_camera_pass *camera_pass,
                               const clv_draw_pass *pass)
{
    for (uint32_t i = 0; i < pass->items.count; i++) {
        const clv_draw_item *item = &attribution->exact->items.items[pass->items.first + i];
        while (attribution->objects_drawn.count <= item->item.submission)
            if (!clv_array_push(attribution->context, &attribution->objects_drawn,
                                (clv_drawn_object){0}))
                return false;
        clv_drawn_object *drawn = &attribution->objects_drawn.items[item->item.submission];
        if (!drawn->item || pass->layer == CLV_LAYER_WORLD)
            *drawn = (clv_drawn_object){item, camera_pass, 0, item->part == CLV_NONE};
    }
    return true;
}

bool clv_attribution_begin(clv_attribution *attribution, const clv_snapshot *exact)
{
    attribution->exact = exact;
    attribution->objects_drawn.count = attribution->last_noted.count = 0;
    attribution->run.count = 0;
    clv_relations_free(attribution->context, &attribution->relations);
    for (size_t i = 0; i < exact->camera_passes.count; i++) {
        const clv_camera_pass *camera_pass = &exact->camera_passes.items[i];
        for (uint32_t k = 0; k < camera_pass->passes.count; k++)
            if (!list_drawn_objects(attribution, camera_pass,
                                    &exact->passes.items[camera_pass->passes.first + k]))
                return false;
    }
    return true;
}

void clv_attribution_free(clv_attribution *attribution)
{
    clv_array_free(attribution->context, &attribution->objects_drawn);
    clv_array_free(attribution->context, &attribution->scratch);
    clv_array_free(attribution->context, &attribution->by_depth);
    clv_hash_table_free(attribution->context, &attribution->by_identity);
    clv_array_free(attribution->context, &attribution->last_noted);
    clv_relations_free(attribution->context, &attribution->relations);
}

static bool is_loose(const clv_attribution *attribution, const clv_probe_hit *hit)
{
    return attribution->objects_drawn.items[hit->submission].is_loose;
}

// A hit's triangle in view space. False for a sprite, a line or a point.
static bool find_triangle(const clv_attribution *attribution, const clv_probe_hit *hit,
                          clv_vec3 corners[3])
{
    clv_drawn_object drawn = attribution->objects_drawn.items[hit->submission];
    if (drawn.is_loose)
        return false;
    const clv_instance *instance = &attribution->exact->instances.items[drawn.item->instance];
    const clv_geometry *geometry = &instance->merged->geometry;
    if (hit->triangle >= geometry->triangle_count)
        return false;
    clv_affine to_view = clv_frustum_to_view(&drawn.camera_pass->frustum, &instance->to_world);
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
static bool surfaces_cross(const clv_attribution *attribution, const clv_probe_hit *a,
                           const clv_probe_hit *b)
{
    clv_vec3 corners_a[3], corners_b[3];
    bool has_a = find_triangle(attribution, a, corners_a),
         has_b = find_triangle(attribution, b, corners_b);
    if (has_a && has_b)
        return clv_triangles_cross(corners_a, corners_b);
    return has_a ? spans_depth(corners_a, b->depth) : has_b && spans_depth(corners_b, a->depth);
}

// The hits are in the order of the relation's objects. The next pixel mostly has the same
// triangles.
static void test_crossing(const clv_attribution *attribution, clv_relation *relation,
                          const clv_probe_hit *a, const clv_probe_hit *b)
{
    bool by_depth = is_loose(attribution, a) || is_loose(attribution, b);
    bool is_known =
        !by_depth && relation->tested[0] == a->triangle && relation->tested[1] == b->triangle;
    if (relation->crosses || is_known)
        return;
    relation->crosses = surfaces_cross(attribution, a, b);
    relation->tested[0] = a->triangle;
    relation->tested[1] = b->triangle;
}

// Both hits are from the exact stack.
static bool count_pair(clv_attribution *attribution, const clv_probe_hit *behind,
                       const clv_probe_hit *front)
{
    clv_relation *relation = clv_relation_of(attribution->context, &attribution->relations,
                                             behind->submission, front->submission);
    if (!relation)
        return false;
    const clv_pixel_run *run = &attribution->run;
    int side = behind->submission != relation->objects[0];
    if (relation->last_pixel != run->first) {
        uint64_t turn = clv_keyed(run->first, attribution->pairs_counted++);
        relation->first_counted = CLV_MIN(relation->first_counted, turn);
        relation->last_pixel = run->first;
        relation->pixels += run->count;
        relation->behind[side] += run->count;
    }
    relation->lies_behind[side] = relation->needs_order = true;
    test_crossing(attribution, relation, side ? front : behind, side ? behind : front);
    return true;
}

// The same in both drawings. All the loose primitives of an object share one.
static uint64_t identity(const clv_attribution *attribution, const clv_probe_hit *hit)
{
    return clv_keyed(hit->submission, is_loose(attribution, hit) ? 0 : hit->triangle);
}

typedef struct identity_search {
    const clv_attribution *attribution;
    const clv_probe_hit *hits;
    uint64_t identity;
} identity_search;

static bool has_identity(const void *wanted, uint32_t index)
{
    const identity_search *search = wanted;
    return identity(search->attribution, &search->hits[index]) == search->identity;
}

static uint32_t *slot_of_hit(const clv_attribution *attribution, clv_hit_list exact,
                             const clv_probe_hit *hit)
{
    identity_search search = {attribution, exact.hits, identity(attribution, hit)};
    return clv_hash_table_slot(&attribution->by_identity, clv_hash_step(0, search.identity),
                               has_identity, &search);
}

// Leaves the stack's indices, nearest first, in the low halves of `by_depth`.
static bool order_by_depth(clv_attribution *attribution, clv_hit_list stack)
{
    if (!clv_array_resize(attribution->context, &attribution->by_depth, 2 * (size_t)stack.count))
        return false;
    uint64_t *order = attribution->by_depth.items;
    for (uint32_t i = 0; i < stack.count; i++)
        order[i] = clv_keyed(clv_float_key(stack.hits[i].depth), i);
    clv_sort_keyed(order, order + stack.count, stack.count);
    return true;
}

// Where each surface of one stack lies in the other, or CLV_NONE.
typedef struct places {
    uint32_t *in_exact, *in_sorted;
} places;

// Hits with one identity are paired off from the nearest. The table holds the nearest of each
// identity in `exact` that is still free, or else the last.
static bool match(clv_attribution *attribution, clv_hit_list exact, clv_hit_list sorted,
                  places *found)
{
    size_t total = (size_t)exact.count + sorted.count;
    if (!clv_array_resize(attribution->context, &attribution->scratch, total + exact.count) ||
        !clv_hash_table_reset(attribution->context, &attribution->by_identity, exact.count) ||
        !order_by_depth(attribution, exact))
        return false;
    *found = (places){attribution->scratch.items, attribution->scratch.items + sorted.count};
    memset(found->in_exact, 0xFF, total * sizeof(uint32_t));
    uint32_t *next_farther = attribution->scratch.items + total;
    for (uint32_t i = exact.count; i-- > 0;) {
        uint32_t e = (uint32_t)attribution->by_depth.items[i];
        uint32_t *slot = slot_of_hit(attribution, exact, &exact.hits[e]);
        next_farther[e] = *slot;
        *slot = e;
    }
    if (!order_by_depth(attribution, sorted))
        return false;
    for (uint32_t i = 0; i < sorted.count; i++) {
        uint32_t s = (uint32_t)attribution->by_depth.items[i];
        uint32_t *slot = slot_of_hit(attribution, exact, &sorted.hits[s]), e = *slot;
        if (e == CLV_NONE || found->in_sorted[e] != CLV_NONE)
            continue;
        found->in_exact[s] = e;
        found->in_sorted[e] = s;
        if (next_farther[e] != CLV_NONE)
            *slot = next_farther[e];
    }
    return true;
}

// A swap matters if what should be in front should show, and what was painted over it does.
static bool attribute_swaps(clv_attribution *attribution, clv_hit_list exact, clv_hit_list sorted,
                            places found)
{
    uint32_t window = CLV_MIN(
        WINDOW, CLV_MAX(NARROWEST_WINDOW, COMPARISONS / (sorted.count - sorted.first_shown)));
    for (uint32_t later = sorted.first_shown; later < sorted.count; later++) {
        uint32_t behind = found.in_exact[later], fronts[WINDOW], count = 0;
        // Gathered with no branch, since in a shuffled stack none could be predicted.
        for (uint32_t earlier = window_start(later, window); earlier < later; earlier++) {
            uint32_t front = fronts[count] = found.in_exact[earlier];
            count += (front != CLV_NONE) & (behind < front) & (front >= exact.first_shown);
        }
        for (uint32_t i = 0; i < count; i++)
            if (!count_pair(attribution, &exact.hits[behind], &exact.hits[fronts[i]]))
                return false;
    }
    return true;
}

// A surface that should show but failed the depth test lost to the first that was painted in front
// of it or, if none was, to the opaque one that it is coplanar with.
static bool attribute_losses(clv_attribution *attribution, clv_hit_list exact, clv_hit_list sorted,
                             places found)
{
    uint32_t first_in_front = CLV_NONE; // A place in `sorted`.
    for (uint32_t lost = exact.count; lost-- > exact.first_shown;) {
        first_in_front = CLV_MIN(first_in_front, found.in_sorted[lost]);
        uint32_t winner =
            found.in_exact[first_in_front != CLV_NONE ? first_in_front : sorted.first_shown];
        if (found.in_sorted[lost] == CLV_NONE && winner != CLV_NONE &&
            !count_pair(attribution, &exact.hits[CLV_MIN(lost, winner)],
                        &exact.hits[CLV_MAX(lost, winner)]))
            return false;
    }
    return true;
}

bool clv_attribution_flush(clv_attribution *attribution)
{
    clv_hit_list exact = attribution->run.exact, sorted = attribution->run.sorted;
    places found;
    attribution->pairs_counted = 0;
    bool ok = !attribution->run.count || (match(attribution, exact, sorted, &found) &&
                                          attribute_swaps(attribution, exact, sorted, found) &&
                                          attribute_losses(attribution, exact, sorted, found));
    attribution->run.count = 0;
    return ok;
}

// Loose primitives are told apart by their depths, which change from pixel to pixel.
static bool are_alike(const clv_attribution *attribution, clv_hit_list a, clv_hit_list b)
{
    bool alike = a.count == b.count && a.first_shown == b.first_shown;
    for (uint32_t i = 0; alike && i < a.count; i++)
        alike = a.hits[i].submission == b.hits[i].submission &&
                a.hits[i].triangle == b.hits[i].triangle && !is_loose(attribution, &a.hits[i]);
    return alike;
}

bool clv_attribution_count_pixel(clv_attribution *attribution, uint32_t pixel, clv_hit_list exact,
                                 clv_hit_list sorted)
{
    clv_pixel_run *run = &attribution->run;
    if (!exact.count || !sorted.count)
        return true;
    if (run->count && are_alike(attribution, exact, run->exact) &&
        are_alike(attribution, sorted, run->sorted)) {
        run->count++;
        return true;
    }
    bool ok = clv_attribution_flush(attribution);
    *run = (clv_pixel_run){pixel, 1, exact, sorted};
    return ok;
}

// Neighbouring pixels mostly show the same objects, and have nothing to add.
static bool repeats_last(const clv_attribution *attribution, const clv_probe_hit *hits,
                         size_t count)
{
    const clv_probe_hit *last = attribution->last_noted.items;
    bool same = count == attribution->last_noted.count;
    for (size_t i = 0; same && i < count; i++)
        same = hits[i].submission == last[i].submission && hits[i].opaque == last[i].opaque;
    return same;
}

static bool note_window(clv_attribution *attribution, clv_hit_list stack, uint32_t front)
{
    const clv_probe_hit *hits = stack.hits;
    for (uint32_t behind = window_start(front, WINDOW); behind < front; behind++) {
        clv_relation *relation = clv_relation_of(attribution->context, &attribution->relations,
                                                 hits[behind].submission, hits[front].submission);
        if (!relation)
            return false;
        relation->lies_behind[hits[behind].submission != relation->objects[0]] = true;
        relation->needs_order |= behind >= stack.first_shown;
    }
    return true;
}

static bool shows_object_at(clv_hit_list stack, uint32_t at, uint32_t submission)
{
    return at >= stack.first_shown && at < stack.count && stack.hits[at].submission == submission;
}

// In a deep stack, the next pixel mostly gains or loses a few surfaces. A window that showed at the
// last pixel too has nothing to add.
static bool note_new_windows(clv_attribution *attribution, clv_hit_list stack)
{
    clv_hit_list last =
        clv_hit_list_of(attribution->last_noted.items, attribution->last_noted.count);
    uint32_t at = 0,
             matched = 0; // The surfaces so far end with the `matched` before `at` in `last`.
    for (uint32_t front = stack.first_shown; front < stack.count; front++, at++) {
        uint32_t submission = stack.hits[front].submission;
        if (!shows_object_at(last, at, submission)) {
            at = attribution->objects_drawn.items[submission].noted_at;
            matched = 0;
        }
        matched += shows_object_at(last, at, submission);
        if (matched <= WINDOW && !note_window(attribution, stack, front))
            return false;
    }
    return true;
}

static bool note_one_camera(clv_attribution *attribution, clv_probe_hit *hits, size_t count)
{
    if (count < 2 || repeats_last(attribution, hits, count))
        return true;
    if (!note_new_windows(attribution, clv_hit_list_of(hits, count)) ||
        !clv_array_resize(attribution->context, &attribution->last_noted, count))
        return false;
    memcpy(attribution->last_noted.items, hits, count * sizeof *hits);
    for (uint32_t i = 0; i < count; i++)
        attribution->objects_drawn.items[hits[i].submission].noted_at = i;
    return true;
}

bool clv_attribution_note_order(clv_attribution *attribution, clv_hit_list exact)
{
    for (uint32_t first = 0, end = 0; first < exact.count; first = end) {
        while (end < exact.count && exact.hits[end].camera_pass == exact.hits[first].camera_pass)
            end++;
        if (!note_one_camera(attribution, exact.hits + first, end - first))
            return false;
    }
    return true;
}
