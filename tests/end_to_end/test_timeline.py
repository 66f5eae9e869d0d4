"""Regions, frames and the timeline: under clgauge run, in a Session and in a binary of cases."""

import os
import random
import signal
import time
from collections import Counter
from pathlib import Path

import pytest
from support import *

FRAMES = PROGRAMS / "frames"
BOTH_WAYS = pytest.mark.parametrize("way", ["run", "session"])


def measured(way, habit, *flags):
    return only(run(FRAMES, habit, flags=flags) if way == "run" else measure(FRAMES, habit, *flags))


def events_of(phase, category=None, path="trace.json"):
    return [e for e in load(path)["traceEvents"] if e["ph"] == phase and category in (None, e.get("cat"))]


@pytest.mark.parametrize(
    "flags",
    ["opencl_timer", "frame_timer", "wall_clock --trace-file=trace.json", "region_timer,opencl_calls,opencl_memory_usage,cpu_clock,wall_clock"],
)
def test_a_session_and_clgauge_run_give_the_same_fields(flags):
    def fields(way):
        test = measured(way, "overlapping", *f"--instruments={flags}".split())
        keys = {(key, field) for key, measurement in test["measurements"].items() for field in measurement}
        return set(test), keys, set(test.get("unmeasured", ())), test.get("kernel_hash")

    assert fields("session") == fields("run")


@BOTH_WAYS
def test_the_parts_of_the_host_time_add_up_to_the_wall_time(way):
    test = measured(way, "overlapping")
    assert sum(each["sum"] for each in test["measurements"].values() if each.get("subject") == "phase") == wall(test)["sum"]


@BOTH_WAYS
def test_commands_that_are_timed_only_for_frames_have_their_cost_stated_once(way):
    overhead = measured(way, "overlapping", "--instruments=frame_timer,wall_clock")["measurements"]["Overhead/time"]
    assert (overhead["count"], overhead["estimated"]) == (1, True)


@BOTH_WAYS
def test_frames_have_their_device_time_with_no_other_instrument(way):
    test = measured(way, "overlapping", "--instruments=frame_timer")
    assert test["measurements"]["Frame/rectify [device]"]["raw"] == [2_000_000] * 8


@BOTH_WAYS
def test_overlapping_frames_keep_their_own_commands_and_the_lost_are_counted(way):
    test = measured(way, "overlapping", "--deadline=1ms")
    keys = test["measurements"]
    assert keys["Frame/rectify [device]"]["raw"] == [2_000_000] * 8
    assert keys["Frame/resize [device]"]["raw"] == [500_000] * 8
    assert keys["Frame/latency"]["min"] >= 2_500_000 and keys["Frame/latency"]["deadline"] == 1_000_000
    assert keys["Frame/latency"]["rms"] == pytest.approx((sum(x * x for x in keys["Frame/latency"]["raw"]) / 8) ** 0.5)
    assert (keys["Frame/[lost]"]["raw"], keys["Frame/[missed]"]["raw"]) == ([2], [8])
    assert keys["Frame/resize [waiting]"]["raw"][0] >= 8 * 2_000_000 - 200_000
    assert (keys["Region/rectify"]["calls"], keys["Region/rectify [device]"]["sum"]) == (9, 18_000_000)
    assert timer(test, "resize/real_500000")["calls"] == 8


@BOTH_WAYS
def test_a_kernel_marks_frames_and_the_upload_before_it_is_its_own(way):
    keys = measured(way, "unmarked", "--frame-kernel=real_300000")["measurements"]
    assert keys["Frame/[write] [device]"]["raw"] == [8] + [72] * 4
    assert keys["Frame/[read] [device]"]["raw"] == [32] * 5
    assert 400_000 <= keys["Frame/latency"]["min"] < 200_000_000
    assert keys["Frame/[rate]"]["mean"] < 5.1 and keys["Frame/[rate]"]["more_is_better"] and "Frame/[lost]" not in keys
    keys = measured(way, "unmarked", "--frame-kernel=real_300000", "--last-stage=[read]")["measurements"]
    assert keys["Frame/[lost]"]["raw"] == [0]


