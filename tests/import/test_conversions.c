#include "import/kit.h"

static const struct {
    const char *name, *text, *advice;
} files[] = {
    {"part.STEP", "ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('AUTOMOTIVE_DESIGN'));\n",
     "is a STEP file, which is not read: open it in FreeCAD"},
    {"part.stp", "ISO-10303-21;", "is a STEP file"},
    {"part.igs", "S      1", "is an IGES file"},
    {"toy.usdz", "PK", "is a USD scene, which is not read: import it into Blender"},
    {"scan.laz", "LASF", "CloudCompare"},
};

LOOP_TEST(a_known_format_that_is_not_read_is_named_with_a_way_out, COUNT(files))
{
    assert_refused(test_write_text(files[_i].name, files[_i].text), CLV_ERROR_UNSUPPORTED,
                   files[_i].advice);
}

TEST(so_is_one_whose_version_assimp_cannot_read)
{
    assert_refused(test_write_text("new.blend", "\x28\xB5\x2F\xFD, as Zstandard starts"),
                   CLV_ERROR_FORMAT, "is a Blender file that cannot be read: open it in Blender");
}
