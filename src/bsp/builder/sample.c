#include "bsp/builder/sample.h"

#include "bsp/fragment.h"

// The width that every processor has.
enum { LANES = 4 };

typedef float floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t ints __attribute__((vector_size(LANES * sizeof(int32_t))));

// A point p is in front where normal . p > high, and behind where normal . p < low.
typedef struct slabs {
    floats x, y, z, low, high;
} slabs;

static clv_vec3 to_sample(const clv_sample *sample, clv_vec3 point)
{
    return clv_scale(clv_sub(point, sample->origin), sample->scale);
}

bool clv_sample_take(clv_context *context, clv_sample *sample, clv_shards shards, size_t most)
{
    size_t stride = (shards.count + most - 1) / most;
    // Where tolerances differ, the ends of the list are the likeliest to hold a far, vast shard.
    const clv_shard *typical = shards.items[shards.count / 2];
    if (typical->tolerance.own == shards.items[0]->tolerance.own)
        typical = shards.items[0];
    sample->origin = typical->corners[0];
    sample->scale = 1.0 / typical->tolerance.own;
    sample->quartets.count = sample->count = 0;
    for (size_t i = 0; i < shards.count; i += stride, sample->count++) {
        const clv_shard *shard = shards.items[i];
        if (!clv_array_reserve(context, &sample->quartets,
                               sample->quartets.count + CLV_MAX_FRAGMENT_CORNERS / 4))
            return false;
        for (uint32_t first = 0, last = shard->corner_count - 1U; first <= last; first += 4) {
            clv_quartet *quartet = &sample->quartets.items[sample->quartets.count++];
#pragma GCC unroll 4
            for (uint32_t k = 0; k < 4; k++)
                quartet->corners[k] =
                    clv_narrow(to_sample(sample, shard->corners[CLV_MIN(first + k, last)]));
            quartet->continues = first + 4 <= last;
        }
    }
    return true;
}

static slabs slabs_of(const clv_sample *sample, const clv_candidate planes[LANES])
{
    slabs out = {0};
    floats middle = {0};
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
        out.x[i] = (float)planes[i].normal.x;
        out.y[i] = (float)planes[i].normal.y;
        out.z[i] = (float)planes[i].normal.z;
        middle[i] = (float)clv_dot(planes[i].normal, to_sample(sample, planes[i].point));
    }
    out.low = middle - 1;
    out.high = middle + 1;
    return out;
}

static void count_lanes(const clv_sample *sample, slabs planes, clv_tallies *tallies, int first)
{
    // A comparison gives -1 for true.
    ints fronts = {0}, backs = {0}, cuts = {0}, front = {0}, back = {0};
    for (size_t i = 0; i < sample->quartets.count; i++) {
        const clv_quartet *quartet = &sample->quartets.items[i];
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++) {
            clv_vec3f corner = quartet->corners[k];
            floats height = planes.x * corner.x + planes.y * corner.y + planes.z * corner.z;
            front |= height > planes.high;
            back |= height < planes.low;
        }
        if (quartet->continues)
            continue;
        fronts -= front;
        backs -= back;
        cuts -= front & back;
        front = back = (ints){0};
    }
    memcpy(tallies->front + first, &fronts, sizeof fronts);
    memcpy(tallies->back + first, &backs, sizeof backs);
    memcpy(tallies->cut + first, &cuts, sizeof cuts);
}

void clv_sample_count(const clv_sample *sample, const clv_candidate planes[CLV_PLANE_BATCH],
                      clv_tallies *tallies)
{
    for (int first = 0; first < CLV_PLANE_BATCH; first += LANES)
        count_lanes(sample, slabs_of(sample, planes + first), tallies, first);
}
