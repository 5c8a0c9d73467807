// clv_scene_save(). A length comes before what it measures and the writer cannot seek, so the file
// and each section are first written to nowhere, to count their bytes.
#include "base/environment.h"
#include "base/hash.h"
#include "base/stream.h"
#include "compiled/file/format.h"
#include "scene/animation/skin.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct file_writer {
    const clv_scene *scene;
    const clv_compiled *compiled;
    uint32_t *node_numbers;                   // By id: the node's place in input order.
    uint32_t *mesh_numbers, *texture_numbers; // By index: the place among those not removed.
    uint32_t *part_meshes;            // The number of the mesh of each of `compiled->part_nodes`.
    clv_level_surface *surfaces;      // Room for those of any level.
    clv_light_options *light_options; // Likewise.
    const clv_section *defaults;      // By kind.
    // By id: the first node that shares its tracks, its skin's matrices and its volumes. CLV_NONE
    // for itself.
    clv_node_id *tracks_like, *skin_like, *volumes_like;
    uint32_t *joint_numbers; // Room for those of any skin.
    clv_stream *stream;      // NULL while counting.
    uint64_t size;
} file_writer;

// Records ----------------------------------------------------------------------------------------

static void put(file_writer *out, const void *bytes, size_t size)
{
    out->size += size;
    if (out->stream)
        clv_stream_bytes(out->stream, bytes, size);
}

static void put_zeros(file_writer *out, size_t size)
{
    for (size_t i = 0; i < size; i++)
        put(out, "", 1);
}

static void put_header(file_writer *out, const char *tag, uint64_t size)
{
    put(out, tag, CLV_TAG_BYTES);
    put(out, &size, sizeof size);
}

static void put_items(file_writer *out, const clv_stored_array *array, size_t size)
{
    if (array->stride == size || !out->stream)
        put(out, array->items, array->count * size);
    else
        for (size_t i = 0; i < array->count; i++)
            put(out, (const char *)array->items + i * array->stride, size);
    put_zeros(out, size);
}

static void put_field(file_writer *out, const clv_field *field, const clv_section *section)
{
    const void *member = (const char *)section + field->offset;
    size_t size = field->size;
    if (field->type == CLV_FIELD_TEXT) {
        member = *(const char *const *)member;
        size = strlen(member) + 1;
    } else if (field->type == CLV_FIELD_ARRAY) {
        size *= ((const clv_stored_array *)member)->count + 1;
    }
    put_header(out, field->tag, size);
    if (field->type == CLV_FIELD_ARRAY)
        put_items(out, member, field->size);
    else
        put(out, member, size);
    put_zeros(out, clv_record_padding(size));
}

// A default is left out, so a file asks of its reader only the features that it uses.
static void put_fields(file_writer *out, clv_section_kind kind, const clv_section *section)
{
    for (const clv_field *field = clv_section_tables[kind].fields; field->tag; field++)
        if (!clv_field_is_default(field, section, &out->defaults[kind]))
            put_field(out, field, section);
}

static void put_section(file_writer *out, clv_section_kind kind, const clv_section *section)
{
    file_writer count = {.defaults = out->defaults};
    put_fields(&count, kind, section);
    put_header(out, clv_section_tables[kind].tag, count.size);
    if (out->stream)
        put_fields(out, kind, section);
    else
        out->size += count.size;
}

// Sections ---------------------------------------------------------------------------------------

#define ARRAY_OF(items, count) ((clv_stored_array){items, count, sizeof *(items)})

static uint32_t number_of(const clv_assets *assets, const uint32_t *numbers, uint32_t id)
{
    return id == CLV_NONE ? id : numbers[clv_asset_index(assets, clv_assets_find(assets, id))];
}

static uint32_t mesh_number(const file_writer *out, clv_mesh_id id)
{
    return number_of(&out->scene->meshes, out->mesh_numbers, id);
}

static uint32_t texture_number(const file_writer *out, clv_texture_id id)
{
    return number_of(&out->scene->textures, out->texture_numbers, id);
}

