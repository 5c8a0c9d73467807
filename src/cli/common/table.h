// The one description of every option, from which it is parsed and its help is printed.
#ifndef CLV_CLI_TABLE_H
#define CLV_CLI_TABLE_H

#include "cli/common/options.h"

typedef struct cli_option cli_option;

// Stores the value that `text` spells, or says what is wrong with it.
typedef bool cli_reader(const cli_option *option, const char *text, void *field, clv_error *error);

struct cli_option {
    const char *name;  // Without the dashes. NULL in a heading.
    const char *value; // What the help calls the value. NULL for a switch or a choice.
    const char *help;  // Or the text of a heading.
    cli_reader *read;
    size_t field;                     // An offset into cli_options.
    const char *(*choice)(int value); // For a choice: its words, then NULL. "" is a gap.
    double low, high;                 // For a number.
    unsigned commands;                // A bit for each cli_command that takes it.
    char letter;
};

typedef struct cli_command_help {
    const char *name, *arguments, *summary, *details, *examples;
} cli_command_help;

extern const cli_command_help cli_commands[CLI_COMMAND_COUNT];

enum { CLI_MAX_ROWS = 128 };

// Headings and options, in the order of the help. One name may have a row for each command.
extern const cli_option cli_table[];
extern const size_t cli_table_rows;

static inline bool cli_applies(const cli_option *option, cli_command command)
{
    return option->commands >> command & 1;
}

// The command's row of this name, or NULL.
const cli_option *cli_find_option(cli_command command, const char *name);

static inline bool cli_takes_value(const cli_option *option)
{
    return option->value || option->choice;
}

// What each reader stores.
cli_reader cli_read_switch;     // bool
cli_reader cli_read_text;       // const char *
cli_reader cli_read_word;       // cli_words, to which it adds
cli_reader cli_read_choice;     // int, or an enum
cli_reader cli_read_integer;    // int, from `low` to `high`
cli_reader cli_read_number;     // double, from `low` to `high`
cli_reader cli_read_positive;   // double, above 0 and below `high`
cli_reader cli_read_height;     // The same, or -1 for "fit"
cli_reader cli_read_point;      // cli_point
cli_reader cli_read_intrinsics; // clv_intrinsics
cli_reader cli_read_pose;       // cli_pose
cli_reader cli_read_color;      // cli_color
cli_reader cli_read_size;       // cli_page
cli_reader cli_read_factors;    // cli_factors
cli_reader cli_read_range;      // cli_range
cli_reader cli_read_warnings;   // uint64_t, in which it sets the bit of each clv_warning

// Writes a choice's words with `between` between them, and returns `text`.
const char *cli_list_choices(const cli_option *option, const char *between, char *text,
                             size_t size);

#endif
