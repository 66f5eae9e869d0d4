"""A queue on the test driver, whose kernel k_N takes N ns."""

from ctypes import CDLL, byref, c_char_p, c_size_t, c_uint64, c_void_p

import clgauge

cl = CDLL("libOpenCL.so.1")


def create(kind, *arguments):
    function = getattr(cl, f"clCreate{kind}")
    function.restype = c_void_p
    return c_void_p(function(*arguments, None))


platform, device = c_void_p(), c_void_p()
cl.clGetPlatformIDs(1, byref(platform), None)
cl.clGetDeviceIDs(platform, c_uint64(0xFFFFFFFF), 1, byref(device), None)
context = create("Context", None, 1, byref(device), None, None)
queue = create("CommandQueue", context, device, c_uint64(0))
program = create("ProgramWithBinary", context, 1, byref(device), byref(c_size_t(1)), byref(c_char_p(b"x")), None)


def launch(ns=1000, behind=None):
    kernel = create("Kernel", program, f"k_{ns}".encode())
    waits = (1, byref(behind)) if behind else (0, None)
    assert cl.clEnqueueNDRangeKernel(queue, kernel, 1, None, byref(c_size_t(1)), None, *waits, None) == 0
    cl.clReleaseKernel(kernel)


def calls(result, key="[kernels]"):
    return result.measurements[f"OpenCLTimer/{key}"].calls


__all__ = ["calls", "cl", "clgauge", "context", "create", "launch"]
