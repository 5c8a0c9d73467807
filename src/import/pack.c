#include "import/pack.h"

#include "import/text.h"
#include "import/zip.h"

#include <cleave/level.h>
#include <unistd.h>

enum { PAK_HEADER_BYTES = 12, PAK_ENTRY_BYTES = 64, PAK_NAME_BYTES = 56 };

// What one load may take from one pack. Real members shrink to a twentieth at best, but for a few
// blank pictures.
enum { MOST_SHRINKING = 64, LEAST_UNPACKED = 256 << 20 };

typedef struct pak_member {
    char name[PAK_NAME_BYTES + 1];
    uint32_t offset, size;
} pak_member;

struct clv_pack {
    clv_context *context;
    clv_bytes file;
    bool is_mapped;
    clv_zip *zip; // NULL for a .pak, which has the next two.
    CLV_ARRAY(pak_member) members;
    clv_names keys;
};

// Paths ------------------------------------------------------------------------------------------

bool clv_has_pack_extension(const char *path)
{
    return clv_same_word(clv_path_extension(path), "pak") ||
           clv_same_word(clv_path_extension(path), "pk3");
}

size_t clv_pack_path_length(const char *path)
{
    for (const char *dot = strchr(path, '.'); dot; dot = strchr(dot + 1, '.'))
        if (clv_starts_any_case(dot, ".pak:") || clv_starts_any_case(dot, ".pk3:"))
            return access(path, F_OK) == 0 ? 0 : (size_t)(dot - path) + strlen(".pak");
    return 0;
}

// Opening ----------------------------------------------------------------------------------------

static void make_key(const char *name, char key[PAK_NAME_BYTES + 1])
{
    name += strspn(name, "/\\");
    size_t length = strlen(name) <= PAK_NAME_BYTES ? strlen(name) : 0;
    for (size_t i = 0; i < length; i++)
        key[i] = (char)(name[i] == '\\' ? '/' : clv_lower_case(name[i]));
    key[length] = 0;
}

static bool list_pak(clv_pack *pack, clv_error *error)
{
    uint32_t directory[2]; // Its offset and size.
    memcpy(directory, pack->file.bytes + 4, sizeof directory);
    if ((uint64_t)directory[0] + directory[1] > pack->file.size)
        return clv_fail(error, CLV_ERROR_FORMAT, "is cut short: its directory is past its end");
    for (uint32_t i = 0; i < directory[1] / PAK_ENTRY_BYTES; i++) {
        const char *entry = pack->file.bytes + directory[0] + (size_t)i * PAK_ENTRY_BYTES;
        pak_member member = {0};
        memcpy(member.name, entry, PAK_NAME_BYTES);
        memcpy(&member.offset, entry + PAK_NAME_BYTES, sizeof member.offset);
        memcpy(&member.size, entry + PAK_NAME_BYTES + 4, sizeof member.size);
        char key[PAK_NAME_BYTES + 1];
        make_key(member.name, key);
        if (!clv_array_push(pack->context, &pack->members, member) ||
            !clv_names_set(pack->context, &pack->keys, i, key))
            return clv_fail_memory(error);
    }
    return true;
}

static bool list_members(clv_pack *pack, clv_error *error)
{
    clv_bytes file = pack->file;
    if (file.size >= PAK_HEADER_BYTES && !memcmp(file.bytes, "PACK", 4))
        return list_pak(pack, error);
    if (file.size < 2 || memcmp(file.bytes, "PK", 2) != 0)
        return clv_fail(error, CLV_ERROR_FORMAT, "is neither a Quake pack nor a zip archive");
    pack->zip = clv_zip_open(pack->context, file,
                             LEAST_UNPACKED + (uint64_t)file.size * MOST_SHRINKING, error);
    return pack->zip != NULL;
}

clv_pack *clv_pack_of_bytes(clv_context *context, clv_bytes file, clv_error *error)
{
    clv_pack *pack = clv_alloc_zero(context, 1, sizeof *pack);
    if (!pack) {
        (void)clv_fail_memory(error);
        return NULL;
    }
    pack->context = context;
    pack->file = file;
    if (list_members(pack, error))
        return pack;
    clv_pack_close(pack);
    return NULL;
}

