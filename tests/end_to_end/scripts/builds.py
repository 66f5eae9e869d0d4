"""Runs each argument as Python, with short functions that build programs through the plain OpenCL API."""

import os  # noqa: F401 (the arguments use it)
import sys
import threading
from ctypes import *
from pathlib import Path

cl = CDLL("libOpenCL.so.1")


def made(function, *arguments):
    function.restype = c_void_p
    return c_void_p(function(*arguments, None))


platform, device = c_void_p(), c_void_p()
cl.clGetPlatformIDs(1, byref(platform), None)
cl.clGetDeviceIDs(platform, c_uint64(0xFFFFFFFF), 1, byref(device), None)
context = made(cl.clCreateContext, None, 1, byref(device), None, None)
queue = made(cl.clCreateCommandQueue, context, device, c_uint64(0))


def create(source):
    return made(cl.clCreateProgramWithSource, context, 1, byref(c_char_p(source.encode())), None)


def build(source, options=""):
    program = create(source) if isinstance(source, str) else source
    cl.clBuildProgram(program, 0, None, options.encode(), None, None)
    return program


def cached(source):
    path = Path(source + ".cache")
    if path.exists():
        binary = path.read_bytes()
        size = c_size_t(len(binary))
        return build(made(cl.clCreateProgramWithBinary, context, 1, byref(device), byref(size), byref(c_char_p(binary)), None))
    program, size = build(source), c_size_t()
    cl.clGetProgramInfo(program, 0x1165, c_size_t(sizeof(size)), byref(size), None)
    binary = create_string_buffer(size.value)
    cl.clGetProgramInfo(program, 0x1166, c_size_t(sizeof(c_void_p)), byref(pointer(binary)), None)
    path.write_bytes(binary.raw)
    return program


def link(header, *sources):
    parts = (c_void_p * len(sources))(*map(create, sources))
    for part in parts:
        cl.clCompileProgram(c_void_p(part), 0, None, b"", 1, byref(create(header)), byref(c_char_p(b"h.h")), None, None)
    return made(cl.clLinkProgram, context, 0, None, b"", len(parts), parts, None, None)


def launch(program, times=1, name="k_100"):
    kernel = made(cl.clCreateKernel, program, name.encode())
    for _ in range(times):
        assert cl.clEnqueueNDRangeKernel(queue, kernel, 1, None, byref(c_size_t(1)), None, 0, None, None) == 0
    cl.clFinish(queue)


for step in sys.argv[1:]:
    if step.startswith("thread "):
        thread = threading.Thread(target=exec, args=(step.split(" ", 1)[1], globals()))
        thread.start()
        thread.join()
    else:
        exec(step)
