"""Brightens the dark corners of a camera's frames. It is slow on purpose; docs/walkthrough.md finds out why."""

from __future__ import annotations

import numpy
import pyopencl
from numpy.typing import NDArray

HEIGHT, WIDTH = 1080, 1920
COPIED = pyopencl.mem_flags.COPY_HOST_PTR
SOURCE = """
kernel void brighten(global uchar16* frame, global const float16* gains) {
    const size_t i = get_global_id(0);
    frame[i] = convert_uchar16(convert_int16(fmin(convert_float16(frame[i]) * gains[i], 255.0f)));
}
"""


class Vignette:
    def __init__(self) -> None:
        self.context = pyopencl.create_some_context(interactive=False)
        self.queue = pyopencl.CommandQueue(self.context)
        self.kernel = pyopencl.Kernel(pyopencl.Program(self.context, SOURCE).build(), "brighten")
        down, across = numpy.indices((HEIGHT, WIDTH))
        self.gains = (1 + numpy.hypot(across / WIDTH - 0.5, down / HEIGHT - 0.5)).astype(numpy.float32)
        self.frame_buffer = pyopencl.Buffer(self.context, pyopencl.mem_flags.READ_WRITE, HEIGHT * WIDTH)

    def correct(self, frame: NDArray[numpy.uint8]) -> None:
        self.gain_buffer = pyopencl.Buffer(self.context, COPIED, hostbuf=self.gains)
        pyopencl.enqueue_copy(self.queue, self.frame_buffer, frame)
        self.kernel(self.queue, (frame.size // 16,), None, self.frame_buffer, self.gain_buffer)
        pyopencl.enqueue_copy(self.queue, frame, self.frame_buffer)


if __name__ == "__main__":
    vignette = Vignette()
    picture = numpy.empty((HEIGHT, WIDTH), numpy.uint8)
    for number in range(200):
        picture.fill(number // 2)
        picture[-1, -1] = number
        vignette.correct(picture)