clv_pack *clv_pack_open(clv_context *context, const char *path, bool without_links,
                        clv_error *error)
{
    clv_bytes file;
    if (!clv_mmap_file(path, without_links, &file, error))
        return NULL;
    clv_pack *pack = clv_pack_of_bytes(context, file, error);
    if (pack)
        pack->is_mapped = true;
    else
        clv_munmap_file(file);
    return pack;
}

void clv_pack_close(clv_pack *pack)
{
    if (!pack)
        return;
    clv_zip_close(pack->zip);
    if (pack->is_mapped)
        clv_munmap_file(pack->file);
    clv_array_free(pack->context, &pack->members);
    clv_names_free(pack->context, &pack->keys);
    clv_free(pack->context, pack);
}

// Members ----------------------------------------------------------------------------------------

uint32_t clv_pack_count(const clv_pack *pack)
{
    return pack->zip ? clv_zip_count(pack->zip) : (uint32_t)pack->members.count;
}

const char *clv_pack_name(const clv_pack *pack, uint32_t member)
{
    return pack->zip ? clv_zip_name(pack->zip, member) : pack->members.items[member].name;
}

uint32_t clv_pack_find(const clv_pack *pack, const char *name)
{
    if (pack->zip)
        return clv_zip_find(pack->zip, name);
    char key[PAK_NAME_BYTES + 1];
    make_key(name, key);
    return clv_names_find(&pack->keys, key);
}

static bool read_from_pak(const clv_pack *pack, const pak_member *member, clv_bytes *file,
                          clv_error *error)
{
    if ((uint64_t)member->offset + member->size > pack->file.size)
        return clv_fail(error, CLV_ERROR_FORMAT, "the pack is cut short before this file's end");
    char *bytes = clv_alloc(pack->context, (size_t)member->size + 1, 1);
    if (!bytes)
        return clv_fail_memory(error);
    memcpy(bytes, pack->file.bytes + member->offset, member->size);
    bytes[member->size] = 0;
    *file = (clv_bytes){bytes, member->size};
    return true;
}

bool clv_pack_read(const clv_pack *pack, const char *name, clv_bytes *file, clv_error *error)
{
    *file = (clv_bytes){0};
    uint32_t member = clv_pack_find(pack, name);
    if (member == CLV_NONE)
        return clv_fail(error, CLV_ERROR_IO,
                        "the pack has no such file; \"cleave info\" lists its levels");
    if (!(pack->zip ? clv_zip_read(pack->zip, member, file, error)
                    : read_from_pak(pack, &pack->members.items[member], file, error)))
        return false;
    if (file->size)
        return true;
    clv_free(pack->context, file->bytes);
    *file = (clv_bytes){0};
    return clv_fail(error, CLV_ERROR_FORMAT, "the file is empty");
}

// Levels -----------------------------------------------------------------------------------------

static bool is_level(const clv_pack *pack, uint32_t member)
{
    return clv_same_word(clv_path_extension(clv_pack_name(pack, member)), "bsp");
}

bool clv_pack_list_levels(clv_context *context, const char *path,
                          void (*found)(void *user, const char *name), void *user, clv_error *error)
{
    clv_pack *pack = clv_pack_open(context, path, false, error);
    if (!pack) {
        clv_error_prefix(error, "%s", path);
        return false;
    }
    for (uint32_t member = 0; member < clv_pack_count(pack); member++)
        if (is_level(pack, member))
            found(user, clv_pack_name(pack, member));
    clv_pack_close(pack);
    return true;
}

bool clv_pack_only_level(const clv_pack *pack, const char **name, clv_error *error)
{
    uint32_t count = 0;
    for (uint32_t member = clv_pack_count(pack); member-- > 0;)
        if (is_level(pack, member)) {
            *name = clv_pack_name(pack, member);
            count++;
        }
    if (count == 0)
        return clv_fail(error, CLV_ERROR_FORMAT, "the pack has no level");
    return count == 1 ||
           clv_fail(error, CLV_ERROR_ARGUMENT,
                    "the pack has %u levels, which \"cleave info\" lists: add one to its path, as "
                    "in \":%s\"",
                    count, *name);
}
