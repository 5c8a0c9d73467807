// The shadows of misc_model entities, and their own light.
#include "kit.h"
#include "support/zip.h"

#include <stdio.h>

// A square of side 64 that faces up, with a texture across it.
static void write_table(const char *material)
{
    test_write_text("table.obj",
                    "mtllib table.mtl\nusemtl top\nv -32 0 32\nv 32 0 32\nv 32 0 -32\nv -32 0 -32\n"
                    "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    test_write_text("table.mtl", material);
}

static test_bytes room_with_tables(const char *keys)
{
    test_bytes map = room_with("", "grey");
    level_entity(&map, "light", "origin=0 0 128,delay=3,light=200,_anglescale=0");
    for (int i = 0; i < 2; i++) {
        level_entity(&map, "misc_model", keys);
        level_printf(&map, "\"model\" \"table.obj\"\n\"origin\" \"0 %d %d\"\n", 100 * i,
                     64 - 48 * i);
    }
    return map;
}

static int table_light(const clv_scene *scene)
{
    return level_look(scene, XYZ(-16, 0, 64), XYZ(0, 0, 4)).pixels[0];
}

TEST(a_model_casts_a_shadow_if_asked_and_is_not_darkened_by_it)
{
    write_table("newmtl top\nKd 0.5 0.5 0.5\n");
    clv_scene *plain = bake(room_with_tables("")), *shaded = bake(room_with_tables("_shadow=1"));
    ck_assert_int_eq(light_at(plain, 48, 0), 100);
    ck_assert_int_eq(light_at(shaded, 48, 0), 0);
    ck_assert_int_eq(light_at(shaded, 80, 0), 100);
    ck_assert_int_eq(light_at(shaded, 0, 112), 0);
    ck_assert_int_gt(table_light(plain), 40);
    ck_assert_int_eq(table_light(shaded), table_light(plain));
}

TEST(light_passes_where_a_model_is_clear)
{
    level_texture("half", RED(1), RED(0));
    write_table("newmtl top\nmap_Kd textures/half.png\nmap_d textures/half.png\n");
    clv_scene *scene = bake(room_with_tables("_shadow=1"));
    ck_assert_int_eq(light_at(scene, -32, 0), 0);
    ck_assert_int_eq(light_at(scene, 32, 0), 100);
}

LOOP_TEST(in_quake_3_it_casts_one_unless_told_not_to, 2)
{
    write_table("newmtl top\n");
    test_bytes map = room_with("", "grey");
    level_entity(&map, "target_location", "origin=0 0 8");
    level_entity(&map, "light", "origin=0 0 128");
    level_entity(&map, "misc_model", _i ? "_castshadows=0" : "");
    level_printf(&map, "\"model\" \"table.obj\"\n\"origin\" \"0 0 64\"\n");
    clv_scene *scene = bake(map);
    ck_assert_int_eq(light_at(scene, 0, 0) > 0, _i);
    ck_assert_int_gt(table_light(scene), 100);
}

LOOP_TEST(its_shadow_and_light_last_in_a_file, 2)
{
    write_table("newmtl top\nKd 0.5 0.5 0.5\n");
    clv_scene *scene = level_load(room_with_tables("_shadow=1"), NULL);
    test_bytes file = {0};
    assert_ok((!_i || clv_bake(scene, &test_error)) &&
              clv_scene_save(scene, test_writer(&file), &test_error));
    clv_scene *read = level_open(test_write("level.clv", file.data, file.size), NULL);
    assert_ok(clv_bake(scene, &test_error) && clv_bake(read, &test_error));
    ck_assert_int_eq(light_at(read, 48, 0), 0);
    ck_assert_int_eq(table_light(read), table_light(scene));
}

LOOP_TEST(a_model_and_its_files_come_from_packs, 2)
{
    level_texture("red", RED(1), RED(1));
    test_bytes image = test_read(test_path("textures/red.png"));
    const char *material =
        _i ? "newmtl top\nmap_Kd skins/red.tga\n" : "newmtl top\nmap_Kd ../Art/red.png\n";
    test_bytes first = test_zip((test_member[]){
        {"models/sign/sign.obj",
         "mtllib sign.mtl\nusemtl top\nv -9 0 9\nv 9 0 9\nv 0 0 -9\nvt 0 0\nf 1/1 2/1 3/1\n", 0, 0},
        {"models/sign/sign.mtl", material, 0, 0},
        {"models/art/red.png", image.data, image.size, 0},
        {0}});
    test_bytes second =
        test_zip((test_member[]){{"skins/red.png", image.data, image.size, 0}, {0}});
    test_write("pak0.pk3", first.data, first.size);
    test_write("pak1.pk3", second.data, second.size);
    remove(test_path("textures/red.png"));
    test_bytes map = room_with("", "grey");
    level_entity(&map, "misc_model", "model=models/sign/sign.obj,origin=0 0 64");
    clv_scene *scene = level_load(map, NULL);
    ck_assert_uint_eq(clv_scene_count(scene, CLV_WARNINGS), 0);
    const uint8_t *pixel = level_look(scene, XYZ(0, 0, 64), XYZ(0, 0, 4)).pixels;
    ck_assert_int_gt(pixel[0], pixel[1] + 100);
}
