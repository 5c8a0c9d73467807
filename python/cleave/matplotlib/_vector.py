"""Draws cleave's display list as matplotlib's paths."""

from typing import Any

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, IdentityTransform, TransformedPath

from .._native import call, ffi, lib
from ._arrays import Array, firsts, successors
from ._drawing import Drawing, Markers
from ._scene import ScreenScene

# cleave orders a square in place of each marker, and the marker is drawn in what shows of that.
# The square's colour is the marker's index, and it is translucent, so that it hides nothing.
_Squares = dict[int, tuple[Markers, Array, float]]  # By node: markers, their indices and the side.
_MOST_A_NODE = 1 << 24


def _add_squares(drawing: Drawing, scene: ScreenScene) -> _Squares:
    squares = {}
    for markers in drawing.markers:
        for scale, group in markers.by_size(2):
            side = 2 * markers.reach(scale) + 1
            for first in range(0, len(group), _MOST_A_NODE):
                part = group[first : first + _MOST_A_NODE]
                packed = (np.arange(len(part)) | 128 << 24).astype("<u4")
                colors = packed.view(np.uint8).reshape(-1, 4) / 255
                squares[scene.add_sprites(markers.points[part], colors, side)] = markers, part, side
    return squares


def _copy(pointer: Any, count: int, dtype: Any) -> Array:
    """An array of the list whose items are pairs."""
    data = ffi.buffer(pointer, count * 2 * np.dtype(dtype).itemsize) if count else b""
    return np.frombuffer(data, dtype).reshape(-1, 2).copy()


def _path(points: Array, sizes: Array, closed: bool) -> Any:
    if closed:
        points = np.insert(points, np.cumsum(sizes), points[firsts(sizes)], axis=0)
        sizes = sizes + 1
    codes = np.full(len(points), Path.LINETO, np.uint8)
    codes[firsts(sizes)] = Path.MOVETO
    if closed:
        codes[np.cumsum(sizes) - 1] = Path.CLOSEPOLY
    return Path(points, codes)


def _area(points: Array, sizes: Array) -> float:
    x, y = (points - points[0]).T
    following = successors(sizes)
    return abs(float(x @ y[following] - y @ x[following])) / 2


def _draw_marker(renderer: Any, gc: Any, markers: Markers, index: int, point: float) -> None:
    face, edge = tuple(markers.faces[index].tolist()), tuple(markers.edges[index].tolist())
    gc.set_foreground(edge, isRGBA=True)
    gc.set_linewidth(markers.width / point if edge[3] else 0)
    gc.set_joinstyle(markers.join)
    gc.set_capstyle(markers.cap)
    gc.set_dashes(*markers.dashes)
    transform = Affine2D().scale(markers.scales[index]).translate(*markers.points[index, :2])
    renderer.draw_path(gc, markers.path, transform, face if face[3] else None)


def draw_paths(drawing: Drawing, renderer: Any) -> None:
    """Raises Error, before it draws anything, if the figure is past cleave's limits."""
    scene = ScreenScene()
    scene.begin(drawing)
    squares = _add_squares(drawing, scene)
    view = scene.finish(drawing, 1)
    made = call(lib.clv_display_list_create, scene.scene, view, lib.CLV_FORM_PLAIN, ffi.NULL)
    figure = ffi.gc(made, lib.clv_display_list_destroy)
    left, bottom, _, height = drawing.viewport()
    all_points = _copy(figure.points, figure.point_count, float) * [1, -1] + [left, bottom + height]
    subpaths = _copy(figure.subpaths, figure.subpath_count, np.uint32).astype(np.intp)
    identity = IdentityTransform()

    renderer.open_group("cleave3d")
    for command in (figure.commands[i] for i in range(figure.command_count)):
        # One camera and a clear background leave no other commands.
        assert command.op in (lib.CLV_DISPLAY_FILL, lib.CLV_DISPLAY_STROKE)
        path = command.path
        starts, sizes = subpaths[path.first_subpath : path.first_subpath + path.subpath_count].T
        points = all_points[starts[0] : starts[-1] + sizes[-1]]
        color = tuple((command.color >> shift & 255) / 255 for shift in (0, 8, 16, 24))
        gc = renderer.new_gc()
        gc.set_clip_rectangle(drawing.box)
        gc.set_snap(False)
        if command.op == lib.CLV_DISPLAY_STROKE:
            gc.set_foreground(color, isRGBA=True)
            gc.set_linewidth(path.width / drawing.point)
            gc.set_capstyle("butt")
            gc.set_joinstyle(scene.stroke_joins.get(path.node, "round"))
            renderer.draw_path(gc, _path(points, sizes, closed=False), identity)
        elif path.source == lib.CLV_SOURCE_POINT:
            markers, indices, side = squares[path.node]
            if _area(points, sizes) < 0.999 * side**2:
                gc.set_clip_path(TransformedPath(_path(points, sizes, closed=True), identity))
            index = indices[command.color % _MOST_A_NODE]
            _draw_marker(renderer, gc, markers, index, drawing.point)
        else:
            gc.set_foreground(color, isRGBA=True)
            gc.set_linewidth(0)
            renderer.draw_path(gc, _path(points, sizes, closed=True), identity, color)
        gc.restore()
    renderer.close_group("cleave3d")
