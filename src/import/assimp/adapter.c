// Every format that has no reader of its own: Assimp's nodes, cameras and lights.
#include "import/assimp/adapter.h"

#include "base/maths.h"
#include "import/assimp/animation.h"
#include "import/assimp/client.h"
#include "import/assimp/declared_images.h"
#include "import/assimp/ending.h"
#include "import/assimp/supplement.h"
#include "import/cache.h"
#include "import/conversions.h"
#include "import/formats.h"
#include "import/lighting.h"
#include "import/text.h"
#include "scene/words.h"

#include <assimp/light.h> // For its constants alone.

// Where a mesh's parts are.
typedef struct made_mesh {
    bool is_made;
    size_t first, count;
} made_mesh;

typedef struct adapter {
    clv_load *load;
    const clv_assimp_model *model;
    clv_assimp_material *materials; // With one more, for a mesh whose own does not exist.
    made_mesh *meshes;
    clv_submeshes parts, node_parts;
    clv_index nodes; // In the model's order. Cameras and lights find theirs by name.
    clv_mesh_builder builder;
    clv_texture_batch textures;
    clv_assimp_rig rig;
} adapter;

static bool make_mesh(adapter *a, const clv_assimp_mesh *mesh, made_mesh *made)
{
    clv_assimp_material *material =
        &a->materials[CLV_MIN(mesh->material, a->model->materials.count)];
    clv_mesh_builder_clear(&a->builder);
    *made = (made_mesh){.is_made = true, .first = a->parts.count};
    bool ok = (material->is_made || clv_assimp_add_material(a->load, a->model, mesh->material,
                                                            &a->textures, material)) &&
              clv_assimp_read_mesh(a->load, mesh, material, &a->builder) &&
              clv_assimp_read_deformation(a->load, a->model, mesh, &a->builder) &&
              clv_mesh_builder_finish(a->load, &a->builder, mesh->name, material->id, &a->parts);
    made->count = a->parts.count - made->first;
    return ok;
}

static bool gather_parts(adapter *a, const clv_assimp_node *node)
{
    a->node_parts.count = 0;
    for (size_t i = 0; i < node->mesh_count; i++) {
        made_mesh *made = &a->meshes[node->meshes[i]];
        if (!made->is_made && !make_mesh(a, &a->model->meshes.items[node->meshes[i]], made))
            return false;
        for (size_t part = made->first; part < made->first + made->count; part++)
            if (!clv_array_push(a->load->context, &a->node_parts, a->parts.items[part]))
                return clv_fail_memory(a->load->error);
    }
    return true;
}

// The parts are drawn by the node itself, or else by its first children.
static bool list_deformed(adapter *a, const clv_assimp_node *node, clv_node_id holder)
{
    const clv_scene_node *nodes = a->load->scene->nodes.items;
    clv_node_id id = a->node_parts.count == 1 ? holder : nodes[holder].first_child;
    for (size_t i = 0; i < node->mesh_count; i++) {
        const clv_assimp_mesh *mesh = &a->model->meshes.items[node->meshes[i]];
        for (size_t part = 0; part < a->meshes[node->meshes[i]].count; part++) {
            if ((mesh->bones.count || mesh->targets.count) &&
                !clv_array_push(a->load->context, &a->rig.deformed,
                                (clv_assimp_deformed){id, mesh, holder}))
                return clv_fail_memory(a->load->error);
            id = nodes[id].next_sibling;
        }
    }
    return true;
}

static bool add_node(adapter *a, const clv_assimp_node *source)
{
    clv_assimp_node shown = *source, *node = &shown;
    if (shown.visibility & CLV_WIRE_HIDDEN)
        shown.mesh_count = 0;
    clv_node def = clv_node_default();
    def.name = node->name;
    def.transform = *node->transform;
    if (!gather_parts(a, node))
        return false;
    clv_node_id parent =
        node->parent < a->nodes.ids.count ? a->nodes.ids.items[node->parent] : a->load->node;
    clv_node_id id =
        clv_add_model_node(a->load, parent, def, a->node_parts.items, a->node_parts.count);
    return id != CLV_NONE && list_deformed(a, node, id) &&
           (clv_index_add(a->load->context, &a->nodes, def.name, id) ||
            clv_fail_memory(a->load->error));
}

static clv_node_id node_called(const adapter *a, const char *name)
{
    uint32_t found = a->model->places_from_root ? 0 : clv_index_find(&a->nodes, name);
    return found < a->nodes.ids.count ? a->nodes.ids.items[found] : a->load->node;
}

