"""Kernels' resources and grids, the device's calibrated rates, and a case's share of them.

The test driver reads 8 GB/s, calculates 16 GFLOP/s, and spends 1 ns of the host's time on each byte of a transfer."""

import pytest
from support import *

FACTS = PROGRAMS / "facts"
TIMED = ("--instruments=opencl_timer,wall_clock", *TEN)
INTEL = {"TEST_INTEL": "1"}


@pytest.fixture(autouse=True)
def with_an_empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def kept_rates():
    return sorted({path.name.split("-")[0] for path in Path("clgauge").glob("*.json")} - {"calibration"})


def line_of(text, label):
    (line,) = [line for line in text.splitlines() if line.split()[:1] == [label]]
    return line


def calibrate(env={}):
    return json.loads(call(TOOL, "devices", "--calibrate", "--log-format=json", env=env).stdout)


def test_calibrating_measures_each_part_and_says_what_it_cannot():
    good, _, stubborn = calibrate({"TEST_LAUNCH_NS": "2000"})
    assert good["bandwidth"] == {"bytes_per_second": 8e9} and good["arithmetic"] == {"flops_per_second": 16e9}
    for direction in ("write", "read"):
        assert all(0 < good["transfers"][f"{memory}_{direction}_bytes_per_second"] <= 1e9 for memory in ("pageable", "pinned"))
        assert all(good["transfers"][f"{kind}_{direction}_ns"] >= 2000 for kind in ("blocking", "queued"))
    assert "no stamps" in stubborn["bandwidth_unmeasured"] and "arithmetic" not in stubborn and "transfers" in stubborn
    assert kept_rates() == ["arithmetic", "bandwidth", "transfers"]
    text = call(TOOL, "devices", "--calibrate").stdout
    assert all(words in text for words in ("peak bandwidth: 8.00 GB/s", "16.0 GFLOP/s", "pinned memory", "bandwidth unmeasured: "))


def test_declared_bytes_are_a_share_of_the_peak_which_a_report_shows_with_no_device():
    live = call(FACTS, "--filter=^bytes", *TIMED, "--json-file=out.json").stdout
    assert kept_rates() == ["bandwidth"]
    assert [test["peak_bytes_per_second"] for test in load()["tests"].values()] == [8e9, 8e9]
    stored = call(TOOL, "report", "out.json", env={**NO_PLATFORM, "XDG_CACHE_HOME": "/dev/null"}).stdout
    call(TOOL, "report", "out.json", "--csv-file=out.csv")
    for text in (live, stored):
        assert "2.00 GB/s (25% of peak)" in text and "16.0 GB/s (200% of peak, so from a cache)" in text
        assert text.count("of peak") == 2
    shares = [row for row in rows() if row["bandwidth_share"]]
    assert [(row["measurement"], float(row["bandwidth_share"]), "cache" in row["note"]) for row in shares] == [
        ("[kernels]", 0.25, False), ("[kernels]", 2, True)]


def test_flops_reach_each_implementation_and_each_format():
    text = call(FACTS, "--filter=^flops", *TIMED, "--json-file=out.json", "--csv-file=out.csv").stdout
    assert "8.00 GFLOP/s (50% of peak)" in line_of(text, "kernels") and "FLOP/s" in line_of(text, "wall")
    test = only(load()["tests"])
    assert (test["flops"], test["peak_flops_per_second"]) == (1_600_000, 16e9) and kept_rates() == ["arithmetic"]
    (row,) = [row for row in rows() if row["arithmetic_share"]]
    assert (float(row["flops_per_second"]), float(row["arithmetic_share"])) == (8e9, 0.5)


def test_a_kept_peak_is_used_unless_it_is_damaged():
    def peak():
        return only(measure(FACTS, "--filter=^flops", *TIMED))["peak_flops_per_second"]

    peak()
    (kept,) = Path("clgauge").glob("arithmetic-*")
    for text, expected in (('{"flops_per_second": 5000}', 5000), ('{"flops_per_second": 0}', 16e9), ("[", 16e9)):
        kept.write_text(text)
        assert peak() == expected


def test_no_rate_is_calibrated_for_what_shows_no_share():
    call(FACTS, "--filter=^(host|grid)", *TIMED)
    call(FACTS, "--filter=^bytes", "--instruments=wall_clock", *TEN)
    call(FACTS, "--filter=^tuned", *TIMED, "--tune", "--presets=presets.json")
    command = (FACTS, "--filter=^flops", *TIMED)
    assert "flops" in call(TOOL, "ab", "--pairs=6", "--", *command, "--vs", *command, code=None).stdout
    run(FACTS, "--filter=^bytes", "--in-process", *TIMED)
    assert kept_rates() == []


def test_a_peak_that_cannot_be_measured_is_absent_with_its_reason():
    run(FACTS, "--filter=^flops", *TIMED, "--json-file=inner.json")
    test = only(load("inner.json")["tests"])
    assert "peak_flops_per_second" not in test and "clgauge devices --calibrate" in " ".join(test["infos"])


def test_resources_are_those_that_the_driver_tells():
    standard = {"work_group_multiple": 16, "private_bytes": 48, "local_bytes": 2048}
    for env, more in (({}, {"compute_units": 1}), (INTEL, {"compute_units": 12, "registers": 128, "spilled_bytes": 512})):
        assert timer(only(measure(FACTS, "--filter=^grid", *TIMED, env=env)), "k_200000")["resources"] == standard | more
    text = call(TOOL, "report", "out.json", "--log-level=debug").stdout
    assert "128 registers, 512 B spilled, 48 B private, 2.000 KiB local" in text and "64 groups for 12 units" in text


@pytest.mark.parametrize("items, group, remark", [
    (4096, 64, ""), (1000, 250, ", 4 groups for 12 units"), (32, 0, ", 32 items for 12 units"), (4096, 0, ""),
    (4000, 20, ", local size 20 is no multiple of 16"), (4000, 250, "")])
def test_a_grid_is_remarked_on_only_where_it_is_poor_and_counts(items, group, remark):
    text = call(FACTS, "--filter=^grid", *TIMED, f"--set=items={items}", f"--set=group={group}", env=INTEL).stdout
    assert line_of(text, "k_200000").endswith("512 B spilled" + remark) and line_of(text, "slight_100").endswith("%")


def test_a_real_driver_gives_sane_figures():
    (device,) = calibrate(POCL)
    rates = {name: value for part in ("transfers", "bandwidth", "arithmetic") for name, value in device[part].items() if "per_second" in name}
    assert len(rates) == 6 and all(1e6 < rate < 1e14 for rate in rates.values())
    test = only(measure(FACTS, "--filter=^real", *TIMED, env=POCL))
    assert (test["peak_bytes_per_second"], test["peak_flops_per_second"]) == (rates["bytes_per_second"], rates["flops_per_second"])
    resources = timer(test, "scale")["resources"]
    assert resources["local_bytes"] == 256 and resources["compute_units"] >= 1 and "private_bytes" not in resources
