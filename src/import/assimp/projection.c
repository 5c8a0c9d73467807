// The formulas are those that Allen Hastings published for LightWave 3D, in its own coordinates:
// x is to the right, y up, and z away.
#include "import/assimp/projection.h"

#include "base/maths.h"

#include <assimp/material.h> // For its constants alone.

static clv_vec3 mirror(clv_vec3 point)
{
    return (clv_vec3){point.x, point.y, -point.z};
}

static clv_assimp_projector fit(const clv_assimp_mesh *mesh)
{
    clv_box box = clv_box_empty();
    for (size_t i = 0; i < mesh->vertex_count; i++)
        box = clv_box_include(box, mirror(mesh->positions[i]));
    return (clv_assimp_projector){.centre = clv_box_centre(box), .size = clv_sub(box.max, box.min)};
}

// From Assimp's coordinates to the projector's, which is banked, pitched and then headed.
static clv_affine to_projector(const clv_assimp_projector *projector)
{
    const clv_vec3 one = {1, 1, 1}, zero = {0, 0, 0};
    clv_vec3 turns =
        clv_scale(clv_is_finite(projector->angles) ? projector->angles : zero, -180 / CLV_PI);
    const clv_affine steps[] = {
        clv_affine_place(mirror(one), zero, clv_scale(projector->centre, -1)),
        clv_affine_place(one, (clv_vec3){0, turns.x, 0}, zero),
        clv_affine_place(one, (clv_vec3){turns.y, 0, turns.z}, zero)};
    clv_affine first = clv_affine_compose(&steps[1], &steps[0]);
    return clv_affine_compose(&steps[2], &first);
}

static double across(clv_vec3 point, clv_vec3 size, int axis)
{
    double length = clv_component(size, axis);
    return length != 0 ? clv_component(point, axis) / length : 0;
}

static clv_uv as_uv(double u, double v)
{
    return (clv_uv){(float)clv_clamp(u, -1e30, 1e30), (float)clv_clamp(v, -1e30, 1e30)};
}

typedef struct projected_face {
    const clv_assimp_mesh *mesh;
    clv_affine to_projector;
    clv_vec3 size;
    const uint32_t *corners;
    uint32_t count;
} projected_face;

static clv_vec3 corner_of(const projected_face *face, uint32_t corner)
{
    return clv_map_point(&face->to_projector, face->mesh->positions[face->corners[corner]]);
}

static int facing_axis(const projected_face *face)
{
    clv_vec3 first = corner_of(face, 0), normal = {0};
    for (uint32_t i = 2; i < face->count; i++)
        normal = clv_add(normal, clv_cross(clv_sub(corner_of(face, i - 1), first),
                                           clv_sub(corner_of(face, i), first)));
    int axis = fabs(normal.x) > fabs(normal.y) ? 0 : 1;
    return fabs(clv_component(normal, axis)) > fabs(normal.z) ? axis : 2;
}

static void project_flat(const projected_face *face, int axis, clv_uv *uvs)
{
    for (uint32_t i = 0; i < face->count; i++) {
        clv_vec3 point = corner_of(face, i);
        uvs[face->corners[i]] = as_uv(0.5 + across(point, face->size, axis == 0 ? 2 : 0),
                                      0.5 - across(point, face->size, axis == 1 ? 2 : 1));
    }
}

// With the axis as y, and the seam along +z.
static clv_vec3 about_axis(clv_vec3 point, int axis)
{
    return axis == 0   ? (clv_vec3){-point.z, point.x, -point.y}
           : axis == 1 ? point
                       : (clv_vec3){point.x, point.z, -point.y};
}

// In turns, from 0 to 1.
static double longitude(clv_vec3 point)
{
    double turns = -clv_atan2_degrees(point.x, point.z) / 360;
    return turns - floor(turns);
}

// Each corner goes by the face's middle, so that no face runs back over the whole image at the
// seam, and a corner on the axis has a longitude.
static void project_round(const projected_face *face, const clv_assimp_projection *projection,
                          clv_uv *uvs)
{
    clv_vec3 sum = {0};
    for (uint32_t i = 0; i < face->count; i++)
        sum = clv_add(sum, corner_of(face, i));
    if (!clv_is_finite(sum))
        return;
    double middle = longitude(about_axis(sum, projection->axis));
    for (uint32_t i = 0; i < face->count; i++) {
        clv_vec3 own = corner_of(face, i), point = about_axis(own, projection->axis);
        double radius = clv_length((clv_vec3){point.x, 0, point.z});
        double u = radius > 1e-5 * fabs(point.y) ? longitude(point) : middle;
        double v = projection->mapping == aiTextureMapping_CYLINDER
                       ? 0.5 - across(own, face->size, projection->axis)
                       : (0.5 - clv_atan2_degrees(point.y, radius) / 180) * projection->repeats[1];
        uvs[face->corners[i]] = as_uv((u - floor(u - middle + 0.5)) * projection->repeats[0], v);
    }
}

void clv_assimp_project(const clv_assimp_mesh *mesh, const clv_assimp_projection *projection,
                        clv_uv *uvs)
{
    clv_assimp_projector projector = projection->projector ? *projection->projector : fit(mesh);
    projected_face face = {mesh, to_projector(&projector), projector.size, mesh->corners, 0};
    memset(uvs, 0, mesh->vertex_count * sizeof *uvs);
    for (size_t i = 0; i < mesh->face_count; i++, face.corners += face.count) {
        face.count = mesh->face_sizes[i];
        if (projection->mapping == aiTextureMapping_PLANE)
            project_flat(&face, projection->axis, uvs);
        else if (projection->mapping == aiTextureMapping_BOX)
            project_flat(&face, facing_axis(&face), uvs);
        else
            project_round(&face, projection, uvs);
    }
}
