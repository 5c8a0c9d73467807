// To store a new member, add a row. Start its tag with a capital if a release that skipped it would
// give a wrong result. No row that was released may change its tag, its size or its default.
#include "compiled/file/format.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { TRIANGLES_A_BLOCK = 128 };

// These are stored whole, so what they gain goes in a record of its own.
_Static_assert(sizeof(clv_sampler) == 20 && sizeof(clv_texture_ref) == 44 &&
                   sizeof(clv_sort) == 4 && sizeof(int) == 4 && sizeof(clv_level_light) == 64 &&
                   sizeof(clv_level_surface) == 28 && sizeof(clv_tree_node) == 16 &&
                   sizeof(clv_fragment) == 8 && sizeof(clv_influence) == 8 &&
                   sizeof(clv_morph_block) == 588 && sizeof(clv_cloud_layer) == 24 &&
                   sizeof(clv_styled_light) == 8 && sizeof(clv_volume_node) == 24 &&
                   sizeof(clv_volume) == 28 && sizeof(clv_barrier) == 8 &&
                   sizeof(clv_light_options) == 80 && sizeof(clv_surface_options) == 120 &&
                   sizeof(clv_lattice) == 36 && sizeof(clv_grid_point) == 4,
               "the layout of a .clv file has changed");

// clang-format off
#define FIELD(tag, type, member, size) {tag, type, offsetof(clv_section, member), size},
#define WHOLE(tag, type, member) FIELD(tag, type, member, sizeof((clv_section *)0)->member)
#define NUMBERS(tag, member) WHOLE(tag, CLV_FIELD_NUMBERS, member)
#define FLAG(tag, member) WHOLE(tag, CLV_FIELD_FLAG, member)
#define TEXT(tag, member) WHOLE(tag, CLV_FIELD_TEXT, member)
#define ARRAY(tag, member, item) FIELD(tag, CLV_FIELD_ARRAY, member, sizeof(item))
#define SLOT(slot, member, tag) NUMBERS(tag, material.member)
#define PROPERTY(member, tag, ...) NUMBERS(tag, material.member)
#define ATTRIBUTE(attribute, member, tag, kind, size) \
    FIELD(tag, CLV_FIELD_ARRAY, mesh.attributes[attribute], size)

static const clv_field layer_fields[] = {
    TEXT("name", layer.name)
    NUMBERS("oord", layer.opaque.order)
    NUMBERS("osrt", layer.opaque.sort)
    NUMBERS("tord", layer.transparent.order)
    NUMBERS("tsrt", layer.transparent.sort)
    {0},
};

static const clv_field texture_fields[] = {
    TEXT("name", texture.name)
    NUMBERS("size", texture.size)
    ARRAY("rgba", texture.texels, uint32_t)
    {0},
};

static const clv_field effect_fields[] = {
    NUMBERS("texr", effect.texture)
    ARRAY("frms", effect.frames, clv_texture_id)
    NUMBERS("rate", effect.def.frame_rate)
    NUMBERS("scrl", effect.def.scroll)
    NUMBERS("warp", effect.def.warp)
    ARRAY("side", effect.sides, clv_texture_id)
    ARRAY("clds", effect.clouds, clv_cloud_layer)
    NUMBERS("hght", effect.def.cloud_height)
    ARRAY("lite", effect.lights, clv_styled_light)
    TEXT("ptns", effect.def.patterns)
    {0},
};

static const clv_field material_fields[] = {
    TEXT("name", material.name)
    NUMBERS("colr", material.color)
    NUMBERS("emis", material.emissive)
    CLV_TEXTURE_SLOTS(SLOT)
    NUMBERS("alph", material.alpha)
    NUMBERS("cuto", material.cutoff)
    NUMBERS("blnd", material.blend)
    CLV_MATERIAL_NUMBERS(PROPERTY)
    CLV_MATERIAL_COLORS(PROPERTY)
    NUMBERS("back", material.back)
    NUMBERS("zwri", material.depth_write)
    FLAG("ztst", material.depth_test)
    FLAG("dsid", material.double_sided)
    FLAG("unlt", material.unlit)
    FLAG("linc", material.linear_vertex_colors)
    NUMBERS("edgs", material.edges)
    NUMBERS("edgw", material.edge_width)
    NUMBERS("edgc", material.edge_color)
    FLAG("hase", material.has_edge_color)
    {0},
};

