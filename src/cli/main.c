// The `cleave` program: chooses the command, and turns its outcome into a message and a status.
#include "cli/common/heap.h"
#include "cli/common/parse.h"
#include "cli/job.h"
#include "cli/output.h"

static cli_status (*const commands[CLI_COMMAND_COUNT])(cli_job *job) = {
    [CLI_BUILD] = cli_build, [CLI_RENDER] = cli_render, [CLI_INFO] = cli_info,
    [CLI_DIFF] = cli_diff,   [CLI_AUDIT] = cli_audit,   [CLI_EXPORT] = cli_export,
};

static cli_status run_job(const cli_options *options)
{
    cli_handle_signals();
    clv_context_def def = clv_context_def_default();
    def.thread_count = options->threads;
    def.progress = cli_progress;
    cli_job job = {.options = options};
    job.context = clv_context_create(&def, &job.error);
    cli_status status = job.context ? commands[options->command](&job) : CLI_FAILURE;
    cli_progress_clear();
    if (status == CLI_FAILURE)
        cli_print_error(&job.error);
    clv_scene_destroy(job.scene);
    clv_context_destroy(job.context);
    return status;
}

static void print_version(void)
{
    printf("cleave %s\n", clv_version());
}

static cli_status run_command(cli_command command, int argc, char **argv)
{
    cli_options options;
    clv_error error;
    cli_status status = CLI_SUCCESS;
    if (!cli_options_parse(command, argc, argv, &options, &error)) {
        cli_print_usage_error(command, &error);
        status = CLI_FAILURE;
    } else if (options.help) {
        cli_print_help(command, stdout);
    } else if (options.version) {
        print_version();
    } else if (command == CLI_VIEW) {
        cli_view(argv, &error);
        cli_print_error(&error);
        status = CLI_FAILURE;
    } else {
        status = run_job(&options);
    }
    cli_options_free(&options);
    return status;
}

static bool find_command(const char *word, cli_command *command)
{
    cli_guess guess = {.typed = word};
    for (*command = 0; *command < CLI_COMMAND_COUNT; ++*command) {
        if (strcmp(word, cli_command_name(*command)) == 0)
            return true;
        cli_guess_offer(&guess, cli_command_name(*command));
    }
    clv_error error;
    if (word[0] == '-')
        cli_set_error(&error, "the command comes first, before '%s'", word);
    else if (*cli_extension(word))
        cli_set_error(&error, "no command given; did you mean 'cleave render %s'?", word);
    else
        cli_set_error(&error, "unknown command '%s'", word);
    cli_suggest(&error, "", &guess);
    cli_print_error(&error);
    fputs("Try 'cleave --help'.\n", stderr);
    return false;
}

static cli_status run(int argc, char **argv)
{
    if (argc < 2) {
        cli_print_overview(stderr);
        return CLI_FAILURE;
    }
    const char *word = argv[1];
    if (strcmp(word, "--version") == 0) {
        print_version();
        return CLI_SUCCESS;
    }
    bool help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
    if (help && argc == 2) {
        cli_print_overview(stdout);
        return CLI_SUCCESS;
    }
    cli_command command;
    if (!find_command(help ? argv[2] : word, &command))
        return CLI_FAILURE;
    if (!help)
        return run_command(command, argc - 1, argv + 1);
    cli_print_help(command, stdout);
    return CLI_SUCCESS;
}

int main(int argc, char **argv)
{
    // Whole lines, so that those of runs which share a log do not mix.
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    cli_prepare_heap();
    cli_status status = run(argc, argv);
    clv_error error;
    if (status != CLI_FAILURE && !cli_flush_stdout(&error)) {
        cli_print_error(&error);
        status = CLI_FAILURE;
    }
    return (int)status;
}
