#include "cli/common/table.h"

#include "cli/common/formats.h"
#include "cli/common/words.h"

#include <limits.h>
#include <math.h>

enum {
    BUILD = 1 << CLI_BUILD,
    RENDER = 1 << CLI_RENDER,
    VIEW = 1 << CLI_VIEW,
    INFO = 1 << CLI_INFO,
    DIFF = 1 << CLI_DIFF,
    AUDIT = 1 << CLI_AUDIT,
    EXPORT = 1 << CLI_EXPORT,
    DRAWS = RENDER | VIEW | AUDIT,
    LOOKS = DRAWS | EXPORT,
    LOADS = LOOKS | BUILD | INFO,
    ALL = LOADS | DIFF,
};

// Defines a choice whose words are in the order of its enum.
#define CHOICE(function, ...)                                                                      \
    static const char *function(int value)                                                         \
    {                                                                                              \
        static const char *const words[] = {__VA_ARGS__};                                          \
        return (size_t)value < CLI_COUNT_OF(words) ? words[value] : NULL;                          \
    }

CHOICE(efforts, "fast", "best", "none", "auto")
CHOICE(sides, "iso", "front", "back", "left", "right", "top", "bottom")
CHOICE(culls, "auto", "none", "back")
CHOICE(shades, "lit", "headlight", "unlit", "fragments", "order", "overdraw")
CHOICE(tonemaps, "neutral", "none")
CHOICE(edge_sets, "none", "crease", "all")
CHOICE(markers, "square", "round")
CHOICE(filters, "", "nearest", "linear", "trilinear")

static const char *picture_formats(int value)
{
    const cli_picture_format *format = cli_picture_format_at(value);
    return format ? format->name : NULL;
}

static const char *mesh_formats(int value)
{
    return clv_model_format_name((clv_model_format)value);
}

static const char *sample_counts(int value)
{
    return value == 1 ? "1" : value == 4 ? "4" : value == 16 ? "16" : value < 16 ? "" : NULL;
}

static const char *sorts(int value)
{
    return value == CLV_SORT_AUTO ? "" : clv_sort_name((clv_sort)value);
}

static const char *instruction_sets(int value)
{
    return clv_isa_name((clv_isa)value);
}

#define HEADING(text) .help = (text)
#define STORE(kind, member) .read = cli_read_##kind, .field = offsetof(cli_options, member)
#define CHOOSE(words, member) STORE(choice, member), .choice = (words)

