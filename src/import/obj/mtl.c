// The material libraries of an OBJ file.
#include "import/access.h"
#include "import/blender.h"
#include "import/obj/obj.h"
#include "import/text.h"

#include <stdio.h>

enum { MAX_BAD_LINES = 8 }; // That get a warning.

static float fraction(double value)
{
    return (float)clv_clamp(value, 0, 1);
}

// One number is a grey. Spectra and XYZ colours, which start with a word, are passed over.
static bool read_color(clv_load *load, clv_scanner *text, clv_color *color)
{
    clv_scanner ahead = *text;
    clv_word form = clv_scan_word(&ahead);
    if (clv_word_is(form, "spectral") || clv_word_is(form, "xyz"))
        return clv_load_warn(load, CLV_WARN_UNSUPPORTED_FEATURE,
                             "\"%.*s\" colours are not supported", CLV_QUOTE(form));
    double rgb[3];
    if (!clv_scan_numbers(text, rgb, 1))
        return false;
    rgb[1] = rgb[2] = rgb[0];
    if (clv_scan_more(text) && !clv_scan_numbers(text, rgb + 1, 2))
        return false;
    *color = (clv_color){fraction(rgb[0]), fraction(rgb[1]), fraction(rgb[2]), 1};
    return true;
}

static void read_up_to_three(clv_scanner *text, double *values)
{
    for (int i = 0; i < 3 && clv_scan_try_number(text, &values[i]); i++)
        continue;
}

static bool read_changes_range(clv_scanner *text)
{
    double base = 0, gain = 1;
    clv_scan_try_number(text, &base);
    clv_scan_try_number(text, &gain);
    return base != 0 || gain != 1;
}

static clv_mask channel_of(clv_word word)
{
    static const char *const letters[] = {"r", "g", "b", "m", "l"};
    for (size_t i = 0; i < CLV_COUNT_OF(letters); i++)
        if (clv_word_is(word, letters[i]))
            return (clv_mask)(CLV_MASK_RED + i);
    return CLV_MASK_OPACITY;
}

// False at the file's name, which may start with '-' too.
static bool read_option(clv_scanner *text, clv_mtl_map *map)
{
    static const char *const with_one_word[] = {"-blendu", "-blendv", "-boost",     "-cc",
                                                "-texres", "-type",   "-colorspace"};
    clv_scanner ahead = *text;
    clv_word option = clv_scan_word(&ahead);
    bool takes_a_word = false;
    for (size_t i = 0; i < CLV_COUNT_OF(with_one_word); i++)
        takes_a_word |= clv_word_is(option, with_one_word[i]);
    if (takes_a_word)
        clv_scan_word(&ahead);
    else if (clv_word_is(option, "-clamp"))
        map->clamp = clv_word_is(clv_scan_word(&ahead), "on");
    else if (clv_word_is(option, "-imfchan"))
        map->channel = channel_of(clv_scan_word(&ahead));
    else if (clv_word_is(option, "-bm"))
        clv_scan_try_number(&ahead, &map->bump_scale);
    else if (clv_word_is(option, "-s"))
        read_up_to_three(&ahead, map->scale);
    else if (clv_word_is(option, "-o"))
        read_up_to_three(&ahead, map->offset);
    else if (clv_word_is(option, "-mm"))
        map->changes_range = read_changes_range(&ahead);
    else if (clv_word_is(option, "-t"))
        read_up_to_three(&ahead, (double[3]){0});
    else
        return false;
    *text = ahead;
    return true;
}

// A file's name may be in quotes.
static void copy_name(clv_word word, clv_path *name)
{
    if (word.length > 1 && word.text[0] == '"' && word.text[word.length - 1] == '"')
        word = (clv_word){word.text + 1, word.length - 2};
    clv_word_copy(word, name->text, sizeof name->text);
}

// Finds a file that the one at `referrer` names.
static bool resolve(const clv_load *load, const char *referrer, clv_word word, clv_path *path)
{
    clv_path name;
    copy_name(word, &name);
    return clv_load_find(load, referrer, name.text, path);
}

