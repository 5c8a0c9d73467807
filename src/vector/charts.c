#include "vector/charts.h"

#include "base/numbering.h"
#include "base/pool.h"
#include "base/sort.h"
#include "raster/samples.h"
#include "raster/source.h"
#include "vector/colors.h"

enum {
    // Small patches of one shading state share a chart in each tile, since an image costs bytes of
    // its own. In square pixels, and pixels.
    SMALL_PATCH = 256,
    TILE_SIDE = 64,
    LEAST_AREA = 6,
    // The images of a camera have at most so many pixels for each of its own, and the next more.
    PIXELS_A_PIXEL = 24,
    SPARE_PIXELS = 1 << 23,
    // While sprites cover no more than this, each has a chart. Otherwise alike ones share an image.
    SPRITE_PIXELS_A_PIXEL = 2,
    MOST_SPRITE_SIDE = 512,
    SAMPLES = 4,
    BAND_ROWS = 16,
    BLEED = 2, // In pixels: how far colours are carried past the outline, for viewers to filter.
    FLAT_LEVELS = 3, // An image that stays so close to its mean is left out.
};

typedef struct chart {
    uint32_t first, count; // In `members`.
    clv_box bounds;
    double area;
    int sprite_side; // Of an image that sprites share, or 0.
    clv_rect rect;   // Its pixels, in the viewport or, if it is shared, from 0.
    size_t first_pixel;
    clv_look look; // Its `paint` is a bitmap.
    bool is_flat;
} chart;

typedef struct chart_band {
    uint32_t chart;
    int top;
} chart_band;

// What the samples of a pixel add up to.
typedef struct pixel_sum {
    clv_color color;
    float samples;
} pixel_sum;

typedef struct chart_painter {
    clv_visibility *visibility;
    clv_figure *figure;
    CLV_ARRAY(chart) charts;
    uint64_t *members; // As clv_keyed() charts and fragments.
    CLV_ARRAY(chart_band) bands;
    uint32_t *pixels;
    uint8_t *ages; // By pixel: 0 if it has no colour, 1 if it is covered, and more for bleeding.
    atomic_bool out_of_memory;
} chart_painter;

static const clv_face_fragment *fragment_at(const chart_painter *job, uint32_t index)
{
    return &job->visibility->visible.fragments.items[index];
}

static const clv_vec3 *corners_of(const chart_painter *job, const clv_face_fragment *fragment)
{
    return clv_face_fragment_corners(&job->visibility->visible, fragment);
}

static size_t pixel_count(clv_rect rect)
{
    return (size_t)(rect.right - rect.left) * (size_t)(rect.bottom - rect.top);
}

// Gathering fragments into charts -----------------------------------------------------------------

// The whole of a sprite in the picture, and its vertex colour.
static clv_box sprite_box(const clv_projected_scene *scene, const clv_face *face, uint32_t *color)
{
    const clv_projected_item *item = clv_face_item(scene, face);
    clv_quad quad;
    clv_quad_of(&item->frustum, item->source, &item->to_view, face->primitive, &quad);
    *color = quad.colors[0];
    const clv_vec3 corners[2] = {clv_screen_project(&item->frustum, quad.corners[0]),
                                 clv_screen_project(&item->frustum, quad.corners[2])};
    return clv_box_of_points(corners, 2);
}

typedef struct chart_keys {
    double *patch_areas; // By the first face of a patch.
    bool shares_sprites;
} chart_keys;

