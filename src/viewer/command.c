// The view state is restated as options, and each that differs from its default is printed. The
// table of options drives that, so a new option needs no code here.
#include "viewer/command.h"

#include "cli/common/parse.h"
#include "cli/common/table.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { VALUE_SIZE = 32 * CLI_MAX_FACTORS, NAMES_SIZE = 4096 };

static void restate_camera(const clv_camera *camera, cli_options *options)
{
    options->camera = NULL;
    options->side = CLI_UNSET;
    options->azimuth = options->elevation = options->zoom = NAN;
    options->eye = (cli_point){camera->eye, true};
    options->target = (cli_point){camera->target, true};
    options->up =
        (cli_point){camera->up, camera->up.x != 0 || camera->up.y != 0 || camera->up.z != 0};
    options->ortho = camera->ortho;
    options->fov = camera->ortho > 0 ? 0 : camera->fov;
    options->near_distance = camera->near_distance;
    options->far_distance = camera->far_distance;
    if (camera->has_background && !options->background.given)
        options->background = (cli_color){camera->background, true};
}

static const char *name_layers(const clv_scene *scene, clv_layers layers, char names[NAMES_SIZE])
{
    names[0] = '\0';
    for (clv_layer_id id = 0; id < clv_scene_count(scene, CLV_LAYERS); id++)
        if (layers >> id & 1)
            cli_append(names, NAMES_SIZE, "%s%s", names[0] ? "," : "",
                       clv_scene_name(scene, CLV_LAYERS, id));
    return names;
}

// Whether `render` builds trees for even one picture of it, as the viewer does.
static bool is_surely_small(const clv_scene *scene)
{
    clv_info info = clv_info_default();
    return clv_scene_info(scene, &info, NULL) &&
           info.triangles * clv_scene_count(scene, CLV_LAYERS) <= CLV_SMALL_SCENE_TRIANGLES;
}

static cli_options restate(const view_state *shown, char layer_names[NAMES_SIZE])
{
    cli_options options = shown->options;
    clv_view view = view_state_view(shown);
    if (!view_state_follows_scene(shown)) {
        restate_camera(view.camera, &options);
        view.layers &= view.camera->layers;
    }
    if (shown->camera_moved)
        options.orbit = 0;
    if (view.layers != CLV_ALL_LAYERS)
        options.layers = name_layers(shown->scene, view.layers, layer_names);
    if (options.frames > 1)
        options.frame_range.first = options.frame_range.last = view_state_frame(shown);
    else
        options.time = view.time;
    if (shown->clip[0])
        options.animation = shown->clip;
    options.stats = false;
    if (options.effort == CLV_EFFORT_AUTO && !is_surely_small(shown->scene))
        options.effort = CLV_EFFORT_FAST;
    return options;
}

static bool is_safe_to_show(const char *word)
{
    while (*word)
        if (!clv_text_next(&word, NULL))
            return false;
    return true;
}

// The shell gets the very bytes, and the terminal and the clipboard only their numbers.
static void print_in_octal(FILE *to, const char *word)
{
    fputs("$'", to);
    for (const unsigned char *at = (const unsigned char *)word; *at; at++)
        if (*at < ' ' || *at > '~' || *at == '\'' || *at == '\\')
            fprintf(to, "\\%03o", *at);
        else
            fputc(*at, to);
    fputc('\'', to);
}

static void print_word(FILE *to, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_+-.,:/";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, to);
        return;
    }
    if (!is_safe_to_show(word)) {
        print_in_octal(to, word);
        return;
    }
    fputc('\'', to);
    for (; *word; word++)
        *word == '\'' ? fputs("'\\''", to) : fputc(*word, to);
    fputc('\'', to);
}

