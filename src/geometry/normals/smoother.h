// What the steps of making normals share. A corner is 3 x its triangle + its place in it.
#ifndef CLV_GEOMETRY_NORMALS_SMOOTHER_H
#define CLV_GEOMETRY_NORMALS_SMOOTHER_H

#include "geometry/normals/normals.h"

// Normals are summed as integers, whose sum is the same in any order.
#define FIXED_ONE 0x1p32

typedef struct normal_sum {
    int64_t x, y, z;
} normal_sum;

typedef struct face {
    clv_vec3f normal; // Zero if it has no area.
    float angles[3];
} face;

// One corner of the fan in hand. Its two spokes are the edges that meet there.
typedef struct blade {
    uint32_t ends[2];       // The place at the far end of each spoke.
    uint32_t next_spoke[2]; // The next with the same far end, as 2 x blade + spoke.
    uint32_t leader;        // Towards the blade that stands for its group.
    uint32_t next_member;
    normal_sum sum;
} blade;

typedef struct smoother {
    clv_context *context;
    clv_geometry *geometry;
    clv_smooth_vertices made;
    double min_cosine, min_calm_cosine;
    // By vertex. A place is the first vertex at a position.
    uint32_t *place, *twin; // The twin is the first that is equal in all attributes.
    uint32_t *fan_end;      // Of a place's corners in `fans`. They start where the last one's end.
    uint32_t *first_spoke;  // In the fan in hand, that ends at this place.
    uint32_t *latest;       // The latest of `made` that came from this twin.
    uint32_t *fans;
    uint32_t *choice; // By corner, which of `made` it takes.
    face *faces;
    // By place.
    normal_sum *sums;
    clv_vec3f *means;
    bool *is_rough;
    CLV_ARRAY(blade) blades;
} smoother;

static inline bool is_zero(clv_vec3f normal)
{
    return normal.x == 0 && normal.y == 0 && normal.z == 0;
}

static inline uint32_t *vertex_at(const smoother *s, uint32_t corner, uint32_t step)
{
    return &s->geometry->triangles[corner / 3].corners[(corner + step) % 3];
}

static inline uint32_t place_at(const smoother *s, uint32_t corner, uint32_t step)
{
    return s->place[*vertex_at(s, corner, step)];
}

static inline void add_share(normal_sum *sum, const face *own, uint32_t corner_in_face)
{
    clv_vec3 share = clv_scale(clv_widen(own->normal), own->angles[corner_in_face] * FIXED_ONE);
    sum->x += (int64_t)share.x;
    sum->y += (int64_t)share.y;
    sum->z += (int64_t)share.z;
}

// Faces that have no area, or that cancel each other, get some normal too.
static inline clv_vec3f mean_of(normal_sum sum)
{
    clv_vec3 total = {(double)sum.x, (double)sum.y, (double)sum.z};
    return sum.x || sum.y || sum.z ? clv_narrow(clv_normalize(total)) : (clv_vec3f){0, 0, 1};
}

static inline clv_smooth_vertex vertex_with(const smoother *s, uint32_t twin,
                                            clv_vec3f group_normal)
{
    clv_vec3f given = s->geometry->normals[twin];
    return (clv_smooth_vertex){twin, is_zero(given) ? group_normal : given};
}

// Gives each corner at a rough place its `choice`. False when memory runs out.
bool clv_split_at_creases(smoother *s);

#endif
