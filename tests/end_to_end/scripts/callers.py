"""Launches kernels inside a profile: callers.py pyopencl|opencv|ctypes first|late|too_late

The second word says whether clgauge is imported first, after the caller has looked for devices, or after its queue.
"""

import ctypes
import importlib
import sys

caller, order = sys.argv[1:]


def reach(point):
    if order == point:
        importlib.import_module("clgauge")


def with_pyopencl():
    import pyopencl

    context = pyopencl.create_some_context(interactive=False)
    reach("late")
    queue = pyopencl.CommandQueue(context)
    kernel = pyopencl.Program(context, "kernel void one(global int* x) { x[0] = 1; }").build().one
    buffer = pyopencl.Buffer(context, 0, 4)
    return lambda: kernel(queue, (1,), None, buffer)


def with_opencv():
    import cv2
    import numpy

    assert cv2.ocl.haveOpenCL()
    reach("late")
    picture = cv2.UMat(numpy.ones((64, 64), numpy.uint8))
    return lambda: cv2.add(picture, picture)


def with_ctypes():
    cl = ctypes.CDLL("libOpenCL.so.1")
    handle = ctypes.c_void_p
    for name in ("Context", "CommandQueue", "ProgramWithSource", "Kernel", "Buffer"):
        getattr(cl, f"clCreate{name}").restype = handle
    enqueue = cl.clEnqueueNDRangeKernel
    platform, device, one = handle(), handle(), ctypes.byref(ctypes.c_size_t(1))
    assert cl.clGetPlatformIDs(1, ctypes.byref(platform), None) == 0
    assert cl.clGetDeviceIDs(platform, ctypes.c_uint64(0xFFFFFFFF), 1, ctypes.byref(device), None) == 0
    context = handle(cl.clCreateContext(None, 1, ctypes.byref(device), None, None, None))
    reach("late")
    queue = handle(cl.clCreateCommandQueue(context, device, ctypes.c_uint64(0), None))
    source = ctypes.c_char_p(b"kernel void one(global int* x) { x[0] = 1; }")
    program = handle(cl.clCreateProgramWithSource(context, 1, ctypes.byref(source), None, None))
    assert cl.clBuildProgram(program, 0, None, None, None, None) == 0
    kernel = handle(cl.clCreateKernel(program, b"one", None))
    buffer = handle(cl.clCreateBuffer(context, ctypes.c_uint64(0), ctypes.c_size_t(4), None, None))
    assert cl.clSetKernelArg(kernel, 0, ctypes.c_size_t(8), ctypes.byref(buffer)) == 0
    return lambda: enqueue(queue, kernel, 1, None, one, None, 0, None, None)


reach("first")
launch = globals()[f"with_{caller}"]()
launch()
launch()
clgauge = importlib.import_module("clgauge")
with clgauge.profile() as profile, clgauge.region("stage"):
    for _ in range(5):
        launch()
profile.save("profile.json")
