// A large figure's table is far larger than the cache, so a weld should touch it in one place. That
// is why this is no clv_numbering: a slot holds its own key, and the squares of a block of the grid
// probe from the same slot, so that a point's neighbours are mostly found beside it.
#include "vector/welder.h"

#include "base/hash.h"

enum { BLOCK_BITS = 2, LEAST_SLOT_BITS = 8 };

// Its coordinates wrap round, eight million pixels apart.
typedef struct grid_square {
    uint32_t x, y;
} grid_square;

typedef struct clv_weld_slot {
    grid_square square;
    uint32_t point; // CLV_NONE if the slot is empty.
} clv_weld_slot;

// In squares. Off the whole numbers, where round coordinates would fall either way.
static double on_grid(double pixels)
{
    return pixels / CLV_WELD_DISTANCE + 0.37;
}

// floor() is a call on some instruction sets.
static int64_t whole_part(double squares)
{
    int64_t whole = (int64_t)squares;
    return whole - ((double)whole > squares);
}

// From the high bits, so that growing the table moves through the old and the new in order.
static size_t first_slot(const clv_welder *welder, grid_square square)
{
    uint64_t block = (uint64_t)(square.x >> BLOCK_BITS) << 32 | square.y >> BLOCK_BITS;
    return (size_t)(clv_hash_step(clv_hash_step(0, block), 0) >> (64 - welder->slot_bits));
}

static clv_weld_slot *slot_of(const clv_welder *welder, grid_square square)
{
    size_t mask = ((size_t)1 << welder->slot_bits) - 1;
    for (size_t i = first_slot(welder, square);; i = (i + 1) & mask) {
        clv_weld_slot *slot = &welder->slots[i];
        if (slot->point == CLV_NONE || (slot->square.x == square.x && slot->square.y == square.y))
            return slot;
    }
}

static bool grow(clv_context *context, clv_welder *welder)
{
    clv_weld_slot *old = welder->slots;
    size_t old_count = old ? (size_t)1 << welder->slot_bits : 0;
    int bits = old ? welder->slot_bits + 1 : LEAST_SLOT_BITS;
    clv_weld_slot *slots = clv_alloc(context, (size_t)1 << bits, sizeof *slots);
    if (!slots)
        return false;
    welder->slots = memset(slots, 0xFF, sizeof *slots << bits);
    welder->slot_bits = bits;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].point != CLV_NONE)
            *slot_of(welder, old[i].square) = old[i];
    clv_free(context, old);
    return true;
}

// Rounding can have put a point's twin just over a side of its square: -1, 0 or 1.
static uint32_t nearby_side(double within)
{
    return (uint32_t)((within > 0.8) - (within < 0.2));
}

bool clv_welder_add(clv_context *context, clv_welder *welder, clv_vec3 at, uint32_t *point)
{
    size_t count = welder->points.count;
    if (count >= CLV_NONE ||
        (count >= ((size_t)1 << welder->slot_bits) / 2 && !grow(context, welder)))
        return false;
    double x = on_grid(at.x), y = on_grid(at.y);
    int64_t column = whole_part(x), row = whole_part(y);
    grid_square own = {(uint32_t)column, (uint32_t)row};
    clv_weld_slot *slot = slot_of(welder, own);
    *point = slot->point;
    uint32_t across = nearby_side(x - (double)column), down = nearby_side(y - (double)row);
    if (*point == CLV_NONE && across)
        *point = slot_of(welder, (grid_square){own.x + across, own.y})->point;
    if (*point == CLV_NONE && down)
        *point = slot_of(welder, (grid_square){own.x, own.y + down})->point;
    if (*point == CLV_NONE && across && down)
        *point = slot_of(welder, (grid_square){own.x + across, own.y + down})->point;
    if (*point != CLV_NONE)
        return true;
    if (!clv_array_push(context, &welder->points, (clv_vec3){at.x, at.y, 0}))
        return false;
    *point = (uint32_t)count;
    *slot = (clv_weld_slot){own, *point};
    return true;
}

void clv_welder_prefetch(const clv_welder *welder, clv_vec3 at)
{
    grid_square own = {(uint32_t)whole_part(on_grid(at.x)), (uint32_t)whole_part(on_grid(at.y))};
    if (welder->slots)
        __builtin_prefetch(&welder->slots[first_slot(welder, own)]);
}

void clv_welder_free(clv_context *context, clv_welder *welder)
{
    clv_array_free(context, &welder->points);
    clv_free(context, welder->slots);
    *welder = (clv_welder){0};
}
