"""Exact order for matplotlib's 3D plots. Importing this registers the projection "cleave3d"."""

from matplotlib.projections import register_projection

from ._axes import Axes3D, Cleave3D

__all__ = ["Axes3D", "install"]

register_projection(Cleave3D)


def install() -> None:
    """Makes the projection "3d" draw in exact order too, in all axes that are made from now on."""
    register_projection(Axes3D)
