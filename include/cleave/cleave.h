/// cleave: a BSP-tree software rasterizer that draws every surface in exact order.
///
/// A picture takes four steps:
///
///     clv_scene_load()    or the builders of scene.h   describe what there is
///     clv_compile()                                    split it into trees, once
///     clv_render()        for each frame               walk the trees into your pixels
///     clv_png_write()     or clv_sdl_render()          keep or show them
///
/// base.h states the rules for errors, ownership, threads and option structs that every
/// declaration follows unless it says otherwise.
#ifndef CLEAVE_CLEAVE_H
#define CLEAVE_CLEAVE_H

#include <cleave/animation.h>
#include <cleave/audit.h>
#include <cleave/bake.h>
#include <cleave/base.h>
#include <cleave/buffers.h>
#include <cleave/compare.h>
#include <cleave/compile.h>
#include <cleave/display_list.h>
#include <cleave/export.h>
#include <cleave/import.h>
#include <cleave/level.h>
#include <cleave/parts.h>
#include <cleave/render.h>
#include <cleave/scene.h>
#include <cleave/sorted.h>
#include <cleave/warnings.h>

#endif
