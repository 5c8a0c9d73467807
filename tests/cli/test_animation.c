// --animation, the clips that `info` lists, and those that a scene file chooses.
#include "shell.h"

#define WALKER "\"$ROOT/maps/walker.glb\""
#define LOOK " --size 64x64 --eye 2,1,3 --target 0,1,0 --time 0.3"

static void assert_draws_alike(const char *first, const char *second, bool alike)
{
    char line[512];
    snprintf(line, sizeof line,
             "cleave render %s" LOOK " -o a.png && cleave render %s" LOOK " -o b.png", first,
             second);
    expect_success(line);
    ck_assert_msg(pictures_differ(read_picture("a.png"), read_picture("b.png")) != alike, "%s",
                  line);
}

TEST(a_clip_is_chosen_by_its_name_or_its_index)
{
    assert_draws_alike(WALKER " --animation Walk", WALKER " --animation 1", true);
    assert_draws_alike(WALKER " --animation Walk", WALKER, false);
    assert_draws_alike(WALKER " --animation Idle", WALKER, true);
    assert_draws_alike(WALKER " --animation none", WALKER, false);
    expect_failure("cleave render " WALKER " --animation walk", "0 'Idle', 1 'Walk', 2 'Wave'");
    expect_failure("cleave info " WALKER " --animation 3", "there is no clip '3'");
    expect_failure("cleave render cube.obj --animation 0", "the input has none");
}

TEST(info_lists_clips_and_their_lengths)
{
    assert_contains(expect_success("cleave info " WALKER).out, "Wave, 0.75 s\n");
    json_t *facts = parse_json(expect_success("cleave info --json --animation Walk " WALKER).out);
    ck_assert(json_number_at(facts, "duration") == 1);
    const json_t *clips = json_object_get(facts, "clips");
    ck_assert_uint_eq(json_array_size(clips), 3);
    ck_assert(json_number_at(json_array_get(clips, 0), "duration") == 3);
    assert_json(json_array_get(clips, 0), "autoplay", "true");
    assert_json(json_array_get(clips, 1), "autoplay", "false");
    assert_json(json_array_get(clips, 1), "name", "\"Walk\"");
}

TEST(a_compiled_file_keeps_the_choice_and_the_other_clips)
{
    expect_success("cleave build " WALKER " --animation Walk -o w.clv");
    assert_draws_alike("w.clv", WALKER " --animation Walk", true);
    assert_draws_alike("w.clv --animation Wave", WALKER " --animation Wave", true);
}

TEST(figures_and_exports_show_the_pose)
{
    expect_success("cleave export " WALKER " --animation Walk --time 0.25 -o w.glb");
    json_t *exported = parse_json(expect_success("cleave info --json w.glb").out);
    json_t *posed =
        parse_json(expect_success("cleave info --json --animation Walk --time 0.25 " WALKER).out);
    for (size_t i = 0; i < 6; i++) {
        const json_t *ends[] = {json_array_get(json_object_get(exported, "bounds"), i / 3),
                                json_array_get(json_object_get(posed, "bounds"), i / 3)};
        ck_assert_double_eq_tol(json_number_value(json_array_get(ends[0], i % 3)),
                                json_number_value(json_array_get(ends[1], i % 3)), 1e-5);
    }
    expect_success("cleave render " WALKER LOOK " --animation Wave -o a.svg && "
                   "cleave render " WALKER LOOK
                   " --animation none -o b.svg && ! cmp -s a.svg b.svg");
}

static void write_scene(const char *nodes)
{
    char text[512];
    snprintf(text, sizeof text, "{\"nodes\": [%s]}", nodes);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    test_write_text("s.json", text);
    expect_success("cp " WALKER " w.glb");
}

TEST(each_model_of_a_scene_plays_its_own_clip)
{
    write_scene("{'model': 'w.glb', 'animation': 'Wave', 'visible': false}, {'model': 'w.glb'}");
    assert_draws_alike("s.json", WALKER, true);
    ck_assert_uint_eq(json_array_size(json_object_get(
                          parse_json(expect_success("cleave info --json s.json").out), "clips")),
                      3);
    write_scene("{'model': 'w.glb', 'animation': {'clip': 'Wave', 'time': 0.3, 'start': 9, "
                "'speed': 0, 'blend': {'clip': 1, 'share': 1}}}");
    assert_draws_alike("s.json", WALKER " --animation Walk", true);
    write_scene("{'model': 'w.glb', 'animation': false}");
    assert_draws_alike("s.json", WALKER " --animation none", true);
    write_scene("{'model': 'w.glb', 'animation': 'Run'}");
    expect_failure("cleave info s.json", "nodes[0].animation: the model has no clip \"Run\"");
    write_scene("{'model': 'cube.obj', 'animation': 0}");
    expect_failure("cleave info --strict s.json", "needs a \"model\" that has clips");
}
