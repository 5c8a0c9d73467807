// Each lump is read after those that it refers to, so that each record is checked as it comes.
#include "import/bsp/file.h"

#include "import/bsp/versions.h"
#include "import/text.h"

#include <stdio.h>

enum { MOST_FIELDS = 16, MIP_HEADER_BYTES = 40, EXTENSION_NAME = 24 };

// Pictures may share bytes, but not so freely that a small file unpacks to any size.
enum { MOST_SHARING = 4 };

// Compilers leave any bits in what the game never reads, so past this a number counts as 0.
static const double largest_number = 1e9;

typedef struct level_parser {
    clv_context *context;
    clv_bsp_file *level;
    clv_bsp_version version;
    clv_bsp_lump lumps[CLV_LUMP_ROLES];
    size_t counts[CLV_LUMP_ROLES];
    int64_t corners_left;
    // The record in hand. A double holds each kind of field exactly.
    const uint8_t *record;
    double fields[MOST_FIELDS];
} level_parser;

static const char *const nouns[CLV_LUMP_ROLES][2] = {
    [CLV_ROLE_ENTITIES] = {"entity", "entities"},
    [CLV_ROLE_LIGHTING] = {"lightmap", "lightmaps"},
    [CLV_ROLE_LIGHT_GRID] = {"cell", "light grid's cells"},
    [CLV_ROLE_TEXTURES] = {"texture", "textures"},
    [CLV_ROLE_SURFACES] = {"surface", "surfaces"},
    [CLV_ROLE_PLANES] = {"plane", "planes"},
    [CLV_ROLE_VERTICES] = {"vertex", "vertices"},
    [CLV_ROLE_EDGES] = {"edge", "edges"},
    [CLV_ROLE_INDICES] = {"corner", "corners"},
    [CLV_ROLE_FACES] = {"face", "faces"},
    [CLV_ROLE_SIDES] = {"brush side", "brush sides"},
    [CLV_ROLE_BRUSHES] = {"brush", "brushes"},
    [CLV_ROLE_LEAF_BRUSHES] = {"leaf brush", "leaf brushes"},
    [CLV_ROLE_LEAVES] = {"leaf", "leaves"},
    [CLV_ROLE_NODES] = {"node", "nodes"},
    [CLV_ROLE_CLIP_NODES] = {"clip node", "clip nodes"},
    [CLV_ROLE_MODELS] = {"model", "models"},
};

static uint32_t number_at(const uint8_t *at)
{
    uint32_t number;
    memcpy(&number, at, sizeof number);
    return number;
}

static void unpack(const level_parser *self, clv_lump_role role, size_t index, double *fields)
{
    const clv_lump_layout *layout = &self->version.lumps[role];
    const uint8_t *at = self->lumps[role].bytes + index * (size_t)layout->size;
    for (const char *kind = layout->fields; *kind; kind++) {
        float real;
        if (*kind == 'b')
            *fields++ = *at;
        else if (*kind == 'h')
            *fields++ = at[0] | at[1] << 8;
        else if (*kind == 'i')
            *fields++ = (int32_t)number_at(at);
        else if (*kind == 'f')
            *fields++ = *(float *)memcpy(&real, at, sizeof real);
        at += *kind == 'b' ? 1 : *kind == 'h' ? 2 : 4;
    }
}

// The header -------------------------------------------------------------------------------------

// Hexen II calls its levels Quake's, but has eight hulls. Read as Quake's, its world has no faces.
static void allow_for_more_hulls(level_parser *self)
{
    enum { FACE_COUNT_AT = 60, LONGER_MODEL = 80 };
    clv_bsp_lump models = self->lumps[CLV_ROLE_MODELS];
    if (self->version.game == CLV_GAME_QUAKE && models.size && models.size % LONGER_MODEL == 0 &&
        (models.size % 64 || number_at(models.bytes + FACE_COUNT_AT) == 0))
        self->version.lumps[CLV_ROLE_MODELS] =
            (clv_lump_layout){14, LONGER_MODEL, "ffffff...iiii.....ii"};
}

