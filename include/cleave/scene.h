/// Describing a scene: textures, materials, meshes, nodes, lights, cameras and layers.
///
/// Coordinates are right-handed, and a front face is counter-clockwise. Each kind of thing has ids
/// that count from 0. `_add` returns a new id, `_get` fills a struct from `_default` and returns
/// false for an id that names nothing, and `_set` replaces every field that the caller knows. The
/// id of a removed mesh or texture is never given again, so a stale one is always an error.
#ifndef CLEAVE_SCENE_H
#define CLEAVE_SCENE_H

#include <cleave/base.h>

typedef struct clv_scene clv_scene;

typedef uint32_t clv_texture_id;
typedef uint32_t clv_material_id;
typedef uint32_t clv_mesh_id;
typedef uint32_t clv_node_id;
typedef uint32_t clv_light_id;
typedef uint32_t clv_camera_id;
typedef uint32_t clv_layer_id;

/// A set of layers: bit n stands for the layer with id n.
typedef uint64_t clv_layers;
#define CLV_ALL_LAYERS UINT64_MAX

/// The node that every scene starts with, and from which all others descend.
#define CLV_ROOT 0U

/// An empty scene with the built-in layers.
CLV_API clv_scene *clv_scene_create(clv_context *context, clv_error *error);
CLV_API void clv_scene_destroy(clv_scene *scene);

typedef enum clv_kind {
    CLV_TEXTURES,
    CLV_MATERIALS,
    CLV_MESHES,
    CLV_NODES,
    CLV_LIGHTS,
    CLV_CAMERAS,
    CLV_LAYERS,
    CLV_WARNINGS, ///< What was missing, unsupported or dropped, one message each.
    CLV_FILES,    ///< The path of each file that was read, or looked for, to make the scene.
    CLV_ENTITIES, ///< Those of the levels that were read; see level.h.
} clv_kind;

/// One more than the highest id of a kind.
CLV_API uint32_t clv_scene_count(const clv_scene *scene, clv_kind kind);

/// A thing's name, a warning's text or a file's path: "" if it has none, NULL for a bad id.
CLV_API const char *clv_scene_name(const clv_scene *scene, clv_kind kind, uint32_t id);

/// The lowest id with exactly this name, or CLV_NONE. "" finds nothing.
CLV_API uint32_t clv_scene_find(const clv_scene *scene, clv_kind kind, const char *name);

typedef struct clv_settings {
    size_t struct_size;
    clv_vec3 up;
    clv_color background;
    /// The camera that shows the scene when a view names none. With CLV_NONE, `use_cameras` draws
    /// them all by priority; otherwise the whole scene is framed.
    clv_camera_id start_camera;
    bool use_cameras;
    bool is_level; ///< Meant to be seen from inside, as a Quake map is.
    /// Keeps a white `background` even where all that is drawn would vanish against it. Otherwise
    /// such a picture gets a dark grey one. Any colour but white is always kept.
    bool has_background;
    float environment_intensity; ///< Multiplies the light from all round; 0 leaves only the lights.
    float environment_angle;     ///< Turns it counter-clockwise about `up`. Degrees.
    /// Of a surface at depth d, the share exp(-(d x `fog_density`)^2) shows through the fog. A sky
    /// is covered by the share `sky_fog`. See `no_fog` in clv_view.
    float fog_density, sky_fog;
    clv_color fog_color;             ///< `a` is unused.
    double azimuth, elevation, zoom; ///< As in clv_framing, for a scene that has no camera.
} clv_settings;

/// y is up, the background is white, there is no start camera, and the environment has intensity 1.
CLV_API clv_settings clv_settings_default(void);
CLV_API clv_settings *clv_settings_init(clv_settings *settings, size_t size);
#define clv_settings_default() CLV_DEFAULT(clv_settings, sizeof(clv_settings))

CLV_API bool clv_settings_get(const clv_scene *scene, clv_settings *settings);
CLV_API bool clv_settings_set(clv_scene *scene, const clv_settings *settings, clv_error *error);

// Textures ---------------------------------------------------------------------------------------

