// The names of warnings, and letting some of them pass --strict.
#include "shell.h"

#include <cleave/warnings.h>
#include <stdio.h>

static void write_model(void)
{
    test_write_text("m.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2\nf 1 2 3\np 1\n");
}

TEST(strict_lets_only_the_named_warnings_pass)
{
    write_model();
    expect_failure("cleave info m.obj --strict --allow-warning missing-material", "[bad-geometry]");
    expect_failure("cleave info m.obj --strict --allow-warning bad-geometry", "[missing-material]");
    expect_failure("cleave info m.obj --allow-warning bad-geometri", "mean 'bad-geometry'");
    test_outcome passed =
        run("cleave info m.obj --json --strict --allow-warning Bad-Geometry,missing-material");
    ck_assert_int_eq(passed.status, 0);
    assert_contains(passed.err, " [missing-material]\n");
    assert_json(parse_json(passed.out), "warning_names", "[\"bad-geometry\",\"missing-material\"]");
}

TEST(a_writers_warnings_have_names)
{
    write_model();
#define EXPORT "cleave export m.obj -o o.ply --strict --allow-warning bad-geometry,missing-material"
    expect_failure(EXPORT, "[export-geometry]");
    ck_assert_int_eq(run(EXPORT " --allow-warning export-geometry").status, 0);
}

TEST(the_manual_lists_every_warning)
{
    char line[256];
    const char *name;
    for (int warning = 1; (name = clv_warning_name((clv_warning)warning)); warning++) {
        snprintf(line, sizeof line, "| `%s` |", name);
        assert_contains(test_read("docs/warnings.md"), line);
    }
}
