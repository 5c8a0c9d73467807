// The entry point of the DXF reader, and its pass over the sections: layers, blocks and entities.
#include "import/dxf/dxf.h"
#include "import/formats.h"
#include "scene/words.h"

// Gives a new name the next number.
static bool number_name(clv_dxf *dxf, clv_index *names, clv_word name, uint32_t *number)
{
    char key[CLV_NAME_BYTES] = "-"; // So that an empty name is one too.
    clv_word_copy(name, key + 1, sizeof key - 1);
    for (char *at = key; *at; at++)
        *at = (char)clv_lower_case(*at);
    *number = clv_index_find(names, key);
    if (*number != CLV_NONE)
        return true;
    *number = (uint32_t)names->ids.count;
    return clv_index_add(dxf->load->context, names, key, 0) || clv_fail_memory(dxf->load->error);
}

bool clv_dxf_find_layer(clv_dxf *dxf, clv_word name, uint32_t *layer)
{
    clv_context *context = dxf->load->context;
    name = name.length ? name : (clv_word){"0", 1};
    if (!number_name(dxf, &dxf->layer_names, name, layer))
        return false;
    if (*layer < dxf->layers.count)
        return true;
    // It holds the ends of dimensions, and is never plotted.
    clv_dxf_layer added = {
        .color = CLV_DXF_PLAIN, .opacity = 1, .is_off = clv_word_is(name, "Defpoints")};
    return (clv_array_push(context, &dxf->layers, added) &&
            (dxf->layers.items[*layer].name = clv_dxf_name(dxf, name))) ||
           clv_fail_memory(dxf->load->error);
}

bool clv_dxf_find_block(clv_dxf *dxf, clv_word name, uint32_t *block)
{
    return number_name(dxf, &dxf->block_names, name, block) &&
           (*block < dxf->blocks.count ||
            clv_array_push(dxf->load->context, &dxf->blocks, (clv_dxf_block){0}) ||
            clv_fail_memory(dxf->load->error));
}

// A layer keeps it among the data of applications.
static float layer_opacity(const clv_dxf_records *records)
{
    const clv_dxf_group *groups = records->groups.items;
    for (size_t i = 1; i < records->groups.count; i++)
        if (groups[i].code == 1071 && clv_word_is(groups[i - 1].text, "AcCmTransparency") &&
            clv_dxf_opacity(groups[i].number) >= 0)
            return clv_dxf_opacity(groups[i].number);
    return 1;
}

static bool read_layer(clv_dxf *dxf)
{
    const clv_dxf_records *records = &dxf->records;
    uint32_t index;
    if (!clv_dxf_find_layer(dxf, clv_dxf_text(records, 2), &index))
        return false;
    clv_dxf_layer *layer = &dxf->layers.items[index];
    layer->color = CLV_MIN(clv_dxf_color(records, CLV_DXF_PLAIN), CLV_DXF_PLAIN);
    layer->opacity = layer_opacity(records);
    layer->is_off |= clv_dxf_number(records, 62, 0) < 0;
    layer->is_frozen = clv_dxf_whole(records, 70, 0) & 1;
    return true;
}

static bool open_block(clv_dxf *dxf)
{
    enum { EXTERNAL = 4 }; // Its entities are in another drawing.
    if (!clv_dxf_check_numbers(&dxf->records) ||
        !clv_dxf_find_block(dxf, clv_dxf_text(&dxf->records, 2), &dxf->open_block))
        return false;
    clv_dxf_block *block = &dxf->blocks.items[dxf->open_block];
    block->is_defined = !(clv_dxf_whole(&dxf->records, 70, 0) & EXTERNAL);
    block->base = clv_dxf_point(&dxf->records, 10);
    return true;
}

// Some writers stop once they have closed the entities, and then nothing is lost.
static bool read_sections(clv_dxf *dxf)
{
    clv_dxf_records *records = &dxf->records;
    clv_word section = {"", 0};
    bool has_entities = false, ok = true;
    dxf->open_block = CLV_NONE;
    while (ok && records->type.length && !clv_word_is(records->type, "EOF")) {
        if (clv_word_is(records->type, "SECTION")) {
            section = clv_dxf_text(records, 2);
            dxf->open_block = clv_word_is(section, "ENTITIES") ? 0 : CLV_NONE;
            has_entities |= dxf->open_block == 0;
            if (clv_word_is(section, "HEADER"))
                dxf->code_page = clv_dxf_code_page(records);
        } else if (clv_word_is(records->type, "ENDSEC")) {
            section.length = 0;
            dxf->open_block = CLV_NONE;
        } else if (clv_word_is(section, "TABLES") && clv_word_is(records->type, "LAYER")) {
            ok = read_layer(dxf);
        } else if (clv_word_is(section, "BLOCKS") && clv_word_is(records->type, "BLOCK")) {
            ok = open_block(dxf);
        } else if (dxf->open_block != CLV_NONE) {
            ok = clv_dxf_read_entity(dxf);
            continue;
        }
        ok = ok && clv_dxf_next(records);
    }
    return ok && (records->type.length || (has_entities && !section.length) ||
                  clv_fail(dxf->load->error, CLV_ERROR_FORMAT,
                           "the file is cut short: it lacks its closing EOF"));
}

bool clv_read_dxf(clv_load *load, clv_bytes file)
{
    clv_context *context = load->context;
    clv_dxf dxf = {.load = load};
    uint32_t first;
    bool ok = clv_dxf_open(load, file, &dxf.records) &&
              clv_dxf_find_layer(&dxf, (clv_word){"0", 1}, &first) &&
              clv_dxf_find_block(&dxf, (clv_word){"\n", 1}, &first) && read_sections(&dxf) &&
              clv_dxf_add_drawing(&dxf);
    for (size_t i = 0; i < dxf.layers.count; i++)
        clv_free(context, dxf.layers.items[i].name);
    for (size_t i = 0; i < dxf.blocks.count; i++) {
        clv_array_free(context, &dxf.blocks.items[i].corners);
        clv_array_free(context, &dxf.blocks.items[i].primitives);
        clv_array_free(context, &dxf.blocks.items[i].inserts);
    }
    clv_array_free(context, &dxf.records.groups);
    clv_array_free(context, &dxf.layers);
    clv_array_free(context, &dxf.blocks);
    clv_array_free(context, &dxf.path);
    clv_array_free(context, &dxf.vertices);
    clv_array_free(context, &dxf.faces);
    clv_index_free(context, &dxf.layer_names);
    clv_index_free(context, &dxf.block_names);
    return ok;
}
