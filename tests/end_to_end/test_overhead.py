"""Measuring leaves the wall clock alone where it can, says what it cost where it cannot, and shows nothing impossible."""

import re

import pytest
from support import *

LAUNCHES = PROGRAMS / "launches"
HABITS = PROGRAMS / "habits"
EVENT_NS = 300_000
SLOW_EVENTS = {"TEST_EVENT_NS": str(EVENT_NS)}
TIMED = "--instruments=opencl_timer,wall_clock"


def overhead(test):
    return test["measurements"]["Overhead/time"]


def stamped(test, instrument="Stamped"):
    return set(test["measurements"][instrument + "/events"]["raw"])


@pytest.mark.parametrize("case", ["ten", "rivals"])
@pytest.mark.parametrize("more", [["--instruments=all"], ["--instruments=stamped,stamped_apart,wall_clock", "--trace-file=t.json"]])
def test_no_event_is_stamped_in_the_calls_that_harmless_instruments_watch(case, more):
    tests = measure(LAUNCHES, f"--case={case}", "--iterations=21", *more, "--sysfs=.")
    assert len(tests) == 2
    for test in tests.values():
        assert stamped(test) == stamped(test, "Stamped apart") == {0}
        totals = {key: value for key, value in test["measurements"].items() if value["kind"] == "total"}
        assert {value["count"] for key, value in totals.items() if "apart" not in key} == {21}
        assert "Overhead/time" in totals and not test.get("unmeasured", {}).keys() & totals.keys()
    assert len(more) == 1 or "k_1000" in Path("t.json").read_text()


def test_the_overhead_of_a_repeated_body_is_measured_and_not_in_its_wall_time():
    done = call(LAUNCHES, "--case=ten", TIMED, "--iterations=30", "--json-file=out.json", env=SLOW_EVENTS)
    for test in load()["tests"].values():
        assert timer(test, "[kernels]")["raw"] == [10_000] * 30
        assert wall(test)["min"] < EVENT_NS < overhead(test)["min"] / 9 and "estimated" not in overhead(test)
    assert done.stdout.count("not in the wall clock") == 2


def test_trials_have_an_undisturbed_wall_clock_too():
    tests = measure(LAUNCHES, "--case=rivals", "--tune", "--max-time=50ms", env=SLOW_EVENTS)
    (search,) = [test["search"] for test in tests.values() if "search" in test]
    assert all(trial["value"] == 10_000 and min(trial["runtimes"]) < EVENT_NS for trial in search["trials"])


def test_a_flag_that_cannot_be_switched_off_is_stated_as_overhead():
    tests = measure(LAUNCHES, "--case=ten", TIMED, "--iterations=9", env={**SLOW_EVENTS, "TEST_KEEPS_FLAG": "1"})
    plain, own_events = tests.values()
    assert "estimated" not in overhead(plain) and wall(plain)["min"] < EVENT_NS
    assert overhead(own_events)["estimated"] and overhead(own_events)["min"] > 5 * EVENT_NS
    assert "the wall time holds about" in str(own_events["notes"])
    env = {"TEST_PROFILE_NS": str(EVENT_NS), "TEST_KEEPS_FLAG": "1"}
    for test in measure(LAUNCHES, "--case=ten", "--case=own_queue", TIMED, "--iterations=9", env=env).values():
        assert overhead(test)["estimated"] and overhead(test)["min"] > 5 * EVENT_NS


def test_a_case_can_still_read_its_own_events():
    assert only(measure(LAUNCHES, "--case=reads_its_events", TIMED, *TEN))["status"] == "passed"


def test_host_and_device_stamps_come_from_the_same_calls():
    flags = ("--instruments=opencl_timestamps,wall_clock_timestamps,wall_clock", "--iterations=40")
    found = only(measure(LAUNCHES, "--case=stamps", *flags))["measurements"]
    host = [found[f"Wall clock timestamps/[{edge}]Wall clock time"]["raw"] for edge in ("start", "end")]
    device = found["OpenCLTimestamps/[end]real_50000 GWS[1] LWS[1] #0"]["raw"]  # this kernel has the host's clock
    assert len(device) == 40 and all(start < end < stop for start, stop, end in zip(*host, device))


def test_timed_calls_do_not_fall_in_step_with_a_body_that_alternates():
    test = only(measure(LAUNCHES, "--case=alternates", TIMED, "--iterations=60", "--warmup=2"))
    assert 15 <= timer(test, "even_5100000")["calls"] <= 45


def test_a_body_that_is_bound_by_launching_says_so():
    flags = ("--case=ten@events=false", TIMED, "--iterations=40")
    done = call(LAUNCHES, *flags, env={"TEST_LAUNCH_NS": "30000"})
    assert re.search("wall clock .* bound by launching", done.stdout) and "each of its 10 kernels" in done.stderr
    assert "bound by launching" not in call(LAUNCHES, "--case=alternates", TIMED, *TEN[:2]).stdout


def test_a_share_over_100_percent_has_its_reason_beside_it():
    measure(LAUNCHES, "--case=ten@events=false", TIMED, *TEN)
    results = load()
    shortened = wall(only(results["tests"]))
    shortened.update({key: 5000 for key in ("min", "max", "median")}, raw=[5000] * 10)
    Path("out.json").write_text(json.dumps(results))
    lines = [line for line in call(TOOL, "report", "out.json").stdout.splitlines() if "200%" in line]
    assert len(lines) == 2 and all("timed in other calls" in line for line in lines)


def test_one_call_holds_its_overhead_and_says_about_how_much():
    done = call(LAUNCHES, "--case=once", TIMED, "--json-file=out.json", env=SLOW_EVENTS)
    test = only(load()["tests"])
    assert overhead(test)["estimated"] and 100 * EVENT_NS < overhead(test)["sum"] <= 1.01 * wall(test)["sum"]
    assert "clgauge's timing" in done.stdout


