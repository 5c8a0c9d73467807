// Compiling gives each group a merged mesh and, where it pays, a tree. It makes only those that the
// scene does not have yet, and only once for all the groups that have the same contents.
#include "base/hash.h"
#include "base/pool.h"
#include "base/sized.h"
#include "compiled/group.h"
#include "scene/notes.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    // Smaller meshes are built side by side. Larger ones take turns, each with every thread.
    LARGE_MESH_TRIANGLES = 4096,
    // For CLV_EFFORT_AUTO. A triangle takes about as long to put in a tree as the tree saves on
    // this many pixels.
    PIXELS_A_TRIANGLE = 640,
    // Copies in one tree are drawn faster than instances, so this many triangles may be repeats.
    MAX_COPIED_TRIANGLES = 100000,
};

// One distinct list of sources, and what is made of it.
typedef struct request {
    uint32_t first_part, part_count; // In the job's `sources`, and in `part_nodes`.
    uint64_t triangles;
    bool needs_tree;
    clv_compiled_mesh made; // Ours to release.
} request;

struct clv_compile_job {
    clv_context *context;
    const clv_scene *scene; // Not read while the job runs.
    clv_compile_def def;
    clv_compiled *compiled;
    clv_part_source *sources; // The job holds on to the meshes of those that a request has.
    uint32_t *request_of_group;
    CLV_ARRAY(request) requests;
    clv_hash_table table; // Of indices into `requests`.
    bool is_done;
    atomic_bool failed;
    clv_error *error; // Whoever sets `failed` fills it in.
};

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
    clv_free(context, compiled->is_instance);
    clv_array_free(context, &compiled->instance_sets);
    clv_bvh_free(&compiled->instance_bvh);
}

// Requests ----------------------------------------------------------------------------------------

typedef struct request_key {
    const clv_compile_job *job;
    const clv_part_source *sources;
    uint32_t count;
} request_key;

static bool matches_request(const void *wanted, uint32_t index)
{
    const request_key *key = wanted;
    const request *held = &key->job->requests.items[index];
    return held->part_count == key->count &&
           memcmp((const void *)(key->job->sources + held->first_part), key->sources,
                  key->count * sizeof *key->sources) == 0;
}

// The slot that holds the request with these sources, or the empty one where it belongs. Addresses
// go into the hash, but decide only where to look.
static uint32_t *find_slot(const clv_compile_job *job, const clv_part_source *sources,
                           uint32_t count)
{
    return clv_hash_table_slot(&job->table, XXH3_64bits(sources, count * sizeof *sources),
                               matches_request, &(request_key){job, sources, count});
}

static bool layer_needs_tree(const clv_scene *scene, clv_sort sort, clv_layer_id layer)
{
    return sort == CLV_SORT_EXACT ||
           clv_pass_in_view(scene, layer, false, sort).sort == CLV_SORT_EXACT ||
           clv_pass_in_view(scene, layer, true, sort).sort == CLV_SORT_EXACT;
}

static bool add_request(clv_compile_job *job, uint32_t first_part, uint32_t part_count)
{
    if (!clv_array_push(job->context, &job->requests,
                        (request){.first_part = first_part, .part_count = part_count}))
        return false;
    request *added = &job->requests.items[job->requests.count - 1];
    for (uint32_t i = first_part; i < first_part + part_count; i++) {
        added->triangles += job->sources[i].mesh->primitive_count;
        clv_retain(job->sources[i].mesh);
    }
    return true;
}

static bool list_requests(clv_compile_job *job)
{
    const clv_compile_group *groups = job->compiled->groups.items;
    size_t group_count = job->compiled->groups.count;
    job->request_of_group = clv_alloc(job->context, group_count, sizeof *job->request_of_group);
    if (!job->request_of_group || !clv_hash_table_reset(job->context, &job->table, group_count))
        return false;
    for (size_t i = 0; i < group_count; i++) {
        size_t end =
            i + 1 < group_count ? groups[i + 1].first_part_node : job->compiled->part_nodes.count;
        uint32_t first = groups[i].first_part_node, count = (uint32_t)end - first;
        uint32_t *slot = find_slot(job, job->sources + first, count);
        if (*slot == CLV_NONE) {
            *slot = (uint32_t)job->requests.count;
            if (!add_request(job, first, count))
                return false;
        }
        job->request_of_group[i] = *slot;
        job->requests.items[*slot].needs_tree |=
            layer_needs_tree(job->scene, job->def.sort, groups[i].layer);
    }
    return true;
}

