#include "import/mesh_builder.h"

#include "base/maths.h"

#include <inttypes.h>

static const float POINT_PIXELS = 2, LINE_PIXELS = 1.5F;

clv_vec3 clv_choose_surveyed_origin(const clv_survey *survey)
{
    const double far_in_diagonals = 8; // Nearer than this, floats lose at most three bits.
    clv_box box = survey->box;
    clv_vec3 centre = clv_box_centre(box);
    bool is_far = clv_is_finite(clv_widen(clv_narrow(centre))) &&
                  clv_length(centre) > far_in_diagonals * clv_box_diagonal(box);
    return clv_survey_origin(survey, is_far ? centre : (clv_vec3){0});
}

clv_vec3 clv_choose_origin(const clv_points *points)
{
    clv_survey survey;
    clv_survey_start(&survey);
    for (size_t i = 0; i < points->count; i++)
        clv_survey_add(&survey, points->items[i]);
    return clv_choose_surveyed_origin(&survey);
}

clv_material_id clv_default_material(clv_load *load, clv_mesh_id id)
{
    const clv_mesh *mesh = clv_scene_mesh(load->scene, id);
    // Lines and points are not lit, so only a dark grey shows.
    static const float greys[CLV_DEFAULT_MATERIALS] = {1, CLV_DEFAULT_GREY, 0.3F};
    int kind = mesh->geometry.colors ? 0 : mesh->topology == CLV_POLYGONS ? 1 : 2;
    if (load->default_materials[kind] == CLV_NONE) {
        clv_material bare = clv_material_default();
        bare.color = (clv_color){greys[kind], greys[kind], greys[kind], 1};
        bare.double_sided = !load->default_is_one_sided;
        bare.linear_vertex_colors = load->default_has_linear_colors;
        load->default_materials[kind] = clv_material_add(load->scene, &bare, load->error);
    }
    return load->default_materials[kind];
}

float clv_encode_channel(double linear)
{
    return linear >= 1 ? 1 : linear > 0 ? (float)clv_srgb_encode(linear) : 0;
}

bool clv_warn_of_color_range(clv_load *load, clv_color_range range)
{
    return range.most_alpha > 0 ||
           clv_load_warn(load, CLV_WARN_ZERO_OPACITY,
                         "ignored the vertices' alpha, which is 0 throughout");
}

bool clv_repair_vertex_colors(clv_load *load, clv_colors *colors)
{
    clv_color_range range = {0};
    for (size_t i = 0; i < colors->count; i++)
        clv_color_range_include(&range, colors->items[i]);
    for (size_t i = 0; i < colors->count; i++)
        colors->items[i] = clv_repair_color(colors->items[i], range);
    return !colors->count || clv_warn_of_color_range(load, range);
}

float clv_roughness_of_shininess(double exponent)
{
    return exponent > 0 ? (float)sqrt(sqrt(2 / (exponent + 2))) : 1;
}

bool clv_has_room(const clv_load *load, uint64_t count)
{
    return count <= CLV_MAX_TRIANGLES - load->scene->stored_primitives;
}

bool clv_check_room(const clv_load *load, uint64_t count, const char *what)
{
    return clv_has_room(load, count) ||
           clv_fail(load->error, CLV_ERROR_LIMIT,
                    "%" PRIu64 " %s take the scene past the limit of %d triangles", count, what,
                    CLV_MAX_TRIANGLES);
}

bool clv_mesh_builder_use_all(clv_load *load, clv_mesh_builder *builder, clv_topology topology)
{
    clv_indices *corners = &builder->corners[topology];
    if (!clv_array_resize(load->context, corners, builder->positions.count))
        return clv_fail_memory(load->error);
    for (uint32_t i = 0; i < corners->count; i++)
        corners->items[i] = i;
    return true;
}

static clv_mesh_def describe(const clv_mesh_builder *builder, clv_topology topology)
{
    clv_mesh_def def = clv_mesh_def_default();
    def.topology = topology;
    def.vertex_count = (uint32_t)builder->positions.count;
    def.origin = builder->origin;
    def.normals = builder->normals.count ? &builder->normals.items->x : NULL;
    def.uvs = builder->uvs.count ? &builder->uvs.items->u : NULL;
    def.tangents = builder->tangents.count ? &builder->tangents.items->direction.x : NULL;
    def.second_uvs = builder->second_uvs.count ? &builder->second_uvs.items->u : NULL;
    def.colors = builder->colors.count ? builder->colors.items : NULL;
    clv_deformable_describe(&builder->deformable, &def);
    def.indices = builder->corners[topology].items;
    def.index_count = (uint32_t)builder->corners[topology].count;
    if (topology == CLV_POLYGONS && builder->face_sizes.count) {
        def.face_sizes = builder->face_sizes.items;
        def.face_count = (uint32_t)builder->face_sizes.count;
    }
    return def;
}

