"""A software renderer that draws every surface in exact order."""

from . import _native
from ._errors import Error, Warning

__all__ = ["Error", "Warning"]
__version__: str = _native.text(_native.lib.clv_version())
