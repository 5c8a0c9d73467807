// Importance sampling. The sphere's octahedral map is laid out along a Hilbert curve, and samples
// are taken at even steps of the light along it (Steigleder and McCool, 2003). So each has about
// the same power, and they are spread evenly with no random number.
#include "render/shadow/sky_samples.h"

// The light is measured in cells, and a sample is placed within its cell by more of the curve.
enum {
    CELL_BITS = 7,
    CELLS = 1 << 2 * CELL_BITS,
    FINE_BITS = 4,
    CURVE_BITS = CELL_BITS + FINE_BITS
};

// In the square from -1 to 1.
static void place_on_curve(uint32_t index, int bits, double *across, double *down)
{
    uint32_t x = 0, y = 0;
    for (uint32_t side = 1; side < 1U << bits; side *= 2, index /= 4) {
        uint32_t right = index >> 1 & 1, lower = (index ^ right) & 1, was_x = x;
        if (!lower) {
            x = right ? side - 1 - y : y;
            y = right ? side - 1 - was_x : was_x;
        }
        x += side * right;
        y += side * lower;
    }
    *across = (2.0 * x + 1) / (1 << bits) - 1;
    *down = (2.0 * y + 1) / (1 << bits) - 1;
}

typedef struct sky_cell {
    clv_vec3 direction, radiance; // The first is in view space.
    double solid_angle;           // Up to a factor.
} sky_cell;

static clv_vec3 studio_radiance(const clv_studio *studio, clv_vec3 direction)
{
    double sum = studio->mean + clv_dot(direction, clv_widen(studio->gradient));
    for (const clv_sky_cap *box = studio->soft_boxes; box < studio->soft_boxes + CLV_SOFT_BOXES;
         box++)
        sum += clv_dot(direction, clv_widen(box->axis)) > box->cosine ? 2 * box->half_radiance : 0;
    return (clv_vec3){sum, sum, sum};
}

// The first blurred level is about as fine as the cells, so no sun falls between them.
static clv_vec3 picture_radiance(const clv_illumination *light, double across, double down)
{
    const clv_environment *map = light->environment;
    size_t side = map->sides[1];
    size_t column = (size_t)((across + 1) / 2 * (double)side),
           row = (size_t)((down + 1) / 2 * (double)side);
    const float *own =
        map->texels[map->first_texels[1] + (row + 1) * (side + 2) + column + 1].channels;
    return clv_scale((clv_vec3){own[0], own[1], own[2]}, light->environment_gain);
}

static sky_cell cell_at(const clv_illumination *light, uint32_t index, int bits)
{
    double across, down;
    place_on_curve(index, bits, &across, &down);
    clv_vec3 point = clv_octahedron_point(across, down);
    double length = clv_length(point);
    sky_cell cell = {clv_scale(point, 1 / length), .solid_angle = 1 / (length * length * length)};
    if (light->environment) {
        clv_vec3 own = cell.direction;
        const float(*rows)[3] = light->to_environment;
        cell.direction = (clv_vec3){own.x * rows[0][0] + own.y * rows[1][0] + own.z * rows[2][0],
                                    own.x * rows[0][1] + own.y * rows[1][1] + own.z * rows[2][1],
                                    own.x * rows[0][2] + own.y * rows[1][2] + own.z * rows[2][2]};
    }
    cell.radiance = clv_add(light->environment ? picture_radiance(light, across, down)
                                               : studio_radiance(&light->studio, cell.direction),
                            (clv_vec3){light->ambient[0], light->ambient[1], light->ambient[2]});
    return cell;
}

static double brightness(clv_vec3 radiance)
{
    return radiance.x + radiance.y + radiance.z;
}

bool clv_sample_sky(const clv_illumination *light, clv_shadow_map *maps, uint32_t count,
                    float mean_radiance[3])
{
    clv_vec3 power = {0, 0, 0};
    double sphere = 0;
    for (uint32_t index = 0; index < CELLS; index++) {
        sky_cell cell = cell_at(light, index, CELL_BITS);
        power = clv_add(power, clv_scale(cell.radiance, cell.solid_angle));
        sphere += cell.solid_angle;
    }
    for (int channel = 0; channel < 3; channel++)
        mean_radiance[channel] = (float)(clv_component(power, channel) / sphere);
    if (!(brightness(power) > 0))
        return false;
    // Dark parts get samples too, since a surface may face nothing else.
    double least = brightness(power) / sphere / 2, step = 1.5 * brightness(power) / count,
           before = 0;
    uint32_t taken = 0;
    for (uint32_t index = 0; index < CELLS; index++) {
        sky_cell cell = cell_at(light, index, CELL_BITS);
        double importance = brightness(cell.radiance) + least, own = importance * cell.solid_angle;
        for (; taken < count && (taken + 0.5) * step < before + own; taken++) {
            uint32_t within =
                (uint32_t)(((taken + 0.5) * step - before) / own * ((1 << 2 * FINE_BITS) - 1));
            maps[taken].toward_light =
                clv_narrow(cell_at(light, index << 2 * FINE_BITS | within, CURVE_BITS).direction);
            for (int channel = 0; channel < 3; channel++)
                maps[taken].weight[channel] =
                    (float)(clv_component(cell.radiance, channel) / importance);
        }
        before += own;
    }
    return taken == count;
}