bool clv_obj_note(clv_load *load, const char *referrer, clv_word word)
{
    clv_path name;
    copy_name(word, &name);
    return clv_load_note(load, referrer, name.text);
}

static bool is_beside(const char *path, const char *other)
{
    size_t length = (size_t)(clv_path_base(path) - path);
    return (size_t)(clv_path_base(other) - other) == length && memcmp(path, other, length) == 0;
}

static bool note_map(clv_load *load, const char *library, clv_word name)
{
    return clv_obj_note(load, library, name) &&
           (is_beside(library, load->path) || clv_obj_note(load, load->path, name));
}

static bool names_an_image(clv_word keyword)
{
    static const char *const others[] = {"bump", "decal", "disp", "norm", "refl"};
    for (size_t i = 0; i < CLV_COUNT_OF(others); i++)
        if (clv_word_is(keyword, others[i]))
            return true;
    return clv_starts_any_case(keyword.text, "map_");
}

// Notes the file of any statement that has one. Some programs put the options after the name.
static bool note_statement(clv_load *load, const char *library, clv_scanner text, clv_word keyword)
{
    if (!clv_word_is(keyword, "newmtl") && clv_scan_accept(&text, "spectral"))
        return note_map(load, library, clv_scan_word(&text));
    if (!names_an_image(keyword))
        return true;
    while (read_option(&text, &(clv_mtl_map){0}))
        continue;
    clv_word name = clv_scan_rest(&text);
    const char *option = memmem(name.text, name.length, " -", 2);
    return note_map(load, library, name) &&
           (!option ||
            note_map(load, library, (clv_word){name.text, (size_t)(option - name.text)}));
}

// Reads any options that follow a name, as some programs write them, and gives what is left of it.
static clv_word read_late_options(clv_scanner text, clv_word name, clv_mtl_map *map)
{
    const char *first = memmem(name.text, name.length, " -", 2);
    if (!first)
        return name;
    clv_mtl_map changed = *map;
    for (text.at = first; clv_scan_more(&text);)
        if (!read_option(&text, &changed))
            return name;
    *map = changed;
    while (clv_ends_word(first[-1]))
        first--;
    return (clv_word){name.text, (size_t)(first - name.text)};
}

static bool read_map(clv_load *load, const char *library, clv_scanner *text, clv_mtl_map *map)
{
    clv_free(load->context, map->path);
    *map = (clv_mtl_map){.scale = {1, 1, 1}, .bump_scale = 1};
    while (read_option(text, map))
        continue;
    clv_word name = clv_scan_rest(text);
    name = read_late_options(*text, name, map);
    if (!name.length)
        return true;
    clv_path path, beside_model;
    if (!resolve(load, library, name, &path) && resolve(load, load->path, name, &beside_model))
        path = beside_model;
    map->path = clv_string_copy(load->context, path.text);
    return map->path || clv_fail_memory(load->error);
}

static bool read_opacity(clv_scanner *text, double *value)
{
    clv_scan_accept(text, "-halo");
    return clv_scan_numbers(text, value, 1);
}

// The last two are Blender's own uses. CLV_MTL_MAPS for none.
static int map_of(clv_word keyword, bool is_from_blender)
{
    static const struct {
        const char *keyword;
        int map;
    } rows[] = {
        {"map_Kd", CLV_MTL_COLOR},     {"map_d", CLV_MTL_OPACITY},    {"map_Ke", CLV_MTL_EMISSIVE},
        {"map_Pr", CLV_MTL_ROUGHNESS}, {"map_Pm", CLV_MTL_METALLIC},  {"map_Ks", CLV_MTL_SPECULAR},
        {"norm", CLV_MTL_BUMP},        {"bump", CLV_MTL_BUMP},        {"map_bump", CLV_MTL_BUMP},
        {"map_Ns", CLV_MTL_ROUGHNESS}, {"map_refl", CLV_MTL_METALLIC}};
    for (size_t i = 0; i < CLV_COUNT_OF(rows) - (is_from_blender ? 0 : 2); i++)
        if (clv_word_is(keyword, rows[i].keyword))
            return rows[i].map;
    return CLV_MTL_MAPS;
}

