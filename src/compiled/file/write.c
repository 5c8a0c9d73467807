// clv_scene_save(). A length comes before what it measures and the writer cannot seek, so the file
// and each section are first written to nowhere, to count their bytes.
#include "base/stream.h"
#include "compiled/file/format.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct output {
    const clv_scene *scene;
    const clv_compiled *compiled;
    uint32_t *node_numbers; // By id: the node's place in input order.
    clv_stream *stream;     // NULL while counting.
    uint64_t size;
} output;

// Passes bytes on to the caller's writer, and sums them.
typedef struct summing_writer {
    XXH3_state_t state;
    clv_writer next;
} summing_writer;

// Writes the section for the thing with this id.
typedef void section_writer(output *out, uint32_t id);

static void put(output *out, const void *bytes, size_t size)
{
    out->size += size;
    if (out->stream && size)
        clv_stream_bytes(out->stream, bytes, size);
}

static void put_u32(output *out, uint32_t value)
{
    put(out, &value, sizeof value);
}

static void put_u64(output *out, uint64_t value)
{
    put(out, &value, sizeof value);
}

static void put_text(output *out, const char *text)
{
    text = text ? text : "";
    put(out, text, strlen(text) + 1);
}

static void put_fields(output *out, const clv_field *field, const void *record)
{
    for (; field->kind != CLV_FIELD_END; field++) {
        const void *member = (const char *)record + field->offset;
        if (field->kind == CLV_FIELD_TEXT)
            put_text(out, *(const char *const *)member);
        else
            put(out, member, field->size);
    }
}

static void put_section(output *out, const char *tag, section_writer *write, uint32_t id)
{
    output count = *out;
    count.stream = NULL;
    count.size = 0;
    write(&count, id);
    put(out, tag, CLV_TAG_BYTES);
    put_u64(out, count.size);
    if (out->stream)
        write(out, id);
    else
        out->size += count.size;
}

static void put_sections(output *out, const char *tag, section_writer *write, size_t count)
{
    for (uint32_t id = 0; id < count; id++)
        put_section(out, tag, write, id);
}

static void write_layer(output *out, uint32_t id)
{
    put_fields(out, clv_layer_fields, &out->scene->layers.items[id]);
}

static void write_texture(output *out, uint32_t id)
{
    const clv_scene_texture *named = &out->scene->textures.items[id];
    clv_mip_level top = named->texture ? named->texture->levels[0] : (clv_mip_level){0};
    put_text(out, named->name);
    put_u32(out, (uint32_t)top.width);
    put_u32(out, (uint32_t)top.height);
    if (named->texture)
        put(out, named->texture->texels, sizeof(uint32_t) * top.width * top.height);
}

static void write_material(output *out, uint32_t id)
{
    put_fields(out, clv_material_fields, &out->scene->materials.items[id]);
}

static void write_mesh(output *out, uint32_t id)
{
    const clv_mesh *mesh = out->scene->meshes.items[id];
    const clv_geometry *geometry = &mesh->geometry;
    size_t vertices = geometry->vertex_count;
    put_fields(out, clv_mesh_fields, mesh);
    put_u32(out, (geometry->uvs[0] ? CLV_HAS_UVS : 0) |
                     (geometry->uvs[1] ? CLV_HAS_SECOND_UVS : 0) |
                     (geometry->colors ? CLV_HAS_COLORS : 0));
    put(out, geometry->positions, vertices * sizeof(clv_vec3f));
    for (int set = 0; set < 2; set++)
        put(out, geometry->uvs[set], geometry->uvs[set] ? vertices * sizeof(clv_uv) : 0);
    put(out, geometry->colors, geometry->colors ? vertices * sizeof(uint32_t) : 0);
    if (mesh->topology != CLV_POLYGONS) {
        put(out, mesh->corners, clv_mesh_corner_count(mesh) * sizeof(uint32_t));
        return;
    }
    put(out, geometry->normals, vertices * sizeof(clv_vec3f));
    for (uint32_t i = 0; i < mesh->primitive_count; i++)
        put(out, geometry->triangles[i].corners, sizeof geometry->triangles->corners);
    put(out, mesh->input_edges, mesh->primitive_count);
}

static void write_node(output *out, uint32_t id)
{
    const clv_scene_node *node = &out->scene->nodes.items[id];
    put_u32(out, id == CLV_ROOT ? CLV_NONE : out->node_numbers[node->parent]);
    put_fields(out, clv_node_fields, &node->def);
    uint32_t tracks = 0;
    for (int slot = 0; node->tracks && slot < CLV_TRACK_SLOTS; slot++)
        tracks += node->tracks[slot].key_count > 0;
    put_u32(out, tracks);
    for (int slot = 0; node->tracks && slot < CLV_TRACK_SLOTS; slot++) {
        const clv_track *track = &node->tracks[slot];
        if (!track->key_count)
            continue;
        put_fields(out, clv_track_fields, track);
        put(out, track->times, track->key_count * sizeof(double));
        put(out, track->values, clv_track_value_count(track) * sizeof(double));
    }
}