static void put_texture(file_writer *out, clv_texture_id id)
{
    clv_stored_texture stored = {.name = clv_scene_name(out->scene, CLV_TEXTURES, id)};
    const clv_texture *texture = clv_scene_texture(out->scene, id);
    if (texture) {
        stored.size[0] = texture->levels[0].width;
        stored.size[1] = texture->levels[0].height;
        stored.texels = ARRAY_OF(texture->texels, (size_t)stored.size[0] * (size_t)stored.size[1]);
    }
    put_section(out, CLV_SECTION_TEXTURE, &(clv_section){.texture = stored});
}

static void put_effect(file_writer *out, clv_texture_id id, const clv_texture_effect *effect)
{
    uint32_t frames[CLV_MAX_FRAMES], sides[CLV_SKY_SIDES];
    clv_cloud_layer clouds[CLV_MAX_CLOUDS];
    for (uint32_t i = 0; i < effect->frame_count; i++)
        frames[i] = texture_number(out, effect->frames[i]);
    for (uint32_t i = 0; i < effect->side_count; i++)
        sides[i] = texture_number(out, effect->sides[i]);
    for (uint32_t i = 0; i < effect->cloud_count; i++) {
        clouds[i] = effect->clouds[i];
        clouds[i].texture = texture_number(out, clouds[i].texture);
    }
    clv_stored_effect stored = {*effect,
                                texture_number(out, id),
                                ARRAY_OF(frames, effect->frame_count),
                                ARRAY_OF(sides, effect->side_count),
                                ARRAY_OF(clouds, effect->cloud_count),
                                ARRAY_OF(effect->lights, effect->light_count)};
    put_section(out, CLV_SECTION_EFFECT, &(clv_section){.effect = stored});
}

static void put_material(file_writer *out, clv_material material)
{
    for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++) {
        clv_sampler *sampler = clv_material_sampler(&material, slot);
        sampler->texture = texture_number(out, sampler->texture);
    }
    put_section(out, CLV_SECTION_MATERIAL, &(clv_section){.material = material});
}

static clv_stored_deformation store_deformation(const clv_mesh *mesh)
{
    const clv_deformation *own = mesh->deformation;
    if (!own)
        return (clv_stored_deformation){0};
    return (clv_stored_deformation){
        own->influence_count,
        own->target_count,
        ARRAY_OF(own->influences, (size_t)own->influence_count * mesh->geometry.vertex_count),
        ARRAY_OF(own->joints, own->joint_count),
        ARRAY_OF(own->morphs, own->morph_count),
        own->is_flat};
}

static void put_mesh(file_writer *out, const clv_mesh *mesh)
{
    const clv_geometry *geometry = &mesh->geometry;
    clv_stored_mesh stored = {.name = mesh->name,
                              .topology = mesh->topology,
                              .origin = mesh->origin,
                              .close_junctions = mesh->close_junctions,
                              .dynamic = mesh->dynamic,
                              .triangles = ARRAY_OF(geometry->triangles, geometry->triangle_count),
                              .input_edges = ARRAY_OF(mesh->input_edges, geometry->triangle_count)};
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++)
        if (geometry->attributes[attribute])
            stored.attributes[attribute] =
                (clv_stored_array){geometry->attributes[attribute], geometry->vertex_count,
                                   clv_attribute_size(attribute)};
    if (mesh->topology != CLV_POLYGONS)
        stored.corners = ARRAY_OF(mesh->corners,
                                  mesh->primitive_count * clv_corners_a_primitive(mesh->topology));
    stored.deformation = store_deformation(mesh);
    put_section(out, CLV_SECTION_MESH, &(clv_section){.mesh = stored});
}

static uint32_t number_or_none(const file_writer *out, clv_node_id id)
{
    return id == CLV_NONE ? CLV_NONE : out->node_numbers[id];
}

static void put_animator(file_writer *out, const clv_animator *animator, uint32_t node)
{
    for (size_t i = 0; i < animator->list->clips.count; i++)
        put_section(out, CLV_SECTION_CLIP,
                    &(clv_section){.clip = {animator->list->clips.items[i], node}});
    put_section(out, CLV_SECTION_PLAYING, &(clv_section){.playing = {animator->playing, node}});
}

