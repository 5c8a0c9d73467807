// A sample of the primitives gives a robust centre, their medoid. In most scenes the sample is
// spread about it, and that ends the search. Otherwise one pass sorts all primitives into shells
// round the centre, each twice as wide as the last, and outer shells that do not matter are cut.
#include "scene/strays.h"

#include "scene/extent.h"

// Strays stay in the picture unless they make the scene this many times larger.
#define MIN_SHRINKAGE 16
// Of all the surface, or of all the lines and points, strays are no more than this share.
#define NEGLIGIBLE_SHARE 0.05
// Areas, over the square of the diagonal of what is framed. In a picture 1,000 pixels across, the
// first is that of a hairline from side to side, and the second that of a speck.
#define VISIBLE_COVER 1e-3
#define BLANK_COVER 1e-5
#define PIXELS_ACROSS 1000

enum {
    PRIMITIVES_LOOKED_AT = 4096,
    SAMPLES = 31,
    SHELLS = 160,      // Enough for the range of a float.
    FRINGE_SHELLS = 3, // So many beyond the bulk may belong to it.
    FEW_MARKS = 8,
    MARKS_A_SURFACE = 8, // Their weights, in a scene that has both.
};

// A triangle or a sprite is a surface. A line or a point is a mark, which shows at any scale.
typedef struct primitive {
    clv_vec3 corners[3]; // The last is repeated to make three.
    bool is_mark;
    double area;
} primitive;

static primitive primitive_at(const clv_cloud *cloud, uint32_t index)
{
    const clv_mesh *mesh = cloud->mesh;
    size_t count = mesh->topology == CLV_POLYGONS ? 3 : mesh->topology == CLV_LINES ? 2 : 1;
    const uint32_t *corners =
        count == 3 ? mesh->geometry.triangles[index].corners : mesh->corners + count * index;
    primitive found = {.is_mark = mesh->topology == CLV_LINES || mesh->topology == CLV_POINTS,
                       .area = 4 * cloud->half_size[0] * cloud->half_size[1]};
    clv_vec3 *at = found.corners;
    for (size_t k = 0; k < 3; k++)
        at[k] = k < count ? clv_cloud_point(cloud, corners[k]) : at[k - 1];
    if (count == 3)
        found.area = clv_length(clv_cross(clv_sub(at[1], at[0]), clv_sub(at[2], at[0]))) / 2;
    return found;
}

// The maximum norm, whose spheres are boxes.
static double distance(clv_vec3 a, clv_vec3 b)
{
    return CLV_MAX(fabs(a.x - b.x), CLV_MAX(fabs(a.y - b.y), fabs(a.z - b.z)));
}

// The sample -------------------------------------------------------------------------------------

// It takes two passes over every `stride`th primitive: one to add up weights, and one to pick.
typedef struct sample {
    uint64_t stride, next;
    clv_box box; // Round the whole scene, loosely.
    double surfaces, marks, area, surface_weight;
    bool is_picking;
    double weight_passed;
    clv_vec3 points[SAMPLES];
    int count;
} sample;

// A triangle counts by its shortest edge, so that a spike towards a stray vertex counts as its
// base.
static double weigh_surface(const primitive *surface, bool is_sprite, clv_vec3 *point)
{
    double shortest = INFINITY;
    for (int k = 0; k < 3; k++) {
        double length = distance(surface->corners[k], surface->corners[(k + 1) % 3]);
        if (length < shortest) {
            shortest = length;
            *point = surface->corners[k];
        }
    }
    return is_sprite ? surface->area : shortest * shortest;
}

// Systematic sampling: a point is taken at even steps of the running weight.
static void pick(sample *s, clv_vec3 point, double weight)
{
    double total = s->marks + (s->surface_weight > 0 ? MARKS_A_SURFACE * s->surfaces : 0);
    s->weight_passed += weight;
    while (s->count < SAMPLES && s->weight_passed * SAMPLES > (s->count + 0.5) * total)
        s->points[s->count++] = point;
}

