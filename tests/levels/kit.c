#include "levels/kit.h"

#include "base/vector.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

static void put(test_bytes *to, const void *bytes, size_t size)
{
    clv_writer out = test_writer(to);
    if (size)
        out.write(out.user, bytes, size, &test_error);
}

static void put_zeros(test_bytes *to, size_t count)
{
    while (count--)
        put(to, "", 1);
}

static void put_name(test_bytes *to, const char *name, size_t size)
{
    put(to, name, strlen(name));
    put_zeros(to, size - strlen(name));
}

// Each letter takes an int: '1', '2' and '4' write so many bytes of it, and 'f' writes it as a
// float.
static void put_fields(test_bytes *to, const char *kinds, ...)
{
    va_list values;
    va_start(values, kinds);
    for (; *kinds; kinds++) {
        int value = va_arg(values, int);
        if (*kinds == 'f')
            put(to, &(float){(float)value}, 4);
        else
            put(to, &value, (size_t)(*kinds - '0'));
    }
    va_end(values);
}

double kit_light(double x, double y)
{
    return 32 + x + y / 2;
}

static const int corners[4][2] = {{0, 0}, {0, 64}, {64, 64}, {64, 0}}; // Clockwise from above.

// Lumps that the formats share --------------------------------------------------------------------

static void put_entities(test_bytes *to, const bsp_recipe *recipe)
{
    level_printf(to, "{\n\"classname\" \"worldspawn\"\n%s\n}\n%s",
                 recipe->world_keys ? recipe->world_keys : "",
                 recipe->entities ? recipe->entities : "");
    put_zeros(to, 1);
}

static void put_sample(test_bytes *to, int light, bool is_coloured)
{
    put_fields(to, is_coloured ? "111" : "1", light, light / 2, 0);
}

// Both faces share these. Rows run down y.
static void put_samples(test_bytes *to, const bsp_recipe *recipe, bool is_coloured)
{
    for (int i = 0; i < SAMPLES_A_FACE && !recipe->has_no_light; i++) {
        int column = i % 5, row = i / 5;
        put_sample(to, (int)kit_light(16 * column, 64 - 16 * row), is_coloured);
    }
    for (int i = 0; i < SAMPLES_A_FACE && recipe->second_style; i++)
        put_sample(to, 48, is_coloured);
}

test_bytes kit_lit(void)
{
    test_bytes lit = {0};
    put(&lit, "QLIT\1\0\0", 8);
    put_samples(&lit, &(bsp_recipe){0}, true);
    return lit;
}

static void put_box(test_bytes *to, const bsp_recipe *recipe, int model)
{
    put_fields(to, "ffffff", 128 * model, 0, -32, 128 * model + 64, 64,
               recipe->has_volumes && !model ? 128 : 0);
}

// Volumes ----------------------------------------------------------------------------------------

// The planes, named by the side that they face and by where they lie.
enum {
    UP_0,
    UP_32,
    UP_128,
    UP_FEET,
    DOWN_0,
    DOWN_32,
    EAST_16,
    EAST_48,
    EAST_64,
    EAST_192,
    WEST_0,
    WEST_32,
    WEST_128,
    NORTH_48,
    NORTH_64,
    SOUTH_0,
    SOUTH_48,
    PLANES
};

enum { WATER_BIT = 32, PLAYER_CLIP_BIT = 0x10000 };

// A clip brush, water, the floor and the second model.
static const int brush_sides[4][6] = {{UP_128, DOWN_0, EAST_48, WEST_32, NORTH_64, SOUTH_0},
                                      {UP_32, DOWN_0, EAST_64, WEST_0, NORTH_64, SOUTH_48},
                                      {UP_0, DOWN_32, EAST_64, WEST_0, NORTH_64, SOUTH_0},
                                      {UP_0, DOWN_32, EAST_192, WEST_128, NORTH_64, SOUTH_0}};

static void put_planes(test_bytes *to, const bsp_recipe *recipe)
{
    int feet = recipe->format == HALF_LIFE ? 18 : 24;
    const int planes[PLANES][4] = {
        {0, 0, 1, 0},   {0, 0, 1, 32},   {0, 0, 1, 128},   {0, 0, 1, feet}, {0, 0, -1, 0},
        {0, 0, -1, 32}, {1, 0, 0, 16},   {1, 0, 0, 48},    {1, 0, 0, 64},   {1, 0, 0, 192},
        {-1, 0, 0, 0},  {-1, 0, 0, -32}, {-1, 0, 0, -128}, {0, 1, 0, 48},   {0, 1, 0, 64},
        {0, -1, 0, 0},  {0, -1, 0, -48}};
    for (int i = 0; i < (recipe->has_volumes ? PLANES : 1); i++)
        put_fields(to, recipe->format == QUAKE_3 ? "ffff" : "ffff4", planes[i][0], planes[i][1],
                   planes[i][2], planes[i][3], 2);
}

