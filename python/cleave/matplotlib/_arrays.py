"""Lists of lists, stored as one array and the size of each run of it."""

from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]


def firsts(sizes: Array) -> Array:
    """Where each run starts."""
    starts: Array = np.cumsum(sizes, dtype=np.intp) - sizes
    return starts


def owners(sizes: Array) -> Array:
    """The run that each item is in."""
    return np.repeat(np.arange(len(sizes)), sizes)


def ranks(sizes: Array) -> Array:
    """Each item's place in its run."""
    places: Array = np.arange(sizes.sum()) - np.repeat(firsts(sizes), sizes)
    return places


def successors(sizes: Array) -> Array:
    """The next item after each, where every run is a ring."""
    following = np.arange(1, sizes.sum() + 1)
    starts = firsts(sizes)[sizes > 0]
    following[starts + sizes[sizes > 0] - 1] = starts
    return following


def cycled(values: Any, count: int) -> Array:
    """`count` of the values, which repeat as the properties of a collection do."""
    array = np.asarray(values)
    return array if len(array) == count else array[np.arange(count) % len(array)]
