// Adding what a PLY file holds to the scene.
#include "import/ply/ply.h"
#include "import/textures.h"

typedef struct ply_importer {
    clv_load *load;
    const clv_ply *ply;
    const clv_ply_model *model;
    clv_material_id *materials; // One a texture, then CLV_NONE.
    clv_texture_batch batch;
    clv_mesh_builder part;
} ply_importer;

static bool note_textures(ply_importer *a)
{
    size_t count = a->ply->textures.count;
    a->materials = clv_alloc(a->load->context, count + 1, sizeof *a->materials);
    if (!a->materials)
        return clv_fail_memory(a->load->error);
    for (size_t i = 0; i <= count; i++)
        a->materials[i] = CLV_NONE;
    for (size_t i = 0; i < count; i++) {
        clv_path name;
        clv_word_copy(a->ply->textures.items[i], name.text, sizeof name.text);
        if (!clv_load_note(a->load, a->load->path, name.text))
            return false;
    }
    return true;
}

// Makes a texture's material at its first use.
static bool use_texture(ply_importer *a, uint32_t texture)
{
    if (texture == a->ply->textures.count || a->materials[texture] != CLV_NONE)
        return true;
    clv_load *load = a->load;
    clv_path name, path;
    clv_word_copy(a->ply->textures.items[texture], name.text, sizeof name.text);
    clv_load_find(load, load->path, name.text, &path);
    clv_material material = clv_material_default();
    material.name = clv_path_base(name.text);
    a->materials[texture] = clv_material_add(load->scene, &material, load->error);
    return a->materials[texture] != CLV_NONE &&
           clv_texture_batch_add(load, &a->batch, &(clv_texture_request){.colors.name = path.text},
                                 a->materials[texture], CLV_SLOT_COLOR);
}

// Gives a corner a vertex of its own, with the colour and the UV that are not NULL.
static bool copy_corner(ply_importer *a, clv_topology topology, size_t corner,
                        const clv_color *color, const clv_uv *uv)
{
    clv_context *context = a->load->context;
    const clv_mesh_builder *whole = &a->model->builder;
    clv_mesh_builder *part = &a->part;
    uint32_t vertex = whole->corners[topology].items[corner];
    color = color || !whole->colors.count ? color : &whole->colors.items[vertex];
    uv = uv || !whole->uvs.count ? uv : &whole->uvs.items[vertex];
    return clv_array_push(context, &part->corners[topology], (uint32_t)part->positions.count) &&
           clv_array_push(context, &part->positions, whole->positions.items[vertex]) &&
           (!whole->normals.count ||
            clv_array_push(context, &part->normals, whole->normals.items[vertex])) &&
           (!color || clv_array_push(context, &part->colors, *color)) &&
           (!uv || clv_array_push(context, &part->uvs, *uv));
}

static bool add_part(ply_importer *a, clv_material_id material)
{
    bool ok = clv_mesh_builder_add(a->load, &a->part, a->load->node, NULL, material);
    clv_mesh_builder_clear(&a->part);
    return ok;
}

// Consecutive faces with one texture are one object.
static bool add_faces_apart(ply_importer *a)
{
    const clv_ply_model *model = a->model;
    const clv_indices *sizes = &model->builder.face_sizes, *textures = &model->face_textures;
    bool has_colors = model->face_colors.count == sizes->count;
    bool has_uvs = model->corner_uvs.count == model->builder.corners[CLV_POLYGONS].count;
    bool has_textures = textures->count == sizes->count;
    for (size_t face = 0, corner = 0; face < sizes->count; face++) {
        for (uint32_t i = 0; i < sizes->items[face]; i++, corner++)
            if (!copy_corner(a, CLV_POLYGONS, corner,
                             has_colors ? &model->face_colors.items[face] : NULL,
                             has_uvs ? &model->corner_uvs.items[corner] : NULL))
                return clv_fail_memory(a->load->error);
        if (!clv_array_push(a->load->context, &a->part.face_sizes, sizes->items[face]))
            return clv_fail_memory(a->load->error);
        uint32_t texture = has_textures ? textures->items[face] : 0;
        bool is_last =
            face + 1 == sizes->count || (has_textures && textures->items[face + 1] != texture);
        if (is_last && !(use_texture(a, texture) && add_part(a, a->materials[texture])))
            return false;
    }
    return true;
}

static bool add_edges_apart(ply_importer *a)
{
    const clv_colors *colors = &a->model->edge_colors;
    size_t count = a->model->builder.corners[CLV_LINES].count;
    for (size_t corner = 0; corner < count; corner++)
        if (!copy_corner(a, CLV_LINES, corner,
                         2 * colors->count == count ? &colors->items[corner / 2] : NULL, NULL))
            return clv_fail_memory(a->load->error);
    return add_part(a, CLV_NONE);
}

bool clv_ply_add(clv_load *load, const clv_ply *ply, clv_ply_model *model)
{
    clv_mesh_builder *builder = &model->builder;
    ply_importer a = {.load = load, .ply = ply, .model = model};
    a.part.origin = builder->origin = clv_choose_origin(&builder->positions);
    bool shares_vertices = !model->face_colors.count && !model->edge_colors.count &&
                           !model->corner_uvs.count && !model->face_textures.count;
    bool ok = clv_repair_vertex_colors(load, &builder->colors) &&
              clv_repair_vertex_colors(load, &model->face_colors) &&
              clv_repair_vertex_colors(load, &model->edge_colors) && note_textures(&a) &&
              (model->cloud.mesh
                   ? use_texture(&a, 0) && clv_point_cloud_add(load, &model->cloud, a.materials[0])
               : shares_vertices
                   ? use_texture(&a, 0) &&
                         clv_mesh_builder_add(load, builder, load->node, NULL, a.materials[0])
                   : add_faces_apart(&a) && add_edges_apart(&a)) &&
              clv_texture_batch_finish(load, &a.batch);
    clv_texture_batch_free(load->context, &a.batch);
    clv_free(load->context, a.materials);
    clv_mesh_builder_free(load->context, &a.part);
    return ok;
}