static void reuse_meshes(const clv_compile_job *job, const clv_compiled *earlier)
{
    for (size_t i = 0; earlier && i < earlier->meshes.count; i++) {
        clv_compiled_mesh mesh = earlier->meshes.items[i];
        uint32_t found = *find_slot(job, mesh.merged->sources, mesh.merged->part_count);
        if (found == CLV_NONE)
            continue;
        clv_compiled_mesh *made = &job->requests.items[found].made;
        if (mesh.bsp || !made->bsp) {
            release_mesh(*made);
            *made = retain_mesh(mesh);
        }
    }
}

static void drop_requests(clv_compile_job *job)
{
    for (size_t i = 0; i < job->requests.count; i++) {
        const request *dropped = &job->requests.items[i];
        release_mesh(dropped->made);
        for (uint32_t part = 0; part < dropped->part_count; part++)
            clv_release(job->sources[dropped->first_part + part].mesh);
    }
    clv_array_free(job->context, &job->requests);
    clv_free(job->context, job->request_of_group);
    clv_free(job->context, job->sources);
    job->request_of_group = NULL;
    job->sources = NULL;
}

// Starts afresh each time.
static bool make_requests(clv_compile_job *job, clv_error *error)
{
    drop_requests(job);
    job->sources = clv_list_groups(job->scene, job->compiled, error);
    if (!job->sources)
        return false;
    if (!list_requests(job))
        return clv_fail_memory(error);
    reuse_meshes(job, job->scene->compiled);
    return true;
}

// Instancing --------------------------------------------------------------------------------------

// Its index among the scene's meshes.
static uint32_t mesh_of_part(const clv_compile_job *job, uint32_t part)
{
    const clv_scene *scene = job->scene;
    clv_mesh_id id = scene->nodes.items[job->compiled->part_nodes.items[part]].def.mesh;
    return clv_asset_index(&scene->meshes, clv_assets_find(&scene->meshes, id));
}

// Counts the copies that merging would make of each mesh that could be instanced. Returns the
// triangles of all but the first copies.
static uint64_t count_copies(const clv_compile_job *job, uint32_t *copies)
{
    uint64_t repeated = 0;
    for (size_t i = 0; i < job->requests.count; i++) {
        const request *wanted = &job->requests.items[i];
        for (uint32_t part = wanted->first_part; part < wanted->first_part + wanted->part_count;
             part++) {
            const clv_mesh *mesh = job->sources[part].mesh;
            if (clv_mesh_can_be_instanced(mesh) && copies[mesh_of_part(job, part)]++)
                repeated += mesh->primitive_count;
        }
    }
    return repeated;
}

static bool is_like_an_instance(const clv_compile_job *job, const request *wanted)
{
    const clv_part_source *source = &job->sources[wanted->first_part];
    const clv_part_source instance = {source->mesh, clv_affine_identity()};
    return wanted->part_count == 1 &&
           memcmp((const void *)source, (const void *)&instance, sizeof instance) == 0;
}

// A group that is merged already stays whole, so that a file's trees are not lost. One that has
// just what an instance has always does, so that a scene and its file come out the same.
static void mark_instances(const clv_compile_job *job, const uint32_t *copies)
{
    const clv_compiled *compiled = job->compiled;
    for (size_t i = 0; i < compiled->groups.count; i++) {
        const request *wanted = &job->requests.items[job->request_of_group[i]];
        uint32_t first = compiled->groups.items[i].first_part_node;
        if (wanted->made.merged || is_like_an_instance(job, wanted))
            continue;
        for (uint32_t part = first; part < first + wanted->part_count; part++)
            if (copies[mesh_of_part(job, part)] > 1)
                compiled->is_instance[compiled->part_nodes.items[part]] = true;
    }
}

// Where the requests would repeat too much, makes instances of the meshes that they repeat.
static bool choose_instances(clv_compile_job *job, clv_error *error)
{
    uint32_t *copies = clv_alloc_zero(job->context, job->scene->meshes.count, sizeof *copies);
    if (!copies)
        return clv_fail_memory(error);
    bool repeats_too_much = count_copies(job, copies) > MAX_COPIED_TRIANGLES;
    if (repeats_too_much)
        mark_instances(job, copies);
    clv_free(job->context, copies);
    return !repeats_too_much || make_requests(job, error);
}

// Building ----------------------------------------------------------------------------------------