static clv_key key_of(const chart_painter *job, const chart_keys *keys, uint32_t index, int *side)
{
    const clv_visibility *visibility = job->visibility;
    const clv_face_fragment *fragment = fragment_at(job, index);
    const clv_face *face = &visibility->scene.faces.items[fragment->face];
    enum { PATCH, TILE, SPRITE, SHARED };
    *side = 0;
    if (face->kind != CLV_FACE_SURFACE && !keys->shares_sprites)
        return (clv_key){{SPRITE, fragment->face}};
    if (face->kind != CLV_FACE_SURFACE) {
        uint32_t color;
        clv_box box = sprite_box(&visibility->scene, face, &color);
        double size = CLV_MAX(box.max.x - box.min.x, box.max.y - box.min.y);
        for (*side = 2; *side < size && *side < MOST_SPRITE_SIDE;)
            *side *= 2;
        return (clv_key){{SHARED, clv_keyed(face->shading, color), (uint64_t)*side}};
    }
    uint64_t group = clv_group_key(visibility, fragment);
    uint32_t patch = visibility->patches[fragment->face];
    if (keys->patch_areas[patch] >= SMALL_PATCH)
        return (clv_key){{PATCH, patch, group}};
    clv_vec3 at = *clv_face_corners(&visibility->scene, &visibility->scene.faces.items[patch]);
    uint32_t tile = (uint32_t)(int)(at.y / TILE_SIDE) << 16 | (uint32_t)(int)(at.x / TILE_SIDE);
    return (clv_key){{clv_keyed(tile, TILE), face->shading, group}};
}

static bool measure_patches(const chart_painter *job, const uint32_t *fragments, size_t count,
                            chart_keys *keys)
{
    const clv_visibility *visibility = job->visibility;
    const clv_frustum *frustum = &visibility->scene.camera_pass->frustum;
    keys->patch_areas =
        clv_alloc_zero(visibility->context, visibility->scene.faces.count, sizeof(double));
    double of_sprites = 0;
    for (size_t i = 0; keys->patch_areas && i < count; i++) {
        const clv_face_fragment *fragment = fragment_at(job, fragments[i]);
        double area = clv_area2d(corners_of(job, fragment), fragment->corner_count);
        keys->patch_areas[visibility->patches[fragment->face]] += area;
        // The bytes of an image are worth some pixels too.
        if (visibility->scene.faces.items[fragment->face].kind != CLV_FACE_SURFACE)
            of_sprites += area + 16.0 * SMALL_PATCH;
    }
    keys->shares_sprites =
        of_sprites > (double)SPRITE_PIXELS_A_PIXEL * frustum->width * frustum->height;
    return keys->patch_areas;
}

static bool gather(chart_painter *job, const uint32_t *fragments, size_t count)
{
    clv_context *context = job->visibility->context;
    chart_keys keys;
    clv_numbering numbers = {0};
    job->members = clv_alloc(context, count, 2 * sizeof *job->members);
    bool ok = measure_patches(job, fragments, count, &keys) && job->members;
    for (size_t i = 0; ok && i < count; i++) {
        chart fresh = {.bounds = clv_box_empty(), .look.paint = CLV_NONE};
        uint32_t number;
        ok = clv_number(context, &numbers, key_of(job, &keys, fragments[i], &fresh.sprite_side),
                        &number) &&
             (number < job->charts.count || clv_array_push(context, &job->charts, fresh));
        if (!ok)
            break;
        const clv_face_fragment *fragment = fragment_at(job, fragments[i]);
        chart *own = &job->charts.items[number];
        own->count++;
        own->area += clv_area2d(corners_of(job, fragment), fragment->corner_count);
        own->bounds = clv_box_union(
            own->bounds, clv_box_of_points(corners_of(job, fragment), fragment->corner_count));
        job->members[i] = clv_keyed(number, fragments[i]);
    }
    if (ok)
        clv_sort_keyed(job->members, job->members + count, count);
    clv_numbering_free(context, &numbers);
    clv_free(context, keys.patch_areas);
    return ok;
}

static clv_rect rect_round(clv_box box, int margin, clv_rect within)
{
    return clv_rect_overlap(
        (clv_rect){(int)floor(box.min.x) - margin, (int)floor(box.min.y) - margin,
                   (int)ceil(box.max.x) + margin, (int)ceil(box.max.y) + margin},
        within);
}

