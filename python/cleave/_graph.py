"""The library's scene, with lasting ids for its nodes and an owner for each thing that they use.

The library reuses the id of a removed node, and a .clv file numbers all anew. So callers get ids
of this module's, which never change. Until a node is removed, the two are the same.
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _arrays, _material
from ._arrays import Array
from ._errors import Error
from ._native import NONE, ROOT, call, context, create, ffi, lib, new
from ._options import Job
from ._shape import Shape


@dataclass
class Holdings:
    """What a node has besides its place in the library's scene."""

    shape: Shape | None = None  # Kept so that an update need give only what changes.
    is_dynamic: bool = False  # Its mesh is, and no other node draws it.
    materials: list[int] = field(default_factory=list)  # They go when it does.


def _plain_grey(shape: Shape, is_textured: bool) -> float:
    """As for a file with no material."""
    if shape.has_colors or is_textured:
        return 1
    return 0.8 if shape.topology == lib.CLV_POLYGONS else 0.3


class Graph:
    """One thread at a time may use it."""

    def __init__(self) -> None:
        self.own = create("clv_python_scene", context())
        self.scene = lib.clv_python_scene_get(self.own)
        self.ids = array("i", [0])  # By the library's id; -1 for a removed node.
        self.nodes = array("i", [ROOT])  # And back.
        self.holdings: dict[int, Holdings] = {}
        self.spare_materials: list[int] = []  # The library removes none.

    # Ids

    def node(self, id: int) -> int:
        if not 0 <= id < len(self.nodes) or self.nodes[id] < 0:
            raise Error(f"there is no node {id}" + " any more" * (0 <= id < len(self.nodes)))
        return self.nodes[id]

    def _register(self, node: int) -> int:
        self.ids.extend([-1] * (node + 1 - len(self.ids)))
        self.ids[node] = len(self.nodes)
        self.nodes.append(node)
        return self.ids[node]

    def descendants(self, node: int) -> list[int]:
        """In input order, starting with the node itself."""
        found = ffi.new("clv_node_id[]", lib.clv_python_list_nodes(self.scene, node, ffi.NULL))
        lib.clv_python_list_nodes(self.scene, node, found)
        return list(found)

    def translate(self, objects: Array) -> None:
        """Turns a buffer of the library's ids into the callers'."""
        if self.ids != array("i", range(len(self.ids))):
            objects[...] = np.append(self.ids, -1)[objects]

    def get(self, id: int) -> Any:
        node = new("clv_node")
        lib.clv_node_get(self.scene, self.node(id), node)
        return node

    def set(self, id: int, node: Any) -> None:
        call(lib.clv_node_set, self.scene, self.node(id), node)

    # Adding

    def load(self, job: Job) -> list[int]:
        """Reads the job's inputs, and gives their nodes. After a failure, none is left."""
        first_material = lib.clv_scene_count(self.scene, lib.CLV_MATERIALS)
        try:
            job.do("load", self.own, True)
        except Error:
            for id in self._register_loaded(first_material):
                self.remove(id)
            raise
        return self._register_loaded(first_material)

    def _register_loaded(self, first_material: int) -> list[int]:
        known = len(self.ids)
        added = [n for n in sorted(self.descendants(ROOT)) if n >= known or self.ids[n] < 0]
        for node in added:
            self._register(node)
        tops = [self.ids[n] for n in added if lib.clv_node_parent(self.scene, n) == ROOT]
        if len(tops) == 1:
            materials = range(first_material, lib.clv_scene_count(self.scene, lib.CLV_MATERIALS))
            in_use = (self.get(id).material for id in self.holdings)  # A style may reach others.
            if set(materials).isdisjoint(in_use):
                self.holdings[tops[0]] = Holdings(materials=list(materials))
        return tops

    def add_node(self, parent: int, name: Any, transform: Any, like: int | None = None) -> int:
        """It draws what the node `like` does, or nothing."""
        node = new("clv_node") if like is None else self.get(like)
        node.name = label = ffi.new("char[]", _arrays.string("name", "" if name is None else name))
        node.transform.m = _arrays.affine(
            "transform", np.eye(4) if transform is None else transform
        )
        id = self._register(call(lib.clv_node_add, self.scene, self.node(parent), node))
        del label
        self.holdings[id] = Holdings(None if like is None else self.holdings[like].shape)
        return id

    # Changing

    def draw(self, id: int, shape: Shape | None, looks: dict[str, Any], is_update: bool) -> int:
        """Gives a node another shape, other looks or both, or fails and changes nothing.

        Returns how many triangles were not finite.
        """
        node, holdings = self.get(id), self.holdings.setdefault(id, Holdings())
        old_mesh, looks = node.mesh, dict(looks)
        if (width := looks.pop("width", None)) is not None:
            node.width = _arrays.number("width", width)
            if not 0 <= node.width < np.inf:
                raise Error(f"width: must be finite, and 0 or more, not {width}")
        mesh, _held, collapsed = shape.definition() if shape else (None, None, 0)
        material = self._material_of(id)
        before = _material.textures_of(material)
        if shape and (not is_update or self._is_plain(material, holdings.shape)):
            grey = _plain_grey(shape, looks.get("texture") is not None)
            material.color = (grey, grey, grey, material.color.a)
        elif looks.get("texture") is not None and self._is_plain(material, holdings.shape):
            material.color = (1, 1, 1, material.color.a)
        spare = NONE
        try:
            _material.change(self.scene, material, looks)
            own_shape = shape or holdings.shape
            if own_shape and own_shape.uvs is None and looks.get("texture") is not None:
                raise Error("texture: the mesh needs uvs for it")
            spare = self._store_material(material)
            if mesh and holdings.is_dynamic:
                call(lib.clv_mesh_update, self.scene, node.mesh, mesh)
            elif mesh:
                mesh.dynamic, mesh.name = is_update, node.name
                node.mesh = call(lib.clv_mesh_add, self.scene, mesh)
            old_material, node.material = node.material, spare
            self.set(id, node)
            holdings.materials.append(spare)
            spare = old_material if old_material in holdings.materials else NONE
            if spare != NONE:
                holdings.materials.remove(spare)
            if shape:
                holdings.shape, holdings.is_dynamic = shape, is_update
        finally:
            self._free_materials([] if spare == NONE else [spare])
            self._free(lib.clv_texture_remove, before | _material.textures_of(material))
            self._free(lib.clv_mesh_remove, {old_mesh, node.mesh} if mesh else set())
        return collapsed

    @staticmethod
    def _is_plain(material: Any, shape: Shape | None) -> bool:
        """Whether nobody has chosen its colour."""
        color = material.color
        return (
            shape is not None
            and np.allclose(
                (color.r, color.g, color.b), _plain_grey(shape, False), rtol=0, atol=1e-7
            )
            and not _material.textures_of(material)
        )

    def _material_of(self, id: int) -> Any:
        """Its own or its inherited one."""
        material, node, at = new("clv_material"), new("clv_node"), self.node(id)
        while lib.clv_node_get(self.scene, at, node) and node.material == NONE:
            at = lib.clv_node_parent(self.scene, at)
        lib.clv_material_get(self.scene, node.material, material)
        return material

    def _store_material(self, material: Any) -> int:
        if not self.spare_materials:
            return int(call(lib.clv_material_add, self.scene, material))
        call(lib.clv_material_set, self.scene, self.spare_materials[-1], material)
        return self.spare_materials.pop()

    # Removing

    def _free(self, remove: Any, ids: Any) -> None:
        """The library refuses those that are still in use."""
        for id in ids:
            remove(self.scene, id, ffi.NULL)

    def _free_materials(self, materials: Sequence[int]) -> None:
        material = new("clv_material")
        for id in materials:
            lib.clv_material_get(self.scene, id, material)
            textures = _material.textures_of(material)
            call(lib.clv_material_set, self.scene, id, new("clv_material"))
            self.spare_materials.append(id)
            self._free(lib.clv_texture_remove, textures)

    def remove(self, id: int) -> None:
        ids = [self.ids[node] for node in self.descendants(self.node(id))]
        meshes = {self.get(own).mesh for own in ids}
        call(lib.clv_node_remove, self.scene, self.node(id))
        for own in ids:
            self.ids[self.nodes[own]] = -1
            self.nodes[own] = -1
            self._free_materials(self.holdings.pop(own, Holdings()).materials)
        self._free(lib.clv_mesh_remove, meshes)

    # Copying

    def __getstate__(self) -> dict[str, Any]:
        size = ffi.new("size_t *")
        try:
            file = ffi.unpack(call(lib.clv_python_scene_dump, self.own, size), size[0])
        finally:
            lib.clv_python_scene_dump(self.own, ffi.NULL, ffi.NULL)
        return {
            "file": file,
            "ids": [self.ids[node] for node in self.descendants(ROOT)],
            "id_count": len(self.nodes),
            "holdings": {
                id: Holdings(own.shape, own.is_dynamic, list(own.materials))
                for id, own in self.holdings.items()
            },
            "spare_materials": list(self.spare_materials),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        Graph.__init__(self)
        call(lib.clv_python_scene_restore, self.own, state["file"], len(state["file"]))
        self.ids = array("i", state["ids"])
        self.nodes = array("i", [-1]) * state["id_count"]
        for node, id in enumerate(self.ids):
            self.nodes[id] = node
        self.holdings, self.spare_materials = state["holdings"], state["spare_materials"]
