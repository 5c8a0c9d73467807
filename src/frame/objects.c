// One walk of the scene's nodes, which lists what they draw and the containers that hold it.
#include "frame/capture.h"

#include <float.h>

// The mark in a name that joins neighbouring objects into a group.
static const char set_mark[] = "Aset_";

// The keys that belong to one node, and that its children do not inherit.
typedef struct sort_keys {
    int order;
    bool no_sort, names_a_set;
} sort_keys;

// What a node hands down to its children.
typedef struct clv_inherited {
    clv_affine to_world;
    clv_layers layers;
    clv_material_id material;
    uint32_t container;
    uint32_t group_leader; // The first object under the outermost group, or CLV_NONE.
    int bucket;
    bool screen, follows_eye;
    sort_keys keys;
    // A model's meshes are nodes below the one that includes it, but they stand for that node. So
    // all the nodes of a file fall back on its keys.
    sort_keys fallback;
} inherited;

typedef struct node_walk {
    clv_capture *job;
    uint32_t set_leader; // Of the set that the last object belongs to, or CLV_NONE.
} node_walk;

static void inherit_place(const clv_capture *job, clv_node_id id, inherited *own)
{
    const clv_scene_node *node = &job->scene->nodes.items[id];
    clv_affine to_parent = clv_sampled_to_parent(job->scene, job->sampled, id, job->view.time);
    bool leaves_world = node->def.screen && !own->screen;
    for (int i = 0; leaves_world && i < 8; i++)
        to_parent.m[i / 4][i % 4] *= job->view.pixel_scale;
    own->to_world = leaves_world ? to_parent : clv_affine_compose(&own->to_world, &to_parent);
    own->screen |= node->def.screen;
    own->follows_eye = (own->follows_eye || node->def.follow_eye) && !own->screen;
}

static void inherit_order(const clv_node *node, uint32_t next_object, inherited *own)
{
    sort_keys base = node->is_file ? own->keys : own->fallback;
    // A file's name is a path, and its folders say nothing about its objects.
    bool marked = !node->is_file && strstr(node->name, set_mark);
    own->keys = (sort_keys){node->order ? node->order : base.order, node->no_sort || base.no_sort,
                            marked || base.names_a_set};
    if (node->is_file)
        own->fallback = own->keys;
    if (node->bucket >= 0)
        own->bucket = node->bucket;
    if (node->group) {
        own->group_leader = CLV_MIN(own->group_leader, next_object);
        own->fallback.no_sort = own->keys.no_sort;
    }
}

static uint32_t choose_leader(node_walk *walk, const inherited *own, bool in_set)
{
    uint32_t self = (uint32_t)walk->job->frame->objects.count;
    if (own->group_leader != CLV_NONE || !in_set) {
        walk->set_leader = CLV_NONE;
        return CLV_MIN(own->group_leader, self);
    }
    return walk->set_leader = CLV_MIN(walk->set_leader, self);
}

static void set_size(const clv_node *node, clv_object *object)
{
    for (int axis = 0; axis < 2; axis++) {
        double size = node->width;
        if (object->mesh->topology == CLV_SPRITES)
            size = node->sprite_size[axis] * clv_length(clv_affine_column(&object->to_world, axis));
        object->size[axis] = (float)clv_clamp(size, 0, FLT_MAX);
    }
}

void clv_capture_scale_marks(const clv_capture *job, clv_object *object)
{
    const clv_view *view = &job->view;
    bool are_points = object->mesh->topology == CLV_POINTS;
    object->is_round = are_points && (object->is_round || view->round_points);
    double size = are_points && view->point_size > 0 ? view->point_size : object->size[0];
    if (object->mesh->topology != CLV_SPRITES)
        object->size[0] = object->size[1] = (float)fmin(size * view->pixel_scale, FLT_MAX);
}

bool clv_capture_add_object(clv_capture *job, clv_object *object)
{
    job->layers_in_use[object->screen] |= object->layers;
    return clv_capture_shadings(job, object) &&
           clv_capture_push(job, &job->frame->objects, *object);
}

// Makes the node in hand the innermost container, for which `*index` stands.
static bool add_container(const clv_capture *job, const inherited *own, uint32_t *index)
{
    clv_placed_container container = {
        .to_world = own->to_world, .parent = *index, .follows_eye = own->follows_eye};
    *index = (uint32_t)job->frame->containers.count;
    return clv_capture_push(job, &job->frame->containers, container);
}