// With volumes, the world's root is the second node.
static void put_nodes(test_bytes *to, const bsp_recipe *recipe, const char *fields, size_t rest)
{
    enum { SOLID = -1, AIR = -2, WATER = -3, CLIP = -4 };
    int block = recipe->has_lintel ? 6 : CLIP;
    const int nodes[][3] = {{UP_0, AIR, SOLID},  {UP_0, 2, SOLID},  {NORTH_48, 3, 4},
                            {UP_32, AIR, WATER}, {EAST_48, AIR, 5}, {WEST_32, AIR, block},
                            {UP_32, SOLID, AIR}};
    for (int i = 0; i < (recipe->has_volumes ? 7 : 1); i++) {
        put_fields(to, fields, nodes[i][0], nodes[i][1], nodes[i][2]);
        put_zeros(to, rest);
    }
}

static void put_clip_nodes(test_bytes *to, const bsp_recipe *recipe, const char *fields)
{
    enum { EMPTY = -1, SOLID = -2 };
    put_fields(to, fields, recipe->has_volumes ? UP_FEET : UP_0, EMPTY,
               recipe->is_hollow ? EMPTY : SOLID);
    if (!recipe->has_volumes)
        return;
    put_fields(to, fields, UP_FEET, 2, SOLID);
    put_fields(to, fields, EAST_16, 3, EMPTY);
    put_fields(to, fields, EAST_64, EMPTY, SOLID);
}

// The clip brush, with its top cut off by the plane z = 96.
static void put_brush_list(test_bytes *to)
{
    put_fields(to, "4444", 1, 0, 1, 1);
    put_fields(to, "ffffff22ffff", 32, 0, 0, 48, 64, 128, -8, 1, 0, 0, 1, 96);
}

// Quake, Half-Life and Quake 2 -------------------------------------------------------------------

static void put_picture(test_bytes *to, const bsp_recipe *recipe, int number)
{
    int width = strncmp(recipe->textures[number], "sky", 3) ? 16 : 32, texels = 16 * width;
    put_name(to, recipe->textures[number], 16);
    put_fields(to, "44", width, 16);
    if (recipe->is_external) {
        put_zeros(to, 16);
        return;
    }
    put_fields(to, "4444", 40, 40 + texels, 40 + texels * 5 / 4, 40 + texels * 21 / 16);
    for (int i = 0; i < texels * 85 / 64; i++)
        put_fields(to, "1", recipe->has_ramp && !number ? i : FIRST_INDEX + 10 * number);
    if (recipe->format == HALF_LIFE) {
        put_fields(to, "2", 256);
        put(to, kit_palette().data, 768);
    }
}

static void put_pictures(test_bytes *to, const bsp_recipe *recipe)
{
    int count = 0;
    while (count < 4 && recipe->textures[count])
        count++;
    test_bytes pictures = {0};
    put_fields(to, "4", count);
    for (int i = 0; i < count; i++) {
        put_fields(to, "4", 4 + 4 * count + (int)pictures.size);
        put_picture(&pictures, recipe, i);
    }
    put(to, pictures.data, pictures.size);
}

typedef struct polygon_lumps {
    test_bytes *planes, *vertices, *edges, *corners, *faces;
} polygon_lumps;

// Every other corner names its edge backwards.
static void put_polygons(polygon_lumps to, const bsp_recipe *recipe, bool is_wide)
{
    put_planes(to.planes, recipe);
    put_fields(to.edges, is_wide ? "44" : "22", 0, 0);
    for (int i = 0; i < 8; i++) {
        int next = i / 4 * 4 + (i + 1) % 4;
        put_fields(to.vertices, "fff", i / 4 * 128 + corners[i % 4][0], corners[i % 4][1], 0);
        put_fields(to.edges, is_wide ? "44" : "22", i % 2 ? next : i, i % 2 ? i : next);
        put_fields(to.corners, "4", i % 2 ? -1 - i : 1 + i);
    }
    for (int face = 0; face < 2; face++)
        put_fields(to.faces, is_wide ? "4444411114" : "2242211114", 0, 0, 4 * face, 4, 0, 0,
                   recipe->second_style ? recipe->second_style : 255, 255, 255,
                   recipe->has_no_light || recipe->has_extensions ? -1 : 0);
}

