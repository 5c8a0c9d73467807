// A program that was compiled when the structs were smaller. It sees none of cleave's headers, so
// its structs are also a record of layouts that may never change. Each struct that it passes ends
// where readable memory does.
#ifndef CLV_TESTS_API_OLDER_H
#define CLV_TESTS_API_OLDER_H

#include <stdbool.h>
#include <stdint.h>

struct clv_scene;
struct clv_renderer;
struct clv_image;

// Adds a green material that knows nothing after `color`.
uint32_t older_add_material(struct clv_scene *scene);

// Each gets a thing, changes one field that it knows, and sets it.
bool older_make_material_green(struct clv_scene *scene, uint32_t id);
bool older_turn_up_to_z(struct clv_scene *scene);
bool older_move_node_to_x_7(struct clv_scene *scene, uint32_t id);
bool older_move_light_to_x_7(struct clv_scene *scene, uint32_t id);
bool older_move_camera_to_x_7(struct clv_scene *scene, uint32_t id);
bool older_give_layer_order_7(struct clv_scene *scene, uint32_t id);

// Draws with one sample, unlit, from (0, 0, 5). Returns the count of items, or -1.
int older_render(struct clv_renderer *renderer, const struct clv_scene *scene,
                 const struct clv_image *target);

#endif
