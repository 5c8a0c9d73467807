"""Reads matplotlib's 3D artists. They have no public way to give their points in 3D."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colors as mcolors
from matplotlib import lines
from matplotlib.artist import Artist
from matplotlib.collections import Collection
from matplotlib.contour import ContourSet
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from mpl_toolkits.mplot3d import art3d

from ._arrays import Array, cycled, firsts, owners, successors
from ._drawing import Dashes, Drawing, Markers
from ._projection import Projection
from ._segments import Segments, slopes
from ._trapezoids import fit_plane, on_plane, trapezoids

# In points: lines move this far toward the eye, so that one that lies in a surface shows whole.
_LINE_LIFT = 2.0
_STEEPEST = 8.0  # The edges of a polygon that is steeper than this may sink into it.


class _Style(NamedTuple):
    """The properties of some paths. Each list repeats, and no colours means no paint."""

    faces: Any
    edges: Any
    widths: Any
    dashes: Sequence[Dashes]
    cap: str
    join: str


class _Job(NamedTuple):
    artist: Any
    projection: Projection
    drawing: Drawing
    renderer: Any

    def project(self, points: Any) -> Array:
        return self.projection(self.artist, points)


class _PendingPaths(Sequence[Any]):
    """A collection's paths in 2D, which are most of matplotlib's time, and which few ask for."""

    def __init__(self, artist: Any) -> None:
        self._artist = artist

    def _paths(self) -> Any:
        if self._artist._paths is self:
            self._artist.do_3d_projection()
            self._artist._stale = False
        return self._artist._paths

    def __len__(self) -> int:
        return len(self._paths())

    def __getitem__(self, index: Any) -> Any:
        return self._paths()[index]


def _rows(xyz: Sequence[Any]) -> Array:
    columns = [np.ma.filled(np.ma.asarray(c, float), np.nan).ravel() for c in xyz]
    return np.column_stack(np.broadcast_arrays(*columns))


def _name(style: Any, default: str) -> str:
    return str(getattr(style, "name", style) or default)


def _colors(colors: Any, count: int) -> Array:
    return cycled(colors, count) if len(colors) else np.zeros((count, 4))


def _style_of(collection: Any, faces: Any, edges: Any) -> _Style:
    cap, join = _name(collection._capstyle, "butt"), _name(collection._joinstyle, "round")
    return _Style(faces, edges, collection._linewidths, collection._linestyles, cap, join)


def _joined(parts: Any) -> tuple[Any, Array]:
    """All points of a list of polylines, and the size of each."""
    if isinstance(parts, np.ndarray) and parts.ndim == 3:
        return parts.reshape(-1, 3), np.full(len(parts), parts.shape[1])
    sizes = np.fromiter(map(len, parts), np.intp, len(parts))
    filled = [part for part in parts if len(part)]
    join = np.ma.concatenate if any(map(np.ma.isMaskedArray, filled)) else np.concatenate
    return (join(filled) if filled else np.empty((0, 3))), sizes


# Paths -------------------------------------------------------------------------------------------


def _line_lift(drawing: Drawing, width: Any) -> Any:
    return np.maximum(_LINE_LIFT * drawing.point, width / 2)


def _add_outlines(
    drawing: Drawing, points: Array, sizes: Array, style: _Style, closed: bool
) -> None:
    if not (len(style.edges) and len(style.widths) and len(points)):
        return
    count = len(sizes)
    edges, faces = _colors(style.edges, count), _colors(style.faces, count)
    widths = cycled(style.widths, count) * drawing.point
    shown = (widths > 0) & (edges[:, 3] > 0)
    if closed and count > 1:
        # Thin edges in the colour of their faces are there to hide seams, and these have none.
        shown &= (widths > drawing.point) | (edges[:, 3] < 1) | (edges != faces).any(axis=1)
    if not shown.any():
        return
    points, path, following = points.astype(float), owners(sizes), successors(sizes)
    lifts = _line_lift(drawing, widths)
    if closed and len(style.faces):
        # Just enough to clear their own polygon. A vector line shows wherever its middle does.
        slope = slopes(points, sizes, following) if drawing.in_pixels else 0
        lifts = widths / 2 * np.clip(slope + 0.5, 1, _STEEPEST)
    points[:, 2] += lifts[path]
    drawn = shown[path] & (closed | (following > np.arange(len(points))))
    patterns = [(offset, None if on is None else tuple(on)) for offset, on in style.dashes]
    distinct = list(dict.fromkeys(patterns))
    pattern = cycled([distinct.index(one) for one in patterns], count)
    kinds = set(zip(widths[shown].tolist(), pattern[shown].tolist(), strict=True))
    for width, index in sorted(kinds):
        at = np.flatnonzero(drawn & ((widths == width) & (pattern == index))[path])
        cap = "joined" if closed and distinct[index][1] is None else style.cap
        segments = Segments(points[at], points[following[at]], edges[path[at]])
        drawing.add_strokes(segments, width, distinct[index], cap, style.join)


def _add_paths(job: _Job, data: Any, sizes: Array, style: _Style, closed: bool) -> None:
    """Adds paths that are one polyline each."""
    drawing = job.drawing
    points, sizes = job.projection.paths(job.artist, data, sizes, closed)
    if len(style.faces):
        drawing.add_fills(points, sizes, cycled(style.faces, len(sizes)))
    _add_outlines(drawing, points, sizes, style, closed)


def _rings(points: Array, codes: Any) -> tuple[Array, Array]:
    """A path as polylines. Those that are closed end on their first point."""
    if codes is None or not len(codes):
        return points, np.array([len(points)])
    codes = np.asarray(codes)
    starts = np.union1d(0, np.flatnonzero(codes == Path.MOVETO))
    sizes = np.diff(starts, append=len(points))
    points = np.where((codes == Path.CLOSEPOLY)[:, None], points[starts[owners(sizes)]], points)
    if not np.isin(codes, (Path.CURVE3, Path.CURVE4)).any() or not np.isfinite(points).all():
        return points, sizes
    zoom = 8  # matplotlib flattens curves to within half a unit.
    rings: Any = Path(points[:, :2] * zoom, codes).to_polygons(closed_only=False)
    if not rings:
        return points[:0], sizes[:0]
    flat = on_plane(fit_plane(points), np.concatenate(rings) / zoom)
    return flat, np.array([len(ring) for ring in rings])


def _add_compound_paths(job: _Job, paths: Any, style: _Style) -> None:
    """Adds flat paths, each a pair of points and codes, which may have holes and curves."""
    for index, (vertices, codes) in enumerate(paths):
        if not len(vertices):
            continue
        points, sizes = _rings(job.project(vertices), codes)
        lists: list[Any] = [style.faces, style.edges, style.widths, style.dashes]
        faces, edges, widths, dashes = ([v[index % len(v)]] if len(v) else [] for v in lists)
        finite = np.isfinite(points).all(axis=1)
        if faces and faces[0][3] > 0 and finite.any():
            corners = trapezoids(points[finite], np.bincount(owners(sizes)[finite]))
            count = len(corners) // 4
            job.drawing.add_fills(corners, np.full(count, 4), cycled(faces, count))
        outline = _Style([], edges, widths, dashes, style.cap, style.join)
        if len(points) and dashes[0][1] is None:
            ends = firsts(sizes) + sizes - 1
            if (points[firsts(sizes)] == points[ends]).all():
                outline = outline._replace(cap="joined")
        _add_outlines(job.drawing, points, sizes, outline, closed=False)


# Artists -----------------------------------------------------------------------------------------


def _polygons_of(artist: Any) -> tuple[Any, Array]:
    if not hasattr(artist, "_faces"):  # Before 3.10.
        stops = np.fromiter(map(operator.attrgetter("stop"), artist._segslices), np.intp)
        return artist._vec[:3].T, np.diff(stops, prepend=0)
    if not np.any(artist._invalid_vertices):
        return _joined(artist._faces)
    valid = ~artist._invalid_vertices
    return artist._faces[valid], valid.sum(axis=1)


def _read_polygons(job: _Job) -> None:
    artist = job.artist
    if artist.get_array() is not None:
        artist.update_scalarmappable()
        if artist._face_is_mapped:
            artist._facecolor3d = artist._facecolors
        if artist._edge_is_mapped:
            artist._edgecolor3d = artist._edgecolors
    style = _style_of(artist, artist._facecolor3d, artist._edgecolor3d)
    points, sizes = _polygons_of(artist)
    if artist._codes3d is not None and len(artist._codes3d):
        parts = np.split(points, np.cumsum(sizes)[:-1])
        _add_compound_paths(job, zip(parts, artist._codes3d, strict=False), style)
    else:
        _add_paths(job, points, sizes, style, artist._closed)
    # The getters project the artist when they miss these.
    vars(artist).pop("_facecolors2d", None)
    vars(artist).pop("_edgecolors2d", None)
    artist._paths = _PendingPaths(artist)


def _read_line_collection(job: _Job) -> None:
    artist = job.artist
    artist.update_scalarmappable()
    points, sizes = _joined(artist._segments3d)
    style = _style_of(artist, artist.get_facecolor(), artist.get_edgecolor())
    _add_paths(job, points, sizes, style, closed=False)
    artist._paths = _PendingPaths(artist)


def _read_contours(job: _Job) -> None:
    artist = job.artist
    artist.do_3d_projection()
    artist.update_scalarmappable()
    style = _style_of(artist, artist.get_facecolor(), artist.get_edgecolor())
    _add_compound_paths(job, artist._3dverts_codes, style)


def _read_patch(job: _Job) -> None:
    artist = job.artist
    artist.do_3d_projection()
    style = _Style(
        [artist.get_facecolor()],
        [artist.get_edgecolor()],
        [0 if artist.get_linestyle() == "None" else artist.get_linewidth()],
        [artist._dash_pattern],
        artist.get_capstyle(),
        artist.get_joinstyle(),
    )
    _add_compound_paths(job, [(artist._segment3d, getattr(artist, "_code3d", None))], style)


def _read_scatter(job: _Job) -> None:
    artist, drawing = job.artist, job.drawing
    artist.do_3d_projection()  # It sorts the sizes and colours, and fades those by depth.
    artist.update_scalarmappable()
    points = job.project(_rows(artist._offsets3d)).astype(float)
    paths, count = artist.get_paths(), len(points)
    if not (count and len(paths) and len(artist._sizes)):
        return
    points = points[artist._z_markers_idx]
    with np.errstate(invalid="ignore"):
        sizes = np.ma.filled(np.ma.asarray(artist._sizes, float), np.nan)
        scales = np.sqrt(cycled(sizes, count)) * drawing.point
    # One lift for all keeps their order. It lets a marker on a surface show, as a ball would.
    sized = scales[scales > 0]
    points[:, 2] += _line_lift(drawing, 0) + (np.median(sized) / 2 if len(sized) else 0)
    style = _style_of(artist, artist.get_facecolor(), artist.get_edgecolor())
    faces, edges = _colors(style.faces, count), _colors(style.edges, count)
    widths = cycled(style.widths if len(style.widths) else [0], count) * drawing.point
    widths = np.round(widths, 1) if len(np.unique(widths)) > 16 else widths
    for index, path in enumerate(paths):
        for width in np.unique(widths):
            at = np.flatnonzero((widths == width) & (np.arange(count) % len(paths) == index))
            markers = Markers(path, points[at], scales[at], faces[at], edges[at], float(width))
            markers.join, markers.cap, markers.dashes = style.join, style.cap, style.dashes[0]
            drawing.add_markers(markers)


def _add_line_markers(line: Any, points: Array, drawing: Drawing) -> None:
    if line.get_markevery() is not None:
        chosen = vars(lines)["_mark_every_path"](
            line.get_markevery(), Path(points[:, :2]), IdentityTransform(), line.axes
        )
        points = points[np.isin(points[:, :2] @ [1, 1j], chosen.vertices @ [1, 1j])]
    marker, count = line._marker, len(points)
    is_pixel = isinstance(marker.get_marker(), str) and marker.get_marker() == ","
    scale = 1 if is_pixel else line.get_markersize() * drawing.point
    width = 0 if is_pixel else line.get_markeredgewidth() * drawing.point
    edge = mcolors.to_rgba(line.get_markeredgecolor(), line.get_alpha())
    halves = [
        (marker.get_path(), marker.get_transform, line.get_markerfacecolor()),
        (marker.get_alt_path(), marker.get_alt_transform, line.get_markerfacecoloralt()),
    ]
    for path, transform, color in halves:
        if path is not None:
            face = mcolors.to_rgba(color, line.get_alpha())
            if isinstance(line._markeredgecolor, str) and line._markeredgecolor == "auto":
                edge = (*edge[:3], face[3] or edge[3])
            markers = Markers(
                transform().transform_path(path),
                points + [0, 0, scale / 2],
                np.full(count, float(scale)),
                cycled([face], count),
                cycled([edge], count),
                width,
                _name(marker.get_joinstyle(), "round"),
                _name(marker.get_capstyle(), "butt"),
            )
            drawing.add_markers(markers)


def _read_line(job: _Job) -> None:
    line, drawing = job.artist, job.drawing
    line._visible = False  # So it only projects itself, which picking and legends need.
    try:
        line.draw(job.renderer)
    finally:
        line._visible = True
    data = _rows(line.get_data_3d())
    width = line.get_linewidth() * drawing.point
    lift = np.array([0, 0, _line_lift(drawing, 0)])
    if line.get_linestyle() != "None" and len(data) > 1:
        # A line that is plotted along a wider one is meant to show on it.
        widest = drawing.widest_line = max(drawing.widest_line, width)
        lift[2] = _line_lift(drawing, widest) + (widest - width) / 2
        points = job.projection.paths(line, data, np.array([len(data)]), closed=False)[0] + lift
        cap, join = line.get_solid_capstyle(), line.get_solid_joinstyle()
        passes = [(line.get_color(), line._dash_pattern)]
        if line.is_dashed():
            cap, join = line.get_dash_capstyle(), line.get_dash_joinstyle()
            offset, pattern = line._dash_pattern
            if line.get_gapcolor() is not None and pattern is not None:
                gaps = (offset + pattern[-1], [pattern[-1], *pattern[:-1]])
                passes.insert(0, (line.get_gapcolor(), gaps))
        for color, dashes in passes:
            colors = cycled([mcolors.to_rgba(color, line.get_alpha())], len(points) - 1)
            drawing.add_strokes(Segments(points[:-1], points[1:], colors), width, dashes, cap, join)
    if line._marker and line.get_markersize() > 0:
        _add_line_markers(line, job.project(data) + lift, drawing)


_READERS: dict[Any, Callable[[_Job], None]] = {
    art3d.Poly3DCollection: _read_polygons,
    art3d.Line3DCollection: _read_line_collection,
    art3d.Path3DCollection: _read_scatter,
    art3d.PathPatch3D: _read_patch,
    art3d.Patch3D: _read_patch,
    art3d.Line3D: _read_line,
}


def _reader_of(artist: Any) -> Callable[[_Job], None] | None:
    if isinstance(artist, ContourSet) and hasattr(artist, "_3dverts_codes"):
        return None if any(artist.hatches) else _read_contours
    for kind, reader in _READERS.items():
        if isinstance(artist, kind):
            # Only a subclass knows what its own methods would draw.
            is_plain = all(
                getattr(type(artist), method, None) is getattr(kind, method, None)
                for method in ("draw", "do_3d_projection")
            )
            return reader if is_plain else None
    return None


def can_read(artist: Any, axes: Any) -> bool:
    """Whether it is a visible 3D artist, whose look can be kept."""
    reader = _reader_of(artist)
    if reader is None or not artist.get_visible():
        return False
    if artist.get_animated() and not axes.figure.canvas.is_saving():
        return False
    is_scatter = reader is _read_scatter
    transform = artist.get_offset_transform() if is_scatter else Artist.get_transform(artist)
    return not (
        transform != axes.transData
        or not transform.is_affine
        or (is_scatter and not np.array_equal(artist.get_transform().get_matrix(), np.eye(3)))
        or artist.get_path_effects()
        or artist.get_sketch_params()
        or artist.get_agg_filter()
        or artist.get_clip_path()
        or getattr(artist, "_hatch", None)
        or getattr(artist, "_drawstyle", "default") != "default"
        or (isinstance(artist, Collection) and getattr(artist, "_gapcolor", None) is not None)
    )


def read(artist: Any, projection: Projection, drawing: Drawing, renderer: Any) -> None:
    """Adds what the artist draws."""
    reader = _reader_of(artist)
    assert reader is not None
    reader(_Job(artist, projection, drawing, renderer))
    smooth = artist._antialiaseds if hasattr(artist, "_antialiaseds") else artist._antialiased
    drawing.antialiased |= bool(np.any(smooth))
