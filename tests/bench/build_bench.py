"""Measures what it costs a project to take clgauge in with FetchContent."""

import os
import subprocess
import time
from pathlib import Path

PROJECT = """cmake_minimum_required(VERSION 3.21)
project(user CXX)
include(FetchContent)
FetchContent_Declare(clgauge SOURCE_DIR {source})
FetchContent_MakeAvailable(clgauge)
add_executable(bench case.cpp)
target_link_libraries(bench PRIVATE clgauge::main)
"""


def cpu_seconds_to_build(name: str, source: Path, project: Path, case: str) -> float:
    project.mkdir()
    (project / "CMakeLists.txt").write_text(PROJECT.format(source=source))
    (project / "case.cpp").write_text(case)
    uncached = {**os.environ, "CCACHE_DISABLE": "1"}
    configure = ["cmake", "-S", str(project), "-B", f"{project}/b", "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release"]
    subprocess.run(configure, env=uncached, check=True, stdout=subprocess.DEVNULL)
    start = time.monotonic()
    build = subprocess.Popen(["ninja", "-C", f"{project}/b", "-j2"], env=uncached, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(build.pid, 0)
    if status != 0:
        raise SystemExit(f"the build of {name} failed")
    cpu: float = usage.ru_utime + usage.ru_stime
    print(
        f"FetchContent of {name}, with two jobs: {time.monotonic() - start:.0f} s, {cpu:.0f} s of CPU, "
        f"{usage.ru_maxrss / 2**20:.1f} GiB for the largest job, and a binary of {(project / 'b/bench').stat().st_size / 1e6:.1f} MB"
    )
    return cpu


def fetch_content(root: Path, scratch: Path, case: str, against: str | None) -> None:
    ours = cpu_seconds_to_build("this tree", root, scratch / "ours", case)
    if against:
        source = scratch / "other_source"
        source.mkdir()
        archive = subprocess.run(["git", "-C", str(root), "archive", against], check=True, capture_output=True).stdout
        subprocess.run(["tar", "-x", "-C", str(source)], input=archive, check=True)
        print(f"This tree takes {ours / cpu_seconds_to_build(against, source, scratch / 'other', case):.2f} of that CPU time")