static const clv_field mesh_fields[] = {
    TEXT("name", mesh.name)
    NUMBERS("topo", mesh.topology)
    NUMBERS("orig", mesh.origin)
    FLAG("junc", mesh.close_junctions)
    FLAG("dyna", mesh.dynamic)
    CLV_VERTEX_ATTRIBUTES(ATTRIBUTE)
    ARRAY("tris", mesh.triangles, uint32_t[3])
    ARRAY("edge", mesh.input_edges, uint8_t)
    ARRAY("indx", mesh.corners, uint32_t)
    NUMBERS("Infn", mesh.deformation.influence_count)
    ARRAY("Infl", mesh.deformation.influences, clv_influence)
    ARRAY("Jnts", mesh.deformation.joints, uint32_t)
    NUMBERS("Trgn", mesh.deformation.target_count)
    ARRAY("Mrph", mesh.deformation.morphs, clv_morph_block)
    FLAG("Flat", mesh.deformation.is_flat)
    {0},
};

static const clv_field node_fields[] = {
    NUMBERS("prnt", node.parent)
    TEXT("name", node.def.name)
    NUMBERS("xfrm", node.def.transform)
    NUMBERS("mesh", node.def.mesh)
    NUMBERS("matl", node.def.material)
    NUMBERS("lyrs", node.def.layers)
    NUMBERS("bckt", node.def.bucket)
    NUMBERS("ordr", node.def.order)
    NUMBERS("wdth", node.def.width)
    NUMBERS("sprt", node.def.sprite_size)
    FLAG("visi", node.def.visible)
    FLAG("cntr", node.def.container)
    FLAG("feye", node.def.follow_eye)
    FLAG("scrn", node.def.screen)
    FLAG("grup", node.def.group)
    FLAG("nsrt", node.def.no_sort)
    FLAG("file", node.def.is_file)
    FLAG("pass", node.def.passable)
    NUMBERS("Cuts", node.def.cutaways)
    NUMBERS("Expl", node.def.explode)
    FLAG("Hidn", node.def.mesh_hidden)
    FLAG("rond", node.def.round)
    FLAG("anim", node.is_animated)
    NUMBERS("prob", node.probes)
    {0},
};

static const clv_field track_fields[] = {
    NUMBERS("node", track.node)
    NUMBERS("chan", track.def.channel)
    NUMBERS("intp", track.def.interpolation)
    ARRAY("time", track.times, double)
    ARRAY("vals", track.values, double)
    NUMBERS("Clip", track.def.clip)
    NUMBERS("Wgtn", track.def.weight_count)
    NUMBERS("Like", track.like)
    {0},
};

static const clv_field clip_fields[] = {
    NUMBERS("node", clip.node)
    TEXT("name", clip.def.name)
    NUMBERS("secs", clip.def.duration)
    FLAG("auto", clip.def.autoplay)
    {0},
};

static const clv_field playing_fields[] = {
    NUMBERS("node", playing.node)
    NUMBERS("clp0", playing.playing.from.clip)
    NUMBERS("tim0", playing.playing.from.time)
    NUMBERS("sta0", playing.playing.from.start)
    NUMBERS("spd0", playing.playing.from.speed)
    FLAG("lop0", playing.playing.from.loop)
    NUMBERS("clp1", playing.playing.to.clip)
    NUMBERS("tim1", playing.playing.to.time)
    NUMBERS("sta1", playing.playing.to.start)
    NUMBERS("spd1", playing.playing.to.speed)
    FLAG("lop1", playing.playing.to.loop)
    NUMBERS("shar", playing.playing.share)
    {0},
};

static const clv_field skin_fields[] = {
    NUMBERS("node", skin.node)
    ARRAY("jnts", skin.joints, clv_node_id)
    ARRAY("bind", skin.inverse_binds, clv_affine)
    NUMBERS("like", skin.like)
    {0},
};

static const clv_field cutaway_fields[] = {
    NUMBERS("kept", cutaway.kept)
    NUMBERS("plns", cutaway.plane_count)
    NUMBERS("htch", cutaway.hatch_spacing)
    FLAG("evry", cutaway.everywhere)
    FLAG("caps", cutaway.capped)
    FLAG("outl", cutaway.outlined)
    {0},
};

static const clv_field light_fields[] = {
    TEXT("name", light.name)
    NUMBERS("type", light.type)
    NUMBERS("node", light.node)
    NUMBERS("posn", light.position)
    NUMBERS("dirn", light.direction)
    NUMBERS("lyrs", light.layers)
    NUMBERS("colr", light.color)
    NUMBERS("ints", light.intensity)
    NUMBERS("rnge", light.range)
    NUMBERS("angl", light.angle)
    NUMBERS("iang", light.inner_angle)
    FLAG("isqr", light.inverse_square)
    {0},
};

