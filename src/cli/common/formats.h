// The formats that `cleave render` writes. A new one is a row of the table in formats.c, from which
// the words of --format, the help and the extensions follow.
#ifndef CLV_CLI_FORMATS_H
#define CLV_CLI_FORMATS_H

#include <cleave/cleave.h>

// All that a frame may be written from.
typedef struct cli_frame {
    clv_context *context;
    const clv_scene *scene;
    const clv_view *view;
    const clv_image *image; // What the view shows, unless the format `is_vector`.
    clv_export_def def;
    clv_picture_def picture;
} cli_frame;

typedef struct cli_picture_format {
    const char *name; // Also its extension.
    bool (*write)(const cli_frame *frame, clv_writer writer, clv_error *error);
    const char *other_extension; // Or NULL.
    clv_picture_format picture;  // For one that the library makes from pixels.
    bool is_movie;               // Its frames go to a clv_movie, and it has no `write`.
    bool is_vector;              // It is made from the scene, and not from pixels.
    bool is_text;                // A terminal may be given it.
    bool holds_many;             // One file takes frame after frame.
    bool needs_sidecar;          // It has no room for a checksum: see clv_output_mark().
} cli_picture_format;

// NULL past the last. The first is the default.
const cli_picture_format *cli_picture_format_at(int index);

#endif
