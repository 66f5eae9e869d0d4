"""`clgauge run` on the test driver."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from support import *

HABITS = PROGRAMS / "habits"
STATIC = PROGRAMS / "static_program"
FINISH = f"'{HABITS}' finish"
BARE = f"env -i OCL_ICD_VENDORS='{ICD['OCL_ICD_VENDORS']}'"
EMPTY = 'rm -r "${TMPDIR:?}"/clgauge-* || exit 1;'
SIGNALS = (sys.executable, Path(__file__).parent / "scripts" / "signals.py")


def first(tests):
    return next(iter(tests.values()))


def launches_in(tests):
    """The count in the leading total, and whether that is partial."""
    total = timer(first(tests), "[kernels]")
    return total["calls"], total.get("partial", False)


@pytest.fixture
def own_tmpdir(monkeypatch):
    """The tool passes over a TMPDIR as long as a test's own folder."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TMPDIR", folder)
        yield


def state_of(process_id):
    return Path(f"/proc/{process_id}/stat").read_text().rsplit(")", 1)[1].split()[0]


def stop(process):
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)


@pytest.mark.parametrize(
    "habit", ["finish", "never_sync", "poll", "quick_exit", "other_queue", "dlopen", "late_release", "blocked"]
)
def test_every_habit_gets_its_five_launches(habit):
    test = run(HABITS, habit)["habits"]
    assert timer(test, "k_1000 GWS[1] LWS[1]")["raw"] == [1000] * 5
    assert timer(test, "k_1000")["commands"] == {"first": 1000, "median": 1000, "p99": 1000, "max": 1000}
    assert test["status"] == "passed" and load()["complete"]
    assert timer(test, "[kernels]").get("partial", False) == (habit == "blocked")


def test_a_kernel_has_the_facts_that_its_driver_tells_also_once_stored():
    test = run(HABITS, "finish")["habits"]
    assert timer(test, "k_1000")["resources"]["work_group_multiple"] == 16 and "resources" not in timer(test, "[kernels]")
    call(TOOL, "report", "out.json", "--json-file=again.json")
    assert timer(load("again.json")["tests"]["habits"], "k_1000")["resources"]["work_group_multiple"] == 16


def test_a_crash_is_reported_and_passed_on():
    test = only(run(HABITS, "crash", code=-signal.SIGSEGV, env={"ASAN_OPTIONS": "handle_segv=0"}))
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
    assert len(parts) == 6 and sum(parts) == wall(test)["sum"]
    assert timer(test, "k_1000")["sum"] == timer(test, "[busy]")["sum"] == 100_000_000


@pytest.mark.parametrize("command", [("sleep", "0.05"), (HABITS, "idle")])
def test_a_program_that_launched_nothing_gets_its_wall_time_and_a_note(command):
    test = only(run(*command))
    assert wall(test)["sum"] > (50_000_000 if command[0] == "sleep" else 0)
    assert "no kernel was launched" in test["notes"][0] and "OpenCV" not in test["notes"][0]


def test_every_instrument_works():
    keys = only(run(HABITS, "finish", flags=["--instruments=all", "--csv-file=out.csv"]))["measurements"]
    assert {"OpenCLMemoryUsage/peak", "OpenCLTimestamps/[end]k_1000 GWS[1] LWS[1] #4"} <= keys.keys()
    assert keys["CPU clock/CPU time"]["subject"] == "cpu_time"
    assert len(rows()) == len(keys)


def test_sampled_totals_are_marked():
    total = timer(only(run(HABITS, "many", flags=["--sample=50"])), "k_1000")
    assert (total["calls"], total["sum"], total["estimated"]) == (100_000, 100_000_000, True)
    assert total["margin"] >= 999_990  # a slow launch could hide in the driver's gaps of 10 ns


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


def test_an_earlier_runs_file_is_outdated_at_the_start():
    run(HABITS, "finish")
    process = start(TOOL, "run", "--json-file=out.json", "--", HABITS, "serve")
    eventually(lambda: not load()["complete"])
    process.terminate()
    process.wait()


