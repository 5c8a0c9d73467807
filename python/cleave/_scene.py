"""Scenes and their nodes: the package's public face."""

import copy
import io
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _locks, _options, _shape, _trimesh
from ._drawing import Buffers, Drawing
from ._errors import Error, warn
from ._graph import Graph
from ._native import NONE, ROOT, call, context, ffi, lib, new, text
from ._options import Job, Words
from ._shape import Shape

Path: TypeAlias = "str | bytes | os.PathLike[str] | os.PathLike[bytes]"
Color: TypeAlias = "str | ArrayLike"

_MODEL_FORMATS = _options.OF_COMMAND["export"]["format"].value.split("|")
_FORMATS = [*_options.OF_COMMAND["render"]["format"].value.split("|"), *_MODEL_FORMATS, "clv"]
_ENVIRONMENT_SETTINGS = {"environment_angle", "environment_intensity"}
_STRICTNESS = ("strict", "allow_warning")


class _Call:
    """One call of a method. Its warnings come at its end, when no lock is held."""

    def __init__(self) -> None:
        self.jobs: list[Job] = []
        self.warnings: list[tuple[str, str]] = []

    def job(self, command: str, inputs: Sequence[bytes], words: Words) -> Job:
        self.jobs.append(Job(command, inputs, words))
        return self.jobs[-1]

    def __enter__(self) -> "_Call":
        return self

    def __exit__(self, *_: object) -> None:
        for job in self.jobs:
            self.warnings += job.warnings()
        for name, message in dict.fromkeys(self.warnings):
            warn(name, message)


