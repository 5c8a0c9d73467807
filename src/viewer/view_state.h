// What the viewer shows: a scene, the options as the keys have changed them, the camera and the
// time. It knows nothing of SDL. navigate.h moves its camera, and inspect.h changes how it is
// drawn.
#ifndef CLV_VIEWER_VIEW_STATE_H
#define CLV_VIEWER_VIEW_STATE_H

#include "cli/common/message.h"
#include "cli/common/views.h"
#include "viewer/character.h"

enum { FRUSTUM_VERTICES = 16 };

// Replays a frame in the order in which it is painted.
typedef struct scrubber {
    bool on, running;
    bool counted;   // The renderer counts fragments only while there is a limit on them.
    double shown;   // Fragments, from the first painted.
    uint64_t total; // In the whole frame.
} scrubber;

// A camera that was left behind, to go on culling.
typedef struct frozen_camera {
    bool on;
    clv_camera camera;
    clv_vec3 vertices[FRUSTUM_VERTICES];
    clv_color colors[FRUSTUM_VERTICES];
    clv_immediate outline;
} frozen_camera;

// The section that keys choose and move.
typedef struct hand_section {
    int kind;      // 0 for none.
    int shift;     // From the middle of the scene, in per cent.
    char rule[32]; // As --section takes it, or "".
    uint32_t id;   // Of its cutaway, if it `is_added` to the scene.
    bool is_added;
} hand_section;

// How much of the window is out of date, from least to most.
typedef enum staleness {
    FRESH,
    STALE_OVERLAY,
    STALE_PICTURE,
    STALE_MOVING, // More changes will follow, so a rough picture will do.
} staleness;

// It points into itself, so it must not be moved.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is only one, grouped by topic.
typedef struct view_state {
    clv_scene *scene; // NULL until the first has been built.
    bool is_level;
    cli_options options;
    cli_views views; // Its camera is in use until the user moves it.

    bool camera_moved, walking;
    camera_control control;
    character character;

    bool playing;
    double played;  // Seconds.
    char clip[256]; // In place of `options.animation`, once a key has chosen one.

    clv_layers layers; // One to show alone, or CLV_ALL_LAYERS to go by the options.
    bool tint;         // Marks the pixels that differ from the exact order's.
    scrubber scrubber;
    frozen_camera frozen;
    hand_section section;
    bool is_exploded_by_hand;

    staleness stale;
    char notice[256]; // The answer to the last key or click, until it has been read.
    bool notice_is_new;
} view_state;

void view_state_init(view_state *self, const cli_options *options);
void view_state_free(view_state *self);

// Takes over a compiled scene that `options` made, or destroys it and fails. Another build of the
// same inputs keeps the camera and all else; other inputs start afresh.
bool view_state_adopt(view_state *self, clv_scene *scene, const cli_options *options,
                      clv_error *error);

// A camera that was framed and has not been moved is framed again.
void view_state_resize(view_state *self, int width, int height);

// Whether the camera is one of the scene's, which may move with it.
bool view_state_follows_scene(const view_state *self);

// The frame of --frames that is on show.
int view_state_frame(const view_state *self);

// The view at full quality. It points into the view state.
clv_view view_state_view(const view_state *self);

// The camera of that view as it stands in the world.
clv_camera view_state_camera(const view_state *self);

void view_state_toggle_playing(view_state *self);
void view_state_play(view_state *self, double seconds);

void view_state_invalidate(view_state *self, staleness stale);
void view_state_notify(view_state *self, const char *format, ...) CLI_PRINTF(2);

#endif
