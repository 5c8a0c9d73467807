// What --help prints.
#include "cli/common/message.h"
#include "cli/common/table.h"

enum { HELP_COLUMN = 26, PAGE_WIDTH = 80 };

const cli_command_help cli_commands[CLI_COMMAND_COUNT] = {
    [CLI_BUILD] = {"build", "INPUT... [-o OUT.clv]", "Compile to one self-contained file",
                   "The file holds the trees, the textures and a map's baked light. Every other "
                   "command takes it, with any view option, and starts at once.",
                   "  cleave build engine.glb --effort best\n"
                   "  cleave build e1m1.map --wad base.wad -o e1m1.clv\n"},
    [CLI_RENDER] = {"render", "INPUT... [-o OUT]",
                    "Draw a picture, a vector figure or an animation",
                    "With no camera given, a scene uses its cameras, a map its player start, and a "
                    "model a three-quarter view that fills the picture.",
                    "  cleave render engine.glb --opacity 0.5\n"
                    "  cleave render engine.glb --style 'body*:opacity=0.3' -o cutaway.png\n"
                    "  cleave render part.stl --view front --ortho fit -o part.svg\n"
                    "  cleave render engine.glb --section 'z<50%' --hatch -o section.pdf\n"
                    "  cleave render engine.glb --frames 120 --orbit 360 -o f%04d.png\n"},
    [CLI_VIEW] = {"view", "[INPUT...]", "Open the interactive viewer",
                  "With no input it opens a sample level. H or F1 lists the keys.",
                  "  cleave view engine.glb --opacity 0.5\n"},
    [CLI_INFO] = {"info", "INPUT...", "Print a scene's figures and names",
                  "The names are those that --style and --camera take.",
                  "  cleave info engine.glb\n"
                  "  cleave info level.clv --check --json\n"
                  "  cleave info box.obj --dot | dot -Tsvg > tree.svg\n"},
    [CLI_DIFF] = {"diff", "EXPECTED ACTUAL", "Compare two pictures, or two folders of them",
                  "The comparison is exact by default. It exits with 1 if the pictures differ.",
                  "  cleave diff golden.png new.png -o difference.png\n"
                  "  cleave diff golden/ new/ --junit report.xml\n"},
    [CLI_AUDIT] = {"audit", "INPUT...", "Show where a cheaper sort differs from the exact order",
                   "It counts the wrong pixels and names the pairs of objects at fault. With "
                   "several frames it reports the worst.",
                   "  cleave audit scene.json -o heat.png\n"
                   "  cleave audit engine.glb --opacity 0.5 --frames 36 --orbit 360\n"},
    [CLI_EXPORT] = {"export", "INPUT... -o OUT", "Write the split triangles, back to front",
                    "Drawn in the file's order from the given view, they blend exactly and need no "
                    "depth buffer.",
                    "  cleave export glass.glb --eye 0,2,6 --target 0,0,0 -o sorted.glb\n"},
};

const char *cli_command_name(cli_command command)
{
    return cli_commands[command].name;
}

// Fills lines from `indent`, where the cursor already is, to the edge of the page.
static void print_wrapped(FILE *to, int indent, const char *text)
{
    for (int column = indent; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > PAGE_WIDTH) {
            fprintf(to, "\n%*s", indent, "");
            column = indent;
        }
        column += fprintf(to, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
    }
    fputc('\n', to);
}

static void print_option(FILE *to, const cli_option *option)
{
    char form[256] = "  ", choices[200] = "", help[400];
    if (option->letter)
        cli_append(form, sizeof form, "-%c, ", option->letter);
    cli_append(form, sizeof form, "--%s", option->name);
    snprintf(help, sizeof help, "%s", option->help);
    if (option->choice)
        cli_list_choices(option, "|", choices, sizeof choices);

    if (strlen(form) + strlen(choices) >= PAGE_WIDTH) {
        cli_append(form, sizeof form, " MODE");
        cli_append(help, sizeof help, ": %s",
                   cli_list_choices(option, ", ", choices, sizeof choices));
    } else if (cli_takes_value(option)) {
        cli_append(form, sizeof form, " %s", option->value ? option->value : choices);
    }
    if (strlen(form) + 2 > HELP_COLUMN)
        fprintf(to, "%s\n%*s", form, HELP_COLUMN, "");
    else
        fprintf(to, "%-*s", HELP_COLUMN, form);
    print_wrapped(to, HELP_COLUMN, help);
}

void cli_print_help(cli_command command, FILE *to)
{
    const cli_command_help *help = &cli_commands[command];
    fprintf(to, "Usage: cleave %s %s [OPTION...]\n\n%s.\n", help->name, help->arguments,
            help->summary);
    print_wrapped(to, 0, help->details);
    const char *heading = NULL;
    for (const cli_option *row = cli_table; row < cli_table + cli_table_rows; row++) {
        if (!row->name)
            heading = row->help;
        if (!cli_applies(row, command))
            continue;
        if (heading)
            fprintf(to, "\n%s:\n", heading);
        heading = NULL;
        print_option(to, row);
    }
    fprintf(to, "\nExamples:\n%s", help->examples);
}

static void print_inputs(FILE *to)
{
    char text[512] = "INPUT is a model, a level, a scene or a compiled file: ";
    for (int i = 0; clv_input_extension(i); i++)
        cli_append(text, sizeof text, ".%s, ", clv_input_extension(i));
    cli_append(text, sizeof text, "or whatever Assimp reads. Several inputs form one scene.");
    fputc('\n', to);
    print_wrapped(to, 0, text);
}

void cli_print_overview(FILE *to)
{
    fputs("Usage: cleave COMMAND [INPUT...] [OPTION...]\n\n"
          "A BSP-tree software rasterizer that draws every surface in exact order.\n\nCommands:\n",
          to);
    for (const cli_command_help *help = cli_commands; help < cli_commands + CLI_COMMAND_COUNT;
         help++)
        fprintf(to, "  %-8s %s\n", help->name, help->summary);
    print_inputs(to);
    fputs("\nExit status: 0 success; 1 diff or --check found a difference or a fault;\n"
          "2 bad usage, bad input or failed output.\n\n"
          "'cleave COMMAND --help' lists a command's options; 'cleave --version' prints the\n"
          "version.\n",
          to);
}
