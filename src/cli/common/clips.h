// The clips of all the inputs, and --animation.
#ifndef CLV_CLI_CLIPS_H
#define CLV_CLI_CLIPS_H

#include <cleave/cleave.h>

// The first node from `id` on that has clips of its own, or CLV_NONE.
clv_node_id cli_next_animator(const clv_scene *scene, clv_node_id id);

// What a word stands for in one model: a clip's name, or else its index, or "none" for
// CLV_REST_POSE. CLV_NONE if it is none of those.
uint32_t cli_find_clip(const clv_scene *scene, clv_node_id animator, const char *word);

// Plays it in each model that has it, at the time and speed that the model had. The others stand at
// rest. It is an error, which changes nothing, if none has it.
bool cli_play_clip(clv_scene *scene, const char *word, clv_error *error);

#endif
