// The .clv loader, and what a program then does with the scene. The input is given a right size and
// checksum, so that it reaches the checks behind them.
#include "fuzz.h"

#include "clv/seal.h"

#include <cleave/render.h>

enum { SIDE = 16, LARGEST_CAMERA_TEXTURE = 64 };

static bool discard(void *user, const void *bytes, size_t count, clv_error *error)
{
    (void)user, (void)bytes, (void)count, (void)error;
    return true;
}

static void draw(const clv_scene *scene)
{
    for (size_t i = 0; i < scene->cameras.count; i++) {
        const clv_camera *own = &scene->cameras.items[i];
        if (CLV_MAX(own->texture_width, own->texture_height) > LARGEST_CAMERA_TEXTURE)
            return; // Allowed, but slow.
    }
    uint8_t pixels[SIDE * SIDE * 4];
    clv_image image = {pixels, SIDE, SIDE, (ptrdiff_t)SIDE * 4, CLV_RGBA};
    clv_camera camera = clv_camera_default();
    camera.eye = (clv_vec3){2, 1.5, 4};
    clv_view view = clv_view_default();
    view.width = view.height = SIDE;
    view.camera = &camera;
    view.time = 0.5;
    clv_renderer *renderer = clv_renderer_create(scene->context, NULL);
    if (renderer)
        clv_render(renderer, scene, &view, &image, NULL, NULL);
    clv_renderer_destroy(renderer);
}

static void use(const clv_scene *scene)
{
    clv_error error;
    clv_ray ray = clv_ray_default();
    ray.origin.z = 4;
    ray.direction.z = -1;
    clv_writer nowhere = {discard, NULL};
    fuzz_require(clv_scene_info(scene, NULL, &error) && clv_scene_save(scene, nowhere, &error) &&
                     clv_scene_write_dot(scene, 0, nowhere, &error) &&
                     clv_scene_cast_ray(scene, &ray, NULL, &error) &&
                     clv_scene_sweep_sphere(scene, &ray, 0.5, NULL, &error),
                 &error);
    clv_scene_check(scene, NULL);
    draw(scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    clv_context *context = fuzz_context();
    clv_scene *scene = clv_scene_create(context, NULL);
    uint8_t *file = clv_alloc_copy(context, bytes, size, 1);
    if (file && size >= CLV_HEADER_BYTES + CLV_CHECKSUM_BYTES)
        reseal(context, file, size);
    if (scene && file && clv_file_read(scene, CLV_ROOT, file, size, true, NULL) &&
        clv_compile(scene, NULL, NULL))
        use(scene);
    clv_free(context, file);
    clv_scene_destroy(scene);
    clv_context_destroy(context);
    return 0;
}
