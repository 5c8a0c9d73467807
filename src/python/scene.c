#include "python/scene.h"

#include "base/error.h"
#include "compiled/file.h"

#include <stdio.h>
#include <stdlib.h>

clv_python_scene *clv_python_scene_create(clv_context *context, clv_error *error)
{
    clv_scene *scene = clv_scene_create(context, error);
    clv_python_scene *own = scene ? calloc(1, sizeof *own) : NULL;
    if (own) {
        own->scene = scene;
    } else if (scene) {
        clv_scene_destroy(scene);
        (void)clv_fail_memory(error);
    }
    return own;
}

void clv_python_scene_destroy(clv_python_scene *own)
{
    clv_release(own->from_files);
    clv_scene_destroy(own->scene);
    free(own->dump);
    free(own);
}

clv_scene *clv_python_scene_get(clv_python_scene *own)
{
    return own->scene;
}

uint32_t clv_python_list_nodes(const clv_scene *scene, clv_node_id top, clv_node_id *ids)
{
    uint32_t count = 0;
    clv_node_id id = clv_node_exists(scene, top) ? top : CLV_NONE;
    for (; id != CLV_NONE; id = clv_node_next(scene, id, top, true), count++)
        if (ids)
            ids[count] = id;
    return count;
}

bool clv_python_scene_reset(clv_python_scene *own, clv_error *error)
{
    own->is_settled = false;
    return clv_drop_trees(own->scene, own->from_files, error);
}

void clv_python_scene_keep_trees(clv_python_scene *own)
{
    clv_release(own->from_files);
    own->from_files = NULL;
    const clv_compiled *compiled = own->scene->compiled;
    for (size_t i = 0; compiled && !own->from_files && i < compiled->meshes.count; i++)
        if (compiled->meshes.items[i].bsp)
            own->from_files = clv_retain(compiled);
}

bool clv_python_scene_expect(clv_python_scene *own, clv_compile_def def, clv_error *error)
{
    clv_compile_def last = own->compiled_for;
    bool is_automatic = def.effort == CLV_EFFORT_AUTO;
    bool is_alike = def.effort == last.effort && def.max_growth == last.max_growth &&
                    def.sort == last.sort &&
                    (!is_automatic ||
                     clv_affordable_triangles(def.pixels) == clv_affordable_triangles(last.pixels));
    bool has_changed = !clv_compiled_of(own->scene);
    own->is_settled &= !has_changed;
    if ((!is_alike || (has_changed && is_automatic)) && !clv_python_scene_reset(own, error))
        return false;
    own->compiled_for = def;
    return true;
}

static bool write_to(void *stream, const void *bytes, size_t count, clv_error *error)
{
    return fwrite(bytes, 1, count, stream) == count || clv_fail_memory(error);
}

const char *clv_python_scene_dump(clv_python_scene *own, size_t *size, clv_error *error)
{
    free(own->dump);
    own->dump = NULL;
    if (!size)
        return NULL;
    FILE *stream = open_memstream(&own->dump, size);
    if (!stream) {
        (void)clv_fail_memory(error);
        return NULL;
    }
    clv_compile_def def = clv_compile_def_default();
    def.effort = CLV_EFFORT_NONE;
    bool ok = clv_python_scene_expect(own, def, error) && clv_compile(own->scene, &def, error) &&
              clv_scene_save(own->scene, (clv_writer){write_to, stream}, error);
    return (fclose(stream) == 0 || clv_fail_memory(error)) && ok ? own->dump : NULL;
}

bool clv_python_scene_restore(clv_python_scene *own, const void *bytes, size_t size,
                              clv_error *error)
{
    if (!clv_file_read(own->scene, CLV_ROOT, bytes, size, true, error))
        return false;
    clv_python_scene_keep_trees(own);
    own->warnings_shown = clv_scene_count(own->scene, CLV_WARNINGS);
    return true;
}