static bool add_camera(adapter *a, const clv_record *record)
{
    const clv_wire_camera *source = record->body;
    clv_camera camera = clv_camera_default();
    camera.name = record->name;
    camera.node = node_called(a, camera.name);
    camera.eye = source->position;
    camera.target = clv_add(camera.eye, source->look_at);
    camera.up = source->up;
    double aspect = source->aspect > 0 ? source->aspect : 1;
    double half_across = clv_clamp(source->horizontal_fov * 90.0 / CLV_PI, 0, 89);
    if (half_across > 0.5) // Less is what Assimp leaves of a lens that it did not read.
        camera.fov = 2 * clv_atan2_degrees(clv_tan_degrees(half_across), aspect);
    if (source->orthographic_width > 0)
        camera.ortho = 2 * source->orthographic_width / aspect;
    return clv_add_model_camera(a->load, camera);
}

static bool add_light(adapter *a, const clv_record *record)
{
    const clv_wire_light *source = record->body;
    uint32_t holder = clv_index_find(&a->nodes, record->name);
    if (holder < a->model->nodes.count &&
        a->model->nodes.items[holder].visibility & CLV_WIRE_HIDDEN)
        return true;
    clv_light light = clv_light_default();
    light.name = record->name;
    light.node = node_called(a, light.name);
    light.type = record->index == aiLightSource_AMBIENT       ? CLV_AMBIENT
                 : record->index == aiLightSource_DIRECTIONAL ? CLV_DIRECTIONAL
                 : record->index == aiLightSource_SPOT        ? CLV_SPOT
                                                              : CLV_POINT;
    light.position = source->position;
    light.direction = source->direction;
    light.angle = (float)clv_clamp(source->outer_cone * 90.0 / CLV_PI, 0, 90);
    light.inner_angle = (float)clv_clamp(source->inner_cone * 90.0 / CLV_PI, 0, light.angle);
    return clv_add_model_light(a->load, light,
                               light.type == CLV_AMBIENT ? source->ambient : source->diffuse);
}

static bool adapt(adapter *a)
{
    clv_load *load = a->load;
    const clv_assimp_model *model = a->model;
    // For a file without meshes Assimp may make one up, of the bones.
    if (model->summary.is_incomplete)
        return clv_fail(load->error, CLV_ERROR_FORMAT,
                        "there is nothing to draw: it has no meshes");
    a->materials = clv_alloc_zero(load->context, model->materials.count + 1, sizeof *a->materials);
    a->meshes = clv_alloc_zero(load->context, model->meshes.count, sizeof *a->meshes);
    if (!a->materials || !a->meshes)
        return clv_fail_memory(load->error);
    a->materials[model->materials.count] = (clv_assimp_material){.is_made = true, .id = CLV_NONE};
    clv_light_id first_light = clv_scene_count(load->scene, CLV_LIGHTS);
    bool ok = clv_assimp_note_images(load, model);
    for (size_t i = 0; ok && i < model->nodes.count; i++)
        ok = add_node(a, &model->nodes.items[i]);
    for (size_t i = 0; ok && i < model->cameras.count; i++)
        ok = add_camera(a, &model->cameras.items[i]);
    for (size_t i = 0; ok && i < model->lights.count; i++)
        ok = add_light(a, &model->lights.items[i]);
    return ok && clv_assimp_bind(&a->rig) && clv_assimp_animate(&a->rig) &&
           clv_set_auto_exposure(load, first_light) && clv_texture_batch_finish(load, &a->textures);
}

bool clv_assimp_adapt(clv_load *load, const clv_assimp_model *model)
{
    adapter a = {.load = load, .model = model, .rig = {load, model, &a.nodes, {0}}};
    bool ok = adapt(&a);
    clv_free(load->context, a.materials);
    clv_free(load->context, a.meshes);
    clv_array_free(load->context, &a.parts);
    clv_array_free(load->context, &a.node_parts);
    clv_array_free(load->context, &a.rig.deformed);
    clv_index_free(load->context, &a.nodes);
    clv_mesh_builder_free(load->context, &a.builder);
    clv_texture_batch_free(load->context, &a.textures);
    return ok;
}

bool clv_read_with_assimp(clv_load *load, clv_bytes file)
{
    clv_assimp assimp = {0};
    const char *extension = clv_path_extension(load->path);
    if (!clv_check_needs_no_conversion(extension, file, load->error) ||
        !clv_check_ending(extension, file, load->error))
        return false;
    if (clv_same_word(extension, "dae"))
        clv_prepare_collada(file);
    bool ok = clv_assimp_read_input(load, file, &assimp);
    if (!ok)
        clv_suggest_conversion(extension, file, load->error);
    ok = ok && clv_note_declared_images(load, extension, file) &&
         clv_assimp_supplement(load, extension, file, &assimp.model) &&
         clv_assimp_adapt(load, &assimp.model) &&
         (assimp.model.summary.animation_count || clv_warn_of_lost_animation(load, file));
    clv_assimp_close(&assimp);
    return ok;
}
