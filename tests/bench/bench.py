"""Measures clgauge's own costs. Each ratio comes from interleaved runs, and is one of medians."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import advice_bench
import build_bench
import growth_bench
import image_bench
import overhead_bench
import page_bench
import power_bench
import python_bench
import statistics_bench
import winner_bench

ROOT = Path(__file__).resolve().parents[2]
Command = list[str]


@dataclass
class Bench:
    build: Path
    scratch: Path
    rounds: int
    cliloader: str | None
    threads: list[int]
    spaces: list[str]
    rows: list[str]
    against: str | None

    def program(self, name: str) -> str:
        return str(self.build / "tests" / "bench" / name)

    def under_run(self, *flags: str) -> Command:
        return [str(self.build / "bin" / "clgauge"), "run", f"--json-file={self.scratch}/run.json", *flags, "--"]

    def last_kernels(self) -> dict[str, float]:
        (test,) = json.loads((self.scratch / "run.json").read_text())["tests"].values()
        kernels: dict[str, float] = test["measurements"]["OpenCLTimer/[kernels]"]
        return kernels

    def null_driver(self) -> dict[str, str]:
        driver = self.build / "tests" / "driver" / "icd" / "libtest_driver_icd.so"
        (self.scratch / "test.icd").write_text(f"{driver}\n")
        environment = {name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"}
        return {**environment, "OCL_ICD_VENDORS": f"{self.scratch}/"}


def numbers_of(command: Command, environment: dict[str, str] | None) -> list[float]:
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return [float(word) for word in done.stdout.split()[-3:]]


def interleaved(rounds: int, contenders: dict[str, Callable[[], float]]) -> dict[str, float]:
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for turn in range(rounds):
        for name in list(contenders)[:: 1 if turn % 2 else -1]:
            samples[name].append(contenders[name]())
    return {name: statistics.median(values) for name, values in samples.items()}


def cost_of(command: Command, environment: dict[str, str] | None) -> Callable[[], float]:
    return lambda: numbers_of(command, environment)[0]


def show(title: str, costs: dict[str, float]) -> None:
    print(f"\n{title:<44}{'ns a launch':>12}{'× floor':>10}{'× no timing':>13}")
    for name, cost in costs.items():
        print(f"  {name:<42}{cost:>12.1f}{cost / costs['floor']:>10.3f}{cost / costs['no timing']:>13.3f}", flush=True)


def contenders_for(bench: Bench, size: Command, environment: dict[str, str] | None) -> dict[str, Callable[[], float]]:
    plain = [bench.program("launch_loop"), "plain", *size]
    commands = {
        "no timing": plain,
        "floor": [bench.program("launch_loop"), "floor", *size],
        "clgauge run": bench.under_run() + plain,
    }
    if bench.cliloader:
        commands["cliloader -d"] = [bench.cliloader, "-d", *plain]
    return {name: cost_of(command, environment) for name, command in commands.items()}


def launches(bench: Bench) -> None:
    environment = bench.null_driver()
    for threads in bench.threads:
        size = [str(threads), "1000000", "1000"]
        contenders = contenders_for(bench, size, environment)
        linked = [bench.program("launch_loop_linked"), "plain", *size]
        contenders["linked in, no instrument on"] = cost_of(linked, environment)
        show(f"Driver that runs nothing, {threads} thread(s)", interleaved(bench.rounds, contenders))


def device(bench: Bench) -> None:
    size = ["1", "30000", "1000"]
    plain = [bench.program("launch_loop"), "plain", *size]
    totals: dict[str, list[float]] = {"--sample=1": [], "--sample=64": []}

    def with_total(flag: str) -> float:
        cost = numbers_of(bench.under_run(flag) + plain, None)[0]
        totals[flag].append(bench.last_kernels()["sum"])
        return cost

    contenders = contenders_for(bench, size, None)
    contenders["clgauge run"] = lambda: with_total("--sample=1")
    contenders["clgauge run --sample=64"] = lambda: with_total("--sample=64")
    costs = interleaved(bench.rounds, contenders)
    show(json.loads((bench.scratch / "run.json").read_text())["context"]["devices"][0]["name"][:43], costs)
    full, sampled = (statistics.median(values) for values in totals.values())
    print(f"  kernels' total: {full / 1e6:.2f} ms, and {sampled / 1e6:.2f} ms sampled ({sampled / full - 1:+.1%})")


def accuracy(bench: Bench) -> None:
    command = [bench.program("accuracy"), "--instruments=opencl_timer", "--iterations=51", "--log-format=json"]
    results = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    print(f"\n{results['context']['devices'][0]['name'][:43]:<44}{'clgauge, ns':>12}{'by hand':>12}{'ratio':>9}")
    for name, test in results["tests"].items():
        ours, by_hand = test["measurements"]["OpenCLTimer/spin"]["median"], float(test["infos"][0])
        print(f"  {name:<42}{ours:>12.0f}{by_hand:>12.0f}{ours / by_hand:>9.4f}")


def memory(bench: Bench) -> None:
    print(f"\n{'Peak memory under clgauge run, MiB':<44}{'100,000':>12}{'10,000,000':>12}{'growth':>9}")
    for name, mode, syncs in (
        ("a sync every 1,000", "plain", 1000),
        ("no sync", "plain", 0),
        ("a new shape each time", "shapes", 1000),
    ):
        few, many = (
            numbers_of(
                bench.under_run() + [bench.program("launch_loop"), mode, "1", str(count), str(syncs or count)],
                bench.null_driver(),
            )[1]
            / 1024
            for count in (100_000, 10_000_000)
        )
        print(f"  {name:<42}{few:>12.1f}{many:>12.1f}{many - few:>9.1f}")


def seconds_for(command: Command) -> Callable[[], float]:
    def run() -> float:
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return time.perf_counter() - start

    return run


def cases(bench: Bench) -> None:
    command = [bench.program("empty_cases"), f"--json-file={bench.scratch}/c.json", f"--csv-file={bench.scratch}/c.csv"]
    times = interleaved(3, {"few": seconds_for(command + ["--filter-id=...,999"]), "many": seconds_for(command)})
    print(f"\nEmpty cases, with JSON and CSV: 1,000 take {times['few']:.2f} s and 10,000 take {times['many']:.2f} s")


def readme_case() -> str:
    return (ROOT / "README.md").read_text().split("```cpp\n")[1].split("```")[0]


def fetch_content(bench: Bench) -> None:
    build_bench.fetch_content(ROOT, bench.scratch, readme_case(), bench.against)


def compile_time(bench: Bench) -> None:
    (bench.scratch / "case.cpp").write_text(readme_case())
    (bench.scratch / "base.cpp").write_text(
        "#define CL_HPP_TARGET_OPENCL_VERSION 120\n#define CL_HPP_MINIMUM_OPENCL_VERSION 120\n"
        "#include <CL/opencl.hpp>\n#include <fmt/format.h>\n"
    )
    print()
    for level in ("-O0", "-O2"):
        compiler = [os.environ.get("CXX", "c++"), "-std=c++17", level, f"-I{ROOT}/include", "-c", "-o", os.devnull]
        times = interleaved(
            7, {name: seconds_for(compiler + [f"{bench.scratch}/{name}.cpp"]) for name in ("case", "base")}
        )
        print(
            f"Compiling the README's case at {level}: {times['case']:.2f} s, which is "
            f"{times['case'] / times['base']:.2f} × CL/opencl.hpp and fmt/format.h alone"
        )


def sensors(bench: Bench) -> None:
    power_bench.sensors(bench.build, bench.scratch)


def energy(bench: Bench) -> None:
    power_bench.nvidia(bench.build, bench.rounds)


def gate(bench: Bench) -> None:
    statistics_bench.gate(bench.build, 2 * bench.rounds, bench.rounds * 2 // 5)


def winner(bench: Bench) -> None:
    winner_bench.winner(bench.build, max(1, bench.rounds * 4 // 5))


def short_bodies(bench: Bench) -> None:
    statistics_bench.short_bodies(bench.build, bench.rounds)


def repeats(bench: Bench) -> None:
    statistics_bench.repeats(bench.build)


def regions(bench: Bench) -> None:
    environment = bench.null_driver()
    session = ["--instruments=region_timer", f"--json-file={bench.scratch}/run.json"]

    def cost(wrapper: Command, *arguments: str) -> list[float]:
        runs = [numbers_of([*wrapper, bench.program("regions"), *arguments], environment) for _ in range(5)]
        return [statistics.median(column) for column in zip(*runs)]

    print(f"\n{'A region, ns':<52}{'region':>8}{'2 clock reads':>15}{'more':>8}")
    print(f"  {'nothing listens':<50}{cost([], 'frames', '500000', '10000')[0]:>8.2f}")
    print(f"  {'the C header, with clgauge linked and not listening':<50}{cost([], 'c', '500000', '10000')[0]:>8.2f}")
    print(f"  {'the C header alone':<50}{numbers_of([bench.program('pushes')], environment)[0]:>8.2f}")
    for kind, burst in (("plain", "10000"), ("c", "10000"), ("frames", "10000"), ("plain", "500000"), ("frames", "500000")):
        ways: list[tuple[str, Command, Command]] = [("Session", [], session), ("clgauge run", bench.under_run(), [])]
        for way, wrapper, flags in ways:
            region, clocks, _ = cost(wrapper, kind, "500000", burst, *flags)
            title = f"{way}, {kind}, {'in bursts of 10,000' if burst == '10000' else 'without a pause'}"
            print(f"  {title:<50}{region:>8.1f}{clocks:>15.1f}{region - clocks:>8.1f}", flush=True)
    few, many = (
        numbers_of([bench.program("regions"), "frames", count, count, *session], environment)[2] / 1024
        for count in ("100000", "10000000")
    )
    (test,) = json.loads((bench.scratch / "run.json").read_text())["tests"].values()
    frames = test["measurements"]["Frame/latency"]["count"]
    print(f"  peak memory: {few:.1f} MiB for 100,000 frames, and {many:.1f} MiB for {frames:,}")
    python_bench.region_costs(bench.build)


def tracing(bench: Bench) -> None:
    environment = {**bench.null_driver(), "CLI_DumpDir": str(bench.scratch)}
    size = ["1", "300000", "1000"]
    plain = [bench.program("launch_loop"), "plain", *size]
    contenders = contenders_for(bench, size, environment)
    contenders.pop("cliloader -d", None)
    contenders["clgauge run --trace-file"] = cost_of(bench.under_run(f"--trace-file={bench.scratch}/t.json") + plain, environment)
    if bench.cliloader:
        contenders["cliloader -cdt"] = cost_of([bench.cliloader, "-cdt", *plain], environment)
    show("Tracing, on the driver that runs nothing", interleaved(min(bench.rounds, 9), contenders))
    print("  dropped:", json.loads((bench.scratch / "t.json").read_text())["otherData"]["dropped"])


def alignment(bench: Bench) -> None:
    path = bench.scratch / "t.json"
    subprocess.run(bench.under_run(f"--trace-file={path}") + [bench.program("alignment"), "62"], capture_output=True, check=True)
    trace = json.loads(path.read_text())
    kernels, waits, calls = ([event for event in trace["traceEvents"] if event.get("cat") == kind] for kind in ("kernel", "region", "enqueue"))
    print(f"\n{len(kernels)} kernels in 62 s; the stated error is {trace['otherData']['clock_error_ns']} ns")
    for title, gaps in (
        ("from the call's begin to the start", [kernel["ts"] - call["ts"] for kernel, call in zip(kernels, calls)]),
        ("from the end to the wait's", [w["ts"] + w["dur"] - k["ts"] - k["dur"] for k, w in zip(kernels, waits)]),
    ):
        first, last = statistics.median(gaps[:500]), statistics.median(gaps[-500:])
        print(f"  {title}: at least {min(gaps):.1f} µs; the median is {first:.1f} at first and {last:.1f} at last")


def page(bench: Bench) -> None:
    page_bench.page(bench.build, bench.scratch)


def growth(bench: Bench) -> None:
    growth_bench.growth(bench.build, bench.scratch, bench.null_driver())


def undisturbed(bench: Bench) -> None:
    overhead_bench.undisturbed(Path(bench.program("launch_bodies")), bench.rounds)


def overhead(bench: Bench) -> None:
    overhead_bench.overhead(bench.build, bench.scratch, bench.rounds)


def search(bench: Bench) -> None:
    if not bench.spaces:
        sys.exit("search needs recorded spaces: --spaces FILE.csv...")
    subprocess.run([bench.program("search"), *bench.spaces], check=True)


def image(bench: Bench) -> None:
    image_bench.image(bench.build, bench.scratch, bench.rows)


def advice(bench: Bench) -> None:
    chosen = [rule for row in bench.rows for rule in row.removeprefix("--filter=").split(",")]
    advice_bench.advice(bench.build, bench.scratch, min(bench.rounds, 9), chosen)


def python(bench: Bench) -> None:
    python_bench.agreement(bench.build, bench.scratch, min(bench.rounds, 5))


def main() -> None:
    anywhere = (launches, memory, cases, growth, compile_time, fetch_content, sensors, regions, tracing, page, short_bodies, gate, winner)
    on_device = (device, undisturbed, overhead, accuracy, energy, repeats, alignment, image, search, advice, python)
    parts = {part.__name__: part for part in anywhere + on_device}
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"of {', '.join(parts)}; the last {len(on_device)} use your own device or files, and run only when named"
    )
    parser.add_argument("--build", type=Path, default=ROOT / "build" / "release")
    parser.add_argument("--rounds", type=int, default=25)
    parser.add_argument("--cliloader", help="the path of the peer's program")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2] + [16] * ((os.cpu_count() or 1) >= 16))
    parser.add_argument("--spaces", nargs="+", default=[], help="recorded spaces, for search")
    parser.add_argument("--rows", help="a filter for the rows of image, or a list of those of advice")
    parser.add_argument("--against", help="a git revision, which fetch_content builds too")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown part {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            arguments.build.resolve(), Path(scratch), arguments.rounds, arguments.cliloader, arguments.threads,
            arguments.spaces, [f"--filter={arguments.rows}"] if arguments.rows else [], arguments.against,
        )
        for name in arguments.parts or list(parts)[: len(anywhere)]:
            parts[name](bench)


if __name__ == "__main__":
    main()
