// Gathering the light of a compiled level into one lightmap.
#include "base/image.h"
#include "import/bsp/reader.h"
#include "import/image/decode.h"

#include <stdio.h>

enum { USUAL_SHIFT = 4, LIT_HEADER_BYTES = 8, MOST_PAGES = 4096, FULL_LIGHT = 128 };

// Of a style's normal letter, out of 256. Quake and Half-Life count 22 for each letter past 'a'.
enum { QUAKE_NORMAL_GAIN = 12 * 22 };

// A face's entry in the BSPX lump DECOUPLED_LM.
typedef struct decoupled_light {
    uint16_t size[2];
    int32_t offset;
    float axes[2][4]; // From a point to texels.
} decoupled_light;

// Sources ----------------------------------------------------------------------------------------

// The level's path in its game, or its file's name, with no extension.
static void stem_of(const clv_load *load, clv_path *stem)
{
    const char *name = load->member ? load->member : clv_path_base(load->path);
    const char *extension = clv_path_extension(name);
    snprintf(stem->text, sizeof stem->text, "%.*s",
             (int)(strlen(name) - strlen(extension) - !!*extension), name);
}

// Finds a file whose name is the level's with another ending, beside it.
static bool find_companion(clv_bsp_reader *reader, const char *const *endings, clv_path *found)
{
    clv_load *load = reader->map.load;
    clv_path stem, folder;
    stem_of(load, &stem);
    clv_path_folder(load->file_path, &folder);
    if (!load->member)
        return clv_game_find_in_folder(load, folder.text, stem.text, endings, found);
    return clv_game_find(load, &reader->map.library.game, stem.text, endings, found);
}

static const char *fault_of_lit_file(const clv_bsp_reader *reader)
{
    clv_bytes file = reader->lit_file;
    size_t samples = reader->file.lighting.size;
    if (file.size < LIT_HEADER_BYTES || memcmp(file.bytes, "QLIT\1\0\0", LIT_HEADER_BYTES) != 0)
        return "it is no .lit file of version 1";
    return samples && file.size != LIT_HEADER_BYTES + 3 * samples
               ? "it was made for another build of the level"
               : NULL;
}

static bool read_lit_file(clv_bsp_reader *reader, clv_bsp_lump *colors)
{
    clv_load *load = reader->map.load;
    clv_path path;
    if (!find_companion(reader, (const char *[]){".lit", NULL}, &path))
        return false;
    if (!*path.text)
        return true;
    bool is_read = clv_load_read(load, path.text, &reader->lit_file);
    clv_error cause = *load->error;
    const char *fault = is_read ? fault_of_lit_file(reader) : cause.message;
    if (fault)
        return (is_read || cause.code != CLV_ERROR_MEMORY) &&
               clv_load_warn(load, CLV_WARN_BAD_LIGHT, "%s is ignored: %s", path.text, fault);
    *colors = (clv_bsp_lump){(const uint8_t *)reader->lit_file.bytes + LIT_HEADER_BYTES,
                             reader->lit_file.size - LIT_HEADER_BYTES};
    return true;
}

static bool open_quake_light(clv_bsp_reader *reader)
{
    clv_bsp_lump colors = clv_bsp_extension(&reader->file, "RGBLIGHTING");
    if (reader->file.lighting.size && colors.size != 3 * reader->file.lighting.size)
        colors.size = 0;
    if (!read_lit_file(reader, &colors))
        return false;
    reader->sample_bytes = reader->offset_scale = colors.size ? 3 : 1;
    if (colors.size)
        reader->samples = colors;
    return true;
}

static bool has_vertex_light(const clv_bsp_file *file)
{
    for (size_t i = 0; i < file->vertices.count; i++) {
        const uint8_t *light = file->vertices.items[i].light;
        if (light[0] | light[1] | light[2] && (light[0] & light[1] & light[2]) != 255)
            return true;
    }
    return false;
}

