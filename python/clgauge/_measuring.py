"""Measures a stretch of a program once, or a callable many times."""

from __future__ import annotations

import atexit
import os
from collections.abc import Callable, Mapping, Sequence
from types import TracebackType
from typing import Union

from . import _native
from ._region import refuse_lazy
from ._results import Document, Result

Flag = Union[None, bool, int, float, str, "os.PathLike[str]", Sequence[str]]


def flags_from(keywords: Mapping[str, Flag]) -> list[str]:
    """Spells ``max_time="1s"`` as ``--max-time=1s``."""
    flags: list[str] = []
    for keyword, value in keywords.items():
        flag = "--" + keyword.replace("_", "-")
        if isinstance(value, bool) and keyword == "warnings":
            flags.append(f"{flag}={'on' if value else 'off'}")
        elif keyword == "deadline" and isinstance(value, (int, float)):
            raise _native.Error(f"deadline={value} has no unit. Write it as in deadline='33ms'.")
        elif value is True:
            flags.append(flag)
        elif isinstance(value, (list, tuple)):
            flags += [f"{flag}={each}" for each in (value if keyword == "rail_file" else [",".join(value)])]
        elif value is not None and value is not False:
            flags.append(f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    return flags


class Profile(Result):
    """Measures the whole process for as long as its ``with`` lasts, and then is the `Result`."""

    def __init__(self, name: str, flags: Sequence[str]) -> None:
        self._asked = name, flags
        self._handle: _native.ProfileHandle | None = None
        self._ended: Document | None = None

    def __enter__(self) -> Profile:
        if self._handle is not None or self._ended is not None:
            raise _native.Error("a profile measures once. Call clgauge.profile() again.")
        self._handle = _native.start_profile(*self._asked)
        _running.add(self)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        has_failed = error is not None and not (isinstance(error, SystemExit) and error.code in (None, 0))
        self._stop(f"it was ended by {type(error).__name__}: {error!s:.400}".rstrip(": ") if has_failed else "")

    def _stop(self, error: str) -> None:
        try:
            _running.remove(self)
        except KeyError:
            return  # It has been stopped at exit, or this is a forked child.
        assert self._handle is not None
        try:
            _native.stop_profile(self._handle, error)
        finally:  # Neither Ctrl-C nor a full disk may lose the result.
            text = _native.take_profile(self._handle)
            self._handle = None
            self._ended = Document.parse(text) if text else None

    def _stored(self) -> tuple[Document, str]:
        if self._ended is None:
            raise _native.Error("a profile has its result once its 'with' has ended")
        return self._ended, next(iter(self._ended.tests))

    def __repr__(self) -> str:
        return super().__repr__() if self._ended is not None else "<clgauge.Profile, with no result yet>"


_running: set[Profile] = set()
os.register_at_fork(after_in_child=_running.clear)


@atexit.register
def _stop_all() -> None:
    for each in list(_running):
        each._stop("")


def profile(name: str = "", **flags: Flag) -> Profile:
    """Returns a context manager that measures all threads of this process, as ``clgauge run`` would.

    It waits for the queues at both ends. ``name`` is the script's unless it is given. The keywords are the flags of a
    session, such as ``instruments="opencl_timer,wall_clock"``, ``deadline="33ms"`` or ``trace_file="trace.json"``.
    """
    return Profile(name, flags_from(flags))


def measure(
    body: Callable[[], object], *, set_up: Callable[[], object] | None = None, name: str = "", **flags: Flag
) -> Result:
    """Calls ``body`` until its median time is known, and waits for the queues after each call.

    ``set_up`` runs before each call, and is not timed. The keywords are the flags of a case, such as ``iterations=10``,
    ``max_time="5s"`` or ``instruments="power"``. An exception of either callable passes through.
    """
    name = name or getattr(body, "__name__", type(body).__name__).strip("<>")
    return measured(name, flags_from(flags), set_up, body, is_listed=True)


def measured(
    name: str, flags: Sequence[str], set_up: Callable[[], object] | None, body: Callable[[], object], is_listed: bool
) -> Result:
    """With ``is_listed``, the result also goes into the files that the CLGAUGE_* variables name."""
    refuse_lazy(body, "calling it runs none of its body. Measure a function that runs it to its end.")
    document = Document.parse(_native.measure(name, flags, set_up, body, is_listed))
    return Result(document, next(iter(document.tests)))
