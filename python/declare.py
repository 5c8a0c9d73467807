"""Writes the module from which cffi knows the C API.

    cc -E HEADER | python3 declare.py OUTPUT

The declarations come from the headers themselves, so the binding cannot fall behind them.
"""

import re
import sys
from collections.abc import Iterable, Iterator

import cffi

LINE_MARKER = re.compile(r'# \d+ "(.*)"')
EXPORTED = '__attribute__((visibility("default")))'


def own_lines(lines: Iterable[str]) -> Iterator[str]:
    """Leaves out what the system's headers declare."""
    is_own = False
    for line in lines:
        if marker := LINE_MARKER.match(line):
            is_own = marker[1].startswith(("include/", "src/"))
        elif is_own:
            yield line.replace(EXPORTED, "")


def main() -> None:
    ffi = cffi.FFI()
    ffi.cdef("".join(own_lines(sys.stdin)))
    ffi.set_source("cleave._declarations", None)
    ffi.emit_python_code(sys.argv[1])


if __name__ == "__main__":
    main()