bool clv_bsp_open_light(clv_bsp_reader *reader)
{
    const clv_bsp_file *file = &reader->file;
    reader->samples = file->lighting;
    reader->sample_bytes = 3;
    reader->offset_scale = 1;
    reader->projections = clv_bsp_extension(file, "DECOUPLED_LM");
    if (reader->projections.size != file->faces.count * sizeof(decoupled_light))
        reader->projections.size = 0;
    // Where the finer light has offsets of its own, the faces' lead to the usual light.
    reader->shifts = clv_bsp_extension(file, "LMSHIFT");
    if (reader->shifts.size != file->faces.count || clv_bsp_extension(file, "LMOFFSET").size)
        reader->shifts.size = 0;
    if (file->game == CLV_GAME_QUAKE && !open_quake_light(reader))
        return false;
    reader->map.is_lit = reader->samples.size || has_vertex_light(file);
    for (size_t i = 0; file->game == CLV_GAME_QUAKE_3 && i < file->faces.count; i++) {
        uint32_t page = file->faces.items[i].light;
        if (page != CLV_NONE && !reader->map.is_lit) {
            if (!clv_bsp_chart_of_page(reader, page, &page))
                return false;
            reader->map.is_lit = page != CLV_NONE;
        }
    }
    return true;
}

void clv_bsp_free_light(clv_bsp_reader *reader)
{
    clv_context *context = reader->map.load->context;
    for (size_t i = 0; i < reader->pages.count; i++)
        clv_image_free(context, &reader->pages.items[i].image);
    clv_free(context, reader->lit_file.bytes);
    clv_array_free(context, &reader->pages);
    clv_array_free(context, &reader->charts);
    clv_array_free(context, &reader->rects);
    clv_array_free(context, &reader->polygon_charts);
}

// Charts -----------------------------------------------------------------------------------------

static bool add_chart(clv_bsp_reader *reader, clv_bsp_chart chart, const uint32_t size[2],
                      uint32_t *index)
{
    clv_load *load = reader->map.load;
    *index = (uint32_t)reader->charts.count;
    // Faces may share light, but not so freely that a small file unpacks to any size.
    uint64_t area = (uint64_t)size[0] * size[1];
    reader->chart_area += area;
    reader->sampled_area += chart.source == CLV_CHART_SAMPLES ? area : 0;
    if (reader->sampled_area > clv_bsp_most_corners(&reader->file) + reader->samples.size ||
        reader->chart_area > (uint64_t)CLV_MAX_IMAGE_SIDE * CLV_MAX_IMAGE_SIDE / 2)
        return clv_fail(load->error, CLV_ERROR_LIMIT,
                        "its lightmaps have more texels than the limit for a file of its size");
    return (clv_array_push(load->context, &reader->charts, chart) &&
            clv_array_push(load->context, &reader->rects,
                           (clv_atlas_rect){{size[0], size[1]}, {0}})) ||
           clv_fail_memory(load->error);
}

static bool use_flat_chart(clv_bsp_reader *reader, bool is_bright, clv_map_vertex *corners,
                           uint32_t count, uint32_t *index)
{
    static const uint8_t greys[2] = {0, FULL_LIGHT}, steady[CLV_BSP_STYLES] = {0, CLV_BSP_NO_STYLE};
    for (uint32_t i = 0; i < count; i++)
        corners[i].chart[0] = corners[i].chart[1] = 0.5;
    clv_bsp_chart chart = {CLV_CHART_SAMPLES, &greys[is_bright], steady, 1, {{0}}};
    bool ok = reader->flat_charts[is_bright] != CLV_NONE ||
              add_chart(reader, chart, (const uint32_t[]){1, 1}, &reader->flat_charts[is_bright]);
    *index = reader->flat_charts[is_bright];
    return ok;
}

static decoupled_light projection_of(const clv_bsp_reader *reader, uint32_t face)
{
    decoupled_light light;
    memcpy(&light, reader->projections.bytes + face * sizeof light, sizeof light);
    return light;
}

static uint32_t offset_of(const clv_bsp_reader *reader, uint32_t face)
{
    if (!reader->projections.size)
        return reader->file.faces.items[face].light;
    decoupled_light light = projection_of(reader, face);
    return light.offset >= 0 && light.size[0] && light.size[1] ? (uint32_t)light.offset : CLV_NONE;
}

