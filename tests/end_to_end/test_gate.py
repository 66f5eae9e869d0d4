"""Exit 0 from ab and compare means that nothing got slower."""

import json
import shutil
from pathlib import Path

import pytest
from gates import *
from support import *

HABITS = PROGRAMS / "habits"
TIMER = "--instruments=opencl_timer"


def under_run(*command):
    return (TOOL, "run", "--", *command)


def rewrite(folder, change):
    for path in Path(folder).iterdir():
        results = load(path)
        change(results)
        path.write_text(json.dumps(results))


def last_line(*command):
    return call(TOOL, *command, code=4).stdout.splitlines()[-1]


@pytest.mark.parametrize("case", ["Rare/kernel", "Rare/long_calls"])
def test_a_kernel_whose_every_third_call_is_twenty_times_slower_is_slower(case):
    flags = (TIMER, "--pairs=6", "--json-file=c.json")
    compared = only(against("third", *flags, side=(VERSIONS, f"--case={case}"), code=3)["cases"])
    (key,) = compared["keys"]
    assert (key["statistic"], key["old"], key["ratio"]) == ("mean", 1000, pytest.approx(22 / 3, rel=0.12))
    assert "kernel 'k_1000'" in compared["changes"][0]
    table = call(TOOL, "report", "c.json").stdout
    assert "slower in the mean" in table and "can differ from new ÷ old" in table


def test_a_slow_call_that_no_short_process_would_meet_is_found():
    compared = against("seldom", TIMER, "--pairs=6", side=(VERSIONS, "--case=Rare/seldom"), code=3)["cases"]
    assert only(compared)["keys"][0]["statistic"] == "mean"


def test_one_mishap_of_the_old_side_does_not_leave_a_case_unjudged():
    script = f'test -e once || export NEW=crash; touch once; {VERSIONS} --case=Gate/pipeline'
    new = ("env", "NEW=slower", VERSIONS, "--case=Gate/pipeline")
    assert only(judged("ab", TIMER, "--pairs=6", "--", "sh", "-c", script, "--vs", *new, code=3)["cases"])["old_runs"] == 6
    comparison = judged("ab", TIMER, "--pairs=6", "--", "env", "NEW=crash", *GATE, "--vs", *GATE)
    assert [(alone["name"], alone["status"]) for alone in comparison["unmatched"]] == [("Gate/pipeline", "failed_before")]


def test_a_program_that_starts_its_worker_three_times_is_slower():
    old, new = (under_run("sh", "-c", f"{HABITS} finish; " * times + "true") for times in (1, 3))
    totals = judged("ab", TIMER, "--pairs=6", "--", *old, "--vs", *new, code=3)["cases"]["[all processes]"]
    assert [(key["label"], key["ratio"]) for key in totals["keys"]] == [("kernels", pytest.approx(3))]
    for _ in range(4):
        call(*old, env={"CLGAUGE_RESULTS_DIR": "old", "CLGAUGE_INSTRUMENTS": "opencl_timer"})
        call(*new, env={"CLGAUGE_RESULTS_DIR": "new", "CLGAUGE_INSTRUMENTS": "opencl_timer"})
    assert judged("compare", "old", "new", code=3)["cases"]["[all processes]"]["verdict"] == "slower"
    assert judged("compare", "new", "old")["cases"]["[all processes]"]["verdict"] == "faster"


def test_time_that_a_script_spends_around_its_worker_counts():
    for side, rest in (("old", "true"), ("new", "sleep 0.4; true")):
        for _ in range(4):
            call(*under_run("sh", "-c", f"{HABITS} finish; {rest}"), env={"CLGAUGE_RESULTS_DIR": side})
    keys = {key["label"]: key for key in only(judged("compare", "old", "new", code=None)["cases"])["keys"]}
    assert keys["wall clock"]["new"] >= keys["its OpenCL process"]["new"] + 4e8
    rewrite("old", lambda results: only(results["tests"]).pop("program"))
    keys = only(judged("compare", "old", "new", code=None)["cases"])["keys"]
    assert [key["label"] for key in keys] == ["its OpenCL process", "kernels"]


def test_programs_of_different_names_are_compared():
    shutil.copy(HABITS, "app_old")
    shutil.copy(HABITS, "app_new")
    old, new = under_run("./app_old", "finish"), under_run("./app_new", "many")
    assert list(judged("ab", TIMER, "--pairs=6", "--", *old, "--vs", *new, code=3)["cases"]) == ["app_old → app_new"]
    old, new = (("sh", "-c", f"{TOOL} run -- {HABITS} finish; " + " ".join(map(str, side))) for side in (old, new))
    assert list(judged("ab", TIMER, "--pairs=6", "--", *old, "--vs", *new, code=3)["cases"]) == ["habits", "app_old → app_new"]


def test_a_host_implementation_that_sorts_first_does_not_switch_the_timer_off():
    cases = against("slower", "--pairs=8", side=(VERSIONS, "--filter=Rival"), code=3)["cases"]
    kernels = cases["Rival/scale/ours"]["keys"][-1]
    assert (kernels["label"], kernels["ratio"], cases["Rival/scale/ours"]["new_runs"]) == ("kernels", pytest.approx(1.9), 8)


