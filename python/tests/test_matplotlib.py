import io
import pickle
import subprocess
import sys

import cleave.matplotlib
import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.textpath import TextPath
from mpl_toolkits.mplot3d import art3d
from PIL import Image

FORMATS = ["png", "pdf", "svg"]
DPI = 96
RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)
X, Y = np.meshgrid(np.linspace(-1, 1, 9), np.linspace(-1, 1, 9))
T = np.linspace(0, 5, 60)


def make_axes(projection="cleave3d", **options):
    figure = Figure(figsize=(3, 3), dpi=DPI)
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0, 0, 1, 1), projection=projection, **options)
    axes.set(xlim=(-1, 1), ylim=(-1, 1), zlim=(-1, 1))
    axes.set_axis_off()
    return axes


def saved(axes, form):
    file = io.BytesIO()
    axes.figure.savefig(file, format=form, dpi=DPI)
    return file.getvalue()


def picture(axes, form="png"):
    data = saved(axes, form)
    if form != "png":
        assert b"<image" not in data and b"/Subtype /Image" not in data
        command = ["pdftocairo", "-png", "-singlefile", "-r", str(DPI), "-", "-"]
        command = command if form == "pdf" else ["rsvg-convert"]
        data = subprocess.run(command, input=data, capture_output=True, check=True).stdout
    return np.asarray(Image.open(io.BytesIO(data)).convert("RGB")).astype(int)


def color_at(axes, pixels, point):
    x, y, _, w = axes.get_proj() @ [*point, 1]
    x, y = axes.transData.transform((x / w, y / w))
    return tuple(pixels[len(pixels) - 1 - int(y), int(x)])


def cast_rays(axes, triangles, colors, size, offset):
    """Möller and Trumbore's test, in the data's coordinates, at one place in each pixel."""
    column, row = np.meshgrid(np.arange(size) + offset[0], size - np.arange(size) - offset[1])
    screen = axes.transData.inverted().transform(np.column_stack([column.ravel(), row.ravel()]))
    matrix = axes.get_proj()
    middle = matrix[2, 3] / matrix[3, 3]
    ends = []
    for depth in (middle - 0.1, middle):
        points = np.c_[screen, np.tile([depth, 1], (len(screen), 1))] @ np.linalg.inv(matrix).T
        ends.append(points[:, :3] / points[:, 3:])
    origin, direction = ends[0], ends[1] - ends[0]
    distances = []
    for a, b, c in triangles:
        p, q = np.cross(direction, c - a), np.cross(origin - a, b - a)
        u, v, t = np.array([((origin - a) * p).sum(1), (direction * q).sum(1), q @ (c - a)]) / (
            p @ (b - a)
        )
        distances.append(np.where((u >= 0) & (v >= 0) & (u + v <= 1), t, np.inf))
    distances, result = np.array(distances), np.ones((size * size, 3))
    for index in np.argsort(-distances, axis=0):
        alpha = colors[index, 3] * np.isfinite(distances[index, np.arange(len(index))])
        result += (colors[index, :3] - result) * alpha[:, None]
    return result.reshape(size, size, 3) * 255


@pytest.mark.parametrize("alpha, proj_type", [(1, "persp"), (0.5, "persp"), (0.5, "ortho")])
def test_crossing_triangles_match_a_ray_caster(alpha, proj_type):
    random = np.random.default_rng(7)
    triangles = random.uniform(-1, 1, (12, 3, 3))
    colors = np.c_[random.random((12, 3)), np.full(12, alpha)]

    def plot(projection):
        axes = make_axes(projection, proj_type=proj_type)
        for part in (slice(0, 6), slice(6, 12)):
            axes.add_collection3d(art3d.Poly3DCollection(triangles[part], facecolors=colors[part]))
        axes.set(xlim=(-1, 1), ylim=(-1, 1), zlim=(-1, 1))
        return axes

    axes, stock = plot("cleave3d"), plot("3d")
    pictures = {form: picture(axes, form) for form in FORMATS}
    # A pixel on an edge may have any mixture of the colours at its corners.
    rays = cast_rays(axes, triangles, colors, 3 * DPI, (0, 0))
    corners = np.array([np.roll(rays, (-i, -j), (0, 1)) for i in (0, 1) for j in (0, 1)])
    low, high, covered = corners.min(0) - 8, corners.max(0) + 8, (rays < 255).any(2).sum()

    def wrong(pixels):
        return ((pixels < low) | (pixels > high)).any(2).sum() / covered

    assert wrong(picture(stock)) > 0.1
    errors = {form: wrong(pixels) for form, pixels in pictures.items()}
    assert max(errors.values()) <= 0.005, errors


