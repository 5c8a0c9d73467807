// The globs that choose parts by their names and paths.
#ifndef CLV_SCENE_PATTERN_H
#define CLV_SCENE_PATTERN_H

#include "scene/scene.h"
#include "scene/words.h"

#include <locale.h>

// Names are UTF-8, whatever the program's locale. Free the result, unless it is 0.
static inline locale_t clv_utf8_locale(void)
{
    return newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

typedef struct clv_pattern {
    const clv_scene *scene;
    const char *text;
    bool *matches_path; // By node, or NULL if the text cannot be a path.
    locale_t utf8, earlier_locale;
} clv_pattern;

// The thread's locale is the pattern's until it is closed. Close it whether this succeeds or not.
bool clv_pattern_open(clv_pattern *pattern, const clv_scene *scene, const char *text,
                      clv_error *error);
void clv_pattern_close(clv_pattern *pattern);

// NULL matches nothing.
bool clv_pattern_matches(const clv_pattern *pattern, const char *name);

// By the node's name, its path, or the path of the file that it holds.
bool clv_pattern_matches_node(const clv_pattern *pattern, clv_node_id id);

// Gives, by node, whether any of `patterns` selects its mesh, as <cleave/parts.h> says. Only `top`
// and its descendants are tried. The caller frees the result, which is NULL on failure.
bool *clv_select_meshes(clv_scene *scene, clv_node_id top, const char *const *patterns,
                        clv_error *error);

#endif
