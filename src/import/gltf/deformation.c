// The skin weights and the morph targets of glTF's primitives.
#include "import/gltf/gltf.h"

#include <inttypes.h>
#include <stdio.h>

enum { SET_SIZE = 4 }; // The joints of one JOINTS_n.

typedef struct deformation_reader {
    clv_gltf *gltf;
    const clv_gltf_primitive *primitive;
    const clv_indices *source_vertices;
    clv_deformable *deformable;
    size_t vertex_count; // The builder's.
    uint32_t file_count; // The accessors'.
} deformation_reader;

static void read_element(const deformation_reader *r, const clv_accessor *accessor, size_t vertex,
                         double *values)
{
    const clv_indices *sources = r->source_vertices;
    clv_accessor_get(accessor, sources->count ? sources->items[vertex] : (uint32_t)vertex, values);
}

// Skin weights ------------------------------------------------------------------------------------

enum { JOINTS, WEIGHTS };

typedef struct joint_set {
    char keys[2][32];
    clv_accessor attributes[2];
} joint_set;

static joint_set name_set(uint32_t index)
{
    joint_set set = {0};
    snprintf(set.keys[JOINTS], sizeof *set.keys, "JOINTS_%" PRIu32, index);
    snprintf(set.keys[WEIGHTS], sizeof *set.keys, "WEIGHTS_%" PRIu32, index);
    return set;
}

static bool open_set(const deformation_reader *r, joint_set *set)
{
    const json_t *attributes = json_object_get(r->primitive->json, "attributes");
    for (int i = JOINTS; i <= WEIGHTS; i++) {
        clv_accessor *accessor = &set->attributes[i];
        if (!clv_gltf_accessor(r->gltf, attributes, set->keys[i], SET_SIZE, SET_SIZE, accessor) ||
            !clv_gltf_decompress_attribute(r->gltf, r->primitive, set->keys[i], accessor) ||
            !clv_accessor_check_count(r->gltf, accessor, set->keys[i], r->file_count))
            return false;
        if (!accessor->width)
            return clv_gltf_fail(r->gltf, "it has %s, but no %s", set->keys[!i], set->keys[i]);
        accessor->normalized = i == WEIGHTS; // Some programs say otherwise.
    }
    return true;
}

static void copy_set(const deformation_reader *r, const joint_set *set, uint32_t index)
{
    for (size_t vertex = 0; vertex < r->vertex_count; vertex++) {
        double joints[SET_SIZE], weights[SET_SIZE];
        read_element(r, &set->attributes[JOINTS], vertex, joints);
        read_element(r, &set->attributes[WEIGHTS], vertex, weights);
        size_t first = vertex * r->deformable->influence_count + (size_t)index * SET_SIZE;
        for (size_t i = 0; i < SET_SIZE; i++) {
            // No skin has the highest of these, so binding one reports it.
            bool is_index = joints[i] >= 0 && joints[i] < CLV_MAX_JOINTS;
            r->deformable->joints[first + i] = is_index ? (uint32_t)joints[i] : CLV_MAX_JOINTS;
            r->deformable->weights[first + i] = (float)weights[i];
        }
    }
}

// The node's transform must play no part, so such a vertex follows the first joint that it lists.
static void weigh_loose_vertices(const deformation_reader *r)
{
    uint32_t width = r->deformable->influence_count;
    for (size_t vertex = 0; vertex < r->vertex_count; vertex++) {
        float *weights = r->deformable->weights + vertex * width;
        uint32_t i = 0;
        while (i < width && weights[i] == 0)
            i++;
        if (i == width)
            weights[0] = 1;
    }
}

static uint32_t count_sets(const deformation_reader *r)
{
    const json_t *attributes = json_object_get(r->primitive->json, "attributes");
    for (uint32_t count = 0;; count++) {
        joint_set set = name_set(count);
        if (!json_object_get(attributes, set.keys[JOINTS]) &&
            !json_object_get(attributes, set.keys[WEIGHTS]))
            return count;
    }
}

static bool read_skin_weights(const deformation_reader *r)
{
    clv_load *load = r->gltf->load;
    uint32_t count = count_sets(r);
    if (!count)
        return true;
    bool ok = clv_deformable_start_skin(load, r->deformable, r->vertex_count, count * SET_SIZE);
    for (uint32_t index = 0; ok && index < count; index++) {
        joint_set set = name_set(index);
        ok = open_set(r, &set);
        if (ok)
            copy_set(r, &set, index);
    }
    if (!ok || !clv_deformable_repair_weights(load, r->deformable, r->vertex_count))
        return false;
    weigh_loose_vertices(r);
    return true;
}

// Morph targets -----------------------------------------------------------------------------------

static const char *const target_keys[CLV_DEFORMED_KINDS] = {"POSITION", "NORMAL", "TANGENT"};

static bool read_deltas(const deformation_reader *r, const json_t *target, uint32_t index,
                        clv_deformed kind)
{
    clv_accessor accessor;
    // Some programs give a tangent's deltas the four components that the tangent has.
    if (!clv_gltf_accessor(r->gltf, target, target_keys[kind], 3,
                           kind == CLV_DEFORMED_TANGENTS ? 4 : 3, &accessor) ||
        !clv_accessor_check_count(r->gltf, &accessor, target_keys[kind], r->file_count))
        return false;
    if (!clv_accessor_has_data(&accessor))
        return true;
    clv_vec3f *deltas =
        clv_deformable_add_deltas(r->gltf->load, r->deformable, index, kind, r->vertex_count);
    for (size_t vertex = 0; deltas && vertex < r->vertex_count; vertex++) {
        double v[4];
        read_element(r, &accessor, vertex, v);
        deltas[vertex] = clv_narrow((clv_vec3){v[0], v[1], v[2]});
    }
    return deltas != NULL;
}

static bool read_morph_target(const deformation_reader *r, const json_t *target, uint32_t index)
{
    for (clv_deformed kind = 0; kind < CLV_DEFORMED_KINDS; kind++)
        if (!read_deltas(r, target, index, kind))
            return false;
    for (int i = CLV_GLTF_COLOR; i <= CLV_GLTF_SECOND_UV; i++)
        if (json_object_get(target, r->primitive->keys[i]) &&
            !clv_load_warn(r->gltf->load, CLV_WARN_UNSUPPORTED_ANIMATION,
                           "morph targets do not change %s", r->primitive->keys[i]))
            return false;
    return true;
}

static bool read_morph_targets(const deformation_reader *r)
{
    const json_t *targets = NULL;
    if (!clv_gltf_array(r->gltf, r->primitive->json, "targets", &targets) ||
        !clv_deformable_start_targets(r->gltf->load, r->deformable, json_array_size(targets)) ||
        !clv_count_moves(r->gltf->load, r->vertex_count * json_array_size(targets)))
        return false;
    for (uint32_t i = 0; i < r->deformable->target_count; i++)
        if (!read_morph_target(r, json_array_get(targets, i), i)) {
            clv_error_prefix(r->gltf->error, "targets[%" PRIu32 "]", i);
            return false;
        }
    return true;
}

bool clv_gltf_read_deformation(clv_gltf *gltf, const clv_gltf_primitive *primitive,
                               const clv_indices *source_vertices, bool is_skinned,
                               clv_mesh_builder *builder)
{
    deformation_reader r = {gltf,
                            primitive,
                            source_vertices,
                            &builder->deformable,
                            builder->positions.count,
                            primitive->attributes[CLV_GLTF_POSITION].count};
    return (!is_skinned || read_skin_weights(&r)) && read_morph_targets(&r);
}
