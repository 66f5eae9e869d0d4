"""The loop that `clgauge run` and a `Session` find."""

import sys
from pathlib import Path

import pytest
from support import *

LOOPS = PROGRAMS / "loops"

CAMERA = """
import cv2, numpy as np, time
image = cv2.UMat(np.zeros((64, 64), np.uint8))
stamps = []
for _ in range(30):
    stamps.append(time.perf_counter_ns())
    result = image
    for _ in range(6):
        result = cv2.absdiff(cv2.add(result, image), image)
    result.get()
    time.sleep(0.02)
print(np.median(np.diff(stamps)))
"""


def counts(loop):
    return loop["repeats"], loop["launches"], loop["transfers"]


def test_the_table_the_page_and_a_stored_file_show_the_same_loop():
    table = call(TOOL, "run", "--json-file=out.json", "--html-file=out.html", "--", LOOPS, "frames").stderr
    test = only(load()["tests"])
    loop = test["loop"]
    assert loop["repeats"] in range(37, 41) and counts(loop)[1:] == (13, 0)  # A slow first repeat is start-up.
    assert loop["kernels_ns"] == loop["busy_ns"] == 14000 and loop["period_ns"] > 2e6
    assert loop["kernels"] == [{"name": "real_1000", "calls": 12, "ns": 12000}, {"name": "real_2000", "calls": 1, "ns": 2000}]
    assert 0 < loop["start_ns"] < loop["end_ns"] - 36 * 2e6 and loop["end_ns"] <= wall(test)["sum"]
    assert sum(command["ns"] for command in loop["typical"]["commands"]) == 14000 and "calls" not in loop["typical"]
    shown = table[table.index("  start-up ") :].strip()
    assert "each with 13 launches\n" in shown and shown.splitlines()[-1].startswith("  The device was idle for ")
    assert shown in call(TOOL, "report", "out.json").stdout
    assert shown.splitlines()[0] in Path("out.html").read_text()


def test_a_session_gives_the_same_fields():
    outside = only(run(LOOPS, "ahead"))["loop"]
    call(LOOPS, "ahead", "--json-file=own.json")
    inside = only(load("own.json")["tests"])["loop"]
    assert inside.keys() == outside.keys()
    assert all(inside[key] == outside[key] for key in ("launches", "period_ns", "kernels", "busy_ns"))


@pytest.mark.parametrize("sample", [1, 16])
def test_the_period_is_the_devices_when_the_host_runs_ahead(sample):
    done = call(TOOL, "run", "--json-file=out.json", f"--sample={sample}", "--", LOOPS, "ahead")
    loop = only(load()["tests"])["loop"]
    assert loop["repeats"] in range(2997, 3001) and loop["launches"] == 2
    assert loop["period_ns"] == loop["kernels_ns"] == 100_000 and loop.get("times_estimated", False) == (sample > 1)
    assert "was idle" not in done.stderr


def test_a_long_run_of_one_launch_is_counted_to_its_end():
    loop = only(run(LOOPS, "long"))["loop"]
    assert loop["repeats"] in range(299_997, 300_001) and loop["launches"] == 1 and "repeats_estimated" not in loop


def test_three_repeats_are_no_loop():
    assert "loop" not in only(run(LOOPS, "few"))


def test_a_window_holds_a_part_of_the_loop():
    loop = only(run(LOOPS, "service", flags=["--skip=0.3", "--duration=0.6"]))["loop"]
    assert loop["repeats"] <= 300 and loop["launches"] == 13 and loop["start_skipped"] and loop["start_ns"] > 1e8


def test_each_process_has_its_own_loop():
    tests = run("sh", "-c", f"'{LOOPS}' frames; '{LOOPS}' ahead")
    assert [test.get("loop", {}).get("launches") for test in tests.values()] == [None, 13, 2]


def test_the_period_of_an_opencv_loop_agrees_with_its_own_clock():
    Path("camera.py").write_text(CAMERA)
    env = {**POCL, "OPENCV_OPENCL_DEVICE": ":CPU:", "OPENCV_OPENCL_CACHE_DIR": str(Path("cache").resolve())}
    own = float(call(TOOL, "run", "--json-file=out.json", "--", sys.executable, "camera.py", env=env).stdout)
    loop = load()["tests"]["camera.py"]["loop"]
    assert loop["repeats"] in range(27, 31) and counts(loop)[1:] == (12, 1)
    assert loop["period_ns"] == pytest.approx(own, rel=0.2)
