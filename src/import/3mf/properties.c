// Reading base materials, and the resources of the Materials and Properties Extension.
#include "import/3mf/parse.h"
#include "import/text.h"

static clv_3mf_group *open_group(const clv_xml *xml)
{
    return &((clv_3mf_parser *)xml->user)->open->group;
}

static bool define_group(clv_xml *xml, clv_3mf_kind kind)
{
    return clv_3mf_define(xml, kind) &&
           clv_3mf_read_ref(xml, ":displaypropertiesid", &open_group(xml)->display) &&
           clv_3mf_read_ref(xml, "texid", &open_group(xml)->texture);
}

static bool add_color(clv_xml *xml, clv_color color)
{
    open_group(xml)->count++;
    return clv_array_push(xml->context, &open_group(xml)->colors, color) ||
           clv_fail_memory(xml->error);
}

static bool read_color(clv_xml *xml, const char *name)
{
    const char *text = clv_xml_attribute(xml, name);
    clv_color color = {CLV_DEFAULT_GREY, CLV_DEFAULT_GREY, CLV_DEFAULT_GREY, 1};
    return (!text || clv_color_parse(text, &color, NULL) ||
            clv_load_warn(((clv_3mf_parser *)xml->user)->document->load, CLV_WARN_BAD_VALUE,
                          "took a colour that is not #RRGGBB or #RRGGBBAA as grey")) &&
           add_color(xml, color);
}

bool clv_3mf_start_base_materials(clv_xml *xml)
{
    return define_group(xml, CLV_3MF_BASE_MATERIALS);
}

bool clv_3mf_start_base(clv_xml *xml)
{
    clv_3mf_group *group = open_group(xml);
    if (!clv_array_push(xml->context, &group->bases, (clv_3mf_base){0}))
        return clv_fail_memory(xml->error);
    clv_3mf_base *base = &group->bases.items[group->bases.count - 1];
    base->name = clv_string_copy(xml->context, clv_xml_attribute(xml, "name"));
    return (base->name || clv_fail_memory(xml->error)) &&
           clv_3mf_read_ref(xml, ":displaypropertiesid", &base->display) &&
           read_color(xml, "displaycolor");
}

bool clv_3mf_start_colors(clv_xml *xml)
{
    return define_group(xml, CLV_3MF_COLORS);
}

bool clv_3mf_start_color(clv_xml *xml)
{
    return read_color(xml, "color");
}

bool clv_3mf_start_texture(clv_xml *xml)
{
    static const char *const tilings[] = {"wrap", "mirror", "clamp", "none", NULL};
    if (!clv_3mf_define(xml, CLV_3MF_TEXTURE))
        return false;
    clv_3mf_texture *texture = &((clv_3mf_parser *)xml->user)->open->texture;
    const char *filter = clv_xml_attribute(xml, "filter");
    texture->is_nearest = filter && clv_same_word(filter, "nearest");
    texture->path = clv_string_copy(xml->context, clv_xml_attribute(xml, "path"));
    return (texture->path || clv_fail_memory(xml->error)) &&
           clv_xml_choice(xml, "tilestyleu", tilings, &texture->tiling[0]) &&
           clv_xml_choice(xml, "tilestylev", tilings, &texture->tiling[1]);
}

bool clv_3mf_start_coordinates(clv_xml *xml)
{
    return define_group(xml, CLV_3MF_COORDINATES);
}

bool clv_3mf_start_coordinate(clv_xml *xml)
{
    const double most = 1e30;
    double u, v;
    if (!clv_xml_number(xml, "u", &u) || !clv_xml_number(xml, "v", &v))
        return false;
    clv_uv uv = {(float)clv_clamp(u, -most, most), (float)clv_clamp(1 - v, -most, most)};
    open_group(xml)->count++;
    return clv_array_push(xml->context, &open_group(xml)->uvs, uv) || clv_fail_memory(xml->error);
}

// Composites -------------------------------------------------------------------------------------

// With no `shares`, in equal parts. False if they add up to nothing.
static bool mix(const clv_color *colors, const double *shares, size_t count, clv_color *mixture)
{
    double sums[4] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) {
        double share = shares ? clv_clamp(shares[i], 0, 1e30) : 1;
        const float channels[4] = {colors[i].r, colors[i].g, colors[i].b, colors[i].a};
        for (int channel = 0; channel < 4; channel++)
            sums[channel] += share * channels[channel];
        total += share;
    }
    if (total > 0)
        *mixture = (clv_color){(float)(sums[0] / total), (float)(sums[1] / total),
                               (float)(sums[2] / total), (float)(sums[3] / total)};
    return total > 0;
}

