"""Opens the package's library, and declares the functions of src/python/api.cpp."""

from __future__ import annotations

import ctypes
import gc
import os
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_bool, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p, py_object
from pathlib import Path
from typing import Any, NewType

RegionHandle = NewType("RegionHandle", int)
ProfileHandle = NewType("ProfileHandle", int)
FilesHandle = NewType("FilesHandle", int)


class Error(Exception):
    """A wrong keyword, a file that cannot be read or written, or an instrument that cannot work."""

    __module__ = "clgauge"


_PATH = str(Path(__file__).with_name("libclgauge_python.so"))
_WITH_GIL = ctypes.PyDLL(_PATH)
_WITHOUT_GIL = ctypes.CDLL(_PATH)
_TEXTS = POINTER(c_char_p)


def _declared(library: ctypes.CDLL, name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(library, f"clgauge_py_{name}")
    function.restype, function.argtypes = result, arguments
    return function


_answer: Callable[[], bytes] = _declared(_WITH_GIL, "answer", c_char_p)
_start_profile = _declared(_WITHOUT_GIL, "start_profile", c_bool, c_char_p, _TEXTS, POINTER(c_void_p))
_stop_profile = _declared(_WITHOUT_GIL, "stop_profile", c_bool, c_void_p, c_char_p)
_take_profile = _declared(_WITHOUT_GIL, "take_profile", None, c_void_p)
_measure = _declared(_WITH_GIL, "measure", c_bool, c_char_p, _TEXTS, py_object, py_object, c_bool)
_load = _declared(_WITHOUT_GIL, "load", c_bool, c_char_p)
_draw = _declared(_WITHOUT_GIL, "draw", c_bool, c_char_p, c_bool)
_save = _declared(_WITHOUT_GIL, "save", c_bool, _TEXTS, c_char_p, c_char_p)
_open_files = _declared(_WITHOUT_GIL, "open_files", c_void_p, _TEXTS)
_add_to_files = _declared(_WITHOUT_GIL, "add_to_files", c_bool, c_void_p, c_char_p)
_close_files = _declared(_WITHOUT_GIL, "close_files", c_bool, c_void_p, c_bool)

begin_region: Callable[[bytes, int, int], RegionHandle]
begin_region = _declared(_WITH_GIL, "begin_region", c_void_p, c_char_p, c_size_t, c_uint64)
end_region: Callable[[RegionHandle], None] = _declared(_WITH_GIL, "end_region", None, c_void_p)
listeners = c_uint32.from_address(_declared(_WITH_GIL, "listeners", c_void_p)())
"""It is 0 while nothing hears regions."""


def _bytes(text: str) -> bytes:
    if "\0" in text:
        raise Error(f"{text!r} holds a null character")
    return os.fsencode(text)


def _texts(texts: Sequence[str]) -> ctypes.Array[c_char_p]:
    return (c_char_p * (len(texts) + 1))(*map(_bytes, texts))


def _checked(has_worked: object) -> str:
    answer = _answer().decode(errors="replace")
    if not has_worked:
        raise Error(answer)
    return answer


def version() -> str:
    return str(_declared(_WITH_GIL, "version", c_char_p)().decode())


def start_profile(name: str, flags: Sequence[str]) -> ProfileHandle:
    handle = c_void_p()
    try:
        _checked(_start_profile(_bytes(name), _texts(flags), ctypes.byref(handle)))
    except BaseException:
        if handle:  # Ctrl-C came while it waited for the queues.
            _stop_profile(handle, b"it was interrupted as it began")
            _take_profile(handle)
        raise
    return ProfileHandle(handle.value or 0)


def stop_profile(handle: ProfileHandle, error: str) -> None:
    _checked(_stop_profile(handle, error.encode(errors="replace")))


def take_profile(handle: ProfileHandle) -> str:
    _take_profile(handle)
    return _checked(True)


def measure(
    name: str, flags: Sequence[str], set_up: Callable[[], object] | None, body: Callable[[], object], is_listed: bool
) -> str:
    prepare = py_object() if set_up is None else py_object(set_up)
    return _checked(_measure(_bytes(name), _texts(flags), prepare, py_object(body), is_listed))


def load(place: str) -> str:
    return _checked(_load(_bytes(place)))


def draw(document: str, as_html: bool) -> str:
    return _checked(_draw(document.encode(), as_html))


def save(documents: Sequence[str], format_name: str, path: str) -> None:
    _checked(_save(_texts(documents), format_name.encode(), _bytes(path)))


def open_files(flags: Sequence[str]) -> FilesHandle:
    handle = _open_files(_texts(flags))
    _checked(handle)
    return FilesHandle(handle)


def add_to_files(handle: FilesHandle, test: str) -> None:
    _checked(_add_to_files(handle, test.encode()))


def close_files(handle: FilesHandle, is_complete: bool) -> None:
    _checked(_close_files(handle, is_complete))


def _attach() -> None:
    """Gets in front of OpenCL, also for the functions that ctypes has looked up already."""
    if _declared(_WITH_GIL, "attach", c_bool)():
        capture = _declared(_WITH_GIL, "capture", None, c_void_p)
        function_type = _WITH_GIL._FuncPtr.__mro__[1]
        for each in gc.get_objects():
            if issubclass(type(each), function_type):  # isinstance would wake lazy proxies up.
                capture(ctypes.addressof(each))


_attach()
