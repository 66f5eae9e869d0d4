"""Gives pytest the fixture ``gauge``.

pytest loads this in every run. It lies outside the package, which is imported only once a test asks for the fixture.
"""

from __future__ import annotations

import re
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from clgauge._fixture import Gauge, Suite

_MEASURING = "instruments iterations precision max-time min-iterations warmup warnings sample seed rails power-time"
_WRITING = "json-file csv-file pretty-file gbench-file html-file results-dir"
_SUITE: pytest.StashKey[Suite] = pytest.StashKey()
_GAUGE: pytest.StashKey[Gauge] = pytest.StashKey()
_FILES: pytest.StashKey[set[Path]] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("clgauge")
    for flag in f"{_MEASURING} {_WRITING}".split():
        group.addoption(f"--clgauge-{flag}", metavar="VALUE", help=f"clgauge's --{flag}, for the fixture 'gauge'")
    group.addoption("--clgauge-cold", action="store_true", help="empty the device's cache before each iteration")


def _suite_of(config: pytest.Config) -> Suite:
    if _SUITE not in config.stash:
        from clgauge._fixture import Suite

        def given(flags: str) -> dict[str, Any]:
            return {flag: config.getoption(f"--clgauge-{flag}") for flag in flags.split()}

        config.stash[_SUITE] = Suite(given(f"{_MEASURING} cold"), given(_WRITING))
    return config.stash[_SUITE]


def pytest_collectstart(collector: pytest.Collector) -> None:
    """A module may make its queue as it is imported, which must be after clgauge is."""
    if isinstance(collector, pytest.Module):
        for path in (collector.path, collector.path.with_name("conftest.py")):
            if path.is_file() and re.search(rb"def \w+\([^)]*\bgauge\b", path.read_bytes()):
                import clgauge  # noqa: F401


def _is_measured(item: pytest.Item) -> bool:
    return "gauge" in getattr(item, "fixturenames", ())


def pytest_collection_finish(session: pytest.Session) -> None:
    # After a failed collection, the files of an earlier run must not pass for this one's.
    names_files = any(session.config.getoption(f"--clgauge-{flag}") for flag in _WRITING.split())
    if any(map(_is_measured, session.items)) or (session.testsfailed and names_files):
        from clgauge import Error

        session.config.stash[_FILES] = {item.path for item in session.items if _is_measured(item)}
        try:
            if not session.config.option.collectonly:
                _suite_of(session.config)
        except Error as error:
            raise pytest.UsageError(f"clgauge: {error}") from None


def _gauge_of(item: pytest.Item) -> Gauge:
    """The name has only the folders that tell like files apart, so that the tests of two checkouts can be compared."""
    if _GAUGE not in item.stash:
        others = [path.parts for path in item.config.stash.get(_FILES, set()) if path != item.path]
        parts, depth = item.path.parts, 1
        while any(other[-depth:] == parts[-depth:] for other in others):
            depth += 1
        name = f"{'/'.join(parts[-depth:])}::{item.nodeid.partition('::')[2]}"
        item.stash[_GAUGE] = _suite_of(item.config).gauge(name)
    return item.stash[_GAUGE]


@pytest.fixture
def gauge(request: pytest.FixtureRequest) -> Gauge:
    """Measures a callable as ``clgauge.measure`` does, and records the result under the test's name."""
    return _gauge_of(request.node)


def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    report: pytest.TestReport = (yield).get_result()
    if _GAUGE not in item.stash and not _is_measured(item):
        return
    if report.failed:
        _gauge_of(item).end_as("failed", call.excinfo.exconly() if call.excinfo else report.longreprtext)
    elif report.skipped:
        _gauge_of(item).end_as("expected_failure" if hasattr(report, "wasxfail") else "skipped")
    if report.when == "teardown":
        _suite_of(item.config).record(_gauge_of(item))


pytest.hookimpl(hookwrapper=True, tryfirst=True)(pytest_runtest_makereport)  # As a decorator it would hide the types.


def pytest_sessionfinish(session: pytest.Session, exitstatus: int) -> None:
    if _SUITE in session.config.stash:
        was_cut_short = exitstatus == pytest.ExitCode.INTERRUPTED or session.shouldstop or session.shouldfail
        session.config.stash[_SUITE].close(is_complete=not was_cut_short)


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if _SUITE in config.stash and config.stash[_SUITE].tables:
        terminalreporter.section("clgauge")
        terminalreporter.write_line("\n\n".join(config.stash[_SUITE].tables))