@BOTH_WAYS
@pytest.mark.parametrize("habit", ["yuv420", "yuv444"])
def test_a_kernel_that_is_launched_once_a_plane_is_refused_until_its_launches_are_named(way, habit):
    test = measured(way, habit, "--frame-kernel=k_1000", "--last-stage=[read]")
    assert not [key for key in test["measurements"] if key.startswith("Frame/")]
    assert "--frame-kernel=k_1000:3" in test["unmeasured"]["Frame/latency"]["reason"]

    keys = measured(way, habit, "--frame-kernel=k_1000:3", "--last-stage=[read]")["measurements"]
    assert keys["Frame/k_1000 [device]"]["raw"] == [3000] * 30
    assert (keys["Frame/latency"]["count"], keys["Frame/[lost]"]["raw"]) == (30, [0])


def test_frames_fall_in_step_when_measuring_begins_in_the_middle_of_one():
    test = measured("run", "mid_frame", "--frame-kernel=k_1000:3")
    assert test["measurements"]["Frame/[read] [device]"]["raw"] == [192] * 30
    assert test["measurements"]["Frame/latency"]["count"] == 30 and test["unmeasured"]["Frame/latency"]["count"] == 1


@pytest.mark.parametrize("value", ["k:0", "k:", ":3", "k:three"])
def test_a_wrong_count_of_launches_is_refused(value):
    assert "--frame-kernel" in call(TOOL, "run", f"--frame-kernel={value}", "--", "true", code=2).stderr


def test_a_session_under_run_is_listed_once_and_keeps_its_own_files():
    session = (FRAMES, "overlapping", "--json-file=own.json")
    done = call(TOOL, "run", "--", *session, env={"CLGAUGE_RESULTS_DIR": "shared"})
    assert done.stderr.count("wall clock") == 1 and len(list(Path("shared").iterdir())) == 1
    assert list(load("own.json")["tests"]) == ["frames"]

    done = call(TOOL, "run", "--log-format=none", "--results-dir=outer", "--", *session, "--results-dir=inner")
    assert done.stderr.count("wall clock") == 1
    assert len(list(Path("outer").iterdir())) == len(list(Path("inner").iterdir())) == 1


def test_ab_lists_a_session_under_run_once():
    side = (TOOL, "run", "--", FRAMES, "few", "--log-level=error")
    done = call(TOOL, "ab", "--pairs=2", "--log-format=json", "--", *side, "--vs", *side, code=None)
    assert '"frames"' in done.stdout and "frames#2" not in done.stdout


def test_flags_about_frames_that_find_nothing_say_so():
    for flag, words in (("--frame-kernel=typo", "no kernel 'typo'"), ("--last-stage=resiz", "Did you mean 'resize'?")):
        assert words in measured("run", "overlapping", flag)["unmeasured"]["Frame/latency"]["reason"]
    assert "no frame" in measured("run", "unmarked", "--deadline=1")["unmeasured"]["Frame/latency"]["reason"]


@BOTH_WAYS
def test_a_program_with_no_opencl_loses_no_region_or_frame_however_many(way, monkeypatch):
    monkeypatch.setenv("OCL_ICD_VENDORS", "/nonexistent")
    keys = measured(way, "many")["measurements"]
    assert keys["Region/loop"]["calls"] == keys["Frame/latency"]["count"] == 200_000
    assert keys["Frame/latency"]["sum"] == keys["Region/loop"]["sum"] and keys["Frame/[lost]"]["raw"] == [0]


@BOTH_WAYS
def test_the_energy_of_a_frame_is_the_power_over_the_rate_and_the_trace_shows_the_power(way):
    Path("meter").write_text("50")
    flags = ("--instruments=region_timer,power", "--rail-file=meter:W:meter", "--rails=meter", "--trace-file=trace.json")
    keys = measured(way, "paced", *flags)["measurements"]
    energy = keys["Frame/[energy]"]
    assert 0.5 <= energy["mean"] <= 50 * energy["window_ns"] / 1e9 / 40
    assert {(event["name"], event["args"]["W"]) for event in events_of("C")} == {("power meter", 50)}


