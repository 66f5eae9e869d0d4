"""Wrappers around OpenCL, and several OpenCL libraries in one process. Each call goes where it would without clgauge."""

from pathlib import Path

import pytest
from c_programs import library, program, renamed, system_loader
from support import *

WRAPPERS = {
    "looks up at each call": [],
    "caches": ["-DCACHES"],
    "loads all at once": ["-DAT_ONCE"],
    "has clGetDeviceInfo": ["-DCACHES", "-DDEVICE_INFO"],
    "has all": ["-DCACHES", "-DALL"],
    "has all, loaded at once": ["-DAT_ONCE", "-DALL"],
}
each_wrapper = pytest.mark.parametrize("habits", WRAPPERS.values(), ids=WRAPPERS)
MALI = DRIVERS / "mali" / "libOpenCL.so.1"
SEVEN_PLATFORMS = "int clGetPlatformIDs(int room, void* list, int* count) { *count = 7; return 0; }"


def observed(*command, **options):
    """Returns what `clgauge run` measured, once the program is seen to print what it prints alone."""
    alone = call(*command, **options).stdout
    assert call(TOOL, "run", "--json-file=out.json", "--", *command, **options).stdout == alone
    return only(load()["tests"]), alone.split()


def lacks_a_library(test):
    return any("second OpenCL library" in note for note in test["notes"])


def assert_whole(test, launches):
    assert timer(test, "k_1000")["sum"] == launches * 1000
    assert not any("not measured" in note for note in test["notes"]) and not lacks_a_library(test)


@pytest.fixture
def host():
    return program("host", "plugin_host.c")


@each_wrapper
def test_a_linked_wrapper(habits):
    test, output = observed(program("user", "engine.c", "-DMAIN", library("libthin.so", "wrapper.c", *habits)))
    assert output == ["wrapped", "5000"]
    assert_whole(test, 5000)
    assert test["measurements"]["OpenCLCalls/clCreateContext"]["calls"] == 1


@each_wrapper
@pytest.mark.parametrize("binding", [[], ["-Wl,-Bsymbolic"]], ids=["by name", "directly"])
def test_an_opened_wrapper_with_an_engine_of_its_own(host, habits, binding):
    test, output = observed(host, f"{library('engine.so', 'engine.c', 'wrapper.c', *habits, *binding)}:5000")
    assert output == ["1", "wrapped", "5000"]
    assert_whole(test, 5000)


@each_wrapper
@pytest.mark.parametrize("exports", [[], ["-rdynamic"]], ids=["hidden", "exported"])
def test_a_wrapper_in_the_executable(habits, exports):
    test, output = observed(program("user", "engine.c", "-DMAIN", "wrapper.c", *habits, *exports))
    assert output == ["wrapped", "5000"]
    assert_whole(test, 5000)


@each_wrapper
@pytest.mark.parametrize("is_first", [True, False], ids=["wrapper first", "loader first"])
def test_a_wrapper_beside_a_library_that_links_the_loader(host, habits, is_first):
    wrapped = library("wrapped.so", "engine.c", library("libthin.so", "wrapper.c", *habits))
    plugins = [f"{wrapped}:20", f"{library('plain.so', 'engine.c', '-lOpenCL')}:300"]
    test, output = observed(host, *(plugins if is_first else reversed(plugins)))
    assert output[-1] == "20"
    assert_whole(test, 320)


@each_wrapper
@pytest.mark.parametrize("prefix", [(), (TOOL, "run", "--json-file=outer.json", "--")], ids=["linked", "and under run"])
def test_a_wrapper_behind_clgauge_that_is_linked_in(habits, prefix):
    env = {"LD_PRELOAD": str(library("libthin.so", "wrapper.c", *habits))}
    flags = ("--filter=Device/(launch|opened)", "--instruments=opencl_timer", *TEN)
    tests = measure(*prefix, PROGRAMS / "cases", *flags, env=env)
    for name in ("Device/launch", "Device/opened"):
        assert timer(tests[name], "stage/k_1000")["raw"] == [1000] * 10 and not lacks_a_library(tests[name])
    if prefix:
        with_wrapper = timer(load("outer.json")["tests"]["cases"], "[kernels]")["sum"]
        call(*prefix, PROGRAMS / "cases", *flags)
        assert with_wrapper == timer(load("outer.json")["tests"]["cases"], "[kernels]")["sum"]


@pytest.mark.parametrize("habit", ["-DCACHES", "-DAT_ONCE"])
def test_a_wrapper_that_has_another_library_call_dlsym(habit):
    text = "#include <dlfcn.h>\nvoid* find(void* handle, const char* name) { return dlsym(handle, name); }"
    finder = library("libfind.so", "-O0", text=text)
    wrapper = library("libthin.so", "wrapper.c", habit, "-DLOOK_UP=find", finder)
    assert_whole(observed(program("user", "engine.c", "-DMAIN", wrapper))[0], 5000)


@each_wrapper
def test_a_wrapper_chooses_the_library(habits):
    user = program("user", "engine.c", "-DMAIN", library("libthin.so", "wrapper.c", *habits))
    env = {"WRAPPED_LIBRARY": str(renamed(MALI, "libVendor.so.1")), **NO_PLATFORM}
    assert_whole(observed(user, env=env)[0], 5000)


