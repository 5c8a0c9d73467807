// The origin goes to the detail in a vast scene, and stays put otherwise.
#include "base/origin.h"
#include "support/test.h"

static clv_vec3 origin_for(clv_vec3 place, double floor_width, uint64_t seed)
{
    clv_survey survey;
    clv_survey_start(&survey);
    for (int i = 0; i < 4; i++)
        clv_survey_add(&survey, (clv_vec3){i & 1 ? floor_width : 0, i & 2 ? floor_width : 0, 0});
    for (int i = 0; i < 500; i++) {
        double x = test_uniform(&seed, 0, 1), y = test_uniform(&seed, 0, 1);
        clv_survey_add(&survey, clv_add(place, (clv_vec3){x, y, test_uniform(&seed, 0, 1)}));
    }
    return clv_survey_origin(&survey, (clv_vec3){0, 0, 0});
}

LOOP_TEST(the_origin_goes_to_a_small_model_far_from_zero, 5)
{
    double width = 1e3 * pow(10, _i);
    clv_vec3 place = {0.31 * width, 0.77 * width, 0};
    ck_assert_double_lt(clv_length(clv_sub(origin_for(place, width, _i), place)), 2);
}

LOOP_TEST(the_origin_stays_if_it_is_near_or_the_scene_is_small, 5)
{
    ck_assert_double_eq(clv_length(origin_for((clv_vec3){0, 0, 0}, 1e3 * pow(10, _i), _i)), 0);
    ck_assert_double_eq(clv_length(origin_for((clv_vec3){5, 5, 0}, 10, _i)), 0);
}
