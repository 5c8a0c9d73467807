// The baked shadow of a misc_model, and the probes that light the model itself.
//
// A probe is an unseen triangle with one texel of the lightmap. One is at the model's centre, and
// one at its top for a model that is half buried.
#include "import/map/map.h"

enum { MOST_SHADOW_TRIANGLES = 1 << 20 };

// Quake 3's compiler makes faces of a model. The other games draw it themselves, so it casts no
// shadow there, and mappers put lamps inside such models.
static bool wants_shadow(const clv_map *map, uint32_t entity)
{
    double usual = map->game == CLV_GAME_QUAKE_3;
    return *clv_map_model_name(map, entity) &&
           clv_map_number(&map->document, entity, "_shadow|_castshadows|_cs", usual) > 0;
}

bool clv_map_reserve_probes(clv_map *map)
{
    for (uint32_t entity = 0; map->is_lit && entity < map->document.entities.count; entity++) {
        if (!wants_shadow(map, entity))
            continue;
        map->properties[entity].first_probe = (uint32_t)map->vertices.count;
        for (int i = 0; i < CLV_PROBES; i++)
            if (!clv_map_push(map, charts, (clv_chart){(uint32_t)map->vertices.count, 1}) ||
                !clv_map_push(map, vertices, (clv_map_vertex){0}))
                return false;
    }
    return true;
}

static bool add_probes(clv_map *map, uint32_t entity, clv_box box)
{
    const clv_entity_properties *properties = &map->properties[entity];
    clv_scene *scene = map->load->scene;
    clv_vec3f positions[CLV_PROBES][3], normals[CLV_PROBES][3];
    clv_uv uvs[CLV_PROBES][3];
    clv_mesh_def def = clv_mesh_def_default();
    def.name = "unseen probes";
    def.origin = clv_box_centre(box);
    for (uint32_t i = 0; i < CLV_PROBES; i++) {
        const double *place = map->vertices.items[properties->first_probe + i].chart;
        for (int k = 0; k < 3; k++) {
            positions[i][k] =
                clv_narrow((clv_vec3){k == 1, k == 2, i * (box.max.z - def.origin.z)});
            normals[i][k] = (clv_vec3f){0, 0, 1};
            uvs[i][k] = (clv_uv){(float)place[0], (float)place[1]};
        }
        scene->nodes.items[properties->node].probes[i] = uvs[i][0];
    }
    def.vertex_count = 3 * CLV_PROBES;
    def.positions = (const float *)positions;
    def.normals = (const float *)normals;
    def.second_uvs = (const float *)uvs;
    clv_level_surface surface = {.mesh = clv_mesh_add(scene, &def, map->load->error),
                                 .flags = CLV_SURFACE_PROBE | CLV_SURFACE_LIT |
                                          CLV_SURFACE_BOTH_SIDES | CLV_SURFACE_NO_DIRT |
                                          properties->light_flags,
                                 .opacity = 1,
                                 .minimum = properties->minimum_light};
    return surface.mesh != CLV_NONE && clv_map_flat_texture(map, 255, &surface.texture) &&
           clv_map_add_level_surface(map, surface, properties->light_options);
}

static bool add_part(clv_map *map, uint32_t entity, clv_node_id id, const clv_affine *placement)
{
    const clv_scene *scene = map->load->scene;
    clv_material material = clv_material_default();
    clv_material_get(scene, clv_inherited_material(scene, id), &material);
    clv_surface_options options = map->properties[entity].light_options;
    options.model = entity;
    options.uv_set = material.texture.uv_set;
    options.placement = *placement;
    clv_level_surface surface = {.mesh = scene->nodes.items[id].def.mesh,
                                 .texture = material.texture.texture,
                                 .flags =
                                     CLV_SURFACE_PROP | CLV_SURFACE_SHADOWS |
                                     (material.alpha == CLV_ALPHA_CUTOUT ? CLV_SURFACE_CUTOUT : 0),
                                 .opacity = material.color.a * (1 - material.transmission)};
    bool has_holes = material.alpha != CLV_ALPHA_IGNORE && surface.texture != CLV_NONE &&
                     clv_scene_texture(scene, surface.texture);
    return material.blend != CLV_BLEND_OVER ||
           ((has_holes || clv_map_flat_texture(map, 255, &surface.texture)) &&
            clv_map_add_level_surface(map, surface, options));
}

static bool lies_in_map(clv_box box)
{
    return clv_length(box.min) < 2 * CLV_MAP_EXTENT && clv_length(box.max) < 2 * CLV_MAP_EXTENT;
}

bool clv_map_add_model_shadow(clv_map *map, uint32_t entity)
{
    const clv_scene *scene = map->load->scene;
    clv_node_id holder = map->properties[entity].node;
    clv_affine level = clv_node_to_world(scene, map->load->node, 0), to_level;
    if (map->properties[entity].first_probe == CLV_NONE || !clv_affine_invert(&level, &to_level))
        return true;
    clv_box whole = clv_box_empty();
    for (clv_node_id id = holder; id != CLV_NONE && map->shadow_triangles <= MOST_SHADOW_TRIANGLES;
         id = clv_node_next(scene, id, holder, scene->nodes.items[id].def.visible)) {
        const clv_node *node = &scene->nodes.items[id].def;
        const clv_mesh *mesh =
            node->visible && clv_node_shows_mesh(node) ? clv_scene_mesh(scene, node->mesh) : NULL;
        if (!mesh || !clv_mesh_is_compiled(mesh) || !mesh->primitive_count)
            continue;
        clv_affine to_world = clv_node_to_world(scene, id, 0);
        clv_affine placement = clv_affine_compose(&to_level, &to_world);
        clv_box box = clv_map_box(&placement, mesh->bounds);
        if (!lies_in_map(box))
            continue;
        whole = clv_box_union(whole, box);
        map->shadow_triangles += mesh->primitive_count;
        if (!(map->shadow_triangles <= MOST_SHADOW_TRIANGLES
                  ? add_part(map, entity, id, &placement)
                  : clv_load_warn(map->load, CLV_WARN_BAD_LIGHT,
                                  "from entity %u on, models cast no shadow: they pass the limit "
                                  "of %d triangles",
                                  entity, MOST_SHADOW_TRIANGLES)))
            return false;
    }
    return !lies_in_map(whole) || add_probes(map, entity, whole);
}
