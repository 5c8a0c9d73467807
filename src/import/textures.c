#include "import/textures.h"

#include "base/image.h"
#include "base/pool.h"
#include "base/sort.h"
#include "import/access.h"
#include "import/cache.h"
#include "import/image/decode.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "RGBA bytes are decoded into texels");

enum { COLORS, MASK, PICTURES };

// Of files that wait in memory between being measured and decoded. The rest are read twice.
enum { MOST_KEPT_BYTES = 64 << 20 };

typedef struct clv_texture_job {
    clv_texture_request request; // It owns the names.
    uint32_t entry;              // In the cache's textures.
    bool is_own_mask;            // The two pictures are one.
    int width, height;           // Going by the headers.
    clv_bytes files[PICTURES];   // Empty unless they are kept.
    clv_texture *texture;
    clv_error faults[PICTURES];
} clv_texture_job;

typedef struct clv_texture_use {
    uint32_t entry;
    clv_material_id material;
    clv_slot slot;
} clv_texture_use;

// Making one texture, on any thread --------------------------------------------------------------

static bool copy_bare_pixels(clv_context *context, const clv_image_source *picture,
                             clv_decode_goal goal, clv_image *image, clv_error *error)
{
    if (!clv_decode_start(context, picture->width, picture->height, goal, image, error))
        return false;
    if (image->pixels)
        memcpy(image->pixels, picture->bytes, (size_t)image->pitch * (size_t)image->height);
    image->channels = CLV_BGRA;
    return true;
}

// False if the job has no such picture, or a fault in it, now or before.
static bool decode(const clv_load *load, clv_texture_job *job, int which, clv_decode_goal goal,
                   clv_image *image)
{
    const clv_image_source *picture = which == COLORS ? &job->request.colors : &job->request.mask;
    clv_error *error = &job->faults[which];
    clv_bytes *file = &job->files[which];
    clv_context *context = load->context;
    if (!picture->name || error->code != CLV_OK)
        return false;
    if (picture->width)
        return copy_bare_pixels(context, picture, goal, image, error);
    if (picture->bytes)
        return clv_decode_image(context, picture->bytes, picture->size, goal, image, error);
    return (file->bytes || clv_access_read(context, load->access, picture->name, file, error)) &&
           clv_decode_image(context, (const uint8_t *)file->bytes, file->size, goal, image, error);
}

static void drop_files(clv_context *context, clv_texture_job *job, size_t most_bytes)
{
    for (int which = 0; which < PICTURES; which++)
        if (job->files[which].size > most_bytes) {
            clv_free(context, job->files[which].bytes);
            job->files[which] = (clv_bytes){0};
        }
}

static bool has_alpha(const clv_image *image)
{
    uint32_t common_bits = UINT32_MAX;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            common_bits &= clv_image_rgba(image, x, y);
    return common_bits >> 24 != 255;
}

// The texel of `image` that lies under pixel (x, y) of `whole`.
static uint32_t stretched(const clv_image *image, const clv_image *whole, int x, int y)
{
    if (!image->pixels)
        return UINT32_MAX;
    if (image->width == whole->width && image->height == whole->height)
        return clv_image_rgba(image, x, y);
    return clv_image_rgba(image, (2 * x + 1) * image->width / (2 * whole->width),
                          (2 * y + 1) * image->height / (2 * whole->height));
}

static uint32_t masked(const clv_texture_request *request, uint32_t color, uint32_t mask,
                       bool mask_has_alpha)
{
    uint32_t red = mask & 255, green = mask >> 8 & 255, blue = mask >> 16 & 255;
    clv_mask use = request->mask_use;
    if (use == CLV_MASK_BUMP)
        return mask | 0xFF000000;
    if (use == CLV_MASK_GLOSSINESS) {
        uint32_t roughness = (uint32_t)(255.5 - (double)request->glossiness * (mask >> 24));
        return clv_pack_rgba(roughness, roughness, roughness, 255);
    }
    if (use == CLV_MASK_OPACITY)
        use = mask_has_alpha ? CLV_MASK_ALPHA : CLV_MASK_BRIGHTNESS;
    uint32_t alpha = use == CLV_MASK_BRIGHTNESS ? (red + green + blue + 1) / 3
                                                : mask >> 8 * (use - CLV_MASK_RED) & 255;
    return (color & 0xFFFFFF) | alpha << 24;
}

static bool is_grey(const clv_image *image)
{
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            uint32_t color = clv_image_rgba(image, x, y);
            if (abs((int)(color & 255) - (int)(color >> 16 & 255)) > 16)
                return false;
        }
    return true;
}

