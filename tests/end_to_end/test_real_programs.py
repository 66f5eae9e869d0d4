"""Real programs on the system's loader and PoCL."""

import pytest
import real_programs
from support import *


@pytest.mark.parametrize("check", real_programs.CHECKS)
def test_on_pocl(check):
    check(POCL)


def test_under_the_oclgrind_wrapper():
    call("oclgrind", TOOL, "run", "--json-file=out.json", "--", PROGRAMS / "count")
    assert timer(only(load()["tests"]), "count")["calls"] == 5 and "Oclgrind" in load()["context"]["devices"][0]["name"]
