"""Programs: their numbers, the time of their builds, and --sources-dir."""

import itertools
import re
import shlex
import sys

import pytest
from real_programs import kernels_of, script
from support import *

BUILDS = script("builds.py")
SOURCES = ("--sources-dir=sources",)
# Each program is launched a different number of times, which shows what a label stands for.
LAUNCHES = {"one": 1, "two": 2, "three": 3}


def builds_of(test):
    return {each["variant"]: each for each in test["measurements"].values() if each.get("subject") == "build"}


def counts_of(test):
    return {label: each["calls"] for label, each in builds_of(test).items()}


def saved(name):
    return Path("sources", name).read_text()


def names_saved():
    return sorted(path.name for path in Path("sources").iterdir())


def in_processes(*steps):
    return "sh", "-c", "; ".join(shlex.join(map(str, (*BUILDS, step))) for step in steps)


@pytest.mark.parametrize("where", ["one thread", "threads", "processes"])
def test_a_label_leads_to_the_same_source_whatever_the_order(where):
    seen = []
    for order in list(itertools.permutations(LAUNCHES))[::2]:
        # The temporary path differs in each run, and sorts as the order does.
        steps = [
            f"launch(build('{name}', '-DOUT=/tmp/x{i}{len(seen)}/a -I /tmp/y{i}'), {LAUNCHES[name]})"
            for i, name in enumerate(order)
        ]
        steps = ["thread " + step for step in steps] if where == "threads" else steps
        tests = run(*(in_processes(*steps) if where == "processes" else (*BUILDS, *steps)), flags=SOURCES)
        whole, *processes = tests.values()
        seen.append(kernels_of(whole))
        for number in (1, 2, 3):
            assert seen[-1][f"k_100 {{program {number}}}"] == LAUNCHES[saved(f"program_{number}.cl")]
        for process in processes:
            (label,) = builds_of(process)
            assert kernels_of(process) == {"k_100": seen[-1][f"k_100 {{{label}}}"]}
    assert seen[0] == seen[1] == seen[2]


@pytest.mark.parametrize("prefix, later_order", [("", 1), ("thread ", -1)])
def test_a_warm_cache_keeps_the_numbers_and_says_that_the_source_is_not_known(prefix, later_order):
    steps = [f"{prefix}launch(cached('{name}'), {times})" for name, times in LAUNCHES.items()]
    cold = only(run(*BUILDS, *steps, flags=SOURCES))
    source = saved("program_1.cl")
    warm = only(run(*BUILDS, *steps[::later_order], flags=SOURCES))
    assert kernels_of(cold) == kernels_of(warm) and counts_of(cold) == counts_of(warm)
    assert [builds_of(test)["program 1"]["name"] for test in (cold, warm)] == ["k_100", "k_100, from a binary"]
    assert saved("program_1.bin") == "binary of " + source and "program_1.cl" not in names_saved()
    assert "its source is not known" in saved("programs.txt")


def test_a_binary_that_another_process_built_is_the_same_program():
    whole, *_ = run(*in_processes("launch(cached('one'))", "launch(cached('one'))"), flags=SOURCES).values()
    assert counts_of(whole) == {"program 1": 2} and builds_of(whole)["program 1"]["name"] == "k_100"
    assert names_saved() == ["program_1.cl", "program_1.options", "programs.txt"]


def test_builds_are_counted_once_and_listed_under_their_phase():
    steps = ["build('a', '-DX=1')", "launch(build('a', '-DX=1'))", "launch(build('a', '-DX=2'))"]
    table = call(TOOL, "run", "--json-file=out.json", "--", *BUILDS, *steps, "for i in range(6): build(str(i))").stderr
    test = only(load()["tests"])
    assert counts_of(test) == {"program 1": 2, **{f"program {number}": 1 for number in range(2, 9)}}
    assert test["measurements"]["OpenCLCalls/[building] {program 2}"]["name"] == "k_100 {X=2}"
    building = test["measurements"]["OpenCLCalls/[building]"]["sum"]
    assert 0 < sum(each["sum"] for each in builds_of(test).values()) <= building
    assert sum(each["sum"] for each in test["measurements"].values() if each.get("subject") == "phase") == wall(test)["sum"]
    rows = table.split("building programs")[1].split("other OpenCL calls")[0].splitlines()[1:-1]
    slowest = sorted(builds_of(test), key=lambda label: -builds_of(test)[label]["sum"])
    assert [re.match(r" {6}(program \d|4 more)", row)[1] for row in rows] == [*slowest[:4], "4 more"]


def test_a_build_has_the_line_that_made_it():
    test = only(run(*BUILDS, "build('a')", "build('a')"))
    (site,) = builds_of(test)["program 1"]["sites"]
    assert site["calls"] == 2 and "clBuildProgram" in BUILDS[1].read_text().splitlines()[site["line"] - 1]


def test_a_program_that_builds_for_ever_fills_one_more_key():
    counts = counts_of(only(run(*BUILDS, "for i in range(5000): cl.clReleaseProgram(build(str(i)))")))
    assert len(counts) == 4097 and counts["other programs"] == 5000 - 4096


