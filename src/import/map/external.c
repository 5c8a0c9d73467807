// misc_external_map: an entity that takes all the brushes of another map, and becomes another
// class.
#include "import/map/map.h"
#include "import/text.h"

// Sides and control points, over all copies. A small map could otherwise ask for any number.
enum { MOST_COPIED = 1 << 21 };

// Gives NULL for a file that cannot be read. Each is read once, and kept for its strings.
static bool open_external(clv_map *map, const char *name, const clv_map_document **document)
{
    clv_load *load = map->load;
    uint32_t index = clv_names_find(&map->external_names, name);
    if (index != CLV_NONE) {
        *document = map->externals.items[index].strings ? &map->externals.items[index] : NULL;
        return true;
    }
    *document = NULL;
    index = (uint32_t)map->externals.count;
    clv_path path;
    clv_bytes file;
    if (!clv_map_push(map, externals, (clv_map_document){0}) ||
        !clv_map_find_file(map, name, &path))
        return false;
    if (!clv_names_set(load->context, &map->external_names, index, name))
        return clv_fail_memory(load->error);
    if (!clv_load_read(load, path.text, &file)) {
        clv_error fault = *load->error;
        return fault.code != CLV_ERROR_MEMORY &&
               clv_load_warn(load, CLV_WARN_MISSING_FILE, "external map %s: %s", path.text,
                             fault.message);
    }
    clv_map_document *read = &map->externals.items[index];
    bool ok = clv_check_encoding(file.bytes, file.size, load->error) &&
              clv_map_parse(load, file, false, read) && clv_map_omit(load, read);
    clv_free(load->context, file.bytes);
    if (!ok)
        clv_error_prefix(load->error, "external map %s", path.text);
    *document = read;
    return ok;
}

// Textures move with their faces.
static bool copy_brush(clv_map *map, const clv_map_document *from, clv_map_brush brush,
                       const clv_affine *inverse)
{
    uint32_t first_side = (uint32_t)map->document.sides.count;
    for (uint32_t i = 0; i < brush.side_count; i++) {
        clv_map_side side = from->sides.items[brush.first_side + i];
        side.plane = clv_plane_pull_back(inverse, side.plane);
        double length = clv_length(side.plane.normal);
        if (length > 0)
            side.plane = (clv_plane){clv_normalize(side.plane.normal), side.plane.offset / length};
        side.projection.u = clv_plane_pull_back(inverse, side.projection.u);
        side.projection.v = clv_plane_pull_back(inverse, side.projection.v);
        if (!clv_map_push(map, document.sides, side))
            return false;
    }
    brush.first_side = first_side;
    return clv_map_push(map, document.brushes, brush);
}

static bool copy_patch(clv_map *map, const clv_map_document *from, clv_map_patch patch,
                       const clv_affine *place)
{
    uint32_t first_point = (uint32_t)map->document.points.count;
    for (uint32_t i = 0; i < patch.rows * patch.columns; i++) {
        clv_control_point point = from->points.items[patch.first_point + i];
        point.position = clv_map_point(place, point.position);
        if (!clv_map_push(map, document.points, point))
            return false;
    }
    patch.first_point = first_point;
    return clv_map_push(map, document.patches, patch);
}

static bool copy_shapes(clv_map *map, uint32_t entity, const clv_map_document *from)
{
    clv_map_place at = {entity, 0, map->document.entities.items[entity].line};
    clv_affine place = clv_map_placement(map, entity, "_external_map_scale", "_external_map_angles",
                                         "_external_map_angle"),
               inverse;
    if (!clv_affine_invert(&place, &inverse))
        return clv_map_warn_skipped(map->load, at, "its external map is scaled to nothing");
    bool ok = true;
    for (size_t i = 0; ok && i < from->brushes.count; i++, at.number++) {
        clv_map_brush brush = from->brushes.items[i];
        brush.place = at;
        ok = copy_brush(map, from, brush, &inverse);
    }
    for (size_t i = 0; ok && i < from->patches.count; i++, at.number++) {
        clv_map_patch patch = from->patches.items[i];
        patch.place = at;
        ok = copy_patch(map, from, patch, &place);
    }
    return ok;
}

// Its brushes now lie in the map's own coordinates.
static void change_class(clv_map_document *document, uint32_t index)
{
    const char *class_name = clv_map_text(document, index, "_external_map_classname");
    clv_map_entity *entity = &document->entities.items[index];
    entity->has_shapes = true;
    for (uint32_t i = 0; i < entity->pair_count; i++) {
        clv_map_pair *pair = &document->pairs.items[entity->first_pair + i];
        if (clv_same_word(pair->key, "classname"))
            pair->value = *class_name ? class_name : "func_detail";
        if (clv_same_word(pair->key, "origin"))
            pair->value = "0 0 0";
    }
}

bool clv_map_expand_externals(clv_map *map)
{
    clv_map_document *document = &map->document;
    size_t copied = 0;
    for (uint32_t entity = 0; entity < document->entities.count; entity++) {
        const char *name = clv_map_text(document, entity, "_external_map");
        const clv_map_document *external = NULL;
        if (!*name || !clv_map_is_class(document, entity, "misc_external_map"))
            continue;
        if (!open_external(map, name, &external))
            return false;
        if (!external)
            continue;
        copied += external->sides.count + external->points.count + external->brushes.count +
                  external->patches.count;
        if (copied > MOST_COPIED)
            return clv_fail(map->load->error, CLV_ERROR_LIMIT,
                            "its external maps come to more than the limit of %d faces",
                            MOST_COPIED);
        if (!copy_shapes(map, entity, external))
            return false;
        change_class(document, entity);
    }
    return true;
}
