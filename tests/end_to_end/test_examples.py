"""The live examples on PoCL. Nothing here depends on the machine's speed."""

import re

import pytest
from support import *

DOUBLEVADD = (BUILD / "bin" / "doublevadd", "--size=64")
PIPELINE = (BUILD / "bin" / "frame_pipeline", "--width=70", "--height=10")
SPECTRUM = (BUILD / "bin" / "spectrum", "--period-ms=0")
STAGES = ("upload", "smooth", "shrink", "edges", "download")


@pytest.fixture(autouse=True)
def on_pocl(in_a_fresh_folder_on_the_test_driver, monkeypatch):
    monkeypatch.setenv("OCL_ICD_VENDORS", POCL["OCL_ICD_VENDORS"])


def example(*command):
    """What it printed, and its measurements."""
    printed = call(*command, "--json-file=out.json", input="").stdout
    return printed, only(load()["tests"])["measurements"]


def versions(printed):
    """The first letter of each iteration's."""
    return "".join(re.findall(r"^ +\d+  ([co])\w+ +[\d.]+ ms$", printed, re.M))


def test_doublevadd_gives_each_latency_and_the_speed_up():
    printed, measured = example(*DOUBLEVADD, "--period-ms=0", "--count=7", "--use=cpu", "--at", "3", "opencl")
    assert versions(printed) == "cccoooo"
    assert measured["Frame/cpu"]["count"] == 3 and measured["Frame/opencl [device]"]["count"] == 4
    assert measured["Frame/latency"]["count"] == 7 and measured["Frame/[lost]"]["sum"] == 0
    speed_up = measured["Frame/cpu"]["median"] / measured["Frame/opencl"]["median"]
    assert float(re.search(r"over cpu: (\S+)x", printed)[1]) == pytest.approx(speed_up, rel=0.01)


def test_doublevadd_runs_at_10_hz_against_a_deadline():
    printed, measured = example(*DOUBLEVADD, "--count=4")
    assert measured["Wall clock/Wall clock time"]["sum"] >= 300e6
    assert f"{sum(time > 100e6 for time in measured['Frame/latency']['raw'])} of 4 missed" in printed


@pytest.mark.parametrize("deadline, missed", [("0.000001ms", 4), ("1000s", 0)])
def test_doublevadd_counts_misses(deadline, missed):
    printed, _ = example(*DOUBLEVADD, "--period-ms=0", "--count=4", f"--deadline={deadline}")
    assert f"deadline: {missed} of 4 missed" in printed


def test_doublevadd_picks_again_when_its_pick_slows_down():
    flags = ("--period-ms=0", "--simulate", "--stint=2", "--count=16", "--at", "6", "cost opencl 900")
    printed, _ = example(*DOUBLEVADD, *flags)
    assert versions(printed) == "ccoo" + "oo" + "oo" + "ccoo" + "cccc"
    assert re.findall("picks (.*)", printed) == ["opencl: cpu 451 ms, opencl 88 ms", "cpu: cpu 451 ms, opencl 900 ms"]


def test_doublevadd_finds_that_an_idle_version_has_become_better():
    flags = ("--period-ms=0", "--simulate", "--stint=1", "--retry=3", "--count=9", "--at", "2", "cost cpu 5")
    assert versions(example(*DOUBLEVADD, *flags)[0]) == "co" + "ooo" + "co" + "cc"


def converse(flags, *exchanges):
    """Types each command once doublevadd has printed the line before it."""
    with start(*DOUBLEVADD, "--count=6000", "--period-ms=10", *flags, stdin=subprocess.PIPE) as process:
        for awaited, command in exchanges:
            assert any(awaited in line for line in process.stdout), awaited
            print(command, file=process.stdin, flush=True)
        printed, errors = process.communicate()
    assert process.returncode == 0, errors
    return printed, errors


def test_doublevadd_is_switched_by_hand_while_it_runs():
    printed, errors = converse(["--use=cpu"], ("uses cpu", "fpga\nopencl"), ("uses opencl", "quit"))
    assert re.fullmatch("c+o+", versions(printed)) and "vadd has no version 'fpga'" in errors


def test_doublevadd_picks_by_energy_and_again_when_that_changes():
    flags = ("--simulate", "--pick-by=energy", "--stint=10", "--at", "0", "cost opencl 1")
    converse(flags, ("picks opencl", "cost opencl 1000000"), ("picks cpu", "quit"))


