"""Runs a chain of OpenCV's filters on the OpenCL device, and prints the ns that its loop took."""

import importlib
import time

cv2, numpy = map(importlib.import_module, ("cv2", "numpy"))  # they have no annotations to check against
IMAGE = cv2.UMat(numpy.random.default_rng(0).integers(0, 255, (480, 640, 3), numpy.uint8))


def frame() -> None:
    grey = cv2.cvtColor(IMAGE, cv2.COLOR_BGR2GRAY)
    for _ in range(12):
        blurred = cv2.GaussianBlur(grey, (5, 5), 0)
        _, edges = cv2.threshold(cv2.absdiff(grey, blurred), 10, 255, cv2.THRESH_BINARY)
        grey = cv2.add(blurred, cv2.dilate(edges, None))
    grey.get()


frame()
start = time.perf_counter_ns()
for _ in range(500):
    frame()
print(time.perf_counter_ns() - start)
