// The statements of an OBJ file.
#include "import/obj/blocks.h"
#include "import/obj/obj.h"
#include "import/text.h"

#include <inttypes.h>
#include <limits.h>

enum { MAX_UNKNOWN_KEYWORDS = 8 }; // That get a warning.

typedef struct obj_parser {
    clv_load *load;
    clv_context *context;
    clv_obj *obj;
    clv_scanner text;
    clv_obj_run names; // Those now in force.
    bool names_changed;
    // An element may come before its vertices, so the highest indices are checked at the end.
    uint32_t needed[CLV_OBJ_ATTRIBUTES];
    const char *needed_at[CLV_OBJ_ATTRIBUTES];
    uint64_t primitive_count;
    size_t short_faces;
    bool lacks[CLV_OBJ_ATTRIBUTES]; // Some corner names one that is not there.
    size_t first_warning;
} obj_parser;

static size_t count_of(const clv_obj *obj, int attribute)
{
    return attribute == CLV_OBJ_POSITION ? obj->positions.count
           : attribute == CLV_OBJ_UV     ? obj->uvs.count
                                         : obj->normals.count;
}

// Reads from `least` to `most` numbers, and passes over up to `spare` more.
static bool read_numbers(obj_parser *p, double *values, int least, int most, int spare, int *count)
{
    if (!clv_scan_numbers(&p->text, values, least))
        return false;
    double unused;
    for (*count = least; clv_scan_more(&p->text); ++*count) {
        if (*count == most + spare)
            return clv_scan_unexpected(&p->text, "the end of the line");
        if (!clv_scan_numbers(&p->text, *count < most ? values + *count : &unused, 1))
            return false;
    }
    return true;
}

// Colours for the vertices that were given none.
static bool pad_colors(obj_parser *p, size_t count)
{
    while (p->obj->colors.count < count)
        if (!clv_array_push(p->context, &p->obj->colors, (clv_color){NAN, NAN, NAN, NAN}))
            return false;
    return true;
}

// Only once the range of the given colours is known can the others become white.
static bool finish_colors(obj_parser *p)
{
    clv_colors *colors = &p->obj->colors;
    if (colors->count && !pad_colors(p, p->obj->positions.count))
        return clv_fail_memory(p->load->error);
    if (!clv_repair_vertex_colors(p->load, colors))
        return false;
    for (size_t i = 0; i < colors->count; i++)
        if (isnan(colors->items[i].r))
            colors->items[i] = (clv_color){1, 1, 1, 1};
    return true;
}

// "x y z", then a weight that only curves use, or a colour.
static bool read_position(obj_parser *p)
{
    double v[7] = {[6] = 1};
    int count;
    if (!read_numbers(p, v, 3, 7, 0, &count))
        return false;
    if (count == 5)
        return clv_scan_unexpected(&p->text, "the blue of a vertex's colour");
    clv_obj *obj = p->obj;
    clv_color color = {(float)v[3], (float)v[4], (float)v[5], (float)v[6]};
    return ((count < 6 || (pad_colors(p, obj->positions.count) &&
                           clv_array_push(p->context, &obj->colors, color))) &&
            clv_array_push(p->context, &obj->positions, (clv_vec3){v[0], v[1], v[2]})) ||
           clv_fail_memory(p->load->error);
}

static bool read_uv(obj_parser *p)
{
    double v[2] = {0};
    int count;
    return read_numbers(p, v, 1, 2, 2, &count) &&
           (clv_array_push(p->context, &p->obj->uvs, (clv_uv){(float)v[0], (float)v[1]}) ||
            clv_fail_memory(p->load->error));
}

static bool read_normal(obj_parser *p)
{
    double v[3];
    int count;
    return read_numbers(p, v, 3, 3, 1, &count) &&
           (clv_array_push(p->context, &p->obj->normals,
                           clv_narrow((clv_vec3){v[0], v[1], v[2]})) ||
            clv_fail_memory(p->load->error));
}

// A negative number counts back from the latest.
static bool resolve_index(obj_parser *p, int attribute, int64_t number, uint32_t *index)
{
    int64_t from_one = number < 0 ? (int64_t)count_of(p->obj, attribute) + number + 1 : number;
    if (from_one < 1 || from_one >= CLV_NONE) {
        p->lacks[attribute] |= number != 0; // Some programs write 0 for none.
        return attribute != CLV_OBJ_POSITION ||
               clv_scan_fail(&p->text, "there is no vertex %" PRId64, number);
    }
    if (from_one > p->needed[attribute]) {
        p->needed[attribute] = (uint32_t)from_one;
        p->needed_at[attribute] = p->text.at;
    }
    *index = (uint32_t)from_one - 1;
    return true;
}