@pytest.mark.parametrize("extent", ["-DLAUNCH_ONLY", "-DDEVICE_INFO", "-DALL"])
@pytest.mark.parametrize("search", [[], ["-DHANDLE=RTLD_NEXT"]], ids=["dlopen", "RTLD_NEXT"])
def test_another_preloaded_tool_still_sees_each_launch(extent, search):
    env = {"LD_PRELOAD": str(library("libtool.so", "wrapper.c", "-DCACHES", extent, *search))}
    test, output = observed(program("user", "engine.c", "-DMAIN", "-lOpenCL"), env=env)
    assert output == ["wrapped", "5000"]
    assert_whole(test, 5000)


@pytest.mark.parametrize("order", [1, -1], ids=["second", "first"])
@pytest.mark.parametrize("last_line", ["return n;", ""], ids=["call", "tail call"])
def test_a_plugin_gets_the_platforms_of_its_own_library(host, order, last_line):
    text = f"""int clGetPlatformIDs(int, void*, int*), printf(const char*, ...);
               static int n;
               int engine(int launches) {{ {'' if last_line else 'return'} clGetPlatformIDs(0, 0, &n); {last_line} }}
               __attribute__((destructor)) static void report(void) {{ printf("%d\\n", n); }}"""
    plugin = library("plugin.so", library("libOpenCL-1a2b.so", text=SEVEN_PLATFORMS), text=text)
    test, output = observed(host, *[f"{library('plain.so', 'engine.c', '-lOpenCL')}:5", f"{plugin}:0"][::order])
    assert output[-1] == "7"
    assert_whole(test, 5)


@pytest.mark.parametrize("order", [1, -1], ids=["system's first", "bundled first"])
@pytest.mark.parametrize("binding", ["lazy", "now"])
def test_launches_through_two_loaders_are_all_timed(host, order, binding):
    Path("more").mkdir()
    for kind in ("icd", "xrt_icd"):
        Path("more", f"{kind}.icd").write_text((DRIVERS / kind / "test.icd").read_text())
    bundled = library("bundled.so", "engine.c", renamed(system_loader(), "libBundle.so.1"), f"-Wl,-z,{binding}")
    plain = library("plain.so", "engine.c", "-lOpenCL")
    steps = [[f"OCL_ICD_VENDORS={DRIVERS}/icd/", f"{plain}:20"], ["OCL_ICD_VENDORS=more/", f"{bundled}:300"]][::order]
    test, output = observed(host, binding, *steps[0], *steps[1], f"{plain}:1", f"{bundled}:4000")
    assert output == ["1", "2"][::order] + ["1", "2"]
    assert_whole(test, 4321)


@pytest.mark.parametrize("order", [1, -1], ids=["loader first", "vendor's first"])
@pytest.mark.parametrize("way", ["linked", "wrapped"])
@pytest.mark.parametrize("launches", [0, 300])
def test_a_second_library_that_is_no_loader_is_named_only_if_it_gets_commands(host, order, way, launches):
    vendors = renamed(MALI, "libVendor.so.1")
    second = library("second.so", "engine.c", *([vendors] if way == "linked" else ["wrapper.c", "-DAT_ONCE"]))
    early, late = [library("plain.so", "engine.c", "-lOpenCL"), second][::order]
    test, _ = observed(host, f"{early}:20", f"{late}:{launches}", f"{early}:1", env={"WRAPPED_LIBRARY": str(vendors)})
    assert timer(test, "k_1000")["sum"] == 21_000
    assert lacks_a_library(test) == (launches != 0)


def test_a_library_that_is_made_global_later_takes_over_no_calls(host):
    plain = library("plain.so", "engine.c", "-lOpenCL")
    late = library("late.so", text=SEVEN_PLATFORMS + " int engine(int launches) { return 0; }")
    test, output = observed(host, f"{plain}:2", "global", f"{late}:0", "now", f"{plain}:3")
    assert output == ["1", "0", "1"]
    assert_whole(test, 5)


@pytest.mark.parametrize("handle", ['dlopen("libextension.so", RTLD_NOW)', "RTLD_DEFAULT"])
def test_commands_of_an_extension_that_is_exported_by_name_are_noticed(handle):
    text = f"""#define _GNU_SOURCE
        #include "plain_opencl.h"
        #include <dlfcn.h>
        int main(void) {{
            cl_command_queue queue = open_device().queue;
            cl_int (*work)(cl_command_queue, int) = dlsym({handle}, "clEnqueueWorkTEST");
            return work(queue, 6) != 7 || clFinish(queue);
        }}"""
    library("libextension.so", text="int clEnqueueWorkTEST(void* queue, int number) { return number + 1; }")
    test, _ = observed(program("user", "-lOpenCL", "-lextension", text=text))
    assert "clEnqueueWorkTEST" in test["unmeasured"]["OpenCLTimer/[other commands]"]["reason"]


def test_a_program_that_links_clgauge_keeps_its_library_when_another_is_opened_first():
    text = f"""#include <dlfcn.h>
        __attribute__((constructor)) static void open_early(void) {{
            dlsym(dlopen("{renamed(MALI, 'libVendor.so.1')}", RTLD_NOW), "clFinish");
        }}"""
    env = {"LD_PRELOAD": str(library("libearly.so", "-O0", "-lOpenCL", text=text))}
    test = only(measure(PROGRAMS / "cases", "--case=Device/opened", "--instruments=opencl_timer", *TEN, env=env))
    assert timer(test, "stage/k_1000")["raw"] == [1000] * 10 and not lacks_a_library(test)
