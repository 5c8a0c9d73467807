// Going through the points that a scene shows, to measure it.
#ifndef CLV_SCENE_EXTENT_H
#define CLV_SCENE_EXTENT_H

#include "scene/animation/pose.h"

// The vertices of one node, at one moment.
typedef struct clv_cloud {
    const clv_vec3f *points;
    clv_poser *poser; // If set, it gives the points in their place.
    uint32_t first, count;
    clv_box bounds; // Holds the points.
    clv_affine to_world;
    double half_size[2]; // Of the sprite at each point; otherwise zero.
    // The mesh's primitives index `points` only in a scope that has just a time.
    const clv_mesh *mesh;
    clv_material_id material;
    float width; // Of lines and points.
} clv_cloud;

static inline clv_vec3 clv_cloud_point(const clv_cloud *cloud, uint32_t index)
{
    index += cloud->first;
    clv_vec3f point = cloud->poser ? clv_poser_position(cloud->poser, index) : cloud->points[index];
    return clv_map_point(&cloud->to_world, clv_widen(point));
}

// A box that holds all of the cloud's points, by which a visitor may pass over those of a crowd's
// inner instances.
clv_box clv_cloud_bounds(const clv_cloud *cloud);

// What is visible at `time`, apart from `screen` and `follow_eye` nodes.
typedef struct clv_scope {
    double time;
    double seconds;        // What moves for so long is visited again, at moments spread over them.
    const clv_box *within; // If set, only the vertices that lie in it at `time`.
    bool follows_cutaways; // Leaves out what those of one plane remove, and adds where they cut.
} clv_scope;

typedef void clv_cloud_visitor(void *data, const clv_cloud *cloud);

void clv_scene_visit_clouds(const clv_scene *scene, clv_scope scope, clv_cloud_visitor *visit,
                            void *data);

// The box round all of that, with each sprite turned every way.
clv_box clv_scene_extent(const clv_scene *scene, clv_scope scope);

#endif