static void read_finish(clv_word keyword, double number, clv_mtl *mtl)
{
    clv_material *def = &mtl->def;
    if (clv_word_is(keyword, "Ns"))
        def->roughness = mtl->is_from_blender
                             ? clv_blender_roughness(number, CLV_BLENDER_MTL_SHININESS)
                             : clv_roughness_of_shininess(number);
    else if (clv_word_is(keyword, "Pr"))
        mtl->roughness = number;
    else if (clv_word_is(keyword, "Pm"))
        mtl->metallic = number;
    else if (clv_word_is(keyword, "Ka"))
        mtl->ambient = number;
    else if (clv_word_is(keyword, "illum"))
        mtl->illumination = (int)clv_clamp(number, 0, 10);
    else if (clv_word_is(keyword, "Ks")) // A half is what a non-metal usually has.
        def->specular = fraction(2 * number);
    else if (clv_word_is(keyword, "Ni") && number > 1 && !mtl->is_from_blender)
        def->ior = (float)CLV_MIN(number, 10); // Many programs write 0 or 1 to say nothing.
    else if (clv_word_is(keyword, "Pc"))
        def->clearcoat = fraction(number);
    else if (clv_word_is(keyword, "Pcr"))
        def->clearcoat_roughness = fraction(number);
    else if (clv_word_is(keyword, "Ps")) {
        float level = clv_encode_channel(number);
        def->sheen_color = (clv_color){level, level, level, 1};
        def->sheen_roughness = 0.5F;
    } else if (clv_word_is(keyword, "aniso"))
        def->anisotropy = fraction(number);
    else if (clv_word_is(keyword, "anisor"))
        def->anisotropy_angle = 360 * fraction(number);
}

// An ambient map repeats the colour's, and so is passed over with no warning.
static bool read_property(clv_load *load, const char *library, clv_scanner *text, clv_word keyword,
                          clv_mtl *mtl)
{
    static const char *const unread[] = {"map_Ns", "map_refl", "refl",  "decal",
                                         "disp",   "map_Ps",   "map_Tr"};
    int map = map_of(keyword, mtl->is_from_blender);
    if (map < CLV_MTL_MAPS)
        return read_map(load, library, text, &mtl->maps[map]);
    for (size_t i = 0; i < CLV_COUNT_OF(unread); i++)
        if (clv_word_is(keyword, unread[i]))
            mtl->unread_map = unread[i];
    if (clv_word_is(keyword, "Kd"))
        return read_color(load, text, &mtl->def.color);
    if (clv_word_is(keyword, "Ke"))
        return read_color(load, text, &mtl->def.emissive);
    if (clv_word_is(keyword, "d"))
        return read_opacity(text, &mtl->opacity);
    if (clv_word_is(keyword, "Tr"))
        return read_opacity(text, &mtl->transparency);
    double number;
    if (clv_scan_try_number(text, &number) && isfinite(number))
        read_finish(keyword, number, mtl);
    return true;
}

static bool start_material(clv_load *load, clv_word word, clv_mtl_set *set)
{
    clv_mtl mtl = {clv_material_default(), .opacity = NAN, .transparency = NAN, .roughness = NAN,
                   .metallic = NAN,        .ambient = NAN, .id = CLV_NONE};
    char *name = clv_word_string(load->context, word);
    mtl.def.name = name ? clv_index_add(load->context, &set->names, name, 0) : NULL;
    clv_free(load->context, name);
    return (mtl.def.name && clv_array_push(load->context, &set->materials, mtl)) ||
           clv_fail_memory(load->error);
}

// Turns the error of a line into a warning. Finding a line's number takes a pass over the file, so
// after a few the scanner counts from the line itself, and nobody is told.
static bool forgive_line(clv_load *load, const char *library, clv_scanner *text, clv_mtl_set *set)
{
    if (load->error->code != CLV_ERROR_FORMAT)
        return false;
    if (++set->bad_lines <= MAX_BAD_LINES)
        return clv_load_warn(load, CLV_WARN_BAD_VALUE, "%s: %s", library, load->error->message);
    text->start = text->at;
    return true;
}

