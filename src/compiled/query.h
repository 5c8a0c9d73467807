// The part of the scene's queries that others use.
#ifndef CLV_COMPILED_QUERY_H
#define CLV_COMPILED_QUERY_H

#include "bsp/ray_query.h"
#include "compiled/compiled.h"

// Tries the triangles of a group, for a query that was started on its merged mesh.
void clv_ray_query_group(clv_ray_query *query, const clv_compile_group *group);

// The slab test (Kay and Kajiya, 1986). It keeps a box that is not finite.
bool clv_path_meets_box(const clv_ray_segment *path, clv_box box);

#endif
