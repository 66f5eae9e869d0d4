"""Three OpenCV operators whose kernels are all named KF."""

import cv2
import numpy

a = cv2.UMat(numpy.full((64, 64), 6, "f4"))
b = cv2.UMat(numpy.full((64, 64), 2, "f4"))
for operator, repeats, expected in ((cv2.add, 1, 8), (cv2.absdiff, 2, 4), (cv2.divide, 3, 3)):
    for _ in range(repeats):
        assert (operator(a, b).get() == expected).all()
