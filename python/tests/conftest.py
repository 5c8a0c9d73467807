import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def maps():
    return ROOT / "maps"


@pytest.fixture
def command():
    """Runs `cleave`, and gives its standard output."""
    program = Path(os.environ.get("CLEAVE_BUILD", ROOT / "build"), "cleave")

    def run(*words):
        return subprocess.run(
            [program, *map(str, words)], stdout=subprocess.PIPE, check=True
        ).stdout

    return run


@pytest.fixture
def square():
    """Vertices and faces, from -1 to 1 in z = 0."""
    return np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]), [[0, 1, 2], [0, 2, 3]]


@pytest.fixture
def front():
    """Options that show x and y from -2 to 2 on 40 x 40 pixels, in plain colours."""
    return dict(size=(40, 40), eye=(0, 0, 9), target=(0, 0, 0), ortho=4, shade="unlit", aa=1)


@pytest.fixture
def tangle():
    """Triangles that cross each other."""
    return np.random.default_rng(1).uniform(-1, 1, (40, 3, 3)).astype(np.float32)
