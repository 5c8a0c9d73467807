#include "vector/points_and_lines.h"

#include "base/sort.h"

// The order within a level.
typedef enum turn { PLAIN_LINE, BY_DEPTH, OUTLINE } turn;

// In pixels: how far an opaque line reaches into the next piece of itself, to cover the seam.
static const double overlap = 0.5;

// What decides a mark's place.
typedef struct place {
    uint32_t level;
    turn turn;
    const clv_face *face; // NULL for an outline.
    double nearness;
} place;

static const clv_stroke *stroke_of(const clv_figure *figure, uint32_t mark)
{
    return mark < figure->strokes.count ? &figure->strokes.items[mark] : NULL;
}

static const clv_scrap *scrap_of(const clv_figure *figure, uint32_t mark)
{
    return &figure->peeled.scraps.items[mark - figure->strokes.count];
}

static place place_of(const clv_figure *figure, uint32_t mark)
{
    const clv_face *faces = figure->sketch.faces.items;
    const clv_stroke *stroke = stroke_of(figure, mark);
    if (!stroke) {
        const clv_face *face = &faces[scrap_of(figure, mark)->face];
        return (place){scrap_of(figure, mark)->level, BY_DEPTH, face,
                       clv_face_corners(&figure->sketch, face)->z};
    }
    if (stroke->band == CLV_NONE)
        return (place){stroke->level, OUTLINE, NULL, 0};
    return (place){stroke->level, stroke->contested ? BY_DEPTH : PLAIN_LINE, &faces[stroke->band],
                   (stroke->ends[0].z + stroke->ends[1].z) / 2};
}

// Rounds to 40 bits by Veltkamp's splitting, so that the rounding in a cut does not part what lies
// at one depth. A float would leave too few for a distant eye.
static double without_noise(double value)
{
    double scaled = value * 8193;
    return scaled - (scaled - value);
}

// Ties keep the order that chaining gave.
static int by_place(void *data, uint32_t a, uint32_t b)
{
    const clv_figure *figure = data;
    place first = place_of(figure, a), second = place_of(figure, b);
    if (first.level != second.level)
        return first.level > second.level ? -1 : 1;
    if (first.turn != BY_DEPTH || second.turn != BY_DEPTH)
        return (int)first.turn - (int)second.turn;
    const clv_subject *one = clv_face_subject(&figure->sketch, first.face);
    const clv_subject *other = clv_face_subject(&figure->sketch, second.face);
    if (one->tier != other->tier)
        return one->tier > other->tier ? 1 : -1;
    if (without_noise(first.nearness) != without_noise(second.nearness))
        return first.nearness > second.nearness ? 1 : -1;
    if (one->rank != other->rank)
        return one->rank > other->rank ? 1 : -1;
    return (first.face > second.face) - (first.face < second.face);
}

bool clv_marks_sort(const clv_figure *figure, clv_marks *marks)
{
    size_t stroke_count = figure->strokes.count, most = stroke_count + figure->peeled.scraps.count;
    *marks = (clv_marks){.order = clv_alloc(figure->context, most, 2 * sizeof *marks->order)};
    if (!marks->order || most >= CLV_NONE)
        return false;
    for (uint32_t i = 0; i < most; i++)
        if (i < stroke_count ||
            figure->sketch.faces.items[scrap_of(figure, i)->face].kind != CLV_FACE_SURFACE)
            marks->order[marks->count++] = i;
    clv_sort_indices(marks->order, marks->order + marks->count, marks->count, by_place,
                     (void *)figure);
    return true;
}

// What is in one path is not blended with itself, so only opaque things may share one.
static bool shares_path(const clv_figure *figure, uint32_t last, uint32_t next)
{
    const clv_stroke *first = stroke_of(figure, last), *second = stroke_of(figure, next);
    place one = place_of(figure, last), other = place_of(figure, next);
    if (!first != !second || one.level != other.level)
        return false;
    if (first && !clv_stroke_same_style(first, second))
        return false;
    if (!one.face || !other.face || one.face == other.face)
        return true;
    return one.face->opaque && other.face->opaque &&
           (first || one.face->color == other.face->color);
}

