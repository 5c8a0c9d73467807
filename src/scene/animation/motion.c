#include "scene/animation/motion.h"

#include "base/sized.h"
#include "scene/animation/clips.h"
#include "scene/edit.h"
#include "scene/explode.h"

#include <inttypes.h>

// Keeping tracks ----------------------------------------------------------------------------------

// A track's place in the order of a motion's. The clip CLV_NONE wraps round to the start.
static uint64_t rank_of(uint32_t clip, clv_track_slot slot)
{
    return (uint64_t)(clip + 1) * CLV_TRACK_SLOTS + slot;
}

static uint64_t rank_at(const clv_motion *motion, size_t index)
{
    const clv_track *track = &motion->tracks.items[index]->track;
    return rank_of(track->clip, clv_track_slot_of(track->channel));
}

static size_t lower_bound(const clv_motion *motion, uint64_t rank)
{
    size_t low = 0;
    for (size_t high = motion->tracks.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (rank_at(motion, middle) < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const clv_keyframes *copy_keys(clv_context *context, const clv_track *track)
{
    size_t times = track->key_count, values = clv_track_value_count(track);
    clv_keyframes *keys =
        clv_shared_create(context, sizeof *keys + (times + values) * sizeof(double), NULL);
    if (!keys)
        return NULL;
    keys->track = *track;
    keys->track.times = memcpy(keys->numbers, track->times, times * sizeof(double));
    keys->track.values = memcpy(keys->numbers + times, track->values, values * sizeof(double));
    return keys;
}

static void free_motion(clv_context *context, void *object)
{
    clv_motion *motion = object;
    for (size_t i = 0; i < motion->tracks.count; i++)
        clv_release(motion->tracks.items[i]);
    clv_array_free(context, &motion->tracks);
}

// A new reference to a motion that the caller may change, and that has room for one more track.
static clv_motion *edit_motion(clv_context *context, const clv_motion *old)
{
    clv_motion *motion = old && clv_has_one_owner(old)
                             ? (clv_motion *)clv_retain(old)
                             : clv_shared_create(context, sizeof *motion, free_motion);
    if (!motion || !clv_array_reserve(context, &motion->tracks, old ? old->tracks.count + 1 : 1)) {
        clv_release(motion);
        return NULL;
    }
    if (old && motion != old) {
        for (size_t i = 0; i < old->tracks.count; i++)
            motion->tracks.items[motion->tracks.count++] = clv_retain(old->tracks.items[i]);
        memcpy(motion->slot_counts, old->slot_counts, sizeof motion->slot_counts);
    }
    return motion;
}

// `keys` is NULL to remove the track.
static void replace_track(clv_motion *motion, const clv_track *track, const clv_keyframes *keys)
{
    clv_track_slot slot = clv_track_slot_of(track->channel);
    size_t index = lower_bound(motion, rank_of(track->clip, slot));
    const clv_keyframes **at = motion->tracks.items + index;
    bool had = index < motion->tracks.count && rank_at(motion, index) == rank_of(track->clip, slot);
    bool has = keys != NULL;
    if (had)
        clv_release(*at);
    if (had != has)
        memmove((void *)(at + has), (const void *)(at + had),
                (motion->tracks.count - index - had) * sizeof(clv_keyframes *));
    if (has)
        *at = clv_retain(keys);
    motion->tracks.count = motion->tracks.count + has - had;
    motion->slot_counts[slot] = motion->slot_counts[slot] + has - had;
}

static void set_motion(clv_scene *scene, clv_node_id id, const clv_motion *motion,
                       bool was_container)
{
    clv_scene_node *node = &scene->nodes.items[id];
    const clv_motion *old = node->motion;
    node->motion = motion->tracks.count ? clv_retain(motion) : NULL;
    clv_release(old);
    // With no trees to spare, searching below each joint of a deep rig would be a waste.
    if (clv_node_is_container(node) != was_container)
        scene->geometry_version += !scene->compiled || clv_node_holds_polygons(scene, id, false);
}

static bool check_clip(const clv_scene *scene, clv_node_id id, uint32_t clip, clv_error *error)
{
    const clv_animator *animator = clv_animator_above(scene, id);
    return clip == CLV_NONE || (animator && clip < animator->list->clips.count) ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "node %" PRIu32 " is under no clip %" PRIu32, id,
                    clip);
}

bool clv_node_animate(clv_scene *scene, clv_node_id id, const clv_track *track, clv_error *error)
{
    clv_track def = clv_track_default();
    if (!clv_sized_read(clv_track, &def, track, error) ||
        !clv_check_id(scene, CLV_NODES, id, error) || !clv_track_check(&def, error) ||
        !check_clip(scene, id, def.clip, error))
        return false;
    const clv_scene_node *node = &scene->nodes.items[id];
    const clv_keyframes *keys = def.key_count ? copy_keys(scene->context, &def) : NULL;
    clv_motion *motion = keys || !def.key_count ? edit_motion(scene->context, node->motion) : NULL;
    bool ok =
        motion && (!keys || def.clip == CLV_NONE ||
                   clv_clip_lengthen(scene, node->animated_by, def.clip, clv_track_end(&def)));
    if (ok) {
        bool was_container = clv_node_is_container(node);
        replace_track(motion, &def, keys);
        set_motion(scene, id, motion, was_container);
    }
    clv_release(motion);
    clv_release(keys);
    return ok || clv_fail_memory(error);
}

bool clv_node_set_weights(clv_scene *scene, clv_node_id id, const double *weights, uint32_t count,
                          clv_error *error)
{
    const double start = 0;
    clv_track track = clv_track_default();
    track.times = &start;
    track.values = weights;
    track.key_count = count > 0;
    track.channel = CLV_WEIGHTS;
    track.weight_count = count;
    return clv_node_animate(scene, id, &track, error);
}

bool clv_node_share_motion(clv_scene *scene, clv_node_id id, clv_node_id owner, clv_error *error)
{
    const clv_motion *motion = scene->nodes.items[owner].motion;
    if (!motion)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "node %" PRIu32 " has no tracks", owner);
    if (!check_clip(scene, id, motion->tracks.items[motion->tracks.count - 1]->track.clip, error))
        return false;
    set_motion(scene, id, motion, clv_node_is_container(&scene->nodes.items[id]));
    return true;
}

// Reading them ------------------------------------------------------------------------------------

// Where each slot is read, under one playback.
typedef struct slot_cursors {
    clv_track_cursor at[CLV_TRACK_SLOTS];
} slot_cursors;

// Of the tracks from `index` up to the rank `end`, the first of each slot that is still open.
// With a `list`, only those of its clips that have `autoplay`.
static void seek_tracks(const clv_motion *motion, size_t index, uint64_t end,
                        const clv_clip_list *list, double time, slot_cursors *found)
{
    for (; index < motion->tracks.count && rank_at(motion, index) < end; index++) {
        const clv_track *track = &motion->tracks.items[index]->track;
        clv_track_cursor *cursor = &found->at[clv_track_slot_of(track->channel)];
        if (!cursor->track && (!list || list->clips.items[track->clip].autoplay))
            *cursor = clv_track_seek(track, time);
    }
}

// `playback` is NULL for the node's own tracks alone.
static slot_cursors seek_slots(const clv_motion *motion, const clv_animator *animator,
                               const clv_playback *playback, double time)
{
    slot_cursors found = {0};
    if (playback && playback->clip != CLV_REST_POSE) {
        const clv_clip_list *list = animator->list;
        bool is_auto = playback->clip == CLV_AUTOPLAY;
        uint32_t first = is_auto ? 0 : playback->clip;
        uint32_t end = is_auto ? list->autoplay_end : first + 1;
        seek_tracks(motion, lower_bound(motion, rank_of(first, 0)), rank_of(end, 0),
                    is_auto ? list : NULL, clv_playback_time(list, playback, time), &found);
    }
    seek_tracks(motion, 0, rank_of(0, 0), NULL, time, &found);
    return found;
}

// One playback or, where `share` is not 0, a mix of two.
typedef struct blend {
    slot_cursors from, to;
    double share;
} blend;

static void seek_blend(const clv_scene *scene, clv_node_id id, double time, blend *mix)
{
    const clv_motion *motion = scene->nodes.items[id].motion;
    const clv_animator *animator =
        clv_motion_has_clips(motion) ? clv_animator_above(scene, id) : NULL;
    const clv_playing *playing = animator ? &animator->playing : NULL;
    mix->share = playing && playing->share < 1 ? playing->share : 0;
    mix->from = seek_slots(motion, animator,
                           !playing             ? NULL
                           : playing->share < 1 ? &playing->from
                                                : &playing->to,
                           time);
    if (mix->share > 0)
        mix->to = seek_slots(motion, animator, &playing->to, time);
}

static double blend_number(const blend *mix, clv_track_slot slot, uint32_t index, double otherwise)
{
    double from = clv_track_number(&mix->from.at[slot], index, otherwise);
    return mix->share > 0
               ? from + (clv_track_number(&mix->to.at[slot], index, otherwise) - from) * mix->share
               : from;
}

static clv_vec3 blend_vector(const blend *mix, clv_track_slot slot, double otherwise)
{
    return (clv_vec3){blend_number(mix, slot, 0, otherwise), blend_number(mix, slot, 1, otherwise),
                      blend_number(mix, slot, 2, otherwise)};
}

static clv_affine blend_placing(const blend *mix)
{
    clv_vec3 scale = blend_vector(mix, CLV_SCALE_SLOT, 1);
    clv_vec3 translation = blend_vector(mix, CLV_TRANSLATION_SLOT, 0);
    const clv_track_cursor *turn = &mix->from.at[CLV_ROTATION_SLOT];
    // By way of a quaternion, right angles would not be exact.
    if (mix->share == 0 && turn->track && turn->track->channel == CLV_DEGREES)
        return clv_affine_place(scale, blend_vector(mix, CLV_ROTATION_SLOT, 0), translation);
    clv_quaternion rotation = clv_track_quaternion(turn);
    if (mix->share > 0)
        rotation =
            clv_slerp(rotation, clv_track_quaternion(&mix->to.at[CLV_ROTATION_SLOT]), mix->share);
    return clv_affine_pose(scale, rotation, translation);
}

static clv_affine assembled_to_parent(const clv_scene *scene, clv_node_id id, double time)
{
    const clv_scene_node *node = &scene->nodes.items[id];
    if (!clv_motion_places(node->motion))
        return node->def.transform;
    blend mix;
    seek_blend(scene, id, time, &mix);
    clv_affine pose = blend_placing(&mix);
    return clv_affine_compose(&node->def.transform, &pose);
}

clv_affine clv_node_to_parent(const clv_scene *scene, clv_node_id id, double time)
{
    const clv_node *node = &scene->nodes.items[id].def;
    clv_affine to_parent = assembled_to_parent(scene, id, time);
    double factor = clv_node_explodes(node) ? clv_explode_factor(scene, time) : 0;
    for (int row = 0; factor != 0 && row < 3; row++)
        to_parent.m[row][3] += factor * clv_component(node->explode, row);
    return to_parent;
}

void clv_node_weights(const clv_scene *scene, clv_node_id id, double time, float *weights,
                      uint32_t count)
{
    while (count && id != CLV_NONE && !clv_motion_has_weights(scene->nodes.items[id].motion))
        id = scene->nodes.items[id].parent;
    blend mix = {0};
    if (count && id != CLV_NONE)
        seek_blend(scene, id, time, &mix);
    for (uint32_t i = 0; i < count; i++)
        weights[i] = (float)blend_number(&mix, CLV_WEIGHTS_SLOT, i, 0);
}

// How long they last ------------------------------------------------------------------------------

static double last_change(const clv_scene *scene, bool loops_for_ever)
{
    double end = fmax(clv_explode_end(scene), 0);
    for (size_t id = 0; id < scene->nodes.count; id++) {
        const clv_scene_node *node = &scene->nodes.items[id];
        size_t own = node->motion ? lower_bound(node->motion, rank_of(0, 0)) : 0;
        for (size_t i = 0; i < own; i++)
            end = fmax(end, clv_track_end(&node->motion->tracks.items[i]->track));
        if (node->animator)
            end = fmax(end, clv_animator_end(node->animator, loops_for_ever));
    }
    return end;
}

double clv_scene_duration(const clv_scene *scene)
{
    return last_change(scene, false);
}

double clv_scene_motion_end(const clv_scene *scene)
{
    return last_change(scene, true);
}
