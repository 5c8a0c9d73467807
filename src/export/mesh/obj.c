// Writes a model as OBJ, with a material library and PNG textures beside it.
#include "base/file.h"
#include "base/pool.h"
#include "export/mark.h"
#include "export/mesh/companions.h"

#include <signal.h>

#include <stdio.h>

// Names may be missing or repeated, so each ends with its number.
static void write_material_name(const clv_model *model, const char *keyword, uint32_t index,
                                clv_stream *out)
{
    const char *name = model->materials.items[index].name;
    clv_label label = clv_label_of(name && *name ? name : "material", CLV_NOT_IN_OBJ_NAMES);
    clv_stream_printf(out, "%s %s.%u\n", keyword, label.text, index);
}

static void write_vertex(const clv_model *model, uint32_t vertex, clv_stream *out)
{
    const clv_sorted_mesh *mesh = model->mesh;
    int digits = clv_model_digits(model);
    clv_vec3 at = clv_model_position(model, vertex);
    clv_stream_printf(out, "v %.*g %.*g %.*g", digits, at.x, digits, at.y, digits, at.z);
    for (int k = 0; mesh->geometry.colors && k < 3; k++)
        clv_stream_printf(out, " %.4g", mesh->vertices.colors[4 * (size_t)vertex + k] / 255.0);
    clv_vec3f normal = mesh->geometry.normals[vertex];
    clv_stream_printf(out, "\nvn %.6g %.6g %.6g\n", normal.x, normal.y, normal.z);
    if (mesh->geometry.uvs[0])
        clv_stream_printf(out, "vt %.8g %.8g\n", mesh->geometry.uvs[0][vertex].u,
                          1.0 - mesh->geometry.uvs[0][vertex].v);
}

static void write_faces(const clv_model *model, const clv_model_run *run, clv_stream *out)
{
    const clv_sorted_mesh *mesh = model->mesh;
    for (uint32_t i = 0; i < run->index_count; i += 3) {
        uint32_t at[3];
        for (int k = 0; k < 3; k++) {
            uint32_t corner = model->indices.items[run->first_index + i + k];
            at[k] = model->vertices.items[run->first_vertex + corner] + 1;
        }
        if (mesh->geometry.uvs[0])
            clv_stream_printf(out, "f %u/%u/%u %u/%u/%u %u/%u/%u\n", at[0], at[0], at[0], at[1],
                              at[1], at[1], at[2], at[2], at[2]);
        else
            clv_stream_printf(out, "f %u//%u %u//%u %u//%u\n", at[0], at[0], at[1], at[1], at[2],
                              at[2]);
    }
}

// `stem` is NULL if there is no library.
static bool write_geometry(const clv_model *model, const char *stem, clv_writer writer,
                           clv_error *error)
{
    clv_stream out;
    clv_stream_open(&out, writer);
    clv_stream_text(&out, "# Faces are in order from far to near.\n");
    if (stem)
        clv_stream_printf(&out, "mtllib %s.mtl\n", stem);
    for (uint32_t i = 0; i < model->mesh->vertices.vertex_count; i++)
        write_vertex(model, i, &out);
    for (size_t i = 0; i < model->runs.count; i++) {
        if (stem)
            write_material_name(model, "usemtl", model->runs.items[i].material, &out);
        write_faces(model, &model->runs.items[i], &out);
    }
    return clv_stream_finish(&out, error);
}

static void write_map(const char *keyword, clv_sampler sampler, const char *stem, clv_stream *out)
{
    bool clamps = sampler.wrap_u == CLV_WRAP_CLAMP && sampler.wrap_v == CLV_WRAP_CLAMP;
    if (sampler.texture != CLV_NONE)
        clv_stream_printf(out, "%s %s%s-%u.png\n", keyword, clamps ? "-clamp on " : "", stem,
                          sampler.texture);
}

// The physically based statements that most readers know.
static void write_finish(const clv_material *material, const char *stem, clv_stream *out)
{
    clv_stream_printf(out, "Pr %.6g\nPm %.6g\n", material->roughness, material->metallic);
    if (material->clearcoat > 0)
        clv_stream_printf(out, "Pc %.6g\nPcr %.6g\n", material->clearcoat,
                          material->clearcoat_roughness);
    write_map("map_Pr -imfchan g", material->roughness_texture.sampler, stem, out);
    write_map("map_Pm -imfchan b", material->metallic_texture.sampler, stem, out);
    char normal[32];
    snprintf(normal, sizeof normal, "norm -bm %.6g", material->normal_scale);
    write_map(normal, material->normal_texture.sampler, stem, out);
}

static bool write_library(const clv_model *model, const char *stem, clv_writer writer,
                          clv_error *error)
{
    clv_marker marker;
    clv_stream out;
    clv_stream_open(&out, clv_marker_begin(&marker, writer));
    for (uint32_t i = 0; i < model->materials.count; i++) {
        const clv_material *material = &model->materials.items[i];
        clv_color color = material->color, glow = material->emissive;
        write_material_name(model, "newmtl", i, &out);
        clv_stream_printf(&out, "Kd %.6g %.6g %.6g\nKe %.6g %.6g %.6g\nd %.6g\nillum %d\n", color.r,
                          color.g, color.b, glow.r, glow.g, glow.b, color.a, !material->unlit);
        write_finish(material, stem, &out);
        write_map("map_Kd", material->texture, stem, &out);
        write_map("map_Ke", material->emissive_texture, stem, &out);
        uint32_t texture = material->texture.texture;
        if (material->alpha != CLV_ALPHA_IGNORE && texture != CLV_NONE &&
            clv_model_texture(model, texture)->has_alpha)
            write_map("map_d", material->texture, stem, &out);
    }
    return clv_stream_finish(&out, error) && clv_marker_end(&marker, CLV_MARK_MTL, error);
}

