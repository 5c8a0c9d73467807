// A seeded sequence: start `state` at any value.
#ifndef CLV_TESTS_RANDOM_H
#define CLV_TESTS_RANDOM_H

#include <cleave/base.h>
#include <stdint.h>

uint64_t test_random(uint64_t *state);
double test_uniform(uint64_t *state, double low, double high);

// Each coordinate is from -reach to reach.
clv_vec3 test_random_point(uint64_t *state, double reach);

#endif