/// Copies `image` as a texture. Its top left corner is uv (0, 0).
///
/// A name that starts with '@' needs no image, since it is drawn anew in each frame: "@color" and
/// "@depth" are the frame as it stood at order 22, and "@NAME" is what the camera with that
/// `texture` drew.
CLV_API clv_texture_id clv_texture_add(clv_scene *scene, const char *name, const clv_image *image,
                                       clv_error *error);

/// Replaces a texture by a copy of `image`, which may have another size. This and the next fail
/// with CLV_ERROR_STATE for a texture that is drawn in each frame.
CLV_API bool clv_texture_update(clv_scene *scene, clv_texture_id id, const clv_image *image,
                                clv_error *error);

/// Gives a copy of a texture as tightly packed RGBA. Free it with clv_image_free().
CLV_API bool clv_texture_read(const clv_scene *scene, clv_texture_id id, clv_image *image,
                              clv_error *error);

/// Fails with CLV_ERROR_STATE while a material has the texture, or a map waits to be baked with it.
CLV_API bool clv_texture_remove(clv_scene *scene, clv_texture_id id, clv_error *error);

typedef enum clv_wrap { CLV_WRAP_REPEAT, CLV_WRAP_CLAMP, CLV_WRAP_MIRROR } clv_wrap;

typedef enum clv_filter {
    CLV_FILTER_AUTO, ///< In a view, the material's; in a material, trilinear.
    CLV_FILTER_NEAREST,
    CLV_FILTER_LINEAR,
    CLV_FILTER_TRILINEAR, ///< The only one that uses mipmaps.
} clv_filter;

/// A texture, and how a material reads it.
typedef struct clv_sampler {
    clv_texture_id texture; ///< CLV_NONE for none.
    clv_wrap wrap_u, wrap_v;
    clv_filter filter;
    uint32_t uv_set; ///< 0 reads a mesh's `uvs`, and 1 its `second_uvs`.
} clv_sampler;

/// A sampler that first moves the coordinates: u' = transform[0] . (u, v, 1), and v' likewise.
typedef struct clv_texture_ref {
    clv_sampler sampler;
    float transform[2][3];
} clv_texture_ref;

// Materials --------------------------------------------------------------------------------------

/// What the alpha of the texture and of the vertex colours means.
typedef enum clv_alpha {
    CLV_ALPHA_BLEND,  ///< It multiplies the opacity.
    CLV_ALPHA_CUTOUT, ///< Below `cutoff` there is a hole; elsewhere it is ignored.
    CLV_ALPHA_IGNORE,
} clv_alpha;

typedef enum clv_blend { CLV_BLEND_OVER, CLV_BLEND_ADD, CLV_BLEND_MULTIPLY } clv_blend;
typedef enum clv_switch { CLV_AUTO, CLV_ON, CLV_OFF } clv_switch;

/// Which edges of the input's polygons are outlined. The tree's cuts never are.
typedef enum clv_edges {
    CLV_EDGES_NONE,
    CLV_EDGES_CREASE, ///< Sharp edges, borders, silhouettes, and where surfaces cross.
    CLV_EDGES_ALL,
    CLV_EDGES_AUTO, ///< In a material only: what the view says, but none at opacity 0.
} clv_edges;

