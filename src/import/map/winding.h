// Convex polygons, and cutting them by planes.
#ifndef CLV_IMPORT_MAP_WINDING_H
#define CLV_IMPORT_MAP_WINDING_H

#include "geometry/clip.h"
#include "geometry/triangle.h"
#include "import/mesh_builder.h"

// Corners that run counter-clockwise, seen from the front. It does not own them.
typedef struct clv_winding {
    const clv_vec3 *corners;
    uint32_t count;
} clv_winding;

static inline clv_winding clv_winding_from(const clv_points *points, size_t first)
{
    return (clv_winding){points->items + first, (uint32_t)(points->count - first)};
}

enum { CLV_IN_FRONT = 1, CLV_BEHIND = 2 };

// The sides of the plane on which some corner lies, by more than `epsilon`.
int clv_winding_sides(clv_winding winding, clv_plane plane, double epsilon);

clv_box clv_winding_box(clv_winding winding);

// The normal, times twice the area.
clv_vec3 clv_winding_area(clv_winding winding);

// These two add to `points`, which must not hold the winding. False when memory runs out.
bool clv_winding_append(clv_context *context, clv_winding winding, clv_points *points);

// Adds the part that is not in front of the plane. A cut edge gives the same bits whichever way it
// runs and whichever way the plane faces, so neighbours still meet.
bool clv_winding_clip(clv_context *context, clv_winding winding, clv_plane plane, double epsilon,
                      clv_points *points);

#endif