// A chart that gets no pixels keeps an empty `rect`.
static bool allocate_pixels(chart_painter *job)
{
    clv_context *context = job->visibility->context;
    const clv_frustum *frustum = &job->visibility->scene.camera_pass->frustum;
    clv_rect viewport = {0, 0, frustum->width, frustum->height};
    size_t total = 0,
           most = CLV_MIN(PIXELS_A_PIXEL * pixel_count(viewport) + SPARE_PIXELS, 1U << 29);
    for (uint32_t i = 0, first = 0; i < job->charts.count; first += job->charts.items[i++].count) {
        chart *own = &job->charts.items[i];
        own->first = first;
        clv_rect rect = own->sprite_side ? (clv_rect){0, 0, own->sprite_side, own->sprite_side}
                                         : rect_round(own->bounds, 1, viewport);
        if (own->area < LEAST_AREA)
            continue;
        if (total + pixel_count(rect) > most) {
            job->figure->notes.averages_textures = true;
            continue;
        }
        own->rect = rect;
        own->first_pixel = total;
        total += pixel_count(rect);
        for (int top = rect.top; top < rect.bottom; top += BAND_ROWS)
            if (!clv_array_push(context, &job->bands, (chart_band){i, top}))
                return false;
    }
    job->pixels = clv_alloc_zero(context, total, sizeof *job->pixels);
    job->ages = clv_alloc_zero(context, total, sizeof *job->ages);
    return job->pixels && job->ages;
}

// Shading -----------------------------------------------------------------------------------------

// Where a level line is within a convex polygon: from the first x up to the second.
static void find_span(const clv_vec3 *corners, uint32_t count, double y, double span[2])
{
    span[0] = span[1] = 0;
    for (uint32_t last = count - 1, i = 0; i < count; last = i++) {
        clv_vec3 from = corners[last], to = corners[i];
        if ((from.y > y) != (to.y > y))
            span[to.y > y] = from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
    }
}

// As the rasteriser does, it shades the centre of each pixel in which it covers a sample.
static void add_fragment(const chart_painter *job, const clv_face_fragment *fragment, clv_rect band,
                         pixel_sum *sums)
{
    const clv_vec3 *corners = corners_of(job, fragment);
    clv_rect rect = rect_round(clv_box_of_points(corners, fragment->corner_count), 0, band);
    if (clv_rect_is_empty(rect))
        return;
    clv_face_shader shader;
    clv_shader_of_face(&shader, &job->visibility->scene, fragment->face);
    for (int y = rect.top; y < rect.bottom; y++) {
        double spans[SAMPLES][2];
        for (int k = 0; k < SAMPLES; k++)
            find_span(corners, fragment->corner_count,
                      y + 0.5 + clv_sample_offset_of(SAMPLES, k).y / 16.0, spans[k]);
        for (int x = rect.left; x < rect.right; x++) {
            float samples = 0;
            for (int k = 0; k < SAMPLES; k++) {
                double at = x + 0.5 + clv_sample_offset_of(SAMPLES, k).x / 16.0;
                samples += (float)(at >= spans[k][0] && at < spans[k][1]);
            }
            if (samples == 0)
                continue;
            pixel_sum *sum =
                &sums[(size_t)(y - band.top) * (band.right - band.left) + x - band.left];
            sum->color = clv_add_premultiplied(
                sum->color, clv_unpack_color(clv_shade_at(&shader, x + 0.5, y + 0.5)), samples);
            sum->samples += samples;
        }
    }
}

