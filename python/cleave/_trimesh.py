"""Reading the objects of trimesh, which is never imported: whoever has one has done that."""

from typing import Any

import numpy as np

from ._arrays import Array
from ._errors import Error
from ._native import lib


def is_a(thing: Any, kind: str) -> bool:
    return any(
        own.__name__ == kind and own.__module__.startswith("trimesh") for own in type(thing).__mro__
    )


def _encoded(linear: Any) -> Array:
    """glTF's factors are linear, and cleave's colours are sRGB."""
    color = np.clip(np.array(linear, float), 0, 1)
    rgb = color[:3]
    color[:3] = np.where(rgb <= 0.0031308, 12.92 * rgb, 1.055 * rgb ** (1 / 2.4) - 0.055)
    encoded: Array = color
    return encoded


def _physical_looks(material: Any) -> dict[str, Any]:
    def factor(value: Any) -> Any:
        return 1 if value is None else value

    base, glow = material.baseColorFactor, material.emissiveFactor
    looks = {
        "color": "white" if base is None else _encoded(np.asarray(base) / 255),
        "emissive": None if glow is None else _encoded(glow),
        "metallic": factor(material.metallicFactor),
        "roughness": factor(material.roughnessFactor),
        "texture": material.baseColorTexture,
        "emissive_texture": material.emissiveTexture,
        "normal_texture": material.normalTexture,
        "occlusion_texture": material.occlusionTexture,
        "metallic_texture": material.metallicRoughnessTexture,
        "roughness_texture": material.metallicRoughnessTexture,
    }
    if material.alphaMode == "MASK":
        looks["cutoff"] = 0.5 if material.alphaCutoff is None else material.alphaCutoff
    elif material.alphaMode != "BLEND":
        looks |= {"alpha": "ignore", "opacity": 1}
    return looks


def _textured(visual: Any) -> dict[str, Any]:
    material = visual.material
    if is_a(material, "PBRMaterial"):
        keywords = _physical_looks(material)
    elif getattr(material, "image", None) is not None:
        # The diffuse colour is then mostly trimesh's own dark grey, which nobody chose.
        keywords = {"texture": material.image}
    else:
        keywords = {"color": np.asarray(material.main_color, np.uint8)}
    if visual.uv is None or not len(visual.uv):
        return {key: value for key, value in keywords.items() if not key.endswith("texture")}
    return keywords | {"uvs": np.asarray(visual.uv)[:, :2] * (1, -1) + (0, 1)}


def _mesh(mesh: Any) -> dict[str, Any]:
    keywords = {"vertices": mesh.vertices, "faces": mesh.faces}
    visual = mesh.visual
    if visual.kind == "vertex":
        keywords["colors"] = visual.vertex_colors
    elif visual.kind == "face":
        keywords["face_colors"] = visual.face_colors
    elif visual.kind == "texture":
        keywords |= _textured(visual)
        if "color" in getattr(visual, "vertex_attributes", ()):
            keywords["colors"] = visual.vertex_attributes["color"]
    return keywords


def _path(path: Any) -> dict[str, Any]:
    curves = [np.asarray(entity.discrete(path.vertices)) for entity in path.entities]
    pairs = [np.stack([curve[:-1], curve[1:]], axis=1) for curve in curves]
    if not any(map(len, pairs)):
        return {"vertices": []}
    ends = np.concatenate([own for own in pairs if len(own)])
    keywords = {"vertices": np.pad(ends, ((0, 0), (0, 0), (0, 3 - ends.shape[2])))}
    if path.colors is not None:
        keywords["face_colors"] = np.repeat(path.colors, [len(own) for own in pairs], axis=0)
    return keywords


def describe(geometry: Any) -> tuple[int, dict[str, Any]]:
    """Its topology, and the keywords that would add it."""
    if is_a(geometry, "Trimesh"):
        return lib.CLV_POLYGONS, _mesh(geometry)
    if is_a(geometry, "PointCloud"):
        colors = geometry.colors if len(geometry.colors) else None
        return lib.CLV_POINTS, {"vertices": geometry.vertices, "colors": colors}
    if is_a(geometry, "Path"):
        return lib.CLV_LINES, _path(geometry)
    if is_a(geometry, "VoxelGrid"):
        return describe(geometry.as_boxes())
    raise Error(
        f"cannot add a {type(geometry).__name__}: give a mesh, point cloud, path or scene of "
        "trimesh's, or use add_mesh() or load()"
    )
