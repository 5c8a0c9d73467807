#include "support/level.h"

#include "geometry/triangle.h"
#include "scene/scene.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

static void append(test_bytes *to, const void *bytes, size_t count)
{
    clv_writer writer = test_writer(to);
    ck_assert(writer.write(writer.user, bytes, count, &test_error));
}

void level_printf(test_bytes *map, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    append(map, text, strlen(text));
}

static void open_entity(test_bytes *map, const char *class_name, const char *keys)
{
    level_printf(map, "{\n\"classname\" \"%s\"\n", class_name);
    while (*keys) {
        int length = (int)strcspn(keys, ","), key_length = (int)strcspn(keys, "=");
        level_printf(map, "\"%.*s\" \"%.*s\"\n", key_length, keys, length - key_length - 1,
                     keys + key_length + 1);
        keys += length + (keys[length] == ',');
    }
}

test_bytes level_begin(const char *keys)
{
    test_bytes map = {0};
    open_entity(&map, "worldspawn", keys);
    return map;
}

void level_entity(test_bytes *map, const char *class_name, const char *keys)
{
    level_printf(map, "}\n");
    open_entity(map, class_name, keys);
}

void level_placed_box(test_bytes *map, clv_vec3 min, clv_vec3 max, clv_affine place,
                      const char *surface)
{
    static const int faces[6][3] = {{0, 2, 4}, {1, 5, 3}, {0, 4, 1},
                                    {2, 3, 6}, {0, 1, 2}, {4, 6, 5}};
    level_printf(map, "{\n");
    for (int face = 0; face < 6; face++) {
        for (int k = 0; k < 3; k++) {
            clv_vec3 at =
                clv_map_point(&place, clv_box_corner((clv_box){min, max}, faces[face][k]));
            level_printf(map, "( %.12g %.12g %.12g ) ", at.x, at.y, at.z);
        }
        level_printf(map, "%s%s\n", surface, strchr(surface, ' ') ? "" : " 0 0 0 1 1");
    }
    level_printf(map, "}\n");
}

void level_box(test_bytes *map, clv_vec3 min, clv_vec3 max, const char *surface)
{
    level_placed_box(map, min, max, clv_affine_identity(), surface);
}

void level_room(test_bytes *map, clv_vec3 min, clv_vec3 max, const char *walls, const char *roof)
{
    clv_box out = clv_box_grow((clv_box){min, max}, 16);
    level_box(map, out.min, XYZ(out.max.x, out.max.y, min.z), walls);
    level_box(map, XYZ(out.min.x, out.min.y, max.z), out.max, roof);
    level_box(map, out.min, XYZ(min.x, out.max.y, max.z), walls);
    level_box(map, out.min, XYZ(out.max.x, min.y, max.z), walls);
    level_box(map, XYZ(max.x, out.min.y, min.z), XYZ(out.max.x, out.max.y, max.z), walls);
    level_box(map, XYZ(out.min.x, max.y, min.z), XYZ(out.max.x, out.max.y, max.z), walls);
}

const char *level_save(test_bytes map)
{
    test_bytes whole = {0};
    append(&whole, map.data, map.size);
    level_printf(&whole, "}\n");
    return test_write("level.map", whole.data, whole.size);
}

clv_scene *level_open(const char *path, const clv_load_def *def)
{
    clv_scene *scene = test_stage()->scene;
    assert_ok(clv_scene_load(scene, CLV_ROOT, path, def, &test_error) != CLV_NONE);
    assert_ok(clv_compile(scene, NULL, &test_error));
    return scene;
}

clv_scene *level_load(test_bytes map, const clv_load_def *def)
{
    return level_open(level_save(map), def);
}

clv_error level_refusal(const char *path, const clv_load_def *def)
{
    clv_error error;
    ck_assert_uint_eq(clv_scene_load(test_stage()->scene, CLV_ROOT, path, def, &error), CLV_NONE);
    return error;
}