static void put_tracks(file_writer *out, const clv_motion *motion, uint32_t node, uint32_t like)
{
    if (like != CLV_NONE)
        put_section(out, CLV_SECTION_TRACK,
                    &(clv_section){.track = {clv_track_default(), node, .like = like}});
    for (size_t i = 0; like == CLV_NONE && i < motion->tracks.count; i++) {
        const clv_track *keys = &motion->tracks.items[i]->track;
        clv_stored_track track = {*keys, node, ARRAY_OF(keys->times, keys->key_count),
                                  ARRAY_OF(keys->values, clv_track_value_count(keys)), CLV_NONE};
        put_section(out, CLV_SECTION_TRACK, &(clv_section){.track = track});
    }
}

static void put_node(file_writer *out, clv_node_id id)
{
    const clv_scene_node *node = &out->scene->nodes.items[id];
    clv_stored_node stored = {node->def,
                              id == CLV_ROOT ? 0 : out->node_numbers[node->parent],
                              node->motion || node->animator || node->binds,
                              {{0, 0}}};
    memcpy(stored.probes, node->probes, sizeof stored.probes);
    stored.def.mesh = mesh_number(out, stored.def.mesh);
    put_section(out, CLV_SECTION_NODE, &(clv_section){.node = stored});
    if (node->animator)
        put_animator(out, node->animator, out->node_numbers[id]);
    if (node->motion)
        put_tracks(out, node->motion, out->node_numbers[id],
                   number_or_none(out, out->tracks_like[id]));
}

static void put_skin(file_writer *out, clv_node_id id)
{
    const clv_scene_node *node = &out->scene->nodes.items[id];
    uint32_t count = node->binds->joint_count, like = number_or_none(out, out->skin_like[id]);
    for (uint32_t i = 0; i < count; i++)
        out->joint_numbers[i] = out->node_numbers[node->joints[i]];
    clv_stored_skin stored = {out->node_numbers[id], like, ARRAY_OF(out->joint_numbers, count),
                              ARRAY_OF(node->binds->inverse_binds, like == CLV_NONE ? count : 0)};
    put_section(out, CLV_SECTION_SKIN, &(clv_section){.skin = stored});
}

static void put_volumes(file_writer *out, clv_node_id id)
{
    const clv_volumes_def *def = &out->scene->nodes.items[id].volumes->def;
    clv_stored_volumes stored = {.node = out->node_numbers[id],
                                 .like = number_or_none(out, out->volumes_like[id])};
    if (stored.like == CLV_NONE)
        stored = (clv_stored_volumes){stored.node,
                                      CLV_NONE,
                                      ARRAY_OF(def->nodes, def->node_count),
                                      ARRAY_OF(def->volumes, def->volume_count),
                                      ARRAY_OF(def->barriers, def->barrier_count),
                                      ARRAY_OF(def->corners, def->corner_count),
                                      def->hull,
                                      def->grid.lattice,
                                      ARRAY_OF(def->grid.points, def->grid.point_count)};
    put_section(out, CLV_SECTION_VOLUMES, &(clv_section){.volumes = stored});
}

static void put_light(file_writer *out, clv_light light)
{
    light.node = out->node_numbers[light.node];
    put_section(out, CLV_SECTION_LIGHT, &(clv_section){.light = light});
}

static void put_camera(file_writer *out, clv_camera camera)
{
    camera.node = out->node_numbers[camera.node];
    put_section(out, CLV_SECTION_CAMERA, &(clv_section){.camera = camera});
}

static void put_settings(file_writer *out, const clv_scene *scene)
{
    const clv_environment *own = scene->environment, none = {0};
    own = own ? own : &none;
    put_section(out, CLV_SECTION_SETTINGS,
                &(clv_section){
                    .settings = {scene->settings,
                                 scene->brush_count,
                                 {own->width, own->height},
                                 ARRAY_OF((const clv_vec3f *)own->pixels,
                                          (size_t)own->width * (size_t)own->height),
                                 ARRAY_OF(scene->explode_keys.items, scene->explode_keys.count)}});
}

