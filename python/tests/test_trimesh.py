"""Debian has no trimesh, so these run where CI brings conda-forge's."""

import cleave
import numpy as np
import pytest

trimesh = pytest.importorskip("trimesh")
RED, BLUE = [255, 0, 0, 255], [0, 0, 255, 255]


def picture(geometry, **options):
    scene = cleave.Scene(**options)
    scene.add(geometry)
    return scene.render()


def test_a_mesh_keeps_the_numbers_of_its_faces(front):
    sphere = trimesh.creation.icosphere()
    scene = cleave.Scene(**front)
    node = scene.add(sphere, name="ball")
    got = scene.render_buffers()
    hit = got.object == node
    assert node.name == "ball" and hit.sum() == pytest.approx(314, abs=6)
    assert (got.normal[hit] * sphere.face_normals[got.triangle[hit]]).sum(axis=1).min() > 0.99


def test_colours_and_textures_come_along(square, front):
    from PIL import Image

    assert picture(trimesh.Trimesh(*square, vertex_colors=RED), **front)[20, 20].tolist() == RED
    faces = picture(trimesh.Trimesh(*square, face_colors=[RED, BLUE]), **front)
    assert faces[[25, 15], [25, 15]].tolist() == [RED, BLUE]
    image, uv = Image.fromarray(np.uint8([[RED], [BLUE]])), (square[0][:, :2] + 1) / 2
    materials = trimesh.visual.material
    for material in materials.SimpleMaterial(image), materials.PBRMaterial(baseColorTexture=image):
        mesh = trimesh.Trimesh(*square, visual=trimesh.visual.TextureVisuals(uv, material))
        assert picture(mesh, filter="nearest", **front)[[15, 25], 20].tolist() == [RED, BLUE]


def test_a_scene_keeps_its_instances_names_points_and_paths(front):
    given = trimesh.Scene()
    box = trimesh.creation.box()
    box.visual.face_colors = RED
    move = trimesh.transformations.translation_matrix
    given.add_geometry(box, node_name="left", geom_name="box", transform=move((-1, 0, 0)))
    given.graph.update("right", matrix=move((1, 0, 0)), geometry="box")
    given.add_geometry(trimesh.PointCloud([[0.05, 1.05, 0]], colors=[BLUE]))
    given.add_geometry(trimesh.load_path([[-1, -1.05, 0], [1, -1.05, 0]]), node_name="line")
    scene = cleave.Scene(**front)
    group = scene.add(given)
    got = scene.render_buffers()
    names = [scene.find(id).name for id in got.object[[20, 20, 30], [10, 30, 20]]]
    assert names == ["left", "right", "line"] and got.color[9, 20].tolist() == BLUE
    scene.find("left").update(color="black")
    scene.remove("left")
    assert scene.render()[20, 30].tolist() == RED and scene.find("right").parent == group
    with pytest.raises(cleave.Error, match="cannot add a list"):
        scene.add([box])
