"""Whether timing leaves a case's wall time alone, and how well it knows its own cost where it cannot."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

WALL = "Wall clock/Wall clock time"
KERNELS = "OpenCLTimer/[kernels]"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def undisturbed(program: Path, rounds: int) -> None:
    choices = ["wall_clock", "opencl_timer,wall_clock", "opencl_timer"]
    medians: dict[str, dict[tuple[str, str], list[float]]] = {}
    seconds: dict[str, list[float]] = {choice: [] for choice in choices}
    for turn in range(rounds):
        for choice in choices[:: 1 if turn % 2 else -1]:
            start = time.monotonic()
            results = json.loads(output_of(program, f"--instruments={choice}", "--log-format=json"))
            seconds[choice].append(time.monotonic() - start)
            for name, test in results["tests"].items():
                for key, measurement in test["measurements"].items():
                    medians.setdefault(name, {}).setdefault((choice, key), []).append(measurement["median"] / 1000)
    print(f"\n{results['context']['devices'][0]['name'][:35]:<36}{'wall, µs':>10}{'timer on':>10}{'ratio':>8}"
          f"{'kernels':>10}{'wall on':>10}{'ratio':>8}")
    for name, found in medians.items():
        line = f"  {name:<34}"
        for key, alone in ((WALL, choices[0]), (KERNELS, choices[2])):
            one, both = found[alone, key], found[choices[1], key]
            ratio = statistics.median(with_both / with_one for with_one, with_both in zip(one, both))
            line += f"{statistics.median(one):>10.2f}{statistics.median(both):>10.2f}{ratio:>8.3f}"
        print(line)
    print("  seconds a run: " + ", ".join(f"{statistics.median(seconds[choice]):.2f} with {choice}" for choice in choices))


def overhead(build: Path, scratch: Path, rounds: int) -> None:
    spin = str(build / "tests" / "bench" / "spin_loop")
    loops = {
        "empty launches": [spin, "0", "50000", "1000"],
        "empty launches, a wait for each": [spin, "0", "20000", "1"],
        "20,000 steps (50 µs on an H100)": [spin, "20000", "10000", "1000"],
        "440,000 steps (1 ms on an H100)": [spin, "440000", "500", "100"],
        "OpenCV": [sys.executable, str(Path(__file__).with_name("opencv_loop.py"))],
    }
    under_run = [str(build / "bin" / "clgauge"), "run", f"--json-file={scratch}/run.json", "--"]
    print(f"\n{'ms':<36}{'loop alone':>12}{'slowdown':>10}{'stated':>10}{'ratio':>8}{'error of wall':>15}")
    for name, loop in loops.items():
        alone, slowdowns, stated, walls = [], [], [], []
        for turn in range(rounds):
            commands = {"alone": loop, "timed": under_run + loop}
            taken = {way: float(output_of(*commands[way])) for way in list(commands)[:: 1 if turn % 2 else -1]}
            (test,) = json.loads((scratch / "run.json").read_text())["tests"].values()
            if test["measurements"][KERNELS]["calls"] == 0:
                sys.exit(f"{name} launched no kernel. OpenCV takes only a GPU, and opens libOpenCL.so.")
            alone.append(taken["alone"])
            slowdowns.append(taken["timed"] - taken["alone"])
            stated.append(test["measurements"]["Overhead/time"]["sum"])
            walls.append(test["measurements"][WALL]["sum"])
        base, real, said, wall = (statistics.median(values) / 1e6 for values in (alone, slowdowns, stated, walls))
        print(f"  {name:<34}{base:>12.1f}{real:>10.1f}{said:>10.1f}{said / real:>8.2f}{(said - real) / wall:>+15.1%}", flush=True)
