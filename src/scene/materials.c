// Adding and changing materials.
#include "base/sized.h"
#include "scene/edit.h"

static bool check_sampler(const clv_scene *scene, const char *what, const clv_sampler *sampler,
                          clv_error *error)
{
    if (clv_check_id_or_none(scene, CLV_TEXTURES, sampler->texture, error) &&
        clv_check_enum("wrap_u", sampler->wrap_u, CLV_WRAP_MIRROR, error) &&
        clv_check_enum("wrap_v", sampler->wrap_v, CLV_WRAP_MIRROR, error) &&
        clv_check_enum("filter", sampler->filter, CLV_FILTER_TRILINEAR, error) &&
        clv_check_range("uv_set", sampler->uv_set, 0, 1, error))
        return true;
    clv_error_prefix(error, "%s", what);
    return false;
}

static bool check_transform(clv_slot slot, const clv_texture_ref *ref, clv_error *error)
{
    for (int i = 0; i < 6; i++)
        if (!isfinite(ref->transform[i / 3][i % 3]))
            return clv_fail(error, CLV_ERROR_ARGUMENT, "%s: the transform must be finite",
                            clv_slot_name(slot));
    return true;
}

static bool check_channels(const char *what, clv_color color, float most, clv_error *error)
{
    return clv_check_range(what, color.r, 0, most, error) &&
           clv_check_range(what, color.g, 0, most, error) &&
           clv_check_range(what, color.b, 0, most, error);
}

static bool check_surface(const clv_material *def, clv_error *error)
{
    if (def->ior > 0 && def->ior < 1)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "ior must be 0, or 1 or more, not %g", def->ior);
    for (clv_slot slot = CLV_COLOR_SLOT_COUNT; slot < CLV_SLOT_COUNT; slot++)
        if (!check_transform(slot, clv_material_texture_ref(def, slot), error))
            return false;
#define NUMBER(member, tag, value, least, most)                                                    \
    clv_check_range(#member, def->member, least, most, error) &&
#define COLOR(member, tag, grey, most) check_channels(#member, def->member, most, error) &&
    return CLV_MATERIAL_NUMBERS(NUMBER) CLV_MATERIAL_COLORS(COLOR) true;
}

static bool check_material(const clv_scene *scene, const clv_material *def, clv_error *error)
{
    for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++)
        if (!check_sampler(scene, clv_slot_name(slot), clv_material_sampler(def, slot), error))
            return false;
    clv_color emissive = {def->emissive.r, def->emissive.g, def->emissive.b, 1};
    return clv_check_range("opacity", def->color.a, 0, 1, error) &&
           clv_check_color("color", def->color, error) &&
           clv_check_color("emissive", emissive, error) &&
           clv_check_enum("alpha", def->alpha, CLV_ALPHA_IGNORE, error) &&
           clv_check_size("cutoff", def->cutoff, error) &&
           clv_check_enum("blend", def->blend, CLV_BLEND_MULTIPLY, error) &&
           check_surface(def, error) &&
           clv_check_enum("edges", def->edges, CLV_EDGES_AUTO, error) &&
           clv_check_size("edge_width", def->edge_width, error) &&
           clv_check_color("edge_color", def->edge_color, error) &&
           clv_check_enum("depth_write", def->depth_write, CLV_OFF, error) &&
           clv_check_id_or_none(scene, CLV_MATERIALS, def->back, error);
}

static bool store(clv_scene *scene, clv_material_id id, const clv_material *material,
                  clv_error *error)
{
    clv_material def = material && id < scene->materials.count ? scene->materials.items[id]
                                                               : clv_material_default();
    return clv_sized_read(clv_material, &def, material, error) &&
           check_material(scene, &def, error) &&
           clv_scene_store(scene, CLV_MATERIALS, &scene->materials, id, def, error);
}

clv_material_id clv_material_add(clv_scene *scene, const clv_material *material, clv_error *error)
{
    clv_material_id id = clv_scene_count(scene, CLV_MATERIALS);
    return store(scene, id, material, error) ? id : CLV_NONE;
}

bool clv_material_get(const clv_scene *scene, clv_material_id id, clv_material *material)
{
    return id < scene->materials.count &&
           clv_sized_write(clv_material, material, &scene->materials.items[id]);
}

bool clv_material_set(clv_scene *scene, clv_material_id id, const clv_material *material,
                      clv_error *error)
{
    return clv_check_id(scene, CLV_MATERIALS, id, error) && store(scene, id, material, error);
}
