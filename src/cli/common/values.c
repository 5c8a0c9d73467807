// Reading the values of options. A value is taken whole or refused: "0.5x" is not 0.5.
#include "cli/common/message.h"
#include "cli/common/table.h"
#include "cli/common/words.h"

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

// The scanners move `*text` past what they accept.

static bool scan_one_of(const char **text, const char *characters)
{
    bool found = **text && strchr(characters, **text);
    *text += found;
    return found;
}

// Digits alone. Too many give LLONG_MAX, which no range holds.
static bool scan_count(const char **text, long long *value)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    *value = strtoll(*text, &end, 10);
    *text = end;
    return true;
}

// The programs never call setlocale(), so the decimal mark is a point.
static bool scan_number(const char **text, double *value)
{
    char *end;
    *value = strtod(*text, &end);
    bool found = end != *text && isfinite(*value);
    *text = end + strspn(end, " ");
    return found;
}

bool cli_read_switch(const cli_option *option, const char *text, void *field, clv_error *error)
{
    (void)option, (void)text, (void)error;
    *(bool *)field = true;
    return true;
}

bool cli_read_text(const cli_option *option, const char *text, void *field, clv_error *error)
{
    (void)option;
    *(const char **)field = text;
    return *text || cli_fail(error, "the value is empty");
}

bool cli_read_word(const cli_option *option, const char *text, void *field, clv_error *error)
{
    cli_words *words = field;
    const char **items = realloc(words->items, (words->count + 2) * sizeof *items);
    if (!items)
        return cli_fail_memory(error);
    words->items = items;
    items[++words->count] = NULL;
    return cli_read_text(option, text, &items[words->count - 1], error);
}

const char *cli_list_choices(const cli_option *option, const char *between, char *text, size_t size)
{
    text[0] = '\0';
    const char *word;
    for (int value = 0; (word = option->choice(value)); value++)
        if (*word)
            cli_append(text, size, "%s%s", text[0] ? between : "", word);
    return text;
}

bool cli_read_choice(const cli_option *option, const char *text, void *field, clv_error *error)
{
    cli_guess guess = {.typed = text};
    const char *word;
    for (int value = 0; (word = option->choice(value)); value++) {
        if (!*word)
            continue;
        if (strcasecmp(word, text) == 0) {
            memcpy(field, &value, sizeof value);
            return true;
        }
        cli_guess_offer(&guess, word);
    }
    char list[256];
    cli_set_error(error, "'%s' is not one of %s", text,
                  cli_list_choices(option, ", ", list, sizeof list));
    return cli_suggest(error, "", &guess);
}

bool cli_read_integer(const cli_option *option, const char *text, void *field, clv_error *error)
{
    const char *rest = text;
    long long value;
    if (!scan_count(&rest, &value) || *rest || (double)value < option->low ||
        (double)value > option->high)
        return cli_fail(error, "'%s' is not a whole number from %.0f to %.0f", text, option->low,
                        option->high);
    *(int *)field = (int)value;
    return true;
}

static bool read_finite(const char *text, double *value, clv_error *error)
{
    const char *rest = text;
    return (scan_number(&rest, value) && !*rest) ||
           cli_fail(error, "'%s' is not a finite number%s", text,
                    *rest == ',' ? "; the decimal mark is a point" : "");
}

bool cli_read_number(const cli_option *option, const char *text, void *field, clv_error *error)
{
    double *value = field;
    if (!read_finite(text, value, error))
        return false;
    if (*value >= option->low && *value <= option->high)
        return true;
    return isinf(option->high)
               ? cli_fail(error, "must be at least %g, not %s", option->low, text)
               : cli_fail(error, "must be from %g to %g, not %s", option->low, option->high, text);
}

bool cli_read_positive(const cli_option *option, const char *text, void *field, clv_error *error)
{
    double *value = field;
    if (!read_finite(text, value, error))
        return false;
    if (*value > 0 && *value < option->high)
        return true;
    return isinf(option->high)
               ? cli_fail(error, "must be above 0, not %s", text)
               : cli_fail(error, "must be above 0 and below %g, not %s", option->high, text);
}

bool cli_read_height(const cli_option *option, const char *text, void *field, clv_error *error)
{
    if (strcasecmp(text, "fit") != 0)
        return cli_read_positive(option, text, field, error);
    *(double *)field = -1;
    return true;
}

bool cli_read_point(const cli_option *option, const char *text, void *field, clv_error *error)
{
    (void)option;
    cli_point *point = field;
    const char *rest = text;
    point->given = scan_number(&rest, &point->value.x) && scan_one_of(&rest, ",") &&
                   scan_number(&rest, &point->value.y) && scan_one_of(&rest, ",") &&
                   scan_number(&rest, &point->value.z) && !*rest;
    return point->given ||
           cli_fail(error, "'%s' is not three finite numbers, such as 0,1.5,-2", text);
}

// How many numbers there are, with commas between them; or 0 if there is anything else, or too
// many.
static int read_numbers(const char *text, double *numbers, int most)
{
    int count = 0;
    do {
        if (count == most || !scan_number(&text, &numbers[count++]))
            return 0;
    } while (scan_one_of(&text, ","));
    return *text ? 0 : count;
}

bool cli_read_intrinsics(const cli_option *option, const char *text, void *field, clv_error *error)
{
    (void)option;
    double k[9];
    int count = read_numbers(text, k, 9);
    if (count != 4 && count != 9)
        return cli_fail(error, "'%s' is not fx,fy,cx,cy or the nine finite numbers of a 3x3 matrix",
                        text);
    if (count == 9 && (k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1))
        return cli_fail(error, "the rows must be fx,skew,cx then 0,fy,cy then 0,0,1, not %s", text);
    clv_intrinsics *read = field;
    *read = count == 4 ? (clv_intrinsics){k[0], k[1], k[2], k[3], 0}
                       : (clv_intrinsics){k[0], k[4], k[2], k[5], k[1]};
    return (read->fx > 0 && read->fy > 0) ||
           cli_fail(error, "fx and fy must be above 0, not %g and %g", read->fx, read->fy);
}

