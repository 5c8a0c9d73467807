// A figure as 2D drawing commands, to be run in order. All ordering, clipping and merging is done,
// so a writer only spells each command in its format.
//
// Coordinates are pixels from the top left of the viewport in force, with y down. Colours are
// clv_pack_rgba(): sRGB with straight alpha, red in the low byte.
//
//     list     = { RECTANGLE | drawing | viewport }
//     viewport = BEGIN_VIEWPORT { RECTANGLE | drawing } END_VIEWPORT
//     drawing  = FILL | STROKE | [ mask ] group
//     mask     = BEGIN_MASK { FILL } END_MASK
//     group    = BEGIN_GROUP { FILL } END_GROUP
//
// The fills in a mask or a group are opaque, and blend with CLV_BLEND_OVER.
#ifndef CLV_VECTOR_DISPLAY_LIST_H
#define CLV_VECTOR_DISPLAY_LIST_H

#include "base/memory.h"

#include <cleave/scene.h>

typedef enum clv_display_op {
    CLV_DISPLAY_RECTANGLE, // Fills `box` with `color`: a background.
    // Fills `path` by the nonzero winding rule. Its subpaths are closed, and each has at least
    // three points. A sliver can leave it with no subpath.
    CLV_DISPLAY_FILL,
    // Strokes `path` with round joins. Its subpaths are open, and each has at least two points.
    CLV_DISPLAY_STROKE,
    CLV_DISPLAY_BEGIN_VIEWPORT, // Clips to `box`, and moves the origin to its corner.
    CLV_DISPLAY_END_VIEWPORT,
    // The greys that follow, on black within `box`, are the opacity of the next group.
    CLV_DISPLAY_BEGIN_MASK,
    CLV_DISPLAY_END_MASK,
    // What follows is painted on a clear layer, which is then blended as one: with `blend`, and
    // with the alpha of `color` or, after a mask, through that.
    CLV_DISPLAY_BEGIN_GROUP,
    CLV_DISPLAY_END_GROUP,
} clv_display_op;

// What a path stands for.
typedef enum clv_display_source {
    CLV_SOURCE_SURFACE, // Polygons.
    CLV_SOURCE_POINT,   // Points and sprites.
    CLV_SOURCE_LINE,    // The scene's lines. They are fills where the figure is sorted by depth.
    CLV_SOURCE_OUTLINE,
} clv_display_source;

typedef struct clv_display_point {
    double x, y;
} clv_display_point;

// A polyline.
typedef struct clv_display_subpath {
    size_t first_point, point_count;
} clv_display_subpath;

typedef struct clv_display_path {
    size_t first_subpath, subpath_count;
    clv_display_source source;
    clv_material_id material; // CLV_NONE unless all of it has one.
    // For a stroke, in pixels:
    float width;
    double dash, gap; // Both 0 if it is solid. Each subpath starts with a whole dash.
    bool round_caps;  // Otherwise they are butt.
} clv_display_path;

typedef struct clv_display_box {
    int x, y, width, height;
} clv_display_box;

typedef struct clv_display_command {
    clv_display_op op;
    uint32_t color;
    clv_blend blend;
    union {
        clv_display_path path;
        clv_display_box box;
    };
} clv_display_command;

// Where the figure differs from the picture, for a writer to warn of.
typedef struct clv_display_notes {
    bool averages_textures;     // Each textured face has its mean colour.
    bool drops_camera_textures; // Those that are drawn in each frame count as white.
    bool drops_debug_shading;
    bool ignores_sort;
    bool may_show_seams; // Too much overlaps to hide the hairlines between abutting paths.
    bool adds;           // Something has CLV_BLEND_ADD, which few formats have.
} clv_display_notes;

typedef struct clv_display_list {
    clv_context *context;
    int width, height;
    CLV_ARRAY(clv_display_command) commands;
    CLV_ARRAY(clv_display_subpath) subpaths;
    CLV_ARRAY(clv_display_point) points;
    clv_display_notes notes;
} clv_display_list;

// Building. Each call is false when memory runs out.

// A fill or a stroke starts with no subpath, whatever its `path` says.
bool clv_display_add(clv_display_list *list, clv_display_command command);

// Starts a subpath of the last command.
bool clv_display_move_to(clv_display_list *list, clv_vec3 to);
bool clv_display_line_to(clv_display_list *list, clv_vec3 to);

// Adds a subpath to the last command, or nothing for fewer than three corners.
bool clv_display_polygon(clv_display_list *list, const clv_vec3 *corners, size_t count);

void clv_display_list_free(clv_display_list *list);

#endif
