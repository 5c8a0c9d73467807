// A table of cleave against a peer, with a row for each test scene and their geometric mean.
#ifndef CLV_BENCH_COMPARISON_H
#define CLV_BENCH_COMPARISON_H

#include "peer/peer.h"
#include "scenes.h"

typedef struct bench_comparison {
    const peer_kind *peer;
    bool xray; // Everything at half opacity.
    int samples;
    clv_sort sort;
    const bench_test_scene *only; // NULL for all the test scenes.
} bench_comparison;

void bench_compare_frames(bench_comparison comparison);

peer_view bench_peer_view(const bench_test_scene *test_scene);

#endif
