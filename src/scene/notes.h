// Adding to a scene's warnings, and to the list of the files that it was made from.
#ifndef CLV_SCENE_NOTES_H
#define CLV_SCENE_NOTES_H

#include "base/error.h"

#include <cleave/warnings.h>

// These are false only when memory runs out. A repeated warning or path is kept once.
bool clv_scene_warn(clv_scene *scene, clv_error *error, clv_warning warning, const char *format,
                    ...) CLV_PRINTF(4);
bool clv_scene_note_file(clv_scene *scene, const char *path, clv_error *error);

#endif
