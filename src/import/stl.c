// STL, as text or binary. Facet normals are ignored: they are often zero, and never smooth.
#include "base/pool.h"
#include "import/formats.h"
#include "import/mesh_builder.h"
#include "import/read_ahead.h"
#include "import/scalar.h"
#include "import/text.h"

enum { TITLE_BYTES = 80, HEADER_BYTES = 84 };
enum { CORNERS_OFFSET = 12, ATTRIBUTE_OFFSET = 48, FACET_BYTES = 50 };

// Binary -----------------------------------------------------------------------------------------

// Two conventions put 5-bit channels in a facet's spare bytes. Materialise's, which the title
// announces with a default colour, has red lowest and clears the top bit for a facet's own colour.
// That of VisCAM has blue lowest, and sets the bit.
static bool own_color(const uint8_t *facet, bool is_materialise, clv_color *color)
{
    uint32_t bits = (uint32_t)clv_scalar_read(facet + ATTRIBUTE_OFFSET, CLV_UINT16, false);
    if ((bits >> 15 == 1) == is_materialise)
        return false;
    float low = (float)(bits & 31) / 31, high = (float)(bits >> 10 & 31) / 31;
    *color = (clv_color){is_materialise ? low : high, (float)(bits >> 5 & 31) / 31,
                         is_materialise ? high : low, 1};
    return true;
}

static bool read_colors(clv_load *load, const uint8_t *bytes, size_t count, clv_colors *colors)
{
    static const char tag[] = "COLOR=", material_tag[] = "MATERIAL=";
    const uint8_t *tagged = memmem(bytes, TITLE_BYTES - 4, tag, strlen(tag));
    clv_color fallback = {CLV_DEFAULT_GREY, CLV_DEFAULT_GREY, CLV_DEFAULT_GREY, 1}, color;
    if (tagged) {
        // A material's diffuse colour, which is its first of three, takes precedence.
        const uint8_t *material =
            memmem(bytes, TITLE_BYTES - 12, material_tag, strlen(material_tag));
        const uint8_t *rgb = material ? material + strlen(material_tag) : tagged + strlen(tag);
        fallback = (clv_color){(float)rgb[0] / 255, (float)rgb[1] / 255, (float)rgb[2] / 255, 1};
    }
    // Where every facet has zero bytes, nobody coloured them, though Materialise's would be black.
    const uint8_t *facets = bytes + HEADER_BYTES;
    bool any_own = false;
    for (const uint8_t *facet = facets; facet < facets + count * FACET_BYTES; facet += FACET_BYTES)
        any_own |= (facet[ATTRIBUTE_OFFSET] || facet[ATTRIBUTE_OFFSET + 1]) &&
                   own_color(facet, tagged, &color);
    if (!any_own && !tagged)
        return true;
    if (!clv_array_resize(load->context, colors, 3 * count))
        return clv_fail_memory(load->error);
    for (size_t i = 0; i < 3 * count; i++) {
        bool is_own = any_own && own_color(facets + i / 3 * FACET_BYTES, tagged, &color);
        colors->items[i] = is_own ? color : fallback;
    }
    return true;
}

static uint64_t claimed_facets(clv_bytes file)
{
    return (uint64_t)clv_scalar_read(file.bytes + TITLE_BYTES, CLV_UINT32, false);
}

static bool count_facets(clv_load *load, clv_bytes file, size_t *count)
{
    if (file.size < HEADER_BYTES)
        return clv_fail(load->error, CLV_ERROR_FORMAT,
                        "is cut short, or is not STL: it has only %zu bytes", file.size);
    uint64_t claimed = claimed_facets(file);
    size_t room = (file.size - HEADER_BYTES) / FACET_BYTES;
    // A writer that streams may never come back to fill in the count.
    *count = !claimed && (file.size - HEADER_BYTES) % FACET_BYTES == 0 ? room : claimed;
    if (*count > room && !memchr(file.bytes, 0, file.size))
        return clv_fail(load->error, CLV_ERROR_FORMAT,
                        "is not STL: it is text that does not start with \"solid\"");
    if (!clv_check_room(load, *count, "facets"))
        return false;
    if (*count > room)
        return clv_fail(load->error, CLV_ERROR_FORMAT,
                        "the file is cut short: it has %zu of its %zu facets", room, *count);
    return *count == room ||
           clv_load_warn(load, CLV_WARN_EXTRA_DATA,
                         "ignored %zu bytes after the %zu facets that the header counts",
                         file.size - HEADER_BYTES - *count * FACET_BYTES, *count);
}

typedef struct stl_corners {
    const char *facets;
    clv_vec3f *positions;
} stl_corners;

