// The rows of a PLY file, as text or binary.
#include "import/ply/ply.h"

static bool fail_cut_short(const clv_ply *ply)
{
    return clv_fail(ply->body.error, CLV_ERROR_FORMAT, "the file is cut short");
}

static inline bool read_value(clv_ply *ply, clv_scalar type, double *value)
{
    clv_scanner *body = &ply->body;
    if (ply->layout == CLV_PLY_WRAPPED_ROWS)
        clv_scan_onward(body);
    if (ply->format == CLV_PLY_ASCII)
        return clv_scan_numbers(body, value, 1);
    if (clv_scalar_size(type) > (size_t)(body->end - body->at))
        return fail_cut_short(ply);
    *value = clv_scalar_read(body->at, type, ply->format == CLV_PLY_BIG);
    body->at += clv_scalar_size(type);
    return true;
}

// `list` is NULL for one that is not used.
static bool read_list(clv_context *context, clv_ply *ply, const clv_ply_property *property,
                      clv_numbers *list)
{
    double length, unused;
    if (!read_value(ply, property->count_type, &length))
        return false;
    if (!(length >= 0) || length != floor(length))
        return clv_fail(ply->body.error, CLV_ERROR_FORMAT, "a list cannot have %g values", length);
    if (length > (double)(ply->body.end - ply->body.at))
        return fail_cut_short(ply);
    size_t count = (size_t)length;
    if (list && !clv_array_resize(context, list, count))
        return clv_fail_memory(ply->body.error);
    for (size_t i = 0; i < count; i++)
        if (!read_value(ply, property->type, list ? &list->items[i] : &unused))
            return false;
    return true;
}

static clv_numbers *list_for(const clv_ply_property *property, clv_ply_row *row)
{
    return property->role == CLV_PLY_CORNERS      ? &row->corners
           : property->role == CLV_PLY_CORNER_UVS ? &row->corner_uvs
                                                  : NULL;
}

// Lines that were read ahead ---------------------------------------------------------------------

static bool parse_line(clv_context *context, clv_scanner *text, clv_numbers *numbers)
{
    for (double value; clv_scan_more(text);)
        if (!clv_scan_try_number(text, &value) ||
            !(clv_array_push(context, numbers, value) || clv_fail_memory(text->error)))
            return false;
    return true;
}

void clv_ply_rows_open(clv_context *context, clv_ply *ply)
{
    clv_text_records_open(&ply->lines, context, ply->body.end, parse_line);
}

void clv_ply_rows_close(clv_ply *ply)
{
    clv_text_records_close(&ply->lines);
}

// False if the numbers are no such row, or a list needs more room than it has had.
static bool take_line(const clv_ply *ply, const clv_ply_element *element,
                      const clv_text_record *line, clv_ply_row *row)
{
    const double *at = line->numbers, *end = at + line->count;
    const clv_ply_property *property = &ply->properties.items[element->first_property];
    for (size_t i = 0; i < element->property_count; i++, property++) {
        if (at == end)
            return false;
        double value = *at++;
        if (!property->is_list) {
            row->values[property->role] = value;
            continue;
        }
        if (!(value >= 0 && value <= (double)(end - at)) || (double)(int64_t)value != value)
            return false;
        size_t count = (size_t)(int64_t)value;
        clv_numbers *list = list_for(property, row);
        if (list && count > list->capacity)
            return false;
        if (list)
            for (list->count = 0; list->count < count; list->count++)
                list->items[list->count] = at[list->count];
        at += count;
    }
    return at == end;
}

// Rows -------------------------------------------------------------------------------------------

uint64_t clv_ply_read_plain_faces(clv_context *context, clv_ply *ply,
                                  const clv_ply_element *element, clv_mesh_builder *builder)
{
    const clv_ply_property *list = &ply->properties.items[element->first_property];
    const size_t size = sizeof(uint32_t);
    const uint8_t *at = (const uint8_t *)ply->body.at, *end = (const uint8_t *)ply->body.end;
    clv_indices *corners = &builder->corners[CLV_POLYGONS], *sizes = &builder->face_sizes;
    if (ply->format == CLV_PLY_ASCII || element->property_count != 1 ||
        list->count_type != CLV_UINT8 || (list->type != CLV_INT32 && list->type != CLV_UINT32) ||
        !clv_array_reserve(context, corners, corners->count + (size_t)(end - at) / size) ||
        !clv_array_reserve(context, sizes, sizes->count + element->count))
        return 0;
    bool swaps = (ply->format == CLV_PLY_BIG) != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    uint64_t rows = 0, vertex_count = ply->vertex_count;
    size_t next = corners->count;
    for (; rows < element->count && at < end && *at >= 3 && *at * size < (size_t)(end - at);
         rows++) {
        uint32_t count = *at, highest = 0;
        for (uint32_t k = 0; k < count; k++) {
            uint32_t index; // A negative one is past any count of vertices.
            memcpy(&index, at + 1 + k * size, size);
            corners->items[next + k] = index = swaps ? __builtin_bswap32(index) : index;
            highest = CLV_MAX(highest, index);
        }
        if (highest >= vertex_count)
            break;
        sizes->items[sizes->count + rows] = count;
        next += count;
        at += 1 + count * size;
    }
    corners->count = next;
    sizes->count += rows;
    ply->body.at = (const char *)at;
    return rows;
}

// A binary row with no list, far enough from the end that no value can pass it.
static bool read_plain_row(clv_ply *ply, const clv_ply_element *element, clv_ply_row *row)
{
    const char *at = ply->body.at;
    const clv_ply_property *property = &ply->properties.items[element->first_property];
    size_t count = element->property_count;
    if ((size_t)(ply->body.end - at) < count * sizeof(double))
        return false;
    for (bool is_big = ply->format == CLV_PLY_BIG; count--; property++) {
        if (property->is_list)
            return false;
        bool is_usual = property->type == CLV_FLOAT32 && !is_big;
        row->values[property->role] = is_usual ? clv_scalar_read(at, CLV_FLOAT32, false)
                                               : clv_scalar_read(at, property->type, is_big);
        at += is_usual ? sizeof(float) : clv_scalar_size(property->type);
    }
    ply->body.at = at;
    return true;
}

bool clv_ply_read_row(clv_context *context, clv_ply *ply, const clv_ply_element *element,
                      clv_ply_row *row)
{
    bool is_text = ply->format == CLV_PLY_ASCII;
    if (is_text) {
        clv_scan_onward(&ply->body);
        const clv_text_record *line;
        if (!clv_text_record_at(&ply->lines, ply->body.at, &line))
            return clv_fail_memory(ply->body.error);
        if (line && take_line(ply, element, line, row)) {
            ply->body.at = line->end;
            return true;
        }
    } else if (read_plain_row(ply, element, row)) {
        return true;
    }
    for (size_t i = 0; i < element->property_count; i++) {
        const clv_ply_property *property = &ply->properties.items[element->first_property + i];
        if (!(property->is_list ? read_list(context, ply, property, list_for(property, row))
                                : read_value(ply, property->type, &row->values[property->role])))
            return false;
    }
    for (double unused;
         ply->layout == CLV_PLY_LONG_ROWS && clv_scan_try_number(&ply->body, &unused);)
        continue;
    return !is_text || ply->layout == CLV_PLY_SHARED_LINES || !clv_scan_more(&ply->body) ||
           clv_scan_unexpected(&ply->body, "the end of the row");
}
