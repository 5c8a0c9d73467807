// The command line of both programs, as values.
#ifndef CLV_CLI_OPTIONS_H
#define CLV_CLI_OPTIONS_H

#include <cleave/cleave.h>
#include <stdio.h>

typedef enum cli_command {
    CLI_BUILD,
    CLI_RENDER,
    CLI_VIEW,
    CLI_INFO,
    CLI_DIFF,
    CLI_AUDIT,
    CLI_EXPORT,
    CLI_COMMAND_COUNT,
} cli_command;

// Words of the command line. The items end with NULL, or are NULL when there are none.
typedef struct cli_words {
    const char **items;
    size_t count;
} cli_words;

typedef struct cli_point {
    clv_vec3 value;
    bool given;
} cli_point;

typedef struct cli_color {
    clv_color value;
    bool given;
} cli_color;

typedef struct cli_size {
    int width, height;
} cli_size;

// The value of --size.
typedef struct cli_page {
    cli_size pixels;
    double millimetres[2]; // 0 unless it was given in a unit of length.
} cli_page;

enum { CLI_MAX_FACTORS = 16 };

typedef struct cli_factors {
    double values[CLI_MAX_FACTORS];
    int count;
} cli_factors;

typedef struct cli_range {
    int first, last; // Both included.
} cli_range;

typedef struct cli_pose {
    clv_affine value;
    bool given;
} cli_pose;

enum { CLI_UNSET = -1, CLI_BUFFER_COUNT = 4 };

// Each field is named after its option, and holds the default if that was not given. The strings
// are those of argv.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is only one, grouped by topic.
typedef struct cli_options {
    cli_command command;
    cli_words inputs;
    const char *output;
    const char *buffer_paths[CLI_BUFFER_COUNT]; // Of --depth, --object, --triangle and --normal.
    int format;                                 // Of what the command writes, or CLI_UNSET.

    cli_words allowed, wads, textures, palettes, styles, configs;
    const char *variant;
    clv_effort effort;
    double max_growth;
    bool outside, no_bake, no_fog, strict;
    uint64_t allowed_warnings; // A bit for each clv_warning.

    cli_point eye, target, up;
    double fov, ortho, near_distance; // 0 if not given. A negative `ortho` is to be fitted.
    double far_distance;              // 0 if not given.
    int side;                         // The clv_side of --view, or CLI_UNSET.
    double azimuth, elevation, zoom;  // NaN if not given.
    const char *camera;
    clv_intrinsics intrinsics; // All 0 if not given.
    cli_pose pose;

    cli_words sections, hidden, only;
    cli_factors explode;
    double hatch_spacing; // 0 if not given.
    bool hatch, no_caps;

    // Once all is parsed, these have --dpi and --scale applied, and a page if either gives one.
    union {
        cli_page page;
        cli_size size;
    };
    double scale, dpi; // The second is 0 if nothing gives it.
    int quality;
    double point_size; // 0 if not given.
    int marker;        // 1 for round.
    cli_color background;
    double opacity; // Negative if not given.
    clv_cull cull;
    clv_shade shade;
    clv_filter filter;
    int samples;
    clv_sort sort;
    const char *layers;

    const char *environment;
    double environment_angle, environment_intensity; // NaN if not given.
    double exposure;
    clv_tonemap tonemap;
    bool shadows, ground_shadow;

    int edges; // A clv_edges, or CLI_UNSET.
    cli_color edge_color;
    double edge_width, crease_angle;
    bool dash_hidden, lines_only;

    const char *animation;
    double time, fps, orbit;
    int frames;
    cli_range frame_range; // Within `frames`; all of them if not given.

    int threads;
    clv_isa isa;
    bool reference, depth_prepass, stats;

    int tolerance, max_pixels;
    const char *junit;
    bool json, check, dot, tree, update, no_hud, help, version;

    // For a program that has no use for standard error: if set, it hears the warnings instead.
    void (*on_warning)(void *user, clv_warning warning, const char *message);
    void *warning_user;
} cli_options;

// Whether an option asks for a framed view, whatever cameras the scene has.
bool cli_asks_for_framing(const cli_options *options);

// The word that an option such as "shade" takes for a value of its enum, or NULL past the last.
const char *cli_choice_name(const char *option, int value);

const char *cli_command_name(cli_command command);
void cli_print_help(cli_command command, FILE *to);

// The help of `cleave` itself.
void cli_print_overview(FILE *to);

#endif
