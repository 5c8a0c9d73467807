"""Runs matplotlib's own mplot3d tests with and without install(), and compares the results.

PYTHONPATH=build/python python3 python/tests/mplot3d_suite.py [PYTEST_OPTION...]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ElementTree
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mpl_toolkits import mplot3d

LEAST_SHARE = 0.97


def copy_suite(folder):
    """Leaves out `__init__.py`, which refuses to run where there are no baseline images."""
    package = Path(mplot3d.__file__).parent
    is_moved = (package / "tests").exists()  # In 3.7.
    tests = package / "tests" if is_moved else package.parent / "tests"
    for file in [tests / "conftest.py", *tests.glob("test_*3d.py")]:
        shutil.copy(file, folder)
    Path(folder, "baseline_images").symlink_to(tests / "baseline_images")


def run_suite(setup, options):
    arguments = ["-q", "--tb=no", "--junitxml=results.xml", *options]
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    with tempfile.TemporaryDirectory() as folder:
        copy_suite(folder)
        program = f"import pytest; {setup}; pytest.main({arguments!r})"
        command = [sys.executable, "-c", program]
        subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
        cases = ElementTree.parse(os.path.join(folder, "results.xml")).iter("testcase")
    results = {}
    for case in cases:
        faults = [part for part in case if part.tag in ("failure", "error", "skipped")]
        results[case.get("name")] = faults[0].get("message", "failed") if faults else None
    return results


def main():
    setups = ["pass", "import cleave.matplotlib; cleave.matplotlib.install()"]
    with ThreadPoolExecutor() as pool:
        stock, ours = pool.map(lambda setup: run_suite(setup, sys.argv[1:]), setups)
    passed = [name for name, fault in stock.items() if fault is None]
    lost = [name for name in passed if ours.get(name, "not run") is not None]
    for name in lost:
        print(name, ours.get(name, "not run").splitlines()[0][:120])
    kept = len(passed) - len(lost)
    print(f"{kept} of the {len(passed)} tests that pass without cleave pass with it")
    return 0 if passed and kept >= LEAST_SHARE * len(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