uint64_t clv_affordable_triangles(uint64_t pixels)
{
    return pixels ? CLV_MAX(CLV_SMALL_SCENE_TRIANGLES, pixels / PIXELS_A_TRIANGLE) : UINT64_MAX;
}

// For all the trees that are lacking or for none, since a pass walks trees only if it has them all.
static clv_effort choose_effort(const clv_compile_job *job)
{
    if (job->def.effort != CLV_EFFORT_AUTO)
        return job->def.effort;
    uint64_t triangles = 0;
    for (size_t i = 0; i < job->requests.count; i++) {
        const request *wanted = &job->requests.items[i];
        triangles += wanted->needs_tree && !wanted->made.bsp ? wanted->triangles : 0;
    }
    bool pays = triangles <= clv_affordable_triangles(job->def.pixels);
    return pays ? CLV_EFFORT_FAST : CLV_EFFORT_NONE;
}

static bool make_mesh(const clv_compile_job *job, request *wanted, clv_error *error)
{
    clv_compiled_mesh *made = &wanted->made;
    if (!made->merged)
        made->merged = clv_merge_meshes(job->context, job->sources + wanted->first_part,
                                        wanted->part_count, error);
    if (!made->merged || made->bsp || !wanted->needs_tree || job->def.effort == CLV_EFFORT_NONE)
        return made->merged != NULL;
    clv_tree_options options = {.effort = job->def.effort, .max_growth = job->def.max_growth};
    made->bsp = clv_mesh_tree_build(job->context, made->merged, options, error);
    return made->bsp != NULL;
}

static void make_if_missing(void *data, size_t index, int worker)
{
    (void)worker;
    clv_compile_job *job = data;
    clv_error error;
    if (atomic_load(&job->failed) || make_mesh(job, &job->requests.items[index], &error))
        return;
    if (!atomic_exchange(&job->failed, true) && job->error)
        *job->error = error;
}

static bool fill_groups(const clv_compile_job *job)
{
    clv_compiled *compiled = job->compiled;
    if (!clv_array_resize(job->context, &compiled->meshes, job->requests.count))
        return false;
    for (size_t i = 0; i < job->requests.count; i++)
        compiled->meshes.items[i] = retain_mesh(job->requests.items[i].made);
    for (size_t i = 0; i < compiled->groups.count; i++) {
        clv_compiled_mesh mesh = job->requests.items[job->request_of_group[i]].made;
        compiled->groups.items[i].merged = mesh.merged;
        compiled->groups.items[i].bsp = mesh.bsp;
    }
    return true;
}

// The steps ---------------------------------------------------------------------------------------

static bool read_def(clv_compile_def *def, const clv_compile_def *given, clv_error *error)
{
    *def = clv_compile_def_default();
    if (!clv_sized_read(clv_compile_def, def, given, error))
        return false;
    if (!(def->max_growth >= 1))
        return clv_fail(error, CLV_ERROR_ARGUMENT, "max_growth: must be at least 1, is %g",
                        def->max_growth);
    if ((unsigned)def->effort > CLV_EFFORT_AUTO)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "effort: %d names none", (int)def->effort);
    return clv_sort_name(def->sort) ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "sort: %d names none", (int)def->sort);
}

static bool plan(clv_compile_job *job, clv_error *error)
{
    clv_compiled *compiled = clv_shared_create(job->context, sizeof *compiled, free_compiled);
    job->compiled = compiled;
    if (!compiled || !(compiled->is_instance =
                           clv_alloc_zero(job->context, job->scene->nodes.count, sizeof(bool))))
        return clv_fail_memory(error);
    compiled->geometry_version = job->scene->geometry_version;
    if (!make_requests(job, error) || !choose_instances(job, error))
        return false;
    job->def.effort = choose_effort(job);
    return true;
}

clv_compile_job *clv_compile_job_create(const clv_scene *scene, const clv_compile_def *def,
                                        clv_error *error)
{
    clv_compile_job *job = clv_alloc_zero(scene->context, 1, sizeof *job);
    if (!job) {
        (void)clv_fail_memory(error);
        return NULL;
    }
    job->context = scene->context;
    job->scene = scene;
    if (read_def(&job->def, def, error) && plan(job, error))
        return job;
    clv_compile_job_destroy(job);
    return NULL;
}

void clv_compile_job_destroy(clv_compile_job *job)
{
    if (!job)
        return;
    drop_requests(job);
    clv_hash_table_free(job->context, &job->table);
    clv_release(job->compiled);
    clv_free(job->context, job);
}