def test_a_service_goes_on_when_the_tool_is_killed():
    script = f"echo up; read line; {BARE} ASAN_OPTIONS=detect_leaks=0 {FINISH} && echo done"  # it releases nothing
    process = start(TOOL, "run", "--", "sh", "-c", script, stdin=subprocess.PIPE)
    process.stdout.readline()
    process.kill()
    process.wait()
    assert process.communicate("go\n") == ("done\n", "")


@pytest.mark.parametrize("tool", ["ab", "tune"])
def test_the_program_of_a_killed_search_or_comparison_does_not_go_on(tool):
    program = ("sh", "-c", "echo $$ > id.part; mv id.part id; exec sleep 600")
    side = (TOOL, "run", "--", *program)
    process = start(TOOL, tool, *(("--", *side, "--vs", *side) if tool == "ab" else ("--set=x=1,2", "--", *program, "{x}")))
    eventually(Path("id").exists)
    process.kill()
    eventually(lambda: not is_running(int(Path("id").read_text())))


@pytest.mark.parametrize("hindrance", ["reporting", "stopped"])
def test_wall_times_end_with_their_processes_whatever_holds_the_tool_up(hindrance):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    os.write(writer, bytes(1 << 20))  # the pipe is now full, so a report hangs
    flags = ["--report-every=1ms"] if hindrance == "reporting" else []
    script = f"'{HABITS}' until_input_ends; '{HABITS}' quick_exit"
    began = time.monotonic_ns()
    command = [TOOL, "run", "--json-file=out.json", *flags, "--", "sh", "-c", script]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=writer)
    os.close(writer)
    process.stdout.readline()
    (program,) = children_of(process)
    if hindrance == "stopped":
        stop(process)
    process.stdin.close()
    eventually(lambda: not is_running(program))
    lived = time.monotonic_ns() - began
    time.sleep(1)
    process.send_signal(signal.SIGCONT)
    with open(reader, "rb") as log:
        log.read()
    assert process.wait() == 0
    walls = [wall(test)["sum"] for test in load()["tests"].values()]
    assert len(walls) == 3 and max(walls) < lived + 500_000_000 and walls[1] + walls[2] < walls[0] + 500_000_000


def test_processes_neither_wait_for_a_stopped_tool_nor_get_lost():
    script = f"echo up; read line; for i in $(seq 40); do {FINISH}; done; echo done"
    process = start(TOOL, "run", "--json-file=out.json", "--log-format=none", "--", "sh", "-c", script, stdin=subprocess.PIPE)
    process.stdout.readline()
    (program,) = children_of(process)
    stop(process)
    try:
        process.stdin.close()
        eventually(lambda: not is_running(program))
    finally:
        process.send_signal(signal.SIGCONT)
    assert process.wait() == 0 and launches_in(load()["tests"]) == (200, False)


@pytest.mark.parametrize(
    "before",
    [
        BARE,
        "LD_PRELOAD=",
        f"LD_PRELOAD='{PROGRAMS}/libshim.so'",
        EMPTY,
        f"{EMPTY} {BARE}",
        f"'{sys.executable}' -c 'import subprocess, sys; subprocess.run(sys.argv[1:], env={{}})' /usr/bin/{BARE}",
    ],
    ids=["env -i", "no preload", "own preload", "emptied folder", "both", "python"],
)
def test_a_child_is_followed_whatever_became_of_its_environment_and_our_folder(before, own_tmpdir):
    tests = run("sh", "-c", f"{FINISH}; {before} {FINISH}")
    assert launches_in(tests) == (10, False)


def test_a_tool_with_a_space_in_its_path_follows_children_after_its_folder_is_emptied(own_tmpdir):
    (library,) = BUILD.glob("lib*/**/libclgauge_preload.so")
    for file in (TOOL, library):
        (Path("a b") / file.relative_to(BUILD)).parent.mkdir(parents=True)
        shutil.copy(file, Path("a b") / file.relative_to(BUILD))
    command = ("a b/bin/clgauge", "run", "--json-file=out.json", "--log-format=none", "--", "sh", "-c", f"{EMPTY} {FINISH}")
    assert call(*command).stderr == ""
    assert launches_in(load()["tests"]) == (5, False)