static void sample_cloud(void *data, const clv_cloud *cloud)
{
    sample *s = data;
    const clv_mesh *mesh = cloud->mesh;
    if (!s->is_picking && cloud->count)
        s->box = clv_box_union(s->box, clv_map_box(&cloud->to_world, cloud->bounds));
    for (; s->next < mesh->primitive_count; s->next += s->stride) {
        primitive one = primitive_at(cloud, (uint32_t)s->next);
        clv_vec3 point = one.corners[0];
        double weight =
            one.is_mark ? 0 : weigh_surface(&one, mesh->topology == CLV_SPRITES, &point);
        if (!s->is_picking) {
            *(one.is_mark ? &s->marks : &s->surfaces) += 1;
            s->area += one.area * (double)s->stride;
            s->surface_weight += weight;
        } else if (one.is_mark) {
            pick(s, point, 1);
        } else if (weight > 0) {
            pick(s, point, MARKS_A_SURFACE * s->surfaces * (weight / s->surface_weight));
        }
    }
    s->next -= mesh->primitive_count;
}

static clv_vec3 medoid(const sample *s)
{
    clv_vec3 best = s->points[0];
    double least = INFINITY;
    for (int i = 0; i < s->count; i++) {
        double sum = 0;
        for (int j = 0; j < s->count; j++)
            sum += distance(s->points[i], s->points[j]);
        if (sum < least) {
            least = sum;
            best = s->points[i];
        }
    }
    return best;
}

// False if the sample shows that the scene fills its picture.
static bool find_centre(const clv_scene *scene, double time, clv_vec3 *centre, double *diagonal)
{
    sample s = {.stride = scene->primitive_count / PRIMITIVES_LOOKED_AT + 1,
                .box = clv_box_empty()};
    clv_scene_visit_clouds(scene, (clv_scope){.time = time}, sample_cloud, &s);
    s.is_picking = true;
    s.next = 0;
    clv_scene_visit_clouds(scene, (clv_scope){.time = time}, sample_cloud, &s);
    *centre = medoid(&s);
    *diagonal = clv_box_diagonal(s.box);
    int far = 0;
    for (int i = 0; i < s.count; i++)
        far += distance(s.points[i], *centre) * MIN_SHRINKAGE > *diagonal;
    bool shows = s.marks > 0 || s.area > VISIBLE_COVER * *diagonal * *diagonal;
    return s.count > 0 && isnormal(*diagonal) && !(shows && 2 * far > s.count);
}

// The shells -------------------------------------------------------------------------------------

// Once they are accumulated, each holds all that lies in it and further in.
typedef struct shell {
    clv_box box;
    // Of the primitives that have most of their corners there:
    double area;
    uint64_t marks;
    // Of those that have all:
    double whole_area, stroke; // A line's stroke is its length times its width in pixels.
    uint64_t primitives;
} shell;

typedef struct histogram {
    clv_vec3 centre;
    double diagonal;
    shell shells[SHELLS];
} histogram;

static int shell_of(const histogram *h, clv_vec3 point)
{
    double share = distance(point, h->centre) / h->diagonal;
    return share >= 1 ? SHELLS - 1 : share > 0 ? CLV_MAX(SHELLS - 1 + ilogb(share), 0) : 0;
}

static void count_cloud(void *data, const clv_cloud *cloud)
{
    histogram *h = data;
    for (uint32_t i = 0; i < cloud->mesh->primitive_count; i++) {
        primitive one = primitive_at(cloud, i);
        int at[3];
        for (int k = 0; k < 3; k++) {
            at[k] = shell_of(h, one.corners[k]);
            h->shells[at[k]].box = clv_box_include(h->shells[at[k]].box, one.corners[k]);
        }
        int inner = CLV_MIN(at[0], at[1]), outer = CLV_MAX(at[0], at[1]);
        shell *whole = &h->shells[CLV_MAX(outer, at[2])];
        whole->primitives++;
        if (one.is_mark) {
            whole->marks++;
            whole->stroke += clv_length(clv_sub(one.corners[1], one.corners[0])) * cloud->width;
        } else {
            whole->whole_area += one.area;
            h->shells[CLV_MAX(inner, CLV_MIN(outer, at[2]))].area += one.area;
        }
    }
}

