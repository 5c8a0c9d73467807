#include "export/mesh/sorted.h"

#include "base/sized.h"
#include "compiled/compiled.h"
#include "frame/brdf.h"
#include "scene/animation/pose.h"
#include "scene/cutaways.h"
#include "section/sections.h"

// Within this many diagonals of zero, floats hold a scene well enough with no origin of its own.
static const double near_zero = 16;

typedef struct part_collector {
    const clv_scene *scene;
    clv_sorted_def def;
    CLV_ARRAY(clv_part_source) sources;
    CLV_ARRAY(clv_material_id) materials;
    CLV_ARRAY(const clv_mesh *) poses; // The sources that were made here, to be released.
    clv_sectioner sectioner;           // Each tag is an index into `sources`.
    bool left_some_out;
    bool keeps_opaque_whole;
} part_collector;

// Leaves the source with no mesh if the pose does not show.
static bool take_pose(part_collector *job, clv_resolver *resolver, clv_node_id id,
                      clv_part_source *source)
{
    clv_poser poser;
    source->mesh = NULL;
    if (!clv_poser_start(&poser, resolver, id))
        return true;
    if (!clv_array_reserve(job->scene->context, &job->poses, job->poses.count + 1))
        return false;
    *source = (clv_part_source){clv_poser_make_mesh(&poser), poser.pose.to_world};
    job->poses.items[job->poses.count++] = source->mesh;
    return source->mesh != NULL;
}

static bool gather_mesh(part_collector *job, clv_resolver *resolver, clv_node_id id)
{
    const clv_mesh *mesh = clv_scene_mesh(job->scene, job->scene->nodes.items[id].def.mesh);
    const clv_resolved_node *own = clv_resolve_node(resolver, id);
    if (!mesh->primitive_count || !(own->layers & job->def.layers))
        return true;
    if (mesh->topology != CLV_POLYGONS || own->screen || own->follows_eye) {
        job->left_some_out = true;
        return true;
    }
    clv_context *context = job->scene->context;
    clv_part_source source = {mesh, own->to_world};
    clv_material_id material = own->material;
    if (mesh->deformation && !take_pose(job, resolver, id, &source))
        return false;
    clv_cut_object cut = {source.mesh, source.to_container,
                          clv_cutaways_of(job->scene, &job->scene->nodes.items[id].def),
                          (uint32_t)job->sources.count, NULL};
    return !source.mesh ||
           ((!cut.cutaways || clv_array_push(context, &job->sectioner.objects, cut)) &&
            clv_array_push(context, &job->sources, source) &&
            clv_array_push(context, &job->materials, material));
}

static bool apply_cutaways(part_collector *job)
{
    clv_sectioner *sectioner = &job->sectioner;
    if (!clv_sectioner_run(sectioner, job->scene))
        return false;
    for (size_t i = 0; i < sectioner->caps.count; i++) {
        const clv_cap *cap = &sectioner->caps.items[i];
        const clv_cut_object *owner = &sectioner->objects.items[cap->object];
        clv_material_id material = job->materials.items[owner->tag];
        if (!clv_array_push(sectioner->context, &job->sources,
                            (clv_part_source){cap->mesh, owner->to_world}) ||
            !clv_array_push(sectioner->context, &job->materials, material))
            return false;
    }
    for (size_t i = 0; i < sectioner->objects.count; i++)
        job->sources.items[sectioner->objects.items[i].tag].mesh = sectioner->objects.items[i].kept;
    size_t kept = 0;
    for (size_t i = 0; i < job->sources.count; i++) {
        job->materials.items[kept] = job->materials.items[i];
        job->sources.items[kept] = job->sources.items[i];
        kept += job->sources.items[i].mesh != NULL;
    }
    job->sources.count = job->materials.count = kept;
    return true;
}

static bool gather(part_collector *job)
{
    const clv_scene *scene = job->scene;
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, job->def.time);
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE;) {
        const clv_node *node = &scene->nodes.items[id].def;
        if (node->visible && clv_node_shows_mesh(node) && !gather_mesh(job, &resolver, id))
            return false;
        id = clv_node_next(scene, id, CLV_ROOT, node->visible);
    }
    return true;
}

