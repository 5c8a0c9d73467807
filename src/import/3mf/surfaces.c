#include "import/3mf/surfaces.h"

#include "base/image.h"
#include "base/maths.h"
#include "geometry/clip.h"
#include "geometry/triangle.h"

#include <inttypes.h>

enum { MOST_BLENDS = 256, MOST_BLENDED_TEXELS = 1 << 27 };

// What triangles must share to be one mesh.
typedef struct surface_look {
    const char *name;
    const clv_3mf_finish *finish;
    clv_3mf_ref texture; // It gives the sampler, and the picture too unless there is a `blend`.
    uint32_t blend;
    int level; // Above 0, it lies on a triangle of a lower level.
    bool has_colors, multiplies, ignores_alpha;
} surface_look;

typedef struct clv_3mf_surface {
    surface_look look;
    clv_mesh_builder builder;
} clv_3mf_surface;

typedef struct surface_vertex {
    clv_vec3 position;
    clv_vec3f normal;
    clv_color color;
    clv_uv uv;
    uint32_t slot;
} surface_vertex;

static const surface_look BARE = {.texture = CLV_NONE, .blend = CLV_NONE};

static clv_key key_of(const surface_look *look)
{
    uint64_t flags = (uint64_t)look->level << 3 | (uint64_t)look->has_colors << 2 |
                     (uint64_t)look->multiplies << 1 | look->ignores_alpha;
    return (clv_key){{(uintptr_t)look->name, (uintptr_t)look->finish,
                      (uint64_t)look->texture << 32 | (uint16_t)look->blend << 8 | flags}};
}

static bool same_color(clv_color a, clv_color b)
{
    return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a;
}

static bool same_uv(clv_uv a, clv_uv b)
{
    return a.u == b.u && a.v == b.v;
}

static uint32_t pack_color(clv_color color)
{
    return clv_pack_rgba((uint32_t)(color.r * 255 + 0.5), (uint32_t)(color.g * 255 + 0.5),
                         (uint32_t)(color.b * 255 + 0.5), (uint32_t)(color.a * 255 + 0.5));
}

// Storing triangles ------------------------------------------------------------------------------

static bool is_stored_at(const clv_mesh_builder *builder, uint32_t index,
                         const surface_vertex *vertex)
{
    return index < builder->positions.count &&
           clv_same_point(builder->positions.items[index], vertex->position) &&
           clv_same_point(clv_widen(builder->normals.items[index]), clv_widen(vertex->normal)) &&
           (!builder->colors.count || same_color(builder->colors.items[index], vertex->color)) &&
           (!builder->uvs.count || same_uv(builder->uvs.items[index], vertex->uv));
}

static bool store_corner(clv_3mf_surfaces *all, clv_3mf_surface *surface,
                         const surface_vertex *vertex)
{
    clv_context *context = all->document->context;
    clv_mesh_builder *builder = &surface->builder;
    uint32_t *index = &all->slots.items[vertex->slot < all->slots.count ? vertex->slot : 0];
    if (!is_stored_at(builder, *index, vertex)) {
        *index = (uint32_t)builder->positions.count;
        if (!clv_array_push(context, &builder->positions, vertex->position) ||
            !clv_array_push(context, &builder->normals, vertex->normal) ||
            (surface->look.has_colors &&
             !clv_array_push(context, &builder->colors, vertex->color)) ||
            (surface->look.texture != CLV_NONE &&
             !clv_array_push(context, &builder->uvs, vertex->uv)))
            return false;
    }
    return clv_array_push(context, &builder->corners[CLV_POLYGONS], *index);
}

static bool store_face(clv_3mf_surfaces *all, const surface_look *look,
                       const surface_vertex *vertices, uint32_t count)
{
    clv_3mf *document = all->document;
    uint32_t number;
    if (count < 3)
        return true;
    if (!clv_number(document->context, &all->looks, key_of(look), &number) ||
        (number == all->surfaces.count &&
         !clv_array_push(document->context, &all->surfaces, (clv_3mf_surface){.look = *look})))
        return clv_fail_memory(document->error);
    all->triangle_count += count - 2;
    if (!clv_check_room(document->load, all->triangle_count, "triangles"))
        return false;
    clv_3mf_surface *surface = &all->surfaces.items[number];
    for (uint32_t i = 2; i < count; i++)
        if (!store_corner(all, surface, &vertices[0]) ||
            !store_corner(all, surface, &vertices[i - 1]) ||
            !store_corner(all, surface, &vertices[i]))
            return clv_fail_memory(document->error);
    return true;
}