class Scene:
    """Things to draw. Any thread may use it, and it can be pickled and copied.

    The keywords are those of `configure`.
    """

    __module__ = "cleave"

    def __init__(self, **options: Any) -> None:
        self._lock = _locks.create()
        self._graph = Graph()
        self._defaults: Words = {}
        self._inputs: list[bytes] = []
        # With what the inputs were loaded, as long as loading them again would give this scene.
        self._recipe: Words | None = None
        # What the last call with options that change a scene made of this one.
        self._variation: tuple[Words, Graph] | None = None
        if options:
            self.configure(**options)

    # Describing

    def _edit(self) -> Graph:
        self._recipe = self._variation = None
        return self._graph

    def _take_defaults(self, words: Words) -> None:
        own = {key: value for key, value in words.items() if key not in _options.CHANGING}
        self._defaults = _options.over(self._defaults, own)

    def _job_for_changes(self, this: _Call, inputs: Sequence[bytes], words: Words) -> Job:
        if outputs := [key for key in words if words[key] and key in _options.OUTPUTS]:
            raise Error(f"{outputs[0]}: give it to save() or render()")
        return this.job("render", inputs, _options.over(self._defaults, words))

    def configure(self, **options: Any) -> None:
        """Makes options of `render` hold from now on. A call's own keywords still win."""
        words = _options.spell(options)
        with _Call() as this, self._lock:
            job = self._job_for_changes(this, self._inputs, words)
            if reading := [key for key in words if words[key] and key in _options.READING]:
                raise Error(f"{reading[0]}: give it to load()")
            if words.keys() & _options.CHANGING:
                job.do("load", self._edit().own, False)
            self._variation = None
            self._take_defaults(words)

    def _load(self, paths: Sequence[Path], options: dict[str, Any]) -> list[int]:
        inputs = [_arrays.string("path", path) for path in paths]
        words = _options.spell(options)
        with _Call() as this, self._lock:
            job = self._job_for_changes(this, inputs, words)
            is_first = len(self._graph.nodes) == 1 and not self._defaults
            ids = self._edit().load(job)
            self._inputs = [*self._inputs, *inputs]
            self._recipe = words if is_first else None
            self._take_defaults(words)
        return ids

    def load(self, path: Path, **options: Any) -> "Node":
        """Adds a model, a level, a JSON scene or a .clv file. The keywords are as in `load`."""
        return Node(self, self._load([path], options)[0])

    def _draw_with(
        self, this: _Call, id: int, shape: Shape, keywords: dict[str, Any], is_update: bool
    ) -> None:
        graph = self._edit()
        geometry = {key: value for key, value in keywords.items() if key in _shape.KEYWORDS}
        looks = {key: value for key, value in keywords.items() if key not in geometry}
        warning_count = lib.clv_scene_count(graph.scene, lib.CLV_WARNINGS)
        collapsed = graph.draw(id, shape.changed(geometry) if geometry else None, looks, is_update)
        if collapsed:
            this.warnings += [("bad-geometry", f"left out {collapsed} faces that are not finite")]
        if lib.clv_scene_count(graph.scene, lib.CLV_WARNINGS) > warning_count:
            this.job("render", [], {}).do("load", graph.own, False)

    def _add_to(self, this: _Call, parent: int, topology: int, keywords: dict[str, Any]) -> int:
        given = {key: value for key, value in keywords.items() if value is not None}
        given["vertices"] = keywords["vertices"]
        id = self._edit().add_node(parent, given.pop("name", None), given.pop("transform", None))
        try:
            self._draw_with(this, id, Shape(topology), given, False)
        except BaseException:
            self._graph.remove(id)
            raise
        return id

    def _add(self, topology: int, keywords: dict[str, Any]) -> "Node":
        with _Call() as this, self._lock:
            return Node(self, self._add_to(this, ROOT, topology, keywords))

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | Sequence[Sequence[int]] | None = None,
        *,
        name: str | None = None,
        transform: ArrayLike | None = None,
        color: "Color | None" = None,
        opacity: float | None = None,
        colors: ArrayLike | None = None,
        face_colors: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        texture: "ArrayLike | Path | None" = None,
        crease_angle: float | None = None,
        **material: Any,
    ) -> "Node":
        """Adds polygons. `faces` has a row of indices for each; without it, each three vertices
        make a triangle.

        `colors`, `normals` and `uvs` have a row for each vertex, and v runs down the `texture`.
        Other keywords are those of a material, such as `metallic` and `unlit`.
        """
        shape = {"vertices": vertices, "faces": faces, "crease_angle": crease_angle}
        values = {"colors": colors, "face_colors": face_colors, "normals": normals, "uvs": uvs}
        looks = {"color": color, "opacity": opacity, "texture": texture, **material}
        place = {"name": name, "transform": transform}
        return self._add(lib.CLV_POLYGONS, {**shape, **values, **looks, **place})

    def add_lines(
        self,
        vertices: ArrayLike,
        segments: ArrayLike | None = None,
        *,
        width: float = 1,
        **keywords: Any,
    ) -> "Node":
        """Adds lines of `width` pixels. The other keywords are those of `add_mesh`.

        `segments` has two indices for each line. Without it, vertices of shape (n, 3) are one
        polyline, and those of shape (n, 2, 3) are separate lines.
        """
        own = {"vertices": vertices, "segments": segments, "width": width}
        return self._add(lib.CLV_LINES, own | keywords)

    def add_points(self, vertices: ArrayLike, *, width: float = 1, **keywords: Any) -> "Node":
        """Adds squares of `width` pixels. The other keywords are those of `add_mesh`."""
        return self._add(lib.CLV_POINTS, {"vertices": vertices, "width": width} | keywords)

    def add(
        self,
        geometry: Any,
        *,
        name: str | None = None,
        transform: ArrayLike | None = None,
        **keywords: Any,
    ) -> "Node":
        """Adds a copy of a mesh, point cloud, path or scene of trimesh's, with its colours and
        textures. The keywords are those of `add_mesh`, and win over the geometry's own.
        """
        if not _trimesh.is_a(geometry, "Scene"):
            topology, own = _trimesh.describe(geometry)
            name = geometry.metadata.get("name") if name is None else name
            return self._add(topology, own | keywords | {"name": name, "transform": transform})
        with _Call() as this, self._lock:
            group = self._edit().add_node(ROOT, name, transform)
            try:
                self._add_instances(this, group, geometry, keywords)
            except BaseException:
                self._graph.remove(group)
                raise
            return Node(self, group)

    def _add_instances(self, this: _Call, group: int, scene: Any, keywords: dict[str, Any]) -> None:
        graph = self._graph
        firsts: dict[Any, int] = {}
        for label in scene.graph.nodes_geometry:
            transform, key = scene.graph[label]
            if key in firsts:
                graph.add_node(group, str(label), transform, like=firsts[key])
            elif key in scene.geometry:
                topology, own = _trimesh.describe(scene.geometry[key])
                own |= keywords | {"name": str(label), "transform": transform}
                firsts[key] = self._add_to(this, group, topology, own)
                # The others share its material, which must outlast it.
                graph.holdings[group].materials += graph.holdings[firsts[key]].materials
                graph.holdings[firsts[key]].materials = []

    def remove(self, node: "Node | str | int") -> None:
        """Removes a node and its descendants."""
        with self._lock:
            id = self.find(node).id
            self._edit().remove(id)

    # Looking up

    def find(self, node: "Node | str | int") -> "Node":
        """The first node of this name, or the one with this id, as `Buffers.object` has it."""
        if isinstance(node, Node) and node.scene is not self:
            raise Error("the node belongs to another scene")
        with self._lock:
            graph = self._graph
            if isinstance(node, Node | int | np.integer):
                graph.node(int(node))
                return Node(self, int(node))
            found = lib.clv_node_find(graph.scene, ROOT, _arrays.string("name", node))
            if found == NONE:
                raise Error(f"no node is called {node!r}")
            return Node(self, graph.ids[found])

    @property
    def nodes(self) -> "list[Node]":
        """All of them, each before its descendants."""
        with self._lock:
            graph = self._graph
            return [Node(self, graph.ids[node]) for node in graph.descendants(ROOT)[1:]]

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """The least and the greatest corner of all that is visible at time 0, if anything is."""
        box = ffi.new("clv_vec3[2]")
        with self._lock:
            if not lib.clv_scene_bounds(self._graph.scene, 0, box, box + 1):
                return None
        return np.array([(corner.x, corner.y, corner.z) for corner in box])

    # Drawing

    def _words_for(self, command: str, words: Words) -> Words:
        known = _options.OF_COMMAND[command]
        defaults = {key: value for key, value in self._defaults.items() if key in known}
        return _options.over(defaults, words)

    @contextmanager
    def _varied(self, this: _Call, words: Words) -> Iterator[Graph]:
        """The scene as one call's options change it. The caller holds the lock."""
        graph = self._graph
        changes = {key: words[key] for key in words if words[key] and key in _options.CHANGING}
        # Baking cannot be undone.
        usual = self._defaults.get("no_bake", ())
        if words.get("no_bake", usual) != usual and (usual or self._may_be_baked()):
            changes["no_bake"] = words["no_bake"]
        strictness = {k: v for k, v in self._words_for("render", words).items() if k in _STRICTNESS}
        if not changes:
            yield graph
        elif changes.keys() <= _ENVIRONMENT_SETTINGS:
            settings = new("clv_settings")
            lib.clv_settings_get(graph.scene, settings)
            try:
                this.job("render", [], changes).do("load", graph.own, False)
                yield graph
            finally:
                call(lib.clv_settings_set, graph.scene, settings)
        else:
            changes |= strictness
            if not self._variation or self._variation[0] != changes:
                self._variation = None
                self._variation = changes, self._vary(this, changes)
            yield self._variation[1]

    def _may_be_baked(self) -> bool:
        scene = self._graph.scene
        return bool(lib.clv_scene_count(scene, lib.CLV_ENTITIES)) and not lib.clv_scene_needs_bake(
            scene
        )

    def _vary(self, this: _Call, changes: Words) -> Graph:
        rereads = [key for key in changes if key in _options.READING]
        rereads += ["no_bake"] * bool(changes.get("no_bake"))
        if not rereads:
            graph = copy.copy(self._graph)
            this.job("render", self._inputs, changes).do("load", graph.own, False)
            return graph
        if self._recipe is None:
            raise Error(f"{rereads[0]}: give it to load(), since this scene is not just as loaded")
        words = dict(self._recipe)
        for key, value in changes.items():
            words[key] = words.get(key, ()) * (_options.ALL[key].kind == "list") + value
        graph = Graph()
        graph.load(this.job("render", self._inputs, words))
        return graph

    def _render(self, options: dict[str, Any], with_buffers: bool) -> dict[str, Any]:
        words = _options.spell(options)
        if words.get("output"):
            self._write("render", words)
        elif files := [key for key in words if words[key] and key in _options.OUTPUTS - {"format"}]:
            raise Error(f"{files[0]}: needs output too; render_buffers() gives it as an array")
        with _Call() as this:
            with self._lock:
                whole = self._words_for("render", words)
                drawing = Drawing(this.job("render", self._inputs, whole), with_buffers)
                with self._varied(this, words) as graph:
                    drawing.begin(graph)
            arrays = drawing.finish()
        is_sequence = whole.get("frames", ()) not in ((), (b"1",)) and not any(
            word.isdigit() for word in whole.get("frame_range", ())
        )
        return {name: array if is_sequence else array[0] for name, array in arrays.items()}

    def render(self, **options: Any) -> NDArray[np.uint8]:
        """The pixels of `cleave render`: RGBA with straight alpha, of shape (height, width, 4).

        Several `frames` add a first axis. Each option of the command is a keyword, with the same
        default. It takes the command's text, or numbers, tuples, arrays and lists.
        """
        color: NDArray[np.uint8] = self._render(options, False)["color"]
        return color

    def render_buffers(self, **options: Any) -> Buffers:
        """As `render`, with the depth, object, triangle and normal at each pixel."""
        return Buffers(**self._render(options, True))

    # Saving

    def _write(self, command: str, words: Words) -> None:
        with _Call() as this, self._lock:
            job = this.job(command, self._inputs, self._words_for(command, words))
            with self._varied(this, words) as graph:
                job.do("run", graph.own, context(job.plan.threads))

    def save(self, file: "Path | IO[bytes]", format: str | None = None, **options: Any) -> None:
        """Writes what the command would, by the name's extension or by `format`.

        png, jpg, gif, webp, svg, pdf and raw take the options of `render`; glb, obj and ply those
        of `export`; and clv those of `build`.
        """
        if not isinstance(file, str | bytes | os.PathLike):
            if isinstance(file, io.TextIOBase) or not hasattr(file, "write"):
                raise Error(f"file: must be a path or a binary file, not {type(file).__name__}")
            name = getattr(file, "name", None)
            named = _extension(_arrays.string("file", name)) if _arrays.is_text(name) else ""
            file.write(self.encode(format or named or "png", **options))
            return
        path = _arrays.string("file", file)
        chosen = _extension(path) if format is None else _format_named(format)
        if chosen not in _FORMATS and (chosen or format is not None):
            raise Error(f"{os.fsdecode(path)}: '{chosen}' is not one of {', '.join(_FORMATS)}")
        command = "build" if chosen == "clv" else "export" if chosen in _MODEL_FORMATS else "render"
        own = {"output": path, "format": None if command == "build" or format is None else chosen}
        self._write(command, _options.spell(options | own))

    def encode(self, format: str = "png", **options: Any) -> bytes:
        """The bytes that `save` would write. An OBJ comes without materials."""
        format = _format_named(format)
        if format not in _FORMATS:
            raise Error(f"format: '{format}' is not one of {', '.join(_FORMATS)}")
        with tempfile.TemporaryFile() as file:
            self.save(f"/dev/fd/{file.fileno()}", format, **options)
            file.seek(0)
            return file.read()

    def _repr_png_(self) -> bytes:
        return self.encode("png", **({} if self._defaults.get("size") else {"size": (640, 360)}))

    def __repr__(self) -> str:
        return f"<cleave.Scene of {len(self.nodes)} nodes>"

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return {
                "graph": self._graph.__getstate__(),
                "defaults": self._defaults,
                "inputs": self._inputs,
                "recipe": self._recipe,
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        Scene.__init__(self)
        self._graph.__setstate__(state["graph"])
        self._defaults, self._inputs = state["defaults"], state["inputs"]
        self._recipe = state["recipe"]


_options.describe(Scene.render)
_options.describe(Scene.render_buffers)


def _format_named(name: object) -> str:
    lower = str(name).lower()
    return "jpg" if lower == "jpeg" else lower


def _extension(path: bytes) -> str:
    return _format_named(os.fsdecode(os.path.splitext(path)[1][1:]))


class Node:
    """A thing in a scene. It stands for its `id` in NumPy, as in `buffers.object == node`."""

    __module__ = "cleave"

    def __init__(self, scene: Scene, id: int) -> None:
        self.scene = scene
        self.id = id

    @property
    def name(self) -> str:
        with self.scene._lock:
            return text(self.scene._graph.get(self.id).name)

    @property
    def parent(self) -> "Node | None":
        with self.scene._lock:
            graph = self.scene._graph
            parent = lib.clv_node_parent(graph.scene, graph.node(self.id))
            return None if parent in (ROOT, NONE) else Node(self.scene, graph.ids[parent])

    def _set(self, **fields: Any) -> None:
        with self.scene._lock:
            if self.id == ROOT:
                raise Error("the root cannot be changed")
            graph = self.scene._edit()
            node = graph.get(self.id)
            for key, value in fields.items():
                setattr(node, key, value)
            graph.set(self.id, node)

    @property
    def transform(self) -> NDArray[np.float64]:
        """The 4x4 matrix from its coordinates to its parent's. Assign to it to move the node."""
        with self.scene._lock:
            node = self.scene._graph.get(self.id)
        matrix = np.array([*map(list, node.transform.m), [0, 0, 0, 1]], np.float64)
        matrix.flags.writeable = False  # Changing this copy would move nothing.
        return matrix

    @transform.setter
    def transform(self, matrix: ArrayLike) -> None:
        # As a container, it moves again at no cost.
        self._set(transform={"m": _arrays.affine("transform", matrix)}, container=True)

    @property
    def visible(self) -> bool:
        """False hides its descendants too."""
        with self.scene._lock:
            return bool(self.scene._graph.get(self.id).visible)

    @visible.setter
    def visible(self, value: bool) -> None:
        self._set(visible=_arrays.flag("visible", value))

    def move(self, offset: ArrayLike) -> None:
        """Moves it by (x, y, z), in its parent's coordinates."""
        step = _arrays.numbers("offset", offset)
        if step.shape != (3,):
            raise Error(f"offset: must have the shape (3,), not {step.shape}")
        with self.scene._lock:
            matrix = self.transform.copy()
            matrix[:3, 3] += _arrays.floats(step, np.float64)
            self.transform = matrix

    def update(
        self, vertices: ArrayLike | None = None, faces: ArrayLike | None = None, **keywords: Any
    ) -> None:
        """Changes the arrays or the material that are given, as `add_mesh` takes them.

        The rest stays, but new vertices get new normals. A mesh from a file needs both `vertices`
        and `faces`, or no array.
        """
        keywords |= {
            k: v for k, v in {"vertices": vertices, "faces": faces}.items() if v is not None
        }
        transform = keywords.pop("transform", None)
        rows = None if transform is None else _arrays.affine("transform", transform)
        with _Call() as this, self.scene._lock:
            graph = self.scene._graph
            if keywords and graph.get(self.id).mesh == NONE:
                raise Error(f"{self!r} has no mesh of its own; update its descendants")
            shape = graph.holdings[self.id].shape if self.id in graph.holdings else None
            if (
                not shape
                and keywords.keys() & _shape.KEYWORDS
                and (vertices is None or faces is None)
            ):
                raise Error(f"{self!r} is from a file, so it needs both vertices and faces")
            if keywords:
                self.scene._draw_with(
                    this, self.id, shape or Shape(lib.CLV_POLYGONS), keywords, True
                )
            if rows:
                self._set(transform={"m": rows}, container=True)

    def remove(self) -> None:
        """Takes it and its descendants out of the scene."""
        self.scene.remove(self)

    def __index__(self) -> int:
        return self.id

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.id, dtype)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node):
            return NotImplemented
        return self.scene is other.scene and self.id == other.id

    def __hash__(self) -> int:
        return self.id

    def __repr__(self) -> str:
        try:
            return f"<cleave.Node {self.id} {self.name!r}>"
        except Error:
            return f"<cleave.Node {self.id}, removed>"


def load(path: Path, *more: Path, **options: Any) -> Scene:
    """Reads models, levels, JSON scenes or .clv files into one scene.

    The keywords are the options of `render`, which then hold for every picture of the scene.
    """
    scene = Scene()
    scene._load([path, *more], options)
    return scene


load.__module__ = "cleave"
