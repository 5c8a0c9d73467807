// --effort: which commands build a tree, and that the others work without.
#include "cli/shell.h"

#define RENDER "cleave render --size 64x48 --opacity 0.5 "

// 5,040 triangles, which are too many to count as a small scene.
static void write_ball(void)
{
    test_write_text("ball.json", "{\"nodes\": [{\"shape\": \"sphere\", \"segments\": 72}]}");
}

static const struct {
    const char *line, *tree;
} renders[] = {
    {RENDER "cube.obj", "true"},
    {RENDER "cube.obj --effort none", "false"},
    {RENDER "ball.json", "false"},
    {RENDER "ball.json --effort fast", "true"},
    {RENDER "ball.json --shade order", "true"},
    {RENDER "ball.json --shade fragments --effort none", "false"},
    {RENDER "ball.json --frames 1049 --frame-range 3", "false"},
    {RENDER "ball.json --frames 1050 --frame-range 3", "true"},
    {"cleave build ball.json && " RENDER "ball.clv", "true"},
    {"cleave build ball.json --effort none && " RENDER "ball.clv", "false"},
};

LOOP_TEST(the_statistics_say_whether_a_tree_was_used, COUNT_OF(renders))
{
    write_ball();
    char line[256];
    snprintf(line, sizeof line, "%s --stats -o a.png 2>&1", renders[_i].line);
    assert_json(parse_json(expect_success(line).out), "tree", renders[_i].tree);
}
END_TEST

TEST(a_built_file_gives_the_bytes_of_the_fast_effort)
{
    write_ball();
    expect_success("cleave build ball.json && " RENDER "ball.clv -o a.png && " RENDER
                   "ball.json --effort fast -o b.png && cmp a.png b.png");
}

TEST(every_command_works_without_a_tree)
{
    assert_json(
        parse_json(expect_success("cleave info panes.json --effort none --check --json").out),
        "trees", "0");
    expect_success(
        "cleave export panes.json -o a.ply && cleave export panes.json --effort none -o b.ply"
        " && cmp a.ply b.ply");
    expect_success("cleave audit panes.json --size 64x64 >a.txt && grep -q intersect a.txt && "
                   "cleave audit panes.json --size 64x64 --effort none | cmp - a.txt");
}