static int count_styles(const uint8_t *styles)
{
    int count = 0;
    while (count < CLV_BSP_STYLES && styles[count] != CLV_BSP_NO_STYLE)
        count++;
    return count;
}

bool clv_bsp_has_samples(const clv_bsp_reader *reader, uint32_t face)
{
    return offset_of(reader, face) != CLV_NONE &&
           count_styles(reader->file.faces.items[face].styles);
}

// The file does not say how large a lightmap is, so this must round just as the compilers do: to a
// float, once.
static double project(const float axis[4], clv_vec3 at)
{
    return (float)clv_clamp(at.x * axis[0] + at.y * axis[1] + at.z * axis[2] + axis[3], -1e30,
                            1e30);
}

// Samples lie on the texture's own grid, every 16 texels or as the face's shift says.
static void place_on_grid(const clv_bsp_reader *reader, uint32_t face, clv_map_vertex *corners,
                          uint32_t count, double size[2])
{
    const clv_bsp_surface *surface =
        &reader->file.surfaces.items[reader->file.faces.items[face].surface];
    double step = 1 << (reader->shifts.size ? reader->shifts.bytes[face] & 15 : USUAL_SHIFT);
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            corners[i].chart[axis] = project(surface->axes[axis], corners[i].position) / step;
            low = CLV_MIN(low, corners[i].chart[axis]);
            high = CLV_MAX(high, corners[i].chart[axis]);
        }
        size[axis] = ceil(high) - floor(low) + 1;
        for (uint32_t i = 0; i < count; i++)
            corners[i].chart[axis] += 0.5 - floor(low);
    }
}

static void place_freely(decoupled_light light, clv_map_vertex *corners, uint32_t count,
                         double size[2])
{
    for (int axis = 0; axis < 2; axis++) {
        size[axis] = light.size[axis];
        for (uint32_t i = 0; i < count; i++)
            corners[i].chart[axis] =
                clv_clamp(project(light.axes[axis], corners[i].position), 0, size[axis] - 1) + 0.5;
    }
}

bool clv_bsp_chart_of_face(clv_bsp_reader *reader, uint32_t face, clv_map_vertex *corners,
                           uint32_t count, uint32_t *chart)
{
    // Quake's compilers store nothing for a face that is dark, but Quake 2 shows such a face lit.
    if (!clv_bsp_has_samples(reader, face))
        return use_flat_chart(reader,
                              reader->file.game == CLV_GAME_QUAKE_2 && !reader->projections.size,
                              corners, count, chart);
    double size[2];
    if (reader->projections.size)
        place_freely(projection_of(reader, face), corners, count, size);
    else
        place_on_grid(reader, face, corners, count, size);
    const uint8_t *styles = reader->file.faces.items[face].styles;
    double start = (double)offset_of(reader, face) * reader->offset_scale;
    if (start + size[0] * size[1] * count_styles(styles) * reader->sample_bytes >
            (double)reader->samples.size ||
        CLV_MAX(size[0], size[1]) > CLV_MAX_IMAGE_SIDE / 4.0) {
        reader->faces_with_bad_light++;
        return use_flat_chart(reader, true, corners, count, chart);
    }
    clv_bsp_chart sampled = {CLV_CHART_SAMPLES,
                             reader->samples.bytes + (size_t)start,
                             styles,
                             reader->sample_bytes,
                             {{0}}};
    return add_chart(reader, sampled, (const uint32_t[]){(uint32_t)size[0], (uint32_t)size[1]},
                     chart);
}

// A level that has no pages of its own may keep them as pictures, in a folder of its name.
static bool read_page(clv_bsp_reader *reader, uint32_t number, clv_image *image)
{
    clv_load *load = reader->map.load;
    char names[3][32];
    const char *const kinds[] = {"tga", "jpg", "png"},
                      *endings[] = {names[0], names[1], names[2], NULL};
    for (int i = 0; i < 3; i++)
        snprintf(names[i], sizeof names[i], "/lm_%04u.%s", number, kinds[i]);
    clv_path path;
    clv_bytes file = {0};
    if (!find_companion(reader, endings, &path))
        return false;
    bool ok = !*path.text || (clv_load_read(load, path.text, &file) &&
                              clv_decode_image(load->context, (const uint8_t *)file.bytes,
                                               file.size, CLV_DECODE_PIXELS, image, load->error));
    clv_free(load->context, file.bytes);
    if (ok)
        return true;
    clv_image_free(load->context, image);
    clv_error fault = *load->error;
    return fault.code != CLV_ERROR_MEMORY &&
           clv_load_warn(load, CLV_WARN_BAD_LIGHT, "%s is ignored: %s", path.text, fault.message);
}

