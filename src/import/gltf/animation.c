// glTF's animations, as clips of the file's node.
#include "import/gltf/gltf.h"

static const char *const paths[CLV_TRACK_SLOTS] = {"translation", "rotation", "scale", "weights"};

typedef struct channel_target {
    clv_gltf_entry node; // None for a channel that moves nothing of ours.
    clv_track_slot slot;
    const char *path;
    bool is_unsupported, lacks_targets;
} channel_target;

static bool read_target(const clv_gltf_reader *reader, const json_t *channel,
                        channel_target *result)
{
    const json_t *json = json_object_get(channel, "target");
    const char *path = json_string_value(json_object_get(json, "path"));
    *result = (channel_target){.path = path ? path : ""};
    if (!clv_gltf_link(&reader->gltf, json, "node", CLV_GLTF_NODES, &result->node))
        return false;
    while (result->slot < CLV_TRACK_SLOTS && strcmp(result->path, paths[result->slot]) != 0)
        result->slot++;
    result->is_unsupported = result->slot == CLV_TRACK_SLOTS;
    const clv_gltf_node *node = result->node.json ? &reader->nodes[result->node.index] : NULL;
    bool shows = node && node->id != CLV_NONE;
    result->lacks_targets = shows && result->slot == CLV_WEIGHTS_SLOT && !node->target_count;
    if (!shows || result->is_unsupported || result->lacks_targets)
        result->node.json = NULL;
    return true;
}

static bool hold_rest_pose(clv_gltf_reader *reader, clv_gltf_entry node)
{
    clv_load *load = reader->gltf.load;
    clv_node_id id = reader->nodes[node.index].id;
    clv_rest_pose pose;
    clv_affine matrix;
    return clv_motion_places(load->scene->nodes.items[id].motion) ||
           (clv_gltf_read_pose(&reader->gltf, node.json, &pose) &&
            clv_gltf_read_matrix(&reader->gltf, node.json, &matrix) &&
            clv_hold_rest_pose(load, id, &matrix, &pose));
}

static void read_all(const clv_accessor *accessor, double *values)
{
    for (uint32_t i = 0; i < accessor->count; i++)
        clv_accessor_get(accessor, i, values + (size_t)i * (size_t)accessor->width);
}

// `track` has all but its keys.
static bool add_track(clv_gltf *gltf, const json_t *sampler, clv_node_id node, clv_track track)
{
    static const char *const kinds[] = {
        [CLV_LINEAR] = "LINEAR", [CLV_STEP] = "STEP", [CLV_CUBIC] = "CUBICSPLINE", NULL};
    int kind = CLV_LINEAR;
    int width = track.channel == CLV_WEIGHTS ? 1 : (int)clv_track_width(&track);
    clv_accessor times, values;
    if (!clv_gltf_choice(gltf, sampler, "interpolation", kinds, &kind) ||
        !clv_gltf_accessor(gltf, sampler, "input", 1, 1, &times) ||
        !clv_gltf_accessor(gltf, sampler, "output", width, width, &values))
        return false;
    track.key_count = times.count;
    track.interpolation = (clv_interpolation)kind;
    size_t count = clv_track_value_count(&track);
    if (!clv_accessor_check_count(gltf, &values, "output", count / (size_t)width))
        return false;
    if (!values.count || (times.count > 1 && !clv_accessor_has_data(&times)))
        return clv_gltf_fail(gltf, "its sampler has no keys");
    double *numbers = clv_alloc(gltf->load->context, times.count + count, sizeof *numbers);
    if (!numbers)
        return clv_fail_memory(gltf->error);
    read_all(&times, numbers);
    read_all(&values, numbers + times.count);
    track.times = numbers;
    track.values = numbers + times.count;
    bool ok = clv_node_animate(gltf->load->scene, node, &track, gltf->error);
    clv_free(gltf->load->context, numbers);
    return ok;
}

static bool add_channel(clv_gltf_reader *reader, clv_gltf_entry animation, const json_t *channel)
{
    channel_target to;
    uint64_t sampler = 0;
    if (!read_target(reader, channel, &to) ||
        !clv_gltf_size(&reader->gltf, channel, "sampler", &sampler))
        return false;
    if (to.lacks_targets)
        return clv_load_warn(reader->gltf.load, CLV_WARN_UNSUPPORTED_ANIMATION,
                             "left out the weights of a node that has no morph targets");
    if (!to.node.json)
        return !to.is_unsupported ||
               clv_load_warn(reader->gltf.load, CLV_WARN_UNSUPPORTED_ANIMATION,
                             "left out the channels of animations whose path is \"%s\"", to.path);
    const clv_gltf_node *node = &reader->nodes[to.node.index];
    clv_track track = clv_track_for_slot(to.slot);
    track.clip = animation.index;
    track.weight_count = to.slot == CLV_WEIGHTS_SLOT ? node->target_count : 0;
    return (to.slot == CLV_WEIGHTS_SLOT || hold_rest_pose(reader, to.node)) &&
           add_track(&reader->gltf,
                     json_array_get(json_object_get(animation.json, "samplers"), sampler), node->id,
                     track);
}

// What is malformed counts for nothing here: reading it names the place.
static bool count_keys(clv_gltf_reader *reader, const json_t *animation, const json_t *channels)
{
    clv_gltf *gltf = &reader->gltf;
    const json_t *samplers = json_object_get(animation, "samplers");
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i);
        channel_target to;
        clv_gltf_entry values;
        uint64_t sampler = 0, count = 0;
        if (read_target(reader, channel, &to) && to.node.json &&
            clv_gltf_size(gltf, channel, "sampler", &sampler) &&
            clv_gltf_link(gltf, json_array_get(samplers, sampler), "output", CLV_GLTF_ACCESSORS,
                          &values) &&
            clv_gltf_size(gltf, values.json, "count", &count) && !clv_count_keys(gltf->load, count))
            return false;
    }
    return true;
}

static bool add_animation(clv_gltf_reader *reader, clv_gltf_entry animation)
{
    clv_load *load = reader->gltf.load;
    const json_t *channels = NULL;
    clv_clip clip = clv_clip_default();
    clip.name = clv_gltf_name(animation.json);
    if (!clv_gltf_array(&reader->gltf, animation.json, "channels", &channels) ||
        !count_keys(reader, animation.json, channels) ||
        clv_clip_add(load->scene, load->node, &clip, load->error) == CLV_NONE)
        return false;
    for (size_t i = 0; i < json_array_size(channels); i++)
        if (!add_channel(reader, animation, json_array_get(channels, i))) {
            clv_error_prefix(load->error, "channels[%zu]", i);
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
    return clv_choose_autoplay(reader->gltf.load);
}
