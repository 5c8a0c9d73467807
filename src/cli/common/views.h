// From the options to the view of each frame.
#ifndef CLV_CLI_VIEWS_H
#define CLV_CLI_VIEWS_H

#include "cli/common/options.h"

// Views point into it and into its options, so both must stay where they are while one is in use.
typedef struct cli_views {
    const cli_options *options;
    // What the options choose; or, with `scene_cameras`, the scene's main one. It may ride on a
    // node: see clv_camera_to_world(). It has no name, so it outlives changes to the scene.
    clv_camera camera;
    bool scene_cameras; // No option chose a camera and the scene has its own, which views then use.
    bool is_framed;     // Nobody placed the camera.
    clv_layers layers;
} cli_views;

// Chooses the camera. A framed one keeps the scene in view through all the frames.
bool cli_views_choose(const clv_scene *scene, const cli_options *options, cli_views *views,
                      clv_error *error);

// The side, the angles and the zoom of the options, or else of the scene, at the picture's shape.
clv_framing cli_framing_of(const clv_scene *scene, const cli_options *options);

// Warns if a framed camera leaves strays out.
bool cli_views_warn(const clv_scene *scene, const cli_views *views, clv_error *error);

// As clv_scene_bounds(), but without the strays.
bool cli_framed_bounds(const clv_scene *scene, double time, clv_vec3 *min, clv_vec3 *max);

// The view of a frame, counted from 0.
clv_view cli_view_of_frame(const cli_views *views, int frame);

#endif
