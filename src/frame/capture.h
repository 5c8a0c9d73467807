// The steps of clv_frame_capture(), and the working memory that they share.
//
//     objects.c, immediate.c   list what the scene draws, once for all cameras
//     poses.c                  bounds skinned and morphed meshes, and deforms those in view
//     sections.c               cuts what the cutaways cross, and adds the caps
//     shadings.c, lights.c     apply the view to materials and lights
//     effects.c                brings the textures that move to the view's time
//     level_light.c            lights the models and sprites that stand in a level
//     cameras.c                chooses the cameras and orders them
//     draw_list.c              culls the objects for one camera, and makes each pass's items
//     passes.c                 lays out the passes
//     order.c                  sorts each pass
#ifndef CLV_FRAME_CAPTURE_H
#define CLV_FRAME_CAPTURE_H

#include "compiled/compiled.h"
#include "compiled/lone_mesh.h"
#include "frame/posed_objects.h"
#include "frame/snapshot.h"
#include "scene/light_grid.h"
#include "scene/texture_effect.h"
#include "section/sections.h"

enum { CLV_DEFAULT_BUCKET = 127 };

// What a node draws, or one of the view's immediates. Its index is its submission number.
typedef struct clv_object {
    const clv_mesh *mesh;
    clv_affine to_world; // From the coordinates of `mesh->bounds`.
    clv_layers layers;
    clv_face_shadings faces;
    clv_node_id node;
    clv_mesh_id mesh_id;
    clv_material_id material;
    uint32_t container; // An index into `containers`.
    uint32_t lone_mesh; // For a dynamic mesh's polygons, an index into `lone_meshes`.
    uint32_t leader;    // The first object of its group, or itself.
    int bucket, order;
    float size[2]; // As in clv_draw_item.
    bool screen, follows_eye, no_sort;
    bool is_round, is_outlined_cap; // As in clv_draw_item.
    // For the camera in hand:
    bool in_view;
    double depth, far_depth;
} clv_object;

// A section's cap, as rays need it. The sectioner holds the mesh.
typedef struct clv_placed_cap {
    const clv_mesh *mesh;
    clv_affine to_world;
    clv_layers layers;
    clv_node_id node;
    clv_material_id material;
    uint32_t plane; // As in clv_cap.
} clv_placed_cap;

// A visible container, instance or dynamic mesh, or the root. They are listed in input order.
typedef struct clv_placed_container {
    clv_affine to_world;
    uint32_t parent; // CLV_NONE for the root.
    bool follows_eye;
    // For the layer in hand:
    clv_compiled_mesh mesh; // Empty unless some part of it is in view.
    uint32_t instance;      // Its own, or else its parent.
} clv_placed_container;

// An object that survived culling, in one of its layers.
typedef struct clv_listed_object {
    uint32_t object;
    clv_layer_id layer;
    uint32_t instance, part; // As in clv_draw_item.
} clv_listed_object;

// What one camera sees of one layer, either in the world or on the screen.
typedef struct clv_draw_list {
    clv_range listed_objects, instances;
    uint32_t instanced_objects; // Those that compiling made instances of.
    bool has_discs;
    bool lacks_tree; // Some of its polygons are in none, and are not of a dynamic mesh.
} clv_draw_list;

// A light of the scene, as it stands at the view's time.
typedef struct clv_placed_light {
    clv_light_type type;
    clv_vec3 position, direction; // In the world. The second has unit length.
    double power[3];              // Linear, and times the exposure.
    float range, cos_outer, cos_inner;
    bool inverse_square;
    clv_layers layers;
    bool follows_eye;
} clv_placed_light;

// One of the scene's cameras.
typedef struct clv_camera_use {
    clv_layers shown_in; // The layers whose objects show the texture that it draws.
    uint32_t camera_pass;
    bool is_planned;
} clv_camera_use;

// The vertices of a frame's overlays, which are its last `item_count` items. Empty when zeroed.
typedef struct clv_overlay_vertices {
    CLV_ARRAY(clv_vec3f) positions;
    CLV_ARRAY(uint32_t) colors, corners;
    size_t item_count;
} clv_overlay_vertices;

