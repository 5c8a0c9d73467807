// What clv_frame_capture() leaves for the code that draws: everything that decides a picture, with
// no pointer back into the scene.
#ifndef CLV_FRAME_SNAPSHOT_H
#define CLV_FRAME_SNAPSHOT_H

#include "base/sky.h"
#include "compiled/mesh_tree.h"
#include "frame/frustum.h"
#include "raster/illumination.h"
#include "raster/shading.h"

#include <cleave/render.h>

// A range of one of the frame's arrays.
typedef struct clv_range {
    uint32_t first, count;
} clv_range;

// A merged mesh in its place. A pass's instances are in input order, so one comes before those
// within it.
typedef struct clv_instance {
    const clv_merged_mesh *merged;
    const clv_mesh_tree *bsp; // NULL if it has no tree.
    clv_affine to_world; // From the merged mesh's positions, with its origin folded in. Invertible.
    uint32_t first_part; // In `placed_parts`, one for each part of the merged mesh.
    // The instance of the nearest container round it that has one in the same pass, or CLV_NONE.
    // It is an index into the frame's array.
    uint32_t parent;
} clv_instance;

// An object to draw. It is either one part of an instance, or loose primitives with no merged mesh:
// lines, points, sprites, and what was submitted to `immediate`.
typedef struct clv_draw_item {
    clv_item item;
    clv_face_shadings faces;
    clv_topology topology;
    uint32_t instance;                // For loose primitives, their parent as in clv_instance.
    uint32_t part;                    // CLV_NONE for loose primitives, which use the fields below.
    clv_geometry geometry;            // Only polygons need normals and triangles.
    const uint32_t *corners;          // Two vertices a line, or one a point or sprite.
    clv_affine to_world;              // From the positions of `geometry`.
    const uint32_t *source_triangles; // As in clv_mesh.
    bool is_round;                    // Its points are discs.
    bool is_outlined_cap;             // Its polygons' edges are outlined, however shallow they are.
    bool is_one_stroke; // Its lines blend once where they overlap, whether they join or not.
    float size[2];      // Of a line or point in pixels, or of a sprite in world units.
} clv_draw_item;

// Polygons that cast a shadow, whether or not they are in view.
typedef struct clv_caster {
    const clv_mesh *mesh;
    clv_affine to_world; // From the coordinates of `mesh->bounds`.
    clv_face_shadings faces;
    clv_layers layers;
} clv_caster;

typedef enum clv_method {
    CLV_METHOD_TREES, // The exact walk. Only dynamic meshes lack trees, and no polygon is loose.
    CLV_METHOD_PER_PIXEL, // Each sample's surfaces by depth. Exact too, with no tree.
    CLV_METHOD_ITEMS,     // The items as they are listed.
    CLV_METHOD_CENTROID,  // The items' primitives from far to near.
    CLV_METHOD_CAPTURE,   // Draws nothing: keeps the colour and depth for "@color" and "@depth".
} clv_method;

// Where a pass stands to the depth buffer.
typedef enum clv_depth_role {
    CLV_DEPTH_SHARED,   // Its shading states test and write as they say.
    CLV_DEPTH_BEHIND,   // It shows only where no depth has been written, and writes none.
    CLV_DEPTH_IN_FRONT, // It neither tests nor writes.
} clv_depth_role;

// A pass draws the sides of its items whose shading state is of a kind that it has. None is empty,
// but for a capture, which is listed only if a shading state reads it. The two passes of a layer
// have the same `instances` when they have the same `screen`, and if both walk trees they have the
// same `parent`s.
typedef struct clv_draw_pass {
    clv_method method;
    bool opaque, translucent; // Which surfaces it draws. `direct` and `fixed` may have both.
    bool screen;              // Seen through clv_frustum_for_screen(). It never shares depth.
    clv_depth_role depth_role;
    clv_layer_id layer;
    clv_range items, instances;
    clv_illumination illumination; // Without its pointer to the lights: see clv_illumination_of().
    uint32_t first_light;
} clv_draw_pass;

// One camera's share of the frame. Those that draw textures come first, each after any whose
// texture it shows, unless that is a cycle: a texture that is not drawn yet reads as clear black.
typedef struct clv_camera_pass {
    clv_frustum frustum;
    int x, y; // The viewport's corner in the picture. The viewport lies within the picture.
    bool draws_texture;
    bool has_background; // Otherwise it draws over the picture. Always set for a texture.
    clv_color background;
    bool has_cull_frustum;
    clv_frustum cull_frustum;
    double near_depth, far_depth; // Of the nearest and the farthest corner of its items' bounds.
    clv_layers layers;            // What it sees.
    clv_range passes;             // In the order in which they run.
} clv_camera_pass;

// The arrays keep their memory from one capture to the next.
typedef struct clv_snapshot {
    clv_view view;        // Checked, and with its pointers cleared.
    clv_color background; // Of the whole picture, under the camera passes.
    CLV_ARRAY(clv_camera_pass) camera_passes;
    CLV_ARRAY(clv_draw_pass) passes;
    CLV_ARRAY(clv_draw_item) items;
    CLV_ARRAY(clv_instance) instances;
    CLV_ARRAY(clv_placed_part) placed_parts;
    CLV_ARRAY(clv_shading) shadings;
    CLV_ARRAY(clv_detail_map) details;
    CLV_ARRAY(clv_view_light) lights;
    CLV_ARRAY(clv_caster) casters;
    clv_vec3 up; // The scene's, of unit length.
    CLV_ARRAY(clv_sky) skies;
    float fog_density, sky_fog; // As in the settings, but the first is 0 if the view has no fog.
    clv_color fog_color;
    bool has_outlines; // The view or some material asks for them.
    uint64_t culled_items, state_changes;
    double capture_ms;
} clv_snapshot;

static inline clv_illumination clv_illumination_of(const clv_snapshot *snapshot,
                                                   const clv_draw_pass *pass)
{
    clv_illumination whole = pass->illumination;
    whole.lights = whole.light_count ? snapshot->lights.items + pass->first_light : NULL;
    return whole;
}

static inline const clv_detail_map *clv_details_of(const clv_snapshot *snapshot,
                                                   const clv_shading *shading)
{
    return shading->detail_count ? snapshot->details.items + shading->first_detail : NULL;
}

// What multiplies lengths in view space, so that floats have range for a scene of any size.
static inline double clv_unit_for(double far_depth)
{
    return far_depth > 1e-200 && far_depth < 1e200 ? 1 / far_depth : 1;
}

// The two halves of clv_frame_capture(), between which overlays may be added. The first takes the
// snapshot, without outlines. The second fills in the statistics or, unless `ok`, empties the
// frame.
bool clv_frame_begin_capture(clv_frame *frame, const clv_scene *scene, const clv_view *view,
                             clv_error *error);
void clv_frame_end_capture(clv_frame *frame, bool ok, double milliseconds);

clv_context *clv_frame_context(const clv_frame *frame);

// Its view has no width until a capture has succeeded.
const clv_snapshot *clv_frame_snapshot(const clv_frame *frame);

#endif
