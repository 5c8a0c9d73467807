// Adding a DXF drawing to the scene: its blocks are expanded, and each layer is an object.
#include "import/dxf/dxf.h"

enum { MOST_DEPTH = 64 };

typedef struct drawing_builder {
    clv_dxf *dxf;
    clv_mesh_builder *meshes; // Two a layer: for what has the plain colour, and for the rest.
    clv_survey survey;
} drawing_builder;

// Visits each block once, so that blocks which multiply are refused before any is expanded.
// NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it.
static bool measure(clv_dxf *dxf, clv_dxf_block *block, int level)
{
    if (block->is_entered && !block->depth)
        return clv_fail(dxf->load->error, CLV_ERROR_FORMAT, "a block inserts itself");
    if (level + CLV_MAX(block->depth, 1) > MOST_DEPTH)
        return clv_fail(dxf->load->error, CLV_ERROR_LIMIT,
                        "blocks are nested past the limit of %d levels", MOST_DEPTH);
    if (block->is_entered)
        return true;
    block->is_entered = true;
    for (size_t i = 0; i < block->primitives.count; i++)
        block->size += CLV_MAX(block->primitives.items[i].count, 3) - 2;
    int depth = 0;
    for (size_t i = 0; i < block->inserts.count; i++) {
        const clv_dxf_insert *insert = &block->inserts.items[i];
        clv_dxf_block *inner = &dxf->blocks.items[insert->block];
        if (!measure(dxf, inner, level + 1) ||
            (!inner->is_defined && !clv_load_warn(dxf->load, CLV_WARN_UNKNOWN_NAME,
                                                  "it inserts a block that it does not define")))
            return false;
        block->size += (inner->size + 1) * insert->columns * insert->rows;
        depth = CLV_MAX(depth, inner->depth);
    }
    block->depth = depth + 1;
    return clv_check_room(dxf->load, (uint64_t)CLV_MIN(block->size, 1e18), "faces and lines");
}

static clv_dxf_style inherit(const clv_dxf *dxf, clv_dxf_style style, clv_dxf_style outer)
{
    style.layer = style.layer ? style.layer : outer.layer;
    style.color = style.color == CLV_DXF_BY_BLOCK   ? outer.color
                  : style.color == CLV_DXF_BY_LAYER ? dxf->layers.items[style.layer].color
                                                    : style.color;
    if (style.opacity < 0)
        style.opacity = style.opacity == CLV_DXF_BLOCK_OPACITY
                            ? outer.opacity
                            : dxf->layers.items[style.layer].opacity;
    return style;
}

static clv_color color_of(clv_dxf_style style)
{
    if (style.color == CLV_DXF_PLAIN)
        return (clv_color){CLV_DEFAULT_GREY, CLV_DEFAULT_GREY, CLV_DEFAULT_GREY, style.opacity};
    return (clv_color){(float)(style.color >> 16) / 255, (float)(style.color >> 8 & 255) / 255,
                       (float)(style.color & 255) / 255, style.opacity};
}

static bool add_primitive(drawing_builder *drawing, clv_dxf_style style, const clv_vec3 *corners,
                          uint32_t count, const clv_affine *to_world)
{
    clv_context *context = drawing->dxf->load->context;
    bool has_color = style.color != CLV_DXF_PLAIN || style.opacity < 1;
    clv_mesh_builder *mesh = &drawing->meshes[2 * style.layer + has_color];
    clv_indices *indices = &mesh->corners[count == 1   ? CLV_POINTS
                                          : count == 2 ? CLV_LINES
                                                       : CLV_POLYGONS];
    for (uint32_t i = 0; i < count; i++) {
        clv_vec3 position = clv_map_point(to_world, corners[i]);
        clv_survey_add(&drawing->survey, position);
        if (!clv_array_push(context, indices, (uint32_t)mesh->positions.count) ||
            !clv_array_push(context, &mesh->positions, position) ||
            (has_color && !clv_array_push(context, &mesh->colors, color_of(style))))
            return false;
    }
    return count < 3 || clv_array_push(context, &mesh->face_sizes, count);
}

