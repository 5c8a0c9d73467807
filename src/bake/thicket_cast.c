// A ray through a thicket. Each lane rounds as a lone float would, so every processor agrees.
#include "bake/thicket.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef int32_t four_flags __attribute__((vector_size(sizeof(clv_four))));

// Of a triangle's size. It closes the cracks that rounding would leave between neighbours.
static const float overlap = 1e-4F;

typedef struct flight {
    const clv_ray_segment *ray;
    clv_four origin[3], direction[3], inverse[3];
    bool is_falling[3];
    float start, end;
} flight;

typedef struct visit {
    uint32_t child;
    float entry;
} visit;

static clv_four four_of(float value)
{
    return (clv_four){value, value, value, value};
}

#ifdef __SSE2__
#define lesser _mm_min_ps
#define greater _mm_max_ps
#define lanes_of(flags) ((unsigned)_mm_movemask_ps((__m128)(flags)))
#else
static clv_four choose(four_flags take_first, clv_four first, clv_four second)
{
    return (clv_four)((take_first & (four_flags)first) | (~take_first & (four_flags)second));
}

static clv_four lesser(clv_four a, clv_four b)
{
    return choose(a < b, a, b);
}

static clv_four greater(clv_four a, clv_four b)
{
    return choose(a > b, a, b);
}

static unsigned lanes_of(four_flags flags)
{
    return (unsigned)((flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8));
}
#endif

static flight flight_of(const clv_ray_segment *ray)
{
    flight self = {.ray = ray, .start = (float)ray->start, .end = (float)CLV_MIN(ray->end, 1e30)};
    const clv_vec3f origin = clv_narrow(ray->origin), direction = clv_narrow(ray->direction);
    const float starts[3] = {origin.x, origin.y, origin.z};
    const float rates[3] = {direction.x, direction.y, direction.z};
    for (int axis = 0; axis < 3; axis++) {
        float rate = fabsf(rates[axis]) > 1e-20F ? rates[axis] : 1e-20F; // No 0 times infinity.
        self.origin[axis] = four_of(starts[axis]);
        self.direction[axis] = four_of(rates[axis]);
        self.inverse[axis] = four_of(1 / rate);
        self.is_falling[axis] = rate < 0;
    }
    return self;
}

static inline clv_four crossing(const flight *self, const clv_packed_node *fork, int axis,
                                bool is_exit)
{
    return (fork->limits[self->is_falling[axis] != is_exit][axis] - self->origin[axis]) *
           self->inverse[axis];
}

// Pushes the children that the ray enters, with the nearest on top.
static inline visit *enter(const flight *self, const clv_packed_node *fork, visit *top)
{
    clv_four entry =
        greater(greater(crossing(self, fork, 0, false), crossing(self, fork, 1, false)),
                greater(crossing(self, fork, 2, false), four_of(self->start)));
    clv_four exit = lesser(lesser(crossing(self, fork, 0, true), crossing(self, fork, 1, true)),
                           lesser(crossing(self, fork, 2, true), four_of(self->end)));
    const visit *first = top;
    for (unsigned lanes = lanes_of(entry <= exit); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        visit *place = top++;
        for (; place > first && place[-1].entry < entry[lane]; place--)
            *place = place[-1];
        *place = (visit){fork->children[lane], entry[lane]};
    }
    return top;
}

static inline void cross(const clv_four a[3], const clv_four b[3], clv_four product[3])
{
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

static inline clv_four dot(const clv_four a[3], const clv_four b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// The test of Moller and Trumbore (1997).
static inline bool strike(flight *self, const clv_tuft *tuft, clv_triangle_hit *hit)
{
    const clv_four offset[3] = {self->origin[0] - tuft->corner[0],
                                self->origin[1] - tuft->corner[1],
                                self->origin[2] - tuft->corner[2]};
    clv_four p[3], q[3];
    cross(self->direction, tuft->second, p);
    cross(offset, tuft->first, q);
    clv_four facing = dot(tuft->first, p), scale = 1 / facing;
    clv_four u = dot(offset, p) * scale, v = dot(self->direction, q) * scale;
    clv_four distance = dot(tuft->second, q) * scale;
    bool found = false;
    for (unsigned lanes = lanes_of((u >= -overlap) & (v >= -overlap) & (u + v <= 1 + overlap) &
                                   (distance >= self->start) & (distance < self->end));
         lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        clv_triangle_hit offer = {distance[lane],
                                  tuft->triangles[lane],
                                  {1 - u[lane] - v[lane], u[lane], v[lane]},
                                  facing[lane] < 0};
        if (distance[lane] < self->end &&
            (!self->ray->accepts || self->ray->accepts(self->ray->user, &offer))) {
            *hit = offer;
            self->end = distance[lane];
            found = true;
        }
    }
    return found;
}

bool clv_thicket_cast(const clv_thicket *thicket, const clv_ray_segment *ray, bool any,
                      clv_triangle_hit *hit)
{
    flight self = flight_of(ray);
    visit stack[(CLV_FORKS - 1) * CLV_THICKET_DEPTH + 1], *top = stack;
    if (thicket->forks.count)
        *top++ = (visit){0, self.start};
    bool found = false;
    while (top > stack && !(any && found)) {
        visit next = *--top;
        if (next.entry > self.end)
            continue;
        if (next.child & CLV_TUFT_BIT)
            found |= strike(&self, &thicket->tufts.items[next.child & ~CLV_TUFT_BIT], hit);
        else
            top = enter(&self, &thicket->forks.items[next.child], top);
    }
    return found;
}
