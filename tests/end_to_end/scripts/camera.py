"""An OpenCV loop as a camera's would be: camera.py WIDTHxHEIGHT FRAMES. It prints the ns of one frame."""

import sys
import time

import cv2
import numpy

width, height = map(int, sys.argv[1].split("x"))
frames = int(sys.argv[2])
pictures = numpy.random.default_rng(0).integers(0, 256, (4, height, width, 3), dtype=numpy.uint8)


def frame(picture, previous):
    grey = cv2.cvtColor(cv2.UMat(picture), cv2.COLOR_BGR2GRAY)
    smooth = cv2.GaussianBlur(grey, (5, 5), 1.2)
    small = cv2.resize(smooth, (width // 2, height // 2))
    across = cv2.Sobel(small, cv2.CV_32F, 1, 0)
    down = cv2.Sobel(small, cv2.CV_32F, 0, 1)
    strength = cv2.convertScaleAbs(cv2.magnitude(across, down))
    moved = cv2.absdiff(small, small if previous is None else previous)
    _, mask = cv2.threshold(cv2.add(moved, strength), 60, 255, cv2.THRESH_BINARY)
    return small, cv2.dilate(mask, None).get()


previous, _ = frame(pictures[0], frame(pictures[1], None)[0])
start = time.perf_counter_ns()
for number in range(frames):
    previous, mask = frame(pictures[number % len(pictures)], previous)
print((time.perf_counter_ns() - start) // frames, int(mask.sum()))
