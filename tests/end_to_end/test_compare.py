"""clgauge ab, compare, report and merge, and shards."""

import json
import os
import random
from pathlib import Path

import pytest
from gates import *
from support import *


def test_ab_finds_the_slower_case_and_its_kernel():
    cases = against("slower", "--instruments=opencl_timer", code=3)["cases"]
    assert [case["verdict"] for case in cases.values()] == ["slower"] + ["same"] * 4
    (kernels,) = cases["Gate/pipeline"]["keys"]
    assert (kernels["old"], kernels["new"], kernels["interval"]) == (10000, 10900, pytest.approx([1.09, 1.09]))
    assert "kernel 'small_1000' (1.000 µs → 1.900 µs) explains all" in cases["Gate/pipeline"]["changes"][0]


def test_the_threshold_and_the_gate_choose_what_counts():
    flags = ("--threshold=20%", "--filter=pipeline")
    assert against("slower", *flags, "--instruments=opencl_timer")["cases"]["Gate/pipeline"]["verdict"] == "same"
    (key,) = only(against("slower", *flags, "--gate=/small_1000$", code=3)["cases"])["keys"]
    assert (key["key"], key["ratio"]) == ("OpenCLTimer/small_1000", pytest.approx(1.9))
    assert "matches no key" in call(TOOL, "ab", "--gate=typo", "--", *GATE, "--vs", *GATE, code=2).stderr


def test_ab_spends_more_pairs_on_what_is_undecided():
    flags = ("--threshold=0", "--gate=kernels|Wall", "--iterations=1", "--budget=100")
    steady = (VERSIONS, "--case=Gate/before", "--instruments=opencl_timer")
    script = " && ".join(" ".join(map(str, command)) for command in (steady, (VERSIONS, "--case=Host/short")))
    cases = judged("ab", *flags, "--", "sh", "-c", script, "--vs", "sh", "-c", script, code=None)["cases"]
    assert cases["Gate/before"]["new_runs"] == 10 and cases["Host/short"]["new_runs"] >= 10
    assert cases["Host/short"]["new_runs"] == 320 or cases["Host/short"]["verdict"] != "inconclusive"


def test_ab_with_too_few_pairs_shows_the_ratio_and_says_so():
    comparison = against("slower", "--pairs=2", "--instruments=opencl_timer", code=4)
    (key,) = comparison["cases"]["Gate/pipeline"]["keys"]
    assert (key["verdict"], key["ratio"]) == ("inconclusive", pytest.approx(1.09))
    assert "too few processes" in comparison["notes"][0] and list(doubts(comparison)) == ["too_few_runs"]
    assert comparison["cases"]["Gate/pipeline"]["changes"] == [], "no kernel explains a change that was not shown"


def test_ab_names_a_case_that_crashes_and_a_command_that_measures_nothing():
    (failed,) = against("crash", "--pairs=1", code=1)["unmatched"]
    assert (failed["name"], failed["status"]) == ("Gate/pipeline", "failed") and "SIGKILL" in failed["reason"]
    assert "new command measured nothing" in call(TOOL, "ab", "--", *GATE, "--vs", "true", code=2).stderr
    assert "unknown flag '--typo'" in call(TOOL, "ab", "--", VERSIONS, "--typo", "--vs", *GATE, code=2).stderr
    assert "two commands" in call(TOOL, "ab", "--", *GATE, code=2).stderr


def test_ab_takes_programs_under_run():
    side = (TOOL, "run", "--", PROGRAMS / "habits", "finish")
    flags = ("--instruments=opencl_timer", "--pairs=6")
    assert only(judged("ab", *flags, "--", *side, "--vs", *side)["cases"])["verdict"] == "same"


@pytest.mark.parametrize("old, new, verdict, code", [(1, 2, "faster", 0), (2, 1, "slower", 3)])
def test_an_instrument_can_say_that_more_is_better(old, new, verdict, code):
    side = (PROGRAMS / "tunables", "--case=Known/bowl@size=3")
    flags = ("--instruments=score", "--iterations=1", "--gate=Score", "--pairs=6", "--json-file=c.json")
    table = call(TOOL, "ab", *flags, "--", *side, f"--set=x={old}", "--vs", *side, f"--set=x={new}", code=code).stdout
    assert f"{verdict} (more is better)" in table
    assert f"**{verdict} (more is better)**" in call(TOOL, "report", "c.json", "--log-format=markdown").stdout


