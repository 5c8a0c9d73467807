// glTF and GLB: the extensions that a file asks for, and the order in which it is read.
#include "import/gltf/gltf.h"

#include "import/formats.h"
#include "import/lighting.h"

static bool is_among(const char *name, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static bool is_supported(const char *extension)
{
    static const char *const supported[] = {
        "EXT_mesh_gpu_instancing", "KHR_draco_mesh_compression", "KHR_lights_punctual",
        "KHR_materials_emissive_strength", "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_anisotropy", "KHR_materials_clearcoat", "KHR_materials_ior",
        "KHR_materials_iridescence", "KHR_materials_sheen", "KHR_materials_specular",
        "KHR_materials_transmission", "KHR_materials_unlit", "KHR_materials_variants",
        "KHR_materials_volume", "KHR_mesh_quantization", "KHR_node_visibility",
        "KHR_texture_transform", "EXT_meshopt_compression", "KHR_meshopt_compression",
        "EXT_texture_webp", "MOZ_lightmap",
        // A texture of these has a fallback, or else a warning of its own.
        "EXT_texture_avif", "KHR_texture_basisu", "MSFT_texture_dds",
        // These change nothing in the picture.
        "KHR_xmp", "KHR_xmp_json_ld", "EXT_instance_features", "EXT_mesh_features",
        "EXT_mesh_manifold", "EXT_structural_metadata", "KHR_node_hoverability",
        "KHR_node_selectability", "MSFT_lod"};
    return is_among(extension, supported, CLV_COUNT_OF(supported));
}

// Whether the shapes are right without it. Any other may change what the file's bytes mean.
static bool is_dispensable(const char *extension)
{
    static const char *const others[] = {"KHR_animation_pointer", "KHR_gaussian_splatting",
                                         "KHR_interactivity"};
    return strstr(extension, "_materials_") || strstr(extension, "_texture_") ||
           strstr(extension, "_lights_") || is_among(extension, others, CLV_COUNT_OF(others));
}

static bool check_extensions(const clv_gltf *gltf, bool required)
{
    const json_t *names = NULL;
    if (!clv_gltf_array(gltf, gltf->root, required ? "extensionsRequired" : "extensionsUsed",
                        &names))
        return false;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name || is_supported(name))
            continue;
        if (required && !is_dispensable(name))
            return clv_fail(gltf->error, CLV_ERROR_UNSUPPORTED,
                            "it requires the extension %s, which is not supported", name);
        if (!clv_load_warn(gltf->load, CLV_WARN_UNSUPPORTED_EXTENSION,
                           "the extension %s is not supported", name))
            return false;
    }
    return true;
}

static bool read_document(clv_gltf_reader *reader)
{
    const clv_gltf *gltf = &reader->gltf;
    clv_load *load = gltf->load;
    reader->materials = clv_alloc_zero(load->context, clv_gltf_count(gltf, CLV_GLTF_MATERIALS),
                                       sizeof *reader->materials);
    reader->meshes = clv_alloc_zero(load->context, clv_gltf_count(gltf, CLV_GLTF_MESHES),
                                    sizeof *reader->meshes);
    reader->nodes =
        clv_alloc(load->context, clv_gltf_count(gltf, CLV_GLTF_NODES), sizeof *reader->nodes);
    if (!reader->materials || !reader->meshes || !reader->nodes)
        return clv_fail_memory(load->error);
    load->default_is_one_sided = load->default_has_linear_colors = true;
    clv_light_id first_light = clv_scene_count(load->scene, CLV_LIGHTS);
    return check_extensions(gltf, true) && check_extensions(gltf, false) &&
           clv_gltf_choose_variant(reader) && clv_gltf_add_nodes(reader) &&
           clv_gltf_bind_skins(reader) && clv_gltf_animate(reader) &&
           clv_set_auto_exposure(load, first_light) &&
           clv_texture_batch_finish(load, &reader->textures);
}

bool clv_read_gltf(clv_load *load, clv_bytes file)
{
    clv_gltf_reader reader = {0};
    bool ok = clv_gltf_open(load, file, &reader.gltf) && read_document(&reader);
    clv_gltf_close(&reader.gltf);
    clv_free(load->context, reader.materials);
    clv_free(load->context, reader.meshes);
    clv_free(load->context, reader.nodes);
    clv_array_free(load->context, &reader.parts);
    clv_mesh_builder_free(load->context, &reader.builder);
    clv_texture_batch_free(load->context, &reader.textures);
    return reader.gltf.is_version_1 ? clv_read_with_assimp(load, file) : ok;
}