static void fill_vertices(const clv_3mf_corner corners[3], const clv_3mf_layer *layer,
                          surface_vertex vertices[3])
{
    for (int i = 0; i < 3; i++)
        vertices[i] = (surface_vertex){corners[i].position, corners[i].normal, layer->colors[i],
                                       layer->uvs[i], corners[i].slot};
}

// Textures that do not tile ----------------------------------------------------------------------

static const clv_3mf_texture *texture_of(const clv_3mf_surfaces *all, clv_3mf_ref ref)
{
    return &clv_3mf_at(all->document, ref)->texture;
}

// Whether the layer leaves some of the triangle bare.
static bool ends_within(const clv_3mf_surfaces *all, const clv_3mf_layer *layer)
{
    for (int i = 0; layer->texture != CLV_NONE && i < 6; i++) {
        float at = i % 2 ? layer->uvs[i / 2].v : layer->uvs[i / 2].u;
        if (texture_of(all, layer->texture)->tiling[i % 2] == CLV_3MF_NO_TILING &&
            (at < 0 || at > 1))
            return true;
    }
    return false;
}

// The triangle is clipped in barycentric coordinates, in which u and v are linear.
static bool store_part_on_image(clv_3mf_surfaces *all, const surface_look *look,
                                const surface_vertex whole[3])
{
    const clv_vec3 axes[2] = {{whole[0].uv.u, whole[1].uv.u, whole[2].uv.u},
                              {whole[0].uv.v, whole[1].uv.v, whole[2].uv.v}};
    clv_vec3 weights[8] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, spare[8];
    uint32_t count = 3;
    for (int axis = 0; axis < 2; axis++)
        if (texture_of(all, look->texture)->tiling[axis] == CLV_3MF_NO_TILING) {
            count = clv_clip_polygon(weights, count, (clv_plane){axes[axis], 0}, spare);
            count =
                clv_clip_polygon(spare, count, (clv_plane){clv_scale(axes[axis], -1), 1}, weights);
        }
    const clv_vec3 positions[3] = {whole[0].position, whole[1].position, whole[2].position};
    const clv_vec3 normals[3] = {clv_widen(whole[0].normal), clv_widen(whole[1].normal),
                                 clv_widen(whole[2].normal)};
    surface_vertex part[8];
    for (uint32_t i = 0; i < count; i++) {
        const double shares[3] = {weights[i].x, weights[i].y, weights[i].z};
        clv_uv uv = {(float)clv_dot(axes[0], weights[i]), (float)clv_dot(axes[1], weights[i])};
        part[i] =
            (surface_vertex){clv_blend_corners(positions, shares),
                             clv_narrow(clv_blend_corners(normals, shares)), whole[0].color, uv, i};
    }
    return store_face(all, look, part, count);
}

// Layers -----------------------------------------------------------------------------------------

// The top texture layer if all can be blended into one picture, or else NULL. Up to two `colors`
// then tell that picture from the others of its group.
static const clv_3mf_layer *find_common_mapping(const clv_3mf_surfaces *all,
                                                const clv_3mf_layers *layers, uint64_t *colors)
{
    const clv_3mf_layer *common = NULL;
    for (int i = 0, color_count = 0; i < layers->count; i++) {
        const clv_3mf_layer *layer = &layers->items[i];
        if (layer->texture == CLV_NONE) {
            if (++color_count > 2 || !same_color(layer->colors[0], layer->colors[1]) ||
                !same_color(layer->colors[0], layer->colors[2]))
                return NULL;
            *colors = *colors << 32 | pack_color(layer->colors[0]);
            continue;
        }
        if (ends_within(all, layer))
            return NULL;
        for (int corner = 0; common && corner < 3; corner++)
            if (!same_uv(layer->uvs[corner], common->uvs[corner]) ||
                texture_of(all, layer->texture)->tiling[corner % 2] !=
                    texture_of(all, common->texture)->tiling[corner % 2])
                return NULL;
        common = layer;
    }
    return common;
}

