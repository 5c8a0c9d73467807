#include "export/mesh/model.h"

#include "base/gltf_material_keys.h"
#include "base/maths.h"
#include "base/sized.h"
#include "base/sort.h"
#include "export/png.h"
#include "frame/brdf.h"
#include "frame/snapshot.h"

#include <stdio.h>

// The frustum of the first camera that draws the picture.
static bool find_frustum(clv_model *model, clv_error *error)
{
    clv_view view = model->view;
    view.outline = clv_view_default().outline;
    view.sort = CLV_SORT_UNSORTED;
    view.max_items = 0;
    clv_frame *frame = clv_frame_create(model->scene->context, error);
    bool captured = frame && clv_frame_capture(frame, model->scene, &view, error);
    const clv_snapshot *snapshot = captured ? clv_frame_snapshot(frame) : NULL;
    for (size_t i = captured ? snapshot->camera_passes.count : 0; i-- > 0;)
        if (!snapshot->camera_passes.items[i].draws_texture)
            model->frustum = snapshot->camera_passes.items[i].frustum;
    clv_frame_destroy(frame);
    return captured && (model->frustum.width > 0 ||
                        clv_fail(error, CLV_ERROR_ARGUMENT, "no camera draws the picture"));
}

const clv_texture *clv_model_texture(const clv_model *model, uint32_t index)
{
    return clv_scene_texture(model->scene, model->textures.keys.items[index].words[0]);
}

static bool is_drawn_texture(const clv_scene *scene, clv_sampler sampler)
{
    return sampler.texture != CLV_NONE && !clv_scene_texture(scene, sampler.texture);
}

static bool share_texture(const clv_texture_ref *a, const clv_texture_ref *b)
{
    return memcmp(&a->sampler, &b->sampler, sizeof a->sampler) == 0 &&
           clv_same_transform(a->transform, b->transform);
}

// Whether the format has a place for a texture. glTF has one for roughness and metalness together.
static bool is_exported(const clv_model *model, const clv_material *material, clv_slot slot)
{
    if (slot < CLV_COLOR_SLOT_COUNT || model->finish == CLV_FINISH_NONE)
        return slot == CLV_SLOT_COLOR || slot == CLV_SLOT_EMISSIVE ||
               model->finish == CLV_FINISH_GLTF;
    if (model->finish == CLV_FINISH_MTL)
        return (slot == CLV_SLOT_ROUGHNESS || slot == CLV_SLOT_METALLIC ||
                slot == CLV_SLOT_NORMAL) &&
               clv_same_transform(clv_material_texture_ref(material, slot)->transform,
                                  clv_no_transform.transform);
    return (slot != CLV_SLOT_ROUGHNESS && slot != CLV_SLOT_METALLIC) || material->metallic == 0 ||
           share_texture(&material->roughness_texture, &material->metallic_texture);
}

// The mean of a texture that is left out stands in for it.
static void apply_means(const clv_model *model, clv_material *material)
{
    const clv_slot slots[] = {CLV_SLOT_ROUGHNESS, CLV_SLOT_METALLIC};
    float *numbers[] = {&material->roughness, &material->metallic}, factors[] = {1, 1};
    for (int i = 0; i < 2; i++) {
        clv_sampler sampler = *clv_material_sampler(material, slots[i]);
        if (sampler.texture != CLV_NONE && !is_drawn_texture(model->scene, sampler) &&
            !is_exported(model, material, slots[i]))
            factors[i] =
                (float)(clv_texture_mean(clv_scene_texture(model->scene, sampler.texture)) >>
                            8 * (i + 1) &
                        255) /
                255;
    }
    for (int i = 0; i < 2; i++)
        *numbers[i] *= factors[i];
}

static bool adopt_sampler(clv_model *model, const clv_material *given, clv_material *material,
                          clv_slot slot)
{
    clv_sampler *sampler = clv_material_sampler(material, slot);
    const clv_vertices *vertices = &model->mesh->vertices;
    if (!is_exported(model, given, slot) || !clv_slot_matters(given, slot) ||
        is_drawn_texture(model->scene, *sampler))
        sampler->texture = CLV_NONE;
    if (model->view.filter != CLV_FILTER_AUTO && slot != CLV_SLOT_LIGHTMAP)
        sampler->filter = model->view.filter;
    if (!vertices->second_uvs)
        sampler->uv_set = 0;
    return sampler->texture == CLV_NONE ||
           clv_number(model->scene->context, &model->textures, (clv_key){{sampler->texture}},
                      &sampler->texture);
}