static const clv_field camera_fields[] = {
    TEXT("name", camera.name)
    NUMBERS("eyep", camera.eye)
    NUMBERS("targ", camera.target)
    NUMBERS("upax", camera.up)
    NUMBERS("fovy", camera.fov)
    NUMBERS("orth", camera.ortho)
    NUMBERS("near", camera.near_distance)
    NUMBERS("fard", camera.far_distance)
    NUMBERS("vprt", camera.viewport)
    NUMBERS("lyrs", camera.layers)
    TEXT("texr", camera.texture)
    NUMBERS("texw", camera.texture_width)
    NUMBERS("texh", camera.texture_height)
    NUMBERS("node", camera.node)
    NUMBERS("prio", camera.priority)
    NUMBERS("bgnd", camera.background)
    FLAG("hasb", camera.has_background)
    FLAG("stby", camera.standby)
    NUMBERS("intr", camera.intrinsics)
    {0},
};

static const clv_field level_fields[] = {
    NUMBERS("lmap", level.def.lightmap)
    NUMBERS("wdth", level.def.width)
    NUMBERS("hght", level.def.height)
    NUMBERS("skyl", level.def.skylight)
    NUMBERS("bnce", level.def.bounce)
    NUMBERS("dirt", level.def.dirt)
    NUMBERS("ddep", level.def.dirt_depth)
    NUMBERS("dgan", level.def.dirt_gain)
    NUMBERS("dang", level.def.dirt_angle)
    NUMBERS("dmin", level.def.minimum_dirt)
    NUMBERS("bcol", level.def.bounce_color)
    NUMBERS("bmor", level.def.more_bounces)
    NUMBERS("bsty", level.def.styles_bounce)
    NUMBERS("gndl", level.def.groundlight)
    NUMBERS("scal", level.def.scale)
    NUMBERS("gama", level.def.gamma)
    ARRAY("lite", level.lights, clv_level_light)
    ARRAY("surf", level.surfaces, clv_level_surface)
    ARRAY("lopt", level.light_options, clv_light_options)
    ARRAY("sopt", level.surface_options, clv_surface_options)
    ARRAY("styl", level.styles, uint8_t)
    TEXT("ptns", level.def.patterns)
    {0},
};

static const clv_field entity_fields[] = {
    NUMBERS("levl", entity.level)
    NUMBERS("node", entity.node)
    ARRAY("keys", entity.text, char)
    {0},
};

static const clv_field volumes_fields[] = {
    NUMBERS("node", volumes.node)
    NUMBERS("like", volumes.like)
    ARRAY("tree", volumes.nodes, clv_volume_node)
    ARRAY("vols", volumes.volumes, clv_volume)
    ARRAY("bars", volumes.barriers, clv_barrier)
    ARRAY("posn", volumes.corners, clv_vec3f)
    NUMBERS("hull", volumes.hull)
    NUMBERS("latt", volumes.lattice)
    ARRAY("grid", volumes.grid_points, clv_grid_point)
    {0},
};

static const clv_field settings_fields[] = {
    NUMBERS("upax", settings.def.up)
    NUMBERS("bgnd", settings.def.background)
    FLAG("hasb", settings.def.has_background)
    NUMBERS("camr", settings.def.start_camera)
    FLAG("usec", settings.def.use_cameras)
    FLAG("levl", settings.def.is_level)
    NUMBERS("envi", settings.def.environment_intensity)
    NUMBERS("enva", settings.def.environment_angle)
    NUMBERS("envs", settings.environment_size)
    ARRAY("envp", settings.environment, float[3])
    NUMBERS("fogd", settings.def.fog_density)
    NUMBERS("fogs", settings.def.sky_fog)
    NUMBERS("fogc", settings.def.fog_color)
    NUMBERS("azim", settings.def.azimuth)
    NUMBERS("elev", settings.def.elevation)
    NUMBERS("zoom", settings.def.zoom)
    ARRAY("Expk", settings.explode_keys, clv_explode_key)
    NUMBERS("brsh", settings.brush_count)
    {0},
};

static const clv_field tree_fields[] = {
    ARRAY("mesh", tree.meshes, clv_mesh_id)
    ARRAY("xfrm", tree.placements, clv_affine)
    NUMBERS("fprt", tree.fingerprint)
    ARRAY("node", tree.nodes, clv_tree_node)
    ARRAY("plan", tree.planes, clv_planef)
    ARRAY("frag", tree.fragments, clv_fragment)
    ARRAY("cuts", tree.cuts, clv_cut)
    ARRAY("sbox", tree.boxes, clv_boxf)
    ARRAY("rbox", tree.run_boxes, clv_boxf)
    FLAG("tol1", tree.has_one_tolerance)
    {0},
};

// clang-format on

