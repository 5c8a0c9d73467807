// The contents and the clip brushes of a compiled level's models.
//
//                       Contents      Unseen, but solid
//     Quake, Half-Life  Its tree      The brushes of BSPX's BRUSHLIST, or the smallest clipping
//     hull Quake 2           Its tree      The solid brushes in its leaves, clip brushes among them
//     Quake 3           Its brushes   Every solid brush, since many have faces that are not drawn
#include "import/map/volumes.h"

#include "import/bsp/reader.h"

enum { SOLID_BIT = 1, WINDOW_BIT = 2, WORK_A_CORNER = 16 };

// Where a node or a brush was last met.
typedef struct visit {
    uint32_t walk, copy;
} visit;

typedef struct volume_reader {
    clv_bsp_reader *reader;
    clv_context *context;
    clv_volume_builder builder;
    clv_polyhedron_builder polyhedron;
    CLV_ARRAY(clv_map_side) sides;
    visit *nodes, *brushes;
    clv_bsp_lump *brush_lists; // By model. One that has none has no bytes.
    clv_light_grid grid;
    uint32_t walk;
    int64_t work_left; // Entities may share models, and brushes sides.

    // Of the entity in hand.
    clv_vec3 shift;
    clv_contents solid; // What stands for solid.
} volume_reader;

static bool spend(volume_reader *self, int64_t work)
{
    return (self->work_left -= work) >= 0 || clv_bsp_refuse_repeats(self->reader);
}

static clv_plane placed(const volume_reader *self, clv_plane plane)
{
    plane.offset -= clv_dot(plane.normal, self->shift);
    return plane;
}

static clv_plane placed_plane(const volume_reader *self, uint32_t index)
{
    return placed(self, self->reader->file.planes.items[index]);
}

static clv_contents contents_of_bits(const volume_reader *self, uint32_t bits)
{
    uint32_t solids = SOLID_BIT | CLV_Q2_PLAYER_CLIP |
                      (self->reader->file.game == CLV_GAME_QUAKE_2 ? WINDOW_BIT : 0);
    return bits & solids         ? self->solid
           : bits & CLV_Q2_LAVA  ? CLV_CONTENTS_LAVA
           : bits & CLV_Q2_SLIME ? CLV_CONTENTS_SLIME
           : bits & CLV_Q2_WATER ? CLV_CONTENTS_WATER
                                 : CLV_CONTENTS_AIR;
}

static clv_contents contents_of_number(const volume_reader *self, int32_t number)
{
    enum { FIRST_CURRENT = -9, LAST_CURRENT = -14 };
    return number == CLV_BSP_SOLID || number == CLV_BSP_SKY ? self->solid
           : number == CLV_BSP_LAVA                         ? CLV_CONTENTS_LAVA
           : number == CLV_BSP_SLIME                        ? CLV_CONTENTS_SLIME
           : number == CLV_BSP_WATER || (number <= FIRST_CURRENT && number >= LAST_CURRENT)
               ? CLV_CONTENTS_WATER
               : CLV_CONTENTS_AIR;
}

static clv_contents contents_of_leaf(const volume_reader *self, int32_t child)
{
    const clv_bsp_file *file = &self->reader->file;
    int32_t contents = file->leaves.items[-1 - child].contents;
    return file->game == CLV_GAME_QUAKE_2 ? contents_of_bits(self, (uint32_t)contents)
                                          : contents_of_number(self, contents);
}

bool clv_bsp_is_open(clv_bsp_reader *reader, const clv_bsp_model *model, clv_vec3 point)
{
    enum { MOST_DEPTH = 512 };
    const clv_bsp_file *file = &reader->file;
    int32_t child = model->roots[0];
    for (int depth = 0; child >= 0 && depth < MOST_DEPTH; depth++) {
        const clv_bsp_node *node = &file->nodes.items[child];
        child = node->children[clv_plane_distance(file->planes.items[node->plane], point) < 0];
    }
    return child < 0 && child != CLV_BSP_NO_ROOT &&
           contents_of_leaf(&(volume_reader){.reader = reader, .solid = CLV_CONTENTS_SOLID},
                            child) != CLV_CONTENTS_SOLID;
}

