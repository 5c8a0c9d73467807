// What the tests of physically based shading share.
#ifndef CLV_TESTS_LIT_KIT_H
#define CLV_TESTS_LIT_KIT_H

#include "base/maths.h"
#include "base/vector.h"
#include "support/picture.h"
#include "support/test.h"

enum { SIDE = 33, MIDDLE = SIDE / 2 };

#define GREY(level) ((clv_color){level, level, level, 1})

// With the studio at this intensity.
stage *lit_stage(float intensity);

// Looks down -z at the square from -1 to 1, without perspective or tone mapping.
clv_view lit_view(void);

clv_image shoot(stage *s, clv_view view);

void add_sun(stage *s, clv_vec3 toward_sun, float intensity);
void set_environment(stage *s, int width, int height, clv_vec3 (*radiance)(clv_vec3 direction));
clv_texture_id add_texel(stage *s, int red, int green, int blue, int alpha);

// The middle pixel is within `tolerance` levels of a linear colour.
void assert_light(clv_image picture, clv_vec3 linear, double tolerance);

// No channel of any pixel differs by more.
void assert_close(clv_image a, clv_image b, int tolerance);

#endif