static uint32_t count_unsorted(const clv_tree *tree)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < tree->node_count; i++)
        if (tree->nodes[i].plane == CLV_UNSORTED_LEAF)
            count += clv_subtree_fragment_count(tree, (clv_subtree){i, i + 1});
    return count;
}

// A scene with nothing hidden and no container has the right tree already.
static const clv_mesh_tree *find_tree(const part_collector *job, const clv_compiled *compiled)
{
    size_t bytes = job->sources.count * sizeof *job->sources.items;
    for (size_t i = 0; compiled && i < compiled->meshes.count; i++) {
        const clv_merged_mesh *merged = compiled->meshes.items[i].merged;
        const clv_mesh_tree *bsp = compiled->meshes.items[i].bsp;
        if (bsp && merged->part_count == job->sources.count &&
            memcmp((const void *)merged->sources, job->sources.items, bytes) == 0 &&
            !count_unsorted(&bsp->tree))
            return bsp;
    }
    return NULL;
}

static const clv_mesh_tree *build_tree(const part_collector *job, clv_error *error)
{
    clv_context *context = job->scene->context;
    const clv_merged_mesh *merged =
        clv_merge_meshes(context, job->sources.items, (uint32_t)job->sources.count, error);
    clv_tree_options options = {CLV_EFFORT_FAST, job->def.max_growth};
    const clv_mesh_tree *bsp = merged ? clv_mesh_tree_build(context, merged, options, error) : NULL;
    clv_release(merged);
    return bsp;
}

static bool make_mesh(const part_collector *job, clv_sorted_mesh *mesh, clv_error *error)
{
    if (!clv_check_compiled(job->scene, error))
        return false;
    mesh->bsp = clv_retain(find_tree(job, clv_compiled_of(job->scene)));
    if (!mesh->bsp && !(mesh->bsp = build_tree(job, error)))
        return false;
    mesh->merged = mesh->bsp->merged;
    uint32_t unsorted = count_unsorted(&mesh->bsp->tree);
    return !unsorted ||
           clv_fail(error, CLV_ERROR_LIMIT,
                    "the polygons cross too often to be put in order: %u pieces are still unsorted "
                    "at the limit of %g pieces a triangle, and a mesh cannot sort samples",
                    unsorted, job->def.max_growth);
}

static clv_vec3 choose_origin(const clv_merged_mesh *merged)
{
    double diagonal = clv_box_diagonal(clv_box_widen(merged->bounds));
    if (merged->scales.finest <
        merged->scales.epsilon) // It is the finest part that needs the digits.
        diagonal = merged->scales.finest / CLV_LIMIT_A_RADIUS;
    return clv_length(merged->origin) > near_zero * diagonal ? merged->origin : (clv_vec3){0, 0, 0};
}

static bool publish(clv_sorted_mesh *mesh)
{
    clv_vertices *out = &mesh->vertices;
    out->positions = (const float *)mesh->geometry.positions;
    out->normals = (const float *)mesh->geometry.normals;
    out->uvs = (const float *)mesh->geometry.uvs[0];
    out->second_uvs = (const float *)mesh->geometry.uvs[1];
    out->tangents = (const float *)mesh->geometry.tangents;
    out->colors = (const uint8_t *)mesh->geometry.colors;
    out->vertex_count = mesh->geometry.vertex_count;
    out->index_count = (uint32_t)mesh->indices.count;
    mesh->order = clv_alloc(mesh->context, mesh->spans.count, sizeof *mesh->order);
    if (!mesh->order)
        return false;
    bool mixed = false;
    for (uint32_t i = 0; i < mesh->spans.count; i++) {
        mesh->order[i] = i;
        mixed |= mesh->spans.items[i].material != mesh->spans.items[0].material;
    }
    out->max_runs = mixed ? (uint32_t)mesh->spans.count : mesh->spans.count > 0;
    return true;
}

