// The example game, played with no display.
#include "game/game.h"
#include "support/allocator.h"
#include "support/picture.h"
#include "support/program.h"
#include "support/test.h"

static const double tick = 1.0 / 20, standing = 28;

#define assert_game(self, call) ck_assert_msg(call, "%s", (self)->error.message)

static game *start_in(clv_scene *scene)
{
    static game self;
    self = (game){.scene = scene};
    assert_game(&self, game_start(&self, "maps/court.map", "maps/walker.glb"));
    return &self;
}

static game *start(void)
{
    return start_in(test_stage()->scene);
}

static void put_player(game *self, double x, double y, double degrees)
{
    self->player = (player){.position = {x, y, standing + 1}, .yaw = degrees * PI / 180};
}

static void hold(game *self, controls input, int ticks)
{
    while (ticks--)
        assert_game(self, game_step(self, input, tick));
}

static clv_image look(const game *self, const clv_camera *from)
{
    clv_camera own;
    clv_view view = game_view(self, 160, 100, &own);
    view.camera = from ? from : &own;
    view.samples = 1;
    return test_render(self->scene, &view);
}

// The sum of a channel over the middle of the picture, which the HUD leaves free.
static int middle_of(clv_image picture, int channel)
{
    int sum = 0;
    for (size_t y = 40; y < 60; y++)
        for (size_t x = 70; x < 90; x++)
            sum += picture.pixels[4 * (160 * y + x) + channel];
    return sum;
}

static test_outcome run_program(const char *level)
{
    return test_shell("SDL_VIDEODRIVER=dummy game \"$ROOT\"/maps/%s \"$ROOT\"/maps/walker.glb 20",
                      level);
}

TEST(the_program_plays_itself_and_wins)
{
    test_outcome run = run_program("court.map");
    ck_assert_msg(run.status == 0, "%s", run.err.data);
    ck_assert(strstr(run.out.data, "You found all 3 gems"));
    run = run_program("nowhere.map");
    ck_assert(run.status == 1 && strstr(run.err.data, "nowhere.map"));
}

TEST(the_player_slides_along_a_wall_and_lands_after_a_jump)
{
    game *self = start();
    ck_assert_uint_eq(clv_scene_count(self->scene, CLV_WARNINGS), 0);
    put_player(self, 0, -200, -45);
    hold(self, (controls){.forward = 1}, 40);
    ck_assert_double_eq_tol(self->player.position.x, 256 - 16, 0.1);
    ck_assert_double_eq_tol(self->player.position.y, -256 + 16, 0.1);
    hold(self, (controls){.jump = true}, 5);
    ck_assert(!self->player.on_ground && self->player.position.z > standing + 30);
    hold(self, (controls){0}, 20);
    ck_assert(self->player.on_ground);
    ck_assert_double_eq_tol(self->player.position.z, standing, 0.1);
}

TEST(the_player_climbs_into_the_pool_and_wades_at_half_speed)
{
    game *self = start();
    put_player(self, 60, -120, 90);
    hold(self, (controls){.forward = 1}, 14);
    ck_assert(self->player.wading);
    ck_assert_double_eq_tol(self->player.position.z, standing - 8, 0.1);
    double before = self->player.position.y;
    hold(self, (controls){.forward = 1}, 1);
    ck_assert_double_eq_tol(self->player.position.y - before, 110 * tick, 1e-6);
}

TEST(the_door_is_solid_until_two_gems_open_it)
{
    game *self = start();
    put_player(self, 0, 200, 90);
    hold(self, (controls){.forward = 1}, 30);
    ck_assert_double_eq_tol(self->player.position.y, 260 - 16, 0.1);
    self->gems_taken = 2;
    hold(self, (controls){.forward = 1}, 40);
    ck_assert(game_is_won(self));
    ck_assert_double_eq_tol(self->player.position.z, standing + 24, 0.1); // Up the two steps.
    hold(self, (controls){0}, 20);
    ck_assert_double_eq(self->doors[0].raised, 0);
}

TEST(the_guard_walks_and_then_stops_to_wave)
{
    game *self = start();
    clv_vec3 post = self->guard.position;
    hold(self, (controls){0}, 20);
    ck_assert_double_eq_tol(distance(post, self->guard.position), 40, 0.1);
    clv_node_id hand = clv_node_find(self->scene, self->guard.node, "RightHand");
    clv_affine walking, waving;
    assert_ok(clv_node_world(self->scene, hand, self->time, &walking, &test_error));
    put_player(self, 100, 200, -90);
    hold(self, (controls){0}, 10);
    assert_ok(clv_node_world(self->scene, hand, self->time, &waving, &test_error));
    ck_assert(walking.m[2][3] < 36 && waving.m[2][3] > 50);
}

TEST(the_water_ripples_and_a_gem_lights_the_floor_until_it_is_taken)
{
    game *self = start();
    assert_ok(clv_bake_draft(self->scene, &test_error));
    clv_camera over_pool = stage_camera(XYZ(70, -1, 20), XYZ(70, 0, 0));
    clv_camera in_shade = stage_camera(XYZ(-135, 169, 30), XYZ(-135, 170, 0));
    clv_image calm = look(self, &over_pool), lit = look(self, &in_shade);
    hold(self, (controls){0}, 10);
    ck_assert_int_ne(middle_of(calm, 2), middle_of(look(self, &over_pool), 2));
    put_player(self, -95, 170, 0);
    hold(self, (controls){0}, 1);
    clv_image dark = look(self, &in_shade);
    ck_assert_int_gt(middle_of(lit, 1), middle_of(dark, 1) * 5 / 4);
    ck_assert_int_lt(middle_of(lit, 0), middle_of(dark, 0) * 9 / 8);
}

TEST(the_hud_shows_the_count)
{
    game *self = start();
    clv_image before = look(self, NULL);
    self->gems_taken = 1;
    assert_game(self, hud_step(self));
    clv_image after = look(self, NULL);
    ck_assert(pictures_differ(before, after));
    ck_assert_int_eq(middle_of(before, 0), middle_of(after, 0));
}

TEST(memory_stays_flat)
{
    test_heap heap = {0};
    clv_context *context = test_counting_context(&heap, 1);
    game *self = start_in(clv_scene_create(context, &test_error));
    hold(self, (controls){0}, 5);
    size_t blocks = heap.blocks;
    hold(self, (controls){.turn = 0.1}, 30);
    ck_assert_uint_eq(heap.blocks, blocks);
    clv_scene_destroy(self->scene);
    clv_context_destroy(context);
}