// Brushes ----------------------------------------------------------------------------------------

static bool start_sides(volume_reader *self, int64_t count)
{
    return spend(self, 1 + count * count) &&
           (clv_array_resize(self->context, &self->sides, (size_t)count) ||
            clv_fail_memory(self->reader->map.load->error));
}

static bool add_sides(volume_reader *self, clv_contents contents)
{
    const char *fault;
    if (!clv_polyhedron_from_planes(self->context, &self->polyhedron, self->sides.items,
                                    (uint32_t)self->sides.count, &fault))
        return clv_fail_memory(self->reader->map.load->error);
    const clv_polyhedron *shape = &self->polyhedron.shape;
    for (size_t i = 0; !fault && contents == CLV_CONTENTS_SOLID && i < shape->facets.count; i++)
        if (!clv_builder_add_barrier(&self->builder,
                                     clv_facet_winding(shape, shape->facets.items[i])))
            return false;
    return fault || clv_builder_add_brush(&self->builder, shape, 0, (uint32_t)shape->facets.count,
                                          self->sides.items, contents);
}

static bool add_brush(volume_reader *self, const clv_bsp_brush *brush)
{
    const uint32_t *planes = self->reader->file.side_planes.items;
    clv_contents contents = contents_of_bits(self, brush->contents);
    if (contents == CLV_CONTENTS_AIR || brush->sides.count > CLV_MAX_BRUSH_SIDES)
        return spend(self, 1);
    if (!start_sides(self, brush->sides.count))
        return false;
    for (uint32_t i = 0; i < brush->sides.count; i++)
        self->sides.items[i] =
            (clv_map_side){.plane = placed_plane(self, planes[brush->sides.first + i])};
    return add_sides(self, contents);
}

static bool add_solid_brushes(volume_reader *self, const clv_bsp_leaf *leaf)
{
    const clv_bsp_file *file = &self->reader->file;
    for (uint32_t i = 0; i < leaf->brushes.count; i++) {
        uint32_t index = file->leaf_brushes.items[leaf->brushes.first + i];
        const clv_bsp_brush *brush = &file->brushes.items[index];
        bool is_new = self->brushes[index].walk != self->walk;
        self->brushes[index].walk = self->walk;
        bool is_solid = contents_of_bits(self, brush->contents) == CLV_CONTENTS_SOLID;
        if (!(is_new && is_solid ? add_brush(self, brush) : spend(self, 1)))
            return false;
    }
    return true;
}

// BSPX's lists of brushes -------------------------------------------------------------------------

// For each model a list_header, and then for each brush a listed_brush and the planes of those of
// its sides that are not its box's.
typedef struct list_header {
    uint32_t version, model, brush_count, plane_count;
} list_header;

typedef struct listed_brush {
    clv_boxf box;
    int16_t contents;
    uint16_t plane_count;
} listed_brush;

static void find_brush_lists(volume_reader *self)
{
    const clv_bsp_file *file = &self->reader->file;
    clv_bsp_lump rest = clv_bsp_extension(file, "BRUSHLIST");
    for (list_header header; file->game < CLV_GAME_QUAKE_2 && rest.size >= sizeof header;) {
        memcpy(&header, rest.bytes, sizeof header);
        uint64_t size = (uint64_t)header.brush_count * sizeof(listed_brush) +
                        (uint64_t)header.plane_count * sizeof(clv_planef);
        if (header.version != 1 || size > rest.size - sizeof header)
            return;
        if (header.model < file->models.count)
            self->brush_lists[header.model] = (clv_bsp_lump){rest.bytes + sizeof header, size};
        rest = (clv_bsp_lump){rest.bytes + sizeof header + size, rest.size - sizeof header - size};
    }
}

