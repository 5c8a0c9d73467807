#include "scene/animation/clips.h"

#include "base/sized.h"
#include "scene/edit.h"

#include <float.h>
#include <inttypes.h>

static clv_scene_node *node_at(const clv_scene *scene, clv_node_id id)
{
    return &scene->nodes.items[id];
}

// Animators ---------------------------------------------------------------------------------------

void clv_animator_destroy(clv_context *context, clv_animator *animator)
{
    if (animator)
        clv_release(animator->list);
    clv_free(context, animator);
}

const clv_animator *clv_animator_above(const clv_scene *scene, clv_node_id id)
{
    clv_node_id above = node_at(scene, id)->animated_by;
    return above == CLV_NONE ? NULL : node_at(scene, above)->animator;
}

clv_node_id clv_node_animator(const clv_scene *scene, clv_node_id id)
{
    clv_node_id at = clv_node_exists(scene, id) ? id : CLV_NONE;
    while (at != CLV_NONE && !node_at(scene, at)->animator)
        at = clv_node_next(scene, at, id, node_at(scene, at)->may_hold_animator);
    return at;
}

static clv_animator *animator_for(const clv_scene *scene, clv_node_id id)
{
    id = clv_node_animator(scene, id);
    return id == CLV_NONE ? NULL : node_at(scene, id)->animator;
}

// The next node under `top` that has the same animator, or that starts another.
static clv_node_id next_animated(const clv_scene *scene, clv_node_id id, clv_node_id top)
{
    return clv_node_next(scene, id, top, id == top || !node_at(scene, id)->animator);
}

static void install(clv_scene *scene, clv_node_id top, clv_animator *animator)
{
    for (clv_node_id id = top; id != CLV_NONE; id = next_animated(scene, id, top))
        if (!node_at(scene, id)->animator)
            node_at(scene, id)->animated_by = top;
    node_at(scene, top)->animator = animator;
    for (clv_node_id id = top; id != CLV_NONE && !node_at(scene, id)->may_hold_animator;
         id = node_at(scene, id)->parent)
        node_at(scene, id)->may_hold_animator = true;
}

bool clv_node_copy_animator(clv_scene *scene, clv_node_id id, const clv_animator *original,
                            clv_error *error)
{
    clv_animator *animator = clv_alloc_copy(scene->context, original, 1, sizeof *original);
    if (!animator)
        return clv_fail_memory(error);
    clv_retain(animator->list);
    install(scene, id, animator);
    return true;
}

// Clips -------------------------------------------------------------------------------------------

static void free_list(clv_context *context, void *object)
{
    clv_clip_list *list = object;
    for (size_t i = 0; i < list->clips.count; i++)
        clv_free(context, list->clips.items[i].name);
    clv_array_free(context, &list->clips);
}

static void set_duration(clv_clip_list *list, uint32_t index, double duration)
{
    list->clips.items[index].duration = duration;
    if (list->clips.items[index].autoplay)
        list->autoplay_duration = CLV_MAX(list->autoplay_duration, duration);
}

static bool append(clv_context *context, clv_clip_list *list, clv_clip clip)
{
    if (!clv_array_reserve(context, &list->clips, list->clips.count + 1) ||
        !(clip.name = clv_string_copy(context, clip.name)))
        return false;
    uint32_t index = (uint32_t)list->clips.count++;
    list->clips.items[index] = clip;
    list->autoplay_end = clip.autoplay ? index + 1 : list->autoplay_end;
    set_duration(list, index, clip.duration);
    return true;
}

// Gives the animator a list that is its alone, or NULL when memory runs out.
static clv_clip_list *edit_list(clv_context *context, clv_animator *animator)
{
    const clv_clip_list *old = animator->list;
    if (old && clv_has_one_owner(old))
        return (clv_clip_list *)old;
    clv_clip_list *list = clv_shared_create(context, sizeof *list, free_list);
    bool ok = list != NULL;
    for (size_t i = 0; ok && old && i < old->clips.count; i++)
        ok = append(context, list, old->clips.items[i]);
    clv_release(ok ? old : list);
    animator->list = ok ? list : old;
    return ok ? list : NULL;
}

// Their tracks count the clips of an animator further up.
static bool check_new_animator(const clv_scene *scene, clv_node_id top, clv_error *error)
{
    for (clv_node_id id = top; id != CLV_NONE; id = next_animated(scene, id, top))
        if (!node_at(scene, id)->animator && clv_motion_has_clips(node_at(scene, id)->motion))
            return clv_fail(error, CLV_ERROR_ARGUMENT,
                            "node %" PRIu32 " is moved by the clips of node %" PRIu32
                            ": add the clip there",
                            id, node_at(scene, id)->animated_by);
    return true;
}

uint32_t clv_clip_add(clv_scene *scene, clv_node_id id, const clv_clip *clip, clv_error *error)
{
    clv_clip def = clv_clip_default();
    if (!clv_sized_read(clv_clip, &def, clip, error) ||
        !clv_check_id(scene, CLV_NODES, id, error) ||
        !clv_check_size("a clip's duration", def.duration, error))
        return CLV_NONE;
    clv_animator *animator = node_at(scene, id)->animator, *added = NULL;
    if (!animator && !check_new_animator(scene, id, error))
        return CLV_NONE;
    if (!animator) {
        const clv_animator fresh = {NULL, {clv_playback_default(), clv_playback_default(), 0}};
        animator = added = clv_alloc_copy(scene->context, &fresh, 1, sizeof fresh);
    }
    clv_clip_list *list = animator ? edit_list(scene->context, animator) : NULL;
    if (!list || !append(scene->context, list, def)) {
        clv_animator_destroy(scene->context, added);
        (void)clv_fail_memory(error);
        return CLV_NONE;
    }
    if (added)
        install(scene, id, added);
    return (uint32_t)list->clips.count - 1;
}

