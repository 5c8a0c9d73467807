#include "scene/animation/skin.h"

#include "base/sized.h"
#include "scene/edit.h"

#include <inttypes.h>

static clv_scene_node *node_at(const clv_scene *scene, clv_node_id id)
{
    return &scene->nodes.items[id];
}

static uint32_t joint_count_of(const clv_scene_node *node)
{
    return node->binds ? node->binds->joint_count : 0;
}

static void count_uses(clv_scene *scene, clv_node_id id, int change)
{
    const clv_scene_node *node = node_at(scene, id);
    for (uint32_t i = 0; i < joint_count_of(node); i++)
        if (clv_node_exists(scene, node->joints[i]))
            node_at(scene, node->joints[i])->joint_uses += (uint32_t)change;
}

void clv_node_unbind(clv_scene *scene, clv_node_id id)
{
    clv_scene_node *node = node_at(scene, id);
    count_uses(scene, id, -1);
    scene->joint_count -= joint_count_of(node);
    clv_release(node->binds);
    clv_free(scene->context, node->joints);
    node->binds = NULL;
    node->joints = NULL;
}

static bool check_room(const clv_scene *scene, clv_node_id id, uint32_t count, clv_error *error)
{
    uint64_t total = scene->joint_count - joint_count_of(node_at(scene, id)) + count;
    return total <= CLV_MAX_JOINTS ||
           clv_fail(error, CLV_ERROR_LIMIT,
                    "%" PRIu64 " joints, counting every copy of a skin, are past the limit of %d",
                    total, CLV_MAX_JOINTS);
}

bool clv_node_bind(clv_scene *scene, clv_node_id id, const clv_bind_pose *binds,
                   const clv_node_id *joints, clv_error *error)
{
    if (!check_room(scene, id, binds->joint_count, error))
        return false;
    for (uint32_t i = 0; i < binds->joint_count; i++)
        if (!clv_check_id(scene, CLV_NODES, joints[i], error)) {
            clv_error_prefix(error, "joint %" PRIu32, i);
            return false;
        }
    clv_node_id *own = clv_alloc_copy(scene->context, joints, binds->joint_count, sizeof *own);
    if (!own)
        return clv_fail_memory(error);
    clv_retain(binds);
    clv_node_unbind(scene, id);
    node_at(scene, id)->binds = binds;
    node_at(scene, id)->joints = own;
    scene->joint_count += binds->joint_count;
    count_uses(scene, id, 1);
    return true;
}

static bool check_skin(const clv_skin *skin, clv_error *error)
{
    if (!skin->joints)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "a skin with a joint_count needs joints");
    for (uint32_t i = 0; skin->inverse_binds && i < skin->joint_count; i++)
        for (int column = 0; column < 4; column++)
            if (!clv_check_vector("each column of an inverse bind matrix",
                                  clv_affine_column(&skin->inverse_binds[i], column), error)) {
                clv_error_prefix(error, "joint %" PRIu32, i);
                return false;
            }
    return true;
}

bool clv_node_set_skin(clv_scene *scene, clv_node_id id, const clv_skin *skin, clv_error *error)
{
    clv_skin def = clv_skin_default();
    if (!clv_sized_read(clv_skin, &def, skin, error) || !clv_check_id(scene, CLV_NODES, id, error))
        return false;
    if (!def.joint_count) {
        clv_node_unbind(scene, id);
        return true;
    }
    if (!check_room(scene, id, def.joint_count, error) || !check_skin(&def, error))
        return false;
    clv_bind_pose *binds = clv_shared_create(
        scene->context, sizeof *binds + def.joint_count * sizeof(clv_affine), NULL);
    if (!binds)
        return clv_fail_memory(error);
    binds->joint_count = def.joint_count;
    for (uint32_t i = 0; i < def.joint_count; i++)
        binds->inverse_binds[i] = def.inverse_binds ? def.inverse_binds[i] : clv_affine_identity();
    bool ok = clv_node_bind(scene, id, binds, def.joints, error);
    clv_release(binds);
    return ok;
}

bool clv_node_get_skin(const clv_scene *scene, clv_node_id id, clv_skin *skin)
{
    if (!clv_node_exists(scene, id) || !node_at(scene, id)->binds)
        return false;
    const clv_scene_node *node = node_at(scene, id);
    clv_skin own = clv_skin_default();
    own.joints = node->joints;
    own.inverse_binds = node->binds->inverse_binds;
    own.joint_count = node->binds->joint_count;
    return clv_sized_write(clv_skin, skin, &own);
}

bool clv_node_copy_skin(clv_scene *scene, clv_node_id id, clv_error *error)
{
    const clv_scene_node *node = node_at(scene, id);
    if (!node->binds)
        return true;
    if (!clv_node_bind(scene, node->copy, node->binds, node->joints, error))
        return false;
    count_uses(scene, node->copy, -1);
    clv_node_id *joints = node_at(scene, node->copy)->joints;
    for (uint32_t i = 0; i < node->binds->joint_count; i++)
        if (node_at(scene, joints[i])->copy != CLV_NONE)
            joints[i] = node_at(scene, joints[i])->copy;
    count_uses(scene, node->copy, 1);
    return true;
}

static void count_uses_under(clv_scene *scene, clv_node_id top, int change)
{
    for (clv_node_id id = top; id != CLV_NONE; id = clv_node_next(scene, id, top, true))
        count_uses(scene, id, change);
}

bool clv_check_joints_unused(clv_scene *scene, clv_node_id top, clv_error *error)
{
    if (!scene->joint_count)
        return true;
    count_uses_under(scene, top, -1);
    clv_node_id id = top;
    while (id != CLV_NONE && !node_at(scene, id)->joint_uses)
        id = clv_node_next(scene, id, top, true);
    count_uses_under(scene, top, 1);
    return id == CLV_NONE ||
           clv_fail(error, CLV_ERROR_STATE,
                    "node %" PRIu32 " \"%s\" is in use as a joint of a skin that would stay", id,
                    node_at(scene, id)->def.name);
}