bool clv_compile_job_run(clv_compile_job *job, clv_error *error)
{
    if (job->is_done)
        return true;
    job->error = error;
    atomic_store(&job->failed, false);
    for (size_t i = 0; i < job->requests.count; i++)
        if (job->requests.items[i].triangles >= LARGE_MESH_TRIANGLES)
            make_if_missing(job, i, 0);
    clv_parallel_for(job->context, job->requests.count, make_if_missing, job);
    job->is_done = !atomic_load(&job->failed) && (fill_groups(job) || clv_fail_memory(error));
    return job->is_done;
}

bool clv_compile_job_apply(const clv_compile_job *job, clv_scene *scene, clv_error *error)
{
    const clv_compiled *compiled = job->compiled;
    if (!job->is_done)
        return clv_fail(error, CLV_ERROR_STATE, "the job has not run");
    if (scene != job->scene || scene->geometry_version != compiled->geometry_version)
        return clv_fail(error, CLV_ERROR_STATE, "the scene has geometry that the job has not seen");
    for (size_t i = 0; i < compiled->meshes.count; i++)
        if (compiled->meshes.items[i].merged->has_open_junctions &&
            !clv_scene_warn(scene, error, CLV_WARN_HEAVY_OVERLAP,
                            "T-junctions were left open, since too many edges overlap"))
            return false;
    clv_release(scene->compiled);
    scene->compiled = clv_retain(compiled);
    return true;
}

static bool is_up_to_date(const clv_scene *scene, const clv_compile_def *def)
{
    const clv_compiled *compiled = clv_compiled_of(scene);
    for (size_t i = 0; compiled && def->effort != CLV_EFFORT_NONE && i < compiled->groups.count;
         i++) {
        const clv_compile_group *group = &compiled->groups.items[i];
        if (!group->bsp && layer_needs_tree(scene, def->sort, group->layer))
            return false;
    }
    return compiled != NULL;
}

bool clv_compile(clv_scene *scene, const clv_compile_def *def, clv_error *error)
{
    clv_compile_def whole;
    if (!read_def(&whole, def, error))
        return false;
    if (is_up_to_date(scene, &whole))
        return true;
    clv_compile_job *job = clv_compile_job_create(scene, &whole, error);
    bool ok = job && clv_compile_job_run(job, error) && clv_compile_job_apply(job, scene, error);
    clv_compile_job_destroy(job);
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

// Leaves the scene with its meshes on offer to the next compile, followed by room for `count` more.
static clv_compiled_mesh *make_offer(clv_scene *scene, size_t count, bool with_trees)
{
    size_t held = scene->compiled ? scene->compiled->meshes.count : 0;
    clv_compiled *offer = clv_shared_create(scene->context, sizeof *offer, free_compiled);
    if (!offer || !clv_array_resize(scene->context, &offer->meshes, held + count)) {
        clv_release(offer);
        return NULL;
    }
    offer->geometry_version = UINT64_MAX; // No scene's.
    for (size_t i = 0; i < held; i++) {
        clv_compiled_mesh mesh = scene->compiled->meshes.items[i];
        offer->meshes.items[i] =
            retain_mesh((clv_compiled_mesh){mesh.merged, with_trees ? mesh.bsp : NULL});
    }
    clv_release(scene->compiled);
    scene->compiled = offer;
    return offer->meshes.items + held;
}

bool clv_offer_trees(clv_scene *scene, const clv_mesh_tree *const *trees, size_t count,
                     clv_error *error)
{
    if (count == 0)
        return true;
    clv_compiled_mesh *added = make_offer(scene, count, true);
    for (size_t i = 0; added && i < count; i++)
        added[i] = retain_mesh((clv_compiled_mesh){trees[i]->merged, trees[i]});
    return added || clv_fail_memory(error);
}

bool clv_drop_trees(clv_scene *scene, const clv_compiled *kept, clv_error *error)
{
    bool has_trees = false;
    for (size_t i = 0; scene->compiled && i < scene->compiled->meshes.count; i++)
        has_trees |= scene->compiled->meshes.items[i].bsp != NULL;
    if (!has_trees || scene->compiled == kept)
        return true;
    size_t count = kept ? kept->meshes.count : 0;
    clv_compiled_mesh *added = make_offer(scene, count, false);
    for (size_t i = 0; added && i < count; i++)
        added[i] = retain_mesh(kept->meshes.items[i]);
    return added || clv_fail_memory(error);
}