// "1", "1/2", "1//3" or "1/2/3", with any number left out but the first. `parts` counts the numbers
// and the slashes. An array that is saved whole has "1.0".
static bool read_corner(obj_parser *p, clv_obj_corner *corner, int *parts)
{
    *corner = (clv_obj_corner){{CLV_NONE, CLV_NONE, CLV_NONE}};
    *parts = 0;
    const char *at = p->text.at;
    for (int attribute = 0; attribute < CLV_OBJ_ATTRIBUTES; attribute++) {
        int64_t number;
        const char *end = clv_parse_integer(at, &number);
        if (end && !resolve_index(p, attribute, number, &corner->indices[attribute]))
            return false;
        if (end)
            at = end + (*end == '.' ? 1 + strspn(end + 1, "0") : 0);
        *parts += (end != NULL) + (*at == '/');
        if (*at != '/')
            break;
        at++;
    }
    if (corner->indices[CLV_OBJ_POSITION] == CLV_NONE ||
        !(clv_ends_word(*at) || *at == '#' || *at == '\\'))
        return clv_scan_unexpected(&p->text, "a corner such as 1 or 1/2/3");
    p->text.at = at;
    return true;
}

// A polyline is stored as pairs.
static bool read_corners(obj_parser *p, clv_topology topology, uint32_t *count)
{
    clv_obj *obj = p->obj;
    clv_obj_corner corner = {0};
    int parts = 0;
    for (*count = 0; clv_scan_more(&p->text); ++*count) {
        clv_obj_corner previous = corner;
        int previous_parts = parts;
        if (!read_corner(p, &corner, &parts))
            return false;
        bool is_unfinished = *count ? parts < previous_parts : p->text.at[-1] == '/';
        if (is_unfinished && p->text.at == p->text.end)
            return clv_scan_fail(&p->text, "the file is cut short within a corner");
        if ((topology == CLV_LINES && *count > 1 &&
             !clv_array_push(p->context, &obj->corners, previous)) ||
            !clv_array_push(p->context, &obj->corners, corner))
            return clv_fail_memory(p->load->error);
    }
    return true;
}

// Puts the corners and the faces from these on in the last run, or in a new one.
static bool extend_run(obj_parser *p, clv_topology topology, size_t first_corner, size_t first_face)
{
    clv_obj *obj = p->obj;
    if (p->names_changed || !obj->runs.count || p->names.topology != topology) {
        p->names.topology = topology;
        p->names.first_corner = first_corner;
        p->names.first_face = first_face;
        p->names_changed = false;
        if (!clv_array_push(p->context, &obj->runs, p->names))
            return false;
    }
    clv_obj_run *run = &obj->runs.items[obj->runs.count - 1];
    run->corner_count = obj->corners.count - run->first_corner;
    run->face_count = obj->face_sizes.count - run->first_face;
    return true;
}

static bool read_element(obj_parser *p, clv_topology topology)
{
    uint32_t count, least = topology == CLV_POLYGONS ? 3 : topology == CLV_LINES ? 2 : 1;
    size_t first = p->obj->corners.count, first_face = p->obj->face_sizes.count;
    if (!read_corners(p, topology, &count))
        return false;
    if (count < least) {
        p->obj->corners.count = first;
        p->short_faces++;
        return !clv_scan_in_open_line(&p->text) || clv_scan_unexpected(&p->text, "another corner");
    }
    p->primitive_count += count - least + 1;
    if (!clv_check_room(p->load, p->primitive_count, "triangles"))
        return false;
    return ((topology != CLV_POLYGONS || clv_array_push(p->context, &p->obj->face_sizes, count)) &&
            extend_run(p, topology, first, first_face)) ||
           clv_fail_memory(p->load->error);
}

static bool same_text(clv_word a, clv_word b)
{
    return a.length == b.length && (!a.length || memcmp(a.text, b.text, a.length) == 0);
}

static bool read_name(obj_parser *p, clv_word *name)
{
    clv_word word = clv_scan_rest(&p->text);
    if (same_text(word, *name))
        return true;
    *name = word;
    p->names_changed = true;
    if (name == &p->names.object)
        p->names.group = (clv_word){0};
    return true;
}

