"""Each kernel and kind of transfer names the user's own line. A comment such as `@loop` marks the line to be found."""

import os
import sys
from pathlib import Path

import pytest
from c_programs import SOURCES, library, program
from support import *

# SITES_PYTHONS may name further interpreters, separated by colons. They need only ctypes.
PYTHONS = [sys.executable, *filter(None, os.environ.get("SITES_PYTHONS", "").split(":"))]
PRELUDE = """#include "plain_opencl.h"
#include <pthread.h>
#include <signal.h>
static struct Device device;
static cl_kernel kernel;
static size_t one = 1;
#define OPEN() device = open_device(), kernel = named_kernel(device, "k_1000")
#define LAUNCH() check(clEnqueueNDRangeKernel(device.queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL))
"""
SIMPLE = PRELUDE + """
__attribute__((noinline)) static void step(void) {
    LAUNCH(); // @step
}
int main(int argc, char** argv) {
    OPEN();
    cl_mem buffer = clCreateBuffer(device.context, CL_MEM_READ_WRITE, 8, NULL, NULL);
    check(clEnqueueWriteBuffer(device.queue, buffer, CL_TRUE, 0, 8, &one, 0, NULL, NULL)); // @write
    LAUNCH(); // @first
    for (int i = 0; i < 5; ++i) step();
    clFinish(device.queue);
    if (argc > 1 && argv[1][0] == 'k') raise(SIGKILL);
    if (argc > 2) rename(argv[1], argv[2]);
}
"""


def line(text, mark):
    (number,) = [i for i, each in enumerate(text.splitlines(), 1) if each.endswith("@" + mark)]
    return number


def sites(test, key="k_1000"):
    return timer(test, key)["sites"]


def lines(test, key="k_1000"):
    return [site["line"] for site in sites(test, key)]


def kernel_places(test):
    kernels = [each for each in test["measurements"].values() if each.get("subject") == "kernel"]
    return {(site["file"], site["line"], site["function"]) for each in kernels for site in each["sites"]}


def cpp_program(text, *flags):
    Path("app.cpp").write_text(text)
    call("c++", *flags, f"-I{SOURCES}", "app.cpp", "-o", "app", "-lOpenCL")
    return Path("app").resolve()


def script(text, name="app.py"):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name).resolve()


@pytest.mark.parametrize("compiler", ["cc", "clang"])
def test_c_has_lines_in_every_output(compiler):
    app = program("app", "-g", "-lOpenCL", text=SIMPLE, compiler=compiler)
    table = call(TOOL, "run", "--json-file=out.json", "--", app).stderr
    test = only(load()["tests"])
    assert sites(test) == [
        {"function": "step", "file": "app.c", "line": line(SIMPLE, "step"), "module": "app", "calls": 5},
        {"function": "main", "file": "app.c", "line": line(SIMPLE, "first"), "module": "app", "calls": 1},
    ]
    assert lines(test, "[write]") == [line(SIMPLE, "write")]
    cell = f"app.c:{line(SIMPLE, 'step')} +1"
    assert cell in table and cell in call(TOOL, "report", "out.json").stdout
    call(TOOL, "report", "out.json", "--html-file=out.html")
    assert f"at app.c:{line(SIMPLE, 'first')} in main" in Path("out.html").read_text()


def test_without_debug_information_there_are_symbols_or_the_module():
    assert sites(only(run(program("app", "-lOpenCL", text=SIMPLE)))) == [
        {"function": "step", "module": "app", "calls": 5},
        {"function": "main", "module": "app", "calls": 1},
    ]
    assert sites(only(run(program("app", "-s", "-lOpenCL", text=SIMPLE)))) == [{"module": "app", "calls": 6}]


def test_a_killed_program_keeps_its_sites():
    test = only(run(program("app", "-g", "-lOpenCL", text=SIMPLE), "kill", code=None))
    assert lines(test) == [line(SIMPLE, "step"), line(SIMPLE, "first")]


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_a_rebuilt_file_gives_no_line(build_id):
    flags = "-g", f"-Wl,--build-id={build_id}", "-lOpenCL"
    app = program("app", *flags, text=SIMPLE)
    assert lines(only(run(app)))[0] == line(SIMPLE, "step")
    rebuilt = program("new", *flags, text="\n" + SIMPLE)
    assert sites(only(run(app, rebuilt, app))) == [{"module": "app", "calls": 6}]


