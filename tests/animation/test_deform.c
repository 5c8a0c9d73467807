// The deformer against a plain skinner, which works in doubles on the caller's own arrays.
#include "kit.h"
#include "support/fixture.h"

enum { VERTICES = 3 * 67, TARGETS = 5 };

typedef struct recipe {
    uint32_t joints, influences, targets;
    double scale, distance;
} recipe;

static const recipe recipes[] = {
    {1, 1, 0, 1, 0},           {7, 4, 0, 1, 0},           {9, 3, TARGETS, 1, 0},
    {0, 0, TARGETS, 1, 0},     {40, 12, 1, 1, 0},         {2 * CLV_POSER_JOINTS, 8, 0, 1, 0},
    {7, 4, TARGETS, -1, 0},    {7, 4, TARGETS, 1e-15, 0}, {7, 4, TARGETS, 1e15, 0},
    {7, 4, TARGETS, 1, 6.4e6},
};

// Loose triangles.
typedef struct rig {
    clv_mesh_def def;
    float positions[VERTICES][3], normals[VERTICES][3], tangents[VERTICES][4];
    float deltas[3][TARGETS][VERTICES][3];
    double weights[TARGETS];
    clv_affine top, *matrices; // Of each joint, from the mesh to the world.
    clv_node_id node;
} rig;

static void put(float *to, clv_vec3 v)
{
    memcpy(to, (float[]){(float)v.x, (float)v.y, (float)v.z}, 3 * sizeof *to);
}

static clv_vec3 get(const float *from)
{
    return XYZ(from[0], from[1], from[2]);
}

static clv_affine random_place(uint64_t *seed)
{
    clv_vec3 scale = clv_add(XYZ(1, 1, 1), test_random_point(seed, 0.3)),
             turn = test_random_point(seed, 30);
    return clv_affine_place(scale, turn, test_random_point(seed, 1));
}

static void make_vertices(rig *r, recipe how, uint64_t *seed)
{
    uint32_t *joints = test_lend((size_t)VERTICES * how.influences * sizeof *joints);
    float *weights = test_lend((size_t)VERTICES * how.influences * sizeof *weights);
    for (uint32_t v = 0; v < VERTICES; v++) {
        put(r->positions[v], test_random_point(seed, 1));
        put(r->normals[v], clv_normalize(test_random_point(seed, 1)));
        put(r->tangents[v], clv_normalize(test_random_point(seed, 1)));
        r->tangents[v][3] = v % 2 ? 1 : -1;
        // They do not add up to 1, and some are 0.
        for (uint32_t i = v * how.influences; i < (v + 1) * how.influences; i++) {
            joints[i] = (uint32_t)(test_random(seed) % how.joints);
            weights[i] = (float)fmax(0, test_uniform(seed, -0.3, 1));
        }
        for (int i = 0; i < 3 * TARGETS; i++)
            put(r->deltas[i % 3][i / 3][v], test_random_point(seed, v / 60 == 1 ? 0 : 0.1));
    }
    r->def.joints = how.influences ? joints : NULL;
    r->def.joint_weights = how.influences ? weights : NULL;
}

static void make_skin(stage *s, rig *r, recipe how, uint64_t *seed)
{
    clv_node_id *joints = test_lend(how.joints * sizeof *joints);
    clv_affine *inverse_binds = test_lend(how.joints * sizeof *inverse_binds);
    r->matrices = test_lend(how.joints * sizeof *r->matrices);
    for (uint32_t i = 0; i < how.joints; i++) {
        clv_affine place = random_place(seed), to_world = clv_affine_compose(&r->top, &place);
        joints[i] = stage_enter(s, place, false);
        stage_leave(s);
        inverse_binds[i] = random_place(seed);
        r->matrices[i] = clv_affine_compose(&to_world, &inverse_binds[i]);
    }
    clv_skin skin = clv_skin_default();
    skin.joints = joints;
    skin.inverse_binds = inverse_binds;
    skin.joint_count = how.joints;
    assert_ok(clv_node_set_skin(s->scene, s->parent, &skin, &test_error));
}

