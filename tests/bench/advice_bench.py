"""Whether `clgauge advise` names each twin's waste first, at its line, and how near it comes to the real gain."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parents[1]
# Each rule has the mark of its line in twins.cpp, and the repeats that take about a fifth of a second.
TWINS = {
    "buffer_churn": ("buffer_churn", 1000, 20),
    "repeated_build": ("repeated_build", 50, 10),
    "repeated_upload": ("uploads", 100, 200),
    "round_trip": ("uploads", 50, 100),
    "small_transfers": ("uploads", 60, 50),
    "pageable_transfers": ("uploads", 100, 0),
    "needless_wait": ("needless_wait", 400, 200),
    "launch_bound": ("launches", 150, 200),
    "small_grid": ("launches", 100, 200),
    "register_spill": ("launches", 50, 0),
}


def timed(command: list[str], environment: dict[str, str] | None = None) -> tuple[float, float]:
    """Returns the ns of a repeat, which the program prints, and the seconds that the process took."""
    start = time.monotonic()
    done = subprocess.run(command, env={**os.environ, **(environment or {})}, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return float(done.stdout.split()[0]), time.monotonic() - start


def advised(build: Path, scratch: Path, command: list[str]) -> tuple[dict[str, Any], float]:
    _, seconds = timed([str(build / "bin" / "clgauge"), "advise", f"--json-file={scratch}/advice.json", "--", *command])
    (test,) = json.loads((scratch / "advice.json").read_text())["tests"].values()
    return test, seconds


def real_gain(rounds: int, wasteful: list[str], mended: list[str], fix: dict[str, str]) -> tuple[float, float, float]:
    """Returns the ns of a wasteful repeat, those that mending saves, and the seconds of a wasteful process."""
    pairs = [(timed(wasteful), timed(mended, fix)) for _ in range(rounds)]
    before = statistics.median(old[0] for old, _ in pairs)
    return before, before - statistics.median(new[0] for _, new in pairs), statistics.median(old[1] for old, _ in pairs)


def summary(advice: dict[str, Any]) -> str:
    return f"{advice['rule']} {advice['share']:.0%}" if "share" in advice else str(advice["rule"])


def show(name: str, test: dict[str, Any], repeats: int, real: tuple[float, float, float], took: float, rest: str) -> None:
    before, gain, seconds = real
    first = test["advice"][0] if test["advice"] else {"rule": "none"}
    saving = first.get("saves_ns", 0) / repeats
    foretold = f"{saving / 1000:>10.1f}{saving / gain:>7.2f}" if saving else f"{'':>17}"
    print(f"  {name:<20}{before / 1000:>10.1f}{gain / 1000:>10.1f}{foretold}  {first.get('basis', ''):<10}"
          f"{took / seconds:>6.1f}  {first['rule']}, {rest}", flush=True)


def advice(build: Path, scratch: Path, rounds: int, chosen: list[str]) -> None:
    tool = str(build / "bin" / "clgauge")
    listed = subprocess.run([tool, "devices", "--log-format=json"], capture_output=True, text=True, check=True).stdout
    device = json.loads(listed)["devices"][0]
    lines = (TESTS / "programs" / "twins.cpp").read_text().splitlines()
    twins = str(build / "tests" / "programs" / "twins")
    advised(build, scratch, [twins, "round_trip", "mended", "5"])  # This calibrates the device.
    print(f"\n{device['name']}\n{'µs a repeat':<22}{'wasteful':>10}{'real gain':>10}{'foretold':>10}{'ratio':>7}{'':12}{'time':>6}  first advice")
    for rule, (mark, on_gpu, on_cpu) in TWINS.items():
        repeats = on_gpu if device["type"] == "GPU" else on_cpu
        if repeats == 0 or (chosen and rule not in chosen):
            continue
        wasteful, mended = ([twins, rule, kind, str(repeats)] for kind in ("wasteful", "mended"))
        real = real_gain(rounds, wasteful, mended, {})
        test, took = advised(build, scratch, wasteful)
        marked = next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {mark}"))
        is_right = test["advice"] and marked in [site.get("line") for site in test["advice"][0]["sites"]]
        left = ", ".join(map(summary, advised(build, scratch, mended)[0]["advice"])) or "none"
        show(rule, test, repeats + 1, real, took, f"{'at its' if is_right else 'WRONG'} line; the twin gets {left}")
    for size in ("640x480", "1920x1080") if device["type"] == "GPU" and (not chosen or "camera" in chosen) else ():
        camera = [sys.executable, str(TESTS / "end_to_end" / "scripts" / "camera.py"), size, "200"]
        timed(camera)  # This fills OpenCV's cache of programs.
        real = real_gain(rounds, camera, camera, {"OPENCV_OPENCL_BUFFERPOOL_LIMIT": "1024MB"})
        test, took = advised(build, scratch, camera)
        files = {Path(site.get("file", "")).name for each in test["advice"][:1] for site in each["sites"]}
        show(f"OpenCV {size}", test, 201, real, took, f"in {', '.join(files)}; then {', '.join(map(summary, test['advice'][1:])) or 'none'}")
