"""`clgauge advise` on PoCL. How near its savings come is for `./dev bench advice` to show."""

import os
import signal
import subprocess

import pytest
from support import *

WASTEFUL = PROGRAMS / "wasteful"
TWINS = PROGRAMS / "twins"
UPLOADS = 40
SAME = f"{WASTEFUL} same"


def advise(*command, flags=(), env={}, **options):
    options = options if "input" in options else {"stdin": subprocess.DEVNULL, **options}
    done = call(TOOL, "advise", "--json-file=out.json", *flags, "--", *command, env={**POCL, **env}, **options)
    return only(load()["tests"]), done


def rules(test):
    return {advice["rule"]: advice for advice in test["advice"]}


def runs():
    return Path("runs.txt").read_text().splitlines()


def notes(test):
    return " ".join(test["notes"] + test["infos"])


def line_of(mark):
    lines = (ROOT / "tests" / "programs" / "twins.cpp").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))


@pytest.mark.parametrize(
    "rule, repeats, count, mark",
    [
        ("repeated_upload", 30, 30, "uploads"),
        ("round_trip", 30, 31, "uploads"),
        ("small_transfers", 10, 11 * 255, "uploads"),
        ("repeated_build", 6, 7, "repeated_build"),
    ],
)
def test_a_twins_waste_comes_first_at_its_line_and_is_gone_once_mended(rule, repeats, count, mark):
    test, wasteful = advise(TWINS, rule, "wasteful", repeats, flags=["--runs=3"])
    first = test["advice"][0]
    assert (first["rule"], first["count"], first["basis"]) == (rule, count, "estimated")
    assert {"line": line_of(mark), "calls": count}.items() <= next(s for s in first["sites"] if s["line"] == line_of(mark)).items()
    assert f"twins.cpp:{line_of(mark)}" in wasteful.stderr and 0 < first["share"] <= 1
    test, mended = advise(TWINS, rule, "mended", repeats, flags=["--runs=2"])
    assert rule not in rules(test) and mended.stdout.split()[1] == wasteful.stdout.split()[1]