@pytest.mark.parametrize("form", FORMATS)
def test_lines_and_markers_are_ordered_with_surfaces(form):
    axes = make_axes(elev=90, azim=-90, proj_type="ortho")
    axes.plot([-0.8, 0.8], [0.5, 0.5], [-1, 1], color="red", linewidth=4)
    axes.scatter([-0.5, 0.5, -1], [0, 0, 0], [-0.5, 0.5, -0.5], c="red", s=400, depthshade=False)
    axes.plot([-0.5, 0.5], [-0.5, -0.5], [-0.5, 0], "rs")
    axes.plot_surface(X, Y, 0 * X, color="blue", shade=False)
    pixels = picture(axes, form)
    for y in (0.5, 0, -0.5):
        assert color_at(axes, pixels, (-0.5, y, 0)) == BLUE
        assert color_at(axes, pixels, (0.5, y, 0)) == RED
    assert color_at(axes, pixels, (-1.07, 0, 0)) == RED  # Half of this marker is hidden.
    assert color_at(axes, pixels, (-0.93, 0, 0)) == BLUE


@pytest.mark.parametrize("form", ["png", "svg"])
def test_a_line_shows_on_a_wider_one(form):
    axes = make_axes()
    for color, width in (("blue", 8), ("red", 3)):
        axes.plot([-1, 1], [1, -1], [0, 0], color=color, linewidth=width)
    pixels = picture(axes, form)
    assert {color_at(axes, pixels, (t, -t, 0)) for t in (-0.9, 0, 0.9)} == {RED}


@pytest.mark.parametrize("form", ["png", "svg"])
def test_what_passes_the_eye_is_cut_off(form):
    axes = make_axes()
    axes.plot_surface(X[::8, ::8] * 99, Y[::8, ::8] * 99, np.zeros((2, 2)), color="b", shade=False)
    axes.plot([-99, 99], [0, 0], [0.1, 0.1], color="red", linewidth=3)
    axes.set(xlim=(-1, 1), ylim=(-1, 1), zlim=(-1, 1))
    pixels = picture(axes, form)
    assert color_at(axes, pixels, (0.5, 0, 0.1)) == RED
    assert (pixels[2:-2, 2:-2, 1] == 0).all()


def add_letters(axes):
    patch = axes.add_patch(PathPatch(TextPath((-1, -0.5), "B8", size=1.5), facecolor="green"))
    art3d.pathpatch_2d_to_3d(patch, z=0)


# Nothing crosses in these, so matplotlib's own picture is right.
LOOKS = {
    "surface": lambda a: a.plot_surface(X, Y, X * Y / 3, cmap="viridis", edgecolor="black"),
    "gaps": lambda a: a.plot_surface(X, Y, np.where(X * Y > 0.5, np.nan, 0), color="red"),
    "trisurf": lambda a: a.plot_trisurf(X.ravel(), Y.ravel(), (X * Y).ravel() / 3),
    "voxels": lambda a: a.voxels(np.ones((1, 1, 1), bool), edgecolor="black"),
    "bar3d": lambda a: a.bar3d(0, 0, -1, 0.5, 0.5, 1.5),
    "bars": lambda a: a.bar([-0.5, 0.5], [0.5, 1], zdir="y", alpha=0.5, edgecolor="black"),
    "contour": lambda a: a.contour(X, Y, X * Y, offset=0, colors="black"),
    "contourf": lambda a: a.contourf(X, Y, np.hypot(X, Y), offset=0),
    "holes": add_letters,
    "wireframe": lambda a: a.plot_wireframe(X, Y, X * Y, linestyle="--"),
    "quiver": lambda a: a.quiver(X[::4, ::4], Y[::4, ::4], 0, 0.2, 0, 0.6),
    "dashes": lambda a: a.plot(np.cos(T), np.sin(T), T / 5, "k-.", linewidth=2),
    "round dashes": lambda a: a.plot(T / 5, np.sin(T), 0, "k:", lw=6, dash_capstyle="round"),
    "gap colour": lambda a: a.plot(np.cos(T), np.sin(T), 0, "k--", lw=3, gapcolor="red"),
    "wide": lambda a: a.plot([-1, 0, np.nan, 0, 1, 0], [0, 1, 0, 0, 0, -1], 0, linewidth=9),
    "markers": lambda a: a.plot(T / 5, np.sin(T), 0, "r*", ms=15, mec="k", markevery=9),
    "halves": lambda a: a.plot([0], [0], [0], "o", ms=40, fillstyle="left", mfcalt="red"),
    "scatter": lambda a: a.scatter(T[::6] / 5, np.sin(T[::6]), 0, s=T[::6] * 60, c=T[::6]),
    "crosses": lambda a: a.scatter(X[::2, ::2], Y[::2, ::2], 0, marker="x", s=90, c="black"),
}