static clv_material material_of(const clv_scene *scene, clv_material_id id)
{
    return id == CLV_NONE ? clv_material_default() : scene->materials.items[id];
}

// Few readers know of lightmaps. To the rest it is the occlusion of a surface that mirrors nothing.
static bool add_occlusion(clv_model *model, clv_texture_id lightmap, clv_material *material)
{
    material->occlusion_texture = clv_material_default().occlusion_texture;
    material->occlusion_texture.sampler = material->lightmap;
    material->occlusion_strength = 1;
    material->specular = 0;
    return clv_number(model->scene->context, &model->textures, (clv_key){{lightmap, 1}},
                      &material->occlusion_texture.sampler.texture);
}

static bool add_material(clv_model *model, clv_material_id id, bool has_vertex_alpha, bool is_back,
                         float scale)
{
    const clv_view *view = &model->view;
    const clv_material given = material_of(model->scene, id);
    clv_material material = given;
    apply_means(model, &material);
    for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++)
        if (!adopt_sampler(model, &given, &material, slot))
            return false;
    if (material.lightmap.texture != CLV_NONE && !material.unlit &&
        !add_occlusion(model, given.lightmap.texture, &material))
        return false;
    material.thickness = CLV_MIN(material.thickness * scale, FLT_MAX);
    if (model->finish != CLV_FINISH_GLTF && clv_material_transmits(&material))
        material.color = clv_glass_as_opacity(&material);
    if (view->opacity >= 0)
        material.color.a = view->opacity;
    material.double_sided |= is_back || view->opacity >= 0;
    if (view->cull != CLV_CULL_AUTO)
        material.double_sided = view->cull == CLV_CULL_NONE;
    uint32_t texture = material.texture.texture;
    if (!has_vertex_alpha && (texture == CLV_NONE || !clv_model_texture(model, texture)->has_alpha))
        material.alpha = CLV_ALPHA_IGNORE;
    return clv_array_push(model->scene->context, &model->materials, material);
}

// A file has one material for both sides, so a triangle takes that of the side that is seen.
static bool find_material(clv_model *model, const clv_index_span *span, clv_eye eye,
                          uint32_t *index)
{
    const clv_merged_mesh *merged = model->mesh->merged;
    clv_material_id id = span->material;
    clv_material_id back = id == CLV_NONE ? CLV_NONE : model->scene->materials.items[id].back;
    bool is_back = back != CLV_NONE &&
                   !clv_eye_is_in_front(eye, clv_triangle_plane(&merged->geometry, span->triangle));
    id = is_back ? back : id;
    const clv_part_source *source =
        &merged->sources[merged->geometry.triangles[span->triangle].part];
    bool has_alpha = source->mesh->has_vertex_alpha;
    // The export has no nodes to scale a solid's thickness.
    float scale = 1;
    if (id != CLV_NONE && clv_material_absorbs(&model->scene->materials.items[id]))
        scale = (float)clv_pow(fabs(clv_affine_determinant(&source->to_container)), 1.0 / 3);
    uint32_t scale_bits;
    memcpy(&scale_bits, &scale, sizeof scale);
    clv_key key = {{[CLV_MATERIAL_ID] = id,
                    [CLV_HAS_VERTEX_ALPHA] = has_alpha,
                    [CLV_SIDE_AND_SCALE] = (uint64_t)scale_bits << 1 | is_back}};
    return clv_number(model->scene->context, &model->material_keys, key, index) &&
           (*index < model->materials.count || add_material(model, id, has_alpha, is_back, scale));
}