static bool add_listed_brush(volume_reader *self, listed_brush brush, const uint8_t *planes)
{
    enum { CLIP = -8, BOX_SIDES = 6 };
    int count = BOX_SIDES + brush.plane_count;
    clv_contents contents =
        contents_of_number(self, brush.contents == CLIP ? CLV_BSP_SOLID : brush.contents);
    if (contents != CLV_CONTENTS_SOLID || count > CLV_MAX_BRUSH_SIDES)
        return spend(self, 1);
    if (!start_sides(self, count))
        return false;
    for (int i = 0; i < count; i++) {
        clv_plane plane;
        if (i < BOX_SIDES) {
            clv_vec3 out = clv_scale(clv_unit_axis(i / 2), i % 2 ? -1 : 1);
            plane =
                (clv_plane){out, -clv_dot(out, clv_widen(i % 2 ? brush.box.min : brush.box.max))};
        } else {
            clv_planef given;
            memcpy(&given, planes + (i - BOX_SIDES) * sizeof given, sizeof given);
            plane = (clv_plane){clv_widen(given.normal), -given.offset};
        }
        if (!(fabs(clv_length(plane.normal) - 1) < 0.01 && fabs(plane.offset) < 1e9))
            return true;
        self->sides.items[i] = (clv_map_side){.plane = placed(self, plane)};
    }
    return add_sides(self, contents);
}

static bool add_listed_brushes(volume_reader *self, clv_bsp_lump rest)
{
    for (listed_brush brush; rest.size >= sizeof brush;) {
        memcpy(&brush, rest.bytes, sizeof brush);
        size_t size = sizeof brush + brush.plane_count * sizeof(clv_planef);
        if (size > rest.size)
            break;
        if (!add_listed_brush(self, brush, rest.bytes + sizeof brush))
            return false;
        rest = (clv_bsp_lump){rest.bytes + size, rest.size - size};
    }
    return true;
}

// Trees ------------------------------------------------------------------------------------------

// Turns a child of the file into the builder's. A new node still has the file's children.
static bool copy_child(volume_reader *self, bool is_hull, int32_t *child)
{
    const clv_bsp_file *file = &self->reader->file;
    if (*child < 0 && is_hull) {
        *child = clv_volume_leaf(contents_of_number(self, *child));
        return true;
    }
    if (*child < 0) {
        *child = clv_volume_leaf(contents_of_leaf(self, *child));
        return true;
    }
    const clv_bsp_node *node = &(is_hull ? file->clip_nodes.items : file->nodes.items)[*child];
    visit *known = &self->nodes[*child];
    bool is_new = known->walk != self->walk;
    if (is_new)
        *known = (visit){self->walk, (uint32_t)self->builder.nodes.count};
    *child = (int32_t)known->copy;
    clv_volume_node copy = {clv_volume_plane(placed_plane(self, node->plane)),
                            {node->children[0], node->children[1]}};
    return !is_new || (spend(self, (int64_t)4 * WORK_A_CORNER) &&
                       (clv_array_push(self->context, &self->builder.nodes, copy) ||
                        clv_fail_memory(self->reader->map.load->error)));
}

// Breadth first, with the builder's nodes as the queue. Brushes add nodes too, so they wait.
static bool copy_tree(volume_reader *self, bool is_hull, int32_t *root)
{
    const clv_bsp_file *file = &self->reader->file;
    CLV_ARRAY(int32_t) leaves = {0};
    size_t next = self->builder.nodes.count;
    self->walk++;
    bool ok = copy_child(self, is_hull, root);
    for (; ok && next < self->builder.nodes.count; next++)
        for (int side = 0; ok && side < 2; side++) {
            int32_t child = self->builder.nodes.items[next].children[side];
            ok = (child >= 0 || file->game != CLV_GAME_QUAKE_2 ||
                  clv_array_push(self->context, &leaves, -1 - child) ||
                  clv_fail_memory(self->reader->map.load->error)) &&
                 copy_child(self, is_hull, &child);
            self->builder.nodes.items[next].children[side] = child;
        }
    for (size_t i = 0; ok && i < leaves.count; i++)
        ok = add_solid_brushes(self, &file->leaves.items[leaves.items[i]]);
    clv_array_free(self->context, &leaves);
    return ok;
}

