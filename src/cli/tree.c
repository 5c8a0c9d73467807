// cleave info --tree
#include "cli/common/json.h"
#include "cli/job.h"

typedef struct tree_listing {
    const clv_scene *scene;
    json_t *entries;
} tree_listing;

static const char *noun_of(const clv_tree_entry *entry)
{
    static const char *const nouns[] = {"triangle", "line", "point", "sprite"};
    return nouns[entry->topology];
}

static const char *material_of(const tree_listing *listing, const clv_tree_entry *entry)
{
    const char *name = clv_scene_name(listing->scene, CLV_MATERIALS, entry->material);
    return name && entry->primitive_count ? name : "";
}

// A tab follows the path, so that a script can cut it out and hand it back.
static void print_entry(void *listing, const clv_tree_entry *entry)
{
    cli_print_plain(stdout, entry->path);
    if (entry->primitive_count)
        printf("\t%u %s%s%s", entry->primitive_count, noun_of(entry),
               entry->primitive_count == 1 ? "" : "s",
               *material_of(listing, entry) ? ", material " : "");
    cli_print_plain(stdout, material_of(listing, entry));
    puts(!entry->hidden ? "" : entry->primitive_count ? ", hidden" : "\thidden");
}

static void append_entry(void *user, const clv_tree_entry *entry)
{
    tree_listing *listing = user;
    char key[16];
    snprintf(key, sizeof key, "%ss", noun_of(entry));
    cli_json_append(&listing->entries,
                    json_pack("{so so sI sI so sb}", "path", cli_json_text(entry->path), "name",
                              cli_json_text(clv_scene_name(listing->scene, CLV_NODES, entry->node)),
                              "depth", (json_int_t)entry->depth, key,
                              (json_int_t)entry->primitive_count, "material",
                              cli_json_text(material_of(listing, entry)), "hidden", entry->hidden));
}

bool cli_print_tree(cli_job *job)
{
    tree_listing listing = {job->scene, NULL};
    cli_progress_clear();
    if (!job->options->json)
        return clv_scene_list_tree(job->scene, print_entry, &listing, &job->error);
    listing.entries = json_array();
    if (clv_scene_list_tree(job->scene, append_entry, &listing, &job->error))
        return cli_json_print(stdout, json_pack("{so}", "tree", listing.entries), &job->error);
    json_decref(listing.entries);
    return false;
}