def test_files_that_do_not_say_what_their_keys_mean_are_judged_as_those_that_do():
    for side, factor in (("old", 1), ("new", 2)):
        Path(side).mkdir()
        for number in range(8):
            values = {"count": 1, "raw": [factor * (1000 + number)]}
            keys = {"CPU clock/CPU time": {"unit": "ns"}, "OpenCLMemoryUsage/peak": {"unit": "B"},
                    "OpenCLMemoryUsage/allocated": {"unit": "B"}, "Frame/[rate]": {"unit": "frames/s", "subject": "frame_rate"}}
            test = {"status": "passed", "iterations": 1, "measurements": {key: keys[key] | values for key in keys}}
            Path(side, f"{number}.json").write_text(json.dumps({"format": 1, "complete": True, "tests": {"a": test}}))
    totals = only(judged("compare", "old", "new", code=3)["cases"])["keys"]
    assert [key["label"] for key in totals] == ["CPU time", "allocated", "peak memory"]
    assert only(judged("compare", "old", "new", "--gate=rate")["cases"])["verdict"] == "faster"
    assert only(judged("compare", "new", "old", "--gate=rate", code=3)["cases"])["verdict"] == "slower"


def test_ab_hands_on_every_rail_file():
    for name in "ab":
        Path(name).write_text("2")
    side = (TOOL, "run", "--", "sleep", "0.5")
    flags = ("--instruments=power", "--rail-file=a:W@0.01:a", "--rail-file=b:W@0.01:b", "--rails=a,b", "--gate=[ab] power", "--pairs=1")
    keys = only(judged("ab", *flags, "--", *side, "--vs", *side, code=4)["cases"])["keys"]
    assert {key["key"]: key["new"] for key in keys} == pytest.approx({"Power/a power": 2, "Power/b power": 2})


def test_compare_judges_folders_and_writes_each_format():
    store("old", 4)
    store("new", 4, "slower")
    files = ("--json-file=c.json", "--markdown-file=c.md")
    table = call(TOOL, "compare", "old", "new", *files, code=3).stdout
    assert table.endswith("1 slower, 4 same (threshold 5%)\n")
    assert "| `Gate/pipeline` | kernels | 10.00 µs | 10.90 µs | 1.090 | 1.090 to 1.090 | 4 + 4 | **slower** |" in Path("c.md").read_text()
    assert call(TOOL, "report", "c.json").stdout == table
    assert call(TOOL, "report", "c.json", "--log-format=markdown").stdout == Path("c.md").read_text()
    assert judged("compare", "new", "old")["cases"]["Gate/pipeline"]["verdict"] == "faster"


@pytest.mark.parametrize(
    "change, words", [("launches", "kernel 'small_1000': 1 → 2 launches"), ("fallback", "kernel 'small_1000' has vanished")]
)
def test_one_run_a_side_shows_a_change_in_what_is_launched(change, words):
    store("old")
    store("new", 1, change)
    assert words in call(TOOL, "compare", "old", "new", code=4).stdout


def test_compare_says_that_a_case_was_skipped_on_either_side():
    call(*GATE, *QUICK, "--json-file=ran.json")
    results = load("ran.json")
    for test in results["tests"].values():
        test["status"] = "skipped"
    Path("skipped.json").write_text(json.dumps(results))
    assert "(the other: skipped)" in call(TOOL, "compare", "ran.json", "skipped.json", code=2).stderr
    assert "(the other: was skipped)" in call(TOOL, "compare", "skipped.json", "ran.json", code=2).stderr


def test_compare_names_added_and_missing_cases_other_drivers_and_transfer_sizes():
    store("old")
    store("new", 1, "rename")
    (path,) = Path("new").iterdir()
    path.write_text(path.read_text().replace("1.2.3", "2.0"))
    table = call(TOOL, "compare", "old", path, code=4).stdout
    assert "missing: Gate/before" in table and "added: Gate/after" in table and "Test Device (driver 2.0)" in table

    flags = ("--case=Image/box_blur", "--set", "size=8", *QUICK, "--json-file=a.json")
    call(BUILD / "bin" / "clgauge_examples", *flags, env=POCL)
    Path("b.json").write_text(Path("a.json").read_text().replace('"bytes":768', '"bytes":1536'))
    assert "transfer [write]: 256 → 512 bytes" in call(TOOL, "compare", "a.json", "b.json", code=4).stdout