// It is filtered as a sprite of that size would be.
static void add_shared_sprite(const chart_painter *job, const chart *own, clv_rect band,
                              pixel_sum *sums)
{
    const clv_projected_scene *scene = &job->visibility->scene;
    uint32_t face = fragment_at(job, (uint32_t)job->members[own->first])->face, color;
    clv_box box = sprite_box(scene, &scene->faces.items[face], &color);
    clv_face_shader shader;
    clv_shader_of_face(&shader, scene, face);
    for (clv_vec3 *plane = shader.weights; plane < shader.weights + 3; plane++)
        *plane = (clv_vec3){plane->x * (box.max.x - box.min.x) / own->sprite_side,
                            plane->y * (box.max.y - box.min.y) / own->sprite_side,
                            plane->x * box.min.x + plane->y * box.min.y + plane->z};
    for (int y = band.top; y < band.bottom; y++)
        for (int x = band.left; x < band.right; x++, sums++)
            *sums = (pixel_sum){
                clv_add_premultiplied(sums->color,
                                      clv_unpack_color(clv_shade_at(&shader, x + 0.5, y + 0.5)), 1),
                1};
}

static void shade_band(void *data, size_t index, int worker)
{
    (void)worker;
    chart_painter *job = data;
    const chart *own = &job->charts.items[job->bands.items[index].chart];
    clv_rect band = own->rect;
    band.top = job->bands.items[index].top;
    band.bottom = CLV_MIN(band.top + BAND_ROWS, band.bottom);
    pixel_sum *sums = clv_alloc_zero(job->visibility->context, pixel_count(band), sizeof *sums);
    if (!sums) {
        job->out_of_memory = true;
        return;
    }
    if (own->sprite_side)
        add_shared_sprite(job, own, band, sums);
    for (uint32_t i = own->first; !own->sprite_side && i < own->first + own->count; i++)
        add_fragment(job, fragment_at(job, (uint32_t)job->members[i]), band, sums);
    size_t first = own->first_pixel + (size_t)(band.top - own->rect.top) * (band.right - band.left);
    for (size_t i = 0; i < pixel_count(band); i++) {
        job->ages[first + i] = sums[i].samples > 0;
        if (sums[i].samples > 0)
            job->pixels[first + i] =
                clv_quantize_color(clv_mean_of_premultiplied(sums[i].color, sums[i].samples));
    }
    clv_free(job->visibility->context, sums);
}

// Finishing ---------------------------------------------------------------------------------------

static void find_mean(chart *own, const uint32_t *pixels, const uint8_t *ages)
{
    uint64_t sums[4] = {0}, covered = 0;
    size_t count = pixel_count(own->rect);
    for (size_t i = 0; i < count; i++) {
        uint64_t alpha = pixels[i] >> 24;
        for (int k = 0; k < 3; k++)
            sums[k] += (pixels[i] >> 8 * k & 255) * alpha;
        sums[3] += alpha;
        covered += ages[i];
    }
    own->look.color = covered ? (uint32_t)((sums[3] + covered / 2) / covered) << 24 : 0;
    for (int k = 0; sums[3] && k < 3; k++)
        own->look.color |= (uint32_t)((sums[k] + sums[3] / 2) / sums[3]) << 8 * k;
    own->is_flat = true;
    for (size_t i = 0; own->is_flat && i < count; i++)
        own->is_flat = !ages[i] || clv_color_distance(pixels[i], own->look.color) <= FLAT_LEVELS;
    if (!covered)
        own->rect = (clv_rect){0};
}

// Gives each pixel of age 0 beside one of `age` the bits of that which are in `mask`.
static void dilate(uint32_t *pixels, uint8_t *ages, clv_rect rect, uint8_t age, uint32_t mask)
{
    int width = rect.right - rect.left, height = rect.bottom - rect.top;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            ptrdiff_t own = (ptrdiff_t)y * width + x;
            const ptrdiff_t beside[] = {own - (x > 0), own + (x + 1 < width),
                                        own - (y > 0 ? width : 0),
                                        own + (y + 1 < height ? width : 0)};
            for (int k = 0; k < 4 && !ages[own]; k++) {
                if (ages[beside[k]] == age) {
                    pixels[own] = (pixels[own] & ~mask) | (pixels[beside[k]] & mask);
                    ages[own] = age + 1;
                }
            }
        }
    }
}

