"""Adding, moving, updating and removing."""

import contextlib
import pickle
import random

import cleave
import numpy as np
import pytest
from cleave._native import ffi, lib

RED, GREEN, BLUE, WHITE = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255] * 4


def picture(*arrays, add="add_mesh", options, **keywords):
    scene = cleave.Scene()
    getattr(scene, add)(*arrays, **keywords)
    return scene.render(**options)


@pytest.mark.parametrize("dtype", ["i1", ">i4", "i8", "f2", ">f4", "f8", np.longdouble, object])
def test_any_dtype_and_layout_gives_the_same_picture(dtype, square, front):
    vertices, faces = square
    strided = np.asfortranarray(np.repeat(vertices, 2, axis=0).astype(dtype))[::2]
    got = picture(strided, np.array(faces, dtype), options=front)
    assert np.array_equal(got, picture(vertices, faces, options=front))
    assert got[20, 20].tolist() == [204, 204, 204, 255]


def test_arrays_look_as_their_file_does(tangle, tmp_path):
    lines = [f"v {x:.9g} {y:.9g} {z:.9g}\n" for x, y, z in tangle.reshape(-1, 3)]
    faces = [f"f {i} {i + 1} {i + 2}\n" for i in range(1, len(lines), 3)]
    (tmp_path / "a.obj").write_text("".join(lines + faces))
    options = {"size": (80, 60), "opacity": 0.5}
    expected = cleave.load(tmp_path / "a.obj").render(**options)
    assert np.array_equal(picture(tangle, options=options), expected)


def test_faces_may_have_any_number_of_corners(square, front):
    vertices, faces = square
    expected = picture(vertices, faces, options=front)
    assert np.array_equal(picture(vertices, [[0, 1, 2, 3]], options=front), expected)
    assert np.array_equal(picture(vertices, [[0, 1, 2], [0, 1, 2, 3]], options=front), expected)


def test_a_mesh_far_from_zero_keeps_its_digits(square, front):
    vertices, faces = square
    far = np.array([5e8 + 0.3, -7e8, 0])
    options = front | {"eye": far + (0, 0, 9), "target": far}
    assert np.array_equal(
        picture(vertices + far, faces, options=options), picture(*square, options=front)
    )


@pytest.mark.parametrize("red", ["red", (1, 0, 0), (1.0, 0, 0, 1), (255, 0, 0), np.uint8(RED)])
def test_colours_take_the_usual_forms(red, square, front):
    assert picture(*square, color=red, options=front)[20, 20].tolist() == RED
    if not isinstance(red, str):
        assert picture(*square, colors=[red] * 4, options=front)[20, 20].tolist() == RED


def test_face_colours_textures_and_opacity(square, front):
    faces = picture(*square, face_colors=[RED, BLUE], options=front)
    assert (faces[25, 25].tolist(), faces[15, 15].tolist()) == (RED, BLUE)
    uvs, texture = [[0, 1], [1, 1], [1, 0], [0, 0]], np.uint8([[RED, GREEN], [BLUE, BLUE]])
    shown = picture(*square, uvs=uvs, texture=texture, filter="nearest", options=front)
    assert [shown[y, x].tolist() for y, x in [(15, 15), (15, 25), (25, 15)]] == [RED, GREEN, BLUE]
    assert picture(*square, color="black", opacity=0.25, options=front)[20, 20, 0] == 191


def test_lines_and_points(square, front):
    corners = square[0]
    look = {"color": "red", "width": 2, "options": front}
    polyline = picture(corners[:3], add="add_lines", **look)
    assert [polyline[y, x].tolist() for y, x in [(30, 20), (20, 30), (10, 20)]] == [RED, RED, WHITE]
    assert np.array_equal(picture(corners, [[0, 1], [1, 2]], add="add_lines", **look), polyline)
    apart = picture(corners.reshape(2, 2, 3), add="add_lines", **look)
    assert [apart[y, x].tolist() for y, x in [(30, 20), (20, 30), (10, 20)]] == [RED, WHITE, RED]
    assert (picture(corners, add="add_points", **look) == RED).all(axis=2).sum() == 16


def test_moving_updating_and_removing(square, front):
    vertices, faces = square
    scene = cleave.Scene(**front)
    scene.add_mesh(vertices * 2 - (0, 0, 1), faces, color="blue")
    wall = scene.add_mesh(vertices / 2, faces, name="wall", color="red")
    assert scene.find("wall") == wall and scene.render()[20, 20].tolist() == RED
    wall.move((1, 0, 0))
    assert scene.render()[20, [20, 30]].tolist() == [BLUE, RED]
    for step in (1, -1):
        wall.update(vertices / 2 + (0, step, 0))
        assert scene.render()[[20, 20 - 10 * step], 30].tolist() == [BLUE, RED]
    wall.update(color=(0, 255, 0))
    assert scene.render()[30, 30].tolist() == GREEN
    wall.visible = False
    assert scene.render()[30, 30].tolist() == BLUE
    scene.remove("wall")
    later = scene.add_mesh(vertices, faces)
    assert later.id != wall.id and scene.render_buffers().object[20, 20] == later.id
    with pytest.raises(cleave.Error, match="any more"):
        wall.move((1, 0, 0))


