"""What a newcomer sees with the default flags."""

import re
import sys

import pytest
from support import *

MISTAKES = PROGRAMS / "mistakes"


def case(name, *flags, **options):
    done = call(MISTAKES, f"--case={name}", "--json-file=out.json", *flags, env=POCL, **options)
    return only(load()["tests"]), done


def test_only_a_case_that_uses_a_device_gets_the_timer_by_default():
    assert timer(case("right", *TEN)[0], "[kernels]")["calls"] == 20
    assert list(case("host", *TEN)[0]["measurements"]) == ["Wall clock/Wall clock time"]
    assert list(case("right", *TEN, "--instruments=wall_clock")[0]["measurements"]) == ["Wall clock/Wall clock time"]


@pytest.mark.parametrize("flags, key", [((), "Wall clock/Wall clock time"), (("--instruments=opencl_timer,wall_clock",), "OpenCLTimer/[kernels]")])
def test_a_dashboards_real_time_is_the_kernels_only_if_the_timer_was_named(flags, key):
    test, _ = case("right", *TEN, "--gbench-file=first.json", *flags)
    call(TOOL, "report", "out.json", "--gbench-file=again.json")
    for file in ("first.json", "again.json"):
        assert load(file)["benchmarks"][0]["real_time"] == test["measurements"][key]["median"]


def test_shapes_and_sizes_have_rows_and_the_debug_level_shows_keys():
    test, done = case("right", *TEN, "--csv-file=out.csv")
    sizes = {key: (each["calls"], each["bytes"]) for key, each in test["measurements"].items() if " up to " in key}
    assert sizes == {"OpenCLTimer/[read] up to 1 KiB": (10, 160), "OpenCLTimer/[read] up to 4 MiB": (10, 10 << 22)}
    assert all(re.search(rf"^ +{row} +1 ", done.stdout, re.M) for row in (r"GWS\[4\]", r"GWS\[1048576\]", "up to 1 KiB", "up to 4 MiB"))
    assert "OpenCLTimer/" not in done.stdout and "#n" not in done.stdout
    assert "'OpenCLTimer/set GWS[4]'" in call(TOOL, "report", "out.json", "--log-level=debug").stdout
    cells = {row["measurement"]: (row["calls"], float(row["calls_per_iteration"] or 0), row["subject"], row["shape"]) for row in rows()}
    assert cells["set"] == ("20", 2, "kernel", "") and cells["set GWS[4]"] == ("10", 1, "shape", "GWS[4]")


def test_a_refused_argument_is_named_and_the_case_stops_at_once():
    test, done = case("wrong_argument", code=1)
    assert "clSetKernelArg had failed for its argument 1 with CL_INVALID_ARG_SIZE" in test["errors"][0]
    assert "1 calls" in done.stdout


def test_a_key_of_an_instrument_that_is_off_says_so():
    assert "No key begins with 'Power/'" in case("asks_for_power", *TEN, code=1)[0]["errors"][0]


def test_the_hint_about_opencv_is_for_programs_that_have_it():
    test = only(run(sys.executable, "-c", "import cv2; cv2.ocl.useOpenCL()", env=POCL))
    assert "OPENCV_OPENCL_DEVICE" in " ".join(test["notes"])


def test_compute_librarys_spellings_are_taken():
    test, _ = case("right", *TEN, "--log-level=ALL", "--instruments=OPENCL_MEMORY_USAGE_M,WALL_CLOCK_TIMER_MS")
    assert "OpenCLMemoryUsage/peak" in test["measurements"]


def test_a_format_with_a_point_opens_and_any_other_is_named():
    stored = load(ROOT / "tests" / "data" / "format_1.json")
    for name, number in (("clean", 1), ("point", 1.0), ("text", "1")):
        Path(f"{name}.json").write_text(json.dumps({**stored, "format": number}))
    clean, point = (call(TOOL, "report", f"{name}.json", code=None) for name in ("clean", "point"))
    assert point.stdout == clean.stdout != ""
    assert 'its "format" is "1"' in call(TOOL, "report", "text.json", code=2).stderr
