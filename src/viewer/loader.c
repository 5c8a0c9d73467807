// Two threads: the builder, and a watcher that interrupts it when a file is saved.
#include "viewer/loader.h"

#include "cli/common/load.h"
#include "cli/common/message.h"
#include "viewer/watch.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    SETTLE_MS = 60, // A save is over when its files have been left alone for this long.
    PROGRESS_MS = 100,
    QUICK_TREE_TRIANGLES = 20000, // A larger scene is shown while its trees are built.
};

struct loader {
    clv_context *context;
    void (*wake)(void);
    int closing_signal; // A descriptor that becomes readable to end the watcher.
    pthread_t threads[2];
    int thread_count;

    pthread_mutex_t lock; // Guards everything below.
    pthread_cond_t asked;
    watch *files;
    cli_options wanted, last_good;
    bool due; // A build should start, and the one in hand is out of date.
    bool closing;
    bool unfinished; // The scene last delivered still waits for its trees or its light.
    double progress_due_ms;
    loader_update update;
};

// A list, with an entry for each lightmap.
struct loader_draft {
    loader_draft *next;
    clv_context *context;
    clv_texture_id id;
    clv_image texels;
};

static bool is_lightmap(const clv_scene *scene, clv_texture_id id)
{
    const char *name = clv_scene_name(scene, CLV_TEXTURES, id);
    return name && strcmp(name, "lightmap") == 0;
}

bool loader_draft_apply(const loader_draft *draft, clv_scene *scene)
{
    bool changed = false;
    for (; draft && scene && clv_scene_needs_bake(scene); draft = draft->next)
        changed |= is_lightmap(scene, draft->id) &&
                   clv_texture_update(scene, draft->id, &draft->texels, NULL);
    return changed;
}

void loader_draft_destroy(loader_draft *draft)
{
    for (loader_draft *next; draft; draft = next) {
        next = draft->next;
        clv_image_free(draft->context, &draft->texels);
        free(draft);
    }
}

static void ask_for_build(loader *self)
{
    self->due = true;
    pthread_cond_signal(&self->asked);
}

static bool report_progress(void *user, const char *task, double done)
{
    loader *self = user;
    pthread_mutex_lock(&self->lock);
    loader_progress *progress = &self->update.progress;
    bool worth_telling = cli_now_ms() >= self->progress_due_ms || strcmp(task, progress->task) != 0;
    if (worth_telling) {
        snprintf(progress->task, sizeof progress->task, "%s", task);
        progress->done = done;
        self->progress_due_ms = cli_now_ms() + PROGRESS_MS;
    }
    bool go_on = !self->due && !self->closing;
    pthread_mutex_unlock(&self->lock);
    if (worth_telling)
        self->wake();
    return go_on;
}

static bool is_new_input(const loader *self, const cli_options *options)
{
    return self->last_good.inputs.items && self->last_good.inputs.items != options->inputs.items;
}

static bool watch_files(loader *self, const clv_scene *scene, struct timespec read_at)
{
    pthread_mutex_lock(&self->lock);
    watch_begin(self->files, read_at);
    bool added = true;
    for (uint32_t id = 0; added && id < clv_scene_count(scene, CLV_FILES); id++)
        added = watch_add(self->files, clv_scene_name(scene, CLV_FILES, id));
    if (watch_changed(self->files))
        ask_for_build(self);
    pthread_mutex_unlock(&self->lock);
    return added;
}

// Hands over a scene or, for NULL, the error.
static void deliver(loader *self, clv_scene *scene, bool awaits_trees, const cli_options *options,
                    const clv_error *error)
{
    pthread_mutex_lock(&self->lock);
    if (scene) {
        clv_scene_destroy(self->update.scene);
        clv_compile_job_destroy(self->update.trees);
        self->update.trees = NULL;
        loader_draft_destroy(self->update.draft);
        self->update.draft = NULL;
        self->update.scene = scene;
        self->update.error.code = CLV_OK;
        self->update.options = self->last_good = *options;
        self->unfinished = awaits_trees || cli_wants_bake(scene, options);
    } else if (!self->due && !self->closing) {
        self->update.error = *error;
        if (!self->update.scene)
            self->update.options = *options;
        if (is_new_input(self, options)) {
            self->wanted = self->last_good;
            self->due = self->unfinished;
        }
    }
    pthread_mutex_unlock(&self->lock);
    self->wake();
}

