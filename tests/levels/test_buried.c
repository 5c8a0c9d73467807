// The faces of a compiled level that lie in or behind its sky.
#include "levels/kit.h"

#include <string.h>

enum { EMPTY = -1, SOLID = -2, SKY = -6 };

static const struct {
    const char *texture;
    int32_t before; // What fills the space in front of the face.
    bool shows;
} faces[] = {{"sky1", EMPTY, true},
             {"sky1", SOLID, false},
             {"sky1", SKY, false},
             {"wall", EMPTY, true},
             {"wall", SKY, false}};

LOOP_TEST(a_face_that_the_sky_hides_is_left_out, sizeof faces / sizeof *faces)
{
    enum { LEAVES_ENTRY = 4 + 10 * 8, LEAF_BYTES = 28 };
    test_bytes file = kit_bsp((bsp_recipe){.format = QUAKE, .textures = {faces[_i].texture}});
    uint32_t leaves;
    memcpy(&leaves, file.data + LEAVES_ENTRY, sizeof leaves);
    memcpy(file.data + leaves + LEAF_BYTES, &faces[_i].before, sizeof faces[_i].before);
    clv_scene *scene = level_open(test_write("a.bsp", file.data, file.size), NULL);
    ck_assert_double_eq(level_area(scene, NULL), faces[_i].shows ? 64 * 64 : 0);
}
