"""Comparing and tuning: cases on the test driver, whose times are known, then commands and recorded spaces."""

import shutil
import signal
import sys

import pytest
from support import *

TUNABLES = (PROGRAMS / "tunables", "--iterations=3", "--warmup=1", "--warnings=off", "--instruments=opencl_timer,wall_clock")
BOWL = (*TUNABLES, "--case=Known/bowl@size=3")
EVERY_POINT = ("--tune", "--strategy=exhaustive")


def calls():
    lines = Path("calls.txt").read_text().splitlines()
    Path("calls.txt").unlink()
    return lines


def by_value(search, name):
    return {trial["parameters"][name]: trial for trial in search["trials"]}


def test_implementations_take_turns_and_a_wrong_one_has_no_time():
    done = call(*TUNABLES, "--case=Known/contest", "--json-file=out.json", code=1)
    tests = {name.split("/")[2]: test for name, test in load()["tests"].items()}
    assert {name: test["status"] for name, test in tests.items()} == {
        "plain@size=1": "passed", "wrong@size=1": "failed", "throws@size=1": "failed", "ours@size=1": "passed"}
    assert tests["wrong@size=1"]["measurements"] == {} and "boom" in tests["throws@size=1"]["errors"][0]
    ours = tests["ours@size=1"]
    assert timer(ours, "[kernels]")["raw"] == [2000] * 3 and timer(tests["plain@size=1"], "[kernels]")["raw"] == [4000] * 3
    (calls,) = ours["infos"]  # a cold one, two for each iteration, and one for the check
    assert calls.startswith("pwo" + "ppoo" + "oo") and calls.endswith("po") and calls.count("p") == calls.count("o") == 8
    assert ours["tuned"] == {"ns": 2000}
    assert [(each["name"], each.get("kernel_ns")) for each in ours["standings"]] == [
        ("plain", 4000), ("wrong", None), ("throws", None), ("ours", 2000)]
    assert "speed-up" in done.stdout and call(TOOL, "report", "out.json", code=1).stdout == done.stdout


def test_the_last_implementation_is_tuned():
    ours = measure(*TUNABLES, "--case=Known/contest", "--tune", code=1)["Known/contest/ours@size=1"]
    assert ours["tuned"] == {"ns": 1000} and ours["search"]["best"]["value"] == 1000


def test_ab_goes_on_with_a_case_that_it_knows_by_its_implementations():
    side = (PROGRAMS / "tunables", "--case=Known/contest")
    call(TOOL, "ab", "--pairs=6", "--instruments=opencl_timer", "--json-file=out.json", "--", *side, "--vs", *side, code=1)
    assert {case["name"]: case["new_runs"] for case in load()["comparison"]["cases"]} == {
        "Known/contest/plain@size=1": 6, "Known/contest/ours@size=1": 6}


def test_each_size_gets_its_own_winner_which_a_plain_run_and_an_application_use():
    suite = (*TUNABLES, "--case=Known/bowl", "--presets=presets.json")
    tests = measure(*suite, "--tune")
    assert [test["tuned"] for test in tests.values()] == [{"x": 3, "y": 2}, {"x": 6, "y": 2}]
    search = tests["Known/bowl@size=3"]["search"]
    assert (search["objective"], search["evaluations"], search["default"]["value"]) == ("kernel", 12, 1210)
    assert [finalist["value"] for finalist in search["finalists"]] == [1000, 1010, 1010, 1100, 1210]
    assert [timer(test, "[kernels]")["median"] for test in measure(*suite).values()] == [1000, 1000]
    assert "[3][-1][6][-1]" in call(*TUNABLES, "--case=Known/reads_presets").stdout

    other = only(measure(*suite, "--set=size=4"))
    assert other["tuned"] == {"x": 1, "y": 1} and "has its defaults" in other["infos"][0]
    assert only(measure(*BOWL, "--presets=presets.json", "--set=y=3"))["tuned"] == {"x": 3, "y": 3}


