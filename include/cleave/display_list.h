/// A vector figure as 2D drawing commands, for a program that draws them itself. SVG and PDF are
/// written from the same list. All ordering, cutting and merging is done: run the commands in
/// order.
///
///     list     = { RECTANGLE | drawing | viewport }
///     viewport = BEGIN_VIEWPORT { RECTANGLE | drawing } END_VIEWPORT
///     drawing  = FILL | STROKE | [ mask ] group
///     mask     = BEGIN_MASK { FILL } END_MASK
///     group    = BEGIN_GROUP { FILL } END_GROUP
///
/// Coordinates are pixels from the top left of the viewport in force, with y down. A colour is sRGB
/// with straight alpha, from red in the low byte to alpha in the high one. The fills in a mask or a
/// group are opaque, and blend with CLV_BLEND_OVER.
///
/// The arrays hold plain numbers, and their items never grow, so a binding can map them as they
/// are. Only clv_display_list itself gains fields, at its end.
#ifndef CLEAVE_DISPLAY_LIST_H
#define CLEAVE_DISPLAY_LIST_H

#include <cleave/export.h>

typedef enum clv_display_op {
    CLV_DISPLAY_RECTANGLE, ///< Fills `box` with `color`: a background.
    /// Fills `path` by the nonzero winding rule. Its subpaths are closed, and each has at least
    /// three points.
    CLV_DISPLAY_FILL,
    /// Strokes `path` with round joins, blending each point once. Its subpaths are open, and each
    /// has at least two points.
    CLV_DISPLAY_STROKE,
    CLV_DISPLAY_BEGIN_VIEWPORT, ///< Clips to `box`, and moves the origin to its corner.
    CLV_DISPLAY_END_VIEWPORT,
    /// The greys that follow, on black within `box`, are the opacity of the next group.
    CLV_DISPLAY_BEGIN_MASK,
    CLV_DISPLAY_END_MASK,
    /// What follows is painted on a clear layer, which is then blended as one: with `blend`, and
    /// with the alpha of `color` or, after a mask, through that.
    CLV_DISPLAY_BEGIN_GROUP,
    CLV_DISPLAY_END_GROUP,
} clv_display_op;

/// What a path stands for.
typedef enum clv_display_source {
    CLV_SOURCE_SURFACE, ///< Polygons.
    CLV_SOURCE_POINT,   ///< Points and sprites.
    CLV_SOURCE_LINE,    ///< The scene's lines.
    CLV_SOURCE_OUTLINE,
} clv_display_source;

typedef enum clv_display_cap { CLV_CAP_BUTT, CLV_CAP_ROUND } clv_display_cap;

typedef struct clv_display_point {
    double x, y;
} clv_display_point;

/// A polyline: a range of the list's `points`. A path's subpaths follow each other there.
typedef struct clv_display_subpath {
    uint32_t first_point, point_count;
} clv_display_subpath;

/// Rows of the list's `colors`, from the top.
typedef struct clv_display_bitmap {
    uint32_t first_color, width, height;
} clv_display_bitmap;

typedef enum clv_paint_kind {
    /// The bitmap is one row of at least two stops, evenly spaced along the line between the
    /// points.
    /// Beyond them, the first and the last go on.
    CLV_PAINT_GRADIENT,
    /// The bitmap is stretched from the top left point to the bottom right one. Where a path
    /// reaches
    /// beyond it, nothing need be painted.
    CLV_PAINT_IMAGE,
} clv_paint_kind;

/// What fills a path in place of one colour. Paints may share a bitmap.
typedef struct clv_display_paint {
    clv_paint_kind kind;
    uint32_t bitmap;
    clv_display_point from, to;
} clv_display_paint;

typedef struct clv_display_path {
    uint32_t first_subpath, subpath_count; ///< A range of the list's `subpaths`. Never empty.
    clv_display_source source;
    clv_node_id node;         ///< CLV_NONE unless all of it comes from one. Outlines have none.
    clv_material_id material; ///< Likewise.
    /// One of the list's `paints`, or CLV_NONE, as for all strokes. It replaces the command's
    /// `color`, which is then its mean: a renderer that has no paints can use that.
    uint32_t paint;
    float width;     ///< Of a stroke, like the rest.
    float dash, gap; ///< Both 0 if it is solid. Each subpath starts with a whole dash.
    clv_display_cap cap;
} clv_display_path;

typedef struct clv_display_box {
    int32_t x, y, width, height;
} clv_display_box;

typedef struct clv_display_command {
    clv_display_op op;
    uint32_t color;
    clv_blend blend;
    clv_display_path path;
    clv_display_box box;
} clv_display_command;

typedef struct clv_display_list {
    int width, height;
    const clv_display_command *commands;
    const clv_display_subpath *subpaths;
    const clv_display_point *points;
    const clv_display_paint *paints;
    const clv_display_bitmap *bitmaps;
    const uint32_t *colors;
    size_t command_count, subpath_count, point_count, paint_count, bitmap_count, color_count;
} clv_display_list;

typedef enum clv_display_form {
    CLV_FORM_GROUPED, ///< Groups and masks carry opacity, and so hide the seams between paths.
    /// For a renderer that has neither. Each path has its own alpha and blend, so hairlines may
    /// show between translucent ones. No path holds the lines or the points of two nodes.
    CLV_FORM_PLAIN,
} clv_display_form;

/// Lists what clv_svg_write() would write, with its warnings and limits. The list keeps nothing of
/// the scene. The page of `def` is ignored.
CLV_API clv_display_list *clv_display_list_create(const clv_scene *scene, const clv_view *view,
                                                  clv_display_form form, const clv_export_def *def,
                                                  clv_error *error);

/// Accepts NULL.
CLV_API void clv_display_list_destroy(clv_display_list *list);

#endif
