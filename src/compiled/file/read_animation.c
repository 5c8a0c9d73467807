#include "compiled/file/read_animation.h"

#include "scene/animation/motion.h"
#include "scene/animation/skin.h"
#include "scene/edit.h"

// Nodes -------------------------------------------------------------------------------------------

static bool resolve_animated(clv_file_reader *in, clv_node_id *id)
{
    // A plain root is the caller's node, which is not the file's to change.
    return clv_resolve_id(in, CLV_NODES, id) &&
           (*id != in->parent ||
            clv_fail_file(in,
                          "the root has a track, a clip or a skin, but is not marked as animated"));
}

// Else it might reach the clips of a model that it is loaded under.
static bool check_animator(const clv_file_reader *in, clv_node_id id)
{
    const clv_scene_node *nodes = in->scene->nodes.items;
    clv_node_id animator = nodes[id].animated_by;
    return (animator != CLV_NONE && nodes[animator].serial > nodes[in->parent].serial) ||
           clv_fail_file(in, "neither the node nor any above it has clips");
}

bool clv_add_stored_track(clv_file_reader *in, clv_stored_track *stored)
{
    if (!resolve_animated(in, &stored->node))
        return false;
    if (stored->like != CLV_NONE)
        return resolve_animated(in, &stored->like) &&
               (!clv_motion_has_clips(in->scene->nodes.items[stored->like].motion) ||
                check_animator(in, stored->node)) &&
               clv_node_share_motion(in->scene, stored->node, stored->like, in->error);
    clv_track *track = &stored->def;
    track->key_count = (uint32_t)stored->times.count;
    if (track->weight_count > CLV_MAX_TARGETS ||
        stored->values.count != clv_track_value_count(track))
        return clv_fail_file(in, "%zu keys have %zu numbers", stored->times.count,
                             stored->values.count);
    bool ok = (track->clip == CLV_NONE || check_animator(in, stored->node)) &&
              (track->times = clv_copy_stored_array(in, stored->times, sizeof(double))) &&
              (track->values = clv_copy_stored_array(in, stored->values, sizeof(double))) &&
              clv_node_animate(in->scene, stored->node, track, in->error);
    clv_free(in->scene->context, track->times);
    clv_free(in->scene->context, track->values);
    return ok;
}

bool clv_add_stored_clip(clv_file_reader *in, clv_stored_clip *stored)
{
    return resolve_animated(in, &stored->node) &&
           clv_clip_add(in->scene, stored->node, &stored->def, in->error) != CLV_NONE;
}

bool clv_add_stored_playing(clv_file_reader *in, clv_stored_playing *stored)
{
    const clv_playing *playing = &stored->playing;
    return resolve_animated(in, &stored->node) &&
           (in->scene->nodes.items[stored->node].animator ||
            clv_fail_file(in, "the node has no clips")) &&
           clv_node_blend(in->scene, stored->node, &playing->from, &playing->to, playing->share,
                          in->error);
}

static bool bind(clv_file_reader *in, clv_stored_skin *stored, const clv_node_id *joints)
{
    size_t count = stored->joints.count;
    if (stored->like != CLV_NONE) {
        if (!resolve_animated(in, &stored->like))
            return false;
        const clv_bind_pose *binds = in->scene->nodes.items[stored->like].binds;
        return binds && binds->joint_count == count
                   ? clv_node_bind(in->scene, stored->node, binds, joints, in->error)
                   : clv_fail_file(in, "the node that it is like has no skin of %zu joints", count);
    }
    if (stored->inverse_binds.count != count || count > CLV_MAX_JOINTS)
        return clv_fail_file(in, "%zu joints have %zu matrices", count,
                             stored->inverse_binds.count);
    clv_skin skin = clv_skin_default();
    skin.joints = joints;
    skin.joint_count = (uint32_t)count;
    skin.inverse_binds = clv_copy_stored_array(in, stored->inverse_binds, sizeof(clv_affine));
    bool ok = skin.inverse_binds && clv_node_set_skin(in->scene, stored->node, &skin, in->error);
    clv_free(in->scene->context, skin.inverse_binds);
    return ok;
}