static bool add_page(clv_bsp_reader *reader, uint32_t number, clv_bsp_page *page)
{
    const size_t page_bytes = (size_t)3 * CLV_BSP_PAGE_SIDE * CLV_BSP_PAGE_SIDE;
    uint32_t size[2] = {CLV_BSP_PAGE_SIDE, CLV_BSP_PAGE_SIDE};
    clv_bsp_chart chart = {.source = CLV_CHART_PAGE, .sample_bytes = 3};
    if (number < reader->samples.size / page_bytes) {
        chart.samples = reader->samples.bytes + number * page_bytes;
    } else {
        if (!read_page(reader, number, &page->image))
            return false;
        chart.samples = page->image.pixels;
        chart.sample_bytes = 4;
        size[0] = (uint32_t)page->image.width;
        size[1] = (uint32_t)page->image.height;
    }
    return !chart.samples || add_chart(reader, chart, size, &page->chart);
}

bool clv_bsp_chart_of_page(clv_bsp_reader *reader, uint32_t number, uint32_t *chart)
{
    *chart = CLV_NONE;
    if (number >= MOST_PAGES)
        return true;
    while (reader->pages.count <= number)
        if (!clv_array_push(reader->map.load->context, &reader->pages,
                            (clv_bsp_page){.chart = CLV_NONE}))
            return clv_fail_memory(reader->map.load->error);
    clv_bsp_page *page = &reader->pages.items[number];
    if (!page->was_sought && !add_page(reader, number, page))
        return false;
    page->was_sought = true;
    *chart = page->chart;
    return true;
}

// Quake 3 shows 64 as full light. What is too bright for a texel is dimmed whole, to keep its hue.
static void brighten(const uint8_t *light, uint8_t *texel)
{
    unsigned peak = CLV_MAX(light[0], CLV_MAX(light[1], light[2]));
    for (int i = 0; i < 3; i++)
        texel[i] = (uint8_t)(peak < 128 ? 2U * light[i] : 255U * light[i] / peak);
}

static double sum_of(clv_vec3 light)
{
    return light.x + light.y + light.z;
}

static int middle_of(const clv_vec3 lights[3])
{
    double a = sum_of(lights[0]), b = sum_of(lights[1]), c = sum_of(lights[2]);
    return (a - b) * (a - c) <= 0 ? 0 : (b - a) * (b - c) <= 0 ? 1 : 2;
}

// The fourth texel continues the slope of the others, so that filtering is linear. It stays in
// range if it lies opposite the corner that is neither the brightest nor the darkest.
bool clv_bsp_chart_of_triangle(clv_bsp_reader *reader, const clv_vec3 lights[3],
                               clv_map_vertex corners[3], uint32_t *index)
{
    clv_bsp_chart chart = {.source = CLV_CHART_CORNERS};
    for (int i = 0, corner = middle_of(lights); i < 3; i++, corner = (corner + 1) % 3) {
        uint8_t light[3];
        for (int channel = 0; channel < 3; channel++)
            light[channel] =
                (uint8_t)clv_clamp(clv_component(lights[corner], channel) + 0.5, 0, 255);
        brighten(light, chart.corners[i]);
        corners[corner].chart[0] = i == 1 ? 1.5 : 0.5;
        corners[corner].chart[1] = i == 2 ? 1.5 : 0.5;
    }
    for (int i = 0; i < 3; i++)
        chart.corners[3][i] = (uint8_t)clv_clamp(
            chart.corners[1][i] + chart.corners[2][i] - chart.corners[0][i], 0, 255);
    return add_chart(reader, chart, (const uint32_t[]){2, 2}, index);
}

// The light grid ---------------------------------------------------------------------------------

