/// Baking the light of Quake maps into lightmaps.
#ifndef CLEAVE_BAKE_H
#define CLEAVE_BAKE_H

#include <cleave/scene.h>

/// Whether clv_bake() has work to do: some map has lights, and still shows even light.
CLV_API bool clv_scene_needs_bake(const clv_scene *scene);

/// Fills the lightmap of each map that needs it, on all the context's threads. A map is lit by its
/// own lights and shadowed by its own brushes, wherever it was placed, so the texels depend on its
/// files alone. Call it before or after clv_compile(): neither needs the other. A map that fails
/// keeps its even light, and can be baked again.
CLV_API bool clv_bake(clv_scene *scene, clv_error *error);

/// The same, roughly and in a fraction of the time, for something to show meanwhile. The maps still
/// need clv_bake(), whose result this does not change.
CLV_API bool clv_bake_draft(clv_scene *scene, clv_error *error);

#endif
