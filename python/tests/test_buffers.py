"""The buffers and calibrated cameras, against rays cast with NumPy."""

import cleave
import numpy as np
import pytest

SIZE = (80, 60)
K = np.array([[70, 4, 31.2], [0, 55, 36.7], [0, 0, 1]])


def look_at(eye):
    forward = -np.array(eye) / np.linalg.norm(eye)
    right = np.cross(forward, (0.2, 1, 0))
    right /= np.linalg.norm(right)
    pose = np.eye(4)
    pose[:3] = np.column_stack([right, np.cross(forward, right), forward, eye])
    return pose


POSE = look_at((1.5, 1, 3))


def cast(triangles):
    """Each pixel's depth, triangle and normal."""
    v, u = np.mgrid[: SIZE[1], : SIZE[0]]
    rays = np.stack([u, v, np.ones_like(u)], axis=-1) @ np.linalg.inv(K).T @ POSE[:3, :3].T
    a, b, c = np.moveaxis(triangles - POSE[:3, 3], 1, 0)
    sides = np.stack([rays @ np.cross(p, q).T for p, q in [(a, b), (b, c), (c, a)]])
    normals = np.cross(b - a, c - a)
    depths = (normals * a).sum(axis=1) / (rays @ normals.T)
    depths[~((sides > 0).all(axis=0) | (sides < 0).all(axis=0))] = np.inf
    nearest, depth = depths.argmin(axis=2), depths.min(axis=2)
    normal = (normals / np.linalg.norm(normals, axis=1, keepdims=True))[nearest]
    normal *= -np.sign((normal * rays).sum(axis=2, keepdims=True))
    return depth, np.where(np.isfinite(depth), nearest, -1), normal


@pytest.mark.parametrize(
    "options", [{}, {"effort": "none"}, {"opacity": 0.3, "edges": "all"}, {"sort": "normal"}]
)
def test_the_buffers_are_what_rays_meet(options, tangle):
    mirror = np.diag([-1.0, 1, 1, 1])
    scene = cleave.Scene(size=SIZE, intrinsics=K, pose=POSE, **options)
    first, second, third = (scene.add_mesh(part) for part in np.split(tangle, [10, 20]))
    second.transform = mirror
    third.update(tangle[20:] * 0.9)
    moved = np.concatenate([tangle[:10], tangle[10:20] * (-1, 1, 1), tangle[20:] * 0.9])
    depth, triangle, normal = cast(moved.astype(float))

    got = scene.render_buffers()
    assert np.array_equal(got.color, scene.render())
    index = got.triangle + 10 * (got.object == second) + 20 * (got.object == third)
    same = index == triangle
    assert (~same).sum() <= 4 and (got.object == first).any()
    hit, miss = same & (triangle >= 0), got.object == -1
    assert hit.sum() > 800 and miss.sum() > 800
    assert np.allclose(got.depth[hit], depth[hit], rtol=1e-6)
    assert np.allclose(got.normal[hit], normal[hit], atol=1e-4)
    assert np.isposinf(got.depth[miss]).all() and (got.triangle[miss] == -1).all()
    assert not got.normal[miss].any()


def test_a_point_shows_where_opencv_projects_it():
    scene = cleave.Scene(size=SIZE, intrinsics=K, pose=POSE, aa=1)
    point = scene.add_points(POSE[:3] @ [*np.linalg.inv(K) @ (12, 47, 1) * 3, 1], color="red")
    got = scene.render_buffers()
    assert np.argwhere(got.object == point).tolist() == [[47, 12]]
    assert np.argwhere(got.color[..., 1] == 0).tolist() == [[47, 12]]
    assert got.depth[47, 12] == pytest.approx(3, rel=0.01)


def test_moving_the_principal_point_only_shifts_the_light(tangle):
    scene = cleave.Scene(size=(128, 96), pose=POSE, aa=1)
    scene.add_mesh(tangle, metallic=1, roughness=0.2)
    centred = scene.render(intrinsics=(120, 120, 63.5, 47.5)).astype(int)
    shifted = scene.render(intrinsics=(120, 120, 93.5, 27.5)).astype(int)
    assert centred.std() > 10
    assert (abs(shifted[:-20, 30:] - centred[20:, :-30]).max(axis=2) > 3).mean() < 0.01
    wide = scene.render(intrinsics=(360, 120, 191.5, 47.5), size=(384, 96))
    assert (abs(wide[:, 1::3] - centred).max(axis=2) > 3).mean() < 0.01


def test_a_cut_out_has_holes_and_an_orthographic_view_has_depth(square, front):
    scene = cleave.Scene(**front)
    back = scene.add_mesh(square[0] * 2 - (0, 0, 1), square[1])
    uvs, texture = (square[0][:, :2] + 1) / 2, np.uint8([[[9, 255], [9, 0]]])
    leaf = scene.add_mesh(*square, uvs=uvs, texture=texture, cutoff=0.5, filter="nearest")
    got = scene.render_buffers()
    assert got.object[20, [15, 25]].tolist() == [leaf.id, back.id]
    assert got.depth[20, [15, 25]].tolist() == [9, 10]


def test_the_command_writes_the_same_buffers(maps, command, tmp_path):
    got = cleave.load(maps / "machine.json").render_buffers(size=SIZE, intrinsics=K, pose=POSE)
    names = ["depth", "object", "triangle", "normal"]
    matrices = [",".join(map(repr, matrix.ravel().tolist())) for matrix in (K, POSE)]
    command(
        *("render", maps / "machine.json", "--size=80x60", "-o", tmp_path / "a.png"),
        *(f"--intrinsics={matrices[0]}", f"--pose={matrices[1]}"),
        *(f"--{name}={tmp_path}/{name}.npy" for name in names),
    )
    for name in names:
        written = np.load(tmp_path / f"{name}.npy")
        assert written.dtype == getattr(got, name).dtype
        assert np.array_equal(written, getattr(got, name))


def test_a_figure_follows_the_intrinsics():
    scene = cleave.Scene(size=SIZE, intrinsics=K, pose=np.eye(4))
    scene.add_mesh(
        np.array([[10.5, 20.5, 1], [50.5, 20.5, 1], [10.5, 40.5, 1]]) @ np.linalg.inv(K).T
    )
    centred = cleave.Scene(size=SIZE, intrinsics=(1, 1, 39.5, 29.5), pose=np.eye(4))
    centred.add_mesh([[-29, -9, 1], [11, -9, 1], [-29, 11, 1]])
    assert scene.encode("svg", shade="unlit") == centred.encode("svg", shade="unlit")


def test_a_section_leaves_the_triangles_their_numbers():
    scene = cleave.Scene(size=(64, 48), eye=(0, 0, 5), target=(0, 0, 0), opacity=1)
    scene.add_mesh(np.random.default_rng(2).uniform(-1, 1, (60, 3)))
    whole, cut = scene.render_buffers(), scene.render_buffers(section="x<0.1", no_caps=True)
    left = np.s_[:, :32]
    assert len(np.unique(cut.triangle[left])) > 5 and (cut.triangle != whole.triangle).any()
    assert (cut.triangle[left] != whole.triangle[left]).sum() <= 2
