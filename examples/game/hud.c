// The head-up display: the gems found and the time, in a texture that is replaced in each frame.
#include "game.h"

#include <stdio.h>
#include <string.h>

enum { LETTERS = 10, WIDTH = 4 * LETTERS + 3, HEIGHT = 9 };

// Each is 3 x 5 texels. An octal digit is a row.
static const char letters[] = " *:/0123456789";
static const unsigned glyphs[] = {000000, 027720, 002020, 011244, 075557, 026227, 071747,
                                  071317, 055711, 074717, 074757, 071111, 075757, 075717};

static clv_image paint_panel(const game *self)
{
    static uint8_t texels[HEIGHT][WIDTH][4];
    static const uint8_t shade[4] = {20, 16, 30, 150}, white[4] = {255, 255, 255, 255},
                         gold[4] = {255, 205, 60, 255};
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        memcpy(texels[i / WIDTH][i % WIDTH], shade, 4);
    char text[64];
    int seconds = (int)self->play_time;
    snprintf(text, sizeof text, "*%d/%d %2d:%02d", self->gems_taken, self->gem_count,
             seconds / 60 % 100, seconds % 60);
    for (int i = 0; i < LETTERS; i++) {
        unsigned glyph = glyphs[strchr(letters, text[i]) - letters];
        for (int bit = 0; bit < 15; bit++)
            if (glyph >> (14 - bit) & 1)
                memcpy(texels[2 + bit / 3][2 + 4 * i + bit % 3],
                       i == 0 || game_is_won(self) ? gold : white, 4);
    }
    return (clv_image){texels[0][0], WIDTH, HEIGHT, sizeof texels[0], CLV_RGBA};
}

// A `screen` node is placed in pixels, from the top left.
bool hud_start(game *self)
{
    static const float positions[] = {0, 0, 0, 0, 1, 0, 1, 1, 0, 1, 0, 0};
    static const float uvs[] = {0, 0, 0, 1, 1, 1, 1, 0};
    static const uint32_t corners = 4;
    clv_mesh_def square = clv_mesh_def_default();
    square.positions = positions;
    square.uvs = uvs;
    square.vertex_count = corners;
    square.face_sizes = &corners;
    square.face_count = 1;
    clv_image image = paint_panel(self);
    self->panel = clv_texture_add(self->scene, "panel", &image, &self->error);
    clv_material paint = clv_material_default();
    paint.texture.texture = self->panel;
    paint.texture.filter = CLV_FILTER_NEAREST;
    clv_node node = clv_node_default();
    node.screen = true;
    node.transform = clv_affine_place((clv_vec3){2 * WIDTH, 2 * HEIGHT, 1}, (clv_vec3){0, 0, 0},
                                      (clv_vec3){6, 6, 0});
    node.mesh = clv_mesh_add(self->scene, &square, &self->error);
    node.material = clv_material_add(self->scene, &paint, &self->error);
    return self->panel != CLV_NONE && node.mesh != CLV_NONE && node.material != CLV_NONE &&
           clv_node_add(self->scene, CLV_ROOT, &node, &self->error) != CLV_NONE;
}

bool hud_step(game *self)
{
    clv_image image = paint_panel(self);
    return clv_texture_update(self->scene, self->panel, &image, &self->error);
}
