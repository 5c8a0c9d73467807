#include "cli/common/stats.h"

#include "cli/common/json.h"

#include <math.h>

static void set_time(json_t **line, const char *key, double ms)
{
    cli_json_set(line, key, json_real(round(ms * 1000) / 1000));
}

static void set_times(json_t **line, const cli_times *times)
{
    set_time(line, "load_ms", times->load_ms);
    set_time(line, "compile_ms", times->compile_ms);
    set_time(line, "bake_ms", times->bake_ms);
    set_time(line, "write_ms", times->write_ms);
}

static json_t *rows_of(const double matrix[4][4])
{
    json_t *rows = json_array();
    for (int i = 0; i < 4; i++)
        cli_json_append(
            &rows, json_pack("[ffff]", matrix[i][0], matrix[i][1], matrix[i][2], matrix[i][3]));
    return rows;
}

bool cli_print_frame_stats(int frame, const clv_view *view, const clv_stats *stats,
                           const cli_times *times, clv_error *error)
{
    json_t *line = json_pack("{si sf si si si}", "frame", frame, "time", view->time, "width",
                             view->width, "height", view->height, "samples", view->samples);
    set_time(&line, "frame_ms", stats->capture_ms + stats->draw_ms);
    set_time(&line, "capture_ms", stats->capture_ms);
    set_time(&line, "draw_ms", stats->draw_ms);
    set_times(&line, times);
    cli_json_set_count(&line, "items", stats->items);
    cli_json_set_count(&line, "culled_items", stats->culled_items);
    cli_json_set_count(&line, "state_changes", stats->state_changes);
    cli_json_set_count(&line, "nodes", stats->nodes);
    cli_json_set_count(&line, "fragments", stats->fragments);
    cli_json_set_count(&line, "sorted_samples", stats->sorted_samples);
    cli_json_set(&line, "tree", json_boolean(stats->used_tree));
    cli_json_set(&line, "depth_buffer", json_boolean(stats->depth_buffer));
    cli_json_set(&line, "isa", json_string(clv_isa_name(stats->isa)));
    cli_json_set(&line, "threads", json_integer(stats->threads));
    cli_json_set(&line, "view", rows_of(stats->view));
    cli_json_set(&line, "projection", rows_of(stats->projection));
    return cli_json_print(stderr, line, error);
}

bool cli_print_build_stats(const clv_info *info, const cli_times *times, clv_error *error)
{
    json_t *line = cli_json_figures(info);
    set_times(&line, times);
    return cli_json_print(stderr, line, error);
}
