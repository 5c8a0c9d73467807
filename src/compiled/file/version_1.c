// Files of version 1, which cleave 0.1.0 wrote. Their sections have the same fields as today's, but
// all of them, in a fixed order and with no tags. So nothing is ever added here.
#include "compiled/file/version_1.h"

#include "compiled/file/sections.h"

#include <assert.h>

// Takes the fields that have these tags today.
static bool take(clv_file_cursor *in, clv_section_kind kind, clv_section *section, const char *tags)
{
    for (;; tags += CLV_TAG_BYTES + 1) {
        const clv_field *field = clv_find_field(kind, tags);
        assert(field);
        if (!clv_take_field(in, field, section))
            return false;
        if (!tags[CLV_TAG_BYTES])
            return true;
    }
}

static bool take_texture(clv_file_cursor *in, clv_section *section)
{
    const int32_t *size = section->texture.size;
    return take(in, CLV_SECTION_TEXTURE, section, "name size") &&
           clv_take_array(in, (size_t)(uint32_t)size[0] * (uint32_t)size[1], 4,
                          &section->texture.texels);
}

static bool take_mesh(clv_file_cursor *in, clv_section *section)
{
    static const clv_attribute optional[] = {CLV_UVS, CLV_SECOND_UVS, CLV_COLORS};
    clv_stored_mesh *mesh = &section->mesh;
    clv_stored_array *attributes = mesh->attributes;
    uint32_t vertices, primitives, present;
    if (!take(in, CLV_SECTION_MESH, section, "name topo orig") || !clv_take(in, &vertices, 4) ||
        !clv_take(in, &primitives, 4) || !take(in, CLV_SECTION_MESH, section, "junc") ||
        !clv_take(in, &present, 4) || !clv_take_array(in, vertices, 12, &attributes[CLV_POSITIONS]))
        return false;
    for (size_t i = 0; i < CLV_COUNT_OF(optional); i++)
        if (present >> i & 1 && !clv_take_array(in, vertices, clv_attribute_size(optional[i]),
                                                &attributes[optional[i]]))
            return false;
    if (mesh->topology != CLV_POLYGONS)
        return clv_take_array(in, primitives * clv_corners_a_primitive(mesh->topology), 4,
                              &mesh->corners);
    return clv_take_array(in, vertices, 12, &attributes[CLV_NORMALS]) &&
           clv_take_array(in, primitives, 12, &mesh->triangles) &&
           clv_take_array(in, primitives, 1, &mesh->input_edges);
}

static bool read_track(clv_file_reader *reader, clv_file_cursor *in)
{
    clv_section section;
    clv_section_default(CLV_SECTION_TRACK, &section);
    clv_stored_track *track = &section.track;
    track->node = (uint32_t)reader->ids[CLV_NODES].count - 1;
    return take(in, CLV_SECTION_TRACK, &section, "chan intp") &&
           clv_take(in, &track->def.key_count, 4) &&
           clv_take_array(in, track->def.key_count, 8, &track->times) &&
           clv_take_array(in, clv_track_value_count(&track->def), 8, &track->values) &&
           clv_add_section(reader, CLV_SECTION_TRACK, &section);
}

// A node's section also holds its tracks.
static bool read_node(clv_file_reader *reader, clv_file_cursor *in, clv_section *section)
{
    uint32_t tracks = 0;
    bool ok = take(in, CLV_SECTION_NODE, section,
                   "prnt name xfrm mesh matl lyrs bckt ordr wdth sprt "
                   "visi cntr feye scrn grup nsrt file pass") &&
              clv_take(in, &tracks, 4);
    section->node.is_animated = tracks > 0;
    ok = ok && clv_add_section(reader, CLV_SECTION_NODE, section);
    for (uint32_t i = 0; ok && i < tracks; i++)
        ok = read_track(reader, in);
    return ok;
}

static bool take_level(clv_file_cursor *in, clv_section *section)
{
    uint32_t counts[2];
    return take(in, CLV_SECTION_LEVEL, section, "lmap wdth hght skyl bnce dirt scal gama") &&
           clv_take(in, counts, sizeof counts) &&
           clv_take_array(in, counts[0], 64, &section->level.lights) &&
           clv_take_array(in, counts[1], 28, &section->level.surfaces);
}

static bool take_tree(clv_file_cursor *in, clv_stored_tree *tree)
{
    uint32_t parts, counts[4];
    if (!clv_take(in, &parts, 4) || !clv_take_array(in, parts, 4 + 96, &tree->meshes))
        return false;
    tree->placements = tree->meshes; // Each follows its mesh's id.
    tree->placements.items = (const char *)tree->meshes.items + 4;
    tree->has_one_tolerance = true;
    return clv_take(in, &tree->fingerprint, 8) && clv_take(in, counts, sizeof counts) &&
           clv_take_array(in, counts[0], 16, &tree->nodes) &&
           clv_take_array(in, counts[1], 16, &tree->planes) &&
           clv_take_array(in, counts[2], 8, &tree->fragments) &&
           clv_take_array(in, counts[3], 4, &tree->cuts);
}

static bool take_section(clv_file_cursor *in, clv_section_kind kind, clv_section *section)
{
    switch (kind) {
    case CLV_SECTION_LAYER:
        return take(in, kind, section, "name oord osrt tord tsrt");
    case CLV_SECTION_TEXTURE:
        return take_texture(in, section);
    case CLV_SECTION_MATERIAL:
        return take(in, kind, section,
                    "name colr emis ctex etex ltex alph cuto blnd rghn back zwri ztst dsid unlt");
    case CLV_SECTION_MESH:
        return take_mesh(in, section);
    case CLV_SECTION_LIGHT:
        return take(in, kind, section,
                    "name type node posn dirn lyrs colr ints rnge angl iang isqr");
    case CLV_SECTION_CAMERA:
        return take(in, kind, section,
                    "name eyep targ upax fovy orth near vprt lyrs texr texw texh "
                    "node prio bgnd hasb stby");
    case CLV_SECTION_LEVEL:
        return take_level(in, section);
    case CLV_SECTION_SETTINGS:
        return take(in, kind, section, "upax bgnd camr usec levl brsh");
    case CLV_SECTION_TREE:
        return take_tree(in, &section->tree);
    default:
        return clv_fail_file(in, "version 1 has no such section");
    }
}

bool clv_read_version_1(clv_file_reader *reader, clv_file_cursor *in, clv_section_kind kind,
                        clv_section *section)
{
    if (kind == CLV_SECTION_NODE)
        return read_node(reader, in, section);
    return take_section(in, kind, section) && clv_add_section(reader, kind, section);
}
