// glTF's hierarchy: nodes, and their instances.
#include "import/gltf/gltf.h"

#include <inttypes.h>

static const clv_rest_pose at_rest = {{{0}, {0, 0, 0, 1}, {1, 1, 1}}};

bool clv_gltf_read_pose(const clv_gltf *gltf, const json_t *node, clv_rest_pose *pose)
{
    *pose = at_rest;
    const double *q = pose->values[1];
    return clv_gltf_numbers(gltf, node, "translation", pose->values[0], 3) &&
           clv_gltf_numbers(gltf, node, "rotation", pose->values[1], 4) &&
           clv_gltf_numbers(gltf, node, "scale", pose->values[2], 3) &&
           (isnormal(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]) ||
            clv_gltf_fail(gltf, "rotation must be a quaternion of length 1"));
}

clv_affine clv_gltf_map_of_columns(const double matrix[16])
{
    clv_affine map;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            map.m[row][column] = matrix[4 * column + row];
    return map;
}

bool clv_gltf_read_matrix(const clv_gltf *gltf, const json_t *node, clv_affine *map)
{
    double matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
    bool ok = clv_gltf_numbers(gltf, node, "matrix", matrix, 16);
    *map = clv_gltf_map_of_columns(matrix);
    return ok;
}

static bool read_transform(const clv_gltf *gltf, const json_t *node, clv_affine *transform)
{
    clv_affine outer;
    clv_rest_pose pose;
    if (!clv_gltf_read_matrix(gltf, node, &outer) || !clv_gltf_read_pose(gltf, node, &pose))
        return false;
    clv_affine inner = clv_rest_pose_map(&pose);
    *transform = clv_affine_compose(&outer, &inner);
    return true;
}

bool clv_gltf_follow_node(const clv_gltf *gltf, const json_t *list, size_t i, clv_gltf_entry *node)
{
    return clv_gltf_follow(gltf, json_array_get(list, i), CLV_GLTF_NODES, node) &&
           (node->json || clv_gltf_fail(gltf, "a list of nodes cannot hold null"));
}

// Lists a node and its ancestors, as far as the first that the scene has.
static bool list_missing(const clv_gltf_reader *reader, uint32_t node, clv_indices *path)
{
    for (; node != CLV_NONE && reader->nodes[node].id == CLV_NONE;
         node = reader->nodes[node].parent) {
        if (path->count == CLV_MAX_NESTING)
            return clv_fail(reader->gltf.error, CLV_ERROR_LIMIT,
                            "joints are nested past the limit of %d levels", CLV_MAX_NESTING);
        if (!clv_array_push(reader->gltf.load->context, path, node))
            return clv_fail_memory(reader->gltf.error);
    }
    return true;
}

static bool add_bare_node(clv_gltf_reader *reader, uint32_t index)
{
    clv_load *load = reader->gltf.load;
    clv_gltf_entry entry = clv_gltf_at(&reader->gltf, CLV_GLTF_NODES, index);
    clv_gltf_node *node = &reader->nodes[index];
    clv_node def = clv_node_default();
    def.name = clv_gltf_name(entry.json);
    clv_node_id parent = node->parent == CLV_NONE ? load->node : reader->nodes[node->parent].id;
    if (read_transform(&reader->gltf, entry.json, &def.transform))
        node->id = clv_node_add(load->scene, parent, &def, load->error);
    return node->id != CLV_NONE || clv_gltf_blame(&reader->gltf, entry);
}

bool clv_gltf_add_joint(clv_gltf_reader *reader, clv_gltf_entry joint)
{
    clv_indices path = {0};
    bool ok = list_missing(reader, joint.index, &path);
    while (ok && path.count > 0)
        ok = add_bare_node(reader, path.items[--path.count]);
    clv_array_free(reader->gltf.load->context, &path);
    return ok;
}

static clv_node_id add_with_mesh(clv_gltf_reader *reader, clv_node_id parent, clv_node def,
                                 clv_gltf_mesh mesh)
{
    return clv_add_model_node(reader->gltf.load, parent, def,
                              mesh.count ? &reader->parts.items[mesh.first] : NULL, mesh.count);
}

static bool add_instances(clv_gltf_reader *reader, const json_t *attributes, clv_node_id parent,
                          clv_node def, clv_gltf_mesh mesh)
{
    static const char *const keys[] = {"TRANSLATION", "ROTATION", "SCALE"};
    clv_accessor poses[CLV_PLACING_SLOTS];
    uint32_t count = 0;
    for (int slot = 0; slot < CLV_PLACING_SLOTS; slot++) {
        int width = slot == 1 ? 4 : 3;
        if (!clv_gltf_accessor(&reader->gltf, attributes, keys[slot], width, width, &poses[slot]))
            return false;
        count = CLV_MAX(count, poses[slot].count);
    }
    // With no pose at all, the attributes of an application still count the instances.
    const char *other = json_object_iter_key(json_object_iter((json_t *)attributes));
    clv_accessor counter;
    if (!count && other) {
        if (!clv_gltf_accessor(&reader->gltf, attributes, other, 1, 16, &counter))
            return false;
        count = counter.count;
    }
    for (int slot = 0; slot < CLV_PLACING_SLOTS; slot++)
        if (!clv_accessor_check_count(&reader->gltf, &poses[slot], keys[slot], count))
            return false;
    for (uint32_t i = 0; i < count; i++) {
        clv_rest_pose pose = at_rest;
        for (int slot = 0; slot < CLV_PLACING_SLOTS; slot++)
            clv_accessor_get(&poses[slot], i, pose.values[slot]);
        def.transform = clv_rest_pose_map(&pose);
        if (add_with_mesh(reader, parent, def, mesh) == CLV_NONE)
            return false;
    }
    return true;
}

