// Leaving out triangles that are seen edge-on.
//
// Such a triangle has no area, but snapping its corners gives it a sliver, which may hold a sample.
// Where surfaces go on from both sides of it, that sliver is the gap that snapping opened between
// them, and leaving it out would show a crack. Anywhere else it is a stray sample.
#include "traverse/slivers.h"
#include "raster/samples.h"

// The line of the screen that a sliver lies along. Points of the screen are (x w, y w, w), in
// pixels from the viewport's centre, and dotted with these they give distances in pixels, times w.
typedef struct sliver_line {
    clv_vec3 across;
    clv_vec3 past_ends[2]; // Positive beyond that end of the sliver.
} sliver_line;

// Snapping moves a corner by less than this, in pixels.
static const double snap_distance = 1.0 / CLV_SUBPIXELS;

static clv_vec3 on_screen(const clv_source *source, clv_vec3 position)
{
    clv_vec3 clip = clv_map_point(&source->to_clip, position);
    return (clv_vec3){clip.x, clip.y, source->projection->orthographic ? 1 : clip.z};
}

static void project_triangle(const clv_source *source, const clv_triangle *triangle,
                             clv_vec3 corners[3])
{
    for (int i = 0; i < 3; i++)
        corners[i] =
            on_screen(source, clv_widen(source->geometry->positions[triangle->corners[i]]));
}

static double flat_length(clv_vec3 line)
{
    return sqrt(line.x * line.x + line.y * line.y);
}

static bool lies_on(const sliver_line *line, clv_vec3 point)
{
    return fabs(clv_dot(line->across, point)) <= CLV_SLIVER_WIDTH * point.z;
}

// Whether all of a triangle that lies past the near plane shows on the line.
static bool is_thin(const clv_projection *projection, const sliver_line *line,
                    const clv_vec3 corners[3])
{
    double near = projection->orthographic ? 0 : projection->near_depth;
    for (int i = 0; i < 3; i++) {
        clv_vec3 from = corners[i], to = corners[(i + 1) % 3];
        if (from.z >= near && !lies_on(line, from))
            return false;
        if ((from.z >= near) != (to.z >= near) &&
            !lies_on(line, clv_lerp(from, to, (near - from.z) / (to.z - from.z))))
            return false;
    }
    return true;
}

// False if the triangle is no sliver. One that reaches behind the eye has no ends.
static bool find_line(const clv_projection *projection, const clv_vec3 corners[3],
                      sliver_line *line)
{
    clv_vec3 sides[3];
    double lengths[3]; // On the screen, times all three corners' w.
    int longest = 0;
    for (int i = 0; i < 3; i++) {
        sides[i] = clv_cross(corners[(i + 1) % 3], corners[(i + 2) % 3]);
        lengths[i] = flat_length(sides[i]) * fabs(corners[i].z);
        longest = lengths[i] > lengths[longest] ? i : longest;
    }
    *line = (sliver_line){.across = clv_scale(sides[longest], 1 / flat_length(sides[longest]))};
    if (!is_thin(projection, line, corners))
        return false;
    if (!(corners[0].z > 0 && corners[1].z > 0 && corners[2].z > 0))
        return true;
    clv_vec3 along = {line->across.y, -line->across.x, 0};
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 3; i++) {
        low = CLV_MIN(low, clv_dot(along, corners[i]) / corners[i].z);
        high = CLV_MAX(high, clv_dot(along, corners[i]) / corners[i].z);
    }
    line->past_ends[0] = (clv_vec3){-along.x, -along.y, low - snap_distance};
    line->past_ends[1] = (clv_vec3){along.x, along.y, -high - snap_distance};
    return true;
}

// Few slivers pass this, which keeps the search for their neighbours rare.
static bool nears_a_sample(const clv_plan *plan, clv_rect rect, const sliver_line *line,
                           const clv_vec3 corners[3])
{
    if (flat_length(line->past_ends[0]) == 0)
        return true;
    // It steps along u, the axis that the line runs nearer to.
    const clv_projection *projection = &plan->projection;
    int u = fabs(line->across.x) > fabs(line->across.y), v = !u;
    const double centre[2] = {(projection->width - 1) / 2.0, (projection->height - 1) / 2.0};
    const int pixels[2][2] = {{rect.left, rect.right}, {rect.top, rect.bottom}};
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 3; i++) {
        low = CLV_MIN(low, clv_component(corners[i], u) / corners[i].z - snap_distance);
        high = CLV_MAX(high, clv_component(corners[i], u) / corners[i].z + snap_distance);
    }
    int first = (int)clv_clamp(low + centre[u] - 0.5, pixels[u][0], pixels[u][1]);
    int end = (int)clv_clamp(high + centre[u] + 2, pixels[u][0], pixels[u][1]);
    int samples = plan->snapshot->view.samples;
    double per_v = -1 / clv_component(line->across, v);
    for (int pixel = first; pixel < end; pixel++)
        for (int i = 0; i < samples; i++) {
            clv_sample_offset offset = clv_sample_offset_of(samples, i);
            const double offsets[2] = {offset.x / 16.0, offset.y / 16.0};
            double at = pixel + offsets[u] - centre[u];
            double other = (at * clv_component(line->across, u) + line->across.z) * per_v +
                           centre[v] - offsets[v];
            if (at >= low && at <= high && fabs(other - floor(other + 0.5)) < 1.25 * snap_distance)
                return true;
        }
    return false;
}

