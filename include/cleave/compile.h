/// Building a scene's trees, storing them, and asking them questions.
#ifndef CLEAVE_COMPILE_H
#define CLEAVE_COMPILE_H

#include <cleave/scene.h>

/// How much to spend on trees. Polygons without one are drawn in exact order all the same: opaque
/// ones through a depth buffer, and translucent ones sorted sample by sample.
typedef enum clv_effort {
    CLV_EFFORT_FAST,
    CLV_EFFORT_BEST, ///< Smaller trees, in several times as long.
    CLV_EFFORT_NONE, ///< No tree is built. Those that the scene has already are kept.
    /// FAST if the trees that are lacking would hold at most CLV_SMALL_SCENE_TRIANGLES, or at most
    /// one triangle for each 640 of `pixels`. Otherwise NONE.
    CLV_EFFORT_AUTO,
} clv_effort;

/// The tree of a scene this small takes less time than writing one picture.
enum { CLV_SMALL_SCENE_TRIANGLES = 4096 };

typedef struct clv_compile_def {
    size_t struct_size;
    /// The budget for fragments, as a multiple of the triangles and never under 100,000. Past it,
    /// leaves stay unsplit and their samples are sorted as they are drawn.
    double max_growth;
    clv_effort effort;
    /// The `sort` of the views to come. Trees are built only for layers that these draw in exact
    /// order; CLV_SORT_EXACT builds them for every layer.
    clv_sort sort;
    /// For CLV_EFFORT_AUTO: the pixels of all the frames to come. 0 if there is no end to them.
    uint64_t pixels;
} clv_compile_def;

/// CLV_EFFORT_FAST and CLV_SORT_EXACT, with a `max_growth` of 8.
CLV_API clv_compile_def clv_compile_def_default(void);
CLV_API clv_compile_def *clv_compile_def_init(clv_compile_def *def, size_t size);
#define clv_compile_def_default() CLV_DEFAULT(clv_compile_def, sizeof(clv_compile_def))

/// Builds the trees that the scene lacks, and keeps those that it has. Call it before drawing, and
/// again after adding or removing polygons, or moving them other than by their container. Adding or
/// removing a whole container rebuilds no other tree. Trees depend on geometry alone, so no other
/// change needs it. A failure leaves the scene as it was.
CLV_API bool clv_compile(clv_scene *scene, const clv_compile_def *def, clv_error *error);

/// clv_compile() in steps, so that one thread can build trees while another goes on drawing or
/// querying a scene that was compiled with CLV_EFFORT_NONE.
typedef struct clv_compile_job clv_compile_job;

/// Notes what the scene lacks, which is quick. The job may outlive the scene, but not its context.
CLV_API clv_compile_job *clv_compile_job_create(const clv_scene *scene, const clv_compile_def *def,
                                                clv_error *error);
CLV_API void clv_compile_job_destroy(clv_compile_job *job);

/// Does the work, and does not touch the scene.
CLV_API bool clv_compile_job_run(clv_compile_job *job, clv_error *error);

/// Gives the result to the scene that the job was made from, which is quick. It fails with
/// CLV_ERROR_STATE if the job has not run, or if the scene has since had a change that calls for
/// compiling.
CLV_API bool clv_compile_job_apply(const clv_compile_job *job, clv_scene *scene, clv_error *error);

/// Writes a compiled scene as a `.clv` file, which holds all of it and which clv_scene_load() reads
/// with no rebuild. The same scene always gives the same bytes.
CLV_API bool clv_scene_save(const clv_scene *scene, clv_writer writer, clv_error *error);

// Figures and checks -----------------------------------------------------------------------------

/// A tree that several containers share is counted once for each of them, except in `trees` and
/// `tree_bytes`.
typedef struct clv_info {
    size_t struct_size;
    uint64_t triangles;  ///< Of every node, hidden or not, before splitting.
    uint64_t lines;      ///< Segments.
    uint64_t points;     ///< Points and sprites.
    uint64_t brushes;    ///< In the maps that were read, drawn or not.
    uint64_t trees;      ///< Distinct ones.
    uint64_t fragments;  ///< The convex pieces that the trees hold.
    uint64_t unresolved; ///< Those of them in leaves that the budget left unsorted.
    uint64_t cuts;       ///< Summed over the fragments.
    uint64_t nodes;      ///< Of the trees, leaves included.
    uint64_t leaves;
    uint64_t depth;      ///< Nodes on the longest path of any tree.
    uint64_t tree_bytes; ///< The memory that the trees take.
} clv_info;

