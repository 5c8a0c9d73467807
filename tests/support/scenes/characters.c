#include "support/scenes/characters.h"

enum { JOINTS = 4, RINGS = 13, SIDES = 8, VERTICES = RINGS * SIDES };

typedef struct worm_arrays {
    float positions[VERTICES][3], belly[VERTICES][3], lean[VERTICES][3];
    uint32_t joints[VERTICES][2];
    float weights[VERTICES][2];
    uint32_t corners[RINGS - 1][SIDES][4], face_sizes[(RINGS - 1) * SIDES];
} worm_arrays;

static void make_ring(worm_arrays *a, uint32_t ring)
{
    static const float circle[SIDES] = {0.25F, 0.18F, 0, -0.18F, -0.25F, -0.18F, 0, 0.18F};
    uint32_t joint = ring / 4;
    float past = (float)(ring % 4) / 4;
    for (uint32_t side = 0, v = ring * SIDES; side < SIDES; side++, v++) {
        float x = circle[side], z = circle[(side + 2) % SIDES],
              swell = ring >= 4 && ring <= 7 ? 1 : 0;
        memcpy(a->positions[v], (float[]){x, (float)ring / 6 - 1, z}, sizeof *a->positions);
        memcpy(a->belly[v], (float[]){swell * x, 0, swell * z}, sizeof *a->belly);
        a->lean[v][2] = (float)(ring * ring) / 300;
        memcpy(a->joints[v], (uint32_t[]){joint, (joint + 1) % JOINTS}, sizeof *a->joints);
        memcpy(a->weights[v], (float[]){1 - past, past}, sizeof *a->weights);
        uint32_t next = ring * SIDES + (side + 1) % SIDES;
        if (ring + 1 < RINGS) {
            memcpy(a->corners[ring][side], (uint32_t[]){v, next, next + SIDES, v + SIDES},
                   sizeof **a->corners);
            a->face_sizes[v] = 4;
        }
    }
}

static clv_node_id add_body(stage *s, float crease_angle)
{
    worm_arrays a = {0};
    for (uint32_t ring = 0; ring < RINGS; ring++)
        make_ring(&a, ring);
    const float *const targets[] = {*a.belly, *a.lean};
    clv_mesh_def def = clv_mesh_def_default();
    def.vertex_count = VERTICES;
    def.positions = *a.positions;
    def.indices = **a.corners;
    def.face_sizes = a.face_sizes;
    def.face_count = (RINGS - 1) * SIDES;
    def.index_count = 4 * def.face_count;
    def.crease_angle = crease_angle;
    def.joints = *a.joints;
    def.joint_weights = *a.weights;
    def.influence_count = 2;
    def.target_positions = targets;
    def.target_count = 2;
    return stage_mesh(s, &def, stage_at(XYZ(0, 0, 0)));
}

static void name(stage *s, clv_node_id id, const char *text)
{
    clv_node node = clv_node_default();
    clv_node_get(s->scene, id, &node);
    node.name = text;
    stage_require(s, clv_node_set(s->scene, id, &node, &s->error));
}

static void add_keys(stage *s, clv_node_id id, uint32_t clip, clv_channel channel,
                     const double *values)
{
    static const double times[] = {0, 1};
    clv_track track = clv_track_default();
    track.times = times;
    track.values = values;
    track.key_count = 2;
    track.channel = channel;
    track.clip = clip;
    track.weight_count = channel == CLV_WEIGHTS ? 2 : 0;
    stage_require(s, clv_node_animate(s->scene, id, &track, &s->error));
}

static uint32_t add_clip(stage *s, clv_node_id id, const char *text, bool autoplay)
{
    clv_clip clip = clv_clip_default();
    clip.name = text;
    clip.autoplay = autoplay;
    uint32_t index = clv_clip_add(s->scene, id, &clip, &s->error);
    stage_require(s, index != CLV_NONE);
    return index;
}

clv_node_id stage_worm(stage *s, clv_affine place, float crease_angle)
{
    static const char *const names[JOINTS] = {"foot", "knee", "hip", "head"};
    clv_node_id top = stage_enter(s, place, true), body = add_body(s, crease_angle), joints[JOINTS];
    name(s, body, "body");
    uint32_t bend = add_clip(s, top, "bend", true), swell = add_clip(s, top, "swell", false);
    clv_affine inverse_binds[JOINTS];
    for (int i = 0; i < JOINTS; i++) {
        joints[i] = stage_enter(s, stage_at(XYZ(0, i ? 2.0 / 3 : -1, 0)), false);
        inverse_binds[i] = stage_at(XYZ(0, 1 - i * 2.0 / 3, 0));
        name(s, joints[i], names[i]);
        add_keys(s, joints[i], bend, CLV_ROTATION,
                 (double[]){0, 0, 0, 1, 0.1 * i, 0.2, i ? 0.5 : -0.6, 1});
    }
    for (int i = 0; i <= JOINTS; i++)
        stage_leave(s);
    add_keys(s, joints[1], swell, CLV_SCALE, (double[]){1, 1, 1, 1.5, 1.2, 0.7});
    add_keys(s, body, swell, CLV_WEIGHTS, (double[]){0, 0, 2, -1});
    clv_skin skin = clv_skin_default();
    skin.joints = joints;
    skin.inverse_binds = inverse_binds;
    skin.joint_count = JOINTS;
    stage_require(s, clv_node_set_skin(s->scene, body, &skin, &s->error));
    return top;
}

clv_node_id stage_copy(stage *s, clv_node_id original, clv_affine place)
{
    clv_node_id copy = clv_node_copy(s->scene, original, s->parent, &s->error);
    clv_node node = clv_node_default();
    stage_require(s, clv_node_get(s->scene, copy, &node));
    node.transform = place;
    stage_require(s, clv_node_set(s->scene, copy, &node, &s->error));
    return copy;
}

void case_worms(stage *s)
{
    stage_color(s, BLUE(0.4F));
    stage_square(s, stage_place(1.2, XYZ(0, 20, 0), XYZ(0, 0, 0.07)));
    stage_color(s, GREEN(1));
    stage_worm(s, stage_place(0.9, XYZ(10, 0, -50), XYZ(0.3, -0.1, 0)), 0);
    stage_color(s, RED(0.5F));
    clv_node_id worm = stage_worm(s, stage_at(XYZ(-0.6, 0, 0.1)), 60);

    clv_playback bend = clv_playback_default(), swell = bend;
    bend.speed = 2;
    swell.clip = clv_clip_find(s->scene, worm, "swell");
    swell.time = 1.5;
    swell.loop = true;
    clv_node_id mirrored = stage_copy(s, worm, stage_place(-1, XYZ(70, 0, 30), XYZ(0, 0.1, 0.2)));
    stage_require(s, clv_node_blend(s->scene, mirrored, &bend, &swell, 0.6, &s->error));
}
