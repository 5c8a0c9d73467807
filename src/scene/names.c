// A treap, after Aragon and Seidel, ordered by name and then by id. A link is an id plus 1, so that
// 0 is none. Empty names are neither allocated nor in the tree.
#include "scene/names.h"

#include "base/hash.h"

static clv_name *entry_at(const clv_names *names, uint32_t link)
{
    return &names->entries.items[link - 1];
}

static uint64_t priority(uint32_t link)
{
    return clv_hash_step(clv_hash_step(0, link), 0);
}

static bool comes_after(const clv_names *names, uint32_t link, uint32_t other)
{
    int order = strcmp(entry_at(names, link)->text, entry_at(names, other)->text);
    return order ? order > 0 : link > other;
}

static uint32_t *step_towards(const clv_names *names, uint32_t from, uint32_t link)
{
    return &entry_at(names, from)->children[comes_after(names, link, from)];
}

static void insert(clv_names *names, uint32_t link)
{
    uint32_t *place = &names->root;
    while (*place && priority(*place) > priority(link))
        place = step_towards(names, *place, link);

    // What stood here is split into the new entry's two subtrees.
    uint32_t *ends[2] = {&entry_at(names, link)->children[0], &entry_at(names, link)->children[1]};
    for (uint32_t rest = *place; rest;) {
        bool side = comes_after(names, rest, link);
        *ends[side] = rest;
        ends[side] = &entry_at(names, rest)->children[!side];
        rest = *ends[side];
    }
    *ends[0] = *ends[1] = 0;
    *place = link;
}

static void withdraw(clv_names *names, uint32_t link)
{
    uint32_t *place = &names->root;
    while (*place != link)
        place = step_towards(names, *place, link);

    // Its two subtrees are merged in its place.
    uint32_t halves[2] = {entry_at(names, link)->children[0], entry_at(names, link)->children[1]};
    while (halves[0] && halves[1]) {
        bool side = priority(halves[1]) > priority(halves[0]);
        *place = halves[side];
        place = &entry_at(names, halves[side])->children[!side];
        halves[side] = *place;
    }
    *place = halves[0] ? halves[0] : halves[1];
}

static void clear(clv_context *context, clv_names *names, uint32_t id)
{
    clv_name *entry = &names->entries.items[id];
    if (!entry->text[0])
        return;
    withdraw(names, id + 1);
    clv_free(context, entry->text);
    entry->text = "";
}

const char *clv_names_set(clv_context *context, clv_names *names, uint32_t id, const char *text)
{
    text = text ? text : "";
    bool is_new = id == names->entries.count;
    if (!is_new && strcmp(names->entries.items[id].text, text) == 0)
        return names->entries.items[id].text;
    if (!clv_array_reserve(context, &names->entries, (size_t)id + 1))
        return NULL;
    const char *copy = text[0] ? clv_string_copy(context, text) : "";
    if (!copy)
        return NULL;

    if (is_new)
        names->entries.count++;
    else
        clear(context, names, id);
    names->entries.items[id].text = copy;
    if (copy[0])
        insert(names, id + 1);
    return copy;
}

void clv_names_move(clv_names *names, uint32_t from, uint32_t to)
{
    const char *text = names->entries.items[from].text;
    if (!text[0])
        return;
    withdraw(names, from + 1);
    names->entries.items[from].text = "";
    names->entries.items[to].text = text;
    insert(names, to + 1);
}

uint32_t clv_names_find(const clv_names *names, const char *text)
{
    uint32_t found = CLV_NONE;
    for (uint32_t link = names->root; link;) {
        const clv_name *entry = entry_at(names, link);
        int order = strcmp(text, entry->text);
        if (order == 0)
            found = link - 1;
        link = entry->children[order > 0];
    }
    return found;
}

void clv_names_truncate(clv_context *context, clv_names *names, uint32_t count)
{
    for (; names->entries.count > count; names->entries.count--)
        clear(context, names, (uint32_t)names->entries.count - 1);
}

void clv_names_free(clv_context *context, clv_names *names)
{
    for (size_t id = 0; id < names->entries.count; id++)
        if (names->entries.items[id].text[0])
            clv_free(context, names->entries.items[id].text);
    clv_array_free(context, &names->entries);
    names->root = 0;
}