// The rest gets one colour, which compresses to nothing.
static void fill_rest(uint32_t *pixels, uint8_t *ages, const chart *own, uint32_t mask)
{
    for (int age = 1; age <= BLEED; age++)
        dilate(pixels, ages, own->rect, (uint8_t)age, mask);
    for (size_t i = 0; i < pixel_count(own->rect); i++)
        if (!ages[i])
            pixels[i] = (pixels[i] & ~mask) | (own->look.color & mask);
}

// Holes need a colour too, or a viewer's filter would give them dark rims.
static void finish_chart(void *data, size_t index, int worker)
{
    (void)worker;
    const chart_painter *job = data;
    chart *own = &job->charts.items[index];
    uint32_t *pixels = job->pixels + own->first_pixel;
    uint8_t *ages = job->ages + own->first_pixel;
    find_mean(own, pixels, ages);
    if (own->is_flat)
        return;
    fill_rest(pixels, ages, own, UINT32_MAX);
    bool has_holes = false;
    for (size_t i = 0; i < pixel_count(own->rect); i++) {
        ages[i] = pixels[i] >> 24 > 0;
        has_holes |= !ages[i];
    }
    if (has_holes)
        fill_rest(pixels, ages, own, 0xFFFFFF);
}

static bool add_paint(const chart_painter *job, const chart *own, uint32_t face, uint32_t *paint)
{
    const clv_projected_scene *scene = &job->visibility->scene;
    clv_box box = {{own->rect.left, own->rect.top, 0}, {own->rect.right, own->rect.bottom, 0}};
    if (own->sprite_side)
        box = sprite_box(scene, &scene->faces.items[face], &(uint32_t){0});
    return clv_display_add_paint(
        job->figure,
        (clv_display_paint){
            CLV_PAINT_IMAGE, own->look.paint, {box.min.x, box.min.y}, {box.max.x, box.max.y}},
        paint);
}

static bool keep_chart(const chart_painter *job, chart *own)
{
    if (clv_rect_is_empty(own->rect))
        return true;
    if (!own->is_flat) {
        uint32_t *colors =
            clv_display_add_bitmap(job->figure, (uint32_t)(own->rect.right - own->rect.left),
                                   (uint32_t)(own->rect.bottom - own->rect.top), &own->look.paint);
        if (!colors)
            return false;
        memcpy(colors, job->pixels + own->first_pixel, pixel_count(own->rect) * sizeof *colors);
    }
    clv_look look = {own->look.color, CLV_NONE};
    for (uint32_t i = own->first, last = CLV_NONE; i < own->first + own->count; i++) {
        uint32_t index = (uint32_t)job->members[i], face = fragment_at(job, index)->face;
        bool needs_paint = !own->is_flat && (i == own->first || (own->sprite_side && face != last));
        if (needs_paint && !add_paint(job, own, face, &look.paint))
            return false;
        job->visibility->looks.items[index] = look;
        last = face;
    }
    return true;
}

bool clv_paint_charts(clv_visibility *visibility, const uint32_t *fragments, size_t count,
                      clv_figure *figure)
{
    if (!count)
        return true;
    clv_context *context = visibility->context;
    chart_painter job = {.visibility = visibility, .figure = figure};
    bool ok = gather(&job, fragments, count) && allocate_pixels(&job);
    if (ok) {
        clv_parallel_for(context, job.bands.count, shade_band, &job);
        clv_parallel_for(context, job.charts.count, finish_chart, &job);
    }
    ok = ok && !job.out_of_memory;
    for (size_t i = 0; ok && i < job.charts.count; i++)
        ok = keep_chart(&job, &job.charts.items[i]);
    const void *arrays[] = {job.charts.items, job.members, job.bands.items, job.pixels, job.ages};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(context, arrays[i]);
    return ok;
}