static bool read_header(level_parser *self, clv_error *error)
{
    clv_bsp_lump file = self->level->whole;
    const uint8_t *directory = file.bytes + self->version.header_start;
    uint64_t end = (uint64_t)self->version.header_start + 8 * (uint64_t)self->version.lump_count;
    if (file.size < end)
        return clv_fail(error, CLV_ERROR_FORMAT, "is cut short in its header");
    for (size_t i = 0; i < (size_t)self->version.lump_count; i++)
        end =
            CLV_MAX(end, (uint64_t)number_at(directory + 8 * i) + number_at(directory + 8 * i + 4));
    for (clv_lump_role role = 0; role < CLV_LUMP_ROLES; role++) {
        const uint8_t *entry = directory + 8 * (size_t)self->version.lumps[role].number;
        uint64_t size = self->version.lumps[role].size ? number_at(entry + 4) : 0;
        if (size && number_at(entry) + size > file.size)
            return clv_fail(error, CLV_ERROR_FORMAT, "is cut short: its %s are past its end",
                            nouns[role][1]);
        self->lumps[role] = (clv_bsp_lump){file.bytes + (size ? number_at(entry) : 0), size};
    }
    allow_for_more_hulls(self);
    for (clv_lump_role role = 0; role < CLV_LUMP_ROLES; role++) {
        size_t size = (size_t)CLV_MAX(self->version.lumps[role].size, 1);
        if (self->lumps[role].size % size)
            return clv_fail(error, CLV_ERROR_FORMAT,
                            "is damaged: its %s take %zu bytes, which is no multiple of %zu",
                            nouns[role][1], self->lumps[role].size, size);
        self->counts[role] = self->lumps[role].size / size;
    }
    end = (end + 3) / 4 * 4;
    if (end + 8 <= file.size && !memcmp(file.bytes + end, "BSPX", 4))
        self->level->extensions = (clv_bsp_lump){file.bytes + end, file.size - end};
    return true;
}

clv_bsp_lump clv_bsp_extension(const clv_bsp_file *level, const char *name)
{
    enum { ENTRY_BYTES = EXTENSION_NAME + 8 };
    clv_bsp_lump all = level->extensions;
    size_t count = all.size ? CLV_MIN(number_at(all.bytes + 4), (all.size - 8) / ENTRY_BYTES) : 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry = all.bytes + 8 + i * ENTRY_BYTES;
        uint64_t start = number_at(entry + EXTENSION_NAME);
        uint64_t size = number_at(entry + EXTENSION_NAME + 4);
        if (!strncmp((const char *)entry, name, EXTENSION_NAME) &&
            start + size <= level->whole.size)
            return (clv_bsp_lump){level->whole.bytes + start, size};
    }
    return (clv_bsp_lump){0};
}

// Textures ---------------------------------------------------------------------------------------

// A compiler leaves a gap for a texture that it did not find.
static clv_bsp_texture texture_at(const level_parser *self, uint32_t index)
{
    clv_bsp_lump all = self->lumps[CLV_ROLE_TEXTURES];
    uint64_t start = number_at(all.bytes + 4 + 4 * (size_t)index);
    clv_bsp_texture texture = {0};
    if (start + MIP_HEADER_BYTES <= all.size) {
        const uint8_t *header = all.bytes + start;
        for (int i = 0; i < CLV_WAD_NAME && header[i]; i++)
            texture.lump.name[i] = (char)clv_lower_case((char)header[i]);
        texture.width = number_at(header + 16);
        texture.height = number_at(header + 20);
        texture.lump.kind = CLV_LUMP_TEXTURE;
        texture.lump.has_own_palette = self->version.game == CLV_GAME_HALF_LIFE;
        texture.lump.bytes = number_at(header + 24) ? header : NULL;
        texture.lump.size = all.size - start;
    }
    if (!*texture.lump.name)
        snprintf(texture.lump.name, sizeof texture.lump.name, "unnamed%u", index % 1000000000);
    return texture;
}

static bool read_textures(level_parser *self, clv_error *error)
{
    clv_bsp_lump all = self->lumps[CLV_ROLE_TEXTURES];
    uint32_t count = all.size >= 4 ? number_at(all.bytes) : 0;
    if (count && count > all.size / 4 - 1)
        return clv_fail(error, CLV_ERROR_FORMAT, "is damaged: it has no room for %u textures",
                        count);
    if (!clv_array_resize(self->context, &self->level->textures, count))
        return clv_fail_memory(error);
    uint64_t texels = 0;
    for (uint32_t i = 0; i < count; i++) {
        clv_bsp_texture texture = self->level->textures.items[i] = texture_at(self, i);
        uint64_t area = (uint64_t)texture.width * texture.height;
        texels += texture.lump.bytes && area <= texture.lump.size ? area : 0;
    }
    self->counts[CLV_ROLE_TEXTURES] = count;
    return texels / MOST_SHARING <= all.size ||
           clv_fail(error, CLV_ERROR_FORMAT, "is damaged: its textures overlap");
}