bool clv_clip_set_autoplay(clv_scene *scene, clv_node_id id, uint32_t clip)
{
    clv_clip_list *list = edit_list(scene->context, node_at(scene, id)->animator);
    if (!list)
        return false;
    list->clips.items[clip].autoplay = true;
    list->autoplay_end = CLV_MAX(list->autoplay_end, clip + 1);
    set_duration(list, clip, list->clips.items[clip].duration);
    return true;
}

bool clv_clip_lengthen(clv_scene *scene, clv_node_id id, uint32_t clip, double end)
{
    clv_animator *animator = node_at(scene, id)->animator;
    if (end <= animator->list->clips.items[clip].duration)
        return true;
    clv_clip_list *list = edit_list(scene->context, animator);
    if (list)
        set_duration(list, clip, CLV_MIN(end, FLT_MAX));
    return list != NULL;
}

uint32_t clv_clip_count(const clv_scene *scene, clv_node_id id)
{
    const clv_animator *animator = animator_for(scene, id);
    return animator ? (uint32_t)animator->list->clips.count : 0;
}

bool clv_clip_get(const clv_scene *scene, clv_node_id id, uint32_t index, clv_clip *clip)
{
    const clv_animator *animator = animator_for(scene, id);
    return animator && index < animator->list->clips.count &&
           clv_sized_write(clv_clip, clip, &animator->list->clips.items[index]);
}

uint32_t clv_clip_find(const clv_scene *scene, clv_node_id id, const char *name)
{
    const clv_animator *animator = name && *name ? animator_for(scene, id) : NULL;
    for (uint32_t i = 0; animator && i < animator->list->clips.count; i++)
        if (strcmp(animator->list->clips.items[i].name, name) == 0)
            return i;
    return CLV_NONE;
}

// Playing -----------------------------------------------------------------------------------------

static bool read_playback(const clv_clip_list *list, const clv_playback *given,
                          clv_playback *playback, clv_error *error)
{
    *playback = clv_playback_default();
    if (!clv_sized_read(clv_playback, playback, given, error) ||
        !clv_check_time(playback->time, error) || !clv_check_time(playback->start, error) ||
        !clv_check_range("speed", playback->speed, -FLT_MAX, FLT_MAX, error))
        return false;
    uint32_t clip = playback->clip;
    if (clip == CLV_NONE)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "the clip is CLV_NONE: its name was not found");
    return clip < list->clips.count || clip == CLV_AUTOPLAY || clip == CLV_REST_POSE ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "there is no clip %" PRIu32 ": the node has %zu",
                    clip, list->clips.count);
}

bool clv_node_blend(clv_scene *scene, clv_node_id id, const clv_playback *from,
                    const clv_playback *to, double share, clv_error *error)
{
    if (!clv_check_id(scene, CLV_NODES, id, error))
        return false;
    clv_animator *animator = animator_for(scene, id);
    if (!animator)
        return clv_fail(error, CLV_ERROR_ARGUMENT,
                        "node %" PRIu32 " \"%s\" has no clips, and nor has any under it", id,
                        node_at(scene, id)->def.name);
    clv_playing playing = {.share = share};
    if (!read_playback(animator->list, from, &playing.from, error) ||
        !read_playback(animator->list, to, &playing.to, error) ||
        !clv_check_range("share", share, 0, 1, error))
        return false;
    animator->playing = playing;
    return true;
}

bool clv_node_play(clv_scene *scene, clv_node_id id, const clv_playback *playback, clv_error *error)
{
    return clv_node_blend(scene, id, playback, NULL, 0, error);
}

bool clv_node_get_playback(const clv_scene *scene, clv_node_id id, clv_playback *from,
                           clv_playback *to, double *share)
{
    const clv_animator *animator = animator_for(scene, id);
    if (!animator || !clv_sized_write(clv_playback, from, &animator->playing.from) ||
        !clv_sized_write(clv_playback, to, &animator->playing.to))
        return false;
    if (share)
        *share = animator->playing.share;
    return true;
}

static double duration_of(const clv_clip_list *list, const clv_playback *playback)
{
    return playback->clip == CLV_REST_POSE  ? 0
           : playback->clip == CLV_AUTOPLAY ? list->autoplay_duration
                                            : list->clips.items[playback->clip].duration;
}

double clv_playback_time(const clv_clip_list *list, const clv_playback *playback, double time)
{
    time = playback->time + playback->speed * (time - playback->start);
    double duration = duration_of(list, playback);
    if (!playback->loop || duration == 0)
        return time;
    time = fmod(time, duration); // Exact, so the same everywhere.
    return time < 0 ? time + duration : time;
}

static double end_of(const clv_clip_list *list, const clv_playback *playback, bool loops_for_ever)
{
    double duration = duration_of(list, playback), speed = playback->speed;
    if (duration == 0 || speed == 0)
        return 0;
    if (playback->loop && loops_for_ever)
        return INFINITY;
    double end = playback->loop
                     ? duration / fabs(speed)
                     : playback->start + ((speed > 0 ? duration : 0) - playback->time) / speed;
    return clv_clamp(end, 0, FLT_MAX);
}

double clv_animator_end(const clv_animator *animator, bool loops_for_ever)
{
    const clv_playing *playing = &animator->playing;
    return fmax(playing->share < 1 ? end_of(animator->list, &playing->from, loops_for_ever) : 0,
                playing->share > 0 ? end_of(animator->list, &playing->to, loops_for_ever) : 0);
}
