// The Beam Lattice Extension: each beam, cap and ball becomes a convex polyhedron.
#include "base/maths.h"
#include "geometry/clip.h"
#include "import/3mf/solid.h"
#include "import/3mf/surfaces.h"

#include <assert.h>

enum { MOST_SIDES = 24, WANTED_TRIANGLES = 2000000 };

// What a face of a polyhedron is.
enum { CURVED, FLAT, COVERED };

typedef struct lattice_builder {
    clv_3mf_surfaces *surfaces;
    clv_3mf *document;
    const clv_3mf_object *object;
    int sides; // A multiple of 4, so that a sphere reaches its radius along each axis.
    double cosines[MOST_SIDES], sines[MOST_SIDES];
    clv_3mf_ball *spheres; // The largest at each vertex, which holds all others there.
    clv_3mf_solid solid;
    clv_3mf_polygons polyhedron, clipped;
} lattice_builder;

// A solid of revolution, about the line from `base` along `axis`.
typedef struct lattice_piece {
    clv_vec3 base, axis;
    double length; // 0 for a sphere, or half of one.
    double slope;  // How fast a beam's radius grows.
    clv_3mf_property property;
} lattice_piece;

typedef struct lattice_ring {
    double height, radius;
} lattice_ring;

// The rings run along the axis. `ends` says what the discs within the first and the last are.
static bool revolve(lattice_builder *builder, const lattice_piece *piece, const lattice_ring *rings,
                    int ring_count, const uint32_t ends[2])
{
    clv_vec3 other = fabs(piece->axis.x) < 0.7 ? (clv_vec3){1, 0, 0} : (clv_vec3){0, 1, 0};
    clv_vec3 y = clv_normalize(clv_cross(piece->axis, other)), x = clv_cross(y, piece->axis);
    clv_vec3 points[MOST_SIDES / 2 + 1][MOST_SIDES], reversed[MOST_SIDES];
    int sides = builder->sides;
    assert(sides >= 4 && ring_count >= 2);
    for (int ring = 0; ring < ring_count; ring++)
        for (int i = 0; i < sides; i++) {
            clv_vec3 out =
                clv_add(clv_scale(x, builder->cosines[i]), clv_scale(y, builder->sines[i]));
            points[ring][i] =
                clv_add(piece->base, clv_add(clv_scale(piece->axis, rings[ring].height),
                                             clv_scale(out, rings[ring].radius)));
            if (!ring)
                reversed[sides - 1 - i] = points[0][i];
        }
    clv_3mf_polygons *faces = &builder->polyhedron;
    faces->list.count = faces->corners.count = 0;
    for (int ring = 1; ring < ring_count; ring++)
        for (int i = 0; i < sides; i++) {
            const clv_vec3 *low = points[ring - 1], *high = points[ring];
            int next = (i + 1) % sides;
            const clv_vec3 quad[4] = {low[i], low[next], high[next], high[i]};
            bool low_is_tip = rings[ring - 1].radius == 0, high_is_tip = rings[ring].radius == 0;
            if (!clv_3mf_polygons_add(builder->document, faces, quad + low_is_tip,
                                      4U - low_is_tip - high_is_tip, CURVED))
                return false;
        }
    return (rings[0].radius == 0 ||
            clv_3mf_polygons_add(builder->document, faces, reversed, (uint32_t)sides, ends[0])) &&
           (rings[ring_count - 1].radius == 0 ||
            clv_3mf_polygons_add(builder->document, faces, points[ring_count - 1], (uint32_t)sides,
                                 ends[1]));
}

static clv_3mf_corner corner_of(const lattice_piece *piece, clv_vec3 position)
{
    clv_vec3 out = clv_sub(position, piece->base);
    double height = clv_dot(out, piece->axis);
    if (piece->length > 0)
        out = clv_sub(clv_normalize(clv_sub(out, clv_scale(piece->axis, height))),
                      clv_scale(piece->axis, piece->slope));
    clv_key key = clv_point_key(position);
    uint64_t hash =
        clv_hash_step(clv_hash_step(clv_hash_step(0, key.words[0]), key.words[1]), key.words[2]);
    double share = piece->length > 0 ? clv_clamp(height / piece->length, 0, 1) : 0;
    return (clv_3mf_corner){position,
                            clv_narrow(clv_normalize(out)),
                            {piece->property.indices[0], piece->property.indices[1]},
                            (float)share,
                            (uint32_t)hash % CLV_3MF_LEAST_SLOTS};
}