// A frame's own copy of a lightmap that has styles.
typedef struct clv_styled_lightmap {
    const clv_shared_effect *effect;
    clv_texture *texture;
    bool is_used; // By the latest capture.
} clv_styled_lightmap;

// A compile group that holds some of a level's lit surfaces.
typedef struct clv_level_group {
    const clv_compile_group *group;
    clv_affine placement; // From its merged mesh's positions to the world.
    clv_box box;          // In the world.
} clv_level_group;

// What lighting things by a level takes. Empty when zeroed.
typedef struct clv_placed_grid {
    const clv_light_grid *grid;
    clv_affine from_world;
} clv_placed_grid;

typedef struct clv_frame_level {
    CLV_ARRAY(clv_placed_grid) grids;
    CLV_ARRAY(clv_level_group) groups;
    CLV_ARRAY(uint32_t) part_shadings; // As the compiled `part_nodes`. CLV_NONE has no lightmap.
    CLV_ARRAY(clv_mesh) meshes;        // Of sprites, with lit colours. They own nothing.
    CLV_ARRAY(uint32_t) colors;
} clv_frame_level;

struct clv_frame {
    clv_context *context;
    clv_snapshot snapshot;
    CLV_ARRAY(const void *) held; // The clv_shared objects that the snapshot points into.

    CLV_ARRAY(clv_lone_mesh) lone_meshes;

    // The view's immediates, as meshes that own nothing.
    CLV_ARRAY(clv_mesh) immediates;
    CLV_ARRAY(clv_vec3f) positions, normals;
    CLV_ARRAY(clv_uv) uvs;
    CLV_ARRAY(uint32_t) colors, corners;
    CLV_ARRAY(clv_triangle) triangles;

    clv_overlay_vertices overlay;
    clv_frame_poses poses;
    clv_frame_level level;
    clv_sectioner sectioner;
    CLV_ARRAY(clv_placed_cap) caps; // In the order of drawing.
    CLV_ARRAY(clv_styled_lightmap) lightmaps;

    // The rest means nothing between captures, and is kept only for its memory.
    CLV_ARRAY(struct clv_inherited) ancestors; // By level, down to the node in hand.
    CLV_ARRAY(clv_object) objects;
    CLV_ARRAY(clv_placed_container) containers;
    CLV_ARRAY(clv_listed_object) listed_objects;
    CLV_ARRAY(clv_placed_light) lights;
    CLV_ARRAY(clv_camera_use) cameras;
    CLV_ARRAY(uint64_t) camera_order;
    CLV_ARRAY(uint32_t) shading_of_material;
    CLV_ARRAY(uint32_t) rank_of_node; // For `direct`.
    CLV_ARRAY(uint64_t) pairs;        // For sorting, like the next.
    CLV_ARRAY(uint32_t) indices;
};

typedef struct clv_capture {
    clv_frame *frame;
    clv_snapshot *snapshot;
    clv_context *context;
    const clv_scene *scene;
    const clv_compiled *compiled; // NULL only if the scene draws no polygon.
    clv_view view;
    clv_sampled_nodes sampled;
    clv_layers layers_in_use[2]; // By the objects in the world, and by those on the screen.
    double scene_size;           // What the near distance is chosen from; 0 for no objects.
    uint32_t lone_mesh_count;
    clv_error *error;
} clv_capture;

// Each of these fills in `job->error` when it returns false.

bool clv_capture_check_view(const clv_capture *job);

// Keeps a clv_shared object alive for as long as the snapshot.
bool clv_capture_hold(const clv_capture *job, const void *object);

bool clv_capture_objects(clv_capture *job);
bool clv_capture_immediates(clv_capture *job);

// The steps of posing, before the nodes are walked and after. A posed object's `mesh` is then only
// a stand-in with its bounds, which cannot be held. They are empty if the pose does not show.
bool clv_capture_sample_tracks(clv_capture *job);
bool clv_capture_bound_poses(const clv_capture *job);

// These give the real mesh to the posed objects of `layers`: those `in_view`, or all that show.
bool clv_capture_deform(const clv_capture *job, clv_layers layers);
bool clv_capture_deform_all(const clv_capture *job, clv_layers layers);

