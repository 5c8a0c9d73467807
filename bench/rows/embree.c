// Against the peer that is exact too. This is built only where Embree 3 is installed.
#include "comparison.h"

BENCH_SECTION(15, embree, "Exact x-ray, against all the hits of Embree's rays (nearest texel)")
{
    bench_compare_frames((bench_comparison){&peer_embree, true, 1, CLV_SORT_EXACT, NULL});
}