static void fill_quake(test_bytes *lumps, const bsp_recipe *recipe)
{
    bool is_wide = recipe->format == BSP2;
    put_polygons((polygon_lumps){lumps + 1, lumps + 3, lumps + 12, lumps + 13, lumps + 7}, recipe,
                 is_wide);
    put_pictures(&lumps[2], recipe);
    put_nodes(&lumps[5], recipe, is_wide ? "444" : "422", is_wide ? 32 : 16);
    put_fields(&lumps[6], "ffffffff44", 1, 0, 0, 0, 0, -1, 0, 0, 0, (int)recipe->flags);
    if (!recipe->has_extensions || recipe->format == HALF_LIFE)
        put_samples(&lumps[8], recipe, recipe->format == HALF_LIFE);
    put_clip_nodes(&lumps[9], recipe, is_wide ? "444" : "422");
    const int leaves[4] = {recipe->is_hollow ? -1 : -2, -1, -3, -1};
    for (int i = 0; i < (recipe->has_volumes ? 4 : 2); i++) {
        put_fields(&lumps[10], "4", leaves[i]);
        put_zeros(&lumps[10], is_wide ? 40 : 24);
    }
    for (int i = 0; i < 2; i++) {
        int root = recipe->has_volumes && !i;
        put_box(&lumps[14], recipe, i);
        put_fields(&lumps[14], "fff4444444", 0, 0, 0, root, root, 0, recipe->has_volumes ? root : 7,
                   1, i, 1);
    }
}

static void fill_quake_2(test_bytes *lumps, const bsp_recipe *recipe)
{
    bool is_wide = recipe->format == QBISM;
    put_polygons((polygon_lumps){lumps + 1, lumps + 2, lumps + 11, lumps + 12, lumps + 6}, recipe,
                 is_wide);
    put_nodes(&lumps[4], recipe, "444", is_wide ? 32 : 16);
    for (int i = 0; i < 4 && recipe->textures[i]; i++) {
        put_fields(&lumps[5], "ffffffff44", 1, 0, 0, 0, 0, -1, 0, 0, (int)recipe->flags, 0);
        put_name(&lumps[5], recipe->textures[i], 32);
        put_fields(&lumps[5], "4", i < 3 && recipe->textures[i + 1] ? i + 1 : -1);
    }
    put_samples(&lumps[7], recipe, true);
    const int leaves[4] = {!recipe->is_hollow, 0, WATER_BIT, PLAYER_CLIP_BIT};
    for (int i = 0; i < (recipe->has_volumes ? 4 : 2); i++) {
        put_fields(&lumps[8], "4", leaves[i]);
        put_zeros(&lumps[8], is_wide ? 40 : 20);
        put_fields(&lumps[8], is_wide ? "44" : "22", 0, i == (recipe->has_volumes ? 3 : 0));
    }
    for (int i = 0; i < 2; i++) {
        put_box(&lumps[13], recipe, i);
        put_fields(&lumps[13], "fff444", 0, 0, 0, recipe->has_volumes && !i, i, 1);
    }
    put_fields(&lumps[10], is_wide ? "4" : "2", 0);
    put_fields(&lumps[14], "444", 0, recipe->has_volumes ? 6 : 1,
               recipe->has_volumes ? PLAYER_CLIP_BIT : 1);
    for (int i = 0; i < (recipe->has_volumes ? 6 : 1); i++)
        put_fields(&lumps[15], is_wide ? "44" : "22", recipe->has_volumes ? brush_sides[0][i] : 0,
                   0);
}

static void put_extensions(test_bytes *file, const bsp_recipe *recipe)
{
    test_bytes projections = {0}, colors = {0}, brushes = {0};
    for (int face = 0; face < 2; face++) {
        const float axes[8] = {0, 1.0F / 16, 0, 0, -1.0F / 16, 0, 0, 4 + 8.0F * (float)face};
        put_fields(&projections, "224", 5, 5, 0);
        put(&projections, axes, sizeof axes);
    }
    put_samples(&colors, recipe, true);
    if (recipe->has_volumes)
        put_brush_list(&brushes);
    int start = (int)file->size + 8 + 3 * 32;
    put(file, "BSPX\3\0\0", 8);
    put_name(file, "DECOUPLED_LM", 24);
    put_fields(file, "44", start, (int)projections.size);
    put_name(file, recipe->format < HALF_LIFE ? "RGBLIGHTING" : "OTHER", 24);
    put_fields(file, "44", start + (int)projections.size, (int)colors.size);
    put_name(file, "BRUSHLIST", 24);
    put_fields(file, "44", start + (int)(projections.size + colors.size), (int)brushes.size);
    put(file, projections.data, projections.size);
    put(file, colors.data, colors.size);
    put(file, brushes.data, brushes.size);
}

