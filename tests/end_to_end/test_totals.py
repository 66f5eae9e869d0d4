"""Work that is easy to miss. A total holds it, or says that it lacks something."""

import pytest
from c_programs import library, program, renamed
from support import *


def test_a_slow_timer_gives_no_time_to_a_process_or_to_the_sum_of_several():
    text = """#include "plain_opencl.h"
        int main(void) {
            const struct Device device = open_device();
            for (int i = 0; i < 6; ++i) {
                cl_kernel kernel = named_kernel(device, i == 0 ? "slow_clock_4000000" : "slow_clock_5000000");
                check(clEnqueueTask(device.queue, kernel, 0, NULL, NULL) || clFinish(device.queue));
            }
        }"""
    user = program("user", "-lOpenCL", text=text)
    tests = run("sh", "-c", f"{user}; {user}", flags=["--frame-kernel=slow_clock_5000000"])
    assert len(tests) == 3
    for test in tests.values():
        assert not [key for key in test["measurements"] if "slow_clock" in key or key.startswith("Frame/")]
        for key in ("[kernels]", "[busy]", "slow_clock_4000000"):
            assert "the host's rate" in test["unmeasured"]["OpenCLTimer/" + key]["reason"]


def with_plugins(*steps, **options):
    """Returns the time of all kernels and whether it is partial, once the host is seen to print what it prints alone."""
    command = (program("host", "plugin_host.c"), *steps)
    alone = call(*command, **options).stdout
    flags = ("--instruments=opencl_timer,opencl_memory_usage", "--json-file=out.json")
    assert call(TOOL, "run", *flags, "--", *command, **options).stdout == alone
    test = only(load()["tests"])
    kernels = timer(test, "[kernels]")
    is_partial = kernels.get("partial", False)
    assert any("RTLD_DEEPBIND" in note for note in test["notes"]) == is_partial
    assert test["measurements"]["OpenCLMemoryUsage/peak"].get("partial", False) == is_partial
    return kernels["sum"], is_partial


def engine(name, *words):
    return library(f"{name}.so", "engine.c", *(words or ["-lOpenCL"]))


@pytest.mark.parametrize("binding", ["lazy", "now"])
def test_a_deeply_bound_library_is_timed(binding):
    deep = engine("deep")
    assert with_plugins(f"{engine('plain')}:20", binding, "deep", f"{deep}:300", f"{deep}:1") == (321_000, False)


def test_a_deeply_bound_library_that_worked_before_any_other_makes_the_totals_partial():
    deep = engine("deep")
    assert with_plugins("deep", f"{deep}:300", "now", f"{engine('plain')}:20", f"{deep}:1") == (21_000, True)


@pytest.mark.parametrize("way", ["its own OpenCL library", "dlsym"])
def test_a_deeply_bound_library_that_cannot_be_timed_makes_the_totals_partial(way):
    vendors = renamed(DRIVERS / "mali" / "libOpenCL.so.1", "libVendor.so.1")
    deep = engine("deep", *(["wrapper.c", "-DCACHES"] if way == "dlsym" else [vendors]))
    assert with_plugins(f"{engine('plain')}:20", "deep", f"{deep}:300") == (20_000, True)


def test_a_deeply_bound_library_is_not_sent_through_another_tool():
    tool = library("libtool.so", "wrapper.c", "-DCACHES", "-DLAUNCH_ONLY", "-DHANDLE=RTLD_NEXT", "-lOpenCL")
    env = {"LD_PRELOAD": str(tool)}
    assert with_plugins(f"{engine('plain')}:20", "deep", f"{engine('deep')}:300", env=env) == (20_000, True)


@pytest.mark.parametrize("early_queue", [0, 1])
def test_the_time_of_a_kernel_includes_those_that_it_enqueues(early_queue):
    text = f"""#include "plain_opencl.h"
        cl_command_queue clCreateCommandQueueWithProperties(cl_context, cl_device_id, const cl_ulong*, cl_int*);
        int main(void) {{
            struct Device device = open_device();
            const cl_ulong on_device[] = {{CL_QUEUE_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | 4, 0}};
            check(clCreateCommandQueueWithProperties(device.context, device.id, on_device, NULL) == NULL);
            device.queue = {early_queue} ? device.queue : clCreateCommandQueue(device.context, device.id, 0, NULL);
            cl_kernel kernel = named_kernel(device, "parent_1000");
            for (int i = 0; i < 5000; ++i) {{
                check(clEnqueueTask(device.queue, kernel, 0, NULL, NULL));
            }}
            return clFinish(device.queue);
        }}"""
    assert timer(only(run(program("user", "-lOpenCL", text=text))), "[kernels]")["sum"] == 5_000_000


def regions_in_a_window(habit, *flags):
    """The program runs on until the report has been written."""
    command = (TOOL, "run", *flags, "--json-file=out.json", "--", PROGRAMS / "frames", habit)
    process = start(*command, stdin=subprocess.PIPE)
    try:
        eventually(lambda: Path("out.json").exists() and load()["tests"])
    finally:
        process.communicate()
    return only(load()["tests"])


@pytest.mark.parametrize("ms", [8, 50])
def test_regions_are_clipped_to_the_window(ms):
    test = regions_in_a_window("serves", "--skip=1", f"--duration={ms / 1000}")
    whole, step = (test["measurements"][key] for key in ("Region/all", "Region/all/step"))
    assert (whole["sum"], whole["calls"]) == (wall(test)["sum"], 1) == (ms * 1_000_000, 1)
    assert 0 < step["sum"] <= whole["sum"] and not whole.get("partial") and not step.get("partial")
    assert "commands" not in whole


def test_a_region_that_is_still_open_at_the_report_makes_its_total_partial():
    test = regions_in_a_window("stalls", "--duration=1")
    step = test["measurements"]["Region/all/step"]
    assert (step["calls"], step["partial"]) == (1, True)
    assert any("open when measuring ended" in note for note in test["notes"])