// From black to white is a rise of a 256th of the picture's width. It repeats.
static uint32_t normal_of_heights(const clv_image *heights, int x, int y)
{
    int width = heights->width, height = heights->height;
    double per_step = width / (256.0 * 2 * 255);
    double left = clv_image_rgba(heights, (x + width - 1) % width, y) & 255,
           right = clv_image_rgba(heights, (x + 1) % width, y) & 255;
    double above = clv_image_rgba(heights, x, (y + height - 1) % height) & 255,
           below = clv_image_rgba(heights, x, (y + 1) % height) & 255;
    clv_vec3 normal =
        clv_normalize((clv_vec3){(left - right) * per_step, (below - above) * per_step, 1});
    return clv_pack_rgba((uint32_t)(normal.x * 127.49 + 128), (uint32_t)(normal.y * 127.49 + 128),
                         (uint32_t)(normal.z * 127.49 + 128), 255);
}

static void make_masked(clv_context *context, clv_texture_job *job, const clv_image *colors,
                        const clv_image *mask)
{
    clv_image whole;
    if (!clv_image_allocate(context, CLV_MAX(colors->width, mask->width),
                            CLV_MAX(colors->height, mask->height), &whole, &job->faults[MASK]))
        return;
    bool mask_has_alpha = job->request.mask_use == CLV_MASK_OPACITY && has_alpha(mask);
    bool is_heights = job->request.mask_use == CLV_MASK_BUMP && is_grey(mask);
    for (int y = 0; y < whole.height; y++)
        for (int x = 0; x < whole.width; x++) {
            uint8_t *pixel = clv_image_pixel(&whole, x, y);
            uint32_t color = is_heights ? normal_of_heights(mask, x, y)
                                        : masked(&job->request, stretched(colors, &whole, x, y),
                                                 stretched(mask, &whole, x, y), mask_has_alpha);
            for (int channel = 0; channel < 4; channel++)
                pixel[channel] = (uint8_t)(color >> 8 * channel);
        }
    job->texture = clv_texture_create(context, &whole, &job->faults[MASK]);
    clv_image_free(context, &whole);
}

typedef struct texture_jobs {
    const clv_load *load;
    const clv_texture_batch *batch;
    const uint64_t *order; // clv_keyed() pairs, whose values are jobs.
} texture_jobs;

static void measure_job(void *data, size_t index, int worker)
{
    (void)worker;
    const texture_jobs *all = data;
    clv_texture_job *job = &all->batch->jobs.items[index];
    for (int which = 0; which < PICTURES; which++) {
        clv_image image = {0};
        if (decode(all->load, job, which, CLV_DECODE_SIZE, &image)) {
            job->width = CLV_MAX(job->width, image.width);
            job->height = CLV_MAX(job->height, image.height);
        }
    }
    drop_files(all->load->context, job, MOST_KEPT_BYTES / all->batch->jobs.count);
}

// The usual case: one picture, which is decoded straight into the texture's first level.
static void make_in_place(const clv_load *load, clv_texture_job *job)
{
    clv_texture *texture =
        clv_texture_allocate(load->context, job->width, job->height, &job->faults[COLORS]);
    if (!texture)
        return;
    clv_image level = {(uint8_t *)texture->texels, job->width, job->height,
                       (ptrdiff_t)job->width * 4, CLV_RGBA};
    if (!decode(load, job, COLORS, CLV_DECODE_IN_PLACE, &level)) {
        clv_release(texture);
        return;
    }
    clv_texture_make_mipmaps(texture);
    job->texture = texture;
}

static void make_from_copies(const clv_load *load, clv_texture_job *job)
{
    clv_context *context = load->context;
    clv_image colors = {0}, mask = {0};
    if (!decode(load, job, COLORS, CLV_DECODE_PIXELS, &colors))
        clv_image_free(context, &colors);
    if (job->is_own_mask || !decode(load, job, MASK, CLV_DECODE_PIXELS, &mask))
        clv_image_free(context, &mask);
    if (mask.pixels || (job->is_own_mask && colors.pixels))
        make_masked(context, job, &colors, job->is_own_mask ? &colors : &mask);
    else if (colors.pixels)
        job->texture = clv_texture_create(context, &colors, &job->faults[COLORS]);
    clv_image_free(context, &colors);
    clv_image_free(context, &mask);
}

static void run_job(void *data, size_t index, int worker)
{
    (void)worker;
    const texture_jobs *all = data;
    clv_texture_job *job = &all->batch->jobs.items[(uint32_t)all->order[index]];
    if (job->request.mask.name || job->request.colors.width)
        make_from_copies(all->load, job);
    else if (job->faults[COLORS].code == CLV_OK)
        make_in_place(all->load, job);
    drop_files(all->load->context, job, 0);
}

