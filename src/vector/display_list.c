#include "vector/display_list.h"

#include <assert.h>

static bool has_path(const clv_display_command *command)
{
    return command->op == CLV_DISPLAY_FILL || command->op == CLV_DISPLAY_STROKE;
}

// A sliver can leave a fill with no subpath.
static void drop_empty_path(clv_figure *figure)
{
    size_t count = figure->commands.count;
    if (count && has_path(&figure->commands.items[count - 1]) &&
        !figure->commands.items[count - 1].path.subpath_count)
        figure->commands.count--;
}

bool clv_display_add(clv_figure *figure, clv_display_command command)
{
    drop_empty_path(figure);
    if (command.op != CLV_DISPLAY_FILL)
        command.path.paint = CLV_NONE;
    if (has_path(&command)) {
        command.path.first_subpath = (uint32_t)figure->subpaths.count;
        command.path.subpath_count = 0;
    }
    return clv_array_push(figure->context, &figure->commands, command);
}

bool clv_display_move_to(clv_figure *figure, clv_vec3 to)
{
    assert(figure->commands.count && has_path(&figure->commands.items[figure->commands.count - 1]));
    if (!clv_array_push(figure->context, &figure->subpaths,
                        (clv_display_subpath){(uint32_t)figure->points.count, 0}))
        return false;
    figure->commands.items[figure->commands.count - 1].path.subpath_count++;
    return clv_display_line_to(figure, to);
}

bool clv_display_line_to(clv_figure *figure, clv_vec3 to)
{
    assert(figure->subpaths.count);
    if (figure->points.count >= CLV_NONE ||
        !clv_array_push(figure->context, &figure->points, (clv_display_point){to.x, to.y}))
        return false;
    figure->subpaths.items[figure->subpaths.count - 1].point_count++;
    return true;
}

bool clv_display_polygon(clv_figure *figure, const clv_vec3 *corners, size_t count)
{
    for (size_t i = 0; count >= 3 && i < count; i++)
        if (!(i ? clv_display_line_to : clv_display_move_to)(figure, corners[i]))
            return false;
    return true;
}

bool clv_display_add_paint(clv_figure *figure, clv_display_paint paint, uint32_t *index)
{
    *index = (uint32_t)figure->paints.count;
    return clv_array_push(figure->context, &figure->paints, paint);
}

uint32_t *clv_display_add_bitmap(clv_figure *figure, uint32_t width, uint32_t height,
                                 uint32_t *index)
{
    size_t first = figure->colors.count, end = first + (size_t)width * height;
    *index = (uint32_t)figure->bitmaps.count;
    return end < CLV_NONE && clv_array_resize(figure->context, &figure->colors, end) &&
                   clv_array_push(figure->context, &figure->bitmaps,
                                  (clv_display_bitmap){(uint32_t)first, width, height})
               ? figure->colors.items + first
               : NULL;
}

uint32_t clv_common_alpha(const uint32_t *colors, clv_display_bitmap bitmap)
{
    colors += bitmap.first_color;
    for (size_t i = 1; i < (size_t)bitmap.width * bitmap.height; i++)
        if (colors[i] >> 24 != colors[0] >> 24)
            return CLV_NONE;
    return colors[0] >> 24;
}

void clv_display_finish(clv_figure *figure)
{
    drop_empty_path(figure);
    clv_display_list *list = &figure->list;
    list->commands = figure->commands.items;
    list->command_count = figure->commands.count;
    list->subpaths = figure->subpaths.items;
    list->subpath_count = figure->subpaths.count;
    list->points = figure->points.items;
    list->point_count = figure->points.count;
    list->paints = figure->paints.items;
    list->paint_count = figure->paints.count;
    list->bitmaps = figure->bitmaps.items;
    list->bitmap_count = figure->bitmaps.count;
    list->colors = figure->colors.items;
    list->color_count = figure->colors.count;
}

void clv_figure_free(clv_figure *figure)
{
    clv_array_free(figure->context, &figure->commands);
    clv_array_free(figure->context, &figure->subpaths);
    clv_array_free(figure->context, &figure->points);
    clv_array_free(figure->context, &figure->paints);
    clv_array_free(figure->context, &figure->bitmaps);
    clv_array_free(figure->context, &figure->colors);
}