// Its points are the multiples of the step that lie in the world's box.
static bool fit_lattice(const clv_bsp_reader *reader, size_t point_count, clv_lattice *lattice)
{
    clv_box box = reader->file.models.items[0].box;
    clv_vec3 step;
    if (!clv_map_vector(&reader->map.document, reader->map.world, "gridsize", &step))
        step = (clv_vec3){64, 64, 128};
    double first[3] = {0}, count = 1;
    for (int axis = 0; axis < 3; axis++) {
        double own = clv_component(step, axis);
        if (!(own >= 1 && own <= 1e6))
            return false;
        first[axis] = ceil(clv_component(box.min, axis) / own);
        lattice->counts[axis] =
            (uint32_t)CLV_MAX(floor(clv_component(box.max, axis) / own) - first[axis] + 1, 0);
        count *= lattice->counts[axis];
    }
    lattice->step = clv_narrow(step);
    lattice->origin =
        clv_narrow((clv_vec3){first[0] * step.x, first[1] * step.y, first[2] * step.z});
    return count == (double)point_count;
}

// A point has an ambient colour, a directed one and two angles, and is all black in a wall. The
// game takes 0.6 of the first. A model has its shape from the environment, so of the second this
// takes the mean over the side that it lights.
bool clv_bsp_read_light_grid(clv_bsp_reader *reader, clv_light_grid *grid)
{
    enum { POINT_BYTES = 8 };
    clv_bsp_lump lump = reader->file.light_grid;
    size_t count = lump.size / POINT_BYTES;
    clv_lattice lattice;
    *grid = (clv_light_grid){0};
    if (!count || !reader->map.is_lit || !fit_lattice(reader, count, &lattice))
        return true;
    clv_grid_point *points = clv_alloc(reader->map.load->context, count, sizeof *points);
    if (!points)
        return clv_fail_memory(reader->map.load->error);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *ambient = lump.bytes + i * POINT_BYTES, *directed = ambient + 3;
        uint8_t light[3];
        for (int k = 0; k < 3; k++)
            light[k] = (uint8_t)CLV_MIN(ambient[k] * 3 / 5 + directed[k] / 2, 255);
        brighten(light, points[i].light);
        points[i].is_open = light[0] || light[1] || light[2];
    }
    *grid = (clv_light_grid){lattice, points, count};
    return true;
}

// The lightmap -----------------------------------------------------------------------------------

typedef struct lightmap_job {
    const clv_bsp_reader *reader;
    clv_image image;
    CLV_ARRAY(clv_styled_light) styled;
} lightmap_job;

// A texel that some style changes gets an entry for that, and one for all its steady light. The
// games round down, which shows in a dark room.
static bool sum_styles(lightmap_job *job, const clv_bsp_chart *chart, size_t sample, size_t area,
                       uint8_t *texel)
{
    const clv_map *map = &job->reader->map;
    uint32_t index = (uint32_t)((texel - job->image.pixels) / 4);
    unsigned gain = map->game == CLV_GAME_QUAKE_2 ? 256 : QUAKE_NORMAL_GAIN;
    unsigned steady[3] = {0}, moving[3] = {0};
    for (int i = 0; i < CLV_BSP_STYLES && chart->styles[i] != CLV_BSP_NO_STYLE; i++) {
        const uint8_t *light = chart->samples + (i * area + sample) * chart->sample_bytes;
        bool moves = clv_map_style_moves(map, chart->styles[i]);
        unsigned level = moves ? 12 : (unsigned)(*map->patterns[chart->styles[i]] - 'a');
        clv_styled_light entry = {index, {0}, chart->styles[i]};
        for (int k = 0; k < 3; k++) {
            unsigned value = light[chart->sample_bytes > 1 ? k : 0] * gain * level / 12;
            entry.color[k] = (uint8_t)CLV_MIN(value >> 8, 255);
            *(moves ? &moving[k] : &steady[k]) += value;
        }
        if (moves && entry.color[0] | entry.color[1] | entry.color[2] &&
            !clv_array_push(map->load->context, &job->styled, entry))
            return false;
    }
    clv_styled_light rest = {index, {0}, 0};
    for (int k = 0; k < 3; k++) {
        rest.color[k] = (uint8_t)CLV_MIN(steady[k] >> 8, 255);
        texel[k] = (uint8_t)CLV_MIN((steady[k] + moving[k]) >> 8, 255);
    }
    return !(moving[0] | moving[1] | moving[2]) ||
           clv_array_push(map->load->context, &job->styled, rest);
}