def test_tuning_one_case_keeps_the_rest_of_the_presets():
    stored = load(ROOT / "tests" / "data" / "presets_1.json")
    stored["comment"] = stored["presets"][0]["comment"] = "mine"
    Path("presets.json").write_text(json.dumps(stored))
    processes = [start(*TUNABLES, "--tune", "--case=Known/bowl", f"--set=size={size}", "--presets=presets.json") for size in (1, 2, 3, 4)]
    assert [process.communicate() and process.returncode for process in processes] == [0] * 4
    now = load("presets.json")
    assert now["comment"] == "mine" and now["presets"][1] == stored["presets"][1]
    assert sorted(preset["sizes"]["size"] for preset in now["presets"]) == [1, 2, 3, 4, 6]


def test_every_way_of_failing_is_recorded_and_none_wins():
    test = only(measure(*TUNABLES, "--case=Known/fates", *EVERY_POINT, "--timeout=5", "--trials-file=out.csv", "--t4-file=t4.json"))
    trials = by_value(test["search"], "fate")
    assert {fate: trial["invalidity"] for fate, trial in trials.items()} == {
        "slow": "correct", "good": "correct", "crash": "runtime", "hang": "timeout", "throw": "runtime", "skip": "constraints",
        "wrong": "correctness", "zero": "runtime", "reject": "constraints", "abort": "runtime",
        "overlong": "runtime", "early_end": "runtime", "too_short": "runtime"}
    assert test["tuned"] == {"fate": "good"} and test["search"]["evaluations"] == 11
    assert "SIGKILL" in trials["crash"]["reason"] and "[1]: 7, expected 2" in trials["wrong"]["reason"]
    assert "the host waited" in trials["early_end"]["reason"] and "for an empty kernel" in trials["too_short"]["reason"]
    assert {row["tuned:fate"]: row["value"] for row in rows()} == {fate: "" for fate in trials} | {"slow": "9000", "good": "5000"}
    t4 = load("t4.json")
    assert t4["schema_version"] == "1.0.0" and [each["correctness"] for each in t4["results"]] == [1] + [0] * 11 + [1]
    assert t4["results"][-1]["measurements"] == [{"name": "kernel", "value": 0.005, "unit": "ms"}]
    assert [each["times"]["runtimes"] for each in t4["results"]] == [[0.009] * 3] + [[]] * 11 + [[0.005] * 3]
    call(TOOL, "report", "out.json", "--t4-file=again.json")
    assert load("again.json") == t4


def test_a_search_with_no_point_that_works_fails_and_stores_nothing():
    test = only(measure(*TUNABLES, "--case=Known/fates", "--set=fate=wrong,throw", "--tune", "--presets=p.json", code=1))
    assert "no point worked" in test["errors"][0] and not Path("p.json").exists()
    assert "allow no point" in only(measure(*TUNABLES, "--case=Known/no_point", code=1))["errors"][0]


def test_a_search_whose_every_check_fails_gives_the_reason_and_stores_nothing():
    done = call(*BOWL, "--set=x=2", "--tune", "--presets=p.json", "--json-file=out.json", env={"FAIL_AT": "2"}, code=1)
    assert {trial["invalidity"] for trial in only(load()["tests"])["search"]["trials"]} == {"correctness"}
    assert "no point worked. With x=2 y=1: wrong" in done.stdout and not Path("p.json").exists()


def test_a_winner_has_its_speed_up_with_an_interval():
    done = call(*BOWL, "--tune", "--json-file=out.json")
    assert only(load()["tests"])["search"]["speed_up"] == {
        "parameters": {"x": 3, "y": 2}, "ratio": 1.21, "low": 1.21, "high": 1.21, "pairs": 6}
    assert "x=3 y=2 beats the default: 1.210× (95% interval 1.210 to 1.210, from 6 pairs of fresh runs)" in done.stdout
    assert call(TOOL, "report", "out.json").stdout == done.stdout


