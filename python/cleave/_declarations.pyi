# The build makes this module from the C headers: see declare.py.
from typing import Any

ffi: Any