@pytest.mark.parametrize(
    "function",
    "execl execle execlp execv execve execveat execvp execvpe fexecve posix_spawn posix_spawnp vfork system popen".split(),
)
def test_a_child_is_followed_however_it_is_started(function):
    assert launches_in(run(PROGRAMS / "starter", function, HABITS)) == (5, False)


def test_a_child_keeps_its_own_preload_and_gains_only_our_variables():
    done = call(TOOL, "run", "--", "env", "-i", "A=1", "LD_PRELOAD=libm.so.6", "ASAN_OPTIONS=x=1", "/usr/bin/env")
    seen = dict(line.split("=", 1) for line in done.stdout.splitlines())
    assert seen.keys() == {"A", "LD_PRELOAD", "ASAN_OPTIONS", "CLGAUGE_DETAIL_RUN"}
    assert seen["LD_PRELOAD"].endswith("preload.so:libm.so.6") and seen["ASAN_OPTIONS"].endswith(":x=1")


@pytest.mark.parametrize(
    "child, name, cause",
    [
        (f"'{STATIC}'", "static_program", "statically"),
        (f"PATH='{PROGRAMS}' /usr/bin/env static_program", "static_program", "statically"),
        ("./script", "script", "statically"),
        (f"'{TOOL}' run -- {FINISH}", "habits", "another 'clgauge run'"),
    ],
    ids=["static", "in PATH", "static interpreter", "other run"],
)
def test_a_child_that_cannot_be_followed_is_named_and_makes_the_totals_partial(child, name, cause):
    Path("script").write_text(f"#! {STATIC} -x\n")
    Path("script").chmod(0o755)
    tests = run("sh", "-c", f"{FINISH}; {child}")
    (note,) = first(tests)["notes"]
    assert launches_in(tests) == (5, True) and f"'{name}'" in note and cause in note


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give files and processes to another user")
@pytest.mark.parametrize("child", ["./setuid", "setpriv --reuid=65534 /bin/true"])
def test_a_child_of_another_user_is_named_and_is_not_troubled(child):
    shutil.copy("/bin/true", "setuid")
    os.chown("setuid", 65534, 65534)
    os.chmod("setuid", 0o4755)
    done = call(TOOL, "run", "--json-file=out.json", "--log-format=none", "--", "sh", "-c", f"{FINISH}; {child}")
    assert done.stderr == "" and launches_in(load()["tests"]) == (5, True)
    assert f"'{Path(child.split()[-1]).name}'" in first(load()["tests"])["notes"][0]


def test_a_static_program_is_named():
    (note,) = only(run(STATIC))["notes"]
    assert "'static_program' is linked statically" in note


@pytest.mark.parametrize("late, name", [("sleep 600", "sleep"), (f"'{HABITS}' serve", "habits")], ids=["idle", "at work"])
def test_a_descendant_that_outlives_the_program_is_named_and_not_waited_for(late, name):
    script = f"{FINISH}; (setsid {late} > /dev/null 2>&1 & echo $! > id); until grep -q {name} /proc/$(cat id)/comm; do :; done"
    tests = run("sh", "-c", script)
    survivor = int(Path("id").read_text())
    assert is_running(survivor)
    os.kill(survivor, signal.SIGKILL)
    assert launches_in(tests)[1] and f"'{name}' was still running" in " ".join(first(tests)["notes"])


@pytest.mark.parametrize(
    "others",
    [
        f"ldd '{HABITS}'; /sbin/ldconfig -p; ./missing; ./not_executable; true",
        "sleep 600 & kill $!",
        "(true &); (sh -c 'echo $$ > id' &); until test -s id && ! kill -0 $(cat id); do :; done",
    ],
    ids=["helpers and failed starts", "killed at the end", "orphans"],
)
def test_ordinary_children_leave_the_totals_whole(others):
    shutil.copyfile(STATIC, "not_executable")
    assert launches_in(run("sh", "-c", f"{FINISH}; {others}")) == (5, False)


def test_a_child_that_the_tool_was_started_with_is_not_the_programs():
    call("sh", "-c", f"sleep 600 > /dev/null 2>&1 & echo $! > id; exec '{TOOL}' run --json-file=out.json -- {FINISH}")
    os.kill(int(Path("id").read_text()), signal.SIGKILL)
    assert launches_in(load()["tests"]) == (5, False)


