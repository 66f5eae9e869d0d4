"""Two pyopencl workers, which the pool kills when it closes."""

import multiprocessing

import numpy
import pyopencl as cl

both_have_a_task = multiprocessing.Barrier(2)


def work(start):
    both_have_a_task.wait()
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    twice = cl.Program(context, "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }").build().twice
    numbers = numpy.full(64, start, "i4")
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
    for _ in range(5):
        twice(queue, numbers.shape, None, buffer)
    cl.enqueue_copy(queue, numbers, buffer)
    return numbers[0]


with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(work, [1, 2], 1) == [32, 64]
