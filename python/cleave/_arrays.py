"""From whatever a caller passes to arrays that the library can be trusted with.

Each result is a copy, so no other thread can change it between a check and its use.
"""

import operator
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error
from ._native import call, ffi, lib

Array = NDArray[Any]

# Room for the largest texture. A view with no memory behind it can claim any size.
MOST_NUMBERS = 4 * lib.CLV_MAX_IMAGE_SIDE**2


def numbers(what: str, value: Any) -> Array:
    """A plain array of real numbers, which is no copy yet."""
    try:
        if isinstance(value, np.ma.MaskedArray) and np.any(value.mask):
            value = np.where(value.mask, np.nan, value.data)
        array = np.asarray(value) if not is_ragged(value) else None
        if array is not None and array.dtype == object and array.size <= MOST_NUMBERS:
            array = array.astype(np.float64) if array.ndim else None
    except (TypeError, ValueError, OverflowError) as cause:
        raise Error(f"{what}: not an array of numbers: {cause}") from None
    if array is None:
        fault = "its rows differ in length" if is_ragged(value) else f"not {type(value).__name__}"
        raise Error(f"{what}: must be an array of numbers; {fault}")
    if array.dtype.kind not in "biuf":
        raise Error(f"{what}: must be real numbers, not {array.dtype}")
    if array.size > MOST_NUMBERS:
        raise Error(f"{what}: {array.size} numbers are past the limit of {MOST_NUMBERS}")
    return array


def is_ragged(value: Any) -> bool:
    is_list = isinstance(value, list | tuple) or (
        isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 1
    )
    if not is_list or not len(value) or not isinstance(value[0], list | tuple | np.ndarray):
        return False
    return len({operator.length_hint(row) for row in value}) > 1


def floats(array: Array, dtype: Any = np.float32) -> Array:
    with np.errstate(all="ignore"):
        return np.array(array, dtype=dtype, order="C")


def rows(what: str, value: Any, *widths: int) -> Array:
    """Numbers of shape (n, width). More leading axes, as a grid has, are flattened."""
    array = numbers(what, value)
    if array.size == 0:
        return array.reshape(0, widths[0])
    if array.ndim == 0 or array.shape[-1] not in widths:
        shapes = " or ".join(f"(n, {width})" for width in widths)
        raise Error(f"{what}: must have the shape {shapes}, not {array.shape}")
    if array.size // array.shape[-1] > 3 * lib.CLV_MAX_TRIANGLES:
        raise Error(f"{what}: {array.shape} is past the limit of {lib.CLV_MAX_TRIANGLES} triangles")
    return array.reshape(-1, array.shape[-1])


def number(what: str, value: Any) -> float:
    array = numbers(what, value)
    if array.size != 1:
        raise Error(f"{what}: must be one number, not {array.size}")
    return float(floats(array, np.float64).flat[0])


def flag(what: str, value: Any) -> bool:
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise Error(f"{what}: must be True or False, not {value!r}")
    return bool(value)


def indices(what: str, array: Array) -> Array:
    if array.size > 3 * lib.CLV_MAX_TRIANGLES:
        raise Error(f"{what}: {array.size} are past the limit of {lib.CLV_MAX_TRIANGLES} triangles")
    with np.errstate(all="ignore"):
        whole = np.array(array, dtype=np.uint32, order="C")
    wrong = whole != array
    if wrong.any():
        raise Error(f"{what}: {array[wrong].flat[0]} is not the index of a vertex")
    return whole


def channels(what: str, array: Array) -> Array:
    """Colour channels as floats from 0 to 1.

    Integers count to 255, or if they are uint16 and pass that, to 65535. Those of another type
    than uint8 and uint16 that are all 0 or 1, as in (1, 0, 0), count to 1.
    """
    least, most = (array.min(), array.max()) if array.size else (0, 0)
    if array.dtype.kind == "u" and array.dtype.itemsize <= 2:
        full = 65535 if most > 255 else 255
    else:
        full = 255 if array.dtype.kind in "iu" and most > 1 else 1
    slack = 1e-3  # For the rounding of whatever computed them.
    if not -slack <= least <= most <= full + slack:
        raise Error(
            f"{what}: floats run from 0 to 1 and integers from 0 to 255, "
            f"but these {array.dtype} run from {least} to {most}"
        )
    scaled: Array = np.clip(floats(array) / np.float32(full), 0, 1)
    return scaled


def with_alpha(array: Array, opaque: float) -> Array:
    whole = np.full((*array.shape[:-1], 4), opaque, array.dtype)
    whole[..., : array.shape[-1]] = array
    return whole


def colors(what: str, value: Any) -> Array:
    return with_alpha(channels(what, rows(what, value, 3, 4)), 1)


def color(what: str, value: Any) -> list[float]:
    """Red, green and blue, and alpha if it was given."""
    if isinstance(value, str):
        parsed = ffi.new("clv_color *")
        call(lib.clv_color_parse, string(what, value), parsed)
        return [parsed.r, parsed.g, parsed.b] + ([parsed.a] if parsed.a < 1 else [])
    array = numbers(what, value)
    if array.shape not in ((3,), (4,)):
        raise Error(f"{what}: must be a name, or three or four numbers, not of shape {array.shape}")
    return [float(channel) for channel in channels(what, array)]


def pixels(what: str, value: Any) -> Array:
    """RGBA bytes, from an array of grey, grey and alpha, RGB or RGBA, or from a Pillow image."""
    if hasattr(value, "getbands") and not value.mode.startswith(("I", "F")):
        value = value.convert("RGBA")
    array = numbers(what, value)
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or array.shape[2] > 4 or not array.size:
        raise Error(f"{what}: must have the shape (height, width, 1 to 4), not {array.shape}")
    if max(array.shape) > lib.CLV_MAX_IMAGE_SIDE:
        raise Error(f"{what}: {array.shape} is past the limit of {lib.CLV_MAX_IMAGE_SIDE} a side")
    if array.dtype != np.uint8:
        array = np.rint(channels(what, array) * 255).astype(np.uint8)
    if array.shape[2] <= 2:
        array = array[..., [0, 0, 0, 1][: array.shape[2] + 2]]
    return with_alpha(array, 255)


def image_of(rgba: Array) -> Any:
    """A `clv_image *` that points into the array, which the caller keeps alive."""
    height, width, _ = rgba.shape
    return ffi.new("clv_image *", (ffi.from_buffer("uint8_t[]", rgba), width, height, 4 * width))


def affine(what: str, value: Any) -> list[list[float]]:
    """The three rows of a clv_affine."""
    matrix = numbers(what, value)
    if matrix.shape not in ((4, 4), (3, 4)):
        raise Error(f"{what}: must have the shape (4, 4) or (3, 4), not {matrix.shape}")
    matrix = floats(matrix, np.float64)
    if len(matrix) == 4 and not np.allclose(matrix[3], (0, 0, 0, 1), atol=1e-6):
        raise Error(f"{what}: the last row must be 0, 0, 0, 1, not {matrix[3]}; is it transposed?")
    if not np.isfinite(matrix).all():
        raise Error(f"{what}: must be finite")
    return [list(row) for row in matrix[:3].tolist()]


def is_text(value: Any) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def string(what: str, value: Any) -> bytes:
    """A name or a path, for C."""
    try:
        encoded = os.fsencode(value)
    except (TypeError, UnicodeError):
        raise Error(f"{what}: must be text or a path, not {value!r:.80}") from None
    if b"\0" in encoded:
        raise Error(f"{what}: {value!r:.80} has a null character")
    return encoded