def test_a_point_that_only_one_process_favours_does_not_win():
    done = call(*TUNABLES, "--case=Known/lucky", "--tune", "--presets=p.json", "--json-file=out.json")
    search = only(load()["tests"])["search"]
    assert min(trial["value"] for trial in search["trials"]) < search["trials"][0]["value"]
    assert search["speed_up"]["low"] < 1 < search["speed_up"]["high"] and "the default stays" in done.stdout
    assert load("p.json")["presets"][0]["tuned"] == {"x": 1}


def test_the_search_goes_by_the_mean_where_slow_calls_recur():
    flags = ("--case=Known/stalls@period=3", "--iterations=60", "--tune", "--objective=kernel")
    search = only(measure(*TUNABLES, *flags))["search"]
    assert by_value(search, "x")[2]["value"] > 4000 and search["best"]["parameters"] == {"x": 3}


def test_a_point_with_a_rare_stall_and_a_worse_mean_is_not_saved():
    flags = ("--case=Known/stalls@period=30", "--iterations=120", "--tune", "--objective=kernel", "--presets=p.json")
    said = call(*TUNABLES, *flags).stdout
    assert "x=2 is ruled out: its slow calls make its mean" in said and "x=3 beats the default: 1.111×" in said
    assert load("p.json")["presets"][0]["tuned"] == {"x": 3}


def test_a_point_that_costs_wall_time_wins_only_if_the_user_asks_for_kernel_time():
    command = (*TUNABLES, "--case=Known/busy_host", "--tune", "--presets=p.json")
    done = call(*command, "--json-file=out.json")
    assert load("p.json")["presets"][0]["tuned"] == {"x": 3} and "x=2 is ruled out: its wall time is" in done.stdout
    assert call(TOOL, "report", "out.json").stdout == done.stdout
    assert only(measure(*command, "--objective=kernel"))["tuned"] == {"x": 2}


def test_the_finals_add_no_trace_file_and_every_search_is_in_the_one_that_there_is():
    call(*TUNABLES, "--case=Known/bowl", "--tune", "--trace-file=trace.json")
    assert [path.name for path in Path().glob("trace*")] == ["trace.json"]
    assert {"Known/bowl@size=3", "Known/bowl@size=6"} <= {event.get("name") for event in load("trace.json")["traceEvents"]}


def test_a_poorer_search_does_not_replace_a_preset_but_a_better_one_does():
    def stored_after(*flags, **options):
        said = call(*BOWL, "--tune", "--presets=p.json", *flags, **options).stdout
        return load("p.json")["presets"][0]["tuned"], "the presets keep" in said

    assert stored_after("--set=x=1,2") == ({"x": 2, "y": 2}, False)
    assert stored_after() == ({"x": 3, "y": 2}, False)
    assert stored_after("--budget=1") == ({"x": 3, "y": 2}, False)
    assert stored_after("--set=x=1,2") == ({"x": 3, "y": 2}, True)
    assert stored_after("--budget=1", env={"FAIL_AT": "3"}) == ({"x": 1, "y": 1}, False)


def test_a_poorer_search_of_a_command_or_a_table_does_not_replace_a_preset():
    command = (PROGRAMS / "tunables", "--case=Known/bowl@size=3", "--in-process", "--iterations=1", "--warmup=0", "--set=y={y}")
    Path("space.csv").write_text("y,time\n9,9\n2,2\n")
    for words in (("--set=y=9,2", "--", *command), ("--replay=space.csv",)):
        for budget in (2, 1):
            call(TOOL, "tune", "--presets=p.json", "--strategy=exhaustive", f"--budget={budget}", *words)
            assert load("p.json")["presets"][-1]["tuned"] == {"y": 2}


def test_a_preset_that_is_not_among_the_values_gives_way_to_the_nearest():
    call(*BOWL, "--tune", "--presets=p.json", "--set=y=64")
    test = only(measure(*BOWL, "--presets=p.json", "--set=y=4,16,60"))
    assert test["tuned"] == {"x": 3, "y": 60} and "so it has the nearest (x=3 y=60)" in test["infos"][0]


