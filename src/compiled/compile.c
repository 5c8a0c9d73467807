// clv_compile(): gives each group a merged mesh, and builds only those that the scene does not have
// yet.
#include "base/pool.h"
#include "base/sized.h"
#include "compiled/group.h"
#include "scene/notes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

// Smaller merged meshes are built side by side. Larger ones take turns, each with every thread.
enum { LARGE_MESH_TRIANGLES = 4096 };

// One distinct list of sources, and the merged mesh for it.
typedef struct request {
    const clv_part_source *sources;
    uint32_t part_count;
    bool needs_tree;
    clv_compiled_mesh made; // Ours to release. What an earlier compilation has is not made again.
} request;

typedef struct compiler {
    clv_scene *scene;
    clv_compile_def def;
    clv_compiled *compiled;
    clv_part_source *sources;
    uint32_t *request_of_group;
    CLV_ARRAY(request) requests;
    uint32_t *slots; // A hash table of indices into `requests`, never more than half full.
    size_t slot_count;
    atomic_bool failed;
    clv_error *error; // Whoever sets `failed` fills it in.
} compiler;

static clv_compiled_mesh retain_mesh(clv_compiled_mesh mesh)
{
    return (clv_compiled_mesh){clv_retain(mesh.merged), clv_retain(mesh.bsp)};
}

static void release_mesh(clv_compiled_mesh mesh)
{
    clv_release(mesh.merged);
    clv_release(mesh.bsp);
}

static void free_compiled(clv_context *context, void *object)
{
    clv_compiled *compiled = object;
    for (size_t i = 0; i < compiled->meshes.count; i++)
        release_mesh(compiled->meshes.items[i]);
    clv_array_free(context, &compiled->meshes);
    clv_array_free(context, &compiled->groups);
    clv_array_free(context, &compiled->part_nodes);
    clv_free(context, compiled->first_part_refs);
    clv_free(context, compiled->part_refs);
}

// The slot that holds the request with these sources, or the empty one where it belongs. Addresses
// go into the hash, but decide only where to look.
static uint32_t *find_slot(const compiler *job, const clv_part_source *sources, uint32_t count)
{
    size_t bytes = count * sizeof *sources;
    for (size_t probe = XXH3_64bits(sources, bytes);; probe++) {
        uint32_t *slot = &job->slots[probe % job->slot_count];
        if (*slot >= job->requests.count)
            return slot;
        const request *held = &job->requests.items[*slot];
        if (held->part_count == count && memcmp((const void *)held->sources, sources, bytes) == 0)
            return slot;
    }
}

static bool layer_needs_tree(const compiler *job, clv_layer_id layer)
{
    clv_sort sort = job->def.sort;
    return sort == CLV_SORT_EXACT ||
           clv_pass_in_view(job->scene, layer, false, sort).sort == CLV_SORT_EXACT ||
           clv_pass_in_view(job->scene, layer, true, sort).sort == CLV_SORT_EXACT;
}

static bool list_requests(compiler *job)
{
    clv_context *context = job->scene->context;
    const clv_compile_group *groups = job->compiled->groups.items;
    size_t group_count = job->compiled->groups.count;
    job->slot_count = 2 * group_count + 1;
    job->slots = clv_alloc(context, job->slot_count, sizeof *job->slots);
    job->request_of_group = clv_alloc(context, group_count, sizeof *job->request_of_group);
    if (!job->slots || !job->request_of_group)
        return false;
    memset(job->slots, 0xFF, job->slot_count * sizeof *job->slots);
    for (size_t i = 0; i < group_count; i++) {
        size_t end =
            i + 1 < group_count ? groups[i + 1].first_part_node : job->compiled->part_nodes.count;
        request wanted = {.sources = job->sources + groups[i].first_part_node,
                          .part_count = (uint32_t)end - groups[i].first_part_node};
        uint32_t *slot = find_slot(job, wanted.sources, wanted.part_count);
        if (*slot >= job->requests.count) {
            *slot = (uint32_t)job->requests.count;
            if (!clv_array_push(context, &job->requests, wanted))
                return false;
        }
        job->request_of_group[i] = *slot;
        job->requests.items[*slot].needs_tree |= layer_needs_tree(job, groups[i].layer);
    }
    return true;
}

static void reuse_meshes(const compiler *job, const clv_compiled *earlier)
{
    for (size_t i = 0; earlier && i < earlier->meshes.count; i++) {
        clv_compiled_mesh mesh = earlier->meshes.items[i];
        uint32_t found = *find_slot(job, mesh.merged->sources, mesh.merged->part_count);
        if (found >= job->requests.count)
            continue;
        clv_compiled_mesh *made = &job->requests.items[found].made;
        if (mesh.bsp || !made->bsp) {
            release_mesh(*made);
            *made = retain_mesh(mesh);
        }
    }
}

static bool make_mesh(const compiler *job, request *wanted, clv_error *error)
{
    clv_context *context = job->scene->context;
    clv_compiled_mesh *made = &wanted->made;
    if (!made->merged)
        made->merged = clv_merge_meshes(context, wanted->sources, wanted->part_count, error);
    if (!made->merged || !wanted->needs_tree || made->bsp)
        return made->merged != NULL;
    clv_tree_options options = {.effort = job->def.effort, .max_growth = job->def.max_growth};
    made->bsp = clv_mesh_tree_build(context, made->merged, options, error);
    return made->bsp != NULL;
}

