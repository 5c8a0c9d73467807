#include "import/bsp/reader.h"

#include "import/formats.h"
#include "import/text.h"

// The lump ends at a zero byte, which some tools leave out.
static bool read_entities(clv_bsp_reader *self)
{
    static const char bare_world[] = "{ \"classname\" \"worldspawn\" }";
    clv_load *load = self->map.load;
    clv_bsp_lump lump = self->file.entities;
    const char *start = (const char *)lump.bytes;
    size_t length = strnlen(start, lump.size);
    if (!memchr(start, '{', length)) {
        start = bare_world;
        length = strlen(bare_world);
    }
    clv_bytes text = {clv_alloc_zero(load->context, length + 1, 1), length};
    if (!text.bytes)
        return clv_fail_memory(load->error);
    memcpy(text.bytes, start, length);
    bool ok = clv_map_read_entities(&self->map, text) &&
              (self->map.world != CLV_NONE ||
               clv_fail(load->error, CLV_ERROR_FORMAT, "none is of the class worldspawn"));
    clv_free(load->context, text.bytes);
    if (!ok)
        clv_error_prefix(load->error, "its entities");
    return ok;
}

static bool open_library(clv_bsp_reader *self)
{
    bool needs_wads = self->file.game == CLV_GAME_QUAKE_2;
    for (size_t i = 0; i < self->file.textures.count; i++) {
        clv_lump lump = self->file.textures.items[i].lump;
        needs_wads |= !lump.bytes && lump.kind == CLV_LUMP_TEXTURE;
        if (lump.bytes && !clv_library_embed(self->map.load, &self->map.library, lump))
            return false;
    }
    const clv_bsp_surface *surfaces = self->file.surfaces.items;
    for (size_t i = 0; i < self->file.surfaces.count; i++)
        if (surfaces[i].next_frame != CLV_NONE &&
            !clv_map_chain_frames(&self->map, surfaces[i].name,
                                  surfaces[surfaces[i].next_frame].name))
            return false;
    return clv_map_open_library(&self->map, needs_wads);
}

// Decoding takes most of the time that a Quake 3 level takes, so it is done on every core.
static bool preload_images(clv_bsp_reader *self)
{
    clv_load *load = self->map.load;
    bool *is_used = clv_alloc_zero(load->context, self->file.surfaces.count, sizeof *is_used);
    if (!is_used)
        return clv_fail_memory(load->error);
    for (size_t i = 0; i < self->file.faces.count; i++)
        is_used[self->file.faces.items[i].surface] |=
            self->file.faces.items[i].shape != CLV_BSP_NOTHING;
    clv_names paths = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < self->file.surfaces.count; i++) {
        const clv_bsp_surface *surface = &self->file.surfaces.items[i];
        ok = !is_used[i] || surface->flags & CLV_Q2_TOOL_FLAGS ||
             clv_map_list_images(&self->map, clv_without_textures_folder(surface->name), &paths);
    }
    ok = ok && clv_preload_textures(load, &paths);
    clv_names_free(load->context, &paths);
    clv_free(load->context, is_used);
    return ok;
}

uint32_t clv_bsp_model_of(const clv_bsp_reader *self, uint32_t entity)
{
    const char *name = clv_map_text(&self->map.document, entity, "model");
    int64_t number;
    if (entity == self->map.world)
        return 0;
    return *name == '*' && clv_parse_integer(name + 1, &number) && number > 0 &&
                   (uint64_t)number < self->file.models.count
               ? (uint32_t)number
               : CLV_NONE;
}

static bool add_models(clv_bsp_reader *self)
{
    uint64_t faces_left = clv_bsp_most_corners(&self->file);
    for (uint32_t entity = 0; entity < self->map.document.entities.count; entity++) {
        uint32_t index = clv_bsp_model_of(self, entity);
        if (index == CLV_NONE)
            continue;
        const clv_bsp_model *model = &self->file.models.items[index];
        if (index)
            clv_bsp_spawn(self, entity, model);
        if (self->map.properties[entity].is_hidden && index)
            continue;
        if (model->faces.count > faces_left)
            return clv_bsp_refuse_repeats(self);
        faces_left -= model->faces.count;
        for (uint32_t i = 0; i < model->faces.count; i++)
            if (!clv_bsp_add_face(self, entity, model, model->faces.first + i))
                return false;
    }
    return true;
}

static bool run_passes(clv_bsp_reader *self, clv_bytes file)
{
    clv_load *load = self->map.load;
    if (!clv_bsp_parse(load->context, file, &self->file, load->error))
        return false;
    self->map.game = self->file.game;
    self->map.is_compiled = true;
    return read_entities(self) && open_library(self) &&
           (self->file.game != CLV_GAME_QUAKE_3 || preload_images(self)) &&
           clv_bsp_open_light(self) && add_models(self) && clv_bsp_make_lightmap(self) &&
           clv_map_add_to_scene(&self->map) && clv_bsp_add_volumes(self) &&
           clv_map_add_entities(&self->map) &&
           (!self->has_nameless_textures ||
            clv_load_warn(load, CLV_WARN_MISSING_TEXTURE,
                          "it was compiled without some textures, and lacks even their names, so "
                          "they are drawn as a grid"));
}

bool clv_read_bsp(clv_load *load, clv_bytes file)
{
    clv_bsp_reader self = {.map = clv_map_begin(load), .flat_charts = {CLV_NONE, CLV_NONE}};
    bool ok = run_passes(&self, file);
    load->scene->brush_count += self.file.brushes.count;
    clv_bsp_free_light(&self);
    clv_map_free(&self.map);
    clv_bsp_file_free(load->context, &self.file);
    return ok;
}
