// Where a node stands, and the keys that move it.
#include "import/json/reader.h"

enum { SCALE, ROTATE, TRANSLATE, PARTS };

static const char *const part_keys[PARTS] = {"scale", "rotate", "translate"};

typedef struct placing {
    clv_vec3 parts[PARTS];
} placing;

// The keys of one node, as the arrays of its tracks.
typedef struct timeline {
    placing rest; // For what a key leaves out.
    double *times;
    clv_vec3 *values[PARTS];
} timeline;

bool clv_json_is_placed(const clv_json *object)
{
    static const char *const keys[] = {"scale",     "rotate", "translate",  "keys",
                                       "container", "screen", "follow_eye", "explode"};
    for (size_t i = 0; i < CLV_COUNT_OF(keys); i++)
        if (clv_json_has(object, keys[i]))
            return true;
    return false;
}

static bool read_part(clv_json at, int part, clv_vec3 *result)
{
    if (part != SCALE || !json_is_number(at.value))
        return clv_json_vector(at, result);
    bool ok = clv_json_number(at, &result->x);
    result->y = result->z = result->x;
    return ok;
}

static bool read_placing(const clv_json *object, placing *result)
{
    for (int part = 0; part < PARTS; part++)
        if (!read_part(clv_json_member(object, part_keys[part]), part, &result->parts[part]))
            return false;
    return true;
}

static bool read_key(void *data, const clv_json *key)
{
    static const char *const keys[] = {"time", "scale", "rotate", "translate", NULL};
    timeline *line = data;
    clv_json at = clv_json_member(key, "time");
    placing own = line->rest;
    double *time = &line->times[key->index];
    if (!clv_json_object(*key, keys) || !clv_json_number(at, time) || !read_placing(key, &own))
        return false;
    if (!at.value)
        return clv_json_fail(key, "a key needs a \"time\"");
    if (key->index > 0 && *time < time[-1])
        return clv_json_fail(&at, "%g is earlier than the key before it, at %g", *time, time[-1]);
    for (int part = 0; part < PARTS; part++)
        line->values[part][key->index] = own.parts[part];
    return true;
}

static bool animate(clv_json_reader *reader, clv_node_id id, const timeline *line, clv_track track)
{
    static const clv_channel channels[PARTS] = {CLV_SCALE, CLV_DEGREES, CLV_TRANSLATION};
    track.times = line->times;
    for (int part = 0; part < PARTS; part++) {
        track.channel = channels[part];
        track.values = (const double *)line->values[part];
        if (!clv_node_animate(reader->scene, id, &track, reader->error))
            return false;
    }
    return true;
}

static bool read_keys(clv_json_reader *reader, const clv_json *object, clv_node_id id, placing rest)
{
    static const char *const interpolations[] = {"linear", "step", NULL};
    clv_json list = clv_json_member(object, "keys");
    int interpolation = CLV_LINEAR;
    if (!clv_json_choice(clv_json_member(object, "interpolation"), interpolations, &interpolation))
        return false;
    clv_track track = clv_track_default();
    track.interpolation = (clv_interpolation)interpolation;
    size_t count = track.key_count = (uint32_t)json_array_size(list.value);

    clv_context *context = reader->load->context;
    double *times = clv_alloc(context, count, sizeof *times);
    clv_vec3 *values = clv_alloc(context, PARTS * count, sizeof *values);
    bool ok = (times && values) || clv_fail_memory(reader->error);
    if (ok) {
        timeline line = {rest, times, {values, values + count, values + 2 * count}};
        ok = clv_json_each_item(list, read_key, &line) &&
             clv_json_check(&list, animate(reader, id, &line, track));
    }
    clv_free(context, times);
    clv_free(context, values);
    return ok;
}

bool clv_json_add_placed(clv_json_reader *reader, const clv_json *object, clv_node_id parent,
                         clv_node *def, clv_node_id *id)
{
    placing rest = {{[SCALE] = {1, 1, 1}}};
    if (!read_placing(object, &rest))
        return false;
    const json_t *keys = clv_json_member(object, "keys").value;
    def->container |= keys != NULL;
    if (json_array_size(keys) == 0)
        def->transform =
            clv_affine_place(rest.parts[SCALE], rest.parts[ROTATE], rest.parts[TRANSLATE]);
    *id = clv_node_add(reader->scene, parent, def, reader->error);
    return clv_json_check(object, *id != CLV_NONE) &&
           (!keys || read_keys(reader, object, *id, rest));
}