static bool parse(clv_load *load, const char *library, clv_bytes file, clv_mtl_set *set)
{
    clv_scanner text;
    // Zero bytes count as spaces, so they cost no more than their own lines.
    if (!clv_scan_text(file, &text, load->error)) {
        if (!clv_check_encoding(file.bytes, file.size, load->error) ||
            !forgive_line(load, library, &text, set))
            return false;
        text = clv_scan_header(file, load->error);
    }
    bool is_from_blender = *text.at == '#' && clv_is_blender(text.at + strspn(text.at, "# \t"));
    clv_mtl *current = NULL;
    for (; clv_scan_onward(&text); clv_scan_skip_line(&text)) {
        clv_word keyword = clv_scan_word(&text);
        if (!note_statement(load, library, text, keyword))
            return false;
        if (clv_word_is(keyword, "newmtl")) {
            if (!start_material(load, clv_scan_rest(&text), set))
                return false;
            current = &set->materials.items[set->materials.count - 1];
            current->is_from_blender = is_from_blender;
        } else if (current && !read_property(load, library, &text, keyword, current) &&
                   !forgive_line(load, library, &text, set)) {
            return false;
        }
    }
    return true;
}

static bool read_library(clv_load *load, clv_word name, const char *path, clv_mtl_set *set)
{
    if (!clv_obj_note(load, load->path, name))
        return false;
    clv_path identity;
    clv_access_identify(load->access, path, &identity);
    if (clv_index_find(&set->files, identity.text) != CLV_NONE)
        return true;
    if (!clv_index_add(load->context, &set->files, identity.text, 0))
        return clv_fail_memory(load->error);
    clv_bytes file;
    if (!clv_load_read(load, path, &file)) {
        set->lacks_a_file = true;
        return load->error->code != CLV_ERROR_MEMORY &&
               clv_load_warn(load, CLV_WARN_MISSING_MATERIAL, "material library %s: %s", path,
                             load->error->message);
    }
    bool ok = parse(load, path, file, set);
    clv_free(load->context, file.bytes);
    if (!ok)
        clv_error_prefix(load->error, "%s", path);
    return ok;
}

// Spaces may part several names or lie within one, so a name ends where a word ends in ".mtl".
bool clv_mtl_read(clv_load *load, clv_word names, clv_mtl_set *set)
{
    clv_path path;
    if (resolve(load, load->path, names, &path))
        return read_library(load, names, path.text, set);
    const char *start = names.text, *end = names.text + names.length;
    for (const char *at = start; start < end; at++) {
        bool ends_name = at == end || (clv_ends_word(*at) && at - start > 4 &&
                                       clv_word_is((clv_word){at - 4, 4}, ".mtl"));
        if (!ends_name) {
            start += at == start && clv_ends_word(*at);
            continue;
        }
        clv_word name = {start, (size_t)(at - start)};
        resolve(load, load->path, name, &path);
        if (!read_library(load, name, path.text, set))
            return false;
        start = at + (at < end);
    }
    return true;
}

bool clv_mtl_read_namesake(clv_load *load, clv_mtl_set *set)
{
    const char *base = clv_path_base(load->path);
    clv_path name, path;
    snprintf(name.text, sizeof name.text, "%.*smtl",
             (int)(strlen(base) - strlen(clv_path_extension(base))), base);
    clv_word word = {name.text, strlen(name.text)};
    return !resolve(load, load->path, word, &path) || read_library(load, word, path.text, set);
}