static bool check_def(const clv_sorted_def *def, clv_error *error)
{
    if (!isfinite(def->time))
        return clv_fail(error, CLV_ERROR_ARGUMENT, "time: must be finite, is %g", def->time);
    return def->max_growth >= 1 ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "max_growth: must be at least 1, is %g",
                    def->max_growth);
}

static bool is_opaque(const clv_scene *scene, clv_material_id id, const clv_mesh *mesh)
{
    clv_material material = id == CLV_NONE ? clv_material_default() : scene->materials.items[id];
    clv_texture_id texture = material.texture.texture;
    const clv_texture *texels = texture == CLV_NONE ? NULL : clv_scene_texture(scene, texture);
    bool has_alpha = mesh->has_vertex_alpha || (texels && texels->has_alpha);
    return material.color.a == 1 && material.blend == CLV_BLEND_OVER && material.back == CLV_NONE &&
           !clv_material_transmits(&material) && !(has_alpha && material.alpha == CLV_ALPHA_BLEND);
}

static bool find_opaque_parts(const part_collector *job, clv_sorted_mesh *mesh)
{
    mesh->is_whole = clv_alloc(mesh->context, job->sources.count, sizeof *mesh->is_whole);
    for (size_t i = 0; mesh->is_whole && i < job->sources.count; i++)
        mesh->is_whole[i] = is_opaque(job->scene, mesh->materials[i], job->sources.items[i].mesh);
    return mesh->is_whole;
}

static bool build(part_collector *job, clv_sorted_mesh *mesh, clv_error *error)
{
    bool gathered = gather(job) && apply_cutaways(job);
    mesh->materials = job->materials.items;
    mesh->left_some_out = job->left_some_out;
    if (!gathered)
        return clv_fail_memory(error);
    if (!job->sources.count)
        return true;
    if (!make_mesh(job, mesh, error))
        return false;
    mesh->vertices.origin = choose_origin(mesh->merged);
    return ((!job->keeps_opaque_whole || find_opaque_parts(job, mesh)) &&
            clv_sorted_mesh_split(mesh) && publish(mesh)) ||
           clv_fail_memory(error);
}

clv_sorted_mesh *clv_sorted_mesh_make(const clv_scene *scene, const clv_sorted_def *def,
                                      bool keeps_opaque_whole, clv_error *error)
{
    part_collector job = {.scene = scene,
                          .def = clv_sorted_def_default(),
                          .keeps_opaque_whole = keeps_opaque_whole,
                          .sectioner.context = scene->context};
    if (!clv_sized_read(clv_sorted_def, &job.def, def, error) || !check_def(&job.def, error))
        return NULL;
    clv_sorted_mesh *mesh = clv_alloc_zero(scene->context, 1, sizeof *mesh);
    if (!mesh) {
        (void)clv_fail_memory(error);
        return NULL;
    }
    mesh->context = scene->context;
    bool built = build(&job, mesh, error);
    for (size_t i = 0; i < job.poses.count; i++)
        clv_release(job.poses.items[i]);
    clv_sectioner_free(&job.sectioner);
    clv_array_free(scene->context, &job.poses);
    clv_array_free(scene->context, &job.sources);
    if (built)
        return mesh;
    clv_sorted_mesh_destroy(mesh);
    return NULL;
}

clv_sorted_mesh *clv_sorted_mesh_create(const clv_scene *scene, const clv_sorted_def *def,
                                        clv_error *error)
{
    return clv_sorted_mesh_make(scene, def, false, error);
}

void clv_sorted_mesh_destroy(clv_sorted_mesh *mesh)
{
    if (!mesh)
        return;
    const void *arrays[] = {mesh->materials,   mesh->indices.items, mesh->spans.items,
                            mesh->first_spans, mesh->planes.items,  mesh->order,
                            mesh->is_whole};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(mesh->context, arrays[i]);
    clv_vertices_free(mesh->context, mesh->geometry.attributes);
    clv_release(mesh->bsp);
    clv_free(mesh->context, mesh);
}

const clv_vertices *clv_sorted_mesh_vertices(const clv_sorted_mesh *mesh)
{
    return &mesh->vertices;
}
