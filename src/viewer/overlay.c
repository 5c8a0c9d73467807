#include "viewer/overlay.h"

#include "viewer/inspect.h"
#include "viewer/keys.h"
#include "viewer/label.h"

#include <inttypes.h>
#include <stdarg.h>

enum { MARGIN = 4, PADDING = 3, BAR_HEIGHT = LABEL_LINE + PADDING, LINE_SIZE = 256 };

static const SDL_Color white = {255, 255, 255, 255}, amber = {255, 200, 90, 255},
                       red = {255, 130, 120, 255}, blue = {50, 110, 200, 255},
                       shadow = {16, 18, 22, 200};

// Lines that stack down from the top left corner.
typedef struct column {
    const canvas *on;
    int y;
} column;

CLI_PRINTF(3) static void say(column *lines, SDL_Color color, const char *format, ...)
{
    char text[sizeof(clv_error)], line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *rest = text; *rest; lines->y += LABEL_LINE) {
        rest = label_wrap(rest, lines->on->width - 2 * (MARGIN + PADDING), line, sizeof line);
        canvas_fill(lines->on,
                    (SDL_Rect){MARGIN, lines->y, label_width(line) + 2 * PADDING, LABEL_LINE},
                    shadow);
        label_draw(lines->on, MARGIN + PADDING, lines->y + 2, line, color);
    }
}

static void say_figures(column *lines, const picture_renderer *drawn)
{
    const clv_stats *stats = &drawn->stats;
    say(lines, white, "%.1f ms   %d aa   %s x %d   H: help", stats->capture_ms + stats->draw_ms,
        drawn->samples, clv_isa_name(stats->isa), stats->threads);
    say(lines, white,
        "%" PRIu64 " items (%" PRIu64 " culled)   %" PRIu64 " nodes   %" PRIu64 " fragments",
        stats->items, stats->culled_items, stats->nodes, stats->fragments);
}

static void say_modes(column *lines, const view_state *shown, uint64_t wrong_pixels)
{
    char text[LINE_SIZE];
    snprintf(text, sizeof text, "%s   %s", clv_sort_name(inspect_sort(shown)),
             cli_choice_name("shade", (int)shown->options.shade));
    if (shown->options.opacity >= 0)
        cli_append(text, sizeof text, "   x-ray %g", shown->options.opacity);
    for (clv_layer_id id = 0; id < CLV_MAX_LAYERS; id++)
        if (shown->layers == (clv_layers)1 << id && id < clv_scene_count(shown->scene, CLV_LAYERS))
            cli_append(text, sizeof text, "   layer %s",
                       clv_scene_name(shown->scene, CLV_LAYERS, id));
    if (shown->walking)
        cli_append(text, sizeof text, "   walking");
    if (shown->frozen.on)
        cli_append(text, sizeof text, "   culling frozen");
    if (shown->playing || shown->played > 0)
        cli_append(text, sizeof text, "   %.2f s", view_state_view(shown).time);
    if (shown->tint && !shown->scrubber.on)
        cli_append(text, sizeof text, "   %" PRIu64 " wrong pixels", wrong_pixels);
    say(lines, white, "%s", text);
}

static SDL_Rect bar_box(const canvas *on)
{
    return (SDL_Rect){MARGIN, on->height - MARGIN - BAR_HEIGHT, SDL_max(on->width - 2 * MARGIN, 1),
                      BAR_HEIGHT};
}

bool overlay_is_on_bar(cli_size window, int y)
{
    canvas on = canvas_sized(window.width, window.height);
    return y >= bar_box(&on).y * on.zoom;
}

double overlay_bar_share(cli_size window, int x)
{
    canvas on = canvas_sized(window.width, window.height);
    SDL_Rect box = bar_box(&on);
    return ((double)x / on.zoom - box.x) / box.w;
}

static void draw_bar(const canvas *on, SDL_Rect box, double share, const char *text)
{
    canvas_fill(on, box, shadow);
    box.w = (int)(box.w * SDL_clamp(share, 0, 1));
    canvas_fill(on, box, blue);
    label_draw(on, box.x + PADDING, box.y + PADDING, text, white);
}

static void draw_scrubber(const canvas *on, const scrubber *bar)
{
    char text[LINE_SIZE];
    snprintf(text, sizeof text, "fragment %" PRIu64 " of %" PRIu64, (uint64_t)bar->shown,
             bar->total);
    draw_bar(on, bar_box(on), bar->shown / SDL_max((double)bar->total, 1), text);
}

static void draw_progress(column *lines, const loader_progress *progress)
{
    char text[LINE_SIZE];
    snprintf(text, sizeof text, "%s: %d%%", progress->task, (int)(100 * progress->done));
    draw_bar(lines->on, (SDL_Rect){MARGIN, lines->y, 200, BAR_HEIGHT}, progress->done, text);
    lines->y += BAR_HEIGHT;
}

static void draw_help(const canvas *on)
{
    enum { KEYS_WIDTH = 108, WIDTH = 370 };
    int rows = 0;
    for (key_help help; keys_help(rows, &help);)
        rows++;
    SDL_Rect box = {.w = WIDTH, .h = rows * LABEL_LINE + 2 * MARGIN};
    box.x = SDL_max((on->width - box.w) / 2, 0);
    box.y = SDL_max(bar_box(on).y - MARGIN - box.h, 0);
    canvas_fill(on, box, shadow);
    key_help help;
    for (int row = 0; keys_help(row, &help); row++) {
        int y = box.y + MARGIN + row * LABEL_LINE + 2;
        label_draw(on, box.x + 2 * MARGIN, y, help.keys, amber);
        label_draw(on, box.x + 2 * MARGIN + KEYS_WIDTH, y, help.effect, white);
    }
}

static void draw_crosshair(const canvas *on)
{
    canvas_fill(on, (SDL_Rect){on->width / 2 - 2, on->height / 2 - 2, 3, 3}, shadow);
    canvas_fill(on, (SDL_Rect){on->width / 2 - 1, on->height / 2 - 1, 1, 1}, white);
}

void overlay_draw(const viewer *app, SDL_Surface *surface)
{
    const view_state *shown = &app->state;
    canvas on = canvas_sized(surface->w, surface->h);
    on.surface = surface;
    column lines = {&on, MARGIN};
    if (shown->scene && app->shows_hud) {
        say_figures(&lines, &app->renderer);
        say_modes(&lines, shown, app->renderer.wrong_pixels);
        say(&lines, amber, "%s", shown->notice);
        if (app->fault.code != CLV_OK)
            say(&lines, red, "%s", app->fault.message);
        if (shown->scrubber.on)
            draw_scrubber(&on, &shown->scrubber);
        if (app->mouse.captured)
            draw_crosshair(&on);
    }
    if (app->progress.task[0] && (app->shows_hud || !shown->scene))
        draw_progress(&lines, &app->progress);
    if (app->shows_help)
        draw_help(&on);
}