static bool add_node(clv_gltf_reader *reader, clv_gltf_entry node, clv_node_id parent)
{
    const clv_gltf *gltf = &reader->gltf;
    const json_t *instances =
        json_object_get(clv_gltf_extension(node.json, "EXT_mesh_gpu_instancing"), "attributes");
    clv_node def = clv_node_default();
    def.name = clv_gltf_name(node.json);
    clv_node placed = def;
    clv_gltf_entry skin;
    clv_gltf_mesh mesh;
    if (!read_transform(gltf, node.json, &def.transform) ||
        !clv_gltf_flag(gltf, clv_gltf_extension(node.json, "KHR_node_visibility"), "visible",
                       &def.visible) ||
        !clv_gltf_link(gltf, node.json, "skin", CLV_GLTF_SKINS, &skin) ||
        !clv_gltf_use_mesh(reader, node.json, skin.json && !instances, &mesh))
        return false;
    clv_node_id id = add_with_mesh(reader, parent, def, instances ? (clv_gltf_mesh){0} : mesh);
    reader->nodes[node.index].id = id;
    reader->nodes[node.index].joints_needed = mesh.joints_needed;
    return id != CLV_NONE && clv_gltf_set_weights(reader, node, mesh) &&
           clv_gltf_add_camera(gltf, node.json, id) && clv_gltf_add_light(gltf, node.json, id) &&
           (!instances || add_instances(reader, instances, id, placed, mesh));
}

// Depth first. Each node counts the children that it has had, so its link to its parent is the
// stack.
static bool add_subtree(clv_gltf_reader *reader, clv_gltf_entry root)
{
    const clv_gltf *gltf = &reader->gltf;
    if (!add_node(reader, root, gltf->load->node))
        return clv_gltf_blame(gltf, root);
    for (uint32_t at = root.index; at != CLV_NONE;) {
        clv_gltf_node *node = &reader->nodes[at];
        const json_t *children =
            json_object_get(clv_gltf_at(gltf, CLV_GLTF_NODES, at).json, "children");
        if (node->children_added == json_array_size(children)) {
            at = node->parent;
            continue;
        }
        clv_gltf_entry child;
        if (!clv_gltf_follow_node(gltf, children, node->children_added++, &child))
            return false;
        if (!add_node(reader, child, node->id))
            return clv_gltf_blame(gltf, child);
        at = child.index;
    }
    return true;
}

static bool note_children(clv_gltf_reader *reader, clv_gltf_entry parent)
{
    const clv_gltf *gltf = &reader->gltf;
    const json_t *list = NULL;
    if (!clv_gltf_array(gltf, parent.json, "children", &list))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        clv_gltf_entry child;
        if (!clv_gltf_follow_node(gltf, list, i, &child))
            return false;
        if (reader->nodes[child.index].parent != CLV_NONE)
            return clv_gltf_fail(gltf, "nodes[%" PRIu32 "] already has a parent", child.index);
        reader->nodes[child.index].parent = parent.index;
    }
    return true;
}

static bool note_parents(clv_gltf_reader *reader)
{
    for (uint32_t i = 0; i < clv_gltf_count(&reader->gltf, CLV_GLTF_NODES); i++) {
        clv_gltf_entry parent = clv_gltf_at(&reader->gltf, CLV_GLTF_NODES, i);
        if (!note_children(reader, parent))
            return clv_gltf_blame(&reader->gltf, parent);
    }
    return true;
}

// Some programs list every node in the scene, and not just the roots. Children are passed over.
static bool add_root(clv_gltf_reader *reader, clv_gltf_entry node)
{
    const clv_gltf_node *state = &reader->nodes[node.index];
    return state->parent != CLV_NONE || state->id != CLV_NONE || add_subtree(reader, node);
}

static bool add_scene(clv_gltf_reader *reader, clv_gltf_entry scene)
{
    const clv_gltf *gltf = &reader->gltf;
    const json_t *roots = NULL;
    clv_gltf_entry root;
    if (!clv_gltf_array(gltf, scene.json, "nodes", &roots))
        return clv_gltf_blame(gltf, scene);
    for (size_t i = 0; i < json_array_size(roots); i++) {
        if (!clv_gltf_follow_node(gltf, roots, i, &root))
            return clv_gltf_blame(gltf, scene);
        if (!add_root(reader, root))
            return false;
    }
    for (size_t i = 0; i < json_array_size(roots); i++)
        if (clv_gltf_follow_node(gltf, roots, i, &root) && reader->nodes[root.index].id == CLV_NONE)
            return clv_gltf_fail(gltf,
                                 "nodes[%" PRIu32 "] is in a cycle, or under a node that is not "
                                 "in the scene",
                                 root.index);
    return true;
}

bool clv_gltf_add_nodes(clv_gltf_reader *reader)
{
    const clv_gltf *gltf = &reader->gltf;
    uint32_t count = clv_gltf_count(gltf, CLV_GLTF_NODES);
    for (uint32_t i = 0; i < count; i++)
        reader->nodes[i] = (clv_gltf_node){.parent = CLV_NONE, .id = CLV_NONE};
    clv_gltf_entry scene;
    if (!note_parents(reader) || !clv_gltf_link(gltf, gltf->root, "scene", CLV_GLTF_SCENES, &scene))
        return false;
    if (clv_gltf_count(gltf, CLV_GLTF_SCENES))
        return add_scene(reader, scene.json ? scene : clv_gltf_at(gltf, CLV_GLTF_SCENES, 0));
    for (uint32_t i = 0; i < count; i++)
        if (!add_root(reader, clv_gltf_at(gltf, CLV_GLTF_NODES, i)))
            return false;
    return true;
}