static void copy_corners(void *data, clv_slice slice)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "floats are copied as they lie");
    const stl_corners *job = data;
    for (size_t i = slice.first; i < slice.end; i++)
        memcpy(job->positions + 3 * i, job->facets + i * FACET_BYTES + CORNERS_OFFSET,
               3 * sizeof *job->positions);
}

// The coordinates are floats already, so no origin could keep more of them.
static bool add_facets(clv_load *load, stl_corners *corners, size_t count, const clv_color *colors)
{
    clv_parallel_slices(load->context, count, copy_corners, corners);
    clv_mesh_def def = clv_mesh_def_default();
    def.name = clv_path_base(load->path);
    def.positions = &corners->positions->x;
    def.colors = colors;
    def.vertex_count = (uint32_t)(3 * count);
    def.crease_angle = load->def->crease_angle;
    clv_submesh part = {.mesh = clv_mesh_add(load->scene, &def, load->error)};
    return part.mesh != CLV_NONE &&
           (part.material = clv_default_material(load, part.mesh)) != CLV_NONE &&
           clv_add_model_node(load, load->node, clv_node_default(), &part, 1) != CLV_NONE;
}

static bool read_binary(clv_load *load, clv_bytes file)
{
    size_t count;
    if (!count_facets(load, file, &count))
        return false;
    stl_corners corners = {file.bytes + HEADER_BYTES,
                           .positions = clv_alloc(load->context, 3 * count, sizeof(clv_vec3f))};
    clv_colors colors = {0};
    bool ok = (corners.positions || clv_fail_memory(load->error)) &&
              read_colors(load, (const uint8_t *)file.bytes, count, &colors) &&
              (!count || add_facets(load, &corners, count, colors.items));
    clv_free(load->context, corners.positions);
    clv_array_free(load->context, &colors);
    return ok;
}

// Text -------------------------------------------------------------------------------------------

// Passes over the next word, on whatever line, if it is `keyword`.
static bool accept(clv_scanner *text, const char *keyword)
{
    clv_scan_onward(text);
    return clv_scan_accept(text, keyword);
}

// The same for a keyword that some programs write as two words, and others as one.
static bool accept_pair(clv_scanner *text, const char *first, const char *second)
{
    clv_scan_onward(text);
    if (!clv_starts_any_case(text->at, first))
        return false;
    clv_scanner ahead = *text;
    ahead.at += strlen(first);
    ahead.at += *ahead.at == '_';
    if (!accept(&ahead, second))
        return false;
    *text = ahead;
    return true;
}

// Gives x, y and z of each corner. Of the words round them, only the first and last are needed.
static bool parse_facet(clv_context *context, clv_scanner *text, clv_numbers *numbers)
{
    double xyz[3];
    if (!accept(text, "facet"))
        return clv_scan_unexpected(text, "facet");
    bool has_normal = accept(text, "normal");
    for (int i = 0; has_normal && i < 3 && clv_scan_more(text); i++)
        if (!clv_starts_any_case(text->at, "outer") && !clv_starts_any_case(text->at, "vertex"))
            clv_scan_word(text);
    accept_pair(text, "outer", "loop");
    while (accept(text, "vertex")) {
        if (!clv_scan_numbers(text, xyz, 3))
            return false;
        if (!clv_array_append(context, numbers, xyz, 3))
            return clv_fail_memory(text->error);
    }
    bool has_endloop = accept_pair(text, "end", "loop");
    return accept_pair(text, "end", "facet") ||
           (has_endloop && clv_starts_any_case(text->at, "facet")) ||
           (has_endloop && clv_starts_any_case(text->at, "endsolid")) ||
           clv_scan_unexpected(text, has_endloop ? "endfacet" : "vertex or endloop");
}

typedef struct stl_reader {
    clv_load *load;
    clv_scanner text;
    clv_text_records facets;
    clv_numbers numbers; // Of a facet that was not read ahead.
    clv_mesh_builder builder;
    size_t short_facets;
} stl_reader;

static bool add_facet(stl_reader *r, const double *xyz, size_t count)
{
    if (count < 9) {
        r->short_facets++;
        return true;
    }
    clv_context *context = r->load->context;
    bool ok = clv_array_push(context, &r->builder.face_sizes, (uint32_t)(count / 3));
    for (const double *end = xyz + count; ok && xyz < end; xyz += 3)
        ok = clv_array_push(context, &r->builder.positions, (clv_vec3){xyz[0], xyz[1], xyz[2]});
    return ok ? clv_check_room(r->load, r->builder.face_sizes.count, "facets")
              : clv_fail_memory(r->load->error);
}