// `Tr` should be 1 - `d`, but some programs write it equal to `d`.
static bool settle_opacity(clv_load *load, clv_mtl *mtl)
{
    bool has_d = !isnan(mtl->opacity), has_tr = !isnan(mtl->transparency);
    double opacity = has_d ? mtl->opacity : has_tr ? 1 - mtl->transparency : 1;
    bool vanishes = !has_d && opacity <= 0;
    mtl->def.color.a = vanishes ? 1 : fraction(opacity);
    if (vanishes)
        return clv_load_warn(load, CLV_WARN_ZERO_OPACITY,
                             "material \"%s\": took \"Tr 1\" as opaque; \"d 0\" would hide it",
                             mtl->def.name);
    bool disagree = fabs(mtl->opacity + mtl->transparency - 1) > 0.01 &&
                    fabs(mtl->opacity - mtl->transparency) > 0.01;
    return !disagree ||
           clv_load_warn(load, CLV_WARN_BAD_VALUE,
                         "material \"%s\": d and Tr disagree, and d is used", mtl->def.name);
}

static bool is_black(clv_color color)
{
    return color.r == 0 && color.g == 0 && color.b == 0;
}

static void set_wrap(const clv_mtl_map *map, clv_sampler *sampler)
{
    sampler->wrap_u = sampler->wrap_v = map->clamp ? CLV_WRAP_CLAMP : CLV_WRAP_REPEAT;
}

// From the coordinates that the main map has placed. v runs the other way than in the file.
static void place_detail(const clv_mtl_map *held, const clv_mtl_map *wanted, clv_texture_ref *ref)
{
    set_wrap(wanted, &ref->sampler);
    for (int axis = 0; axis < 2; axis++) {
        double scale = held->path ? held->scale[axis] : 1,
               offset = held->path ? held->offset[axis] : 0;
        double ratio = wanted->scale[axis] / scale;
        double shift = axis ? 1 - (1 - offset) * ratio - wanted->offset[1]
                            : wanted->offset[0] - offset * ratio;
        if (fabs(ratio) < 1e30 && fabs(shift) < 1e30) {
            ref->transform[axis][axis] = (float)ratio;
            ref->transform[axis][2] = (float)shift;
        }
    }
}

// A map with no number beside it stands alone. So does any of Blender's, which writes its metalness
// as `Ka`, under an illumination model with reflections.
static void settle_finish(clv_mtl *mtl)
{
    clv_material *def = &mtl->def;
    bool mirrors = mtl->is_from_blender && (mtl->illumination == 3 || mtl->illumination == 6);
    if (mirrors && isnan(mtl->metallic))
        mtl->metallic = mtl->ambient;
    if (mtl->maps[CLV_MTL_ROUGHNESS].path && (mtl->is_from_blender || isnan(mtl->roughness)))
        mtl->roughness = 1;
    if (mtl->maps[CLV_MTL_METALLIC].path && (mtl->is_from_blender || isnan(mtl->metallic)))
        mtl->metallic = 1;
    def->roughness = isnan(mtl->roughness) ? def->roughness : fraction(mtl->roughness);
    def->metallic = isnan(mtl->metallic) ? 0 : fraction(mtl->metallic);
    if (mtl->maps[CLV_MTL_SPECULAR].path)
        def->specular = 1;
    if (mtl->maps[CLV_MTL_BUMP].path)
        def->normal_scale = (float)clv_clamp(mtl->maps[CLV_MTL_BUMP].bump_scale, -1e6, 1e6);
}

static bool add_details(clv_load *load, clv_mtl_set *set, clv_mtl *mtl)
{
    static const clv_slot slots[CLV_MTL_MAPS] = {[CLV_MTL_ROUGHNESS] = CLV_SLOT_ROUGHNESS,
                                                 [CLV_MTL_METALLIC] = CLV_SLOT_METALLIC,
                                                 [CLV_MTL_SPECULAR] = CLV_SLOT_SPECULAR_COLOR,
                                                 [CLV_MTL_BUMP] = CLV_SLOT_NORMAL};
    for (int map = CLV_MTL_ROUGHNESS; map < CLV_MTL_MAPS; map++) {
        const clv_mtl_map *own = &mtl->maps[map];
        if (!own->path)
            continue;
        place_detail(clv_mtl_main_map(mtl), own, clv_material_texture_ref(&mtl->def, slots[map]));
        clv_texture_request request = {.colors.name = own->path};
        if (map == CLV_MTL_BUMP)
            request = (clv_texture_request){.mask.name = own->path, .mask_use = CLV_MASK_BUMP};
        if (!clv_texture_batch_add(load, &set->textures, &request, mtl->id, slots[map]))
            return false;
    }
    return clv_material_set(load->scene, mtl->id, &mtl->def, load->error) &&
           (!mtl->unread_map || clv_load_warn(load, CLV_WARN_UNSUPPORTED_FEATURE,
                                              "\"%s\" pictures are not drawn", mtl->unread_map));
}