// `latest` has, for each vertex of the mesh, one more than its last place in `vertices`, or 0.
static bool add_span(clv_model *model, const clv_index_span *span, uint32_t material,
                     uint32_t *latest)
{
    clv_context *context = model->scene->context;
    clv_model_run fresh = {(uint32_t)model->indices.count, 0, (uint32_t)model->vertices.count, 0,
                           material};
    if ((!model->runs.count || model->runs.items[model->runs.count - 1].material != material) &&
        !clv_array_push(context, &model->runs, fresh))
        return false;
    clv_model_run *run = &model->runs.items[model->runs.count - 1];
    for (uint32_t i = 0; i < span->index_count; i++) {
        uint32_t vertex = model->mesh->indices.items[span->first_index + i];
        if (latest[vertex] <= run->first_vertex) {
            if (!clv_array_push(context, &model->vertices, vertex))
                return false;
            latest[vertex] = run->first_vertex + ++run->vertex_count;
        }
        if (!clv_array_push(context, &model->indices, latest[vertex] - 1 - run->first_vertex))
            return false;
    }
    run->index_count += span->index_count;
    return true;
}

// Moves the spans that need no order to the start, by material. The rest keep theirs.
static bool gather_opaque_spans(clv_sorted_mesh *mesh)
{
    size_t count = mesh->spans.count;
    uint64_t *keyed = clv_alloc(mesh->context, count, 2 * sizeof *keyed);
    if (!keyed)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const clv_index_span *span = &mesh->spans.items[mesh->order[i]];
        uint32_t part = mesh->merged->geometry.triangles[span->triangle].part;
        uint32_t kind =
            (span->material + 1) * 2 + mesh->merged->sources[part].mesh->has_vertex_alpha;
        keyed[i] = clv_keyed(mesh->is_whole[part] ? kind : UINT32_MAX, mesh->order[i]);
    }
    clv_sort_keyed(keyed, keyed + count, count);
    for (size_t i = 0; i < count; i++)
        mesh->order[i] = (uint32_t)keyed[i];
    clv_free(mesh->context, keyed);
    return true;
}

static bool list_runs(clv_model *model)
{
    clv_sorted_mesh *mesh = model->mesh;
    const clv_frustum *frustum = &model->frustum;
    clv_eye eye = {clv_sub(frustum->eye, mesh->merged->origin), 1};
    if (frustum->orthographic) {
        eye = (clv_eye){clv_scale(frustum->forward, -1), 0};
        clv_sorted_mesh_look_along(mesh, frustum->forward);
    } else {
        clv_sorted_mesh_look_from(mesh, frustum->eye);
    }
    uint32_t *latest = clv_alloc_zero(mesh->context, mesh->geometry.vertex_count, sizeof *latest);
    bool ok = latest && (!mesh->is_whole || gather_opaque_spans(mesh));
    for (size_t i = 0; ok && i < mesh->spans.count; i++) {
        const clv_index_span *span = &mesh->spans.items[mesh->order[i]];
        uint32_t material;
        ok = find_material(model, span, eye, &material) && add_span(model, span, material, latest);
    }
    clv_free(mesh->context, latest);
    return ok;
}

static bool warn_of_slots(const clv_export_def *def, const bool *dropped, clv_error *error)
{
    for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++) {
        char message[64];
        snprintf(message, sizeof message, "%ss are left out", clv_slot_name(slot));
        if (!clv_export_warn(def, dropped[slot], CLV_WARN_EXPORT_TEXTURES, message, error))
            return false;
    }
    return true;
}

static bool warn_of_losses(const clv_model *model, clv_error *error)
{
    bool drawn = false, blended = false, finished = false, dropped[CLV_SLOT_COUNT] = {false};
    for (size_t i = 0; i < model->materials.count; i++) {
        clv_material_id id =
            (clv_material_id)model->material_keys.keys.items[i].words[CLV_MATERIAL_ID];
        clv_material material = material_of(model->scene, id);
        for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++) {
            clv_sampler sampler = *clv_material_sampler(&material, slot);
            drawn |= is_exported(model, &material, slot) && is_drawn_texture(model->scene, sampler);
            dropped[slot] |= !is_exported(model, &material, slot) && sampler.texture != CLV_NONE &&
                             clv_slot_matters(&material, slot);
        }
        finished |= model->finish != CLV_FINISH_GLTF &&
                    (clv_material_transmits(&material) || material.iridescence > 0 ||
                     (model->finish == CLV_FINISH_NONE && material.metallic > 0));
        blended |= material.blend != CLV_BLEND_OVER;
    }
    const clv_export_def *def = model->def;
    return clv_export_warn(def, model->mesh->left_some_out, CLV_WARN_EXPORT_GEOMETRY,
                           "lines, points, sprites, and screen and follow_eye nodes are left out: "
                           "a model holds only the world's polygons",
                           error) &&
           clv_export_warn(def, drawn, CLV_WARN_EXPORT_TEXTURES,
                           "textures that are drawn in each frame are left out", error) &&
           warn_of_slots(def, dropped, error) &&
           clv_export_warn(def, finished, CLV_WARN_EXPORT_MATERIALS,
                           "only GLB holds all of a material's finish, such as glass", error) &&
           clv_export_warn(def, blended, CLV_WARN_EXPORT_MATERIALS,
                           "add and multiply blending become ordinary blending", error);
}

