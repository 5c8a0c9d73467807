// The skins and the morph weights of glTF's nodes.
#include "import/gltf/gltf.h"

#include "scene/animation/skin.h"

#include <inttypes.h>

bool clv_gltf_set_weights(clv_gltf_reader *reader, clv_gltf_entry node, clv_gltf_mesh mesh)
{
    const clv_gltf *gltf = &reader->gltf;
    clv_load *load = gltf->load;
    uint32_t count = reader->nodes[node.index].target_count = mesh.target_count;
    if (!count)
        return true;
    const json_t *given = NULL;
    if (!clv_gltf_array(gltf, mesh.json, "weights", &given) ||
        !clv_gltf_array(gltf, node.json, "weights", &given))
        return false;
    // One at least, or the node would take its parent's.
    count = CLV_MAX(1, (uint32_t)CLV_MIN(count, json_array_size(given)));
    double *weights = clv_alloc(load->context, count, sizeof *weights);
    if (!weights)
        return clv_fail_memory(load->error);
    for (uint32_t i = 0; i < count; i++)
        weights[i] = json_number_value(json_array_get(given, i));
    bool ok = clv_count_keys(load, count) &&
              clv_node_set_weights(load->scene, reader->nodes[node.index].id, weights, count,
                                   load->error);
    clv_free(load->context, weights);
    return ok;
}

static bool read_joints(clv_gltf_reader *reader, clv_gltf_entry skin, uint32_t count,
                        clv_node_id *joints, clv_affine *inverse_binds)
{
    clv_accessor matrices;
    if (!clv_gltf_accessor(&reader->gltf, skin.json, "inverseBindMatrices", 16, 16, &matrices))
        return false;
    if (matrices.width && matrices.count < count)
        return clv_accessor_check_count(&reader->gltf, &matrices, "inverseBindMatrices", count);
    for (uint32_t i = 0; i < count; i++) {
        clv_gltf_entry joint;
        if (!clv_gltf_follow_node(&reader->gltf, json_object_get(skin.json, "joints"), i, &joint) ||
            !clv_gltf_add_joint(reader, joint))
            return false;
        joints[i] = reader->nodes[joint.index].id;
        double matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
        clv_accessor_get(&matrices, i, matrix);
        inverse_binds[i] = clv_gltf_map_of_columns(matrix);
    }
    return true;
}

static bool read_skin(clv_gltf_reader *reader, clv_gltf_entry skin, clv_node_id id)
{
    clv_load *load = reader->gltf.load;
    const json_t *list = NULL;
    if (!clv_gltf_array(&reader->gltf, skin.json, "joints", &list))
        return false;
    clv_skin def = clv_skin_default();
    def.joint_count = (uint32_t)json_array_size(list);
    if (!def.joint_count)
        return clv_gltf_fail(&reader->gltf, "it has no joints");
    clv_node_id *joints = clv_alloc(load->context, def.joint_count, sizeof *joints);
    clv_affine *inverse_binds = clv_alloc(load->context, def.joint_count, sizeof *inverse_binds);
    def.joints = joints;
    def.inverse_binds = inverse_binds;
    bool ok = ((joints && inverse_binds) || clv_fail_memory(load->error)) &&
              read_joints(reader, skin, def.joint_count, joints, inverse_binds) &&
              clv_node_set_skin(load->scene, id, &def, load->error);
    clv_free(load->context, joints);
    clv_free(load->context, inverse_binds);
    return ok;
}

// `holders` has, for each skin, the first node that was given it.
static bool bind_node(clv_gltf_reader *reader, clv_gltf_entry entry, clv_node_id *holders)
{
    const clv_gltf *gltf = &reader->gltf;
    clv_scene *scene = gltf->load->scene;
    const clv_gltf_node *node = &reader->nodes[entry.index];
    clv_gltf_entry skin;
    if (!clv_gltf_link(gltf, entry.json, "skin", CLV_GLTF_SKINS, &skin))
        return false;
    if (holders[skin.index] == CLV_NONE) {
        if (!read_skin(reader, skin, node->id))
            return clv_gltf_blame(gltf, skin);
        holders[skin.index] = node->id;
    }
    const clv_scene_node *holder = &scene->nodes.items[holders[skin.index]];
    if (node->joints_needed > holder->binds->joint_count)
        return clv_gltf_fail(gltf, "there is no joint %" PRIu32 ": its skin has %" PRIu32,
                             node->joints_needed - 1, holder->binds->joint_count);
    return holders[skin.index] == node->id ||
           clv_node_bind(scene, node->id, holder->binds, holder->joints, gltf->error);
}

bool clv_gltf_bind_skins(clv_gltf_reader *reader)
{
    const clv_gltf *gltf = &reader->gltf;
    uint32_t count = clv_gltf_count(gltf, CLV_GLTF_SKINS);
    clv_node_id *holders = clv_alloc(gltf->load->context, count, sizeof *holders);
    if (!holders)
        return clv_fail_memory(gltf->error);
    memset(holders, 0xFF, count * sizeof *holders);
    bool ok = true;
    for (uint32_t i = 0; ok && i < clv_gltf_count(gltf, CLV_GLTF_NODES); i++) {
        clv_gltf_entry node = clv_gltf_at(gltf, CLV_GLTF_NODES, i);
        ok = !reader->nodes[i].joints_needed || bind_node(reader, node, holders) ||
             clv_gltf_blame(gltf, node);
    }
    clv_free(gltf->load->context, holders);
    return ok;
}
