// The scene's warnings, and the list of the files that it was made from.
#include "base/text.h"
#include "scene/edit.h"

#include <stdarg.h>
#include <stdio.h>

static bool note(clv_scene *scene, clv_kind kind, const char *text, clv_error *error)
{
    if (!text[0] || clv_scene_find(scene, kind, text) != CLV_NONE)
        return true;
    clv_notes *notes = kind == CLV_FILES ? &scene->files : &scene->warnings;
    if (!clv_array_reserve(scene->context, notes, notes->count + 1))
        return clv_fail_memory(error);
    if (!clv_scene_keep_name(scene, kind, (uint32_t)notes->count, &text, error))
        return false;
    notes->items[notes->count++] = text;
    return true;
}

bool clv_scene_warn(clv_scene *scene, clv_error *error, const char *format, ...)
{
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    clv_text_clean(text);
    return note(scene, CLV_WARNINGS, text, error);
}

bool clv_scene_note_file(clv_scene *scene, const char *path, clv_error *error)
{
    return note(scene, CLV_FILES, path, error);
}