// Such as "v-1", or "v" beside a no-break space. To skip it would renumber the vertices after it.
static bool is_mangled_vertex(clv_word keyword)
{
    const char *at = keyword.text, *end = at + keyword.length;
    while (at < end && (unsigned char)*at > SCHAR_MAX)
        at++;
    if (at == end || clv_lower_case(*at++) != 'v')
        return false;
    at += clv_lower_case(*at) == 't' || clv_lower_case(*at) == 'n';
    return clv_lower_case(*at) < 'a' || clv_lower_case(*at) > 'z';
}

// The rest of the line is one name, or several.
static bool note_files(obj_parser *p)
{
    clv_scanner whole = p->text;
    bool ok = clv_obj_note(p->load, p->load->path, clv_scan_rest(&whole));
    for (clv_scanner words = p->text; ok && clv_scan_more(&words);)
        ok = clv_obj_note(p->load, p->load->path, clv_scan_word(&words));
    return ok;
}

static bool pass_over(obj_parser *p, clv_word keyword)
{
    if (is_mangled_vertex(keyword))
        return clv_scan_fail(&p->text, "only ASCII spaces may surround the keyword in \"%.*s\"",
                             CLV_QUOTE(keyword));
    static const char *const with_files[] = {"call", "maplib", "shadow_obj", "trace_obj"};
    for (size_t i = 0; i < CLV_COUNT_OF(with_files); i++)
        if (clv_word_is(keyword, with_files[i]) && !note_files(p))
            return false;
    // These change nothing that is drawn. Smoothing goes by the crease angle.
    static const char *const harmless[] = {"s",     "vp",     "mg",         "lod",
                                           "bevel", "maplib", "c_interp",   "d_interp",
                                           "ctech", "stech",  "shadow_obj", "trace_obj"};
    for (size_t i = 0; i < CLV_COUNT_OF(harmless); i++)
        if (clv_word_is(keyword, harmless[i]))
            return true;
    if (clv_word_is(keyword, "usemap") &&
        (clv_scan_accept(&p->text, "off") || clv_scan_accept(&p->text, "(null)")))
        return true;
    if (p->text.at == p->text.end && !clv_word_is(keyword, "end"))
        return clv_scan_fail(&p->text, "the file is cut short after \"%.*s\"", CLV_QUOTE(keyword));
    return p->load->scene->warnings.count - p->first_warning >= MAX_UNKNOWN_KEYWORDS ||
           clv_load_warn(p->load, CLV_WARN_UNSUPPORTED_FEATURE,
                         "\"%.*s\" statements are not supported", CLV_QUOTE(keyword));
}

static bool read_statement(obj_parser *p)
{
    p->text.at = clv_skip_byte_order_mark(p->text.at); // Files that were joined keep theirs.
    clv_word keyword = clv_scan_word(&p->text);
    if (!keyword.length)
        return true;
    if (clv_word_is(keyword, "v"))
        return read_position(p);
    if (clv_word_is(keyword, "f") || clv_word_is(keyword, "fo"))
        return read_element(p, CLV_POLYGONS);
    if (clv_word_is(keyword, "vt"))
        return read_uv(p);
    if (clv_word_is(keyword, "vn"))
        return read_normal(p);
    if (clv_word_is(keyword, "l"))
        return read_element(p, CLV_LINES);
    if (clv_word_is(keyword, "p"))
        return read_element(p, CLV_POINTS);
    if (clv_word_is(keyword, "o"))
        return read_name(p, &p->names.object);
    if (clv_word_is(keyword, "g"))
        return read_name(p, &p->names.group);
    if (clv_word_is(keyword, "usemtl"))
        return read_name(p, &p->names.material);
    if (clv_word_is(keyword, "mtllib"))
        return clv_array_push(p->context, &p->obj->libraries, clv_scan_rest(&p->text)) ||
               clv_fail_memory(p->load->error);
    return pass_over(p, keyword);
}

static uint64_t triangles_of(const clv_obj_block *block)
{
    return block->past.corners - block->first.corners -
           2 * (block->past.face_sizes - block->first.face_sizes);
}

