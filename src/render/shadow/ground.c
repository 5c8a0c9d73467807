#include "render/shadow/ground.h"

#include "base/pool.h"

// From this share of the way to the edge, the shadow fades out.
static const double fade_start = 0.5;

clv_ground clv_place_ground(const clv_view_caster *casters, size_t count, clv_vec3 centre,
                            clv_vec3 up, int side)
{
    double lowest = INFINITY, highest = -INFINITY, reach = 0;
    for (const clv_view_caster *caster = casters; caster < casters + count; caster++)
        for (uint32_t i = 0; i < caster->geometry->vertex_count; i++) {
            clv_vec3 away = clv_sub(
                clv_map_point(&caster->to_view, clv_widen(caster->geometry->positions[i])), centre);
            double height = clv_dot(away, up);
            lowest = CLV_MIN(lowest, height);
            highest = CLV_MAX(highest, height);
            reach = CLV_MAX(reach, clv_dot(away, away) - height * height);
        }
    double half = 0.9 * sqrt(reach) + 0.6 * CLV_MAX(highest - lowest, sqrt(reach));
    clv_vec3 across =
        clv_normalize(clv_cross(up, fabs(up.z) < 0.9 ? (clv_vec3){0, 0, 1} : (clv_vec3){0, 1, 0}));
    clv_vec3 down = clv_cross(across, up);
    clv_vec3 corner =
        clv_sub(clv_add(centre, clv_scale(up, lowest)), clv_scale(clv_add(across, down), half));
    double step = 2 * half / (side - 1);
    return (clv_ground){clv_narrow(corner), clv_narrow(up), clv_narrow(clv_scale(across, step)),
                        clv_narrow(clv_scale(down, step)), .side = side};
}

// On an even plane the edges of single maps would show as faint mottling. So an à trous wavelet
// transform (Holschneider and others, 1989) drops the faint details, and keeps the strong.
typedef struct ground_job {
    const clv_kernels *kernels;
    const clv_illumination *light;
    int side, step;
    clv_radiance *result; // What is kept of the details so far, and all of the rest.
    const clv_radiance *fine;
    clv_radiance *coarse;
} ground_job;

static void shade_row(void *data, size_t row, int worker)
{
    (void)worker;
    const ground_job *job = data;
    job->kernels->shade_ground(job->light, (int)row);
}

static clv_radiance blurred(const ground_job *job, int x, int y)
{
    clv_radiance sum = {{0}};
    for (int down = -1; down <= 1; down++)
        for (int across = -1; across <= 1; across++) {
            int column = CLV_MIN(CLV_MAX(x + across * job->step, 0), job->side - 1);
            int row = CLV_MIN(CLV_MAX(y + down * job->step, 0), job->side - 1);
            float weight = (across ? 0.25F : 0.5F) * (down ? 0.25F : 0.5F);
            for (int channel = 0; channel < 3; channel++)
                sum.channels[channel] +=
                    weight * job->fine[row * job->side + column].channels[channel];
        }
    return sum;
}

static void smooth_row(void *data, size_t row, int worker)
{
    (void)worker;
    const float faint = 0.012F;
    const ground_job *job = data;
    for (int x = 0, i = (int)row * job->side; x < job->side; x++, i++) {
        job->coarse[i] = blurred(job, x, (int)row);
        for (int channel = 0; channel < 3; channel++) {
            float detail = job->fine[i].channels[channel] - job->coarse[i].channels[channel];
            job->result[i].channels[channel] -=
                detail * faint * faint / (detail * detail + faint * faint);
        }
    }
}

static void fade_row(void *data, size_t row, int worker)
{
    (void)worker;
    const ground_job *job = data;
    double y = 2.0 * (double)row / (job->side - 1) - 1;
    for (int column = 0; column < job->side; column++) {
        double x = 2.0 * column / (job->side - 1) - 1;
        double left = clv_clamp((1 - sqrt(x * x + y * y)) / (1 - fade_start), 0, 1);
        for (int channel = 0; channel < 3; channel++)
            job->result[(int)row * job->side + column].channels[channel] *=
                (float)(left * left * (3 - 2 * left));
    }
}

void clv_shade_ground(clv_context *context, const clv_kernels *kernels,
                      const clv_illumination *light)
{
    const clv_ground *ground = &light->shadows.ground;
    size_t rows = (size_t)ground->side, texels = rows * rows;
    ground_job job = {kernels, light, ground->side, .result = ground->shade};
    clv_parallel_for(context, rows, shade_row, &job);
    memcpy(ground->shade + texels, ground->shade, texels * sizeof *ground->shade);
    for (size_t level = 0; 24U << level <= rows; level++) {
        job.step = 1 << level;
        job.fine = ground->shade + texels * (1 + level % 2);
        job.coarse = ground->shade + texels * (2 - level % 2);
        clv_parallel_for(context, rows, smooth_row, &job);
    }
    clv_parallel_for(context, rows, fade_row, &job);
}
