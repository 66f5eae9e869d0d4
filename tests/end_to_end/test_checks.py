"""A check must prove something about its own implementation, or nobody gets a time, a rank or a preset from it."""

import pytest
from support import *

CHECKS = (PROGRAMS / "checks", "--iterations=3", "--warmup=1", "--warnings=off", "--instruments=cost,wall_clock")
SEARCH = ("--tune", "--strategy=exhaustive", "--objective=Cost/steps", "--presets=presets.json")
PROVEN = ["own", "cleared", "cleared_by_check", "in_place"]
UNPROVEN = "the check of 'ours' passes before its body has run"


def implementations(*flags, **options):
    return {name.split("/")[2].split("@")[0]: test for name, test in measure(*CHECKS, *flags, **options).items()}


def searched(*flags, **options):
    return list(measure(*CHECKS, *SEARCH, *flags, **options).values())[-1]


def invalidities(test):
    return {trial["parameters"]["point"]: trial["invalidity"] for trial in test["search"]["trials"]}


def assert_the_fastest_right_point_won(test):
    assert invalidities(test) == {"slow": "correct", "nothing": "correctness", "half": "correctness", "fast": "correct"}
    assert test["tuned"] == {"point": "fast"} and '"fast"' in Path("presets.json").read_text()


def assert_nobody_won(test):
    assert test["status"] == "failed" and UNPROVEN in test["errors"][0]
    assert not Path("presets.json").exists()


@pytest.mark.parametrize("warmup", [0, 1])
@pytest.mark.parametrize("point", ["nothing", "half", "fast"])
def test_an_implementation_on_the_references_output_fails_and_has_no_time(point, warmup):
    flags = ("--case=Host/outputs@output=shared", f"--set=point={point}", f"--warmup={warmup}")
    tests = implementations(*flags, code=1)
    ours = tests["ours"]
    assert (tests["cpu"]["status"], ours["status"]) == ("passed", "failed")
    assert UNPROVEN in ours["errors"][0] and "set_up" in ours["errors"][0]
    assert ours["measurements"] == {} and ours["standings"][1] == {"name": "ours", "passed": False}
    assert ours["infos"] == ["returned 1"]


@pytest.mark.parametrize("warmup", [0, 1])
@pytest.mark.parametrize("output", PROVEN)
def test_an_output_that_starts_wrong_gives_a_time_only_to_a_right_implementation(output, warmup):
    flags = (f"--case=Host/outputs@output={output}", f"--warmup={warmup}")
    ours = implementations(*flags)["ours"]
    assert all(each["wall_ns"] > 0 for each in ours["standings"]) and ours["infos"] == ["returned 2"]
    assert "128 of 256 elements differ" in implementations(*flags, "--set=point=half", code=1)["ours"]["errors"][0]


@pytest.mark.parametrize("warmup", [0, 1])
def test_an_output_that_two_later_implementations_share_proves_only_the_first(warmup):
    tests = implementations("--case=Host/three", f"--warmup={warmup}", code=1)
    assert tests["first"]["status"] == "passed" and "'second' passes before" in tests["second"]["errors"][0]


def test_a_check_that_has_never_failed_proves_nothing():
    assert UNPROVEN in implementations("--case=Host/copied", code=1)["ours"]["errors"][0]


@pytest.mark.parametrize("output", PROVEN)
def test_a_search_on_an_output_that_starts_wrong_finds_the_fastest_right_point(output):
    assert_the_fastest_right_point_won(searched(f"--case=Host/outputs@output={output}"))


@pytest.mark.parametrize("where", [(), ("--in-process",)])
def test_a_search_on_a_shared_output_says_so_once_and_runs_no_other_point(where):
    done = call(*CHECKS, *SEARCH, *where, "--case=Host/outputs@output=shared", "--json-file=out.json", code=1)
    test = only(load()["tests"])
    assert_nobody_won(test)
    assert set(invalidities(test).values()) == {"correctness"}
    assert Path("runs.txt").read_text() == "slow\n"
    assert (done.stdout + done.stderr).count("the check of 'ours'") == 1
    assert "or starts with the expected values" in test["errors"][0]