static bool add_polyhedron(lattice_builder *builder, const lattice_piece *piece)
{
    const clv_3mf_polygons *faces = &builder->polyhedron;
    if (!faces->list.count)
        return true;
    if (builder->solid.mesh) {
        if (!clv_3mf_solid_clip(&builder->solid, faces, &builder->clipped))
            return false;
        faces = &builder->clipped;
    }
    for (size_t i = 0; i < faces->list.count; i++) {
        clv_3mf_polygon face = faces->list.items[i];
        if (face.face == COVERED)
            continue;
        const clv_vec3 *points = faces->corners.items + face.first;
        clv_vec3 flat =
            face.face == CURVED ? (clv_vec3){0} : clv_3mf_polygon_normal(points, face.count);
        clv_3mf_corner corners[CLV_MAX_FRAGMENT_CORNERS + 1];
        for (uint32_t j = 0; j < face.count; j++) {
            corners[j] = corner_of(piece, points[j]);
            if (face.face != CURVED)
                corners[j].normal = clv_narrow(flat);
        }
        if (!clv_3mf_add_face(builder->surfaces, piece->property.group, corners, face.count))
            return false;
    }
    return true;
}

// Half of one lies on the side to which `axis` points.
static bool add_sphere(lattice_builder *builder, clv_3mf_ball ball, clv_vec3 axis, bool is_half)
{
    lattice_ring rings[MOST_SIDES / 2 + 1] = {0};
    int count = builder->sides / (is_half ? 4 : 2) + 1;
    for (int i = 0; i < count; i++) {
        int from_pole = count - 1 - i;
        rings[i] = (lattice_ring){ball.radius * builder->cosines[from_pole],
                                  ball.radius * builder->sines[from_pole]};
    }
    const lattice_piece piece = {builder->object->vertices.items[ball.vertex], axis, 0, 0,
                                 ball.property};
    return ball.radius == 0 ||
           (revolve(builder, &piece, rings, count, (uint32_t[]){COVERED, COVERED}) &&
            add_polyhedron(builder, &piece));
}

static clv_3mf_ball ball_at_end(const clv_3mf_beam *beam, int end)
{
    uint32_t member = beam->property.indices[end];
    return (clv_3mf_ball){
        beam->vertices[end], beam->radii[end], {beam->property.group, {member, member, member}}};
}

static bool add_beam(lattice_builder *builder, const clv_3mf_beam *beam)
{
    const clv_vec3 *vertices = builder->object->vertices.items;
    clv_vec3 base = vertices[beam->vertices[0]], span = clv_sub(vertices[beam->vertices[1]], base);
    double length = clv_length(span);
    const lattice_piece piece = {base, clv_normalize(span), length,
                                 (beam->radii[1] - beam->radii[0]) / length, beam->property};
    const lattice_ring rings[2] = {{0, beam->radii[0]}, {length, beam->radii[1]}};
    const uint32_t ends[2] = {beam->caps[0] == CLV_3MF_BUTT ? FLAT : COVERED,
                              beam->caps[1] == CLV_3MF_BUTT ? FLAT : COVERED};
    if (!revolve(builder, &piece, rings, 2, ends) || !add_polyhedron(builder, &piece))
        return false;
    for (int end = 0; end < 2; end++)
        if (beam->caps[end] == CLV_3MF_HEMISPHERE &&
            builder->spheres[beam->vertices[end]].radius <= beam->radii[end] &&
            !add_sphere(builder, ball_at_end(beam, end), clv_scale(piece.axis, end ? 1 : -1), true))
            return false;
    return true;
}

// Of equal ones, the last prevails.
static void offer_sphere(lattice_builder *builder, clv_3mf_ball ball)
{
    if (ball.radius >= builder->spheres[ball.vertex].radius)
        builder->spheres[ball.vertex] = ball;
}