static bool add_mesh(node_walk *walk, clv_node_id id, const inherited *own, bool in_set)
{
    clv_capture *job = walk->job;
    const clv_node *node = &job->scene->nodes.items[id].def;
    const clv_mesh *mesh = clv_scene_mesh(job->scene, node->mesh);
    if (!mesh->primitive_count)
        return true;
    bool is_compiled = clv_mesh_is_compiled(mesh), is_lone = mesh->clusters.node_count > 0;
    if (is_compiled && !clv_require_compiled(job->scene, job->error))
        return false;
    clv_object object = {.mesh = mesh,
                         .to_world = own->to_world,
                         .layers = own->layers,
                         .node = id,
                         .mesh_id = node->mesh,
                         .material = own->material,
                         .container = own->container,
                         .lone_mesh = is_lone ? job->lone_mesh_count++ : CLV_NONE,
                         .leader = choose_leader(walk, own, in_set),
                         .bucket = own->bucket,
                         .order = own->keys.order,
                         .screen = own->screen,
                         .follows_eye = own->follows_eye,
                         .no_sort = own->keys.no_sort,
                         .is_round = node->round};
    set_size(node, &object);
    clv_capture_scale_marks(job, &object);
    if ((is_lone || (is_compiled && job->compiled->is_instance[id])) &&
        !add_container(job, own, &object.container))
        return false;
    if (mesh->deformation &&
        !clv_capture_push(job, &job->frame->poses.objects,
                          (clv_posed_object){.object = (uint32_t)job->frame->objects.count}))
        return false;
    // What is compiled is drawn from the merged meshes, which are held already.
    return (is_compiled || clv_capture_hold(job, mesh)) && clv_capture_add_object(job, &object);
}

// Leaves what the node hands down after what its parent does.
static bool add_node(node_walk *walk, clv_node_id id)
{
    const clv_capture *job = walk->job;
    const clv_scene_node *node = &job->scene->nodes.items[id];
    if (!clv_capture_resize(job, &job->frame->ancestors, (size_t)node->level + 2))
        return false;
    inherited *parent = &job->frame->ancestors.items[node->level], *own = parent + 1;
    *own = *parent;
    inherit_place(job, id, own);
    inherit_order(&node->def, (uint32_t)job->frame->objects.count, own);
    own->layers = clv_node_layers(job->scene, node, parent->layers);
    if (node->def.material != CLV_NONE)
        own->material = node->def.material;

    if ((id == CLV_ROOT || clv_node_is_container(node)) &&
        !add_container(job, own, &own->container))
        return false;
    bool in_set = own->keys.names_a_set || parent->keys.names_a_set;
    return !clv_node_shows_mesh(&node->def) || add_mesh(walk, id, own, in_set);
}

// The diagonal of what stands in the world or, if that is less, of what follows the eye.
static double measure(const clv_frame *frame)
{
    clv_box boxes[2] = {clv_box_empty(), clv_box_empty()};
    for (size_t i = 0; i < frame->objects.count; i++) {
        const clv_object *object = &frame->objects.items[i];
        clv_box box = clv_map_box(&object->to_world, object->mesh->bounds);
        if (!object->screen && clv_is_finite(clv_sub(box.max, box.min)))
            boxes[object->follows_eye] = clv_box_union(boxes[object->follows_eye], box);
    }
    double fixed = clv_box_diagonal(boxes[0]), following = clv_box_diagonal(boxes[1]);
    return fixed > 0 && following > 0 ? CLV_MIN(fixed, following) : fixed + following;
}

static bool make_lone_meshes(const clv_capture *job)
{
    clv_frame *frame = job->frame;
    uint32_t count = job->lone_mesh_count;
    if (!clv_capture_resize(job, &frame->lone_meshes, count))
        return false;
    for (size_t i = 0; count && i < frame->objects.count; i++) {
        const clv_object *object = &frame->objects.items[i];
        if (object->lone_mesh != CLV_NONE)
            clv_lone_mesh_init(&frame->lone_meshes.items[object->lone_mesh], object->mesh);
    }
    return true;
}

bool clv_capture_objects(clv_capture *job)
{
    node_walk walk = {job, CLV_NONE};
    inherited defaults = {.to_world = clv_affine_identity(),
                          .layers = clv_layer_bit(CLV_LAYER_WORLD),
                          .material = CLV_NONE,
                          .container = CLV_NONE,
                          .group_leader = CLV_NONE,
                          .bucket = CLV_DEFAULT_BUCKET};
    job->frame->ancestors.count = 0;
    if (!clv_capture_sample_tracks(job) || !clv_capture_push(job, &job->frame->ancestors, defaults))
        return false;
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE;) {
        bool visible = job->scene->nodes.items[id].def.visible;
        if (visible && !add_node(&walk, id))
            return false;
        id = clv_node_next(job->scene, id, CLV_ROOT, visible);
    }
    if (!clv_capture_bound_poses(job))
        return false;
    job->scene_size = measure(job->frame);
    return make_lone_meshes(job) && clv_capture_sections(job) &&
           (!job->frame->sectioner.objects.count || make_lone_meshes(job));
}
