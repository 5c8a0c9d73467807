// Assimp's animations, as clips of the file's node.
#include "import/assimp/animation.h"

#include "import/clips.h"

#include <stdio.h>

static bool leave_out(clv_load *load, const char *node, const char *reason)
{
    return clv_load_warn(load, CLV_WARN_UNSUPPORTED_ANIMATION, "left out keys of \"%s\": %s", node,
                         reason);
}

static clv_node_id node_called(const clv_assimp_rig *rig, const char *name)
{
    uint32_t found = clv_index_find(rig->nodes, name);
    return found == CLV_NONE ? CLV_NONE : rig->nodes->ids.items[found];
}

// Nodes -------------------------------------------------------------------------------------------

// From the largest of its four components, which keeps the most digits (Shepperd, 1978). Each row
// is the quaternion times four times one of them.
static void quaternion_of(const clv_affine *rotation, double q[4])
{
    const double(*m)[4] = rotation->m;
    const double rows[4][4] = {
        {1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0], m[2][1] - m[1][2]},
        {m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1], m[0][2] - m[2][0]},
        {m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2], m[1][0] - m[0][1]},
        {m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1], 1 + m[0][0] + m[1][1] + m[2][2]}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = rows[i][i] > rows[best][best] ? i : best;
    memcpy(q, rows[best], sizeof rows[best]);
}

// A mirror negates all three scales, as it does in Assimp's own keys. Shear is lost.
static clv_rest_pose decompose(clv_affine map)
{
    clv_rest_pose pose = {0};
    double sign = clv_affine_determinant(&map) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; axis++) {
        double scale = sign * clv_length(clv_affine_column(&map, axis));
        pose.values[CLV_TRANSLATION_SLOT][axis] = map.m[axis][3];
        pose.values[CLV_SCALE_SLOT][axis] = scale;
        for (int row = 0; row < 3; row++)
            map.m[row][axis] = isnormal(scale) ? map.m[row][axis] / scale : row == axis;
    }
    quaternion_of(&map, pose.values[CLV_ROTATION_SLOT]);
    return pose;
}

static bool hold_rest_pose(clv_load *load, clv_node_id id)
{
    const clv_scene_node *node = &load->scene->nodes.items[id];
    if (clv_motion_places(node->motion))
        return true;
    clv_rest_pose pose = decompose(node->def.transform);
    clv_affine identity = clv_affine_identity();
    return clv_hold_rest_pose(load, id, &identity, &pose);
}

static bool add_node_keys(const clv_assimp_rig *rig, uint32_t clip, const clv_record *record)
{
    clv_load *load = rig->load;
    clv_track track = clv_track_default();
    track.channel = (clv_channel)record->index;
    track.clip = clip;
    track.key_count = (uint32_t)(record->size / sizeof(double) / (1 + clv_track_width(&track)));
    track.times = record->body;
    track.values = track.times + track.key_count;
    if (!clv_count_keys(load, track.key_count))
        return false;
    clv_node_id id = node_called(rig, record->name);
    clv_error fault;
    if (id == CLV_NONE || !clv_track_check(&track, &fault))
        return leave_out(load, record->name,
                         id == CLV_NONE ? "there is no such node" : fault.message);
    return hold_rest_pose(load, id) && clv_node_animate(load->scene, id, &track, load->error);
}

// Morph weights -----------------------------------------------------------------------------------

// A key need not name every target, and a track's must. `values` has a row for each of its times.
typedef struct weight_table {
    double *times, *values;
    uint32_t width, count;
    uint32_t *filled; // By target: the rows that have its weight so far.
} weight_table;

// Sets a weight in the last row, and runs evenly to it from the one before.
static void set_weight(const weight_table *table, uint32_t target, double weight)
{
    uint32_t first = table->filled[target], last = table->count - 1;
    double *column = table->values + target;
    for (size_t row = first; row < last; row++) {
        double from = first ? column[(size_t)(first - 1) * table->width] : weight;
        double start = table->times[first ? first - 1 : 0];
        column[row * table->width] =
            from + (weight - from) * ((table->times[row] - start) / (table->times[last] - start));
    }
    column[(size_t)last * table->width] = weight;
    table->filled[target] = table->count;
}

static void fill_table(weight_table *table, const clv_wire_morph_key *keys, size_t key_count,
                       const clv_record *targets)
{
    for (size_t i = 0; i < key_count; i++) {
        if (i == 0 || keys[i].time != keys[i - 1].time)
            table->times[table->count++] = keys[i].time;
        if (keys[i].target < table->width)
            set_weight(table, (uint32_t)keys[i].target, keys[i].weight);
    }
    for (uint32_t target = 0; target < table->width; target++) {
        uint32_t filled = table->filled[target];
        set_weight(table, target,
                   filled ? table->values[(size_t)(filled - 1) * table->width + target]
                          : clv_target_weight(&targets[target]));
    }
}

