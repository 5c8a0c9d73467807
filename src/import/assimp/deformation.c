// Assimp's bones and morph targets. Each mesh has bones of its own, which name their nodes.
#include "import/assimp/animation.h"
#include "import/clips.h"

static const clv_record *records_of(const clv_assimp_model *model, clv_assimp_range range)
{
    return range.count ? &model->deformers.items[range.first] : NULL;
}

// Bones -------------------------------------------------------------------------------------------

// Lists each weight at its vertex's count, if the mesh has room for them yet, and counts it.
// Returns the highest count.
static uint32_t spread_weights(const clv_record *bones, size_t bone_count, uint32_t *counts,
                               const clv_deformable *to)
{
    uint32_t most = 0;
    for (uint32_t bone = 0; bone < bone_count; bone++) {
        const clv_wire_weight *weights = clv_bone_weights(&bones[bone]);
        for (size_t i = 0; i < clv_bone_weight_count(&bones[bone]); i++) {
            if (weights[i].weight == 0)
                continue;
            uint32_t *count = &counts[weights[i].vertex];
            size_t place = (size_t)weights[i].vertex * to->influence_count + (*count)++;
            if (to->influence_count) {
                to->joints[place] = bone;
                to->weights[place] = weights[i].weight;
            }
            most = CLV_MAX(most, *count);
        }
    }
    return most;
}

static bool read_bones(clv_load *load, const clv_record *bones, const clv_assimp_mesh *mesh,
                       clv_deformable *to)
{
    uint32_t *counts = clv_alloc_zero(load->context, mesh->vertex_count, 2 * sizeof *counts);
    if (!counts)
        return clv_fail_memory(load->error);
    uint32_t most = spread_weights(bones, mesh->bones.count, counts, to);
    bool ok = !most || clv_deformable_start_skin(load, to, mesh->vertex_count, most);
    if (ok && most)
        spread_weights(bones, mesh->bones.count, counts + mesh->vertex_count, to);
    clv_free(load->context, counts);
    return ok && clv_deformable_repair_weights(load, to, mesh->vertex_count);
}

// Assimp gives zeros for a Collada skin that has no bind_shape_matrix.
static bool is_usable(const clv_affine *inverse_bind)
{
    bool is_finite = true;
    for (int column = 0; column < 4; column++)
        is_finite &= clv_is_finite(clv_widen(clv_narrow(clv_affine_column(inverse_bind, column))));
    return is_finite && clv_affine_determinant(inverse_bind) != 0;
}

// No node has tracks yet, so they all stand at rest.
static clv_affine bind_at_rest(const clv_scene *scene, clv_node_id mesh, clv_node_id joint)
{
    clv_affine from_mesh = clv_node_to_world(scene, mesh, 0), to_joint = clv_affine_identity();
    clv_affine from_joint = clv_node_to_world(scene, joint, 0);
    clv_affine_invert(&from_joint, &to_joint);
    return clv_affine_compose(&to_joint, &from_mesh);
}

static bool read_bone(const clv_assimp_rig *rig, clv_node_id mesh, const clv_record *bone,
                      clv_node_id *joint, clv_affine *inverse_bind)
{
    uint32_t found = clv_index_find(rig->nodes, bone->name);
    *joint = found == CLV_NONE ? mesh : rig->nodes->ids.items[found];
    *inverse_bind = clv_affine_identity();
    if (!clv_bone_weight_count(bone))
        return true;
    if (found == CLV_NONE)
        return clv_load_warn(rig->load, CLV_WARN_UNSUPPORTED_ANIMATION,
                             "the bone \"%s\" moves nothing, since it has no node", bone->name);
    *inverse_bind = *(const clv_affine *)bone->body;
    if (is_usable(inverse_bind))
        return true;
    *inverse_bind = bind_at_rest(rig->load->scene, mesh, *joint);
    return clv_load_warn(rig->load, CLV_WARN_BAD_VALUE,
                         "took the rest pose as the bind pose of bones for which Assimp has none");
}

