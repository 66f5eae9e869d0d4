"""Names a stretch of work."""

from __future__ import annotations

import functools
import inspect
import operator
import warnings
from collections.abc import Callable
from threading import get_ident
from typing import Any, TypeVar, cast

from ._native import RegionHandle, begin_region, end_region, listeners

_Function = TypeVar("_Function", bound=Callable[..., Any])
_NO_FRAME = 2**64 - 1


def refuse_lazy(function: object, consequence: str) -> None:
    is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    if is_async or inspect.isgeneratorfunction(function):
        raise TypeError(f"this is a generator or an async function, so {consequence}")


class region:
    """Names a stretch of work, in a ``with`` or as a decorator.

    The commands that the thread enqueues meanwhile belong to it, so a kernel ``blur`` is called ``name/blur``. Regions
    nest. ``frame`` is an integer that no other frame has; a region with none is for the frame of the one around it.
    """

    __slots__ = ("_frame", "_name", "_open")

    def __init__(self, name: str, frame: int | None = None) -> None:
        self._name = name
        self._frame = frame
        self._open: list[tuple[int, RegionHandle]] | None = None

    def __enter__(self) -> None:
        if listeners:
            name = str(self._name).encode(errors="replace")
            frame = _NO_FRAME if self._frame is None else operator.index(self._frame)
            if self._open is None:
                self._open = []
            self._open.append((get_ident(), begin_region(name, len(name), frame)))

    def __exit__(self, kind: object, value: object, traceback: object) -> None:
        if self._open:
            thread = get_ident()
            for entry in reversed(self._open.copy()):  # Several threads may be in this one object.
                if entry[0] == thread:
                    self._open.remove(entry)
                    end_region(entry[1])
                    return
            warnings.warn(f"the region {self._name!r} began in another thread, so it stays open", stacklevel=2)

    def __call__(self, function: _Function) -> _Function:
        if callable(self._name):
            raise TypeError("a region needs a name, as in @clgauge.region('name')")
        refuse_lazy(function, "a region around it would end before its body begins. Use 'with' inside it.")

        @functools.wraps(function)
        def inside(*arguments: object, **keywords: object) -> object:
            with region(self._name, self._frame):
                return function(*arguments, **keywords)

        return cast(_Function, inside)
