// The grammar of a .map file.
#include "import/map/document.h"
#include "import/map/lexer.h"
#include "import/text.h"

// Keys are searched in turn, and an entity's are asked for at each of its faces.
enum { MOST_KEYS = 1024 };

typedef struct map_parser {
    clv_load *load;
    clv_map_document *document;
    clv_lexer lexer;
} map_parser;

#define push(self, array, ...)                                                                     \
    (clv_array_push((self)->load->context, &(self)->document->array, __VA_ARGS__) ||               \
     clv_fail_memory((self)->load->error))

// The points run clockwise, seen from outside.
static bool read_plane(clv_lexer *lexer, clv_vec3 points[3], clv_plane *plane)
{
    for (int i = 0; i < 3; i++) {
        double xyz[3];
        if (!clv_lexer_tuple(lexer, "()", xyz, 3))
            return false;
        points[i] = (clv_vec3){xyz[0], xyz[1], xyz[2]};
    }
    clv_vec3 first = clv_sub(points[2], points[0]), second = clv_sub(points[1], points[0]);
    clv_vec3 normal = clv_cross(first, second);
    bool in_line = clv_length(normal) < 1e-10 * clv_length(first) * clv_length(second);
    plane->normal = in_line ? (clv_vec3){0, 0, 0} : clv_normalize(normal);
    plane->offset = -clv_dot(plane->normal, points[0]);
    return true;
}

static bool read_matrix(clv_lexer *lexer, clv_map_side *side)
{
    double u[3], v[3];
    if (!clv_lexer_expect(lexer, '(') || !clv_lexer_tuple(lexer, "()", u, 3) ||
        !clv_lexer_tuple(lexer, "()", v, 3) || !clv_lexer_expect(lexer, ')'))
        return false;
    side->projection = clv_texture_axes_matrix(side->plane.normal, u, v);
    return true;
}

// QuArK ends a face with a comment if its three points align the texture: 1 or 2, or else 0.
static int quark_type(const char *at)
{
    at += strspn(at, " \t0123456789+-.");
    return clv_map_matches(at, "//tx1*|;tx1*") ? 1 : clv_map_matches(at, "//tx2*|;tx2*") ? 2 : 0;
}

static bool read_alignment(clv_lexer *lexer, const clv_vec3 points[3], clv_map_side *side)
{
    double u[4], v[4], rest[5];
    uint32_t line = lexer->line;
    if (clv_lexer_peek(lexer) != '[') {
        if (lexer->line != line && *lexer->at)
            return clv_fail(lexer->error, CLV_ERROR_FORMAT,
                            "line %u: expected the texture's alignment, but the line ends", line);
        if (!clv_lexer_numbers(lexer, rest, 5))
            return false;
        int type = quark_type(lexer->at);
        side->projection =
            type ? clv_texture_axes_quark(points[0], points[3 - type], points[type])
                 : clv_texture_axes_standard(side->plane.normal, rest, rest[2], rest + 3);
        return true;
    }
    // The rotation is already part of the axes.
    if (!clv_lexer_tuple(lexer, "[]", u, 4) || !clv_lexer_tuple(lexer, "[]", v, 4) ||
        !clv_lexer_numbers(lexer, rest, 3))
        return false;
    side->projection = clv_texture_axes_valve(u, v, rest + 1);
    return true;
}

// Quake 2 and 3 add three numbers. Hexen II adds one, and some other games more.
static bool read_flags(clv_lexer *lexer, clv_map_side *side)
{
    uint32_t numbers[3];
    size_t count = 0;
    for (double number; clv_lexer_accept_number(lexer, &number); count++)
        if (count < 3)
            numbers[count] = (uint32_t)(int64_t)clv_clamp(number, INT32_MIN, UINT32_MAX);
    if (count < 3)
        return false;
    side->contents = numbers[0];
    side->flags = numbers[1];
    side->value = numbers[2];
    return true;
}

static bool read_side(map_parser *self, bool has_matrix)
{
    clv_lexer *lexer = &self->lexer;
    clv_map_side side = {0};
    clv_vec3 points[3];
    if (!read_plane(lexer, points, &side.plane) || (has_matrix && !read_matrix(lexer, &side)) ||
        !clv_lexer_name(lexer, "a texture's name", &side.texture) ||
        (!has_matrix && !read_alignment(lexer, points, &side)))
        return false;
    side.projection = clv_texture_axes_repaired(side.plane.normal, side.projection);
    self->document->is_quake2 |= read_flags(lexer, &side);
    self->document->is_quake3 |= clv_starts_any_case(side.texture, "common/");
    return push(self, sides, side);
}

// Reads up to and including the closing brace, as do the next two.
static bool read_brush(map_parser *self, clv_map_place place, bool has_matrices)
{
    clv_map_brush brush = {place, (uint32_t)self->document->sides.count, 0};
    for (; clv_lexer_peek(&self->lexer) == '('; brush.side_count++)
        if (!read_side(self, has_matrices))
            return false;
    return (clv_lexer_accept(&self->lexer, '}') ||
            clv_lexer_fail(&self->lexer, "a face or \"}\"")) &&
           push(self, brushes, brush);
}

static bool read_patch_row(map_parser *self, uint32_t columns)
{
    for (uint32_t column = 0; column < columns; column++) {
        double at[5];
        if (!clv_lexer_tuple(&self->lexer, "()", at, 5) ||
            !push(self, points, (clv_control_point){{at[0], at[1], at[2]}, at[3], at[4]}))
            return false;
    }
    return clv_lexer_expect(&self->lexer, ')');
}

