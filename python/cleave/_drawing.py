"""Drawing a job's frames into arrays."""

from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays
from ._errors import Error
from ._graph import Graph
from ._native import call, context, create, ffi, lib, new
from ._options import Job


@dataclass(frozen=True, eq=False)
class Buffers:
    """A picture, and the surface that it has on top at the centre of each pixel."""

    __module__ = "cleave"

    color: NDArray[np.uint8]
    """(height, width, 4): as `Scene.render` gives it."""
    depth: NDArray[np.float32]
    """(height, width): along the view axis. Infinite where there is nothing."""
    object: NDArray[np.int32]
    """(height, width): the `id` of a node, or -1."""
    triangle: NDArray[np.int32]
    """(height, width): the index of a triangle in that node's mesh, or -1."""
    normal: NDArray[np.float32]
    """(height, width, 3): in the world, of unit length, on the side that is seen; or zero."""


_LAYOUTS = {
    "color": (np.uint8, (4,)),
    "depth": (np.float32, ()),
    "object": (np.int32, ()),
    "triangle": (np.int32, ()),
    "normal": (np.float32, (3,)),
}

# Renderers that are not in use, by their count of threads. They keep their working memory.
_idle: dict[int, deque[Any]] = {}


class Drawing:
    """`begin` needs the graph to itself. `finish` draws the last frame, and needs it no more."""

    def __init__(self, job: Job, with_buffers: bool) -> None:
        self._job, plan = job, job.plan
        self._frames = range(plan.first_frame, plan.last_frame + 1)
        shape = (len(self._frames), plan.height, plan.width)
        try:
            self._arrays: dict[str, Any] = {
                name: np.empty(shape + channels, dtype)
                for name, (dtype, channels) in _LAYOUTS.items()
                if with_buffers or name == "color"
            }
        except (MemoryError, ValueError):
            raise Error(f"out of memory for pictures of the shape {shape}") from None
        self._snapshot = create("clv_frame", context(plan.threads))
        self._idle = _idle.setdefault(plan.threads, deque(maxlen=4))
        try:
            self._renderer = self._idle.pop()
        except IndexError:
            self._renderer = create("clv_renderer", context(plan.threads))

    def begin(self, graph: Graph) -> None:
        self._job.do("prepare", graph.own)
        view = new("clv_view")
        for index, frame in enumerate(self._frames):
            if index:
                self._draw(index - 1)
            lib.clv_python_job_view(self._job.pointer, frame, view)
            call(lib.clv_frame_capture, self._snapshot, graph.scene, view)
            if "depth" in self._arrays:
                buffers = new("clv_buffers")
                for name in self._arrays.keys() - {"color"}:
                    setattr(
                        buffers, name, ffi.cast("void *", self._arrays[name][index].ctypes.data)
                    )
                call(lib.clv_render_buffers, self._renderer, graph.scene, view, buffers)
                graph.translate(self._arrays["object"][index])

    def _draw(self, index: int) -> None:
        stats = new("clv_stats")
        target = _arrays.image_of(self._arrays["color"][index])
        call(lib.clv_draw, self._renderer, self._snapshot, target, stats)
        self._job.do("report", self._frames[index], stats)

    def finish(self) -> dict[str, Any]:
        """The arrays by name, each with a first axis for the frames."""
        self._draw(len(self._frames) - 1)
        self._idle.append(self._renderer)
        return self._arrays