// Comes after the poses are bounded. The lone meshes must then be made again.
bool clv_capture_sections(clv_capture *job);

// Applies the view to the size of an object's lines or points, which is in pixels.
void clv_capture_scale_marks(const clv_capture *job, clv_object *object);

void clv_frame_poses_free(clv_context *context, clv_frame_poses *poses);

// Gives an object its shading states, and lists it.
bool clv_capture_add_object(clv_capture *job, clv_object *object);

// Until the camera passes are planned, the `camera_pass` of a shading state's map holds the id of
// its camera.
bool clv_capture_begin_shadings(const clv_capture *job);
bool clv_capture_shadings(const clv_capture *job, clv_object *object);

// Applies the effects of a material's textures to its maps. A sky turns as `to_world` does.
bool clv_capture_effects(const clv_capture *job, const clv_material *material,
                         const clv_affine *to_world, clv_shading *shading);

// Lets go of the styled lightmaps, or of those that the latest capture did not use.
void clv_frame_drop_lightmaps(clv_frame *frame, bool keeps_used);

bool clv_capture_lights(const clv_capture *job);

// Follows the objects and the lights. It gives what stands in a level shading states of its own.
bool clv_capture_level_light(const clv_capture *job);
void clv_frame_level_free(clv_context *context, clv_frame_level *level);

// The least light that reaches a surface of any layer in use, as a factor for each channel.
void clv_capture_ambient(const clv_capture *job, float light[3]);

clv_color clv_capture_background(const clv_capture *job);

// Gives a pass the environment, and the lights that shine on any of `layers`.
bool clv_capture_illumination(const clv_capture *job, const clv_camera_pass *camera_pass,
                              clv_layers layers, clv_draw_pass *pass);

bool clv_capture_camera_passes(clv_capture *job);

// Culls the objects of `layers`, sets the camera pass's `far_depth`, and forgets the last camera
// pass's listed objects.
bool clv_capture_cull(const clv_capture *job, clv_camera_pass *camera_pass, clv_layers layers);

// Extends a draw list, which ends where the listed objects and the instances do, by those of one
// layer. It leaves out the objects that are also in `passed`.
bool clv_capture_draw_list(const clv_capture *job, const clv_camera_pass *camera_pass,
                           clv_layer_id layer, bool screen, clv_layers passed, clv_draw_list *list);

// Appends an item for each listed object of which the pass draws a side.
bool clv_capture_items(const clv_capture *job, const clv_camera_pass *camera_pass,
                       const clv_draw_list *list, clv_draw_pass *pass);

// Appends the passes of a camera that sees `layers`, with their items.
bool clv_capture_passes(const clv_capture *job, clv_camera_pass *camera_pass, clv_layers layers);

// Numbers the nodes in the order of `direct`.
bool clv_capture_rank_nodes(const clv_capture *job);

// Sorts the items of a pass.
bool clv_capture_sort(const clv_capture *job, const clv_draw_pass *pass, const clv_pass *rule);

#define clv_capture_push(job, array, ...)                                                          \
    (clv_array_push((job)->context, array, __VA_ARGS__) || clv_fail_memory((job)->error))

#define clv_capture_resize(job, array, wanted)                                                     \
    (clv_array_resize((job)->context, array, wanted) || clv_fail_memory((job)->error))

// From `first` to the end of an array.
#define clv_range_since(array, first) ((clv_range){(first), (uint32_t)(array)->count - (first)})

// A map to the world, as it is for an eye at `eye`.
static inline clv_affine clv_place_for_eye(clv_affine to_world, bool follows_eye, clv_vec3 eye)
{
    for (int row = 0; follows_eye && row < 3; row++)
        to_world.m[row][3] += clv_component(eye, row);
    return to_world;
}

static inline clv_depth_role clv_depth_role_of(clv_layer_id layer)
{
    if (layer == CLV_LAYER_BACKGROUND || layer == CLV_LAYER_SKYBOX)
        return CLV_DEPTH_BEHIND;
    return layer == CLV_LAYER_UI ? CLV_DEPTH_IN_FRONT : CLV_DEPTH_SHARED;
}

#endif
