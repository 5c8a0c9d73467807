#include "scene/facing.h"

#include "scene/extent.h"

// The first direction will do if it shows this much area, over the square of the diagonal, or this
// share of what another direction shows.
#define ENOUGH_COVER 0.01
#define ENOUGH_SHARE 0.05

// A later direction must show this much more, so that rounding decides nothing.
#define MIN_GAIN 1.01

typedef struct survey {
    const clv_scene *scene;
    const clv_vec3 *to_eye;
    double enough, areas[CLV_OCTANTS]; // Projected, of the faces that would be drawn.
} survey;

static bool is_one_sided(const clv_scene *scene, clv_material_id id)
{
    return id != CLV_NONE && !scene->materials.items[id].double_sided &&
           scene->materials.items[id].back == CLV_NONE;
}

static void project_cloud(void *data, const clv_cloud *cloud)
{
    survey *s = data;
    const clv_geometry *geometry = &cloud->mesh->geometry;
    if (cloud->mesh->topology != CLV_POLYGONS && cloud->count)
        s->areas[0] = INFINITY; // These show from every side.
    bool one_sided = is_one_sided(s->scene, cloud->material);
    double half = clv_affine_determinant(&cloud->to_world) < 0 ? -0.5 : 0.5;
    for (uint32_t i = 0; i < geometry->triangle_count && s->areas[0] < s->enough; i++) {
        const uint32_t *corners = geometry->triangles[i].corners;
        clv_vec3 first = clv_cloud_point(cloud, corners[0]);
        clv_vec3 normal = clv_cross(clv_sub(clv_cloud_point(cloud, corners[1]), first),
                                    clv_sub(clv_cloud_point(cloud, corners[2]), first));
        for (int k = 0; k < CLV_OCTANTS; k++) {
            double area = half * clv_dot(normal, s->to_eye[k]);
            s->areas[k] += one_sided ? CLV_MAX(area, 0) : fabs(area);
        }
    }
}

int clv_choose_octant(const clv_scene *scene, double time, double diagonal,
                      const clv_vec3 to_eye[CLV_OCTANTS])
{
    survey s = {scene, to_eye, .enough = ENOUGH_COVER * diagonal * diagonal};
    clv_scene_visit_clouds(scene, (clv_scope){.time = time}, project_cloud, &s);
    int best = 0;
    for (int k = 1; k < CLV_OCTANTS; k++)
        if (s.areas[k] > MIN_GAIN * s.areas[best])
            best = k;
    return s.areas[0] < CLV_MIN(s.enough, ENOUGH_SHARE * s.areas[best]) ? best : 0;
}
