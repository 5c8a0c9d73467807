"""Locks that fork() waits for, so that no child inherits a scene that is half changed."""

import os
import threading
import weakref
from typing import Any

_all: "weakref.WeakSet[Any]" = weakref.WeakSet()
_guard = threading.RLock()
_held: list[Any] = []


def create() -> Any:
    """A thread must hold no other while it waits for this one, or while it calls this."""
    lock = threading.RLock()
    with _guard:
        _all.add(lock)
    return lock


def _take_all() -> None:
    _guard.acquire()
    for lock in list(_all):
        lock.acquire()
        _held.append(lock)


def _release_all() -> None:
    while _held:
        _held.pop().release()
    _guard.release()


os.register_at_fork(before=_take_all, after_in_parent=_release_all, after_in_child=_release_all)