// Leaves `blend` alone if that picture cannot be had.
static bool find_blend(clv_3mf_surfaces *all, const clv_3mf_layers *layers, clv_key key,
                       const char *name, uint32_t *blend)
{
    clv_3mf *document = all->document;
    uint32_t number = clv_number_find(&all->blend_keys, key);
    if (number == CLV_NONE && all->blends.count < MOST_BLENDS) {
        if (!clv_number(document->context, &all->blend_keys, key, &number) ||
            !clv_array_push(document->context, &all->blends, (clv_image_source){.name = name}))
            return clv_fail_memory(document->error);
        uint64_t left = MOST_BLENDED_TEXELS - all->blended_texels;
        if (!clv_3mf_blend_images(document, layers, &left, &all->blends.items[number]))
            return false;
        all->blended_texels = MOST_BLENDED_TEXELS - left;
    }
    if (number != CLV_NONE && all->blends.items[number].bytes)
        *blend = number;
    return true;
}

// Each layer from `first` on is a triangle of its own. They lie in one plane, and so are drawn in
// input order.
static bool store_stacked(clv_3mf_surfaces *all, surface_look look, const clv_3mf_layers *layers,
                          int first, const clv_3mf_corner corners[3])
{
    for (int i = first; i < layers->count; i++) {
        const clv_3mf_layer *layer = &layers->items[i];
        surface_vertex vertices[3];
        fill_vertices(corners, layer, vertices);
        look.level = i;
        look.texture = layer->texture;
        look.multiplies = layer->multiplies;
        look.ignores_alpha = layer->multiplies || (i == 0 && layers->count > 1);
        if (!(ends_within(all, layer) ? store_part_on_image(all, &look, vertices)
                                      : store_face(all, &look, vertices, 3)))
            return false;
    }
    return true;
}

static bool store_layers(clv_3mf_surfaces *all, clv_3mf_ref group, const clv_3mf_layers *layers,
                         const clv_3mf_corner corners[3])
{
    surface_look look = BARE;
    look.name = layers->name;
    look.finish = layers->finish;
    look.has_colors = layers->count > 0;
    surface_vertex vertices[3];
    uint64_t colors = 0;
    const clv_3mf_layer *common =
        layers->count > 1 ? find_common_mapping(all, layers, &colors) : NULL;
    if (common && !find_blend(all, layers, (clv_key){{group, colors, (uint64_t)layers->count}},
                              texture_of(all, common->texture)->path, &look.blend))
        return false;
    if (common && look.blend != CLV_NONE) {
        look.texture = common->texture;
        fill_vertices(corners, common, vertices);
        return store_face(all, &look, vertices, 3);
    }

    int untextured = 0;
    while (untextured < layers->count && layers->items[untextured].texture == CLV_NONE)
        untextured++;
    clv_3mf_layer base = {0};
    for (int i = 0; untextured && i < 3; i++)
        base.colors[i] = clv_3mf_blend_corner(layers, untextured, i);
    fill_vertices(corners, &base, vertices);
    return ((layers->count && !untextured) || store_face(all, &look, vertices, 3)) &&
           store_stacked(all, look, layers, untextured, corners);
}

static bool may_have_alpha(const clv_bytes *image)
{
    static const char jpeg[] = "\xFF\xD8", png[] = "\x89PNG";
    enum { PNG_COLOR_TYPE_AT = 25, PNG_HAS_ALPHA = 4 };
    if (strncmp(image->bytes, png, strlen(png)) != 0 || image->size <= PNG_COLOR_TYPE_AT)
        return strncmp(image->bytes, jpeg, strlen(jpeg)) != 0;
    return image->bytes[PNG_COLOR_TYPE_AT] & PNG_HAS_ALPHA ||
           memmem(image->bytes, CLV_MIN(image->size, 4096), "tRNS", 4);
}