def blurred(pixels):
    return sum(np.roll(pixels, (i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1)) / 9


@pytest.mark.parametrize("look", LOOKS)
def test_artists_keep_their_look(look):
    stock, axes = make_axes("3d"), make_axes()
    LOOKS[look](stock)
    LOOKS[look](axes)
    expected = blurred(picture(stock, "svg"))  # Agg would move markers to whole pixels.
    inked = (expected < 250).any(2).sum()
    assert inked > 300
    for form in ("png", "svg"):
        assert (np.abs(blurred(picture(axes, form)) - expected) > 64).any(2).sum() < 0.02 * inked


def test_a_redraw_shows_changes_and_leaves_the_artists_alone():
    axes = make_axes()
    lower = axes.plot_surface(X, Y, 0 * X, color="blue", shade=False)
    upper = axes.plot_surface(X, Y, 0 * X + 0.2, color="red", shade=False)
    children = axes.get_children()
    assert color_at(axes, picture(axes), (0, 0, 0)) == RED
    assert axes.get_children() == children
    upper.remove()
    assert color_at(axes, picture(axes), (0, 0, 0)) == BLUE
    lower.set_facecolor("red")
    assert color_at(axes, picture(axes), (0, 0, 0)) == RED
    lower.set_visible(False)
    assert color_at(axes, picture(axes), (0, 0, 0)) == WHITE


def test_the_mouse_rotates_and_picks():
    axes = make_axes()
    surface = axes.plot_surface(X, Y, X * Y)
    before, canvas = picture(axes), axes.figure.canvas
    for name, x in (("button_press", 140), ("motion_notify", 190), ("button_release", 190)):
        canvas.callbacks.process(f"{name}_event", MouseEvent(f"{name}_event", canvas, x, 140, 1))
    fresh = make_axes(elev=axes.elev, azim=axes.azim, roll=axes.roll)
    fresh.plot_surface(X, Y, X * Y)
    assert (picture(axes) != before).any()
    assert (picture(axes) == picture(fresh)).all()
    assert surface.contains(MouseEvent("button_press_event", canvas, 148, 148))[0]
    assert not surface.contains(MouseEvent("button_press_event", canvas, 3, 3))[0]


def test_drawn_axes_pickle():
    axes = make_axes()
    axes.plot_surface(X, Y, X * Y)
    before = picture(axes)
    assert (picture(pickle.loads(pickle.dumps(axes.figure)).axes[0]) == before).all()


def test_a_manual_zorder_is_kept():
    axes = make_axes(computed_zorder=False)
    axes.plot_surface(X, Y, 0 * X, color="blue", shade=False, zorder=2)
    axes.plot_surface(X, Y, 0 * X + 0.2, color="red", shade=False, zorder=1)
    assert color_at(axes, picture(axes), (0, 0, 0)) == BLUE


def test_matplotlib_draws_what_is_hatched():
    pictures = []
    for projection in ("3d", "cleave3d"):
        axes = make_axes(projection)
        axes.bar([0], [1], zdir="y", hatch="//")
        pictures.append(picture(axes))
    assert (pictures[0] == pictures[1]).all()


def test_a_rasterized_artist_is_an_image_in_a_vector_file():
    axes = make_axes()
    axes.plot_surface(X, Y, X * Y, rasterized=True)
    assert saved(axes, "svg").count(b"<image") == 1


def test_a_figure_past_the_limits_is_an_image(monkeypatch):
    def refuse(*_):
        raise cleave.Error("too many pieces")

    monkeypatch.setattr("cleave.matplotlib._axes.draw_paths", refuse)
    axes = make_axes()
    axes.plot_surface(X, Y, X * Y)
    with pytest.warns(cleave.Warning, match="too many pieces"):
        assert saved(axes, "svg").count(b"<image") == 1


@pytest.mark.filterwarnings("ignore::RuntimeWarning:mpl_toolkits")
@pytest.mark.parametrize("form", ["png", "svg"])
def test_empty_and_extreme_data(form):
    axes = make_axes()
    axes.plot([], [], [])
    axes.scatter([], [], [])
    axes.plot([np.nan, np.inf], [0, 0], [0, 0], "o-")
    axes.plot([0, 0], [0, 0], [0, 0])
    axes.add_collection(art3d.Poly3DCollection(np.full((1, 3, 3), np.nan)), autolim=False)
    assert (picture(axes, form) == 255).all()
    axes.plot([-1e7, 1e7], [0, 0], [0, 0], "k--")
    axes.set(xlim=(-1, 1), ylim=(-1, 1), zlim=(-1, 1), proj_type="ortho")
    assert 300 < (picture(axes, form) < 128).all(2).sum() < 700


OLD_SCRIPT = """
import io, numpy as np, cleave.matplotlib
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d import Axes3D

def pixels(make):
    figure, file = Figure(figsize=(1, 1)), io.BytesIO()
    axes = figure.add_axes(make(figure))
    x, y = np.mgrid[-1:2, -1:2]
    axes.plot_surface(x, y, x)
    axes.plot_surface(x, y, -x)
    figure.savefig(file, format="raw")
    return file.getvalue()

def by_hand(figure):
    return Axes3D(figure, (0, 0, 1, 1), auto_add_to_figure=False)

exact = pixels(lambda figure: figure.add_axes((0, 0, 1, 1), projection="cleave3d"))
assert pixels(by_hand) != exact
cleave.matplotlib.install()
assert pixels(by_hand) == exact
assert pixels(lambda figure: figure.add_axes((0, 0, 1, 1), projection="3d")) == exact
"""


def test_install_serves_3d_and_axes_that_are_made_by_hand():
    assert not isinstance(make_axes("3d"), cleave.matplotlib.Axes3D)
    subprocess.run([sys.executable, "-c", OLD_SCRIPT], check=True)