// The space that shows within a snap of a sliver, in the geometry's coordinates.
typedef struct sliver_wedge {
    clv_plane sides[2]; // What shows on the line lies between them.
    clv_plane past_ends[2];
} sliver_wedge;

static clv_plane plane_through_eye(const clv_source *source, clv_vec3 line)
{
    clv_plane in_clip = source->projection->orthographic ? (clv_plane){{line.x, line.y, 0}, line.z}
                                                         : (clv_plane){line, 0};
    return clv_plane_pull_back(&source->to_clip, in_clip);
}

static sliver_wedge wedge_of(const clv_source *source, const sliver_line *line)
{
    sliver_wedge wedge;
    for (int i = 0; i < 2; i++) {
        clv_vec3 shift = {0, 0, i ? snap_distance : -snap_distance};
        wedge.sides[i] = plane_through_eye(source, clv_add(line->across, shift));
        wedge.past_ends[i] = plane_through_eye(source, line->past_ends[i]);
    }
    return wedge;
}

// Whether a triangle goes on from the line, with one side along the sliver.
static bool adjoins(const clv_geometry *geometry, const sliver_wedge *wedge,
                    const clv_triangle *triangle)
{
    int on_line = 0, beyond[2] = {0, 0};
    for (int i = 0; i < 3; i++) {
        clv_vec3 corner = clv_widen(geometry->positions[triangle->corners[i]]);
        if ((clv_plane_distance(wedge->sides[0], corner) > 0) ==
            (clv_plane_distance(wedge->sides[1], corner) > 0))
            continue;
        on_line++;
        for (int end = 0; end < 2; end++)
            beyond[end] += clv_plane_distance(wedge->past_ends[end], corner) > 0;
    }
    return on_line == 2 && beyond[0] < 2 && beyond[1] < 2;
}

// 1 if all of a box lies in front of a plane, -1 if all lies behind it, and otherwise 0.
static int side_of(clv_plane plane, clv_box box)
{
    clv_vec3 size = clv_sub(box.max, box.min), n = plane.normal;
    double reach = (fabs(n.x) * size.x + fabs(n.y) * size.y + fabs(n.z) * size.z) / 2;
    double distance = clv_plane_distance(plane, clv_box_centre(box));
    return (distance > reach) - (distance < -reach);
}

static bool box_meets(const sliver_wedge *wedge, clv_box box)
{
    return side_of(wedge->sides[0], box) * side_of(wedge->sides[1], box) <= 0 &&
           side_of(wedge->past_ends[0], box) <= 0 && side_of(wedge->past_ends[1], box) <= 0;
}

static int count_adjoining(const clv_geometry *geometry, const sliver_wedge *wedge,
                           const clv_triangle *triangles, uint32_t count)
{
    int found = 0;
    for (uint32_t i = 0; i < count && found < 2; i++)
        found += adjoins(geometry, wedge, &triangles[i]);
    return found;
}

// It may stop counting at 2.
static int count_in_part(const clv_merged_mesh *merged, const sliver_wedge *wedge,
                         const clv_part *part)
{
    int found = 0;
    uint32_t stack[CLV_BVH_DEPTH + 1] = {part->root_cluster};
    for (size_t depth = part->triangle_count > 0; depth > 0 && found < 2;) {
        uint32_t index = stack[--depth];
        const clv_bvh_node *cluster = &merged->clusters[index];
        if (!box_meets(wedge, clv_box_widen(cluster->box)))
            continue;
        if (cluster->count <= CLV_CLUSTER_TRIANGLES) {
            found += count_adjoining(&merged->geometry, wedge,
                                     merged->clustered_triangles + cluster->first, cluster->count);
        } else {
            stack[depth++] = index + 1;
            stack[depth++] = cluster->second_child;
        }
    }
    return found;
}

// The search starts in the sliver's own part, where its neighbours mostly are.
static bool fills_a_gap(const clv_placement *placement, const sliver_line *line, uint32_t own_part)
{
    const clv_geometry *geometry = placement->source.geometry;
    const clv_merged_mesh *merged = placement->merged;
    sliver_wedge wedge = wedge_of(&placement->source, line);
    if (!merged)
        return count_adjoining(geometry, &wedge, geometry->triangles, geometry->triangle_count) >=
               2;
    int found = 0;
    for (uint32_t i = 0; i < merged->part_count && found < 2; i++)
        found += count_in_part(merged, &wedge, &merged->parts[(own_part + i) % merged->part_count]);
    return found >= 2;
}

uint64_t clv_stray_slivers(const clv_plan *plan, uint32_t placement, const clv_batch *batch,
                           clv_rect rect, uint64_t slots)
{
    const clv_source *source = batch->source;
    uint64_t strays = 0;
    // A quad faces the eye.
    if (placement == plan->quads.placement)
        return 0;
    for (; slots; slots &= slots - 1) {
        uint32_t item = clv_batch_item(batch, (uint32_t)__builtin_ctzll(slots));
        const clv_triangle *triangle =
            &source->geometry->triangles[batch->whole ? item : source->fragments[item].triangle];
        clv_vec3 corners[3];
        sliver_line line;
        project_triangle(source, triangle, corners);
        if (find_line(source->projection, corners, &line) &&
            nears_a_sample(plan, rect, &line, corners) &&
            !fills_a_gap(&plan->placements.items[placement], &line, triangle->part))
            strays |= slots & -slots;
    }
    return strays;
}
