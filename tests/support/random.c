// SplitMix64, after Steele, Lea and Flood.
#include "support/random.h"

uint64_t test_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

double test_uniform(uint64_t *state, double low, double high)
{
    return low + (high - low) * ((double)(test_random(state) >> 11) * 0x1p-53);
}

clv_vec3 test_random_point(uint64_t *state, double reach)
{
    double x = test_uniform(state, -reach, reach), y = test_uniform(state, -reach, reach);
    return (clv_vec3){x, y, test_uniform(state, -reach, reach)};
}
