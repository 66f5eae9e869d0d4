"""`clgauge run` on the test driver."""

import json
import signal
from pathlib import Path

import pytest
from support import *

HABITS = PROGRAMS / "habits"


@pytest.mark.parametrize(
    "habit", ["finish", "never_sync", "poll", "quick_exit", "other_queue", "dlopen", "late_release", "blocked"]
)
def test_every_habit_gets_its_five_launches(habit):
    test = run(HABITS, habit)["habits"]
    assert timer(test, "k_1000 GWS[1] LWS[1]")["raw"] == [1000] * 5
    assert timer(test, "k_1000")["commands"] == {"first": 1000, "median": 1000, "p99": 1000, "max": 1000}
    assert test["status"] == "passed" and load()["complete"]
    assert timer(test, "[kernels]").get("partial", False) == (habit == "blocked")


def test_a_crash_is_reported_and_passed_on():
    test = only(run(HABITS, "crash", code=-signal.SIGSEGV))
    assert (test["status"], timer(test, "k_1000")["sum"]) == ("crashed", 5000)


def test_forked_and_killed_children_count_once_behind_their_sum():
    tests = run(HABITS, "fork")
    assert [(name, timer(test, "k_1000")["calls"]) for name, test in tests.items()] == [
        ("[all processes]", 10),
        ("habits", 5),
        ("habits#2", 2),
        ("habits#3", 3),
    ]
    assert timer(tests["[all processes]"], "[kernels]")["sum"] == 10_000


def test_a_process_that_calls_exec_is_two_tests():
    assert [timer(test, "k_1000")["calls"] for test in run(HABITS, "exec").values()] == [10, 5, 5]


def test_it_works_behind_a_script_that_changes_folder():
    Path("go.sh").write_text(f"cd /; '{HABITS}' finish; exit 7\n")
    test = run("sh", "go.sh", code=7)["habits"]
    assert (test["status"], timer(test, "k_1000")["sum"]) == ("failed", 5000)


def test_a_program_that_links_clgauge_is_counted_once_by_each():
    outer = only(
        run(PROGRAMS / "cases", "--case=Device/launch", "--instruments=opencl_timer", *TEN, "--json-file=inner.json")
    )
    assert timer(only(load("inner.json")["tests"]), "stage/k_1000")["raw"] == [1000] * 10
    assert timer(outer, "stage/k_1000")["calls"] == 12  # with the warm-up


def test_streams_pass_through_and_the_table_goes_to_stderr():
    done = call(TOOL, "run", "--", "sh", "-c", f"cat; '{HABITS}' finish", input="from stdin")
    assert done.stdout == "from stdin"
    assert all(
        label in done.stderr for label in ("k_1000", "device busy", "building programs", "waiting", "mapped", "p99")
    )


def test_the_parts_of_the_wall_time_add_up():
    test = only(run(HABITS, "many"))
    parts = [each["sum"] for each in test["measurements"].values() if each.get("subject") == "phase"]
    assert len(parts) == 5 and sum(parts) == wall(test)["sum"]
    assert timer(test, "k_1000")["sum"] == timer(test, "[busy]")["sum"] == 100_000_000


@pytest.mark.parametrize("command", [("sleep", "0.05"), (HABITS, "idle")])
def test_a_program_that_launched_nothing_gets_its_wall_time_and_a_hint(command):
    test = only(run(*command))
    assert wall(test)["sum"] > (50_000_000 if command[0] == "sleep" else 0)
    assert "OPENCV_OPENCL_DEVICE" in test["notes"][0]


def test_every_instrument_works():
    keys = only(run(HABITS, "finish", flags=["--instruments=all", "--csv-file=out.csv"]))["measurements"].keys()
    assert {"CPU clock/CPU time", "OpenCLMemoryUsage/peak", "OpenCLTimestamps/[end]k_1000 GWS[1] LWS[1] #4"} <= keys
    assert len(rows()) == len(keys)


def test_sampled_totals_are_marked():
    total = timer(only(run(HABITS, "many", flags=["--sample=50"])), "k_1000")
    assert (total["calls"], total["sum"], total["estimated"], total["margin"]) == (100_000, 100_000_000, True, 0)


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGUSR1, signal.SIGRTMIN])
def test_a_signal_reaches_the_program(sent):
    process = start(TOOL, "run", "--", "sh", "-c", f"trap 'exit 42' {int(sent)}; echo up; while :; do sleep 0.01; done")
    process.stdout.readline()
    process.send_signal(sent)
    assert process.wait() == 42


def test_a_service_is_reported_while_it_runs():
    process = start(
        TOOL, "run", "--report-every=0.1", "--log-format=none", "--json-file=out.json", "--", HABITS, "serve"
    )
    measured = lambda: only(load()["tests"])["measurements"].get("OpenCLTimer/k_1000", {"sum": 0})["sum"]
    eventually(lambda: Path("out.json").exists() and measured() > 0)
    earlier = measured()
    eventually(lambda: measured() > earlier)
    assert not load()["complete"]
    process.terminate()
    assert process.wait() == -signal.SIGTERM


def test_a_window_is_reported_once_and_the_service_goes_on():
    process = start(TOOL, "run", "--skip=1", "--duration=0.5", "--json-file=out.json", "--", HABITS, "serve")
    eventually(Path("out.json").exists)
    test = only(load()["tests"])
    assert process.poll() is None and load()["complete"]
    assert wall(test)["sum"] == 500_000_000 and "OpenCLCalls/clCreateContext" not in test["measurements"]
    assert 0 < timer(test, "k_1000")["calls"] < 500 and not timer(test, "k_1000").get("partial")
    process.terminate()
    assert process.communicate()[1].count("wall clock") == 1


def test_a_program_that_ends_before_the_window_has_no_numbers():
    test = only(run(HABITS, "finish", flags=["--skip=60"]))
    assert (test["status"], test["measurements"]) == ("skipped", {})


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["run"], "no program to run"),
        (["run", "--", "./missing"], "cannot start './missing'"),
        (["run", "--samples=2", "--", "touch", "ran"], "Did you mean '--sample'?"),
        (["run", "--json-file=no/x.json", "--", "touch", "ran"], "Create its folder"),
        (["runn"], "Did you mean 'run'?"),
    ],
)
def test_bad_usage_starts_nothing(arguments, message):
    assert message in call(TOOL, *arguments, code=2).stderr and not Path("ran").exists()


def test_an_earlier_runs_file_does_not_outlive_a_killed_tool():
    run(HABITS, "finish")
    process = start(TOOL, "run", "--json-file=out.json", "--", HABITS, "serve")
    eventually(lambda: not load()["complete"])
    (program,) = children_of(process)
    process.kill()
    eventually(lambda: not is_running(program))


def test_devices_are_listed():
    assert [device["name"] for device in json.loads(call(TOOL, "devices", "--log-format=json").stdout)["devices"]] == [
        "Test Device",
        "Test Device",
        "Stubborn Device",
    ]


def test_the_tool_and_its_library_need_no_loader():
    for binary in (TOOL, *BUILD.glob("lib*/**/libclgauge_preload.so")):
        assert "libOpenCL" not in call("ldd", binary).stdout