// Compiles a scene just enough to be drawn. If building its trees is worth no wait, that is done
// too, and otherwise it is left to `*trees`.
static bool compile_first(clv_scene *scene, const cli_options *options, clv_compile_job **trees,
                          clv_error *error)
{
    clv_compile_def def = cli_compile_def(options, CLV_SORT_EXACT), treeless = def;
    treeless.effort = CLV_EFFORT_NONE;
    clv_info info = clv_info_default();
    if (!clv_compile(scene, &treeless, error) || !clv_scene_info(scene, &info, error))
        return false;
    if (info.triangles <= QUICK_TREE_TRIANGLES || def.effort == CLV_EFFORT_NONE)
        return clv_compile(scene, &def, error);
    *trees = clv_compile_job_create(scene, &def, error);
    return *trees != NULL;
}

// The scene is on show by now, and the job does not touch it.
static void build_trees(loader *self, clv_compile_job *trees, const cli_options *options,
                        bool wants_bake)
{
    clv_error error;
    if (!clv_compile_job_run(trees, &error)) {
        clv_compile_job_destroy(trees);
        deliver(self, NULL, false, options, &error);
        return;
    }
    pthread_mutex_lock(&self->lock);
    self->update.trees = trees;
    self->unfinished = wants_bake;
    pthread_mutex_unlock(&self->lock);
    self->wake();
}

static bool is_door(const clv_scene *scene, clv_node_id id)
{
    const char *name = clv_scene_name(scene, CLV_NODES, id);
    return name && strncmp(name, "func_door", strlen("func_door")) == 0;
}

// Nothing here opens a door, so the walker would never get past one.
static bool load(clv_scene *scene, const cli_options *options, clv_error *error)
{
    if (!cli_load(scene, options, error))
        return false;
    for (clv_node_id id = 0; id < clv_scene_count(scene, CLV_NODES); id++) {
        clv_node node = clv_node_default();
        if (!(is_door(scene, id) || is_door(scene, clv_node_parent(scene, id))) ||
            !clv_node_get(scene, id, &node))
            continue;
        node.passable = true;
        if (!clv_node_set(scene, id, &node, error))
            return false;
    }
    return true;
}

// Delivers the scene with no baked light, and says whether it needs some.
static bool build_unlit(loader *self, const cli_options *options)
{
    clv_error error;
    uint32_t reported = 0;
    clv_compile_job *trees = NULL;
    struct timespec read_at = watch_now();
    report_progress(self, "reading", 0);
    clv_scene *scene = clv_scene_create(self->context, &error);
    bool built = scene && load(scene, options, &error) &&
                 cli_report_warnings(scene, options, &reported, &error) &&
                 compile_first(scene, options, &trees, &error) &&
                 cli_report_warnings(scene, options, &reported, &error);
    // A broken file is watched, since it may be mended, unless it is about to be given up.
    if (scene && (built || !is_new_input(self, options)) && !watch_files(self, scene, read_at))
        built = cli_fail_memory(&error);
    bool wants_bake = built && cli_wants_bake(scene, options);
    if (!built)
        clv_scene_destroy(scene);
    deliver(self, built ? scene : NULL, trees != NULL, options, &error);
    if (built && trees)
        build_trees(self, trees, options, wants_bake);
    else
        clv_compile_job_destroy(trees);
    return wants_bake;
}

static bool deliver_draft(loader *self, clv_scene *scene, clv_error *error)
{
    loader_draft *draft = NULL;
    bool ok = clv_bake_draft(scene, error);
    for (clv_texture_id id = 0; ok && id < clv_scene_count(scene, CLV_TEXTURES); id++) {
        if (!is_lightmap(scene, id))
            continue;
        loader_draft *entry = malloc(sizeof *entry);
        if (entry) {
            *entry = (loader_draft){draft, self->context, id, {0}};
            draft = entry;
        }
        ok = entry ? clv_texture_read(scene, id, &entry->texels, error) : cli_fail_memory(error);
    }
    pthread_mutex_lock(&self->lock);
    if (ok && !self->due) { // Otherwise the files may have changed between the two loads.
        self->update.draft = draft;
        draft = NULL;
    }
    pthread_mutex_unlock(&self->lock);
    loader_draft_destroy(draft);
    self->wake();
    return ok;
}