// The object's own colour shows where its lowest texture ends, and through a lone one's alpha.
static bool add_ground(clv_3mf_surfaces *all, clv_3mf_layers *layers)
{
    if (!layers->count || layers->items[0].texture == CLV_NONE)
        return true;
    bool ends = ends_within(all, &layers->items[0]), is_lacking = false;
    if (!ends &&
        (layers->count > 1 || !may_have_alpha(texture_of(all, layers->items[0].texture)->file)))
        return true;
    clv_3mf_property own = all->object->object.property;
    const clv_3mf_corner corner = {.members = {own.indices[0], own.indices[0]}};
    clv_3mf_layers ground;
    ground.count = 0;
    ground.finish = NULL;
    if (own.group != CLV_NONE &&
        !clv_3mf_add_layers(all->document, own.group, (clv_3mf_corner[]){corner, corner, corner},
                            &ground, &is_lacking))
        return false;
    bool has_color = ground.count == 1 && ground.items[0].texture == CLV_NONE;
    if (!has_color && !ends)
        return true;
    const clv_color grey = {CLV_DEFAULT_GREY, CLV_DEFAULT_GREY, CLV_DEFAULT_GREY, 1};
    clv_color color = has_color ? ground.items[0].colors[0] : grey;
    memmove(layers->items + 1, layers->items, (size_t)layers->count++ * sizeof *layers->items);
    layers->items[0] =
        (clv_3mf_layer){.texture = CLV_NONE, .is_material = true, .colors = {color, color, color}};
    return true;
}

// The opacity of two faces that let through as much as the Beer-Lambert law does of the object's
// least extent. It is held to where the object both shows and can be seen into.
static float opacity_of(const clv_3mf_finish *finish, double metres)
{
    const double e = 2.718281828459045;
    double passed = 0;
    for (int channel = 0; channel < 3; channel++)
        passed +=
            clv_pow(e, -clv_clamp(clv_component(finish->attenuation, channel) * metres, 0, 50));
    return (float)clv_clamp(1 - sqrt(passed / 3), 0.2, 0.85);
}

static void make_translucent(clv_3mf_surfaces *all, clv_3mf_layers *layers)
{
    if (!layers->finish || !layers->finish->is_translucent || !layers->count ||
        !layers->items[0].is_material)
        return;
    if (all->translucent != layers->finish) {
        all->translucent = layers->finish;
        all->opacity = opacity_of(layers->finish, all->metres);
    }
    for (int i = 0; i < 3; i++)
        layers->items[0].colors[i].a *= all->opacity;
}

bool clv_3mf_add_face(clv_3mf_surfaces *all, clv_3mf_ref group, const clv_3mf_corner *corners,
                      uint32_t count)
{
    for (uint32_t i = 2; i < count; i++) {
        const clv_3mf_corner triangle[3] = {corners[0], corners[i - 1], corners[i]};
        clv_3mf_layers layers; // Too large to clear for each triangle.
        layers.count = 0;
        layers.name = NULL;
        layers.finish = NULL;
        if (group != CLV_NONE &&
            !clv_3mf_add_layers(all->document, group, triangle, &layers, &all->lacks_property))
            return false;
        make_translucent(all, &layers);
        if (!add_ground(all, &layers) || !store_layers(all, group, &layers, triangle))
            return false;
    }
    return true;
}

// Materials --------------------------------------------------------------------------------------

static clv_wrap wrap_of(int tiling)
{
    return tiling == CLV_3MF_WRAP     ? CLV_WRAP_REPEAT
           : tiling == CLV_3MF_MIRROR ? CLV_WRAP_MIRROR
                                      : CLV_WRAP_CLAMP;
}

static bool add_material(clv_3mf_surfaces *all, const surface_look *look, clv_color color,
                         clv_material_id *id)
{
    clv_load *load = all->document->load;
    clv_material def = clv_material_default();
    clv_texture_request request = {0};
    def.name = look->name;
    def.color = color;
    def.roughness = look->finish ? look->finish->roughness : def.roughness;
    def.metallic = look->finish ? look->finish->metallic : 0;
    def.alpha = look->ignores_alpha ? CLV_ALPHA_IGNORE : CLV_ALPHA_BLEND;
    def.blend = look->multiplies ? CLV_BLEND_MULTIPLY : CLV_BLEND_OVER;
    def.unlit = look->multiplies; // What it multiplies is lit already.
    if (look->texture != CLV_NONE) {
        const clv_3mf_texture *texture = texture_of(all, look->texture);
        def.texture.wrap_u = wrap_of(texture->tiling[0]);
        def.texture.wrap_v = wrap_of(texture->tiling[1]);
        def.texture.filter = texture->is_nearest ? CLV_FILTER_NEAREST : CLV_FILTER_AUTO;
        request.colors = look->blend != CLV_NONE ? all->blends.items[look->blend]
                                                 : (clv_image_source){.name = texture->path,
                                                                      .bytes = texture->file->bytes,
                                                                      .size = texture->file->size};
    }
    *id = clv_material_add(load->scene, &def, load->error);
    return *id != CLV_NONE &&
           clv_texture_batch_add(load, &all->textures, &request, *id, CLV_SLOT_COLOR);
}