static bool add_material(clv_load *load, clv_mtl_set *set, clv_mtl *mtl)
{
    const clv_color white = {1, 1, 1, 1};
    clv_material *def = &mtl->def;
    clv_mtl_map *maps = mtl->maps;
    if (mtl->is_from_blender) {
        def->color = clv_blender_color(def->color);
        def->emissive = clv_blender_color(def->emissive);
    }
    // Other programs that let a map replace its colour write that colour as black, or not at all.
    if (maps[CLV_MTL_COLOR].path && (mtl->is_from_blender || is_black(def->color)))
        def->color = white;
    if (maps[CLV_MTL_EMISSIVE].path && (mtl->is_from_blender || is_black(def->emissive)))
        def->emissive = white;
    set_wrap(clv_mtl_main_map(mtl), &def->texture);
    set_wrap(&maps[CLV_MTL_EMISSIVE], &def->emissive_texture);
    def->emissive_texture.uv_set = maps[CLV_MTL_EMISSIVE].path != NULL;
    settle_finish(mtl);
    if (!settle_opacity(load, mtl) ||
        ((maps[CLV_MTL_COLOR].changes_range || maps[CLV_MTL_OPACITY].changes_range) &&
         !clv_load_warn(load, CLV_WARN_UNSUPPORTED_FEATURE, "material \"%s\": -mm is ignored",
                        def->name)))
        return false;
    mtl->id = clv_material_add(load->scene, def, load->error);
    clv_texture_request surface = {.colors.name = maps[CLV_MTL_COLOR].path,
                                   .mask.name = maps[CLV_MTL_OPACITY].path,
                                   .mask_use = maps[CLV_MTL_OPACITY].channel};
    clv_texture_request glow = {.colors.name = maps[CLV_MTL_EMISSIVE].path};
    return mtl->id != CLV_NONE &&
           clv_texture_batch_add(load, &set->textures, &surface, mtl->id, CLV_SLOT_COLOR) &&
           clv_texture_batch_add(load, &set->textures, &glow, mtl->id, CLV_SLOT_EMISSIVE) &&
           add_details(load, set, mtl);
}

bool clv_mtl_use(clv_load *load, clv_mtl_set *set, clv_word word, const clv_mtl **material)
{
    *material = NULL;
    if (!word.length || clv_word_is(word, "(null)")) // As Blender writes for none.
        return true;
    char *name = clv_word_string(load->context, word);
    if (!name)
        return clv_fail_memory(load->error);
    uint32_t index = clv_index_find(&set->names, name);
    clv_free(load->context, name);
    if (index == CLV_NONE)
        return set->lacks_a_file || // Which has had its warning.
               clv_load_warn(load, CLV_WARN_MISSING_MATERIAL, "material \"%.*s\" is not defined",
                             CLV_QUOTE(word));
    clv_mtl *mtl = &set->materials.items[index];
    *material = mtl;
    return mtl->id != CLV_NONE || add_material(load, set, mtl);
}

void clv_mtl_free(clv_context *context, clv_mtl_set *set)
{
    for (size_t i = 0; i < set->materials.count; i++)
        for (int map = 0; map < CLV_MTL_MAPS; map++)
            clv_free(context, set->materials.items[i].maps[map].path);
    clv_array_free(context, &set->materials);
    clv_index_free(context, &set->names);
    clv_index_free(context, &set->files);
    clv_texture_batch_free(context, &set->textures);
}
