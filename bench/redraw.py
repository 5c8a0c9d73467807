"""Times a redraw of a turning surface in matplotlib, with its own 3D axes and with cleave's.

make python && PYTHONPATH=build/python python3 bench/redraw.py
"""

import statistics
import time

import cleave.matplotlib  # noqa: F401
import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

REDRAWS = 7


def redraw_times(side: int) -> list[float]:
    """The median milliseconds of each projection. They take turns, so both meet the same load."""
    x, y = np.meshgrid(*[np.linspace(-3, 3, side + 1)] * 2)
    runs = []
    for projection in ("3d", "cleave3d"):
        canvas = FigureCanvasAgg(Figure())
        axes = canvas.figure.add_subplot(projection=projection)
        axes.plot_surface(x, y, np.sin(2 * x) * np.cos(y), rstride=1, cstride=1, cmap="viridis")
        canvas.draw()
        runs.append((canvas, axes, []))
    for _ in range(REDRAWS):
        for canvas, axes, times in runs:
            axes.azim += 5
            start = time.perf_counter()
            canvas.draw()
            times.append(1000 * (time.perf_counter() - start))
    return [statistics.median(times) for _, _, times in runs]


if __name__ == "__main__":
    print(f"| Quads | matplotlib {matplotlib.__version__} | cleave | Times as fast |")
    print("|---|---|---|---|")
    for side in (50, 200, 500):
        stock, ours = redraw_times(side)
        print(f"| {side**2:,} | {stock:.0f} ms | {ours:.0f} ms | {stock / ours:.1f} |")
