"""The power instrument's accuracy and cost: against simulated sensors, and on an NVIDIA GPU."""

import json
import os
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Callable

Truth = Callable[[float], float]  # the joules spent by that time


def results_of(command: list[str]) -> dict[str, Any]:
    done = subprocess.run(command + ["--log-format=json"], stdout=subprocess.PIPE, check=True)
    tests: dict[str, Any] = json.loads(done.stdout)["tests"]
    return tests


@contextmanager
def simulated(sys: Path, is_counter: bool, period: float, truth: Truth) -> Iterator[None]:
    """A RAPL zone that wraps every 97 J, or an INA226 that gives its last period's mean."""
    folder = sys / "class" / ("powercap/intel-rapl:0" if is_counter else "hwmon/hwmon0")
    folder.mkdir(parents=True)
    (folder / "name").write_text("package-0\n" if is_counter else "ina226\n")
    (folder / "max_energy_range_uj").write_text("97000000\n")
    (folder / "update_interval").write_text(f"{period * 1000}\n")
    done = threading.Event()

    def publish() -> None:
        now = time.monotonic()
        value = truth(now) % 97 if is_counter else (truth(now) - truth(now - period)) / period
        (folder / "new").write_text(f"{round(value * 1e6)}\n")
        (folder / "new").replace(folder / ("energy_uj" if is_counter else "power1_input"))

    def update() -> None:
        while not done.wait(period - time.monotonic() % period):
            publish()

    publish()
    thread = threading.Thread(target=update)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def sampler_share(command: list[str]) -> float:
    """The share of a core that the sampler's thread takes under `clgauge run`, over 10 s."""
    process = subprocess.Popen(command + ["--instruments=power", "--log-format=none", "--", "sleep", "13"])

    def cpu_seconds() -> float:
        fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    time.sleep(2)
    before = cpu_seconds()
    time.sleep(10)
    share = (cpu_seconds() - before) / 10
    process.wait()
    return share


def sensors(build: Path, scratch: Path) -> None:
    tool, cases = str(build / "bin" / "clgauge"), str(build / "tests" / "bench" / "energy")
    print(f"\n{'Error against a simulated sensor':<44}{'a case':>10}{'a step in load':>16}")
    for is_counter in (True, False):
        for period in (0.001, 0.009, 0.1):
            step = [float("inf")]

            def truth(moment: float) -> float:
                return 100 * moment + 300 * max(0.0, moment - step[0])

            sys = scratch / f"sys-{is_counter}-{period}"
            flags = [f"--sysfs={sys}", "--rails=powercap" if is_counter else "--rails=hwmon"]
            with simulated(sys, is_counter, period, truth):
                (case,) = results_of([cases, "--case=Energy/spin", "--instruments=power", *flags]).values()
                step[0] = time.monotonic() + 2
                subprocess.run(
                    [
                        tool,
                        "run",
                        "--instruments=power,wall_clock_timestamps",
                        "--log-format=none",
                        f"--json-file={scratch}/run.json",
                        *flags,
                        "--",
                        "sleep",
                        "4",
                    ],
                    check=True,
                )
            (program,) = json.loads((scratch / "run.json").read_text())["tests"].values()
            start, end = (
                program["measurements"][f"Wall clock timestamps/[{which}]Wall clock time"]["min"] / 1e9
                for which in ("start", "end")
            )
            errors = (
                case["measurements"]["Power/[total] power"]["mean"] / 100 - 1,
                program["measurements"]["Power/[total] energy"]["mean"] / (truth(end) - truth(start)) - 1,
            )
            name = f"{'a counter that wraps' if is_counter else 'a power'}, every {period * 1000:.0f} ms"
            print(f"  {name:<42}{errors[0]:>+10.2%}{errors[1]:>+16.2%}", flush=True)
    with simulated(scratch / "sys", True, 0.001, lambda moment: 100 * moment):
        print(
            f"  The sampler takes {sampler_share([tool, 'run', f'--sysfs={scratch}/sys', '--rails=powercap']):.1%} of a core"
        )


def nvidia(build: Path, rounds: int) -> None:
    cases = [str(build / "tests" / "bench" / "energy"), "--filter=burn"]
    print(
        f"\n{'Energy a launch, mJ':<40}{'clgauge':>10}{'±':>7}{'reference':>11}{'error':>8}{'window':>8}{'busy':>6}  naive, 5 tries"
    )
    for name, test in results_of(cases + ["--instruments=power", "--rails=nvml"]).items():
        energy, reference = test["measurements"]["Power/[total] energy"], float(test["infos"][0])
        print(
            f"  {name.split('@')[1]:<38}{energy['mean'] * 1000:>10.2f}{energy['margin'] / energy['mean']:>7.1%}{reference * 1000:>11.2f}"
            f"{energy['mean'] / reference - 1:>+8.2%}{energy['window_ns'] / 1e9:>7.2f}s{energy['busy_share']:>6.0%}  {test['infos'][1]}",
            flush=True,
        )

    timed = [str(build / "tests" / "bench" / "accuracy"), "--filter=steps=200000", "--iterations=200"]
    medians: dict[str, list[float]] = {"opencl_timer": [], "opencl_timer,power": []}
    for _ in range(min(rounds, 5)):
        for instruments, values in medians.items():
            (test,) = results_of(timed + [f"--instruments={instruments}"]).values()
            values.append(test["measurements"]["OpenCLTimer/spin"]["median"])
    without, with_power = (statistics.median(values) for values in medians.values())
    print(
        f"  Turning power on moves a kernel's median from {without:.0f} to {with_power:.0f} ns ({with_power / without - 1:+.2%})"
    )
    print(f"  The sampler takes {sampler_share([str(build / 'bin' / 'clgauge'), 'run', '--rails=nvml']):.1%} of a core")
