"""Replaying what other tuners, and clgauge itself, have recorded."""

import json
from pathlib import Path

import pytest
from support import PROGRAMS, TOOL, call


def replay(path, *words):
    done = call(TOOL, "tune", f"--replay={path}", "--strategy=exhaustive", "--log-format=json", *words)
    return json.loads(done.stdout), done.stderr


def test_a_time_in_the_middle_is_found_and_the_choice_is_told():
    rows = [f"blur,{900 - 20 * tile - 100 * unroll},4096,64,{tile},{unroll}\n" for tile in (8, 16) for unroll in (1, 2)]
    Path("ktt.csv").write_text("Kernel name,Computation duration (us),Global size,Local size,TILE,UNROLL\n" + "".join(rows))
    outcome, told = replay("ktt.csv")
    assert outcome["best"] == {"parameters": {"TILE": 16, "UNROLL": 2}, "value": 380}
    assert "the least 'Computation duration (us)' wins, and the parameters are 'TILE' and 'UNROLL'" in told


def test_a_killed_cache_is_searched_for_its_greatest_rate():
    entries = "".join(f'\n"{x}": {json.dumps({"x": x, "time": 8 / x, "GFLOP/s": 5 * x})},' for x in (1, 4, 2))
    Path("cache.json").write_text('{"tune_params_keys": ["x"], "objective": "GFLOP/s", "cache": {' + entries)
    assert replay("cache.json")[0]["best"] == {"parameters": {"x": 4}, "value": 20}
    outcome, _ = replay("cache.json", "--objective=time", "--where=x < 4")
    assert outcome["best"] == {"parameters": {"x": 2}, "value": 4} and outcome["unit"] == "ms"


def test_our_own_trials_replay_and_our_results_are_refused():
    flags = ("--iterations=3", "--warmup=1", "--warnings=off", "--instruments=opencl_timer,wall_clock")
    files = ("--trials-file=trials.csv", "--t4-file=t4.json", "--json-file=out.json")
    call(PROGRAMS / "tunables", "--case=Known/bowl@size=3", "--tune", "--strategy=exhaustive", *flags, *files)
    (test,) = json.loads(Path("out.json").read_text())["tests"].values()
    best = min((trial for trial in test["search"]["trials"] if trial.get("value")), key=lambda trial: trial["value"])
    for path, unit, ns in (("trials.csv", "ns", 1), ("t4.json", "ms", 1e6)):
        outcome, _ = replay(path)
        assert outcome["best"] == {"parameters": best["parameters"], "value": pytest.approx(best["value"] / ns)}
        assert (outcome["objective"], outcome["unit"]) == ("kernel", unit)
    assert "--t4-file" in call(TOOL, "tune", "--replay=out.json", code=2).stderr
