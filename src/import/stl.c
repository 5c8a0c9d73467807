// STL, as text or binary. Facet normals are ignored: they are often zero, and never smooth.
#include "import/formats.h"
#include "import/mesh_builder.h"
#include "import/scalar.h"
#include "import/scanner.h"

enum { TITLE_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50, ATTRIBUTE_OFFSET = 48 };

// With the builder's positions as the corners of its triangles, in turn.
static bool add_solid(clv_load *load, clv_mesh_builder *builder, const char *name)
{
    builder->origin = clv_choose_origin(&builder->positions);
    return clv_mesh_builder_use_all(load, builder, CLV_POLYGONS) &&
           clv_mesh_builder_add(load, builder, load->node, name, CLV_NONE);
}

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

static bool read_colors(clv_load *load, const uint8_t *bytes, size_t count,
                        clv_mesh_builder *builder)
{
    static const char tag[] = "COLOR=";
    const uint8_t *tagged = memmem(bytes, TITLE_BYTES - 4, tag, strlen(tag));
    clv_color fallback = {CLV_DEFAULT_GREY, CLV_DEFAULT_GREY, CLV_DEFAULT_GREY, 1}, color;
    if (tagged) {
        const uint8_t *rgb = tagged + strlen(tag);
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
    if (!clv_array_resize(load->context, &builder->colors, 3 * count))
        return clv_fail_memory(load->error);
    for (size_t i = 0; i < 3 * count; i++) {
        bool is_own = any_own && own_color(facets + i / 3 * FACET_BYTES, tagged, &color);
        builder->colors.items[i] = is_own ? color : fallback;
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

static bool read_binary(clv_load *load, clv_bytes file, clv_mesh_builder *builder)
{
    size_t count;
    if (!count_facets(load, file, &count))
        return false;
    if (!clv_array_resize(load->context, &builder->positions, 3 * count))
        return clv_fail_memory(load->error);
    for (size_t i = 0; i < 3 * count; i++) {
        const char *at = file.bytes + HEADER_BYTES + i / 3 * FACET_BYTES + (i % 3 + 1) * 12;
        builder->positions.items[i] = (clv_vec3){clv_scalar_read(at, CLV_FLOAT32, false),
                                                 clv_scalar_read(at + 4, CLV_FLOAT32, false),
                                                 clv_scalar_read(at + 8, CLV_FLOAT32, false)};
    }
    return read_colors(load, (const uint8_t *)file.bytes, count, builder) &&
           add_solid(load, builder, NULL);
}

// Text -------------------------------------------------------------------------------------------

// Passes over the next word, on whatever line, if it is `keyword`.
static bool accept(clv_scanner *text, const char *keyword)
{
    clv_scan_onward(text);
    return clv_scan_accept(text, keyword);
}

static bool expect(clv_scanner *text, const char *keyword)
{
    return accept(text, keyword) || clv_scan_unexpected(text, keyword);
}

static bool read_facet(clv_load *load, clv_scanner *text, clv_mesh_builder *builder)
{
    double xyz[3];
    if (accept(text, "normal"))
        while (clv_scan_try_number(text, xyz))
            continue;
    if (!expect(text, "outer") || !expect(text, "loop"))
        return false;
    uint32_t size = 0;
    for (; size < 3 ? expect(text, "vertex") : accept(text, "vertex"); size++) {
        if (!clv_scan_numbers(text, xyz, 3))
            return false;
        if (!clv_array_push(load->context, &builder->positions, (clv_vec3){xyz[0], xyz[1], xyz[2]}))
            return clv_fail_memory(load->error);
    }
    return size >= 3 && expect(text, "endloop") && expect(text, "endfacet") &&
           clv_check_room(load, builder->face_sizes.count + 1, "facets") &&
           (clv_array_push(load->context, &builder->face_sizes, size) ||
            clv_fail_memory(load->error));
}

static bool read_solid(clv_load *load, clv_scanner *text, clv_mesh_builder *builder)
{
    if (!expect(text, "solid"))
        return false;
    char name[CLV_NAME_BYTES];
    clv_word_copy(clv_scan_rest(text), name, sizeof name);
    clv_mesh_builder_clear(builder);
    while (accept(text, "facet"))
        if (!read_facet(load, text, builder))
            return false;
    if (!accept(text, "endsolid") && !(accept(text, "end") && accept(text, "solid")))
        return clv_scan_unexpected(text, "facet or endsolid");
    clv_scan_skip_line(text);
    return add_solid(load, builder, name);
}

static bool read_text(clv_load *load, clv_scanner *text, clv_mesh_builder *builder)
{
    while (clv_scan_onward(text))
        if (!read_solid(load, text, builder))
            return false;
    return true;
}

// The title of a binary file may start with "solid" too, but its count of facets has a zero byte
// or fits its size.
static bool is_text(clv_bytes file, clv_scanner text)
{
    bool fits_binary =
        file.size >= HEADER_BYTES && file.size - HEADER_BYTES == claimed_facets(file) * FACET_BYTES;
    return !fits_binary && accept(&text, "solid") &&
           !memchr(file.bytes, 0, CLV_MIN(file.size, HEADER_BYTES + FACET_BYTES));
}

bool clv_read_stl(clv_load *load, clv_bytes file)
{
    load->settings.up = (clv_vec3){0, 0, 1};
    clv_scanner text = clv_scan_header(file, load->error);
    clv_mesh_builder builder = {0};
    bool ok =
        is_text(file, text) ? read_text(load, &text, &builder) : read_binary(load, file, &builder);
    clv_mesh_builder_free(load->context, &builder);
    return ok;
}
