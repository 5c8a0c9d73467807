#include "support/scenes/gallery.h"

#include "support/scenes/cases.h"
#include "support/scenes/characters.h"

// What is left at zero is lit, with four samples a pixel, from the usual eye.
typedef struct recipe {
    const char *name;
    void (*build)(stage *s);
    clv_vec3 eye;
    double ortho, near_distance;
    float opacity;
    int samples;
    clv_shade shade;
    clv_filter filter;
    clv_cull cull;
    clv_sort sort;
    clv_edges edges;
    bool clear_background, ground_shadow;
} recipe;

static void jumble(stage *s)
{
    uint64_t seed = 7;
    random_loose(s, &seed, CLV_POLYGONS, 60, 1.6);
    random_shapes(s, &seed, 4);
    random_containers(s, &seed, 4);
}

static void loose_things(stage *s)
{
    uint64_t seed = 3;
    case_three_planes(s);
    for (clv_topology topology = CLV_LINES; topology <= CLV_SPRITES; topology++)
        random_loose(s, &seed, topology, 16, topology == CLV_LINES ? 2 : 0.6);
}

#define UNLIT .shade = CLV_SHADE_UNLIT

static const recipe recipes[] = {
    {"three-planes", case_three_planes, UNLIT},
    {"cycle", case_cycle, {0, 0, 7}, UNLIT},
    {"coplanar", case_coplanar, {1, 1, 4}, UNLIT},
    {"cards", case_cards, UNLIT},
    {"vertex-alpha", case_vertex_alpha, UNLIT},
    {"ring", case_ring, .shade = CLV_SHADE_HEADLIGHT},
    {"loose", loose_things, UNLIT},
    {"containers", case_nested_containers, .shade = CLV_SHADE_HEADLIGHT},
    {"waterfall", case_waterfall, UNLIT},
    {"worms", case_worms, .shade = CLV_SHADE_HEADLIGHT},
    {"jumble", jumble, .samples = 1},
    {"jumble-inside", jumble, {0.4, 0.5, 1.6}, .opacity = 0.3F},

    {"aa-1", case_crossing, .samples = 1, UNLIT},
    {"aa-4", case_crossing, .samples = 4, UNLIT},
    {"aa-16", case_crossing, .samples = 16, UNLIT},
    {"orthographic", look_still_life, .ortho = 3},
    {"near-plane", look_still_life, .near_distance = 4.3},
    {"cull-back", look_still_life, .near_distance = 4.3, .cull = CLV_CULL_BACK},
    {"clear-background", case_vertex_alpha, .clear_background = true},
    {"x-ray", look_still_life, .opacity = 0.4F, .shade = CLV_SHADE_HEADLIGHT},
    {"outlines", look_still_life, .edges = CLV_EDGES_CREASE},

    {"studio", look_still_life, .shade = CLV_SHADE_LIT},
    {"finishes", look_finishes, .eye = {0, 0, 5}},
    {"finishes-outdoors", look_finishes_outdoors, .eye = {0, 0, 5}},
    {"shadows", look_shadows, .samples = 1, .clear_background = true, .ground_shadow = true},
    {"lamps", look_lamps, .shade = CLV_SHADE_LIT},
    {"filter-nearest", look_floor, .filter = CLV_FILTER_NEAREST, UNLIT},
    {"filter-linear", look_floor, .filter = CLV_FILTER_LINEAR, UNLIT},
    {"filter-trilinear", look_floor, .filter = CLV_FILTER_TRILINEAR, UNLIT},
    {"wraps", look_wraps, {0, 0, 5}, UNLIT},
    {"materials", look_materials, .eye = {0, 0, 5}},
    {"lightmaps", look_lightmaps, .eye = {0, 0, 5}},
    {"level", look_level, .eye = {0, 0, 5}},
    {"blends", look_blends, {0, 0, 5}, UNLIT},
    {"layers", look_layers, .shade = CLV_SHADE_HEADLIGHT},
    {"cameras", look_cameras, .shade = CLV_SHADE_HEADLIGHT},

    {"sort-normal", case_waterfall, .sort = CLV_SORT_NORMAL, UNLIT},
    {"sort-centroid", case_three_planes, .sort = CLV_SORT_CENTROID, UNLIT},
    {"sort-per-pixel", jumble, .sort = CLV_SORT_PER_PIXEL},
    {"shade-fragments", look_still_life, .shade = CLV_SHADE_FRAGMENTS},
    {"shade-order", look_still_life, .shade = CLV_SHADE_ORDER},
    {"shade-overdraw", look_still_life, .shade = CLV_SHADE_OVERDRAW},
};

int gallery_size(void)
{
    return sizeof recipes / sizeof *recipes;
}

void gallery_build_treeless(int index, stage *s, exhibit *shown)
{
    const recipe *how = &recipes[index];
    how->build(s);
    stage_compile_without_trees(s);

    *shown = (exhibit){.name = how->name, .stage = s};
    shown->camera = stage_camera(how->eye.z != 0 ? how->eye : XYZ(2.1, 1.9, 3.5), XYZ(0, 0, 0));
    shown->camera.ortho = how->ortho;
    if (how->near_distance > 0)
        shown->camera.near_distance = how->near_distance;

    clv_view *view = &shown->view;
    *view = stage_view(clv_scene_count(s->scene, CLV_CAMERAS) ? NULL : &shown->camera);
    // Several tiles each way, and a multiple of no tile's or vector's size.
    view->width = 203;
    view->height = 151;
    view->time = 0.4;
    view->samples = how->samples ? how->samples : 4;
    view->opacity = how->opacity > 0 ? how->opacity : -1;
    view->background = how->clear_background ? &shown->background : NULL;
    view->shade = how->shade;
    view->ground_shadow = how->ground_shadow;
    view->filter = how->filter;
    view->cull = how->cull;
    view->sort = how->sort;
    view->outline.edges = how->edges;
}

void gallery_build(int index, stage *s, exhibit *shown)
{
    gallery_build_treeless(index, s, shown);
    stage_compile(s, 0);
}
