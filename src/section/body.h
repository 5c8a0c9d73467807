// What the steps of cutting share. A body is a run of meshes with one transform, which are cut
// together, since the surface of a solid with several materials is spread over several meshes.
#ifndef CLV_SECTION_BODY_H
#define CLV_SECTION_BODY_H

#include "section/sections.h"

enum { CLV_SECTION_PLANES = CLV_MAX_CUTAWAYS * CLV_MAX_CUTAWAY_PLANES };

// A bit for each plane, as clv_cap numbers them.
typedef uint64_t clv_plane_set;
_Static_assert(CLV_SECTION_PLANES == 64 && CLV_MAX_CUTAWAY_PLANES == 4, "a cutaway is a nibble");

static inline clv_plane_set clv_plane_bit(uint32_t plane)
{
    return (clv_plane_set)1 << plane;
}

static inline uint32_t clv_first_plane(clv_plane_set planes)
{
    return (uint32_t)__builtin_ctzll(planes);
}

// The planes in the coordinates of one mesh's positions. What they keep is in front.
typedef struct clv_section_planes {
    clv_plane_set used;
    clv_plane planes[CLV_SECTION_PLANES];
    double tolerances[CLV_SECTION_PLANES]; // The rounding of the positions, along each normal.
} clv_section_planes;

// Whether what lies in front of just these planes is kept: each cutaway needs one.
static inline bool clv_planes_keep(clv_plane_set used, clv_plane_set in_front)
{
    in_front &= used;
    clv_plane_set wanted = used | used >> 1, found = in_front | in_front >> 1;
    return !(((wanted | wanted >> 2) ^ (found | found >> 2)) & 0x1111111111111111U);
}

// 0 for a point that lies in the plane.
static inline double clv_section_distance(const clv_section_planes *planes, uint32_t plane,
                                          clv_vec3f point)
{
    double distance = clv_plane_distance(planes->planes[plane], clv_widen(point));
    return fabs(distance) > planes->tolerances[plane] ? distance : 0;
}

// The planes that something reaches in front of, and those that it reaches behind.
typedef struct clv_plane_sides {
    clv_plane_set front, back;
} clv_plane_sides;

static inline clv_plane_sides clv_sides_of_point(const clv_section_planes *planes, clv_vec3f point)
{
    clv_plane_sides sides = {0, 0};
    for (clv_plane_set rest = planes->used; rest; rest &= rest - 1) {
        double distance = clv_section_distance(planes, clv_first_plane(rest), point);
        sides.front |= distance > 0 ? rest & -rest : 0;
        sides.back |= distance < 0 ? rest & -rest : 0;
    }
    return sides;
}

// A connected surface.
typedef struct clv_shell {
    bool is_solid;
    uint32_t piece;        // The one with most of its area, whose look its caps take.
    uint32_t triangle;     // The largest that it has there.
    uint32_t color;        // The mean of its vertex colours there.
    clv_plane_sides sides; // For the planes of the latest cut.
} clv_shell;

typedef struct clv_body_piece {
    const clv_mesh *mesh, *kept; // The body holds both.
    uint32_t first_vertex;       // The body numbers the vertices of its polygons in turn.
} clv_body_piece;

// A body's coordinates are those of its first piece's positions.
typedef struct clv_body {
    clv_context *context;
    uint32_t first_object, piece_count, vertex_count;
    clv_body_piece *pieces;

    // These depend on the meshes alone, and are found when first needed.
    uint32_t *shell_of_vertex;
    CLV_ARRAY(clv_shell) shells;

    // What the latest cut was made for.
    clv_plane_set used, capped;
    clv_plane planes[CLV_SECTION_PLANES]; // In the coordinates of the meshes' bounds.
    bool is_level; // A surface that faces inward is then a room, and not a solid turned inside out.
    bool is_cut;
    CLV_ARRAY(clv_cap) caps; // It holds their meshes. Each `object` counts from `first_object`.
} clv_body;

static inline clv_vec3 clv_body_point(const clv_body *body, const clv_mesh *mesh, clv_vec3f point)
{
    return clv_add(clv_widen(point), clv_sub(mesh->origin, body->pieces->mesh->origin));
}

void clv_body_planes_for(const clv_body *body, const clv_mesh *mesh, clv_section_planes *planes);

// All of these are false when memory runs out.

bool clv_find_shells(clv_body *body);

// Seen from the side that is removed, one round a solid runs counter-clockwise.
typedef struct clv_loop {
    uint32_t first, count; // Of the points.
    uint32_t shell;
} clv_loop;

typedef struct clv_loops {
    CLV_ARRAY(clv_loop) loops;
    CLV_ARRAY(clv_vec3f) points; // In the body's coordinates.
} clv_loops;

// Appends the loops in which a plane cuts the body's solids.
bool clv_trace_loops(const clv_body *body, uint32_t plane, clv_loops *loops);

// Replaces them by loops that do not cross themselves. `normal` is that of their plane.
bool clv_untangle_loops(clv_context *context, clv_vec3 normal, clv_loops *loops);

// Appends the caps that fill them, which no other plane has cut yet. They are not dynamic.
bool clv_fill_loops(clv_body *body, uint32_t plane, const clv_loops *loops);

typedef struct clv_split_rule {
    const clv_section_planes *planes;
    clv_plane_set own_plane; // For a cap. It shows where one side of this is kept, and one is not.
    // Optional. A face that lies in a plane is kept, unless it belongs to a solid that goes on
    // behind the plane: the cap then takes its place.
    const clv_shell *shells;
    const uint32_t *shell_of_vertex;
} clv_split_rule;

// Gives a new reference to `mesh` if all of it is kept, NULL if none is, and otherwise a new mesh
// that is not dynamic yet.
bool clv_split_mesh(clv_context *context, const clv_mesh *mesh, clv_split_rule rule,
                    const clv_mesh **kept);

#endif
