"""Runs the two sides of a comparison, and reads its verdicts."""

import json

from support import PROGRAMS, TOOL, call

VERSIONS = PROGRAMS / "versions"
GATE = (VERSIONS, "--filter=Gate")
QUICK = ("--instruments=opencl_timer", "--iterations=3", "--warmup=1")


def store(folder, runs=1, change="", **options):
    for _ in range(runs):
        call(*GATE, *QUICK, f"--results-dir={folder}", env={"NEW": change}, **options)


def judged(*command, code=0):
    comparison = json.loads(call(TOOL, command[0], "--log-format=json", *command[1:], code=code).stdout)["comparison"]
    return {**comparison, "cases": {case["name"]: case for case in comparison["cases"]}}


def against(change, *flags, side=GATE, code=0):
    return judged("ab", *flags, "--", *side, "--vs", "env", f"NEW={change}", *side, code=code)


def doubts(comparison):
    return {doubt["cause"]: doubt["cases"] for doubt in comparison.get("not_cleared", [])}