static void put_level(file_writer *out, const clv_level *level)
{
    clv_stored_level stored = {*level,
                               ARRAY_OF(level->lights, level->light_count),
                               ARRAY_OF(out->surfaces, level->surface_count),
                               ARRAY_OF(level->styles, level->styles ? level->light_count : 0),
                               ARRAY_OF(out->light_options, level->light_count),
                               ARRAY_OF(level->surface_options, level->surface_count)};
    stored.def.lightmap = texture_number(out, level->lightmap);
    for (uint32_t i = 0; i < level->surface_count; i++) {
        clv_level_surface *surface =
            memcpy(&out->surfaces[i], &level->surfaces[i], sizeof *surface);
        surface->mesh = mesh_number(out, surface->mesh);
        surface->texture = texture_number(out, surface->texture);
    }
    for (uint32_t i = 0; i < level->light_count; i++) {
        clv_light_options *options = &out->light_options[i];
        *options = level->light_options[i];
        for (int k = 0; k < 2; k++)
            options->slide[k] = texture_number(out, options->slide[k]);
    }
    put_section(out, CLV_SECTION_LEVEL, &(clv_section){.level = stored});
}

static void put_entity(file_writer *out, clv_entity_id id)
{
    const clv_entity *entity = &out->scene->entities.items[id].def;
    clv_node_id level = clv_entity_level(out->scene, id), node = clv_entity_node(out->scene, id);
    clv_stored_entity stored = {level == CLV_NONE ? level : out->node_numbers[level],
                                node == CLV_NONE ? node : out->node_numbers[node],
                                ARRAY_OF(entity->text, entity->size)};
    put_section(out, CLV_SECTION_ENTITY, &(clv_section){.entity = stored});
}

static void put_tree(file_writer *out, const clv_compile_group *group)
{
    const clv_merged_mesh *merged = group->merged;
    const clv_tree *tree = &group->bsp->tree;
    clv_stored_tree stored = {
        .meshes = ARRAY_OF(out->part_meshes + group->first_part_node, merged->part_count),
        .placements = {&merged->sources->to_container, merged->part_count, sizeof *merged->sources},
        .fingerprint = clv_merged_mesh_fingerprint(merged),
        .nodes = ARRAY_OF(tree->nodes, tree->node_count),
        .planes = ARRAY_OF(tree->planes, tree->plane_count),
        .fragments = ARRAY_OF(tree->fragments, tree->fragment_count),
        .cuts = ARRAY_OF(tree->cuts, tree->cut_count),
        .boxes = {tree->bounds, tree->bound_count,
                  sizeof *tree->bounds}, // Each starts with its box.
        .run_boxes = ARRAY_OF(tree->runs, tree->run_count),
        .has_one_tolerance = tree->has_one_tolerance};
    put_section(out, CLV_SECTION_TREE, &(clv_section){.tree = stored});
}

// A tree is written with the first group that has it, whose nodes tell the ids of its meshes.
static void put_trees(file_writer *out)
{
    const clv_compiled *compiled = out->compiled;
    for (uint32_t i = 0, seen = 0; seen < compiled->meshes.count; i++) {
        const clv_compile_group *group = &compiled->groups.items[i];
        bool is_new = group->merged == compiled->meshes.items[seen].merged;
        seen += is_new;
        if (is_new && group->bsp)
            put_tree(out, group);
    }
}

// In an order in which nearly all refers only to what came before.
static void put_scene(file_writer *out)
{
    const clv_scene *scene = out->scene;
    for (size_t i = 0; i < scene->layers.count; i++)
        put_section(out, CLV_SECTION_LAYER, &(clv_section){.layer = scene->layers.items[i]});
    for (size_t i = 0; i < scene->textures.count; i++)
        if (!scene->textures.items[i].removed)
            put_texture(out, scene->textures.items[i].id);
    for (size_t i = 0; i < scene->textures.count; i++)
        if (scene->textures.items[i].effect)
            put_effect(out, scene->textures.items[i].id, &scene->textures.items[i].effect->def);
    for (size_t i = 0; i < scene->materials.count; i++)
        put_material(out, scene->materials.items[i]);
    for (size_t i = 0; i < scene->meshes.count; i++)
        if (!scene->meshes.items[i].removed)
            put_mesh(out, scene->meshes.items[i].object);
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE; id = clv_node_next(scene, id, CLV_ROOT, true))
        put_node(out, id);
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE; id = clv_node_next(scene, id, CLV_ROOT, true))
        if (scene->nodes.items[id].binds)
            put_skin(out, id);
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE; id = clv_node_next(scene, id, CLV_ROOT, true))
        if (scene->nodes.items[id].volumes)
            put_volumes(out, id);
    for (size_t i = 0; i < scene->lights.count; i++)
        put_light(out, scene->lights.items[i]);
    for (size_t i = 0; i < scene->cameras.count; i++)
        put_camera(out, scene->cameras.items[i]);
    for (size_t i = 0; i < scene->levels.count; i++)
        put_level(out, &scene->levels.items[i]);
    for (clv_entity_id id = 0; id < scene->entities.count; id++)
        put_entity(out, id);
    for (uint32_t id = 0; id < scene->cutaway_count; id++)
        put_section(out, CLV_SECTION_CUTAWAY, &(clv_section){.cutaway = scene->cutaways[id]});
    put_settings(out, scene);
    put_trees(out);
}

