#include "kit.h"

#include "scene/animation/pose.h"
#include "support/allocator.h"
#include "support/fixture.h"

#include <cleave/export.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void destroy_scene(void *scene)
{
    clv_scene_destroy(scene);
}

clv_scene *new_scene(void)
{
    clv_scene *scene;
    assert_ok(scene = clv_scene_create(test_context(), &test_error));
    test_defer(destroy_scene, scene);
    return scene;
}

static corner corner_of(const clv_mesh *mesh, uint32_t vertex, const clv_affine *to_world)
{
    const clv_geometry *from = &mesh->geometry;
    corner c = {clv_map_point(to_world, clv_add(clv_widen(from->positions[vertex]), mesh->origin)),
                .color = from->colors ? from->colors[vertex] : UINT32_MAX};
    c.normal = from->normals ? clv_widen(from->normals[vertex]) : XYZ(0, 0, 0);
    for (int set = 0; set < 2; set++)
        c.uvs[set] = from->uvs[set] ? from->uvs[set][vertex] : (clv_uv){0};
    return c;
}

static void add_pieces(model *m, clv_node_id id, double time)
{
    const clv_node *node = &m->scene->nodes.items[id].def;
    const clv_mesh *mesh = clv_scene_mesh(m->scene, node->mesh);
    clv_affine to_world = clv_node_to_world(m->scene, id, time);
    const clv_mesh *posed = NULL;
    if (mesh->deformation) {
        clv_resolver resolver;
        clv_poser poser;
        clv_resolver_start(&resolver, m->scene, time);
        ck_assert(clv_poser_start(&poser, &resolver, id));
        mesh = posed = clv_poser_make_mesh(&poser);
        to_world = poser.pose.to_world;
    }
    int size = mesh->topology == CLV_POLYGONS ? 3 : mesh->topology == CLV_LINES ? 2 : 1;
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        piece *p = &m->pieces[m->count++];
        *p = (piece){.size = size, .name = node->name, .material = clv_material_default()};
        clv_material_get(m->scene, node->material, &p->material);
        const uint32_t *vertices =
            size == 3 ? mesh->geometry.triangles[i].corners : mesh->corners + i * (size_t)size;
        for (int k = 0; k < size; k++)
            p->corners[k] = corner_of(mesh, vertices[k], &to_world);
    }
    clv_release(posed);
}

model model_at(clv_scene *scene, double time)
{
    model m = {scene, test_lend(scene->primitive_count * sizeof(piece)), 0};
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE; id = clv_node_next(scene, id, CLV_ROOT, true))
        if (scene->nodes.items[id].def.mesh != CLV_NONE)
            add_pieces(&m, id, time);
    return m;
}

model load_warned(const char *path, const char *warning)
{
    clv_scene *scene = new_scene();
    assert_ok(clv_scene_load(scene, CLV_ROOT, path, NULL, &test_error) != CLV_NONE);
    uint32_t count = clv_scene_count(scene, CLV_WARNINGS);
    const char *last = count ? clv_scene_name(scene, CLV_WARNINGS, count - 1) : "";
    ck_assert_msg(count == (warning != NULL) && (!warning || strstr(last, warning)),
                  "%u warnings, ending with \"%s\"", count, last);
    return model_at(scene, 0);
}

model load(const char *path)
{
    return load_warned(path, NULL);
}

model load_text(const char *name, const char *text)
{
    return load(test_write_text(name, text));
}

void assert_refused(const char *path, clv_error_code code, const char *cause)
{
    clv_scene *scene = new_scene();
    clv_error error;
    ck_assert_msg(clv_scene_load(scene, CLV_ROOT, path, NULL, &error) == CLV_NONE,
                  "%s was loaded, despite \"%s\"", path, cause);
    ck_assert_msg(error.code == code && strstr(error.message, path) == error.message &&
                      strstr(error.message, cause),
                  "wanted %d \"%s\", got %d \"%s\"", code, cause, error.code, error.message);
    ck_assert_uint_eq(scene->live_nodes, 1);
    ck_assert_uint_eq(scene->meshes.count + scene->materials.count + scene->warnings.count, 0);
}

static bool try_to_load(clv_context *context, void *path, clv_error *error)
{
    clv_scene *scene = clv_scene_create(context, error);
    bool ok = scene && clv_scene_load(scene, CLV_ROOT, path, NULL, error) != CLV_NONE;
    clv_scene_destroy(scene);
    return ok;
}

static bool try_copy(const char *path, const void *bytes, size_t size, clv_error *error)
{
    char name[32];
    snprintf(name, sizeof name, "copy%s", strrchr(path, '.'));
    remove(test_path(name)); // Some file systems wait for the disk when a file is overwritten.
    return try_to_load(test_context(), (void *)test_write(name, bytes, size), error);
}