@pytest.mark.skipif(IS_SANITIZED, reason="the sanitizer reserves terabytes of address space")
@pytest.mark.parametrize("flags", [(), ("--frame-kernel=k_1000",)], ids=["ledger", "journal too"])
def test_the_program_keeps_its_room_under_a_limit_on_address_space(flags):
    limited = ("sh", "-c", 'ulimit -v 200000; exec "$@"', "sh")
    call(*limited, TOOL, "run", "--json-file=out.json", *flags, "--", HABITS, "allocate")
    test = only(load()["tests"])
    assert timer(test, "k_1000")["sum"] == 5000 and (not flags or test["measurements"]["Frame/latency"]["count"] == 5)


def signals_heard(process):
    """Ends the script. Signals of lower numbers that were passed on before this one come before it."""
    process.send_signal(signal.SIGRTMAX)
    rest = process.stdout.read()
    assert process.wait() == 0
    return [int(word) for word in rest.split()]


@pytest.mark.parametrize("habit", ["stays", "own_group"])
@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGINT, signal.SIGRTMIN])
def test_a_signal_arrives_once_whether_it_is_sent_to_the_group_or_to_the_tool(sent, habit):
    process = start(TOOL, "run", "--", *SIGNALS, habit, start_new_session=True)
    process.stdout.readline()
    for send in (os.killpg, os.kill, os.killpg, os.killpg, os.kill):
        send(process.pid, sent)
        assert int(process.stdout.readline()) == sent
        eventually(lambda: "ShdPnd:\t0000000000000000" in Path(f"/proc/{process.pid}/status").read_text())
        time.sleep(0.03)
    assert signals_heard(process) == []


def test_a_signal_that_the_tool_was_started_to_ignore_reaches_a_program_that_wants_it():
    process = start("nohup", TOOL, "run", "--", *SIGNALS)
    program = int(process.stdout.readline())
    assert int(Path(f"/proc/{program}/status").read_text().split("SigIgn:")[1].split()[0], 16) & 1
    process.send_signal(signal.SIGHUP)
    assert signals_heard(process) == [signal.SIGHUP]


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_the_tool_stops_and_goes_on_with_its_program(send):
    process = start(TOOL, "run", "--", *SIGNALS, preexec_fn=os.setpgrp)
    program = int(process.stdout.readline())
    send(process.pid, signal.SIGTSTP)
    assert os.WSTOPSIG(os.waitpid(process.pid, os.WUNTRACED)[1]) == signal.SIGTSTP and state_of(program) == "T"
    send(process.pid, signal.SIGCONT)
    assert signals_heard(process) == []


def test_the_tool_does_not_stop_if_its_program_does_not():
    process = start(TOOL, "run", "--", *SIGNALS, "ignore_stop", preexec_fn=os.setpgrp)
    process.stdout.readline()
    os.killpg(process.pid, signal.SIGTSTP)
    assert signals_heard(process) == [signal.SIGTSTP]


def test_the_program_reads_the_terminal_and_gets_ctrl_c_once():
    script = f"read line; echo $line > typed; exec '{SIGNALS[0]}' '{SIGNALS[1]}' > heard"
    tool, terminal = pty.fork()
    if tool == 0:
        os.execv(TOOL, [TOOL, "run", "--log-format=none", "--", "sh", "-c", script])
    lines = lambda: Path("heard").read_text().split() if Path("heard").exists() else []
    os.write(terminal, b"hello\n")
    eventually(lines)
    os.write(terminal, b"\x03")
    eventually(lambda: len(lines()) > 1)
    os.kill(tool, signal.SIGRTMAX)
    assert os.waitpid(tool, 0)[1] == 0
    os.close(terminal)
    assert (Path("typed").read_text(), lines()[1:]) == ("hello\n", ["2"])


def test_devices_are_listed():
    assert [device["name"] for device in json.loads(call(TOOL, "devices", "--log-format=json").stdout)["devices"]] == [
        "Test Device",
        "Test Device",
        "Stubborn Device",
    ]


def test_the_tool_and_its_library_need_no_loader():
    for binary in (TOOL, *BUILD.glob("lib*/**/libclgauge_preload.so")):
        assert "libOpenCL" not in call("ldd", binary).stdout
