#include "import/point_cloud.h"

#include "scene/edit.h"

#include <assert.h>

bool clv_point_cloud_begin(clv_load *load, clv_point_cloud *cloud, uint64_t count, bool has_uvs,
                           bool has_colors)
{
    if (!clv_check_room(load, count, "points"))
        return false;
    clv_mesh *mesh = clv_mesh_create(load->context);
    *cloud = (clv_point_cloud){.mesh = mesh, .room = (uint32_t)count, .assumed_range = {1, 1}};
    clv_survey_start(&cloud->survey);
    clv_attribute_set attributes = clv_attribute_bit(CLV_POSITIONS) |
                                   (has_uvs ? clv_attribute_bit(CLV_UVS) : 0) |
                                   (has_colors ? clv_attribute_bit(CLV_COLORS) : 0);
    if (!mesh || !(mesh->name = clv_string_copy(load->context, clv_path_base(load->path))) ||
        !(mesh->corners = clv_alloc(load->context, count, sizeof *mesh->corners)) ||
        !clv_vertices_resize(load->context, mesh->geometry.attributes, attributes, count))
        return clv_fail_memory(load->error);
    mesh->topology = CLV_POINTS;
    return true;
}

void clv_point_cloud_put(clv_point_cloud *cloud, clv_vec3 position, clv_uv uv, clv_color color)
{
    clv_mesh *mesh = cloud->mesh;
    clv_geometry *geometry = &mesh->geometry;
    assert(geometry->vertex_count < cloud->room);
    clv_survey_add(&cloud->survey, position);
    clv_color_range_include(&cloud->range, color);
    clv_vec3f near_origin = clv_narrow(clv_sub(position, mesh->origin));
    if (!clv_is_finite(clv_widen(near_origin))) {
        cloud->dropped++;
        return;
    }
    uint32_t vertex = geometry->vertex_count++;
    mesh->corners[vertex] = vertex;
    geometry->positions[vertex] = near_origin;
    if (geometry->attributes[CLV_UVS])
        *(clv_uv *)clv_vertex_value(geometry->attributes, CLV_UVS, vertex) =
            (clv_uv){isfinite(uv.u) ? uv.u : 0, isfinite(uv.v) ? uv.v : 0};
    if (geometry->colors)
        geometry->colors[vertex] = clv_vertex_color(clv_repair_color(color, cloud->assumed_range));
}

bool clv_point_cloud_restart(clv_point_cloud *cloud)
{
    clv_mesh *mesh = cloud->mesh;
    clv_vec3 origin = clv_choose_surveyed_origin(&cloud->survey);
    clv_color_range range = cloud->range;
    bool colors_stand =
        !mesh->geometry.colors ||
        (range.most_alpha > 0 && clv_color_unit(fmaxf(range.most, range.most_alpha)) == 1);
    if (colors_stand && origin.x == 0 && origin.y == 0 && origin.z == 0)
        return false;
    mesh->origin = origin;
    cloud->assumed_range = range;
    mesh->geometry.vertex_count = cloud->dropped = 0;
    return true;
}

bool clv_point_cloud_add(clv_load *load, clv_point_cloud *cloud, clv_material_id material)
{
    clv_mesh *mesh = cloud->mesh;
    clv_vertex_arrays *arrays = &mesh->geometry.attributes;
    mesh->primitive_count = mesh->geometry.vertex_count;
    if (cloud->dropped &&
        !clv_vertices_resize(load->context, *arrays, clv_vertices_attributes(*arrays),
                             mesh->primitive_count))
        return clv_fail_memory(load->error);
    clv_mesh_measure(mesh);
    if ((mesh->geometry.colors && !clv_warn_of_color_range(load, cloud->range)) ||
        !clv_warn_of_dropped(load->scene, mesh, cloud->dropped, load->error))
        return false;
    clv_submesh part = {clv_scene_adopt_mesh(load->scene, mesh, load->error), material};
    if (part.mesh != CLV_NONE && material == CLV_NONE)
        part.material = clv_default_material(load, part.mesh);
    return part.mesh != CLV_NONE && part.material != CLV_NONE &&
           clv_add_model_node(load, load->node, clv_node_default(), &part, 1) != CLV_NONE;
}
