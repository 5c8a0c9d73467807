// glTF's animations of nodes, as tracks.
#include "import/gltf/gltf.h"

#include <inttypes.h>

static const char *const paths[CLV_TRACK_SLOTS] = {"translation", "rotation", "scale"};

// Channels may share a sampler, while each track has a copy of its keys.
enum { MAX_KEYS = 20000000 };

typedef struct target {
    clv_gltf_entry node; // None for a channel that moves nothing of ours.
    int slot;
    const char *unsupported; // Why not, if the user should know.
} target;

static bool read_target(const clv_gltf_reader *reader, const json_t *channel, target *result)
{
    const json_t *json = json_object_get(channel, "target");
    const char *path = json_string_value(json_object_get(json, "path"));
    *result = (target){0};
    if (!clv_gltf_link(&reader->gltf, json, "node", CLV_GLTF_NODES, &result->node))
        return false;
    while (result->slot < CLV_TRACK_SLOTS && !(path && strcmp(path, paths[result->slot]) == 0))
        result->slot++;
    const clv_gltf_node *node = result->node.json ? &reader->nodes[result->node.index] : NULL;
    if (node && node->is_joint)
        result->unsupported = "joints are not animated: a skinned mesh shows in its bind pose";
    else if (path && strcmp(path, "weights") == 0)
        result->unsupported = "morph targets are not animated: they keep their default weights";
    if (!node || node->id == CLV_NONE || node->is_joint || result->slot == CLV_TRACK_SLOTS)
        result->node.json = NULL;
    return true;
}

// Moves the node's own translation, rotation and scale into tracks, for channels to replace.
static bool start_tracks(clv_gltf_reader *reader, clv_gltf_entry entry, int moving_slot)
{
    clv_gltf_node *node = &reader->nodes[entry.index];
    node->moves[moving_slot] = true;
    clv_scene *scene = reader->gltf.load->scene;
    if (scene->nodes.items[node->id].tracks)
        return true;
    clv_gltf_pose pose;
    clv_node def = clv_node_default();
    clv_node_get(scene, node->id, &def);
    if (!clv_gltf_read_pose(&reader->gltf, entry.json, &pose) ||
        !clv_gltf_read_matrix(&reader->gltf, entry.json, &def.transform) ||
        !clv_node_set(scene, node->id, &def, reader->gltf.error))
        return false;
    for (int slot = 0; slot < CLV_TRACK_SLOTS; slot++) {
        clv_track track = clv_gltf_hold(&pose, slot);
        if (!clv_node_animate(scene, node->id, &track, reader->gltf.error))
            return false;
    }
    return true;
}

static void read_all(const clv_accessor *accessor, double *values)
{
    for (uint32_t i = 0; i < accessor->count; i++)
        clv_accessor_get(accessor, i, values + (size_t)i * (size_t)accessor->width);
}

static bool add_track(clv_gltf *gltf, const json_t *sampler, clv_node_id node, int slot)
{
    static const char *const kinds[] = {
        [CLV_LINEAR] = "LINEAR", [CLV_STEP] = "STEP", [CLV_CUBIC] = "CUBICSPLINE", NULL};
    clv_track track = clv_gltf_hold(&(clv_gltf_pose){0}, slot);
    int kind = CLV_LINEAR, width = track.channel == CLV_ROTATION ? 4 : 3;
    clv_accessor times, values;
    if (!clv_gltf_choice(gltf, sampler, "interpolation", kinds, &kind) ||
        !clv_gltf_accessor(gltf, sampler, "input", 1, 1, &times) ||
        !clv_gltf_accessor(gltf, sampler, "output", width, width, &values) ||
        !clv_accessor_check_count(gltf, &values, "output",
                                  (uint64_t)times.count * (kind == CLV_CUBIC ? 3 : 1)))
        return false;
    if (!values.count || (times.count > 1 && !clv_accessor_has_data(&times)))
        return clv_gltf_fail(gltf, "its sampler has no keys");
    double *numbers = clv_alloc(
        gltf->load->context, times.count + (size_t)values.count * (size_t)width, sizeof *numbers);
    if (!numbers)
        return clv_fail_memory(gltf->error);
    read_all(&times, numbers);
    read_all(&values, numbers + times.count);
    track.times = numbers;
    track.values = numbers + times.count;
    track.key_count = times.count;
    track.interpolation = (clv_interpolation)kind;
    bool ok = clv_node_animate(gltf->load->scene, node, &track, gltf->error);
    clv_free(gltf->load->context, numbers);
    return ok;
}

