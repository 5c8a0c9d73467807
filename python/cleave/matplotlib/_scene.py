"""A cleave scene in display pixels, under an orthographic camera."""

import itertools
from typing import Any, NamedTuple

import numpy as np

from .. import _native
from .._native import call, ffi, lib, new
from ._arrays import Array
from ._drawing import Drawing, Fills, Strokes


class _Slot(NamedTuple):
    mesh: int
    texture: int
    material: int
    node: int


def image_of(pixels: Array) -> Any:
    """A `clv_image *` that borrows packed RGBA pixels."""
    height, width = pixels.shape[:2]
    address = ffi.cast("uint8_t *", pixels.ctypes.data)
    return ffi.new("clv_image *", [address, width, height, 4 * width, lib.CLV_RGBA])


def _joined(arrays: list[Array]) -> Array:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


class ScreenScene:
    """Each draw fills the meshes of the last one again, which spares building their hierarchies."""

    def __init__(self) -> None:
        self.scene = _native.create("clv_scene", _native.context())
        self.renderer = _native.create("clv_renderer", _native.context())
        self.stroke_joins: dict[int, str] = {}  # By node.
        self._slots: list[_Slot] = []
        self._used = 0
        self._nearest = 0.0
        self._normals = np.empty((0, 3), np.float32)
        self._camera = new("clv_camera")
        self._clear = ffi.new("clv_color *")
        self._white = np.full((1, 1, 4), 255, np.uint8)

    def begin(self, drawing: Drawing) -> None:
        """Starts again, with the drawing's polygons and lines."""
        self._used, self._nearest = 0, 0.0
        self.stroke_joins.clear()
        # Opaque polygons are quicker to draw in a mesh of their own.
        for _, fills in itertools.groupby(drawing.fills, lambda f: f.colors[:, 3].min() == 1):
            self._add_fills(list(fills))
        for _, strokes in itertools.groupby(
            drawing.strokes, lambda s: (s.width, s.join, s.segments.colors[:, 3].min() == 1)
        ):
            self._add_strokes(list(strokes))

    def add_sprites(
        self, points: Array, colors: Array, side: float, texture: Array | None = None
    ) -> int:
        """Adds squares, and returns their node."""
        return self._add(lib.CLV_SPRITES, points, colors, side, texture)

    def finish(self, drawing: Drawing, samples: int) -> Any:
        """Returns the view that shows the drawing's viewport."""
        for slot in self._slots[self._used :]:
            call(lib.clv_mesh_update, self.scene, slot.mesh, new("clv_mesh_def"))
        call(lib.clv_compile, self.scene, new("clv_compile_def", effort=lib.CLV_EFFORT_NONE))
        left, bottom, width, height = drawing.viewport()
        x, y, z = left + width / 2, bottom + height / 2, self._nearest + 16
        camera = self._camera
        camera.eye, camera.target, camera.up = (x, y, z), (x, y, z - height), (0, 1, 0)
        camera.ortho, camera.near_distance = height, 1
        return new(
            "clv_view",
            width=width,
            height=height,
            samples=samples,
            shade=lib.CLV_SHADE_UNLIT,
            sort=lib.CLV_SORT_PER_PIXEL,
            camera=camera,
            background=self._clear,
        )

    def _add_fills(self, fills: list[Fills]) -> None:
        points, sizes, colors = (_joined(list(arrays)) for arrays in zip(*fills, strict=True))
        # Nothing is lit, but a mesh with no normals would have them worked out.
        if len(self._normals) < len(points):
            self._normals = np.tile(np.array([0, 0, 1], np.float32), (len(points), 1))
        face_sizes = np.ascontiguousarray(sizes, np.uint32)
        self._add(
            lib.CLV_POLYGONS,
            points,
            np.repeat(colors.astype(np.float32), sizes, axis=0),
            normals=ffi.from_buffer("float[]", self._normals),
            face_sizes=ffi.from_buffer("uint32_t[]", face_sizes),
            face_count=len(sizes),
        )

    def _add_strokes(self, strokes: list[Strokes]) -> None:
        columns = zip(*(stroke.segments for stroke in strokes), strict=True)
        starts, ends, colors = (_joined(list(arrays)) for arrays in columns)
        width = strokes[0].width
        # cleave lifts a line by half its width, and these have been lifted already.
        points = np.stack([starts, ends], axis=1).reshape(-1, 3) - [0, 0, width / 2]
        node = self._add(lib.CLV_LINES, points, np.repeat(colors, 2, axis=0), width)
        self.stroke_joins[node] = strokes[0].join

    def _next_slot(self) -> _Slot:
        if self._used == len(self._slots):
            mesh = call(lib.clv_mesh_add, self.scene, new("clv_mesh_def", dynamic=True))
            texture = call(lib.clv_texture_add, self.scene, b"", image_of(self._white))
            material = call(lib.clv_material_add, self.scene, new("clv_material"))
            node = call(lib.clv_node_add, self.scene, _native.ROOT, new("clv_node", mesh=mesh))
            self._slots.append(_Slot(mesh, texture, material, node))
        self._used += 1
        return self._slots[self._used - 1]

    def _add(
        self,
        topology: int,
        points: Array,
        colors: Array,
        size: float = 1,
        texture: Array | None = None,
        **fields: Any,
    ) -> int:
        assert len(points) == len(colors)
        slot = self._next_slot()
        points = np.ascontiguousarray(points, np.float32)
        colors = np.ascontiguousarray(colors, np.float32)
        self._nearest = max(self._nearest, float(points[:, 2].max()) + size)
        mesh = new(
            "clv_mesh_def",
            topology=topology,
            vertex_count=len(points),
            positions=ffi.cast("float *", points.ctypes.data),
            colors=ffi.cast("clv_color *", colors.ctypes.data),
            dynamic=True,
            **fields,
        )
        call(lib.clv_mesh_update, self.scene, slot.mesh, mesh)
        material = new("clv_material", unlit=True)
        if texture is not None:
            call(lib.clv_texture_update, self.scene, slot.texture, image_of(texture))
            clamp = lib.CLV_WRAP_CLAMP
            material.texture = (slot.texture, clamp, clamp, lib.CLV_FILTER_LINEAR, 0)
        call(lib.clv_material_set, self.scene, slot.material, material)
        node = new(
            "clv_node", mesh=slot.mesh, material=slot.material, width=size, sprite_size=(size, size)
        )
        call(lib.clv_node_set, self.scene, slot.node, node)
        return slot.node
