"""Rails of made-up machines, and energy from live stand-ins. The arithmetic is tested in sensors/."""

import json
import os
import shutil
import tempfile
import threading
import time
from pathlib import Path

import pytest
from support import *
from sysfs_trees import *

NVML = {"LD_LIBRARY_PATH": f"{DRIVERS}/nvml"}
POWER = ("--instruments=power,wall_clock", "--sysfs=sys")
KRIA = MACHINES["Kria"][0]


def listed(*flags, **options):
    result = json.loads(call(TOOL, "rails", "--sysfs=sys", "--log-format=json", *flags, **options).stdout)
    return {rail["name"]: rail for rail in result["rails"]}, result


def power(test, key):
    return test["measurements"]["Power/" + key]


@pytest.fixture
def live():
    """Keeps files up to date with counters of known power."""
    counters, done = {}, threading.Event()

    def update():
        while not done.wait(0.002):
            for path, watts in dict(counters).items():
                Path(f"{path}.new").write_text(f"{int(time.monotonic() * watts * 1e6) % 262143328850}\n")
                os.replace(f"{path}.new", path)

    thread = threading.Thread(target=update)
    thread.start()
    yield lambda path, watts: counters.update({Path("sys/class", path).resolve(): watts}) or time.sleep(0.05)
    done.set()
    thread.join()


@pytest.mark.parametrize("machine", MACHINES)
def test_each_machine_has_the_right_rails_and_total(machine):
    tree, counted, others, watts = MACHINES[machine]
    write_tree(tree)
    rails, result = listed(env={**NVML, "TEST_NVML": "none"})
    assert {name: rail["in_total"] for name, rail in rails.items()} == {
        name: name in counted for name in counted + others
    }
    assert result.get("total_watts") == (watts and pytest.approx(watts))
    assert all(("watts" in rail) != ("problem" in rail) for rail in rails.values())


def test_a_battery_with_a_dash_in_its_name_has_no_twin_that_counts_its_charging():
    twin = {"name": "bq27541_0", "power1_input": 30_000_000}
    write_tree({"power_supply/bq27541-0": battery("Charging", power_now=30_000_000), "hwmon/hwmon0": twin})
    rails, result = listed(env={**NVML, "TEST_NVML": "none"})
    assert list(rails) == ["bq27541-0"] and "total_watts" not in result


def test_a_zone_may_give_a_power_but_not_a_modelled_one():
    write_tree(
        {
            "powercap/arm-scmi:0": {"name": "soc", "power_uw": 4_500_000},
            "powercap/dtpm:0": {"name": "cpu0", "power_uw": 900_000},
        }
    )
    rails, result = listed(env={**NVML, "TEST_NVML": "none"})
    assert (list(rails), result["total_watts"]) == (["soc"], 4.5)


def test_an_ina238_averages_16_rounds_of_three_conversions():
    write_tree(MACHINES["AGX Thor"][0])
    assert listed("--rails=VIN")[0]["VIN"]["period_ns"] == 16 * 3 * 1_052_000


@pytest.mark.parametrize(
    "settings, period_ms",
    [
        ({"samples": 1, "update_interval": 7}, 7),
        # Linux 6 gives one round of conversions.
        ({"samples": 16, "update_interval": 7}, 112),
        ({"samples": 4, "update_interval": 49}, 196),
        ({"samples": 512, "update_interval": 1}, 512),
        ({"samples": 4, "update_interval": 8, "in2_enable": 0, "in3_enable": 0}, 32),
        # JetPack 5 gives all the rounds: 3 channels, 2 conversions each, of 140 or 1,100 µs.
        ({"samples": 512, "update_interval": 430}, 430),
        ({"samples": 16, "update_interval": 106}, 106),
        ({"samples": 4, "update_interval": 26}, 26),
    ],
)
def test_an_ina3221s_samples_count_once_in_its_period(settings, period_ms):
    write_tree({"hwmon/hwmon1": ina3221(("VDD_IN", 5080, 1016), **settings)})
    assert listed("--rails=VDD_IN")[0]["VDD_IN"]["period_ns"] == period_ms * 1_000_000


def test_a_grace_module_is_not_added_to_its_socket_and_its_gpu():
    write_tree(acpi_meters(GRACE | GRACE_MODULES))
    assert listed(env={**NVML, "TEST_NVML": "pascal"})[1]["total_watts"] == 100 + 110 + 200 + 70


