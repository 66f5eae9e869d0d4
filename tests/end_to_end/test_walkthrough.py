"""Follows docs/walkthrough.md in a copy of its examples, with an installed clgauge."""

import re
import shutil
import sys

from support import *

PAGE = (ROOT / "docs" / "walkthrough.md").read_text()


def follow(text, env):
    """Runs each `sh` block, makes each change, and returns what was printed."""
    printed = ""
    for kind, block in re.findall(r"```(sh|diff)\n(.*?)```", text, re.S):
        if kind == "diff":
            call("git", "apply", "--unidiff-zero", "-p0", input=block)
        else:
            # A busy machine may keep a gate from being sure, which is exit code 4.
            done = call("bash", "-ec", block, env=env, stdin=subprocess.DEVNULL, code=None)
            assert done.returncode in ((0, 4) if "clgauge ab" in block else (0,)), done.stdout + done.stderr
            printed += done.stdout + done.stderr
    return printed


def test_its_commands_lead_to_a_mended_program_and_a_gate():
    prefix = Path("prefix").resolve()
    call("cmake", "--install", BUILD, "--prefix", prefix)
    Path(prefix, "bin", "python3").symlink_to(sys.executable)
    os.chdir(shutil.copytree(ROOT / "examples" / "walkthrough", "work"))
    env = {
        **POCL,
        **PACKAGE,
        "PATH": f"{prefix}/bin:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": str(next(prefix.glob("lib*/**/pkgconfig"))),
        "PYTEST_PLUGINS": "clgauge_pytest",
    }
    in_cpp, in_python = PAGE.split("\n## 1. ")[1].split("\n## The same in Python")
    for text, case in ((in_cpp, "Vignette/correct"), (in_python, "test_vignette.py::test_correct")):
        printed = follow(text, env)
        site = re.search(r"repeated_upload.*?(vignette\.\w+:\d+)", text, re.S)[1]
        assert re.search(rf"repeated_upload.*{site} in", printed, re.S)
        assert re.search(rf"{case} .* (faster|inconclusive)", printed)