def test_builds_before_skip_are_numbered_and_saved_but_not_timed():
    # The script begins before the window does, so it is in the window once it has slept that long.
    steps = ["import time; build('early', '-DA'); print(time.monotonic()); time.sleep(1)", "build('late', '-DB')"]
    begun = time.monotonic()
    early = float(call(TOOL, "run", "--json-file=out.json", "--skip=1", *SOURCES, "--", *BUILDS, *steps).stdout)
    assert (saved("program_1.cl"), saved("program_2.cl")) == ("early", "late")
    counts = counts_of(only(load()["tests"]))
    assert counts["program 2"] == 1 and ("program 1" not in counts or early - begun > 1)


def test_a_failed_build_and_a_link_are_saved_though_the_program_crashes():
    header, part, main = "int f(void);", "int f(void) { return 1; }", '#include "h.h"\nkernel void k() { f(); }'
    steps = [f"launch(link({header!r}, {part!r}, {main!r}), 1, 'k')", "build('no_such_type x;', '-DAPI_KEY=sk12345 -DN=2')"]
    test = only(run(*BUILDS, *steps, "os.kill(os.getpid(), 9)", flags=SOURCES, env=POCL, code=-9))
    number = {path.read_text(): path.stem.split("_")[1] for path in Path("sources").glob("*.cl")}
    bad = number["no_such_type x;"]
    assert number.keys() == {header, part, main, "no_such_type x;"}
    assert counts_of(test) == {
        "program 1": 1,
        f"program {number[part]}": 1,
        f"program {number[main]}": 1,
        f"program {bad}, failed": 1,
    }
    assert builds_of(test)["program 1"]["name"] == "k, linked"
    assert "Linked from: program {}, program {}".format(*sorted((number[part], number[main]))) in saved("programs.txt")
    assert "no_such_type" in saved(f"program_{bad}.log") and saved(f"program_{bad}.options") == "-D API_KEY=*** -D N=2\n"
    assert not any("sk12345" in saved(name) for name in names_saved())


def test_no_other_output_holds_a_source():
    Path("steps.py").write_text("launch(build('kernel void k() { int telltale; }'), 1, 'k'); build('telltale x;')")
    files = [f"--{kind}-file=out.{kind}" for kind in ("json", "csv", "pretty", "gbench", "html", "trace")]
    call(TOOL, "run", *files, *SOURCES, "--log-level=debug", "--", *BUILDS, "exec(open('steps.py').read())", env=POCL)
    outputs = [path.read_text() for path in Path().glob("out.*")]
    assert len(outputs) == 6 and not any("telltale" in text for text in outputs) and "telltale" in saved("program_1.cl")


def test_the_folder_holds_only_this_runs_files_beside_the_users():
    run(*BUILDS, "build('a')", "build('b')", flags=SOURCES)
    Path("sources/notes.cl").write_text("mine")
    run("true", flags=SOURCES)
    assert names_saved() == ["notes.cl", "programs.txt"] and "program 1" not in saved("programs.txt")


@pytest.mark.parametrize("name", ["program_1.cl", "program_7.log", "programs.txt"])
def test_a_file_that_is_not_ours_stops_the_run(name):
    run(*BUILDS, "build('a')", flags=SOURCES)
    Path("sources", name).write_text("mine")
    error = call(TOOL, "run", *SOURCES, "--", "touch", "ran", code=2).stderr
    assert f"sources/{name}" in error and saved(name) == "mine" and not Path("ran").exists()


def test_a_saved_source_that_the_command_reads_is_not_removed():
    run(*BUILDS, "build('a')", flags=SOURCES)
    assert "both read and written" in call(TOOL, "run", *SOURCES, "--", "cat", "sources/program_1.cl", code=2).stderr
    assert saved("program_1.cl") == "a"


def test_a_file_that_appears_during_the_run_is_kept_and_fails_the_run():
    run(*BUILDS, "build('a')", "Path('sources/program_1.cl').write_text('mine')", flags=SOURCES, code=2)
    assert saved("program_1.cl") == "mine"


def test_opencv_with_a_cold_and_a_warm_cache():
    env = {**POCL, "OPENCV_OPENCL_DEVICE": ":CPU:", "OPENCV_OPENCL_CACHE_DIR": str(Path("cache").resolve())}
    for remark, extension in (("", "cl"), (", from a binary", "bin")):
        builds = builds_of(only(run(*script("arithmetic.py"), flags=SOURCES, env=env)))
        for number, operator in enumerate(("OP_ABSDIFF", "OP_ADD", "OP_DIV_SCALE"), 1):
            assert builds[f"program {number}"]["name"] == f"KF {{{operator}}}{remark}"
            assert operator in saved(f"program_{number}.options") and f"program_{number}.{extension}" in names_saved()


PYOPENCL = """
import pyopencl as cl, pyopencl.cache
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
for times in (1, 2):
    # On PoCL, Program.build leaves caching to the driver.
    source = "kernel void k() { int times_%d; }" % times
    program, _ = pyopencl.cache.create_built_program_from_source_cached(context, source, b"", None, "cache", [])
    for _ in range(times):
        cl.enqueue_nd_range_kernel(queue, cl.Kernel(program, "k"), (1,), None).wait()
"""


def test_pyopencl_with_a_cold_and_a_warm_cache():
    for extension in ("cl", "bin"):
        test = only(run(sys.executable, "-c", PYOPENCL, flags=SOURCES, env=POCL))
        assert kernels_of(test) == {"k": 3, "k {program 1}": 1, "k {program 2}": 2}
        assert counts_of(test) == {"program 1": 1, "program 2": 1} and f"program_2.{extension}" in names_saved()
        assert extension == "bin" or saved("program_2.cl") == "kernel void k() { int times_2; }"
