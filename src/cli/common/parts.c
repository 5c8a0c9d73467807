#include "cli/common/parts.h"

#include "cli/common/message.h"

#include <stdlib.h>

// The factors are spread over all the frames or, with just one, a second apart from time 0.
bool cli_explode(clv_scene *scene, const cli_options *options, clv_error *error)
{
    const cli_factors *factors = &options->explode;
    clv_explode_key keys[CLI_MAX_FACTORS];
    for (int i = 0; i < factors->count; i++) {
        double frame = i ? (options->frames - 1.0) * i / (factors->count - 1) : 0;
        keys[i] = (clv_explode_key){options->frames > 1 ? options->time + frame / options->fps : i,
                                    factors->values[i]};
    }
    return !factors->count || clv_scene_explode(scene, keys, (uint32_t)factors->count, error) ||
           cli_fail(error, "--explode: %s", error->message);
}

void cli_style_cutaway(const cli_options *options, clv_cutaway *cutaway)
{
    cutaway->capped &= !options->no_caps;
    if (options->hatch_spacing > 0)
        cutaway->hatch_spacing = options->hatch_spacing;
    else if (options->hatch && cutaway->hatch_spacing == 0)
        cutaway->hatch_spacing = -1;
}

static bool add_section(clv_scene *scene, const char *rule, clv_error *error)
{
    const char *colon = strrchr(rule, ':');
    clv_cutaway cutaway = clv_cutaway_default();
    if (!clv_cutaway_parse(scene, colon ? colon + 1 : rule, &cutaway, error))
        return false;
    uint32_t id = clv_cutaway_add(scene, &cutaway, error);
    if (id == CLV_NONE || !colon)
        return id != CLV_NONE;
    char *pattern = strndup(rule, (size_t)(colon - rule));
    bool ok = pattern ? clv_cutaway_select(scene, id, pattern, error) : cli_fail_memory(error);
    free(pattern);
    return ok;
}

static bool add_sections(clv_scene *scene, const cli_options *options, clv_error *error)
{
    for (size_t i = 0; i < options->sections.count; i++)
        if (!add_section(scene, options->sections.items[i], error))
            return cli_fail(error, "--section: %s", error->message);
    clv_cutaway cutaway = clv_cutaway_default();
    for (uint32_t id = 0; clv_cutaway_get(scene, id, &cutaway); id++) {
        cli_style_cutaway(options, &cutaway);
        if (!clv_cutaway_set(scene, id, &cutaway, error))
            return false;
    }
    return true;
}

bool cli_show_inside(clv_scene *scene, const cli_options *options, clv_error *error)
{
    return (!options->only.count ||
            clv_scene_show_only(scene, CLV_ROOT, options->only.items, error)) &&
           (!options->hidden.count ||
            clv_scene_hide(scene, CLV_ROOT, options->hidden.items, error)) &&
           cli_explode(scene, options, error) && add_sections(scene, options, error);
}
