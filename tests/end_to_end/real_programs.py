"""Checks of real programs under `clgauge run`, for any loader and real driver."""

import sys
from pathlib import Path

from support import *


def kernels_of(test):
    return {
        key.split("/", 1)[1]: each["calls"]
        for key, each in test["measurements"].items()
        if each.get("subject") == "kernel"
    }


def script(name):
    return sys.executable, Path(__file__).with_name("scripts") / name


def c_program(env):
    test = run(PROGRAMS / "count", env=env)["count"]
    assert kernels_of(test) == {"count": 5} and not test["unmeasured"]
    assert timer(test, "[write]")["bytes"] == timer(test, "[read]")["bytes"] == 1024
    assert 0 < timer(test, "[busy]")["sum"] < wall(test)["sum"]


def clpeak(env):
    assert sum(kernels_of(only(run("clpeak", "--kernel-latency", env=env))).values()) > 1000


def clblast(env):
    kernels = kernels_of(only(run(PROGRAMS / "axpy", env=env)))
    name = min(kernels)  # CLBlast has several, and picks one for the device
    assert kernels == {name: 4, name + " {program 1}": 3, name + " {program 2}": 1}


def opencv(env):
    env = {**env, "OPENCV_OPENCL_DEVICE": ":CPU:", "OPENCV_OPENCL_CACHE_DIR": str(Path("cache").resolve())}
    for from_source in (True, False):
        test = run(*script("arithmetic.py"), env=env)["arithmetic.py"]
        assert ("OpenCLCalls/clCreateProgramWithSource" in test["measurements"]) == from_source
        assert kernels_of(test) == {"KF": 6, "KF {OP_ADD}": 1, "KF {OP_ABSDIFF}": 2, "KF {OP_DIV_SCALE}": 3}


def pyopencl(env):
    for _cache in ("cold", "warm"):
        tests = run(*script("pool.py"), env={**env, "XDG_CACHE_HOME": str(Path("cache").resolve())})
        assert [kernels_of(test) for test in tests.values()] == [{"twice": 10}, {"twice": 5}, {"twice": 5}]


def python_package(env):
    env = {**env, **PACKAGE, "OPENCV_OPENCL_DEVICE": ":CPU:"}
    for caller in ("pyopencl", "opencv", "ctypes"):
        call(*script("callers.py"), caller, "late", env=env)
        test = only(load("profile.json")["tests"])
        assert list(kernels_of(test).values()) == [5] and not test["unmeasured"]
    Path("profile.json").replace("out.json")


def linked_in(env):
    tests = measure(
        BUILD / "bin" / "clgauge_examples",
        "--instruments=opencl_timer,wall_clock",
        "--iterations=2",
        "--filter=size=512|CLBlast|OpenCV",
        "--set=n=64",
        env=env,
    )
    assert len(tests) == 3
    for test in tests.values():
        assert test["status"] == "passed" and timer(test, "[kernels]")["sum"] > 0
        wall_of_timed_calls = wall(test)["sum"] + test["measurements"]["Overhead/time"]["sum"]
        assert timer(test, "[busy]")["sum"] < wall_of_timed_calls


CHECKS = [c_program, clpeak, clblast, opencv, pyopencl, python_package, linked_in]