typedef struct clv_material {
    size_t struct_size;
    const char *name;
    clv_color color;              ///< `a` is the opacity.
    clv_color emissive;           ///< The light that it gives off; `a` is unused.
    clv_sampler texture;          ///< Multiplies `color`.
    clv_sampler emissive_texture; ///< Multiplies `emissive`.
    clv_sampler lightmap;         ///< Stands in for the lights. A texel of 128 is full light.
    clv_alpha alpha;
    float cutoff;
    clv_blend blend;
    float roughness;        ///< From 0, a mirror's finish, to 1, matte.
    clv_material_id back;   ///< The material of back faces, which then always show; or CLV_NONE.
    clv_switch depth_write; ///< CLV_AUTO writes depth where the material is opaque.
    bool depth_test;
    bool double_sided;
    bool unlit;
    bool linear_vertex_colors; ///< They are given in sRGB, but interpolated in linear light.

    // The rest is for CLV_SHADE_LIT with no lightmap, and means what it does in glTF. Numbers are
    // from 0 to 1, unless they say otherwise. Colours are sRGB-encoded, and their `a` is unused.
    float metallic;
    float emissive_strength;     ///< Multiplies the emitted light. 0 or more.
    float normal_scale;          ///< Multiplies the slopes of `normal_texture`. Any number.
    float occlusion_strength;    ///< How much of `occlusion_texture` counts.
    float ior;                   ///< The index of refraction: 1 or more, or 0 for no limit.
    float specular;              ///< Multiplies all that a non-metal mirrors.
    clv_color specular_color;    ///< Multiplies what it mirrors head-on. A channel may pass 1.
    float transmission;          ///< Glass: lets light through in place of scattering it.
    float thickness;             ///< Of the solid behind a front face, in the mesh's units.
    float attenuation_distance;  ///< In the world's units; 0 for a solid that absorbs nothing.
    clv_color attenuation_color; ///< What white light becomes over that distance.
    float clearcoat, clearcoat_roughness; ///< A layer of varnish.
    float clearcoat_normal_scale;
    clv_color sheen_color; ///< The glow of cloth at grazing angles.
    float sheen_roughness;
    float iridescence;     ///< A thin film, as of soap.
    float iridescence_ior; ///< 1 or more.
    /// The film's thickness in nanometres, where its texture is 0, and where it is 1 or absent.
    float iridescence_thickness_min, iridescence_thickness_max;
    float anisotropy;       ///< Stretches highlights along the tangent, as on brushed metal.
    float anisotropy_angle; ///< Turns that direction counter-clockwise. Degrees.

    // Each multiplies the value of its name by the channel in its comment. A texture that is drawn
    // in each frame counts as none.
    clv_texture_ref roughness_texture;             ///< Green.
    clv_texture_ref metallic_texture;              ///< Blue.
    clv_texture_ref occlusion_texture;             ///< Red: how much of the environment arrives.
    clv_texture_ref normal_texture;                ///< A normal in tangent space, with +y up.
    clv_texture_ref specular_texture;              ///< Alpha.
    clv_texture_ref specular_color_texture;        ///< Colour.
    clv_texture_ref transmission_texture;          ///< Red.
    clv_texture_ref thickness_texture;             ///< Green.
    clv_texture_ref clearcoat_texture;             ///< Red.
    clv_texture_ref clearcoat_roughness_texture;   ///< Green.
    clv_texture_ref clearcoat_normal_texture;      ///< As `normal_texture`.
    clv_texture_ref sheen_color_texture;           ///< Colour.
    clv_texture_ref sheen_roughness_texture;       ///< Alpha.
    clv_texture_ref iridescence_texture;           ///< Red.
    clv_texture_ref iridescence_thickness_texture; ///< Green.
    clv_texture_ref anisotropy_texture;            ///< Blue; red and green give the direction.

    // The outlines of what has this material, in place of the view's.
    clv_edges edges;
    float edge_width; ///< In pixels; 0 takes the view's.
    clv_color edge_color;
    bool has_edge_color;
    uint8_t padding[3];
} clv_material;

/// Opaque white with no textures and no `back`, double-sided and depth-tested. `cutoff` is 0.5 and
/// `roughness` 0.6. It is a non-metal with an `ior` of 1.5, and otherwise has glTF's defaults. Its
/// outlines are the view's.
CLV_API clv_material clv_material_default(void);
CLV_API clv_material *clv_material_init(clv_material *material, size_t size);
#define clv_material_default() CLV_DEFAULT(clv_material, sizeof(clv_material))

CLV_API clv_material_id clv_material_add(clv_scene *scene, const clv_material *material,
                                         clv_error *error);
CLV_API bool clv_material_get(const clv_scene *scene, clv_material_id id, clv_material *material);
CLV_API bool clv_material_set(clv_scene *scene, clv_material_id id, const clv_material *material,
                              clv_error *error);

/// Reads "#rgb", "#rrggbb", "#rrggbbaa", a CSS colour name or "none".
CLV_API bool clv_color_parse(const char *text, clv_color *color, clv_error *error);

// Meshes -----------------------------------------------------------------------------------------

