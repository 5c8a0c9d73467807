// Most positions are calm: every face there is close to their mean, which serves them all. At the
// rest, corners are gathered into a fan, and the fan is divided into smooth groups.
// Faces are weighted by their angle at the corner, after Thuermer and Wuethrich, so a normal does
// not depend on how polygons were triangulated.
#include "base/maths.h"
#include "geometry/normals/smoother.h"
#include "geometry/normals/weld.h"

static bool find_twins(const smoother *s)
{
    const clv_geometry *geometry = s->geometry;
    bool only_positions = clv_vertices_attributes(geometry->attributes) ==
                          (clv_attribute_bit(CLV_POSITIONS) | clv_attribute_bit(CLV_NORMALS));
    for (uint32_t vertex = 0; only_positions && vertex < geometry->vertex_count; vertex++)
        only_positions = is_zero(geometry->normals[vertex]);
    if (!only_positions)
        return clv_weld(s->context, s->geometry, true, s->twin);
    memcpy(s->twin, s->place, geometry->vertex_count * sizeof *s->twin);
    return true;
}

// From a positive multiple of its sine and cosine, in radians, by formula 4.4.47 of Abramowitz and
// Stegun. It is never quite 0, so that even a sliver's normal survives rounding.
static inline float angle_of(double sine, double cosine)
{
    double x = (sine - fabs(cosine)) / (sine + fabs(cosine)), q = x * x;
    double past_45 =
        x * (0.9998660 + q * (-0.3302995 + q * (0.1801410 + q * (-0.0851330 + q * 0.0208351))));
    return (float)(CLV_PI / 2 + 1e-4 - copysign(CLV_PI / 4 - past_45, cosine));
}

static face measure_face(const clv_vec3f *positions, const uint32_t *corners)
{
    clv_vec3 a = clv_widen(positions[corners[0]]), b = clv_widen(positions[corners[1]]),
             c = clv_widen(positions[corners[2]]);
    clv_vec3 ab = clv_sub(b, a), bc = clv_sub(c, b), ac = clv_sub(c, a), area = clv_cross(ab, ac);
    double sine = clv_length(area);
    if (sine == 0)
        return (face){0};
    return (face){clv_narrow(clv_scale(area, 1 / sine)),
                  {angle_of(sine, clv_dot(ab, ac)), angle_of(sine, -clv_dot(ab, bc)),
                   angle_of(sine, clv_dot(ac, bc))}};
}

static void find_means(const smoother *s)
{
    const clv_geometry *geometry = s->geometry;
    for (uint32_t i = 0; i < geometry->triangle_count; i++) {
        const uint32_t *corners = geometry->triangles[i].corners;
        s->faces[i] = measure_face(geometry->positions, corners);
        for (uint32_t k = 0; k < 3; k++)
            add_share(&s->sums[s->place[corners[k]]], &s->faces[i], k);
    }
    for (uint32_t place = 0; place < geometry->vertex_count; place++)
        s->means[place] = mean_of(s->sums[place]);
}

static void find_rough_places(const smoother *s)
{
    for (uint32_t i = 0; i < s->geometry->triangle_count; i++) {
        clv_vec3f normal = s->faces[i].normal;
        for (int k = 0; k < 3 && !is_zero(normal); k++) {
            uint32_t place = s->place[s->geometry->triangles[i].corners[k]];
            s->is_rough[place] |=
                clv_dot(clv_widen(normal), clv_widen(s->means[place])) < s->min_calm_cosine;
        }
    }
}

// At a calm place each twin gives one vertex, and `latest` holds its number.
static bool number_by_first_use(const smoother *s, clv_smooth_vertices *vertices)
{
    if (!clv_array_reserve(s->context, vertices, s->made.count + s->geometry->vertex_count))
        return false;
    uint32_t *numbers = s->fans; // Done with, and long enough.
    memset(numbers, 0xFF, s->made.count * sizeof *numbers);
    for (uint32_t i = 0; i < s->geometry->triangle_count; i++)
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t *vertex = &s->geometry->triangles[i].corners[k];
            uint32_t twin = s->twin[*vertex], place = s->place[*vertex];
            const uint32_t *choice = s->is_rough[place] ? &s->choice[3 * i + k] : NULL;
            uint32_t *number = choice ? &numbers[*choice] : &s->latest[twin];
            if (*number == CLV_NONE) {
                *number = (uint32_t)vertices->count;
                vertices->items[vertices->count++] =
                    choice ? s->made.items[*choice] : vertex_with(s, twin, s->means[place]);
            }
            *vertex = *number;
        }
    return true;
}

static bool smooth(smoother *s, clv_smooth_vertices *vertices)
{
    if (!clv_weld(s->context, s->geometry, false, s->place) || !find_twins(s))
        return false;
    find_means(s);
    find_rough_places(s);
    memset(s->latest, 0xFF, s->geometry->vertex_count * sizeof *s->latest);
    return clv_split_at_creases(s) && number_by_first_use(s, vertices);
}

bool clv_make_normals(clv_context *context, clv_geometry *geometry, double crease_angle,
                      clv_smooth_vertices *vertices)
{
    // The allowance keeps an edge of exactly the crease angle smooth, though normals are floats.
    smoother s = {.context = context,
                  .geometry = geometry,
                  .min_cosine = clv_cos_degrees(crease_angle) - 1e-6,
                  .min_calm_cosine = clv_cos_degrees(crease_angle / 2) - 2e-7};
    size_t vertex_count = geometry->vertex_count,
           corner_count = 3 * (size_t)geometry->triangle_count;
    uint32_t *words = clv_alloc(context, 5 * vertex_count + 2 * corner_count, sizeof *words);
    s.faces = clv_alloc(context, geometry->triangle_count, sizeof *s.faces);
    s.sums = clv_alloc_zero(context, vertex_count, sizeof *s.sums);
    s.means = clv_alloc(context, vertex_count, sizeof *s.means);
    s.is_rough = clv_alloc_zero(context, vertex_count, sizeof *s.is_rough);
    bool done = words && s.faces && s.sums && s.means && s.is_rough;
    if (done) {
        s.place = words;
        s.twin = s.place + vertex_count;
        s.fan_end = s.twin + vertex_count;
        s.first_spoke = s.fan_end + vertex_count;
        s.latest = s.first_spoke + vertex_count;
        s.fans = s.latest + vertex_count;
        s.choice = s.fans + corner_count;
        done = smooth(&s, vertices);
    }
    clv_free(context, words);
    clv_free(context, s.faces);
    clv_free(context, s.sums);
    clv_free(context, s.means);
    clv_free(context, s.is_rough);
    clv_array_free(context, &s.blades);
    clv_array_free(context, &s.made);
    return done;
}
