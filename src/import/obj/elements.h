// What an OBJ file holds, as it is written.
#ifndef CLV_IMPORT_OBJ_ELEMENTS_H
#define CLV_IMPORT_OBJ_ELEMENTS_H

#include "import/mesh_builder.h"
#include "import/scanner.h"

enum { CLV_OBJ_POSITION, CLV_OBJ_UV, CLV_OBJ_NORMAL, CLV_OBJ_ATTRIBUTES };

typedef struct clv_obj_corner {
    uint32_t indices[CLV_OBJ_ATTRIBUTES]; // From 0; CLV_NONE for an attribute that it lacks.
} clv_obj_corner;

// Consecutive elements that have the same names and topology.
typedef struct clv_obj_run {
    clv_word object, group, material;
    clv_topology topology;
    size_t first_corner, corner_count, first_face, face_count;
} clv_obj_run;

// Every index in it is valid, and its words lie in the file.
typedef struct clv_obj {
    clv_points positions;
    clv_colors colors;     // None, or one a position.
    CLV_ARRAY(clv_uv) uvs; // With v running up, as written.
    CLV_ARRAY(clv_vec3f) normals;
    CLV_ARRAY(clv_obj_corner) corners;
    clv_indices face_sizes;
    CLV_ARRAY(clv_obj_run) runs;   // None for a point cloud.
    CLV_ARRAY(clv_word) libraries; // What follows each `mtllib`.
} clv_obj;

static inline void clv_obj_free(clv_context *context, clv_obj *obj)
{
    clv_array_free(context, &obj->positions);
    clv_array_free(context, &obj->colors);
    clv_array_free(context, &obj->uvs);
    clv_array_free(context, &obj->normals);
    clv_array_free(context, &obj->corners);
    clv_array_free(context, &obj->face_sizes);
    clv_array_free(context, &obj->runs);
    clv_array_free(context, &obj->libraries);
}

#endif
