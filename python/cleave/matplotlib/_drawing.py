"""What a set of artists draws: polygons, lines and markers on the screen, each with its depth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from matplotlib.path import Path

from ._arrays import Array
from ._segments import Segments

_WIDE = 3.0  # In pixels. On a thinner line, nobody can tell a square joint from a round one.

Dashes = tuple[float, Sequence[float] | None]  # matplotlib's offset and pattern, in points.


class Fills(NamedTuple):
    points: Array
    sizes: Array
    colors: Array  # One a polygon.


class Strokes(NamedTuple):
    segments: Segments  # To be drawn with square caps.
    width: float
    join: str


@dataclass
class Markers:
    """Copies of one shape. `scales` take its path to pixels."""

    path: Any
    points: Array
    scales: Array
    faces: Array
    edges: Array
    width: float = 0.0
    join: str = "round"
    cap: str = "butt"
    dashes: Dashes = (0, None)

    def reach(self, scale: float) -> float:
        """How far from its centre a marker may paint."""
        vertices = self.path.vertices
        if self.path.codes is not None:
            vertices = vertices[self.path.codes != Path.CLOSEPOLY]
        rim = self.width * (2 if self.join == "miter" else 0.75)
        return float(np.abs(vertices).max(initial=0) * scale + rim)

    def by_size(self, steps: int) -> list[tuple[float, Array]]:
        """Groups the markers by their scale, rounded to this many steps in each doubling."""
        step = np.round(np.log2(self.scales) * steps)
        groups = [np.flatnonzero(step == value) for value in np.unique(step)]
        return [(float(self.scales[group].max()), group) for group in groups]


@dataclass
class Drawing:
    box: Any  # It is clipped to this.
    point: float  # In pixels.
    in_pixels: bool
    antialiased: bool = False
    widest_line: float = 0.0  # So far.
    fills: list[Fills] = field(default_factory=list)
    strokes: list[Strokes] = field(default_factory=list)
    markers: list[Markers] = field(default_factory=list)

    def viewport(self) -> tuple[int, int, int, int]:
        """The left, bottom, width and height of the whole pixels that hold the box."""
        left, bottom = math.floor(self.box.x0), math.floor(self.box.y0)
        return left, bottom, math.ceil(self.box.x1) - left, math.ceil(self.box.y1) - bottom

    def add_fills(self, points: Array, sizes: Array, colors: Array) -> None:
        """Adds polygons, without the corners that are not finite."""
        if not np.isfinite(points).all():
            finite = np.isfinite(points).all(axis=1)
            polygon = np.repeat(np.arange(len(sizes)), sizes)
            points, sizes = points[finite], np.bincount(polygon[finite], minlength=len(sizes))
        shown = (sizes >= 3) & (colors[:, 3] > 0)
        if not shown.all():
            points, sizes, colors = points[np.repeat(shown, sizes)], sizes[shown], colors[shown]
        if len(sizes):
            self.fills.append(Fills(points, sizes, colors))

    def add_strokes(
        self, segments: Segments, width: float, dashes: Dashes, cap: str, join: str
    ) -> None:
        """Adds lines of a width in pixels. Segments that are not finite are gaps.

        `cap` is matplotlib's name, or "joined" where each polyline ends at its start.
        """
        with np.errstate(invalid="ignore"):
            lengths = segments.lengths()
            finite = np.isfinite(lengths + segments.starts[:, 2] + segments.ends[:, 2])
            segments = segments.take(finite & (lengths > 0) & (segments.colors[:, 3] > 0))
        offset, pattern = dashes
        if pattern is not None and len(pattern) and len(segments.starts):
            bounds = self.box.padded(width).get_points()
            segments = segments.dashed(
                offset * self.point, [step * self.point for step in pattern], bounds
            )
        if not (width > 0 and len(segments.starts)):
            return
        # Pieces that overlap would show in a translucent line.
        in_pieces = width > _WIDE and bool((segments.colors[:, 3] == 1).all())
        if cap == "joined":
            cap = "round" if in_pieces and join == "round" else "projecting"
        if in_pieces and cap == "round":
            self._add_discs(*segments.tips(), width)
            cap = "butt"
        if in_pieces and self.in_pixels and join == "round":
            self._add_bands(segments, width, cap)
            return
        if cap != "projecting":
            # A square cap that is shorter by this much has the area of a round one.
            segments = segments.trimmed(width / 2 * (1 if cap == "butt" else 1 - math.pi / 4))
        if len(segments.starts):
            self.strokes.append(Strokes(segments, width, join))

    def add_markers(self, markers: Markers) -> None:
        shown = np.isfinite(markers.points).all(axis=1) & np.isfinite(markers.scales)
        shown &= markers.scales > 0
        for name in ("points", "scales", "faces", "edges"):
            setattr(markers, name, getattr(markers, name)[shown])
        if shown.any() and len(markers.path.vertices):
            self.markers.append(markers)

    def _add_bands(self, segments: Segments, width: float, cap: str) -> None:
        first = segments.begins()
        self._add_discs(segments.starts[~first], segments.colors[~first], width)
        if cap == "projecting":
            along = (segments.ends - segments.starts) * (width / 2 / segments.lengths()[:, None])
            along[:, 2] = np.clip(along[:, 2], -width, width)  # A line may point at the eye.
            segments = segments._replace(
                starts=segments.starts - along * first[:, None],
                ends=segments.ends + along * np.roll(first, -1)[:, None],
            )
        self.add_fills(segments.bands(width), np.full(len(first), 4), segments.colors)

    def _add_discs(self, points: Array, colors: Array, width: float) -> None:
        radii = np.full(len(points), width / 2)
        self.add_markers(Markers(Path.unit_circle(), points, radii, colors, np.zeros_like(colors)))
