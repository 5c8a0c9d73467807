#include "cli/common/message.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_PROGRESS_MS = 200, NEXT_PROGRESS_MS = 100 };

static atomic_bool progress_shown;

void cli_append(char *text, size_t size, const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

void cli_set_error(clv_error *error, const char *format, ...)
{
    clv_error made = {.code = CLV_ERROR_ARGUMENT}; // The arguments may quote `error` itself.
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    *error = made;
}

bool cli_suggest(clv_error *error, const char *prefix, const cli_guess *guess)
{
    if (guess->best)
        cli_append(error->message, sizeof error->message, "; did you mean '%s%s'?", prefix,
                   guess->best);
    return false;
}

void cli_print_plain(FILE *to, const char *text)
{
    while (*text) {
        const char *start = text;
        if (clv_text_next(&text, NULL))
            fwrite(start, 1, (size_t)(text - start), to);
        else
            fputc('?', to);
    }
}

void cli_append_plain(char *text, size_t size, const char *more)
{
    while (*more) {
        const char *start = more;
        bool is_safe = clv_text_next(&more, NULL);
        int count = is_safe ? (int)(more - start) : 1;
        if (strlen(text) + (size_t)count >= size)
            return;
        cli_append(text, size, "%.*s", count, is_safe ? start : "?");
    }
}

static void print_message(const char *kind, const char *text)
{
    cli_progress_clear();
    fprintf(stderr, "cleave: %s: ", kind);
    cli_print_plain(stderr, text);
    fputc('\n', stderr);
}

void cli_print_error(const clv_error *error)
{
    print_message("error", error->message);
}

void cli_print_usage_error(cli_command command, const clv_error *error)
{
    cli_print_error(error);
    fprintf(stderr, "Try 'cleave %s --help'.\n", cli_command_name(command));
}

bool cli_warn(const cli_options *options, clv_error *error, clv_warning warning, const char *format,
              ...)
{
    char text[4 * sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const char *name = clv_warning_name(warning);
    if (options->strict && !(options->allowed_warnings >> warning & 1))
        return cli_fail(error, "%.960s [%s] (--strict)", text, name);
    if (options->on_warning) {
        options->on_warning(options->warning_user, warning, text);
        return true;
    }
    cli_append(text, sizeof text, " [%s]", name);
    print_message("warning", text);
    return true;
}

bool cli_progress(void *user, const char *task, double done)
{
    (void)user;
    static double due_ms;
    double now_ms = cli_now_ms();
    if (due_ms == 0)
        due_ms = now_ms + FIRST_PROGRESS_MS;
    if (now_ms < due_ms)
        return true;
    due_ms = now_ms + NEXT_PROGRESS_MS;
    if (isatty(STDERR_FILENO)) {
        fprintf(stderr, "\r%s: %d%%\033[K", task, (int)(done * 100));
        fflush(stderr);
        progress_shown = true;
    }
    return true;
}

void cli_progress_frames(const char *task, cli_range range, int frame)
{
    int done = frame - range.first + 1, count = range.last - range.first + 1;
    char text[96];
    snprintf(text, sizeof text, "%s, %d of %d frames", task, done, count);
    cli_progress(NULL, text, (double)done / count);
}

void cli_progress_clear(void)
{
    static const char erase[] = "\r\033[K";
    if (atomic_exchange(&progress_shown, false))
        (void)!write(STDERR_FILENO, erase, sizeof erase - 1);
}

double cli_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}