bool level_warned(const clv_scene *scene, const char *words)
{
    for (uint32_t i = 0; i < clv_scene_count(scene, CLV_WARNINGS); i++)
        if (strstr(clv_scene_name(scene, CLV_WARNINGS, i), words))
            return true;
    return false;
}

double level_area(const clv_scene *scene, const char *texture)
{
    double area = 0;
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const clv_mesh *mesh = clv_scene_mesh(scene, i);
        if (texture && strcmp(mesh->name, texture) != 0)
            continue;
        for (uint32_t k = 0; k < mesh->geometry.triangle_count; k++) {
            clv_vec3 corners[3];
            clv_triangle_corners(&mesh->geometry, k, corners);
            area += clv_length(clv_area_normal(corners)) / 2;
        }
    }
    return area;
}

clv_image level_look_along(const clv_scene *scene, clv_vec3 eye, clv_vec3 way, double time)
{
    const clv_color black = {0, 0, 0, 1};
    clv_camera camera = clv_camera_default();
    camera.eye = eye;
    camera.target = clv_add(eye, way);
    camera.up = XYZ(0.1, 0.2, 0.3);
    camera.fov = 1;
    camera.near_distance = 0.1;
    clv_view view = stage_view(&camera);
    view.width = view.height = 1;
    view.shade = CLV_SHADE_LIT;
    view.filter = CLV_FILTER_NEAREST;
    view.background = &black;
    view.time = time;
    return test_render(scene, &view);
}

clv_image level_look(const clv_scene *scene, clv_vec3 point, clv_vec3 offset)
{
    return level_look_along(scene, clv_add(point, offset), clv_scale(offset, -1), 0);
}

void level_texture(const char *name, clv_color left, clv_color right)
{
    clv_image image = test_image(8, 8);
    for (size_t i = 0; i < 64; i++) {
        clv_color color = i % 8 < 4 ? left : right;
        const float channels[4] = {color.r, color.g, color.b, color.a};
        for (size_t k = 0; k < 4; k++)
            image.pixels[4 * i + k] = (uint8_t)lroundf(channels[k] * 255);
    }
    test_bytes png = {0}, path = {0};
    assert_ok(clv_png_write(test_context(), &image, test_writer(&png), &test_error));
    mkdir(test_path("textures"), 0700);
    level_printf(&path, "textures/%s.png", name);
    test_write(path.data, png.data, png.size);
}

static void append_numbers(test_bytes *to, const size_t *numbers, size_t count)
{
    for (size_t i = 0; i < 4 * count; i++)
        append(to, &(uint8_t){(uint8_t)(numbers[i / 4] >> i % 4 * 8)}, 1);
}

static void append_palette(test_bytes *to)
{
    for (int i = 0; i < 256; i++)
        append(to, (uint8_t[]){(uint8_t)i, (uint8_t)(255 - i), 40}, 3);
}

const char *level_palette(const char *name)
{
    test_bytes palette = {0};
    append_palette(&palette);
    return test_write(name, palette.data, palette.size);
}

test_bytes level_wad(int version, const char *name, int width, int height, const uint8_t *indices)
{
    char padded[17] = {0};
    snprintf(padded, sizeof padded, "%s", name);
    size_t texels = (size_t)width * height, mipmaps = texels / 4 + texels / 16 + texels / 64;
    size_t size = 40 + texels + mipmaps + (version == 3 ? 770 : 0);
    test_bytes wad = {0};
    level_printf(&wad, "WAD%d", version);
    append_numbers(&wad, (size_t[]){1, 12 + size}, 2);
    append(&wad, padded, 16);
    append_numbers(&wad,
                   (size_t[]){width, height, 40, 40 + texels, 40 + texels + texels / 4,
                              40 + texels + texels / 4 + texels / 16},
                   6);
    append(&wad, indices, texels);
    append(&wad, indices, mipmaps);
    if (version == 3) {
        append(&wad, "\0\1", 2);
        append_palette(&wad);
    }
    append_numbers(&wad, (size_t[]){12, size, size, version == 3 ? 0x43 : 0x44}, 4);
    append(&wad, padded, 16);
    return wad;
}
