"""Some of OpenCV's filters and transforms, on a UMat."""

import os
from statistics import geometric_mean
from typing import Any, Callable

import cv2
import numpy as np

from .timing import Figures, best_milliseconds

OPERATIONS: list[Callable[[Any], Any]] = [
    lambda image: cv2.GaussianBlur(image, (7, 7), 1.5),
    lambda image: cv2.Sobel(image, cv2.CV_16S, 1, 0),
    lambda image: cv2.medianBlur(image, 5),
    lambda image: cv2.bilateralFilter(image, 5, 30, 3),
    lambda image: cv2.erode(image, np.ones((5, 5), np.uint8)),
    lambda image: cv2.resize(image, (1333, 777)),
    cv2.pyrDown,
    cv2.equalizeHist,
]


def measure() -> Figures:
    os.environ["OPENCV_OPENCL_DEVICE"] = ":CPU:"
    if not cv2.ocl.useOpenCL():
        raise RuntimeError("OpenCV does not use the device")
    noise = np.random.default_rng(1).integers(0, 256, (1080, 1920), np.uint8)
    picture = cv2.equalizeHist(cv2.GaussianBlur(noise, (0, 0), 2))
    image = cv2.UMat(picture)
    for operation in OPERATIONS:
        difference = np.abs(operation(image).get().astype(float) - operation(picture))
        np.testing.assert_array_less(difference.mean(), 1)
    times = [best_milliseconds(lambda: run(image), cv2.ocl.finish) for run in OPERATIONS]
    yield "opencv_filters", geometric_mean(times), "ms"