@pytest.mark.parametrize("command", [("report",), ("merge",), ("compare", ROOT / "tests/data/format_1.json")])
@pytest.mark.parametrize(
    "content, cause",
    [
        ("", "it is empty"),
        ('{"format": 1, "tests": {"a": {"stat', "truncated"),
        ('{"context": {}, "benchmarks": []}', "Google Benchmark"),
        ("[1, 2]", "another tool's"),
        ("test,status\r\n", "not JSON"),
        ('{"format": 2, "tests": 7}', "format 2, which is newer"),
        ('{"format": 1, "tests": {"a": {"status": 3}}}', "test 'a' is damaged"),
        ("[" * 100_000, "nested"),
    ],
    ids=range(8),
)
def test_a_bad_file_exits_2_with_its_name_and_the_cause(command, content, cause):
    Path("bad.json").write_text(content)
    error = call(TOOL, *command, "bad.json", code=2).stderr
    assert "'bad.json'" in error and cause in error


def test_damage_to_any_value_gives_a_report_or_exit_2():
    text = (ROOT / "tests/data/format_1.json").read_text()
    chance = random.Random(1)
    for _ in range(150):
        node = document = json.loads(text)
        while True:
            key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not (isinstance(node[key], (dict, list)) and node[key] and chance.random() < 0.9):
                break
            node = node[key]
        node[key] = chance.choice([None, -1, 0, 1e308, 2**64 - 1, "", [], {}, [[]], True])
        Path("in.json").write_text(json.dumps(document))
        command = chance.choice([("report", "--csv-file=c", "--gbench-file=g", "--pretty-file=p"), ("compare", "in.json")])
        assert call(TOOL, *command, "in.json", code=None).returncode in (0, 1, 2, 4), document


def test_report_gives_what_the_run_itself_wrote():
    formats = ("json", "csv", "pretty", "gbench")
    flags = ("--filter=Good|Odd|Device/launch|Bad/throws", "--instruments=opencl_timer_us,wall_clock", "--iterations=1100")
    call(PROGRAMS / "cases", *flags, *(f"--{name}-file=run.{name}" for name in formats), code=1)
    call(TOOL, "report", "run.json", *(f"--{name}-file=again.{name}" for name in formats), code=1)
    assert Path("again.pretty").read_text() == Path("run.pretty").read_text()
    assert load("again.gbench") == load("run.gbench")
    assert list(load("again.json")["tests"]) == list(load("run.json")["tests"])
    for again, first in zip(rows("again.csv"), rows("run.csv"), strict=True):
        for column in ("stddev", "mean", "sum"):
            assert float(again.pop(column) or 0) == pytest.approx(float(first.pop(column) or 0))
        assert again == first
    assert "would be lost" in call(TOOL, "report", "run.json", "--csv-file=run.json", code=2).stderr


def test_google_benchmarks_compare_py_reads_our_file_which_leaves_failures_out():
    call(*GATE, *QUICK, "--gbench-file=old.json")
    call(*GATE, *QUICK, "--gbench-file=new.json", env={"NEW": "slower"})
    output = call("/usr/bin/python3", "/usr/share/benchmark/compare.py", "--no-color", "benchmarks", "old.json", "new.json")
    assert "Gate/pipeline +0.0900 +0.0900 10000 10900" in " ".join(output.stdout.split())
    call(*GATE, *QUICK, "--gbench-file=new.json", env={"NEW": "crash"}, code=1)
    assert len(load("new.json")["benchmarks"]) == 4


def test_shards_under_mpirun_merge_into_the_whole_suite():
    root = ["--allow-run-as-root"] * (os.geteuid() == 0)
    call("mpirun", *root, "--oversubscribe", "-n", "3", *GATE, *QUICK, "--shard=auto", "--json-file=%r.json", "--results-dir=all")
    assert list(load("1.json")["tests"]) == ["Gate/steady@n=1", "Gate/before"]
    for parts in (["all"], ["2.json", "0.json", "1.json"]):
        call(TOOL, "merge", *parts, "--json-file=out.json")
        assert load()["complete"] and len(load()["tests"]) == 5

    assert "shard 1/3 is missing" in call(TOOL, "merge", "0.json", "2.json", "--json-file=out.json", code=2).stderr
    assert not load()["complete"] and len(load()["tests"]) == 3
    assert "shard 0/3 is repeated" in call(TOOL, "merge", "all", "0.json", code=2).stderr
    call(VERSIONS, "--filter=steady", *QUICK, "--shard=1/3", "--json-file=1.json")
    assert "same count, program and choice" in call(TOOL, "merge", "0.json", "1.json", "2.json", code=2).stderr


