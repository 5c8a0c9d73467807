// Loading from memory, with a callback for the files that an input names.
#include "import/kit.h"
#include "import/memory_files.h"
#include "support/allocator.h"
#include "support/picture.h"

#include <stdio.h>
#include <sys/stat.h>

#define SHELF "shelf/"

// Serves a folder under a name that the disk does not have.
typedef struct shelf {
    const char *folder;
    test_bytes asked; // Each path between bars.
} shelf;

static const void *serve(void *user, const char *path, size_t *size)
{
    shelf *own = user;
    char entry[512], real[512];
    snprintf(entry, sizeof entry, "|%s|", path);
    ck_assert_msg(!own->asked.data || !strstr(own->asked.data, entry), "%s twice", path);
    put_text(&own->asked, "%s", entry);
    if (strncmp(path, SHELF, strlen(SHELF)) != 0)
        return NULL;
    snprintf(real, sizeof real, "%s/%s", own->folder, path + strlen(SHELF));
    struct stat status;
    if (stat(real, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    test_bytes file = test_read(real);
    *size = file.size;
    return file.data;
}

static clv_node_id load_from(shelf *from, clv_scene *scene, const char *name, clv_error *error)
{
    char path[512];
    snprintf(path, sizeof path, "%s/%s", from->folder, name);
    test_bytes file = test_read(path);
    clv_load_def def = clv_load_def_default();
    def.read_file = serve;
    def.user = from;
    snprintf(path, sizeof path, SHELF "%s", name);
    return clv_scene_load_memory(scene, CLV_ROOT, path, file.data, file.size, &def, error);
}

static void assert_loads_as_from_disk(const char *folder, const char *name)
{
    stage *stages[2] = {test_stage(), test_stage()};
    char path[512];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    assert_ok(clv_scene_load(stages[0]->scene, CLV_ROOT, path, NULL, &test_error) != CLV_NONE);
    assert_ok(load_from(&(shelf){.folder = folder}, stages[1]->scene, name, &test_error) !=
              CLV_NONE);
    ck_assert_pstr_eq(clv_scene_name(stages[1]->scene, CLV_WARNINGS, 0), NULL);
    ck_assert_uint_eq(stages[0]->scene->textures.count, stages[1]->scene->textures.count);
    clv_view view = stage_view(NULL);
    for (int i = 0; i < 2; i++)
        stage_compile_without_trees(stages[i]);
    assert_same_picture(test_render(stages[0]->scene, &view), test_render(stages[1]->scene, &view),
                        name);
}

static const char *const samples[] = {"machine.json", "waterfall.json", "atrium.map", "walker.glb"};

LOOP_TEST(a_sample_loads_from_memory_as_from_the_disk, COUNT(samples))
{
    assert_loads_as_from_disk("maps", samples[_i]);
}
END_TEST

static void write_model(const char *texture)
{
    make_folder("model");
    make_folder("textures");
    write_png("textures/red.png", (const uint32_t[]){0xFF0000FF}, 1);
    write_png("secret.png", (const uint32_t[]){0xFF00FF00}, 1);
    char text[512];
    snprintf(text, sizeof text, "newmtl m\nmap_Kd %s\n", texture);
    test_write_text("model/a.mtl", text);
    test_write_text("model/a.obj",
                    "mtllib ./a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    snprintf(text, sizeof text,
             "AC3Db\nMATERIAL \"m\" rgb 1 1 1 amb 1 1 1 emis 0 0 0 spec 0 0 0 shi 1 trans 0\n"
             "OBJECT world\nkids 1\nOBJECT poly\ntexture \"%s\"\nnumvert 3\n0 0 0\n1 0 0\n0 1 0\n"
             "numsurf 1\nSURF 0x20\nmat 0\nrefs 3\n0 0 0\n1 1 0\n2 0 1\nkids 0\n",
             texture);
    test_write_text("model/a.ac", text);
}

LOOP_TEST(a_model_finds_its_files_through_the_callback, 2)
{
    write_model("..\\textures\\red.png");
    assert_loads_as_from_disk(test_path(""), _i ? "model/a.ac" : "model/a.obj");
}
END_TEST

LOOP_TEST(the_callback_hears_of_nothing_outside_the_models_folders, 2)
{
    write_model(_i ? "../secret.png" : test_path("secret.png"));
    shelf from = {.folder = test_path("")};
    clv_scene *scene = new_scene();
    assert_ok(load_from(&from, scene, "model/a.obj", &test_error) != CLV_NONE);
    ck_assert_uint_eq(scene->textures.count, 0);
    ck_assert_ptr_nonnull(strstr(clv_scene_name(scene, CLV_WARNINGS, 0), "leads outside"));
    for (const char *at = from.asked.data; *at; at = strchr(at + 1, '|') + 1)
        ck_assert_msg(strstr(at, "|" SHELF "model/") == at, "%s", at);
}
END_TEST

LOOP_TEST(nothing_is_read_from_the_disk, 2)
{
    write_model("../textures/red.png");
    test_write_text("model/a.json", "{\"nodes\": [{\"model\": \"a.obj\"}]}");
    const char *path = test_path(_i ? "model/a.json" : "model/a.obj");
    test_bytes file = test_read(path);
    clv_scene *scene = new_scene();
    clv_node_id node =
        clv_scene_load_memory(scene, CLV_ROOT, path, file.data, file.size, NULL, &test_error);
    ck_assert_int_eq(node == CLV_NONE, _i);
    const char *message = _i ? test_error.message : clv_scene_name(scene, CLV_WARNINGS, 0);
    ck_assert_msg(strstr(message, "has no read_file"), "%s", message);
}
END_TEST

TEST(a_bad_load_from_memory_is_a_clear_error)
{
    clv_scene *scene = new_scene();
    test_write_text("a.json", "{\"nodes\": [{\"model\": \"b.json\"}]}");
    test_write_text("b.json", "{\"nodes\": [{\"model\": \"x/../a.json\"}]}");
    assert_fails(load_from(&(shelf){.folder = test_path("")}, scene, "a.json", &test_error) !=
                     CLV_NONE,
                 CLV_ERROR_FORMAT, "includes itself");
    assert_fails(clv_scene_load_memory(scene, CLV_ROOT, NULL, "v", 1, NULL, &test_error) !=
                     CLV_NONE,
                 CLV_ERROR_ARGUMENT, "a name");
    assert_fails(clv_scene_load_memory(scene, CLV_ROOT, "a.obj", NULL, 0, NULL, &test_error) !=
                     CLV_NONE,
                 CLV_ERROR_FORMAT, "a.obj: the file is empty");
}

TEST(a_path_has_one_spelling)
{
    static const char *const pairs[][2] = {{"a/./b//c.png", "a/b/c.png"},
                                           {"a\\..\\b", "b"},
                                           {"../a/../../b", "../../b"},
                                           {"/a/../b", "/b"},
                                           {"a/..", ""},
                                           {"..a/b.", "..a/b."}};
    for (int i = 0; i < COUNT(pairs); i++) {
        clv_path plain;
        clv_memory_path(pairs[i][0], false, &plain);
        ck_assert_str_eq(plain.text, pairs[i][1]);
    }
}

static bool load_whole_model(clv_context *context, void *data, clv_error *error)
{
    clv_scene *scene = clv_scene_create(context, error);
    bool ok = scene && load_from(&(shelf){.folder = data}, scene, "model/a.obj", error) != CLV_NONE;
    ck_assert(!ok || scene->textures.count == 1);
    clv_scene_destroy(scene);
    return ok;
}

TEST(a_load_from_memory_survives_the_failure_of_any_allocation)
{
    write_model("../textures/red.png");
    ck_assert_uint_gt(test_fail_each_allocation(load_whole_model, (void *)test_path("")), 30);
}

TEST(an_image_loads_from_memory)
{
    test_bytes file = test_read(write_png("a.png", (const uint32_t[]){0x80332211, 0xFF0000FF}, 2));
    clv_image image;
    assert_ok(clv_image_load_memory(test_context(), file.data, file.size, &image, &test_error));
    ck_assert_int_eq(image.width, 2);
    ck_assert_uint_eq(clv_image_rgba(&image, 0, 0), 0x80332211);
    clv_image_free(test_context(), &image);
    assert_fails(clv_image_load_memory(test_context(), file.data, 40, &image, &test_error),
                 CLV_ERROR_FORMAT, "");
    ck_assert_ptr_null(image.pixels);
}
