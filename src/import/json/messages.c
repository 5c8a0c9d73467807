// Errors and warnings that name a place in a JSON file, such as nodes[3].polygon.
#include "import/json/value.h"
#include "scene/words.h"

#include <stdarg.h>
#include <stdio.h>

// A generated file may make one mistake a million times.
enum { MAX_WARNINGS = 100 };

// A place with more steps than twice this is shown by its start and its end.
enum { STEPS_AT_EACH_END = 8 };

enum { MAX_KEY_LENGTH = 40 };

typedef struct place {
    char text[400];
} place;

static void append_step(place *out, const clv_json *step)
{
    size_t used = strlen(out->text), room = sizeof out->text - used;
    char *end = out->text + used;
    if (!step)
        snprintf(end, room, "..");
    else if (step->key)
        snprintf(end, room, "%s%.*s", used ? "." : "", MAX_KEY_LENGTH, step->key);
    else
        snprintf(end, room, "[%zu]", step->index);
}

static place place_of(const clv_json *at)
{
    int depth = 0;
    for (const clv_json *step = at; step->parent; step = step->parent)
        depth++;
    const clv_json *shown[2 * STEPS_AT_EACH_END + 1] = {0}; // NULL stands for those left out.
    int count = CLV_MIN(depth, (int)CLV_COUNT_OF(shown));
    for (int after = 0; at->parent; at = at->parent, after++) {
        int before = depth - 1 - after;
        if (before < STEPS_AT_EACH_END)
            shown[before] = at;
        else if (after < STEPS_AT_EACH_END)
            shown[count - 1 - after] = at;
    }
    place found = {""};
    for (int i = 0; i < count; i++)
        append_step(&found, shown[i]);
    return found;
}

void clv_json_locate(const clv_json *at)
{
    clv_error *error = at->source->error;
    if (error->code == CLV_ERROR_MEMORY)
        return;
    // What the library calls a bad argument is, in a file, a fault of the file.
    if (error->code == CLV_ERROR_ARGUMENT || error->code == CLV_ERROR_FORMAT)
        error->code = at->source->load ? CLV_ERROR_FORMAT : CLV_ERROR_ARGUMENT;
    if (at->parent)
        clv_error_prefix(error, "%s", place_of(at).text);
}

void clv_json_mismatch(const clv_json *at, const char *expected)
{
    const json_t *value = at->value;
    char found[80];
    if (json_is_string(value))
        snprintf(found, sizeof found, "\"%.60s\"", json_string_value(value));
    else if (json_is_number(value))
        snprintf(found, sizeof found, "%.10g", json_number_value(value));
    else if (json_is_array(value))
        snprintf(found, sizeof found, "a list of %zu", json_array_size(value));
    else if (json_is_boolean(value))
        snprintf(found, sizeof found, "%s", json_is_true(value) ? "true" : "false");
    else
        snprintf(found, sizeof found, "%s", json_is_object(value) ? "an object" : "null");
    (void)clv_json_fail(at, "expected %s, found %s", expected, found);
}

bool clv_json_warn(const clv_json *at, clv_warning warning, const char *format, ...)
{
    clv_json_source *source = at->source;
    if (source->warning_count == MAX_WARNINGS)
        return clv_load_warn(source->load, CLV_WARN_TOO_MANY_WARNINGS,
                             "only the first %d warnings are listed", MAX_WARNINGS);
    source->warning_count++;
    char text[sizeof source->error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return source->load ? clv_load_warn(source->load, warning, "%s: %s", place_of(at).text, text)
                        : clv_json_fail(at, "%s", text);
}

// How many letters must be added, dropped, replaced or swapped with a neighbour, if that is no more
// than `budget`; otherwise some greater number. Letter case is free.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the budget.
static int edit_distance(const char *a, const char *b, int budget)
{
    while (*a && clv_lower_case(*a) == clv_lower_case(*b))
        a++, b++;
    if (!*a || !*b)
        return (int)(strnlen(a, MAX_KEY_LENGTH) + strnlen(b, MAX_KEY_LENGTH));
    if (budget == 0)
        return 1;
    int dropped = edit_distance(a + 1, b, budget - 1), added = edit_distance(a, b + 1, budget - 1);
    int step = a[0] == b[1] && a[1] == b[0] ? 2 : 1;
    int replaced = edit_distance(a + step, b + step, budget - 1);
    return 1 + CLV_MIN(replaced, CLV_MIN(dropped, added));
}

static bool warn_of_unknown(const clv_json *member, const char *const *keys)
{
    const char *nearest = NULL;
    int budget = strlen(member->key) > 4 ? 2 : 1;
    for (; *keys && budget >= 0; keys++) {
        int distance = edit_distance(member->key, *keys, budget);
        if (distance <= budget) {
            nearest = *keys;
            budget = distance - 1;
        }
    }
    return nearest ? clv_json_warn(member, CLV_WARN_UNKNOWN_KEY,
                                   "unknown key; did you mean \"%s\"?", nearest)
                   : clv_json_warn(member, CLV_WARN_UNKNOWN_KEY, "unknown key");
}

static bool check_key(void *data, const clv_json *member)
{
    const char *const *keys = data;
    for (size_t i = 0; keys[i]; i++)
        if (strcmp(member->key, keys[i]) == 0)
            return true;
    return strcmp(member->key, "comment") == 0 || warn_of_unknown(member, keys);
}

bool clv_json_object(clv_json at, const char *const *keys)
{
    return clv_json_each_member(at, check_key, (void *)keys);
}
