// Levels in packs, and which of their game's files levels may read.
#include "levels/kit.h"
#include "support/program.h"

#include <stdio.h>
#include <unistd.h>

static test_bytes pack_of(int kind, const test_member *members)
{
    return kind ? test_zip(members) : kit_pak(members);
}

static const char *write_level_pack(const char *name, int kind, bsp_recipe recipe)
{
    const test_member members[] = {
        kit_member("maps/one.bsp", kit_bsp(recipe)),
        kit_member("maps/one.lit", kit_lit()),
        kit_member("Maps/Two.BSP", kit_bsp((bsp_recipe){.format = HALF_LIFE})),
        kit_member("readme.txt", kit_text("Hello")),
        {0}};
    return kit_write(name, pack_of(kind, members));
}

static void write_one(const char *pack, const char *name, test_bytes bytes)
{
    kit_write(pack,
              pack_of(strstr(pack, ".pk3") != NULL, (test_member[]){kit_member(name, bytes), {0}}));
}

LOOP_TEST(a_level_takes_its_light_from_its_pack_and_its_palette_from_the_next, 2)
{
    write_level_pack(_i ? "id1/x.PK3" : "id1/x.pak", _i, (bsp_recipe){0});
    write_one("id1/pak0.pak", "gfx/palette.lmp", kit_palette());
    clv_scene *scene =
        level_open(test_path(_i ? "id1/x.PK3:MAPS\\one.bsp" : "id1/x.pak:maps/ONE.bsp"), NULL);
    assert_no_warnings(scene);
    double light = kit_light(16, 32) * 264 / 256;
    assert_lit_index(kit_floor(scene, 16, 32, 0), FIRST_INDEX, light, light / 2, 0);
}

TEST(a_loose_level_of_a_mod_finds_the_palette_in_the_games_pack)
{
    write_one("id1/pak0.pak", "gfx/palette.lmp", kit_palette());
    const char *path = kit_write("mod/maps/a.bsp", kit_bsp((bsp_recipe){.has_no_light = true}));
    assert_index(kit_floor(level_open(path, NULL), 9, 9, 0), FIRST_INDEX);
}

TEST(a_later_pack_overrides_an_earlier_one_and_a_loose_file_both)
{
    bsp_recipe recipe = {.format = QUAKE_3, .flags = 0x400};
    const char *path = kit_write("base/maps/a.bsp", kit_bsp(recipe));
    write_one("base/pak0.pk3", "textures/wall.png", kit_png(RED(1)));
    write_one("base/PAK1.pk3", "textures/WALL.png", kit_png(GREEN(1)));
    assert_pixel(kit_floor(level_open(path, NULL), 9, 9, 0), 0, 0, 0, 255, 0);
    kit_write("base/textures/wall.png", kit_png(BLUE(1)));
    assert_pixel(kit_floor(level_open(path, NULL), 9, 9, 0), 0, 0, 0, 0, 255);
}

TEST(a_map_may_lie_in_a_pack)
{
    test_bytes map = level_begin("");
    level_box(&map, XYZ(0, 0, -8), XYZ(64, 64, 0), "wall");
    level_printf(&map, "}\n");
    kit_write("a.pk3", test_zip((test_member[]){kit_member("src/a.map", map),
                                                kit_member("textures/wall.png", kit_png(RED(1))),
                                                {0}}));
    assert_pixel(kit_floor(level_open(test_path("a.pk3:src/a.map"), NULL), 9, 9, 0), 0, 0, 255, 0,
                 0);
}

static void assert_refused(const char *name, const char *message)
{
    clv_error error = level_refusal(test_path(name), NULL);
    ck_assert_msg(strstr(error.message, message), "%s", error.message);
}

