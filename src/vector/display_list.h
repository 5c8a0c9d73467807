// Building the display list of <cleave/display_list.h>.
#ifndef CLV_VECTOR_DISPLAY_LIST_H
#define CLV_VECTOR_DISPLAY_LIST_H

#include "base/memory.h"

#include <cleave/display_list.h>

// Where the figure differs from the picture, to be warned of.
typedef struct clv_display_notes {
    bool averages_textures;     // Some textured faces have only their mean colour.
    bool drops_camera_textures; // Those that are drawn in each frame count as white.
    bool drops_debug_shading, drops_shadows, drops_skies;
    bool ignores_sort;
    bool may_show_seams; // Too much overlaps to hide the hairlines between abutting paths.
    bool adds;           // Something has CLV_BLEND_ADD, which few formats have.
} clv_display_notes;

// A list and its memory.
typedef struct clv_figure {
    clv_display_list list; // Its arrays are set by clv_display_finish().
    clv_context *context;
    clv_display_form form;
    CLV_ARRAY(clv_display_command) commands;
    CLV_ARRAY(clv_display_subpath) subpaths;
    CLV_ARRAY(clv_display_point) points;
    CLV_ARRAY(clv_display_paint) paints;
    CLV_ARRAY(clv_display_bitmap) bitmaps;
    CLV_ARRAY(uint32_t) colors;
    clv_display_notes notes;
} clv_figure;

// Each of these is false when memory runs out.

// A fill or a stroke starts with no subpath, whatever its `path` says. If it gets none, it is
// dropped.
bool clv_display_add(clv_figure *figure, clv_display_command command);

// Starts a subpath of the last command.
bool clv_display_move_to(clv_figure *figure, clv_vec3 to);
bool clv_display_line_to(clv_figure *figure, clv_vec3 to);

// Adds a subpath to the last command, or nothing for fewer than three corners.
bool clv_display_polygon(clv_figure *figure, const clv_vec3 *corners, size_t count);

bool clv_display_add_paint(clv_figure *figure, clv_display_paint paint, uint32_t *index);

// Returns its colours, for the caller to fill in before the next is added; or NULL.
uint32_t *clv_display_add_bitmap(clv_figure *figure, uint32_t width, uint32_t height,
                                 uint32_t *index);

// The alpha that all of a bitmap has, or CLV_NONE.
uint32_t clv_common_alpha(const uint32_t *colors, clv_display_bitmap bitmap);

void clv_display_finish(clv_figure *figure);

void clv_figure_free(clv_figure *figure);

#endif