static bool append_block(obj_parser *p, const clv_obj_block *block)
{
    clv_obj *obj = p->obj;
    size_t first_corner = obj->corners.count, first_face = obj->face_sizes.count;
    for (int attribute = 0; attribute < CLV_OBJ_ATTRIBUTES; attribute++)
        if (block->needed[attribute] > p->needed[attribute]) {
            p->needed[attribute] = block->needed[attribute];
            p->needed_at[attribute] = block->needed_at[attribute];
        }
    p->primitive_count += triangles_of(block);
    p->text.at = block->end;
#define APPEND(name)                                                                               \
    (block->past.name == block->first.name ||                                                      \
     clv_array_append(p->context, &obj->name, block->arrays->name.items + block->first.name,       \
                      block->past.name - block->first.name))
    return (block->past.colors == block->first.colors || pad_colors(p, obj->positions.count)) &&
           APPEND(positions) && APPEND(colors) && APPEND(uvs) && APPEND(normals) &&
           APPEND(corners) && APPEND(face_sizes) &&
           (!triangles_of(block) || extend_run(p, CLV_POLYGONS, first_corner, first_face));
#undef APPEND
}

static bool read_statements(obj_parser *p, clv_text_window *blocks)
{
    while (clv_scan_onward(&p->text)) {
        const clv_obj_block *block;
        if (!clv_obj_block_at(blocks, p->text.at, &block))
            return clv_fail_memory(p->load->error);
        // A block that passes the limit is read line by line, for the count in the message.
        if (block && clv_has_room(p->load, p->primitive_count + triangles_of(block))) {
            if (!append_block(p, block))
                return clv_fail_memory(p->load->error);
        } else {
            if (!read_statement(p))
                return false;
            clv_scan_skip_line(&p->text);
        }
    }
    return true;
}

// Faces keep their shape without their texture coordinates or normals.
static bool forget_missing(obj_parser *p, int attribute)
{
    size_t count = count_of(p->obj, attribute);
    if (p->needed[attribute] <= count && !p->lacks[attribute])
        return true;
    for (size_t i = 0; i < p->obj->corners.count; i++)
        if (p->obj->corners.items[i].indices[attribute] >= count)
            p->obj->corners.items[i].indices[attribute] = CLV_NONE;
    return clv_load_warn(p->load, CLV_WARN_MISSING_ATTRIBUTE,
                         "faces name %s that are not there: the file has %zu",
                         attribute == CLV_OBJ_UV ? "texture coordinates" : "normals", count);
}

static bool check_indices(obj_parser *p)
{
    uint32_t needed = p->needed[CLV_OBJ_POSITION];
    if (needed <= p->obj->positions.count)
        return forget_missing(p, CLV_OBJ_UV) && forget_missing(p, CLV_OBJ_NORMAL);
    p->text.at = p->needed_at[CLV_OBJ_POSITION];
    return clv_scan_fail(&p->text, "there is no vertex %" PRIu32 ": the file has %zu", needed,
                         p->obj->positions.count);
}

static bool check_whole(const obj_parser *p)
{
    const clv_obj *obj = p->obj;
    size_t count = obj->positions.count;
    if (!count && !obj->runs.count)
        return clv_fail(p->load->error, CLV_ERROR_FORMAT,
                        "there is nothing to draw: it has no vertices");
    clv_obj_ending ending = {.text = p->text,
                             .primitive_count = p->primitive_count + p->short_faces,
                             .names_material = p->names.material.length > 0,
                             .uses_last_vertex = p->needed[CLV_OBJ_POSITION] >= count,
                             .loses_color = count > 2 && obj->colors.count == count - 1 &&
                                            !isnan(obj->colors.items[0].r)};
    return clv_obj_check_ending(p->load, obj, &ending) &&
           (obj->runs.count || clv_check_room(p->load, count, "points"));
}

bool clv_obj_parse(clv_load *load, clv_bytes file, clv_obj *obj)
{
    obj_parser p = {load, load->context, obj, .first_warning = load->scene->warnings.count};
    if (!clv_scan_text(file, &p.text, load->error))
        return false;
    clv_text_window blocks;
    clv_obj_blocks_open(&blocks, load->context, p.text.end);
    bool ok = read_statements(&p, &blocks);
    clv_obj_blocks_close(&blocks);
    if (!ok)
        return false;
    return check_whole(&p) && check_indices(&p) && finish_colors(&p) &&
           (!p.short_faces ||
            clv_load_warn(load, CLV_WARN_BAD_GEOMETRY,
                          "dropped %zu faces or lines with too few corners", p.short_faces));
}
