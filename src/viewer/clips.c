#include "viewer/clips.h"

#include "cli/common/clips.h"

// A step is a value of --animation, so that the printed command gives the same picture. Clips are
// counted in the model that has the most, and every model plays the one of its own with that index.
static clv_node_id model_with_most_clips(const clv_scene *scene)
{
    clv_node_id best = CLV_NONE;
    for (clv_node_id id = cli_next_animator(scene, 0); id != CLV_NONE;
         id = cli_next_animator(scene, id + 1))
        if (clv_clip_count(scene, id) > clv_clip_count(scene, best))
            best = id;
    return best;
}

// The rest pose is at `count`.
static uint32_t place_in_cycle(const clv_scene *scene, clv_node_id model, uint32_t count)
{
    clv_playback playback = clv_playback_default();
    clv_node_get_playback(scene, model, &playback, NULL, NULL);
    return playback.clip < count ? playback.clip : count;
}

// A clip's name, unless that would mean another.
static void spell(const clv_scene *scene, clv_node_id model, uint32_t index, char *word,
                  size_t size)
{
    clv_clip clip = clv_clip_default();
    bool exists = clv_clip_get(scene, model, index, &clip);
    snprintf(word, size, "%s", exists ? clip.name : "none");
    bool is_alone = cli_next_animator(scene, cli_next_animator(scene, 0) + 1) == CLV_NONE;
    if (exists && !(is_alone && cli_find_clip(scene, model, word) == index))
        snprintf(word, size, "%u", index);
}

void clips_cycle(view_state *self, int step)
{
    clv_node_id model = model_with_most_clips(self->scene);
    if (model == CLV_NONE) {
        view_state_notify(self, "there are no clips");
        return;
    }
    uint32_t count = clv_clip_count(self->scene, model);
    uint32_t index =
        (place_in_cycle(self->scene, model, count) + (step > 0 ? 1 : count)) % (count + 1);
    spell(self->scene, model, index, self->clip, sizeof self->clip);
    clv_error error;
    if (!cli_play_clip(self->scene, self->clip, &error)) {
        view_state_notify(self, "%.200s", error.message);
        return;
    }
    self->played = 0;
    self->playing = self->options.frames > 1 || clv_scene_duration(self->scene) > 0;
    self->character.resting = false;
    view_state_invalidate(self, STALE_PICTURE);
    clv_clip clip = clv_clip_default();
    if (clv_clip_get(self->scene, model, index, &clip))
        view_state_notify(self, "clip %u%s%.150s, %g s", index, *clip.name ? ": " : "", clip.name,
                          clip.duration);
    else
        view_state_notify(self, "the rest pose");
}