def test_what_the_device_cannot_take_costs_no_budget():
    search = only(measure(*TUNABLES, "--case=Real/groups", *EVERY_POINT, env=POCL))["search"]
    assert {tuple(trial["parameters"].values()): trial["invalidity"] for trial in search["trials"]} == {
        (8, "4"): "correct", (8, "("): "compile", (8, "100000000"): "constraints",
        (48, "4"): "constraints", (48, "("): "compile", (48, "100000000"): "constraints"}
    assert search["evaluations"] == 3


def test_a_hopeless_point_is_measured_once():
    search = only(measure(*TUNABLES, "--case=Host/hopeless", "--tune"))["search"]
    assert search["objective"] == "wall" and search["best"]["parameters"] == {"ms": 1}
    assert by_value(search, "ms")[400]["cut_short"] and len(by_value(search, "ms")[400]["runtimes"]) == 1


def test_energy_or_any_key_can_be_the_objective():
    assert only(measure(*BOWL, "--tune", "--budget=2", "--objective=OpenCLTimer/[busy]"))["search"]["unit"] == "ns"
    assert "Did you mean 'OpenCLTimer/[busy]'" in call(*BOWL, "--tune", "--objective=OpenCLTimer/[bussy]", code=1).stdout
    Path("meter").write_text("2")
    flags = ("--rail-file=meter:W:meter", "--rails=meter", "--sysfs=.", "--set=ms=1", "--objective=energy")
    search = only(measure(*TUNABLES, "--case=Host/hopeless", "--tune", *flags))["search"]
    assert search["unit"] == "J" and search["best"]["value"] >= 0.002


def test_a_search_finds_the_most_of_what_more_is_better_of_also_from_its_log():
    command = (*BOWL, *EVERY_POINT, "--instruments=score,wall_clock", "--objective=Score/points", "--tune-log=log.json")
    for resumed in (0, 12):
        assert "3.91× best" in " ".join(call(*command, "--json-file=out.json").stdout.split())
        search = only(load()["tests"])["search"]
        assert (search["resumed"], search["best"]["parameters"]) == (resumed, {"x": 4, "y": 3})
        assert [trial["value"] for trial in search["finalists"]] == [43, 42, 41, 33, 11]
    Path("log.json").write_text(json.dumps(load("log.json")).replace('"more_is_better": true', '"more_is_better": false'))
    assert "the objective is not the log's" in call(*command).stderr


def test_a_command_is_tuned_with_the_flags_that_run_takes():
    flags = ("--instruments=frame_timer", "--frame-kernel=real_300000", "--objective=Frame/[rate]", "--set=habit=unmarked")
    call(TOOL, "tune", *flags, "--json-file=out.json", "--", PROGRAMS / "frames", "{habit}")
    search = only(load()["tests"])["search"]
    assert search["unit"] == "frames/s" and search["best"]["more_is_better"]


def test_the_default_wins_a_tie():
    assert only(measure(*TUNABLES, "--case=Known/billion", "--set=a=7", "--tune", "--budget=3"))["search"]["best"]["parameters"]["i"] == 0


def test_a_space_of_a_billion_points_is_searched_within_its_restriction():
    search = only(measure(*TUNABLES, "--case=Known/billion", "--tune", "--budget=15"))["search"]
    points = [trial["parameters"] for trial in search["trials"]]
    assert len(points) == 15 and all(p["a"] + p["b"] == p["c"] * p["d"] + 7 for p in points)


def test_a_killed_search_resumes_and_repeats_no_trial():
    command = (*BOWL, *EVERY_POINT, "--tune-log=log.json")
    process = start(*command, env={**os.environ, "HANG_AT": "3"})
    eventually(lambda: Path("calls.txt").exists() and "3 1" in Path("calls.txt").read_text())
    assert "another process" in call(*command, code=2).stderr
    process.send_signal(signal.SIGKILL)
    process.communicate()
    assert len(load("log.json")["trials"]) == 6 and calls()
    search = only(measure(*command))["search"]
    assert (search["resumed"], search["evaluations"], search["best"]["value"]) == (6, 12, 1000)
    assert "1 3" not in calls() and len(load("log.json")["trials"]) == 12


