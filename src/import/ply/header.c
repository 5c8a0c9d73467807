// The header of a PLY file.
#include "import/ply/ply.h"

#include <inttypes.h>

static clv_ply_role role_of(clv_word name, bool is_list)
{
    static const char *const names[CLV_PLY_UNUSED][4] = {
        {"x"},
        {"y"},
        {"z"},
        {"nx", "normal_x"},
        {"ny", "normal_y"},
        {"nz", "normal_z"},
        {"red", "diffuse_red", "r", "f_dc_0"},
        {"green", "diffuse_green", "g", "f_dc_1"},
        {"blue", "diffuse_blue", "b", "f_dc_2"},
        {"alpha", "diffuse_alpha"},
        {"s", "u", "texture_u", "texture_s"},
        {"t", "v", "texture_v", "texture_t"},
        {"vertex1"},
        {"vertex2"},
        {"texnumber"},
        {"vertex_indices", "vertex_index"},
        {"texcoord"},
    };
    for (clv_ply_role role = 0; role < CLV_PLY_UNUSED; role++)
        for (size_t i = 0; i < CLV_COUNT_OF(*names) && names[role][i]; i++)
            if (clv_word_is(name, names[role][i]) && is_list == (role >= CLV_PLY_CORNERS))
                return role;
    return CLV_PLY_UNUSED;
}

static bool read_type(clv_scanner *text, clv_scalar *type)
{
    static const char *const names[][2] = {
        {"char", "int8"}, {"uchar", "uint8"}, {"short", "int16"},   {"ushort", "uint16"},
        {"int", "int32"}, {"uint", "uint32"}, {"float", "float32"}, {"double", "float64"}};
    for (*type = 0; *type < CLV_COUNT_OF(names); ++*type)
        if (clv_scan_accept(text, names[*type][0]) || clv_scan_accept(text, names[*type][1]))
            return true;
    return clv_scan_unexpected(text, "a type such as float or uchar");
}

static bool read_property(clv_load *load, clv_scanner *text, clv_ply *ply)
{
    if (!ply->elements.count)
        return clv_scan_fail(text, "a property comes before any element");
    clv_ply_property property = {.is_list = clv_scan_accept(text, "list")};
    if ((property.is_list && !read_type(text, &property.count_type)) ||
        !read_type(text, &property.type))
        return false;
    if (!clv_scan_more(text))
        return clv_scan_unexpected(text, "the property's name");
    clv_ply_element *element = &ply->elements.items[ply->elements.count - 1];
    clv_word name = clv_scan_word(text);
    property.role = role_of(name, property.is_list);
    if (element->has[property.role])
        property.role = CLV_PLY_UNUSED;
    element->has_harmonics |= property.role == CLV_PLY_RED && clv_word_is(name, "f_dc_0");
    // Some programs say "char" for any byte.
    if (property.type == CLV_INT8 && property.role >= CLV_PLY_RED && property.role <= CLV_PLY_ALPHA)
        property.type = CLV_UINT8;
    element->has[property.role] = true;
    element->types[property.role] = property.type;
    element->property_count++;
    return clv_array_push(load->context, &ply->properties, property) ||
           clv_fail_memory(load->error);
}

static bool read_element(clv_load *load, clv_scanner *text, clv_ply *ply)
{
    clv_ply_element element = {clv_scan_word(text), .first_property = ply->properties.count};
    int64_t count;
    if (!clv_scan_integer(text, &count))
        return false;
    if (count < 0)
        return clv_scan_fail(text, "an element cannot have %" PRId64 " rows", count);
    element.count = (uint64_t)count;
    bool is_vertex = clv_word_is(element.name, "vertex");
    if (is_vertex && ply->has_vertices)
        return clv_scan_fail(text, "there is a second vertex element");
    ply->has_vertices |= is_vertex;
    ply->vertex_count = is_vertex ? element.count : ply->vertex_count;
    // Each triangle may have three vertices of its own.
    if (is_vertex && element.count > 3 * (uint64_t)CLV_MAX_TRIANGLES)
        return clv_check_room(load, element.count, "vertices");
    if (clv_word_is(element.name, "face") && !clv_check_room(load, element.count, "faces"))
        return false;
    return clv_array_push(load->context, &ply->elements, element) || clv_fail_memory(load->error);
}

static bool read_format(clv_scanner *text, clv_ply_format *format)
{
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    for (*format = 0; *format < CLV_COUNT_OF(names); ++*format)
        if (clv_scan_accept(text, names[*format]))
            return true;
    return clv_scan_unexpected(text, "ascii, binary_little_endian or binary_big_endian");
}

static bool read_comment(clv_load *load, clv_scanner *text, clv_ply *ply)
{
    return !clv_scan_accept(text, "TextureFile") ||
           clv_array_push(load->context, &ply->textures, clv_scan_rest(text)) ||
           clv_fail_memory(load->error);
}

static bool read_lines(clv_load *load, clv_scanner *text, clv_ply *ply)
{
    bool has_format = false;
    for (;; clv_scan_skip_line(text)) {
        clv_scan_onward(text);
        bool ok = true;
        if (clv_scan_accept(text, "end_header"))
            return has_format || clv_scan_fail(text, "the header has no format line");
        if (clv_scan_accept(text, "format"))
            ok = has_format = read_format(text, &ply->format);
        else if (clv_scan_accept(text, "element"))
            ok = read_element(load, text, ply);
        else if (clv_scan_accept(text, "property"))
            ok = read_property(load, text, ply);
        else if (clv_scan_accept(text, "comment") || clv_scan_accept(text, "obj_info"))
            ok = read_comment(load, text, ply);
        // Old versions of Blender put free text before the elements.
        else if (ply->elements.count || clv_scan_in_open_line(text))
            ok = clv_scan_unexpected(text, "element, property, comment or end_header");
        if (!ok)
            return false;
    }
}

// Every value takes a byte at least, so nothing is allocated for rows that cannot be there.
static bool check_size(clv_ply *ply)
{
    uint64_t left = (uint64_t)(ply->body.end - ply->body.at);
    for (size_t i = 0; i < ply->elements.count; i++) {
        const clv_ply_element *element = &ply->elements.items[i];
        if (element->property_count && element->count > left / element->property_count)
            return clv_fail(ply->body.error, CLV_ERROR_FORMAT,
                            "the file is cut short: it has no room for %" PRIu64 " %.*s rows",
                            element->count, CLV_QUOTE(element->name));
        left -= element->count * element->property_count;
    }
    return true;
}

bool clv_ply_read_header(clv_load *load, clv_bytes file, clv_ply *ply)
{
    clv_scanner *text = &ply->body;
    *text = clv_scan_header(file, load->error);
    clv_scan_onward(text);
    if (!clv_scan_accept(text, "ply"))
        return clv_scan_unexpected(text, "\"ply\"");
    bool ends_in_lone_cr = text->at[0] == '\r' && text->at[1] != '\n';
    if (!read_lines(load, text, ply))
        return false;
    // The first byte of a binary body may be a line feed.
    if (ends_in_lone_cr && *text->at == '\r')
        text->at++;
    else
        clv_scan_skip_line(text);
    return check_size(ply);
}
