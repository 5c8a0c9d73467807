#include "base/origin.h"

#include <float.h>

enum {
    SPECKS_A_DIAGONAL = 512,
    LEAST_CROWD = 4,
    NEAR_IN_DIAGONALS = 2, // Of the crowd's box. An origin this close to it will do.
};

void clv_survey_start(clv_survey *survey)
{
    survey->box = clv_box_empty();
    survey->count = 0;
}

void clv_survey_sample(clv_survey *survey, uint64_t hash, double x, double y, double z)
{
    uint32_t place = survey->count;
    while (place > 0 && survey->hashes[place - 1] > hash)
        place--;
    if (place == CLV_SURVEYED_POINTS || (place > 0 && survey->hashes[place - 1] == hash))
        return;
    survey->count += survey->count < CLV_SURVEYED_POINTS;
    for (uint32_t i = survey->count - 1; i > place; i--) {
        survey->hashes[i] = survey->hashes[i - 1];
        survey->points[i] = survey->points[i - 1];
    }
    survey->hashes[place] = hash;
    survey->points[place] = (clv_vec3){x, y, z};
}

typedef struct sliced_survey {
    clv_survey_job *job;
    const void *data;
    clv_survey *surveys; // One a slice.
} sliced_survey;

static void survey_slice(void *data, clv_slice slice)
{
    const sliced_survey *all = data;
    clv_survey_start(&all->surveys[slice.index]);
    all->job(all->data, slice, &all->surveys[slice.index]);
}

void clv_survey_slices(clv_context *context, size_t count, clv_survey_job *job, const void *data,
                       clv_survey *survey)
{
    clv_survey surveys[CLV_MAX_SLICES];
    size_t slices =
        clv_parallel_slices(context, count, survey_slice, &(sliced_survey){job, data, surveys});
    clv_survey_start(survey);
    for (const clv_survey *part = surveys; part < surveys + slices; part++) {
        survey->box = clv_box_union(survey->box, part->box);
        for (uint32_t i = 0; i < part->count; i++)
            clv_survey_sample(survey, part->hashes[i], part->points[i].x, part->points[i].y,
                              part->points[i].z);
    }
}

// Narrows `box` to the largest crowd in a speck of it. False if there is none.
static bool narrow_to_crowd(const clv_survey *survey, clv_box *box)
{
    const clv_box whole = *box;
    double radius = clv_box_diagonal(whole) / SPECKS_A_DIAGONAL;
    uint32_t record = LEAST_CROWD - 1;
    for (const clv_vec3 *at = survey->points, *end = at + survey->count; at < end; at++) {
        clv_box crowd = clv_box_empty();
        uint32_t count = 0;
        for (const clv_vec3 *other = survey->points; other < end; other++) {
            clv_vec3 gap = clv_sub(*other, *at);
            if (clv_dot(gap, gap) < radius * radius) {
                crowd = clv_box_include(crowd, *other);
                count++;
            }
        }
        if (count > record && clv_box_holds(whole, crowd)) {
            record = count;
            *box = crowd;
        }
    }
    return record >= LEAST_CROWD;
}

clv_vec3 clv_survey_origin(const clv_survey *survey, clv_vec3 usual)
{
    clv_box box = survey->box;
    // Nothing past the range of a float can be drawn, wherever it is measured from.
    if (!survey->count || !(clv_length(box.min) + clv_length(box.max) < FLT_MAX / 2) ||
        !narrow_to_crowd(survey, &box))
        return usual;
    while (narrow_to_crowd(survey, &box))
        continue;
    clv_vec3 centre = clv_box_centre(box);
    double diagonal = clv_box_diagonal(box);
    if (clv_length(clv_sub(centre, usual)) <= NEAR_IN_DIAGONALS * diagonal || !isnormal(diagonal))
        return usual;
    // A multiple of a power of two, so that subtracting it loses no digit of the crowd's floats.
    int exponent;
    frexp(diagonal, &exponent);
    double step = ldexp(1, exponent - 1);
    return (clv_vec3){centre.x - remainder(centre.x, step), centre.y - remainder(centre.y, step),
                      centre.z - remainder(centre.z, step)};
}
