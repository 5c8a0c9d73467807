#include "cli/common/clips.h"

#include "cli/common/message.h"

#include <stdlib.h>

static const char rest_pose[] = "none";

clv_node_id cli_next_animator(const clv_scene *scene, clv_node_id id)
{
    for (; id < clv_scene_count(scene, CLV_NODES); id++)
        if (clv_node_animator(scene, id) == id)
            return id;
    return CLV_NONE;
}

uint32_t cli_find_clip(const clv_scene *scene, clv_node_id animator, const char *word)
{
    uint32_t named = clv_clip_find(scene, animator, word);
    if (named != CLV_NONE)
        return named;
    if (strcmp(word, rest_pose) == 0)
        return CLV_REST_POSE;
    bool is_number = *word && !word[strspn(word, "0123456789")];
    unsigned long long index = is_number ? strtoull(word, NULL, 10) : CLV_NONE;
    return index < clv_clip_count(scene, animator) ? (uint32_t)index : CLV_NONE;
}

static bool fail_to_find(const clv_scene *scene, const char *word, clv_error *error)
{
    enum { MOST_NAMED = 12 };
    clv_node_id first = cli_next_animator(scene, 0);
    if (first == CLV_NONE)
        return cli_fail(error, "--animation: there is no clip '%s': the input has none", word);
    char names[sizeof error->message] = "";
    clv_clip clip = clv_clip_default();
    for (uint32_t i = 0; i < MOST_NAMED && clv_clip_get(scene, first, i, &clip); i++)
        cli_append(names, sizeof names, *clip.name ? "%s%u '%.60s'" : "%s%u", i ? ", " : "", i,
                   clip.name);
    bool has_more = clv_clip_count(scene, first) > MOST_NAMED ||
                    cli_next_animator(scene, first + 1) != CLV_NONE;
    return cli_fail(error, "--animation: there is no clip '%s'; the clips are %s%s", word, names,
                    has_more ? ", and more that 'cleave info' lists" : "");
}

bool cli_play_clip(clv_scene *scene, const char *word, clv_error *error)
{
    clv_node_id id = cli_next_animator(scene, 0);
    while (id != CLV_NONE && cli_find_clip(scene, id, word) == CLV_NONE)
        id = cli_next_animator(scene, id + 1);
    if (id == CLV_NONE)
        return strcmp(word, rest_pose) == 0 || fail_to_find(scene, word, error);
    for (id = cli_next_animator(scene, 0); id != CLV_NONE; id = cli_next_animator(scene, id + 1)) {
        clv_playback playback = clv_playback_default();
        clv_node_get_playback(scene, id, &playback, NULL, NULL);
        uint32_t clip = cli_find_clip(scene, id, word);
        playback.clip = clip == CLV_NONE ? CLV_REST_POSE : clip;
        if (!clv_node_play(scene, id, &playback, error))
            return false;
    }
    return true;
}