static bool add_trees(volume_reader *self, const clv_bsp_model *model)
{
    enum { MARGIN = 16, PLAYER_HULL = 1, CROUCHING_HULL = 3 };
    static const clv_boxf player = {{-16, -16, -24}, {16, 16, 32}},
                          crouching = {{-16, -16, -18}, {16, 16, 18}};
    clv_box box = {clv_add(model->box.min, self->shift), clv_add(model->box.max, self->shift)};
    clv_volume tree = {clv_box_narrow(clv_box_grow(box, MARGIN)), model->roots[0]};
    if (tree.root == CLV_BSP_NO_ROOT)
        return true;
    if (!copy_tree(self, false, &tree.root))
        return false;
    if (!clv_array_push(self->context, &self->builder.volumes, tree))
        return clv_fail_memory(self->reader->map.load->error);
    clv_bsp_lump list = self->brush_lists[model - self->reader->file.models.items];
    if (list.size)
        return add_listed_brushes(self, list);
    bool crouches = self->reader->file.game == CLV_GAME_HALF_LIFE;
    int32_t root = model->roots[crouches ? CROUCHING_HULL : PLAYER_HULL];
    if (root == CLV_BSP_NO_ROOT || self->solid != CLV_CONTENTS_SOLID)
        return true;
    self->builder.hull = (clv_volume){crouches ? crouching : player, root};
    return copy_tree(self, true, &self->builder.hull.root);
}

static bool add_model(volume_reader *self, uint32_t entity, const clv_bsp_model *model)
{
    const clv_map *map = &self->reader->map;
    const clv_entity_properties *properties = &map->properties[entity];
    self->shift = properties->shift;
    self->solid = properties->is_passable ? CLV_CONTENTS_AIR : CLV_CONTENTS_SOLID;
    // Half-Life's moving water is compiled as a solid, and a key says what it holds.
    if (map->game == CLV_GAME_HALF_LIFE && clv_map_is_class(&map->document, entity, "func_water")) {
        clv_contents held = contents_of_number(
            self, (int32_t)clv_map_number(&map->document, entity, "skin", CLV_BSP_WATER));
        self->solid = held == CLV_CONTENTS_AIR ? CLV_CONTENTS_WATER : held;
    }
    if (entity == map->world)
        self->builder.grid = self->grid;
    bool ok = map->game == CLV_GAME_QUAKE_3 || add_trees(self, model);
    for (uint32_t i = 0; ok && i < model->brushes.count; i++)
        ok = add_brush(self, &self->reader->file.brushes.items[model->brushes.first + i]);
    return ok && clv_builder_finish_model(&self->builder, entity == map->world ? CLV_NONE : entity);
}

bool clv_bsp_add_volumes(clv_bsp_reader *reader)
{
    const clv_bsp_file *file = &reader->file;
    clv_map *map = &reader->map;
    clv_context *context = map->load->context;
    volume_reader self = {
        .reader = reader,
        .context = context,
        .builder.map = map,
        .nodes = clv_alloc_zero(context, CLV_MAX(file->nodes.count, file->clip_nodes.count),
                                sizeof(visit)),
        .brushes = clv_alloc_zero(context, file->brushes.count, sizeof(visit)),
        .brush_lists = clv_alloc_zero(context, file->models.count, sizeof(clv_bsp_lump)),
        .work_left = WORK_A_CORNER * (int64_t)clv_bsp_most_corners(file)};
    bool ok = (self.nodes && self.brushes && self.brush_lists) || clv_fail_memory(map->load->error);
    ok = ok && clv_bsp_read_light_grid(reader, &self.grid);
    if (ok)
        find_brush_lists(&self);
    for (uint32_t entity = 0; ok && entity < map->document.entities.count; entity++) {
        uint32_t model = clv_bsp_model_of(reader, entity);
        if (model != CLV_NONE && !(model && map->properties[entity].is_hidden))
            ok = add_model(&self, entity, &file->models.items[model]);
    }
    clv_builder_free(&self.builder);
    clv_polyhedron_builder_free(context, &self.polyhedron);
    clv_array_free(context, &self.sides);
    clv_free(context, self.nodes);
    clv_free(context, self.brushes);
    clv_free(context, self.brush_lists);
    clv_free(context, self.grid.points);
    return ok;
}
