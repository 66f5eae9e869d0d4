"""<clgauge/clgauge.h>, in programs that link nothing of clgauge's."""

import shutil
import sys

import pytest
from c_programs import library
from real_programs import kernels_of
from support import *

STAGES = {"decode/k_1000": 3, "decode/rows/k_1000": 3, "k_1000": 1}


def stages_library():
    return library("libstages.so", "stages.c", "-DAS_LIBRARY", f"-I{ROOT}/include", "-lOpenCL")


@pytest.mark.parametrize("compiler", ["gcc -std=c99", "clang -std=c99", "gcc -std=c99 -static", "gcc -std=c99 -U__linux__", "g++ -x c++"])
def test_a_copy_of_the_header_is_all_that_a_program_needs(compiler):
    shutil.copy(ROOT / "include" / "clgauge" / "clgauge.h", ".")
    Path("main.c").write_text('#include "clgauge.h"\nint main(void) { clgauge_push("a"); clgauge_pop(); clgauge_pop(); return 0; }\n')
    call(*compiler.split(), "-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror", "main.c", "-o", "main")
    assert call("./main").stderr == ""


@pytest.mark.parametrize("command", ["run", "advise"])
def test_regions_and_frames_are_heard(command):
    call(TOOL, command, "--json-file=out.json", "--", PROGRAMS / "stages", stdin=subprocess.DEVNULL)
    test = only(load()["tests"])
    assert kernels_of(test) == STAGES and test["measurements"]["Frame/latency"]["count"] == 3
    assert not any("clgauge_pop" in note for note in test["notes"])


def test_a_pop_with_no_push_is_reported_and_does_no_harm():
    test = only(run(PROGRAMS / "stages", "stray"))
    assert kernels_of(test) == STAGES and any("clgauge_pop was called 3 times" in note for note in test["notes"])
    assert not any("pop" in key for key in test["measurements"])


def test_they_nest_with_those_of_cpp_in_a_session_and_under_run():
    stages_library()
    nested = {f"c/cpp/{name}": calls for name, calls in STAGES.items()}
    test = only(measure(PROGRAMS / "mixed_regions"))
    assert kernels_of(test) == nested and not any("clgauge_pop" in note for note in test["notes"])
    assert kernels_of(only(run(PROGRAMS / "mixed_regions", "--json-file=inner.json"))) == nested
    assert kernels_of(only(load("inner.json")["tests"])) == nested


@pytest.mark.parametrize("imports", ["import clgauge; {}", "{}; import clgauge"])
def test_they_nest_with_those_of_python(imports):
    text = imports.format(f"import ctypes; stages = ctypes.CDLL('{stages_library()}')")
    text += "\nwith clgauge.profile(json_file='inner.json'), clgauge.region('py'): stages.run_stages(0)"
    nested = {f"py/{name}": calls for name, calls in STAGES.items()}
    call(sys.executable, "-c", text, env=PACKAGE)
    assert kernels_of(only(load("inner.json")["tests"])) == nested
    assert kernels_of(only(run(sys.executable, "-c", text, env=PACKAGE))) == nested
    assert kernels_of(only(load("inner.json")["tests"])) == nested