@pytest.mark.parametrize("where", [(), ("--in-process",)])
def test_an_expect_after_compare_on_a_shared_output_crowns_nobody(where):
    test = searched(*where, "--case=Host/after@output=shared", code=1)
    assert "passes without the body of 'ours'" in test["errors"][0] and not Path("presets.json").exists()
    assert Path("runs.txt").read_text() == "slow\nslow\n"


@pytest.mark.parametrize("output", ["own", "cleared"])
def test_an_expect_after_compare_on_an_output_that_starts_wrong_finds_the_fastest_right_point(output):
    assert_the_fastest_right_point_won(searched(f"--case=Host/after@output={output}"))


def test_an_output_that_is_kept_from_the_trial_before_crowns_nobody():
    assert_nobody_won(searched("--case=Host/outputs@output=kept", code=1))


def test_an_unproven_search_leaves_the_next_one_alone():
    tests = measure(*CHECKS, *SEARCH, "--case=Host/outputs", "--set=output=shared,own", code=1)
    assert_the_fastest_right_point_won(tests["Host/outputs/ours@output=own"])


def test_a_shared_device_buffer_must_be_cleared():
    assert_nobody_won(searched("--case=Real/on_device@clears=false", env=POCL, code=1))
    assert Path("runs.txt").read_text() == "slow\n"
    assert_the_fastest_right_point_won(searched("--case=Real/on_device@clears=true", env=POCL))


@pytest.mark.parametrize("search", [(), SEARCH])
@pytest.mark.parametrize("manner", ["throws", "expects"])
def test_a_check_may_throw_or_expect_before_the_body_has_run(manner, search):
    ours = implementations(f"--case=Host/manners@manner={manner}", *search)["ours"]
    assert ours["errors"] == [] and "there is no output" not in ours["infos"] and "returned 2" in ours["infos"]


def test_compare_returns_no_times_once_an_expect_has_failed():
    ours = implementations("--case=Host/manners@manner=expects_in_vain", code=1)["ours"]
    assert ours["errors"] == ["the output is wrong"] and "returned 0" in ours["infos"]


def test_a_check_that_crashes_before_the_body_has_run_is_explained():
    done = call(*CHECKS, "--case=Host/manners@manner=crashes", code=1)
    assert "the check of 'ours' crashed. It is also called before the body" in done.stderr and "SIGABRT" in done.stdout


@pytest.mark.parametrize("manner", ["absent", "placeholder"])
def test_an_implementation_with_no_check_is_measured_and_said_to_have_none(manner):
    tests = implementations(f"--case=Host/manners@manner={manner}", *SEARCH)
    assert "'ours' has no check" in tests["ours"]["infos"][1] and tests["cpu"]["infos"] == []


def test_a_check_that_is_always_false_fails():
    assert implementations("--case=Host/manners@manner=never", code=1)["ours"]["errors"] == ["the check failed"]


def test_a_tuned_case_that_checks_nothing_says_so():
    assert "the case checks nothing" in searched("--case=Host/unchecked")["infos"][0]
    assert only(measure(*CHECKS, "--case=Host/leftovers@compares=false"))["infos"] == []


def test_the_reference_needs_no_proof_unless_it_is_alone():
    tests = implementations("--case=Host/reference@count=2")
    assert "'cpu' passes before" in tests["cpu"]["infos"][0] and tests["ours"]["standings"][0]["wall_ns"] > 0
    assert "'cpu' passes before" in implementations("--case=Host/reference@count=1", code=1)["cpu"]["errors"][0]


@pytest.mark.parametrize("flags", [("--warmup=0",), (), ("--tune",)])
def test_what_a_check_enqueues_before_the_body_is_not_measured(flags):
    ours = implementations("--case=Known/busy_check", "--instruments=opencl_timer,wall_clock", *flags)["ours"]
    assert timer(ours, "[kernels]")["raw"] == [1000] * 3 and not any("7000" in key for key in ours["measurements"])


@pytest.mark.parametrize("compares", ["true", "false"])
def test_a_point_that_passes_on_what_another_trial_left_does_not_win(compares):
    test = searched(f"--case=Host/leftovers@compares={compares}")
    assert test["tuned"] == {"point": "fast"} and '"fast"' in Path("presets.json").read_text()