typedef enum clv_topology {
    CLV_POLYGONS, ///< Three corners a face, unless `face_sizes` says otherwise.
    CLV_LINES,    ///< Two corners a line, as wide as the node's `width`.
    CLV_POINTS,   ///< Squares or discs of the node's `width`.
    CLV_SPRITES,  ///< Rectangles of the node's `sprite_size`, parallel to the screen.
} clv_topology;

typedef struct clv_mesh_def {
    size_t struct_size;
    const char *name;
    clv_topology topology;
    uint32_t vertex_count;
    clv_vec3 origin;            ///< Added to each position, so that floats suffice far from zero.
    const float *positions;     ///< x, y, z a vertex.
    const float *normals;       ///< x, y, z. Missing or zero ones are made by `crease_angle`.
    const float *uvs;           ///< u, v, with v running down the image. Optional.
    const float *second_uvs;    ///< Optional.
    const clv_color *colors;    ///< Optional.
    const uint32_t *indices;    ///< The vertex of each corner. NULL takes the vertices in order.
    const uint32_t *face_sizes; ///< Corners of each face, which may be concave. Optional.
    uint32_t index_count;
    uint32_t face_count; ///< The length of `face_sizes`.
    float crease_angle;  ///< Edges sharper than this stay sharp. Degrees, 0 to 180.
    /// Where a corner of one such polygon lies on the edge of another in the same tree, the edge
    /// gets that corner too, so that no crack shows.
    bool close_junctions;
    /// It gets no tree, and is drawn in exact order all the same. Updating it, and adding, moving
    /// or removing the nodes that draw it, needs no clv_compile(). It has no `close_junctions`.
    bool dynamic;
    /// x, y, z and w, for normal maps: the way that u runs, and 1 or -1, by which the bitangent is
    /// w (normal x tangent). Missing or zero ones are derived from the texture coordinates.
    const float *tangents;

    // With joints or morph targets a mesh is `dynamic`, and each node poses it: see animation.h.
    const uint32_t *joints;     ///< `influence_count` a vertex: indices into the node's skin.
    const float *joint_weights; ///< As many. None is negative, and a vertex's may have any sum.
    /// For each of `target_count` targets, the x, y and z that it adds to each vertex. Any of the
    /// three lists may be NULL, and so may any target in them.
    const float *const *target_positions, *const *target_normals, *const *target_tangents;
    uint32_t influence_count, target_count;
} clv_mesh_def;

/// No vertices, and a `crease_angle` of 40.
CLV_API clv_mesh_def clv_mesh_def_default(void);
CLV_API clv_mesh_def *clv_mesh_def_init(clv_mesh_def *def, size_t size);
#define clv_mesh_def_default() CLV_DEFAULT(clv_mesh_def, sizeof(clv_mesh_def))

/// Adds a mesh, which any number of nodes may draw. Faces with a corner that is not finite are
/// dropped, with a warning.
CLV_API clv_mesh_id clv_mesh_add(clv_scene *scene, const clv_mesh_def *def, clv_error *error);

/// Replaces all of a dynamic mesh, its counts and topology included. It stays dynamic, and with no
/// `name` it keeps its own. Any other mesh fails with CLV_ERROR_STATE. It is quickest if the
/// normals are given and the number of triangles stays the same.
CLV_API bool clv_mesh_update(clv_scene *scene, clv_mesh_id id, const clv_mesh_def *def,
                             clv_error *error);

/// Fails with CLV_ERROR_STATE while a node draws the mesh, or a map waits to be baked with it.
CLV_API bool clv_mesh_remove(clv_scene *scene, clv_mesh_id id, clv_error *error);

typedef enum clv_shape {
    CLV_BOX,
    CLV_SPHERE,
    CLV_CYLINDER,
    CLV_CONE,
    CLV_TORUS,
    CLV_PRISM
} clv_shape;

/// Adds a closed shape that fits the cube from -0.5 to 0.5, with y as its axis. `segments` is the
/// number of sides of any but a box, from 3 to 1024; 0 takes 48, or 3 for a prism.
CLV_API clv_mesh_id clv_mesh_add_shape(clv_scene *scene, clv_shape shape, int segments,
                                       clv_error *error);

// Nodes ------------------------------------------------------------------------------------------