// The file ---------------------------------------------------------------------------------------

// Passes bytes on to the caller's writer, and works out clv_file_checksum() as they go by.
typedef struct summing_writer {
    XXH3_state_t block, whole;
    size_t in_block;
    clv_writer next;
} summing_writer;

static void end_block(summing_writer *self)
{
    uint64_t hash = XXH3_64bits_digest(&self->block);
    XXH3_64bits_update(&self->whole, &hash, sizeof hash);
    XXH3_64bits_reset(&self->block);
    self->in_block = 0;
}

static bool write_and_sum(void *user, const void *bytes, size_t count, clv_error *error)
{
    summing_writer *self = user;
    for (size_t done = 0; done < count;) {
        if (self->in_block == CLV_CHECKSUM_BLOCK)
            end_block(self);
        size_t size = CLV_MIN(count - done, CLV_CHECKSUM_BLOCK - self->in_block);
        XXH3_64bits_update(&self->block, (const char *)bytes + done, size);
        self->in_block += size;
        done += size;
    }
    return self->next.write(self->next.user, bytes, count, error);
}

static bool put_file(file_writer out, clv_writer writer, clv_error *error)
{
    put_scene(&out);
    const uint32_t version = CLV_FILE_VERSION;
    uint64_t size = CLV_HEADER_BYTES + out.size + CLV_CHECKSUM_BYTES;
    summing_writer summing = {.next = writer};
    XXH3_64bits_reset(&summing.block);
    XXH3_64bits_reset(&summing.whole);
    clv_stream stream;
    clv_stream_open(&stream, (clv_writer){writer.write ? write_and_sum : NULL, &summing});
    out.stream = &stream;
    put(&out, CLV_FILE_MAGIC, CLV_MAGIC_BYTES);
    put(&out, &version, sizeof version);
    put(&out, &size, sizeof size);
    put_scene(&out);
    if (!clv_stream_finish(&stream, error))
        return false;
    end_block(&summing);
    uint64_t checksum = XXH3_64bits_digest(&summing.whole);
    clv_stream_open(&stream, writer);
    put(&out, &checksum, sizeof checksum);
    return clv_stream_finish(&stream, error);
}

static uint32_t *number_assets(clv_context *context, const clv_assets *assets)
{
    uint32_t *numbers = clv_alloc(context, assets->count, sizeof *numbers);
    for (uint32_t i = 0, next = 0; numbers && i < assets->count; i++) {
        numbers[i] = next;
        next += !assets->items[i].removed;
    }
    return numbers;
}

static bool list_ids(file_writer *out)
{
    const clv_scene *scene = out->scene;
    size_t part_count = out->compiled->part_nodes.count;
    out->node_numbers = clv_alloc(scene->context, scene->nodes.count, sizeof *out->node_numbers);
    out->part_meshes = clv_alloc(scene->context, part_count, sizeof *out->part_meshes);
    out->mesh_numbers = number_assets(scene->context, &scene->meshes);
    out->texture_numbers = number_assets(scene->context, &scene->textures);
    uint32_t surface_count = 0, light_count = 0;
    for (size_t i = 0; i < scene->levels.count; i++) {
        surface_count = CLV_MAX(surface_count, scene->levels.items[i].surface_count);
        light_count = CLV_MAX(light_count, scene->levels.items[i].light_count);
    }
    out->light_options = clv_alloc(scene->context, light_count, sizeof *out->light_options);
    out->surfaces = clv_alloc(scene->context, surface_count, sizeof *out->surfaces);
    if (!out->node_numbers || !out->part_meshes || !out->mesh_numbers || !out->texture_numbers ||
        !out->surfaces || !out->light_options)
        return false;
    uint32_t number = 0;
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE; id = clv_node_next(scene, id, CLV_ROOT, true))
        out->node_numbers[id] = number++;
    for (size_t i = 0; i < part_count; i++)
        out->part_meshes[i] =
            mesh_number(out, scene->nodes.items[out->compiled->part_nodes.items[i]].def.mesh);
    return true;
}