void assert_every_cut_refused(const char *path, size_t spare)
{
    load(path);
    test_bytes file = test_read(path);
    for (size_t size = 0; size + spare < file.size; size++) {
        clv_error error = {0};
        ck_assert_msg(!try_copy(path, file.data, size, &error) && error.code == CLV_ERROR_FORMAT,
                      "cut to %zu of %zu bytes: \"%s\"", size, file.size, error.message);
    }
}

void assert_survives_lack_of_memory(const char *path)
{
    test_fail_each_allocation(try_to_load, (void *)path);
}

void assert_survives_damage(const char *path)
{
    static const char likely[] = "0123456789 -./\n";
    test_bytes file = test_read(path);
    uint64_t seed = 1;
    int refused = 0;
    for (int round = 0; round < 400; round++) {
        char *at = file.data + test_random(&seed) % file.size, was = *at;
        *at = (char)(round % 2 ? test_random(&seed)
                               : (uint64_t)likely[test_random(&seed) % (sizeof likely - 1)]);
        clv_error error = {0};
        if (!try_copy(path, file.data, file.size, &error)) {
            ck_assert(error.code != CLV_OK && error.code != CLV_ERROR_MEMORY);
            ck_assert(strlen(error.message) > 10 && !strchr(error.message, '\n'));
            refused++;
        }
        *at = was;
    }
    ck_assert_int_gt(refused, 0);
}

static bool is_near(clv_vec3 a, clv_vec3 b)
{
    return clv_length(clv_sub(a, b)) < 2e-3;
}

corner corner_at(model m, clv_vec3 at)
{
    for (size_t i = 0; i < m.count; i++)
        for (int k = 0; k < m.pieces[i].size; k++)
            if (is_near(m.pieces[i].corners[k].at, at))
                return m.pieces[i].corners[k];
    ck_abort_msg("no corner at (%g, %g, %g)", at.x, at.y, at.z);
}

clv_vec3 facing_area(model m)
{
    clv_vec3 sum = {0};
    for (size_t i = 0; i < m.count; i++) {
        const corner *c = m.pieces[i].corners;
        if (m.pieces[i].size == 3)
            sum = clv_add(sum, clv_cross(clv_sub(c[1].at, c[0].at), clv_sub(c[2].at, c[0].at)));
    }
    return clv_scale(sum, 0.5);
}

double volume_of(model m)
{
    double sum = 0;
    for (size_t i = 0; i < m.count; i++) {
        const corner *c = m.pieces[i].corners;
        sum += clv_dot(c[0].at, clv_cross(c[1].at, c[2].at)) / 6;
    }
    return sum;
}

void assert_near(clv_vec3 actual, clv_vec3 expected)
{
    ck_assert_msg(is_near(actual, expected), "(%g, %g, %g) is not (%g, %g, %g)", actual.x, actual.y,
                  actual.z, expected.x, expected.y, expected.z);
}

void assert_uv(clv_uv actual, double u, double v)
{
    assert_near(XYZ(actual.u, actual.v, 0), XYZ(u, v, 0));
}

void assert_color(clv_color actual, double r, double g, double b, double a)
{
    assert_near(XYZ(actual.r, actual.g, actual.b), XYZ(r, g, b));
    ck_assert_double_eq_tol(actual.a, a, 2e-3);
}

void assert_same_geometry(model a, model b)
{
    ck_assert_uint_eq(a.count, b.count);
    ck_assert_uint_gt(a.count, 0);
    for (size_t i = 0; i < a.count; i++) {
        ck_assert_int_eq(a.pieces[i].size, b.pieces[i].size);
        for (int k = 0; k < a.pieces[i].size; k++) {
            corner mine = a.pieces[i].corners[k], theirs = b.pieces[i].corners[k];
            ck_assert(clv_length(clv_sub(mine.at, theirs.at)) == 0);
            ck_assert_uint_eq(mine.color, theirs.color);
            assert_near(mine.normal, theirs.normal);
            assert_uv(mine.uvs[0], theirs.uvs[0].u, theirs.uvs[0].v);
        }
    }
}

const clv_texture *texture_of(model m, clv_sampler sampler)
{
    ck_assert_uint_lt(sampler.texture, m.scene->textures.count);
    return clv_scene_texture(m.scene, sampler.texture);
}

const char *write_png(const char *name, const uint32_t *pixels, int width)
{
    clv_image image = {(uint8_t *)pixels, width, 1, (ptrdiff_t)width * 4, CLV_RGBA};
    assert_ok(clv_png_save(test_context(), &image, test_path(name), &test_error));
    return test_path(name);
}

const char *make_folder(const char *name)
{
    ck_assert_int_eq(mkdir(test_path(name), 0700), 0);
    return test_path(name);
}

void put_bytes(test_bytes *file, const void *bytes, size_t size)
{
    clv_writer writer = test_writer(file);
    assert_ok(writer.write(writer.user, bytes, size, &test_error));
}

void put_text(test_bytes *file, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    ck_assert_int_ge(length, 0);
    put_bytes(file, text, (size_t)length);
    free(text);
}

const char *save(const char *name, test_bytes file)
{
    return test_write(name, file.data, file.size);
}
