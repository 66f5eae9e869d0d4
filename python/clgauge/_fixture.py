"""Measures for the tests of one pytest session, and writes their files."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping

from . import _native
from ._measuring import Flag, flags_from, measured
from ._results import Result


class Gauge:
    """The fixture ``gauge``."""

    def __init__(self, test: str, flags: Mapping[str, Flag]) -> None:
        self.test = test
        self.results: list[Result] = []
        self.ending: dict[str, object] = {}
        self._flags = flags

    def __call__(
        self, body: Callable[[], object], *, set_up: Callable[[], object] | None = None, name: str = "", **flags: Flag
    ) -> Result:
        """Takes what ``clgauge.measure`` does. A ``name`` tells several calls in one test apart."""
        words = flags_from({**self._flags, **{key.replace("_", "-"): value for key, value in flags.items()}})
        result = measured(f"{self.test}/{name}" if name else self.test, words, set_up, body, is_listed=False)
        self.results.append(result)
        return result

    def end_as(self, status: str, *errors: str) -> None:
        """Each result gets the test's outcome, since even a check that fails after it casts doubt on it."""
        if self.ending.get("status") != "failed":
            self.ending = {"status": status, "errors": errors}


class Suite:
    def __init__(self, measuring: Mapping[str, Flag], writing: Mapping[str, Flag]) -> None:
        self.tables: list[str] = []
        self._measuring = measuring
        self._files = _native.open_files(flags_from({**measuring, **writing}))

    def gauge(self, test: str) -> Gauge:
        return Gauge(test, self._measuring)

    def record(self, gauge: Gauge) -> None:
        for result in gauge.results:
            result.json.update(gauge.ending)
            _native.add_to_files(self._files, json.dumps({**result.json, "name": result.name}))
            self.tables.append(str(result))
        if gauge.ending and not gauge.results:
            _native.add_to_files(self._files, json.dumps({**gauge.ending, "name": gauge.test}))

    def close(self, is_complete: bool) -> None:
        _native.close_files(self._files, is_complete)