// Records: each function is false for a value that is out of range ------------------------------

static bool take_index(const level_parser *self, double value, clv_lump_role role, uint32_t *index)
{
    bool is_valid = value >= 0 && value < (double)self->counts[role];
    *index = is_valid ? (uint32_t)value : CLV_NONE;
    return is_valid;
}

// An empty range may start anywhere.
static bool take_range(const level_parser *self, const double values[2], clv_lump_role role,
                       clv_bsp_range *range)
{
    bool is_valid =
        values[0] >= 0 && values[1] > 0 && values[0] + values[1] <= (double)self->counts[role];
    *range = is_valid ? (clv_bsp_range){(uint32_t)values[0], (uint32_t)values[1]}
                      : (clv_bsp_range){0, 0};
    return is_valid || values[1] == 0;
}

static double modest(double value)
{
    return fabs(value) <= largest_number ? value : 0;
}

static clv_vec3 vector_of(const double *values)
{
    return (clv_vec3){modest(values[0]), modest(values[1]), modest(values[2])};
}

static uint32_t bits_of(double value)
{
    return (uint32_t)(int32_t)value;
}

static bool read_surface(level_parser *self, size_t index)
{
    enum { QUAKE_2_NAME_AT = 40, QUAKE_2_NAME = 32 };
    const double *field = self->fields;
    clv_bsp_surface *surface = &self->level->surfaces.items[index];
    *surface = (clv_bsp_surface){.texture = CLV_NONE, .next_frame = CLV_NONE};
    if (self->version.game == CLV_GAME_QUAKE_3) {
        memcpy(surface->name, self->record, CLV_BSP_NAME);
        surface->flags = bits_of(field[0]);
        surface->contents = bits_of(field[1]);
        return true;
    }
    for (int i = 0; i < 8; i++)
        surface->axes[i / 4][i % 4] = (float)modest(field[i]);
    if (self->version.game == CLV_GAME_QUAKE_2) {
        memcpy(surface->name, self->record + QUAKE_2_NAME_AT, QUAKE_2_NAME);
        surface->flags = bits_of(field[8]);
        if (field[9] > 0)
            take_index(self, field[9], CLV_ROLE_SURFACES, &surface->next_frame);
        return true;
    }
    surface->flags = bits_of(field[9]);
    bool is_listed = take_index(self, field[8], CLV_ROLE_TEXTURES, &surface->texture);
    snprintf(surface->name, sizeof surface->name, "%s",
             is_listed ? self->level->textures.items[surface->texture].lump.name : "unnamed");
    return true;
}

static bool read_plane(level_parser *self, size_t index)
{
    self->level->planes.items[index] =
        (clv_plane){vector_of(self->fields), -modest(self->fields[3])};
    return true;
}

static bool read_vertex(level_parser *self, size_t index)
{
    const double *field = self->fields;
    clv_bsp_vertex *vertex = &self->level->vertices.items[index];
    *vertex = (clv_bsp_vertex){.position = clv_narrow(vector_of(field))};
    if (self->version.game == CLV_GAME_QUAKE_3) {
        vertex->uv = (clv_uv){(float)modest(field[3]), (float)modest(field[4])};
        vertex->page_uv = (clv_uv){(float)modest(field[5]), (float)modest(field[6])};
        for (int i = 0; i < 3; i++)
            vertex->light[i] = (uint8_t)field[7 + i];
    }
    return fabs(field[0]) + fabs(field[1]) + fabs(field[2]) <= largest_number;
}

// Before Quake 3, a corner is where an edge starts or, if its number is negative, ends.
static bool read_index(level_parser *self, size_t index)
{
    uint32_t *vertex = &self->level->indices.items[index], edge;
    if (self->version.game == CLV_GAME_QUAKE_3) {
        *vertex = bits_of(self->fields[0]); // Its faces decide whether that is in range.
        return true;
    }
    double ends[MOST_FIELDS] = {0};
    if (!take_index(self, fabs(self->fields[0]), CLV_ROLE_EDGES, &edge))
        return false;
    unpack(self, CLV_ROLE_EDGES, edge, ends);
    return take_index(self, ends[self->fields[0] < 0], CLV_ROLE_VERTICES, vertex);
}

