"""A binary of cases, as its user starts it."""

import json
import os
import pty
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import *

CASES = PROGRAMS / "cases"
FILES = ("--json-file=out.json", "--csv-file=out.csv")


@pytest.mark.parametrize("place", [[], ["--in-process"]])
def test_a_users_instrument_sees_each_iteration_and_neither_set_up_nor_warm_up(place):
    tests = measure(
        CASES, "--filter=Good", "--instruments=my_counter,Wall_Clock_Timer", "--iterations", "3", "--seed=9", "--warmup=2", *place
    )
    counted = tests["Good/count@size=2"]
    assert (counted["parameters"], counted["iterations"], counted["bytes"]) == ({"size": 2}, 3, 8)
    assert counted["measurements"]["Counter/calls"]["raw"] == [1, 1, 1]
    assert counted["measurements"]["Counter/number"]["raw"] == [303, 404, 505]
    assert counted["measurements"]["Counter/seed"]["raw"] == [9]
    assert counted["cold_ns"] > 0 and wall(counted)["count"] == 3
    assert tests["Good/once"]["measurements"]["Counter/number"]["raw"] == [1]
    assert [tests[f"Good/{name}"]["status"] for name in ("skips", "disabled", "known_bug")] == [
        "skipped",
        "disabled",
        "expected_failure",
    ]


def test_each_kind_of_failure_ends_its_case_alone():
    tests = measure(CASES, "--filter=Bad", "--timeout=2", "--csv-file=out.csv", code=1)
    expected = {
        "Bad/expects": ("failed", "wrong pixel"),
        "Bad/throws": ("failed", "boom"),
        "Bad/crashes": ("crashed", "SIGKILL"),
        "Bad/exits": ("crashed", "exited with code 0"),
        "Bad/hangs": ("timed_out", "--timeout of 2 s"),
        "Bad/twice": ("failed", "measures once"),
        "Bad/type@n=-1": ("failed", "cannot hold"),
        "Bad/fixed_bug": ("failed", "marked expected_failure"),
    }
    for name, (status, message) in expected.items():
        assert tests[name]["status"] == status and message in tests[name]["errors"][0]
    assert tests["Bad/survivor"]["status"] == "passed" and load()["complete"]
    assert {row["test"] for row in rows()} == set(tests)


def test_stop_on_error_leaves_an_incomplete_file():
    assert list(measure(CASES, "--filter=Bad", "--stop-on-error", code=1)) == ["Bad/expects"]
    assert not load()["complete"]


