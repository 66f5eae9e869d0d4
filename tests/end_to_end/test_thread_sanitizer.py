"""A program that is built with ThreadSanitizer gets the reports under `clgauge run` that it gets alone."""

import pytest
from c_programs import program
from support import *

OPTIONS = {"TSAN_OPTIONS": ""}


@pytest.fixture(params=["gcc", "clang"])
def two_threads(request):
    return program("two_threads", "two_threads.c", "-g", "-fsanitize=thread", "-lOpenCL", compiler=request.param)


@pytest.mark.parametrize("flags", [(), ("--trace-file=trace.json",)], ids=["totals", "timeline"])
def test_clgauge_causes_no_report(two_threads, flags):
    call(two_threads, env=OPTIONS)
    test = only(run(two_threads, flags=flags, env=OPTIONS))
    assert (timer(test, "k_1000")["sum"], timer(test, "k_2000")["sum"]) == (5003 * 1000, 5003 * 2000)


def test_the_programs_own_race_is_still_reported(two_threads):
    for prefix in ((), (TOOL, "run", "--")):
        report = call(*prefix, two_threads, "racy", env=OPTIONS, code=66).stderr
        assert report.count("WARNING: ThreadSanitizer") == 1 and "global 'contested'" in report