@pytest.mark.parametrize("events", [[], ["with events"]])
def test_a_whole_programs_overhead_is_taken_out_of_its_host_time(events):
    test = only(run(HABITS, "loop", "k_1000", *events, env=SLOW_EVENTS))
    phases = {value["name"]: value["sum"] for value in test["measurements"].values() if value.get("subject") == "phase"}
    assert overhead(test)["estimated"] and overhead(test)["sum"] > 900 * EVENT_NS
    assert abs(phases["overhead"] - overhead(test)["sum"]) <= 2 and sum(phases.values()) == wall(test)["sum"]
    assert any("--sample" in note for note in test["notes"]) == (not events)


def test_sampling_is_not_suggested_where_timing_costs_little_or_it_is_on():
    assert "--sample" not in str(only(run(HABITS, "loop", "k_300000"))["notes"])
    sampled = only(run(HABITS, "loop", "k_1000", flags=["--sample=2"], env=SLOW_EVENTS))
    assert "--sample=64" not in str(sampled["notes"])


def test_sampling_saves_nothing_where_the_flag_is_the_cost():
    for flags in ([], ["--sample=64"]):
        test = only(run(HABITS, "loop", "k_1000", flags=flags, env={"TEST_PROFILE_NS": str(EVENT_NS)}))
        assert overhead(test)["sum"] > 800 * EVENT_NS and "--sample=64 would" not in str(test["notes"])


def test_the_overhead_leaves_the_device_the_time_of_its_work():
    test = only(run(HABITS, "loop", "real_400000", env=SLOW_EVENTS))
    assert overhead(test)["sum"] <= wall(test)["sum"] - 400_000_000 + 1


def test_sampled_batches_give_no_launch_the_time_of_a_batch():
    test = only(run(HABITS, "loop", "batched_1000", flags=["--sample=64"]))
    assert timer(test, "[kernels]")["sum"] <= 1_000_000
    assert not [key for key, value in test["measurements"].items() if value["kind"] == "per_launch"]


def test_a_calibration_is_kept_and_nothing_fails_without_its_folder(tmp_path):
    env = {**SLOW_EVENTS, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    service = ("sh", "-c", f"{HABITS} loop k_1000; sleep 1")
    early = only(run(*service, flags=["--duration=0.6"], env=env))
    assert "clgauge devices --calibrate" in early["unmeasured"]["Overhead/time"]["reason"]

    shown = json.loads(call(TOOL, "devices", "--calibrate", "--log-format=json", env=env).stdout)
    assert shown[0]["calibration"]["added_event_ns"] > 0.9 * EVENT_NS and shown[0]["calibration"]["empty_event_ns"] == 300
    assert "no stamps" in shown[2]["unmeasured"] and "added by our event" in call(TOOL, "devices", "--calibrate", env=env).stdout
    assert overhead(only(run(*service, flags=["--duration=0.6"], env=env)))["estimated"]

    (kept,) = (tmp_path / "cache" / "clgauge").glob("calibration-*")
    for damage in ("", "[]", '{"launch_ns": "x"}'):
        kept.write_text(damage)
        assert overhead(only(run(HABITS, "finish", env=env)))["sum"] > 4 * EVENT_NS
    assert overhead(only(run(HABITS, "finish", env={**env, "XDG_CACHE_HOME": "/dev/null"})))["sum"] > 4 * EVENT_NS


def test_an_hour_in_a_program_of_milliseconds_is_unmeasured():
    test = only(run(HABITS, "loop", "overlong_3600000000000"))
    assert "OpenCLTimer/[kernels]" not in test["measurements"]
    assert "more time than passed" in test["unmeasured"]["OpenCLTimer/overlong_3600000000000"]["reason"]


def test_batches_keep_their_total_and_do_not_overlap_in_the_trace():
    test = only(run(HABITS, "loop", "batched_200000", flags=["--trace-file=trace.json"]))
    assert timer(test, "[kernels]")["sum"] == timer(test, "batched_200000")["sum"] == 200_000_000
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    slices = sorted((event["ts"], event["dur"], event["name"]) for event in events if event.get("cat") == "kernel")
    assert len(slices) == 50 and {(round(length), name) for _, length, name in slices} == {(4000, "[batch]")}
    assert all(start + length <= later[0] + 0.001 for (start, length, _), later in zip(slices, slices[1:]))


def test_medians_stay_true_once_the_ledger_is_full():
    test = only(run("sh", "-c", f"ulimit -v 200000; exec {HABITS} fill"))  # the limit makes the ledger small
    assert "too many unlike kernels" in test["unmeasured"]["OpenCLTimer/[other commands]"]["reason"]
    assert timer(test, "k_1000 GWS[other]")["median"] == pytest.approx(100_000, rel=0.01)
    call(TOOL, "report", "out.json")


def test_an_unknown_enqueue_function_from_dlsym_makes_the_totals_partial():
    test = only(run(HABITS, "unknown", env={"LD_LIBRARY_PATH": str(DRIVERS / "mali")}))
    assert timer(test, "[kernels]")["partial"] and timer(test, "[kernels]")["sum"] == 5000


@pytest.mark.parametrize("platform", ["rusticl", "AMD Accelerated Parallel Processing", "Intel(R) OpenCL Graphics"])
def test_polling_is_harmless_on_each_driver(platform):
    call(BUILD / "tests" / "clgauge_tests", "[polling]", env={"TEST_PLATFORM": platform})
    for habit in ("finish", "poll", "never_sync", "quick_exit"):
        assert timer(only(run(HABITS, habit, env={"TEST_PLATFORM": platform})), "[kernels]")["sum"] == 5000