static void choose_spheres(lattice_builder *builder)
{
    const clv_3mf_lattice *lattice = &builder->object->lattice;
    for (size_t i = 0; i < 2 * lattice->beams.count; i++) {
        clv_3mf_ball usual = lattice->usual_ball;
        usual.vertex = lattice->beams.items[i / 2].vertices[i % 2];
        builder->spheres[usual.vertex] = usual;
    }
    // A ball of its own replaces the usual one, even if it is smaller.
    for (size_t i = 0; i < lattice->balls.count; i++)
        builder->spheres[lattice->balls.items[i].vertex].radius = 0;
    for (size_t i = 0; i < lattice->balls.count; i++)
        offer_sphere(builder, lattice->balls.items[i]);
    for (size_t i = 0; i < 2 * lattice->beams.count; i++)
        if (lattice->beams.items[i / 2].caps[i % 2] == CLV_3MF_SPHERE)
            offer_sphere(builder, ball_at_end(&lattice->beams.items[i / 2], (int)(i % 2)));
}

// The more beams there are, the smaller each is in a picture.
static bool choose_sides(lattice_builder *builder)
{
    const clv_3mf_object *object = builder->object;
    uint64_t beams = object->lattice.beams.count, halves = 0, sides = MOST_SIDES;
    for (size_t i = 0; i < object->vertices.count; i++)
        halves += builder->spheres[i].radius > 0 ? 2 : 0;
    for (size_t i = 0; i < 2 * beams; i++)
        halves += object->lattice.beams.items[i / 2].caps[i % 2] == CLV_3MF_HEMISPHERE;
    uint64_t triangles;
    for (;; sides -= 4) {
        triangles = 2 * sides * beams + halves * sides * (sides - 2) / 2;
        if (sides == 4 || triangles * (sides / 4 - 1) * (sides / 4 - 1) <= WANTED_TRIANGLES)
            break;
    }
    builder->sides = (int)sides;
    for (int i = 0; i < builder->sides; i++) {
        builder->cosines[i] = clv_cos_degrees(360.0 * i / builder->sides);
        builder->sines[i] = clv_sin_degrees(360.0 * i / builder->sides);
    }
    return clv_check_room(builder->document->load, builder->surfaces->triangle_count + triangles,
                          "triangles");
}

static bool prepare_clipping(lattice_builder *builder)
{
    const clv_3mf_lattice *lattice = &builder->object->lattice;
    if (lattice->clipping == CLV_3MF_KEEP_ALL)
        return true;
    if (!clv_3mf_require(builder->document, lattice->clipping_mesh, CLV_3MF_OBJECT))
        return false;
    builder->solid.mesh = &clv_3mf_at(builder->document, lattice->clipping_mesh)->object;
    builder->solid.keeps_outside = lattice->clipping == CLV_3MF_KEEP_OUTSIDE;
    return clv_3mf_solid_prepare(&builder->solid);
}

static bool add_pieces(lattice_builder *builder)
{
    const clv_3mf_object *object = builder->object;
    choose_spheres(builder);
    bool ok = choose_sides(builder) && prepare_clipping(builder);
    for (size_t i = 0; ok && i < object->vertices.count; i++)
        ok = add_sphere(builder, builder->spheres[i], (clv_vec3){0, 0, 1}, false);
    for (size_t i = 0; ok && i < object->lattice.beams.count; i++)
        ok = add_beam(builder, &object->lattice.beams.items[i]);
    return ok;
}

bool clv_3mf_add_lattice(clv_3mf_surfaces *surfaces)
{
    clv_3mf *document = surfaces->document;
    const clv_3mf_object *object = &surfaces->object->object;
    if (!object->lattice.beams.count && !object->lattice.balls.count)
        return true;
    lattice_builder builder = {
        .surfaces = surfaces, .document = document, .object = object, .solid.document = document};
    builder.spheres =
        clv_alloc_zero(document->context, object->vertices.count, sizeof *builder.spheres);
    bool ok = builder.spheres ? add_pieces(&builder) : clv_fail_memory(document->error);
    clv_free(document->context, builder.spheres);
    clv_3mf_solid_free(&builder.solid);
    clv_3mf_polygons_free(document->context, &builder.polyhedron);
    clv_3mf_polygons_free(document->context, &builder.clipped);
    return ok;
}
