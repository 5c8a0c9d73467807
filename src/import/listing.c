#include "import/listing.h"

#include "import/access.h"
#include "import/cache.h"
#include "import/text.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

typedef struct entry_key {
    char text[NAME_MAX + 16];
} entry_key;

static entry_key key_of(uint32_t folder, const char *name)
{
    entry_key key;
    snprintf(key.text, sizeof key.text, "%" PRIx32 "/%s", folder, name);
    for (char *at = key.text; *at; at++)
        *at = (char)clv_lower_case(*at);
    return key;
}

static bool add_entry(clv_context *context, clv_listings *all, uint32_t folder, const char *name)
{
    entry_key key = key_of(folder, name);
    uint32_t id = clv_names_find(&all->keys, key.text);
    if (id != CLV_NONE)
        return strcmp(name, all->spellings.entries.items[id].text) > 0 ||
               clv_names_set(context, &all->spellings, id, name);
    id = (uint32_t)all->keys.entries.count;
    return clv_names_set(context, &all->spellings, id, name) &&
           clv_names_set(context, &all->keys, id, key.text);
}

static bool list(clv_context *context, clv_listings *all, uint32_t id, const char *path)
{
    DIR *folder = opendir(*path ? path : ".");
    if (!folder)
        return true;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder));)
        ok = add_entry(context, all, id, entry->d_name);
    closedir(folder);
    return ok;
}

bool clv_listing_respell(const clv_load *load, const char *folder, char *name)
{
    clv_listings *all = &load->cache->listings;
    clv_path identity;
    clv_access_identify_folder(folder, &identity);
    uint32_t id = clv_names_find(&all->folders, identity.text);
    if (id == CLV_NONE) {
        id = (uint32_t)all->folders.entries.count;
        all->lacked_memory |= !clv_names_set(load->context, &all->folders, id, identity.text) ||
                              !list(load->context, all, id, folder);
    }
    if (all->lacked_memory || strlen(name) > NAME_MAX)
        return false;
    entry_key key = key_of(id, name);
    uint32_t entry = clv_names_find(&all->keys, key.text);
    if (entry == CLV_NONE)
        return false;
    memcpy(name, all->spellings.entries.items[entry].text, strlen(name) + 1);
    return true;
}
