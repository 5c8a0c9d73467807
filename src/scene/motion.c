// Where a node is at a given time: its tracks of keys, and its transform.
#include "base/maths.h"
#include "base/sized.h"
#include "scene/edit.h"

#include <inttypes.h>

enum { TRANSLATION_SLOT, ROTATION_SLOT, SCALE_SLOT, MAX_COMPONENTS = 4 };

// A node's tracks, followed by the times and values that they point to.
typedef struct motion {
    clv_shared shared;
    clv_track tracks[CLV_TRACK_SLOTS];
    double numbers[];
} motion;

// A vector, or a quaternion as x, y, z, w.
typedef struct key_value {
    double at[MAX_COMPONENTS];
} key_value;

static int slot_of(clv_channel channel)
{
    return channel == CLV_TRANSLATION ? TRANSLATION_SLOT
           : channel == CLV_SCALE     ? SCALE_SLOT
                                      : ROTATION_SLOT;
}

static size_t components_of(const clv_track *track)
{
    return track->channel == CLV_ROTATION ? 4 : 3;
}

static size_t values_a_key(const clv_track *track)
{
    return track->interpolation == CLV_CUBIC ? 3 : 1;
}

static size_t number_count(const clv_track *track)
{
    return track->key_count * values_a_key(track) * components_of(track);
}

// `part` is 0 for the value and, in a cubic track, -1 and 1 for the tangents before and after.
static key_value read_key(const clv_track *track, uint32_t key, int part)
{
    size_t index = key * values_a_key(track) + values_a_key(track) / 2 + part;
    key_value value = {0};
    memcpy(value.at, track->values + index * components_of(track),
           components_of(track) * sizeof(double));
    return value;
}

static double dot(key_value a, key_value b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2] + a.at[3] * b.at[3];
}

static key_value mix(key_value a, double a_weight, key_value b, double b_weight)
{
    for (int i = 0; i < MAX_COMPONENTS; i++)
        a.at[i] = a.at[i] * a_weight + b.at[i] * b_weight;
    return a;
}

static bool check_key(const clv_track *track, uint32_t key, clv_error *error)
{
    if (!clv_check_time(track->times[key], error))
        return false;
    if (key > 0 && track->times[key] < track->times[key - 1])
        return clv_fail(error, CLV_ERROR_ARGUMENT, "time %g comes after time %g", track->times[key],
                        track->times[key - 1]);
    size_t count = values_a_key(track) * components_of(track);
    for (size_t i = key * count; i < (key + 1) * count; i++)
        if (!isfinite((float)track->values[i]))
            return clv_fail(error, CLV_ERROR_ARGUMENT, "a value must be finite, not %g",
                            track->values[i]);
    key_value value = read_key(track, key, 0);
    return track->channel != CLV_ROTATION || isnormal(dot(value, value)) ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "a quaternion must not be zero");
}

static bool check_track(const clv_track *track, clv_error *error)
{
    if (!clv_check_enum("channel", track->channel, CLV_SCALE, error) ||
        !clv_check_enum("interpolation", track->interpolation, CLV_CUBIC, error))
        return false;
    if (track->key_count && (!track->times || !track->values))
        return clv_fail(error, CLV_ERROR_ARGUMENT, "a track with keys needs times and values");
    for (uint32_t key = 0; key < track->key_count; key++)
        if (!check_key(track, key, error)) {
            clv_error_prefix(error, "key %" PRIu32, key);
            return false;
        }
    return true;
}

static const double *take_numbers(double **room, const double *numbers, size_t count)
{
    const double *copy = count ? memcpy(*room, numbers, count * sizeof *numbers) : NULL;
    *room += count;
    return copy;
}

static motion *create_motion(clv_context *context, const clv_track *tracks, size_t numbers)
{
    motion *made = clv_shared_create(context, sizeof *made + numbers * sizeof(double), NULL);
    if (!made)
        return NULL;
    double *room = made->numbers;
    for (int slot = 0; slot < CLV_TRACK_SLOTS; slot++) {
        clv_track *track = &made->tracks[slot];
        *track = tracks[slot];
        track->times = take_numbers(&room, track->times, track->key_count);
        track->values = take_numbers(&room, track->values, number_count(track));
    }
    return made;
}

bool clv_node_animate(clv_scene *scene, clv_node_id id, const clv_track *track, clv_error *error)
{
    clv_track def = clv_track_default();
    if (!clv_sized_read(clv_track, &def, track, error) ||
        !clv_check_id(scene, CLV_NODES, id, error) || !check_track(&def, error))
        return false;

    clv_scene_node *node = &scene->nodes.items[id];
    clv_track tracks[CLV_TRACK_SLOTS];
    size_t numbers = 0;
    for (int slot = 0; slot < CLV_TRACK_SLOTS; slot++) {
        tracks[slot] = slot == slot_of(def.channel) ? def
                       : node->tracks               ? node->tracks[slot]
                                                    : clv_track_default();
        numbers += tracks[slot].key_count + number_count(&tracks[slot]);
    }
    const motion *made = numbers ? create_motion(scene->context, tracks, numbers) : NULL;
    if (numbers && !made)
        return clv_fail_memory(error);

    bool was_container = clv_node_is_container(node);
    clv_release(node->motion);
    node->motion = made ? &made->shared : NULL;
    node->tracks = made ? made->tracks : NULL;
    // With no trees to spare, searching below each joint of a deep rig would be a waste.
    if (clv_node_is_container(node) != was_container)
        scene->geometry_version += !scene->compiled || clv_node_holds_polygons(scene, id, false);
    return true;
}

