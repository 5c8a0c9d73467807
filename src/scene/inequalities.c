// Reading a cutaway's planes from text:
//
//     planes     = inequality { ("or" | "|") inequality }
//     inequality = sum ("<" | ">") ["="] (sum | number "%")
//     sum        = [sign] term { sign term }
//     term       = number | [number ["*"]] ("x" | "y" | "z")
#include "base/sized.h"
#include "scene/extent.h"
#include "scene/words.h"

#include <locale.h>
#include <stdlib.h>

typedef struct plane_reader {
    const clv_scene *scene;
    const char *at;
    const char *expected; // What was not found.
    locale_t plain;
} plane_reader;

static bool take(plane_reader *in, const char *word)
{
    in->at += strspn(in->at, " \t");
    for (size_t i = 0; word[i]; i++)
        if (clv_lower_case(in->at[i]) != word[i])
            return false;
    in->at += strlen(word);
    return true;
}

static bool lacks(plane_reader *in, const char *expected)
{
    in->expected = expected;
    return false;
}

static bool take_number(plane_reader *in, double *number)
{
    in->at += strspn(in->at, " \t");
    if (!*in->at || !strchr("0123456789.", *in->at))
        return false;
    char *end;
    *number = strtod_l(in->at, &end, in->plain);
    bool found = end != in->at && isfinite(*number);
    in->at = found ? end : in->at;
    return found;
}

static bool read_sum(plane_reader *in, clv_plane *sum)
{
    double factors[4] = {0}; // Of x, y, z and 1.
    for (bool first = true;; first = false) {
        double sign = take(in, "-") ? -1 : take(in, "+") || first ? 1 : 0, number = 1;
        if (sign == 0)
            break;
        bool has_number = take_number(in, &number), multiplies = has_number && take(in, "*");
        int axis = take(in, "x") ? 0 : take(in, "y") ? 1 : take(in, "z") ? 2 : 3;
        if (axis == 3 && (!has_number || multiplies))
            return lacks(in, multiplies ? "x, y or z" : "x, y, z or a number");
        factors[axis] += sign * number;
    }
    *sum = (clv_plane){{factors[0], factors[1], factors[2]}, factors[3]};
    return true;
}

// The value that a sum has so far across the scene's box.
static double value_across(const clv_scene *scene, clv_plane sum, double share)
{
    clv_box box = clv_scene_extent(scene, (clv_scope){0});
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < 8; i++) {
        least = fmin(least, clv_plane_distance(sum, clv_box_corner(box, i)));
        most = fmax(most, clv_plane_distance(sum, clv_box_corner(box, i)));
    }
    return clv_box_is_empty(box) ? 0 : least + share * (most - least);
}

static bool read_inequality(plane_reader *in, clv_half_space *kept)
{
    clv_plane left, right;
    if (!read_sum(in, &left))
        return false;
    double sign = take(in, "<") ? -1 : take(in, ">") ? 1 : 0;
    if (sign == 0)
        return lacks(in, "< or >");
    take(in, "=");
    if (!read_sum(in, &right))
        return false;
    if (clv_length(right.normal) == 0 && take(in, "%"))
        right.offset = value_across(in->scene, left, right.offset / 100);
    *kept = (clv_half_space){clv_scale(clv_sub(left.normal, right.normal), sign),
                             (left.offset - right.offset) * sign};
    return clv_length(kept->normal) > 0 || lacks(in, "a bound on x, y or z");
}

static bool read_planes(plane_reader *in, clv_cutaway *cutaway)
{
    cutaway->plane_count = 0;
    do {
        if (cutaway->plane_count == CLV_MAX_CUTAWAY_PLANES)
            return lacks(in, "no more than four planes");
        if (!read_inequality(in, &cutaway->kept[cutaway->plane_count++]))
            return false;
    } while (take(in, "or") || take(in, "||") || take(in, "|"));
    return !*in->at || lacks(in, "\"or\" or the end; for \"and\", give two sections");
}

bool clv_cutaway_parse(const clv_scene *scene, const char *text, clv_cutaway *cutaway,
                       clv_error *error)
{
    clv_cutaway def = clv_cutaway_default();
    if (!clv_sized_read(clv_cutaway, &def, cutaway, error))
        return false;
    text = text ? text : "";
    plane_reader in = {scene, text, .plain = newlocale(LC_NUMERIC_MASK, "C", (locale_t)0)};
    if (!in.plain)
        return clv_fail_memory(error);
    bool ok = read_planes(&in, &def);
    freelocale(in.plain);
    if (!ok)
        return clv_fail(error, CLV_ERROR_ARGUMENT,
                        "\"%.200s\" is no plane such as \"z<0\": at character %td, expected %s",
                        text, in.at - text + 1, in.expected);
    clv_sized_copy(cutaway, &def);
    return true;
}
