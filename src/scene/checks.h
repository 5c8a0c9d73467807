// Checking the values that a caller gives.
#ifndef CLV_SCENE_CHECKS_H
#define CLV_SCENE_CHECKS_H

#include "base/error.h"

// Each is false for a bad value, with a message such as "fov must be from 0 to 180, not 200".
bool clv_check_range(const char *what, double value, double low, double high, clv_error *error);
bool clv_check_size(const char *what, double value, clv_error *error); // Finite, and 0 or more.
bool clv_check_vector(const char *what, clv_vec3 vector, clv_error *error);
bool clv_check_direction(const char *what, clv_vec3 direction, clv_error *error);
bool clv_check_color(const char *what, clv_color color, clv_error *error);
bool clv_check_enum(const char *what, unsigned value, unsigned last, clv_error *error);
bool clv_check_fov(double fov, clv_error *error);
bool clv_check_viewpoint(double azimuth, double elevation, double zoom, clv_error *error);
bool clv_check_time(double time, clv_error *error);
bool clv_check_primitive_count(uint64_t count, clv_error *error);

#endif
