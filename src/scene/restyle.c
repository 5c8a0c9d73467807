// All that can fail is planned first, so that a style is applied whole or not at all.
#include "scene/restyle.h"

#include "base/error.h"

// What becomes of one of the materials that the scene had, or of the default one.
typedef struct fate {
    bool matches;
    clv_material_id copy;    // For the nodes that match, or CLV_NONE until one does.
    clv_material_id as_back; // Likewise, for their back faces.
} fate;

// What a node hands down.
typedef struct heritage {
    clv_material_id before, after;
    bool matches;
} heritage;

typedef struct plan {
    clv_scene *scene;
    const clv_restyle *style;
    clv_error *error;
    uint32_t material_count;
    fate *fates;                     // By material, and then the default's.
    clv_material_id *node_materials; // What each node is to have.
    heritage *heritages;             // By node.
    clv_material_id plain;           // The default material with an id, or CLV_NONE until needed.
    bool matched;
} plan;

static bool matches(plan *p, const char *name)
{
    bool found = clv_pattern_matches(p->style->pattern, name);
    p->matched |= found;
    return found;
}

static fate *fate_of(const plan *p, clv_material_id id)
{
    return &p->fates[id == CLV_NONE ? p->material_count : id];
}

static clv_material changed_material(const plan *p, clv_material_id id)
{
    clv_material changed = clv_material_default();
    clv_material_get(p->scene, id, &changed);
    p->style->change(p->style->user, &changed);
    return changed;
}

// A back's back never shows, so that stays as it is.
static bool copy_as_back(const plan *p, clv_material_id *id)
{
    fate *own = fate_of(p, *id);
    if (own->as_back == CLV_NONE) {
        clv_material changed = changed_material(p, *id);
        own->as_back = clv_material_add(p->scene, &changed, p->error);
    }
    *id = own->as_back;
    return *id != CLV_NONE;
}

// The back of a copy is changed too, unless the style has replaced it.
static bool copy_of(const plan *p, clv_material_id id, clv_material_id *copy)
{
    fate *own = fate_of(p, id);
    if (own->copy == CLV_NONE) {
        clv_material changed = changed_material(p, id);
        bool keeps_back = id != CLV_NONE && changed.back != CLV_NONE &&
                          changed.back == p->scene->materials.items[id].back;
        if (keeps_back && !copy_as_back(p, &changed.back))
            return false;
        own->copy = clv_material_add(p->scene, &changed, p->error);
    }
    *copy = own->copy;
    return *copy != CLV_NONE;
}

static bool plan_mesh(plan *p, clv_node_id id, heritage *own)
{
    clv_mesh_id mesh = p->scene->nodes.items[id].def.mesh;
    clv_material_id wanted = own->before;
    if ((matches(p, clv_scene_name(p->scene, CLV_MESHES, mesh)) || own->matches) &&
        !copy_of(p, own->before, &wanted))
        return false;
    if (wanted == own->after)
        return true;
    if (wanted == CLV_NONE) { // It can no longer inherit the default, as its parent has changed.
        if (p->plain == CLV_NONE)
            p->plain = clv_material_add(p->scene, NULL, p->error);
        wanted = p->plain;
    }
    p->node_materials[id] = own->after = wanted;
    return wanted != CLV_NONE;
}

static bool plan_node(plan *p, clv_node_id id)
{
    const clv_scene_node *node = &p->scene->nodes.items[id];
    heritage *own = &p->heritages[id];
    *own = id == CLV_ROOT ? (heritage){CLV_NONE, CLV_NONE, false} : p->heritages[node->parent];
    p->node_materials[id] = node->def.material;
    if (node->def.material != CLV_NONE)
        own->before = own->after = node->def.material;
    own->matches |= clv_pattern_matches_node(p->style->pattern, id);
    p->matched |= own->matches;
    return node->def.mesh == CLV_NONE || plan_mesh(p, id, own);
}

static bool make_plan(plan *p)
{
    for (clv_material_id id = 0; id <= p->material_count; id++)
        p->fates[id] =
            (fate){matches(p, clv_scene_name(p->scene, CLV_MATERIALS, id)), CLV_NONE, CLV_NONE};
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE;
         id = clv_node_next(p->scene, id, CLV_ROOT, true))
        if (!plan_node(p, id))
            return false;
    return true;
}

static void carry_out(const plan *p)
{
    for (clv_material_id id = 0; id < p->material_count; id++)
        if (p->fates[id].matches)
            p->style->change(p->style->user, &p->scene->materials.items[id]);
    for (clv_node_id id = 0; id < p->scene->nodes.count; id++)
        if (clv_node_exists(p->scene, id))
            p->scene->nodes.items[id].def.material = p->node_materials[id];
}

bool clv_scene_restyle(clv_scene *scene, const clv_restyle *style, bool *matched, clv_error *error)
{
    plan p = {scene, style, error, clv_scene_count(scene, CLV_MATERIALS), .plain = CLV_NONE};
    p.fates = clv_alloc(scene->context, (size_t)p.material_count + 1, sizeof *p.fates);
    p.node_materials = clv_alloc(scene->context, scene->nodes.count, sizeof *p.node_materials);
    p.heritages = clv_alloc(scene->context, scene->nodes.count, sizeof *p.heritages);
    bool planned =
        ((p.fates && p.node_materials && p.heritages) || clv_fail_memory(error)) && make_plan(&p);
    if (planned)
        carry_out(&p);
    *matched = p.matched;
    clv_free(scene->context, p.fates);
    clv_free(scene->context, p.node_materials);
    clv_free(scene->context, p.heritages);
    return planned;
}