def test_a_grace_socket_without_a_reading_leaves_the_total_partial():
    write_tree(acpi_meters(GRACE | {"Grace Power Socket 1": 65535}))
    result = listed("--rails=hwmon")[1]
    assert (result["total_watts"], result["total_lacks"]) == (100 + 60 + 7, ["Grace Power Socket 1"])
    write_tree(acpi_meters(GRACE_INNER | {"Grace Power Socket 0": 100, "Another Power Socket 1": 110}))
    result = listed("--rails=hwmon")[1]
    assert (result["total_watts"], result["total_lacks"]) == (100 + 60 + 7, ["socket 1"])


@pytest.mark.parametrize(
    "tree, problem",
    [
        ({"hwmon/hwmon0": {"name": "power_meter", "power1_average": 4294967295000}}, "all bits set"),
        ({"hwmon/hwmon0": {"name": "ina226", "power1_input": 4294967295}}, "all bits set"),
        ({"hwmon/hwmon0": {"name": "scmi_sensors", "power1_input": 2**63 - 1}}, "all bits set"),
        ({"hwmon/hwmon0": ina3221(("VDD_IN", 20000, 2**31 - 1))}, "more than 20 kW"),
        ({"hwmon/hwmon0": card("amdgpu", power1_input=12000, in1_label="vddnb")}, "less than 0.5 W"),
        ({"powercap/intel-rapl:0": zone("package-0", 2**64 - 1)}, "all bits set"),
        ({"powercap/arm-scmi:0": {"name": "soc", "power_uw": -5}}, "negative"),
        ({"bus/iio/devices/iio:device0": {"name": "ina260", "in_power2_input": 2**31 - 1}}, "all bits set"),
        ({"power_supply/BAT0": battery(power_now=65_535_000)}, "all bits set"),
    ],
)
def test_a_reading_that_cannot_be_true_is_no_reading(tree, problem):
    write_tree(tree)
    rails, result = listed(env={**NVML, "TEST_NVML": "none"})
    (rail,) = rails.values()
    assert problem in rail["problem"] and "watts" not in rail and "total_watts" not in result


def test_small_rails_and_large_meters_are_believed():
    write_tree({"hwmon/hwmon0": {"name": "ina226", "power1_input": 12000}})
    Path("rack").write_text("120000\n")
    rails, _ = listed("--rails=hwmon,user", "--rail-file=rack:W:rack")
    assert (rails["ina226"]["watts"], rails["rack"]["watts"]) == (0.012, 120000)
    assert "all bits set" in listed(env={**NVML, "TEST_NVML": "all_bits"})[0]["nvidia-0"]["problem"]


def test_an_apu_is_not_added_to_its_package(live):
    write_tree({"hwmon/hwmon6": APU, "powercap/intel-rapl:0": zone("package-0")})
    live("powercap/intel-rapl:0/energy_uj", 20)
    rails, _ = listed()
    assert (rails["package-0"]["in_total"], rails["amdgpu"]["in_total"]) == (True, False)


def test_the_processors_of_mi300as_are_not_counted_twice(live):
    write_tree(MACHINES["MI300A"][0] | {f"powercap/intel-rapl:{n}": zone(f"package-{n}") for n in (0, 1)})
    live("powercap/intel-rapl:0/energy_uj", 20)
    live("powercap/intel-rapl:1/energy_uj", 20)
    rails, result = listed(env={**NVML, "TEST_NVML": "none"})
    assert result["total_watts"] == pytest.approx(250) and "watts" in rails["package-1"]


def test_picked_rails_make_a_total_of_their_own():
    write_tree(MACHINES["Orin Nano"][0])
    assert listed("--rails=vdd_soc, VDD_CPU_GPU_CV")[1]["total_watts"] == pytest.approx(5.072 * 0.4)
    assert "Did you mean 'VDD_SOC'?" in call(TOOL, "rails", "--sysfs=sys", "--rails=VDD_SOX", code=2).stderr
    assert "not a folder" in call(TOOL, "rails", "--sysfs=nowhere", code=2).stderr


