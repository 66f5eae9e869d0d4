"""A Session in a program that ends as services do: by exit, by a signal, or as a daemon."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import HAS_ASAN, IS_SANITIZED, POCL, PROGRAMS, TOOL, call, eventually, load, only, timer

SERVICE = PROGRAMS / "service"
FILES = {"CLGAUGE_JSON_FILE": "out.json", "CLGAUGE_TRACE_FILE": "trace.json"}
TERM = int(signal.SIGTERM)
sees_our_sigaction = pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer's sigaction may come before ours")


@pytest.fixture(autouse=True)
def with_sanitizers_that_allow_a_fork(monkeypatch):
    # A forked child has none of the threads whose stacks kept memory within reach.
    for name, option in (("TSAN_OPTIONS", "die_after_fork=0:atexit_sleep_ms=0"), ("ASAN_OPTIONS", "detect_leaks=0")):
        monkeypatch.setenv(name, f"{os.environ.get(name, '')}:{option}")


def ending_of(steps, env, send):
    """Waits for the program and all its forks. A daemon may close every descriptor, so it is known by a variable."""
    mark = f"SERVICE_TEST={Path.cwd()}\0".encode()

    def processes():
        found = []
        for path in Path("/proc").glob("[0-9]*/environ"):
            try:
                found += [path] if mark in path.read_bytes() else []
            except OSError:
                pass
        return found

    def with_defaults():
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    with subprocess.Popen(
        [SERVICE, *steps.split()],
        env={**os.environ, **env, "SERVICE_TEST": str(Path.cwd())},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=with_defaults,
    ) as process:
        try:
            if send:
                assert process.stdout.readline() == "ready\n"
                time.sleep(0.05)  # Any moment will do, but one inside the next step is the hardest.
                process.send_signal(send)
            out, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    eventually(lambda: not processes() and not processes())  # One look may fall between a fork and its parent's end.
    return process.returncode, out, errors


def serve(steps, code=0, send=None, env={}):
    """Checks that the program ends and prints as it does with no Session, and returns its stderr."""
    if HAS_ASAN and re.search("fork|daemon|worker", steps):
        pytest.skip("before LLVM 18, AddressSanitizer's own locks stay held in a child if another thread had them")
    plain = ending_of(steps, {**env, "NO_SESSION": "1"}, send)
    measured = ending_of(steps, {**FILES, **env}, send)
    assert measured[:2] == plain[:2] and plain[0] == code, measured[2]
    return measured[2]


def assert_result(launches, status="passed", complete=True):
    test = only(load()["tests"])
    assert (test["status"], load()["complete"], load("trace.json")["otherData"]["complete"]) == (status, complete, complete)
    assert (timer(test, "[kernels]")["calls"], timer(test, "[kernels]")["sum"]) == (launches, 1000 * launches)
    assert test["measurements"]["Region/step"]["calls"] == launches
    assert sum(event["name"] == "k_1000" and event["ph"] == "X" for event in kernels_in_trace()) == launches
    assert not list(Path().glob(".clgauge*"))
    return test


def kernels_in_trace():
    return [event for event in load("trace.json")["traceEvents"] if event.get("cat") == "kernel"]


@pytest.mark.parametrize("session", ["local", "global", "static", "leaked"])
@pytest.mark.parametrize("end", ["exit", "exit_in_thread", "quick_exit"])
def test_an_exit_leaves_one_whole_result(session, end):
    errors = serve(f"{session} enqueue:7 buffer {end}:0")
    assert_result(7)
    assert errors.count("wall clock") == 1


@pytest.mark.parametrize("steps", ["local work:7 exit:3", "static work:7 return:3", "leaked work:7 return:3"])
def test_an_exit_code_is_kept_and_stated(steps):
    serve(steps, code=3)
    assert assert_result(7, "failed")["errors"] == ["'service' exited with code 3"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_leaves_the_result_and_kills_before_the_program_goes_on(number):
    serve("local work:7 buffer ready sleep:50000", code=-number, send=number)
    assert f"'service' was killed by {number.name}" in assert_result(7, "crashed", False)["errors"][0]


@pytest.mark.parametrize("steps", [f"kill:{TERM} ready", f"kill_in_thread:{TERM}", f"hold_stdout kill:{TERM}"])
def test_a_signal_wins_the_race_to_the_end(steps):
    serve(f"local work:7 {steps}", code=-TERM)
    assert only(load()["tests"])["measurements"]["Region/step"]["calls"] == 7


@pytest.mark.parametrize("steps", ["work:-1", "regions:-1", "allocate", "launching_thread busy_thread sleep:50000"])
def test_a_signal_may_come_anywhere(steps):
    serve(f"local work:7 ready {steps}", code=-TERM, send=TERM, env={"CLGAUGE_TRACE_LIMIT": "1MB"})
    test = only(load()["tests"])
    assert test["status"] == "crashed" and timer(test, "[kernels]")["calls"] >= 7
    assert kernels_in_trace()


@pytest.mark.skipif(IS_SANITIZED, reason="ThreadSanitizer reports the program's exit in a handler")
@pytest.mark.parametrize("steps", ["sleep:50000", "work:-1", "regions:-1"])
def test_the_programs_handler_may_exit(steps):
    serve(f"local exit_on_signal work:7 ready {steps}", code=5, send=TERM, env={"CLGAUGE_TRACE_LIMIT": "1MB"})
    assert only(load()["tests"])["measurements"]["Region/step"]["calls"] >= 7


def test_other_threads_may_go_on_during_an_exit():
    serve("local work:7 busy_thread sleep:20 exit:0", env={"CLGAUGE_TRACE_LIMIT": "1MB"})
    assert load()["complete"] and timer(only(load()["tests"]), "[kernels]")["sum"] == 7000


@pytest.mark.parametrize("order", ["local {}", "{} local"])
@pytest.mark.parametrize(
    "set_up, then", [("ignore", "sleep:150"), ("block", "sleep:150 sigwait"), ("chain", "await_handler")]
)
def test_a_signal_that_the_program_has_taken_on_stays_its_own(order, set_up, then):
    serve(f"{order.format(set_up)} work:3 ready {then} work:4", send=TERM)
    assert_result(7)


@pytest.mark.parametrize(
    "steps", ["chain restore", *(pytest.param(steps, marks=sees_our_sigaction) for steps in ("reraise", "reset"))]
)
def test_a_default_that_the_program_puts_back_still_leaves_the_result(steps):
    serve(f"local {steps} work:7 kill:{TERM}", code=-TERM)
    assert_result(7, "crashed", False)


def test_children_get_the_signals_that_they_would_have_had():
    serve("local killed_worker show_signals")
    serve("ignore local killed_worker show_signals")


def test_a_stream_that_nobody_reads_does_not_keep_a_signal_from_killing():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    serve("local ready work:-1", code=-TERM, send=TERM, env={"CLGAUGE_TRACE_FILE": "pipe"})
    os.close(reader)


DAEMONS = ["daemon", "fork_exit detach fork_exit close_all", "fork__exit detach fork__exit close_all", "fork_exit"]


@pytest.mark.parametrize("start", DAEMONS)
@pytest.mark.parametrize("end", ["return:0", "exit:0", f"kill:{TERM}"])
def test_the_files_hold_the_work_of_a_daemon(start, end):
    serve(f"local {start} work:7 {end}")
    assert_result(7, *(("crashed", False) if "kill" in end else ()))


@pytest.mark.parametrize(
    "steps",
    [
        "fork_until_ready detach work:3 tell_parent work:4",
        "regions:2 fork_exit detach work:7",
        "daemon work:3 worker:50 work:4",
        "daemon worker:50 work:7",
        "worker:50 work:7",
        "work:7 finish worker:50",
        "work:7 late_worker:50",
        "daemon work:7 late_worker:50",
    ],
)
def test_the_files_go_to_the_main_process_and_not_to_a_worker(steps):
    serve(f"local {steps}")
    assert_result(7)


def test_a_daemon_is_listed_once_in_a_folder_and_may_have_only_regions():
    serve("local fork_exit detach regions:7", env={"CLGAUGE_RESULTS_DIR": "results"})
    (path,) = Path("results").iterdir()
    assert only(load(path)["tests"])["measurements"]["Region/step"]["calls"] == 7


def test_a_real_driver_works_in_a_daemon():
    serve(f"local daemon work:7 kill:{TERM}", env=POCL)
    kernels = timer(only(load()["tests"]), "[kernels]")
    assert kernels["calls"] == len(kernels_in_trace()) == 7 and kernels["sum"] > 0


@pytest.mark.parametrize("steps", ["work:7", "fork_until_ready detach tell_parent await_parent work:7", "fork_exit await_parent"])
def test_an_end_that_cannot_be_heard_leaves_no_file_that_passes_for_whole(steps):
    serve("local work:7")
    serve(f"local {steps} _exit:0")
    assert not load()["complete"] and not load("trace.json")["otherData"]["complete"]


def test_under_clgauge_run_an_exit_is_listed_once():
    done = call(TOOL, "run", "--", SERVICE, "local", "work:7", "exit:3", env={"CLGAUGE_RESULTS_DIR": "shared"}, code=3)
    assert done.stderr.count("wall clock") == 1 and len(list(Path("shared").iterdir())) == 1


def test_the_files_of_a_program_that_closes_our_descriptors_stay_apart_from_ours():
    serve("local work:2 sleep:250 work:1 sleep:150 take_files work:2 sleep:150 work:2 finish check_files")
    assert_result(7)
    assert Path("own.txt").read_bytes() == b""


def test_the_table_stays_out_of_a_file_that_has_got_the_number_of_stderr():
    serve("local fork_exit detach close_all take_standard_numbers work:7")
    assert_result(7)
    assert Path("own.txt").read_bytes() == b""


def test_a_stream_is_opened_again():
    errors = serve("local take_files work:7 finish check_files", env={"CLGAUGE_CSV_FILE": "/dev/stderr"})
    assert "OpenCLTimer,[kernels]" in errors and Path("own.txt").read_bytes() == b""


@pytest.mark.skipif(IS_SANITIZED, reason="the stand-in for the counters is not built")
def test_counters_that_the_program_has_closed_are_unmeasured():
    env = {"LD_PRELOAD": str(PROGRAMS / "libcounters_shim.so"), "TEST_PMU": "whole", "CLGAUGE_INSTRUMENTS": "pmu"}
    serve("local take_eventfds finish check_files", env=env)
    assert "could not be read" in only(load()["tests"])["unmeasured"]["PMU/cycles"]["reason"]
