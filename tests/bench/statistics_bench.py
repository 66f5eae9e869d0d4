"""How well numbers repeat, and how well the gate tells a change from noise."""

import json
import multiprocessing
import random
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any


def json_from(command: list[str]) -> tuple[Any, float]:
    start = time.perf_counter()
    output = subprocess.run(command, capture_output=True).stdout
    return json.loads(output), time.perf_counter() - start


def load_in_bursts(seed: int) -> None:
    """Copies memory for 50 to 500 ms, and rests as long."""
    lengths = random.Random(seed)
    block = bytearray(32 << 20)
    while True:
        end = time.monotonic() + lengths.uniform(0.05, 0.5)
        while time.monotonic() < end:
            block = block[:]
        time.sleep(lengths.uniform(0.05, 0.5))


def gate(build: Path, same_runs: int, slowed_runs: int) -> None:
    suite = str(build / "tests" / "bench" / "host_suite")
    names = subprocess.run([suite, "--list-tests"], capture_output=True, text=True, check=True).stdout.split()[1::2]
    load = multiprocessing.Process(target=load_in_bursts, args=(1,), daemon=True)
    load.start()

    def judged(slowed: str) -> tuple[dict[str, str], bool, float]:
        sides = ["env", f"SLOWED={'-' * len(slowed)}", suite, "--vs", "env", f"SLOWED={slowed}", suite]
        document, seconds = json_from([str(build / "bin" / "clgauge"), "ab", "--log-format=json", "--", *sides])
        comparison = document["comparison"]
        return {case["name"]: case["verdict"] for case in comparison["cases"]}, "not_cleared" in comparison, seconds

    print(f"\nclgauge ab on {len(names)} host cases, with another process loading the machine in bursts")
    same = [judged("") for _ in range(same_runs)]
    if same:
        slower, faster = (sum(word in verdicts.values() for verdicts, _, _ in same) for word in ("slower", "faster"))
        doubted = sum(is_doubted and "slower" not in verdicts.values() for verdicts, is_doubted, _ in same)
        undecided = statistics.mean(list(verdicts.values()).count("inconclusive") for verdicts, _, _ in same)
        times = [seconds for _, _, seconds in same]
        print(
            f"  against itself: {slower + doubted} false alarms ({slower} slower, {doubted} not cleared) and {faster} falsely "
            f"faster in {same_runs} runs; {undecided:.1f} cases a run inconclusive; {statistics.median(times):.1f} s a run, "
            f"at most {max(times):.1f}",
            flush=True,
        )
    chosen = [names[(2 * run + run % 2 + run // 10) % len(names)] for run in range(slowed_runs)]
    missed = [name for name in chosen if judged(name)[0][name] != "slower"]
    print(f"  one case 10% slower: caught in {slowed_runs - len(missed)} of {slowed_runs} runs", *missed)
    load.terminate()


def spread(values: list[float]) -> float:
    return statistics.stdev(values) / statistics.mean(values)


def short_bodies(build: Path, rounds: int) -> None:
    program = str(build / "tests" / "bench" / "short_bodies")
    ours: list[list[float]] = []
    theirs: list[list[float]] = []
    seconds = [0.0, 0.0]
    for _ in range(rounds):
        document, took = json_from([program, "--log-format=gbench"])
        ours.append([row["real_time"] for row in document["benchmarks"]])
        peers, peer_took = json_from([program + "_peer", "--benchmark_format=json"])
        theirs.append([row["real_time"] for row in peers["benchmarks"]])
        seconds = [seconds[0] + took, seconds[1] + peer_took]
    print(f"\n{'clgauge, ns':>14}{'Google Benchmark':>18}{'ratio':>8}{'our spread':>12}{'its spread':>12}")
    for body in range(len(ours[0])):
        own, peer = [run[body] for run in ours], [run[body] for run in theirs]
        a, b = statistics.median(own), statistics.median(peer)
        print(f"{a:>14.2f}{b:>18.2f}{a / b:>8.3f}{spread(own):>12.2%}{spread(peer):>12.2%}")
    print(f"  a run takes {seconds[0] / rounds:.2f} s and {seconds[1] / rounds:.2f} s: {seconds[0] / seconds[1]:.3f}")


def repeats(build: Path) -> None:
    command = [str(build / "tests" / "bench" / "repeats"), "--instruments=opencl_timer,wall_clock", "--log-format=json"]
    runs = [json_from(command)[0] for _ in range(10)]
    cold = json_from(command + ["--cold"])[0]["tests"]
    print(f"\n{runs[0]['context']['devices'][0]['name'][:29]:<30}{'median, µs':>12}{'furthest of 10':>16}{'range':>8}{'--cold':>10}  warnings")
    for name in cold:
        times = [run["tests"][name]["measurements"]["OpenCLTimer/[kernels]"]["median"] / 1e3 for run in runs]
        kinds = {warning["kind"] for run in runs for warning in run["tests"][name].get("warnings", [])}
        middle = statistics.median(times)
        flushed = cold[name]["measurements"]["OpenCLTimer/[kernels]"]["median"] / 1e3
        furthest, span = max(abs(each / middle - 1) for each in times), (max(times) - min(times)) / middle
        print(f"  {name:<28}{middle:>12.2f}{furthest:>16.2%}{span:>8.2%}{flushed:>10.2f} ", *kinds)
