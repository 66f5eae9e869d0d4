"""A user's project, outside the checkout, that gets clgauge in each way. Its case is the README's."""

import shutil
from pathlib import Path

import pytest
from support import *
from test_adapters import check_catch2


def build_consumer(*definitions):
    shutil.copytree(ROOT / "tests" / "consumer", "project")
    for folder in ("programs", "support"):
        shutil.copytree(ROOT / "tests" / folder, f"project/{folder}")
    Path("project/readme.cpp").write_text((ROOT / "README.md").read_text().split("```cpp\n")[1].split("```")[0])
    call("cmake", "-S", "project", "-B", "b", "-G", "Ninja", *definitions)
    call("cmake", "--build", "b")
    tests = measure("b/bench", "--instruments=opencl_timer,wall_clock", "--iterations=10", env=POCL)
    assert len(tests) == 2 and all(timer(test, "halve")["count"] == 10 for test in tests.values())
    assert call("b/core_only").stdout == "1\n" and "OpenCL" not in call("ldd", "b/core_only").stdout


@pytest.mark.parametrize("catch2", ["2", "3"])
def test_find_package_from_a_prefix_that_has_moved(catch2):
    call("cmake", "--install", BUILD, "--prefix", Path("first").resolve())
    prefix = Path("first").rename("moved here").resolve()
    assert "k_1000" in call(prefix / "bin" / "clgauge", "run", "--", PROGRAMS / "habits", "finish").stderr

    prefixes = f"{prefix};{DEPENDENCIES / 'catch2'}" if catch2 == "3" else prefix
    # conda-forge's Catch2 needs the newer C++ library that comes with it.
    libraries = DEPENDENCIES / "catch2" / "lib"
    linker = [f"-DCMAKE_EXE_LINKER_FLAGS=-L{libraries} -Wl,-rpath,{libraries}"] if catch2 == "3" else []
    build_consumer("-DWAY=find_package", f"-DCMAKE_PREFIX_PATH={prefixes}", f"-DCATCH2={catch2}", *linker)
    check_catch2("b/catch2_suite")

    flags = {
        "CLGAUGE_RESULTS_DIR": str(Path("results").resolve()),
        "CLGAUGE_EACH_TEST": "1",
        "CLGAUGE_INSTRUMENTS": "opencl_timer",
    }
    call("ctest", "--test-dir", "b", "-j", "8", env=flags)
    names = [name for path in Path("results").iterdir() for name in load(path)["tests"]]
    assert len(names) == len(set(names)) == 11 + 2

    suites = ("ctest", "--test-dir", "b", "-E", "halve")
    table = call(TOOL, "ab", "--each-test", "--instruments=opencl_timer", "--pairs=6", "--", *suites, "--vs", *suites).stdout
    assert table.count("1.000 to 1.000") >= 2 and "slower" not in table


def test_add_subdirectory_as_a_shared_library():
    build_consumer("-DWAY=add_subdirectory", f"-DSOURCE={ROOT}", "-DBUILD_SHARED_LIBS=ON")


def test_fetch_content_from_a_git_url():
    shutil.copytree(ROOT, "repository", ignore=shutil.ignore_patterns("build", ".git"))
    git = ("git", "-C", "repository", "-c", "user.name=test", "-c", "user.email=test@localhost")
    for command in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "copy")):
        call(*git, *command)
    build_consumer("-DWAY=FetchContent", f"-DSOURCE={Path('repository').resolve().as_uri()}")