// Quake 3 ----------------------------------------------------------------------------------------

static void put_vertex(test_bytes *to, int model, int x, int y, int z)
{
    const float uvs[4] = {(float)x / 16, (float)y / -16, ((float)x + 0.5F) / 128,
                          ((float)y + 0.5F) / 128};
    put_fields(to, "fff", 128 * model + x, y, z);
    put(to, uvs, sizeof uvs);
    put_fields(to, "fff", 0, 0, 1);
    put_sample(to, (int)kit_light(x, y) / 2, true);
    put_fields(to, "1", 255);
}

static void put_quake_3_brushes(test_bytes *lumps, const bsp_recipe *recipe)
{
    if (!recipe->has_volumes) {
        put_fields(&lumps[8], "444", 0, 1, 0);
        put_fields(&lumps[9], "44", 0, 0);
        return;
    }
    for (int brush = 0; brush < 4; brush++) {
        put_fields(&lumps[8], "444", 6 * brush, 6, brush < 2 ? 1 + brush : 0);
        for (int i = 0; i < 6; i++)
            put_fields(&lumps[9], "44", brush_sides[brush][i], 0);
    }
    for (int i = 0; i < 2; i++) {
        put_name(&lumps[1], "textures/common/unseen", 64);
        put_fields(&lumps[1], "44", 0, i ? WATER_BIT : PLAYER_CLIP_BIT);
    }
}

static void put_light_grid(test_bytes *to)
{
    put_zeros(to, 32);
    for (int i = 0; i < 4; i++) {
        int ambient = 20 + 40 * (i % 2);
        put_fields(to, "11111111", ambient, ambient, ambient, 32, 0, 0, 0, 0);
    }
}

static void fill_quake_3(test_bytes *lumps, const bsp_recipe *recipe)
{
    int shape = recipe->shape ? recipe->shape : 1, count = shape == 2 ? 9 : 4;
    test_bytes name = {0};
    level_printf(&name, "textures/%s", recipe->textures[0]);
    put_name(&lumps[1], name.data, 64);
    put_fields(&lumps[1], "44", (int)recipe->flags,
               recipe->contents ? (int)recipe->contents : !recipe->is_hollow);
    put_planes(&lumps[2], recipe);
    put_fields(&lumps[3], "444444444", 0, -2, -1, 0, 0, 0, 0, 0, 0);
    for (int i = 0; i < 2; i++) {
        put_zeros(&lumps[4], 40);
        put_fields(&lumps[4], "44", 0, !i);
        put_box(&lumps[7], recipe, i);
        put_fields(&lumps[7], "4444", i, 1, 3 * i, recipe->has_volumes ? 3 - 2 * i : !i);
        for (int k = 0; k < count; k++)
            if (shape == 2)
                put_vertex(&lumps[10], i, k % 3 * 32, k / 3 * 32, k % 3 == 1 ? 32 : 0);
            else
                put_vertex(&lumps[10], i, corners[k][0], corners[k][1], 0);
        put_fields(&lumps[13], "44444444", 0, -1, shape, i * count, count, 0, 6, recipe->page);
        put_zeros(&lumps[13], 52);
        put_fields(&lumps[13], "fff44", 0, 0, 1, 3, 3);
    }
    put_fields(&lumps[6], "4", 0);
    put_quake_3_brushes(lumps, recipe);
    if (recipe->has_grid)
        put_light_grid(&lumps[15]);
    put_fields(&lumps[11], "444444", 0, 1, 2, 0, 2, 3);
    for (int y = 0; y < 128 && !recipe->has_no_light; y++)
        for (int x = 0; x < 128; x++)
            put_sample(&lumps[14], (int)(kit_light(x, y) / 2 + 0.25), true);
}

test_bytes kit_bsp(bsp_recipe recipe)
{
    static const char starts[][9] = {"\35", "BSP2", "\36", "IBSP&", "QBSP&", "IBSP."};
    test_bytes lumps[19] = {{0}}, file = {0}, body = {0};
    int count = recipe.format == QUAKE_3 ? 17 : recipe.format >= QUAKE_2 ? 19 : 15;
    if (!recipe.textures[0])
        recipe.textures[0] = "wall";
    put_entities(&lumps[0], &recipe);
    (count == 17 ? fill_quake_3 : count == 19 ? fill_quake_2 : fill_quake)(lumps, &recipe);
    put(&file, starts[recipe.format], count == 15 ? 4 : 8);
    size_t start = file.size + 8 * (size_t)count;
    for (int i = 0; i < count; i++) {
        put_fields(&file, "44", (int)(start + body.size), (int)lumps[i].size);
        put(&body, lumps[i].data, lumps[i].size);
        put_zeros(&body, -body.size % 4);
    }
    put(&file, body.data, body.size);
    if (recipe.has_extensions)
        put_extensions(&file, &recipe);
    return file;
}

