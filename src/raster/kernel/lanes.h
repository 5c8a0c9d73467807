// Vector arithmetic that is built from an instruction set's own.
#ifndef CLV_RASTER_KERNEL_LANES_H
#define CLV_RASTER_KERNEL_LANES_H

#include "base/vector.h"

// Subtracting zero is how C spreads a number over the lanes without changing -0.
INLINE floats all_floats(float value)
{
    return value - (floats){0};
}

INLINE doubles all_doubles(double value)
{
    return value - (doubles){0};
}

INLINE ints all_ints(int32_t value)
{
    return value - (ints){0};
}

INLINE words all_words(uint32_t value)
{
    return value - (words){0};
}

INLINE ints load_ints(const void *from)
{
    ints loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

INLINE void store_ints(void *to, ints a)
{
    memcpy(to, &a, sizeof a);
}

INLINE void store_half(double *to, int half, doubles a)
{
    memcpy(to + (size_t)half * HALF_LANES, &a, sizeof a);
}

// 0, 1, 2 and so on.
INLINE ints lane_numbers(void)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_ints(numbers);
}

// Appends `count` numbers, rising by `step`. It may write LANES more past them, and so takes no
// branch that is hard to predict where counts are small.
INLINE uint32_t *append_run(uint32_t *end, uint32_t first, uint32_t step, uint32_t count)
{
    static const uint32_t in_turn[] = {0, 1, 2, 3, 4, 5, 6, 7};
    run_words numbers;
    memcpy(&numbers, in_turn, sizeof numbers);
    numbers = numbers * step + first;
    memcpy(end, &numbers, sizeof numbers);
    for (uint32_t done = RUN_LANES; done < count; done += RUN_LANES) {
        numbers += RUN_LANES * step;
        memcpy(end + done, &numbers, sizeof numbers);
    }
    return end + count;
}

#if LANES < 16 // AVX-512 has an instruction for this.
INLINE ints mask_of(lane_set set)
{
    ints bits = 1 << lane_numbers();
    return (all_ints((int32_t)set) & bits) == bits;
}
#endif

#if LANES < 8 // Wider vectors drop the other lanes. With so few, that would not pay.
// Writes a whole vector that starts with the lanes of the set, and returns how many of it count.
INLINE uint32_t store_packed(void *to, ints a, lane_set set)
{
    (void)set;
    store_ints(to, a);
    return LANES;
}

// Brings them back to their lanes. The others hold anything.
INLINE ints load_packed(const void *from, lane_set set)
{
    (void)set;
    return load_ints(from);
}

// Each lane takes the one of `a` that its index names, modulo LANES.
INLINE floats permute_floats(floats a, ints indices)
{
    floats moved = a;
    for (int lane = 0; lane < LANES; lane++)
        moved[lane] = a[indices[lane] & (LANES - 1)];
    return moved;
}
#endif

INLINE int first_of(uint64_t set)
{
    return __builtin_ctzll(set);
}

INLINE ints pick_ints(ints mask, ints yes, ints no)
{
    return (yes & mask) | (no & ~mask);
}

INLINE floats pick_floats(ints mask, floats yes, floats no)
{
    return (floats)pick_ints(mask, (ints)yes, (ints)no);
}

INLINE floats to_floats(ints a)
{
    return __builtin_convertvector(a, floats);
}

// Toward 0. Every value must fit.
INLINE ints to_ints(floats a)
{
    return __builtin_convertvector(a, ints);
}

// To the nearest, for magnitudes under 2^22: the sum has no bits left for a fraction.
INLINE ints round_to_ints(floats a)
{
    const floats shift = all_floats(0x1.8p23F);
    return (ints)((words)(a + shift) - (words)shift);
}

// NaN gives `low`.
INLINE floats clamp_floats(floats a, float low, float high)
{
    return min_floats(max_floats(a, all_floats(low)), all_floats(high));
}

INLINE floats magnitude(floats a)
{
    return (floats)((ints)a & INT32_MAX);
}

// Changes the sign where the mask is set.
INLINE floats negate_where(ints mask, floats a)
{
    return (floats)((ints)a ^ (mask & INT32_MIN));
}

INLINE float greatest_lane(floats a)
{
    return -least_lane(-a);
}

typedef struct points {
    floats x, y, z;
} points;

INLINE points all_points(clv_vec3f point)
{
    return (points){all_floats(point.x), all_floats(point.y), all_floats(point.z)};
}

INLINE clv_vec3 point_in_lane(const points *a, int lane)
{
    return (clv_vec3){a->x[lane], a->y[lane], a->z[lane]};
}

INLINE void set_lane(points *to, int lane, clv_vec3 value)
{
    to->x[lane] = (float)value.x;
    to->y[lane] = (float)value.y;
    to->z[lane] = (float)value.z;
}

INLINE points plus(points a, points b)
{
    return (points){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE points minus(points a, points b)
{
    return (points){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE points times(points a, floats factor)
{
    return (points){a.x * factor, a.y * factor, a.z * factor};
}

INLINE floats dot(points a, points b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE floats dot_row(const float row[3], points a)
{
    return a.x * row[0] + a.y * row[1] + a.z * row[2];
}

INLINE points cross(points a, points b)
{
    return (points){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The zero vector stays zero.
INLINE points normalize(points a)
{
    return times(a, 1 / square_root(max_floats(dot(a, a), all_floats(1e-36F))));
}

INLINE points load_points(const clv_vec3f *items, const uint32_t indices[LANES])
{
    words columns[4];
    load_columns(items, sizeof *items, indices, columns);
    return (points){(floats)columns[0], (floats)columns[1], (floats)columns[2]};
}

#endif