def task(index, count, step=0):
    """As srun sets them, in a job of 4 tasks."""
    return {"SLURM_PROCID": index, "SLURM_STEP_NUM_TASKS": count, "SLURM_STEP_ID": step, "SLURM_NTASKS": 4}


def array(index, first, last, count, step=1):
    values = {"ID": index, "MIN": first, "MAX": last, "COUNT": count, "STEP": step}
    return {f"SLURM_ARRAY_TASK_{name}": value for name, value in values.items()}


def under(launcher, *flags, **options):
    return call(*GATE, *flags, env={name: str(value) for name, value in launcher.items()}, **options)


BATCH_SCRIPT = {"SLURM_PROCID": 0, "SLURM_NTASKS": 4}


@pytest.mark.parametrize(
    "launcher, ids",
    [
        (task(0, 2), "024"),
        ({"SLURM_PROCID": 1, "SLURM_NTASKS": 2}, "13"),
        (task(7, 8), ""),
        (BATCH_SCRIPT | {"SLURM_NTASKS": 1}, "01234"),
        (task(1, 2) | {"PMIX_RANK": 1, "PMIX_NAMESPACE": "slurm.pmix.36.0"}, "13"),
        (BATCH_SCRIPT | {"PMIX_RANK": 2, "OMPI_COMM_WORLD_RANK": 2, "OMPI_COMM_WORLD_SIZE": 3}, "2"),
        (array(3, 1, 3, 3), "2"),
        (array(14, 10, 18, 3, step=4), "14"),
        (array(2_000_001, 2_000_000, 2_000_001, 2), "13"),
        (BATCH_SCRIPT | array(1, 0, 1, 2), "13"),
        (task(1, 2) | array(1, 0, 1, 2), "3"),
    ],
)
def test_a_launchers_variables_choose_the_shard(launcher, ids):
    assert under(launcher, "--shard=auto", "--list-tests").stdout.split()[::2] == list(ids)


@pytest.mark.parametrize(
    "launcher, cause",
    [
        (BATCH_SCRIPT, "srun did not start"),
        (task(0, 4, step=-5), "srun did not start"),
        (task(0, 4, step=0xFFFFFFFA), "srun did not start"),
        (array(1, 1, 7, 3), "not one range"),
        (array(2, 0, 9, 4), "not one range"),
        ({"SLURM_ARRAY_TASK_ID": 2}, "not one range"),
        ({"PMIX_RANK": 2}, "PMIX_RANK=2"),
        ({"PMI_RANK": 2}, "PMI_RANK=2"),
        (BATCH_SCRIPT | {"PMIX_RANK": 0}, "PMIX_RANK=0"),
        (task(0, 2) | {"PMIX_RANK": 3}, "PMIX_RANK=3"),
        (task(1, 2) | {"PMIX_RANK": 1, "PMIX_NAMESPACE": "prterun-node-7@1"}, "PMIX_RANK=1"),
    ],
)
def test_a_share_that_is_not_sure_is_refused(launcher, cause):
    assert cause in under(launcher, "--shard=auto", "--list-tests", code=2).stderr


def test_a_command_typed_into_sruns_terminal_is_not_one_of_its_tasks():
    keyboard, terminal = os.openpty()
    launcher = task(0, 4) | {"SLURM_PTY_PORT": 40001}
    assert "--pty" in under(launcher, "--shard=auto", "--list-tests", stdin=terminal, code=2).stderr
    assert under(launcher, "--shard=auto", "--list-tests", input="").stdout.split()[::2] == ["0", "4"]
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize("launcher, rank", [(BATCH_SCRIPT | {"PMIX_RANK": 3}, 3), (array(7, 1, 7, 3), 7), (BATCH_SCRIPT, 0)])
def test_a_rank_names_a_file_although_it_cannot_choose_a_shard(launcher, rank):
    under(launcher, *QUICK, "--json-file=%r.json")
    assert len(load(f"{rank}.json")["tests"]) == 5


