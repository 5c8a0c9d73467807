// Choosing the point that floats are measured from, when a small model stands in a vast scene.
//
// Floats are finest near their origin, so it belongs where the detail is. The middle of the scene's
// box says nothing of that.
#ifndef CLV_BASE_ORIGIN_H
#define CLV_BASE_ORIGIN_H

#include "base/geometry.h"

enum { CLV_SURVEYED_POINTS = 64 };

// A random sample of some points: those of least hash, so neither order nor repeats change it.
typedef struct clv_survey {
    clv_box box; // Of them all.
    uint32_t count;
    uint64_t hashes[CLV_SURVEYED_POINTS]; // Rising.
    clv_vec3 points[CLV_SURVEYED_POINTS];
} clv_survey;

void clv_survey_start(clv_survey *survey);

// Passes over a point that is not finite.
void clv_survey_add(clv_survey *survey, clv_vec3 point);

// If many points crowd into a speck of the box, and `usual` is far from it, a round number near
// them. Otherwise `usual`.
clv_vec3 clv_survey_origin(const clv_survey *survey, clv_vec3 usual);

#endif
