"""Real programs on the other pairs of loader and driver. `./dev test --full` fetches them."""

from pathlib import Path

import pytest
import real_programs
from c_programs import library, program, renamed, system_loader
from support import *


@pytest.mark.parametrize("check", real_programs.CHECKS)
@pytest.mark.parametrize("loader, pocl", [("cuda", "3"), ("cuda", "7"), ("ocl-icd", "7")])
def test_pair(loader, pocl, check):
    # Folders with nothing else in them, so that no other library of the environment is picked up.
    file = (DEPENDENCIES / ("cuda" if loader == "cuda" else "pocl") / "lib" / "libOpenCL.so.1").resolve(strict=True)
    Path("loader").mkdir()
    for name in ("libOpenCL.so", "libOpenCL.so.1"):
        Path("loader", name).symlink_to(file)
    Path("vendors").mkdir()
    prefix = DEPENDENCIES / "pocl" if pocl == "7" else Path("/")
    Path("vendors/pocl.icd").write_text((prefix / "etc/OpenCL/vendors/pocl.icd").read_text())
    env = {"LD_LIBRARY_PATH": str(Path("loader").resolve()), "OCL_ICD_VENDORS": f"{Path('vendors').resolve()}/"}
    if pocl == "7":
        env["LD_PRELOAD"] = str(prefix / "lib" / "libstdc++.so.6")  # it needs a newer one than the programs load
    check(env)
    assert load()["context"]["devices"][0]["driver"].startswith(pocl)


@pytest.mark.parametrize(
    "first, second, drivers, launches",
    [
        ("system", "ocl-icd", ("pocl 7", "pocl 7"), 321),
        ("system", "cuda", ("pocl 3", "pocl 3"), 321),
        ("ocl-icd", "system", ("pocl 3", "pocl 3"), 321),
        ("ocl-icd", "system", ("pocl 7", "pocl 7"), 321),
        ("ocl-icd", "system", ("test", "pocl 3"), 321),
        ("ocl-icd", "cuda", ("test", "pocl 7"), 321),
        # The newer loader cannot call a driver of cl_khr_icd 2.0 that only an older one has started.
        ("ocl-icd", "system", ("test", "pocl 7"), 21),
    ],
)
def test_two_loaders_in_one_process(first, second, drivers, launches):
    def steps(loader, driver):
        Path(loader).mkdir()
        prefix = DEPENDENCIES / "pocl" if driver == "pocl 7" else Path("/")
        listing = DRIVERS / "icd/test.icd" if driver == "test" else prefix / "etc/OpenCL/vendors/pocl.icd"
        Path(loader, "driver.icd").write_text(listing.read_text())
        folder = DEPENDENCIES / ("cuda" if loader == "cuda" else "pocl")
        copy = renamed(system_loader() if loader == "system" else folder / "lib/libOpenCL.so.1", f"lib{loader:_<6.6}.so.1")
        return f"OCL_ICD_VENDORS={loader}/", library(f"{loader}.so", "engine.c", "-DFROM_SOURCE", copy)

    (early_vendors, early), (late_vendors, late) = steps(first, drivers[0]), steps(second, drivers[1])
    env = {"LD_PRELOAD": str(DEPENDENCIES / "pocl/lib/libstdc++.so.6")}
    host = program("host", "plugin_host.c")
    test = only(run(host, early_vendors, f"{early}:20", late_vendors, f"{late}:300", f"{early}:1", env=env))
    assert timer(test, "k_1000")["calls"] == launches
    assert any("second OpenCL library" in note for note in test["notes"]) == (launches != 321)