@BOTH_WAYS
def test_the_trace_has_tracks_arrows_regions_and_frames(way):
    test = measured(way, "overlapping", "--trace-file=trace.json")
    kernels, calls = events_of("X", "kernel"), events_of("X", "enqueue")
    assert Counter(kernel["dur"] for kernel in kernels) == {2000: 9, 500: 8}
    names = {event["tid"]: event["args"]["name"] for event in events_of("M") if event["name"] == "thread_name"}
    assert {names[kernel["tid"]] for kernel in kernels} == {"queue 0 · Test Device", "queue 1 · Test Device"}
    assert {names[call["tid"]] for call in calls} == {"frames"}

    tails, heads = ({event["id"]: (event["tid"], round(event["ts"] - 0.001, 3)) for event in events_of(phase)} for phase in "sf")
    assert set(tails.values()) == {(call["tid"], call["ts"]) for call in calls}
    assert set(heads.values()) == {(kernel["tid"], kernel["ts"]) for kernel in kernels}
    assert all(tails[arrow][1] <= heads[arrow][1] for arrow in heads)
    for track in {kernel["tid"] for kernel in kernels}:
        runs = sorted((kernel["ts"], kernel["dur"]) for kernel in kernels if kernel["tid"] == track)
        assert all(a + length <= b + 1e-6 for (a, length), (b, _) in zip(runs, runs[1:]))

    assert [len(found) for found in (events_of("X", "region"), events_of("b", "region"), events_of("e", "frame"))] == [9, 8, 9]
    assert load("trace.json")["otherData"]["complete"] and "placed to within" in test["infos"][-1]


def test_a_program_that_is_killed_leaves_its_whole_trace():
    call(TOOL, "run", "--trace-file=trace.json", "--", FRAMES, "killed", code=-signal.SIGKILL)
    assert len(events_of("X", "kernel")) == 17 and not load("trace.json")["otherData"]["complete"]


@BOTH_WAYS
def test_the_trace_parses_whenever_its_writer_is_killed(way):
    moments = random.Random(2)
    flags = ("--trace-file=trace.json", "--trace-limit=20MB")
    for _ in range(3):
        Path("trace.json").unlink(missing_ok=True)
        command = (TOOL, "run", *flags, "--", FRAMES, "endless") if way == "run" else (FRAMES, "endless", *flags)
        process = start(*command, start_new_session=True)
        eventually(lambda: Path("trace.json").exists() and Path("trace.json").stat().st_size > 1e6)
        time.sleep(moments.uniform(0, 0.02))
        os.killpg(process.pid, signal.SIGKILL)  # the program would go on without the tool
        process.wait()
        assert events_of("X", "region")[0]["name"].startswith('loop/odd "name"\n')


@BOTH_WAYS
def test_the_trace_stops_at_its_limit_and_counts_the_rest(way):
    test = measured(way, "few", "--trace-file=trace.json", "--trace-limit=5kB")
    assert Path("trace.json").stat().st_size <= 5000 and "--trace-limit" in test["infos"][-1]
    assert len(events_of("X")) + load("trace.json")["otherData"]["dropped"] == 300


def test_cases_are_traced_and_a_worker_that_takes_over_keeps_the_first_ones_trace():
    flags = ("--filter=Device/launch|Bad/crashes|Good/once", "--instruments=region_timer", "--trace-file=trace.json")
    tests = measure(PROGRAMS / "cases", *flags, *TEN, code=1)
    assert tests["Device/launch"]["measurements"]["Region/stage [device]"]["raw"] == [1000] * 10
    assert [event["name"] for event in events_of("b", "case")] == ["Good/once"]
    assert len(events_of("X", "kernel", "trace.2.json")) == 12
    assert "two flags name" in call(PROGRAMS / "cases", "--trace-file=a", "--json-file=a", code=2).stderr


def test_a_session_prints_its_flags_and_refuses_a_wrong_path():
    assert only(measure(FRAMES, "few", "--ros-args", "--log-level", "warn", "--"))["status"] == "passed"
    assert "--deadline" in call(FRAMES, "few", "--help").stdout
    assert "Create its folder" in call(FRAMES, "few", "--trace-file=no/trace.json", code=None).stderr
