// Turns what a view shows into a display list. Start here to read this folder.
//
// Programs that draw vectors take a pixel's coverage for its alpha, so shapes that merely abut
// leave a hairline between them (a conflation artefact). The faces are therefore cut into depth
// layers, as depth peeling does with pixels (Everitt, "Interactive Order-Independent Transparency",
// 2001): a point's layer is the number of translucent surfaces in front of it. The translucent
// faces of one layer never overlap, so they can be painted opaque in a group that carries their
// opacity, and a surface changes group only under an edge that shows anyway. Within a group, each
// colour is then trapped: it reaches a little way under those that follow it.
//
// Where too much overlaps for that, the faces are sorted by depth and painted from far to near,
// whole if they can be. A layer is then only a set of them that do not overlap.
//
// For each camera:
//
//     projected_scene.c    projects and clips the primitives, and gives each one colour
//     facets.c             finds where surfaces end, and gives each flat facet one colour
//     hidden_surfaces.c    cuts each face into fragments of one layer, and drops what is hidden
//       painters_order.c   or else sorts the faces from far to near
//     outlines.c           finds the strokes: feature_edges.c, hidden_lines.c, then strokes.c
//       edge_graph.c       joins triangles for the first of those, cracks.c and intersections.c
//     looks.c              chooses colours, gradients.c or the images of charts.c, by face_shader.c
//     fills.c              lists the surfaces' paths: planar_map.c, region.c, then trapping.c
//     points_and_lines.c   lists the points, sprites and strokes among them
#ifndef CLV_VECTOR_FIGURE_H
#define CLV_VECTOR_FIGURE_H

#include "vector/display_list.h"

#include <cleave/render.h>

// The scene must be compiled, with or without trees. Free the figure either way.
bool clv_figure_make(clv_figure *figure, const clv_scene *scene, const clv_view *view,
                     clv_display_form form, clv_error *error);

#endif
