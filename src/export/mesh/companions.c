#include "export/mesh/companions.h"

#include "base/file.h"
#include "export/mark.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_BYTES = 4096 };

typedef struct name_search {
    const clv_scene *scene;
    clv_companions *names;
    char folder[PATH_MAX];
    clv_numbering inputs; // The keys of the files that the scene names.
} name_search;

const char *clv_companion_path(const clv_companions *names, uint32_t index,
                               char path[CLV_COMPANION_PATH_BYTES])
{
    char ending[16] = ".mtl";
    if (index < names->image_count)
        snprintf(ending, sizeof ending, "-%u.png", index);
    snprintf(path, CLV_COMPANION_PATH_BYTES, "%.*s%s%s", names->folder_bytes, names->obj,
             names->stem, ending);
    return path;
}

static bool find_folder(const char *path, char folder[PATH_MAX])
{
    return snprintf(folder, PATH_MAX, "%.*s.", (int)(clv_file_name(path) - path), path) < PATH_MAX;
}

static bool is_obj(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, ".obj") == 0;
}

// Any other ending stays, so that the library of an OBJ called "x.mtl" is not that file itself.
static clv_label first_stem(const char *name)
{
    clv_label stem = clv_label_of(name, CLV_NOT_IN_OBJ_NAMES);
    if (is_obj(stem.text))
        *strrchr(stem.text, '.') = '\0';
    if (*stem.text == '-') // A map statement would read it as an option.
        *stem.text = '_';
    return stem;
}

// The same for every path to one file. One that does not exist goes by its folder and its name: to
// create a file that the input looks for would change the input.
static bool find_key(const char *path, clv_key *key)
{
    struct stat status;
    char folder[PATH_MAX];
    bool exists = stat(path, &status) == 0;
    if (!exists && !(find_folder(path, folder) && stat(folder, &status) == 0))
        return false;
    const char *name = exists ? "" : clv_file_name(path);
    *key = (clv_key){{status.st_dev, status.st_ino, XXH3_64bits(name, strlen(name))}};
    return true;
}

static bool list_inputs(name_search *job)
{
    for (uint32_t id = 0; id < clv_scene_count(job->scene, CLV_FILES); id++) {
        clv_key key;
        uint32_t number;
        if (find_key(clv_scene_name(job->scene, CLV_FILES, id), &key) &&
            !clv_number(job->scene->context, &job->inputs, key, &number))
            return false;
    }
    return true;
}

// An export has its `mtllib` on the second line, so the start of the file is enough.
static bool names_library(const char *obj, const char *stem)
{
    struct stat status;
    if (stat(obj, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    int descriptor = open(obj, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    char head[HEAD_BYTES], statement[CLV_STEM_BYTES + 16];
    ssize_t size = read(descriptor, head, sizeof head);
    close(descriptor);
    int length = snprintf(statement, sizeof statement, "mtllib %s.mtl", stem);
    return size > 0 && memmem(head, (size_t)size, statement, (size_t)length);
}

// Another hard link is another file here, since it keeps the old contents.
static bool is_replaced_with(const char *path, const char *obj)
{
    char first[PATH_MAX], second[PATH_MAX];
    return realpath(path, first) && realpath(obj, second) && strcmp(first, second) == 0;
}

// The stems of "my model.obj" and "my_model.obj" are alike, and an export that is copied or renamed
// still uses its old library.
static bool another_obj_uses_stem(const name_search *job)
{
    DIR *folder = opendir(job->folder);
    if (!folder)
        return !names_library(job->names->obj, job->names->stem);
    bool used = false;
    for (const struct dirent *entry; !used && (entry = readdir(folder));) {
        char path[PATH_MAX];
        bool may_be_obj =
            is_obj(entry->d_name) || strcmp(first_stem(entry->d_name).text, job->names->stem) == 0;
        used = may_be_obj &&
               snprintf(path, sizeof path, "%s/%s", job->folder, entry->d_name) < PATH_MAX &&
               names_library(path, job->names->stem) && !is_replaced_with(path, job->names->obj);
    }
    closedir(folder);
    return used;
}

static bool may_write(const name_search *job, uint32_t index)
{
    char path[CLV_COMPANION_PATH_BYTES];
    clv_companion_path(job->names, index, path);
    clv_key key;
    if (find_key(path, &key) && clv_number_find(&job->inputs, key) != CLV_NONE)
        return false;
    if (lstat(path, &(struct stat){0}) != 0)
        return true;
    if (access(path, W_OK) != 0)
        return false;
    if (index < job->names->image_count)
        return clv_has_mark(path, CLV_MARK_TEXTURE);
    return clv_has_mark(path, CLV_MARK_MTL) && !another_obj_uses_stem(job);
}

static bool is_stem_free(const name_search *job)
{
    for (uint32_t i = job->names->image_count + 1; i-- > 0;)
        if (!may_write(job, i))
            return false;
    return true;
}

bool clv_companions_name(const clv_model *model, const char *obj, clv_companions *names,
                         clv_error *error)
{
    const char *name = clv_file_name(obj);
    *names = (clv_companions){obj, (int)(name - obj),
                              .image_count = (uint32_t)model->textures.keys.count};
    name_search job = {.scene = model->scene, .names = names};
    find_folder(obj, job.folder); // It fits, since the OBJ's own path does.
    bool listed = list_inputs(&job);
    clv_label stem = first_stem(name);
    snprintf(names->stem, sizeof names->stem, "%s", stem.text);
    for (unsigned number = 2; listed && !is_stem_free(&job); number++)
        snprintf(names->stem, sizeof names->stem, "%s-%u", stem.text, number);
    clv_numbering_free(model->scene->context, &job.inputs);
    return listed || clv_fail_memory(error);
}