bool clv_add_stored_skin(clv_file_reader *in, clv_stored_skin *stored)
{
    if (!resolve_animated(in, &stored->node))
        return false;
    clv_node_id *joints = clv_copy_stored_array(in, stored->joints, sizeof *joints);
    bool ok = joints != NULL;
    for (size_t i = 0; ok && i < stored->joints.count; i++)
        ok = clv_resolve_id(in, CLV_NODES, &joints[i]);
    ok = ok && bind(in, stored, joints);
    clv_free(in->scene->context, joints);
    return ok;
}

// Meshes: all that deformation.h promises must be checked here
// --------------------------------------

static bool check_influences(clv_file_reader *in, const clv_deformation *read,
                             uint32_t vertex_count)
{
    const clv_influence *influence = read->influences;
    for (uint32_t vertex = 0; read->influence_count && vertex < vertex_count; vertex++) {
        double sum = 0;
        for (uint32_t i = 0; i < read->influence_count; i++, influence++)
            sum += influence->joint < read->joint_count && influence->weight >= 0
                       ? influence->weight
                       : NAN;
        if (!(fabs(sum - 1) < 1e-6))
            return clv_fail_file(
                in, "vertex %u lacks one of its joints, or its weights do not add up to 1", vertex);
    }
    return true;
}

static bool check_morphs(clv_file_reader *in, const clv_deformation *read, uint32_t vertex_count)
{
    for (uint32_t i = 0; i < read->morph_count; i++) {
        const clv_morph_block *morph = &read->morphs[i];
        bool is_sound = morph->block < clv_block_count(vertex_count) &&
                        morph->target < read->target_count &&
                        (unsigned)morph->kind < CLV_DEFORMED_KINDS;
        // In strict order, or a target could move a vertex twice and so out of its bounds.
        if (i > 0 && morph[-1].block >= morph->block)
            is_sound &= morph[-1].block == morph->block &&
                        (morph[-1].kind == morph->kind ? morph[-1].target < morph->target
                                                       : morph[-1].kind < morph->kind);
        for (int k = 0; k < CLV_BLOCK_VERTICES; k++)
            is_sound &= clv_is_finite(clv_widen(morph->deltas[k]));
        if (!is_sound)
            return clv_fail_file(in, "morph block %u is out of range or order, or not finite", i);
    }
    return true;
}

static bool check_counts(clv_file_reader *in, const clv_stored_deformation *stored,
                         const clv_mesh *mesh)
{
    const clv_geometry *geometry = &mesh->geometry;
    if (stored->influences.count != (uint64_t)geometry->vertex_count * stored->influence_count ||
        stored->joints.count > CLV_MIN(stored->influences.count, UINT32_MAX))
        return clv_fail_file(in, "%u vertices of %u influences have %zu, with %zu joints",
                             geometry->vertex_count, stored->influence_count,
                             stored->influences.count, stored->joints.count);
    if (stored->is_flat && geometry->vertex_count != 3 * geometry->triangle_count)
        return clv_fail_file(in, "a flat mesh needs three vertices for each triangle");
    return clv_check_range("the number of targets", stored->target_count, 0, CLV_MAX_TARGETS,
                           in->error);
}

bool clv_read_stored_deformation(clv_file_reader *in, const clv_stored_deformation *stored,
                                 clv_mesh *mesh)
{
    if (!stored->influence_count && !stored->target_count)
        return true;
    if (!check_counts(in, stored, mesh))
        return false;
    clv_context *context = in->scene->context;
    clv_deformation *read = mesh->deformation = clv_alloc_zero(context, 1, sizeof *read);
    if (!read)
        return clv_fail_memory(in->error);
    *read = (clv_deformation){
        .influences = clv_copy_stored_array(in, stored->influences, sizeof *read->influences),
        .influence_count = stored->influence_count,
        .joints = clv_copy_stored_array(in, stored->joints, sizeof *read->joints),
        .joint_count = (uint32_t)stored->joints.count,
        .morphs = clv_copy_stored_array(in, stored->morphs, sizeof *read->morphs),
        .morph_count = (uint32_t)stored->morphs.count,
        .target_count = stored->target_count,
        .is_flat = stored->is_flat};
    uint32_t vertex_count = mesh->geometry.vertex_count;
    return read->influences && read->joints && read->morphs &&
           check_influences(in, read, vertex_count) && check_morphs(in, read, vertex_count) &&
           (clv_deformation_measure(context, read, &mesh->geometry) || clv_fail_memory(in->error));
}