// A colour that all the vertices have becomes the material's.
static bool find_material(clv_3mf_surfaces *all, clv_3mf_surface *surface, clv_material_id *id)
{
    const surface_look *look = &surface->look;
    clv_colors *colors = &surface->builder.colors;
    size_t alike = 0;
    while (alike < colors->count && same_color(colors->items[alike], colors->items[0]))
        alike++;
    clv_color color = alike == colors->count ? colors->items[0] : (clv_color){1, 1, 1, 1};
    colors->count = alike == colors->count ? 0 : colors->count;
    color.a = look->ignores_alpha ? 1 : color.a;

    clv_context *context = all->document->context;
    uint32_t look_number, number;
    if (!clv_number(context, &all->all_looks, key_of(look), &look_number) ||
        !clv_number(context, &all->material_keys, (clv_key){{look_number, pack_color(color)}},
                    &number) ||
        (number == all->materials.count && !clv_array_push(context, &all->materials, CLV_NONE)))
        return clv_fail_memory(all->document->error);
    bool ok = all->materials.items[number] != CLV_NONE ||
              add_material(all, look, color, &all->materials.items[number]);
    *id = all->materials.items[number];
    return ok;
}

// Objects ----------------------------------------------------------------------------------------

static double least_extent_in_metres(const clv_3mf_surfaces *all)
{
    const clv_points *vertices = &all->object->object.vertices;
    clv_box box = clv_box_empty();
    for (size_t i = 0; i < vertices->count; i++)
        box = clv_box_include(box, vertices->items[i]);
    clv_vec3 size = clv_sub(box.max, box.min);
    return CLV_MIN(size.x, CLV_MIN(size.y, size.z)) *
           all->document->parts[all->object->part].millimetres / 1000;
}

static void drop_object(clv_3mf_surfaces *all)
{
    for (size_t i = 0; i < all->surfaces.count; i++)
        clv_mesh_builder_free(all->document->context, &all->surfaces.items[i].builder);
    all->surfaces.count = 0;
    clv_numbering_free(all->document->context, &all->looks);
}

bool clv_3mf_open_object(clv_3mf_surfaces *all, const clv_3mf_resource *object)
{
    all->object = object;
    all->lacks_property = false;
    all->translucent = NULL;
    all->metres = least_extent_in_metres(all);
    size_t count = CLV_MAX(object->object.vertices.count, CLV_3MF_LEAST_SLOTS);
    if (!clv_array_resize(all->document->context, &all->slots, count))
        return clv_fail_memory(all->document->error);
    memset(all->slots.items, 0, count * sizeof *all->slots.items);
    return true;
}

bool clv_3mf_close_object(clv_3mf_surfaces *all, clv_submeshes *parts)
{
    clv_load *load = all->document->load;
    const clv_3mf_object *object = &all->object->object;
    clv_vec3 origin = clv_choose_origin(&object->vertices);
    for (int level = 0; level <= CLV_3MF_MAX_LAYERS; level++)
        for (size_t i = 0; i < all->surfaces.count; i++) {
            clv_3mf_surface *surface = &all->surfaces.items[i];
            clv_material_id material = CLV_NONE;
            surface->builder.origin = origin;
            if (surface->look.level == level &&
                ((surface->look.has_colors && !find_material(all, surface, &material)) ||
                 !clv_mesh_builder_finish(load, &surface->builder, object->name, material, parts)))
                return false;
        }
    drop_object(all);
    return !all->lacks_property ||
           clv_load_warn(load, CLV_WARN_MISSING_MATERIAL,
                         "object %" PRIu32 " names properties that the package lacks",
                         all->object->id);
}

void clv_3mf_surfaces_free(clv_3mf_surfaces *all)
{
    clv_context *context = all->document->context;
    drop_object(all);
    for (size_t i = 0; i < all->blends.count; i++)
        clv_free(context, all->blends.items[i].bytes);
    clv_texture_batch_free(context, &all->textures);
    clv_numbering_free(context, &all->all_looks);
    clv_numbering_free(context, &all->material_keys);
    clv_numbering_free(context, &all->blend_keys);
    clv_array_free(context, &all->materials);
    clv_array_free(context, &all->blends);
    clv_array_free(context, &all->surfaces);
    clv_array_free(context, &all->slots);
}