static bool add_channel(clv_gltf_reader *reader, const json_t *animation, const json_t *channel)
{
    target to;
    uint64_t sampler = 0;
    if (!read_target(reader, channel, &to) ||
        !clv_gltf_size(&reader->gltf, channel, "sampler", &sampler))
        return false;
    if (!to.node.json)
        return !to.unsupported || clv_load_warn(reader->gltf.load, CLV_WARN_UNSUPPORTED_ANIMATION,
                                                "%s", to.unsupported);
    return start_tracks(reader, to.node, to.slot) &&
           add_track(&reader->gltf, json_array_get(json_object_get(animation, "samplers"), sampler),
                     reader->nodes[to.node.index].id, to.slot);
}

// Animations of different nodes or properties are parts of one motion. One that would change what
// an earlier one already does is another clip, such as "run" after "walk".
static bool find_clash(const clv_gltf_reader *reader, const json_t *channels, bool *clashes)
{
    *clashes = false;
    for (size_t i = 0; i < json_array_size(channels); i++) {
        target to;
        if (!read_target(reader, json_array_get(channels, i), &to))
            return false;
        *clashes |= to.node.json && reader->nodes[to.node.index].moves[to.slot];
    }
    return true;
}

// What is malformed counts for nothing here: reading it names the place.
static bool check_key_count(clv_gltf_reader *reader, const json_t *animation,
                            const json_t *channels)
{
    clv_gltf *gltf = &reader->gltf;
    const json_t *samplers = json_object_get(animation, "samplers");
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i);
        target to;
        clv_gltf_entry values;
        uint64_t sampler = 0, count = 0;
        if (read_target(reader, channel, &to) && to.node.json &&
            clv_gltf_size(gltf, channel, "sampler", &sampler) &&
            clv_gltf_link(gltf, json_array_get(samplers, sampler), "output", CLV_GLTF_ACCESSORS,
                          &values) &&
            clv_gltf_size(gltf, values.json, "count", &count))
            gltf->keys += count;
        if (gltf->keys > MAX_KEYS)
            return clv_fail(gltf->error, CLV_ERROR_LIMIT,
                            "the channels have more than the limit of %d keys", MAX_KEYS);
    }
    return true;
}

static bool add_animation(clv_gltf_reader *reader, clv_gltf_entry animation)
{
    const json_t *channels = NULL;
    bool clashes;
    if (!clv_gltf_array(&reader->gltf, animation.json, "channels", &channels) ||
        !find_clash(reader, channels, &clashes))
        return false;
    const char *name = clv_gltf_name(animation.json);
    if (clashes)
        return clv_load_warn(reader->gltf.load, CLV_WARN_UNSUPPORTED_ANIMATION,
                             "left out animations[%" PRIu32 "] \"%s\", since an earlier one moves "
                             "the same nodes",
                             animation.index, name ? name : "");
    if (!check_key_count(reader, animation.json, channels))
        return false;
    for (size_t i = 0; i < json_array_size(channels); i++)
        if (!add_channel(reader, animation.json, json_array_get(channels, i))) {
            clv_error_prefix(reader->gltf.error, "channels[%zu]", i);
            return false;
        }
    return true;
}

bool clv_gltf_animate(clv_gltf_reader *reader)
{
    for (uint32_t i = 0; i < clv_gltf_count(&reader->gltf, CLV_GLTF_ANIMATIONS); i++) {
        clv_gltf_entry animation = clv_gltf_at(&reader->gltf, CLV_GLTF_ANIMATIONS, i);
        if (!add_animation(reader, animation))
            return clv_gltf_blame(&reader->gltf, animation);
    }
    return true;
}