typedef struct clv_node {
    size_t struct_size;
    const char *name;
    clv_affine transform;     ///< From the node's coordinates to its parent's.
    clv_mesh_id mesh;         ///< CLV_NONE draws nothing.
    clv_material_id material; ///< CLV_NONE inherits; the root's is clv_material_default().
    clv_layers layers;        ///< 0 inherits; the root's is `world`.
    int bucket;               ///< 0 to 255, the first key of several sorts; -1 inherits 127.
    int order;                ///< The key of the `fixed` and `direct` sorts.
    float width;              ///< Of lines and points, in pixels.
    float sprite_size[2];     ///< Width and height, in world units.
    bool visible;             ///< False hides the descendants too.
    /// The node and its descendants get trees of their own, in their own coordinates, so moving
    /// it rebuilds nothing. Containers with the same contents share their trees.
    bool container;
    bool follow_eye;   ///< The eye's position is added to the node's. Implies `container`.
    bool screen;       ///< x and y are viewport pixels from the top left. Implies `container`.
    bool group;        ///< The descendants sort as one object.
    bool no_sort;      ///< Draws first in `back-to-front`.
    bool is_file;      ///< Holds a file, and is no level for CLV_MAX_NESTING. Fixed once added.
    bool passable;     ///< Queries for `solids` pass through its own mesh, as through water.
    uint32_t cutaways; ///< Bit n has cutaway n cut its own mesh: see parts.h.
    /// How far an exploded view moves it at a factor of 1, in its parent's coordinates. Unless it
    /// is zero, it implies `container`.
    clv_vec3 explode;
    bool mesh_hidden; ///< Its own mesh does not show, though its descendants and its lights do.
    bool round;       ///< Its points are discs.
    uint8_t padding[6];
} clv_node;

/// Visible, with the identity transform, no mesh and sizes of 1. It inherits all that it can.
CLV_API clv_node clv_node_default(void);
CLV_API clv_node *clv_node_init(clv_node *node, size_t size);
#define clv_node_default() CLV_DEFAULT(clv_node, sizeof(clv_node))

/// Scales, then rotates by degrees about x, y and z in turn, then translates.
CLV_API clv_affine clv_affine_place(clv_vec3 scale, clv_vec3 degrees, clv_vec3 translation);

/// Adds the last child of `parent`. Input order is the depth-first order of the nodes.
CLV_API clv_node_id clv_node_add(clv_scene *scene, clv_node_id parent, const clv_node *node,
                                 clv_error *error);
CLV_API bool clv_node_get(const clv_scene *scene, clv_node_id id, clv_node *node);
CLV_API bool clv_node_set(clv_scene *scene, clv_node_id id, const clv_node *node, clv_error *error);

/// CLV_NONE for the root, and for a bad id.
CLV_API clv_node_id clv_node_parent(const clv_scene *scene, clv_node_id id);

/// Adds a copy of `id` and its descendants under `parent`. The copy shares their meshes, and has
/// copies of their lights, skins and clips.
CLV_API clv_node_id clv_node_copy(clv_scene *scene, clv_node_id id, clv_node_id parent,
                                  clv_error *error);

/// Removes a node and its descendants. Their lights go out, and their cameras stay where they
/// stood at time 0. Nodes that are added later reuse their ids.
CLV_API bool clv_node_remove(clv_scene *scene, clv_node_id id, clv_error *error);

typedef enum clv_channel {
    CLV_TRANSLATION, ///< x, y, z.
    CLV_ROTATION,    ///< A quaternion: x, y, z, w.
    CLV_DEGREES,     ///< A rotation about x, then y, then z, which may pass a full turn.
    CLV_SCALE,       ///< x, y, z.
    CLV_WEIGHTS,     ///< Of morph targets: `weight_count` numbers.
} clv_channel;

typedef enum clv_interpolation { CLV_LINEAR, CLV_STEP, CLV_CUBIC } clv_interpolation;

typedef struct clv_track {
    size_t struct_size;
    const double *times;  ///< Seconds, never falling. Outside them the nearest key holds.
    const double *values; ///< One a key; for CLV_CUBIC three: in-tangent, value, out-tangent.
    uint32_t key_count;
    clv_channel channel;
    clv_interpolation interpolation;
    uint32_t clip; ///< One of the animator's (see animation.h), or CLV_NONE for the node's own.
    uint32_t weight_count;
    uint8_t padding[4];
} clv_track;

