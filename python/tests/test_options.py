"""Keywords and files are the command's own."""

import inspect
import io
import pickle
import re
import subprocess
import sys
import warnings

import cleave
import numpy as np
import pytest

SMALL = {"size": (96, 54)}


def test_every_option_of_render_is_a_keyword(command):
    listed = re.findall(r"^ +(?:-\w, )?--([a-z-]+)", command("render", "--help").decode(), re.M)
    keywords = {name.replace("-", "_") for name in listed} - {"help", "version"}
    assert len(keywords) > 50
    assert keywords == set(inspect.signature(cleave.Scene().render).parameters)


def test_the_default_picture_is_the_commands(maps, command):
    pixels = cleave.load(maps / "machine.json").render()
    assert (pixels.shape, pixels.dtype) == ((720, 1280, 4), np.uint8)
    assert pixels.tobytes() == command("render", maps / "machine.json", "--format=raw", "-o-")


def test_each_picture_is_the_commands_whatever_came_before(maps, command):
    scene = cleave.load(maps / "machine.json")
    cases = [
        ({"opacity": 0.5, "background": "none"}, "--opacity 0.5 --background none"),
        ({"effort": "none", "aa": 16}, "--effort none --aa 16"),
        ({"style": ["*:color=red", "*:opacity=0.3"]}, "--style *:color=red --style *:opacity=0.3"),
        ({"environment_angle": 90, "lines_only": False}, "--environment-angle 90"),
        ({"eye": np.array([4, 5, 6.5]), "fov": np.float32(30)}, "--eye 4,5,6.5 --fov 30"),
        (
            {"view": "top", "ortho": "fit", "no_fog": True},
            "--view top --ortho fit --no-fog",
        ),
        ({"background": (1, 0, 0), "layers": ["world"]}, "--background red --layers world"),
        ({"sort": "centroid", "threads": 1, "shadows": False}, "--sort centroid"),
        (
            {"frames": 4, "orbit": 90, "frame_range": (1, 2)},
            "--frames 4 --orbit 90 --frame-range 1-2",
        ),
        ({"camera": None}, ""),
    ]
    for options, words in cases:
        expected = command(
            "render", maps / "machine.json", "--size=96x54", "--format=raw", "-o-", *words.split()
        )
        assert scene.render(**SMALL, **options).tobytes() == expected, words
        assert pickle.loads(pickle.dumps(scene)).render(**SMALL, **options).tobytes() == expected


def test_options_of_load_hold_until_a_call_gives_its_own(maps):
    plain = cleave.load(maps / "machine.json")
    scene = cleave.load(maps / "machine.json", style="*:color=red", view="top", **SMALL)
    assert (scene.render() == plain.render(style="*:color=red", view="top", **SMALL)).all()
    other = {"eye": (3, 4, 5), "size": (20, 10)}
    assert (scene.render(**other) == plain.render(style="*:color=red", **other)).all()
    assert (pickle.loads(pickle.dumps(scene)).render() == scene.render()).all()


def test_frames_add_an_axis(maps):
    scene = cleave.load(maps / "machine.json", frames=3, orbit=90, **SMALL)
    frames = scene.render()
    assert frames.shape == (3, 54, 96, 4)
    assert np.array_equal(scene.render(frame_range=2), frames[2])
    assert scene.render_buffers(frame_range=range(1, 3)).normal.shape == (2, 54, 96, 3)


@pytest.mark.filterwarnings("ignore::cleave.Warning")
@pytest.mark.parametrize("format", ["png", "svg", "pdf", "raw", "glb", "obj", "ply", "clv"])
def test_each_format_is_saved_as_the_command_saves_it(format, tangle, tmp_path, command):
    model = tmp_path / "in.obj"
    lines = [f"v {x} {y} {z}\n" for x, y, z in tangle.reshape(-1, 3)[:18]]
    model.write_text("".join(lines + [f"f {i} {i + 1} {i + 2}\n" for i in range(1, 18, 3)]))
    verb = {"glb": "export", "obj": "export", "ply": "export", "clv": "build"}.get(format, "render")
    (tmp_path / "own").mkdir()
    scene = cleave.load(model, **SMALL)
    scene.render()
    scene.save(tmp_path / "own" / f"a.{format}")
    size = [] if verb == "build" else ["--size=96x54"]
    command(verb, model, *size, "-o", tmp_path / f"a.{format}")
    expected = (tmp_path / f"a.{format}").read_bytes()
    assert (tmp_path / "own" / f"a.{format}").read_bytes() == expected
    file = io.BytesIO()
    scene.save(file, format)
    assert file.getvalue() == expected or (format == "obj" and b"\nf " in file.getvalue())
    with pytest.raises(cleave.Error, match="read from this file"):
        scene.save(model)


