// Writing small Quake maps and WADs, and asking what became of them. All that these return lasts
// until the test ends.
//
//     test_bytes map = level_begin("_wateralpha=0.5");
//     level_box(&map, XYZ(0, 0, 0), XYZ(64, 64, 64), "*water");
//     level_entity(&map, "light", "origin=0 0 96,light=200");
//     clv_scene *scene = level_load(map, NULL);
#ifndef CLV_TESTS_LEVEL_H
#define CLV_TESTS_LEVEL_H

#include "support/bytes.h"
#include "support/picture.h"
#include "support/test.h"

#include <cleave/cleave.h>

// Starts the worldspawn entity. Keys are written as "key=value,key=value".
test_bytes level_begin(const char *keys);

// Ends the current entity and starts another, to which brushes are then added.
void level_entity(test_bytes *map, const char *class_name, const char *keys);

void level_printf(test_bytes *map, const char *format, ...) __attribute__((format(printf, 2, 3)));

// `surface` is a texture's name, or all that follows the points of each face if it has a space.
void level_box(test_bytes *map, clv_vec3 min, clv_vec3 max, const char *surface);

// The same box, moved by `place`.
void level_placed_box(test_bytes *map, clv_vec3 min, clv_vec3 max, clv_affine place,
                      const char *surface);

// Six brushes round a hollow.
void level_room(test_bytes *map, clv_vec3 min, clv_vec3 max, const char *walls, const char *roof);

// Ends the last entity, writes level.map in the test's folder and returns its path.
const char *level_save(test_bytes map);

// These two load and compile, and fail the test if they cannot.
clv_scene *level_load(test_bytes map, const clv_load_def *def);
clv_scene *level_open(const char *path, const clv_load_def *def);

// The error of a load that must fail.
clv_error level_refusal(const char *path, const clv_load_def *def);

// Whether some warning holds these words.
bool level_warned(const clv_scene *scene, const char *words);

// The area that is drawn with a texture, or with any for NULL.
double level_area(const clv_scene *scene, const char *texture);

// One pixel, lit and unfiltered, that looks along `way` from `eye`, before a black background.
clv_image level_look_along(const clv_scene *scene, clv_vec3 eye, clv_vec3 way, double time);

// The same at time 0, of `point` from `offset` away.
clv_image level_look(const clv_scene *scene, clv_vec3 point, clv_vec3 offset);

// Writes textures/NAME.png, 8 texels square, with one colour on its left and one on its right.
void level_texture(const char *name, clv_color left, clv_color right);

// A WAD with one texture, whose texels `indices` gives. In the palette, which a WAD3 holds and
// level_palette() writes, index i is (i, 255 - i, 40).
test_bytes level_wad(int version, const char *name, int width, int height, const uint8_t *indices);
const char *level_palette(const char *name);

#endif
