#include "render/renderer.h"
#include "support/picture.h"
#include "support/scenes/gallery.h"
#include "support/test.h"

static void assert_same_in_small_jobs(const exhibit *shown)
{
    const clv_scene *scene = shown->stage->scene;
    clv_renderer *renderer = clv_renderer_create(test_context(), &test_error);
    ck_assert_ptr_nonnull(renderer);
    renderer->simulated_threads = 1;
    clv_image whole = test_image(shown->view.width, shown->view.height);
    assert_ok(clv_render(renderer, scene, &shown->view, &whole, NULL, &test_error));
    clv_tile_schedule *schedule = &renderer->schedules.items[1];
    size_t tiles = schedule->jobs.count;

    for (size_t i = 0; i < renderer->schedules.count; i++)
        for (size_t job = 0; job < renderer->schedules.items[i].jobs.count; job++)
            renderer->schedules.items[i].jobs.items[job].ms = 100;
    renderer->simulated_threads = 1000;
    clv_image divided = test_image(shown->view.width, shown->view.height);
    assert_ok(clv_render(renderer, scene, &shown->view, &divided, NULL, &test_error));
    ck_assert_uint_gt(schedule->jobs.count, tiles);
    assert_same_picture(whole, divided, shown->name);
    clv_renderer_destroy(renderer);
}

LOOP_TEST(no_pixel_depends_on_how_the_tiles_are_divided, 2 * gallery_size())
{
    exhibit shown;
    (_i % 2 ? gallery_build_treeless : gallery_build)(_i / 2, test_stage(), &shown);
    assert_same_in_small_jobs(&shown);
}
END_TEST

enum { WIDTH = 500, HEIGHT = 300, THREADS = 16 };

// As if each pixel near (350, 200) took a thousand times as long as the others.
static float cost_of(clv_rect rect)
{
    clv_rect costly = clv_rect_overlap(rect, (clv_rect){250, 100, 450, 300});
    int pixels =
        clv_rect_is_empty(costly) ? 0 : (costly.right - costly.left) * (costly.bottom - costly.top);
    return (float)pixels + (float)((rect.right - rect.left) * (rect.bottom - rect.top)) / 1000;
}

static void assert_jobs_cover_each_pixel_once(const clv_tile_schedule *schedule)
{
    static uint8_t times[HEIGHT][WIDTH];
    memset(times, 0, sizeof times);
    for (size_t turn = 0; turn < schedule->jobs.count; turn++) {
        const clv_tile_job *job = clv_scheduled_job(schedule, turn);
        clv_rect rect = clv_rect_overlap(job->rect, clv_tile_rect(schedule, job->tile));
        ck_assert_mem_eq(&rect, &job->rect, sizeof rect);
        for (int y = rect.top; y < rect.bottom; y++)
            for (int x = rect.left; x < rect.right; x++)
                times[y][x]++;
    }
    int wrong = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        wrong += times[i / WIDTH][i % WIDTH] != 1;
    ck_assert_int_eq(wrong, 0);
}

static float finishing_time(const clv_tile_schedule *schedule)
{
    float busy[THREADS] = {0}, last = 0;
    for (size_t turn = 0; turn < schedule->jobs.count; turn++) {
        float *first_free = busy;
        for (int i = 1; i < THREADS; i++)
            first_free = busy[i] < *first_free ? &busy[i] : first_free;
        *first_free += clv_scheduled_job(schedule, turn)->ms;
        last = CLV_MAX(last, *first_free);
    }
    return last;
}

TEST(jobs_settle_on_where_the_cost_is_and_keep_all_threads_busy)
{
    clv_camera_plan camera = {.context = test_context(),
                              .framebuffer.image = {.width = WIDTH, .height = HEIGHT},
                              .tile_side = CLV_TILE_SIDE};
    clv_tile_schedule schedule = {0};
    for (int frame = 0; frame < 6; frame++) {
        ck_assert(clv_schedule_tiles(&schedule, &camera, THREADS));
        assert_jobs_cover_each_pixel_once(&schedule);
        for (size_t i = 0; i < schedule.jobs.count; i++)
            schedule.jobs.items[i].ms = cost_of(schedule.jobs.items[i].rect);
    }
    ck_assert_float_le(finishing_time(&schedule),
                       1.2F * cost_of((clv_rect){0, 0, WIDTH, HEIGHT}) / THREADS);
    ck_assert_uint_lt(schedule.jobs.count, (size_t)6 * THREADS);

    ck_assert(clv_schedule_tiles(&schedule, &camera, 1));
    ck_assert_uint_eq(schedule.jobs.count, 6);
    clv_tile_schedule_free(camera.context, &schedule);
}
END_TEST
