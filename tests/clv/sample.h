// A small scene with one of everything that a file stores, and ways to store it.
#ifndef CLV_TESTS_CLV_SAMPLE_H
#define CLV_TESTS_CLV_SAMPLE_H

#include "support/bytes.h"
#include "support/picture.h"
#include "support/test.h"

// Compiled. Nearly every field differs from its default.
stage *sample_stage(void);

// The same, with the kinds of section that the stored samples are too old to have.
stage *full_sample_stage(void);

test_bytes saved(const clv_scene *scene);

// Reads a file's bytes into the root of a scene, and compiles it without building any tree.
bool read_stored(clv_scene *scene, test_bytes file, clv_error *error);

clv_info info_of(const clv_scene *scene);

// With every sort.
void assert_same_pictures(const clv_scene *a, const clv_scene *b);

#endif
