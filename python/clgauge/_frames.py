"""Lays stored JSON out as the rows of a data frame."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]

_FACTS = "subject name region variant shape unit count calls bytes sum min median mean p99 max stddev margin".split()


def _bounds(name: str, interval: list[float] | None) -> Row:
    low, high = interval or (None, None)
    return {f"{name}_low": low, f"{name}_high": high}


def _flattened(entry: Mapping[str, Any]) -> Row:
    """Gives each member of an inner object a column, such as ``parameters:x``."""
    row: Row = {}
    for key, value in entry.items():
        row.update({f"{key}:{name}": each for name, each in value.items()} if isinstance(value, dict) else {key: value})
    return row


def rows_of_test(name: str, test: Mapping[str, Any]) -> Iterator[Row]:
    """A test that measured nothing still has a row, which says how it ended."""
    head = _flattened({"test": name, "status": test["status"], "param": test["parameters"]})
    for key in {**test["measurements"], **test["unmeasured"]} or [""]:
        measurement = test["measurements"].get(key, {})
        yield {
            **head,
            "key": key or None,
            "instrument": key.partition("/")[0] or None,
            **{fact: measurement.get(fact) for fact in _FACTS},
            **_bounds("median", measurement.get("interval")),
            **{f"call_{fact}": measurement.get("commands", {}).get(fact) for fact in ("first", "median", "p99", "max")},
            "iterations": test["iterations"],
            "estimated": measurement.get("estimated", False),
            "partial": measurement.get("partial", False),
            "unmeasured": test["unmeasured"].get(key, {}).get("reason"),
        }


def other_rows(content: Mapping[str, Any]) -> Iterator[Row]:
    """Gives those of a comparison, of presets or of a tuning log."""
    for case in content.get("comparison", {}).get("cases", []):
        for key in case["keys"]:
            figures = {name: value for name, value in key.items() if name != "interval"}
            yield {"test": case["name"], **figures, **_bounds("ratio", key.get("interval"))}
    for case in content.get("comparison", {}).get("unmatched", []):
        yield {"test": case["name"], "verdict": case["status"], "reason": case.get("reason")}
    yield from map(_flattened, content.get("presets", []) + content.get("trials", []))


def _type_of(values: list[Any]) -> str:
    """Floats would round large integers, so a column that has both keeps Python's own numbers."""
    present = [value for value in values if value is not None]
    kinds = set(map(type, present))
    if kinds == {bool}:
        return "bool" if len(present) == len(values) else "boolean"
    if kinds == {int} and -(2**63) <= min(present) and max(present) < 2**63:
        return "Int64"
    if kinds and kinds <= {int, float} and all(isinstance(value, float) or abs(value) <= 2**53 for value in present):
        return "float64"
    return "object"


def frame_of(rows: Iterable[Row]) -> pandas.DataFrame:
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_pandas needs pandas: pip install pandas") from error
    listed = list(rows)
    columns = {name: [row.get(name) for row in listed] for name in {name: None for row in listed for name in row}}
    return pandas.DataFrame({name: pandas.Series(values, dtype=_type_of(values)) for name, values in columns.items()})
