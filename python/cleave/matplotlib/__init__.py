"""Exact order for matplotlib's 3D plots. Importing this registers the projection "cleave3d"."""

from matplotlib.projections import register_projection
from mpl_toolkits.mplot3d import axes3d

from ._axes import Axes3D, Cleave3D

__all__ = ["Axes3D", "install"]

register_projection(Cleave3D)


def install() -> None:
    """Makes the projection "3d", and all other 3D axes, draw in exact order from now on."""
    register_projection(Axes3D)
    # Many scripts call matplotlib's class themselves, or one that they derive from it.
    axes3d.Axes3D.draw = Axes3D.draw