static void accumulate(shell *shells)
{
    for (shell *own = shells + 1; own < shells + SHELLS; own++) {
        own->box = clv_box_union(own->box, own[-1].box);
        own->area += own[-1].area;
        own->marks += own[-1].marks;
        own->whole_area += own[-1].whole_area;
        own->stroke += own[-1].stroke;
        own->primitives += own[-1].primitives;
    }
}

// The share of a picture of `outer` that is covered by what `inner` does not hold.
static double cover(const shell *inner, const shell *outer)
{
    double size = clv_box_diagonal(outer->box);
    double area = outer->whole_area - inner->whole_area, stroke = outer->stroke - inner->stroke;
    return size > 0 ? (area / size + stroke / PIXELS_ACROSS) / size : 0;
}

static bool holds_bulk(const shell *inner, const shell *all)
{
    double size = clv_box_diagonal(inner->box), area = all->area - inner->area;
    uint64_t marks = all->marks - inner->marks;
    bool few = marks <= FEW_MARKS && 4 * marks <= inner->primitives;
    return size > 0 && inner->primitives > 0 &&
           area <= CLV_MAX(NEGLIGIBLE_SHARE * all->area, VISIBLE_COVER * size * size) &&
           (few || (double)marks <= NEGLIGIBLE_SHARE * (double)all->marks);
}

// The bulk, its fringe as far as a gap, and whatever would be seen if the picture took it in.
static const shell *last_that_matters(const shell *shells)
{
    const shell *all = shells + SHELLS - 1, *last = shells;
    while (last < all && !holds_bulk(last, all))
        last++;
    for (int step = 0; step < FRINGE_SHELLS && all - last >= 2; step++)
        last += last[2].primitives > last->primitives;
    for (const shell *outer = last + 1; outer <= all; outer++)
        if (cover(last, outer) >= VISIBLE_COVER)
            last = outer;
    return last;
}

// Parts that lie so far apart that none would show lose nothing if only one of them is framed.
static const shell *last_that_shows(const shell *shells, const shell *last)
{
    const shell nothing = {0};
    if (last->marks > 0 || cover(&nothing, last) >= BLANK_COVER)
        return last;
    for (ptrdiff_t i = last - shells; i >= 0; i--)
        if (cover(&nothing, &shells[i]) >= VISIBLE_COVER)
            return &shells[i];
    return last;
}

uint64_t clv_find_strays(const clv_scene *scene, double time, clv_box *rest)
{
    histogram h;
    if (!find_centre(scene, time, &h.centre, &h.diagonal))
        return 0;
    for (int i = 0; i < SHELLS; i++)
        h.shells[i] = (shell){.box = clv_box_empty()};
    clv_scene_visit_clouds(scene, (clv_scope){.time = time}, count_cloud, &h);
    accumulate(h.shells);
    const shell *all = &h.shells[SHELLS - 1];
    const shell *last = last_that_shows(h.shells, last_that_matters(h.shells));
    if (!(clv_box_diagonal(last->box) * MIN_SHRINKAGE < clv_box_diagonal(all->box)))
        return 0;
    *rest = last->box;
    return all->primitives - last->primitives;
}

uint64_t clv_scene_strays(const clv_scene *scene, double time, clv_vec3 *min, clv_vec3 *max)
{
    clv_box rest;
    uint64_t count = clv_find_strays(scene, time, &rest);
    if (count) {
        *min = rest.min;
        *max = rest.max;
    }
    return count;
}