@pytest.mark.parametrize("how", ["ctrl-c", "kill -9"])
def test_an_interrupted_run_keeps_its_finished_cases_and_leaves_no_worker(how):
    process = start(
        CASES,
        "--filter=Good/count|hangs",
        *FILES,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.stdout.readline() != "hanging\n":
        assert process.poll() is None
    (worker,) = children_of(process)
    os.killpg(process.pid, signal.SIGINT) if how == "ctrl-c" else process.kill()
    assert process.wait() == (-signal.SIGINT if how == "ctrl-c" else -signal.SIGKILL)
    assert list(load()["tests"]) == ["Good/count@size=1", "Good/count@size=2"] and not load()["complete"]
    assert [row["run:complete"] for row in rows()] == ["false", "false"]
    eventually(lambda: not is_running(worker))


def test_files_parse_after_a_kill_at_any_moment():
    moments = random.Random(1)
    for _ in range(8):
        Path("out.csv").unlink(missing_ok=True)
        process = start(CASES, "--filter=Many", "--mode=nightly", "--log-format=none", *FILES)
        eventually(Path("out.csv").exists)
        time.sleep(moments.uniform(0, 0.2))
        process.kill()
        process.wait()
        assert len(load()["tests"]) - len(rows()) in (0, 1)


def test_odd_names_survive_and_formulas_stay_text():
    done = call(CASES, "--filter=Odd", *FILES)
    name = '=Odd/"a",\x01\n名前\ufffd@%3Dp=+cmd|x'
    assert load()["tests"][name]["parameters"] == {"=p": "+cmd|x"}
    assert (rows()[0]["test"], rows()[0]["param:=p"]) == ("'" + name, "'+cmd|x")
    assert "\\x01\\n名前" in done.stdout and "\x01" not in done.stdout


def test_results_carry_their_context():
    call(CASES, "--case=Device/launch", "--seed=5", *FILES, "--pretty-file=out.txt")
    context = load()["context"]
    assert (context["seed"], context["command"][1], context["host"]["name"]) == (
        5,
        "--case=Device/launch",
        os.uname().nodename,
    )
    assert [(device["name"], device["driver"]) for device in context["devices"]] == [("Test Device", "1.2.3")]
    assert (
        Path("out.csv")
        .read_text()
        .startswith("test,status,instrument,measurement,unit,count,sum,min,median,mean,p99,max,stddev,")
    )
    assert [rows()[0][f"run:{name}"] for name in ("device", "driver", "seed", "complete")] == [
        "Test Device",
        "1.2.3",
        "5",
        "true",
    ]
    assert "wall clock" in Path("out.txt").read_text()


def test_the_fields_of_format_1_are_all_still_written():
    def fields(value, path=""):
        members = value.items() if isinstance(value, dict) else []
        return {path}.union(*(fields(member, f"{path}.{name}") for name, member in members))

    sample = load(ROOT / "tests" / "data" / "format_1.json")
    call(CASES, *sample["context"]["command"][1:])
    assert fields(sample["tests"]) <= fields(load()["tests"]) and sample["context"].keys() <= load()["context"].keys()


@pytest.mark.parametrize("place", [[], ["--in-process"]])
def test_data_on_stdout_is_not_mixed_with_what_a_case_prints(place):
    done = call(CASES, "--case=Good/prints", *place, env={"CLGAUGE_LOG_FORMAT": "json", "CLGAUGE_ITERATIONS": "2"})
    assert only(json.loads(done.stdout)["tests"])["iterations"] == 2 and "chatter" in done.stderr


@pytest.mark.parametrize(
    "flag, message",
    [
        ("--instrument=x", "Did you mean '--instruments'?"),
        ("--instruments=opencl_time", "Did you mean 'opencl_timer'?"),
        ("--instruments=absent", "no such sensor"),
        ("--device=Stuborn", "Did you mean 'Stubborn Device'?"),
        ("--device=7", "the last is 2"),
        ("--device=test", "fits the devices 0, 1"),
        ("--csv-file=no/such.csv", "Create its folder"),
        ("--csv-file=./old.json", "two flags name the file"),
    ],
)
def test_bad_usage_exits_2_before_any_case_and_harms_no_file(flag, message):
    Path("old.json").write_text("precious")
    done = call(CASES, "--case=Good/prints", "--json-file=old.json", flag, code=2)
    assert message in done.stderr and done.stdout == ""
    assert [path.name for path in Path().iterdir()] == ["old.json"] and Path("old.json").read_text() == "precious"


def test_a_full_disk_is_an_error():
    assert "No space left" in call(CASES, "--case=Good/once", "--json-file=/dev/full", code=2).stderr


def test_without_a_platform_the_clocks_still_work():
    done = call(CASES, "--case=Good/once", "--instruments=all", *FILES, env=NO_PLATFORM)
    assert "'opencl_timer' is left out: there is no OpenCL platform" in done.stderr
    keys = {"Wall clock/Wall clock time", "CPU clock/CPU time", "Wall clock timestamps/[start]Wall clock time"}
    assert keys <= only(load()["tests"])["measurements"].keys()
    call(CASES, "--case=Good/once", "--instruments=opencl_timer", env=NO_PLATFORM, code=2)


@pytest.mark.parametrize("instruments", ["wall_clock", "wall_clock,opencl_timer"])
def test_a_forgotten_finish_is_waited_for_and_a_rejection_fails_its_case(instruments):
    tests = measure(CASES, "--filter=Device", f"--instruments={instruments}", code=1)
    assert wall(tests["Device/forgets_finish"])["min"] >= 5_000_000
    assert "of 'reject_1' with CL_INVALID_WORK_GROUP_SIZE" in tests["Device/rejected"]["errors"][0]
    assert [name for name, test in tests.items() if test["status"] != "passed"] == ["Device/rejected"]


def test_lists():
    assert (
        call(CASES, "--list-tests", "--filter=Good/(once|dis)").stdout == "2  Good/once\n5  Good/disabled  (disabled)\n"
    )
    assert "My_Counter" in call(CASES, "--list-instruments").stdout
    assert call(CASES, "--list-devices", "--device=stub").stdout.splitlines()[3].split()[-1] == "default"


def test_delay_rests_between_cases():
    first, second = measure(CASES, "--case=Good/count", "--delay=200ms", "--instruments=wall_clock_timestamps").values()
    stamp = lambda test, which: test["measurements"][f"Wall clock timestamps/[{which}]Wall clock time"]
    assert stamp(second, "start")["min"] - stamp(first, "end")["max"] >= 200_000_000
    assert "sum" not in stamp(first, "end")


def test_progress_and_colour_appear_only_on_a_terminal():
    assert "\x1b" not in "".join(map(str, (lambda done: (done.stdout, done.stderr))(call(CASES, "--case=Good/count"))))
    ours, theirs = pty.openpty()
    subprocess.run(
        [CASES, "--case=Good/count"],
        stdout=theirs,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm", "NO_COLOR": ""},
        check=True,
    )
    shown = b""
    while b"passed" not in shown:
        shown += os.read(ours, 65536)
    assert b"[2/2] Good/count@size=2" in shown and b"\x1b[32m2 passed" in shown
