// glTF's hierarchy: nodes, their instances, and where a skinned mesh stands.
#include "import/gltf/gltf.h"

#include <inttypes.h>

static const clv_gltf_pose at_rest = {{{0}, {0, 0, 0, 1}, {1, 1, 1}}};

bool clv_gltf_read_pose(const clv_gltf *gltf, const json_t *node, clv_gltf_pose *pose)
{
    *pose = at_rest;
    const double *q = pose->values[1];
    return clv_gltf_numbers(gltf, node, "translation", pose->values[0], 3) &&
           clv_gltf_numbers(gltf, node, "rotation", pose->values[1], 4) &&
           clv_gltf_numbers(gltf, node, "scale", pose->values[2], 3) &&
           (isnormal(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]) ||
            clv_gltf_fail(gltf, "rotation must be a quaternion of length 1"));
}

clv_track clv_gltf_hold(const clv_gltf_pose *pose, int slot)
{
    static const clv_channel channels[] = {CLV_TRANSLATION, CLV_ROTATION, CLV_SCALE};
    static const double start = 0;
    clv_track track = clv_track_default();
    track.times = &start;
    track.values = pose->values[slot];
    track.key_count = 1;
    track.channel = channels[slot];
    return track;
}

static clv_affine map_of_pose(const clv_gltf_pose *pose)
{
    clv_track tracks[] = {clv_gltf_hold(pose, 0), clv_gltf_hold(pose, 1), clv_gltf_hold(pose, 2)};
    return clv_node_to_parent(&(clv_scene_node){clv_node_default(), .tracks = tracks}, 0);
}

static clv_affine map_of_columns(const double *matrix)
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
    *map = map_of_columns(matrix);
    return ok;
}

static bool read_transform(const clv_gltf *gltf, const json_t *node, clv_affine *transform)
{
    clv_affine outer;
    clv_gltf_pose pose;
    if (!clv_gltf_read_matrix(gltf, node, &outer) || !clv_gltf_read_pose(gltf, node, &pose))
        return false;
    clv_affine inner = map_of_pose(&pose);
    *transform = clv_affine_compose(&outer, &inner);
    return true;
}

// Gives the node that item `i` of a list names.
static bool follow_item(const clv_gltf *gltf, const json_t *list, size_t i, clv_gltf_entry *node)
{
    return clv_gltf_follow(gltf, json_array_get(list, i), CLV_GLTF_NODES, node) &&
           (node->json || clv_gltf_fail(gltf, "a list of nodes cannot hold null"));
}

// Skins -------------------------------------------------------------------------------------------

// Lists a node and its ancestors, as far as the first whose place is known.
static bool list_unplaced(const clv_gltf_reader *reader, uint32_t node, clv_indices *path)
{
    for (; node != CLV_NONE && !reader->nodes[node].has_rest_to_world;
         node = reader->nodes[node].parent) {
        if (path->count == CLV_MAX_NESTING)
            return clv_fail(reader->gltf.error, CLV_ERROR_LIMIT,
                            "joints are nested past the limit of %d levels", CLV_MAX_NESTING);
        if (!clv_array_push(reader->gltf.load->context, path, node))
            return clv_fail_memory(reader->gltf.error);
    }
    return true;
}

static bool place_at_rest(clv_gltf_reader *reader, uint32_t index)
{
    clv_gltf_node *node = &reader->nodes[index];
    clv_affine to_parent;
    if (!read_transform(&reader->gltf, clv_gltf_at(&reader->gltf, CLV_GLTF_NODES, index).json,
                        &to_parent))
        return false;
    node->rest_to_world =
        node->parent == CLV_NONE
            ? to_parent
            : clv_affine_compose(&reader->nodes[node->parent].rest_to_world, &to_parent);
    node->has_rest_to_world = true;
    return true;
}

static bool rest_to_world(clv_gltf_reader *reader, uint32_t node, clv_affine *map)
{
    clv_indices path = {0};
    bool ok = list_unplaced(reader, node, &path);
    while (ok && path.count > 0)
        ok = place_at_rest(reader, path.items[--path.count]);
    clv_array_free(reader->gltf.load->context, &path);
    *map = reader->nodes[node].rest_to_world;
    return ok;
}