def test_wrong_shards_and_shared_files_are_refused():
    assert "no rank" in call(*GATE, "--shard=auto", code=2).stderr
    assert "count from 0" in call(*GATE, "--shard=2/2", code=2).stderr
    ranks = {"SLURM_PROCID": "1", "SLURM_NTASKS": "2"}
    assert "Put %r" in call(*GATE, "--shard=auto", "--json-file=a.json", env=ranks, code=2).stderr
    process = start(*GATE, *QUICK, "--shard=7/8", "--json-file=%p-%r-%%.json")
    assert process.wait() == 0 and load(f"{process.pid}-7-%.json")["complete"]


def test_ctest_gets_a_locked_test_for_each_case_and_ab_takes_the_whole_command():
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.21)
        project(user NONE)
        enable_testing()
        include({ROOT}/cmake/discover_cases.cmake)
        foreach(name versions cases)
            add_executable(${{name}} IMPORTED)
            set_target_properties(${{name}} PROPERTIES IMPORTED_LOCATION {PROGRAMS}/${{name}})
        endforeach()
        clgauge_discover_cases(versions EXTRA_ARGS --filter=Gate PROPERTIES ENVIRONMENT NEW=${{NEW}})
        clgauge_discover_cases(cases TEST_PREFIX "odd: " EXTRA_ARGS "--filter=Odd|skips|disabled" --iterations=1)""")
    for side, change in (("old", "none"), ("new", "slower")):
        call("cmake", "-B", side, f"-DNEW={change}")
    tests = json.loads(call("ctest", "--test-dir", "old", "-R", "Gate", "--show-only=json-v1").stdout)["tests"]
    assert len(tests) == 5
    assert all({"name": "RESOURCE_LOCK", "value": ["clgauge_device"]} in test["properties"] for test in tests)
    output = call("ctest", "--test-dir", "old", "-R", "^odd", env={"CLGAUGE_RESULTS_DIR": str(Path("r").resolve())}).stdout
    assert "(Skipped)" in output and "(Disabled)" in output
    assert len(json.loads(call(TOOL, "merge", "r").stdout)["tests"]) == 3

    old, new = (("ctest", "--test-dir", side, "-R", "pipeline|before") for side in ("old", "new"))
    cases = judged("ab", "--instruments=opencl_timer", "--", *old, "--vs", *new, code=3)["cases"]
    assert [case["verdict"] for case in cases.values()] == ["slower", "same"]


def test_a_comparison_of_format_1_opens_whole():
    sample = ROOT / "tests/data/comparison_1.json"
    assert json.loads(call(TOOL, "report", sample, "--log-format=json").stdout) == load(sample)


def test_a_failed_old_run_or_a_copy_does_not_change_the_verdict_and_no_input_is_overwritten():
    store("old", 4)
    store("old", 1, "crash", code=1)
    store("new", 4, "slower")
    assert "an old run is left out" in call(TOOL, "compare", "old", "new", code=3).stdout
    assert "matches no key" in call(TOOL, "compare", "old", "new", "--gate=typo", code=2).stderr
    call(*GATE, "--iterations=3", "--results-dir=twice", "--json-file=copy.json")
    Path("copy.json").rename("twice/copy.json")
    assert "counts once" in call(TOOL, "compare", "twice", "twice", code=4).stdout
    assert "would be lost" in call(TOOL, "compare", "twice", "new", "--json-file=twice/copy.json", code=2).stderr


def test_ab_pairs_tests_of_one_name_by_their_ctest_names_and_fails_with_a_new_command():
    def suite(folder, **changes):
        Path(folder).mkdir()
        lines = (f"add_test({name} env NEW={change} {VERSIONS} --case=Gate/pipeline --results-dir=own)" for name, change in changes.items())
        Path(folder, "CTestTestfile.cmake").write_text("\n".join(lines))
        return "ctest", "--test-dir", folder

    flags = ("ab", "--instruments=opencl_timer", "--pairs=6", "--")
    comparison = judged(*flags, *suite("old", a="none", b="slower"), "--vs", *suite("new", b="slower"))
    assert {name: case["verdict"] for name, case in comparison["cases"].items()} == {"Gate/pipeline in b": "same"}
    assert comparison["unmatched"] == [{"name": "Gate/pipeline in a", "status": "missing"}]
    script = f"{VERSIONS} --case=Gate/before; exit 5"
    assert "exited with code 5" in call(TOOL, *flags, VERSIONS, "--case=Gate/before", "--vs", "sh", "-c", script, code=1).stdout
