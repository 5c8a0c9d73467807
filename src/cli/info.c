// cleave info. The figures are gathered once, as JSON, and the table is a view of that.
#include "cli/common/clips.h"
#include "cli/common/json.h"
#include "cli/output.h"

enum { LABEL_WIDTH = 14, PAGE_WIDTH = 100, NAMES_SHOWN = 200 };

static json_t *bounds_of(const clv_scene *scene, double time)
{
    clv_vec3 min, max;
    if (!clv_scene_bounds(scene, time, &min, &max))
        return json_null();
    return json_pack("[[fff][fff]]", min.x, min.y, min.z, max.x, max.y, max.z);
}

// Each once, in the order of their ids.
static json_t *names_of(const clv_scene *scene, clv_kind kind)
{
    json_t *names = json_array(), *seen = json_object();
    for (uint32_t id = 0; id < clv_scene_count(scene, kind); id++) {
        const char *name = clv_scene_name(scene, kind, id);
        if (!name || !*name || json_object_get(seen, name))
            continue;
        json_object_set_nocheck(seen, name, json_null());
        cli_json_append(&names, cli_json_text(name));
    }
    json_decref(seen);
    return names;
}

static json_t *warning_names_of(const clv_scene *scene)
{
    json_t *names = json_array();
    for (uint32_t id = 0; id < clv_scene_count(scene, CLV_WARNINGS); id++)
        cli_json_append(&names, json_string(clv_warning_name(clv_scene_warning(scene, id))));
    return names;
}

static json_t *entity_of(const clv_scene *scene, clv_entity_id id)
{
    json_t *keys = json_object();
    const char *key;
    for (uint32_t i = 0; keys && (key = clv_entity_key(scene, id, i)); i++) {
        json_t *name = cli_json_text(key);
        cli_json_set(&keys, json_string_value(name),
                     cli_json_text(clv_entity_value(scene, id, key)));
        json_decref(name);
    }
    return keys;
}

static json_t *entities_of(const clv_scene *scene)
{
    json_t *entities = json_array();
    for (clv_entity_id id = 0; id < clv_scene_count(scene, CLV_ENTITIES); id++)
        cli_json_append(&entities, entity_of(scene, id));
    return entities;
}

static json_t *clips_of_model(const clv_scene *scene, clv_node_id id)
{
    json_t *clips = json_array();
    clv_clip clip = clv_clip_default();
    for (uint32_t i = 0; clv_clip_get(scene, id, i, &clip); i++)
        cli_json_append(&clips, json_pack("{so sI so sf sb}", "model",
                                          cli_json_text(clv_scene_name(scene, CLV_NODES, id)),
                                          "index", (json_int_t)i, "name", cli_json_text(clip.name),
                                          "duration", clip.duration, "autoplay", clip.autoplay));
    return clips;
}

// The copies of a model are listed once.
static json_t *clips_of(const clv_scene *scene)
{
    json_t *all = json_array(), *seen = json_object();
    for (clv_node_id id = cli_next_animator(scene, 0); id != CLV_NONE;
         id = cli_next_animator(scene, id + 1)) {
        const char *model = clv_scene_name(scene, CLV_NODES, id);
        json_t *clips = clips_of_model(scene, id);
        bool is_new = !json_equal(clips, json_object_get(seen, model));
        for (size_t i = 0; is_new && i < json_array_size(clips); i++)
            cli_json_append(&all, json_incref(json_array_get(clips, i)));
        json_object_set_new_nocheck(seen, model, clips);
    }
    json_decref(seen);
    return all;
}

static json_t *describe(const clv_scene *scene, const clv_info *info, double time)
{
    json_t *facts = cli_json_figures(info);
    cli_json_set(&facts, "bounds", bounds_of(scene, time));
    cli_json_set(&facts, "duration", json_real(clv_scene_duration(scene)));
    cli_json_set(&facts, "clips", clips_of(scene));
    cli_json_set(&facts, "names",
                 json_pack("{so so so so so so so}", "nodes", names_of(scene, CLV_NODES), "meshes",
                           names_of(scene, CLV_MESHES), "materials", names_of(scene, CLV_MATERIALS),
                           "textures", names_of(scene, CLV_TEXTURES), "lights",
                           names_of(scene, CLV_LIGHTS), "cameras", names_of(scene, CLV_CAMERAS),
                           "layers", names_of(scene, CLV_LAYERS)));
    cli_json_set(&facts, "entities", entities_of(scene));
    cli_json_set(&facts, "warnings", names_of(scene, CLV_WARNINGS));
    cli_json_set(&facts, "warning_names", warning_names_of(scene));
    return facts;
}

static void print_names(const char *label, const json_t *names)
{
    size_t count = json_array_size(names);
    if (!count)
        return;
    size_t column = (size_t)printf("  %-*s", LABEL_WIDTH - 2, label);
    for (size_t i = 0; i < count && i < NAMES_SHOWN; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (i && column + strlen(name) + 1 > PAGE_WIDTH) {
            printf(",\n%*s", LABEL_WIDTH, "");
            column = LABEL_WIDTH;
        } else if (i) {
            fputs(", ", stdout);
        }
        cli_print_plain(stdout, name);
        column += strlen(name) + 2;
    }
    if (count > NAMES_SHOWN)
        printf("\n%*sand %zu more, which --json lists", LABEL_WIDTH, "", count - NAMES_SHOWN);
    putchar('\n');
}

