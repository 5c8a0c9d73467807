// The scene's cameras, and placing any camera in the world.
#include "base/image.h"
#include "base/maths.h"
#include "base/sized.h"
#include "scene/edit.h"

static bool is_zero(clv_vec3 vector)
{
    return vector.x == 0 && vector.y == 0 && vector.z == 0;
}

static bool are_parallel(clv_vec3 a, clv_vec3 b)
{
    return clv_length(clv_cross(clv_normalize(a), clv_normalize(b))) < 1e-9;
}

static bool check_pose(const clv_camera *camera, clv_error *error)
{
    clv_vec3 eye = camera->eye, up = camera->up, forward = clv_sub(camera->target, eye);
    if (!clv_check_vector("the camera's eye", eye, error) ||
        !clv_check_vector("the camera's target", camera->target, error) ||
        !clv_check_vector("the camera's up", up, error))
        return false;
    if (!isnormal(clv_dot(forward, forward)))
        return clv_fail(error, CLV_ERROR_ARGUMENT,
                        "the camera looks at its own eye: eye and target are both (%g, %g, %g)",
                        eye.x, eye.y, eye.z);
    if (!is_zero(up) && are_parallel(forward, up))
        return clv_fail(error, CLV_ERROR_ARGUMENT,
                        "the camera's up (%g, %g, %g) is parallel to its line of sight", up.x, up.y,
                        up.z);
    return true;
}

static bool check_viewport(const double *viewport, clv_error *error)
{
    const double slack = 1e-6; // 0.1 + 0.9, and the like, may round to more than 1.
    for (int axis = 0; axis < 2; axis++) {
        double start = viewport[axis], size = viewport[axis + 2];
        if (!(start >= 0 && size > 0 && start + size <= 1 + slack))
            return clv_fail(error, CLV_ERROR_ARGUMENT,
                            "viewport [%g, %g, %g, %g] must have an area and lie within "
                            "[0, 0, 1, 1]",
                            viewport[0], viewport[1], viewport[2], viewport[3]);
    }
    return true;
}

static bool check_intrinsics(const clv_intrinsics *given, clv_error *error)
{
    return given->fx == 0 ||
           (clv_check_range("the intrinsics' fx", given->fx, 0.01, 1e9, error) &&
            clv_check_range("the intrinsics' fy", given->fy, 0.01, 1e9, error) &&
            clv_check_range("the intrinsics' fx / fy", given->fx / given->fy, 1e-3, 1e3, error) &&
            clv_check_range("the intrinsics' cx", given->cx, -1e6, 1e6, error) &&
            clv_check_range("the intrinsics' cy", given->cy, -1e6, 1e6, error) &&
            clv_check_range("the intrinsics' skew", given->skew, -1e6, 1e6, error));
}

static bool check_camera(const clv_scene *scene, const clv_camera *camera, clv_error *error)
{
    return check_pose(camera, error) && clv_check_fov(camera->fov, error) &&
           clv_check_size("ortho", camera->ortho, error) &&
           clv_check_size("the near distance", camera->near_distance, error) &&
           clv_check_size("the far distance", camera->far_distance, error) &&
           check_intrinsics(&camera->intrinsics, error) &&
           check_viewport(camera->viewport, error) &&
           clv_image_check_size(camera->texture_width, camera->texture_height, error) &&
           clv_check_id(scene, CLV_NODES, camera->node, error) &&
           clv_check_color("background", camera->background, error);
}

static bool check_texture_name(const char *name, clv_error *error)
{
    return !name || (strcmp(name, "color") != 0 && strcmp(name, "depth") != 0) ||
           clv_fail(error, CLV_ERROR_ARGUMENT,
                    "a camera's texture cannot be called \"%s\", which is the captured frame",
                    name);
}

static bool store(clv_scene *scene, clv_camera_id id, const clv_camera *camera, clv_error *error)
{
    clv_camera def =
        camera && id < scene->cameras.count ? scene->cameras.items[id] : clv_camera_default();
    if (!clv_sized_read(clv_camera, &def, camera, error) || !check_camera(scene, &def, error) ||
        !check_texture_name(def.texture, error))
        return false;
    bool draws_texture = def.texture && def.texture[0];
    def.texture = draws_texture ? clv_string_copy(scene->context, def.texture) : NULL;
    if (draws_texture && !def.texture)
        return clv_fail_memory(error);

    const char *old_texture = id < scene->cameras.count ? scene->cameras.items[id].texture : NULL;
    bool stored = clv_scene_store(scene, CLV_CAMERAS, &scene->cameras, id, def, error);
    clv_free(scene->context, stored ? old_texture : def.texture);
    return stored;
}

