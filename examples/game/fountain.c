// Rippling water, as a mesh that is replaced in each frame, and its spray, as sprites.
#include "game.h"

#include <string.h>

enum { CELLS = 56, POINTS = CELLS + 1, DROP_TEXELS = 16 };

// Rings that spread from a point, and die away.
static double ripple(clv_vec3 at, clv_vec3 source, double time)
{
    double away = hypot(at.x - source.x, at.y - source.y);
    return 1.8 * sin(away / 3.5 - 6 * time) / (1 + away / 60);
}

// The library makes the normals, and copies the arrays.
static clv_mesh_def water_mesh(const game *self)
{
    static float positions[POINTS * POINTS][3];
    static uint32_t indices[CELLS * CELLS][6];
    clv_vec3 min = self->fountain.min, max = self->fountain.max;
    for (uint32_t row = 0; row < POINTS; row++)
        for (uint32_t column = 0; column < POINTS; column++) {
            clv_vec3 at = {min.x + (max.x - min.x) * column / CELLS,
                           min.y + (max.y - min.y) * row / CELLS, max.z};
            at.z += ripple(at, between(min, max), self->time);
            if (self->player.wading)
                at.z += ripple(at, self->player.position, self->time);
            uint32_t own = row * POINTS + column, above = own + POINTS;
            memcpy(positions[own], (float[]){(float)at.x, (float)at.y, (float)at.z},
                   sizeof *positions);
            if (row < CELLS && column < CELLS)
                memcpy(indices[row * CELLS + column],
                       (uint32_t[]){own, own + 1, above + 1, own, above + 1, above},
                       sizeof *indices);
        }
    clv_mesh_def def = clv_mesh_def_default();
    def.dynamic = true;
    def.crease_angle = 180;
    def.positions = positions[0];
    def.vertex_count = POINTS * POINTS;
    def.indices = indices[0];
    def.index_count = CELLS * CELLS * 6;
    return def;
}

static bool add_water(game *self)
{
    clv_material water = clv_material_default();
    water.color = (clv_color){0.3F, 0.8F, 0.95F, 1};
    water.transmission = 0.6F;
    water.ior = 1.8F; // More than real water has, so that the ripples shine.
    water.roughness = 0.08F;
    clv_mesh_def def = water_mesh(self);
    clv_node node = clv_node_default();
    node.mesh = self->fountain.water = clv_mesh_add(self->scene, &def, &self->error);
    node.material = clv_material_add(self->scene, &water, &self->error);
    node.passable = true;
    return node.mesh != CLV_NONE && node.material != CLV_NONE &&
           clv_node_add(self->scene, CLV_ROOT, &node, &self->error) != CLV_NONE;
}

// In the world's own layer, the drops are in exact order with the water and all else.
static bool add_spray(game *self)
{
    uint8_t texels[DROP_TEXELS][DROP_TEXELS][4];
    for (int y = 0; y < DROP_TEXELS; y++)
        for (int x = 0; x < DROP_TEXELS; x++) {
            double away = hypot((x + 0.5) / DROP_TEXELS - 0.5, (y + 0.5) / DROP_TEXELS - 0.5);
            uint8_t alpha = (uint8_t)(fmax(0.5 - away, 0) * 500);
            memcpy(texels[y][x], (uint8_t[]){215, 240, 255, alpha}, 4);
        }
    clv_image image = {texels[0][0], DROP_TEXELS, DROP_TEXELS, sizeof texels[0], CLV_RGBA};
    clv_material drop = clv_material_default();
    drop.texture.texture = clv_texture_add(self->scene, "drop", &image, &self->error);
    self->fountain.spray =
        (clv_immediate){.positions = self->fountain.drops,
                        .vertex_count = DROPS,
                        .topology = CLV_SPRITES,
                        .material = clv_material_add(self->scene, &drop, &self->error),
                        .width = 3,
                        .layers = 1 << CLV_LAYER_WORLD};
    return drop.texture.texture != CLV_NONE && self->fountain.spray.material != CLV_NONE;
}

// The level has a brush of still water. Hidden, it still tells the player what is wet.
bool fountain_start(game *self)
{
    fountain *it = &self->fountain;
    clv_entity_id entity = clv_scene_find(self->scene, CLV_ENTITIES, "func_fountain");
    clv_node_id pool = clv_entity_node(self->scene, entity);
    clv_node node = clv_node_default();
    it->water = CLV_NONE;
    if (!clv_node_get(self->scene, pool, &node) ||
        !clv_node_bounds(self->scene, pool, 0, &it->min, &it->max))
        return true;
    node.visible = false;
    return clv_node_set(self->scene, pool, &node, &self->error) && add_water(self) &&
           add_spray(self);
}

// Each drop flies its own arc, over and over.
bool fountain_step(game *self)
{
    fountain *it = &self->fountain;
    if (it->water == CLV_NONE)
        return true;
    clv_vec3 spout = between(it->min, it->max);
    spout.z = it->max.z;
    for (int i = 0; i < DROPS; i++) {
        double age = fmod(0.7 * self->time + (double)i / DROPS, 1);
        double reach = age * (18 + i * 7 % 25), height = (220 + i * 13 % 60) * age * (1 - age);
        it->drops[i] =
            moved(spout, (clv_vec3){reach * cos(2.4 * i), reach * sin(2.4 * i), height}, 1);
    }
    clv_mesh_def def = water_mesh(self);
    return clv_mesh_update(self->scene, it->water, &def, &self->error);
}
