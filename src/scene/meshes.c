// Adding, updating and removing a scene's meshes.
#include "base/sized.h"
#include "scene/dynamic.h"
#include "scene/edit.h"
#include "scene/level.h"
#include "scene/notes.h"

#include <inttypes.h>

clv_mesh_id clv_scene_adopt_mesh(clv_scene *scene, const clv_mesh *mesh, clv_error *error)
{
    return clv_assets_add(scene->context, &scene->meshes, &scene->names[CLV_MESHES], mesh->name,
                          mesh, error);
}

bool clv_warn_of_dropped(clv_scene *scene, const clv_mesh *mesh, uint32_t count, clv_error *error)
{
    static const char *const nouns[] = {"face", "line", "point", "sprite"};
    if (!count)
        return true;
    if (mesh->dynamic) // With no number in it, frame after frame gives one warning.
        return clv_scene_warn(scene, error, CLV_WARN_BAD_GEOMETRY,
                              "mesh \"%s\": dropped %ss with a coordinate that is not finite",
                              mesh->name, nouns[mesh->topology]);
    return clv_scene_warn(scene, error, CLV_WARN_BAD_GEOMETRY,
                          "mesh %" PRIu32 " \"%s\": dropped %" PRIu32
                          " %s%s with a coordinate that is not finite",
                          clv_scene_count(scene, CLV_MESHES), mesh->name, count,
                          nouns[mesh->topology], count == 1 ? "" : "s");
}

// `earlier` is the mesh that it will replace, or NULL. The caller releases the result.
static clv_mesh *make_mesh(clv_scene *scene, const clv_mesh_def *given, const clv_mesh *earlier,
                           clv_error *error)
{
    clv_mesh_def def = clv_mesh_def_default();
    if (!clv_sized_read(clv_mesh_def, &def, given, error))
        return NULL;
    if (earlier && !def.name)
        def.name = earlier->name;
    uint32_t dropped;
    clv_mesh *mesh = clv_mesh_build(scene->context, &def, &dropped, error);
    if (mesh &&
        (!(def.dynamic || earlier || mesh->deformation) ||
         clv_mesh_make_dynamic(scene->context, mesh, earlier) || clv_fail_memory(error)) &&
        clv_warn_of_dropped(scene, mesh, dropped, error))
        return mesh;
    clv_release(mesh);
    return NULL;
}

clv_mesh_id clv_mesh_add(clv_scene *scene, const clv_mesh_def *def, clv_error *error)
{
    const clv_mesh *mesh = make_mesh(scene, def, NULL, error);
    clv_mesh_id id = mesh ? clv_scene_adopt_mesh(scene, mesh, error) : CLV_NONE;
    clv_release(mesh);
    return id;
}

bool clv_mesh_update(clv_scene *scene, clv_mesh_id id, const clv_mesh_def *def, clv_error *error)
{
    if (!clv_check_id(scene, CLV_MESHES, id, error))
        return false;
    const clv_mesh *earlier = clv_scene_mesh(scene, id);
    if (!earlier->dynamic)
        return clv_fail(error, CLV_ERROR_STATE,
                        "mesh %" PRIu32 " cannot be updated, since it was not added as dynamic",
                        id);
    const clv_mesh *mesh = make_mesh(scene, def, earlier, error);
    bool replaced = mesh && clv_scene_replace_mesh(scene, id, mesh, error);
    clv_release(mesh);
    return replaced;
}

static clv_node_id node_that_draws(const clv_scene *scene, clv_mesh_id mesh)
{
    clv_node_id id = 0;
    while (scene->nodes.items[id].def.mesh != mesh)
        id++;
    return id;
}

bool clv_mesh_remove(clv_scene *scene, clv_mesh_id id, clv_error *error)
{
    if (!clv_check_id(scene, CLV_MESHES, id, error))
        return false;
    clv_asset *asset = clv_assets_find(&scene->meshes, id);
    if (asset->uses)
        return clv_fail(error, CLV_ERROR_STATE,
                        "mesh %" PRIu32 " is in use: node %" PRIu32 " draws it", id,
                        node_that_draws(scene, id));
    if (!clv_check_unused_by_levels(scene, CLV_MESHES, id, error))
        return false;
    clv_assets_remove(scene->context, &scene->meshes, &scene->names[CLV_MESHES], asset);
    return true;
}