// clang-format off
const cli_option cli_table[] = {
    {HEADING("Output")},
    {"output", "FILE", "Where to write; - is standard output (the input's name with .clv)",
     STORE(text, output), .commands = BUILD, .letter = 'o'},
    {"output", "FILE", "Where to write; - is standard output, and %04d is the frame's number "
     "(the input's name with .png)", STORE(text, output), .commands = RENDER, .letter = 'o'},
    {"output", "FILE", "Where screenshots go",
     STORE(text, output), .commands = VIEW, .letter = 'o'},
    {"output", "FILE", "A PNG of expected, actual and difference; for folders, a folder of them",
     STORE(text, output), .commands = DIFF, .letter = 'o'},
    {"output", "FILE", "A PNG heat map of the wrong pixels",
     STORE(text, output), .commands = AUDIT, .letter = 'o'},
    {"output", "FILE", "The model to write, in a format below; - is standard output",
     STORE(text, output), .commands = EXPORT, .letter = 'o'},
    {"format", NULL, "When the name does not say; raw is RGBA rows, frame after frame (png)",
     CHOOSE(picture_formats, format), .commands = RENDER},
    {"format", NULL, "When the name does not say",
     CHOOSE(mesh_formats, format), .commands = EXPORT},
    {"quality", "N", "Of a JPEG or a WebP, from 1 to 100 (92; lossless)",
     STORE(integer, quality), .low = 1, .high = 100, .commands = RENDER},
    {"tree", NULL, "List the hierarchy, with a path for each part that patterns accept",
     STORE(switch, tree), .commands = INFO},
    {"depth", "FILE", "Also write each pixel's depth along the view axis, as NumPy's .npy",
     STORE(text, buffer_paths[0]), .commands = RENDER},
    {"object", "FILE", "Likewise, the id of its node, or -1",
     STORE(text, buffer_paths[1]), .commands = RENDER},
    {"triangle", "FILE", "Likewise, the index of its triangle in that node's mesh, or -1",
     STORE(text, buffer_paths[2]), .commands = RENDER},
    {"normal", "FILE", "Likewise, its unit normal in the world",
     STORE(text, buffer_paths[3]), .commands = RENDER},
    {"json", NULL, "Print the result as JSON",
     STORE(switch, json), .commands = INFO | DIFF | AUDIT},
    {"check", NULL, "Verify the trees, and exit with 1 at a fault",
     STORE(switch, check), .commands = INFO},
    {"dot", NULL, "Print the top of the trees for Graphviz",
     STORE(switch, dot), .commands = INFO},
    {"junit", "FILE", "Also write the results as JUnit XML",
     STORE(text, junit), .commands = DIFF},
    {"update", NULL, "Copy each new or differing actual picture over the expected one",
     STORE(switch, update), .commands = DIFF},
    {"stats", NULL, "One JSON line a frame on standard error: times, counts and matrices",
     STORE(switch, stats), .commands = RENDER | VIEW},
    {"stats", NULL, "One JSON line on standard error: times and counts",
     STORE(switch, stats), .commands = BUILD},
    {"no-hud", NULL, "Hide the overlay",
     STORE(switch, no_hud), .commands = VIEW},

    {HEADING("Comparison")},
    {"tolerance", "N", "Ignore differences of up to N in a channel (0)",
     STORE(integer, tolerance), .high = 255, .commands = DIFF},
    {"max-pixels", "N", "Pass with up to N differing pixels (0)",
     STORE(integer, max_pixels), .high = INT_MAX, .commands = DIFF},

    {HEADING("Camera")},
    {"view", NULL, "Frame the whole scene from this side",
     CHOOSE(sides, side), .commands = LOOKS},
    {"azimuth", "DEG", "Frame it from this far round: 0 is the front, and 90 the right",
     STORE(number, azimuth), .low = -1e6, .high = 1e6, .commands = LOOKS},
    {"elevation", "DEG", "Frame it from this far above the horizon",
     STORE(number, elevation), .low = -90, .high = 90, .commands = LOOKS},
    {"zoom", "K", "Magnify the framed view (1)",
     STORE(number, zoom), .low = 1e-3, .high = 1e6, .commands = LOOKS},
    {"camera", "NAME", "Use a camera of the input",
     STORE(text, camera), .commands = LOOKS},
    {"eye", "X,Y,Z", "Where the camera is, in the input's coordinates",
     STORE(point, eye), .commands = LOOKS},
    {"target", "X,Y,Z", "What it looks at",
     STORE(point, target), .commands = LOOKS},
    {"up", "X,Y,Z", "Which way is up (+Z for levels, STL and 3MF, else +Y)",
     STORE(point, up), .commands = LOOKS},
    {"fov", "DEG", "Vertical field of view (45; 75 in maps)",
     STORE(positive, fov), .high = 180, .commands = LOOKS},
    {"ortho", "HEIGHT", "An orthographic view of this height; 'fit' frames the scene",
     STORE(height, ortho), .high = INFINITY, .commands = LOOKS},
    {"intrinsics", "FX,FY,CX,CY", "A calibrated camera in pixels, as in OpenCV; or the nine numbers "
     "of its matrix, by rows", STORE(intrinsics, intrinsics), .commands = RENDER | AUDIT | EXPORT},
    {"pose", "MATRIX", "From the camera, with +Z forward and +Y down, to the world: 12 or 16 "
     "numbers, by rows", STORE(pose, pose), .commands = RENDER | AUDIT | EXPORT},
    {"near", "D", "The nearest distance drawn",
     STORE(positive, near_distance), .high = INFINITY, .commands = LOOKS},
    {"far", "D", "The farthest distance drawn (the camera's, else no limit)",
     STORE(positive, far_distance), .high = INFINITY, .commands = LOOKS},

    {HEADING("Picture")},
    {"size", "WxH", "Size in pixels, or for print in mm, cm, in or pt, as in 120x80mm (1280x720)",
     STORE(size, page), .commands = LOOKS},
    {"dpi", "N", "Pixels to the inch in print (300 for a size in a unit of length)",
     STORE(number, dpi), .low = 1, .high = 65535, .commands = RENDER},
    {"scale", "N", "Multiply the pixels, line widths and point sizes together (1)",
     STORE(number, scale), .low = 0.01, .high = 100, .commands = RENDER},
    {"point-size", "PIXELS", "The size of every point (its own)",
     STORE(positive, point_size), .high = 1000, .commands = DRAWS},
    {"marker", NULL, "The shape of points that are not round already (square)",
     CHOOSE(markers, marker), .commands = DRAWS},
    {"background", "COLOR", "#rrggbb, a colour's name, or none (the scene's, else white)",
     STORE(color, background), .commands = DRAWS},
    {"opacity", "A", "X-ray: every material gets opacity A, from 0 to 1, and both sides",
     STORE(number, opacity), .high = 1, .commands = LOOKS},
    {"cull", NULL, "Hide back faces by material, never or always (auto)",
     CHOOSE(culls, cull), .commands = LOOKS},
    {"shade", NULL, "Lighting, or a view of the tree at work (lit)",
     CHOOSE(shades, shade), .commands = DRAWS},
    {"filter", NULL, "Texture filter (the material's, else trilinear)",
     CHOOSE(filters, filter), .commands = LOOKS},
    {"no-fog", NULL, "Leave out a level's fog",
     STORE(switch, no_fog), .commands = RENDER | VIEW},
    {"aa", NULL, "Samples a pixel (4)",
     CHOOSE(sample_counts, samples), .commands = DRAWS},
    {"layers", "NAME,...", "Draw only these layers (all)",
     STORE(text, layers), .commands = LOOKS},

    {HEADING("Showing the inside")},
    {"section", "[GLOB:]PLANE", "Keep one side of a plane, as in 'z<0' or 'x+y>40%'; 'x<0 or z<0' "
     "cuts out a wedge; repeatable", STORE(word, sections), .commands = LOADS},
    {"hatch", NULL, "Hatch the caps of sections",
     STORE(switch, hatch), .commands = LOADS},
    {"hatch-spacing", "D", "The distance between those lines, in the input's units; implies --hatch",
     STORE(positive, hatch_spacing), .high = 1e38, .commands = LOADS},
    {"no-caps", NULL, "Leave cut solids open",
     STORE(switch, no_caps), .commands = LOADS},
    {"hide", "GLOB", "Hide each part whose name, path or material matches; repeatable",
     STORE(word, hidden), .commands = LOADS},
    {"only", "GLOB", "Hide all the other parts; repeatable",
     STORE(word, only), .commands = LOADS},
    {"explode", "FACTOR", "Move the parts apart; 1 doubles their distances, and 0:1 or 0:1:0 runs "
     "over the frames", STORE(factors, explode), .commands = LOADS},

    {HEADING("Light")},
    {"environment", "FILE", "An equirectangular .hdr picture that lights the scene (a neutral studio)",
     STORE(text, environment), .commands = DRAWS | BUILD},
    {"environment-angle", "DEG", "Turn the environment counter-clockwise, seen from above (0)",
     STORE(number, environment_angle), .low = -1e6, .high = 1e6, .commands = DRAWS | BUILD},
    {"environment-intensity", "K", "Multiply its light; 0 leaves only the input's own lights (1)",
     STORE(number, environment_intensity), .high = 1e6, .commands = DRAWS | BUILD},
    {"exposure", "K", "Multiply the light that leaves lit surfaces (1)",
     STORE(positive, exposure), .high = 1e6, .commands = DRAWS},
    {"tonemap", NULL, "Compress highlights as Khronos PBR Neutral does, or clamp them (neutral)",
     CHOOSE(tonemaps, tonemap), .commands = DRAWS},
    {"shadows", NULL, "Soft shadows from the lights and the environment",
     STORE(switch, shadows), .commands = RENDER | VIEW},
    {"ground-shadow", NULL, "They also fall on an unseen plane under the scene; implies --shadows",
     STORE(switch, ground_shadow), .commands = RENDER | VIEW},

    {HEADING("Outlines")},
    {"edges", NULL, "Outline the input's polygons; crease is sharp edges, borders, silhouettes and intersections "
     "(none)", CHOOSE(edge_sets, edges), .commands = DRAWS},
    {"edge-color", "COLOR", "The outlines' colour (black)",
     STORE(color, edge_color), .commands = DRAWS},
    {"edge-width", "PIXELS", "The outlines' width (1)",
     STORE(positive, edge_width), .high = 1000, .commands = DRAWS},
    {"crease-angle", "DEG", "Faces that meet at more than this make a crease (40)",
     STORE(number, crease_angle), .high = 180, .commands = DRAWS},
    {"dash-hidden", NULL, "Dash the hidden parts of outlines; implies --edges crease",
     STORE(switch, dash_hidden), .commands = DRAWS},
    {"lines-only", NULL, "Only the visible strokes, with no faces; implies --edges crease",
     STORE(switch, lines_only), .commands = DRAWS},

    {HEADING("Order")},
    {"sort", NULL, "How the world layer is sorted (exact)",
     CHOOSE(sorts, sort), .commands = RENDER | VIEW},
    {"sort", NULL, "The sort to compare with the exact order (normal)",
     CHOOSE(sorts, sort), .commands = AUDIT},
    {"config", "FILE", "Define layers by 'cull-bin NAME ORDER TYPE' lines; repeatable",
     STORE(word, configs), .commands = LOADS},
    {"depth-prepass", NULL, "Depth-buffered opaque passes lay down depth before colour",
     STORE(switch, depth_prepass), .commands = DRAWS},

    {HEADING("Animation")},
    {"animation", "NAME", "Play this clip alone, by name or index; 'none' is the rest pose",
     STORE(text, animation), .commands = LOADS},
    {"time", "S", "The time of frame 0, in seconds (0)",
     STORE(number, time), .low = -INFINITY, .high = INFINITY, .commands = LOOKS | INFO},
    {"frames", "N", "How many frames there are (1)",
     STORE(integer, frames), .low = 1, .high = INT_MAX, .commands = DRAWS},
    {"fps", "F", "Frames a second (30)",
     STORE(positive, fps), .high = INFINITY, .commands = DRAWS},
    {"orbit", "DEG", "Turn the eye this far round the target over the N frames",
     STORE(number, orbit), .low = -INFINITY, .high = INFINITY, .commands = DRAWS},
    {"frame-range", "A-B", "Only frames A to B of the N, both included, counted from 0",
     STORE(range, frame_range), .commands = DRAWS},

    {HEADING("Input")},
    {"style", "GLOB:KEY=VALUE,...", "Set material keys for each file, node, mesh or material whose "
     "name or path matches; repeatable", STORE(word, styles), .commands = LOADS},
    {"variant", "NAME", "Show a glTF model's materials of this variant",
     STORE(text, variant), .commands = LOADS},
    {"allow", "DIR", "A folder that models and maps may read from, besides their own; repeatable",
     STORE(word, allowed), .commands = LOADS},
    {"wad", "FILE", "A WAD with a map's textures; repeatable",
     STORE(word, wads), .commands = LOADS},
    {"textures", "DIR", "A folder with a map's textures; repeatable",
     STORE(word, textures), .commands = LOADS},
    {"palette", "FILE", "Quake's palette.lmp or Quake 2's colormap.pcx; repeatable",
     STORE(word, palettes), .commands = LOADS},
    {"outside", NULL, "Keep the faces of a sealed .map that point into the void",
     STORE(switch, outside), .commands = LOADS},
    {"no-bake", NULL, "Skip a map's light baking",
     STORE(switch, no_bake), .commands = LOADS},
    {"effort", NULL, "Time to spend on the tree; auto builds one where it pays (auto)",
     CHOOSE(efforts, effort), .commands = LOADS},
    {"max-growth", "R", "Budget for fragments, as a multiple of the triangles (8)",
     STORE(number, max_growth), .low = 1, .high = INFINITY, .commands = LOADS},
    {"strict", NULL, "Make warnings errors",
     STORE(switch, strict), .commands = ALL},
    {"allow-warning", "NAME,...", "Warnings that --strict lets pass, by the names that they show "
     "in brackets; repeatable", STORE(warnings, allowed_warnings), .commands = ALL},

    {HEADING("Machine (no byte of the result depends on these)")},
    {"threads", "N", "Threads to use (0, for every core)",
     STORE(integer, threads), .high = 1024, .commands = ALL},
    {"isa", NULL, "Instruction set (auto)",
     CHOOSE(instruction_sets, isa), .commands = LOADS},
    {"reference", NULL, "The plain back-to-front painter, with no occlusion culling",
     STORE(switch, reference), .commands = DRAWS},

    {HEADING("About")},
    {"help", NULL, "Print this help", STORE(switch, help), .commands = ALL, .letter = 'h'},
    {"version", NULL, "Print the version", STORE(switch, version), .commands = ALL},
};
// clang-format on

const size_t cli_table_rows = CLI_COUNT_OF(cli_table);
_Static_assert(CLI_COUNT_OF(cli_table) <= CLI_MAX_ROWS, "raise CLI_MAX_ROWS");

const cli_option *cli_find_option(cli_command command, const char *name)
{
    for (const cli_option *row = cli_table; row < cli_table + cli_table_rows; row++)
        if (cli_applies(row, command) && strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

const char *cli_choice_name(const char *option, int value)
{
    for (const cli_option *row = cli_table; row < cli_table + cli_table_rows; row++)
        if (row->choice && strcmp(row->name, option) == 0)
            return row->choice(value);
    return NULL;
}
