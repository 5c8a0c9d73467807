// Blurring sums over a quadtree of the picture, and takes whole nodes where they are small beside
// their distance (Barnes and Hut, 1986). Unlike sampling, that neither misses a sun nor adds noise.
#include "base/environment.h"

#include "base/error.h"
#include "base/image.h"
#include "base/maths.h"
#include "base/pool.h"

#include <assert.h>

enum { MOST_WIDTH = 2048, MOST_HEIGHT = 1024, MOST_TIERS = 12 };

// Far above the sun, and low enough that no sum of light overflows.
static const float most_radiance = 1e12F;

// The picture ------------------------------------------------------------------------------------

static bool check_pixels(const float *pixels, int width, int height, clv_error *error)
{
    for (size_t i = 0; i < (size_t)width * (size_t)height * 3; i++)
        if (!isfinite(pixels[i]))
            return clv_fail(error, CLV_ERROR_ARGUMENT,
                            "the environment's pixel (%zu, %zu) is not finite",
                            i / 3 % (size_t)width, i / 3 / (size_t)width);
    return true;
}

// A box filter. A tiny picture is enlarged, so that each pixel spans a small angle.
static void resize(clv_environment *to, const float *pixels, size_t width, size_t height)
{
    size_t columns = (size_t)to->width, rows = (size_t)to->height;
    for (size_t i = 0; i < columns * rows; i++) {
        size_t left = i % columns * width / columns, top = i / columns * height / rows;
        size_t right = CLV_MAX((i % columns + 1) * width / columns, left + 1);
        size_t bottom = CLV_MAX((i / columns + 1) * height / rows, top + 1);
        for (size_t channel = 0; channel < 3; channel++) {
            double sum = 0;
            for (size_t y = top; y < bottom; y++)
                for (size_t x = left; x < right; x++)
                    sum += clv_clamp(pixels[3 * (y * width + x) + channel], 0, most_radiance);
            to->pixels[3 * i + channel] = (float)(sum / (double)((right - left) * (bottom - top)));
        }
    }
}

static clv_radiance read_picture(const clv_environment *from, clv_vec3 direction)
{
    double level = sqrt(direction.x * direction.x + direction.z * direction.z);
    double x = (clv_atan2_degrees(direction.z, direction.x) / 360 + 1.5) * from->width - 0.5;
    double y = clv_clamp(clv_atan2_degrees(level, direction.y) / 180 * from->height - 0.5, 0,
                         from->height - 1);
    int left = (int)x, top = (int)y;
    clv_radiance sum = {{0}};
    for (int corner = 0; corner < 4; corner++) {
        size_t column = (size_t)((left + corner % 2) % from->width);
        size_t row = (size_t)CLV_MIN(top + corner / 2, from->height - 1);
        double share =
            (corner % 2 ? x - left : 1 - (x - left)) * (corner / 2 ? y - top : 1 - (y - top));
        for (size_t channel = 0; channel < 3; channel++)
            sum.channels[channel] +=
                (float)share * from->pixels[3 * (row * (size_t)from->width + column) + channel];
    }
    return sum;
}

// The quadtree -----------------------------------------------------------------------------------

// A rectangle of the picture, as one light.
typedef struct sky_patch {
    float power[3], solid_angle; // Power is radiance times solid angle.
    clv_vec3f centre;            // Of its light, as a unit vector.
    float radius;                // About half its diagonal, in radians.
} sky_patch;

// Each has half the rows and columns of the one before, down to a single patch.
typedef struct sky_tier {
    sky_patch *patches;
    int width, height;
} sky_tier;

typedef struct sky_tree {
    sky_tier tiers[MOST_TIERS];
    int tier_count;
} sky_tree;

// Darkness has a little weight, so that a black patch has a centre too.
static double weight_of(const sky_patch *patch)
{
    return (double)patch->power[0] + patch->power[1] + patch->power[2] + 1e-9 * patch->solid_angle;
}

static void fill_leaves(const clv_environment *from, const sky_tier *leaves)
{
    double sines[MOST_WIDTH], cosines[MOST_WIDTH];
    double across = 2 * CLV_PI / from->width, down = CLV_PI / from->height;
    for (int x = 0; x < from->width; x++) {
        sines[x] = clv_sin_degrees(360 * (x + 0.5) / from->width - 180);
        cosines[x] = clv_cos_degrees(360 * (x + 0.5) / from->width - 180);
    }
    const float *pixel = from->pixels;
    sky_patch *patch = leaves->patches;
    for (int y = 0; y < from->height; y++) {
        double level = clv_sin_degrees(180 * (y + 0.5) / from->height);
        double rise = clv_cos_degrees(180 * (y + 0.5) / from->height);
        float area = (float)(across * down * level);
        float radius = (float)sqrt(across * across * level * level + down * down) / 2;
        for (int x = 0; x < from->width; x++, pixel += 3)
            *patch++ =
                (sky_patch){{pixel[0] * area, pixel[1] * area, pixel[2] * area},
                            area,
                            clv_narrow((clv_vec3){level * cosines[x], rise, level * sines[x]}),
                            radius};
    }
}

