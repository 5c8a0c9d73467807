// The hierarchy of boxes that the sorts without a tree draw from.
#include "compiled/compiled.h"
#include "support/fixture.h"
#include "support/picture.h"
#include "support/test.h"

enum { TRIANGLES = 3000 };

static bool holds(clv_boxf box, clv_vec3f point)
{
    return point.x >= box.min.x && point.x <= box.max.x && point.y >= box.min.y &&
           point.y <= box.max.y && point.z >= box.min.z && point.z <= box.max.z;
}

// Returns the sum of the leaves' diagonals, and counts how often each triangle is in a leaf.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_BVH_DEPTH.
static double check_cluster(const clv_merged_mesh *merged, uint32_t index, int depth, uint8_t *seen)
{
    const clv_bvh_node *cluster = &merged->clusters[index];
    bool is_leaf = cluster->count <= CLV_CLUSTER_TRIANGLES, inside = true;
    for (uint32_t i = cluster->first; i < cluster->first + cluster->count; i++) {
        const uint32_t *corners = merged->geometry.triangles[merged->clustered[i]].corners;
        for (int k = 0; k < 3; k++)
            inside &= holds(cluster->box, merged->geometry.positions[corners[k]]);
        seen[merged->clustered[i]] += is_leaf;
    }
    ck_assert(inside && cluster->count > 0 && depth <= CLV_BVH_DEPTH);
    if (is_leaf)
        return clv_box_diagonal(clv_box_widen(cluster->box));
    const clv_bvh_node *second = &merged->clusters[cluster->second_child];
    ck_assert(cluster[1].first == cluster->first &&
              second->first == cluster->first + cluster[1].count);
    ck_assert_uint_eq(cluster[1].count + second->count, cluster->count);
    return check_cluster(merged, index + 1, depth + 1, seen) +
           check_cluster(merged, cluster->second_child, depth + 1, seen);
}

enum { SHUFFLED_ROW, ONE_PLACE, EVERY_SCALE, LAYOUTS };

LOOP_TEST(clusters_hold_each_triangle_once_and_stay_shallow, LAYOUTS)
{
    clv_vec3 *corners = test_lend(sizeof(clv_vec3[TRIANGLES][3]));
    for (size_t i = 0; i < TRIANGLES; i++) {
        double x = _i == SHUFFLED_ROW ? (double)(i * 1237 % TRIANGLES)
                   : _i == ONE_PLACE  ? 0
                                      : ldexp(1, (int)(i % 200) - 100);
        memcpy(corners + 3 * i, (clv_vec3[]){{x, 0, 0}, {x, 1, 0}, {x, 0, 1}}, sizeof(clv_vec3[3]));
    }
    stage *s = test_stage();
    stage_square(s, stage_at(XYZ(0, 0, 0)));
    stage_primitives(s, CLV_POLYGONS, corners, NULL, 3 * TRIANGLES, 1);
    clv_compile_def def = clv_compile_def_default();
    def.sort = CLV_SORT_STATE;
    assert_ok(clv_compile(s->scene, &def, &test_error));

    const clv_merged_mesh *merged = s->scene->compiled->meshes.items[0].merged;
    uint8_t seen[2 + TRIANGLES] = {0};
    check_cluster(merged, merged->parts[0].root_cluster, 1, seen);
    ck_assert(seen[0] && seen[1] && !memchr(seen + 2, 1, TRIANGLES));
    double diagonals = check_cluster(merged, merged->parts[1].root_cluster, 1, seen);
    for (size_t i = 0; i < sizeof seen; i++)
        ck_assert_uint_eq(seen[i], 1);
    // Leaves of neighbours lie end to end along the row.
    ck_assert(_i != SHUFFLED_ROW || diagonals < TRIANGLES);
}