LOOP_TEST(a_wrong_path_says_what_to_do, 2)
{
    const char *path = write_level_pack("a.pak", _i, (bsp_recipe){0});
    assert_refused("a.pak", "2 levels");
    assert_refused("a.pak:maps/three.bsp", "no such file");
    assert_refused("a.pak:readme.txt", "only .bsp and .map");
    assert_refused("b.pak:maps/one.bsp", "No such file");
    test_bytes cut = test_read(path);
    cut.size -= 30;
    kit_write("a.pak", cut);
    assert_refused("a.pak:maps/one.bsp", "cut short");
}

TEST(the_command_line_lists_names_and_protects_packs)
{
    write_level_pack("a.pk3", 1, (bsp_recipe){.format = HALF_LIFE});
    write_one("single.pak", "only.bsp", kit_bsp((bsp_recipe){.format = HALF_LIFE}));
    test_outcome run = test_shell(
        "cleave info a.pk3 && cleave info a.pk3 --json && cleave render a.pk3:maps/one.bsp --size "
        "8x8 "
        "&& cleave render single.pak --size 8x8 && cleave render single.pak:only.bsp --size 8x8 && "
        "test -f one.png -a -f single.png -a -f only.png");
    ck_assert_msg(run.status == 0, "%s", run.err.data);
    ck_assert(strstr(run.out.data, "a.pk3:maps/one.bsp\na.pk3:Maps/Two.BSP\n{\"levels\":"));
    run = test_shell("ln a.pk3 b.png && cleave render a.pk3:maps/one.bsp -o b.png");
    ck_assert_msg(run.status == 2 && strstr(run.err.data, "is read from this file"), "%s",
                  run.err.data);
}

// What a level may read --------------------------------------------------------------------------

static bool shows_red(const char *image, const clv_load_def *def)
{
    test_bytes script = {0};
    level_printf(&script, "textures/wall { { map %s } }", image);
    kit_write("base/scripts/a.shader", script);
    const char *path = kit_write("base/maps/a.bsp", kit_bsp((bsp_recipe){.format = QUAKE_3}));
    return kit_floor(level_open(path, def), 9, 9, 0).pixels[1] == 0;
}

TEST(of_its_games_folder_a_level_reads_only_textures_and_skyboxes)
{
    const char *const files[] = {"base/private/scan_up.png", "base/scan.png", "base/env/scan.png",
                                 "base/env/day_up.png"};
    for (size_t i = 0; i < 4; i++)
        kit_write(files[i], kit_png(RED(1)));
    ck_assert_int_eq(symlink("../private/scan_up.png", test_path("base/env/link_up.png")), 0);
    ck_assert(shows_red("env/day_up", NULL));
    const char *const ways_out[] = {"private/scan_up",
                                    "scan",
                                    "env/scan",
                                    "env/link_up",
                                    "../scan.png",
                                    "env/../private/scan_up",
                                    test_path("base/scan.png")};
    for (size_t i = 0; i < 7; i++)
        ck_assert_msg(!shows_red(ways_out[i], NULL), "%s", ways_out[i]);
    clv_load_def def = clv_load_def_default();
    def.allow = (const char *[]){test_path("base"), NULL};
    ck_assert(shows_red("private/scan_up", &def));
}

TEST(only_the_packs_of_its_own_game_are_opened)
{
    write_one("other.pk3", "scan.png", kit_png(RED(1)));
    ck_assert(!shows_red("scan", NULL));
    ck_assert_int_eq(rename(test_path("other.pk3"), test_path("photos.zip")), 0);
    ck_assert_int_eq(symlink("../../photos.zip", test_path("base/maps/link.pk3")), 0);
    ck_assert(!shows_red("scan", NULL));
    ck_assert_int_eq(rename(test_path("photos.zip"), test_path("base/own.pk3")), 0);
    ck_assert(shows_red("scan", NULL));
}

TEST(a_model_reads_no_skybox)
{
    kit_write("env/day_up.png", kit_png(RED(1)));
    kit_write("models/a.mtl", kit_text("newmtl a\nmap_Kd ../env/day_up.png\n"));
    const char *path = kit_write(
        "models/a.obj",
        kit_text("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"));
    ck_assert(level_warned(level_open(path, NULL), "--allow"));
}