// Adds the fewest digits that read back as the same number.
static void append_number(char text[VALUE_SIZE], const char *before, double value)
{
    char digits[32];
    for (int count = DBL_DIG; count <= DBL_DECIMAL_DIG; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    cli_append(text, VALUE_SIZE, "%s%s", before, digits);
}

static void append_point(char text[VALUE_SIZE], const cli_point *point)
{
    if (!point->given)
        return;
    append_number(text, "", point->value.x);
    append_number(text, ",", point->value.y);
    append_number(text, ",", point->value.z);
}

static void append_factors(char text[VALUE_SIZE], const cli_factors *factors)
{
    for (int i = 0; i < factors->count; i++)
        append_number(text, i ? ":" : "", factors->values[i]);
}

static void append_color(char text[VALUE_SIZE], const cli_color *color)
{
    if (!color->given)
        return;
    clv_color value = color->value;
    cli_append(text, VALUE_SIZE, "#%02lx%02lx%02lx", lroundf(255 * value.r), lroundf(255 * value.g),
               lroundf(255 * value.b));
    if (value.a < 1)
        cli_append(text, VALUE_SIZE, "%02lx", lroundf(255 * value.a));
}

// An option's value as it would be typed, in `text` or elsewhere.
static const char *spell(const cli_option *row, const cli_options *options, char text[VALUE_SIZE])
{
    const void *field = (const char *)options + row->field;
    const int *integers = field; // A size and a range are two of them.
    const double *number = field;
    const char *const *string = field;
    text[0] = '\0';
    if (row->read == cli_read_switch)
        return *(const bool *)field ? "on" : "";
    if (row->read == cli_read_text)
        return *string ? *string : "";
    if (row->read == cli_read_choice)
        return *integers == CLI_UNSET ? "" : row->choice(*integers);
    if (row->read == cli_read_height && *number < 0)
        return "fit";

    if (row->read == cli_read_integer)
        cli_append(text, VALUE_SIZE, "%d", *integers);
    else if (row->read == cli_read_size)
        cli_append(text, VALUE_SIZE, "%dx%d", integers[0], integers[1]);
    else if (row->read == cli_read_range)
        cli_append(text, VALUE_SIZE, "%d-%d", integers[0], integers[1]);
    else if (row->read == cli_read_point)
        append_point(text, field);
    else if (row->read == cli_read_factors)
        append_factors(text, field);
    else if (row->read == cli_read_color)
        append_color(text, field);
    else
        append_number(text, "", *number);
    return text;
}

static void print_option(FILE *to, const cli_option *row, const char *value)
{
    fprintf(to, " --%s", row->name);
    if (cli_takes_value(row)) {
        fputc(' ', to);
        print_word(to, value);
    }
}

static void print_row(FILE *to, const cli_option *row, const cli_options *options,
                      const cli_options *defaults)
{
    if (row->read == cli_read_word) {
        const cli_words *words = (const void *)((const char *)options + row->field);
        for (size_t i = 0; i < words->count; i++)
            print_option(to, row, words->items[i]);
        return;
    }
    char texts[2][VALUE_SIZE];
    const char *value = spell(row, options, texts[0]);
    if (strcmp(value, spell(row, defaults, texts[1])) != 0)
        print_option(to, row, value);
}

char *command_for(const view_state *shown)
{
    char *line;
    size_t length;
    FILE *to = open_memstream(&line, &length);
    if (!to)
        return NULL;
    char layer_names[NAMES_SIZE];
    cli_options options = restate(shown, layer_names);
    cli_options defaults; // They own no memory.
    cli_options_parse(CLI_VIEW, 1, (char *[]){"view", NULL}, &defaults, &(clv_error){0});
    defaults.frame_range.last = options.frames - 1;

    fputs("cleave render", to);
    for (size_t i = 0; i < options.inputs.count; i++) {
        fputs(options.inputs.items[i][0] == '-' ? " ./" : " ", to);
        print_word(to, options.inputs.items[i]);
    }
    for (const cli_option *row = cli_table; row < cli_table + cli_table_rows; row++)
        if (cli_applies(row, CLI_RENDER) && cli_applies(row, CLI_VIEW))
            print_row(to, row, &options, &defaults);
    if (shown->section.rule[0])
        print_option(to, cli_find_option(CLI_RENDER, "section"), shown->section.rule);
    if (fclose(to) == 0)
        return line;
    free(line);
    return NULL;
}
