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
