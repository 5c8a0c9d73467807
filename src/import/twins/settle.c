// Choosing the meshes among which twins are looked for, and giving twins one-sided materials.
#include "import/twins/twins.h"

#include "base/numbering.h"
#include "base/sort.h"
#include "scene/resolve.h"

// What a node is to draw in place of its mesh, `whole`. The other two may be CLV_NONE.
typedef struct twin_split {
    clv_mesh_id whole, plain, twins;
} twin_split;

typedef struct twin_settler {
    clv_load *load;
    CLV_ARRAY(uint64_t) nodes; // Keyed by the number of their place.
    clv_numbering places;
    // The nodes at one place are a group. Instances repeat a group, which is searched only once.
    clv_numbering groups;
    CLV_ARRAY(size_t) first_splits; // For each group.
    CLV_ARRAY(twin_split) splits;   // For each of its nodes.
    clv_numbering materials;
    CLV_ARRAY(clv_material_id) one_sided; // For each of those.
} twin_settler;

static const clv_node *node_at(const twin_settler *settler, size_t index)
{
    return &settler->load->scene->nodes.items[(uint32_t)settler->nodes.items[index]].def;
}

static bool shows_both_sides(const clv_scene *scene, const clv_node *node)
{
    if (node->mesh == CLV_NONE || node->material == CLV_NONE)
        return false;
    const clv_material *material = &scene->materials.items[node->material];
    return material->double_sided && material->back == CLV_NONE &&
           clv_scene_mesh(scene, node->mesh)->geometry.triangle_count;
}

// Nodes have one place if they have one transform, and move together.
static bool list_nodes(twin_settler *settler, clv_node_id *movers)
{
    const clv_scene *scene = settler->load->scene;
    clv_node_id top = settler->load->node;
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, 0);
    for (clv_node_id id = top; id != CLV_NONE; id = clv_node_next(scene, id, top, true)) {
        const clv_scene_node *node = &scene->nodes.items[id];
        movers[id] = id == top || clv_node_is_container(node) ? id : movers[node->parent];
        if (!shows_both_sides(scene, &node->def))
            continue;
        const clv_resolved_node *resolved = clv_resolve_node(&resolver, id);
        clv_key place = {{movers[id]}};
        for (int row = 0; row < 3; row++) {
            const double *m = resolved->to_world.m[row];
            clv_key turn = clv_point_key((clv_vec3){m[0], m[1], m[2]}),
                    shift = clv_point_key((clv_vec3){m[3], 0, 0});
            for (int i = 0; i < 3; i++)
                place.words[1] = clv_hash_step(place.words[1], turn.words[i]);
            place.words[2] = clv_hash_step(place.words[2], shift.words[0]);
        }
        uint32_t number;
        if (!resolved->hidden &&
            !(clv_number(scene->context, &settler->places, place, &number) &&
              clv_array_push(scene->context, &settler->nodes, clv_keyed(number, id))))
            return false;
    }
    return true;
}

// Splitting a mesh -------------------------------------------------------------------------------

// Copies the triangles that are twins, or those that are not, and the vertices that they use.
static bool copy_part(clv_context *context, const clv_twin_search *search, bool twins,
                      uint32_t *numbers, clv_mesh *part)
{
    const clv_mesh *whole = search->mesh;
    const clv_geometry *from = &whole->geometry;
    clv_geometry *to = &part->geometry;
    uint32_t *sources = numbers + from->vertex_count;
    part->primitive_count = twins ? search->twin_count : from->triangle_count - search->twin_count;
    part->origin = whole->origin;
    part->name = clv_string_copy(context, whole->name);
    part->input_edges = clv_alloc(context, part->primitive_count, 1);
    to->triangles = clv_alloc(context, part->primitive_count, sizeof *to->triangles);
    if (!part->name || !part->input_edges || !to->triangles)
        return false;
    memset(numbers, 0xFF, from->vertex_count * sizeof *numbers);
    for (uint32_t i = 0; i < from->triangle_count; i++) {
        if (search->is_twin[i] != twins)
            continue;
        clv_triangle triangle = from->triangles[i];
        for (uint32_t *corner = triangle.corners; corner < triangle.corners + 3; corner++) {
            if (numbers[*corner] == CLV_NONE)
                sources[numbers[*corner] = to->vertex_count++] = *corner;
            *corner = numbers[*corner];
        }
        part->input_edges[to->triangle_count] = whole->input_edges[i];
        to->triangles[to->triangle_count++] = triangle;
    }
    if (!clv_vertices_resize(context, to->attributes, clv_vertices_attributes(from->attributes),
                             to->vertex_count))
        return false;
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++)
        if (from->attributes[attribute])
            clv_attribute_gather(attribute, to->attributes[attribute], from->attributes[attribute],
                                 sources, to->vertex_count);
    clv_mesh_measure(part);
    return true;
}

static bool add_part(clv_load *load, const clv_twin_search *search, bool twins, clv_mesh_id *id)
{
    clv_mesh *part = clv_mesh_create(load->context);
    uint32_t *numbers =
        clv_alloc(load->context, search->mesh->geometry.vertex_count, 2 * sizeof *numbers);
    bool ok = ((part && numbers && copy_part(load->context, search, twins, numbers, part)) ||
               clv_fail_memory(load->error)) &&
              (*id = clv_scene_adopt_mesh(load->scene, part, load->error)) != CLV_NONE;
    clv_free(load->context, numbers);
    clv_release(part);
    return ok;
}

// Groups -----------------------------------------------------------------------------------------