def test_doublevadd_picks_by_a_meter_in_a_file():
    Path("watts").write_text("5")
    flags = ("--pick-by=energy", "--stint=10", "--meter-file=meter:W@0.002:watts", "--meter=meter")
    converse(flags, (" J, opencl ", "quit"))


@pytest.mark.parametrize("buffers", [1, 2])
def test_the_pipeline_keys_its_times_by_frame(buffers):
    printed, measured = example(*PIPELINE, "--frames=9", f"--buffers={buffers}")
    assert measured["Frame/latency"]["count"] == 9 and measured["Frame/[lost]"]["sum"] == 0
    table = re.findall(r"^ +(\d+) +(\S+) ms +(\S+) ms +(\S+) ms$", printed, re.M)
    assert [int(row[0]) for row in table] == list(range(9))
    for frame, (_, host, device, latency) in enumerate(table):
        for shown, suffix in ((host, ""), (device, " [device]")):
            total = sum(measured[f"Frame/{stage}{suffix}"]["raw"][frame] for stage in STAGES) / 1e6
            assert float(shown) == pytest.approx(total, abs=0.001) and 0 < total <= float(latency) + 0.001
    use = dict(re.findall(r"use of (\w+) +(\S+)%", printed))
    assert tuple(use) == STAGES and all(0 <= float(share) <= 100 for share in use.values())
    assert not list(Path().glob("*.bin"))


def test_the_pipeline_dumps_each_stage_without_padding():
    example(*PIPELINE, "--frames=4", "--dump=stage", "--dump-frame=1")

    def image(width, height, pixel):
        return {(x, y): pixel(x, y) for y in range(height) for x in range(width)}

    def at(pixels, x, y):
        right, bottom = next(reversed(pixels))
        return pixels[min(max(x, 0), right), min(max(y, 0), bottom)]

    def slope(x, y, dx, dy):
        return abs(at(small, x + dx, y + dy) - at(small, x - dx, y - dy))

    scene = image(70, 10, lambda x, y: (4 * x + 7 * y + x * y) % 256)
    smooth = image(70, 10, lambda x, y: sum(at(scene, x + i, y + j) for i in (-1, 0, 1) for j in (-1, 0, 1)) // 9)
    small = image(35, 5, lambda x, y: sum(smooth[2 * x + i, 2 * y + j] for i in (0, 1) for j in (0, 1)) // 4)
    edges = image(35, 5, lambda x, y: min(slope(x, y, 1, 0) + slope(x, y, 0, 1), 255))
    assert {path.name: path.read_bytes() for path in Path().glob("*.bin")} == {
        "stage0_70x10.bin": bytes(scene.values()),
        "stage1_70x10.bin": bytes(smooth.values()),
        "stage2_35x5.bin": bytes(small.values()),
        "stage3_35x5.bin": bytes(edges.values()),
    }


def test_the_spectrum_peaks_at_13_hz_with_one_plan():
    printed, measured = example(*SPECTRUM, "--count=5")
    assert "peak: 13 Hz, magnitude 16.000" in printed and "first plan" in printed
    assert measured["Region/first plan"]["calls"] == 1 and "Frame/plan" not in measured
    assert measured["Frame/transform"]["count"] == measured["Frame/transform [device]"]["count"] == 5


def test_a_plan_for_each_message_shows_apart_from_the_transform():
    printed, measured = example(*SPECTRUM, "--count=3", "--replan", "--tone=5")
    assert "peak: 5 Hz, magnitude 16.000" in printed and "each plan" in printed
    assert measured["Frame/plan"]["count"] == measured["Frame/transform"]["count"] == 3


@pytest.mark.parametrize("command", [DOUBLEVADD, PIPELINE, SPECTRUM], ids=lambda command: command[0].name)
def test_a_wrong_kernel_fails_the_check(command):
    # PoCL adds these flags to each build, so every work-item takes itself for the first.
    broken = {"POCL_EXTRA_BUILD_FLAGS": "-Dget_global_id=get_global_offset -Dget_local_id=get_global_offset"}
    assert "error: " in call(*command, env=broken, code=1, input="").stderr


@pytest.mark.parametrize(
    "command, message",
    [
        ((*DOUBLEVADD, "--use=fpga"), "--use"),
        ((*PIPELINE, "--frames=2", "--dump=missing/stage"), "cannot write missing/stage0_70x10.bin"),
        ((*SPECTRUM, "--tone=16"), "aliases"),
    ],
)
def test_a_wrong_flag_is_named(command, message):
    assert message in call(*command, code=2, input="").stderr