bool clv_3mf_start_composites(clv_xml *xml)
{
    clv_3mf_parser *parser = xml->user;
    clv_3mf_ref ref;
    if (!define_group(xml, CLV_3MF_COMPOSITES) || !clv_3mf_read_ref(xml, "matid", &ref) ||
        !clv_xml_numbers(xml, "matindices", &parser->numbers))
        return false;
    const clv_3mf_resource *bases = clv_3mf_get(parser->document, ref, CLV_3MF_BASE_MATERIALS);
    if (!bases)
        return clv_xml_unexpected(xml, "matid", "the id of earlier base materials");
    if (!clv_array_resize(xml->context, &parser->constituents, parser->numbers.count))
        return clv_fail_memory(xml->error);
    for (size_t i = 0; i < parser->numbers.count; i++) {
        double index = parser->numbers.items[i];
        if (index < 0 || index >= bases->group.count)
            return clv_xml_unexpected(xml, "matindices", "indices of the base materials");
        parser->constituents.items[i] = bases->group.colors.items[(size_t)index];
    }
    return mix(parser->constituents.items, NULL, parser->constituents.count,
               &parser->even_mixture) ||
           clv_xml_unexpected(xml, "matindices", "indices of the base materials");
}

bool clv_3mf_start_composite(clv_xml *xml)
{
    clv_3mf_parser *parser = xml->user;
    if (!clv_xml_numbers(xml, "values", &parser->numbers))
        return false;
    clv_color color = parser->even_mixture;
    mix(parser->constituents.items, parser->numbers.items,
        CLV_MIN(parser->numbers.count, parser->constituents.count), &color);
    return add_color(xml, color);
}

// Multi-properties -------------------------------------------------------------------------------

static uint32_t as_index(double number)
{
    return number >= 0 && number <= INT32_MAX ? (uint32_t)number : CLV_NONE;
}

bool clv_3mf_start_multis(clv_xml *xml)
{
    clv_3mf_parser *parser = xml->user;
    if (!define_group(xml, CLV_3MF_MULTI) || !clv_xml_numbers(xml, "pids", &parser->numbers))
        return false;
    clv_3mf_group *group = open_group(xml);
    if (parser->numbers.count > CLV_3MF_MAX_LAYERS)
        return clv_fail(xml->error, CLV_ERROR_LIMIT, "%zu layers are past the limit of %d",
                        parser->numbers.count, CLV_3MF_MAX_LAYERS);
    if (!clv_array_resize(xml->context, &group->layers, parser->numbers.count))
        return clv_fail_memory(xml->error);
    const char *method = clv_xml_attribute(xml, "blendmethods");
    for (size_t i = 0; i < group->layers.count; i++) {
        if (i && method) {
            method += strspn(method, " ");
            group->multiplying |= (uint32_t)clv_starts_any_case(method, "multiply") << i;
            method += strcspn(method, " ");
        }
        if (!clv_3mf_refer(parser->document, parser->part, as_index(parser->numbers.items[i]),
                           false, &group->layers.items[i]))
            return false;
    }
    return true;
}

bool clv_3mf_start_multi(clv_xml *xml)
{
    clv_xml_number_list *numbers = &((clv_3mf_parser *)xml->user)->numbers;
    clv_3mf_group *group = open_group(xml);
    if (!clv_xml_numbers(xml, "pindices", numbers))
        return false;
    for (size_t i = 0; i < group->layers.count; i++)
        if (!clv_array_push(xml->context, &group->indices,
                            i < numbers->count ? as_index(numbers->items[i]) : 0))
            return clv_fail_memory(xml->error);
    group->count++;
    return true;
}

// Display properties -----------------------------------------------------------------------------

bool clv_3mf_start_display(clv_xml *xml)
{
    return define_group(xml, CLV_3MF_DISPLAY);
}

// Specular, metallic or translucent: no attribute means one thing in one and another in another.
bool clv_3mf_start_finish(clv_xml *xml)
{
    clv_xml_number_list *numbers = &((clv_3mf_parser *)xml->user)->numbers;
    if (!clv_xml_numbers(xml, "attenuation", numbers))
        return false;
    clv_3mf_finish finish = {.is_translucent = numbers->count >= 3};
    if (finish.is_translucent)
        finish.attenuation = (clv_vec3){numbers->items[0], numbers->items[1], numbers->items[2]};
    double glossiness, roughness, metallic;
    if (!clv_xml_number_or(xml, "metallicness", 0, &metallic) ||
        !clv_xml_number_or(xml, "glossiness", finish.is_translucent, &glossiness) ||
        !clv_xml_number_or(xml, "roughness", 1 - glossiness, &roughness))
        return false;
    finish.metallic = (float)clv_clamp(metallic, 0, 1);
    finish.roughness = (float)clv_clamp(roughness, 0, 1);
    open_group(xml)->count++;
    return clv_array_push(xml->context, &open_group(xml)->finishes, finish) ||
           clv_fail_memory(xml->error);
}