static bool set_skin(const clv_assimp_rig *rig, const clv_assimp_deformed *node,
                     clv_node_id *joints, clv_affine *inverse_binds)
{
    clv_load *load = rig->load;
    const clv_record *bones = records_of(rig->model, node->mesh->bones);
    for (size_t i = 0; i < node->mesh->bones.count; i++)
        if (!read_bone(rig, node->id, &bones[i], &joints[i], &inverse_binds[i]))
            return false;
    clv_skin skin = clv_skin_default();
    skin.joints = joints;
    skin.inverse_binds = inverse_binds;
    skin.joint_count = (uint32_t)node->mesh->bones.count;
    return clv_node_set_skin(load->scene, node->id, &skin, load->error);
}

static bool bind_bones(const clv_assimp_rig *rig, const clv_assimp_deformed *node)
{
    clv_load *load = rig->load;
    size_t count = node->mesh->bones.count;
    clv_node_id *joints = clv_alloc(load->context, count, sizeof *joints);
    clv_affine *inverse_binds = clv_alloc(load->context, count, sizeof *inverse_binds);
    bool ok = ((joints && inverse_binds) || clv_fail_memory(load->error)) &&
              set_skin(rig, node, joints, inverse_binds);
    clv_free(load->context, joints);
    clv_free(load->context, inverse_binds);
    return ok;
}

// Morph targets -----------------------------------------------------------------------------------

// A target holds whole vertices, unless it is relative.
static bool read_target(clv_load *load, const clv_assimp_mesh *mesh, const clv_record *record,
                        uint32_t index, clv_deformable *to)
{
    const clv_wire_target *head = record->body;
    const clv_vec3f *values = (const clv_vec3f *)(head + 1);
    size_t count = mesh->vertex_count;
    size_t kinds = (record->size - sizeof *head) / (count * sizeof *values);
    for (clv_deformed kind = 0; kind < kinds; kind++, values += count) {
        clv_vec3f *deltas = clv_deformable_add_deltas(load, to, index, kind, count);
        if (!deltas)
            return false;
        for (size_t i = 0; i < count; i++) {
            clv_vec3 base = head->is_relative ? (clv_vec3){0}
                            : kind == CLV_DEFORMED_POSITIONS
                                ? mesh->positions[i]
                                : clv_widen(((const clv_vec3f *)mesh->normals)[i]);
            deltas[i] = clv_narrow(clv_sub(clv_widen(values[i]), base));
        }
    }
    return kinds || clv_load_warn(load, CLV_WARN_UNSUPPORTED_ANIMATION,
                                  "left out the morph target \"%s\", which does not fit its mesh",
                                  record->name);
}

static bool bind_targets(const clv_assimp_rig *rig, const clv_assimp_deformed *node)
{
    clv_load *load = rig->load;
    const clv_record *targets = records_of(rig->model, node->mesh->targets);
    uint32_t count = (uint32_t)node->mesh->targets.count;
    double *weights = clv_alloc(load->context, count, sizeof *weights);
    if (!weights)
        return clv_fail_memory(load->error);
    for (uint32_t i = 0; i < count; i++)
        weights[i] = clv_target_weight(&targets[i]);
    bool ok = clv_count_keys(load, count) &&
              clv_node_set_weights(load->scene, node->id, weights, count, load->error);
    clv_free(load->context, weights);
    return ok;
}

// Both --------------------------------------------------------------------------------------------

bool clv_assimp_read_deformation(clv_load *load, const clv_assimp_model *model,
                                 const clv_assimp_mesh *mesh, clv_mesh_builder *builder)
{
    clv_deformable *to = &builder->deformable;
    if (!mesh->vertex_count)
        return true;
    if ((mesh->bones.count && !read_bones(load, records_of(model, mesh->bones), mesh, to)) ||
        !clv_deformable_start_targets(load, to, mesh->targets.count) ||
        !clv_count_moves(load, mesh->vertex_count * mesh->targets.count))
        return false;
    for (uint32_t i = 0; i < mesh->targets.count; i++)
        if (!read_target(load, mesh, &records_of(model, mesh->targets)[i], i, to))
            return false;
    return true;
}

bool clv_assimp_bind(const clv_assimp_rig *rig)
{
    for (size_t i = 0; i < rig->deformed.count; i++) {
        const clv_assimp_deformed *node = &rig->deformed.items[i];
        if ((node->mesh->bones.count && !bind_bones(rig, node)) ||
            (node->mesh->targets.count && !bind_targets(rig, node)))
            return false;
    }
    return true;
}