// The slowest go first, so that no thread is left with one at the end. Time goes mostly by the
// bytes that must be unpacked.
static bool run_jobs(clv_load *load, const clv_texture_batch *batch)
{
    size_t count = batch->jobs.count;
    uint64_t *order = clv_alloc(load->context, count, 2 * sizeof *order);
    if (!order)
        return clv_fail_memory(load->error);
    for (uint32_t i = 0; i < count; i++) {
        const clv_texture_job *job = &batch->jobs.items[i];
        size_t cost = job->request.colors.size + job->files[COLORS].size +
                      (size_t)job->width * (size_t)job->height / 4;
        order[i] = clv_keyed(~(uint32_t)CLV_MIN(cost, UINT32_MAX), i);
    }
    clv_sort_keyed(order, order + count, count);
    clv_parallel_for(load->context, count, run_job, &(texture_jobs){load, batch, order});
    clv_free(load->context, order);
    return true;
}

// The budget -------------------------------------------------------------------------------------

bool clv_check_texels(const clv_scene *scene, clv_texel_tally *tally, uint64_t more,
                      clv_error *error)
{
    for (; tally->textures < scene->textures.count; tally->textures++) {
        const clv_texture *texture = scene->textures.items[tally->textures].object;
        if (texture)
            tally->texels +=
                (uint64_t)texture->levels[0].width * (uint64_t)texture->levels[0].height;
    }
    return !more || tally->texels + more <= CLV_MAX_TEXELS ||
           clv_fail(error, CLV_ERROR_LIMIT,
                    "the textures have %" PRIu64 " texels, which is past the limit of %d",
                    tally->texels + more, CLV_MAX_TEXELS);
}

// The batch --------------------------------------------------------------------------------------

static bool keep_picture(clv_load *load, const clv_image_source *picture, clv_image_source *kept)
{
    if (!picture->name)
        return true;
    *kept = *picture;
    kept->name = clv_string_copy(load->context, picture->name);
    return kept->name || clv_fail_memory(load->error);
}

// A picture within an input is known by where it lies in memory, while that input is being read.
static bool identify(clv_load *load, const clv_image_source *picture, clv_path *identity)
{
    *identity->text = 0;
    if (!picture->name)
        return true;
    if (picture->bytes) {
        snprintf(identity->text, sizeof identity->text, "@%" PRIu32 " %p %zu %d %d", load->node,
                 picture->bytes, picture->size, picture->width, picture->height);
        return true;
    }
    clv_access_identify(load->access, picture->name, identity);
    return clv_scene_note_file(load->scene, picture->name, load->error);
}

// Finds the request in the cache, or adds it there with a job that will make it.
static bool find_entry(clv_load *load, clv_texture_batch *batch, const clv_texture_request *request,
                       uint32_t *entry)
{
    clv_path colors, mask;
    if (!identify(load, &request->colors, &colors) || !identify(load, &request->mask, &mask))
        return false;
    char key[2 * sizeof(clv_path) + 64];
    snprintf(key, sizeof key, "%s\n%s\n%d %a", colors.text, mask.text, request->mask_use,
             request->glossiness);
    clv_index *textures = &load->cache->textures;
    *entry = clv_index_find(textures, key);
    if (*entry != CLV_NONE)
        return true;
    *entry = (uint32_t)textures->ids.count;
    clv_texture_job job = {
        .request = {.mask_use = request->mask_use, .glossiness = request->glossiness},
        .entry = *entry,
        .is_own_mask = strcmp(colors.text, mask.text) == 0};
    if (!clv_index_add(load->context, textures, key, CLV_NONE) ||
        !clv_array_push(load->context, &batch->jobs, job))
        return clv_fail_memory(load->error);
    clv_texture_request *kept = &batch->jobs.items[batch->jobs.count - 1].request;
    return keep_picture(load, &request->colors, &kept->colors) &&
           keep_picture(load, &request->mask, &kept->mask);
}

bool clv_texture_batch_add(clv_load *load, clv_texture_batch *batch,
                           const clv_texture_request *request, clv_material_id material,
                           clv_slot slot)
{
    if (!request->colors.name && !request->mask.name)
        return true;
    clv_texture_use use = {.material = material, .slot = slot};
    return find_entry(load, batch, request, &use.entry) &&
           (clv_array_push(load->context, &batch->uses, use) || clv_fail_memory(load->error));
}