static bool read_patch(map_parser *self, clv_map_place place)
{
    clv_lexer *lexer = &self->lexer;
    clv_map_patch patch = {.place = place, .first_point = (uint32_t)self->document->points.count};
    double header[5];
    if (!clv_lexer_name(lexer, "a texture's name", &patch.texture) ||
        !clv_lexer_tuple(lexer, "()", header, 5) || !clv_lexer_expect(lexer, '('))
        return false;
    patch.rows = (uint32_t)clv_clamp(header[0], 0, UINT32_MAX);
    patch.columns = (uint32_t)clv_clamp(header[1], 0, UINT32_MAX);
    for (uint32_t row = 0; row < patch.rows; row++)
        if (!clv_lexer_expect(lexer, '(') || !read_patch_row(self, patch.columns))
            return false;
    return clv_lexer_expect(lexer, ')') && clv_lexer_expect(lexer, '}') &&
           push(self, patches, patch);
}

static bool skip_block(map_parser *self, clv_map_place place)
{
    for (size_t depth = 1; depth;) {
        const char *word;
        if (!clv_lexer_name(&self->lexer, "\"}\"", &word))
            return false;
        depth += !strcmp(word, "{");
        depth -= !strcmp(word, "}");
    }
    return clv_map_warn_skipped(self->load, place, "only brushDef and patchDef2 blocks are read");
}

// What follows an opening brace within an entity.
static bool read_shape(map_parser *self, clv_map_place place)
{
    clv_lexer *lexer = &self->lexer;
    clv_lexer_peek(lexer);
    if (!clv_map_matches(lexer->at, "brushdef*|patchdef*|terraindef*"))
        return read_brush(self, place, false);
    const char *kind;
    if (!clv_lexer_name(lexer, "a kind of brush", &kind) || !clv_lexer_expect(lexer, '{'))
        return false;
    self->document->is_quake3 = true;
    bool ok = clv_same_word(kind, "brushDef")    ? read_brush(self, place, true)
              : clv_same_word(kind, "patchDef2") ? read_patch(self, place)
                                                 : skip_block(self, place);
    return ok && clv_lexer_expect(lexer, '}');
}

static bool read_pair(map_parser *self)
{
    clv_lexer *lexer = &self->lexer;
    clv_map_pair pair;
    uint32_t line = lexer->line;
    if (!clv_lexer_name(lexer, "a key", &pair.key))
        return false;
    char next = clv_lexer_peek(lexer);
    if (next && lexer->line != line && !lexer->spans_lines)
        return clv_fail(lexer->error, CLV_ERROR_FORMAT, "line %u: the key \"%.40s\" has no value",
                        line, pair.key);
    if (next != '"')
        return clv_lexer_fail(lexer, "a value in quotes");
    return clv_lexer_name(lexer, "a value", &pair.value) && push(self, pairs, pair);
}

static bool read_entity(map_parser *self)
{
    clv_lexer *lexer = &self->lexer;
    if (!clv_lexer_accept(lexer, '{'))
        return clv_lexer_fail(lexer, "\"{\" to start an entity");
    clv_map_entity entity = {.line = lexer->line,
                             .first_pair = (uint32_t)self->document->pairs.count};
    clv_map_place place = {.entity = (uint32_t)self->document->entities.count};
    while (!clv_lexer_accept(lexer, '}')) {
        place.line = lexer->line;
        if (clv_lexer_accept(lexer, '{')) {
            if (!read_shape(self, place))
                return false;
            place.number++;
        } else if (*lexer->at != '"') {
            return clv_lexer_fail(lexer, "a key, a brush or \"}\"");
        } else if (!read_pair(self)) {
            return false;
        }
    }
    entity.has_shapes = place.number > 0;
    entity.pair_count = (uint32_t)self->document->pairs.count - entity.first_pair;
    if (entity.pair_count > MOST_KEYS)
        return clv_fail(lexer->error, CLV_ERROR_LIMIT,
                        "line %u: the entity has more than the limit of %d keys", entity.line,
                        MOST_KEYS);
    return push(self, entities, entity);
}

bool clv_map_parse(clv_load *load, clv_bytes file, bool is_compiled, clv_map_document *document)
{
    if (file.size > INT32_MAX)
        return clv_fail(load->error, CLV_ERROR_LIMIT, "a map is limited to 2 GiB");
    if (memchr(file.bytes, 0, file.size))
        return clv_fail(load->error, CLV_ERROR_FORMAT,
                        "has a zero byte: the file is damaged, or is not UTF-8 text");
    document->strings = clv_alloc(load->context, file.size + 1, 1);
    if (!document->strings)
        return clv_fail_memory(load->error);
    map_parser self = {
        load,
        document,
        {clv_skip_byte_order_mark(file.bytes), 1, document->strings, load->error, is_compiled}};
    document->is_quake3 = clv_starts_any_case(self.lexer.at, "// Game: Quake 3");
    document->is_quake2 = clv_starts_any_case(self.lexer.at, "// Game: Quake 2");
    while (clv_lexer_peek(&self.lexer))
        if (!read_entity(&self))
            return false;
    return true;
}

void clv_map_document_free(clv_context *context, clv_map_document *document)
{
    clv_array_free(context, &document->entities);
    clv_array_free(context, &document->pairs);
    clv_array_free(context, &document->brushes);
    clv_array_free(context, &document->sides);
    clv_array_free(context, &document->patches);
    clv_array_free(context, &document->points);
    clv_free(context, document->strings);
}

bool clv_map_warn_skipped(clv_load *load, clv_map_place place, const char *reason)
{
    return clv_load_warn(load, CLV_WARN_BAD_GEOMETRY, "line %u: entity %u, brush %u is skipped: %s",
                         place.line, place.entity, place.number, reason);
}
