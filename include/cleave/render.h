/// Drawing a compiled scene into pixels that the caller owns.
#ifndef CLEAVE_RENDER_H
#define CLEAVE_RENDER_H

#include <cleave/scene.h>

typedef enum clv_shade {
    CLV_SHADE_LIT,       ///< Physically based, in the scene's environment and lights.
    CLV_SHADE_HEADLIGHT, ///< Unlit, times 0.25 + 0.75 |normal . view axis| at each vertex.
    CLV_SHADE_UNLIT,     ///< Colour x vertex colour x texture.
    CLV_SHADE_FRAGMENTS, ///< A colour for each piece that the builder cut.
    CLV_SHADE_ORDER,     ///< Dark for what is drawn first, light for what is drawn last.
    CLV_SHADE_OVERDRAW,  ///< Brighter for each surface over a sample.
} clv_shade;

/// How the light that leaves a surface becomes a colour.
typedef enum clv_tonemap {
    CLV_TONEMAP_NEUTRAL, ///< Khronos PBR Neutral: true base colours, and compressed highlights.
    CLV_TONEMAP_NONE,    ///< Clamped to 1.
} clv_tonemap;

typedef enum clv_cull { CLV_CULL_AUTO, CLV_CULL_NONE, CLV_CULL_BACK } clv_cull;

typedef struct clv_outline {
    clv_edges edges;
    clv_color color;
    float width;        ///< In pixels.
    float crease_angle; ///< Faces that meet at more than this make a crease. Degrees, 0 to 180.
    bool dash_hidden;   ///< What opaque surfaces hide is dashed, not removed.
    bool lines_only;    ///< Surfaces still hide lines, but are not drawn themselves.
} clv_outline;

typedef enum clv_isa {
    CLV_ISA_AUTO,
    CLV_ISA_SCALAR,
    CLV_ISA_SSE2,
    CLV_ISA_AVX2,
    CLV_ISA_AVX512,
    CLV_ISA_NEON,
} clv_isa;

/// An instruction set's name, such as "avx2", or NULL past the last. A static string.
CLV_API const char *clv_isa_name(clv_isa isa);

/// Whether this build and this processor can run it.
CLV_API bool clv_isa_available(clv_isa isa);

/// Triangles, lines, points or sprites, in world coordinates, for one frame. Start it from zeros,
/// as an initializer does: 0 is the default of any field that it gains.
typedef struct clv_immediate {
    const clv_vec3 *positions;
    const clv_color *colors; ///< One a vertex, or NULL.
    uint32_t vertex_count;   ///< Three a triangle, two a line, one a point or sprite.
    clv_topology topology;
    clv_material_id material; ///< CLV_NONE for plain white. It is drawn unlit.
    float width;              ///< Of lines and points, in pixels.
    const float *uvs;         ///< u, v a vertex, or NULL. A sprite shows all of its texture.
    float sprite_size[2];     ///< Width and height, in world units. Each 0 takes `width`.
    /// 0 for `immediate`, which is drawn after the world. In `world` it is in exact order with it.
    clv_layers layers;
} clv_immediate;

/// Everything besides the scene that decides a picture.
typedef struct clv_view {
    size_t struct_size;
    int width, height;
    int samples; ///< A pixel: 1, 4 or 16.
    clv_shade shade;
    double time;                 ///< Seconds into the animation.
    const clv_camera *camera;    ///< NULL leaves the choice to the scene's settings.
    const clv_color *background; ///< NULL takes the camera's or the scene's.
    double orbit;                ///< Turns each camera of the picture; see clv_camera_orbit().
    float opacity; ///< From 0 to 1, x-ray: each material has it, and both sides. Negative for off.
    clv_cull cull;
    clv_filter filter;
    clv_sort sort;     ///< For both passes of the `world` layer.
    clv_layers layers; ///< Only these are drawn.
    const clv_immediate *immediates;
    uint32_t immediate_count;
    uint32_t max_items; ///< Capturing more items than this is an error. 0 for no limit.
    /// To watch the culling: leaves out what this camera, in world coordinates, would cull.
    const clv_camera *cull_camera;
    /// To watch the order: stops after this many fragments, counted from the first painted, and
    /// implies `reference`. Negative draws all.
    int64_t fragment_limit;
    clv_isa isa;        ///< No byte depends on it.
    bool reference;     ///< The plain far-to-near painter. No byte depends on it.
    bool depth_prepass; ///< Depth-buffered opaque passes lay down all depth before any colour.
    clv_outline outline;
    size_t immediate_size; ///< sizeof(clv_immediate), which clv_view_default() fills in.
    float exposure;        ///< Multiplies the light that leaves lit surfaces. Above 0.
    clv_tonemap tonemap;
    /// For CLV_SHADE_LIT: surfaces shade each other from the lights and the environment. At most
    /// CLV_MAX_SHADOW_LIGHTS may shine. Vector figures leave shadows out.
    bool shadows;
    bool ground_shadow; ///< They also fall on an unseen plane under the scene. Implies `shadows`.
    /// Leaves out the scene's fog, which only CLV_SHADE_LIT shows. So does an orthographic camera,
    /// and the one that frames a scene which has none, since both look on from outside.
    bool no_fog;
    bool round_points; ///< Every point is drawn as if its node were `round`.
    float point_size;  ///< Above 0, in place of each node's `width` for its points.
    /// Multiplies all that is given in pixels, but for `width` and `height`: the widths of lines
    /// and outlines, the sizes of points, and the coordinates of `screen` nodes. Above 0.
    float pixel_scale;
    uint8_t padding[4];
} clv_view;