static bool check_not_fatal(clv_load *load, const char *name, const clv_error *fault)
{
    return (fault->code != CLV_ERROR_MEMORY && fault->code != CLV_ERROR_LIMIT) ||
           clv_fail(load->error, fault->code, "texture %s: %s", name, fault->message);
}

static bool report(clv_load *load, const char *name, const clv_error *fault)
{
    return fault->code == CLV_OK ||
           (check_not_fatal(load, name, fault) &&
            clv_load_warn(
                load, fault->code == CLV_ERROR_IO ? CLV_WARN_MISSING_TEXTURE : CLV_WARN_BAD_TEXTURE,
                "texture %s: %s", name, fault->message));
}

// A few bytes can unpack to a large picture, so the limits are checked before any is decoded.
static bool check_sizes(clv_load *load, clv_texture_batch *batch)
{
    clv_parallel_for(load->context, batch->jobs.count, measure_job,
                     &(texture_jobs){load, batch, NULL});
    uint64_t texels = 0;
    for (size_t i = 0; i < batch->jobs.count; i++) {
        const clv_texture_job *job = &batch->jobs.items[i];
        if (!check_not_fatal(load, job->request.colors.name, &job->faults[COLORS]) ||
            !check_not_fatal(load, job->request.mask.name, &job->faults[MASK]))
            return false;
        texels += (uint64_t)job->width * (uint64_t)job->height;
    }
    return clv_check_texels(load->scene, &load->cache->tally, texels, load->error);
}

static bool add_texture(clv_load *load, const clv_texture_job *job)
{
    const char *colors = job->request.colors.name, *mask = job->request.mask.name;
    if (!report(load, colors, &job->faults[COLORS]) || !report(load, mask, &job->faults[MASK]))
        return false;
    if (!job->texture)
        return true;
    // Without its folder, so that a compiled file does not depend on where it was built.
    const char *name = clv_path_base(colors ? colors : mask);
    clv_texture_id id = clv_scene_adopt_texture(load->scene, name, job->texture, load->error);
    load->cache->textures.ids.items[job->entry] = id;
    return id != CLV_NONE;
}

static bool use_texture(clv_load *load, clv_texture_use use)
{
    clv_texture_id texture = load->cache->textures.ids.items[use.entry];
    clv_material material = clv_material_default();
    clv_material_get(load->scene, use.material, &material);
    clv_material_sampler(&material, use.slot)->texture = texture;
    if (use.slot == CLV_SLOT_EMISSIVE && texture == CLV_NONE)
        material.emissive = (clv_color){0}; // Or else the whole surface would glow.
    if (use.slot == CLV_SLOT_METALLIC && texture == CLV_NONE)
        material.metallic = 0; // Most of such a surface is usually not metal.
    return clv_material_set(load->scene, use.material, &material, load->error);
}

bool clv_texture_batch_finish(clv_load *load, clv_texture_batch *batch)
{
    if (!check_sizes(load, batch) || !run_jobs(load, batch))
        return false;
    for (size_t i = 0; i < batch->jobs.count; i++)
        if (!add_texture(load, &batch->jobs.items[i]))
            return false;
    for (size_t i = 0; i < batch->uses.count; i++)
        if (!use_texture(load, batch->uses.items[i]))
            return false;
    return true;
}

void clv_texture_batch_free(clv_context *context, clv_texture_batch *batch)
{
    for (size_t i = 0; i < batch->jobs.count; i++) {
        clv_free(context, batch->jobs.items[i].request.colors.name);
        clv_free(context, batch->jobs.items[i].request.mask.name);
        drop_files(context, &batch->jobs.items[i], 0);
        clv_release(batch->jobs.items[i].texture);
    }
    clv_array_free(context, &batch->jobs);
    clv_array_free(context, &batch->uses);
}

bool clv_preload_textures(clv_load *load, const clv_names *paths)
{
    clv_texture_batch batch = {0};
    bool ok = true;
    for (uint32_t i = 0, entry; ok && i < paths->entries.count; i++)
        ok =
            find_entry(load, &batch,
                       &(clv_texture_request){.colors.name = paths->entries.items[i].text}, &entry);
    ok = ok && clv_texture_batch_finish(load, &batch);
    clv_texture_batch_free(load->context, &batch);
    return ok;
}

bool clv_load_texture(clv_load *load, const char *path, clv_texture_id *texture)
{
    clv_texture_batch batch = {0};
    uint32_t entry;
    bool ok = find_entry(load, &batch, &(clv_texture_request){.colors.name = path}, &entry) &&
              clv_texture_batch_finish(load, &batch);
    clv_texture_batch_free(load->context, &batch);
    *texture = ok ? load->cache->textures.ids.items[entry] : CLV_NONE;
    return ok;
}