def test_late_and_seldom_lines_are_found_and_ranked_but_not_counted():
    text = PRELUDE + """
    int main(void) {
        OPEN();
        for (int i = 0; i < 65536; ++i) {
            if (i % 8 == 0) LAUNCH(); // @eighth
            LAUNCH(); // @always
            if (i % 256 == 255) clFinish(device.queue);
        }
        for (int i = 0; i < 100; ++i) LAUNCH(); // @tail
        LAUNCH(); // @last
        clFinish(device.queue);
    }"""
    test = only(run(program("app", "-g", "-O0", "-lOpenCL", text=text)))
    assert lines(test)[0] == line(text, "always")
    assert set(lines(test)) == {line(text, mark) for mark in ("always", "eighth", "tail", "last")}
    assert not any("calls" in site for site in sites(test))


def test_threads_that_share_a_queue():
    text = PRELUDE + """
    static void* left(void* unused) { for (int i = 0; i < 3000; ++i) LAUNCH(); return unused; } // @left
    static void* right(void* unused) { for (int i = 0; i < 3000; ++i) LAUNCH(); return unused; } // @right
    int main(void) {
        pthread_t threads[4];
        OPEN();
        for (int i = 0; i < 4; ++i) pthread_create(&threads[i], NULL, i % 2 ? left : right, NULL);
        for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
        clFinish(device.queue);
    }"""
    test = only(run(program("app", "-g", "-O0", "-lOpenCL", text=text)))
    assert sorted(lines(test)) == [line(text, "left"), line(text, "right")]


@pytest.mark.parametrize("flags", [["-O2", "-g"], ["-O0"]], ids=["inlined", "no debug information"])
def test_the_cpp_bindings_and_the_standard_library_are_passed_over(flags):
    text = """#include "plain_opencl.h"
    #define CL_HPP_TARGET_OPENCL_VERSION 120
    #define CL_HPP_MINIMUM_OPENCL_VERSION 120
    #include <CL/opencl.hpp>
    namespace app {
    template <typename T>
    std::vector<T> blur(cl::CommandQueue& queue, const cl::Buffer& buffer, const cl::Kernel& kernel) {
        std::vector<T> data(4);
        check(queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(4))); // @launch
        check(cl::copy(queue, buffer, data.begin(), data.end())); // @copy
        return data;
    }
    }
    int main() {
        Device device = open_device();
        cl::CommandQueue queue{device.queue};
        app::blur<int>(queue, {cl::Context{device.context}, CL_MEM_READ_WRITE, 16}, cl::Kernel{named_kernel(device, "k_1000")});
    }"""
    test = only(run(cpp_program(text, *flags)))
    for key, mark in ("k_1000", "launch"), ("[map]", "copy"):
        place = {"file": "app.cpp", "line": line(text, mark)} if "-g" in flags else {}
        (site,) = sites(test, key)
        assert site.pop("function").removeprefix("app::").startswith("blur")
        assert site == {**place, "module": "app", "calls": 1}


def test_clblast_is_passed_over():
    text = PRELUDE + """#include <clblast_c.h>
    int main(void) {
        device = open_device();
        cl_mem x = clCreateBuffer(device.context, CL_MEM_READ_WRITE, 400, NULL, NULL);
        check(CLBlastSscal(100, 2, x, 0, 1, &device.queue, NULL)); // @scale
        clFinish(device.queue);
    }"""
    test = only(run(program("app", "-g", "-lOpenCL", "-lclblast", text=text), env=POCL))
    assert kernel_places(test) == {("app.c", line(text, "scale"), "main")}


def test_a_program_that_is_all_library_gives_its_module_and_symbol():
    Path("site-packages").mkdir()
    engine = library("libengine.so", "-lOpenCL", text=PRELUDE + "int main(void) { OPEN(); LAUNCH(); return 0; }")
    app = program("site-packages/app", engine.rename("site-packages/libengine.so").resolve(), text="")
    assert sites(only(run(app))) == [{"function": "main", "module": "libengine.so", "calls": 1}]


