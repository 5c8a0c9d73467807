// Dividing the fan of corners at each rough place into smooth groups.
#include "geometry/normals/smoother.h"

// An edge with more faces than this is sharp, since comparing them in pairs would be quadratic.
enum { MAX_FACES_AT_EDGE = 8 };

static uint32_t leader_of(blade *blades, uint32_t index)
{
    while (blades[index].leader != index)
        index = blades[index].leader = blades[blades[index].leader].leader;
    return index;
}

// Joins the groups of those faces at one edge that meet gently, and forgets the edge.
static void join_at_edge(const smoother *s, const uint32_t *fan, uint32_t end)
{
    blade *blades = s->blades.items;
    uint32_t faces[MAX_FACES_AT_EDGE], spoke = s->first_spoke[end];
    int count = 0;
    for (; spoke != CLV_NONE && count < MAX_FACES_AT_EDGE; count++) {
        faces[count] = spoke / 2;
        spoke = blades[spoke / 2].next_spoke[spoke % 2];
    }
    s->first_spoke[end] = CLV_NONE;
    if (spoke != CLV_NONE)
        return;
    for (int i = 1; i < count; i++)
        for (int j = 0; j < i; j++) {
            clv_vec3f a = s->faces[fan[faces[i]] / 3].normal,
                      b = s->faces[fan[faces[j]] / 3].normal;
            if (clv_dot(clv_widen(a), clv_widen(b)) < s->min_cosine)
                continue;
            uint32_t leader = leader_of(blades, faces[j]);
            blades[leader_of(blades, faces[i])].leader = leader;
        }
}

static void find_groups(const smoother *s, const uint32_t *fan, uint32_t size)
{
    blade *blades = s->blades.items;
    for (uint32_t i = 0; i < size; i++) {
        blades[i] = (blade){.leader = i, .next_member = CLV_NONE};
        if (is_zero(s->faces[fan[i] / 3].normal))
            continue;
        for (uint32_t spoke = 0; spoke < 2; spoke++) {
            uint32_t end = place_at(s, fan[i], spoke + 1);
            blades[i].ends[spoke] = end;
            blades[i].next_spoke[spoke] = s->first_spoke[end];
            s->first_spoke[end] = 2 * i + spoke;
        }
    }
    for (uint32_t i = 0; i < size; i++)
        for (int spoke = 0; spoke < 2; spoke++)
            join_at_edge(s, fan, blades[i].ends[spoke]);
}

// Leaves each leader with its group's sum, and at the head of a list of the members.
static void sum_groups(const smoother *s, const uint32_t *fan, uint32_t size)
{
    blade *blades = s->blades.items;
    for (uint32_t i = 0; i < size; i++) {
        blade *leader = &blades[leader_of(blades, i)];
        add_share(&leader->sum, &s->faces[fan[i] / 3], fan[i] % 3);
        if (leader != &blades[i]) {
            blades[i].next_member = leader->next_member;
            leader->next_member = i;
        }
    }
}

static bool same_normal(clv_vec3f a, clv_vec3f b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool choose_vertex(smoother *s, uint32_t corner, clv_vec3f group_normal)
{
    uint32_t twin = s->twin[*vertex_at(s, corner, 0)], *latest = &s->latest[twin];
    clv_smooth_vertex wanted = vertex_with(s, twin, group_normal);
    if (*latest == CLV_NONE || !same_normal(s->made.items[*latest].normal, wanted.normal)) {
        *latest = (uint32_t)s->made.count;
        if (!clv_array_push(s->context, &s->made, wanted))
            return false;
    }
    s->choice[corner] = *latest;
    return true;
}

static void gather_fans(const smoother *s)
{
    const clv_geometry *geometry = s->geometry;
    uint32_t *rough_corners = s->choice, count = 0; // Nothing is chosen yet.
    for (uint32_t i = 0; i < geometry->triangle_count; i++)
        for (uint32_t k = 0; k < 3; k++) {
            rough_corners[count] = 3 * i + k;
            count += s->is_rough[s->place[geometry->triangles[i].corners[k]]];
        }
    memset(s->fan_end, 0, geometry->vertex_count * sizeof *s->fan_end);
    for (uint32_t i = 0; i < count; i++)
        s->fan_end[place_at(s, rough_corners[i], 0)]++;
    for (uint32_t place = 0, start = 0; place < geometry->vertex_count; place++) {
        uint32_t size = s->fan_end[place];
        s->fan_end[place] = start;
        start += size;
    }
    for (uint32_t i = 0; i < count; i++)
        s->fans[s->fan_end[place_at(s, rough_corners[i], 0)]++] = rough_corners[i];
}

static bool smooth_fan(smoother *s, const uint32_t *fan, uint32_t size)
{
    if (!clv_array_reserve(s->context, &s->blades, size))
        return false;
    find_groups(s, fan, size);
    sum_groups(s, fan, size);
    const blade *blades = s->blades.items;
    for (uint32_t i = 0; i < size; i++) {
        if (blades[i].leader != i)
            continue;
        clv_vec3f normal = mean_of(blades[i].sum);
        for (uint32_t member = i; member != CLV_NONE; member = blades[member].next_member)
            if (!choose_vertex(s, fan[member], normal))
                return false;
    }
    return true;
}

bool clv_split_at_creases(smoother *s)
{
    uint32_t vertex_count = s->geometry->vertex_count;
    gather_fans(s);
    memset(s->first_spoke, 0xFF, vertex_count * sizeof *s->first_spoke);
    for (uint32_t place = 0, start = 0; place < vertex_count; start = s->fan_end[place++])
        if (!smooth_fan(s, s->fans + start, s->fan_end[place] - start))
            return false;
    return true;
}