/// No keys, and no clip.
CLV_API clv_track clv_track_default(void);
CLV_API clv_track *clv_track_init(clv_track *track, size_t size);
#define clv_track_default() CLV_DEFAULT(clv_track, sizeof(clv_track))

/// Replaces one channel's keys, or with no keys removes them. An animated node is a container. It
/// is scaled, rotated and translated by its tracks, and then placed by its `transform`. Its own
/// tracks always play, but for the channels that a playing clip has.
CLV_API bool clv_node_animate(clv_scene *scene, clv_node_id id, const clv_track *track,
                              clv_error *error);

/// The time of the last key that plays, or 0. A clip that loops counts for one round.
CLV_API double clv_scene_duration(const clv_scene *scene);

/// The box of all that is visible at `time`, `screen` and `follow_eye` nodes aside. False if there
/// is nothing. It visits every vertex, and leaves room for sprites to turn.
CLV_API bool clv_scene_bounds(const clv_scene *scene, double time, clv_vec3 *min, clv_vec3 *max);

/// The same for a node and its descendants, in the world's coordinates.
CLV_API bool clv_node_bounds(const clv_scene *scene, clv_node_id id, double time, clv_vec3 *min,
                             clv_vec3 *max);

/// Counts the strays at `time`: primitives so far from the rest that framing them would shrink it
/// to nothing, and too slight to show. If there are any, it gives the box of the rest.
CLV_API uint64_t clv_scene_strays(const clv_scene *scene, double time, clv_vec3 *min,
                                  clv_vec3 *max);

// Lights -----------------------------------------------------------------------------------------

typedef enum clv_light_type { CLV_AMBIENT, CLV_DIRECTIONAL, CLV_POINT, CLV_SPOT } clv_light_type;

typedef struct clv_light {
    size_t struct_size;
    const char *name;
    clv_light_type type;
    clv_node_id node; ///< Whose coordinates the position and direction are in.
    clv_vec3 position;
    clv_vec3 direction; ///< The way that the light travels.
    clv_layers layers;  ///< What it shines on.
    clv_color color;
    float intensity;     ///< 1 shows a surface that faces the light in its own colour.
    float range;         ///< Where a point or spot light has faded to nothing; 0 for no end.
    float angle;         ///< From a spot's axis to its rim. Degrees, 0 to 90.
    float inner_angle;   ///< Where a spot starts to fade; negative for 80% of `angle`.
    bool inverse_square; ///< Also fades with distance squared: `intensity` holds at distance 1.
    uint8_t padding[7];
} clv_light;

/// White and directional, along -y, of intensity 1, on all layers. `angle` is 45, `inner_angle` -1.
CLV_API clv_light clv_light_default(void);
CLV_API clv_light *clv_light_init(clv_light *light, size_t size);
#define clv_light_default() CLV_DEFAULT(clv_light, sizeof(clv_light))

CLV_API clv_light_id clv_light_add(clv_scene *scene, const clv_light *light, clv_error *error);
CLV_API bool clv_light_get(const clv_scene *scene, clv_light_id id, clv_light *light);
CLV_API bool clv_light_set(clv_scene *scene, clv_light_id id, const clv_light *light,
                           clv_error *error);

/// Lights the scene from all round, in place of the studio that moves with the camera. The picture
/// is equirectangular, with rows of linear red, green and blue from the zenith down. For a scene
/// with y up, a direction shows at u = atan2(z, x) / 360 degrees + 0.5. A value of 1 all round
/// shows each surface in its own colour. NULL brings the studio back. No background shows it.
CLV_API bool clv_environment_set(clv_scene *scene, const float *pixels, int width, int height,
                                 clv_error *error);

// Cameras ----------------------------------------------------------------------------------------

/// A calibrated pinhole camera, as in OpenCV. With +x right, +y down and +z forward, a point shows
/// at (fx x / z + skew y / z + cx, fy y / z + cy) pixels from the centre of the viewport's top left
/// pixel.
typedef struct clv_intrinsics {
    double fx, fy;       ///< From 0.01 to 1e9, and within a factor of 1,000 of each other.
    double cx, cy, skew; ///< From -1e6 to 1e6.
} clv_intrinsics;

