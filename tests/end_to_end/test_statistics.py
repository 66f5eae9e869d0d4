"""When a case stops, batches, --cold, the warnings and the processor's counters."""

from pathlib import Path

import pytest
from support import *

VERSIONS = PROGRAMS / "versions"
TIMED = "--instruments=opencl_timer,wall_clock"


def kinds(test):
    return {warning["kind"] for warning in test.get("warnings", [])}


def test_a_steady_kernel_stops_at_its_precision_and_carries_the_interval():
    test = only(measure(VERSIONS, "--case=Gate/before", TIMED, "--max-time=100", "--csv-file=out.csv"))
    assert test["stopped"] == {"reason": "precision", "time": "device", "precision": 0.01, "reached": 0}
    assert timer(test, "[kernels]")["interval"] == [700, 700] and "batch" not in test
    (row,) = [row for row in rows() if row["measurement"] == "[kernels]"]
    assert (row["median_low"], row["median_high"], row["stopped"]) == ("700", "700", "precision")


def test_a_slow_body_stops_at_max_time_and_says_so():
    done = call(VERSIONS, "--case=Host/sleeps", "--max-time=100ms", "--json-file=out.json")
    test = only(load()["tests"])
    assert test["stopped"]["reason"] == "max_time" and test["iterations"] <= 4 and "interval" not in wall(test)
    assert "out of time" in done.stdout and "too few for an interval" in done.stderr


def test_warm_up_follows_the_device_until_its_times_settle():
    test = only(measure(VERSIONS, "--case=Shape/settles", TIMED, "--iterations=5", "--max-time=1000"))
    assert test["warmup"] > 400 and timer(test, "[kernels]")["raw"] == [1000] * 5


def test_a_batch_divides_a_users_totals_and_leaves_the_whole_cases_alone():
    flags = ("--instruments=my_counter,wall_clock,opencl_calls", "--iterations=7", "--seed=9")
    test = only(measure(PROGRAMS / "cases", "--case=Short/batched", "--mode=all", *flags))
    assert test["batch"] > 1 and wall(test)["count"] == 7
    assert test["measurements"]["Counter/calls"]["raw"] == [1] * 7
    assert test["measurements"]["Counter/seed"]["raw"] == [9]


@pytest.mark.parametrize(
    "case, kind",
    [
        ("drifts", "drift"),
        ("two_modes", "two_modes"),
        ("noisy", "noise"),
        ("floor", "launch_floor"),
        ("tick", "timer_tick"),
    ],
)
def test_each_doubt_about_a_kernel_has_its_warning(case, kind):
    done = call(VERSIONS, f"--case=Shape/{case}", TIMED, "--iterations=60", "--warmup=2", "--json-file=out.json")
    found = kinds(only(load()["tests"]))
    assert kind in found and found <= {kind, "noise", "launch_floor"}
    assert ("They grow steadily" in done.stderr) == (kind == "drift")
    assert f"warning: Shape/{case}: " in done.stderr and "warning" not in done.stdout


def test_a_sound_case_has_no_warning_until_its_gpu_is_throttled():
    def warnings(state):
        env = {"LD_LIBRARY_PATH": str(DRIVERS / "nvml"), "TEST_NVML": state}
        return only(measure(VERSIONS, "--case=Gate/before", TIMED, "--iterations=30", env=env)).get("warnings")

    assert warnings("") is None
    (warning,) = warnings("hot")
    assert warning["kind"] == "throttled" and "by its temperature." in warning["message"]


def test_a_debug_build_and_cpu_scaling_are_said_once():
    governor = Path("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
    governor.parent.mkdir(parents=True)
    for word, count in (("powersave", 1), ("performance", 0)):
        governor.write_text(word + "\n")
        done = call(VERSIONS, "--filter=Host/(empty|short)", "--sysfs=sys", "--iterations=5")
        assert done.stderr.count("debug build") == 1 and done.stderr.count("frequency scaling") == count
    assert call(VERSIONS, "--case=Host/empty", "--warnings=off").stderr == ""


def test_cold_runs_a_kernel_before_each_iteration_that_no_instrument_sees():
    flags = ("--case=Image/box_blur", "--set", "size=32", "--iterations=3", "--warmup=1", "--cold", "--warnings=off")
    command = (BUILD / "bin" / "clgauge_examples", *flags, "--instruments=opencl_timer,opencl_memory_usage,opencl_calls")
    outside = only(run(*command, "--json-file=inside.json", env=POCL))
    assert timer(outside, "clgauge_flush")["calls"] == 1 + 3
    inside = only(load("inside.json")["tests"])
    assert inside["cold"] and timer(inside, "[kernels]")["calls"] == 2 * 3 and "flush" not in str(inside)
    assert inside["measurements"]["OpenCLMemoryUsage/allocated"]["max"] == 0


def test_cold_says_why_it_cannot_work_without_a_compiler():
    env = {"OCL_ICD_VENDORS": f"{DRIVERS}/xrt_icd/"}
    test = only(measure(VERSIONS, "--case=Gate/before", "--cold", env=env, code=1))
    assert "no compiler" in test["errors"][0]


def with_counters(state, code=0):
    env = {"LD_PRELOAD": str(PROGRAMS / "libcounters_shim.so"), "TEST_PMU": state}
    flags = ("--instruments=pmu", "--iterations=2", "--warmup=0", "--json-file=out.json")
    return call(VERSIONS, "--case=Host/short", *flags, env=env, code=code)


@pytest.mark.parametrize("state, scale", [("whole", 1), ("shared", 4)])
def test_counters_are_scaled_when_they_were_shared(state, scale):
    with_counters(state)
    test = only(load()["tests"])
    found = {key: (value["raw"], "estimated" in value) for key, value in test["measurements"].items()}
    expected = {"cycles": 1000, "instructions": 3000, "branch misses": 7}
    assert found == {f"PMU/{name}": ([count * scale] * 2, scale > 1) for name, count in expected.items()}
    assert "no such counter" in test["unmeasured"]["PMU/cache misses"]["reason"]


def test_counters_that_are_not_allowed_say_so_before_any_case_runs():
    assert "'pmu' cannot work here: counters are not allowed" in with_counters("denied", code=2).stderr
