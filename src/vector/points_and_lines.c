#include "vector/points_and_lines.h"

#include "base/sort.h"

#include <assert.h>

// The order within a depth layer.
typedef enum loose_class { PLAIN_LINE, BY_DEPTH, OUTLINE } loose_class;

// In pixels: how far an opaque line reaches into the next segment of itself, to cover the seam.
static const double overlap = 0.5;

// What decides an entry's place.
typedef struct loose_key {
    uint32_t depth_layer;
    loose_class kind;
    const clv_face *face; // NULL for an outline.
    double inverse_depth;
} loose_key;

static const clv_stroke *stroke_of(const clv_visibility *visibility, uint32_t entry)
{
    return entry < visibility->strokes.count ? &visibility->strokes.items[entry] : NULL;
}

static const clv_face_fragment *fragment_of(const clv_visibility *visibility, uint32_t entry)
{
    return &visibility->visible.fragments.items[entry - visibility->strokes.count];
}

static clv_look look_of(const clv_visibility *visibility, uint32_t entry)
{
    return visibility->looks.items[entry - visibility->strokes.count];
}

static loose_key key_of(const clv_visibility *visibility, uint32_t entry)
{
    const clv_face *faces = visibility->scene.faces.items;
    const clv_stroke *stroke = stroke_of(visibility, entry);
    if (!stroke) {
        const clv_face *face = &faces[fragment_of(visibility, entry)->face];
        return (loose_key){fragment_of(visibility, entry)->depth_layer, BY_DEPTH, face,
                           clv_face_corners(&visibility->scene, face)->z};
    }
    if (stroke->line_face == CLV_NONE)
        return (loose_key){stroke->depth_layer, OUTLINE, NULL, 0};
    double share = stroke->tips[0] == CLV_TIP_JOINS   ? 0
                   : stroke->tips[1] == CLV_TIP_JOINS ? 1
                                                      : 0.5;
    return (loose_key){stroke->depth_layer, stroke->depth_sorted ? BY_DEPTH : PLAIN_LINE,
                       &faces[stroke->line_face],
                       clv_lerp(stroke->ends[0], stroke->ends[1], share).z};
}

// Rounds to 40 bits by Veltkamp's splitting, so that the rounding in a cut does not part what lies
// at one depth. A float would leave too few for a distant eye.
static double without_noise(double value)
{
    double scaled = value * 8193;
    return scaled - (scaled - value);
}

// Ties keep the order that chaining gave.
static int by_key(void *data, uint32_t a, uint32_t b)
{
    const clv_visibility *visibility = data;
    loose_key first = key_of(visibility, a), second = key_of(visibility, b);
    if (first.depth_layer != second.depth_layer)
        return first.depth_layer > second.depth_layer ? -1 : 1;
    if (first.kind != BY_DEPTH || second.kind != BY_DEPTH)
        return (int)first.kind - (int)second.kind;
    const clv_projected_item *one = clv_face_item(&visibility->scene, first.face);
    const clv_projected_item *other = clv_face_item(&visibility->scene, second.face);
    if (one->priority != other->priority)
        return one->priority > other->priority ? 1 : -1;
    if (without_noise(first.inverse_depth) != without_noise(second.inverse_depth))
        return first.inverse_depth > second.inverse_depth ? 1 : -1;
    if (one->input_order != other->input_order)
        return one->input_order > other->input_order ? 1 : -1;
    if (first.face->polyline && first.face->polyline == second.face->polyline)
        return 0;
    return (first.face > second.face) - (first.face < second.face);
}

bool clv_sort_points_and_lines(const clv_visibility *visibility, clv_loose_order *loose)
{
    size_t stroke_count = visibility->strokes.count,
           most = stroke_count + visibility->visible.fragments.count;
    *loose =
        (clv_loose_order){.order = clv_alloc(visibility->context, most, 2 * sizeof *loose->order)};
    if (!loose->order || most >= CLV_NONE)
        return false;
    for (uint32_t i = 0; i < most; i++)
        if (i < stroke_count ||
            visibility->scene.faces.items[fragment_of(visibility, i)->face].kind !=
                CLV_FACE_SURFACE)
            loose->order[loose->count++] = i;
    clv_sort_indices(loose->order, loose->order + loose->count, loose->count, by_key,
                     (void *)visibility);
    return true;
}

