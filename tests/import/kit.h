// Loading the files that a test writes, and looking at what came of them.
#ifndef CLV_TESTS_IMPORT_KIT_H
#define CLV_TESTS_IMPORT_KIT_H

#include "base/image.h"
#include "scene/scene.h"
#include "support/bytes.h"
#include "support/stage.h"
#include "support/test.h"

#include <cleave/import.h>

#define COUNT(array) ((int)CLV_COUNT_OF(array))

typedef struct corner {
    clv_vec3 at, normal; // The position is in the world, and the normal in the mesh.
    clv_uv uvs[2];
    uint32_t color;
} corner;

// A triangle, a line or a point.
typedef struct piece {
    corner corners[3];
    int size;
    const char *name; // Its node's.
    clv_material material;
} piece;

// All that a scene draws, in input order. It lasts until the test ends.
typedef struct model {
    clv_scene *scene;
    piece *pieces;
    size_t count;
} model;

clv_scene *new_scene(void);
model model_at(clv_scene *scene, double time);

// The load must succeed with no warning, or with one that holds `warning`.
model load(const char *path);
model load_warned(const char *path, const char *warning);
model load_text(const char *name, const char *text);

// The load must fail with a message that starts with the path and holds `cause`.
void assert_refused(const char *path, clv_error_code code, const char *cause);

// Each start of the file that lacks more than `spare` bytes must be refused as damaged.
void assert_every_cut_refused(const char *path, size_t spare);

void assert_survives_lack_of_memory(const char *path);

// Loads copies of a file with random bytes changed. Each may load or fail, but in good order.
void assert_survives_damage(const char *path);

// The first corner that lies there.
corner corner_at(model m, clv_vec3 at);

// The sum of each triangle's normal times its area.
clv_vec3 facing_area(model m);

// Of a closed surface, by the divergence theorem.
double volume_of(model m);

void assert_near(clv_vec3 actual, clv_vec3 expected);
void assert_uv(clv_uv actual, double u, double v);
void assert_color(clv_color actual, double r, double g, double b, double a);
void assert_same_geometry(model a, model b);

const clv_texture *texture_of(model m, clv_sampler sampler);

// Writes a PNG of one row of clv_pack_rgba() values.
const char *write_png(const char *name, const uint32_t *pixels, int width);

const char *make_folder(const char *name);

// Appending to a file in memory.
void put_bytes(test_bytes *file, const void *bytes, size_t size);
void put_text(test_bytes *file, const char *format, ...) CLV_PRINTF(2);
#define PUT(file, type, ...)                                                                       \
    put_bytes(file, (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}))

const char *save(const char *name, test_bytes file);

#endif
