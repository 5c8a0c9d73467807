#include "scene/animation/track.h"

#include "base/maths.h"
#include "scene/checks.h"

#include <inttypes.h>

static const clv_quaternion no_rotation = {{0, 0, 0, 1}};

// In a cubic track, the tangents lie one width before and after it.
static const double *value_of(const clv_track *track, uint32_t key)
{
    size_t index = track->interpolation == CLV_CUBIC ? 3 * (size_t)key + 1 : key;
    return track->values + index * clv_track_width(track);
}

static clv_quaternion quaternion_of(const clv_track *track, uint32_t key)
{
    clv_quaternion q;
    memcpy(q.at, value_of(track, key), sizeof q.at);
    return q;
}

static double dot(clv_quaternion a, clv_quaternion b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2] + a.at[3] * b.at[3];
}

static clv_quaternion mix(clv_quaternion a, double a_weight, clv_quaternion b, double b_weight)
{
    for (int i = 0; i < 4; i++)
        a.at[i] = a.at[i] * a_weight + b.at[i] * b_weight;
    return a;
}

// Checking ----------------------------------------------------------------------------------------

static bool check_key(const clv_track *track, uint32_t key, clv_error *error)
{
    if (!clv_check_time(track->times[key], error))
        return false;
    if (key > 0 && track->times[key] < track->times[key - 1])
        return clv_fail(error, CLV_ERROR_ARGUMENT, "time %g comes after time %g", track->times[key],
                        track->times[key - 1]);
    size_t count = clv_track_width(track) * (track->interpolation == CLV_CUBIC ? 3 : 1);
    for (size_t i = key * count; i < (key + 1) * count; i++)
        if (!isfinite((float)track->values[i]))
            return clv_fail(error, CLV_ERROR_ARGUMENT, "a value must be finite, not %g",
                            track->values[i]);
    return track->channel != CLV_ROTATION ||
           isnormal(dot(quaternion_of(track, key), quaternion_of(track, key))) ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "a quaternion must not be zero");
}

bool clv_track_check(const clv_track *track, clv_error *error)
{
    if (!clv_check_enum("channel", track->channel, CLV_WEIGHTS, error) ||
        !clv_check_enum("interpolation", track->interpolation, CLV_CUBIC, error))
        return false;
    if (!track->key_count)
        return true;
    if (!track->times || !track->values)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "a track with keys needs times and values");
    if (track->channel == CLV_WEIGHTS &&
        !clv_check_range("weight_count", track->weight_count, 1, CLV_MAX_TARGETS, error))
        return false;
    for (uint32_t key = 0; key < track->key_count; key++)
        if (!check_key(track, key, error)) {
            clv_error_prefix(error, "key %" PRIu32, key);
            return false;
        }
    return true;
}

// Reading -----------------------------------------------------------------------------------------

// The last key at or before `time`, or else the first.
static uint32_t key_before(const clv_track *track, double time)
{
    uint32_t low = 0;
    for (uint32_t count = track->key_count; count > 1; count -= count / 2)
        low += track->times[low + count / 2] <= time ? count / 2 : 0;
    return low;
}

clv_track_cursor clv_track_seek(const clv_track *track, double time)
{
    if (!track)
        return (clv_track_cursor){0};
    uint32_t key = key_before(track, time);
    const double *times = track->times + key;
    if (key + 1 == track->key_count || !(time > times[0]) || track->interpolation == CLV_STEP)
        return (clv_track_cursor){track, key, false, 0};
    return (clv_track_cursor){track, key, true, (time - times[0]) / (times[1] - times[0])};
}

double clv_track_number(const clv_track_cursor *at, uint32_t index, double otherwise)
{
    const clv_track *track = at->track;
    if (!track || index >= clv_track_width(track))
        return otherwise;
    const double *from = value_of(track, at->key) + index;
    if (!at->is_between)
        return *from;
    const double *to = value_of(track, at->key + 1) + index;
    double t = at->t;
    // Written so that what two keys agree on stays exactly that.
    if (track->interpolation == CLV_LINEAR)
        return *from + (*to - *from) * t;
    // A cubic Hermite spline.
    ptrdiff_t width = (ptrdiff_t)clv_track_width(track);
    double seconds = track->times[at->key + 1] - track->times[at->key];
    double eased = t * t * (3 - 2 * t), bulge = seconds * t * (1 - t);
    return (*from * (1 - eased) + *to * eased) + (from[width] * (1 - t) - to[-width] * t) * bulge;
}

// Rotations ---------------------------------------------------------------------------------------

clv_quaternion clv_slerp(clv_quaternion from, clv_quaternion to, double t)
{
    from = mix(from, 1 / sqrt(dot(from, from)), from, 0);
    to = mix(to, (dot(from, to) < 0 ? -1 : 1) / sqrt(dot(to, to)), to, 0);
    // Unlike an arc cosine, this keeps its digits for small angles.
    clv_quaternion chord = mix(to, 1, from, -1), middle = mix(to, 1, from, 1);
    double degrees = 2 * clv_atan2_degrees(sqrt(dot(chord, chord)), sqrt(dot(middle, middle)));
    if (degrees < 1e-9)
        return from;
    return mix(from, clv_sin_degrees((1 - t) * degrees), to, clv_sin_degrees(t * degrees));
}

// About x, then y, then z.
static clv_quaternion quaternion_of_degrees(const clv_track_cursor *at)
{
    double c[3], s[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        double half = clv_track_number(at, axis, 0) / 2;
        c[axis] = clv_cos_degrees(half);
        s[axis] = clv_sin_degrees(half);
    }
    return (clv_quaternion){
        {s[0] * c[1] * c[2] - c[0] * s[1] * s[2], c[0] * s[1] * c[2] + s[0] * c[1] * s[2],
         c[0] * c[1] * s[2] - s[0] * s[1] * c[2], c[0] * c[1] * c[2] + s[0] * s[1] * s[2]}};
}

clv_quaternion clv_track_quaternion(const clv_track_cursor *at)
{
    const clv_track *track = at->track;
    if (!track)
        return no_rotation;
    if (track->channel == CLV_DEGREES)
        return quaternion_of_degrees(at);
    if (at->is_between && track->interpolation == CLV_LINEAR)
        return clv_slerp(quaternion_of(track, at->key), quaternion_of(track, at->key + 1), at->t);
    clv_quaternion q;
    for (uint32_t i = 0; i < 4; i++)
        q.at[i] = clv_track_number(at, i, 0);
    return isnormal(dot(q, q)) ? q : no_rotation; // A cubic curve may pass through zero.
}

static clv_affine rotation_by_quaternion(clv_quaternion q)
{
    double x = q.at[0], y = q.at[1], z = q.at[2], w = q.at[3];
    double s = isnormal(dot(q, q)) ? 2 / dot(q, q) : 0;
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

clv_affine clv_affine_pose(clv_vec3 scale, clv_quaternion rotation, clv_vec3 translation)
{
    return place(scale, rotation_by_quaternion(rotation), translation);
}