static clv_affine place_copy(const clv_dxf_insert *insert, clv_vec3 base, uint32_t column,
                             uint32_t row)
{
    clv_vec3 scale = insert->scale;
    const clv_affine within = {{{scale.x, 0, 0, column * insert->spacing.x - scale.x * base.x},
                                {0, scale.y, 0, row * insert->spacing.y - scale.y * base.y},
                                {0, 0, scale.z, -scale.z * base.z}}};
    return clv_affine_compose(&insert->placement, &within);
}

// A frozen layer hides all of an INSERT, and one that is off only what lies on it. False when
// memory runs out. NOLINTNEXTLINE(misc-no-recursion): measure() has bounded it.
static bool expand(drawing_builder *drawing, const clv_dxf_block *block, clv_dxf_style outer,
                   const clv_affine *to_world)
{
    const clv_dxf *dxf = drawing->dxf;
    for (size_t i = 0, first = 0; i < block->primitives.count; i++) {
        clv_dxf_primitive primitive = block->primitives.items[i];
        clv_dxf_style style = inherit(dxf, primitive.style, outer);
        const clv_dxf_layer *layer = &dxf->layers.items[style.layer];
        if (!layer->is_off && !layer->is_frozen &&
            !add_primitive(drawing, style, block->corners.items + first, primitive.count, to_world))
            return false;
        first += primitive.count;
    }
    for (size_t i = 0; i < block->inserts.count; i++) {
        const clv_dxf_insert *insert = &block->inserts.items[i];
        const clv_dxf_block *inner = &dxf->blocks.items[insert->block];
        clv_dxf_style style = inherit(dxf, insert->style, outer);
        uint32_t copies =
            dxf->layers.items[style.layer].is_frozen ? 0 : insert->columns * insert->rows;
        for (uint32_t copy = 0; copy < copies; copy++) {
            clv_affine placed =
                place_copy(insert, inner->base, copy % insert->columns, copy / insert->columns);
            placed = clv_affine_compose(to_world, &placed);
            if (!expand(drawing, inner, style, &placed))
                return false;
        }
    }
    return true;
}

static bool add_layers(drawing_builder *drawing)
{
    const clv_dxf *dxf = drawing->dxf;
    clv_load *load = dxf->load;
    if (clv_box_is_empty(drawing->survey.box))
        return dxf->solid_count
                   ? clv_fail(load->error, CLV_ERROR_UNSUPPORTED,
                              "it has only ACIS solids, which are not read: export them as STL")
                   : clv_fail(load->error, CLV_ERROR_FORMAT,
                              "there is nothing to draw: its model space shows no faces or lines");
    clv_node upright = clv_node_default();
    upright.transform = (clv_affine){{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
    clv_node_id parent = clv_node_add(load->scene, load->node, &upright, load->error);
    clv_vec3 origin = clv_choose_surveyed_origin(&drawing->survey);
    bool ok = parent != CLV_NONE;
    for (size_t i = 0; ok && i < 2 * dxf->layers.count; i++) {
        drawing->meshes[i].origin = origin;
        ok = clv_mesh_builder_add(load, &drawing->meshes[i], parent, dxf->layers.items[i / 2].name,
                                  CLV_NONE);
    }
    return ok && (!dxf->solid_count ||
                  clv_load_warn(load, CLV_WARN_UNSUPPORTED_FEATURE,
                                "left out %zu ACIS solids or surfaces", dxf->solid_count));
}

bool clv_dxf_add_drawing(clv_dxf *dxf)
{
    clv_context *context = dxf->load->context;
    size_t count = 2 * dxf->layers.count;
    drawing_builder drawing = {.dxf = dxf,
                               .meshes = clv_alloc_zero(context, count, sizeof *drawing.meshes)};
    if (!drawing.meshes)
        return clv_fail_memory(dxf->load->error);
    clv_survey_start(&drawing.survey);
    const clv_affine identity = clv_affine_identity();
    bool ok =
        measure(dxf, dxf->blocks.items, 0) &&
        (expand(&drawing, dxf->blocks.items, (clv_dxf_style){0, CLV_DXF_PLAIN, 1}, &identity) ||
         clv_fail_memory(dxf->load->error)) &&
        add_layers(&drawing);
    for (size_t i = 0; i < count; i++)
        clv_mesh_builder_free(context, &drawing.meshes[i]);
    clv_free(context, drawing.meshes);
    return ok;
}
