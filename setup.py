"""What pyproject.toml cannot say: the version, and that make builds the package's native part."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_ext import build_ext

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:  # Before setuptools 70.1.
    from wheel.bdist_wheel import bdist_wheel

BUILD = Path("build/wheel")


class NativeDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class Make(build_ext):
    def run(self) -> None:
        make = ["make", "-s", "python-native", f"BUILD={BUILD}", f"PYTHON={sys.executable}"]
        subprocess.run(make, check=True, env={"CFLAGS": "-O2", "CXXFLAGS": "-O2", **os.environ})
        editable = self.inplace or getattr(self, "editable_mode", False)
        target = Path("python" if editable else self.build_lib, "cleave")
        shutil.copytree(BUILD / "python/cleave", target, dirs_exist_ok=True)


class AnyPythonWheel(bdist_wheel):
    """The library does not use Python's C API, so one wheel serves every version."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    version=re.findall(r'#define CLV_VERSION "(.*)"', Path("include/cleave/base.h").read_text())[0],
    distclass=NativeDistribution,
    cmdclass={"build_ext": Make, "bdist_wheel": AnyPythonWheel},
)
