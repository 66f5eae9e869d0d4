"""How time and memory grow from a usual size to ten times it, and what memory clgauge adds to a program."""

import resource
import statistics
import subprocess
from pathlib import Path
from typing import Callable

ROUNDS = 3
Command = list[str]


def cost_of(command: Command, environment: dict[str, str], scratch: Path) -> tuple[float, float]:
    """The CPU seconds of all its processes, and the peak MiB of the largest."""
    costs = []
    for _ in range(ROUNDS):
        # Through GNU time, since a child of Python's starts with Python's peak.
        timed = ["/usr/bin/time", "-f", "%M", "-o", f"{scratch}/peak", *command]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(timed, env=environment, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        costs.append((seconds, int((scratch / "peak").read_text()) / 1024))
    return statistics.median(cost[0] for cost in costs), statistics.median(cost[1] for cost in costs)


def growth(build: Path, scratch: Path, environment: dict[str, str]) -> None:
    tool, programs = str(build / "bin" / "clgauge"), build / "tests" / "bench"
    files = [f"--json-file={scratch}/out.json", f"--csv-file={scratch}/out.csv"]
    under_run = [tool, "run", *files, "--"]

    def cases(count: int, iterations: int = 10) -> Command:
        rows = "--set=row=" + ",".join(map(str, range(count)))
        flags = ["--case=Plain/launch", "--instruments=opencl_timer,wall_clock", f"--iterations={iterations}"]
        return [str(build / "tests" / "programs" / "stressed"), rows, *flags, "--warmup=1", *files]

    def launches(count: int, program: str = "launch_loop") -> Command:
        return [str(programs / program), "plain", "1", str(count), "1000"]

    def frames(count: int) -> Command:
        return [str(programs / "regions"), "frames", str(count), str(count), "--instruments=region_timer", *files]

    def stored(count: int, copies: int = 1) -> Path:
        """A folder of files, each with that many cases of its own."""
        folder = scratch / f"{copies}x{count}"
        if not folder.exists():
            folder.mkdir()
            subprocess.run(cases(count), env=environment, check=True, capture_output=True)
            text = (scratch / "out.json").read_text()
            for copy in range(copies):
                (folder / f"{copy}.json").write_text(text.replace('"Plain/', f'"Plain{copy}/'))
        return folder

    sweeps: list[tuple[str, int, Callable[[int], Command]]] = [
        ("cases", 1000, cases),
        ("iterations", 20_000, lambda count: cases(1, count)),
        ("launches, under clgauge run", 1_000_000, lambda count: under_run + launches(count)),
        ("frames, in a Session", 1_000_000, frames),
        ("cases in a file, report", 1000, lambda count: [tool, "report", f"{stored(count)}/0.json", *files]),
        ("cases in a file, compare", 1000, lambda count: [tool, "compare", *[str(stored(count))] * 2]),
        ("files of 10 cases, merge", 100, lambda count: [tool, "merge", str(stored(10, count)), *files]),
    ]
    print(f"\n{'Growth':<32}{'size':>10}{'CPU s':>8}{'at 10 ×':>9}{'ratio':>7}{'MiB':>8}{'at 10 ×':>9}{'ratio':>7}")
    for name, size, command in sweeps:
        (time, peak), (more_time, more_peak) = (cost_of(command(n), environment, scratch) for n in (size, 10 * size))
        print(
            f"  {name:<30}{size:>10,}{time:>8.2f}{more_time:>9.2f}{more_time / time:>7.1f}"
            f"{peak:>8.1f}{more_peak:>9.1f}{more_peak / peak:>7.1f}",
            flush=True,
        )
    print(f"  the file of 10,000 cases has {(stored(10_000) / '0.json').stat().st_size / 2**20:.1f} MiB")

    def own_peak(command: Command) -> float:
        done = subprocess.run(command, env=environment, check=True, capture_output=True, text=True)
        return float(done.stdout.split()[-2]) / 1024

    print("\nPeak memory of a program of 10,000 launches, MiB")
    for name, words in (
        ("alone", launches(10_000)),
        ("linked in, no instrument on", launches(10_000, "launch_loop_linked")),
        ("under clgauge run", under_run + launches(10_000)),
    ):
        print(f"  {name:<30}{statistics.median(own_peak(words) for _ in range(ROUNDS)):>10.1f}")
    for name, words in (("the tool beside it", under_run + launches(10_000)), ("one case, measured", cases(1))):
        print(f"  {name:<30}{cost_of(words, environment, scratch)[1]:>10.1f}")