def test_an_interrupted_search_keeps_its_trials_and_names_no_winner():
    flags = ("--json-file=out.json", "--trials-file=out.csv", "--presets=p.json")
    process = start(*BOWL, *EVERY_POINT, *flags, env={**os.environ, "HANG_AT": "3"})
    eventually(lambda: Path("calls.txt").exists() and "3 1" in Path("calls.txt").read_text())
    process.send_signal(signal.SIGINT)
    process.communicate()
    test = only(load()["tests"])
    assert (process.returncode, load()["complete"], test["status"]) == (-signal.SIGINT, False, "skipped")
    assert [row["value"] for row in rows()] == ["1210", "1200", "1210", "1110", "1100", "1110"]
    assert "The best so far is 1.100 µs" in Path("out.json").read_text()
    assert "best" not in test["search"] and "tuned" not in test and not Path("p.json").exists()

    job = ("sh", "-c", 'test "$0" != 3 || { touch hangs; sleep 1000; }', "{x}")
    process = start(TOOL, "tune", "--set=x=1,2,3", "--strategy=exhaustive", "--log-format=json", *flags, "--", *job)
    eventually(Path("hangs").exists)
    process.send_signal(signal.SIGINT)
    outcome = json.loads(process.communicate()[0])
    assert (process.returncode, outcome["best"], outcome["evaluations"]) == (-signal.SIGINT, None, 2)
    assert [row["tuned:x"] for row in rows()] == ["1", "2"] and not load()["complete"] and not Path("p.json").exists()


def test_a_search_that_began_on_a_cold_binary_cache_resumes_until_a_header_changes():
    Path("job.py").write_text("""
import sys, pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
program = cl.Program(context, '#include "value.h"\\nkernel void fill(global int* x) { *x = VALUE; }').build(["-I", "."])
program.fill(queue, (int(sys.argv[1]),), None, cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)).wait()
""")
    Path("value.h").write_text("#define VALUE 1")
    env = {**POCL, "XDG_CACHE_HOME": str(Path("cache").resolve())}
    command = (TOOL, "tune", "--set=n=1", "--tune-log=log.json", "--", "/usr/bin/python3", "job.py", "{n}")
    call(*command, env=env)
    assert "/" in load("log.json")["trials"][0]["code"]
    assert "resuming after 1" in call(*command, env=env).stderr
    Path("value.h").write_text("#define VALUE 2")
    assert "the code is not the log's" in call(*command, env=env).stderr


def test_a_linked_search_that_began_on_a_cold_binary_cache_resumes():
    command = (*TUNABLES, "--case=Real/cached", "--tune", "--tune-log=log.json")
    assert [only(measure(*command, env=POCL))["search"]["resumed"] for _ in range(2)] == [0, 1]


PLUGGED = ("--case=Known/plugged", "--iterations=1", "--instruments=score,wall_clock", "--objective=Score/points", "--tune",
           "--tune-log=log.json")


def library(path, base):
    Path(path).parent.mkdir(exist_ok=True)
    call("cc", "-shared", "-fPIC", "-xc", "-", "-o", path, input=f"int base = {base};")


def test_a_linked_log_notices_a_changed_program_or_library():
    def said(plugin="./libmine.so"):
        return call("./suite", *PLUGGED, env={"PLUGIN": plugin, "FACTOR": "1"}).stderr

    shutil.copy(PROGRAMS / "tunables", "suite")
    library("libmine.so", 100)
    said()
    library("libmine.so", 100)
    assert "resuming after 4" in said()
    library("other/libmine.so", 101)
    assert "'other/libmine.so' has changed" in said("other/libmine.so")
    library("libmine.so", 102)
    assert "starts afresh" in said()
    with open("suite", "ab") as file:
        file.write(b"changed")
    assert "the code is not the log's, so" in said()
    assert "resuming after 4" in said()


def test_a_log_notices_values_that_have_moved_for_no_reason_that_it_can_see():
    said = [call(PROGRAMS / "tunables", *PLUGGED, env={"FACTOR": factor}).stderr for factor in ("10", "14", "30")]
    assert "resuming after 4" in said[1] and "no longer give the values that the log has" in said[2]