clv_camera_id clv_camera_add(clv_scene *scene, const clv_camera *camera, clv_error *error)
{
    clv_camera_id id = clv_scene_count(scene, CLV_CAMERAS);
    return store(scene, id, camera, error) ? id : CLV_NONE;
}

bool clv_camera_get(const clv_scene *scene, clv_camera_id id, clv_camera *camera)
{
    return id < scene->cameras.count &&
           clv_sized_write(clv_camera, camera, &scene->cameras.items[id]);
}

bool clv_camera_set(clv_scene *scene, clv_camera_id id, const clv_camera *camera, clv_error *error)
{
    return clv_check_id(scene, CLV_CAMERAS, id, error) && store(scene, id, camera, error);
}

// Loose enough for a matrix that was printed with three decimals.
static bool is_rotation(const clv_affine *map)
{
    bool all = clv_affine_determinant(map) > 0;
    for (int i = 0; i < 3; i++)
        for (int k = 0; k <= i; k++)
            all &= fabs(clv_dot(clv_affine_column(map, i), clv_affine_column(map, k)) - (i == k)) <
                   5e-3;
    return all;
}

bool clv_camera_set_pose(clv_camera *camera, const clv_affine *pose, clv_error *error)
{
    clv_camera def = clv_camera_default();
    if (!clv_sized_read(clv_camera, &def, camera, error))
        return false;
    if (!is_rotation(pose))
        return clv_fail(error, CLV_ERROR_ARGUMENT,
                        "a pose may only turn and move, but this one scales, shears or mirrors");
    def.eye = clv_affine_column(pose, 3);
    def.target = clv_add(def.eye, clv_affine_column(pose, 2));
    def.up = clv_scale(clv_affine_column(pose, 1), -1);
    if (!check_pose(&def, error))
        return false;
    clv_sized_copy(camera, &def);
    return true;
}

// Right is +x wherever it can be, so the front is +z when y is up, and -y when z is.
clv_axes clv_axes_from_up(clv_vec3 up)
{
    up = clv_normalize(up);
    clv_vec3 right = fabs(up.x) < 0.9 ? (clv_vec3){1, 0, 0} : (clv_vec3){0, -up.x, 0};
    clv_vec3 front = clv_normalize(clv_cross(right, up));
    return (clv_axes){clv_cross(up, front), up, front};
}

static clv_vec3 up_for(const clv_scene *scene, clv_vec3 forward)
{
    clv_axes axes = clv_axes_from_up(scene->settings.up);
    if (!are_parallel(forward, axes.up))
        return axes.up;
    return clv_scale(axes.front, clv_dot(forward, axes.up) < 0 ? -1 : 1);
}

bool clv_camera_to_world(const clv_scene *scene, double time, clv_camera *camera, clv_error *error)
{
    clv_camera def = clv_camera_default();
    if (!clv_sized_read(clv_camera, &def, camera, error) || !check_camera(scene, &def, error) ||
        !clv_check_time(time, error))
        return false;
    // The root's transform moves what the scene holds, but its coordinates are the caller's world.
    if (def.node != CLV_ROOT) {
        clv_affine to_world = clv_node_to_world(scene, def.node, time);
        def.eye = clv_map_point(&to_world, def.eye);
        def.target = clv_map_point(&to_world, def.target);
        def.up = clv_map_direction(&to_world, def.up);
        def.node = CLV_ROOT;
    }
    if (is_zero(def.up))
        def.up = up_for(scene, clv_sub(def.target, def.eye));
    if (!check_pose(&def, error))
        return false;
    clv_sized_copy(camera, &def);
    return true;
}

clv_vec3 clv_turn_about(clv_vec3 vector, clv_vec3 axis, double degrees)
{
    clv_vec3 along = clv_scale(axis, clv_dot(vector, axis));
    clv_vec3 across = clv_add(clv_scale(clv_sub(vector, along), clv_cos_degrees(degrees)),
                              clv_scale(clv_cross(axis, vector), clv_sin_degrees(degrees)));
    return clv_add(along, across);
}

bool clv_camera_orbit(clv_camera *camera, double degrees)
{
    clv_camera def = clv_camera_default();
    if (!clv_sized_read(clv_camera, &def, camera, NULL))
        return false;
    if (degrees == 0)
        return true; // Not even rounding may move the eye.
    clv_vec3 arm = clv_sub(def.eye, def.target);
    def.eye = clv_add(def.target, clv_turn_about(arm, clv_normalize(def.up), degrees));
    clv_sized_copy(camera, &def);
    return true;
}