// What is in one path is not blended with itself, so only opaque things may share one, or the parts
// of one polyline.
static bool shares_path(const clv_visibility *visibility, clv_display_form form, uint32_t last,
                        uint32_t next)
{
    const clv_stroke *first = stroke_of(visibility, last), *second = stroke_of(visibility, next);
    loose_key one = key_of(visibility, last), other = key_of(visibility, next);
    if (!first != !second || one.depth_layer != other.depth_layer)
        return false;
    if (first && !clv_stroke_same_style(first, second))
        return false;
    if (!one.face || !other.face || one.face == other.face || one.face->polyline)
        return true;
    return one.face->opaque && other.face->opaque &&
           (form == CLV_FORM_GROUPED || one.face->item == other.face->item) &&
           (first || (look_of(visibility, last).color == look_of(visibility, next).color &&
                      look_of(visibility, last).paint == look_of(visibility, next).paint));
}

// A command for the style and the material that `loose` share.
static clv_display_command command_for(const clv_visibility *visibility, const uint32_t *loose,
                                       size_t count)
{
    const clv_face *face = key_of(visibility, loose[0]).face;
    clv_display_command command = {
        .path = {.source = CLV_SOURCE_OUTLINE, .node = CLV_NONE, .material = CLV_NONE}};
    if (!face)
        return command;
    command.blend = clv_face_blend(&visibility->scene, face);
    command.path.source = face->kind == CLV_FACE_LINE ? CLV_SOURCE_LINE : CLV_SOURCE_POINT;
    for (size_t i = 0; i < count; i++) {
        face = key_of(visibility, loose[i]).face;
        assert(face); // An outline has none, and shares no path with a line.
        clv_name_path(&visibility->scene, face, !i, &command.path);
    }
    return command;
}

static bool add_fills(const clv_visibility *visibility, const uint32_t *loose, size_t count,
                      clv_figure *figure)
{
    clv_display_command fill = command_for(visibility, loose, count);
    fill.op = CLV_DISPLAY_FILL;
    fill.color = look_of(visibility, loose[0]).color;
    fill.path.paint = look_of(visibility, loose[0]).paint;
    bool ok = clv_display_add(figure, fill);
    for (size_t i = 0; ok && i < count; i++) {
        const clv_face_fragment *fragment = fragment_of(visibility, loose[i]);
        ok = clv_display_polygon(figure, clv_face_fragment_corners(&visibility->visible, fragment),
                                 fragment->corner_count);
    }
    return ok;
}

// Lines have butt ends, so that they stop where they are hidden, and are lengthened for a cap.
static clv_vec3 tip_of(const clv_stroke *stroke, int end)
{
    double more = stroke->tips[end] == CLV_TIP_CAPPED ? stroke->width / 2 : 0;
    if (stroke->tips[end] == CLV_TIP_ABUTS && stroke->color >> 24 == 255)
        more = overlap;
    clv_vec3 out = clv_sub(stroke->ends[end], stroke->ends[!end]);
    out.z = 0;
    return clv_add(stroke->ends[end], clv_scale(clv_normalize(out), more));
}

static void set_stroke_style(clv_display_command *command, const clv_stroke *style)
{
    float unit = style->dashed ? CLV_MAX(style->width, 1) : 0;
    command->op = CLV_DISPLAY_STROKE;
    command->color = style->color;
    command->path.width = style->width;
    command->path.dash = CLV_DASH_LENGTH * unit;
    command->path.gap = CLV_DASH_GAP * unit;
    command->path.cap =
        !style->dashed && style->line_face == CLV_NONE ? CLV_CAP_ROUND : CLV_CAP_BUTT;
}

static bool add_strokes(const clv_visibility *visibility, const uint32_t *loose, size_t count,
                        clv_figure *figure)
{
    const clv_stroke *strokes = visibility->strokes.items;
    clv_display_command command = command_for(visibility, loose, count);
    set_stroke_style(&command, &strokes[loose[0]]);
    bool ok = clv_display_add(figure, command), joined = false;
    for (size_t i = 0; ok && i < count; i++) {
        const clv_stroke *stroke = &strokes[loose[i]];
        ok = joined || clv_display_move_to(figure, tip_of(stroke, 0));
        joined = i + 1 < count && clv_stroke_continues(stroke, &strokes[loose[i + 1]]);
        ok = ok && clv_display_line_to(figure, joined ? stroke->ends[1] : tip_of(stroke, 1));
    }
    return ok;
}

bool clv_list_points_and_lines(const clv_visibility *visibility, clv_loose_order *loose,
                               uint32_t depth_layer, clv_figure *figure)
{
    while (loose->next < loose->count &&
           key_of(visibility, loose->order[loose->next]).depth_layer >= depth_layer) {
        const uint32_t *run = loose->order + loose->next;
        size_t count = 1;
        while (loose->next + count < loose->count &&
               shares_path(visibility, figure->form, run[count - 1], run[count]))
            count++;
        if (!(stroke_of(visibility, *run) ? add_strokes : add_fills)(visibility, run, count,
                                                                     figure))
            return false;
        loose->next += count;
    }
    return true;
}
