// The validator finds each kind of damage, and says what it is.
#include "bsp/model.h"

#include "base/memory.h"
#include "bsp/check.h"

#include <stdlib.h>

static clv_tree_node *find_node(const model *self, bool leaf, uint32_t least_fragments)
{
    for (clv_tree_node *node = self->tree.nodes; node < self->tree.nodes + self->tree.node_count;
         node++)
        if (clv_tree_is_leaf(node) == leaf &&
            node->first_back_facing - node->first_fragment >= least_fragments)
            return node;
    ck_abort_msg("the tree has no such node");
    return NULL;
}

static void point_back_outside(model *self)
{
    self->tree.nodes[1].back = self->tree.node_count + 1;
}

static void point_back_at_itself(model *self)
{
    self->tree.nodes[0].back = 0;
}

static void make_root_a_leaf(model *self)
{
    self->tree.nodes[0].plane = CLV_CONVEX_LEAF;
}

static void share_a_plane(model *self)
{
    self->tree.nodes[0].plane = 1;
}

static void spoil_a_plane(model *self)
{
    self->tree.planes[2].offset = NAN;
}

static void overrun_the_fragments(model *self)
{
    self->tree.nodes[1].first_fragment = UINT32_MAX;
}

static void name_no_triangle(model *self)
{
    self->tree.fragments[0].triangle = self->geometry.triangle_count;
}

static void swap_two_fragments(model *self)
{
    clv_fragment *pair = &self->tree.fragments[find_node(self, true, 2)->first_fragment];
    uint32_t first = pair[0].triangle;
    pair[0].triangle = pair[1].triangle;
    pair[1].triangle = first;
}

static void overrun_the_cuts(model *self)
{
    self->tree.fragments[1].first_cut = self->tree.cut_count + 1;
}

static void turn_a_cut(model *self)
{
    self->tree.cuts[0] ^= 1;
}

static void misstate_the_depth(model *self)
{
    self->tree.depth--;
}

static void add_a_triangle(model *self)
{
    model_soup(self, 1, 0.1, 0.1);
}

static void repeat_a_triangle(model *self)
{
    clv_tree *tree = &self->tree;
    tree->fragments[tree->fragment_count - 1].triangle = self->geometry.triangle_count - 1;
}

static void move_the_root_plane(model *self)
{
    self->tree.planes[0].offset += 0.01F;
}

static void turn_a_sublist(model *self)
{
    clv_tree_node *node = find_node(self, false, 1);
    clv_triangle *triangle =
        &self->geometry.triangles[self->tree.fragments[node->first_fragment].triangle];
    *triangle =
        (clv_triangle){{triangle->corners[1], triangle->corners[0], triangle->corners[2]}, 0};
}

static void shrink_a_box(model *self)
{
    clv_boxf *last = &self->tree.bounds[self->tree.bound_count - 1].box;
    last->max.x = (last->min.x + last->max.x) / 2;
}

static void swell_a_box(model *self)
{
    self->tree.bounds[1].box.max.y = 100;
}

static void turn_a_leaf_inside_out(model *self)
{
    for (clv_tree_node *node = self->tree.nodes; node < self->tree.nodes + self->tree.node_count;
         node++)
        if (node->plane == CLV_CONVEX_LEAF && node->first_back_facing == node[1].first_fragment)
            node->first_back_facing = node->first_fragment;
}

static const struct {
    void (*damage)(model *self);
    const char *message;
} faults[] = {
    {point_back_outside, "back subtree starts outside"},
    {point_back_at_itself, "back subtree starts outside"},
    {make_root_a_leaf, "a leaf has descendants"},
    {share_a_plane, "is not its own"},
    {spoil_a_plane, "plane 2 is not finite"},
    {overrun_the_fragments, "its sublists are"},
    {name_no_triangle, "fragment 0 is of triangle"},
    {swap_two_fragments, "out of input order"},
    {overrun_the_cuts, "fragment 0 has cuts"},
    {turn_a_cut, "no ancestor made"},
    {misstate_the_depth, "the depth is"},
    {add_a_triangle, "lacks a fragment"},
    {repeat_a_triangle, "covers part of it again"},
    {move_the_root_plane, "fragment"},
    {turn_a_sublist, "wrong sublist"},
    {shrink_a_box, "sticks out of its box"},
    {swell_a_box, "not within its parent's"},
    {turn_a_leaf_inside_out, "not convex"},
};