// The vertices are stored in the bind pose, but it is the joints that place them, and not their
// node. So the whole mesh goes with the topmost joint.
static bool place_skin(clv_gltf_reader *reader, uint32_t node, const json_t *skin,
                       clv_affine *transform)
{
    const json_t *joints = json_object_get(skin, "joints");
    clv_gltf_entry joint = {0};
    uint32_t top = 0;
    for (; top < json_array_size(joints); top++) {
        if (!follow_item(&reader->gltf, joints, top, &joint))
            return false;
        uint32_t parent = reader->nodes[joint.index].parent;
        if (parent == CLV_NONE || !reader->nodes[parent].is_joint)
            break;
    }
    clv_accessor inverses;
    if (!clv_gltf_accessor(&reader->gltf, skin, "inverseBindMatrices", 16, 16, &inverses))
        return false;
    if (top == json_array_size(joints) || (inverses.width && top >= inverses.count))
        return true;
    double matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
    clv_accessor_get(&inverses, top, matrix);
    clv_affine mesh_to_joint = map_of_columns(matrix), joint_to_world, node_to_world, back;
    if (!rest_to_world(reader, joint.index, &joint_to_world) ||
        !rest_to_world(reader, node, &node_to_world))
        return false;
    clv_affine mesh_to_world = clv_affine_compose(&joint_to_world, &mesh_to_joint);
    if (clv_affine_invert(&node_to_world, &back))
        *transform = clv_affine_compose(&back, &mesh_to_world);
    return true;
}

// Nodes -------------------------------------------------------------------------------------------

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
    clv_accessor poses[CLV_TRACK_SLOTS];
    uint32_t count = 0;
    for (int slot = 0; slot < CLV_TRACK_SLOTS; slot++) {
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
    for (int slot = 0; slot < CLV_TRACK_SLOTS; slot++)
        if (!clv_accessor_check_count(&reader->gltf, &poses[slot], keys[slot], count))
            return false;
    for (uint32_t i = 0; i < count; i++) {
        clv_gltf_pose pose = at_rest;
        for (int slot = 0; slot < CLV_TRACK_SLOTS; slot++)
            clv_accessor_get(&poses[slot], i, pose.values[slot]);
        def.transform = map_of_pose(&pose);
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
        !clv_gltf_use_mesh(reader, node.json, &mesh))
        return false;
    bool is_plain = !instances && !skin.json;
    clv_node_id id = add_with_mesh(reader, parent, def, is_plain ? mesh : (clv_gltf_mesh){0});
    reader->nodes[node.index].id = id;
    if (id == CLV_NONE || !clv_gltf_add_camera(gltf, node.json, id) ||
        !clv_gltf_add_light(gltf, node.json, id))
        return false;
    if (instances)
        return add_instances(reader, instances, id, placed, mesh);
    return is_plain || (place_skin(reader, node.index, skin.json, &placed.transform) &&
                        add_with_mesh(reader, id, placed, mesh) != CLV_NONE);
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
        if (!follow_item(gltf, children, node->children_added++, &child))
            return false;
        if (!add_node(reader, child, node->id))
            return clv_gltf_blame(gltf, child);
        at = child.index;
    }
    return true;
}

// Notes the nodes that a node lists as its children, or a skin as its joints.
static bool note_members(clv_gltf_reader *reader, clv_gltf_entry owner)
{
    const clv_gltf *gltf = &reader->gltf;
    bool is_skin = owner.table == CLV_GLTF_SKINS;
    const json_t *list = NULL;
    if (!clv_gltf_array(gltf, owner.json, is_skin ? "joints" : "children", &list))
        return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        clv_gltf_entry member;
        if (!follow_item(gltf, list, i, &member))
            return false;
        clv_gltf_node *node = &reader->nodes[member.index];
        if (!is_skin && node->parent != CLV_NONE)
            return clv_gltf_fail(gltf, "nodes[%" PRIu32 "] already has a parent", member.index);
        node->parent = is_skin ? node->parent : owner.index;
        node->is_joint |= is_skin;
    }
    return true;
}

static bool note_all_members(clv_gltf_reader *reader, clv_gltf_table table)
{
    for (uint32_t i = 0; i < clv_gltf_count(&reader->gltf, table); i++) {
        clv_gltf_entry owner = clv_gltf_at(&reader->gltf, table, i);
        if (!note_members(reader, owner))
            return clv_gltf_blame(&reader->gltf, owner);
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
        if (!follow_item(gltf, roots, i, &root))
            return clv_gltf_blame(gltf, scene);
        if (!add_root(reader, root))
            return false;
    }
    for (size_t i = 0; i < json_array_size(roots); i++)
        if (follow_item(gltf, roots, i, &root) && reader->nodes[root.index].id == CLV_NONE)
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
    if (!note_all_members(reader, CLV_GLTF_NODES) || !note_all_members(reader, CLV_GLTF_SKINS) ||
        !clv_gltf_link(gltf, gltf->root, "scene", CLV_GLTF_SCENES, &scene))
        return false;
    if (clv_gltf_count(gltf, CLV_GLTF_SCENES))
        return add_scene(reader, scene.json ? scene : clv_gltf_at(gltf, CLV_GLTF_SCENES, 0));
    for (uint32_t i = 0; i < count; i++)
        if (!add_root(reader, clv_gltf_at(gltf, CLV_GLTF_NODES, i)))
            return false;
    return true;
}
