// The defaults of every public struct, and the checks that let the structs grow: see base.h.
//
// A new field goes at the end of its struct, and gets a value in the struct's DEFAULTS unless 0 is
// its default. Older programs own the `padding` that a release had, so the field goes after that.
#include "base/material_tables.h"

#include <cleave/cleave.h>
#include <math.h>

#define END_OF(type, field) (offsetof(type, field) + sizeof((type *)0)->field)

// A new field could hide in padding at the end, where it would leave the size as it was. So that
// padding is spelled out, for 64-bit machines, and is never used.
#define CAN_GROW(type, last)                                                                       \
    _Static_assert(sizeof(void *) != 8 || END_OF(type, last) == sizeof(type),                      \
                   #type " must end with " #last ": name its last field, or add padding")

// Defines `type`_init(), given the values that are not 0.
#define DEFAULTS(type, last, ...)                                                                  \
    CAN_GROW(type, last);                                                                          \
    type *type##_init(type *out, size_t size)                                                      \
    {                                                                                              \
        static const type values = {.struct_size = sizeof(type), __VA_ARGS__};                     \
        return fill(out, size, &values, sizeof values);                                            \
    }

// Defines the function `type`_default(). Its caller reserves the room for the result, and may be as
// old as the soname. So it returns a type that stops at what was then the `last` field, and takes
// its name from the assembler, since C has the name down for the whole struct.
#define BY_VALUE(type, last, ...)                                                                  \
    _Static_assert(__builtin_strcmp(CLV_VERSION, "0.2.0") != 0 || sizeof(void *) != 8 ||           \
                       END_OF(type, last) == sizeof(type),                                         \
                   #type                                                                           \
                   " has grown: name its last field, or if 0.2.0 is out, raise CLV_VERSION");      \
    typedef struct {                                                                               \
        _Alignas(type) char bytes[END_OF(type, last)];                                             \
    } type##_first;                                                                                \
    CLV_API type##_first type##_by_value(void) __asm__(#type "_default");                          \
    type##_first type##_by_value(void)                                                             \
    {                                                                                              \
        type whole;                                                                                \
        type##_first first;                                                                        \
        memcpy(&first, type##_init(&whole, sizeof first, ##__VA_ARGS__), sizeof first);            \
        return first;                                                                              \
    }

#define WHITE 1, 1, 1, 1
enum { CREASE_ANGLE = 40 };

static void *fill(void *out, size_t size, const void *values, size_t known)
{
    memset(out, 0, size);
    memcpy(out, values, size < known ? size : known);
    if (size >= sizeof size)
        memcpy(out, &size, sizeof size);
    return out;
}

DEFAULTS(clv_context_def, padding, )

DEFAULTS(clv_settings, zoom, .azimuth = NAN, .elevation = NAN, .zoom = 1, .up = {0, 1, 0},
         .background = {WHITE}, .start_camera = CLV_NONE, .environment_intensity = 1)

#define NUMBER(member, tag, value, ...) .member = value,
#define COLOR(member, tag, grey, ...) .member = {grey, grey, grey, 1},
#define SAMPLER(slot, member, tag) .member.texture = CLV_NONE,
#define TEXTURE_REF(slot, member, tag) .member = {{.texture = CLV_NONE}, {{1, 0, 0}, {0, 1, 0}}},
DEFAULTS(clv_material, padding, .color = {WHITE}, .cutoff = 0.5F, .back = CLV_NONE,
         .depth_test = true, .double_sided = true, .edges = CLV_EDGES_AUTO,
         CLV_MATERIAL_NUMBERS(NUMBER) CLV_MATERIAL_COLORS(COLOR) CLV_COLOR_SLOTS(SAMPLER)
             CLV_DETAIL_SLOTS(TEXTURE_REF))

DEFAULTS(clv_mesh_def, target_count, .crease_angle = CREASE_ANGLE)

DEFAULTS(clv_node, padding, .transform.m = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}},
         .mesh = CLV_NONE, .material = CLV_NONE, .bucket = -1, .width = 1, .sprite_size = {1, 1},
         .visible = true)