static void print_clips(const json_t *clips)
{
    size_t count = json_array_size(clips);
    for (size_t i = 0; i < count && i < NAMES_SHOWN; i++) {
        const json_t *clip = json_array_get(clips, i);
        json_int_t index = json_integer_value(json_object_get(clip, "index"));
        if (index == 0) {
            printf("%-*s", LABEL_WIDTH, "clips of");
            cli_print_plain(stdout, json_string_value(json_object_get(clip, "model")));
            putchar('\n');
        }
        const char *name = json_string_value(json_object_get(clip, "name"));
        printf("  %-*" JSON_INTEGER_FORMAT, LABEL_WIDTH - 2, index);
        cli_print_plain(stdout, name);
        printf("%s%g s%s\n", *name ? ", " : "", json_real_value(json_object_get(clip, "duration")),
               json_is_true(json_object_get(clip, "autoplay")) ? ", by default" : "");
    }
    if (count > NAMES_SHOWN)
        printf("%*sand %zu more, which --json lists\n", LABEL_WIDTH, "", count - NAMES_SHOWN);
}

static void print_count(const char *key, json_int_t count, uint64_t triangles)
{
    printf("%-*s%" JSON_INTEGER_FORMAT, LABEL_WIDTH, key, count);
    if (triangles && (strcmp(key, "fragments") == 0 || strcmp(key, "tree_bytes") == 0))
        printf(" (%.2f a triangle)", (double)count / (double)triangles);
    if (count && strcmp(key, "unresolved") == 0)
        printf(" (past --max-growth, so sorted per sample)");
    putchar('\n');
}

static void print_table(json_t *facts, const clv_info *info)
{
    const char *key;
    json_t *value;
    json_object_foreach(facts, key, value)
        if (json_is_integer(value))
            print_count(key, json_integer_value(value), info->triangles);
    size_t entities = json_array_size(json_object_get(facts, "entities"));
    if (entities)
        print_count("entities", (json_int_t)entities, 0);
    clv_vec3 min, max;
    if (json_unpack(facts, "{s[[FFF][FFF]]}", "bounds", &min.x, &min.y, &min.z, &max.x, &max.y,
                    &max.z) == 0)
        printf("%-*s%g,%g,%g to %g,%g,%g\n", LABEL_WIDTH, "bounds", min.x, min.y, min.z, max.x,
               max.y, max.z);
    double duration = json_real_value(json_object_get(facts, "duration"));
    if (duration > 0)
        printf("%-*s%g s\n", LABEL_WIDTH, "duration", duration);
    print_clips(json_object_get(facts, "clips"));
    if ((value = json_object_get(facts, "check")))
        printf("%-*s%s\n", LABEL_WIDTH, "check", json_string_value(value));
    puts("names");
    json_object_foreach(json_object_get(facts, "names"), key, value)
        print_names(key, value);
}

static bool print_facts(cli_job *job, const clv_error *verdict)
{
    clv_info info = clv_info_default();
    if (!clv_scene_info(job->scene, &info, &job->error))
        return false;
    json_t *facts = describe(job->scene, &info, job->options->time);
    if (job->options->check)
        cli_json_set(&facts, "check", json_string(verdict->code ? "failed" : "passed"));
    if (verdict->code)
        cli_json_set(&facts, "fault", cli_json_text(verdict->message));
    if (job->options->json || !facts)
        return cli_json_print(stdout, facts, &job->error);
    print_table(facts, &info);
    json_decref(facts);
    return true;
}

static bool print_graph(cli_job *job)
{
    cli_output output;
    bool ok = cli_output_open(job, "-", false, &output) &&
              clv_scene_write_dot(job->scene, 0, output.writer, &job->error);
    return cli_output_close(job, &output, ok);
}

static void append_level(void *levels, const char *name)
{
    cli_json_append(levels, cli_json_text(name));
}

static bool is_pack(const char *path)
{
    return cli_has_extension(path, "pak") || cli_has_extension(path, "pk3");
}

// The plain list has whole paths, so that a script can hand each line back.
static bool print_levels(cli_job *job)
{
    const char *path = job->options->inputs.items[0];
    json_t *levels = json_array();
    if (!clv_pack_list_levels(job->context, path, append_level, &levels, &job->error)) {
        json_decref(levels);
        return false;
    }
    if (job->options->json || !levels)
        return cli_json_print(stdout, json_pack("{so}", "levels", levels), &job->error);
    for (size_t i = 0; i < json_array_size(levels); i++) {
        cli_print_plain(stdout, path);
        putchar(':');
        cli_print_plain(stdout, json_string_value(json_array_get(levels, i)));
        putchar('\n');
    }
    json_decref(levels);
    return true;
}

cli_status cli_info(cli_job *job)
{
    const cli_options *options = job->options;
    if (options->inputs.count == 1 && is_pack(options->inputs.items[0]) && !options->check &&
        !options->tree && !options->dot)
        return print_levels(job) ? CLI_SUCCESS : CLI_FAILURE;
    if (options->tree)
        return cli_status_of(cli_job_load(job) && cli_print_tree(job));
    if (!cli_job_load(job) || !cli_job_compile(job, CLV_SORT_EXACT))
        return CLI_FAILURE;
    clv_error verdict = {CLV_OK, ""};
    if (options->check && !clv_scene_check(job->scene, &job->error)) {
        if (job->error.code != CLV_ERROR_FORMAT)
            return CLI_FAILURE;
        cli_set_error(&verdict, "%s: %s", options->inputs.items[0], job->error.message);
        cli_print_error(&verdict);
    }
    cli_progress_clear();
    if (!(options->dot ? print_graph(job) : print_facts(job, &verdict)))
        return CLI_FAILURE;
    return verdict.code ? CLI_FOUND_FAULT : CLI_SUCCESS;
}
