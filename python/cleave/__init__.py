"""A software renderer that draws every surface in exact order."""

from . import _native
from ._drawing import Buffers
from ._errors import Error, Warning
from ._scene import Node, Scene, load

__all__ = ["Buffers", "Error", "Node", "Scene", "Warning", "load"]
__version__: str = _native.text(_native.lib.clv_version())
