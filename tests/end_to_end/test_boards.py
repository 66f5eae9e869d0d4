"""Boards: a vendor's library with no loader (Mali), and one that says 1.0 and lacks later calls (XRT)."""

import pytest
from support import *

BOARDS = {
    "loader": ICD,
    "xrt behind a loader": {"OCL_ICD_VENDORS": f"{DRIVERS}/xrt_icd/"},
    "mali": {"LD_LIBRARY_PATH": f"{DRIVERS}/mali", **NO_PLATFORM},
    "xrt": {"LD_LIBRARY_PATH": f"{DRIVERS}/xrt", **NO_PLATFORM},
}
EARLY = {"EARLY_QUEUE": "1"}


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("habit", ["finish", "many", "dlopen", "early_queue"])
def test_under_run(board, habit):
    test = only(run(PROGRAMS / "habits", habit, env={**BOARDS[board], **(EARLY if habit == "early_queue" else {})}))
    assert timer(test, "k_1000")["sum"] == (100_000_000 if habit == "many" else 5000)
    assert not any("not measured" in note for note in test["notes"])


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("queue", [{}, EARLY], ids=["late", "static initialiser"])
def test_linked_in(board, queue):
    tests = measure(
        PROGRAMS / "cases",
        "--filter=Device/(launch|opened|forgets)",
        "--instruments=opencl_timer,wall_clock",
        "--iterations=10",
        "--warmup=2",
        env={**BOARDS[board], **queue},
    )
    for name in ("Device/launch", "Device/opened"):
        assert timer(tests[name], "stage/k_1000")["raw"] == [1000] * 10
    assert wall(tests["Device/forgets_finish"])["min"] >= 5_000_000


def test_a_function_that_the_vendor_lacks_is_still_missing():
    for board, answer in (("xrt", "0 0\n"), ("mali", "1 1\n")):
        assert call(TOOL, "run", "--", PROGRAMS / "habits", "dlopen", env=BOARDS[board]).stdout == answer


def test_hooks_that_are_not_live_are_said_to_be_so():
    hidden = (PROGRAMS / "cases_hidden", "--case=Device/launch")
    assert "do not come through clgauge's hooks" in call(*hidden, "--instruments=opencl_timer", code=2).stderr
    assert "may lack work" in only(measure(*hidden))["notes"][0]


def test_every_hook_is_linked_in_whatever_the_order_of_libraries():
    def hooks(program):
        return [
            line.split()[-1]
            for line in call("nm", "-D", "--defined-only", program).stdout.splitlines()
            if " T cl" in line or " dlsym" in line
        ]

    (preload,) = BUILD.glob("lib*/**/libclgauge_preload.so")
    assert hooks(PROGRAMS / "cases_loader_first") == hooks(PROGRAMS / "cases") == hooks(preload) != []


@pytest.mark.parametrize("prefix", [(), (TOOL, "run", "--")], ids=["linked", "linked and under run"])
def test_other_wrappers_still_find_the_next_definition(prefix):
    done = call(*prefix, PROGRAMS / "cases", "--case=Good/prints", env={"LD_PRELOAD": str(PROGRAMS / "libshim.so")})
    assert "wrapped\nchatter" in done.stdout
