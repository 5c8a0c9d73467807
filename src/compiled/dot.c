// A compiled scene's trees as a Graphviz graph. They are drawn breadth first, so that a limit on
// the boxes cuts them off at an even depth.
#include "base/stream.h"
#include "compiled/compiled.h"

enum { DEFAULT_BOXES = 200 };

// Its place in the queue is its name in the graph.
typedef struct box {
    const clv_tree *tree;
    clv_subtree subtree;
} box;

typedef struct graph_writer {
    const clv_scene *scene;
    clv_stream stream;
    CLV_ARRAY(box) queue;
    size_t most_boxes;
} graph_writer;

// Graphviz reads escapes and HTML entities in a label.
static void write_escaped(clv_stream *stream, const char *text)
{
    while (*text) {
        const char *start = text;
        if (!clv_text_next(&text, NULL))
            clv_stream_text(stream, " ");
        else if (*start == '&')
            clv_stream_text(stream, "&amp;");
        else if (*start == '"' || *start == '\\')
            clv_stream_printf(stream, "\\%c", *start);
        else
            clv_stream_bytes(stream, start, (size_t)(text - start));
    }
}

static bool write_title(graph_writer *job, const clv_compile_group *group)
{
    clv_stream *out = &job->stream;
    size_t id = job->queue.count;
    clv_stream_printf(out, "  title%zu [shape=plaintext, label=\"", id);
    write_escaped(out, job->scene->layers.items[group->layer].name);
    if (group->container != CLV_ROOT) {
        clv_stream_text(out, " in container ");
        write_escaped(out, job->scene->nodes.items[group->container].def.name);
    }
    clv_stream_printf(out, "\"];\n  title%zu -> n%zu;\n", id, id);
    const clv_tree *tree = &group->bsp->tree;
    return clv_array_push(job->scene->context, &job->queue, (box){tree, {0, tree->node_count}});
}

// Merged meshes are listed in the order of the first group that has each.
static bool write_titles(graph_writer *job, const clv_compiled *compiled)
{
    size_t left_out = 0;
    for (size_t i = 0, seen = 0; seen < compiled->meshes.count; i++) {
        const clv_compile_group *group = &compiled->groups.items[i];
        if (group->merged != compiled->meshes.items[seen].merged)
            continue;
        seen++;
        bool has_nodes = group->bsp && group->bsp->tree.node_count;
        if (has_nodes && job->queue.count == job->most_boxes)
            left_out++;
        else if (has_nodes && !write_title(job, group))
            return false;
    }
    if (left_out)
        clv_stream_printf(&job->stream, "  more [style=dashed, label=\"more trees: %zu\"];\n",
                          left_out);
    return true;
}

static void write_node(clv_stream *out, const clv_tree *tree, const clv_tree_node *node)
{
    uint32_t front = node->first_back_facing - node->first_fragment;
    uint32_t back = node[1].first_fragment - node->first_back_facing;
    if (node->plane == CLV_UNSORTED_LEAF) {
        clv_stream_printf(out, "color=red, style=rounded, label=\"unsorted\\n%u", front);
    } else if (node->plane == CLV_CONVEX_LEAF) {
        clv_stream_printf(out, "style=rounded, label=\"convex\\n%u out, %u in", front, back);
    } else {
        clv_plane plane = clv_plane_widen(tree->planes[node->plane]);
        // Adding 0 turns -0 into 0.
        clv_stream_printf(out, "label=\"%.3g x %+.3g y %+.3g z %+.3g", plane.normal.x + 0.0,
                          plane.normal.y + 0.0, plane.normal.z + 0.0, plane.offset + 0.0);
        if (front + back)
            clv_stream_printf(out, "\\n%u front, %u back", front, back);
    }
}

static bool write_box(graph_writer *job, size_t id)
{
    clv_stream *out = &job->stream;
    box own = job->queue.items[id];
    uint32_t nodes = own.subtree.end - own.subtree.first;
    clv_stream_printf(out, "  n%zu [", id);
    if (nodes > 1 && job->queue.count + 2 > job->most_boxes) {
        clv_stream_printf(out, "style=dashed, label=\"nodes: %u\\nfragments: %u\"];\n", nodes,
                          clv_subtree_fragment_count(own.tree, own.subtree));
        return true;
    }
    write_node(out, own.tree, &own.tree->nodes[own.subtree.first]);
    clv_stream_text(out, "\"];\n");
    for (int back = 0; back < 2; back++) {
        box child = {own.tree, clv_subtree_child(own.tree, own.subtree, back)};
        if (clv_subtree_is_empty(child.subtree))
            continue;
        clv_stream_printf(out, "  n%zu -> n%zu [label=%s];\n", id, job->queue.count,
                          back ? "back" : "front");
        if (!clv_array_push(job->scene->context, &job->queue, child))
            return false;
    }
    return true;
}

bool clv_scene_write_dot(const clv_scene *scene, uint32_t max_nodes, clv_writer writer,
                         clv_error *error)
{
    const clv_compiled *compiled = clv_require_compiled(scene, error);
    if (!compiled)
        return false;
    graph_writer job = {.scene = scene, .most_boxes = max_nodes ? max_nodes : DEFAULT_BOXES};
    clv_stream_open(&job.stream, writer);
    clv_stream_text(&job.stream, "digraph trees {\n  node [shape=box];\n");
    bool ok = write_titles(&job, compiled);
    for (size_t i = 0; ok && i < job.queue.count; i++)
        ok = write_box(&job, i);
    clv_stream_text(&job.stream, "}\n");
    clv_array_free(scene->context, &job.queue);
    return ok ? clv_stream_finish(&job.stream, error) : clv_fail_memory(error);
}
