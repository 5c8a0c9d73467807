// The JSON is printed as it goes. A model may have a hundred thousand primitives, and a document
// in memory would be many times the size of the file, outside the caller's allocator.
#include "export/mesh/gltf.h"

#include "base/maths.h"
#include "export/mesh/gltf_materials.h"

#include <stdio.h>

// OpenGL's numbers, as glTF uses them.
enum { UNSIGNED_INT = 5125, FLOAT = 5126, ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };

static const char *comma_unless_first(size_t index)
{
    return index ? "," : "";
}

uint32_t clv_gltf_width(const clv_model *model, clv_gltf_attribute attribute)
{
    const clv_vertices *vertices = &model->mesh->vertices;
    // A texture needs its set of uvs to exist, and the second set needs the first.
    bool has_uvs = vertices->uvs || vertices->second_uvs || model->textures.keys.count;
    const uint32_t widths[] = {3,
                               3,
                               has_uvs ? 2 : 0,
                               vertices->second_uvs ? 2 : 0,
                               vertices->colors ? 4 : 0,
                               vertices->tangents ? 4 : 0};
    return widths[attribute];
}

static uint32_t count_attributes(const clv_model *model)
{
    uint32_t count = 0;
    for (int attribute = 0; attribute < CLV_GLTF_ATTRIBUTES; attribute++)
        count += clv_gltf_width(model, attribute) > 0;
    return count;
}

static void describe_camera(const clv_model *model, clv_stream *out)
{
    const clv_frustum *frustum = &model->frustum;
    double half_height = frustum->height / 2.0 / frustum->scale;
    double aspect = (double)frustum->width / frustum->height;
    const clv_merged_mesh *merged = model->mesh->merged;
    clv_box bounds = clv_box_widen(merged->bounds);
    double reach =
        clv_length(clv_sub(clv_add(merged->origin, clv_box_centre(bounds)), frustum->eye));
    double near = CLV_MAX(frustum->near_distance, 0);
    char far[32] = "";
    if (isfinite(frustum->far_distance))
        snprintf(far, sizeof far, ",\"zfar\":%.9g", frustum->far_distance);
    if (frustum->orthographic)
        clv_stream_printf(out,
                          ",\"cameras\":[{\"name\":\"view\",\"type\":\"orthographic\","
                          "\"orthographic\":{\"xmag\":%.9g,\"ymag\":%.9g,\"znear\":%.9g,"
                          "\"zfar\":%.9g}}]",
                          half_height * aspect, half_height, near,
                          CLV_MIN(frustum->far_distance, near + reach + clv_box_diagonal(bounds)));
    else
        clv_stream_printf(out,
                          ",\"cameras\":[{\"name\":\"view\",\"type\":\"perspective\","
                          "\"perspective\":{\"yfov\":%.9g,\"aspectRatio\":%.9g,\"znear\":%.9g%s}}]",
                          clv_atan2_degrees(half_height, 1) * CLV_PI / 90, aspect, near, far);
}

static void describe_nodes(const clv_model *model, clv_stream *out)
{
    const clv_frustum *frustum = &model->frustum;
    clv_vec3 origin = clv_model_turn(model, model->mesh->vertices.origin);
    clv_stream_printf(out,
                      ",\"scene\":0,\"scenes\":[{\"nodes\":[0,1]}],\"nodes\":[{\"mesh\":0,"
                      "\"translation\":[%.17g,%.17g,%.17g]},{\"name\":\"view\",\"camera\":0,"
                      "\"matrix\":[",
                      origin.x, origin.y, origin.z);
    const clv_vec3 columns[] = {clv_model_turn(model, frustum->right),
                                clv_model_turn(model, frustum->up),
                                clv_model_turn(model, clv_scale(frustum->forward, -1)),
                                clv_model_turn(model, frustum->eye)};
    for (int i = 0; i < 4; i++)
        clv_stream_printf(out, "%s%.17g,%.17g,%.17g,%d", comma_unless_first(i), columns[i].x,
                          columns[i].y, columns[i].z, i == 3);
    clv_stream_text(out, "]}]");
}

// A reader must derive the tangents of a run that lacks some.
static bool has_tangents(const clv_model *model, const clv_model_run *run)
{
    for (uint32_t i = 0; i < run->vertex_count; i++)
        if (model->mesh->geometry.tangents[model->vertices.items[run->first_vertex + i]]
                .handedness == 0)
            return false;
    return true;
}