static bool read_facets(stl_reader *r)
{
    while (clv_scan_onward(&r->text)) {
        const clv_text_record *facet;
        if (!clv_text_record_at(&r->facets, r->text.at, &facet))
            return clv_fail_memory(r->load->error);
        if (facet) {
            r->text.at = facet->end;
            if (!add_facet(r, facet->numbers, facet->count))
                return false;
            continue;
        }
        if (accept(&r->text, "color")) { // Some CAD programs write one for a solid.
            clv_scan_skip_line(&r->text);
            continue;
        }
        clv_scanner ahead = r->text;
        if (!accept(&ahead, "facet"))
            break;
        r->numbers.count = 0;
        if (!parse_facet(r->load->context, &r->text, &r->numbers) ||
            !add_facet(r, r->numbers.items, r->numbers.count))
            return false;
    }
    return true;
}

// The line with "solid" may be left out.
static bool starts_solid(clv_scanner text)
{
    return clv_scan_onward(&text) &&
           (clv_starts_any_case(text.at, "solid") || accept(&text, "facet"));
}

// A name is the rest of the line, unless a facet starts on that line too.
static clv_word read_name(clv_scanner *text)
{
    clv_scan_more(text);
    clv_scanner words = *text;
    for (const char *start = text->at, *end = start; clv_scan_more(&words); end = words.at) {
        clv_scanner ahead = words;
        if (clv_scan_accept(&ahead, "facet") && clv_scan_accept(&ahead, "normal")) {
            *text = words;
            return (clv_word){start, (size_t)(end - start)};
        }
        clv_scan_word(&words);
    }
    return clv_scan_rest(text);
}

static bool read_end(stl_reader *r)
{
    clv_scanner *text = &r->text;
    if (accept_pair(text, "end", "solid") || clv_starts_any_case(text->at, "endsolid")) {
        read_name(text);
        return true;
    }
    if (!r->builder.face_sizes.count || (text->at != text->end && !starts_solid(*text)))
        return clv_scan_unexpected(text, "facet or endsolid");
    return clv_load_warn(r->load, CLV_WARN_MISSING_END, "a solid has no endsolid%s",
                         text->at == text->end ? ", so the file may be cut short" : "");
}

static bool read_solid(stl_reader *r)
{
    clv_mesh_builder *builder = &r->builder;
    char name[CLV_NAME_BYTES] = "";
    clv_scan_onward(&r->text);
    if (clv_starts_any_case(r->text.at, "solid")) {
        r->text.at += strlen("solid");
        clv_word_copy(read_name(&r->text), name, sizeof name);
    }
    clv_mesh_builder_clear(builder);
    if (!read_facets(r) || !read_end(r))
        return false;
    builder->origin = clv_choose_origin(&builder->positions);
    return clv_mesh_builder_use_all(r->load, builder, CLV_POLYGONS) &&
           clv_mesh_builder_add(r->load, builder, r->load->node, name, CLV_NONE);
}

// What follows the last solid is ignored, unless a solid is damaged or cut short in it.
static bool check_rest(stl_reader *r)
{
    clv_scanner *text = &r->text;
    if (!clv_scan_onward(text))
        return true;
    size_t size = (size_t)(text->end - text->at);
    if (clv_starts_any_case("solid", text->at) || strcasestr(text->at, "vertex"))
        return clv_scan_unexpected(text, "solid");
    return clv_load_warn(r->load, CLV_WARN_EXTRA_DATA, "ignored %zu bytes after the last endsolid",
                         size);
}

static bool read_text(clv_load *load, clv_scanner text)
{
    stl_reader r = {.load = load, .text = text};
    clv_text_records_open(&r.facets, load->context, text.end, parse_facet);
    bool ok = true;
    while (ok && starts_solid(r.text))
        ok = read_solid(&r);
    ok = ok && check_rest(&r) &&
         (!r.short_facets ||
          clv_load_warn(load, CLV_WARN_BAD_GEOMETRY, "dropped %zu facets with too few corners",
                        r.short_facets));
    clv_text_records_close(&r.facets);
    clv_array_free(load->context, &r.numbers);
    clv_mesh_builder_free(load->context, &r.builder);
    return ok;
}

// The title of a binary file may start with "solid" too, but its count of facets has a zero byte
// or fits its size.
static bool is_text(clv_bytes file, clv_scanner text)
{
    bool fits_binary =
        file.size >= HEADER_BYTES && file.size - HEADER_BYTES == claimed_facets(file) * FACET_BYTES;
    size_t length = strnlen(file.bytes, HEADER_BYTES + FACET_BYTES);
    return !fits_binary && starts_solid(text) &&
           (length >= CLV_MIN(file.size, HEADER_BYTES + FACET_BYTES) ||
            (length > HEADER_BYTES && strcasestr(file.bytes, "endsolid")));
}

bool clv_read_stl(clv_load *load, clv_bytes file)
{
    load->settings.up = (clv_vec3){0, 0, 1};
    clv_scanner text = clv_scan_header(file, load->error);
    return is_text(file, text) ? read_text(load, text) : read_binary(load, file);
}
