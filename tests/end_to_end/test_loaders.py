"""Real programs on the other pairs of loader and driver. `./dev test --full` fetches them."""

from pathlib import Path

import pytest
import real_programs
from support import *


@pytest.mark.parametrize("check", real_programs.CHECKS)
@pytest.mark.parametrize("loader, pocl", [("cuda", "3"), ("cuda", "7"), ("ocl-icd", "7")])
def test_pair(loader, pocl, check):
    # Folders with nothing else in them, so that no other library of the environment is picked up.
    library = (DEPENDENCIES / ("cuda" if loader == "cuda" else "pocl") / "lib" / "libOpenCL.so.1").resolve(strict=True)
    Path("loader").mkdir()
    for name in ("libOpenCL.so", "libOpenCL.so.1"):
        Path("loader", name).symlink_to(library)
    Path("vendors").mkdir()
    prefix = DEPENDENCIES / "pocl" if pocl == "7" else Path("/")
    Path("vendors/pocl.icd").write_text((prefix / "etc/OpenCL/vendors/pocl.icd").read_text())
    env = {"LD_LIBRARY_PATH": str(Path("loader").resolve()), "OCL_ICD_VENDORS": f"{Path('vendors').resolve()}/"}
    if pocl == "7":
        env["LD_PRELOAD"] = str(prefix / "lib" / "libstdc++.so.6")  # it needs a newer one than the programs load
    check(env)
    assert load()["context"]["devices"][0]["driver"].startswith(pocl)
