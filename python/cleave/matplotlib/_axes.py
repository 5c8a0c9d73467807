"""The axes, which swap their 3D artists for one that draws them all while a draw lasts."""

import warnings
import weakref
from typing import Any

from matplotlib.artist import Artist, allow_rasterization
from matplotlib.backends.backend_agg import RendererAgg
from mpl_toolkits.mplot3d import axes3d

from .._errors import Error, Warning
from ._artists import can_read, read
from ._drawing import Drawing
from ._projection import Projection
from ._raster import draw_pixels
from ._scene import ScreenScene
from ._vector import draw_paths

# Kept from draw to draw, but outside the axes, which have to pickle.
_scenes: "weakref.WeakKeyDictionary[Any, ScreenScene]" = weakref.WeakKeyDictionary()

_draw_unordered = axes3d.Axes3D.draw  # Before install() replaces it.


class Axes3D(axes3d.Axes3D):
    """3D axes whose surfaces, lines and markers hide each other exactly."""

    @allow_rasterization
    def draw(self, renderer: Any) -> None:
        children: list[Any] = self._children
        # Collections go just above the axis lines in matplotlib, and so below text and legends.
        above_axes = max(axis.get_zorder() for axis in (self.xaxis, self.yaxis, self.zaxis)) + 1
        groups: dict[float, list[Any]] = {}
        others = []
        for artist in children:
            if can_read(artist, self):
                zorder = above_axes if self.computed_zorder else artist.get_zorder()
                groups.setdefault(zorder, []).append(artist)
            else:
                others.append(artist)
        layers = [_Layer(self, children, artists, zorder) for zorder, artists in groups.items()]
        self._children: list[Any] = [*layers, *others]
        try:
            _draw_unordered(self, renderer)
        finally:
            self._children = children


class Cleave3D(Axes3D):
    """The same axes, under a name of their own."""

    name = "cleave3d"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.name = "3d"  # By this, matplotlib and other libraries know 3D axes.
        super().__init__(*args, **kwargs)


class _Layer(Artist):
    """Artists that are ordered together."""

    def __init__(self, axes: Any, children: list[Any], artists: list[Any], zorder: float) -> None:
        super().__init__()
        self._owner, self._children, self._artists = axes, children, artists
        self.set_figure(axes.figure)
        self.set_zorder(zorder)
        self.set_rasterized(any(artist.get_rasterized() for artist in artists))

    @allow_rasterization
    def draw(self, renderer: Any) -> None:
        axes = self._owner
        axes._children = self._children  # A legend looks at them to find its place.
        # A vector renderer stands in for Agg while it draws what is `rasterized`.
        in_pixels = any(
            isinstance(one, RendererAgg) for one in (renderer, getattr(renderer, "_renderer", None))
        )
        clipped = all(artist.get_clip_on() for artist in self._artists)
        box = axes.bbox if clipped else axes.figure.figure.bbox
        if not (box.width > 0 and box.height > 0):
            return
        drawing = Drawing(box, renderer.points_to_pixels(1.0), in_pixels)
        projection = Projection(axes)
        for artist in self._artists:
            read(artist, projection, drawing, renderer)
            artist.stale = False
        if in_pixels:
            if axes not in _scenes:
                _scenes[axes] = ScreenScene()
            draw_pixels(drawing, _scenes[axes], renderer)
            return
        try:
            draw_paths(drawing, renderer)
        except Error as error:
            if self.get_rasterized():
                raise
            warnings.warn(f"the 3D artists are drawn as an image: {error}", Warning, stacklevel=2)
            self.set_rasterized(True)
            self.draw(renderer)
