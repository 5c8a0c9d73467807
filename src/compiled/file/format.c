// A later version may add fields at the end of a list, and must change none that is here.
#include "compiled/file/format.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { TRIANGLES_A_BLOCK = 128 };

#define FIELD(kind, type, member)                                                                  \
    {                                                                                              \
        kind, offsetof(type, member), sizeof((type *)0)->member                                    \
    }
#define NUMBERS(type, member) FIELD(CLV_FIELD_NUMBERS, type, member)
#define FLAG(type, member) FIELD(CLV_FIELD_FLAG, type, member)
#define TEXT(type, member) FIELD(CLV_FIELD_TEXT, type, member)

// These are stored whole, so a change to one needs a new version of the file.
_Static_assert(sizeof(clv_sampler) == 20 && sizeof(clv_sort) == 4 && sizeof(int) == 4 &&
                   sizeof(clv_level_light) == 64 && sizeof(clv_level_surface) == 28 &&
                   sizeof(clv_tree_node) == 16 && sizeof(clv_fragment) == 8,
               "the layout of a .clv file has changed");

const clv_field clv_settings_fields[] = {
    NUMBERS(clv_settings, up),           NUMBERS(clv_settings, background),
    NUMBERS(clv_settings, start_camera), FLAG(clv_settings, use_cameras),
    FLAG(clv_settings, is_level),        {CLV_FIELD_END, 0, 0},
};

const clv_field clv_layer_fields[] = {
    TEXT(clv_layer, name),
    NUMBERS(clv_layer, opaque.order),
    NUMBERS(clv_layer, opaque.sort),
    NUMBERS(clv_layer, transparent.order),
    NUMBERS(clv_layer, transparent.sort),
    {CLV_FIELD_END, 0, 0},
};

const clv_field clv_material_fields[] = {
    TEXT(clv_material, name),
    NUMBERS(clv_material, color),
    NUMBERS(clv_material, emissive),
    NUMBERS(clv_material, texture),
    NUMBERS(clv_material, emissive_texture),
    NUMBERS(clv_material, lightmap),
    NUMBERS(clv_material, alpha),
    NUMBERS(clv_material, cutoff),
    NUMBERS(clv_material, blend),
    NUMBERS(clv_material, roughness),
    NUMBERS(clv_material, back),
    NUMBERS(clv_material, depth_write),
    FLAG(clv_material, depth_test),
    FLAG(clv_material, double_sided),
    FLAG(clv_material, unlit),
    {CLV_FIELD_END, 0, 0},
};

const clv_field clv_mesh_fields[] = {
    TEXT(clv_mesh, name),
    NUMBERS(clv_mesh, topology),
    NUMBERS(clv_mesh, origin),
    NUMBERS(clv_mesh, geometry.vertex_count),
    NUMBERS(clv_mesh, primitive_count),
    FLAG(clv_mesh, close_junctions),
    {CLV_FIELD_END, 0, 0},
};

const clv_field clv_node_fields[] = {
    TEXT(clv_node, name),        NUMBERS(clv_node, transform), NUMBERS(clv_node, mesh),
    NUMBERS(clv_node, material), NUMBERS(clv_node, layers),    NUMBERS(clv_node, bucket),
    NUMBERS(clv_node, order),    NUMBERS(clv_node, width),     NUMBERS(clv_node, sprite_size),
    FLAG(clv_node, visible),     FLAG(clv_node, container),    FLAG(clv_node, follow_eye),
    FLAG(clv_node, screen),      FLAG(clv_node, group),        FLAG(clv_node, no_sort),
    FLAG(clv_node, is_file),     FLAG(clv_node, passable),     {CLV_FIELD_END, 0, 0},
};

const clv_field clv_track_fields[] = {
    NUMBERS(clv_track, channel),
    NUMBERS(clv_track, interpolation),
    NUMBERS(clv_track, key_count),
    {CLV_FIELD_END, 0, 0},
};

const clv_field clv_light_fields[] = {
    TEXT(clv_light, name),        NUMBERS(clv_light, type),        NUMBERS(clv_light, node),
    NUMBERS(clv_light, position), NUMBERS(clv_light, direction),   NUMBERS(clv_light, layers),
    NUMBERS(clv_light, color),    NUMBERS(clv_light, intensity),   NUMBERS(clv_light, range),
    NUMBERS(clv_light, angle),    NUMBERS(clv_light, inner_angle), FLAG(clv_light, inverse_square),
    {CLV_FIELD_END, 0, 0},
};

const clv_field clv_camera_fields[] = {
    TEXT(clv_camera, name),
    NUMBERS(clv_camera, eye),
    NUMBERS(clv_camera, target),
    NUMBERS(clv_camera, up),
    NUMBERS(clv_camera, fov),
    NUMBERS(clv_camera, ortho),
    NUMBERS(clv_camera, near_distance),
    NUMBERS(clv_camera, viewport),
    NUMBERS(clv_camera, layers),
    TEXT(clv_camera, texture),
    NUMBERS(clv_camera, texture_width),
    NUMBERS(clv_camera, texture_height),
    NUMBERS(clv_camera, node),
    NUMBERS(clv_camera, priority),
    NUMBERS(clv_camera, background),
    FLAG(clv_camera, has_background),
    FLAG(clv_camera, standby),
    {CLV_FIELD_END, 0, 0},
};

const clv_field clv_level_fields[] = {
    NUMBERS(clv_level, lightmap),      NUMBERS(clv_level, width),  NUMBERS(clv_level, height),
    NUMBERS(clv_level, skylight),      NUMBERS(clv_level, bounce), NUMBERS(clv_level, dirt),
    NUMBERS(clv_level, scale),         NUMBERS(clv_level, gamma),  NUMBERS(clv_level, light_count),
    NUMBERS(clv_level, surface_count), {CLV_FIELD_END, 0, 0},
};

const clv_field clv_tree_fields[] = {
    NUMBERS(clv_tree, node_count),
    NUMBERS(clv_tree, plane_count),
    NUMBERS(clv_tree, fragment_count),
    NUMBERS(clv_tree, cut_count),
    {CLV_FIELD_END, 0, 0},
};

uint64_t clv_merged_mesh_fingerprint(const clv_merged_mesh *merged)
{
    const clv_geometry *geometry = &merged->geometry;
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    for (uint32_t i = 0; i < geometry->triangle_count;) {
        clv_vec3f corners[3 * TRIANGLES_A_BLOCK];
        size_t count = 0;
        for (; i < geometry->triangle_count && count < CLV_COUNT_OF(corners); i++)
            for (int k = 0; k < 3; k++)
                corners[count++] = geometry->positions[geometry->triangles[i].corners[k]];
        XXH3_64bits_update(&state, corners, count * sizeof *corners);
    }
    return XXH3_64bits_digest(&state);
}
