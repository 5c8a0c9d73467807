"""Dashes, caps and widths of lines, worked out on the screen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ._arrays import Array, firsts, owners, ranks

_SHORTEST = 0.05  # In pixels. A dot still needs a direction.


class Segments(NamedTuple):
    """Straight pieces. Those that each start where the last one ended are a polyline."""

    starts: Array
    ends: Array
    colors: Array

    def take(self, which: Array) -> "Segments":
        return Segments(self.starts[which], self.ends[which], self.colors[which])

    def lengths(self) -> Array:
        lengths: Array = np.hypot(*(self.ends - self.starts)[:, :2].T)
        return lengths

    def begins(self) -> Array:
        """Whether each is the first of its polyline."""
        begins = np.ones(len(self.starts), bool)
        begins[1:] = (self.starts[1:] != self.ends[:-1]).any(axis=1)
        return begins

    def tips(self) -> tuple[Array, Array]:
        """Both ends of every polyline, and their colours."""
        first = self.begins()
        last = np.roll(first, -1)
        return (
            np.concatenate([self.starts[first], self.ends[last]]),
            np.concatenate([self.colors[first], self.colors[last]]),
        )

    def _arcs(self) -> tuple[Array, Array]:
        """How far along its polyline each starts, and how long that polyline is."""
        lengths, begins = self.lengths(), self.begins()
        polyline = np.cumsum(begins) - 1
        before = np.cumsum(lengths) - lengths
        return before - before[begins][polyline], np.bincount(polyline, lengths)[polyline]

    def _between(self, low: Array, high: Array) -> "Segments":
        """What lies between these distances from the start of each."""
        lengths = self.lengths()
        low, high = np.maximum(low, 0) / lengths, np.minimum(high, lengths) / lengths
        # This form gives the ends exactly, so polylines stay joined.
        starts, ends = (
            self.starts * (1 - t[:, None]) + self.ends * t[:, None] for t in (low, high)
        )
        return Segments(starts, ends, self.colors).take((high - low) * lengths > 1e-6)

    def _span_within(self, bounds: Array) -> tuple[Array, Array]:
        """Where each enters and leaves a box, by Liang and Barsky's clipping."""
        lengths = self.lengths()
        direction = (self.ends - self.starts)[:, :2] / lengths[:, None]
        direction[direction == 0] = 1e-30
        one, other = ((corner - self.starts[:, :2]) / direction for corner in bounds)
        return (
            np.clip(np.minimum(one, other).max(axis=1), 0, lengths),
            np.clip(np.maximum(one, other).min(axis=1), 0, lengths),
        )

    def dashed(self, offset: float, pattern: Sequence[float], bounds: Array) -> "Segments":
        """The dashes. Few are made outside `bounds`, however far a zoomed line runs."""
        steps = np.tile(pattern, 1 + len(pattern) % 2)
        period = steps.sum()
        if period < _SHORTEST:
            return self
        phase = self._arcs()[0] + offset
        enters, leaves = self._span_within(bounds)
        first = np.floor((phase + enters) / period)
        periods = np.where(leaves > enters, np.floor((phase + leaves) / period) - first + 1, 0)
        dashes = len(steps) // 2
        counts = periods.astype(np.intp) * dashes
        segment = owners(counts)
        turn, dash = np.divmod(ranks(counts), dashes)
        low = (first[segment] + turn) * period + (np.cumsum(steps) - steps)[2 * dash]
        low -= phase[segment]
        return self.take(segment)._between(low, low + np.maximum(steps[2 * dash], _SHORTEST))

    def trimmed(self, amount: float) -> "Segments":
        """With every polyline shorter by `amount` at each end, but never gone."""
        arcs, totals = self._arcs()
        cut = np.clip((totals - _SHORTEST) / 2, 0, amount)
        # Rounding must not part the joints, so only what reaches a cut is measured against it.
        high = np.where(arcs + self.lengths() > totals - cut, totals - cut - arcs, np.inf)
        return self._between(cut - arcs, high)

    def bands(self, width: float) -> Array:
        """The four corners of each, as a band with butt ends."""
        along = (self.ends - self.starts) * (width / 2 / self.lengths()[:, None])
        side = np.column_stack([-along[:, 1], along[:, 0], np.zeros(len(along))])
        corners = [self.starts - side, self.ends - side, self.ends + side, self.starts + side]
        return np.stack(corners, axis=1).reshape(-1, 3)


def slopes(points: Array, sizes: Array, following: Array) -> Array:
    """How fast each polygon's depth changes across the screen, from Newell's normal."""
    polygon = owners(sizes)
    local = points - points[firsts(sizes)[polygon]]
    x, y, z = (np.bincount(polygon, c, len(sizes)) for c in np.cross(local, local[following]).T)
    result: Array = np.nan_to_num(np.hypot(x, y) / (np.abs(z) + 1e-12))
    return result