static sky_patch join_children(const sky_tier *below, int x, int y)
{
    sky_patch whole = {0};
    clv_vec3 moment = {0, 0, 0};
    for (int row = 2 * y; row < CLV_MIN(2 * y + 2, below->height); row++)
        for (int column = 2 * x; column < CLV_MIN(2 * x + 2, below->width); column++) {
            const sky_patch *child = &below->patches[row * below->width + column];
            for (int channel = 0; channel < 3; channel++)
                whole.power[channel] += child->power[channel];
            whole.solid_angle += child->solid_angle;
            whole.radius = CLV_MAX(whole.radius, 2 * child->radius);
            moment = clv_add(moment, clv_scale(clv_widen(child->centre), weight_of(child)));
        }
    double length = clv_length(moment);
    whole.centre = length > 0 ? clv_narrow(clv_scale(moment, 1 / length)) : (clv_vec3f){0, 1, 0};
    return whole;
}

// One allocation holds all the tiers, and the first has it.
static bool build_tree(clv_context *context, const clv_environment *from, sky_tree *tree)
{
    size_t count = 0;
    for (int width = from->width, height = from->height;;
         width = (width + 1) / 2, height = (height + 1) / 2) {
        assert(tree->tier_count < MOST_TIERS);
        tree->tiers[tree->tier_count++] = (sky_tier){NULL, width, height};
        count += (size_t)width * (size_t)height;
        if (width == 1 && height == 1)
            break;
    }
    tree->tiers->patches = clv_alloc(context, count, sizeof(sky_patch));
    if (!tree->tiers->patches)
        return false;
    fill_leaves(from, tree->tiers);
    for (sky_tier *tier = tree->tiers + 1; tier < tree->tiers + tree->tier_count; tier++) {
        tier->patches = tier[-1].patches + (size_t)tier[-1].width * (size_t)tier[-1].height;
        for (int i = 0; i < tier->width * tier->height; i++)
            tier->patches[i] = join_children(tier - 1, i % tier->width, i / tier->width);
    }
    return true;
}

// Blurring ---------------------------------------------------------------------------------------

// The texels of a square of this side share one walk of the tree.
enum { BLOCK_SIDE = 4, BLOCK_TEXELS = BLOCK_SIDE * BLOCK_SIDE };

// A number for each of them.
typedef float block_floats __attribute__((vector_size(BLOCK_TEXELS * sizeof(float))));

typedef struct texel_block {
    block_floats x, y, z;         // Their directions.
    block_floats light[3], total; // Weighted sums of power, and of solid angle.
    clv_vec3 centre;
    double radius;
} texel_block;

typedef struct blur_job {
    clv_environment *environment;
    const sky_tree *tree;
    int level;
} blur_job;

// Of a place in a level, in texels from the corner of its interior.
static clv_vec3 direction_at(double column, double row, int side)
{
    return clv_normalize(clv_octahedron_point(2 * column / side - 1, 2 * row / side - 1));
}

// The weight is the GGX distribution times the cosine, for an eye that looks along the normal.
static void add_patch(texel_block *block, const sky_patch *patch, float alpha_squared)
{
    block_floats cosine =
        block->x * patch->centre.x + block->y * patch->centre.y + block->z * patch->centre.z;
    block_floats spread = alpha_squared + (1 - alpha_squared) / 2 * (1 - cosine);
    for (int i = 0; i < BLOCK_TEXELS; i++)
        cosine[i] = CLV_MAX(cosine[i], 0);
    block_floats weight = cosine / (spread * spread);
    for (int channel = 0; channel < 3; channel++)
        block->light[channel] += weight * patch->power[channel];
    block->total += weight * patch->solid_angle;
}

static void sum_sky(const sky_tree *tree, double alpha, texel_block *block)
{
    const double opening = 0.25, lobe = CLV_MIN(2 * alpha, 0.5);
    struct {
        int tier, x, y;
    } stack[3 * MOST_TIERS + 1] = {{tree->tier_count - 1, 0, 0}};
    for (int depth = 1; depth-- > 0;) {
        int x = stack[depth].x, y = stack[depth].y, number = stack[depth].tier;
        const sky_tier *tier = &tree->tiers[number];
        if (x >= tier->width || y >= tier->height)
            continue;
        const sky_patch *patch = &tier->patches[y * tier->width + x];
        double gap = clv_length(clv_sub(clv_widen(patch->centre), block->centre)) - block->radius;
        if (gap - 2 * patch->radius > sqrt(2))
            continue; // It is below the horizon.
        if (number == 0 || patch->radius < opening * CLV_MAX(CLV_MIN(gap, 0.6), lobe)) {
            add_patch(block, patch, (float)(alpha * alpha));
            continue;
        }
        for (int child = 0; child < 4; child++, depth++) {
            stack[depth].tier = number - 1;
            stack[depth].x = 2 * x + child % 2;
            stack[depth].y = 2 * y + child / 2;
        }
    }
}