// The skin and the weights are on the parent of the mesh's node.
static rig *make_rig(stage *s, recipe how, uint64_t seed)
{
    rig *r = test_lend(sizeof *r);
    r->def = clv_mesh_def_default();
    make_vertices(r, how, &seed);
    const float *targets[3][TARGETS];
    for (int i = 0; i < 3 * TARGETS; i++)
        targets[i % 3][i / 3] = *r->deltas[i % 3][i / 3];
    r->def.vertex_count = VERTICES;
    r->def.origin = XYZ(0.5, 0, -0.25);
    r->def.positions = *r->positions;
    r->def.normals = *r->normals;
    r->def.tangents = *r->tangents;
    r->def.influence_count = how.influences;
    r->def.target_positions = targets[0];
    r->def.target_normals = targets[1];
    r->def.target_tangents = targets[2];
    r->def.target_count = how.targets;
    r->top = stage_place(how.scale, XYZ(10, 20, 30), XYZ(how.distance, 0, -how.distance));
    stage_enter(s, r->top, true);
    r->node = stage_mesh(s, &r->def, stage_at(ORIGIN));
    r->def.target_positions = r->def.target_normals = r->def.target_tangents = NULL;
    make_skin(s, r, how, &seed);
    for (uint32_t i = 0; i < TARGETS; i++)
        r->weights[i] = i == 2 || i >= how.targets ? 0 : test_uniform(&seed, -1, 1.5);
    assert_ok(clv_node_set_weights(s->scene, s->parent, r->weights, TARGETS, &test_error));
    return r;
}

static clv_vec3 morphed(const rig *r, int kind, uint32_t vertex, const float *rest)
{
    clv_vec3 value = get(rest);
    for (int i = 0; i < TARGETS; i++)
        value = clv_add(value, clv_scale(get(r->deltas[kind][i][vertex]), r->weights[i]));
    return value;
}

static clv_affine skin_matrix(const rig *r, uint32_t vertex)
{
    clv_affine sum = {0};
    double total = 0;
    uint32_t first = vertex * r->def.influence_count, end = first + r->def.influence_count;
    for (uint32_t i = first; i < end; i++)
        total += r->def.joint_weights[i];
    for (uint32_t i = first; total > 0 && i < end; i++)
        for (int k = 0; k < 12; k++)
            sum.m[k / 4][k % 4] +=
                r->def.joint_weights[i] / total * r->matrices[r->def.joints[i]].m[k / 4][k % 4];
    return total > 0 ? sum : r->top;
}

// By the inverse transpose.
static clv_vec3 turn_normal(const clv_affine *map, clv_vec3 normal)
{
    clv_affine back;
    ck_assert(clv_affine_invert(map, &back));
    return clv_normalize(XYZ(clv_dot(clv_affine_column(&back, 0), normal),
                             clv_dot(clv_affine_column(&back, 1), normal),
                             clv_dot(clv_affine_column(&back, 2), normal)));
}

LOOP_TEST(vertices_are_where_a_plain_skinner_puts_them, CLV_COUNT_OF(recipes))
{
    stage *s = test_stage();
    const rig *r = make_rig(s, recipes[_i], (uint64_t)_i);
    clv_pose pose;
    clv_mesh *mesh = posed_mesh(s->scene, r->node, 0, &pose);
    ck_assert((clv_affine_determinant(&pose.to_world) < 0) == (recipes[_i].scale < 0));
    const clv_geometry *got = &mesh->geometry;
    for (uint32_t v = 0; v < VERTICES; v++) {
        uint32_t own = got->triangles[v / 3].corners[v % 3];
        clv_affine map = skin_matrix(r, v);
        assert_within(
            clv_map_point(&pose.to_world, clv_add(mesh->origin, clv_widen(got->positions[own]))),
            clv_map_point(&map, clv_add(r->def.origin, morphed(r, 0, v, r->positions[v]))),
            2e-6 * fabs(recipes[_i].scale));
        assert_within(turn_normal(&pose.to_world, clv_widen(got->normals[own])),
                      turn_normal(&map, morphed(r, 1, v, r->normals[v])), 2e-6);
        assert_within(clv_normalize(clv_map_direction(&pose.to_world,
                                                      clv_widen(got->tangents[own].direction))),
                      clv_normalize(clv_map_direction(&map, morphed(r, 2, v, r->tangents[v]))),
                      2e-6);
        assert_within(XYZ(clv_length(clv_widen(got->normals[own])),
                          clv_length(clv_widen(got->tangents[own].direction)),
                          got->tangents[own].handedness),
                      XYZ(1, 1, r->tangents[v][3]), 1e-6);
    }
    clv_release(mesh);
}

// Two triangles in z = 0 that share an edge at rest, though not its vertices.
static const float halves[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};

