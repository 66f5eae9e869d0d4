"""The image suite's kernel times: default against tuned against OpenCV.

Run by itself with a JSON object of a test's operator and parameters, it is the OpenCV program for `clgauge run`.
"""

import importlib
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any, Optional

Tests = dict[str, dict[str, Any]]
CALLS = 30


def results_of(command: list[str], scratch: Path) -> Tests:
    path = scratch / "image.json"
    path.unlink(missing_ok=True)
    # A test that failed is shown as such, so the exit code is not needed.
    subprocess.run(command + [f"--json-file={path}", "--log-level=error"], stdout=sys.stderr)
    tests: Tests = json.loads(path.read_text())["tests"]
    return tests


def kernel_time(test: Optional[dict[str, Any]]) -> Optional[float]:
    """In µs."""
    if test is None or test["status"] != "passed":
        return None
    return float(test["measurements"]["OpenCLTimer/[kernels]"]["median"]) / 1000


def call_opencv(row: dict[str, Any]) -> None:
    """As examples/image/opencv.cpp does, with the copies, on an image like that of input.cpp."""
    cv2, numpy = importlib.import_module("cv2"), importlib.import_module("numpy")
    size = (row["width"], row["height"])
    y, x = numpy.indices(size[::-1])
    ramp = (100 + x // 3 + y // 2 + (x // 37 + y // 23) % 2 * 150) % 320 - 64
    colour = (ramp[..., None] + numpy.random.default_rng(0).integers(0, 64, (*ramp.shape, 3))).clip(0, 255)
    colour = colour.astype("uint8")
    grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    real = grey.astype("float32") / 255
    ellipse = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (row.get("ellipse", 3),) * 2)
    weights, matrix = numpy.float32([[-1, 0, 1]] * 3), numpy.float64([[2, 0.5, -500], [0.333, 3, -500]])
    taps, border = (row.get("taps"), row.get("taps", 0) + 4), cv2.BORDER_REPLICATE
    operators: dict[str, tuple[Any, Any]] = {
        "cvt_color": (colour, lambda image: cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)),
        "histogram": (grey, lambda image: cv2.calcHist([image], [0], None, [256], [0, 256])),
        "dilate": (grey, lambda image: cv2.dilate(image, ellipse)),
        "erode": (grey, lambda image: cv2.erode(image, ellipse)),
        "filter2D": (real, lambda image: cv2.filter2D(image, -1, weights, borderType=border)),
        "gaussian": (real, lambda image: cv2.GaussianBlur(image, taps, sigmaX=7, sigmaY=9, borderType=border)),
        "resize": (grey, lambda image: cv2.resize(image, (row["to_width"], row["to_height"]))),
        "warpAffine": (real, lambda image: cv2.warpAffine(image, matrix, size)),
    }
    source, operator = operators[row["operator"]]
    for _ in range(CALLS):
        operator(cv2.UMat(source)).get()


def python_opencv_time(tool: Path, scratch: Path, row: dict[str, Any], device: dict[str, Any]) -> Optional[float]:
    """The sum of each kernel's median launch, in µs. None if OpenCV launched none on that device."""
    path = scratch / "opencv.json"
    command = [str(tool), "run", f"--json-file={path}", "--log-format=none", "--", sys.executable, __file__]
    environment = {**os.environ, "OPENCV_OPENCL_DEVICE": ":CPU:" if device["type"].lower() == "cpu" else ":GPU:"}
    if subprocess.run(command + [json.dumps(row)], env=environment).returncode != 0:
        return None
    results = json.loads(path.read_text())
    if [each["name"] for each in results["context"]["devices"]] != [device["name"]]:
        return None
    measured = next(iter(results["tests"].values()))["measurements"]
    launches = [each for key, each in measured.items() if " GWS[" in key and " #" not in key]
    return sum(float(each["median"] * each["count"]) for each in launches) / CALLS / 1000 or None


def compare(build: Path, scratch: Path, presets: Path, rows: list[str]) -> None:
    suite = [str(build / "bin" / "image_suite"), f"--iterations={CALLS}", "--warmup=2", *rows]
    default = results_of(suite + ["--no-opencv"], scratch)
    tuned = results_of(suite + [f"--presets={presets}"], scratch)
    (device,) = json.loads((scratch / "image.json").read_text())["context"]["devices"]
    has_opencv = any("/opencv@" in name for name in tuned)
    print(f"\nKernel time in µs on {device['name']}, beside OpenCV's {'C++' if has_opencv else 'Python'} build")
    print(f"{'':<36}{'default':>10}{'tuned':>10}{'OpenCV':>10}  winner")
    holds: dict[str, bool] = {}
    for name in (name for name in tuned if "/ours@" in name):
        operator, parameters = name.split("/")[1], tuned[name]["parameters"]
        ours, theirs = kernel_time(tuned[name]), kernel_time(tuned.get(name.replace("/ours@", "/opencv@")))
        if not has_opencv and operator != "hog":
            theirs = python_opencv_time(build / "bin" / "clgauge", scratch, {"operator": operator, **parameters}, device)
        if theirs is not None:
            holds[operator] = holds.get(operator, True) and ours is not None and ours <= theirs
        label = " ".join([operator] + [str(value) for key, value in parameters.items() if key not in ("width", "height")])
        cells = "".join(f"{'-':>10}" if t is None else f"{t:>10.1f}" for t in (kernel_time(default.get(name)), ours, theirs))
        winner = " ".join(f"{key}={value}" for key, value in tuned[name].get("tuned", {}).items())
        print(f"{label:<36}{cells}  {winner}", flush=True)
    print(f"At or under OpenCV in every row: {sum(holds.values())} of {len(holds)} operators")


def image(build: Path, scratch: Path, rows: list[str]) -> None:
    presets = scratch / "image-presets.json"
    suite = str(build / "bin" / "image_suite")
    flags = ["--tune", "--budget=40", "--max-time=30ms", f"--presets={presets}", "--log-format=none", "--log-level=error"]
    subprocess.run([suite, *flags, *rows], check=True)
    compare(build, scratch, presets, rows)


if __name__ == "__main__":
    call_opencv(json.loads(sys.argv[1]))