typedef struct clv_camera {
    size_t struct_size;
    const char *name;
    clv_vec3 eye, target;
    clv_vec3 up;          ///< Zero takes the scene's.
    double fov;           ///< Vertical. Degrees, above 0 and below 180.
    double ortho;         ///< Above 0, the height of an orthographic view.
    double near_distance; ///< 0 chooses one from the scene's size.
    double viewport[4];   ///< x, y, width and height, as fractions from the top left.
    clv_layers layers;    ///< What it sees.
    const char *texture;  ///< If set, it draws the texture "@" + this, and not the picture.
    int texture_width, texture_height;
    clv_node_id node; ///< Whose coordinates `eye`, `target` and `up` are in.
    int priority;     ///< Low draws first.
    clv_color background;
    bool has_background; ///< Otherwise it draws over what earlier cameras left.
    bool standby;        ///< `use_cameras` leaves it out, so it draws only when it is asked for.
    double far_distance; ///< Above 0, nothing deeper than this is drawn.
    clv_intrinsics intrinsics; ///< Unless `fx` is 0, they replace `fov` and `ortho`.
} clv_camera;

/// Looks from (0, 0, 1) at the origin with a `fov` of 45, and shows all layers in the whole
/// picture. Its texture would be 256 texels square.
CLV_API clv_camera clv_camera_default(void);
CLV_API clv_camera *clv_camera_init(clv_camera *camera, size_t size);
#define clv_camera_default() CLV_DEFAULT(clv_camera, sizeof(clv_camera))

CLV_API clv_camera_id clv_camera_add(clv_scene *scene, const clv_camera *camera, clv_error *error);
CLV_API bool clv_camera_get(const clv_scene *scene, clv_camera_id id, clv_camera *camera);
CLV_API bool clv_camera_set(clv_scene *scene, clv_camera_id id, const clv_camera *camera,
                            clv_error *error);

/// Sets `eye`, `target` and `up` from a pose as OpenCV has it: the map from the camera's
/// coordinates, with +x right, +y down and +z forward, to those of its `node`. It may only turn and
/// move.
CLV_API bool clv_camera_set_pose(clv_camera *camera, const clv_affine *pose, clv_error *error);

/// Restates `camera` in world coordinates as it stands at `time`, with its `up` filled in. A
/// camera that looks along the scene's up, and has none of its own, gets that of the top view.
CLV_API bool clv_camera_to_world(const clv_scene *scene, double time, clv_camera *camera,
                                 clv_error *error);

typedef enum clv_side {
    CLV_ISO,
    CLV_FRONT,
    CLV_BACK,
    CLV_LEFT,
    CLV_RIGHT,
    CLV_TOP,
    CLV_BOTTOM
} clv_side;

typedef struct clv_framing {
    size_t struct_size;
    double aspect;        ///< The picture's width over its height.
    double orbit;         ///< The scene stays in view while the eye turns this far. Degrees.
    double time, seconds; ///< It stays in view from `time` on, for this long.
    clv_side side;        ///< CLV_ISO is a three-quarter view; isometric if orthographic.
    uint8_t padding[4];
    /// Where the eye is, in degrees: round from the front toward the right, and from -90 to 90
    /// above the horizon. Each that is NaN is that of `side`.
    double azimuth, elevation;
    double zoom; ///< Magnifies the framed view about its centre, by narrowing `fov` or `ortho`.
} clv_framing;

/// CLV_ISO at 16:9, with no angles and a `zoom` of 1.
CLV_API clv_framing clv_framing_default(void);
CLV_API clv_framing *clv_framing_init(clv_framing *framing, size_t size);
#define clv_framing_default() CLV_DEFAULT(clv_framing, sizeof(clv_framing))

/// Moves `camera` so that the scene's vertices are centred and span 90% of the picture's width or
/// height. It keeps its `fov`, and its `ortho` if that is above 0; a negative `ortho` is fitted.
/// Its `up`, unless zero, says which way the scene stands. This visits every vertex several times.
/// It leaves out clv_scene_strays(), and what a cutaway of one plane removes. If a flat or
/// one-sided scene would not show from the usual corner, CLV_ISO takes another. A scene under 1e-33
/// or over 1e38 across is CLV_ERROR_LIMIT.
CLV_API bool clv_camera_frame(const clv_scene *scene, const clv_framing *framing,
                              clv_camera *camera, clv_error *error);

