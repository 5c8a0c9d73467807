// What the two halves of the reader of a model part share.
#ifndef CLV_IMPORT_3MF_PARSE_H
#define CLV_IMPORT_3MF_PARSE_H

#include "import/3mf/document.h"

// The `user` of the XML reader.
typedef struct clv_3mf_parser {
    clv_3mf *document;
    uint32_t part;
    clv_3mf_resource *open; // The resource that is being read.
    clv_xml_number_list numbers;

    clv_colors constituents; // Of the open composites.
    clv_color even_mixture;

    clv_3mf_beam usual_beam; // Of the open lattice.
    double least_length, ball_radius;
    bool has_balls;

    clv_points slice_vertices;
    uint32_t pen; // The vertex that the open polygon has reached.

    bool reads_modifier_flag;
} clv_3mf_parser;

// Makes the element's `id` the open resource.
bool clv_3mf_define(clv_xml *xml, clv_3mf_kind kind);

// An optional attribute that names a resource of this part, other than an object.
bool clv_3mf_read_ref(clv_xml *xml, const char *name, clv_3mf_ref *ref);

// properties.c
clv_xml_handler clv_3mf_start_base_materials, clv_3mf_start_base, clv_3mf_start_colors,
    clv_3mf_start_color, clv_3mf_start_texture, clv_3mf_start_coordinates, clv_3mf_start_coordinate,
    clv_3mf_start_composites, clv_3mf_start_composite, clv_3mf_start_multis, clv_3mf_start_multi,
    clv_3mf_start_display, clv_3mf_start_finish;

#endif
