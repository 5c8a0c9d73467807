"""Fills a flat path that has holes, by trapezoidal decomposition."""

import numpy as np

from ._arrays import Array, owners, ranks, successors

_ROWS_A_PIXEL = 32  # Corners move to these rows, which bounds the work and leaves no slivers.


def fit_plane(points: Array) -> Array:
    """The a, b and c of z = a x + b y + c."""
    middle = points.mean(axis=0, dtype=float)
    local = points - middle
    slope = np.linalg.lstsq(local[:, :2], local[:, 2], rcond=1e-6)[0]
    return np.array([*slope, middle[2] - slope @ middle[:2]])


def on_plane(plane: Array, xy: Array) -> Array:
    return np.column_stack([xy, xy @ plane[:2] + plane[2]])


def trapezoids(points: Array, sizes: Array) -> Array:
    """Four corners for each piece of what the rings enclose, by the nonzero winding rule."""
    x = points[:, 0].astype(float)
    y = np.round(points[:, 1].astype(float) * _ROWS_A_PIXEL) / _ROWS_A_PIXEL
    following = successors(sizes)
    rows, row = np.unique(y, return_inverse=True)

    def x_at(edge: Array, height: Array) -> Array:
        end = following[edge]
        result: Array = x[edge] + (x[end] - x[edge]) * (height - y[edge]) / (y[end] - y[edge])
        return result

    # Each edge is listed in every slab between two rows that it crosses, from left to right.
    rise = row[following] - row
    edge = owners(np.abs(rise))
    slab = np.minimum(row, row[following])[edge] + ranks(np.abs(rise))
    order = np.lexsort((x_at(edge, (rows[slab] + rows[slab + 1]) / 2), slab))
    edge, slab = edge[order], slab[order]
    inside = np.flatnonzero(np.cumsum(np.sign(rise[edge])))
    if not len(inside):
        return np.empty((0, 3))

    # Spans that lie on each other between the same two edges are one trapezoid.
    inside = inside[np.lexsort((slab[inside], edge[inside + 1], edge[inside]))]
    left, right, slab = edge[inside], edge[inside + 1], slab[inside]
    first = np.r_[True, (np.diff(left) != 0) | (np.diff(right) != 0) | (np.diff(slab) != 1)]
    low, high = rows[slab[first]], rows[slab[np.roll(first, -1)] + 1]
    left, right = left[first], right[first]
    corners = [(left, low), (right, low), (right, high), (left, high)]
    xy = np.stack([np.column_stack([x_at(side, at), at]) for side, at in corners], axis=1)
    return on_plane(fit_plane(points), xy.reshape(-1, 2))