bool clv_model_arrange(clv_model *model, clv_finish finish, const clv_scene *scene,
                       const clv_view *view, const clv_export_def *def, clv_error *error)
{
    *model = (clv_model){.scene = scene, .def = def, .finish = finish, .view = clv_view_default()};
    if (!clv_sized_read(clv_view, &model->view, view, error))
        return false;
    clv_sorted_def sorting = clv_sorted_def_default();
    sorting.time = model->view.time;
    sorting.layers = model->view.layers;
    if (!find_frustum(model, error))
        return false;
    bool is_for_engine = finish == CLV_FINISH_GLTF && scene->settings.is_level;
    model->is_turned = is_for_engine;
    model->axes = clv_axes_from_up(scene->settings.up);
    bool is_x_ray = model->view.opacity >= 0 && model->view.opacity < 1;
    model->mesh = clv_sorted_mesh_make(scene, &sorting, is_for_engine && !is_x_ray, error);
    if (!model->mesh)
        return false;
    if (!model->mesh->spans.count)
        return clv_fail(error, CLV_ERROR_UNSUPPORTED, "there is no polygon to export");
    return (list_runs(model) || clv_fail_memory(error)) && warn_of_losses(model, error);
}

void clv_model_free(clv_model *model)
{
    clv_context *context = model->scene->context;
    clv_sorted_mesh_destroy(model->mesh);
    clv_array_free(context, &model->runs);
    clv_array_free(context, &model->vertices);
    clv_array_free(context, &model->indices);
    clv_array_free(context, &model->materials);
    clv_numbering_free(context, &model->material_keys);
    clv_numbering_free(context, &model->textures);
}

// Occlusion is linear and grey, and cannot brighten.
static bool write_occlusion(clv_context *context, const clv_texture *lightmap, clv_writer writer,
                            clv_error *error)
{
    double linear[256];
    for (int level = 0; level < 256; level++)
        linear[level] = 255 * clv_pow(level / 128.0, CLV_LIGHTMAP_GAMMA);
    clv_image image;
    if (!clv_image_allocate(context, lightmap->levels->width, lightmap->levels->height, &image,
                            error))
        return false;
    for (size_t i = 0; i < (size_t)image.width * (size_t)image.height; i++) {
        uint32_t texel = lightmap->texels[i];
        double grey =
            (linear[texel & 255] + 2 * linear[texel >> 8 & 255] + linear[texel >> 16 & 255]) / 4;
        memset(&image.pixels[4 * i], (int)CLV_MIN(grey + 0.5, 255), 3);
        image.pixels[4 * i + 3] = 255;
    }
    bool ok = clv_png_write_marked(context, &image, CLV_MARK_TEXTURE, writer, error);
    clv_image_free(context, &image);
    return ok;
}

bool clv_model_write_texture(const clv_model *model, uint32_t index, clv_writer writer,
                             clv_error *error)
{
    const clv_texture *texture = clv_model_texture(model, index);
    if (model->textures.keys.items[index].words[1])
        return write_occlusion(model->scene->context, texture, writer, error);
    clv_mip_level level = texture->levels[0];
    clv_image image = {(uint8_t *)texture->texels, level.width, level.height,
                       (ptrdiff_t)level.width * 4, CLV_RGBA};
    return clv_png_write_marked(model->scene->context, &image, CLV_MARK_TEXTURE, writer, error);
}

clv_vec3 clv_model_position(const clv_model *model, uint32_t vertex)
{
    return clv_add(model->mesh->vertices.origin,
                   clv_widen(model->mesh->geometry.positions[vertex]));
}

int clv_model_digits(const clv_model *model)
{
    return clv_length(model->mesh->vertices.origin) > 0 ? 17 : 9;
}