static bool is_large(const request *wanted)
{
    size_t triangles = 0;
    for (uint32_t i = 0; i < wanted->part_count; i++)
        triangles += wanted->sources[i].mesh->primitive_count;
    return triangles >= LARGE_MESH_TRIANGLES;
}

static void make_if_missing(void *data, size_t index, int worker)
{
    (void)worker;
    compiler *job = data;
    request *wanted = &job->requests.items[index];
    clv_error error;
    if (atomic_load(&job->failed) || make_mesh(job, wanted, &error))
        return;
    if (!atomic_exchange(&job->failed, true) && job->error)
        *job->error = error;
}

static bool make_missing_meshes(compiler *job)
{
    for (size_t i = 0; i < job->requests.count; i++)
        if (is_large(&job->requests.items[i]))
            make_if_missing(job, i, 0);
    clv_parallel_for(job->scene->context, job->requests.count, make_if_missing, job);
    return !atomic_load(&job->failed);
}

static bool begin(compiler *job)
{
    job->compiled = clv_shared_create(job->scene->context, sizeof *job->compiled, free_compiled);
    if (!job->compiled)
        return clv_fail_memory(job->error);
    job->compiled->geometry_version = job->scene->geometry_version;
    job->sources = clv_list_groups(job->scene, job->compiled, job->error);
    return job->sources && (list_requests(job) || clv_fail_memory(job->error));
}

static bool install(const compiler *job)
{
    clv_scene *scene = job->scene;
    clv_compiled *compiled = job->compiled;
    for (size_t i = 0; i < job->requests.count; i++) {
        clv_compiled_mesh mesh = job->requests.items[i].made;
        if (!clv_array_push(scene->context, &compiled->meshes, mesh))
            return clv_fail_memory(job->error);
        retain_mesh(mesh);
        if (mesh.merged->has_open_junctions &&
            !clv_scene_warn(scene, job->error, CLV_WARN_HEAVY_OVERLAP,
                            "T-junctions were left open, since too many edges overlap"))
            return false;
    }
    for (size_t i = 0; i < compiled->groups.count; i++) {
        clv_compiled_mesh mesh = compiled->meshes.items[job->request_of_group[i]];
        compiled->groups.items[i].merged = mesh.merged;
        compiled->groups.items[i].bsp = mesh.bsp;
    }
    clv_release(scene->compiled);
    scene->compiled = clv_retain(compiled);
    return true;
}

static void clean_up(compiler *job)
{
    clv_context *context = job->scene->context;
    for (size_t i = 0; i < job->requests.count; i++)
        release_mesh(job->requests.items[i].made);
    clv_array_free(context, &job->requests);
    clv_free(context, job->slots);
    clv_free(context, job->request_of_group);
    clv_free(context, job->sources);
    clv_release(job->compiled);
}

static bool check_def(const clv_compile_def *def, clv_error *error)
{
    if (!(def->max_growth >= 1))
        return clv_fail(error, CLV_ERROR_ARGUMENT, "max_growth: must be at least 1, is %g",
                        def->max_growth);
    if (def->effort != CLV_EFFORT_FAST && def->effort != CLV_EFFORT_BEST)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "effort: %d names none", (int)def->effort);
    return clv_sort_name(def->sort) ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "sort: %d names none", (int)def->sort);
}

static bool is_up_to_date(const compiler *job)
{
    const clv_compiled *compiled = clv_compiled_of(job->scene);
    for (size_t i = 0; compiled && i < compiled->groups.count; i++) {
        const clv_compile_group *group = &compiled->groups.items[i];
        if (!group->bsp && layer_needs_tree(job, group->layer))
            return false;
    }
    return compiled != NULL;
}

bool clv_compile(clv_scene *scene, const clv_compile_def *def, clv_error *error)
{
    compiler job = {.scene = scene, .def = clv_compile_def_default(), .error = error};
    if (!clv_sized_read(clv_compile_def, &job.def, def, error) || !check_def(&job.def, error))
        return false;
    if (is_up_to_date(&job))
        return true;
    bool ok = begin(&job);
    if (ok)
        reuse_meshes(&job, scene->compiled);
    ok = ok && make_missing_meshes(&job) && install(&job);
    clean_up(&job);
    return ok;
}

const clv_compiled *clv_require_compiled(const clv_scene *scene, clv_error *error)
{
    const clv_compiled *compiled = clv_compiled_of(scene);
    if (!compiled)
        clv_error_set(error, CLV_ERROR_STATE,
                      "the scene has geometry that clv_compile() has not seen");
    return compiled;
}

bool clv_offer_trees(clv_scene *scene, const clv_mesh_tree *const *trees, size_t count,
                     clv_error *error)
{
    if (count == 0)
        return true;
    size_t held = scene->compiled ? scene->compiled->meshes.count : 0;
    clv_compiled *offer = clv_shared_create(scene->context, sizeof *offer, free_compiled);
    if (!offer || !clv_array_resize(scene->context, &offer->meshes, held + count)) {
        clv_release(offer);
        return clv_fail_memory(error);
    }
    offer->geometry_version = UINT64_MAX; // No scene's.
    for (size_t i = 0; i < held; i++)
        offer->meshes.items[i] = retain_mesh(scene->compiled->meshes.items[i]);
    for (size_t i = 0; i < count; i++)
        offer->meshes.items[held + i] =
            retain_mesh((clv_compiled_mesh){trees[i]->merged, trees[i]});
    clv_release(scene->compiled);
    scene->compiled = offer;
    return true;
}
