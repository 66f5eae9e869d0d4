"""How often the tuner keeps the default when all points are alike, and how often it finds a small gain."""

import statistics
from pathlib import Path

from statistics_bench import json_from


def winner(build: Path, seeds: int) -> None:
    suite = str(build / "tests" / "bench" / "tunable_suite")
    print(f"\n{'--tune on 12 points':<44}{'default':>9}{'x=7':>6}{'another':>9}{'pairs':>7}{'seconds':>9}")
    for case in ("arithmetic", "heap"):
        for gain, title in ((0, "all alike"), (4, "x=7 does 4% less work")):
            name = f"{case}@gain={gain}"
            command = [suite, f"--case={name}", "--tune", "--log-format=json"]
            runs = [json_from([*command, f"--seed={seed}"]) for seed in range(seeds)]
            searches = [document["tests"][name]["search"] for document, _ in runs]
            winners = [search["best"]["parameters"]["x"] for search in searches]
            stays, found = winners.count(0), winners.count(7)
            pairs = statistics.mean(search.get("speed_up", {}).get("pairs", 0) for search in searches)
            seconds = statistics.mean(took for _, took in runs)
            counts = f"{stays:>9}{found:>6}{seeds - stays - found:>9}"
            print(f"  {case + ', ' + title:<42}{counts}{pairs:>7.1f}{seconds:>9.1f}", flush=True)
