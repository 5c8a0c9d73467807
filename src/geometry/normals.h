// Making the normals that a mesh lacks.
#ifndef CLV_GEOMETRY_NORMALS_H
#define CLV_GEOMETRY_NORMALS_H

#include "base/geometry.h"

// Gives a normal to each corner whose vertex has none, or a zero one. Faces that meet at a position
// share a normal there if a chain of edges no sharper than `crease_angle` joins them, or if all lie
// within half that angle of their mean. Neither the order of the faces nor the threads change a bit
// of it.
//
// Every vertex must be in use. Equal ones are welded, and one on a crease gets a copy for each
// further side, after all the others. When memory runs out it is false, and the geometry is fit
// only to be freed.
bool clv_make_normals(clv_context *context, clv_geometry *geometry, double crease_angle);

#endif