def test_a_case_that_is_newly_skipped_is_not_cleared():
    comparison = against("skip", TIMER, code=4)
    assert doubts(comparison) == {"skipped": ["Gate/pipeline"]}
    store("old", 4)
    store("new", 4, "skip")
    line = last_line("compare", "old", "new", "--json-file=c.json", "--markdown-file=c.md")
    assert line.startswith("not cleared: 'Gate/pipeline': it passed before") and "--filter" in line
    assert call(TOOL, "report", "c.json").stdout.splitlines()[-1] == line
    assert "**Not cleared:** `Gate/pipeline`" in Path("c.md").read_text()
    assert call(TOOL, "compare", "old", "new", "--log-format=none", code=4).stderr == line + "\n"
    call(TOOL, "compare", "new", "old")
    call(TOOL, "compare", "old", "new", "--filter=steady")


def test_a_missing_case_is_only_named_unless_the_run_was_cut_off():
    store("old", 4)
    store("new", 4)
    rewrite("new", lambda results: results["tests"].pop("Gate/before"))
    assert "missing: Gate/before" in call(TOOL, "compare", "old", "new").stdout
    first = next(Path("new").iterdir())
    Path("new/killed.json").write_text(json.dumps(load(first) | {"complete": False, "tests": {}}))
    call(TOOL, "compare", "old", "new")
    rewrite("new", lambda results: results.update(complete=False))
    assert doubts(judged("compare", "old", "new", code=4)) == {"cut_off": ["Gate/before"]}
    call(TOOL, "compare", "new", "old")


def test_a_shard_that_left_no_file_is_not_cleared():
    store("old", 4)
    for _ in range(4):
        call(*GATE, *QUICK, "--shard=0/2", "--results-dir=new")
    assert doubts(judged("compare", "old", "new", code=4)) == {"cut_off": ["Gate/steady@n=1", "Gate/steady@n=3"]}


def test_a_total_that_is_partial_or_unmeasured_on_the_new_side_is_not_cleared():
    def mark(results):
        timer(results["tests"]["Gate/before"], "[kernels]")["partial"] = True

    def drop(results):
        test = results["tests"]["Gate/before"]
        del test["measurements"]["OpenCLTimer/[kernels]"]
        test["unmeasured"] = {"OpenCLTimer/[kernels]": {"count": 3, "reason": "no stamps"}}

    store("old", 4)
    store("new", 4)
    for change in (mark, drop):
        rewrite("new", change)
        assert doubts(judged("compare", "old", "new", code=4)) == {"partial": ["Gate/before"]}
        call(TOOL, "compare", "new", "old")


def test_a_regression_goes_before_a_failure_and_that_before_a_doubt():
    store("old", 4)
    store("new", 4, "skip")
    rewrite("new", lambda results: results["tests"]["Gate/before"].update(status="failed"))
    assert list(doubts(judged("compare", "old", "new", code=1))) == ["skipped"]
    rewrite("new", lambda results: results["tests"].update({"Gate/steady@n=1": results["tests"]["Gate/steady@n=2"]}))
    rewrite("old", lambda results: results["tests"].update({"Gate/steady@n=1": results["tests"]["Gate/before"]}))
    assert call(TOOL, "compare", "old", "new", code=3).stdout.splitlines()[-1].startswith("1 slower")


def test_a_program_whose_launches_are_newly_rejected_is_not_cleared():
    old, new = under_run(HABITS, "many"), under_run(HABITS, "rejected")
    comparison = judged("ab", TIMER, "--pairs=6", "--", *old, "--vs", *new, code=4)
    assert doubts(comparison) == {"rejected": ["habits"]} and only(comparison["cases"])["verdict"] == "inconclusive"


@pytest.mark.parametrize("instruments", ["opencl_timer", "opencl_timer,wall_clock"])
def test_copies_of_a_programs_result_count_once(instruments):
    for _ in range(4):
        call(TOOL, "run", f"--instruments={instruments}", "--results-dir=runs", "--", HABITS, "fork")
    Path("copies").mkdir()
    for number in range(4):
        shutil.copy(next(Path("runs").iterdir()), f"copies/{number}.json")
    comparison = judged("compare", "runs", "copies", code=4)
    assert {(case["old_runs"], case["new_runs"]) for case in comparison["cases"].values()} == {(4, 1)}


def test_timeout_ends_a_program_with_its_children_and_keeps_what_it_did():
    script = f"trap '' TERM; {HABITS} finish; sleep 600 & echo $! > child; wait"
    test = only(run("sh", "-c", script, flags=["--timeout=1"], code=1))
    assert test["status"] == "timed_out" and "--timeout of 1 s" in test["errors"][0] and timer(test, "[kernels]")["calls"] > 0
    eventually(lambda: not is_running(int(Path("child").read_text())))
    assert only(run(HABITS, "finish", flags=["--timeout=60"]))["status"] == "passed"


def test_the_timeout_of_ab_reaches_a_program_under_run():
    old, new = under_run(HABITS, "finish"), under_run("sh", "-c", f"{HABITS} finish; sleep 600")
    (failed,) = judged("ab", "--timeout=1", "--", *old, "--vs", *new, code=1)["unmatched"]
    assert failed["reason"].startswith("timed_out")


def test_a_run_whose_results_are_lost_is_no_success():
    Path("folder").mkdir()
    flags = ("run", "--json-file=folder/out.json", "--", "sh", "-c")
    assert "cannot write" in call(TOOL, *flags, "rm -r folder", code=2).stderr
    Path("folder").mkdir()
    call(TOOL, *flags, "rm -r folder; exit 7", code=7)
