"""Gives access to results, which are held as the JSON that the library has written."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Union

from . import _frames, _native

if TYPE_CHECKING:
    import pandas

Json = dict[str, Any]
Path = Union[str, "os.PathLike[str]"]
_FORMATS = {".json": "json", ".csv": "csv", ".html": "html", ".txt": "pretty", ".md": "markdown"}


@dataclass(frozen=True)
class Measurement:
    """The samples of one key. Times are in ns, and whatever does not apply to the key is None.

    A sample is an iteration's total. A profile is one iteration, so its `median` is its `sum`; see `commands`.
    """

    unit: str
    count: int
    min: int | float
    max: int | float
    sum: int | float | None = None
    median: int | float | None = None
    mean: int | float | None = None
    p99: int | float | None = None
    stddev: float | None = None
    interval: list[int | float] | None = None
    """The median's 95% interval."""
    calls: int | None = None
    """Over all samples, as is `bytes`."""
    bytes: int | None = None
    commands: dict[str, int | float] = field(default_factory=dict)
    """In a profile, the time of the ``first`` call, and the ``median``, ``p99`` and ``max`` of the later ones."""
    subject: str = "other"
    name: str | None = None
    region: str | None = None
    shape: str | None = None
    estimated: bool = False
    margin: float | None = None
    partial: bool = False
    sites: list[Json] = field(default_factory=list, repr=False)
    raw: list[int | float] | None = field(default=None, repr=False)
    """Each sample, if there are at most 1,024."""


_MEASUREMENT_FIELDS = frozenset(each.name for each in fields(Measurement))


@dataclass(frozen=True)
class Document:
    """One file's JSON."""

    content: Json
    file: str | None = None

    @staticmethod
    def parse(text: str, file: str | None = None) -> Document:
        return Document(json.loads(text), file)

    @property
    def tests(self) -> dict[str, Json]:
        tests: dict[str, Json] = self.content.get("tests", {})
        return tests


def _save(documents: Sequence[Json], path: Path) -> None:
    name = os.path.expanduser(path)
    format_name = _FORMATS.get(os.path.splitext(name)[1].lower())
    if format_name is None:
        raise _native.Error(f"cannot tell the format of '{name}'. End its name in {', '.join(_FORMATS)}.")
    _native.save([json.dumps(document) for document in documents], format_name, name)


class Result:
    """What was measured of one test, callable or program. ``print`` gives its table."""

    def __init__(self, document: Document, name: str) -> None:
        self._source = document, name

    def _stored(self) -> tuple[Document, str]:
        return self._source

    def _alone(self) -> Json:
        document, name = self._stored()
        context = {key: value for key, value in document.content["context"].items() if key != "shards"}
        return {**document.content, "context": context, "tests": {name: self.json}}

    @property
    def json(self) -> Json:
        """All of it, as in a JSON file: also ``loop``, ``advice``, ``devices`` and ``warnings``."""
        document, name = self._stored()
        return document.tests[name]

    @property
    def name(self) -> str:
        return self._stored()[1]

    @property
    def status(self) -> str:
        """Such as ``passed`` or ``failed``."""
        return str(self.json["status"])

    @property
    def measurements(self) -> dict[str, Measurement]:
        """By key, such as ``OpenCLTimer/blur`` or ``Wall clock/Wall clock time``."""
        return {
            key: Measurement(**{name: value for name, value in stored.items() if name in _MEASUREMENT_FIELDS})
            for key, stored in self.json["measurements"].items()
        }

    @property
    def unmeasured(self) -> dict[str, str]:
        """The reason for each key of which some or all is missing."""
        return {key: gap["reason"] for key, gap in self.json["unmeasured"].items()}

    def to_pandas(self) -> pandas.DataFrame:
        """Returns a row for each key. Integers keep all their 64 bits."""
        return _frames.frame_of(_frames.rows_of_test(self.name, self.json))

    def save(self, path: Path) -> None:
        """Writes JSON, CSV, the page or the table, as the name ends in .json, .csv, .html or .txt."""
        _save([self._alone()], path)

    def __repr__(self) -> str:
        return _native.draw(json.dumps(self._alone()), as_html=False).rstrip("\n")

    def _repr_html_(self) -> str:
        return _native.draw(json.dumps(self._alone()), as_html=True)


class Results(Mapping[str, Result]):
    """The tests of stored files, by name. A name that comes again has ``#2`` added."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._tests: dict[str, Result] = {}
        for document in documents:
            for name in document.tests:
                key, number = name, 1
                while key in self._tests:
                    key = f"{name}#{(number := number + 1)}"
                self._tests[key] = Result(document, name)

    def __getitem__(self, name: str) -> Result:
        return self._tests[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tests)

    def __len__(self) -> int:
        return len(self._tests)

    @property
    def json(self) -> list[Json]:
        """The whole of each file."""
        return [document.content for document in self._documents]

    def to_pandas(self) -> pandas.DataFrame:
        """Returns a row for each key of each test, with its ``file``.

        A comparison gives a row for each key that was judged, and presets and tuning logs give one for each entry.
        """
        tests = (
            {"file": result._stored()[0].file, **row}
            for name, result in self._tests.items()
            for row in _frames.rows_of_test(name, result.json)
        )
        others = ({"file": each.file, **row} for each in self._documents for row in _frames.other_rows(each.content))
        return _frames.frame_of([*tests, *others])

    def save(self, path: Path) -> None:
        """Writes all into one file, as ``clgauge merge`` would. The end of its name gives the format."""
        _save(self.json, path)

    def _drawn(self, as_html: bool) -> str:
        tables = [each for each in self.json if "tests" in each or "comparison" in each]
        return "".join(_native.draw(json.dumps(each), as_html) for each in tables)

    def __repr__(self) -> str:
        return self._drawn(as_html=False).rstrip("\n") or "<clgauge.Results with no test; see to_pandas()>"

    def _repr_html_(self) -> str | None:
        return self._drawn(as_html=True) or None


def load(*paths: Path) -> Results:
    """Reads JSON files that any version of clgauge has written, or folders of them."""
    if not paths:
        raise _native.Error("load needs a file or a folder")
    files = (file for path in paths for file in json.loads(_native.load(os.path.expanduser(path))))
    return Results([Document.parse(text, file) for file, text in files])