static bool fill_chart(lightmap_job *job, const clv_bsp_chart *chart, const clv_atlas_rect *rect)
{
    size_t area = (size_t)rect->size[0] * rect->size[1], sample = 0;
    for (uint32_t y = 0; y < rect->size[1]; y++) {
        uint8_t *texel =
            clv_image_pixel(&job->image, (int)rect->corner[0], (int)(rect->corner[1] + y));
        for (uint32_t x = 0; x < rect->size[0]; x++, sample++, texel += 4)
            if (chart->source == CLV_CHART_CORNERS)
                memcpy(texel, chart->corners[sample], 3);
            else if (chart->source == CLV_CHART_PAGE)
                brighten(chart->samples + sample * chart->sample_bytes, texel);
            else if (!sum_styles(job, chart, sample, area, texel))
                return false;
    }
    return true;
}

static bool add_styles(const lightmap_job *job)
{
    const clv_map *map = &job->reader->map;
    clv_load *load = map->load;
    clv_texture_effect effect = {.lights = job->styled.items,
                                 .light_count = (uint32_t)job->styled.count,
                                 .patterns = map->joined_patterns};
    return (clv_sort_styled_lights(load->context, job->styled.items, job->styled.count) ||
            clv_fail_memory(load->error)) &&
           clv_texture_set_effect(load->scene, map->level.lightmap, &effect, load->error);
}

static bool add_lightmap(clv_bsp_reader *reader, lightmap_job *job)
{
    clv_load *load = reader->map.load;
    for (size_t i = 0; i < (size_t)job->image.width * job->image.height; i++)
        job->image.pixels[4 * i + 3] = 255;
    for (size_t i = 0; i < reader->charts.count; i++)
        if (!fill_chart(job, &reader->charts.items[i], &reader->rects.items[i]))
            return clv_fail_memory(load->error);
    reader->map.level.lightmap = clv_texture_add(load->scene, "lightmap", &job->image, load->error);
    return reader->map.level.lightmap != CLV_NONE && (!job->styled.count || add_styles(job));
}

static void place_polygons(clv_bsp_reader *reader, const uint32_t sides[2])
{
    clv_map *map = &reader->map;
    for (size_t i = 0; i < map->polygons.count; i++) {
        uint32_t chart = reader->polygon_charts.items[i];
        const clv_map_polygon *polygon = &map->polygons.items[i];
        for (uint32_t k = 0; chart != CLV_NONE && k < polygon->vertex_count; k++)
            for (int axis = 0; axis < 2; axis++) {
                double *place = &map->vertices.items[polygon->first_vertex + k].chart[axis];
                *place = (*place + reader->rects.items[chart].corner[axis]) / sides[axis];
            }
    }
}

bool clv_bsp_make_lightmap(clv_bsp_reader *reader)
{
    clv_load *load = reader->map.load;
    uint32_t sides[2];
    if (!reader->map.is_lit)
        return true;
    if (!clv_pack_atlas(load->context, reader->rects.items, reader->rects.count, sides))
        return clv_fail_memory(load->error);
    place_polygons(reader, sides);
    lightmap_job job = {.reader = reader};
    bool ok =
        clv_check_texels(load->scene, &load->cache->tally, (uint64_t)sides[0] * sides[1],
                         load->error) &&
        clv_image_allocate(load->context, (int)sides[0], (int)sides[1], &job.image, load->error) &&
        add_lightmap(reader, &job);
    clv_image_free(load->context, &job.image);
    clv_array_free(load->context, &job.styled);
    return ok &&
           (!reader->faces_with_bad_light ||
            clv_load_warn(load, CLV_WARN_BAD_LIGHT,
                          "the light of %u faces lies outside the file, so they are evenly lit",
                          reader->faces_with_bad_light));
}