@pytest.mark.parametrize(
    "program, found",
    [
        ("same", {"repeated_upload": UPLOADS - 1}),
        ("image", {"repeated_upload": UPLOADS - 1}),
        ("every_other", {"repeated_upload": UPLOADS // 2}),
        ("back", {"round_trip": UPLOADS}),
        ("moved", {"round_trip": UPLOADS}),
        ("same_content", {"repeated_upload": UPLOADS - 1}),
        ("moved_changed", {}),
        ("content_changes", {}),
        ("host_changes", {}),
        ("device_changes", {}),
        ("back_changed", {}),
        ("restored", {}),
    ],
)
def test_only_bytes_that_changed_on_neither_side_are_called_repeated(program, found):
    test, done = advise(WASTEFUL, program, flags=["--runs=2"])
    assert "to hash its transfers" in done.stderr and "could not be hashed" not in notes(test)
    assert {rule: each["count"] for rule, each in rules(test).items() if rule in ("repeated_upload", "round_trip")} == found


@pytest.mark.parametrize(
    "program, reused", [("churn", 7), ("finished_queues", 7), ("views", 0), ("callbacks", 0), ("two_queues", 0)]
)
def test_the_pool_uses_a_buffer_again_only_where_that_is_safe(program, reused):
    test, done = advise(WASTEFUL, program, flags=["--runs=7", "--timeout=120"])
    assert "with a pool of buffers" in done.stderr and "So that saving is estimated" not in notes(test)
    assert max(map(int, runs())) == reused and runs()[-1] == "0"
    assert ("could safely serve only 0" in notes(test)) == (reused == 0)
    assert done.stdout == "done\n"


def test_a_buffer_from_the_pool_has_the_content_that_it_was_made_with():
    test, done = advise(WASTEFUL, "content", flags=["--runs=7"])
    assert done.stderr.count("with a pool of buffers") == 2 and len(runs()) == 7
    assert "could safely serve" not in notes(test)


def test_a_program_that_counts_on_zeros_gets_a_note_and_a_plain_run_last():
    test, done = advise(WASTEFUL, "zeros")
    assert "with a pool of buffers, exited with code 99: OpenCL error 1" in notes(test)
    assert [line for line in done.stderr.splitlines() if line.startswith("clgauge: run")][-1].endswith("as it is")
    assert all(advice.get("basis") != "measured" for advice in test["advice"])


@pytest.mark.parametrize("program", ["header", "options"])
def test_the_cache_serves_only_the_same_code_and_options(program):
    test, _ = advise(WASTEFUL, program, flags=["--runs=6"])
    assert runs() == ["0", "0", "6", "0", "6", "0"]
    first = test["advice"][0]
    assert (first["rule"], first["count"]) == ("repeated_build", 6)
    assert ("margin" in first) == (first["basis"] == "measured") == ("too noisy" not in notes(test))


def test_contexts_that_are_made_again_are_one_advice_with_their_builds():
    test, done = advise(WASTEFUL, "contexts", flags=["--runs=1"])
    (advice,) = [each for each in test["advice"] if each["rule"] == "repeated_build"]
    assert advice["count"] == 8 and "its programs, which are now built again" in advice["message"]


def test_a_build_in_another_context_is_no_repeat():
    test, _ = advise(WASTEFUL, "each_context", flags=["--runs=1"])
    assert "repeated_build" not in rules(test)


def test_one_run_estimates_and_its_outputs_all_hold_the_advice():
    files = ["--runs=1", "--trace-file=trace.json", "--html-file=out.html", "--instruments=wall_clock_ms", "--sample=8"]
    test, done = advise(TWINS, "small_transfers", "wasteful", 10, flags=files)
    assert "clgauge: run" not in done.stderr and "ran only once: --runs=1" in notes(test)
    assert "--sample has no effect" in done.stderr and "estimated" not in timer(test, "[kernels]")
    message = test["advice"][0]["message"]
    assert message.startswith("255 small transfers are made in each repeat (1.000 KiB on average)")
    assert message in " ".join(done.stderr.split()) and message in Path("out.html").read_text()
    stored = call(TOOL, "report", "out.json", "--json-file=again.json", "--log-format=pretty").stdout
    assert message in " ".join(stored.split()) and only(load("again.json")["tests"]) == test
    loop = test["loop"]
    assert 0 < sum(loop["idle_ns"].values()) <= loop["period_ns"] - loop["busy_ns"]
    sites = {(each["name"], each.get("args", {}).get("site", "")) for each in load("trace.json")["traceEvents"]}
    for name, mark in (("enqueue [write]", "uploads"), ("clCreateBuffer", "buffer_churn"), ("clBuildProgram", "repeated_build")):
        (site,) = [site for each, site in sites if each == name]
        assert f"twins.cpp:{line_of(mark)} in " in site
    assert "kernel void" not in "".join(Path(name).read_text() for name in ("out.json", "out.html", "trace.json"))


def test_finding_nothing_is_a_result():
    test, done = advise(PROGRAMS / "habits", "finish", env=ICD, flags=["--skip=0", "--runs=1"])
    assert test["advice"] == [] and "No rule found a change" in done.stderr


def test_a_long_run_is_counted_from_its_kept_stretches():
    test, _ = advise(WASTEFUL, "many_waits", flags=["--runs=1"])
    wait = rules(test)["needless_wait"]
    assert wait["count"] == pytest.approx(70_000, rel=0.1) and "calls" not in wait["sites"][0]


@pytest.mark.parametrize(
    "script, flags, code, said",
    [
        (f"{SAME}; exit 3", [], 3, "ran only once: it failed"),
        (f"{SAME}; sleep 100", ["--timeout=8"], 1, "ran only once: it ran past the --timeout"),
        (f"{SAME}; sleep 100 & true", [], 0, "some of its processes are still running"),
        (f"[ -e runs.txt ] && echo error: locked >&2 && exit 5; {SAME}", [], 0, "run 2 exited with code 5: error: locked"),
        (f"[ -e runs.txt ] && sleep 100; {SAME}", ["--timeout=8"], 0, "run 2 was still running after 8.000 s"),
        (f"[ -e runs.txt ] && exec {WASTEFUL} back; {SAME}", [], 0, "run 2 enqueued 200 commands, where the first enqueued 120"),
    ],
    ids=["fails", "hangs", "survivor", "fails later", "hangs later", "differs"],
)
def test_a_program_that_cannot_be_run_again_gets_the_reason(script, flags, code, said):
    test, done = advise("sh", "-c", script.replace("100 &", "100 >/dev/null 2>&1 &"), flags=flags, code=code)
    assert said in notes(test) and said in done.stderr and "run 3" not in done.stderr
    assert "repeated_upload" not in rules(test) and "not checked for repeated bytes" in notes(test)


def test_input_from_a_pipe_reaches_the_first_run_whole_and_allows_no_other():
    text = "line\n" * 100_000
    test, done = advise("sh", "-c", f"cat > got.txt; {SAME}", input=text)
    assert Path("got.txt").read_text() == text and len(runs()) == 1
    assert "it read its input from a pipe" in notes(test)


def test_input_from_a_file_is_read_by_every_run():
    Path("input.txt").write_text("skipped\nsame\n")
    with open("input.txt", "rb", buffering=0) as file:
        file.seek(8)
        test, _ = advise("sh", "-c", f"read name; exec {WASTEFUL} $name", stdin=file, flags=["--runs=3"])
    assert len(runs()) == 3 and "repeated_upload" in rules(test)


def test_a_pipe_that_the_program_does_not_read_is_left_for_the_next_reader():
    done = call("sh", "-c", f"{TOOL} advise --runs=2 -- {SAME}; cat", env=POCL, input="kept\n")
    assert done.stdout == "done\nkept\n" and len(runs()) == 2


@pytest.mark.parametrize("in_run", [1, 2])
def test_an_interrupt_starts_no_more_runs_and_leaves_the_result(in_run):
    waits = "touch ready; while :; do sleep 0.05; done"
    script = f"trap 'exit 0' TERM; {SAME}; [ $(wc -l < runs.txt) = {in_run} ] && {{ {waits}; }}; true"
    with start(TOOL, "advise", "--json-file=out.json", "--", "sh", "-c", script, env={**os.environ, **POCL}) as tool:
        eventually(Path("ready").exists)
        tool.send_signal(signal.SIGTERM)
        tool.communicate(timeout=60)
    assert tool.returncode == (0 if in_run == 1 else -signal.SIGTERM) and len(runs()) == in_run
    assert ("it was told to end" if in_run == 1 else "run 2 was interrupted") in notes(only(load()["tests"]))


def test_each_process_gets_its_own_advice():
    script = f"{WASTEFUL} back; {SAME}"
    call(TOOL, "advise", "--runs=2", "--json-file=out.json", "--", "sh", "-c", script, env=POCL)
    whole, first, second = load()["tests"].values()
    assert "advice" not in whole and "round_trip" in rules(first) and "repeated_upload" in rules(second)


def test_the_help_says_that_the_program_runs_again():
    assert "several times" in call(TOOL, "advise", "--help").stdout
    assert "clgauge advise [flags]" in call(TOOL, "advise", code=2).stderr