static bool read_quake_3_face(level_parser *self, clv_bsp_face *face)
{
    const double *field = self->fields;
    *face = (clv_bsp_face){.shape = field[1] >= CLV_BSP_PLANAR && field[1] <= CLV_BSP_TRIANGLES
                                        ? (clv_bsp_shape)field[1]
                                        : CLV_BSP_NOTHING,
                           .light = field[6] < 0 ? CLV_NONE : (uint32_t)field[6],
                           .normal = clv_narrow(vector_of(field + 7))};
    if (!take_index(self, field[0], CLV_ROLE_SURFACES, &face->surface))
        return false;
    if (face->shape == CLV_BSP_NOTHING)
        return true;
    if (!take_range(self, field + 2, CLV_ROLE_VERTICES, &face->vertices))
        return false;
    if (face->shape == CLV_BSP_PATCH) {
        face->columns = bits_of(field[10]);
        return field[10] >= 3 && field[11] >= 3 && field[10] * field[11] == face->vertices.count &&
               face->vertices.count % 2;
    }
    if (!take_range(self, field + 4, CLV_ROLE_INDICES, &face->indices))
        return false;
    self->corners_left -= face->indices.count;
    for (uint32_t i = 0; i < face->indices.count && self->corners_left >= 0; i++)
        if (self->level->indices.items[face->indices.first + i] >= face->vertices.count)
            return false;
    return self->corners_left >= 0;
}

static bool read_face(level_parser *self, size_t index)
{
    const double *field = self->fields;
    clv_bsp_face *face = &self->level->faces.items[index];
    if (self->version.game == CLV_GAME_QUAKE_3)
        return read_quake_3_face(self, face);
    *face = (clv_bsp_face){.vertices = {0, (uint32_t)self->counts[CLV_ROLE_VERTICES]},
                           .light = field[9] < 0 ? CLV_NONE : (uint32_t)field[9]};
    for (int i = 0; i < CLV_BSP_STYLES; i++)
        face->styles[i] = (uint8_t)field[5 + i];
    uint32_t plane;
    if (!take_index(self, field[0], CLV_ROLE_PLANES, &plane))
        return false;
    face->normal =
        clv_narrow(clv_scale(self->level->planes.items[plane].normal, field[1] != 0 ? -1 : 1));
    return take_range(self, field + 2, CLV_ROLE_INDICES, &face->indices) &&
           take_index(self, field[4], CLV_ROLE_SURFACES, &face->surface);
}

static bool read_side(level_parser *self, size_t index)
{
    return take_index(self, self->fields[0], CLV_ROLE_PLANES,
                      &self->level->side_planes.items[index]);
}

static bool read_brush(level_parser *self, size_t index)
{
    clv_bsp_brush *brush = &self->level->brushes.items[index];
    uint32_t surface;
    brush->contents = bits_of(self->fields[2]);
    if (self->version.game == CLV_GAME_QUAKE_3) {
        if (!take_index(self, self->fields[2], CLV_ROLE_SURFACES, &surface))
            return false;
        brush->contents = self->level->surfaces.items[surface].contents;
    }
    return take_range(self, self->fields, CLV_ROLE_SIDES, &brush->sides);
}

static bool read_leaf_brush(level_parser *self, size_t index)
{
    return take_index(self, self->fields[0], CLV_ROLE_BRUSHES,
                      &self->level->leaf_brushes.items[index]);
}

static bool read_leaf(level_parser *self, size_t index)
{
    clv_bsp_leaf *leaf = &self->level->leaves.items[index];
    *leaf = (clv_bsp_leaf){
        .contents = self->version.game == CLV_GAME_QUAKE_3 ? 0 : (int32_t)self->fields[0]};
    return self->version.game < CLV_GAME_QUAKE_2 ||
           take_range(self, self->fields + 1, CLV_ROLE_LEAF_BRUSHES, &leaf->brushes);
}

static bool is_child(const level_parser *self, clv_lump_role role, double child)
{
    return child < (double)self->counts[role] &&
           (role == CLV_ROLE_CLIP_NODES || -child <= (double)self->counts[CLV_ROLE_LEAVES]);
}

// A 16-bit child is negative only if it is past the last node, which allows more than 32,767.
static bool read_children(const level_parser *self, clv_lump_role role, clv_bsp_node *node)
{
    for (int side = 0; side < 2; side++) {
        double child = self->fields[1 + side];
        if (self->version.lumps[role].fields[1] == 'h' && child >= (double)self->counts[role])
            child -= 65536;
        if (!is_child(self, role, child))
            return false;
        node->children[side] = (int32_t)child;
    }
    return take_index(self, self->fields[0], CLV_ROLE_PLANES, &node->plane);
}

static bool read_node(level_parser *self, size_t index)
{
    return read_children(self, CLV_ROLE_NODES, &self->level->nodes.items[index]);
}