def test_jupyter_gets_a_png(maps):
    scene = cleave.load(maps / "machine.json")
    assert scene._repr_png_() == scene.encode("png", size=(640, 360))
    assert scene._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "options, words",
    [
        ({"opactiy": 1}, "did you mean 'opacity'"),
        ({"opacity": 2}, "^opacity: must be from 0 to 1"),
        ({"edge_width": float("nan")}, "^edge_width: "),
        ({"size": (1, 2, 3)}, "^size: "),
        ({"size": (10**6, 10**6)}, "limit"),
        ({"shadows": "no"}, "True or False"),
        ({"edges": True}, "none|crease|all"),
        ({"camera": "a\0b"}, "null"),
        ({"eye": object()}, "^eye: "),
        ({"view": "top", "eye": (1, 2, 3)}, "view and eye both"),
        ({"pose": np.eye(4)[:, :3]}, "shape"),
        ({"pose": np.diag([1, 1, -1, 1])}, "mirrors"),
        ({"intrinsics": [[9, 0, 0], [0, 9, 0], [5, 5, 1]]}, "rows must be"),
        ({"variant": "a"}, "give it to load"),
    ],
)
def test_a_bad_option_is_named(options, words, square):
    scene = cleave.Scene()
    scene.add_mesh(*square)
    with pytest.raises(cleave.Error, match=words):
        scene.render(**options)


def test_warnings_are_pythons_and_strict_makes_them_errors(tmp_path, capfd):
    model = tmp_path / "m.obj"
    model.write_text("mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.warns(cleave.Warning, match="gone.mtl") as heard:
        scene = cleave.load(model)
    assert (heard[0].message.name, heard[0].filename) == ("missing-material", __file__)
    with pytest.warns(cleave.Warning, match="empty"):
        scene.render(eye=(0, 0, 5), target=(0, 0, 9), **SMALL)
    count = len(scene.nodes)
    (tmp_path / "n.obj").write_bytes(model.read_bytes())
    with pytest.raises(cleave.Error, match="missing-material"):
        scene.load(tmp_path / "n.obj", strict=True)
    assert len(scene.nodes) == count
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cleave.load(model, strict=True, allow_warning=["missing-material"])
    with pytest.raises(cleave.Error, match="nothing.glb"):
        cleave.load(tmp_path / "nothing.glb")
    assert capfd.readouterr() == ("", "")


def test_assimps_formats_find_their_helper(tmp_path):
    (tmp_path / "t.raw").write_text("0 0 0 1 0 0 0 1 0\n")
    assert cleave.load(tmp_path / "t.raw").bounds.tolist() == [[0, 0, 0], [1, 1, 0]]


def test_importing_takes_no_optional_package():
    code = "import sys, cleave; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "trimesh", "PIL", "dask", "pycparser"} & set(modules)


def test_collections_stand_for_the_commands_lists(maps):
    scene = cleave.load(maps / "valve.json", size=(32, 32))
    frames = scene.render(explode=(0, 1.5), frames=2)
    assert np.array_equal(frames, scene.render(explode="0:1.5", frames=2))
    assert not np.array_equal(*frames)
    assert np.array_equal(
        scene.render(hide={"cover", "body"}), scene.render(hide=["cover", "body"])
    )


def test_a_jpeg_has_two_names(maps, tmp_path):
    scene = cleave.load(maps / "valve.json", size=(32, 32))
    scene.save(tmp_path / "a.JPEG")
    assert (tmp_path / "a.JPEG").read_bytes() == scene.encode("jpeg") == scene.encode("jpg")
    with pytest.raises(cleave.Error, match="^format: 'stl' is not one of"):
        scene.encode("stl")
