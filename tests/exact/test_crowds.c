// Crowds of points, sprites, lines and containers, which leave the tree for the per-sample sorter.
#include "exact/exact.h"
#include "support/ray/ray.h"

#include <stdlib.h>

enum { CROWD = 1200, MOST_ON_EDGES = 3 };

static void add_crowd(stage *s, uint64_t *seed, int kind)
{
    random_shapes(s, seed, 4);
    random_loose(s, seed, CLV_POLYGONS, 12, 2.5);
    if (kind == 3) {
        for (int i = 0; i < CROWD; i++) {
            stage_enter(s, random_place(seed, 0.15, 1.2), true);
            random_material(s, seed);
            stage_square(s, stage_at(ORIGIN));
            stage_leave(s);
        }
        return;
    }
    static const clv_topology topologies[] = {CLV_SPRITES, CLV_POINTS, CLV_LINES};
    random_loose(s, seed, topologies[kind], CROWD, 0.3);
    random_loose(s, seed, topologies[(kind + 1) % 3], 40, 1);
}

static clv_image render_with(int threads, const clv_scene *scene, const clv_view *view,
                             clv_stats *stats)
{
    clv_context_def def = clv_context_def_default();
    def.thread_count = threads;
    clv_context *context = clv_context_create(&def, &test_error);
    clv_renderer *renderer = clv_renderer_create(context, &test_error);
    clv_image picture = test_image(view->width, view->height);
    assert_ok(renderer && clv_render(renderer, scene, view, &picture, stats, &test_error));
    clv_renderer_destroy(renderer);
    clv_context_destroy(context);
    return picture;
}

LOOP_TEST(a_crowd_matches_the_rays_with_the_same_bytes_everywhere, 2 * VIEWPOINT_COUNT)
{
    uint64_t seed = _i;
    viewpoint from = (viewpoint)(_i / 2);
    stage *s = stage_for(from);
    add_crowd(s, &seed, (_i + _i / 4) % 4);
    stage_compile(s, 0);
    clv_camera camera = camera_for(from, &seed);
    clv_view view = stage_view(&camera);
    view.samples = _i % 3 == 1 ? 4 : 1;
    view.opacity = _i % 5 == 2 ? 0.3F : -1;
    clv_image picture = assert_exact_but_for(MOST_ON_EDGES, s->scene, &view);
    for (view.isa = CLV_ISA_SCALAR; clv_isa_name(view.isa); view.isa++)
        if (clv_isa_available(view.isa))
            assert_same_picture(picture, render_with(1 + (int)view.isa % 3, s->scene, &view, NULL),
                                clv_isa_name(view.isa));
}
END_TEST

static void add_smoke(stage *s, int count, float size)
{
    uint64_t seed = 1;
    clv_vec3 *centres = calloc((size_t)count, sizeof *centres);
    for (int i = 0; i < count; i++)
        centres[i] = random_point(&seed, 1);
    stage_color(s, (clv_color){0.4F, 0.4F, 0.4F, 0.1F});
    stage_primitives(s, CLV_SPRITES, centres, NULL, (uint32_t)count, size);
    free(centres);
}

// The picture spans several tiles, and the sprites several jobs.
TEST(smoke_is_in_order_with_the_glass_that_it_surrounds)
{
    stage *s = test_stage();
    stage_color(s, BLUE(0.6F));
    stage_shape(s, CLV_SPHERE, 16, stage_place(1.5, ORIGIN, ORIGIN));
    add_smoke(s, 20000, 0.04F);
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(1, 1, 3), ORIGIN);
    clv_view view = stage_view(&camera);
    view.width = 260;
    view.height = 210;
    clv_image picture = render_with(3, s->scene, &view, NULL);
    assert_same_picture(picture, render_with(1, s->scene, &view, NULL), "on one thread");
    // Among so many, a few edges all but coincide. Quads in the tree snap them in the same way.
    assert_like_rays_but_for(4, s->scene, &view, picture);
    view.fragment_limit = INT64_MAX;
    clv_image walked = test_render(s->scene, &view);
    ray_caster *caster = ray_caster_create(s->scene, &view);
    ck_assert_int_eq(ray_judge(caster, &picture, 2, NULL).wrong,
                     ray_judge(caster, &walked, 2, NULL).wrong);
    ray_caster_destroy(caster);
}
END_TEST

TEST(sprites_alone_need_no_sample_sorted)
{
    stage *s = test_stage();
    add_smoke(s, 2000, 0.3F);
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(1, 1, 3), ORIGIN);
    clv_view view = stage_view(&camera);
    view.samples = 16;
    view.width = view.height = 24;
    clv_stats stats = clv_stats_default();
    assert_like_rays(s->scene, &view, render_with(1, s->scene, &view, &stats));
    ck_assert_uint_eq(stats.sorted_samples, 0);
}
END_TEST

// A sprite and a square in one plane, in either order, opaque or not, with a crowd far behind.
LOOP_TEST(a_sprite_in_the_plane_of_a_polygon_keeps_input_order, 8)
{
    stage *s = test_stage();
    for (int turn = 0; turn < 2; turn++) {
        float alpha = _i >> (1 + turn) & 1 ? 1 : 0.5F;
        stage_color(s, turn ? BLUE(alpha) : RED(alpha));
        if (turn == _i % 2)
            stage_primitives(s, CLV_SPRITES, &ORIGIN, NULL, 1, 1.5F);
        else
            stage_square(s, stage_at(ORIGIN));
    }
    stage_enter(s, stage_at(XYZ(0, 0, -3)), false);
    add_smoke(s, CROWD, 0.05F);
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(0, 0, 4.3), ORIGIN);
    clv_view view = stage_view(&camera);
    assert_exact(s->scene, &view);
}
END_TEST

// The later layer is hidden by the nearer points of the crowd, and covers the farther.
TEST(opaque_points_leave_their_depth_for_later_layers)
{
    stage *s = test_stage();
    clv_vec3 centres[CROWD];
    uint64_t seed = 2;
    for (int i = 0; i < CROWD; i++)
        centres[i] = random_point(&seed, 1);
    stage_color(s, RED(1));
    stage_primitives(s, CLV_POINTS, centres, NULL, CROWD, 3);
    stage_color(s, GREEN(1));
    clv_node_id square = stage_square(s, stage_at(ORIGIN));
    clv_node node = clv_node_default();
    assert_ok(clv_node_get(s->scene, square, &node));
    node.layers = (clv_layers)1 << CLV_LAYER_FIXED;
    assert_ok(clv_node_set(s->scene, square, &node, &test_error));
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(1, 1, 3), ORIGIN);
    clv_view view = stage_view(&camera);
    assert_like_rays(s->scene, &view, test_render(s->scene, &view));
}
END_TEST