static bool add_weight_track(const clv_assimp_rig *rig, uint32_t clip, const clv_record *record,
                             const clv_assimp_deformed *node)
{
    clv_load *load = rig->load;
    const clv_wire_morph_key *keys = record->body;
    size_t key_count = record->size / sizeof *keys, rows = 1, width = node->mesh->targets.count;
    for (size_t i = 1; i < key_count; i++)
        rows += keys[i].time != keys[i - 1].time;
    if (!clv_count_keys(load, CLV_MAX(rows * width, key_count)))
        return false;
    weight_table table = {.times = clv_alloc(load->context, rows * (1 + width), sizeof(double)),
                          .width = (uint32_t)width,
                          .filled = clv_alloc_zero(load->context, width, sizeof(uint32_t))};
    bool ok = (table.times && table.filled) || clv_fail_memory(load->error);
    if (ok) {
        table.values = table.times + rows;
        fill_table(&table, keys, key_count,
                   &rig->model->deformers.items[node->mesh->targets.first]);
        clv_track track = clv_track_for_slot(CLV_WEIGHTS_SLOT);
        track.times = table.times;
        track.values = table.values;
        track.key_count = table.count;
        track.clip = clip;
        track.weight_count = table.width;
        clv_error fault;
        ok = clv_track_check(&track, &fault)
                 ? clv_node_animate(load->scene, node->id, &track, load->error)
                 : leave_out(load, record->name, fault.message);
    }
    clv_free(load->context, table.times);
    clv_free(load->context, table.filled);
    return ok;
}

// The FBX reader adds "*" and the number of a geometry to the node's name.
static clv_node_id morphed_node(const clv_assimp_rig *rig, const char *name)
{
    clv_node_id id = node_called(rig, name);
    const char *star = strrchr(name, '*');
    if (id != CLV_NONE || !star)
        return id;
    char stem[CLV_NAME_BYTES];
    snprintf(stem, sizeof stem, "%.*s", (int)CLV_MIN(star - name, CLV_NAME_BYTES - 1), name);
    return node_called(rig, stem);
}

// The deformed nodes are listed in the order in which their holders were made.
static size_t first_held_by(const clv_assimp_rig *rig, clv_node_id holder)
{
    const clv_scene_node *nodes = rig->load->scene->nodes.items;
    size_t low = 0;
    for (size_t high = rig->deformed.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (nodes[rig->deformed.items[middle].holder].serial < nodes[holder].serial)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool add_morph_keys(const clv_assimp_rig *rig, uint32_t clip, const clv_record *record)
{
    if (!record->size)
        return true;
    clv_node_id holder = morphed_node(rig, record->name);
    bool is_used = false;
    for (size_t i = holder == CLV_NONE ? SIZE_MAX : first_held_by(rig, holder);
         i < rig->deformed.count && rig->deformed.items[i].holder == holder; i++) {
        const clv_assimp_deformed *node = &rig->deformed.items[i];
        is_used |= node->mesh->targets.count > 0;
        if (!(node->mesh->targets.count ? add_weight_track(rig, clip, record, node)
                                        : clv_count_keys(rig->load, 1)))
            return false;
    }
    return is_used || leave_out(rig->load, record->name, "Assimp gives it no morph targets");
}

// Clips -------------------------------------------------------------------------------------------

static bool add_clip(clv_load *load, const clv_record *record, uint32_t *index)
{
    clv_clip clip = clv_clip_default();
    clip.name = record->name;
    *index = clv_clip_add(load->scene, load->node, &clip, load->error);
    return *index != CLV_NONE &&
           (!record->index || leave_out(load, record->name, "they replace whole meshes"));
}

bool clv_assimp_animate(const clv_assimp_rig *rig)
{
    uint32_t clip = CLV_NONE;
    for (size_t i = 0; i < rig->model->animation.count; i++) {
        const clv_record *record = &rig->model->animation.items[i];
        if (!(record->type == CLV_WIRE_CLIP   ? add_clip(rig->load, record, &clip)
              : record->type == CLV_WIRE_KEYS ? add_node_keys(rig, clip, record)
                                              : add_morph_keys(rig, clip, record)))
            return false;
    }
    return clv_choose_autoplay(rig->load);
}
