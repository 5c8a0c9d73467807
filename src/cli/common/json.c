#include "cli/common/json.h"

#include "cli/common/message.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SIGNIFICANT_DIGITS = 15 }; // The most at which 0.1 still prints as 0.1.

json_t *cli_json_text(const char *text)
{
    static const char replacement[3] = {'\xEF', '\xBF', '\xBD'};
    char *clean = malloc(strlen(text) * sizeof replacement + 1), *to = clean;
    if (!clean)
        return NULL;
    while (*text) {
        const char *start = text;
        uint32_t code;
        clv_text_next(&text, &code);
        to = code == 0xFFFD ? mempcpy(to, replacement, sizeof replacement)
                            : mempcpy(to, start, (size_t)(text - start));
    }
    json_t *string = json_stringn(clean, (size_t)(to - clean));
    free(clean);
    return string;
}

static void give_up(json_t **container)
{
    json_decref(*container);
    *container = NULL;
}

void cli_json_set(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0)
        give_up(object);
}

void cli_json_append(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) != 0)
        give_up(array);
}

void cli_json_set_count(json_t **object, const char *key, uint64_t count)
{
    cli_json_set(object, key, json_integer((json_int_t)count));
}

json_t *cli_json_figures(const clv_info *info)
{
    json_t *object = json_object();
    cli_json_set_count(&object, "triangles", info->triangles);
    cli_json_set_count(&object, "lines", info->lines);
    cli_json_set_count(&object, "points", info->points);
    if (info->brushes)
        cli_json_set_count(&object, "brushes", info->brushes);
    cli_json_set_count(&object, "fragments", info->fragments);
    cli_json_set_count(&object, "unresolved", info->unresolved);
    cli_json_set_count(&object, "cuts", info->cuts);
    cli_json_set_count(&object, "trees", info->trees);
    cli_json_set_count(&object, "nodes", info->nodes);
    cli_json_set_count(&object, "leaves", info->leaves);
    cli_json_set_count(&object, "depth", info->depth);
    cli_json_set_count(&object, "tree_bytes", info->tree_bytes);
    return object;
}

// Jansson escapes only the C0 controls. The other unsafe characters can stand only in strings, and
// all lie below U+10000.
static void print_escaped(FILE *to, const char *line)
{
    while (*line) {
        const char *start = line;
        uint32_t code;
        if (clv_text_next(&line, &code))
            fwrite(start, 1, (size_t)(line - start), to);
        else
            fprintf(to, "\\u%04" PRIX32, code);
    }
    fputc('\n', to);
}

bool cli_json_print(FILE *to, json_t *value, clv_error *error)
{
    char *line = json_dumps(value, JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    json_decref(value);
    if (!line)
        return cli_fail_memory(error);
    cli_progress_clear();
    print_escaped(to, line);
    free(line);
    return true;
}