def test_a_commands_log_notices_what_it_loads_or_imports_but_not_what_it_writes():
    library("lib/liblinked.so", 1)
    library("libopened.so", 1)
    call("cc", "-xc", "-", "-o", "app", "-Llib", "-llinked", "-Wl,-rpath,$ORIGIN/lib",
         input='extern int base; const char* plugin = "./libopened.so"; int main() { return !base; }')
    Path("pkg").mkdir()
    texts = {
        "job.sh": f'. "$(dirname "$0")/common.sh"\n./app && {sys.executable} -SB main.py && echo "# $$" | tee made.sh > out.txt\n',
        "common.sh": "",
        "main.py": "import sys, helper\n",
        "helper.py": "from pkg import (\n    first,\n)\n",
        "pkg/__init__.py": "",
        "pkg/first.py": "from . import second\n",
        "pkg/second.py": "",
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    command = (TOOL, "tune", "--set=x=1", "--tune-log=log.json", "--", "env", "sh", "./job.sh", "{x}")
    call(*command)
    assert set(load("log.json")["trials"][0]["files"]) == {*texts, "app", "lib/liblinked.so", "libopened.so"}
    assert "resuming after 1" in call(*command).stderr
    Path("pkg/second.py").write_text("# changed")
    assert "'pkg/second.py' has changed" in call(*command).stderr


@pytest.mark.parametrize("change", ["code", "device", "driver", "objective"])
def test_a_log_of_other_circumstances_is_kept_but_not_used(change):
    command = (*BOWL, "--tune", "--budget=3", "--tune-log=log.json")
    call(*command)
    log = load("log.json")
    if change in ("device", "driver"):
        log["trials"] = [trial | {change: "another"} for trial in log["trials"]]
        Path("log.json").write_text(json.dumps(log))
    flags = ["--objective=wall"] * (change == "objective")
    done = call(*command, *flags, "--json-file=out.json", env={"EDIT": "x" * (change == "code")})
    assert f"the {change} is not the log's" in done.stderr and only(load()["tests"])["search"]["resumed"] == 0
    assert load("log.json")["trials"][:3] == log["trials"] and len(load("log.json")["trials"]) == 6
    assert only(measure(*command))["search"]["resumed"] == 3


def test_a_log_notices_a_flag_that_changes_what_is_measured():
    command = (TOOL, "tune", "--set=x=1", "--tune-log=log.json")
    call(*command, "--", "true", "{x}")
    assert "resuming after 1" in call(*command, "--seed=2", "--", "true", "{x}").stderr
    assert "the way of measuring is not the log's" in call(*command, "--duration=100s", "--", "true", "{x}").stderr


def test_a_mended_point_and_a_longer_timeout_get_another_chance():
    command = (*BOWL, *EVERY_POINT, "--set=y=2", "--tune-log=log.json")
    assert only(measure(*command, "--timeout=3", env={"HANG_AT": "3"}))["tuned"]["x"] != 3
    for resumed in (3, 4):
        search = only(measure(*command, "--timeout=100"))["search"]
        assert (search["resumed"], search["evaluations"], search["best"]["value"]) == (resumed, 4, 1000)
    Path("log.json").unlink()
    assert only(measure(*command, env={"FAIL_AT": "3"}))["tuned"]["x"] != 3
    assert only(measure(*command))["tuned"]["x"] == 3


def test_a_log_notices_a_changed_script_or_a_changed_program_on_the_path():
    Path("job").touch(0o755)
    for command in (["job"], ["sh", "-u", "job"]):
        for version in (1, 2):
            Path("job").write_text(f"#!/bin/sh\n# {version}\n")
            done = call(TOOL, "tune", "--set=x=1", "--tune-log=log.json", "--presets=p.json", "--", *command, "{x}",
                        env={"PATH": f"{Path.cwd()}:{os.environ['PATH']}"})
        assert "the code is not the log's" in done.stderr
    assert len(load("p.json")["presets"]) == 2


def test_the_stored_samples_of_format_1_still_open():
    for name in ("presets_1.json", "tune_log_1.json"):
        Path(name).write_bytes((ROOT / "tests" / "data" / name).read_bytes())
    assert only(measure(*BOWL, "--presets=presets_1.json"))["tuned"] == {"x": 3, "y": 2}
    stored = load("tune_log_1.json")["trials"]
    command = (*BOWL, "--tune", "--budget=4", "--tune-log=tune_log_1.json")
    said = call(*command).stderr
    assert "the way of hashing kernels is not the log's" in said and "the code" not in said
    assert only(measure(*command))["search"]["resumed"] == 4
    assert load("tune_log_1.json")["trials"][:3] == stored


def test_a_kernel_hash_is_the_same_with_every_standard_library():
    def fnv(text):
        state = 0xCBF29CE484222325
        for byte in text.encode():
            state = (state ^ byte) * 0x100000001B3 % 2**64
        return state

    source = "kernel void idle() {}"
    Path("job.py").write_text(f"""
import pyopencl as cl
context = cl.create_some_context(False)
program = cl._cl._Program(context, {source!r})
program._build(options=b"-DN=1", devices=None)
cl.enqueue_nd_range_kernel(cl.CommandQueue(context), cl.Kernel(program, "idle"), (1,), None).wait()
""")
    call(TOOL, "run", "--json-file=out.json", "--", "/usr/bin/python3", "job.py", env=POCL)
    sources, builds = fnv(f"{fnv(source)}\n"), fnv("idle -DN=1\n")
    assert only(load()["tests"])["kernel_hash"] == f"fnv:{sources:016x}-{builds:016x}"


@pytest.mark.parametrize(
    "flags, message",
    [
        (["--budget=5"], "Add --tune"),
        (["--tune", "--budget=1.5"], "neither a number of evaluations"),
        (["--tune", "--objective=kernal"], "Did you mean 'kernel'"),
        (["--presets=missing.json"], "missing.json"),
        (["--tune", "--presets=mine.json"], "holds no presets"),
        (["--tune", "--tune-log=mine.json"], "is no tuning log"),
        (["--tune", "--presets=a.json", "--json-file=a.json"], "two flags name the file"),
        (["--tune", "--presets=no/folder.json"], "Create its folder"),
        (["--set=x=wide"], "not a number"),
    ],
)
def test_bad_flags_and_files_are_refused_before_any_trial(flags, message):
    Path("mine.json").write_text('{"format": 1, "tests": {}}')
    assert message in call(*BOWL, *flags, code=2).stderr
    assert load("mine.json") == {"format": 1, "tests": {}} and not Path("calls.txt").exists()


def tune(*words, **options):
    return json.loads(call(TOOL, "tune", "--log-format=json", *words, **options).stdout)


def test_a_command_is_tuned_by_its_kernels():
    flags = ("--set", "ns=700,300,100", "--where=ns > 100", "--tune-log=log.json", "--presets=p.json")
    command = ("--", PROGRAMS / "tunables", "--case=Known/bowl@size=3", "--in-process", "--iterations=1", "--warmup=0", "--set=y={ns}")
    outcome = tune(*flags, *command)
    assert outcome["best"] == {"parameters": {"ns": 300}, "value": 1200 + 2980} and outcome["evaluations"] == 2
    assert load("p.json")["presets"][0]["tuned"] == {"ns": 300} and outcome["speed_up"]["low"] > 1
    assert "resuming after 2" in call(TOOL, "tune", *flags, *command).stderr


CARELESS = (PROGRAMS / "habits", "careless")


@pytest.mark.parametrize("others", [(), ("k_10",), ("k_10", "reject_1")], ids=["alone", "among others", "with a probe"])
@pytest.mark.parametrize("values", ["k_9000,reject_1,none,k_5000", "reject_1,none,k_9000,k_5000"])
def test_a_point_whose_rejected_launch_the_command_ignores_does_not_win(values, others):
    flags = (f"--set=k={values}", "--strategy=exhaustive", "--presets=p.json", "--tune-log=log.json", "--json-file=out.json")
    for resumed in (0, 4):
        outcome = tune(*flags, "--", *CARELESS, "{k}", *others)
        search = only(load()["tests"])["search"]
        assert {name: trial["invalidity"] for name, trial in by_value(search, "k").items()} == {
            "k_9000": "correct", "k_5000": "correct", "reject_1": "constraints", "none": "runtime"}
        assert (search["resumed"], outcome["evaluations"], outcome["objective"]) == (resumed, 3, "kernel")
        assert load("p.json")["presets"][0]["tuned"] == {"k": "k_5000"}


@pytest.mark.parametrize("flags", [["--objective=wall"], ["--objective=OpenCLTimer/k_10", "--instruments=opencl_timer"]])
def test_a_rejected_launch_fails_a_point_under_any_objective(flags):
    tune("--set=k=reject_1,k_10", *flags, "--json-file=out.json", "--", *CARELESS, "{k}", "k_20")
    assert ["value" in trial for trial in only(load()["tests"])["search"]["trials"]] == [False, True]


def test_the_wall_time_of_a_command_includes_its_script():
    script = ("sh", "-c", f'test {{k}} = k_1000 || sleep 0.3; "{CARELESS[0]}" careless {{k}}; true')
    outcome = tune("--set=k=k_1000,k_900", "--", *script)
    assert outcome["best"]["parameters"] == {"k": "k_1000"} and "its wall time is" in outcome["ruled_out"][0]["reason"]


def test_a_commands_values_stay_text_and_a_hang_leaves_nothing_behind():
    Path("job.py").write_text(
        "import subprocess, sys\n"
        "print(sys.argv[1], file=open('calls.txt', 'a'))\n"
        "if sys.argv[1] == 'hang':\n"
        "    child = subprocess.Popen(['sleep', '1000']); print(child.pid, file=open('pid', 'w'), flush=True); child.wait()\n"
        "sys.exit('no good' if sys.argv[1] == 'fail' else 0)\n"
    )
    values = ["$(touch x); `touch x`", "{v}", "010", "fail", "hang"]
    tune("--set", "v=" + ",".join(values), "--timeout=5", "--json-file=out.json", "--", sys.executable, "job.py", "{v}")
    trials = by_value(only(load()["tests"])["search"], "v")
    assert set(calls()) == set(trials) == set(values) and not Path("x").exists()
    assert "no good" in trials["fail"]["reason"] and trials["hang"]["invalidity"] == "timeout"
    eventually(lambda: not is_running(int(Path("pid").read_text())))


def test_a_recorded_space_gives_the_same_however_it_was_saved():
    table = [("x", "y", "time")] + [(x, y, f"{abs(x - 5) + y / 4 + 0.25}" if x != 2 else "") for x in range(9) for y in range(9)]
    Path("clean.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in table))
    saved = "\r\n;;\r\n".join(";".join(map(str, row)).replace(".", ",") for row in table)
    Path("saved.csv").write_bytes(b"\xef\xbb\xbf" + saved.encode())
    clean, again = (tune(f"--replay={name}.csv", "--budget=40", "--seed=3") for name in ("clean", "saved"))
    assert clean == again and clean["best"] == {"parameters": {"x": 5, "y": 0}, "value": 0.25} and clean["evaluations"] == 40
    assert tune("--replay=clean.csv", "--strategy=exhaustive", "--where=y > 3")["evaluations"] == 45
    assert tune("--replay=clean.csv", "--where=x == 2", code=1)["best"] is None


@pytest.mark.parametrize(
    "words, message",
    [
        ([], "either a command or a recorded space"),
        (["--", "true"], "nothing to tune"),
        (["--set=x=1", "--", "true"], "no argument holds {x}"),
        (["--set=x=1", "--", "./missing", "{x}"], "cannot start './missing'"),
        (["--set=x=1", "--where=z < 2", "--", "true", "{x}"], "'z'"),
        (["--replay=missing.csv"], "missing.csv"),
    ],
)
def test_bad_usage_of_tune_is_named(words, message):
    assert message in call(TOOL, "tune", *words, code=2).stderr
