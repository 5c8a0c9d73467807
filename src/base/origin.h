// Choosing the point that floats are measured from, when a small model stands in a vast scene.
//
// Floats are finest near their origin, so it belongs where the detail is. The middle of the scene's
// box says nothing of that.
#ifndef CLV_BASE_ORIGIN_H
#define CLV_BASE_ORIGIN_H

#include "base/geometry.h"
#include "base/pool.h"

#include <string.h>

enum { CLV_SURVEYED_POINTS = 64 };

// A random sample of some points: those of least hash, so neither order nor repeats change it.
typedef struct clv_survey {
    clv_box box; // Of them all.
    uint32_t count;
    uint64_t hashes[CLV_SURVEYED_POINTS]; // Rising.
    clv_vec3 points[CLV_SURVEYED_POINTS];
} clv_survey;

void clv_survey_start(clv_survey *survey);

// The rare part of clv_survey_add(). Separate coordinates stay in the caller's registers.
void clv_survey_sample(clv_survey *survey, uint64_t hash, double x, double y, double z);

static inline uint64_t clv_survey_mix(uint64_t hash, double coordinate)
{
    uint64_t word;
    coordinate += 0.0; // -0 becomes 0.
    memcpy(&word, &coordinate, sizeof word);
    hash ^= word;
    return (hash ^ hash >> 32) * 0x9E3779B97F4A7C15U;
}

// Passes over a point that is not finite.
static inline void clv_survey_add(clv_survey *survey, clv_vec3 point)
{
    if (!clv_is_finite(point))
        return;
    survey->box = clv_box_include(survey->box, point);
    uint64_t hash = clv_survey_mix(clv_survey_mix(clv_survey_mix(1, point.x), point.y), point.z);
    if (survey->count < CLV_SURVEYED_POINTS || hash < survey->hashes[CLV_SURVEYED_POINTS - 1])
        clv_survey_sample(survey, hash, point.x, point.y, point.z);
}

// Starts `survey`, and has `job` add each slice of `count` points to a survey, on every core.
typedef void clv_survey_job(const void *data, clv_slice slice, clv_survey *survey);
void clv_survey_slices(clv_context *context, size_t count, clv_survey_job *job, const void *data,
                       clv_survey *survey);

// If many points crowd into a speck of the box, and `usual` is far from it, a round number near
// them. Otherwise `usual`.
clv_vec3 clv_survey_origin(const clv_survey *survey, clv_vec3 usual);

#endif
