#include "base/maths.h"

#include <math.h>

#define LN_2 0.69314718055994530942

// The Taylor series of sine (`first` = 1) or cosine (0), for at most 45 degrees.
static double taylor(double degrees, int first)
{
    double x = degrees * (CLV_PI / 180), sum = 1;
    for (int n = 18 + first; n > first; n -= 2)
        sum = 1 - sum * x * x / (n * (n - 1));
    return first ? sum * x : sum;
}

static double sine_ahead(double degrees, int quarter_turns)
{
    if (!isfinite(degrees))
        return NAN;
    double angle = fmod(degrees, 360); // Exact, as is every step of the reduction.
    double quarters = floor(angle / 90 + 0.5);
    int quadrant = ((int)quarters + quarter_turns + 4) % 4;
    double value = taylor(angle - 90 * quarters, quadrant % 2 == 0);
    return quadrant < 2 ? value : 0 - value;
}

double clv_sin_degrees(double degrees)
{
    return sine_ahead(degrees, 0);
}

double clv_cos_degrees(double degrees)
{
    return sine_ahead(degrees, 1);
}

double clv_tan_degrees(double degrees)
{
    return clv_sin_degrees(degrees) / clv_cos_degrees(degrees);
}

// x + sign x^3/3 + x^5/5 + sign x^7/7 ...: atanh for a sign of 1 and atan for -1, for |x| < 0.2.
static double odd_series(double x, double sign)
{
    double sum = 0;
    for (int n = 25; n > 0; n -= 2)
        sum = 1.0 / n + sign * x * x * sum;
    return x * sum;
}

double clv_atan2_degrees(double y, double x)
{
    if (x == 0 && y == 0)
        return 0;
    double rise = fabs(y), run = fabs(x);
    double slope = rise > run ? run / rise : rise / run;
    for (int halving = 0; halving < 2; halving++)
        slope /= 1 + sqrt(1 + slope * slope);
    double angle = 4 * odd_series(slope, -1) * (180 / CLV_PI);
    if (rise > run)
        angle = 90 - angle;
    if (x < 0)
        angle = 180 - angle;
    return y < 0 ? -angle : angle;
}

static double natural_log(double x)
{
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.7071) {
        mantissa *= 2;
        exponent--;
    }
    return 2 * odd_series((mantissa - 1) / (mantissa + 1), 1) + exponent * LN_2;
}

static double natural_exp(double x)
{
    if (!(fabs(x) < 1000))
        return x < 0 ? 0 : INFINITY;
    double twos = floor(x / LN_2 + 0.5), rest = x - twos * LN_2, sum = 1;
    for (int n = 14; n > 0; n--)
        sum = 1 + sum * rest / n;
    return ldexp(sum, (int)twos);
}

double clv_log2(double x)
{
    return natural_log(x) / natural_log(2);
}

double clv_pow(double base, double exponent)
{
    return base > 0 ? natural_exp(exponent * natural_log(base)) : 0;
}

double clv_srgb_encode(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1 + 1.055 * (clv_pow(linear, 1 / 2.4) - 1);
}

double clv_srgb_decode(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : clv_pow(1 + (encoded - 1) / 1.055, 2.4);
}
