// Immediates draw what meshes of the same vertices do.
#include "support/edit.h"
#include "support/picture.h"
#include "support/test.h"

#include <math.h>

static const clv_vec3 corners[] = {{-1, -1, 0.5}, {1, -1, -0.5}, {1, 1, -0.5},
                                   {-1, -1, 0.5}, {1, 1, -0.5},  {-1, 1, 0.5}};
static const float uvs[] = {0, 1, 2, 1, 2, 0, 0, 1, 2, 0, 0, 0};

static stage *glass_and_a_chequer(void)
{
    stage *s = test_stage();
    stage_color(s, BLUE(0.5F));
    stage_square(s, stage_place(1.5, XYZ(0, 0, 0), XYZ(0, 0, 0)));
    clv_texture_id texture = stage_chequer(s, 2, 4, RED(1), GREEN(0.5F));
    EDIT_MATERIAL(s, stage_color(s, (clv_color){1, 1, 1, 1}), it.texture.texture = texture);
    return s;
}

LOOP_TEST(a_textured_immediate_of_the_world_is_in_exact_order_with_it, CLV_SPRITES + 1)
{
    stage *s = glass_and_a_chequer();
    stage_compile(s, 0);
    clv_immediate immediate = {.positions = corners,
                               .uvs = uvs,
                               .vertex_count = 6,
                               .topology = _i,
                               .material = s->material,
                               .width = _i == CLV_SPRITES ? 0.5F : 5,
                               .sprite_size = {0.75F, 0},
                               .layers = LAYER(CLV_LAYER_WORLD)};
    clv_camera camera = stage_camera(XYZ(0.3, 0.2, 4), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    view.immediates = &immediate;
    view.immediate_count = 1;
    clv_image drawn = test_render(s->scene, &view);
    immediate.layers = 0;
    ck_assert(pictures_differ(drawn, test_render(s->scene, &view)));

    float positions[18];
    for (size_t i = 0; i < 6; i++)
        memcpy(positions + 3 * i,
               (float[]){(float)corners[i].x, (float)corners[i].y, (float)corners[i].z},
               3 * sizeof(float));
    clv_mesh_def def = clv_mesh_def_default();
    def.topology = _i;
    def.vertex_count = 6;
    def.positions = positions;
    def.uvs = uvs;
    EDIT_NODE(s, stage_mesh(s, &def, stage_at(XYZ(0, 0, 0))), it.width = 5,
              it.sprite_size[0] = 0.75F, it.sprite_size[1] = 0.5F);
    stage_compile_without_trees(s);
    view.immediate_count = 0;
    assert_same_picture(test_render(s->scene, &view), drawn, "a mesh and an immediate");
}
END_TEST

TEST(an_immediate_with_bad_values_is_refused)
{
    stage *s = test_stage();
    const clv_immediate bad[] = {
        {corners, .vertex_count = 1, .topology = CLV_POINTS, .uvs = (const float[]){0, NAN}},
        {corners, .vertex_count = 1, .topology = CLV_SPRITES, .sprite_size = {1, -1}},
        {corners, .vertex_count = 3, .layers = LAYER(40)}};
    const char *const causes[] = {"uvs", "height", "layer 40"};
    clv_frame *frame = clv_frame_create(s->context, NULL);
    clv_view view = clv_view_default();
    view.immediate_count = 1;
    for (int i = 0; i < 3; i++) {
        clv_immediate plain = bad[i];
        plain.material = CLV_NONE;
        view.immediates = &plain;
        assert_fails(clv_frame_capture(frame, s->scene, &view, &test_error), CLV_ERROR_ARGUMENT,
                     causes[i]);
    }
    clv_frame_destroy(frame);
}