CLV_API clv_info clv_info_default(void);
CLV_API clv_info *clv_info_init(clv_info *info, size_t size);
#define clv_info_default() CLV_DEFAULT(clv_info, sizeof(clv_info))

/// Fills `info` for a compiled scene.
CLV_API bool clv_scene_info(const clv_scene *scene, clv_info *info, clv_error *error);

/// Verifies a compiled scene's trees: that the fragments of each triangle make it up exactly, that
/// each lies in its cell and its boxes, and that convex leaves are convex. The first fault fails
/// with CLV_ERROR_FORMAT and says where it is; any other code means that the check did not finish.
CLV_API bool clv_scene_check(const clv_scene *scene, clv_error *error);

/// Writes a compiled scene's trees as a Graphviz graph of about `max_nodes` boxes, from the roots
/// down. Each subtree that is left out shows as one box. 0 means 200.
CLV_API bool clv_scene_write_dot(const clv_scene *scene, uint32_t max_nodes, clv_writer writer,
                                 clv_error *error);

// Queries ----------------------------------------------------------------------------------------

/// A ray, or the path of a sphere or a box, in world coordinates. It meets polygons from either
/// side, whatever their material, except those of `screen` and `follow_eye` nodes.
typedef struct clv_ray {
    size_t struct_size;
    clv_vec3 origin;
    clv_vec3 direction; ///< Of any length but 0.
    double length;      ///< How far it goes, in world units; 0 for no end.
    double time;        ///< Where animated nodes stand.
    clv_layers layers;  ///< What it meets.
    /// Meets what would stop a walker, in place of what shows: it passes through `passable` nodes,
    /// and is stopped by hidden ones that are not, and by a level's clip brushes.
    bool solids;
    uint8_t padding[7];
} clv_ray;

/// Endless, and meets all layers. It still needs a direction.
CLV_API clv_ray clv_ray_default(void);
CLV_API clv_ray *clv_ray_init(clv_ray *ray, size_t size);
#define clv_ray_default() CLV_DEFAULT(clv_ray, sizeof(clv_ray))

typedef struct clv_hit {
    size_t struct_size;
    clv_node_id node;         ///< CLV_NONE if nothing was met; the rest is then zero.
    clv_material_id material; ///< The node's own or inherited one; CLV_NONE for the default.
    double distance;          ///< That the ray, sphere or box travelled, in world units.
    clv_vec3 point;           ///< On the surface.
    /// Of unit length, towards the side that was struck. For a sphere it points from `point` to
    /// the centre. For a sphere or a box it is the normal to slide along at an edge or corner too.
    clv_vec3 normal;
    bool from_behind; ///< A back face was struck.
    uint8_t padding[7];
} clv_hit;

CLV_API clv_hit clv_hit_default(void);
CLV_API clv_hit *clv_hit_init(clv_hit *hit, size_t size);
#define clv_hit_default() CLV_DEFAULT(clv_hit, sizeof(clv_hit))

/// Finds the first polygon on a ray through a compiled scene. Meeting nothing is no failure. It
/// allocates nothing.
CLV_API bool clv_scene_cast_ray(const clv_scene *scene, const clv_ray *ray, clv_hit *hit,
                                clv_error *error);

/// The same for a moving sphere. A polygon that it overlaps from the start is met at distance 0 if
/// the sphere moves further in, and otherwise not at all, so a sphere can always get free.
CLV_API bool clv_scene_sweep_sphere(const clv_scene *scene, const clv_ray *ray, double radius,
                                    clv_hit *hit, clv_error *error);

/// The same for a box that is aligned with the world's axes, and reaches `half_size` each way from
/// the ray. A polygon that it only touches, as a floor that it rests on, lets it slide.
CLV_API bool clv_scene_sweep_box(const clv_scene *scene, const clv_ray *ray, clv_vec3 half_size,
                                 clv_hit *hit, clv_error *error);

#endif
