// Repacking a tree. thicket_cast.c has the rays.
#include "bake/thicket.h"

#include "base/sort.h"
#include "bsp/fragment.h"

// Subtrees this small are halved by position, which gives tighter boxes than their planes do.
enum { SMALL_SUBTREE = 32 };

typedef struct packer {
    clv_context *context;
    const clv_tree *tree;
    const clv_geometry *geometry;
    clv_thicket *thicket;
    clv_box *boxes;          // Of each fragment.
    uint64_t *order, *spare; // The fragments, in the low halves.
} packer;

// A range of `order`: a plain list, or else a subtree's fragments with or without its root's own.
typedef struct branch {
    uint32_t first, end;
    clv_subtree subtree; // Empty for a list.
    clv_box box;
} branch;

static branch branch_of(const packer *self, uint32_t first, uint32_t end, clv_subtree subtree)
{
    branch result = {first, end, subtree, clv_box_empty()};
    if (end - first <= SMALL_SUBTREE ||
        (!clv_subtree_is_empty(subtree) && clv_tree_is_leaf(&self->tree->nodes[subtree.first])))
        result.subtree = (clv_subtree){0, 0};
    for (uint32_t i = first; i < end; i++)
        result.box = clv_box_union(result.box, self->boxes[(uint32_t)self->order[i]]);
    return result;
}

static branch whole_subtree(const packer *self, clv_subtree subtree)
{
    const clv_tree_node *nodes = self->tree->nodes;
    return branch_of(self, nodes[subtree.first].first_fragment, nodes[subtree.end].first_fragment,
                     subtree);
}

