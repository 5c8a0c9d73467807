// Transcendental functions made of + - * / and sqrt. The C library's versions differ in their last
// bits between processors, and pixels must not. These are good to about 1e-15.
#ifndef CLV_BASE_MATHS_H
#define CLV_BASE_MATHS_H

#define CLV_PI 3.14159265358979323846

// Angles are in degrees, so that right angles are exact.
double clv_sin_degrees(double degrees);
double clv_cos_degrees(double degrees);
double clv_tan_degrees(double degrees);
double clv_atan2_degrees(double y, double x);

double clv_log2(double x); // Of a positive number.

// 0 for a base that is not positive.
double clv_pow(double base, double exponent);

double clv_srgb_encode(double linear);
double clv_srgb_decode(double encoded);

#endif