static clv_mesh_id add_mesh(clv_load *load, const clv_mesh_builder *builder, clv_topology topology,
                            const char *name)
{
    clv_vec3f *positions = clv_alloc(load->context, builder->positions.count, sizeof *positions);
    if (!positions) {
        (void)clv_fail_memory(load->error);
        return CLV_NONE;
    }
    for (size_t i = 0; i < builder->positions.count; i++)
        positions[i] = clv_narrow(clv_sub(builder->positions.items[i], builder->origin));
    clv_mesh_def def = describe(builder, topology);
    def.name = name && *name ? name : clv_path_base(load->path);
    def.positions = &positions->x;
    def.crease_angle = builder->is_faceted ? 0 : load->def->crease_angle;
    clv_mesh_id mesh = clv_mesh_add(load->scene, &def, load->error);
    clv_free(load->context, positions);
    return mesh;
}

bool clv_mesh_builder_finish(clv_load *load, const clv_mesh_builder *builder, const char *name,
                             clv_material_id material, clv_submeshes *parts)
{
    for (clv_topology topology = CLV_POLYGONS; topology <= CLV_POINTS; topology++) {
        if (!builder->corners[topology].count)
            continue;
        clv_submesh part = {add_mesh(load, builder, topology, name), material};
        if (part.mesh != CLV_NONE && material == CLV_NONE)
            part.material = clv_default_material(load, part.mesh);
        if (part.mesh == CLV_NONE || part.material == CLV_NONE)
            return false;
        if (!clv_array_push(load->context, parts, part))
            return clv_fail_memory(load->error);
    }
    return true;
}

static void draw_part(const clv_scene *scene, clv_submesh part, clv_node *node)
{
    const clv_mesh *mesh = clv_scene_mesh(scene, part.mesh);
    node->name = node->name && *node->name ? node->name : mesh->name;
    node->mesh = part.mesh;
    node->material = part.material;
    if (mesh->topology != CLV_POLYGONS)
        node->width = mesh->topology == CLV_LINES ? LINE_PIXELS : POINT_PIXELS;
}

static bool add_parts(clv_load *load, clv_node_id parent, const char *name,
                      const clv_submesh *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        clv_node node = clv_node_default();
        node.name = name;
        draw_part(load->scene, parts[i], &node);
        if (clv_node_add(load->scene, parent, &node, load->error) == CLV_NONE)
            return false;
    }
    return true;
}

clv_node_id clv_add_model_node(clv_load *load, clv_node_id parent, clv_node node,
                               const clv_submesh *parts, size_t count)
{
    if (count == 1)
        draw_part(load->scene, parts[0], &node);
    clv_node_id id = clv_node_add(load->scene, parent, &node, load->error);
    return id != CLV_NONE && (count == 1 || add_parts(load, id, node.name, parts, count))
               ? id
               : CLV_NONE;
}

bool clv_mesh_builder_add(clv_load *load, const clv_mesh_builder *builder, clv_node_id parent,
                          const char *name, clv_material_id material)
{
    clv_submeshes parts = {0};
    bool ok = clv_mesh_builder_finish(load, builder, name, material, &parts) &&
              add_parts(load, parent, NULL, parts.items, parts.count);
    clv_array_free(load->context, &parts);
    return ok;
}

void clv_mesh_builder_clear(clv_mesh_builder *builder)
{
    clv_deformable_clear(&builder->deformable);
    builder->positions.count = builder->normals.count = builder->colors.count = 0;
    builder->tangents.count = 0;
    builder->uvs.count = builder->second_uvs.count = builder->face_sizes.count = 0;
    for (size_t i = 0; i < CLV_COUNT_OF(builder->corners); i++)
        builder->corners[i].count = 0;
}

void clv_mesh_builder_free(clv_context *context, clv_mesh_builder *builder)
{
    clv_array_free(context, &builder->positions);
    clv_array_free(context, &builder->normals);
    clv_array_free(context, &builder->uvs);
    clv_array_free(context, &builder->second_uvs);
    clv_array_free(context, &builder->tangents);
    clv_array_free(context, &builder->colors);
    for (size_t i = 0; i < CLV_COUNT_OF(builder->corners); i++)
        clv_array_free(context, &builder->corners[i]);
    clv_array_free(context, &builder->face_sizes);
    clv_deformable_clear(&builder->deformable);
}
