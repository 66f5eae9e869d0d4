"""What the Python package costs, and whether it measures what `clgauge run` does."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

REGION_COSTS = """
import clgauge, contextlib, statistics, timeit
def cost(statement):
    return timeit.timeit(statement, number=100_000, globals=globals()) * 1e4
empty, region = "with contextlib.nullcontext(): pass", "with clgauge.region('step'): pass"
pairs = [(cost(empty), cost(region)) for _ in range(15)]
with clgauge.profile(instruments="region_timer"):
    heard = min(cost(region) for _ in range(3))
print(*map(statistics.median, zip(*pairs)), heard)
"""

# The library is imported first, which is the harder order.
CAMERA = """
import contextlib, cv2, runpy, sys
import clgauge
script, output = sys.argv[1:]
sys.argv = [script, "1920x1080", "200"]
with clgauge.profile(json_file=output) if output else contextlib.nullcontext():
    runpy.run_path(script)
"""


def _environment(build: Path) -> dict[str, str]:
    return {**os.environ, "PYTHONPATH": str(build / "python")}


def region_costs(build: Path) -> None:
    printed = subprocess.check_output([sys.executable, "-c", REGION_COSTS], env=_environment(build))
    empty, unheard, heard = map(float, printed.split())
    print(f"  in Python: {unheard:.0f} ns while nothing listens, {unheard / empty:.2f} of nullcontext; {heard:.0f} ns in a profile")


def agreement(build: Path, scratch: Path, rounds: int) -> None:
    output = scratch / "camera.json"
    script = [sys.executable, "-c", CAMERA, str(Path(__file__).parents[1] / "end_to_end" / "scripts" / "camera.py")]
    under_run = [str(build / "bin" / "clgauge"), "run", f"--json-file={output}", "--", *script, ""]

    def kernels(command: list[str]) -> tuple[dict[str, int], int]:
        subprocess.run(command, env=_environment(build), capture_output=True, check=True)
        (test,) = json.loads(output.read_text())["tests"].values()
        keys = test["measurements"]
        calls = {key: each["calls"] for key, each in keys.items() if each.get("subject") == "kernel"}
        return calls, keys["OpenCLTimer/[kernels]"]["sum"]

    pairs = [(kernels([*script, str(output)]), kernels(under_run)) for _ in range(rounds)]
    are_same = all(inside[0] == outside[0] for inside, outside in pairs)
    ratio = statistics.median(inside[1] / outside[1] for inside, outside in pairs)
    print(f"profile() ÷ clgauge run: the kernels' total is {ratio:.3f}, and their counts are {'the same' if are_same else 'DIFFERENT'}")