// Each run has an accessor for each attribute, and then one for its indices.
static void describe_mesh(const clv_model *model, clv_stream *out)
{
    static const char *const names[] = {"POSITION",   "NORMAL",  "TEXCOORD_0",
                                        "TEXCOORD_1", "COLOR_0", "TANGENT"};
    const clv_vertices *vertices = &model->mesh->vertices;
    size_t accessor = 0;
    clv_stream_text(out, ",\"meshes\":[{\"primitives\":[");
    for (size_t i = 0; i < model->runs.count; i++) {
        clv_stream_printf(out, "%s{\"attributes\":{", comma_unless_first(i));
        for (int attribute = 0; attribute < CLV_GLTF_ATTRIBUTES; attribute++)
            if (attribute == CLV_GLTF_TANGENT && vertices->tangents &&
                !has_tangents(model, &model->runs.items[i]))
                accessor++;
            else if (clv_gltf_width(model, attribute))
                clv_stream_printf(out, "%s\"%s\":%zu", comma_unless_first(attribute),
                                  names[attribute], accessor++);
        clv_stream_printf(out, "},\"indices\":%zu,\"material\":%u}", accessor++,
                          model->runs.items[i].material);
    }
    clv_stream_text(out, "]}]");
}

static void describe_bounds(const clv_model *model, const clv_model_run *run, clv_stream *out)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < run->vertex_count; i++) {
        uint32_t vertex = model->vertices.items[run->first_vertex + i];
        clv_vec3 at = clv_model_turn(model, clv_widen(model->mesh->geometry.positions[vertex]));
        box = clv_box_include(box, clv_widen(clv_narrow(at)));
    }
    clv_stream_printf(out, ",\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]", box.min.x,
                      box.min.y, box.min.z, box.max.x, box.max.y, box.max.z);
}

static void describe_accessors(const clv_model *model, const clv_model_run *run, clv_stream *out)
{
    uint32_t view = 0;
    for (int attribute = 0; attribute < CLV_GLTF_ATTRIBUTES; attribute++) {
        uint32_t width = clv_gltf_width(model, attribute);
        if (!width)
            continue;
        clv_stream_printf(out,
                          "{\"bufferView\":%u,\"byteOffset\":%zu,\"componentType\":%d,"
                          "\"count\":%u,\"type\":\"VEC%u\"",
                          view++, sizeof(float) * width * run->first_vertex, FLOAT,
                          run->vertex_count, width);
        if (attribute == CLV_GLTF_POSITION)
            describe_bounds(model, run, out);
        clv_stream_text(out, "},");
    }
    clv_stream_printf(out,
                      "{\"bufferView\":%u,\"byteOffset\":%zu,\"componentType\":%d,\"count\":%u,"
                      "\"type\":\"SCALAR\"}",
                      view, sizeof(uint32_t) * run->first_index, UNSIGNED_INT, run->index_count);
}

static void describe_views(const clv_model *model, const size_t *view_bytes, size_t view_count,
                           clv_stream *out)
{
    size_t offset = 0, attribute_count = count_attributes(model);
    clv_stream_text(out, ",\"bufferViews\":[");
    for (size_t i = 0; i < view_count; i++) {
        clv_stream_printf(out, "%s{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu",
                          comma_unless_first(i), offset, view_bytes[i]);
        if (i < attribute_count)
            clv_stream_printf(out, ",\"byteStride\":%zu", view_bytes[i] / model->vertices.count);
        if (i <= attribute_count)
            clv_stream_printf(out, ",\"target\":%d",
                              i < attribute_count ? ARRAY_BUFFER : ELEMENT_ARRAY_BUFFER);
        clv_stream_text(out, "}");
        offset += clv_gltf_padded(view_bytes[i]);
    }
    clv_stream_printf(out, "],\"buffers\":[{\"byteLength\":%zu}]", offset);
}

static void describe_images(const clv_model *model, clv_stream *out)
{
    clv_stream_text(out, ",\"images\":[");
    for (size_t i = 0; i < model->textures.keys.count; i++)
        clv_stream_printf(out, "%s{\"bufferView\":%zu,\"mimeType\":\"image/png\"}",
                          comma_unless_first(i), count_attributes(model) + 1 + i);
    clv_stream_text(out, "]");
}

void clv_gltf_describe(const clv_model *model, const size_t *view_bytes, size_t view_count,
                       clv_stream *out)
{
    clv_stream_text(out, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"cleave\"}");
    describe_nodes(model, out);
    describe_camera(model, out);
    clv_gltf_describe_materials(model, out);
    if (model->textures.keys.count)
        describe_images(model, out);
    describe_mesh(model, out);
    clv_stream_text(out, ",\"accessors\":[");
    for (size_t i = 0; i < model->runs.count; i++) {
        clv_stream_text(out, comma_unless_first(i));
        describe_accessors(model, &model->runs.items[i], out);
    }
    clv_stream_text(out, "]");
    describe_views(model, view_bytes, view_count, out);
    clv_stream_text(out, "}");
}