def test_a_failed_change_changes_nothing(square, front):
    scene = cleave.Scene(**front)
    node = scene.add_mesh(*square, color="red")
    before = scene.render()
    for change in [
        {"faces": [[0, 1, 9]], "color": "blue"},
        {"vertices": square[0] * 2, "roughness": 7},
    ]:
        with pytest.raises(cleave.Error):
            node.update(**change)
        with pytest.raises(cleave.Error):
            scene.add_mesh(**{"vertices": square[0], "faces": square[1]} | change)
    assert scene.nodes == [node] and np.array_equal(scene.render(), before)


def test_what_is_removed_leaves_nothing_behind(square, maps):
    scene = cleave.Scene()
    sizes = []
    for _ in range(3):
        node = scene.add_mesh(*square, uvs=square[0][:, :2], texture=np.zeros((64, 64)))
        node.update(square[0] * 2, texture=np.ones((64, 64)))
        node.remove()
        sizes.append(len(scene.encode("clv")))
    assert sizes[0] == sizes[2] < 1000
    scene.load(maps / "machine.json").remove()
    assert scene.bounds is None and not scene.nodes
    assert not lib.clv_texture_read(scene._graph.scene, 0, ffi.new("clv_image *"), ffi.NULL)


def test_an_empty_scene_draws_its_background():
    with pytest.warns(cleave.Warning, match="empty"):
        buffers = cleave.Scene().render_buffers(size=(4, 2))
    assert (buffers.color == 255).all() and (buffers.object == -1).all()


def test_a_face_that_is_not_finite_keeps_its_number(square, front):
    scene = cleave.Scene(**front)
    with pytest.warns(cleave.Warning, match="not finite"):
        scene.add_mesh([*square[0], [np.nan, 0, 0]], [[0, 1, 4], *square[1]])
    assert set(scene.render_buffers().triangle.flat) == {-1, 1, 2}


@pytest.mark.parametrize(
    "keywords, words",
    [
        ({"faces": [[0, 1, -1]]}, "-1 is not the index"),
        ({"faces": [[0, 1, 2**32]]}, "is not the index"),
        ({"faces": [[0, 1, 1.5]]}, "1.5 is not the index"),
        ({"faces": [[0, 1, 4]]}, "there are 4 vertices"),
        ({"vertices": np.zeros((3, 4))}, r"shape \(n, 3\)"),
        ({"vertices": np.zeros((4, 3), complex)}, "real numbers"),
        ({"vertices": np.broadcast_to(0.0, (10**11, 3))}, "limit"),
        ({"colors": np.zeros((3, 3))}, "3 for 4 vertices"),
        ({"colors": np.full((4, 3), 200.0)}, "floats run from 0 to 1"),
        ({"texture": np.zeros((2, 2))}, "needs uvs"),
        ({"transform": np.ones((4, 4))}, "last row"),
        ({"metalic": 1}, "did you mean 'metallic'"),
    ],
)
def test_a_bad_array_is_named(keywords, words, square):
    with pytest.raises(cleave.Error, match=words):
        cleave.Scene().add_mesh(**{"vertices": square[0], "faces": square[1]} | keywords)


@pytest.mark.filterwarnings("ignore::cleave.Warning")
@pytest.mark.parametrize("seed", range(3))
def test_any_arrays_in_any_order_give_a_result_or_an_error(seed, square):
    chance = random.Random(seed)
    vertices, faces = square
    odd = [
        *(
            None,
            "x",
            b"",
            0,
            -1,
            0.5,
            1e39,
            np.nan,
            True,
            {},
            [],
            [[]],
            [[0, 1], [2]],
            [[0, 1, 2], 5],
        ),
        *(vertices, faces, vertices * 1e38, vertices * 1e-40, vertices + 1e300, vertices * np.nan),
        *(vertices[:, :2], vertices[:1], np.zeros((4, 3)), np.zeros((0, 3)), np.ones((2, 2, 3))),
        *(np.eye(4), np.zeros((3, 4)), np.eye(4)[:3] * 1e300, np.eye(3), (1, 2, 3), [None] * 3),
        np.ma.masked_less(vertices, 0),
    ]
    keys = ["vertices", "faces", "colors", "face_colors", "normals", "uvs", "texture", "transform"]
    keys += ["color", "opacity", "name", "width", "unlit", "crease_angle", "wrap"]
    options = ["eye", "pose", "intrinsics", "background", "opacity", "near", "style", "time"]

    def some(names):
        return {name: chance.choice(odd) for name in chance.sample(names, chance.randrange(3))}

    scene = cleave.Scene(size=(16, 16))
    nodes, drawn = [scene.add_mesh(*square)], 0
    for _ in range(300):
        node, step = chance.choice(nodes), chance.randrange(9)
        with contextlib.suppress(cleave.Error):
            if step == 0:
                nodes.append(scene.add_mesh(**{"vertices": vertices, "faces": faces} | some(keys)))
            elif step == 1:
                add = chance.choice([scene.add_lines, scene.add_points])
                nodes.append(add(**{"vertices": vertices} | some(keys)))
            elif step == 2:
                node.update(**some(keys))
            elif step == 3:
                node.transform = chance.choice(odd)
            elif step == 4:
                node.remove()
            elif step == 5:
                scene, nodes = pickle.loads(pickle.dumps((scene, nodes)))
            elif step == 6:
                scene.encode(chance.choice(["svg", "pdf", "glb", "clv"]))
            else:
                shown = set(scene.render_buffers(**some(options)).object.flat)
                assert shown <= {-1, *(own.id for own in scene.nodes)}
                drawn += 1
    assert drawn
