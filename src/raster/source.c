#include "raster/source.h"

static void find_eye(clv_source *source, const clv_affine *to_view, clv_vec3 centre, double radius)
{
    enum { DISTANT_RADII = 64 };
    // Flattened geometry has no tree, so nothing will ask where its eye is.
    clv_affine from_view = clv_affine_translation(centre);
    clv_affine_invert(to_view, &from_view);
    if (source->projection->orthographic) {
        source->eye = clv_normalize(clv_affine_column(&from_view, 2));
        source->eye_weight = 0;
    } else {
        source->eye = clv_affine_column(&from_view, 3);
        source->eye_weight = 1;
    }
    bool distant = source->projection->orthographic ||
                   clv_length(clv_sub(source->eye, centre)) > DISTANT_RADII * radius;
    clv_vec3 on_axis = {0, 0, clv_map_point(to_view, centre).z};
    if (!distant && source->projection->eye_is_distant) {
        distant = true;
        on_axis.z = -source->projection->reference / source->projection->unit;
    }
    source->anchor = clv_narrow(distant ? clv_map_point(&from_view, on_axis) : source->eye);
}

static void keep_directions(const clv_affine *map, float rows[3][3])
{
    double largest = 0;
    for (int row = 0; row < 3; row++)
        largest = CLV_MAX(largest, clv_length(clv_affine_row(map, row)));
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            rows[row][column] = largest > 0 ? (float)(map->m[row][column] / largest) : 0;
}

void clv_source_place(clv_source *source, const clv_projection *projection,
                      const clv_affine *to_view, clv_vec3 centre, double radius)
{
    source->projection = projection;
    source->mirrored = clv_affine_determinant(to_view) < 0;
    find_eye(source, to_view, centre, radius);
    clv_affine to_camera = clv_shear_map(&projection->shear, *to_view, clv_unshear_point);
    clv_affine for_normals = clv_affine_for_normals(&to_camera);
    keep_directions(&for_normals, source->normal_rows);
    keep_directions(&to_camera, source->tangent_rows);

    double across = projection->scale * (projection->orthographic ? 1 : projection->unit);
    const double factors[3] = {across, -across, -projection->unit};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            source->to_clip.m[row][column] = to_view->m[row][column] * factors[row];
            source->rows[row][column] = (float)source->to_clip.m[row][column];
        }
    clv_vec3 anchored = clv_map_point(&source->to_clip, clv_widen(source->anchor));
    for (int row = 0; row < 3; row++)
        source->rows[row][3] = (float)clv_component(anchored, row);
    source->anchor_rise = (float)(projection->reference - anchored.z);
    double stretch = 0;
    for (int column = 0; column < 3; column++)
        stretch = CLV_MAX(stretch, clv_length(clv_affine_column(to_view, column)));
    source->stretch = (float)(stretch * projection->unit);
}

clv_weights clv_weights_of(const clv_source *source, const clv_vec3 corners[3], double x, double y)
{
    clv_vec3 at[3];
    for (int i = 0; i < 3; i++) {
        clv_vec3 clip = clv_map_point(&source->to_clip, corners[i]);
        double w = source->projection->orthographic ? 1 : clip.z;
        at[i] = (clv_vec3){clip.x - x * w, clip.y - y * w, w};
    }
    clv_vec3 to_second = clv_sub(at[1], at[0]), to_third = clv_sub(at[2], at[0]);
    clv_vec3 total = clv_cross(to_second, to_third);
    return (clv_weights){{clv_cross(to_third, at[0]), clv_cross(at[0], to_second)},
                         total,
                         clv_dot(at[0], total),
                         {at[0].z, at[1].z, at[2].z}};
}
