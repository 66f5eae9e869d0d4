"""Why the device was idle, and the host's calls in the trace."""

import signal

import pytest
from c_programs import *

IDLE = "--instruments=idle_causes,opencl_timer,wall_clock"
CAUSES = {"building", "allocating", "launching", "transferring", "waking", "host code"}
BOTH_WAYS = pytest.mark.parametrize("way", ["run", "session"])


def looping(step, rounds=5, kernel="real_2000000"):
    """Builds a program that does `step` after each launch and its wait."""
    text = f"""
        #include "plain_opencl.h"
        #include <signal.h>
        #include <unistd.h>
        int main(void) {{
            const struct Device device = open_device();
            cl_kernel kernel = named_kernel(device, "{kernel}");
            for (int round = 0; round < {rounds}; ++round) {{
                check(clEnqueueTask(device.queue, kernel, 0, NULL, NULL));
                check(clFinish(device.queue));
                {step}
            }}
        }}"""
    return program("looping", "-lOpenCL", text=text)


def causes(test):
    found = {each["name"]: each for each in test["measurements"].values() if each.get("subject") == "device_idle"}
    assert found.keys() == CAUSES and all("Idle/" + name in test["measurements"] for name in CAUSES)
    return found


def first_cause(test):
    return max(causes(test).values(), key=lambda cause: cause["sum"])


def idle(test):
    return sum(cause["sum"] for cause in causes(test).values())


def slices(*categories):
    return [event for event in load("trace.json")["traceEvents"] if event["ph"] == "X" and event["cat"] in categories]


@BOTH_WAYS
def test_sleep_is_host_code_and_the_parts_add_up_to_the_wall_time(way):
    command = (PROGRAMS / "frames", "unmarked")
    test = only(run(*command, flags=[IDLE]) if way == "run" else measure(*command, IDLE))
    assert first_cause(test)["name"] == "host code" and first_cause(test)["sum"] > 0.99e9
    assert not {"estimated", "partial"} & first_cause(test).keys()
    parts = idle(test) + timer(test, "[busy]")["sum"] + test["measurements"]["Overhead/time"]["sum"]
    assert parts == pytest.approx(wall(test)["sum"], abs=20_000)


def test_a_program_that_allocates_between_launches_has_that_cause_first():
    churn = looping("clReleaseMemObject(clCreateBuffer(device.context, 0, 1 << 27, NULL, NULL));")
    test = only(run(churn, flags=["--instruments=idle_causes,opencl_calls"]))
    in_calls = sum(test["measurements"]["OpenCLCalls/" + name]["sum"] for name in ("clCreateBuffer", "clReleaseMemObject"))
    assert first_cause(test)["name"] == "allocating" and first_cause(test)["sum"] == pytest.approx(in_calls, rel=0.01)


def test_the_time_in_builds_is_building_and_the_trace_shows_them():
    flags = ["--instruments=idle_causes,opencl_calls", "--trace-file=trace.json"]
    test = only(run(PROGRAMS / "count", flags=flags, env=POCL))
    assert causes(test)["building"]["sum"] == test["measurements"]["OpenCLCalls/[building]"]["sum"] > 0
    assert [each["name"] for each in slices("build")] == ["clCreateProgramWithSource", "clBuildProgram"]


def test_a_program_that_builds_between_launches_has_that_cause_first():
    text = """
        #include "plain_opencl.h"
        int main(void) {
            const struct Device device = open_device();
            const char* source = "kernel void nothing() {}";
            for (int round = 0; round < 12; ++round) {
                cl_program program = clCreateProgramWithSource(device.context, 1, &source, NULL, NULL);
                check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
                check(clEnqueueTask(device.queue, clCreateKernel(program, "nothing", NULL), 0, NULL, NULL));
                check(clFinish(device.queue));
            }
        }"""
    builds = program("builds", "-lOpenCL", text=text)
    call(builds, env=POCL)  # PoCL generates a kernel's code at its first launch, and keeps it.
    assert first_cause(only(run(builds, flags=[IDLE], env=POCL)))["name"] == "building"