@pytest.mark.parametrize(
    "files, problem",
    [
        ({"power1_average": ""}, "is empty"),
        ({"power1_average": "12,5"}, "must hold one number"),
        ({"power1_average/x": 1}, "is a directory"),
        ({"power1_average": 4294967295000}, "all bits set"),
        ({"power1_input": 12000, "in1_label": "vddnb"}, "less than 0.5 W"),
        ({"power1_average": 5, "device/power/runtime_status": "suspended"}, "suspended"),
    ],
)
def test_a_rail_that_cannot_be_read_says_why_and_is_never_0(files, problem):
    write_tree({"hwmon/hwmon0": card("amdgpu", **files)})
    rails, result = listed("--rails=hwmon")
    assert problem in rails["amdgpu"]["problem"] and "watts" not in rails["amdgpu"] and "total_watts" not in result
    test = only(run("sleep", "0.5", flags=[*POWER, "--rails=hwmon"]))
    assert problem in test["unmeasured"]["Power/amdgpu energy"]["reason"] and list(test["measurements"]) == [
        "Wall clock/Wall clock time"
    ]


def test_a_counter_that_only_root_may_read_names_the_udev_rule(monkeypatch):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        monkeypatch.chdir(folder)
        write_tree(
            {"powercap/intel-rapl:0": zone("package-0"), "hwmon/hwmon8": card("amdgpu", power1_average=68_000_000)}
        )
        os.chmod("sys/class/powercap/intel-rapl:0/energy_uj", 0)
        tool = shutil.copy(TOOL, folder)
        user = {"user": 65534} if os.geteuid() == 0 else {}
        result = json.loads(
            call(tool, "rails", "--sysfs=sys", "--rails=hwmon,powercap", "--log-format=json", **user).stdout
        )
    assert "permission denied" in result["rails"][1]["problem"] and "udev" in result["rails"][1]["problem"]
    assert (result["total_watts"], result["total_lacks"]) == (68, ["package-0"])


@pytest.mark.parametrize("kind, watts, period", [("pascal", 200, 1e8), ("ampere", 200, 1e9), ("instant", 201, 1e8)])
def test_nvml_without_a_counter_is_a_mean_over_a_second_only_since_ampere(kind, watts, period):
    write_tree({})
    rail = listed(env={**NVML, "TEST_NVML": kind})[0]["nvidia-0"]
    assert (rail["watts"], rail["period_ns"]) == (watts, period)


def test_nvml_finds_a_device_by_its_address():
    write_tree({})
    assert listed(env={**NVML, "TEST_NVML": "by_address"})[0]["nvidia-1"]["device"] == "Test Device"


def test_nvml_gives_a_counter_a_power_or_a_reason():
    write_tree({})
    rails, _ = listed(env=NVML)
    assert [rail["watts"] for rail in rails.values()] == pytest.approx([200, 70], rel=0.5)
    assert (rails["nvidia-0"]["device"], "device" in rails["nvidia-1"]) == ("Test Device", False)
    assert listed(env={**NVML, "TEST_NVML": "pascal"})[1]["total_watts"] == 270
    write_tree(MACHINES["AGX Orin"][0])
    rails, result = listed(env={**NVML, "TEST_NVML": "jetson"})
    assert (
        "Jetson" in rails["nvidia-0"]["problem"]
        and result["total_watts"] == pytest.approx(5.4)
        and "total_lacks" not in result
    )


def test_a_case_gets_its_energy_with_window_idle_and_work_and_the_other_instruments_are_untouched():
    write_tree(KRIA)
    test = only(
        measure(
            PROGRAMS / "cases",
            "--case=Device/forgets_finish",
            "--instruments=power,opencl_timer,wall_clock",
            *TEN,
            "--sysfs=sys",
            "--rails=hwmon",
            "--csv-file=out.csv",
        )
    )
    energy = power(test, "[total] energy")
    assert [power(test, key)["mean"] for key in ("ina260_u14 power", "[total] idle power")] == pytest.approx(
        [3.65, 3.65]
    )
    assert (
        energy["unit"] == "J" and energy["mean"] >= 3.65 * 0.005 and energy["updates"] > 10 and energy["window_ns"] > 0
    )
    assert 0 < energy["busy_share"] <= 1 and energy["margin"] >= 0
    assert power(test, "[total] items per joule")["more_is_better"]
    assert power(test, "[total] items per joule")["mean"] == pytest.approx(1000 / energy["mean"])
    assert wall(test)["count"] == timer(test, "stage/real_5000000")["calls"] == 10
    assert any(row["measurement"] == "[total] energy" and "to within" in row["note"] for row in rows())