@pytest.fixture
def engine():
    return library("libengine.so", "-lOpenCL", text=PRELUDE + "void begin(void) { OPEN(); } void go(void) { LAUNCH(); }")


@pytest.mark.parametrize("python", PYTHONS)
def test_ctypes_which_lets_go_of_the_gil(engine, python):
    text = """import ctypes, threading
engine = ctypes.CDLL("./libengine.so")
engine.begin()
def größe():
    for _ in range(3):
        engine.go()  # @thread
def frames():
    for _ in range(300):
        yield engine.go()  # @generator
thread = threading.Thread(target=größe)
thread.start()
thread.join()
list(frames())
engine.go()  # @last
"""
    assert sites(only(run(python, script(text, "相机.py")))) == [
        {"function": function, "file": "相机.py", "line": line(text, mark)}
        for function, mark in [("frames", "generator"), ("größe", "thread"), ("<module>", "last")]
    ]


@pytest.mark.parametrize("python", PYTHONS)
def test_threads_that_launch_while_python_ends(python):
    # Each new size is a new tally, whose first stacks are taken. The exit handler gives the threads time to do so.
    library("libengine.so", "-lOpenCL", text=PRELUDE + """#include <unistd.h>
    static void linger(void) { usleep(50000); _exit(0); }
    void begin(void) { OPEN(); LAUNCH(); atexit(linger); }
    void spin(void) {
        for (size_t i = 8;; ++i, usleep(50)) {
            const size_t size = i / 8;
            clEnqueueNDRangeKernel(device.queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL);
        }
    }""")
    text = """import ctypes, threading, time
engine = ctypes.CDLL("./libengine.so")
engine.begin()  # @begin
for _ in range(3):
    threading.Thread(target=lambda: engine.spin(), daemon=True).start()
time.sleep(0.01)
"""
    assert line(text, "begin") in [site.get("line") for site in sites(only(run(python, script(text))))]


def test_pyopencl():
    text = """import numpy, pyopencl as cl, pyopencl.array
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
def step():
    data = cl.array.to_device(queue, numpy.ones(8, numpy.float32))  # @write
    data = data + data  # @add
    return data.get()  # @read
step()
"""
    test = only(run(sys.executable, script(text), env=POCL))
    assert kernel_places(test) == {("app.py", line(text, "add"), "step")}
    assert lines(test, "[write]") == [line(text, "write")] and lines(test, "[read]") == [line(text, "read")]


def test_opencv_from_python():
    text = """import cv2, numpy
image = cv2.UMat(numpy.ones((64, 64), numpy.uint8))
def frame():
    cv2.add(image, image)  # @add
    cv2.absdiff(image, image).get()  # @difference
for _ in range(20):
    frame()
"""
    test = only(run(sys.executable, script(text), env={**POCL, "OPENCV_OPENCL_DEVICE": ":CPU:"}))
    assert lines(test, "KF {OP_ADD}") == [line(text, "add")]
    assert lines(test, "KF {OP_ABSDIFF}") == [line(text, "difference")]


def test_a_home_folder_stays_out_of_a_path(engine):
    Path("home/code").mkdir(parents=True)
    Path("work").mkdir()
    app = script(f"import ctypes; e = ctypes.CDLL('{engine}'); e.begin(); e.go()", "home/code/app.py")
    call(TOOL, "run", "--json-file=../out.json", "--", sys.executable, app, cwd="work", env={"HOME": str(app.parents[1])})
    assert sites(only(load()["tests"]))[0]["file"] == "~/code/app.py"


def test_a_session_has_symbols():
    test = only(measure(PROGRAMS / "frames", "unmarked"))
    assert {(site["function"], site["module"]) for site in sites(test, "[read]")} == {("unmarked", "frames")}


def test_cases_take_no_stacks():
    tests = measure(PROGRAMS / "launches", "--filter=once", "--instruments=opencl_timer")
    kernels = [each for test in tests.values() for each in test["measurements"].values() if each.get("subject") == "kernel"]
    assert kernels and not any("sites" in each for each in kernels)
