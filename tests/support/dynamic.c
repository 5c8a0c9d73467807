#include "support/dynamic.h"

#include "scene/scene.h"
#include "support/edit.h"
#include "support/fixture.h"

static const float *lend_copy(const void *values, size_t size)
{
    return values ? memcpy(test_lend(size), values, size) : NULL;
}

static float channel_of(uint32_t color, int channel)
{
    return (float)(color >> 8 * channel & 255) / 255;
}

clv_mesh_def dynamic_def_of(const stage *s, clv_mesh_id mesh)
{
    const clv_geometry *from = &clv_scene_mesh(s->scene, mesh)->geometry;
    size_t count = from->vertex_count;
    uint32_t *indices = test_lend(from->triangle_count * sizeof from->triangles->corners);
    for (uint32_t i = 0; i < 3 * from->triangle_count; i++)
        indices[i] = from->triangles[i / 3].corners[i % 3];
    clv_color *colors = from->colors ? test_lend(count * sizeof *colors) : NULL;
    for (size_t i = 0; colors && i < count; i++)
        colors[i] = (clv_color){channel_of(from->colors[i], 0), channel_of(from->colors[i], 1),
                                channel_of(from->colors[i], 2), channel_of(from->colors[i], 3)};
    clv_mesh_def def = clv_mesh_def_default();
    def.dynamic = true;
    def.origin = clv_scene_mesh(s->scene, mesh)->origin;
    def.vertex_count = from->vertex_count;
    def.positions = lend_copy(from->positions, count * sizeof *from->positions);
    def.normals = lend_copy(from->normals, count * sizeof *from->normals);
    def.uvs = lend_copy(from->uvs[0], count * sizeof(clv_uv));
    def.colors = colors;
    def.indices = indices;
    def.index_count = 3 * from->triangle_count;
    return def;
}

clv_mesh_id make_node_dynamic(stage *s, clv_node_id node)
{
    clv_mesh_id mesh = s->scene->nodes.items[node].def.mesh;
    if (mesh == CLV_NONE || clv_scene_mesh(s->scene, mesh)->topology != CLV_POLYGONS)
        return CLV_NONE;
    clv_mesh_def def = dynamic_def_of(s, mesh);
    mesh = clv_mesh_add(s->scene, &def, &s->error);
    stage_require(s, mesh != CLV_NONE);
    EDIT_NODE(s, node, it.mesh = mesh);
    return mesh;
}