// Other files ------------------------------------------------------------------------------------

test_bytes kit_wal(uint8_t index, const char *next_frame, uint32_t flags)
{
    test_bytes wal = {0};
    put_zeros(&wal, 32);
    put_fields(&wal, "444444", 16, 16, 100, 0, 0, 0);
    put_name(&wal, next_frame, 32);
    put_fields(&wal, "444", (int)flags, 0, 0);
    for (int i = 0; i < 256; i++)
        put(&wal, &index, 1);
    return wal;
}

test_bytes kit_palette(void)
{
    test_bytes palette = {0};
    for (int i = 0; i < 256; i++)
        put_fields(&palette, "111", i, 255 - i, 40);
    return palette;
}

test_bytes kit_pcx(void)
{
    test_bytes pcx = {0};
    put_name(&pcx, "\12\5\1\10", 128);
    put_fields(&pcx, "11", 0, 12);
    put(&pcx, kit_palette().data, 768);
    return pcx;
}

test_bytes kit_png_of(const clv_color colors[4])
{
    clv_image image = test_image(8, 8);
    for (size_t i = 0; i < 64; i++) {
        clv_color color = colors[i / 32 * 2 + i % 8 / 4];
        const float channels[4] = {color.r, color.g, color.b, color.a};
        for (size_t k = 0; k < 4; k++)
            image.pixels[4 * i + k] = (uint8_t)lroundf(channels[k] * 255);
    }
    test_bytes png = {0};
    assert_ok(clv_png_write(test_context(), &image, test_writer(&png), &test_error));
    return png;
}

test_bytes kit_png(clv_color color)
{
    return kit_png_of((clv_color[]){color, color, color, color});
}

test_bytes kit_pak(const test_member *members)
{
    test_bytes pak = {0}, body = {0}, directory = {0};
    for (; members->name; members++) {
        put_name(&directory, members->name, 56);
        put_fields(&directory, "44", 12 + (int)body.size, (int)members->size);
        put(&body, members->bytes, members->size);
    }
    put(&pak, "PACK", 4);
    put_fields(&pak, "44", 12 + (int)body.size, (int)directory.size);
    put(&pak, body.data, body.size);
    put(&pak, directory.data, directory.size);
    return pak;
}

const char *kit_write(const char *name, test_bytes bytes)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[256];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - name), name);
        mkdir(test_path(folder), 0700);
    }
    return test_write(name, bytes.data, bytes.size);
}

test_bytes kit_text(const char *text)
{
    test_bytes bytes = {0};
    put(&bytes, text, strlen(text));
    return bytes;
}

test_member kit_member(const char *name, test_bytes bytes)
{
    return (test_member){name, bytes.data, bytes.size, 0};
}

clv_scene *kit_load(bsp_recipe recipe)
{
    if (recipe.format < HALF_LIFE)
        kit_write("gfx/palette.lmp", kit_palette());
    if (recipe.format == QUAKE_2 || recipe.format == QBISM) {
        kit_write("pics/colormap.pcx", kit_pcx());
        kit_write("textures/wall.wal", kit_wal(FIRST_INDEX, "", 0));
    }
    return level_open(kit_write("maps/a.bsp", kit_bsp(recipe)), NULL);
}

// Looking ----------------------------------------------------------------------------------------

clv_image kit_floor(const clv_scene *scene, double x, double y, double time)
{
    return level_look_along(scene, XYZ(x, y, 64), XYZ(0, 0, -1), time);
}

void assert_lit_index(clv_image pixel, int index, double red, double green, double blue)
{
    const double expected[3] = {index * red / 128, (255 - index) * green / 128, 40 * blue / 128};
    for (int i = 0; i < 3; i++)
        ck_assert_msg(fabs(pixel.pixels[i] - fmin(expected[i], 255)) <= 2,
                      "the pixel is %d %d %d, not %.0f %.0f %.0f", pixel.pixels[0], pixel.pixels[1],
                      pixel.pixels[2], expected[0], expected[1], expected[2]);
}

void assert_no_warnings(const clv_scene *scene)
{
    ck_assert_msg(!clv_scene_count(scene, CLV_WARNINGS), "%s",
                  clv_scene_name(scene, CLV_WARNINGS, 0));
}
