"""The image suite on PoCL and Oclgrind. Nothing here depends on the machine's speed."""

import pytest
from support import *

SUITE = (BUILD / "bin" / "image_suite", "--iterations=1", "--warmup=0", "--warnings=off")
OPERATORS = {"cvt_color", "histogram", "dilate", "erode", "filter2D", "gaussian", "resize", "warpAffine", "hog"}
ONE_ROW_EACH = {"ellipse": 5, "taps": 5, "to_width": 45, "to_height": 13, "block": 16, "cells": 2}
# The warp's output begins at (214, 143) of its input, so a smaller image comes out black.
WARPED = {"width": 231, "height": 151}
TIMES = ["total_execution_time_reference", "total_execution_time_optimized", "kernel_only_execution_time_optimized"]


@pytest.fixture(autouse=True)
def on_pocl(in_a_fresh_folder_on_the_test_driver, monkeypatch):
    monkeypatch.setenv("OCL_ICD_VENDORS", POCL["OCL_ICD_VENDORS"])


def sets(**values):
    return [f"--set={name}={value}" for name, value in values.items()]


def operators(tests, implementation):
    """Those that it ran, all of which must have passed."""
    assert {test["status"] for test in tests.values()} == {"passed"}
    return {name.split("/")[1] for name in tests if f"/{implementation}@" in name}


def needs_opencv():
    said = call(*SUITE, "--image=none", code=2).stderr
    assert "without OpenCV" not in said, "install libopencv-imgcodecs-dev and build again, as ./dev test does"


def test_every_operator_is_right_on_odd_and_tiny_images():
    tests = measure(*SUITE, "--no-opencv", *sets(width="1,231", height="1,151", **ONE_ROW_EACH))
    assert operators(tests, "ours") == operators(tests, "cpu") == OPERATORS and len(tests) == 9 * 4 * 2


def test_a_file_is_run_at_its_own_size_beside_opencvs_kernels():
    needs_opencv()
    pixels = bytes(i * i % 251 for i in range(231 * 151 * 3))
    Path("my picture.ppm").write_bytes(b"P6 231 151 255\n" + pixels)
    tests = measure(*SUITE, "--image", "my picture.ppm", *sets(**ONE_ROW_EACH))
    assert operators(tests, "ours") == OPERATORS and operators(tests, "opencv") == OPERATORS - {"hog"}
    for name, test in tests.items():
        assert WARPED.items() <= test["parameters"].items()
        assert "/cpu@" in name or timer(test, "[kernels]")["sum"] > 0


def test_opencv_is_left_out_when_it_runs_on_the_cpu():
    needs_opencv()
    tests = measure(*SUITE, "--filter=cvt_color", *sets(**WARPED), env={"OPENCV_OPENCL_RUNTIME": "disabled"})
    assert operators(tests, "ours") == {"cvt_color"} and not operators(tests, "opencv")
    assert "launched no kernel" in json.dumps(tests)


def test_the_summary_has_the_three_times_in_milliseconds():
    Path("out.csv").write_text("something else\n")
    assert "would be lost" in call(*SUITE, "--summary-file=out.csv", code=2).stderr
    Path("out.csv").write_text(f"test,{','.join(TIMES)}\nearlier,1,2,3\n")
    call(*SUITE, "--summary-file=out.csv", "--list-tests")
    assert rows()[0]["test"] == "earlier"
    tests = measure(*SUITE, "--filter=cvt_color|filter2D", "--no-opencv", "--summary-file=out.csv", *sets(**WARPED))
    assert [list(row) for row in rows()] == [["test", *TIMES]] * 2
    for row in rows():
        cpu, ours = (tests[row["test"].replace("@", f"/{name}@")] for name in ("cpu", "ours"))
        expected = [time["median"] / 1e6 for time in (wall(cpu), wall(ours), timer(ours, "[kernels]"))]
        assert [float(row[column]) for column in TIMES] == pytest.approx(expected, abs=1e-6)


def test_a_plain_run_uses_what_tuning_found():
    case = (BUILD / "bin" / "image_suite", "--filter=cvt_color", "--no-opencv", *sets(**WARPED), "--presets=best.json")
    call(*case, "--tune", "--budget=3")
    assert "Image/cvt_color" in Path("best.json").read_text()
    tests = measure(*case, "--iterations=1")
    assert operators(tests, "ours") == {"cvt_color"}
    assert set(tests["Image/cvt_color/ours@width=231:height=151"]["tuned"]) == {"wx", "wy", "vector", "rows"}


@pytest.mark.parametrize(
    "words, code, message",
    [
        (["--image=missing.png"], 2, "cannot read 'missing.png'"),
        ([f"--image={__file__}"], 2, "cannot read"),
        (["--image"], 2, "--image needs a file"),
        (["--summary-file=no/folder.csv"], 2, "cannot write 'no/folder.csv'"),
        (["--filter=cvt_color", *sets(width=0)], 1, "width must be from 1 to 16384"),
        (["--filter=gaussian", *sets(taps=4)], 1, "taps must be odd"),
    ],
)
def test_bad_input_is_named(words, code, message):
    done = call(*SUITE, *words, code=code)
    assert message in done.stdout + done.stderr


@pytest.mark.parametrize(
    "setting",
    [
        dict(wx=16, wy=2, vector=4, rows=1, fused="false", staged="true", copies=1, ellipse=3),
        dict(wx=4, wy=4, vector=8, rows=4, fused="true", staged="false", copies=4, taps=15, cells=4),
        dict(wx=8, wy=2, vector=16, rows=4, fused="true", staged="true", copies=1),
        dict(wx=1, wy=16, vector=16, rows=1, fused="false", staged="false", copies=4, ellipse=3),
    ],
    ids=lambda setting: "{wx}x{wy}".format(**setting),
)
def test_oclgrind_finds_nothing(setting):
    oclgrind = ("oclgrind", "--data-races", "--uniform-writes", "--check-api")
    suite = (*SUITE, "--no-opencv", "--json-file=out.json", "--log-format=none", "--log-level=error")
    tiling = {name: setting[name] for name in ("wx", "wy", "vector", "rows")}
    for words, expected in (
        (sets(width=53, height=9, **{**ONE_ROW_EACH, **setting}), OPERATORS),
        (["--filter=warpAffine", *sets(**WARPED, **tiling)], {"warpAffine"}),
    ):
        done = call(*oclgrind, *suite, *words)
        assert done.stdout + done.stderr == ""
        assert operators(load()["tests"], "ours") == expected
        assert "Oclgrind" in load()["context"]["devices"][0]["name"]
