// The picture's distinct colours are split into clusters, each time where that removes most of the
// squared error (Wan, Prusinkiewicz and Wong, 1990), and then refined by Lloyd's iteration. Ordered
// dithering mixes the two entries round each colour: unlike diffused error, it stands still in an
// animation.
#include "export/picture/palette.h"

#include "base/hash.h"
#include "base/pool.h"
#include "base/vector.h"

#include <assert.h>

enum { REFINEMENTS = 2, COLORS_A_JOB = 2048, DITHER_LEVELS = 16, UNSEEN_ERROR = 12 };

// The eye's sensitivity to red, green and blue, roughly.
static const int weights[3] = {3, 4, 2};

typedef struct picture_color {
    uint32_t rgba, count;
    uint8_t nearest, other;
    uint8_t share; // Of `other`, in DITHER_LEVELS.
} picture_color;

typedef struct color_sum {
    double count, channels[3];
} color_sum;

// A range of `order`, and its best split.
typedef struct color_cluster {
    uint32_t first, end;
    int channel, threshold;
    double gain;
} color_cluster;

typedef struct quantizer {
    clv_context *context;
    CLV_ARRAY(picture_color) colors;
    clv_hash_table table;
    uint32_t wanted; // By the search of the table in hand.
    uint32_t *order;
    clv_palette *palette;
    bool dithers;
} quantizer;

static int channel_of(uint32_t rgba, int channel)
{
    return (int)(rgba >> 8 * channel & 255);
}

static bool is_wanted(const void *data, uint32_t index)
{
    const quantizer *job = data;
    return job->colors.items[index].rgba == job->wanted;
}

static uint32_t *slot_of(quantizer *job, uint32_t rgba)
{
    job->wanted = rgba;
    return clv_hash_table_slot(&job->table, clv_hash_step(0, rgba), is_wanted, job);
}

static bool count_color(quantizer *job, uint32_t rgba, uint32_t count)
{
    if (job->colors.count == clv_hash_table_room(&job->table)) {
        if (!clv_hash_table_reset(job->context, &job->table, 4 * job->colors.count + 1024))
            return false;
        for (uint32_t i = 0; i < job->colors.count; i++)
            *slot_of(job, job->colors.items[i].rgba) = i;
    }
    uint32_t *slot = slot_of(job, rgba);
    if (*slot == CLV_NONE) {
        if (!clv_array_push(job->context, &job->colors, (picture_color){.rgba = rgba}))
            return false;
        *slot = (uint32_t)job->colors.count - 1;
    }
    job->colors.items[*slot].count += count;
    return true;
}

static bool count_colors(quantizer *job, const uint32_t *pixels, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && pixels[end] == pixels[first])
            end++;
        if (pixels[first] && !count_color(job, pixels[first], (uint32_t)(end - first)))
            return false;
    }
    return true;
}

// Splitting --------------------------------------------------------------------------------------

static void add_color(color_sum *sum, const picture_color *color)
{
    sum->count += color->count;
    for (int channel = 0; channel < 3; channel++)
        sum->channels[channel] += (double)color->count * channel_of(color->rgba, channel);
}

// By how much the squared error falls if a part of a cluster gets a mean of its own.
static double gain_of(const color_sum *part, const color_sum *whole)
{
    double rest = whole->count - part->count, distance = 0;
    if (part->count == 0 || rest == 0)
        return 0;
    for (int channel = 0; channel < 3; channel++) {
        double step = part->channels[channel] / part->count -
                      (whole->channels[channel] - part->channels[channel]) / rest;
        distance += weights[channel] * step * step;
    }
    return distance * part->count * rest / whole->count;
}

static color_cluster make_cluster(const quantizer *job, uint32_t first, uint32_t end)
{
    color_sum bins[3][256] = {0}, whole = {0};
    for (uint32_t i = first; i < end; i++) {
        const picture_color *color = &job->colors.items[job->order[i]];
        add_color(&whole, color);
        for (int channel = 0; channel < 3; channel++)
            add_color(&bins[channel][channel_of(color->rgba, channel)], color);
    }
    color_cluster cluster = {first, end, 0, 0, 0};
    for (int channel = 0; channel < 3; channel++) {
        color_sum below = {0};
        for (int value = 0; value < 255; value++) {
            const color_sum *bin = &bins[channel][value];
            below.count += bin->count;
            for (int k = 0; k < 3; k++)
                below.channels[k] += bin->channels[k];
            double gain = bin->count > 0 ? gain_of(&below, &whole) : 0;
            if (gain > cluster.gain)
                cluster = (color_cluster){first, end, channel, value, gain};
        }
    }
    return cluster;
}

// Returns where the second part starts.
static uint32_t partition(const quantizer *job, color_cluster cluster)
{
    assert(job->colors.items && cluster.gain > 0); // So there are colours on both sides.
    uint32_t middle = cluster.first;
    for (uint32_t i = cluster.first; i < cluster.end; i++) {
        uint32_t index = job->order[i];
        if (channel_of(job->colors.items[index].rgba, cluster.channel) > cluster.threshold)
            continue;
        job->order[i] = job->order[middle];
        job->order[middle++] = index;
    }
    return middle;
}

