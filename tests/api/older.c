#include "api/older.h"

#include <stddef.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct clv_scene clv_scene;
typedef struct clv_error clv_error;

typedef struct {
    size_t struct_size;
    const char *name;
    float color[4];
} clv_material;

typedef struct {
    size_t struct_size;
    double up[3];
} clv_settings;

typedef struct {
    size_t struct_size;
    const char *name;
    double transform[3][4];
} clv_node;

typedef struct {
    size_t struct_size;
    const char *name;
    int type;
    uint32_t node;
    double position[3];
} clv_light;

typedef struct {
    size_t struct_size;
    const char *name;
    double eye[3], target[3];
} clv_camera;

typedef struct {
    size_t struct_size;
    const char *name;
    struct {
        int order, sort;
        void *compare, *user;
    } opaque;
} clv_layer;

typedef struct {
    size_t struct_size;
    int width, height, samples, shade;
    double time;
    const clv_camera *camera;
} clv_view;

typedef struct {
    size_t struct_size;
    double capture_ms, draw_ms;
    uint64_t items;
} clv_stats;

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them.
#define DECLARE_THING(type)                                                                        \
    type *type##_init(type *thing, size_t size);                                                   \
    bool type##_get(const clv_scene *scene, uint32_t id, type *thing);                             \
    bool type##_set(clv_scene *scene, uint32_t id, const type *thing, clv_error *error)
// NOLINTEND(bugprone-macro-parentheses)

DECLARE_THING(clv_material);
DECLARE_THING(clv_node);
DECLARE_THING(clv_light);
DECLARE_THING(clv_camera);
uint32_t clv_material_add(clv_scene *scene, const clv_material *material, clv_error *error);
clv_settings *clv_settings_init(clv_settings *settings, size_t size);
bool clv_settings_get(const clv_scene *scene, clv_settings *settings);
bool clv_settings_set(clv_scene *scene, const clv_settings *settings, clv_error *error);
clv_layer *clv_layer_init(clv_layer *layer, size_t size);
bool clv_layer_get(const clv_scene *scene, uint32_t id, clv_layer *layer);
uint32_t clv_layer_define(clv_scene *scene, const clv_layer *layer, clv_error *error);
clv_view *clv_view_init(clv_view *view, size_t size, size_t immediate_size);
clv_stats *clv_stats_init(clv_stats *stats, size_t size);
bool clv_render(struct clv_renderer *renderer, const clv_scene *scene, const clv_view *view,
                const struct clv_image *target, clv_stats *stats, clv_error *error);

// It lasts as long as the test's process.
static void *before_guard_page(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0)
        abort();
    return pages + page - size;
}

#define NEW(type, ...) type##_init(before_guard_page(sizeof(type)), sizeof(type), ##__VA_ARGS__)

uint32_t older_add_material(clv_scene *scene)
{
    clv_material *material = NEW(clv_material);
    material->color[0] = material->color[2] = 0;
    return clv_material_add(scene, material, NULL);
}

bool older_make_material_green(clv_scene *scene, uint32_t id)
{
    clv_material *material = NEW(clv_material);
    bool found = clv_material_get(scene, id, material);
    material->color[0] = material->color[2] = 0;
    return found && clv_material_set(scene, id, material, NULL);
}

bool older_turn_up_to_z(clv_scene *scene)
{
    clv_settings *settings = NEW(clv_settings);
    bool found = clv_settings_get(scene, settings);
    settings->up[1] = 0;
    settings->up[2] = 1;
    return found && clv_settings_set(scene, settings, NULL);
}

bool older_move_node_to_x_7(clv_scene *scene, uint32_t id)
{
    clv_node *node = NEW(clv_node);
    bool found = clv_node_get(scene, id, node);
    node->transform[0][3] = 7;
    return found && clv_node_set(scene, id, node, NULL);
}

bool older_move_light_to_x_7(clv_scene *scene, uint32_t id)
{
    clv_light *light = NEW(clv_light);
    bool found = clv_light_get(scene, id, light);
    light->position[0] = 7;
    return found && clv_light_set(scene, id, light, NULL);
}

bool older_move_camera_to_x_7(clv_scene *scene, uint32_t id)
{
    clv_camera *camera = NEW(clv_camera);
    bool found = clv_camera_get(scene, id, camera);
    camera->eye[0] = 7;
    return found && clv_camera_set(scene, id, camera, NULL);
}

bool older_give_layer_order_7(clv_scene *scene, uint32_t id)
{
    clv_layer *layer = NEW(clv_layer);
    bool found = clv_layer_get(scene, id, layer);
    layer->opaque.order = 7;
    return found && clv_layer_define(scene, layer, NULL) == id;
}

int older_render(struct clv_renderer *renderer, const clv_scene *scene,
                 const struct clv_image *target)
{
    enum { UNLIT = 2 };
    clv_camera *camera = NEW(clv_camera);
    camera->eye[2] = 5;
    clv_view *view = NEW(clv_view, 0);
    view->samples = 1;
    view->shade = UNLIT;
    view->camera = camera;
    clv_stats *stats = NEW(clv_stats);
    return clv_render(renderer, scene, view, target, stats, NULL) ? (int)stats->items : -1;
}