// Baking changes a scene, so it cannot be done to the one on show.
static void build_lit(loader *self, const cli_options *options)
{
    clv_error error;
    clv_scene *scene = clv_scene_create(self->context, &error);
    bool built = scene && load(scene, options, &error) && deliver_draft(self, scene, &error) &&
                 clv_bake(scene, &error) && cli_compile(scene, options, CLV_SORT_EXACT, &error);
    if (!built)
        clv_scene_destroy(scene);
    deliver(self, built ? scene : NULL, false, options, &error);
}

static bool await_request(loader *self, cli_options *options)
{
    pthread_mutex_lock(&self->lock);
    while (!self->due && !self->closing)
        pthread_cond_wait(&self->asked, &self->lock);
    *options = self->wanted;
    self->due = false;
    bool closing = self->closing;
    pthread_mutex_unlock(&self->lock);
    return !closing;
}

static void *build_on_request(void *argument)
{
    loader *self = argument;
    for (cli_options options; await_request(self, &options);) {
        if (build_unlit(self, &options) && report_progress(self, "reading", 0))
            build_lit(self, &options);
        report_progress(self, "", 0);
    }
    return NULL;
}

static void *watch_for_saves(void *argument)
{
    loader *self = argument;
    struct pollfd sources[] = {{self->closing_signal, POLLIN, 0},
                               {watch_descriptor(self->files), POLLIN, 0}};
    for (bool saving = false; !sources[0].revents;) {
        // Sleeping after any event also keeps a busy file in the same folder from keeping us busy.
        if (!saving)
            poll(sources, 2, -1);
        pthread_mutex_lock(&self->lock);
        bool changed = watch_changed(self->files);
        if (saving && !changed)
            ask_for_build(self);
        pthread_mutex_unlock(&self->lock);
        saving = changed;
        poll(sources, 1, SETTLE_MS);
    }
    return NULL;
}

static bool start(loader *self, clv_error *error)
{
    clv_context_def def = clv_context_def_default();
    def.user = self;
    def.progress = report_progress;
    def.thread_count = self->wanted.threads;
    self->context = clv_context_create(&def, error);
    if (!self->context)
        return false;
    self->closing_signal = eventfd(0, EFD_CLOEXEC);
    self->files = self->closing_signal < 0 ? NULL : watch_create();
    if (!self->files)
        return cli_fail(error, "cannot watch files for changes: %s", strerror(errno));
    void *(*const jobs[])(void *) = {build_on_request, watch_for_saves};
    for (; self->thread_count < (int)CLI_COUNT_OF(jobs); self->thread_count++) {
        int fault = pthread_create(&self->threads[self->thread_count], NULL,
                                   jobs[self->thread_count], self);
        if (fault)
            return cli_fail(error, "cannot start a thread: %s", strerror(fault));
    }
    return true;
}

loader *loader_create(const cli_options *options, void (*wake)(void), clv_error *error)
{
    loader *self = malloc(sizeof *self);
    if (!self) {
        (void)cli_fail_memory(error);
        return NULL;
    }
    *self = (loader){.wake = wake, .closing_signal = -1, .wanted = *options, .due = true};
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->asked, NULL);
    if (start(self, error))
        return self;
    loader_destroy(self);
    return NULL;
}

void loader_destroy(loader *self)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->closing = true;
    pthread_cond_signal(&self->asked);
    pthread_mutex_unlock(&self->lock);
    if (self->closing_signal >= 0)
        eventfd_write(self->closing_signal, 1);
    for (int i = 0; i < self->thread_count; i++)
        pthread_join(self->threads[i], NULL);

    if (self->closing_signal >= 0)
        close(self->closing_signal);
    watch_destroy(self->files);
    clv_scene_destroy(self->update.scene);
    clv_compile_job_destroy(self->update.trees);
    loader_draft_destroy(self->update.draft);
    clv_context_destroy(self->context);
    pthread_cond_destroy(&self->asked);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

void loader_open(loader *self, const cli_options *options)
{
    pthread_mutex_lock(&self->lock);
    self->wanted = *options;
    ask_for_build(self);
    pthread_mutex_unlock(&self->lock);
}

loader_update loader_take(loader *self)
{
    pthread_mutex_lock(&self->lock);
    loader_update update = self->update;
    self->update.scene = NULL;
    self->update.trees = NULL;
    self->update.draft = NULL;
    self->update.error.code = CLV_OK;
    pthread_mutex_unlock(&self->lock);
    return update;
}
