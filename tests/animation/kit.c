#include "kit.h"

void assert_within(clv_vec3 actual, clv_vec3 expected, double tolerance)
{
    if (!(clv_length(clv_sub(actual, expected)) <= tolerance))
        ck_abort_msg("(%.9g, %.9g, %.9g) is not (%.9g, %.9g, %.9g)", actual.x, actual.y, actual.z,
                     expected.x, expected.y, expected.z);
}

clv_vec3 point_of(const stage *s, clv_node_id top, const char *name, double time, clv_vec3 point)
{
    clv_affine to_world;
    assert_ok(
        clv_node_world(s->scene, clv_node_find(s->scene, top, name), time, &to_world, &test_error));
    return clv_map_point(&to_world, point);
}

clv_playback playback_of(const stage *s, clv_node_id id, const char *name)
{
    clv_playback playback = clv_playback_default();
    playback.clip = clv_clip_find(s->scene, id, name);
    return playback;
}

void play(stage *s, clv_node_id id, const char *name)
{
    clv_playback playback = playback_of(s, id, name);
    assert_ok(clv_node_play(s->scene, id, &playback, &test_error));
}

clv_mesh *posed_mesh(const clv_scene *scene, clv_node_id id, double time, clv_pose *pose)
{
    clv_resolver resolver;
    clv_poser poser;
    clv_resolver_start(&resolver, scene, time);
    ck_assert(clv_poser_start(&poser, &resolver, id));
    clv_mesh *mesh = clv_poser_make_mesh(&poser);
    ck_assert_ptr_nonnull(mesh);
    for (uint32_t i = 0; i < mesh->geometry.vertex_count; i++) {
        clv_vec3f alone = clv_poser_position(&poser, i), among = mesh->geometry.positions[i];
        if (alone.x != among.x || alone.y != among.y || alone.z != among.z)
            ck_abort_msg("vertex %u is posed differently by itself", i);
    }
    ck_assert(clv_box_holds(poser.pose.bounds, mesh->bounds));
    *pose = poser.pose;
    return mesh;
}
