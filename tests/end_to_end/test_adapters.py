"""Catch2 and GoogleTest suites."""

import signal
import xml.etree.ElementTree as xml
from pathlib import Path

import pytest
from support import *

CATCH2 = PROGRAMS / "catch2_suite"
GTEST = PROGRAMS / "gtest_suite"
TIMER = ("--instruments=opencl_timer,wall_clock", "--iterations=3", "--warmup=2")


def kernel_times(tests):
    return {name: timer(test, "[kernels]")["raw"] for name, test in tests.items()}


def check_catch2(suite, env={}):
    assert kernel_times(measure(suite, *TIMER, "--each-test", env=env)) == {
        "sections/a": [11],
        "sections/b/deep": [21],
        "generated": [1],
        "generated#2": [2],
        "measured/inner": [35],
        "measured/inner/launch": [7, 7, 7],
    }
    wrong = measure(suite, "wrong", env=env, code=None)["wrong/launch"]
    assert wrong["status"] == "failed" and "wrong pixel" in wrong["errors"][0]
    assert "Did you mean '--each-test'?" in call(suite, "--each-tests", env=env, code=2).stderr
    check_catch2_statuses(suite, env)
    check_catch2_reporters(suite, env)


def check_catch2_statuses(suite, env):
    def statuses(name):
        return {name: test["status"] for name, test in measure(suite, name, "--each-test", env=env, code=None).items()}

    assert statuses("throws") == {"throws/outer/fine": "passed", "throws/outer/inner": "failed", "throws/last": "failed"}
    name = "has a section for some values"
    assert statuses(name) == {f"{name}/odd": "failed", name: "passed", f"{name}/odd#2": "failed", f"{name}#2": "passed"}
    name = "should fail and passes"
    assert statuses(name) == {f"{name}/a": "failed", f"{name}/b": "failed"}
    assert "[!shouldfail]" in load()["tests"][f"{name}/a"]["errors"][0]
    name = "should fail and does"
    assert statuses(name) == {f"{name}/a": "passed", f"{name}/b": "expected_failure"}
    assert statuses("may fail and passes") == {"may fail and passes": "passed"}
    if "--skip-benchmarks" in call(suite, "--help", env=env).stdout:  # v2 has neither that nor SKIP
        assert statuses("skips") == {"skips/a": "skipped"}


def check_catch2_reporters(suite, env):
    spellings = (["-r", "xml"], ["-r=xml"], ["-r:xml"], ["-r xml"], ["-sr", "xml"], ["--reporter=xml"], ["--reporter:xml"])
    for flags in spellings:
        done = call(suite, "generated", "--each-test", *flags, env=env)
        assert xml.fromstring(done.stdout).tag.startswith("Catch") and "wall clock" in done.stderr, flags
    assert "wall clock" in call(suite, "generated", "--each-test", env=env).stdout
    assert "unknown flag" not in call(suite, "--reporter:nonesuch", env=env, code=2).stderr


def test_catch2_sections_statuses_and_reporters():
    check_catch2(CATCH2)


def test_gtest_parameters_are_never_pooled():
    tests = measure(GTEST, *TIMER, "--each-test")
    assert kernel_times(tests) == {
        "Plain.Measured": [35],
        "Plain.Measured/launch": [7, 7, 7],
        "Plain.Skipped": [0],
        "All/Sized.Launch/0": [1],
        "All/Sized.Launch/1": [2],
    }
    assert tests["Plain.Skipped"]["status"] == "skipped"


def test_a_comparison_judges_what_a_test_measures_and_not_the_test_around_it():
    suite = (GTEST, "--gtest_filter=Plain.Measured")
    call(TOOL, "ab", "--each-test", "--instruments=opencl_timer", "--pairs=6", "--json-file=out.json", "--", *suite, "--vs", *suite)
    assert [(case["name"], case["verdict"]) for case in load()["comparison"]["cases"]] == [("Plain.Measured/launch", "same")]


def test_without_each_test_only_what_asks_is_recorded():
    assert list(measure(GTEST, *TIMER)) == ["Plain.Measured/launch"]
    assert "nothing was measured" in call(CATCH2, "generated", "--json-file=out.json").stderr


def test_a_rejected_launch_fails_the_test():
    test = only(measure(GTEST, "--gtest_also_run_disabled_tests", "--gtest_filter=*Rejected", code=1))
    assert test["status"] == "failed" and "CL_INVALID_WORK_GROUP_SIZE" in test["errors"][0]


def test_each_test_does_not_wait_behind_an_open_user_event():
    tests = measure(GTEST, "--gtest_also_run_disabled_tests", "--gtest_filter=*Gate*", "--each-test", "--timeout=20")
    assert len(tests) == 3 and "user event" in tests["Plain.DISABLED_LeavesAGateOpen"]["notes"][0]


def test_a_crash_or_a_hang_is_recorded_by_name_after_the_finished_tests():
    tests = measure(CATCH2, "generated,crashes", "--each-test", code=-signal.SIGSEGV)
    assert [(name, test["status"]) for name, test in tests.items()][1:] == [
        ("generated#2", "passed"),
        ("crashes", "crashed"),
    ]
    assert not load()["complete"]
    assert measure(CATCH2, "hangs", "--timeout=0.3", code=1)["hangs"]["status"] == "timed_out"


@pytest.mark.parametrize("command", [(GTEST, "--gtest_list_tests"), (CATCH2, "--list-test-names-only")])
def test_discovery_writes_nothing(command):
    call(
        *command, env={"CLGAUGE_JSON_FILE": "out.json", "CLGAUGE_INSTRUMENTS": "opencl_timer", **NO_PLATFORM}, code=None
    )
    assert not Path("out.json").exists()


def test_a_suite_without_mocks_takes_googlemocks_flags():
    assert list(measure(GTEST, *TIMER, "--gmock_verbose=error", "--gmock_catch_leaked_mocks")) == ["Plain.Measured/launch"]
    assert "'--jsonfile'" in call(GTEST, "--gmock_verbose=error", "--jsonfile=x", code=2).stderr


def test_bad_usage_exits_2():
    assert "Did you mean '--json-file'?" in call(GTEST, "--jsonfile=x", code=2).stderr
    assert "no OpenCL platform" in call(CATCH2, "--instruments=opencl_timer", env=NO_PLATFORM, code=2).stderr
    assert all(flag in call(GTEST, "--help").stdout for flag in ("--each-test", "--gtest_filter"))
