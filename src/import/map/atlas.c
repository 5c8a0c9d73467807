// Giving each chart a rectangle of the lightmap.
#include "base/sort.h"
#include "import/map/map.h"

enum {
    USUAL_TEXEL = 8,        // World units. The game's are 16.
    LONGEST_SIDE = 1024,    // A larger chart gets coarser texels than the rest.
    TEXEL_BUDGET = 1 << 21, // Past it, they all do.
    // The outermost ring only keeps neighbouring charts from bleeding in.
    BORDER = 1,
    SMALLEST_CHART = (3 + 2 * BORDER) * (3 + 2 * BORDER),
};

typedef struct chart_frame {
    double low[2], high[2]; // Of the chart, in world units.
    double texel;
} chart_frame;

static chart_frame chart_frame_of(const clv_map *map, clv_chart chart)
{
    chart_frame result = {.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < chart.vertex_count; i++)
        for (int axis = 0; axis < 2; axis++) {
            double at = map->vertices.items[chart.first_vertex + i].chart[axis];
            result.low[axis] = CLV_MIN(result.low[axis], at);
            result.high[axis] = CLV_MAX(result.high[axis], at);
        }
    return result;
}

// Texels are centred on the multiples of their size. Returns the area.
static uint64_t size_chart_frame(chart_frame *self, double texel, clv_atlas_rect *rect)
{
    while (CLV_MAX(self->high[0] - self->low[0], self->high[1] - self->low[1]) >
           LONGEST_SIDE * texel)
        texel *= 2;
    self->texel = texel;
    for (int axis = 0; axis < 2; axis++)
        rect->size[axis] =
            (uint32_t)(ceil(self->high[axis] / texel) - floor(self->low[axis] / texel)) + 1 +
            2 * BORDER;
    return (uint64_t)rect->size[0] * rect->size[1];
}

static void size_frames(const clv_map *map, chart_frame *frames, clv_atlas_rect *rects)
{
    double texel =
        clv_map_number(&map->document, map->world, "~world_units_per_luxel|~lightmap_scale", 0);
    // Quake 3's maps have far more lights, and each reaches far.
    double usual = map->game == CLV_GAME_QUAKE_3 ? 2 * USUAL_TEXEL : USUAL_TEXEL;
    texel = texel > 0 ? CLV_MAX(texel, 1) : usual;
    for (;;) {
        uint64_t area = 0;
        for (size_t i = 0; i < map->charts.count; i++)
            area += size_chart_frame(&frames[i], texel, &rects[i]);
        if (area <= TEXEL_BUDGET + SMALLEST_CHART * map->charts.count)
            return;
        texel *= 2;
    }
}

// Fills shelves, tallest first.
bool clv_pack_atlas(clv_context *context, clv_atlas_rect *rects, size_t count, uint32_t sides[2])
{
    uint64_t *order = clv_alloc(context, count, 2 * sizeof *order), area = 0;
    if (!order)
        return false;
    uint32_t width = 0;
    for (size_t i = 0; i < count; i++) {
        order[i] = clv_keyed(UINT32_MAX - rects[i].size[1], (uint32_t)i);
        width = CLV_MAX(width, rects[i].size[0]);
        area += (uint64_t)rects[i].size[0] * rects[i].size[1];
    }
    width = CLV_MAX(width, (uint32_t)sqrt((double)area) + 1);
    clv_sort_keyed(order, order + count, count);
    uint32_t x = width, y = 0, height = 0;
    for (size_t i = 0; i < count; i++) {
        clv_atlas_rect *next = &rects[(uint32_t)order[i]];
        if (x + next->size[0] > width) {
            x = 0;
            y = height;
            height += next->size[1];
        }
        next->corner[0] = x;
        next->corner[1] = y;
        x += next->size[0];
    }
    sides[0] = width;
    sides[1] = CLV_MAX(height, 1);
    clv_free(context, order);
    return true;
}

static void place_vertices(clv_map *map, clv_chart chart, const chart_frame *frame,
                           const clv_atlas_rect *rect)
{
    const double sides[2] = {map->level.width, map->level.height};
    for (int axis = 0; axis < 2; axis++) {
        double shift = rect->corner[axis] + BORDER + 0.5 - floor(frame->low[axis] / frame->texel);
        for (uint32_t i = 0; i < chart.vertex_count; i++) {
            double *place = &map->vertices.items[chart.first_vertex + i].chart[axis];
            *place = (*place / frame->texel + shift) / sides[axis];
        }
    }
}

static bool lay_out(clv_map *map, chart_frame *frames, clv_atlas_rect *rects)
{
    size_t count = map->charts.count;
    for (size_t i = 0; i < count; i++)
        frames[i] = chart_frame_of(map, map->charts.items[i]);
    size_frames(map, frames, rects);
    uint32_t sides[2];
    if (!clv_pack_atlas(map->load->context, rects, count, sides))
        return false;
    map->level.width = sides[0];
    map->level.height = sides[1];
    for (size_t i = 0; i < count; i++)
        place_vertices(map, map->charts.items[i], &frames[i], &rects[i]);
    return true;
}

bool clv_map_lay_out_lightmap(clv_map *map)
{
    if (!map->is_lit)
        return true;
    clv_context *context = map->load->context;
    chart_frame *frames = clv_alloc(context, map->charts.count, sizeof *frames);
    clv_atlas_rect *rects = clv_alloc(context, map->charts.count, sizeof *rects);
    bool ok = frames && rects && lay_out(map, frames, rects);
    clv_free(context, frames);
    clv_free(context, rects);
    return ok || clv_fail_memory(map->load->error);
}
