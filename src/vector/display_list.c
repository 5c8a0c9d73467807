#include "vector/display_list.h"

#include <assert.h>

static bool has_path(const clv_display_command *command)
{
    return command->op == CLV_DISPLAY_FILL || command->op == CLV_DISPLAY_STROKE;
}

bool clv_display_add(clv_display_list *list, clv_display_command command)
{
    if (has_path(&command)) {
        command.path.first_subpath = list->subpaths.count;
        command.path.subpath_count = 0;
    }
    return clv_array_push(list->context, &list->commands, command);
}

bool clv_display_move_to(clv_display_list *list, clv_vec3 to)
{
    assert(list->commands.count && has_path(&list->commands.items[list->commands.count - 1]));
    if (!clv_array_push(list->context, &list->subpaths,
                        (clv_display_subpath){list->points.count, 0}))
        return false;
    list->commands.items[list->commands.count - 1].path.subpath_count++;
    return clv_display_line_to(list, to);
}

bool clv_display_line_to(clv_display_list *list, clv_vec3 to)
{
    assert(list->subpaths.count);
    if (!clv_array_push(list->context, &list->points, (clv_display_point){to.x, to.y}))
        return false;
    list->subpaths.items[list->subpaths.count - 1].point_count++;
    return true;
}

bool clv_display_polygon(clv_display_list *list, const clv_vec3 *corners, size_t count)
{
    for (size_t i = 0; count >= 3 && i < count; i++)
        if (!(i ? clv_display_line_to : clv_display_move_to)(list, corners[i]))
            return false;
    return true;
}

void clv_display_list_free(clv_display_list *list)
{
    clv_array_free(list->context, &list->commands);
    clv_array_free(list->context, &list->subpaths);
    clv_array_free(list->context, &list->points);
}
