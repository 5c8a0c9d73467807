/// The kinds of warning. A warning's text may be reworded, but its code and name never change.
#ifndef CLEAVE_WARNINGS_H
#define CLEAVE_WARNINGS_H

#include <cleave/scene.h>

/// docs/warnings.md says what each means.
typedef enum clv_warning {
    CLV_WARN_NONE,
    CLV_WARN_MISSING_TEXTURE,
    CLV_WARN_BAD_TEXTURE,
    CLV_WARN_MISSING_MATERIAL,
    CLV_WARN_MISSING_FILE,
    CLV_WARN_MISSING_ATTRIBUTE,
    CLV_WARN_UNSUPPORTED_EXTENSION,
    CLV_WARN_UNSUPPORTED_FEATURE,
    CLV_WARN_UNSUPPORTED_ANIMATION,
    CLV_WARN_BAD_VALUE,
    CLV_WARN_BAD_GEOMETRY,
    CLV_WARN_BAD_CAMERA,
    CLV_WARN_BAD_LIGHT,
    CLV_WARN_ZERO_OPACITY,
    CLV_WARN_EXTRA_DATA,
    CLV_WARN_MISSING_END,
    CLV_WARN_UNKNOWN_KEY,
    CLV_WARN_UNKNOWN_NAME,
    CLV_WARN_NO_EFFECT,
    CLV_WARN_TOO_MANY_WARNINGS,
    CLV_WARN_HEAVY_OVERLAP,
    CLV_WARN_EXPORT_TEXTURES,
    CLV_WARN_EXPORT_MATERIALS,
    CLV_WARN_EXPORT_GEOMETRY,
    CLV_WARN_STRAYS,
    CLV_WARN_EMPTY_PICTURE,
    CLV_WARN_LEAK,
} clv_warning;

/// A name such as "missing-texture": "" for CLV_WARN_NONE, NULL past the last. A static string.
CLV_API const char *clv_warning_name(clv_warning warning);

/// The kind of one of the scene's CLV_WARNINGS, or CLV_WARN_NONE for a bad id.
CLV_API clv_warning clv_scene_warning(const clv_scene *scene, uint32_t id);

#endif
