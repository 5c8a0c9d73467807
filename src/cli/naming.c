#include "cli/naming.h"

#include "cli/common/formats.h"
#include "cli/common/message.h"
#include "cli/common/table.h"

#include <stdlib.h>

enum { DEFAULT_DIGITS = 4, MAX_DIGITS = 32 };

bool cli_name_default(const cli_options *options, const char *extension, bool numbered,
                      cli_name *name, clv_error *error)
{
    const char *input = cli_base_name(options->inputs.items[0]);
    const char *in_pack = strcasestr(input, ".pak:");
    in_pack = in_pack ? in_pack : strcasestr(input, ".pk3:");
    input = in_pack ? in_pack + strlen(".pak:") : input;
    size_t old_extension = strlen(cli_extension(input));
    int stem = (int)(strlen(input) - (old_extension ? old_extension + 1 : 0));
    name->number_at = numbered ? stem + 1 : CLI_UNSET;
    name->digits = DEFAULT_DIGITS;
    int length = snprintf(name->text, sizeof name->text, "%.*s%s.%s", stem, input,
                          numbered ? "-" : "", extension);
    return length < PATH_MAX || cli_fail(error, "the input's name is too long");
}

// The length of the "%d" or "%04d" that starts `text`, or 0. A width with no zero is left alone,
// since "my%20dog.png" is a plain name.
static size_t number_length(const char *text)
{
    if (text[0] != '%')
        return 0;
    size_t width = text[1] == '0' ? strspn(text + 1, "0123456789") : 0;
    return text[1 + width] == 'd' ? width + 2 : 0;
}

bool cli_name_parse(const char *pattern, cli_name *name, clv_error *error)
{
    if (strlen(pattern) >= PATH_MAX)
        return cli_fail(error, "--output: the name is too long");
    *name = (cli_name){.number_at = CLI_UNSET};
    int used = 0;
    for (const char *at = pattern; *at;) {
        size_t length = number_length(at);
        if (!length) {
            name->text[used++] = *at;
            at += at[0] == '%' && at[1] == '%' ? 2 : 1;
            continue;
        }
        long digits = strtol(at + 1, NULL, 10);
        if (name->number_at != CLI_UNSET)
            return cli_fail(error, "%s: has two places for the frame's number", pattern);
        if (digits > MAX_DIGITS)
            return cli_fail(error, "%s: a frame's number has at most %d digits", pattern,
                            MAX_DIGITS);
        name->number_at = used;
        name->digits = (int)digits;
        at += length;
    }
    return true;
}

void cli_name_frame(const cli_name *name, int frame, char path[CLI_NUMBERED_PATH_MAX])
{
    path[0] = '\0';
    if (name->number_at == CLI_UNSET)
        cli_append(path, CLI_NUMBERED_PATH_MAX, "%s", name->text);
    else
        cli_append(path, CLI_NUMBERED_PATH_MAX, "%.*s%0*d%s", name->number_at, name->text,
                   name->digits, frame, name->text + name->number_at);
}

static int format_named_by(const cli_option *formats, const char *path)
{
    for (int format = 0; formats->choice(format); format++)
        if (cli_has_extension(path, formats->choice(format)))
            return format;
    const cli_picture_format *row;
    for (int format = 0; cli_applies(formats, CLI_RENDER) && (row = cli_picture_format_at(format));
         format++)
        if (row->other_extension && cli_has_extension(path, row->other_extension))
            return format;
    return CLI_UNSET;
}

bool cli_choose_format(const cli_options *options, int fallback, int *format, clv_error *error)
{
    const cli_option *formats = cli_find_option(options->command, "format");
    const char *path = options->output ? options->output : "";
    int named = format_named_by(formats, path);
    if (named != CLI_UNSET && options->format != CLI_UNSET && named != options->format)
        return cli_fail(error, "%s: the name says %s, but --format says %s", path,
                        formats->choice(named), formats->choice(options->format));
    *format = named != CLI_UNSET ? named : options->format;
    if (*format == CLI_UNSET && !*cli_extension(path))
        *format = fallback;
    char list[64];
    return *format != CLI_UNSET ||
           cli_fail(error,
                    "%s: the name says no format that %s writes; end it in .%s, or give "
                    "--format",
                    path, cli_command_name(options->command),
                    cli_list_choices(formats, ", .", list, sizeof list));
}

bool cli_check_extension(const cli_options *options, const char *extension, clv_error *error)
{
    const char *path = options->output;
    return !path || !*cli_extension(path) || cli_has_extension(path, extension) ||
           cli_fail(error, "%s: %s writes a .%s file", path, cli_command_name(options->command),
                    extension);
}
