"""A mesh's arrays, checked and ready for the library."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from . import _arrays
from ._arrays import Array
from ._errors import Error
from ._native import ffi, lib, new

KEYWORDS = (
    *("vertices", "faces", "segments"),
    *("colors", "face_colors", "normals", "uvs", "crease_angle"),
)


def _read_vertices(value: Any) -> tuple[Array, list[float]]:
    """Floats and their origin, which keeps the digits of a mesh that lies far from zero."""
    given = _arrays.rows("vertices", value, 3)
    if np.can_cast(given.dtype, np.float32) or not len(given):
        return _arrays.floats(given), [0, 0, 0]
    sample = _arrays.floats(given[:: len(given) // 256 + 1], np.float64)
    sample = sample[(np.abs(sample) < 1e38).all(axis=1)]
    if not len(sample):
        return _arrays.floats(given), [0, 0, 0]
    origin = np.median(sample, axis=0)
    origin[np.abs(origin) <= 16 * np.quantile(np.abs(sample - origin).max(axis=1), 0.9)] = 0
    with np.errstate(all="ignore"):
        return _arrays.floats(given - origin if origin.any() else given), origin.tolist()


def _read_faces(value: Any) -> tuple[Array, Array | None]:
    """The corners, and the size of each face unless all are triangles."""
    if _arrays.is_ragged(value):
        faces = [_arrays.numbers("faces", face).ravel() for face in value]
        sizes = np.array([len(face) for face in faces], np.uint32)
        return _arrays.indices("faces", np.concatenate(faces)), sizes
    array = _arrays.numbers("faces", value)
    if array.size and (array.ndim != 2 or array.shape[1] < 3):
        raise Error(f"faces: must have the shape (n, 3 or more), not {array.shape}")
    corners = _arrays.indices("faces", array).ravel()
    if not array.size or array.shape[1] == 3:
        return corners, None
    return corners, np.full(len(array), array.shape[1], np.uint32)


@dataclass(frozen=True)
class Shape:
    topology: int
    positions: Array = field(default_factory=lambda: np.empty((0, 3), np.float32))
    origin: list[float] = field(default_factory=lambda: [0, 0, 0])
    corners: Array | None = None  # None takes the vertices in order.
    face_sizes: Array | None = None
    is_polyline: bool = False
    colors: Array | None = None
    face_colors: Array | None = None
    normals: Array | None = None
    uvs: Array | None = None
    crease_angle: float | None = None

    @property
    def has_colors(self) -> bool:
        return self.colors is not None or self.face_colors is not None

    def changed(self, given: dict[str, Any]) -> "Shape":
        """A copy with what the KEYWORDS say. None removes what is optional."""
        own: dict[str, Any] = {}
        if "vertices" in given:
            vertices = _arrays.numbers("vertices", given["vertices"])
            own["positions"], own["origin"] = _read_vertices(vertices)
            own["is_polyline"] = self.topology == lib.CLV_LINES and vertices.ndim <= 2
            own["normals"] = None
            if self.topology == lib.CLV_LINES and vertices.ndim > 2 and vertices.shape[-2] != 2:
                raise Error(
                    f"vertices: must have the shape (n, 3) or (n, 2, 3), not {vertices.shape}"
                )
        if "colors" in given or "face_colors" in given:
            own["colors"] = own["face_colors"] = None
        for key, value in given.items():
            if key in ("faces", "segments"):
                own["corners"], own["face_sizes"] = self._read_corners(key, value)
            elif key != "vertices":
                own[key] = None if value is None else self._read_attribute(key, value)
        return replace(self, **own)

    def _read_corners(self, key: str, value: Any) -> tuple[Array | None, Array | None]:
        if self.topology != (lib.CLV_POLYGONS if key == "faces" else lib.CLV_LINES):
            raise Error(f"{key}: only {'meshes' if key == 'faces' else 'lines'} have them")
        if value is None:
            return None, None
        if key == "faces":
            return _read_faces(value)
        return _arrays.indices(key, _arrays.rows(key, value, 2)).ravel(), None

    @staticmethod
    def _read_attribute(key: str, value: Any) -> Any:
        if key == "crease_angle":
            return _arrays.number(key, value)
        if key.endswith("colors"):
            return _arrays.colors(key, value)
        return _arrays.floats(_arrays.rows(key, value, 2 if key == "uvs" else 3))

    def _all_corners(self) -> Array:
        in_order = np.arange(len(self.positions), dtype=np.uint32)
        if self.corners is None:
            return np.repeat(in_order, 2)[1:-1] if self.is_polyline else in_order
        if len(self.corners) and self.corners.max() >= len(in_order):
            raise Error(f"an index is {self.corners.max()}, but there are {len(in_order)} vertices")
        return self.corners

    def _colors_of_corners(self, face_colors: Array, corner_count: int) -> Array:
        if self.colors is not None:
            raise Error("give colors or face_colors, not both")
        sizes = self.face_sizes
        if sizes is None:
            size = {lib.CLV_POLYGONS: 3, lib.CLV_LINES: 2}.get(self.topology, 1)
            if corner_count % size:
                raise Error(f"{corner_count} corners are not a multiple of {size}")
            sizes = np.full(corner_count // size, size)
        if len(face_colors) != len(sizes):
            raise Error(f"face_colors: there are {len(face_colors)} for {len(sizes)} faces")
        return np.repeat(face_colors, sizes.astype(np.intp), axis=0)

    def definition(self) -> tuple[Any, list[Any], int]:
        """A `clv_mesh_def *`, what it points into, and how many triangles are not finite."""
        arrays = {"positions": self.positions}
        for key in ("colors", "normals", "uvs"):
            if (array := getattr(self, key)) is not None:
                if len(array) != len(self.positions):
                    raise Error(f"{key}: there are {len(array)} for {len(self.positions)} vertices")
                arrays[key] = array
        corners = self._all_corners()
        if self.face_colors is not None:
            arrays = {key: array[corners] for key, array in arrays.items()}
            arrays["colors"] = self._colors_of_corners(self.face_colors, len(corners))
            corners = np.arange(len(corners), dtype=np.uint32)
        collapsed = 0
        if self.topology == lib.CLV_POLYGONS and self.face_sizes is None and len(corners) % 3 == 0:
            corners, collapsed = _collapse_non_finite(arrays["positions"], corners)

        mesh = new("clv_mesh_def", topology=self.topology, origin=self.origin)
        if self.crease_angle is not None:
            mesh.crease_angle = self.crease_angle
        if not len(corners):
            return mesh, [], 0
        mesh.vertex_count, mesh.index_count = len(arrays["positions"]), len(corners)
        arrays["indices"] = corners
        if self.face_sizes is not None:
            arrays["face_sizes"], mesh.face_count = self.face_sizes, len(self.face_sizes)
        held = [ffi.from_buffer(np.ascontiguousarray(array)) for array in arrays.values()]
        for key, buffer in zip(arrays, held, strict=True):
            setattr(mesh, key, ffi.cast("void *", buffer))
        return mesh, held, collapsed


def _collapse_non_finite(positions: Array, corners: Array) -> tuple[Array, int]:
    """The library would drop such triangles, and the later ones would then change their numbers."""
    if np.isfinite(positions).all():
        return corners, 0
    triangles = corners.reshape(-1, 3)
    finite = np.isfinite(positions).all(axis=1)[triangles].all(axis=1)
    if not finite.any():
        return corners, 0
    collapsed = np.where(finite[:, None], triangles, triangles[finite.argmax(), 0])
    return collapsed.astype(np.uint32).ravel(), int((~finite).sum())
