"""Pickles, threads, fork() and Dask."""

import copy
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import cleave
import numpy as np
import pytest


@pytest.fixture
def scene(maps, tangle):
    scene = cleave.load(maps / "machine.json", size=(96, 64))
    scene.add_points(tangle).remove()
    scene.nodes[2].remove()
    scene.add_mesh(tangle, name="tangle", opacity=0.5).update(tangle * 2)
    return scene


def shoot(angle, scene):
    buffers = scene.render_buffers(eye=(6 * np.cos(angle), 3, 6 * np.sin(angle)))
    return b"".join(array.tobytes() for array in vars(buffers).values())


def test_a_copy_has_the_same_pixels_and_ids_and_is_its_own(scene):
    expected = shoot(1, scene)
    for other in (pickle.loads(pickle.dumps(scene)), copy.deepcopy(scene), copy.copy(scene)):
        assert shoot(1, other) == expected
        assert [(n.id, n.name) for n in other.nodes] == [(n.id, n.name) for n in scene.nodes]
        other.find("tangle").update(color="red", crease_angle=10)
        assert shoot(1, other) != expected == shoot(1, scene)


def test_rendering_releases_the_gil(scene):
    # With this interval, a thread gets its turn only where another lets go.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    seen, done = set(), threading.Event()
    main = threading.get_ident()

    def watch():
        while not done.wait(0.0002):
            caller = sys._current_frames()[main].f_back
            seen.add(caller and caller.f_code.co_name)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        for _ in range(200):
            if "_draw" not in seen:
                scene.render(size=(640, 480))
    finally:
        done.set()
        watcher.join()
        sys.setswitchinterval(interval)
    assert "_draw" in seen


def test_threads_may_draw_and_change_one_scene(scene, tangle):
    expected = [shoot(angle, scene) for angle in range(6)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(shoot, range(6), [scene] * 6)) == expected

        def churn(_):
            node = scene.add_mesh(tangle[:4])
            scene.render()
            node.update(tangle[4:8])
            scene.render()
            node.remove()

        list(pool.map(churn, range(8)))
    assert shoot(0, scene) == expected[0]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_draws_even_if_another_thread_was_drawing(scene):
    scene.configure(threads=3)
    expected, done = shoot(1, scene), threading.Event()

    def keep_drawing():
        while not done.wait(0.0001):
            shoot(2, scene)

    busy = threading.Thread(target=keep_drawing)
    busy.start()
    try:
        for _ in range(4):
            if not (child := os.fork()):
                status = 1
                try:
                    signal.alarm(30)
                    same = shoot(1, scene) == expected
                    status = 0 if same and len(os.listdir("/proc/self/task")) >= 3 else 2
                finally:
                    os._exit(status)
            assert os.waitpid(child, 0)[1] == 0
    finally:
        done.set()
        busy.join()


def test_a_dask_cluster_gives_the_bytes_of_one_process(scene):
    distributed = pytest.importorskip("distributed")
    angles = np.linspace(0, 6, 6).tolist()

    def view(angle, scene):
        buffers = scene.render_buffers(eye=(6 * np.cos(angle), 3, 6 * np.sin(angle)))
        return os.getpid(), [array.tobytes() for array in vars(buffers).values()]

    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster) as client:
        shared = client.scatter(scene, broadcast=True)
        results = client.gather(client.map(view, angles, scene=shared))
    assert os.getpid() not in {process for process, _ in results}
    assert [arrays for _, arrays in results] == [view(angle, scene)[1] for angle in angles]