// A command for the style and the material that `marks` share.
static clv_display_command command_for(const clv_figure *figure, const uint32_t *marks,
                                       size_t count)
{
    const clv_face *face = place_of(figure, marks[0]).face;
    clv_display_command command = {.path = {.source = CLV_SOURCE_OUTLINE, .material = CLV_NONE}};
    if (!face)
        return command;
    command.color = face->color;
    command.blend = clv_face_blend(&figure->sketch, face);
    command.path.source = face->kind == CLV_FACE_BAND ? CLV_SOURCE_LINE : CLV_SOURCE_POINT;
    command.path.material = clv_face_material(&figure->sketch, face);
    for (size_t i = 1; i < count; i++)
        if (clv_face_material(&figure->sketch, place_of(figure, marks[i]).face) !=
            command.path.material)
            command.path.material = CLV_NONE;
    return command;
}

static bool write_fills(const clv_figure *figure, const uint32_t *marks, size_t count,
                        clv_display_list *list)
{
    clv_display_command fill = command_for(figure, marks, count);
    fill.op = CLV_DISPLAY_FILL;
    bool ok = clv_display_add(list, fill);
    for (size_t i = 0; ok && i < count; i++) {
        const clv_scrap *scrap = scrap_of(figure, marks[i]);
        ok = clv_display_polygon(list, clv_scrap_corners(&figure->peeled, scrap),
                                 scrap->corner_count);
    }
    return ok;
}

// Lines have butt ends, so that they stop where they are hidden, and are lengthened for a cap.
static clv_vec3 tip_of(const clv_stroke *stroke, int end)
{
    double more = stroke->capped[end] ? stroke->width / 2 : 0;
    if (!stroke->capped[end] && stroke->contested && stroke->color >> 24 == 255)
        more = overlap;
    clv_vec3 out = clv_sub(stroke->ends[end], stroke->ends[!end]);
    out.z = 0;
    return clv_add(stroke->ends[end], clv_scale(clv_normalize(out), more));
}

static void set_stroke_style(clv_display_command *command, const clv_stroke *style)
{
    double unit = style->dashed ? CLV_MAX(style->width, 1) : 0;
    command->op = CLV_DISPLAY_STROKE;
    command->color = style->color;
    command->path.width = style->width;
    command->path.dash = CLV_DASH_INK * unit;
    command->path.gap = CLV_DASH_GAP * unit;
    command->path.round_caps = !style->dashed && style->band == CLV_NONE;
}

static bool write_strokes(const clv_figure *figure, const uint32_t *marks, size_t count,
                          clv_display_list *list)
{
    const clv_stroke *strokes = figure->strokes.items;
    clv_display_command command = command_for(figure, marks, count);
    set_stroke_style(&command, &strokes[marks[0]]);
    bool ok = clv_display_add(list, command), joined = false;
    for (size_t i = 0; ok && i < count; i++) {
        const clv_stroke *stroke = &strokes[marks[i]];
        ok = joined || clv_display_move_to(list, tip_of(stroke, 0));
        joined = i + 1 < count && clv_stroke_continues(stroke, &strokes[marks[i + 1]]);
        ok = ok && clv_display_line_to(list, joined ? stroke->ends[1] : tip_of(stroke, 1));
    }
    return ok;
}

bool clv_marks_write(const clv_figure *figure, clv_marks *marks, uint32_t level,
                     clv_display_list *list)
{
    while (marks->next < marks->count &&
           place_of(figure, marks->order[marks->next]).level >= level) {
        const uint32_t *run = marks->order + marks->next;
        size_t count = 1;
        while (marks->next + count < marks->count &&
               shares_path(figure, run[count - 1], run[count]))
            count++;
        if (!(stroke_of(figure, *run) ? write_strokes : write_fills)(figure, run, count, list))
            return false;
        marks->next += count;
    }
    return true;
}
