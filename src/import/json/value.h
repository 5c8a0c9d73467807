// JSON values that know where they stand, so that a message can name the place.
#ifndef CLV_IMPORT_JSON_VALUE_H
#define CLV_IMPORT_JSON_VALUE_H

#include "import/import.h"

#include <jansson.h>

typedef struct clv_json_source {
    clv_error *error;
    // NULL for a style rule, where every value is a string and a warning is an error.
    clv_load *load;
    unsigned warning_count;
} clv_json_source;

// It points to its parent, so it must not outlive that.
typedef struct clv_json {
    clv_json_source *source;
    json_t *value; // NULL for one that is absent or null.
    const struct clv_json *parent;
    const char *key; // NULL for an item of a list.
    size_t index;
} clv_json;

clv_json clv_json_member(const clv_json *object, const char *key);
clv_json clv_json_item(const clv_json *list, size_t index);

static inline bool clv_json_has(const clv_json *object, const char *key)
{
    return clv_json_member(object, key).value;
}

// Messages ---------------------------------------------------------------------------------------

// Puts the place before the message of a call that failed.
void clv_json_locate(const clv_json *at);

#define clv_json_fail(at, ...)                                                                     \
    (clv_error_set((at)->source->error, CLV_ERROR_FORMAT, __VA_ARGS__), clv_json_locate(at), false)

// For the result of a call that was given the source's error and the values at `at`.
static inline bool clv_json_check(const clv_json *at, bool succeeded)
{
    if (!succeeded)
        clv_json_locate(at);
    return succeeded;
}

// Fails with "expected a number, found true", and the like.
void clv_json_mismatch(const clv_json *at, const char *expected);
#define clv_json_expected(at, expected) (clv_json_mismatch(at, expected), false)

bool clv_json_warn(const clv_json *at, clv_warning warning, const char *format, ...) CLV_PRINTF(3);

// Reading ----------------------------------------------------------------------------------------
// Where there is no value, each of these succeeds and leaves its result as it was.

// Warns of each key that is not in `keys`, which ends with NULL.
bool clv_json_object(clv_json at, const char *const *keys);

// Reads each item of a list, or each member of an object.
typedef bool clv_json_visitor(void *data, const clv_json *value);
bool clv_json_each_item(clv_json list, clv_json_visitor *visit, void *data);
bool clv_json_each_member(clv_json object, clv_json_visitor *visit, void *data);

bool clv_json_bool(clv_json at, bool *result);
bool clv_json_string(clv_json at, const char **result); // It lasts as long as the value.
bool clv_json_choice(clv_json at, const char *const *choices, int *result);
bool clv_json_color(clv_json at, clv_color *result);

// No number is beyond the range of a float.
bool clv_json_number(clv_json at, double *result);
bool clv_json_float(clv_json at, double low, double high, float *result);
bool clv_json_int(clv_json at, int low, int high, int *result);

// A list of exactly `count`. A message calls it by its `form`, such as "[w, h]".
bool clv_json_numbers(clv_json at, const char *form, size_t count, double *result);
bool clv_json_vector(clv_json at, clv_vec3 *result);

#endif
