// The clip that a node's model plays.
#include "import/json/reader.h"

#include <limits.h>

// A name or an index. False stands for the rest pose.
static bool read_clip(const clv_scene *scene, clv_json at, clv_node_id model, uint32_t *clip)
{
    uint32_t count = clv_clip_count(scene, model);
    if (json_is_false(at.value)) {
        *clip = CLV_REST_POSE;
    } else if (json_is_number(at.value)) {
        int index = 0;
        if (!clv_json_int(at, 0, (int)CLV_MIN(count - 1, INT_MAX), &index))
            return false;
        *clip = (uint32_t)index;
    } else if (json_is_string(at.value)) {
        *clip = clv_clip_find(scene, model, json_string_value(at.value));
        if (*clip == CLV_NONE)
            return clv_json_fail(&at, "the model has no clip \"%s\"; 'cleave info' lists them",
                                 json_string_value(at.value));
    } else if (at.value) {
        return clv_json_expected(&at, "a clip's name or index");
    }
    return true;
}

// `own_key` is one more that the object may have.
static bool read_playback(const clv_scene *scene, const clv_json *at, clv_node_id model,
                          const char *own_key, clv_playback *playback)
{
    const char *const keys[] = {"clip", "time", "start", "speed", "loop", own_key, NULL};
    if (!json_is_object(at->value))
        return read_clip(scene, *at, model, &playback->clip);
    return clv_json_object(*at, keys) &&
           read_clip(scene, clv_json_member(at, "clip"), model, &playback->clip) &&
           clv_json_number(clv_json_member(at, "time"), &playback->time) &&
           clv_json_number(clv_json_member(at, "start"), &playback->start) &&
           clv_json_number(clv_json_member(at, "speed"), &playback->speed) &&
           clv_json_bool(clv_json_member(at, "loop"), &playback->loop);
}

bool clv_json_read_playback(clv_json_reader *reader, const clv_json *object, clv_node_id model)
{
    clv_json at = clv_json_member(object, "animation");
    if (!at.value)
        return true;
    if (!clv_clip_count(reader->scene, model))
        return clv_json_warn(&at, CLV_WARN_NO_EFFECT, "needs a \"model\" that has clips");
    clv_playback from = clv_playback_default();
    if (!read_playback(reader->scene, &at, model, "blend", &from))
        return false;
    clv_json blend = clv_json_member(&at, "blend");
    clv_playback to = from;
    float share = blend.value ? 0.5F : 0;
    return read_playback(reader->scene, &blend, model, "share", &to) &&
           clv_json_float(clv_json_member(&blend, "share"), 0, 1, &share) &&
           clv_json_check(&at,
                          clv_node_blend(reader->scene, model, &from, &to, share, reader->error));
}