static void halve_list(const packer *self, branch list, branch halves[2])
{
    clv_box centres = clv_box_empty();
    for (uint32_t i = list.first; i < list.end; i++)
        centres = clv_box_include(centres, clv_box_centre(self->boxes[(uint32_t)self->order[i]]));
    clv_vec3 size = clv_sub(centres.max, centres.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    for (uint32_t i = list.first; i < list.end; i++) {
        uint32_t fragment = (uint32_t)self->order[i];
        double place = clv_component(clv_box_centre(self->boxes[fragment]), axis);
        self->order[i] = clv_keyed(clv_float_key((float)place), fragment);
    }
    clv_sort_keyed(self->order + list.first, self->spare, list.end - list.first);
    uint32_t tufts = (list.end - list.first + CLV_FORKS - 1) / CLV_FORKS;
    uint32_t middle = list.first + tufts / 2 * CLV_FORKS;
    halves[0] = branch_of(self, list.first, middle, list.subtree);
    halves[1] = branch_of(self, middle, list.end, list.subtree);
}

// Either half may be empty.
static void halve(const packer *self, branch whole, branch halves[2])
{
    if (clv_subtree_is_empty(whole.subtree)) {
        halve_list(self, whole, halves);
        return;
    }
    uint32_t own_end = self->tree->nodes[whole.subtree.first + 1].first_fragment;
    if (whole.first < own_end) {
        halves[0] = branch_of(self, whole.first, own_end, (clv_subtree){0, 0});
        halves[1] = branch_of(self, own_end, whole.end, whole.subtree);
        return;
    }
    for (int side = 0; side < 2; side++)
        halves[side] = whole_subtree(self, clv_subtree_child(self->tree, whole.subtree, side));
}

// The one that most rays meet, among those too large for a tuft; or -1.
static int widest_of(const branch *branches, int count)
{
    int widest = -1;
    double record = -1;
    for (int i = 0; i < count; i++) {
        clv_vec3 size = clv_sub(branches[i].box.max, branches[i].box.min);
        double area = size.x * size.y + size.y * size.z + size.z * size.x;
        if (branches[i].end - branches[i].first > CLV_FORKS && area > record) {
            widest = i;
            record = area;
        }
    }
    return widest;
}

static bool add_tuft(const packer *self, branch list, uint32_t *child)
{
    clv_tuft tuft = {0};
    for (uint32_t lane = 0; lane < list.end - list.first; lane++) {
        uint32_t fragment = (uint32_t)self->order[list.first + lane];
        clv_vec3 corners[3];
        tuft.triangles[lane] = self->tree->fragments[fragment].triangle;
        clv_triangle_corners(self->geometry, tuft.triangles[lane], corners);
        for (int axis = 0; axis < 3; axis++) {
            tuft.corner[axis][lane] = (float)clv_component(corners[0], axis);
            tuft.first[axis][lane] = (float)clv_component(clv_sub(corners[1], corners[0]), axis);
            tuft.second[axis][lane] = (float)clv_component(clv_sub(corners[2], corners[0]), axis);
        }
    }
    *child = (uint32_t)self->thicket->tufts.count | CLV_TUFT_BIT;
    return clv_array_push(self->context, &self->thicket->tufts, tuft);
}

// Halves `branches[0]` until there are enough, and returns how many that made.
static int spread(const packer *self, branch branches[CLV_FORKS])
{
    int count = 1;
    for (int widest; count < CLV_FORKS && (widest = widest_of(branches, count)) >= 0;) {
        branch halves[2];
        halve(self, branches[widest], halves);
        branches[widest] = branches[--count];
        for (int i = 0; i < 2; i++)
            if (halves[i].first < halves[i].end)
                branches[count++] = halves[i];
    }
    return count;
}

static void set_limits(clv_packed_node *fork, int lane, clv_box box)
{
    for (int axis = 0; axis < 3; axis++) {
        fork->limits[0][axis][lane] = (float)clv_component(box.min, axis);
        fork->limits[1][axis][lane] = (float)clv_component(box.max, axis);
    }
}

// A branch that has yet to become a child of its fork.
typedef struct bud {
    branch branch;
    uint32_t fork;
    int lane;
} bud;
typedef CLV_ARRAY(bud) bud_stack;

static bool add_fork(const packer *self, branch whole, bud_stack *buds, uint32_t *child)
{
    branch branches[CLV_FORKS] = {whole};
    int count = spread(self, branches);
    clv_packed_node fork = {0};
    *child = (uint32_t)self->thicket->forks.count;
    for (int lane = 0; lane < CLV_FORKS; lane++) {
        set_limits(&fork, lane, lane < count ? branches[lane].box : clv_box_empty());
        if (lane < count &&
            !clv_array_push(self->context, buds, (bud){branches[lane], *child, lane}))
            return false;
    }
    return clv_array_push(self->context, &self->thicket->forks, fork);
}

static bool grow(const packer *self)
{
    bud_stack buds = {0};
    uint32_t child;
    bool ok = add_fork(self, whole_subtree(self, (clv_subtree){0, self->tree->node_count}), &buds,
                       &child);
    while (ok && buds.count) {
        bud next = buds.items[--buds.count];
        ok = next.branch.end - next.branch.first > CLV_FORKS
                 ? add_fork(self, next.branch, &buds, &child)
                 : add_tuft(self, next.branch, &child);
        self->thicket->forks.items[next.fork].children[next.lane] = child;
    }
    clv_array_free(self->context, &buds);
    return ok;
}

// The margin covers the rounding of a ray's floats.
static clv_box box_of(const packer *self, uint32_t fragment)
{
    clv_fragment_polygon piece;
    clv_fragment_polygon_of(self->tree, self->geometry, fragment, &piece);
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < piece.count; i++)
        box = clv_box_include(box, piece.corners[i].position);
    return piece.count ? clv_box_grow(box, self->tree->scales.epsilon)
                       : (clv_box){{0, 0, 0}, {0, 0, 0}};
}

bool clv_thicket_build(clv_context *context, const clv_tree *tree, const clv_geometry *geometry,
                       clv_thicket *thicket)
{
    uint32_t count = tree->fragment_count;
    if (!count)
        return true;
    packer self = {context,
                   tree,
                   geometry,
                   thicket,
                   clv_alloc(context, count, sizeof *self.boxes),
                   clv_alloc(context, count, sizeof *self.order),
                   clv_alloc(context, count, sizeof *self.spare)};
    bool ok = self.boxes && self.order && self.spare;
    for (uint32_t i = 0; ok && i < count; i++) {
        self.boxes[i] = box_of(&self, i);
        self.order[i] = i;
    }
    ok = ok && grow(&self);
    clv_free(context, self.boxes);
    clv_free(context, self.order);
    clv_free(context, self.spare);
    return ok;
}

void clv_thicket_free(clv_context *context, clv_thicket *thicket)
{
    clv_array_free(context, &thicket->forks);
    clv_array_free(context, &thicket->tufts);
}
