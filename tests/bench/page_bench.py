"""How long the HTML report of 1,000 cases takes to open in Chromium."""

import json
import os
import random
import re
import shutil
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

CASES = 1000
ROUNDS = 5

# Put behind the page's own script. A timer that is set in an animation frame fires once that frame is painted.
PROBE = """<script>
const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
const loaded = new Promise(done => addEventListener("load", () => done(performance.now())));
(async () => {
    while (!document.querySelector("#distribution canvas")) await painted();
    await painted();
    const shown = performance.now(), rows = document.querySelectorAll("#list tbody tr").length;
    console.log("painted", shown, rows, await loaded);
})();
</script>"""

# The keys that opencl_timer, opencl_calls and wall_clock give for a write, two kernels and a read.
PARTS = [
    *[(subject, "") for subject in ("wall_time", "device_busy", "all_kernels", "all_transfers")],
    *[(subject, name) for subject in ("kernel", "shape", "launch") for name in ("blur_rows", "blur_columns")],
    *[("transfer", name) for name in ("write", "read")],
    *[("phase", name) for name in ("building", "other calls", "waiting", "mapped", "rest")],
    *[("call", f"clEnqueue{name}") for name in ("NDRangeKernel", "WriteBuffer", "ReadBuffer")],
]


def case_of(size: int, samples: int, chance: random.Random) -> dict[str, Any]:
    measurements = {}
    for subject, name in PARTS:
        typical = size * (5000 if subject == "wall_time" else chance.uniform(100, 2000))
        raw = [round(typical * chance.lognormvariate(0, 0.05)) for _ in range(samples)]
        measurements[f"{subject}/{name}"] = {
            "unit": "ns", "kind": "total", "subject": subject, "name": name, "count": samples, "calls": samples,
            "sum": sum(raw), "min": min(raw), "max": max(raw), "median": statistics.median(raw),
            "mean": statistics.fmean(raw), "p99": max(raw), "raw": raw,
        }
    return {"status": "passed", "parameters": {"size": size}, "iterations": samples, "errors": [], "infos": [],
            "measurements": measurements, "unmeasured": {}}


def seconds_to_open(chromium: str, path: Path, profile: Path) -> tuple[float, float]:
    """From the start of navigation: to the first frame that has the list and all of a case's charts, and to the last sample."""
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
             "--disable-component-update", "--disable-sync", "--window-size=1400,1000", "--enable-logging=stderr",
             f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    log = profile.with_suffix(".log")
    deadline = time.monotonic() + 60
    with log.open("w") as file, subprocess.Popen([chromium, *flags, path.as_uri()], stdout=file, stderr=file) as browser:
        try:
            while not (found := re.search(r"painted ([\d.]+) (\d+) ([\d.]+)", log.read_text(errors="replace"))):
                if browser.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"Chromium did not show the page:\n{log.read_text(errors='replace')}")
                time.sleep(0.1)
        finally:
            browser.terminate()
    if int(found[2]) != CASES:
        raise RuntimeError(f"the page had {found[2]} cases")
    return float(found[1]) / 1000, float(found[3]) / 1000


def page(build: Path, scratch: Path) -> None:
    chromium = shutil.which("chromium")
    if chromium is None:
        print("\nThe HTML report is left out: there is no chromium on PATH.")
        return
    print(f"\nOpening the HTML report of {CASES:,} cases with {len(PARTS)} measurements each (target: under 2 s)")
    stored, path = scratch.resolve() / "page.json", scratch.resolve() / "page.html"
    for samples in (100, 1000):
        chance = random.Random(0)
        sweep = [case_of(64 << step, samples, chance) for step in range(5)]
        tests = {f"Suite/case_{n}@size={case['parameters']['size']}": case for n in range(CASES // 5) for case in sweep}
        context = {"version": "", "date": "", "command": [], "host": {}, "devices": [], "seed": 0}
        document = {"format": 1, "complete": True, "context": context, "tests": tests}
        stored.write_text(json.dumps(document, separators=(",", ":")))
        subprocess.run([str(build / "bin" / "clgauge"), "report", str(stored), f"--html-file={path}"], check=True)
        path.write_text(path.read_text().replace("main();\n</script>", "main();\n</script>" + PROBE))
        times, loads = zip(*(seconds_to_open(chromium, path, scratch / f"profile_{samples}_{n}") for n in range(ROUNDS)))
        print(f"  {samples:5,} samples each, {path.stat().st_size / 1e6:3.0f} MB: {statistics.median(times):.2f} s "
              f"({min(times):.2f} to {max(times):.2f} in {ROUNDS} fresh browsers); "
              f"every case's samples after {statistics.median(loads):.2f} s")