def test_only_the_gpu_in_use_counts():
    write_tree(
        {
            "hwmon/hwmon1": card("amdgpu", power1_average=50_000_000),
            "hwmon/hwmon2": card("amdgpu", "0000:04:00.0", power1_average=9_000_000),
        }
    )
    test = only(measure(PROGRAMS / "cases", "--case=Device/forgets_finish", *POWER, "--rails=hwmon"))
    assert power(test, "[total] power")["mean"] == pytest.approx(50)
    assert power(test, "amdgpu@0000:03:00.0 power")["variant"] == "Test Device" and "not in use" in test["notes"][0]


OTHER_CARD = {"hwmon/hwmon2": card("amdgpu", "0000:04:00.0", power1_average=9_000_000)}


def in_a_case(*flags, **options):
    return only(measure(PROGRAMS / "cases", "--case=Device/forgets_finish", *TEN, *POWER, *flags, **options))


def in_a_session(*flags, **options):
    return only(measure(PROGRAMS / "frames", "overlapping", *POWER, *flags, **options))


def under_run(*flags, program=PROGRAMS / "habits", **options):
    return only(run("sh", "-c", f"{program} finish; sleep 0.4", flags=[*POWER, *flags], **options))


@pytest.mark.parametrize("way_in", [in_a_case, in_a_session, under_run])
def test_another_gpus_energy_is_never_the_total(way_in):
    write_tree(OTHER_CARD)
    test = way_in("--rails=hwmon")
    assert "no rail matches Test Device" in test["unmeasured"]["Power/[total] energy"]["reason"]
    assert not any("[total]" in key for key in test["measurements"])


def test_a_card_that_is_picked_by_name_is_the_total():
    write_tree(OTHER_CARD)
    total = power(under_run("--rails=amdgpu"), "[total] power")
    assert total["mean"] == pytest.approx(9) and "partial" not in total


def test_a_total_of_the_processor_says_that_it_lacks_a_card_with_no_rail():
    write_tree(OTHER_CARD | {"hwmon/hwmon6": APU})
    test = under_run("--rails=hwmon")
    assert power(test, "[total] power")["mean"] == pytest.approx(3) and power(test, "[total] power")["partial"]
    assert any("lacks Test Device" in note for note in test["notes"])


def test_a_cpu_device_has_the_processors_energy_and_no_cards():
    write_tree(OTHER_CARD | {"hwmon/hwmon6": APU})
    total = power(under_run("--rails=hwmon", program=PROGRAMS / "count", env=POCL), "[total] power")
    assert total["mean"] == pytest.approx(3) and "partial" not in total


def test_a_whole_program_needs_no_opencl_and_gets_power_over_time():
    Path("meter").write_text("2000\n")
    script = "sleep 0.6; echo 8000 > new; mv new meter; sleep 0.6"
    test = only(
        run(
            "sh",
            "-c",
            script,
            flags=["--instruments=power,wall_clock", "--rail-file=wall:mW@0.01:meter", "--rails=wall"],
            env=NO_PLATFORM,
        )
    )
    points = test["series"]["Power/[total] power"]["points"]
    assert (points[0][1], points[-1][1]) == pytest.approx((2, 8))
    assert 2 < power(test, "wall energy")["mean"] / (wall(test)["sum"] / 1e9) < 8


def test_an_unused_rail_leaves_the_total_whole():
    write_tree(MACHINES["ZCU102"][0] | {"hwmon/hwmon3": {"name": "ina226_u74", "power1_input": 0}})
    total = power(only(run("sleep", "0.3", flags=[*POWER, "--rails=hwmon"])), "[total] power")
    assert total["mean"] == pytest.approx(2) and "partial" not in total


def test_a_window_of_a_program_and_one_too_short():
    write_tree(KRIA)
    flags = [*POWER, "--rails=hwmon"]
    assert power(only(run("sleep", "1", flags=[*flags, "--skip=0.2", "--duration=0.4"])), "[total] energy")[
        "mean"
    ] == pytest.approx(3.65 * 0.4)
    assert (
        "too few sensor updates"
        in only(run("sleep", "1", flags=[*flags, "--duration=10ms"]))["unmeasured"]["Power/ina260_u14 energy"]["reason"]
    )


def test_without_a_readable_sensor_naming_power_exits_2():
    write_tree(MACHINES["Radeon with no sensor"][0])
    for command in ([PROGRAMS / "cases"], [TOOL, "run"]):
        assert (
            "reports no power"
            in call(*command, *POWER, "--rails=hwmon", *(["true"] if len(command) > 1 else []), code=2).stderr
        )