static bool read_clip_node(level_parser *self, size_t index)
{
    return read_children(self, CLV_ROLE_CLIP_NODES, &self->level->clip_nodes.items[index]);
}

// Compilers leave any number for a hull that they did not make.
static bool read_model(level_parser *self, size_t index)
{
    const double *field = self->fields;
    clv_game_family game = self->version.game;
    clv_bsp_model *model = &self->level->models.items[index];
    *model = (clv_bsp_model){.box = {vector_of(field), vector_of(field + 3)}};
    int hulls = game < CLV_GAME_QUAKE_2 ? CLV_BSP_HULLS : game == CLV_GAME_QUAKE_2;
    for (int hull = 0; hull < CLV_BSP_HULLS; hull++) {
        double root = hull < hulls ? field[6 + hull] : hull || index ? INT32_MAX : 0;
        bool exists = is_child(self, hull ? CLV_ROLE_CLIP_NODES : CLV_ROLE_NODES, root);
        model->roots[hull] = exists ? (int32_t)root : CLV_BSP_NO_ROOT;
    }
    return take_range(self, field + 6 + hulls, CLV_ROLE_FACES, &model->faces) &&
           (game != CLV_GAME_QUAKE_3 ||
            take_range(self, field + 8, CLV_ROLE_BRUSHES, &model->brushes));
}

// The level --------------------------------------------------------------------------------------

static bool read_records(level_parser *self, clv_lump_role role,
                         bool (*read)(level_parser *self, size_t index), clv_error *error)
{
    for (size_t i = 0; i < self->counts[role]; i++) {
        self->record = self->lumps[role].bytes + i * (size_t)self->version.lumps[role].size;
        unpack(self, role, i, self->fields);
        if (!read(self, i))
            return clv_fail(error, CLV_ERROR_FORMAT, "is damaged: %s %zu has a value out of range",
                            nouns[role][0], i);
    }
    return true;
}

#define READ_LUMP(role, array, read)                                                               \
    ((clv_array_resize(context, &level->array, self.counts[role]) || clv_fail_memory(error)) &&    \
     read_records(&self, role, read, error))

bool clv_bsp_parse(clv_context *context, clv_bytes file, clv_bsp_file *level, clv_error *error)
{
    *level = (clv_bsp_file){.whole = {(const uint8_t *)file.bytes, file.size}};
    level_parser self = {
        .context = context, .level = level, .corners_left = (int64_t)clv_bsp_most_corners(level)};
    if (!clv_bsp_version_of(file, &self.version, error) || !read_header(&self, error))
        return false;
    level->game = self.version.game;
    level->entities = self.lumps[CLV_ROLE_ENTITIES];
    level->lighting = self.lumps[CLV_ROLE_LIGHTING];
    level->light_grid = self.lumps[CLV_ROLE_LIGHT_GRID];
    return read_textures(&self, error) && READ_LUMP(CLV_ROLE_SURFACES, surfaces, read_surface) &&
           READ_LUMP(CLV_ROLE_PLANES, planes, read_plane) &&
           READ_LUMP(CLV_ROLE_VERTICES, vertices, read_vertex) &&
           READ_LUMP(CLV_ROLE_INDICES, indices, read_index) &&
           READ_LUMP(CLV_ROLE_FACES, faces, read_face) &&
           READ_LUMP(CLV_ROLE_SIDES, side_planes, read_side) &&
           READ_LUMP(CLV_ROLE_BRUSHES, brushes, read_brush) &&
           READ_LUMP(CLV_ROLE_LEAF_BRUSHES, leaf_brushes, read_leaf_brush) &&
           READ_LUMP(CLV_ROLE_LEAVES, leaves, read_leaf) &&
           READ_LUMP(CLV_ROLE_NODES, nodes, read_node) &&
           READ_LUMP(CLV_ROLE_CLIP_NODES, clip_nodes, read_clip_node) &&
           READ_LUMP(CLV_ROLE_MODELS, models, read_model) &&
           (level->models.count || clv_fail(error, CLV_ERROR_FORMAT, "has no model of its world"));
}

void clv_bsp_file_free(clv_context *context, clv_bsp_file *level)
{
    const void *arrays[] = {
        level->planes.items,   level->nodes.items,        level->clip_nodes.items,
        level->leaves.items,   level->leaf_brushes.items, level->side_planes.items,
        level->brushes.items,  level->models.items,       level->textures.items,
        level->surfaces.items, level->vertices.items,     level->indices.items,
        level->faces.items};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(context, arrays[i]);
}
