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

typedef struct atlas_rect {
    double low[2], high[2]; // Of the chart, in world units.
    double texel;
    uint32_t size[2], corner[2]; // In texels.
} atlas_rect;

static atlas_rect atlas_rect_of(const clv_map *map, clv_chart chart)
{
    atlas_rect result = {.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < chart.vertex_count; i++)
        for (int axis = 0; axis < 2; axis++) {
            double at = map->vertices.items[chart.first_vertex + i].chart[axis];
            result.low[axis] = CLV_MIN(result.low[axis], at);
            result.high[axis] = CLV_MAX(result.high[axis], at);
        }
    return result;
}

// Texels are centred on the multiples of their size. Returns the area.
static uint64_t size_atlas_rect(atlas_rect *self, double texel)
{
    while (CLV_MAX(self->high[0] - self->low[0], self->high[1] - self->low[1]) >
           LONGEST_SIDE * texel)
        texel *= 2;
    self->texel = texel;
    for (int axis = 0; axis < 2; axis++)
        self->size[axis] =
            (uint32_t)(ceil(self->high[axis] / texel) - floor(self->low[axis] / texel)) + 1 +
            2 * BORDER;
    return (uint64_t)self->size[0] * self->size[1];
}

static uint64_t size_rects(const clv_map *map, atlas_rect *rects)
{
    double texel = clv_map_number(&map->document, map->world, "_lightmap_scale", 0);
    texel = texel > 0 ? CLV_MAX(texel, 1) : USUAL_TEXEL;
    for (;;) {
        uint64_t area = 0;
        for (size_t i = 0; i < map->charts.count; i++)
            area += size_atlas_rect(&rects[i], texel);
        if (area <= TEXEL_BUDGET + SMALLEST_CHART * map->charts.count)
            return area;
        texel *= 2;
    }
}

// Fills shelves, tallest charts first. `order` has room for twice as many as there are.
static void pack(clv_map *map, atlas_rect *rects, uint64_t *order)
{
    size_t count = map->charts.count;
    uint32_t width = (uint32_t)sqrt((double)size_rects(map, rects)) + 1;
    for (size_t i = 0; i < count; i++) {
        order[i] = clv_keyed(UINT32_MAX - rects[i].size[1], (uint32_t)i);
        width = CLV_MAX(width, rects[i].size[0]);
    }
    clv_sort_keyed(order, order + count, count);
    uint32_t x = width, y = 0, height = 0;
    for (size_t i = 0; i < count; i++) {
        atlas_rect *next = &rects[(uint32_t)order[i]];
        if (x + next->size[0] > width) {
            x = 0;
            y = height;
            height += next->size[1];
        }
        next->corner[0] = x;
        next->corner[1] = y;
        x += next->size[0];
    }
    map->level.width = width;
    map->level.height = CLV_MAX(height, 1);
}

static void place_vertices(clv_map *map, clv_chart chart, const atlas_rect *at)
{
    const double sides[2] = {map->level.width, map->level.height};
    for (int axis = 0; axis < 2; axis++) {
        double shift = at->corner[axis] + BORDER + 0.5 - floor(at->low[axis] / at->texel);
        for (uint32_t i = 0; i < chart.vertex_count; i++) {
            double *place = &map->vertices.items[chart.first_vertex + i].chart[axis];
            *place = (*place / at->texel + shift) / sides[axis];
        }
    }
}

bool clv_map_lay_out_lightmap(clv_map *map)
{
    if (!map->is_lit)
        return true;
    clv_context *context = map->load->context;
    size_t count = map->charts.count;
    atlas_rect *rects = clv_alloc(context, count, sizeof *rects);
    uint64_t *order = clv_alloc(context, count, 2 * sizeof *order);
    bool ok = rects && order;
    if (ok) {
        for (size_t i = 0; i < count; i++)
            rects[i] = atlas_rect_of(map, map->charts.items[i]);
        pack(map, rects, order);
        for (size_t i = 0; i < count; i++)
            place_vertices(map, map->charts.items[i], &rects[i]);
    }
    clv_free(context, rects);
    clv_free(context, order);
    return ok || clv_fail_memory(map->load->error);
}
