// The kit for describing test scenes.
#include "support/stage.h"

#include <stdio.h>
#include <stdlib.h>

static void *allocate(size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block)
        abort();
    return block;
}

void stage_require(const stage *self, bool succeeded)
{
    if (!succeeded) {
        fprintf(stderr, "stage: %s\n", self->error.message);
        abort();
    }
}

static uint32_t require_id(const stage *self, uint32_t id)
{
    stage_require(self, id != CLV_NONE);
    return id;
}

stage *stage_create(clv_context *context)
{
    stage *self = allocate(1, sizeof *self);
    *self = (stage){.context = context, .parent = CLV_ROOT, .material = CLV_NONE};
    self->scene = clv_scene_create(context, &self->error);
    stage_require(self, self->scene);
    return self;
}

void stage_destroy(stage *self)
{
    clv_scene_destroy(self->scene);
    free(self);
}

void stage_compile(stage *self, double max_growth)
{
    clv_compile_def def = clv_compile_def_default();
    if (max_growth > 0)
        def.max_growth = max_growth;
    stage_require(self, clv_compile(self->scene, &def, &self->error));
}

void stage_compile_without_trees(stage *self)
{
    clv_compile_def def = clv_compile_def_default();
    def.effort = CLV_EFFORT_NONE;
    stage_require(self, clv_compile(self->scene, &def, &self->error));
}

clv_affine stage_place(double scale, clv_vec3 degrees, clv_vec3 translation)
{
    return clv_affine_place(XYZ(scale, scale, scale), degrees, translation);
}

clv_affine stage_at(clv_vec3 translation)
{
    return stage_place(1, XYZ(0, 0, 0), translation);
}

clv_camera stage_camera(clv_vec3 eye, clv_vec3 target)
{
    clv_camera camera = clv_camera_default();
    camera.eye = eye;
    camera.target = target;
    camera.up = eye.x == target.x && eye.z == target.z ? XYZ(0, 0, -1) : XYZ(0, 1, 0);
    camera.near_distance = 0.01;
    return camera;
}

clv_view stage_view(const clv_camera *camera)
{
    clv_view view = clv_view_default();
    view.width = 150;
    view.height = 110;
    view.samples = 1;
    view.shade = CLV_SHADE_UNLIT;
    view.camera = camera;
    return view;
}

clv_material_id stage_material(stage *self, const clv_material *material)
{
    return self->material = require_id(self, clv_material_add(self->scene, material, &self->error));
}

clv_material_id stage_color(stage *self, clv_color color)
{
    clv_material material = clv_material_default();
    material.color = color;
    return stage_material(self, &material);
}

clv_texture_id stage_chequer(stage *self, int cells, int texels, clv_color first, clv_color second)
{
    int side = cells * texels;
    clv_image image;
    stage_require(self, clv_image_allocate(self->context, side, side, &image, &self->error));
    uint8_t *byte = image.pixels;
    for (int i = 0; i < side * side; i++) {
        clv_color color = (i % side / texels + i / side / texels) % 2 ? second : first;
        const float channels[4] = {color.r, color.g, color.b, color.a};
        for (int k = 0; k < 4; k++)
            *byte++ = (uint8_t)(channels[k] * 255);
    }
    clv_texture_id id = clv_texture_add(self->scene, "chequer", &image, &self->error);
    clv_image_free(self->context, &image);
    return require_id(self, id);
}

static clv_node_id add_node(stage *self, clv_node *node, clv_affine place)
{
    node->transform = place;
    node->material = self->material;
    return require_id(self, clv_node_add(self->scene, self->parent, node, &self->error));
}

clv_node_id stage_enter(stage *self, clv_affine place, bool container)
{
    clv_node node = clv_node_default();
    node.container = container;
    return self->parent = add_node(self, &node, place);
}

void stage_leave(stage *self)
{
    self->parent = clv_node_parent(self->scene, self->parent);
}

void stage_animate(stage *self, clv_node_id node, clv_channel channel, clv_vec3 from, clv_vec3 to)
{
    const double times[] = {0, 1}, values[] = {from.x, from.y, from.z, to.x, to.y, to.z};
    clv_track track = clv_track_default();
    track.times = times;
    track.values = values;
    track.key_count = 2;
    track.channel = channel;
    stage_require(self, clv_node_animate(self->scene, node, &track, &self->error));
}

static clv_node_id add_drawn(stage *self, clv_mesh_id mesh, clv_affine place, float size)
{
    clv_node node = clv_node_default();
    node.mesh = require_id(self, mesh);
    node.width = node.sprite_size[0] = node.sprite_size[1] = size;
    return add_node(self, &node, place);
}

clv_node_id stage_mesh(stage *self, const clv_mesh_def *def, clv_affine place)
{
    return add_drawn(self, clv_mesh_add(self->scene, def, &self->error), place, 1);
}

clv_node_id stage_shape(stage *self, clv_shape shape, int segments, clv_affine place)
{
    return add_drawn(self, clv_mesh_add_shape(self->scene, shape, segments, &self->error), place,
                     1);
}

clv_node_id stage_square(stage *self, clv_affine place)
{
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    clv_mesh_def def = clv_mesh_def_default();
    def.vertex_count = 4;
    def.positions = positions;
    def.uvs = uvs;
    def.face_sizes = &def.vertex_count;
    def.face_count = 1;
    return stage_mesh(self, &def, place);
}

static clv_node_id add_vertices(stage *self, clv_mesh_def def, const clv_vec3 *vertices, float size)
{
    float *positions = allocate(def.vertex_count, 3 * sizeof(float));
    for (size_t i = 0; i < def.vertex_count; i++) {
        positions[3 * i] = (float)vertices[i].x;
        positions[3 * i + 1] = (float)vertices[i].y;
        positions[3 * i + 2] = (float)vertices[i].z;
    }
    def.positions = positions;
    clv_mesh_id mesh = clv_mesh_add(self->scene, &def, &self->error);
    free(positions);
    return add_drawn(self, mesh, stage_at(XYZ(0, 0, 0)), size);
}

clv_node_id stage_polygon(stage *self, const clv_vec3 *corners, uint32_t count)
{
    clv_mesh_def def = clv_mesh_def_default();
    def.vertex_count = count;
    def.face_sizes = &count;
    def.face_count = 1;
    def.close_junctions = true;
    return add_vertices(self, def, corners, 1);
}

clv_node_id stage_primitives(stage *self, clv_topology topology, const clv_vec3 *vertices,
                             const clv_color *colors, uint32_t count, float size)
{
    clv_mesh_def def = clv_mesh_def_default();
    def.topology = topology;
    def.vertex_count = count;
    def.colors = colors;
    return add_vertices(self, def, vertices, size);
}
