#include "import/clips.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"
#include "scene/animation/clips.h"
#include "scene/animation/skin.h"

enum { MAX_KEYS = 20000000 };

bool clv_count_keys(clv_load *load, uint64_t count)
{
    return (load->keys += CLV_MIN(count, MAX_KEYS + 1)) <= MAX_KEYS ||
           clv_fail(load->error, CLV_ERROR_LIMIT,
                    "the channels have more than the limit of %d keys", MAX_KEYS);
}

// Rest poses --------------------------------------------------------------------------------------

clv_affine clv_rest_pose_map(const clv_rest_pose *pose)
{
    const double *move = pose->values[CLV_TRANSLATION_SLOT], *scale = pose->values[CLV_SCALE_SLOT];
    clv_quaternion turn;
    memcpy(turn.at, pose->values[CLV_ROTATION_SLOT], sizeof turn.at);
    return clv_affine_pose((clv_vec3){scale[0], scale[1], scale[2]}, turn,
                           (clv_vec3){move[0], move[1], move[2]});
}

clv_track clv_track_for_slot(clv_track_slot slot)
{
    static const clv_channel channels[] = {CLV_TRANSLATION, CLV_ROTATION, CLV_SCALE, CLV_WEIGHTS};
    clv_track track = clv_track_default();
    track.channel = channels[slot];
    return track;
}

bool clv_hold_rest_pose(clv_load *load, clv_node_id id, const clv_affine *transform,
                        const clv_rest_pose *pose)
{
    clv_node def = load->scene->nodes.items[id].def;
    def.transform = *transform;
    bool ok = clv_node_set(load->scene, id, &def, load->error);
    for (clv_track_slot slot = 0; ok && slot < CLV_PLACING_SLOTS; slot++) {
        const double start = 0;
        clv_track track = clv_track_for_slot(slot);
        track.times = &start;
        track.values = pose->values[slot];
        track.key_count = 1;
        ok = clv_node_animate(load->scene, id, &track, load->error);
    }
    return ok;
}

// What plays at first -----------------------------------------------------------------------------

// The file's nodes are numbered in the order in which they were made.
typedef struct autoplay_choice {
    clv_load *load;
    uint32_t *skeletons; // By node: a disjoint-set forest of those in skins; CLV_NONE for the rest.
    bool *is_taken;      // By node and slot. A skeleton is the first slot of its root.
    CLV_ARRAY(uint64_t) claims; // Each track's clip, and its index in `is_taken`.
} autoplay_choice;

static uint32_t number_of(const clv_load *load, clv_node_id id)
{
    const clv_scene_node *nodes = load->scene->nodes.items;
    return (uint32_t)(nodes[id].serial - nodes[load->node].serial);
}

static uint32_t skeleton_of(uint32_t *skeletons, uint32_t node)
{
    if (skeletons[node] == CLV_NONE)
        skeletons[node] = node;
    return clv_set_root(skeletons, node);
}

static void join_skeletons(const autoplay_choice *job)
{
    const clv_load *load = job->load;
    for (clv_node_id id = load->node; id != CLV_NONE;
         id = clv_node_next(load->scene, id, load->node, true)) {
        const clv_scene_node *node = &load->scene->nodes.items[id];
        for (uint32_t i = 0; node->binds && i < node->binds->joint_count; i++) {
            uint32_t joint = skeleton_of(job->skeletons, number_of(load, node->joints[i]));
            uint32_t mesh = skeleton_of(job->skeletons, number_of(load, id));
            clv_sets_unite(job->skeletons, joint, mesh);
        }
    }
}

static bool list_claims(autoplay_choice *job)
{
    const clv_load *load = job->load;
    for (clv_node_id id = load->node; id != CLV_NONE;
         id = clv_node_next(load->scene, id, load->node, true)) {
        const clv_motion *motion = load->scene->nodes.items[id].motion;
        uint32_t node = number_of(load, id);
        for (size_t i = 0; motion && i < motion->tracks.count; i++) {
            const clv_track *track = &motion->tracks.items[i]->track;
            uint32_t claim = job->skeletons[node] == CLV_NONE
                                 ? node * CLV_TRACK_SLOTS + clv_track_slot_of(track->channel)
                                 : skeleton_of(job->skeletons, node) * CLV_TRACK_SLOTS;
            if (track->clip != CLV_NONE &&
                !clv_array_push(load->context, &job->claims, clv_keyed(track->clip, claim)))
                return false;
        }
    }
    return clv_array_reserve(load->context, &job->claims, 2 * job->claims.count + 1);
}

static bool grant_claims(const autoplay_choice *job)
{
    uint64_t *claims = job->claims.items;
    size_t count = job->claims.count;
    clv_sort_keyed(claims, claims + count, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t clip = (uint32_t)(claims[first] >> 32);
        bool clashes = false;
        for (; end < count && claims[end] >> 32 == clip; end++)
            clashes |= job->is_taken[(uint32_t)claims[end]];
        for (size_t i = first; !clashes && i < end; i++)
            job->is_taken[(uint32_t)claims[i]] = true;
        if (!clashes && !clv_clip_set_autoplay(job->load->scene, job->load->node, clip))
            return false;
    }
    return true;
}

bool clv_choose_autoplay(clv_load *load)
{
    const clv_scene_node *top = &load->scene->nodes.items[load->node];
    if (!top->animator)
        return true;
    size_t count = load->scene->nodes_made - top->serial;
    autoplay_choice job = {load,
                           clv_alloc(load->context, count, sizeof *job.skeletons),
                           clv_alloc_zero(load->context, count, CLV_TRACK_SLOTS * sizeof(bool)),
                           {0}};
    bool ok = job.skeletons && job.is_taken;
    if (ok) {
        memset(job.skeletons, 0xFF, count * sizeof *job.skeletons);
        join_skeletons(&job);
        ok = list_claims(&job) && grant_claims(&job);
    }
    clv_free(load->context, job.skeletons);
    clv_free(load->context, job.is_taken);
    clv_array_free(load->context, &job.claims);
    return ok || clv_fail_memory(load->error);
}
