#include "scene/checks.h"

#include "base/memory.h"
#include "base/vector.h"

#include <float.h>
#include <inttypes.h>

// Products of a few such numbers still fit in a double.
#define MAX_COORDINATE ((double)FLT_MAX)

bool clv_check_range(const char *what, double value, double low, double high, clv_error *error)
{
    return (value >= low && value <= high) ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "%s must be from %.10g to %.10g, not %g", what, low,
                    high, value);
}

bool clv_check_size(const char *what, double value, clv_error *error)
{
    return (value >= 0 && value <= MAX_COORDINATE) ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "%s must be finite and not negative, not %g", what,
                    value);
}

bool clv_check_vector(const char *what, clv_vec3 vector, clv_error *error)
{
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(clv_component(vector, axis)) <= MAX_COORDINATE))
            return clv_fail(error, CLV_ERROR_ARGUMENT,
                            "%s must be finite and within the range of a float, not (%g, %g, %g)",
                            what, vector.x, vector.y, vector.z);
    return true;
}

bool clv_check_direction(const char *what, clv_vec3 direction, clv_error *error)
{
    return clv_check_vector(what, direction, error) &&
           (isnormal(clv_dot(direction, direction)) ||
            clv_fail(error, CLV_ERROR_ARGUMENT, "%s must not be zero", what));
}

bool clv_check_color(const char *what, clv_color color, clv_error *error)
{
    const float channels[] = {color.r, color.g, color.b, color.a};
    for (size_t i = 0; i < CLV_COUNT_OF(channels); i++)
        if (!(channels[i] >= 0 && channels[i] <= 1))
            return clv_fail(error, CLV_ERROR_ARGUMENT,
                            "%s must have channels from 0 to 1, not (%g, %g, %g, %g)", what,
                            color.r, color.g, color.b, color.a);
    return true;
}

bool clv_check_enum(const char *what, unsigned value, unsigned last, clv_error *error)
{
    return value <= last ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "%d is not a value of %s", (int)value, what);
}

bool clv_check_fov(double fov, clv_error *error)
{
    return (fov > 0 && fov < 180) ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "fov must be above 0 and below 180, not %g", fov);
}

bool clv_check_time(double time, clv_error *error)
{
    return isfinite(time) ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "a time must be finite, not %g", time);
}

bool clv_check_primitive_count(uint64_t count, clv_error *error)
{
    return count <= CLV_MAX_TRIANGLES ||
           clv_fail(error, CLV_ERROR_LIMIT,
                    "%" PRIu64 " triangles, lines and points are past the limit of %d million",
                    count, CLV_MAX_TRIANGLES / 1000000);
}

bool clv_check_viewpoint(double azimuth, double elevation, double zoom, clv_error *error)
{
    return (isnan(azimuth) || clv_check_range("azimuth", azimuth, -1e6, 1e6, error)) &&
           (isnan(elevation) || clv_check_range("elevation", elevation, -90, 90, error)) &&
           clv_check_range("zoom", zoom, 1e-3, 1e6, error);
}