double clv_scene_duration(const clv_scene *scene)
{
    double duration = 0;
    for (size_t id = 0; id < scene->nodes.count; id++) {
        const clv_track *tracks = scene->nodes.items[id].tracks;
        for (int slot = 0; tracks && slot < CLV_TRACK_SLOTS; slot++)
            if (tracks[slot].key_count)
                duration = CLV_MAX(duration, tracks[slot].times[tracks[slot].key_count - 1]);
    }
    return duration;
}

// Along the shorter arc, at a steady speed. The result has some length other than 1.
static key_value slerp(key_value from, key_value to, double t)
{
    from = mix(from, 1 / sqrt(dot(from, from)), from, 0);
    to = mix(to, (dot(from, to) < 0 ? -1 : 1) / sqrt(dot(to, to)), to, 0);
    // Unlike an arc cosine, this keeps its digits for small angles.
    key_value chord = mix(to, 1, from, -1), middle = mix(to, 1, from, 1);
    double degrees = 2 * clv_atan2_degrees(sqrt(dot(chord, chord)), sqrt(dot(middle, middle)));
    if (degrees < 1e-9)
        return from;
    return mix(from, clv_sin_degrees((1 - t) * degrees), to, clv_sin_degrees(t * degrees));
}

static key_value hermite(const clv_track *track, uint32_t key, double t)
{
    double seconds = track->times[key + 1] - track->times[key];
    double eased = t * t * (3 - 2 * t), bulge = seconds * t * (1 - t);
    key_value ends = mix(read_key(track, key, 0), 1 - eased, read_key(track, key + 1, 0), eased);
    key_value slopes = mix(read_key(track, key, 1), 1 - t, read_key(track, key + 1, -1), -t);
    return mix(ends, 1, slopes, bulge);
}

// The last key at or before `time`, or else the first.
static uint32_t key_before(const clv_track *track, double time)
{
    uint32_t low = 0, high = track->key_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(track->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static key_value sample(const clv_track *track, double time)
{
    uint32_t key = key_before(track, time);
    key_value from = read_key(track, key, 0);
    if (key + 1 == track->key_count || !(time > track->times[key]) ||
        track->interpolation == CLV_STEP)
        return from;
    double t = (time - track->times[key]) / (track->times[key + 1] - track->times[key]);
    if (track->interpolation == CLV_CUBIC)
        return hermite(track, key, t);
    key_value to = read_key(track, key + 1, 0);
    // Written so that what two keys agree on stays exactly that.
    return track->channel == CLV_ROTATION ? slerp(from, to, t)
                                          : mix(from, 1, mix(to, 1, from, -1), t);
}

static clv_vec3 sample_vector(const clv_track *track, double time, double at_rest)
{
    if (!track->key_count)
        return (clv_vec3){at_rest, at_rest, at_rest};
    key_value value = sample(track, time);
    return (clv_vec3){value.at[0], value.at[1], value.at[2]};
}

static clv_affine rotation_by_quaternion(key_value q)
{
    double x = q.at[0], y = q.at[1], z = q.at[2], w = q.at[3];
    double s = isnormal(dot(q, q)) ? 2 / dot(q, q) : 0; // A cubic curve may pass through zero.
    return (clv_affine){{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), 0},
                         {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), 0},
                         {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), 0}}};
}

static clv_affine rotation_by_degrees(clv_vec3 degrees)
{
    clv_affine turn = clv_affine_identity();
    for (int axis = 0; axis < 3; axis++) {
        double angle = clv_component(degrees, axis);
        if (angle == 0)
            continue;
        double cosine = clv_cos_degrees(angle), sine = clv_sin_degrees(angle);
        double *first = turn.m[(axis + 1) % 3], *second = turn.m[(axis + 2) % 3];
        for (int column = 0; column < 3; column++) {
            double turned = cosine * first[column] - sine * second[column];
            second[column] = sine * first[column] + cosine * second[column];
            first[column] = turned;
        }
    }
    return turn;
}

static clv_affine place(clv_vec3 scale, clv_affine turn, clv_vec3 translation)
{
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            turn.m[row][column] *= clv_component(scale, column);
        turn.m[row][3] = clv_component(translation, row);
    }
    return turn;
}

clv_affine clv_affine_place(clv_vec3 scale, clv_vec3 degrees, clv_vec3 translation)
{
    return place(scale, rotation_by_degrees(degrees), translation);
}

clv_affine clv_node_to_parent(const clv_scene_node *node, double time)
{
    if (!node->tracks)
        return node->def.transform;
    const clv_track *rotation = &node->tracks[ROTATION_SLOT];
    clv_affine turn = rotation->key_count && rotation->channel == CLV_ROTATION
                          ? rotation_by_quaternion(sample(rotation, time))
                          : rotation_by_degrees(sample_vector(rotation, time, 0));
    clv_affine pose = place(sample_vector(&node->tracks[SCALE_SLOT], time, 1), turn,
                            sample_vector(&node->tracks[TRANSLATION_SLOT], time, 0));
    return clv_affine_compose(&node->def.transform, &pose);
}
