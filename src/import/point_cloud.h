// A point cloud that is read straight into its mesh. A clv_mesh_builder would hold each point three
// times over, and clouds have many millions.
//
// The origin and the range of the colours are known only after the last point. The first pass takes
// the usual ones, and if they prove wrong the reader gives the points again.
#ifndef CLV_IMPORT_POINT_CLOUD_H
#define CLV_IMPORT_POINT_CLOUD_H

#include "import/mesh_builder.h"

typedef struct clv_point_cloud {
    clv_mesh *mesh; // The caller releases it.
    uint32_t room, dropped;
    clv_survey survey;
    clv_color_range range, assumed_range;
} clv_point_cloud;

bool clv_point_cloud_begin(clv_load *load, clv_point_cloud *cloud, uint64_t count, bool has_uvs,
                           bool has_colors);

// At most `count` times a pass. What the cloud does not have is ignored.
void clv_point_cloud_put(clv_point_cloud *cloud, clv_vec3 position, clv_uv uv, clv_color color);

// Ends the first pass. True if there must be a second.
bool clv_point_cloud_restart(clv_point_cloud *cloud);

// As clv_mesh_builder_add(), under the file's node.
bool clv_point_cloud_add(clv_load *load, clv_point_cloud *cloud, clv_material_id material);

#endif
