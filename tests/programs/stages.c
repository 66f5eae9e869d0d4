// Marks stages with the C header alone. With an argument, it also pops once too often.
#include "plain_opencl.h"

#include <clgauge/clgauge.h>

static struct Device device;

void launch_once(void) {
    const size_t one = 1;
    if (device.queue == NULL) {
        device = open_device();
    }
    cl_kernel kernel = named_kernel(device, "k_1000");
    check(clEnqueueNDRangeKernel(device.queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL));
    check(clFinish(device.queue));
    check(clReleaseKernel(kernel));
}

void run_stages(int pops_too_often) {
    for (uint64_t frame = 0; frame < 3; ++frame) {
        char name[] = "decode";
        clgauge_push_frame(name, frame);
        name[0] = 'X';
        launch_once();
        clgauge_push("rows");
        launch_once();
        clgauge_pop();
        clgauge_pop();
        if (pops_too_often) {
            clgauge_pop();
        }
    }
    launch_once();
}

#ifndef AS_LIBRARY
int main(int argc, char** argv) {
    (void)argv;
    run_stages(argc > 1);
    return 0;
}
#endif