def test_slow_launches_are_launching_however_many_there_are():
    test = only(run(looping("", 80_000, "k_1000"), flags=[IDLE], env={"TEST_LAUNCH_NS": "10000"}))
    assert first_cause(test)["name"] == "launching" and not any("too late" in note for note in test.get("notes", ()))


def test_the_causes_cover_only_the_measured_window():
    test = only(run(looping("usleep(50000);", 16), flags=[IDLE, "--skip=0.2", "--duration=0.3"]))
    assert first_cause(test)["name"] == "host code" and causes(test)["building"]["sum"] == 0
    assert 280e6 < idle(test) <= wall(test)["sum"] == 300e6


def test_sampled_launches_are_not_idle_time_and_make_the_causes_estimates():
    test = only(run(looping("", 200), flags=[IDLE, "--sample=50"]))
    assert all(cause["estimated"] for cause in causes(test).values())
    assert idle(test) <= wall(test)["sum"] - 0.99 * 200 * 2e6


def test_a_wait_that_never_returns_is_not_host_code():
    hangs = looping("cl_event gate = clCreateUserEvent(device.context, NULL); ualarm(400000, 0); clWaitForEvents(1, &gate);")
    test = only(run(hangs, flags=[IDLE], code=-signal.SIGALRM))
    assert causes(test)["host code"]["partial"] and idle(test) < wall(test)["sum"] - 300e6


def test_each_process_has_its_own_causes_and_their_sum_has_none():
    total, *processes = run("sh", "-c", '"$0" & "$0"; wait', looping("usleep(20000);"), flags=[IDLE]).values()
    assert "each has its own" in total["unmeasured"]["Idle/[causes]"]["reason"]
    assert [causes(process)["host code"]["sum"] > 99e6 for process in processes] == [True, True]


def test_a_case_has_a_sample_of_each_cause_an_iteration():
    for test in measure(PROGRAMS / "launches", "--case=ten", IDLE, *TEN, env={"TEST_LAUNCH_NS": "100000"}).values():
        assert {cause["count"] for cause in causes(test).values()} == {10}
        assert causes(test)["launching"]["median"] > 500_000 and causes(test)["allocating"]["sum"] == 0


def test_the_table_has_the_causes_under_the_idle_time_only_if_asked():
    sleeper = looping("usleep(20000);")
    lines = call(TOOL, "run", IDLE, "--", sleeper).stderr.splitlines()
    total, first = lines[next(i for i, line in enumerate(lines) if "device idle" in line) :][:2]
    assert "%" in total and "%" in first and first.lstrip().startswith("host code")
    assert "host code" not in call(TOOL, "run", "--trace-file=trace.json", "--", sleeper).stderr


def test_the_trace_has_waits_and_allocations_on_their_thread():
    churn = looping("clReleaseMemObject(clCreateBuffer(device.context, 0, 4096 + round, NULL, NULL)); clFlush(device.queue);", 3)
    run(churn, flags=["--instruments=wall_clock", "--trace-file=trace.json"])
    calls = sorted(slices("enqueue", "wait", "memory", "build", "call"), key=lambda each: each["ts"])
    assert len({each["tid"] for each in calls}) == 1
    assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-6 for a, b in zip(calls, calls[1:]))
    assert [each["name"] for each in calls[-15:]] == ["enqueue real_2000000", "clFinish", "clCreateBuffer", "clReleaseMemObject", "clFlush"] * 3
    made, released = slices("memory")[::2], slices("memory")[1::2]
    assert [each["args"]["bytes"] for each in made] == [4096, 4097, 4098]
    assert [each["args"] for each in made] == [each["args"] for each in released]
    assert [each["args"] for each in slices("wait")] == [{"queue": 0}] * 3


@BOTH_WAYS
def test_transfers_in_the_trace_have_their_bytes_and_say_whether_they_blocked(way):
    command = (PROGRAMS / "frames", "yuv420")
    run(*command, flags=["--trace-file=trace.json"]) if way == "run" else measure(*command, "--trace-file=trace.json")
    assert [each["args"]["bytes"] for each in slices("transfer")] == [64, 16, 16] * 60
    assert {each["name"] for each in slices("enqueue") if each.get("args") == {"blocking": True}} == {"enqueue [read]"}
