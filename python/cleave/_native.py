"""The whole C API, as `lib`. Each call releases the GIL, and none checks its pointers."""

import functools
import os
from typing import Any

from ._declarations import ffi as ffi
from ._errors import Error

lib: Any = ffi.dlopen(os.path.join(os.path.dirname(os.path.abspath(__file__)), "libcleave.so"))

# The headers' macros.
NONE = 2**32 - 1
ROOT = 0
ALL_LAYERS = 2**64 - 1


def text(pointer: Any) -> str:
    """A C string's text. Bytes that are not UTF-8 survive the way back, as in a file's name."""
    return os.fsdecode(ffi.string(pointer))


def new(struct: str, **fields: Any) -> Any:
    """A pointer to a struct such as "clv_node", with its defaults and then these fields.

    The caller keeps alive whatever a field points to.
    """
    pointer = ffi.new(f"{struct} *")
    sizes = [struct, "clv_immediate"] if struct == "clv_view" else [struct]
    getattr(lib, f"{struct}_init")(pointer, *map(ffi.sizeof, sizes))
    for name, value in fields.items():
        setattr(pointer, name, value)
    return pointer


def call(function: Any, *arguments: Any) -> Any:
    """Calls a function whose last parameter is a `clv_error *`, and raises its failure."""
    error = ffi.new("clv_error *")
    result = function(*arguments, error)
    failed = result == NONE if type(result) is int else not result
    if failed:
        raise Error(ffi.string(error.message).decode(errors="replace"))
    return result


def create(kind: str, *arguments: Any) -> Any:
    """Calls `kind`_create(). The result is destroyed with its last reference."""
    made = call(getattr(lib, f"{kind}_create"), *arguments)
    return ffi.gc(made, getattr(lib, f"{kind}_destroy"))


@functools.cache
def context(threads: int = 0) -> Any:
    """A pool of threads that all scenes share. It lasts as long as the process."""
    return call(lib.clv_context_create, new("clv_context_def", thread_count=threads))
