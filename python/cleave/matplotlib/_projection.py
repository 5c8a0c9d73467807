"""From data to the screen, through matplotlib's own camera, so that the axes line up."""

from typing import Any

import numpy as np
from mpl_toolkits.mplot3d import art3d

from ._arrays import Array, owners, successors

_BLOCK = 8192  # Points whose intermediate values stay in the cache.
_NEAR = 0.02  # The near plane, as a share of the distance to the middle of the axes.


class Projection:
    """Gives x and y in display pixels, and a z that grows toward the eye by about as much.

    The map is projective, so planes stay planes, and an orthographic view of the result has the
    order of the perspective one.
    """

    def __init__(self, axes: Any) -> None:
        self._axes = axes
        screen = axes.transData.get_affine().get_matrix()
        x, y, z, w = np.asarray(axes.M)
        focal_length = axes._focal_length
        if np.isinf(focal_length):
            middle, stretch, self._near = 1.0, 1.0, 0.0
        else:
            middle, stretch = -1 / focal_length, focal_length**2
            self._near = _NEAR * axes._dist * focal_length
        depth = (middle * w - z) * stretch * abs(screen[0, 0])
        self._matrix = np.array([*(screen[:2] @ [x, y, w]), depth, w])

    def __call__(self, artist: Any, points: Any) -> Array:
        """Projects rows of x, y and z. A point that is not to be drawn is not finite."""
        return self._project(self._scaled(artist, points))

    def paths(self, artist: Any, points: Any, sizes: Array, closed: bool) -> tuple[Array, Array]:
        """Projects polygons or polylines, which are cut off where they pass the eye."""
        data = self._scaled(artist, points)
        result = self._project(data)
        if not np.isnan(result).any():
            return result, sizes
        # Sutherland and Hodgman's clipping, but the points behind stay, and project to gaps.
        following = successors(sizes)
        with np.errstate(all="ignore"):
            ahead = data @ self._matrix[3, :3] + self._matrix[3, 3] - 1.01 * self._near
            crosses = ahead * ahead[following] < 0
            at = np.flatnonzero(crosses & (closed | (following > np.arange(len(data)))))
            share = ahead[at] / (ahead[at] - ahead[following[at]])
            cuts = data[at] + (data[following[at]] - data[at]) * share[:, None]
        added = np.bincount(owners(sizes)[at], minlength=len(sizes))
        return np.insert(result, at + 1, self._project(cuts), axis=0), sizes + added

    def _project(self, data: Array) -> Array:
        result = np.empty(data.shape, np.float32)
        linear, offset = np.ascontiguousarray(self._matrix[:, :3]), self._matrix[:, 3:]
        with np.errstate(all="ignore"):
            for first in range(0, len(data), _BLOCK):
                block = linear @ data[first : first + _BLOCK].T
                block += offset
                block[3, block[3] <= self._near] = np.nan
                for k in range(3):
                    result[first : first + _BLOCK, k] = block[k] / block[3]
        return result

    def _scaled(self, artist: Any, points: Any) -> Array:
        axes = self._axes
        data: Array = np.ma.filled(np.ma.asarray(points, float), np.nan).reshape(-1, 3)
        if getattr(artist, "_axlim_clip", False):
            data = np.where(art3d._viewlim_mask(*data.T, axes)[:, None], np.nan, data)
        xyz = (axes.xaxis, axes.yaxis, axes.zaxis)
        # Before 3.11, a scale changes only the ticks.
        if hasattr(art3d, "_scale_invalid_mask") and any(a.get_scale() != "linear" for a in xyz):
            invalid = art3d._scale_invalid_mask(*data.T, axes)
            columns = [axis.get_transform().transform(data[:, k]) for k, axis in enumerate(xyz)]
            data = np.where(invalid[:, None], np.nan, np.column_stack(columns))
        return data