typedef struct shared_part {
    const clv_scene *scene;
    clv_section_kind section;
    clv_node_id node;
} shared_part;

static const void *part_of(const shared_part *kind, clv_node_id id)
{
    const clv_scene_node *node = &kind->scene->nodes.items[id];
    return kind->section == CLV_SECTION_SKIN    ? (const void *)node->binds
           : kind->section == CLV_SECTION_TRACK ? (const void *)node->motion
                                                : node->volumes;
}

static bool has_same_part(const void *wanted, uint32_t id)
{
    const shared_part *part = wanted;
    return part_of(part, id) == part_of(part, part->node);
}

// So that the copies of a character cost a file as little as they do the scene. Addresses go into
// the hash, but decide only where to look.
static clv_node_id *find_sharers(const clv_scene *scene, clv_section_kind section)
{
    shared_part part = {scene, section, CLV_ROOT};
    size_t count = 0;
    for (clv_node_id id = 0; id < scene->nodes.count; id++)
        count += part_of(&part, id) != NULL;
    clv_hash_table table = {0};
    clv_node_id *like = clv_hash_table_reset(scene->context, &table, count)
                            ? clv_alloc(scene->context, scene->nodes.count, sizeof *like)
                            : NULL;
    for (; like && part.node != CLV_NONE;
         part.node = clv_node_next(scene, part.node, CLV_ROOT, true)) {
        uintptr_t address = (uintptr_t)part_of(&part, part.node);
        if (!address)
            continue;
        uint32_t *first =
            clv_hash_table_slot(&table, clv_hash_step(0, address), has_same_part, &part);
        like[part.node] = *first;
        *first = *first == CLV_NONE ? part.node : *first;
    }
    clv_hash_table_free(scene->context, &table);
    return like;
}

static bool list_shared_parts(file_writer *out)
{
    const clv_scene *scene = out->scene;
    uint32_t most_joints = 0;
    for (size_t id = 0; id < scene->nodes.count; id++)
        if (scene->nodes.items[id].binds)
            most_joints = CLV_MAX(most_joints, scene->nodes.items[id].binds->joint_count);
    out->joint_numbers = clv_alloc(scene->context, most_joints, sizeof *out->joint_numbers);
    out->tracks_like = find_sharers(scene, CLV_SECTION_TRACK);
    out->skin_like = find_sharers(scene, CLV_SECTION_SKIN);
    out->volumes_like = find_sharers(scene, CLV_SECTION_VOLUMES);
    return out->joint_numbers && out->tracks_like && out->skin_like && out->volumes_like;
}

bool clv_scene_save(const clv_scene *scene, clv_writer writer, clv_error *error)
{
    clv_section defaults[CLV_SECTION_KINDS];
    for (clv_section_kind kind = 0; kind < CLV_SECTION_KINDS; kind++)
        clv_section_default(kind, &defaults[kind]);
    file_writer out = {
        .scene = scene, .compiled = clv_require_compiled(scene, error), .defaults = defaults};
    bool ok = out.compiled &&
              ((list_ids(&out) && list_shared_parts(&out)) || clv_fail_memory(error)) &&
              put_file(out, writer, error);
    clv_free(scene->context, out.node_numbers);
    clv_free(scene->context, out.mesh_numbers);
    clv_free(scene->context, out.texture_numbers);
    clv_free(scene->context, out.joint_numbers);
    clv_free(scene->context, out.tracks_like);
    clv_free(scene->context, out.skin_like);
    clv_free(scene->context, out.volumes_like);
    clv_free(scene->context, out.part_meshes);
    clv_free(scene->context, out.surfaces);
    clv_free(scene->context, out.light_options);
    return ok;
}
