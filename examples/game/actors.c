// What the level's entities become: doors that rise, gems that glow, and a guard who greets you.
#include "game.h"

#include <string.h>

// A container moves with no compiling.
static bool place(game *self, clv_node_id id, double scale, clv_vec3 degrees, clv_vec3 position)
{
    clv_node node = clv_node_default();
    clv_node_get(self->scene, id, &node);
    node.transform = clv_affine_place((clv_vec3){scale, scale, scale}, degrees, position);
    node.container = true;
    return clv_node_set(self->scene, id, &node, &self->error);
}

static bool is_player_within(const game *self, double reach, clv_vec3 point)
{
    return distance(self->player.position, point) < reach;
}

// Doors ------------------------------------------------------------------------------------------

static void add_door(game *self, clv_entity_id entity)
{
    door it = {.node = clv_entity_node(self->scene, entity)};
    clv_vec3 min, max;
    if (self->door_count == MAX_DOORS || !clv_node_bounds(self->scene, it.node, 0, &min, &max))
        return;
    it.centre = between(min, max);
    it.travel = max.z - min.z - 8;
    clv_entity_numbers(self->scene, entity, "gems", &it.gems_needed, 1);
    self->doors[self->door_count++] = it;
}

// What stops the player moves with what is drawn.
static bool move_door(game *self, door *it, double seconds)
{
    bool opens = self->gems_taken >= it->gems_needed && is_player_within(self, 120, it->centre);
    it->raised += clamp((opens ? it->travel : 0) - it->raised, 120 * seconds);
    return place(self, it->node, 1, (clv_vec3){0, 0, 0}, (clv_vec3){0, 0, it->raised});
}

// Gems -------------------------------------------------------------------------------------------

// An octahedron. It is dynamic so that its node can be removed with no compiling.
static clv_mesh_id add_gem_mesh(game *self)
{
    static const float positions[] = {1, 0,  0, 0, 1, 0,    -1, 0, 0,
                                      0, -1, 0, 0, 0, 1.5F, 0,  0, -1.5F};
    static const uint32_t indices[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4,
                                       1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5};
    clv_mesh_def def = clv_mesh_def_default();
    def.dynamic = true;
    def.positions = positions;
    def.vertex_count = 6;
    def.indices = indices;
    def.index_count = 24;
    return clv_mesh_add(self->scene, &def, &self->error);
}

// Its light adds to the level's own. That hangs on its node, and so goes out when the gem is taken.
static bool add_gem(game *self, clv_entity_id entity)
{
    static const clv_color colors[] = {{1, 0.15F, 0.3F, 1}, {0.1F, 1, 0.4F, 1}, {0.2F, 0.8F, 1, 1}};
    clv_color color = colors[self->gem_count % 3];
    clv_material glass = clv_material_default();
    glass.color = glass.emissive = color;
    glass.color.a = 0.75F;
    glass.emissive_strength = 0.5F;
    glass.roughness = 0.2F;
    clv_node node = clv_node_default();
    node.mesh = add_gem_mesh(self);
    node.material = clv_material_add(self->scene, &glass, &self->error);
    node.passable = true;
    if (node.mesh == CLV_NONE || node.material == CLV_NONE)
        return false;
    clv_light glow = clv_light_default();
    glow.type = CLV_POINT;
    glow.color = color;
    glow.intensity = 1.5F;
    glow.range = 100;
    glow.node = clv_node_add(self->scene, CLV_ROOT, &node, &self->error);
    self->gems[self->gem_count++] = (gem){glow.node, entity_origin(self, entity)};
    return glow.node != CLV_NONE && clv_light_add(self->scene, &glow, &self->error) != CLV_NONE;
}

static bool move_gem(game *self, gem *it)
{
    clv_node_id node = it->node;
    if (node == CLV_NONE)
        return true;
    if (!is_player_within(self, 32, it->position))
        return place(self, node, 7, (clv_vec3){0, 0, 90 * self->time},
                     moved(it->position, (clv_vec3){0, 0, 3}, sin(2 * self->time)));
    it->node = CLV_NONE;
    self->gems_taken++;
    return clv_node_remove(self->scene, node, &self->error);
}

// The guard --------------------------------------------------------------------------------------

// The entity that another's `target` names, or else that other.
static clv_entity_id target_of(const game *self, clv_entity_id entity)
{
    const char *target = clv_entity_value(self->scene, entity, "target");
    for (clv_entity_id id = 0; target && id < clv_scene_count(self->scene, CLV_ENTITIES); id++) {
        const char *name = clv_entity_value(self->scene, id, "targetname");
        if (name && strcmp(name, target) == 0)
            return id;
    }
    return entity;
}

static bool move_guard(game *self, guard *it, double seconds)
{
    bool greets = is_player_within(self, 130, it->position);
    it->greeting += clamp(greets - it->greeting, 3 * seconds);
    if (distance(it->position, it->goal) < 12) {
        clv_vec3 reached = it->goal;
        it->goal = it->last_goal;
        it->last_goal = reached;
    }
    clv_vec3 faced = greets ? self->player.position : it->goal;
    it->yaw += clamp(turn_towards(it->position, it->yaw, faced), 5 * seconds);
    it->position = moved(it->position, (clv_vec3){cos(it->yaw), sin(it->yaw), 0},
                         40 * seconds * (1 - it->greeting));
    // The model is in metres, stands on +y and faces +z.
    return clv_node_blend(self->scene, it->node, &it->walk, &it->wave, it->greeting,
                          &self->error) &&
           place(self, it->node, 34, (clv_vec3){90, 0, it->yaw * 180 / PI + 90}, it->position);
}

// The level lights the model, wherever it goes.
static bool add_guard(game *self, clv_entity_id entity, const char *character)
{
    guard *it = &self->guard;
    it->position = it->last_goal = entity_origin(self, entity);
    it->goal = entity_origin(self, target_of(self, entity));
    it->yaw = turn_towards(it->position, 0, it->goal);
    it->node = clv_scene_load(self->scene, CLV_ROOT, character, NULL, &self->error);
    it->walk = clv_playback_default();
    it->walk.loop = true;
    it->wave = it->walk;
    it->walk.clip = clv_clip_find(self->scene, it->node, "Walk");
    it->wave.clip = clv_clip_find(self->scene, it->node, "Wave");
    return it->node != CLV_NONE && move_guard(self, it, 0);
}

// All of them ------------------------------------------------------------------------------------

bool actors_start(game *self, const char *character)
{
    bool ok = true;
    self->guard.node = CLV_NONE;
    for (clv_entity_id id = 0; ok && id < clv_scene_count(self->scene, CLV_ENTITIES); id++) {
        const char *class_name = clv_scene_name(self->scene, CLV_ENTITIES, id);
        if (strcmp(class_name, "func_door") == 0)
            add_door(self, id);
        else if (strcmp(class_name, "item_gem") == 0 && self->gem_count < MAX_GEMS)
            ok = add_gem(self, id);
        else if (strcmp(class_name, "monster_guard") == 0 && self->guard.node == CLV_NONE)
            ok = add_guard(self, id, character);
    }
    return ok;
}

bool actors_step(game *self, double seconds)
{
    bool ok = self->guard.node == CLV_NONE || move_guard(self, &self->guard, seconds);
    for (int i = 0; ok && i < self->door_count; i++)
        ok = move_door(self, &self->doors[i], seconds);
    for (int i = 0; ok && i < self->gem_count; i++)
        ok = move_gem(self, &self->gems[i]);
    return ok;
}