static void split_clusters(const quantizer *job)
{
    for (uint32_t i = 0; i < job->colors.count; i++)
        job->order[i] = i;
    color_cluster clusters[CLV_PALETTE_COLORS] = {
        make_cluster(job, 0, (uint32_t)job->colors.count)};
    int count = 1;
    while (count < CLV_PALETTE_COLORS) {
        color_cluster *best = clusters;
        for (int i = 1; i < count; i++)
            best = clusters[i].gain > best->gain ? &clusters[i] : best;
        if (best->gain == 0)
            break;
        uint32_t middle = partition(job, *best);
        clusters[count++] = make_cluster(job, middle, best->end);
        *best = make_cluster(job, best->first, middle);
    }
    job->palette->count = count;
    for (int i = 0; i < count; i++)
        for (uint32_t k = clusters[i].first; k < clusters[i].end; k++)
            job->colors.items[job->order[k]].nearest = (uint8_t)i;
}

// Refining ---------------------------------------------------------------------------------------

static void move_to_means(const quantizer *job)
{
    color_sum sums[CLV_PALETTE_COLORS] = {0};
    for (size_t i = 0; i < job->colors.count; i++)
        add_color(&sums[job->colors.items[i].nearest], &job->colors.items[i]);
    for (int i = 0; i < job->palette->count; i++)
        for (int channel = 0; channel < 3 && sums[i].count > 0; channel++)
            job->palette->colors[i][channel] =
                (uint8_t)lrint(sums[i].channels[channel] / sums[i].count);
}

// (to - from) . (toward - from)
static int weighted_dot(const uint8_t from[3], const int to[3], const int toward[3])
{
    return weights[0] * (to[0] - from[0]) * (toward[0] - from[0]) +
           weights[1] * (to[1] - from[1]) * (toward[1] - from[1]) +
           weights[2] * (to[2] - from[2]) * (toward[2] - from[2]);
}

static uint8_t nearest_to(const clv_palette *palette, const int color[3], int except)
{
    int best = INT32_MAX;
    for (int i = 0; i < palette->count; i++) {
        int keyed = weighted_dot(palette->colors[i], color, color) << 8 | i;
        best = keyed < best && i != except ? keyed : best;
    }
    return (uint8_t)best;
}

static void match_color(const quantizer *job, picture_color *color)
{
    int own[3], beyond[3], other[3];
    for (int channel = 0; channel < 3; channel++)
        own[channel] = channel_of(color->rgba, channel);
    color->nearest = nearest_to(job->palette, own, -1);
    const uint8_t *nearest = job->palette->colors[color->nearest];
    int error = weighted_dot(nearest, own, own);
    if (!job->dithers || error < UNSEEN_ERROR)
        return;
    for (int channel = 0; channel < 3; channel++)
        beyond[channel] = 2 * own[channel] - nearest[channel];
    color->other = nearest_to(job->palette, beyond, color->nearest);
    for (int channel = 0; channel < 3; channel++)
        other[channel] = job->palette->colors[color->other][channel];
    int span = weighted_dot(nearest, other, other), along = weighted_dot(nearest, own, other);
    // Specks of a distant colour would show more than the error does.
    if (along > 0 && span < 64 * error)
        color->share = (uint8_t)((DITHER_LEVELS * along + span / 2) / span);
}

static void match_colors(void *data, size_t index, int worker)
{
    (void)worker;
    const quantizer *job = data;
    for (size_t i = index * COLORS_A_JOB;
         i < CLV_MIN((index + 1) * COLORS_A_JOB, job->colors.count); i++)
        match_color(job, &job->colors.items[i]);
}

static void choose_palette(quantizer *job)
{
    split_clusters(job);
    for (int round = 0; round <= REFINEMENTS; round++) {
        move_to_means(job);
        job->dithers = round == REFINEMENTS;
        clv_parallel_for(job->context, job->colors.count / COLORS_A_JOB + 1, match_colors, job);
    }
}

bool clv_quantize_picture(clv_context *context, const uint32_t *pixels, int width, int height,
                          clv_palette *palette, uint8_t *indices)
{
    static const uint8_t bayer[4][4] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    quantizer job = {.context = context, .palette = palette};
    *palette = (clv_palette){0};
    bool ok = count_colors(&job, pixels, (size_t)width * (size_t)height) &&
              (job.order = clv_alloc(context, job.colors.count, sizeof *job.order));
    if (ok)
        choose_palette(&job);
    picture_color color = {.nearest = CLV_CLEAR_INDEX};
    for (int y = 0; ok && y < height; y++) {
        for (int x = 0; x < width; x++, pixels++) {
            if (*pixels != color.rgba)
                color = *pixels ? job.colors.items[*slot_of(&job, *pixels)]
                                : (picture_color){.nearest = CLV_CLEAR_INDEX};
            *indices++ = color.share > bayer[y % 4][x % 4] ? color.other : color.nearest;
        }
    }
    clv_array_free(context, &job.colors);
    clv_hash_table_free(context, &job.table);
    clv_free(context, job.order);
    return ok;
}