const clv_section_table clv_section_tables[] = {
    [CLV_SECTION_LAYER] = {"LAYR", layer_fields},
    [CLV_SECTION_TEXTURE] = {"TEXR", texture_fields},
    [CLV_SECTION_EFFECT] = {"efct", effect_fields},
    [CLV_SECTION_MATERIAL] = {"MATL", material_fields},
    [CLV_SECTION_MESH] = {"MESH", mesh_fields},
    [CLV_SECTION_NODE] = {"NODE", node_fields},
    [CLV_SECTION_TRACK] = {"TRAK", track_fields},
    [CLV_SECTION_LIGHT] = {"LITE", light_fields},
    [CLV_SECTION_CAMERA] = {"CAMR", camera_fields},
    [CLV_SECTION_LEVEL] = {"LEVL", level_fields},
    [CLV_SECTION_ENTITY] = {"enty", entity_fields},
    [CLV_SECTION_SETTINGS] = {"SETS", settings_fields},
    [CLV_SECTION_TREE] = {"TREE", tree_fields},
    [CLV_SECTION_CLIP] = {"CLIP", clip_fields},
    [CLV_SECTION_PLAYING] = {"PLAY", playing_fields},
    [CLV_SECTION_SKIN] = {"SKIN", skin_fields},
    [CLV_SECTION_VOLUMES] = {"volm", volumes_fields},
    [CLV_SECTION_CUTAWAY] = {"CUTA", cutaway_fields},
};

void clv_section_default(clv_section_kind kind, clv_section *section)
{
    memset(section, 0, sizeof *section);
    switch (kind) {
    case CLV_SECTION_LAYER:
        section->layer = clv_layer_default();
        break;
    case CLV_SECTION_MATERIAL:
        section->material = clv_material_default();
        break;
    case CLV_SECTION_NODE:
        section->node.def = clv_node_default();
        break;
    case CLV_SECTION_TRACK:
        section->track.def = clv_track_default();
        section->track.like = CLV_NONE;
        break;
    case CLV_SECTION_CLIP:
        section->clip.def = clv_clip_default();
        break;
    case CLV_SECTION_PLAYING:
        section->playing.playing.from = section->playing.playing.to = clv_playback_default();
        break;
    case CLV_SECTION_SKIN:
        section->skin.like = CLV_NONE;
        break;
    case CLV_SECTION_VOLUMES:
        section->volumes.like = CLV_NONE;
        break;
    case CLV_SECTION_CUTAWAY:
        section->cutaway = clv_cutaway_default();
        break;
    case CLV_SECTION_LIGHT:
        section->light = clv_light_default();
        break;
    case CLV_SECTION_CAMERA:
        section->camera = clv_camera_default();
        break;
    case CLV_SECTION_ENTITY:
        section->entity.level = section->entity.node = CLV_NONE;
        break;
    case CLV_SECTION_SETTINGS:
        section->settings.def = clv_settings_default();
        break;
    default:
        break;
    }
    for (const clv_field *field = clv_section_tables[kind].fields; field->tag; field++)
        if (field->type == CLV_FIELD_TEXT)
            *(const char **)((char *)section + field->offset) = "";
}

clv_section_kind clv_find_section(const char *tag)
{
    clv_section_kind kind = 0;
    while (kind < CLV_SECTION_KINDS &&
           memcmp(clv_section_tables[kind].tag, tag, CLV_TAG_BYTES) != 0)
        kind++;
    return kind;
}

const clv_field *clv_find_field(clv_section_kind kind, const char *tag)
{
    for (const clv_field *field = clv_section_tables[kind].fields; field->tag; field++)
        if (memcmp(field->tag, tag, CLV_TAG_BYTES) == 0)
            return field;
    return NULL;
}

bool clv_field_is_default(const clv_field *field, const clv_section *section,
                          const clv_section *defaults)
{
    const void *member = (const char *)section + field->offset;
    if (field->type == CLV_FIELD_ARRAY)
        return !((const clv_stored_array *)member)->count;
    if (field->type != CLV_FIELD_TEXT)
        return memcmp(member, (const char *)defaults + field->offset, field->size) == 0;
    const char *text = *(const char *const *)member;
    return !text || !text[0];
}

uint64_t clv_merged_mesh_fingerprint(const clv_merged_mesh *merged)
{
    const clv_geometry *geometry = &merged->geometry;
    XXH3_state_t state;
    XXH3_64bits_reset(&state);
    for (uint32_t i = 0; i < geometry->triangle_count;) {
        clv_vec3f corners[3 * TRIANGLES_A_BLOCK];
        size_t count = 0;
        for (; i < geometry->triangle_count && count < CLV_COUNT_OF(corners); i++)
            for (int k = 0; k < 3; k++)
                corners[count++] = geometry->positions[geometry->triangles[i].corners[k]];
        XXH3_64bits_update(&state, corners, count * sizeof *corners);
    }
    return XXH3_64bits_digest(&state);
}
