"""Draws with cleave's rasteriser, and hands matplotlib the picture."""

import math
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Affine2D

from .._native import call, ffi, lib
from ._arrays import Array
from ._drawing import Drawing, Markers
from ._scene import ScreenScene, image_of

_SIZES_A_DOUBLING = 24  # Markers within 3% of each other share a texture.
_LARGEST_TEXTURE = 1024


def _coverage(markers: Markers, scale: float, side: int, point: float, of_edge: bool) -> Array:
    """A white texture, with the alpha of a marker's face or edge as matplotlib draws it."""
    texels = min(2 * side, _LARGEST_TEXTURE)
    zoom = texels / side
    renderer: Any = RendererAgg(texels, texels, 72 * point * zoom)
    gc = renderer.new_gc()
    gc.set_snap(False)
    gc.set_linewidth(markers.width / point if of_edge else 0)
    gc.set_joinstyle(markers.join)
    gc.set_capstyle(markers.cap)
    gc.set_dashes(*markers.dashes)
    transform = Affine2D().scale(scale * zoom).translate(texels / 2, texels / 2)
    renderer.draw_path(gc, markers.path, transform, None if of_edge else (0, 0, 0, 1))
    texture = np.array(renderer.buffer_rgba())
    texture[..., :3] = 255
    return texture


def _add_markers(markers: Markers, scene: ScreenScene, point: float) -> None:
    for scale, group in markers.by_size(_SIZES_A_DOUBLING):
        side = 2 * math.ceil(markers.reach(scale) + 1)
        for colors, of_edge in ((markers.faces[group], False), (markers.edges[group], True)):
            if colors[:, 3].any() and (markers.width > 0 or not of_edge):
                texture = _coverage(markers, scale, side, point, of_edge)
                scene.add_sprites(markers.points[group], colors, side, texture)


def draw_pixels(drawing: Drawing, scene: ScreenScene, renderer: Any) -> None:
    scene.begin(drawing)
    for markers in drawing.markers:
        _add_markers(markers, scene, drawing.point)
    # Thin lines show the steps of four samples, which the edges of surfaces do not.
    view = scene.finish(drawing, 1 if not drawing.antialiased else 16 if drawing.strokes else 4)
    left, bottom, width, height = drawing.viewport()
    pixels = np.empty((height, width, 4), np.uint8)
    call(lib.clv_render, scene.renderer, scene.scene, view, image_of(pixels), ffi.NULL)
    gc = renderer.new_gc()
    gc.set_clip_rectangle(drawing.box)
    renderer.draw_image(gc, left, bottom, pixels[::-1])
    gc.restore()
