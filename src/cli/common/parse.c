#include "cli/common/parse.h"

#include "cli/common/message.h"
#include "cli/common/table.h"
#include "cli/common/words.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>

enum {
    PLAIN_WORD = 1,   // What getopt_long() returns for a word that is no option.
    LONG_OPTION = 256 // Plus its row in the table.
};

cli_options cli_options_default(cli_command command)
{
    clv_view view = clv_view_default();
    return (cli_options){
        .command = command,
        .format = CLI_UNSET,
        .effort = CLV_EFFORT_AUTO,
        .max_growth = clv_compile_def_default().max_growth,
        .side = CLI_UNSET,
        .azimuth = NAN,
        .elevation = NAN,
        .zoom = NAN,
        .page = {.pixels = {view.width, view.height}},
        .scale = 1,
        .opacity = view.opacity,
        .environment_angle = NAN,
        .environment_intensity = NAN,
        .exposure = view.exposure,
        .samples = view.samples,
        .sort = command == CLI_AUDIT ? CLV_SORT_NORMAL : CLV_SORT_AUTO,
        .edges = CLI_UNSET,
        .edge_color = {.value = view.outline.color},
        .edge_width = view.outline.width,
        .crease_angle = view.outline.crease_angle,
        .fps = 30,
        .frames = 1,
        .frame_range = {0, CLI_UNSET},
    };
}

// What getopt_long() needs to know of one command.
typedef struct getopt_tables {
    struct option names[CLI_MAX_ROWS + 1];
    char letters[2 * CLI_MAX_ROWS + 3];
} getopt_tables;

static void describe(cli_command command, getopt_tables *out)
{
    // '-' keeps the words in order, whatever POSIXLY_CORRECT says; ':' leaves the messages to us.
    *out = (getopt_tables){.letters = "-:"};
    struct option *next = out->names;
    for (size_t i = 0; i < cli_table_rows; i++) {
        const cli_option *row = &cli_table[i];
        if (!cli_applies(row, command))
            continue;
        *next++ = (struct option){row->name, cli_takes_value(row) ? required_argument : no_argument,
                                  NULL, LONG_OPTION + (int)i};
        if (row->letter)
            cli_append(out->letters, sizeof out->letters, "%c%s", row->letter,
                       cli_takes_value(row) ? ":" : "");
    }
}

static const cli_option *row_of(cli_command command, int code)
{
    if (code >= LONG_OPTION)
        return &cli_table[code - LONG_OPTION];
    for (size_t i = 0; i < cli_table_rows; i++)
        if (code && cli_table[i].letter == code && cli_applies(&cli_table[i], command))
            return &cli_table[i];
    return NULL;
}

static bool fail_unknown(cli_command command, const char *word, clv_error *error)
{
    char name[64];
    const char *bare = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(bare, "="), bare);
    cli_guess guess = {.typed = name};
    bool known_elsewhere = false;
    for (const cli_option *row = cli_table; row < cli_table + cli_table_rows; row++) {
        if (cli_applies(row, command))
            cli_guess_offer(&guess, row->name);
        else if (row->name && strcmp(row->name, name) == 0)
            known_elsewhere = true;
    }
    if (known_elsewhere && (!guess.best || guess.distance))
        return cli_fail(error, "--%s is not an option of '%s'", name, cli_command_name(command));
    cli_set_error(error, "unknown option '%s'", word);
    return cli_suggest(error, "--", &guess);
}

// An abbreviation would stop working as soon as another option began the same way.
static bool is_spelled_out(const cli_option *row, const char *word)
{
    return word[1] != '-' || strcspn(word + 2, "=") == strlen(row->name);
}

static bool take_option(cli_options *options, int code, const char *word, clv_error *error)
{
    bool misused = code == ':' || code == '?';
    const cli_option *row = row_of(options->command, misused ? optopt : code);
    if (!row || !is_spelled_out(row, word))
        return fail_unknown(options->command, word, error);
    if (misused)
        return cli_fail(error, "--%s %s", row->name,
                        cli_takes_value(row) ? "needs a value" : "takes no value");
    return cli_options_set(options, row->name, optarg, error);
}

bool cli_options_set(cli_options *options, const char *name, const char *value, clv_error *error)
{
    const cli_option *row = cli_find_option(options->command, name);
    if (!row)
        return fail_unknown(options->command, name, error);
    clv_error cause;
    return row->read(row, value, (char *)options + row->field, &cause) ||
           cli_fail(error, "--%s: %s", row->name, cause.message);
}

bool cli_options_add_input(cli_options *options, const char *word, clv_error *error)
{
    if (!*word)
        return cli_fail(error, "an input's name is empty");
    return cli_read_word(NULL, word, &options->inputs, error);
}

static bool check_standard_output(const cli_options *options, clv_error *error)
{
    const char *users[4];
    int count = 0;
    if (cli_is_stdout(options->output))
        users[count++] = "-o -";
    if (cli_is_stdout(options->junit))
        users[count++] = "--junit -";
    if (options->dot)
        users[count++] = "--dot";
    if (options->json)
        users[count++] = "--json";
    return count < 2 ||
           cli_fail(error, "%s and %s both write to standard output; give one", users[0], users[1]);
}

bool cli_asks_for_framing(const cli_options *options)
{
    return options->side != CLI_UNSET || options->ortho < 0 || !isnan(options->azimuth) ||
           !isnan(options->elevation) || !isnan(options->zoom);
}

