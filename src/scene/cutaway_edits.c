// Adding and changing cutaways.
#include "base/sized.h"
#include "scene/checks.h"
#include "scene/extent.h"
#include "scene/pattern.h"

#include <float.h>

enum { HATCHES_A_DIAGONAL = 140 };

static bool store(clv_scene *scene, uint32_t id, const clv_cutaway *cutaway, clv_error *error)
{
    clv_cutaway def =
        cutaway && id < scene->cutaway_count ? scene->cutaways[id] : clv_cutaway_default();
    if (!clv_sized_read(clv_cutaway, &def, cutaway, error) ||
        !clv_check_range("plane_count", def.plane_count, 0, CLV_MAX_CUTAWAY_PLANES, error) ||
        !clv_check_size("hatch_spacing", fabs(def.hatch_spacing), error))
        return false;
    for (uint32_t i = 0; i < def.plane_count; i++)
        if (!clv_check_direction("a plane's normal", def.kept[i].normal, error) ||
            !clv_check_range("a plane's offset", def.kept[i].offset, -FLT_MAX, FLT_MAX, error))
            return false;
    if (def.hatch_spacing < 0)
        def.hatch_spacing =
            clv_box_diagonal(clv_scene_extent(scene, (clv_scope){0})) / HATCHES_A_DIAGONAL;
    scene->cutaways[id] = def;
    return true;
}

static bool check_id(const clv_scene *scene, uint32_t id, clv_error *error)
{
    return id < scene->cutaway_count ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "there is no cutaway %u", id);
}

uint32_t clv_cutaway_add(clv_scene *scene, const clv_cutaway *cutaway, clv_error *error)
{
    bool has_room =
        scene->cutaway_count < CLV_MAX_CUTAWAYS ||
        clv_fail(error, CLV_ERROR_LIMIT, "past the limit of %d sections", CLV_MAX_CUTAWAYS);
    return has_room && store(scene, scene->cutaway_count, cutaway, error) ? scene->cutaway_count++
                                                                          : CLV_NONE;
}

bool clv_cutaway_get(const clv_scene *scene, uint32_t id, clv_cutaway *cutaway)
{
    return id < scene->cutaway_count && clv_sized_write(clv_cutaway, cutaway, &scene->cutaways[id]);
}

bool clv_cutaway_set(clv_scene *scene, uint32_t id, const clv_cutaway *cutaway, clv_error *error)
{
    return check_id(scene, id, error) && store(scene, id, cutaway, error);
}

bool clv_cutaway_select(clv_scene *scene, uint32_t id, const char *pattern, clv_error *error)
{
    bool *selected =
        check_id(scene, id, error)
            ? clv_select_meshes(scene, CLV_ROOT, (const char *[]){pattern, NULL}, error)
            : NULL;
    if (!selected)
        return false;
    scene->cutaways[id].everywhere = false;
    for (size_t node = 0; node < scene->nodes.count; node++)
        scene->nodes.items[node].def.cutaways |= (uint32_t)selected[node] << id;
    clv_free(scene->context, selected);
    return true;
}
