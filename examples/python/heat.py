"""Lets heat spread over a plate with pyopencl, and measures each frame's stages: python heat.py [out.json]"""

from __future__ import annotations

import sys

import numpy
import pyopencl
import pyopencl.array

import clgauge

SIDE = 512
FRAMES = 30
STEPS_A_FRAME = 8
SOURCE = """
kernel void spread(global const float* now, global float* next) {
    const int side = get_global_size(0), x = get_global_id(0), y = get_global_id(1);
    const int left = max(x - 1, 0), right = min(x + 1, side - 1), up = max(y - 1, 0), down = min(y + 1, side - 1);
    next[y * side + x] = 0.2f * (now[y * side + x] + now[y * side + left] + now[y * side + right]
                                 + now[up * side + x] + now[down * side + x]);
}
"""


class Plate:
    def __init__(self) -> None:
        context = pyopencl.create_some_context(interactive=False)
        self.queue = pyopencl.CommandQueue(context)
        self.spread = pyopencl.Kernel(pyopencl.Program(context, SOURCE).build(), "spread")
        heat = numpy.zeros((SIDE, SIDE), numpy.float32)
        heat[SIDE // 2, SIDE // 2] = 1000
        self.now = pyopencl.array.to_device(self.queue, heat)
        self.next = pyopencl.array.empty_like(self.now)

    def step(self) -> None:
        self.spread(self.queue, (SIDE, SIDE), None, self.now.data, self.next.data)
        self.now, self.next = self.next, self.now

    @clgauge.region("total")
    def total(self) -> float:
        return float(pyopencl.array.sum(self.now).get())


def main() -> None:
    plate = Plate()
    plate.step()  # The first calls build programs, which the profile is to leave out.
    plate.total()

    with clgauge.profile(deadline="33ms") as profile:
        for frame in range(FRAMES):
            with clgauge.region("frame", frame=frame):
                with clgauge.region("simulate"):
                    for _ in range(STEPS_A_FRAME):
                        plate.step()
                total = plate.total()
    print(profile)
    print(f"The plate still holds {total:.0f} of its 1000 units of heat.\n")
    print(clgauge.measure(plate.step))
    if len(sys.argv) > 1:
        profile.save(sys.argv[1])


if __name__ == "__main__":
    main()