static void write_light(output *out, uint32_t id)
{
    clv_light light = out->scene->lights.items[id];
    light.node = out->node_numbers[light.node];
    put_fields(out, clv_light_fields, &light);
}

static void write_camera(output *out, uint32_t id)
{
    clv_camera camera = out->scene->cameras.items[id];
    camera.node = out->node_numbers[camera.node];
    put_fields(out, clv_camera_fields, &camera);
}

static void write_level(output *out, uint32_t id)
{
    const clv_level *level = &out->scene->levels.items[id];
    put_fields(out, clv_level_fields, level);
    put(out, level->lights, level->light_count * sizeof *level->lights);
    put(out, level->surfaces, level->surface_count * sizeof *level->surfaces);
}

static void write_settings(output *out, uint32_t id)
{
    (void)id;
    put_fields(out, clv_settings_fields, &out->scene->settings);
    put_u64(out, out->scene->brush_count);
    if (out->scene->settings.has_background && clv_is_white(out->scene->settings.background))
        put(out, &(uint8_t){1}, 1);
}

// A merged mesh is written with the first group that has it, whose nodes tell the ids of its
// meshes.
static void write_tree(output *out, uint32_t group_index)
{
    const clv_compile_group *group = &out->compiled->groups.items[group_index];
    const clv_merged_mesh *merged = group->merged;
    put_u32(out, merged->part_count);
    for (uint32_t i = 0; i < merged->part_count; i++) {
        clv_node_id node = out->compiled->part_nodes.items[group->first_part_node + i];
        put_u32(out, out->scene->nodes.items[node].def.mesh);
        put(out, &merged->sources[i].to_container, sizeof(clv_affine));
    }
    const clv_tree *tree = &group->bsp->tree;
    put_u64(out, out->stream ? clv_merged_mesh_fingerprint(merged) : 0);
    put_fields(out, clv_tree_fields, tree);
    put(out, tree->nodes, tree->node_count * sizeof *tree->nodes);
    put(out, tree->planes, tree->plane_count * sizeof *tree->planes);
    put(out, tree->fragments, tree->fragment_count * sizeof *tree->fragments);
    put(out, tree->cuts, tree->cut_count * sizeof *tree->cuts);
    put_u32(out, !tree->has_one_tolerance);
}

// In an order in which nearly all refers only to what came before.
static void put_scene(output *out)
{
    const clv_scene *scene = out->scene;
    put_sections(out, "LAYR", write_layer, scene->layers.count);
    put_sections(out, "TEXR", write_texture, scene->textures.count);
    put_sections(out, "MATL", write_material, scene->materials.count);
    put_sections(out, "MESH", write_mesh, scene->meshes.count);
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE; id = clv_node_next(scene, id, CLV_ROOT, true))
        put_section(out, "NODE", write_node, id);
    put_sections(out, "LITE", write_light, scene->lights.count);
    put_sections(out, "CAMR", write_camera, scene->cameras.count);
    put_sections(out, "LEVL", write_level, scene->levels.count);
    put_sections(out, "SETS", write_settings, 1);
    for (uint32_t i = 0, seen = 0; seen < out->compiled->meshes.count; i++) {
        const clv_merged_mesh *merged = out->compiled->groups.items[i].merged;
        bool is_new = merged == out->compiled->meshes.items[seen].merged;
        seen += is_new;
        if (is_new && out->compiled->groups.items[i].bsp)
            put_section(out, "TREE", write_tree, i);
    }
}

static bool write_and_sum(void *user, const void *bytes, size_t count, clv_error *error)
{
    summing_writer *self = user;
    XXH3_64bits_update(&self->state, bytes, count);
    return self->next.write(self->next.user, bytes, count, error);
}

static bool put_file(output out, clv_writer writer, clv_error *error)
{
    put_scene(&out);
    uint64_t size = CLV_HEADER_BYTES + out.size + CLV_CHECKSUM_BYTES;
    summing_writer summing = {.next = writer};
    XXH3_64bits_reset(&summing.state);
    clv_stream stream;
    clv_stream_open(&stream, (clv_writer){writer.write ? write_and_sum : NULL, &summing});
    out.stream = &stream;
    put(&out, CLV_FILE_MAGIC, CLV_MAGIC_BYTES);
    put_u32(&out, CLV_FILE_VERSION);
    put_u64(&out, size);
    put_scene(&out);
    if (!clv_stream_finish(&stream, error))
        return false;
    clv_stream_open(&stream, writer);
    put_u64(&out, XXH3_64bits_digest(&summing.state));
    return clv_stream_finish(&stream, error);
}

bool clv_scene_save(const clv_scene *scene, clv_writer writer, clv_error *error)
{
    output out = {.scene = scene, .compiled = clv_require_compiled(scene, error)};
    if (!out.compiled)
        return false;
    out.node_numbers = clv_alloc(scene->context, scene->nodes.count, sizeof *out.node_numbers);
    if (!out.node_numbers)
        return clv_fail_memory(error);
    uint32_t number = 0;
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE; id = clv_node_next(scene, id, CLV_ROOT, true))
        out.node_numbers[id] = number++;
    bool ok = put_file(out, writer, error);
    clv_free(scene->context, out.node_numbers);
    return ok;
}