static clv_mesh *morph_halves(stage *s, const float *deltas, float crease_angle)
{
    clv_mesh_def def = clv_mesh_def_default();
    def.vertex_count = 6;
    def.positions = halves;
    def.target_positions = &deltas;
    def.target_count = 1;
    def.crease_angle = crease_angle;
    clv_node_id id = stage_mesh(s, &def, stage_at(ORIGIN));
    assert_ok(clv_node_set_weights(s->scene, id, (double[]){1}, 1, &test_error));
    return posed_mesh(s->scene, id, 0, &(clv_pose){0});
}

LOOP_TEST(vertices_that_meet_at_rest_can_part_and_made_normals_follow, 2)
{
    const float tilt[18] = {[3 * 3 + 2] = 2, [3 * 4 + 2] = 2, [3 * 5 + 2] = 1};
    clv_mesh *mesh = morph_halves(test_stage(), tilt, _i ? 40 : 0);
    const clv_geometry *got = &mesh->geometry;
    for (uint32_t v = 0; v < 6; v++) {
        uint32_t own = got->triangles[v / 3].corners[v % 3];
        assert_near(clv_widen(got->positions[own]),
                    clv_add(get(halves + (size_t)3 * v), get(tilt + (size_t)3 * v)));
        assert_near(clv_widen(got->normals[own]), clv_normalize(XYZ(-(v >= 3), 0, 1)));
    }
    clv_release(mesh);
}

TEST(a_skinned_mesh_owes_nothing_to_its_own_transform)
{
    stage *s = test_stage();
    clv_node_id body = clv_node_find(s->scene, stage_worm(s, stage_at(ORIGIN), 40), "body");
    clv_camera camera = stage_camera(XYZ(1, 1, 4), ORIGIN);
    clv_view view = stage_view(&camera);
    view.time = 0.5;
    view.shade = CLV_SHADE_HEADLIGHT;
    view.cull = CLV_CULL_BACK;
    clv_image before = test_render(s->scene, &view);
    clv_node node = clv_node_default();
    clv_node_get(s->scene, body, &node);
    for (int scale = -1; scale <= 0; scale++) {
        node.transform = stage_place(scale, XYZ(0, 0, 90), XYZ(50, 0, 0));
        assert_ok(clv_node_set(s->scene, body, &node, &test_error));
        assert_same_picture(before, test_render(s->scene, &view), "a moved node");
    }
}

TEST(a_pose_beyond_the_range_of_floats_shows_nothing)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    clv_node_id worm = stage_worm(s, stage_at(ORIGIN), 40);
    clv_node_id body = clv_node_find(s->scene, worm, "body");
    assert_ok(clv_node_set_weights(s->scene, body, (double[]){3e38, 3e38}, 2, &test_error));
    ck_assert(!clv_scene_bounds(s->scene, 0, &(clv_vec3){0}, &(clv_vec3){0}));
    clv_camera camera = stage_camera(XYZ(0, 0, 4), ORIGIN);
    clv_view view = stage_view(&camera);
    assert_same_picture(test_render(test_stage()->scene, &view), test_render(s->scene, &view),
                        "an overflow");
}

TEST(bad_joints_and_targets_are_refused)
{
    stage *s = test_stage();
    clv_mesh_def def = clv_mesh_def_default();
    def.vertex_count = 3;
    def.positions = halves;
    def.joints = (const uint32_t[]){0, 0, 0};
    assert_fails(clv_mesh_add(s->scene, &def, &test_error) != CLV_NONE, CLV_ERROR_ARGUMENT,
                 "influence_count");
    def.influence_count = 1;
    assert_fails(clv_mesh_add(s->scene, &def, &test_error) != CLV_NONE, CLV_ERROR_ARGUMENT,
                 "joint_weights");
    def.joint_weights = (const float[]){1, -1, 1};
    assert_fails(clv_mesh_add(s->scene, &def, &test_error) != CLV_NONE, CLV_ERROR_ARGUMENT,
                 "vertex 1: a weight");
    def.target_count = CLV_MAX_TARGETS + 1;
    assert_fails(clv_mesh_add(s->scene, &def, &test_error) != CLV_NONE, CLV_ERROR_LIMIT, "8193");

    clv_skin skin = clv_skin_default();
    skin.joints = (const clv_node_id[]){CLV_ROOT, 9};
    skin.joint_count = 2;
    assert_fails(clv_node_set_skin(s->scene, CLV_ROOT, &skin, &test_error), CLV_ERROR_ARGUMENT,
                 "joint 1: there is no node 9");
    ck_assert(!clv_node_get_skin(s->scene, CLV_ROOT, &skin));
}