// With one material, twins differ by vertices of their own. A scan has far fewer than that.
static bool may_have_twins(const clv_twin_search *searches, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const clv_geometry *geometry = &searches[i].mesh->geometry;
        if (searches[i].material != searches[0].material ||
            ((geometry->colors || searches[i].is_textured) &&
             (count > 1 || geometry->vertex_count >= geometry->triangle_count)))
            return true;
    }
    return false;
}

static bool search_group(twin_settler *settler, size_t first, size_t count)
{
    clv_load *load = settler->load;
    clv_twin_search *searches = clv_alloc_zero(load->context, count, sizeof *searches);
    if (!searches)
        return clv_fail_memory(load->error);
    for (size_t i = 0; i < count; i++) {
        const clv_node *node = node_at(settler, first + i);
        searches[i].mesh = clv_scene_mesh(load->scene, node->mesh);
        searches[i].material = node->material;
        searches[i].is_textured =
            load->scene->materials.items[node->material].texture.texture != CLV_NONE;
    }
    bool ok =
        (clv_array_push(load->context, &settler->first_splits, settler->splits.count) &&
         clv_array_reserve(load->context, &settler->splits, settler->splits.count + count) &&
         (!may_have_twins(searches, count) || clv_find_twins(load->context, searches, count))) ||
        clv_fail_memory(load->error);
    for (size_t i = 0; ok && i < count; i++) {
        twin_split *split = &settler->splits.items[settler->splits.count++];
        *split = (twin_split){node_at(settler, first + i)->mesh, CLV_NONE, CLV_NONE};
        if (searches[i].twin_count == searches[i].mesh->geometry.triangle_count)
            split->twins = split->whole;
        else if (searches[i].twin_count &&
                 !searches[i].mesh->dynamic) // A part could not follow it.
            ok = add_part(load, &searches[i], false, &split->plain) &&
                 add_part(load, &searches[i], true, &split->twins);
    }
    for (size_t i = 0; i < count; i++)
        clv_free(load->context, searches[i].is_twin);
    clv_free(load->context, searches);
    return ok;
}

static bool make_one_sided(twin_settler *settler, clv_material_id *id)
{
    clv_load *load = settler->load;
    uint32_t number;
    if (!clv_number(load->context, &settler->materials, (clv_key){{*id}}, &number) ||
        !clv_array_reserve(load->context, &settler->one_sided, number + 1))
        return clv_fail_memory(load->error);
    if (number == settler->one_sided.count) {
        clv_material copy = load->scene->materials.items[*id];
        copy.double_sided = false;
        settler->one_sided.items[settler->one_sided.count++] =
            clv_material_add(load->scene, &copy, load->error);
    }
    *id = settler->one_sided.items[number];
    return *id != CLV_NONE;
}

static bool apply_split(twin_settler *settler, clv_node_id id, twin_split split)
{
    clv_load *load = settler->load;
    clv_node node = load->scene->nodes.items[id].def, child = clv_node_default();
    clv_node *twins = split.plain == CLV_NONE ? &node : &child;
    child.name = node.name;
    child.material = node.material;
    node.mesh = split.plain;
    twins->mesh = split.twins;
    return make_one_sided(settler, &twins->material) &&
           clv_node_set(load->scene, id, &node, load->error) &&
           (twins == &node || clv_node_add(load->scene, id, &child, load->error) != CLV_NONE);
}

static bool settle_group(twin_settler *settler, size_t first, size_t count)
{
    clv_key contents = {{count}};
    for (size_t i = first; i < first + count; i++) {
        contents.words[1] = clv_hash_step(contents.words[1], node_at(settler, i)->mesh);
        contents.words[2] = clv_hash_step(contents.words[2], node_at(settler, i)->material);
    }
    uint32_t group;
    if (!clv_number(settler->load->context, &settler->groups, contents, &group))
        return clv_fail_memory(settler->load->error);
    if (group == settler->first_splits.count && !search_group(settler, first, count))
        return false;
    const twin_split *splits = settler->splits.items + settler->first_splits.items[group];
    for (size_t i = 0; i < count; i++)
        if (splits[i].twins != CLV_NONE &&
            !apply_split(settler, (uint32_t)settler->nodes.items[first + i], splits[i]))
            return false;
    return true;
}

static bool settle(twin_settler *settler)
{
    clv_context *context = settler->load->context;
    clv_node_id *movers = clv_alloc(context, settler->load->scene->nodes.count, sizeof *movers);
    bool ok = movers && list_nodes(settler, movers) &&
              clv_array_reserve(context, &settler->nodes, 2 * settler->nodes.count + 1);
    clv_free(context, movers);
    if (!ok)
        return clv_fail_memory(settler->load->error);
    uint64_t *nodes = settler->nodes.items;
    size_t count = settler->nodes.count;
    clv_sort_keyed(nodes, nodes + count, count);
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && nodes[end] >> 32 == nodes[first] >> 32)
            end++;
        ok = settle_group(settler, first, end - first);
    }
    clv_scene *scene = settler->load->scene;
    for (size_t i = 0; ok && i < settler->splits.count; i++) {
        twin_split split = settler->splits.items[i];
        const clv_asset *whole = clv_assets_find(&scene->meshes, split.whole);
        if (split.plain != CLV_NONE && whole && !whole->uses)
            ok = clv_mesh_remove(scene, split.whole, settler->load->error);
    }
    return ok;
}

bool clv_settle_twins(clv_load *load)
{
    twin_settler settler = {.load = load};
    bool ok = settle(&settler);
    clv_array_free(load->context, &settler.nodes);
    clv_numbering_free(load->context, &settler.places);
    clv_numbering_free(load->context, &settler.groups);
    clv_array_free(load->context, &settler.first_splits);
    clv_array_free(load->context, &settler.splits);
    clv_numbering_free(load->context, &settler.materials);
    clv_array_free(load->context, &settler.one_sided);
    return ok;
}
