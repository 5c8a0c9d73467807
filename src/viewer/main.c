// cleave-view, which `cleave view` runs. It is a program of its own so that `cleave` needs no SDL.
#include "cli/common/heap.h"
#include "cli/common/parse.h"
#include "cli/common/table.h"
#include "viewer/viewer.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>

#define SAMPLE "maps/atrium.map"

// Looks where `make install` puts the samples, and then where a build folder has the sources.
static bool add_sample(cli_options *options, char path[PATH_MAX], clv_error *error)
{
    static const char *const places[] = {"../share/cleave/", "../", "../../"};
    char *home = SDL_GetBasePath();
    bool found = false;
    for (size_t i = 0; home && !found && i < CLI_COUNT_OF(places); i++) {
        char guess[PATH_MAX];
        snprintf(guess, sizeof guess, "%s%s" SAMPLE, home, places[i]);
        found = realpath(guess, path);
    }
    SDL_free(home);
    return found ? cli_read_word(NULL, path, &options->inputs, error)
                 : cli_fail(error, "the sample level, " SAMPLE ", is not installed; name an input");
}

static bool run(cli_options *options, clv_error *error)
{
    const char *shot = options->output;
    if (shot && (cli_is_stdout(shot) || (*cli_extension(shot) && !cli_has_extension(shot, "png"))))
        return cli_fail(error, "%s: view writes a .png file", shot);
    char sample[PATH_MAX];
    if (!options->inputs.count && !add_sample(options, sample, error))
        return false;
    // The window should outlive whoever was reading what it prints.
    signal(SIGPIPE, SIG_IGN);
    viewer app;
    bool ok = viewer_open(&app, options, error);
    while (ok && !app.quitting)
        ok = viewer_step(&app, -1, error);
    viewer_close(&app);
    return ok;
}

int main(int argc, char **argv)
{
    cli_prepare_heap();
    cli_options options;
    clv_error error;
    cli_status status = CLI_SUCCESS;
    if (!cli_options_parse(CLI_VIEW, argc, argv, &options, &error)) {
        cli_print_usage_error(CLI_VIEW, &error);
        status = CLI_FAILURE;
    } else if (options.help) {
        cli_print_help(CLI_VIEW, stdout);
    } else if (options.version) {
        printf("cleave %s\n", clv_version());
    } else if (!run(&options, &error)) {
        cli_print_error(&error);
        status = CLI_FAILURE;
    }
    cli_options_free(&options);
    return (int)status;
}
