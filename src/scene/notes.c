// The scene's warnings, and the list of the files that it was made from.
#include "scene/notes.h"

#include "base/text.h"
#include "scene/edit.h"

#include <stdarg.h>
#include <stdio.h>

const char *clv_warning_name(clv_warning warning)
{
    static const char *const names[] = {
        [CLV_WARN_NONE] = "",
        [CLV_WARN_MISSING_TEXTURE] = "missing-texture",
        [CLV_WARN_BAD_TEXTURE] = "bad-texture",
        [CLV_WARN_MISSING_MATERIAL] = "missing-material",
        [CLV_WARN_MISSING_FILE] = "missing-file",
        [CLV_WARN_MISSING_ATTRIBUTE] = "missing-attribute",
        [CLV_WARN_UNSUPPORTED_EXTENSION] = "unsupported-extension",
        [CLV_WARN_UNSUPPORTED_FEATURE] = "unsupported-feature",
        [CLV_WARN_UNSUPPORTED_ANIMATION] = "unsupported-animation",
        [CLV_WARN_BAD_VALUE] = "bad-value",
        [CLV_WARN_BAD_GEOMETRY] = "bad-geometry",
        [CLV_WARN_BAD_CAMERA] = "bad-camera",
        [CLV_WARN_BAD_LIGHT] = "bad-light",
        [CLV_WARN_ZERO_OPACITY] = "zero-opacity",
        [CLV_WARN_EXTRA_DATA] = "extra-data",
        [CLV_WARN_MISSING_END] = "missing-end",
        [CLV_WARN_UNKNOWN_KEY] = "unknown-key",
        [CLV_WARN_UNKNOWN_NAME] = "unknown-name",
        [CLV_WARN_NO_EFFECT] = "no-effect",
        [CLV_WARN_TOO_MANY_WARNINGS] = "too-many-warnings",
        [CLV_WARN_HEAVY_OVERLAP] = "heavy-overlap",
        [CLV_WARN_EXPORT_TEXTURES] = "export-textures",
        [CLV_WARN_EXPORT_MATERIALS] = "export-materials",
        [CLV_WARN_EXPORT_GEOMETRY] = "export-geometry",
        [CLV_WARN_STRAYS] = "strays",
        [CLV_WARN_EMPTY_PICTURE] = "empty-picture",
        [CLV_WARN_LEAK] = "leak",
    };
    return (size_t)warning < CLV_COUNT_OF(names) ? names[warning] : NULL;
}

clv_warning clv_scene_warning(const clv_scene *scene, uint32_t id)
{
    return id < scene->warnings.count ? (clv_warning)scene->warnings.items[id].warning
                                      : CLV_WARN_NONE;
}

static bool note(clv_scene *scene, clv_kind kind, clv_warning warning, const char *text,
                 clv_error *error)
{
    if (!text[0] || clv_scene_find(scene, kind, text) != CLV_NONE)
        return true;
    clv_notes *notes = kind == CLV_FILES ? &scene->files : &scene->warnings;
    if (!clv_array_reserve(scene->context, notes, notes->count + 1))
        return clv_fail_memory(error);
    if (!clv_scene_keep_name(scene, kind, (uint32_t)notes->count, &text, error))
        return false;
    notes->items[notes->count++] = (clv_note){text, (int)warning};
    return true;
}

bool clv_scene_warn(clv_scene *scene, clv_error *error, clv_warning warning, const char *format,
                    ...)
{
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    clv_text_clean(text);
    return note(scene, CLV_WARNINGS, warning, text, error);
}

bool clv_scene_note_file(clv_scene *scene, const char *path, clv_error *error)
{
    return note(scene, CLV_FILES, CLV_WARN_NONE, path, error);
}