/// 1280x720 with 4 samples, lit at exposure 1, of all layers, with no x-ray and no limits. Outlines
/// are off, and would be black and 1 pixel wide, with a `crease_angle` of 40.
CLV_API clv_view clv_view_default(void);
CLV_API clv_view *clv_view_init(clv_view *view, size_t size, size_t immediate_size);
#define clv_view_default() CLV_DEFAULT(clv_view, sizeof(clv_view), sizeof(clv_immediate))

/// A snapshot of what a view shows. It holds on to all that it needs, so the scene may be changed
/// or destroyed, on any thread, while the frame is drawn.
typedef struct clv_frame clv_frame;

CLV_API clv_frame *clv_frame_create(clv_context *context, clv_error *error);
CLV_API void clv_frame_destroy(clv_frame *frame);

/// Replaces the snapshot, reusing its memory. After a failure the frame is empty.
CLV_API bool clv_frame_capture(clv_frame *frame, const clv_scene *scene, const clv_view *view,
                               clv_error *error);

/// The items that survived culling, camera after camera and pass after pass, in the order of each
/// pass's sort. NULL past the last.
CLV_API const clv_item *clv_frame_item(const clv_frame *frame, uint32_t index);

/// The ray that shows at (x, y) of the picture, where a pixel's centre is at + 0.5, through the
/// last camera whose viewport holds that point. It starts on the near plane, and `direction` has
/// unit length. Cast it into the scene to pick what is there. False if no camera draws the point.
CLV_API bool clv_frame_ray(const clv_frame *frame, double x, double y, clv_vec3 *origin,
                           clv_vec3 *direction);

typedef struct clv_stats {
    size_t struct_size;
    double capture_ms, draw_ms;
    uint64_t items, culled_items;
    uint64_t state_changes; ///< Of pipeline key or material, between neighbouring items.
    uint64_t nodes;         ///< Visits to tree nodes, summed over the threads' jobs.
    uint64_t fragments;     ///< Fragments that reached the pixels of a job, summed likewise.
    /// With a `fragment_limit` or CLV_SHADE_ORDER, the fragments that no limit would draw; else 0.
    uint64_t places;
    uint64_t sorted_samples; ///< Samples that had to be sorted one by one.
    /// The first camera of the picture, by rows, in OpenGL's conventions with no far plane.
    double view[4][4], projection[4][4];
    clv_isa isa;
    int threads;
    bool depth_buffer; ///< Whether any pass needed one.
    bool empty;        ///< No surface covered any sample.
    bool used_tree;    ///< Whether any pass took its order from trees.
    uint8_t padding[5];
} clv_stats;

CLV_API clv_stats clv_stats_default(void);
CLV_API clv_stats *clv_stats_init(clv_stats *stats, size_t size);
#define clv_stats_default() CLV_DEFAULT(clv_stats, sizeof(clv_stats))

/// Working memory, kept so that steady frames allocate nothing. No picture depends on what it
/// drew before. Use one for each thread that draws.
typedef struct clv_renderer clv_renderer;

CLV_API clv_renderer *clv_renderer_create(clv_context *context, clv_error *error);
CLV_API void clv_renderer_destroy(clv_renderer *renderer);

/// Writes every pixel of `target`, which must have the view's size. `stats` may be NULL.
CLV_API bool clv_draw(clv_renderer *renderer, const clv_frame *frame, const clv_image *target,
                      clv_stats *stats, clv_error *error);

/// Captures and draws in one call, at the size of `target` whatever the view says.
CLV_API bool clv_render(clv_renderer *renderer, const clv_scene *scene, const clv_view *view,
                        const clv_image *target, clv_stats *stats, clv_error *error);

#endif