DEFAULTS(clv_track, padding, .clip = CLV_NONE)

DEFAULTS(clv_skin, padding, )

DEFAULTS(clv_clip, padding, )

DEFAULTS(clv_playback, padding, .speed = 1, .clip = CLV_AUTOPLAY)

DEFAULTS(clv_light, padding, .type = CLV_DIRECTIONAL, .direction = {0, -1, 0},
         .layers = CLV_ALL_LAYERS, .color = {WHITE}, .intensity = 1, .angle = 45, .inner_angle = -1)

DEFAULTS(clv_camera, intrinsics, .eye = {0, 0, 1}, .fov = 45, .viewport = {0, 0, 1, 1},
         .layers = CLV_ALL_LAYERS, .texture_width = 256, .texture_height = 256)

DEFAULTS(clv_framing, zoom, .aspect = 16.0 / 9, .azimuth = NAN, .elevation = NAN, .zoom = 1)

DEFAULTS(clv_cutaway, padding, .everywhere = true, .capped = true, .outlined = true)

DEFAULTS(clv_picture_def, quality, .fps = 30)

DEFAULTS(clv_layer, transparent, .opaque = {.order = 20, .sort = CLV_SORT_EXACT},
         .transparent = {.order = 30, .sort = CLV_SORT_EXACT})

DEFAULTS(clv_load_def, padding, .crease_angle = CREASE_ANGLE)

DEFAULTS(clv_compile_def, pixels, .max_growth = 8, .sort = CLV_SORT_EXACT)

DEFAULTS(clv_info, tree_bytes, )

DEFAULTS(clv_ray, padding, .layers = CLV_ALL_LAYERS)

DEFAULTS(clv_hit, padding, .node = CLV_NONE, .material = CLV_NONE)

DEFAULTS(clv_stats, padding, )

DEFAULTS(clv_buffers, normal, )

DEFAULTS(clv_export_def, page_height, )

DEFAULTS(clv_sorted_def, max_growth, .layers = CLV_ALL_LAYERS, .max_growth = 128)

DEFAULTS(clv_difference, padding, )

CAN_GROW(clv_immediate, layers);
CAN_GROW(clv_view, padding);
clv_view *clv_view_init(clv_view *view, size_t size, size_t immediate_size)
{
    const clv_view values = {
        .width = 1280,
        .height = 720,
        .samples = 4,
        .opacity = -1,
        .layers = CLV_ALL_LAYERS,
        .fragment_limit = -1,
        .outline = {.color = {0, 0, 0, 1}, .width = 1, .crease_angle = CREASE_ANGLE},
        .immediate_size = immediate_size,
        .exposure = 1,
        .pixel_scale = 1};
    return fill(view, size, &values, sizeof values);
}

// The last fields of version 0.2.0, the first with this soname.
BY_VALUE(clv_context_def, padding)
BY_VALUE(clv_settings, zoom)
BY_VALUE(clv_material, padding)
BY_VALUE(clv_mesh_def, target_count)
BY_VALUE(clv_node, padding)
BY_VALUE(clv_track, padding)
BY_VALUE(clv_skin, padding)
BY_VALUE(clv_clip, padding)
BY_VALUE(clv_playback, padding)
BY_VALUE(clv_light, padding)
BY_VALUE(clv_camera, intrinsics)
BY_VALUE(clv_framing, zoom)
BY_VALUE(clv_cutaway, padding)
BY_VALUE(clv_picture_def, quality)
BY_VALUE(clv_layer, transparent)
BY_VALUE(clv_load_def, padding)
BY_VALUE(clv_compile_def, pixels)
BY_VALUE(clv_info, tree_bytes)
BY_VALUE(clv_ray, padding)
BY_VALUE(clv_hit, padding)
BY_VALUE(clv_stats, padding)
BY_VALUE(clv_buffers, normal)
BY_VALUE(clv_export_def, page_height)
BY_VALUE(clv_sorted_def, max_growth)
BY_VALUE(clv_difference, padding)
BY_VALUE(clv_view, padding, END_OF(clv_immediate, layers))
