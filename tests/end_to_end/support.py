"""Starts the built programs, and reads what they wrote."""

import csv
import json
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TEST_BUILD", ROOT / "build" / "release"))
IS_SANITIZED = "-fsanitize" in (BUILD / "CMakeCache.txt").read_text()
HAS_ASAN = "-fsanitize=address" in (BUILD / "CMakeCache.txt").read_text()
DEPENDENCIES = ROOT / "build" / "conda"
TOOL = BUILD / "bin" / "clgauge"
PROGRAMS = BUILD / "tests" / "programs"
DRIVERS = BUILD / "tests" / "driver"
ICD = {"OCL_ICD_VENDORS": f"{DRIVERS}/icd/"}
POCL = {"OCL_ICD_VENDORS": "pocl.icd"}
PACKAGE = {"PYTHONPATH": f"{BUILD}/python:{ROOT}/tests/end_to_end/scripts"}
TEN = ("--iterations=10", "--warmup=2", "--warnings=off")
NO_PLATFORM = {"OCL_ICD_VENDORS": "/nonexistent"}


def call(*command, env={}, code=0, **options):
    done = subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **env},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=1100,
        **options,
    )
    assert code is None or done.returncode == code, done.stdout + done.stderr
    return done


def start(*command, **options):
    return subprocess.Popen(
        [str(word) for word in command], stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options
    )


def load(path="out.json"):
    def without_repeats(pairs):
        assert len(dict(pairs)) == len(pairs)
        return dict(pairs)

    return json.loads(Path(path).read_text(encoding="utf-8"), object_pairs_hook=without_repeats)


def rows(path="out.csv"):
    with open(path, newline="", encoding="utf-8") as file:
        table = list(csv.DictReader(file, strict=True))
    assert all(None not in row and None not in row.values() for row in table)
    return table


def measure(*command, **options):
    """The tests that a program which links clgauge writes."""
    call(*command, "--json-file=out.json", **options)
    return load()["tests"]


def run(*command, flags=(), **options):
    """The tests that `clgauge run` writes."""
    call(TOOL, "run", "--json-file=out.json", *flags, "--", *command, **options)
    return load()["tests"]


def only(tests):
    (test,) = tests.values()
    return test


def timer(test, key):
    return test["measurements"]["OpenCLTimer/" + key]


def wall(test):
    return test["measurements"]["Wall clock/Wall clock time"]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


def children_of(process):
    return [int(word) for word in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]