// With a size in a unit of length, widths count 96 pixels to the inch, whatever --dpi is.
static bool settle_size(cli_options *options, clv_error *error)
{
    const double inch = 25.4, nominal_dpi = 96, print_dpi = 300;
    cli_page *page = &options->page;
    double pixels[2] = {page->pixels.width, page->pixels.height}, given_scale = options->scale;
    bool is_physical = page->millimetres[0] > 0;
    if (is_physical && options->dpi == 0)
        options->dpi = options->command == CLI_RENDER ? print_dpi : nominal_dpi;
    if (is_physical)
        options->scale *= options->dpi / nominal_dpi;
    for (int axis = 0; axis < 2; axis++) {
        if (is_physical)
            pixels[axis] = page->millimetres[axis] / inch * options->dpi;
        else if (options->dpi > 0)
            page->millimetres[axis] = pixels[axis] / options->dpi * inch;
        pixels[axis] = fmax(round(pixels[axis] * given_scale), 1);
    }
    options->dpi *= given_scale;
    if (pixels[0] > CLV_MAX_IMAGE_SIDE || pixels[1] > CLV_MAX_IMAGE_SIDE)
        return cli_fail(
            error, "--size, --dpi and --scale come to %gx%g, past the limit of %d pixels on a side",
            pixels[0], pixels[1], CLV_MAX_IMAGE_SIDE);
    page->pixels = (cli_size){(int)pixels[0], (int)pixels[1]};
    return true;
}

static bool check_calibration(const cli_options *options, clv_error *error)
{
    const char *placer = options->side != CLI_UNSET ? "view"
                         : options->camera          ? "camera"
                         : options->eye.given       ? "eye"
                         : options->target.given    ? "target"
                         : options->up.given        ? "up"
                         : options->orbit != 0      ? "orbit"
                                                    : NULL;
    if (options->pose.given && placer)
        return cli_fail(error, "--pose and --%s both place the camera; give one", placer);
    if (options->pose.given && options->ortho < 0)
        return cli_fail(error, "--ortho fit is for framed views; with --pose, give a height");
    if ((options->pose.given && cli_asks_for_framing(options)) ||
        (options->intrinsics.fx != 0 && !isnan(options->zoom)))
        return cli_fail(error,
                        "--azimuth, --elevation and --zoom are for framed views, and not for --%s",
                        options->pose.given ? "pose" : "intrinsics");
    return options->intrinsics.fx == 0 || (options->fov == 0 && options->ortho == 0) ||
           cli_fail(error, "--intrinsics and --%s both set the projection; give one",
                    options->fov > 0 ? "fov" : "ortho");
}

bool cli_options_finish(cli_options *options, clv_error *error)
{
    if (options->command == CLI_DIFF && options->inputs.count != 2)
        return cli_fail(error, "diff needs two pictures or two folders, not %zu",
                        options->inputs.count);
    if (options->command != CLI_VIEW && !options->inputs.count)
        return cli_fail(error, "%s needs an input file", cli_command_name(options->command));
    if (options->side != CLI_UNSET && (options->camera || options->eye.given))
        return cli_fail(error, "--view and --%s both place the camera; give one",
                        options->camera ? "camera" : "eye");
    if (options->ortho < 0 && (options->camera || options->eye.given))
        return cli_fail(error, "--ortho fit is for framed views; with --%s, give a height",
                        options->camera ? "camera" : "eye");
    if (cli_asks_for_framing(options) && (options->camera || options->eye.given))
        return cli_fail(
            error,
            "--azimuth, --elevation and --zoom are for framed views, and --%s places the camera",
            options->camera ? "camera" : "eye");
    if (options->tree && (options->dot || options->check))
        return cli_fail(error, "--tree lists the nodes, and --%s is for the BSP trees; give one",
                        options->dot ? "dot" : "check");
    if (options->command == CLI_EXPORT && !options->output)
        return cli_fail(error, "export needs -o and the name of a .glb, .obj or .ply file");
    if (!check_calibration(options, error) || !check_standard_output(options, error) ||
        !settle_size(options, error))
        return false;
    if (options->isa != CLV_ISA_AUTO && !clv_isa_available(options->isa))
        return cli_fail(error, "--isa: this processor or this build has no %s",
                        clv_isa_name(options->isa));

    if (options->edges == CLI_UNSET)
        options->edges =
            options->lines_only || options->dash_hidden ? CLV_EDGES_CREASE : CLV_EDGES_NONE;

    cli_range *range = &options->frame_range;
    if (range->last == CLI_UNSET)
        range->last = options->frames - 1;
    if (range->last >= options->frames)
        return cli_fail(error, "--frame-range: %d-%d is outside 0-%d, the frames of --frames %d",
                        range->first, range->last, options->frames - 1, options->frames);
    return true;
}

bool cli_options_parse(cli_command command, int argc, char **argv, cli_options *options,
                       clv_error *error)
{
    *options = cli_options_default(command);
    getopt_tables known;
    describe(command, &known);
    optind = 0; // Starts afresh.
    for (int at = 1, code; (code = getopt_long(argc, argv, known.letters, known.names, NULL)) != -1;
         at = optind) {
        if (code == PLAIN_WORD ? !cli_options_add_input(options, optarg, error)
                               : !take_option(options, code, argv[at], error))
            return false;
        if (options->help || options->version)
            return true;
    }
    for (int after_dashes = optind; after_dashes < argc; after_dashes++)
        if (!cli_options_add_input(options, argv[after_dashes], error))
            return false;
    return cli_options_finish(options, error);
}

void cli_options_free(cli_options *options)
{
    for (size_t i = 0; i < cli_table_rows; i++)
        if (cli_table[i].read == cli_read_word)
            free(((cli_words *)((char *)options + cli_table[i].field))->items);
    free(options->inputs.items);
    *options = (cli_options){0};
}