static bool is_plain(clv_sampler sampler)
{
    return sampler.texture == CLV_NONE || (!sampler.uv_set && sampler.wrap_u == sampler.wrap_v &&
                                           sampler.wrap_u != CLV_WRAP_MIRROR);
}

static bool warn_of_losses(const clv_model *model, bool has_library, clv_error *error)
{
    bool vertex_alpha = false, odd_sampling = false, has_materials = false;
    for (size_t i = 0; i < model->materials.count; i++) {
        const clv_material *material = &model->materials.items[i];
        const uint64_t *key = model->material_keys.keys.items[i].words;
        has_materials |= key[CLV_MATERIAL_ID] != CLV_NONE || material->color.a < 1;
        vertex_alpha |= key[CLV_HAS_VERTEX_ALPHA] && material->alpha != CLV_ALPHA_IGNORE;
        for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++)
            odd_sampling |= !is_plain(*clv_material_sampler(material, slot));
    }
    return clv_export_warn(model->def, vertex_alpha, CLV_WARN_EXPORT_MATERIALS,
                           "OBJ holds no vertex alpha", error) &&
           clv_export_warn(model->def, has_library && odd_sampling, CLV_WARN_EXPORT_TEXTURES,
                           "OBJ textures only repeat or clamp, on one set of uvs", error) &&
           clv_export_warn(model->def, !has_library && has_materials, CLV_WARN_EXPORT_MATERIALS,
                           "an OBJ that is not saved as a file has no materials", error);
}

bool clv_obj_write(const clv_model *model, clv_writer writer, clv_error *error)
{
    return warn_of_losses(model, false, error) && write_geometry(model, NULL, writer, error);
}

// The companions' bytes, one file after another. A draft needs a descriptor or a name, and there
// are too few of the first, while the second would outlast a killed process. So the slow encoding
// is done before there is any draft.
typedef struct contents {
    clv_context *context;
    CLV_ARRAY(uint8_t) bytes;
    CLV_ARRAY(size_t) ends;
} contents;

static bool keep_bytes(void *user, const void *bytes, size_t count, clv_error *error)
{
    contents *kept = user;
    size_t used = kept->bytes.count;
    if (!clv_array_resize(kept->context, &kept->bytes, used + count))
        return clv_fail_memory(error);
    memcpy(kept->bytes.items + used, bytes, count);
    return true;
}

static bool encode_companions(const clv_model *model, const clv_companions *names, contents *kept,
                              clv_error *error)
{
    clv_writer writer = {keep_bytes, kept};
    for (uint32_t i = 0; i <= names->image_count; i++) {
        if (!(i < names->image_count ? clv_model_write_texture(model, i, writer, error)
                                     : write_library(model, names->stem, writer, error)))
            return false;
        if (!clv_array_push(kept->context, &kept->ends, kept->bytes.count))
            return clv_fail_memory(error);
    }
    return true;
}

static bool write_drafts(const clv_companions *names, const contents *kept, clv_file **files,
                         clv_error *error)
{
    for (uint32_t i = 0; i < kept->ends.count; i++) {
        char path[CLV_COMPANION_PATH_BYTES];
        files[i] = clv_file_create(kept->context, clv_companion_path(names, i, path), error);
        if (!files[i])
            return false;
        clv_writer writer = clv_file_writer(files[i]);
        size_t start = i ? kept->ends.items[i - 1] : 0;
        if (!writer.write(writer.user, kept->bytes.items + start, kept->ends.items[i] - start,
                          error) ||
            !clv_file_close(files[i], error))
            return false;
    }
    return true;
}

// A signal waits until the set is whole, or is as it was, and no draft is left.
static bool commit_set(const clv_companions *names, const contents *kept, clv_file **obj,
                       clv_error *error)
{
    size_t count = kept->ends.count + 1;
    clv_file **files = clv_alloc_zero(kept->context, count, sizeof(clv_file *));
    if (!files)
        return clv_fail_memory(error);
    files[count - 1] = *obj;
    *obj = NULL;
    sigset_t before = clv_block_signals();
    bool ok = write_drafts(names, kept, files, error) && clv_file_commit_all(files, count, error);
    for (size_t i = 0; i < count; i++)
        clv_file_destroy(files[i]);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    clv_free(kept->context, files);
    return ok;
}

bool clv_obj_save(const clv_model *model, const char *path, clv_file **file, clv_error *error)
{
    clv_companions names;
    contents kept = {.context = model->scene->context};
    bool ok =
        warn_of_losses(model, true, error) && clv_companions_name(model, path, &names, error) &&
        write_geometry(model, names.stem, clv_file_writer(*file), error) &&
        encode_companions(model, &names, &kept, error) && commit_set(&names, &kept, file, error);
    clv_array_free(kept.context, &kept.bytes);
    clv_array_free(kept.context, &kept.ends);
    return ok;
}
