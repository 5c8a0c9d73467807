// Adding the map's polygons to the scene: a node for each model, and under it one for each surface.
#include "base/sort.h"
#include "import/map/map.h"

#include <stdio.h>

typedef struct model_adder {
    clv_map *map;
    uint32_t *order;            // The polygons, by surface.
    clv_material_id *materials; // The latest of each texture that has polygons.
    clv_node_id parent;         // The current model's node.
    clv_vec3 origin;            // Its centre.
    CLV_ARRAY(clv_vec3f) positions;
    CLV_ARRAY(clv_vec3f) normals;
    CLV_ARRAY(clv_uv) uvs;
    CLV_ARRAY(clv_uv) lightmap_uvs;
    CLV_ARRAY(uint32_t) face_sizes;
} model_adder;

// Of surfaces in one plane the later is on top. So the world comes first, and what is flimsy last.
static int compare_surfaces(const clv_map_surface *a, const clv_map_surface *b)
{
    const double keys[][2] = {{(uint32_t)(a->model + 1), (uint32_t)(b->model + 1)},
                              {b->contents, a->contents},
                              {a->texture, b->texture},
                              {a->motion, b->motion},
                              {a->is_additive, b->is_additive},
                              {a->opacity, b->opacity},
                              {a->is_two_sided, b->is_two_sided},
                              {a->is_passable, b->is_passable},
                              {a->bake_flags, b->bake_flags},
                              {a->light_entity, b->light_entity},
                              {a->smooth_angle, b->smooth_angle},
                              {a->minimum_light.x, b->minimum_light.x},
                              {a->minimum_light.y, b->minimum_light.y},
                              {a->minimum_light.z, b->minimum_light.z}};
    for (size_t i = 0; i < CLV_COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static int by_surface(void *polygons, uint32_t a, uint32_t b)
{
    const clv_map_polygon *all = polygons;
    return compare_surfaces(&all[a].surface, &all[b].surface);
}

static const clv_map_polygon *polygon_at(const model_adder *self, size_t place)
{
    return &self->map->polygons.items[self->order[place]];
}

// What a stage does to what is behind it, as nearly as a material can.
static void apply_stage(const clv_script_stage *stage, bool clamps, clv_material *material)
{
    static const struct {
        clv_blend blend;
        clv_alpha alpha;
        float brightness, opacity;
    } rules[] = {[CLV_STAGE_REPLACES] = {CLV_BLEND_OVER, CLV_ALPHA_IGNORE, 1, 1},
                 [CLV_STAGE_COVERS] = {CLV_BLEND_OVER, CLV_ALPHA_BLEND, 1, 1},
                 [CLV_STAGE_ADDS] = {CLV_BLEND_ADD, CLV_ALPHA_IGNORE, 1, 1},
                 [CLV_STAGE_ADDS_BY_ALPHA] = {CLV_BLEND_ADD, CLV_ALPHA_BLEND, 1, 1},
                 [CLV_STAGE_MULTIPLIES] = {CLV_BLEND_MULTIPLY, CLV_ALPHA_IGNORE, 1, 1},
                 [CLV_STAGE_BRIGHTENS] = {CLV_BLEND_ADD, CLV_ALPHA_IGNORE, 1, 0.4F},
                 [CLV_STAGE_DARKENS] = {CLV_BLEND_OVER, CLV_ALPHA_BLEND, 0, 0.3F},
                 [CLV_STAGE_MODULATES] = {CLV_BLEND_OVER, CLV_ALPHA_IGNORE, 1, 0.3F}};
    float brightness = rules[stage->blend].brightness;
    material->color = (clv_color){stage->color.r * brightness, stage->color.g * brightness,
                                  stage->color.b * brightness,
                                  material->color.a * stage->color.a * rules[stage->blend].opacity};
    material->blend = rules[stage->blend].blend;
    material->alpha = stage->tests_alpha ? CLV_ALPHA_CUTOUT : rules[stage->blend].alpha;
    if (clamps)
        material->texture.wrap_u = material->texture.wrap_v = CLV_WRAP_CLAMP;
}

static clv_material material_of(const clv_map *map, const clv_map_surface *surface,
                                const clv_texture_id shown[2])
{
    const clv_map_texture *texture = &map->textures.items[surface->texture];
    bool is_sky = surface->contents == CLV_MAP_CONTENTS_SKY;
    clv_material material = clv_material_default();
    material.name = texture->name;
    material.color.a = surface->opacity;
    material.texture.texture = shown[0];
    material.alpha = surface->contents == CLV_MAP_CONTENTS_CUTOUT ? CLV_ALPHA_CUTOUT
                     : is_sky || texture->ignores_alpha           ? CLV_ALPHA_IGNORE
                                                                  : CLV_ALPHA_BLEND;
    material.blend = surface->is_additive ? CLV_BLEND_ADD : CLV_BLEND_OVER;
    material.roughness = 1;
    material.double_sided = surface->is_two_sided;
    material.unlit = !(surface->bake_flags & CLV_SURFACE_LIT);
    if (!material.unlit)
        material.lightmap = (clv_sampler){map->level.lightmap, CLV_WRAP_CLAMP, CLV_WRAP_CLAMP,
                                          CLV_FILTER_LINEAR, map->is_lit};
    if (shown[1] != CLV_NONE) {
        material.emissive = (clv_color){1, 1, 1, 1};
        material.emissive_texture.texture = shown[1];
    }
    // A .map's coordinates have lost their whole repeats, so they cannot be clamped.
    if (texture->script && !is_sky)
        apply_stage(&texture->script->base, texture->script->base.clamps && map->is_compiled,
                    &material);
    return material;
}

static clv_material_id find_material(model_adder *self, const clv_map_surface *surface)
{
    clv_load *load = self->map->load;
    clv_texture_id shown[2];
    if (!clv_map_shown_textures(self->map, surface, shown))
        return CLV_NONE;
    clv_material wanted = material_of(self->map, surface, shown), latest = clv_material_default();
    clv_material_id *id = &self->materials[surface->texture];
    if (!clv_material_get(load->scene, *id, &latest) || latest.color.a != wanted.color.a ||
        latest.alpha != wanted.alpha || latest.double_sided != wanted.double_sided ||
        latest.unlit != wanted.unlit || latest.blend != wanted.blend ||
        latest.texture.texture != wanted.texture.texture)
        *id = clv_material_add(load->scene, &wanted, load->error);
    return *id;
}

static bool append_polygon(model_adder *self, const clv_map_polygon *polygon)
{
    clv_context *context = self->map->load->context;
    const clv_map_vertex *vertices = &self->map->vertices.items[polygon->first_vertex];
    const clv_script *script = self->map->textures.items[polygon->surface.texture].script;
    for (uint32_t i = 0; i < polygon->vertex_count; i++) {
        clv_map_vertex at = vertices[i];
        if (script)
            at.uv = (clv_uv){at.uv.u * script->base.scale[0], at.uv.v * script->base.scale[1]};
        if (!clv_array_push(context, &self->positions,
                            clv_narrow(clv_sub(at.position, self->origin))) ||
            !clv_array_push(context, &self->normals,
                            self->map->normals ? self->map->normals[polygon->first_vertex + i]
                                               : polygon->normal) ||
            !clv_array_push(context, &self->uvs, at.uv) ||
            !clv_array_push(context, &self->lightmap_uvs,
                            (clv_uv){(float)at.chart[0], (float)at.chart[1]}))
            return false;
    }
    return clv_array_push(context, &self->face_sizes, polygon->vertex_count);
}

static clv_mesh_id add_mesh(const model_adder *self, const clv_map_surface *surface)
{
    const clv_map *map = self->map;
    clv_mesh_def def = clv_mesh_def_default();
    def.name = map->textures.items[surface->texture].name;
    def.origin = self->origin;
    def.vertex_count = (uint32_t)self->positions.count;
    def.positions = (const float *)self->positions.items;
    def.normals = surface->smooth_angle > 0 ? NULL : (const float *)self->normals.items;
    def.crease_angle = surface->smooth_angle;
    def.uvs = (const float *)self->uvs.items;
    if (map->is_lit && surface->bake_flags & CLV_SURFACE_LIT)
        def.second_uvs = (const float *)self->lightmap_uvs.items;
    def.face_sizes = self->face_sizes.items;
    def.face_count = (uint32_t)self->face_sizes.count;
    def.close_junctions = true;
    return clv_mesh_add(map->load->scene, &def, map->load->error);
}

bool clv_map_add_level_surface(clv_map *map, clv_level_surface surface, clv_surface_options options)
{
    return clv_map_push(map, surfaces, surface) && clv_map_push(map, surface_options, options);
}

static bool list_for_baking(clv_map *map, const clv_map_surface *surface, clv_mesh_id mesh)
{
    const clv_entity_properties *properties = &map->properties[surface->entity];
    clv_surface_options options = properties->light_options;
    options.model = surface->model;
    options.sky = surface->texture;
    float opacity = properties->shadow_opacity < 0 ? surface->opacity : properties->shadow_opacity;
    return clv_map_add_level_surface(
        map,
        (clv_level_surface){mesh, map->textures.items[surface->texture].lit, surface->bake_flags,
                            opacity, surface->minimum_light},
        options);
}

// Adds the polygons with the surface of the one at `*place`, and moves past them.
static bool add_surface(model_adder *self, size_t *place)
{
    clv_map *map = self->map;
    const clv_map_surface *surface = &polygon_at(self, *place)->surface;
    self->positions.count = self->normals.count = self->face_sizes.count = 0;
    self->uvs.count = self->lightmap_uvs.count = 0;
    while (*place < map->polygons.count &&
           !compare_surfaces(surface, &polygon_at(self, *place)->surface))
        if (!append_polygon(self, polygon_at(self, (*place)++)))
            return clv_fail_memory(map->load->error);

    clv_node node = clv_node_default();
    node.material = find_material(self, surface);
    const clv_map_texture *texture = &map->textures.items[surface->texture]; // That may move it.
    node.name = texture->name;
    node.passable = surface->is_passable;
    node.mesh = node.material == CLV_NONE ? CLV_NONE : add_mesh(self, surface);
    return node.mesh != CLV_NONE &&
           clv_node_add(map->load->scene, self->parent, &node, map->load->error) != CLV_NONE &&
           list_for_baking(map, surface, node.mesh);
}

// Whole units, so that corners on the grid stay exact as floats.
static clv_vec3 centre_of(const model_adder *self, size_t first, size_t end)
{
    clv_box box = clv_box_empty();
    for (size_t place = first; place < end; place++) {
        const clv_map_polygon *polygon = polygon_at(self, place);
        box = clv_box_include(box, self->map->vertices.items[polygon->first_vertex].position);
    }
    clv_vec3 centre = clv_box_centre(box);
    return (clv_vec3){floor(centre.x), floor(centre.y), floor(centre.z)};
}

clv_node_id clv_map_node_of(clv_map *map, uint32_t model)
{
    uint32_t entity = model == CLV_NONE ? map->world : model;
    clv_node_id *id = entity == CLV_NONE ? &map->world_node : &map->properties[entity].node;
    if (*id != CLV_NONE)
        return *id;
    char name[96] = "worldspawn";
    clv_node node = clv_node_default();
    node.name = name;
    if (model != CLV_NONE) {
        snprintf(name, sizeof name, "%.64s_%u", clv_map_text(&map->document, model, "classname"),
                 model);
        node.container = map->properties[model].moves;
    }
    return *id = clv_node_add(map->load->scene, map->load->node, &node, map->load->error);
}

static bool add_model(model_adder *self, size_t *place)
{
    clv_map *map = self->map;
    uint32_t model = polygon_at(self, *place)->surface.model;
    size_t end = *place;
    while (end < map->polygons.count && polygon_at(self, end)->surface.model == model)
        end++;
    self->origin = centre_of(self, *place, end);
    self->parent = clv_map_node_of(map, model);
    bool ok = self->parent != CLV_NONE;
    while (ok && *place < end)
        ok = add_surface(self, place);
    return ok;
}

// No node draws this mesh.
static bool add_blockers(model_adder *self)
{
    clv_map *map = self->map;
    const clv_polyhedron *faces = &map->blockers;
    clv_mesh_def def = clv_mesh_def_default();
    def.name = "unseen shadows";
    def.origin = self->origin;
    def.vertex_count = (uint32_t)faces->corners.count;
    def.face_count = (uint32_t)faces->facets.count;
    if (!clv_array_resize(map->load->context, &self->positions, def.vertex_count) ||
        !clv_array_resize(map->load->context, &self->face_sizes, def.face_count))
        return clv_fail_memory(map->load->error);
    for (uint32_t i = 0; i < def.vertex_count; i++)
        self->positions.items[i] = clv_narrow(clv_sub(faces->corners.items[i], def.origin));
    for (uint32_t i = 0; i < def.face_count; i++)
        self->face_sizes.items[i] = faces->facets.items[i].corner_count;
    def.positions = (const float *)self->positions.items;
    def.face_sizes = self->face_sizes.items;
    clv_level_surface surface = {.mesh = clv_mesh_add(map->load->scene, &def, map->load->error),
                                 .flags = CLV_SURFACE_SHADOWS,
                                 .opacity = 1};
    return surface.mesh != CLV_NONE && clv_map_flat_texture(map, 0, &surface.texture) &&
           clv_map_add_level_surface(map, surface, clv_surface_options_default());
}

static bool add_even_lightmap(clv_map *map)
{
    uint8_t full_light[4] = {128, 128, 128, 255};
    clv_image image = {full_light, 1, 1, sizeof full_light, CLV_RGBA};
    map->level.lightmap = clv_texture_add(map->load->scene, "lightmap", &image, map->load->error);
    return map->level.lightmap != CLV_NONE;
}

static bool assemble(model_adder *self)
{
    clv_map *map = self->map;
    size_t count = map->polygons.count;
    for (size_t i = 0; i < map->textures.count; i++)
        self->materials[i] = CLV_NONE;
    for (size_t i = 0; i < count; i++)
        self->order[i] = (uint32_t)i;
    clv_sort_indices(self->order, self->order + count, count, by_surface, map->polygons.items);
    bool ok = map->level.lightmap != CLV_NONE || add_even_lightmap(map);
    for (size_t place = 0; ok && place < count;)
        ok = add_model(self, &place);
    return ok && (!map->is_lit || !map->blockers.facets.count || add_blockers(self));
}

bool clv_map_add_nodes(clv_map *map)
{
    clv_context *context = map->load->context;
    model_adder self = {.map = map,
                        .order = clv_alloc(context, map->polygons.count, 2 * sizeof *self.order),
                        .materials =
                            clv_alloc(context, map->textures.count, sizeof *self.materials)};
    bool ok = self.order && self.materials ? assemble(&self) : clv_fail_memory(map->load->error);
    clv_free(context, self.order);
    clv_free(context, self.materials);
    clv_array_free(context, &self.positions);
    clv_array_free(context, &self.normals);
    clv_array_free(context, &self.uvs);
    clv_array_free(context, &self.lightmap_uvs);
    clv_array_free(context, &self.face_sizes);
    return ok;
}