static clv_radiance *texel_at(const clv_environment *environment, int level, int column, int row)
{
    size_t stride = environment->sides[level] + 2;
    return environment->texels + environment->first_texels[level] + (size_t)(row + 1) * stride +
           (size_t)(column + 1);
}

static void blur_block(const blur_job *job, int left, int top)
{
    int side = (int)job->environment->sides[job->level];
    double roughness = job->level / (CLV_ENVIRONMENT_LEVELS - 1.0);
    texel_block block = {.centre =
                             direction_at(left + BLOCK_SIDE / 2.0, top + BLOCK_SIDE / 2.0, side)};
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        int column = left + i % BLOCK_SIDE, row = top + i / BLOCK_SIDE;
        clv_vec3 own = direction_at(column + 0.5, row + 0.5, side);
        block.x[i] = (float)own.x;
        block.y[i] = (float)own.y;
        block.z[i] = (float)own.z;
        block.radius = CLV_MAX(block.radius, clv_length(clv_sub(own, block.centre)));
    }
    sum_sky(job->tree, roughness * roughness, &block);
    for (int i = 0; i < BLOCK_TEXELS; i++)
        *texel_at(job->environment, job->level, left + i % BLOCK_SIDE, top + i / BLOCK_SIDE) =
            (clv_radiance){{block.light[0][i] / block.total[i], block.light[1][i] / block.total[i],
                            block.light[2][i] / block.total[i]}};
}

static void fill_band(void *data, size_t band, int worker)
{
    (void)worker;
    const blur_job *job = data;
    int side = (int)job->environment->sides[job->level], top = (int)band * BLOCK_SIDE;
    for (int left = 0; job->level > 0 && left < side; left += BLOCK_SIDE)
        blur_block(job, left, top);
    for (int row = top; job->level == 0 && row < top + BLOCK_SIDE; row++)
        for (int column = 0; column < side; column++)
            *texel_at(job->environment, 0, column, row) =
                read_picture(job->environment, direction_at(column + 0.5, row + 0.5, side));
}

// Each edge of an octahedral map is folded at its middle.
static void fill_border(const clv_environment *map, int level)
{
    int last = (int)map->sides[level] - 1;
    for (int i = 0; i <= last; i++) {
        *texel_at(map, level, i, -1) = *texel_at(map, level, last - i, 0);
        *texel_at(map, level, i, last + 1) = *texel_at(map, level, last - i, last);
    }
    for (int i = -1; i <= last + 1; i++) {
        *texel_at(map, level, -1, i) = *texel_at(map, level, 0, last - i);
        *texel_at(map, level, last + 1, i) = *texel_at(map, level, last, last - i);
    }
}

// The life of an environment ---------------------------------------------------------------------

static void free_environment(clv_context *context, void *object)
{
    clv_free(context, ((clv_environment *)object)->pixels);
    clv_free(context, ((clv_environment *)object)->texels);
}

static bool allocate(clv_context *context, clv_environment *made, int width, int height)
{
    static const uint32_t sides[CLV_ENVIRONMENT_LEVELS] = {0, 160, 64, 48, 32, 32, 32, 32};
    made->width = CLV_MIN(CLV_MAX(width, 64), MOST_WIDTH);
    made->height = CLV_MIN(CLV_MAX(height, 32), MOST_HEIGHT);
    memcpy(made->sides, sides, sizeof sides);
    made->sides[0] = (uint32_t)CLV_MAX(made->width / 2 / BLOCK_SIDE * BLOCK_SIDE, 128);
    uint32_t count = 0;
    for (int level = 0; level < CLV_ENVIRONMENT_LEVELS; level++) {
        made->first_texels[level] = count;
        count += (made->sides[level] + 2) * (made->sides[level] + 2);
    }
    made->pixels =
        clv_alloc(context, (size_t)made->width * (size_t)made->height, 3 * sizeof(float));
    made->texels = clv_alloc(context, count, sizeof *made->texels);
    return made->pixels && made->texels;
}

clv_environment *clv_environment_create(clv_context *context, const float *pixels, int width,
                                        int height, clv_error *error)
{
    if (!clv_image_check_size(width, height, error) || !check_pixels(pixels, width, height, error))
        return NULL;
    clv_environment *made = clv_shared_create(context, sizeof *made, free_environment);
    sky_tree tree = {0};
    bool ok = made && allocate(context, made, width, height);
    if (ok)
        resize(made, pixels, (size_t)width, (size_t)height);
    if (!ok || !build_tree(context, made, &tree)) {
        clv_release(made);
        (void)clv_fail_memory(error);
        return NULL;
    }
    for (int level = 0; level < CLV_ENVIRONMENT_LEVELS; level++) {
        clv_parallel_for(context, made->sides[level] / BLOCK_SIDE, fill_band,
                         &(blur_job){made, &tree, level});
        fill_border(made, level);
    }
    clv_free(context, tree.tiers->patches);
    return made;
}
