// Whole frames against llvmpipe's.
#include "comparison.h"

BENCH_SECTION(10, xray, "Exact x-ray, against llvmpipe blending in centroid order")
{
    bench_compare_frames((bench_comparison){&peer_llvmpipe, true, 1, CLV_SORT_EXACT, NULL});
}

BENCH_SECTION(11, opaque, "Opaque by the walk of the tree, against llvmpipe's depth buffer")
{
    bench_compare_frames((bench_comparison){&peer_llvmpipe, false, 1, CLV_SORT_EXACT, NULL});
}

BENCH_SECTION(12, depth, "Opaque with --sort front-to-back, against llvmpipe's depth buffer")
{
    bench_compare_frames(
        (bench_comparison){&peer_llvmpipe, false, 1, CLV_SORT_FRONT_TO_BACK, NULL});
}

BENCH_SECTION(13, quads, "32 translucent squares that fill the picture, against llvmpipe")
{
    bench_compare_frames(
        (bench_comparison){&peer_llvmpipe, true, 1, CLV_SORT_EXACT, &bench_stack_of_quads});
}

BENCH_SECTION(14, aa, "Opaque with --aa 4, against llvmpipe's 4x multisampling")
{
    bench_compare_frames((bench_comparison){&peer_llvmpipe, false, 4, CLV_SORT_EXACT, NULL});
}
