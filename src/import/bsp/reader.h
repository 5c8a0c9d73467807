// Reading a compiled level: the state that its own passes share. The rest are those of a .map.
//
//     file -> entities -> polygons, each with a chart of light -> lightmap -> nodes, cameras
#ifndef CLV_IMPORT_BSP_READER_H
#define CLV_IMPORT_BSP_READER_H

#include "import/bsp/file.h"
#include "scene/light_grid.h"

typedef enum clv_chart_source {
    CLV_CHART_SAMPLES, // One rectangle of them for each of a face's styles.
    CLV_CHART_PAGE,    // One of Quake 3's.
    CLV_CHART_CORNERS, // 2 x 2 texels, which spread the light of a triangle's vertices over it.
} clv_chart_source;

// What fills one rectangle of the lightmap.
typedef struct clv_bsp_chart {
    clv_chart_source source;
    const uint8_t *samples;
    const uint8_t *styles;
    int sample_bytes; // 1 for grey, and else red, green and blue come first.
    uint8_t corners[4][3];
} clv_bsp_chart;

// One of Quake 3's lightmaps.
typedef struct clv_bsp_page {
    uint32_t chart;  // CLV_NONE if the level lacks it.
    clv_image image; // If it is a file of its own.
    bool was_sought;
} clv_bsp_page;

typedef struct clv_bsp_reader {
    clv_map map;
    clv_bsp_file file;
    bool has_nameless_textures;

    // Where the light lies. A face's offset counts `offset_scale` bytes of `samples`.
    clv_bytes lit_file;
    clv_bsp_lump samples, projections, shifts;
    int sample_bytes, offset_scale;
    uint32_t faces_with_bad_light;
    CLV_ARRAY(clv_bsp_page) pages;

    // Until the lightmap is made, the `chart` of a vertex is in the texels of its polygon's.
    CLV_ARRAY(clv_bsp_chart) charts;
    CLV_ARRAY(clv_atlas_rect) rects;                 // By chart.
    CLV_ARRAY(uint32_t) polygon_charts;              // CLV_NONE for one that is not lit.
    uint64_t chart_area, sampled_area, patch_points; // So far.
    uint32_t flat_charts[2]; // Dark and evenly lit, or CLV_NONE until they are needed.
} clv_bsp_reader;

// reader.c: CLV_NONE unless the entity has brushes.
uint32_t clv_bsp_model_of(const clv_bsp_reader *self, uint32_t entity);

// volumes.c
bool clv_bsp_add_volumes(clv_bsp_reader *reader);

// Whether the tree of a model, before Quake 3, has nothing solid at a point of its own.
bool clv_bsp_is_open(clv_bsp_reader *reader, const clv_bsp_model *model, clv_vec3 point);

// spawn.c: hides and moves a brush entity as its game does at the start.
void clv_bsp_spawn(clv_bsp_reader *reader, uint32_t entity, const clv_bsp_model *model);

// faces.c
bool clv_bsp_add_face(clv_bsp_reader *reader, uint32_t entity, const clv_bsp_model *model,
                      uint32_t face);

// Fails with the message of the limit that clv_bsp_most_corners() sets.
bool clv_bsp_refuse_repeats(const clv_bsp_reader *reader);

// lightmap.c
bool clv_bsp_open_light(clv_bsp_reader *reader);
bool clv_bsp_make_lightmap(clv_bsp_reader *reader);
void clv_bsp_free_light(clv_bsp_reader *reader);

// Quake 3's. It has no points unless it fits the world. Free them.
bool clv_bsp_read_light_grid(clv_bsp_reader *reader, clv_light_grid *grid);

// Whether a face of the earlier games has light of its own.
bool clv_bsp_has_samples(const clv_bsp_reader *reader, uint32_t face);

// These add a chart. This one also places the corners of a face of the earlier games in it.
bool clv_bsp_chart_of_face(clv_bsp_reader *reader, uint32_t face, clv_map_vertex *corners,
                           uint32_t count, uint32_t *chart);

// Gives CLV_NONE for a page that the level lacks.
bool clv_bsp_chart_of_page(clv_bsp_reader *reader, uint32_t page, uint32_t *chart);

bool clv_bsp_chart_of_triangle(clv_bsp_reader *reader, const clv_vec3 lights[3],
                               clv_map_vertex corners[3], uint32_t *chart);

#endif