LOOP_TEST(each_fault_is_found, CLV_COUNT_OF(faults))
{
    model *self = model_create(1);
    model_torus(self, 10);
    model_soup(self, 11, 0.3, 1);
    self->place = stage_place(0.01, XYZ(0, 0, 0), XYZ(2, 0, 0));
    model_sphere(self, 4);
    model_build(self, CLV_EFFORT_FAST, 0);
    faults[_i].damage(self);
    ck_assert(!clv_tree_check(test_context(), &self->tree, &self->geometry, &test_error));
    ck_assert_int_eq(test_error.code, CLV_ERROR_FORMAT);
    ck_assert_msg(strstr(test_error.message, faults[_i].message), "%s", test_error.message);
}
END_TEST

// Two parallel triangles, and a tree that has the child on the wrong side.
TEST(a_fragment_outside_its_cell_is_found)
{
    model *self = model_create(1);
    for (int z = 0; z < 2; z++)
        model_triangle(self, XYZ(0, 0, z), XYZ(1, 0, z), XYZ(0, 1, z));
    model_build(self, CLV_EFFORT_FAST, 0);
    self->tree.nodes[0].back = 3 - self->tree.nodes[0].back;
    ck_assert(!clv_tree_check(test_context(), &self->tree, &self->geometry, &test_error));
    ck_assert_str_eq(test_error.message, "node 1: fragment 1 is on the wrong side of node 0");
}
END_TEST

LOOP_TEST(a_chain_may_reach_the_depth_limit_but_not_pass_it, 2)
{
    clv_tree_node nodes[CLV_MAX_TREE_DEPTH + 2];
    clv_planef planes[CLV_MAX_TREE_DEPTH + 1];
    clv_fragment fragments[2] = {{0}};
    uint32_t count = CLV_MAX_TREE_DEPTH + _i, depth;
    for (uint32_t i = 0; i < count; i++) {
        nodes[i] = (clv_tree_node){.plane = i, .back = count};
        planes[i] = (clv_planef){{0, 0, 1}, 0};
    }
    nodes[count] = (clv_tree_node){.first_fragment = 1};
    clv_tree tree = {.nodes = nodes,
                     .planes = planes,
                     .fragments = fragments,
                     .node_count = count,
                     .plane_count = count,
                     .fragment_count = 1};
    ck_assert_int_eq(clv_tree_check_links(test_context(), &tree, 1, &depth, &test_error), !_i);
    ck_assert_uint_eq(depth, CLV_MAX_TREE_DEPTH);
}
END_TEST

// Threads check a large tree in slices, each of which starts in the middle of it.
TEST(damage_is_found_in_every_slice_of_a_large_tree)
{
    enum { LEVELS = 15, NODES = (2 << LEVELS) - 1, LEAVES = 1 << LEVELS };
    static clv_tree_node nodes[NODES + 1];
    static clv_planef planes[LEAVES];
    static clv_fragment fragments[LEAVES + 1];
    clv_tree tree = {.nodes = nodes, .planes = planes, .fragments = fragments, .node_count = NODES};
    uint32_t sizes[LEVELS + 2] = {NODES}, depth;
    for (uint32_t i = 0, height = 1; i < NODES; i++) {
        uint32_t half = sizes[--height] / 2, first = tree.fragment_count;
        tree.fragment_count += !half;
        nodes[i] =
            (clv_tree_node){half ? tree.plane_count : CLV_CONVEX_LEAF, i + 1 + half, first, first};
        if (half) {
            planes[tree.plane_count++] = (clv_planef){{0, 0, 1}, 0};
            sizes[height++] = half;
            sizes[height++] = half;
        }
    }
    nodes[NODES].first_fragment = LEAVES;
    assert_ok(clv_tree_check_links(test_context(), &tree, 1, &depth, &test_error));
    ck_assert_uint_eq(depth, LEVELS + 1);
    for (uint32_t quarter = 1; quarter <= 4; quarter++)
        for (uint32_t i = NODES * quarter / 4 - 2; i < CLV_MIN(NODES * quarter / 4 + 2, NODES); i++)
            for (int field = 0; field < 2; field++) {
                clv_tree_node sound = nodes[i];
                *(field ? &nodes[i].back : &nodes[i].plane) = NODES + 1;
                ck_assert(!clv_tree_check_links(test_context(), &tree, 1, &depth, &test_error));
                ck_assert_uint_eq(strtoul(test_error.message + strlen("node "), NULL, 10), i);
                nodes[i] = sound;
            }
}
END_TEST
