// The cameras, spot lights and hidden objects of a 3DS file.
#include "base/maths.h"
#include "import/assimp/chunk.h"
#include "import/assimp/supplement.h"

#include <stdio.h>

enum {
    STUDIO_MAIN = 0x4D4D,
    STUDIO_EDITOR = 0x3D3D,
    STUDIO_OBJECT = 0x4000,
    STUDIO_HIDDEN = 0x4010,
    STUDIO_MESH = 0x4100,
    STUDIO_LIGHT = 0x4600,
    STUDIO_SPOT = 0x4610,
    STUDIO_CAMERA = 0x4700,
};

typedef struct studio_reader {
    clv_load *load;
    clv_assimp_model *model;
    clv_names hidden; // Of meshes.
    size_t cameras_read, lights_read, meshes_read;
} studio_reader;

static bool hide(studio_reader *r, const char *name)
{
    return clv_names_set(r->load->context, &r->hidden, (uint32_t)r->hidden.entries.count, name) ||
           clv_fail_memory(r->load->error);
}

// Moves past the next chunk of a type. Its size counts its header.
static bool take_studio_chunk(clv_bytes *rest, int type, clv_bytes *body)
{
    while (rest->size >= 6) {
        size_t size = CLV_MAX((size_t)clv_chunk_number(*rest, 2, CLV_UINT32, false), 6);
        bool matches = clv_chunk_number(*rest, 0, CLV_UINT16, false) == type;
        *body = clv_chunk_skip((clv_bytes){rest->bytes, CLV_MIN(size, rest->size)}, 6);
        *rest = clv_chunk_skip(*rest, size);
        if (matches)
            return true;
    }
    return false;
}

// It has a position, a target, a bank in degrees and a lens. 3D Studio takes 2400 over the lens as
// the degrees across a picture of 4:3.
static void read_studio_camera(clv_bytes chunk, clv_wire_camera *camera)
{
    camera->position = clv_chunk_vector(chunk, 0, false);
    camera->look_at = clv_sub(clv_chunk_vector(chunk, 12, false), camera->position);
    clv_vec3 ahead = clv_normalize(camera->look_at);
    clv_vec3 right = clv_normalize(clv_cross(ahead, (clv_vec3){0, 0, 1}));
    right = clv_length(right) > 0 ? right : (clv_vec3){1, 0, 0};
    double bank = clv_clamp(clv_chunk_number(chunk, 24, CLV_FLOAT32, false), -1e6, 1e6);
    double lens = clv_chunk_number(chunk, 28, CLV_FLOAT32, false);
    camera->up = clv_sub(clv_scale(clv_cross(right, ahead), clv_cos_degrees(bank)),
                         clv_scale(right, clv_sin_degrees(bank)));
    camera->horizontal_fov = (lens > 0 ? 2400 / lens : 45) * CLV_PI / 180;
    camera->aspect = 4.0 / 3;
}

static void read_studio_light(clv_bytes chunk, clv_wire_light *light)
{
    clv_bytes rest = clv_chunk_skip(chunk, 12), spot;
    if (!take_studio_chunk(&rest, STUDIO_SPOT, &spot))
        return;
    light->direction = clv_sub(clv_chunk_vector(spot, 0, false), light->position);
    light->outer_cone = clv_chunk_number(spot, 16, CLV_FLOAT32, false) * CLV_PI / 180;
}

// Assimp lists cameras and lights in the file's order, and names a mesh by its place in that. The
// records are the library's own copy.
static bool read_studio_object(studio_reader *r, clv_bytes object)
{
    clv_chunk_string(&object, false);
    clv_bytes rest = object, chunk;
    if (take_studio_chunk(&rest, STUDIO_CAMERA, &chunk) &&
        r->cameras_read < r->model->cameras.count)
        read_studio_camera(chunk, (void *)r->model->cameras.items[r->cameras_read++].body);
    rest = object;
    if (take_studio_chunk(&rest, STUDIO_LIGHT, &chunk) && r->lights_read < r->model->lights.count)
        read_studio_light(chunk, (void *)r->model->lights.items[r->lights_read++].body);
    rest = object;
    if (!take_studio_chunk(&rest, STUDIO_MESH, &chunk))
        return true;
    char name[32];
    snprintf(name, sizeof name, "%zu", r->meshes_read++);
    return !take_studio_chunk(&object, STUDIO_HIDDEN, &chunk) || hide(r, name);
}

static bool read_studio(studio_reader *r, clv_bytes file)
{
    clv_bytes all, editor, object;
    if (!take_studio_chunk(&file, STUDIO_MAIN, &all) ||
        !take_studio_chunk(&all, STUDIO_EDITOR, &editor))
        return true;
    while (take_studio_chunk(&editor, STUDIO_OBJECT, &object))
        if (!read_studio_object(r, object))
            return false;
    return true;
}

// An object is hidden without its children.
bool clv_supplement_3ds(clv_load *load, clv_bytes file, clv_assimp_model *model)
{
    studio_reader r = {.load = load, .model = model};
    bool ok = read_studio(&r, file);
    model->places_from_root = true;
    for (size_t i = 0; i < model->nodes.count; i++) {
        clv_assimp_node *node = &model->nodes.items[i];
        if (node->mesh_count &&
            clv_names_find(&r.hidden, model->meshes.items[node->meshes[0]].name) != CLV_NONE)
            node->visibility |= CLV_WIRE_HIDDEN;
    }
    clv_names_free(load->context, &r.hidden);
    return ok;
}
