"""What goes wrong, as exceptions and warnings."""

import builtins
import os
import sys
import warnings
from types import FrameType


class Error(Exception):
    """Bad input, or a file that cannot be read or written."""

    __module__ = "cleave"


class Warning(builtins.UserWarning):
    """Something was missing, unsupported or dropped.

    `name` is its kind, such as "missing-texture".
    """

    __module__ = "cleave"

    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


def warn(name: str, message: str) -> None:
    """Warns at the nearest caller outside this package."""
    package = os.path.dirname(__file__) + os.sep
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_code.co_filename.startswith(package):
        frame = frame.f_back
        level += 1
    warnings.warn(Warning(f"{message} [{name}]", name), stacklevel=level)