/// Turns the eye counter-clockwise about the line through the target along `up`, which must be set.
CLV_API bool clv_camera_orbit(clv_camera *camera, double degrees);

// Layers -----------------------------------------------------------------------------------------

/// The order within a pass. Ties keep input order.
typedef enum clv_sort {
    CLV_SORT_AUTO,          ///< In a view only: what the `world` layer says.
    CLV_SORT_EXACT,         ///< The walk of the tree.
    CLV_SORT_PER_PIXEL,     ///< Each sample's surfaces by depth: exact, with no tree.
    CLV_SORT_STATE,         ///< Bucket, pipeline key, material, then front to back.
    CLV_SORT_BACK_TO_FRONT, ///< Bucket, then the depth of each object's centre.
    CLV_SORT_FRONT_TO_BACK,
    CLV_SORT_CENTROID, ///< Each triangle by its centroid, far to near.
    CLV_SORT_FIXED,    ///< Rising `order`.
    CLV_SORT_UNSORTED, ///< Input order.
    CLV_SORT_NORMAL,   ///< `state` for opaque surfaces, and `back-to-front` for the rest.
    CLV_SORT_DIRECT,   ///< In a view only: no layers; depth first, siblings by `order`.
} clv_sort;

/// A sort's name, such as "back-to-front", or NULL past the last. A static string.
CLV_API const char *clv_sort_name(clv_sort sort);
CLV_API bool clv_sort_parse(const char *name, clv_sort *sort, clv_error *error);

typedef enum clv_pass_class {
    CLV_CLASS_OPAQUE,
    CLV_CLASS_ALPHA_TESTED,
    CLV_CLASS_BLENDED,
    CLV_CLASS_ORDER_INDEPENDENT, ///< Blended, in a pass that sorts each sample.
} clv_pass_class;

/// One object of a frame. Only the library makes these, so they may gain fields.
typedef struct clv_item {
    clv_affine transform;  ///< From the mesh to the world.
    double depth;          ///< Of the centre of its bounds, along the view axis.
    uint64_t pipeline_key; ///< Equal for items that need no change of state but the material.
    uint32_t submission;   ///< Its place in input order, whatever was culled.
    clv_node_id node;      ///< CLV_NONE for what was submitted to `immediate`.
    clv_material_id material;
    clv_mesh_id mesh;
    uint32_t first_primitive, primitive_count; ///< The range of the mesh that it draws.
    clv_layer_id layer;
    clv_pass_class pass_class;
    int bucket, order;
} clv_item;

typedef struct clv_pass {
    int order; ///< Passes run by rising order.
    clv_sort sort;
    /// If set, replaces `sort`: negative draws `a` first, and 0 keeps input order. It is called
    /// while a frame is captured, on that thread, and is not stored in files.
    int (*compare)(void *user, const clv_item *a, const clv_item *b);
    void *user;
} clv_pass;

/// The layers that every scene has.
enum {
    CLV_LAYER_WORLD,
    CLV_LAYER_BACKGROUND,
    CLV_LAYER_SKYBOX,
    CLV_LAYER_FIXED,
    CLV_LAYER_IMMEDIATE,
    CLV_LAYER_UI,
};

typedef struct clv_layer {
    size_t struct_size;
    const char *name;
    clv_pass opaque; ///< Solid surfaces, then cut-outs.
    clv_pass transparent;
} clv_layer;

/// Exact passes, at orders 20 and 30.
CLV_API clv_layer clv_layer_default(void);
CLV_API clv_layer *clv_layer_init(clv_layer *layer, size_t size);
#define clv_layer_default() CLV_DEFAULT(clv_layer, sizeof(clv_layer))

/// Adds a layer, or redefines the one of that name.
CLV_API clv_layer_id clv_layer_define(clv_scene *scene, const clv_layer *layer, clv_error *error);
CLV_API bool clv_layer_get(const clv_scene *scene, clv_layer_id id, clv_layer *layer);

#endif
