#include "kit.h"

const clv_color grey = {0.502F, 0.502F, 0.502F, 1};

test_bytes room_with(const char *world_keys, const char *roof)
{
    level_texture("grey", grey, grey);
    test_bytes map = level_begin(world_keys);
    level_printf(&map, "\"_gamma\" \"1\"\n");
    level_room(&map, XYZ(-192, -192, 0), XYZ(192, 192, 192), "grey", roof);
    return map;
}

clv_scene *bake(test_bytes map)
{
    clv_scene *scene = level_load(map, NULL);
    ck_assert(clv_scene_needs_bake(scene));
    assert_ok(clv_bake(scene, &test_error));
    ck_assert(!clv_scene_needs_bake(scene));
    return scene;
}

clv_image floor_at(const clv_scene *scene, double x, double y)
{
    return level_look(scene, XYZ(x, y, 0), XYZ(0, 0, 4));
}

int light_at(const clv_scene *scene, double x, double y)
{
    return floor_at(scene, x, y).pixels[0];
}