bool cli_read_pose(const cli_option *option, const char *text, void *field, clv_error *error)
{
    (void)option;
    const double slack = 1e-6; // For a matrix that was inverted.
    double m[16] = {[15] = 1};
    int count = read_numbers(text, m, 16);
    if (count != 12 && count != 16)
        return cli_fail(error, "'%s' is not the finite numbers of a 3x4 or a 4x4 matrix", text);
    if (fabs(m[12]) + fabs(m[13]) + fabs(m[14]) + fabs(m[15] - 1) > slack)
        return cli_fail(error, "the last row must be 0,0,0,1, not %g,%g,%g,%g; is it transposed?",
                        m[12], m[13], m[14], m[15]);
    cli_pose *pose = field;
    memcpy(pose->value.m, m, sizeof pose->value.m);
    clv_camera trial = clv_camera_default();
    pose->given = clv_camera_set_pose(&trial, &pose->value, error);
    return pose->given;
}

bool cli_read_color(const cli_option *option, const char *text, void *field, clv_error *error)
{
    (void)option;
    cli_color *color = field;
    color->given = clv_color_parse(text, &color->value, error);
    return color->given;
}

// In millimetres, or 0 for none.
static double scan_unit(const char **text)
{
    static const struct {
        const char *name;
        double length;
    } units[] = {{"mm", 1}, {"cm", 10}, {"in", 25.4}, {"pt", 25.4 / 72}};
    for (size_t i = 0; i < CLI_COUNT_OF(units); i++)
        if (strncasecmp(*text, units[i].name, 2) == 0) {
            *text += 2;
            return units[i].length;
        }
    return 0;
}

// "120x80mm" or "120mmx8cm".
static bool scan_lengths(const char *text, double millimetres[2])
{
    double units[2];
    for (int axis = 0; axis < 2; axis++) {
        if ((axis && !scan_one_of(&text, "xX")) || strncasecmp(text, "0x", 2) == 0 ||
            !scan_number(&text, &millimetres[axis]))
            return false;
        units[axis] = scan_unit(&text);
    }
    millimetres[0] *= units[0] > 0 ? units[0] : units[1];
    millimetres[1] *= units[1];
    return !*text && millimetres[0] > 0 && millimetres[1] > 0;
}

bool cli_read_size(const cli_option *option, const char *text, void *field, clv_error *error)
{
    (void)option;
    const char *rest = text;
    long long width, height;
    cli_page page = {0};
    if (scan_lengths(text, page.millimetres)) {
        *(cli_page *)field = page;
        return true;
    }
    if (!scan_count(&rest, &width) || !scan_one_of(&rest, "xX") || !scan_count(&rest, &height) ||
        *rest || !width || !height)
        return cli_fail(error, "'%s' is not a width and a height, such as 1920x1080 or 120x80mm",
                        text);
    if (width > CLV_MAX_IMAGE_SIDE || height > CLV_MAX_IMAGE_SIDE)
        return cli_fail(error, "%s is past the limit of %d pixels on a side", text,
                        CLV_MAX_IMAGE_SIDE);
    *(cli_page *)field = (cli_page){.pixels = {(int)width, (int)height}};
    return true;
}

bool cli_read_factors(const cli_option *option, const char *text, void *field, clv_error *error)
{
    (void)option;
    cli_factors *factors = field;
    const char *rest = text;
    bool ok;
    factors->count = 0;
    do
        ok = factors->count < CLI_MAX_FACTORS &&
             scan_number(&rest, &factors->values[factors->count++]);
    while (ok && scan_one_of(&rest, ":"));
    return (ok && !*rest) || cli_fail(error, "'%s' is not a number, or up to %d as in 0:1.5:0",
                                      text, CLI_MAX_FACTORS);
}

bool cli_read_range(const cli_option *option, const char *text, void *field, clv_error *error)
{
    (void)option;
    const char *rest = text;
    long long first = 0;
    bool ok = scan_count(&rest, &first);
    long long last = first;
    if (!ok || (scan_one_of(&rest, "-") && !scan_count(&rest, &last)) || *rest || last > INT_MAX)
        return cli_fail(error, "'%s' is not a range of frames, such as 0-59", text);
    if (first > last)
        return cli_fail(error, "%s ends before it starts", text);
    *(cli_range *)field = (cli_range){(int)first, (int)last};
    return true;
}

static bool add_warning(const char *name, uint64_t *set, clv_error *error)
{
    cli_guess guess = {.typed = name};
    const char *known;
    for (int warning = 1; (known = clv_warning_name((clv_warning)warning)); warning++) {
        assert(warning < 64);
        if (strcasecmp(known, name) == 0) {
            *set |= (uint64_t)1 << warning;
            return true;
        }
        cli_guess_offer(&guess, known);
    }
    cli_set_error(error, "no warning is called '%s'", name);
    return cli_suggest(error, "", &guess);
}

bool cli_read_warnings(const cli_option *option, const char *text, void *field, clv_error *error)
{
    (void)option;
    do {
        char name[64];
        text += strspn(text, " ");
        size_t length = strcspn(text, ", ");
        snprintf(name, sizeof name, "%.*s", (int)length, text);
        if (!add_warning(name, field, error))
            return false;
        text += length + strspn(text + length, ", ");
    } while (*text);
    return true;
}
