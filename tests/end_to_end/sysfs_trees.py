"""Machines' sensors, as folders of files with made-up values."""

from pathlib import Path


def write_tree(folders, root="sys"):
    Path(root).mkdir(exist_ok=True)
    for folder, files in folders.items():
        for name, value in files.items():
            path = Path(root, folder if folder.startswith("bus") else f"class/{folder}", name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{value}\n")


def ina3221(*channels, **more):
    files = {
        "name": "ina3221",
        "in4_input": 5080,
        "in7_label": "sum of shunt voltages",
        "in7_input": 7080,
        "curr4_input": 1416,
    }
    for number, (label, millivolts, milliamps) in enumerate(channels, 1):
        files |= {f"in{number}_label": label, f"in{number}_input": millivolts, f"curr{number}_input": milliamps}
    return files | more


def zone(name, energy=1_000_000_000):
    return {"name": name, "energy_uj": energy, "max_energy_range_uj": 262143328850}


def card(name, slot="0000:03:00.0", **files):
    return {"name": name, "device/uevent": f"DRIVER={name}\nPCI_SLOT_NAME={slot}", **files}


def mi300a(slot, watts):
    uevent = f"DRIVER=amdgpu\nPCI_ID=1002:74A0\nPCI_SLOT_NAME={slot}"
    return {"name": "amdgpu", "device/uevent": uevent, "power1_label": "PPT", "power1_input": watts * 1_000_000}


def battery(status="Discharging", **files):
    return {"type": "Battery", "status": status, **files}


def acpi_meters(watts_by_label):
    return {
        f"hwmon/hwmon{number}": {
            "device/name": "power_meter",
            "device/power1_oem_info": label,
            "device/power1_average": watts * 1_000_000,
        }
        for number, (label, watts) in enumerate(watts_by_label.items())
    }


GRACE_INNER = {"CPU Power Socket 0": 53, "SysIO Power Socket 0": 6, "CPU Power Socket 1": 60, "SysIO Power Socket 1": 7}
GRACE = GRACE_INNER | {"Grace Power Socket 0": 100, "Grace Power Socket 1": 110}
GRACE_MODULES = {"Module Power Socket 0": 320, "Module Power Socket 1": 200}
APU = card(
    "amdgpu", "0000:64:00.0", power1_label="PPT", power1_average=3_000_000, power1_input=3_100_000, in1_label="vddnb"
)
LAPTOP = {
    "powercap/intel-rapl": {"enabled": 1},
    "powercap/intel-rapl:0": zone("package-0"),
    "powercap/intel-rapl:0:0": zone("core"),
    "powercap/intel-rapl:0:1": zone("uncore"),
    "powercap/intel-rapl:0:2": zone("dram"),
    "powercap/intel-rapl-mmio:0": zone("package-0"),
    "powercap/intel-rapl:1": zone("psys"),
}

# Each has its tree, the rails in the total, the other rails, and the total's watts if a still tree can tell them.
MACHINES = {
    "Kria": (
        {
            "hwmon/hwmon0": {"name": "ams", "in1_input": 1199},
            "hwmon/hwmon2": {"name": "ina260_u14", "in1_input": 5056, "curr1_input": 722, "power1_input": 3650000},
            "bus/iio/devices/iio:device1": {"name": "ina260", "in_power2_raw": 365, "in_power2_scale": 10},
        },
        ["ina260_u14"],
        [],
        3.65,
    ),
    "Kria without the bridge": (
        {"bus/iio/devices/iio:device1": {"name": "ina260", "in_power2_raw": 365, "in_power2_scale": "10.000"}},
        ["ina260"],
        [],
        3.65,
    ),
    "ZCU102": (
        {
            "hwmon/hwmon1": {"name": "ina226_u76", "power1_input": 1_500_000},
            "hwmon/hwmon10": {"name": "ina226_u79", "power1_input": 500_000},
            "hwmon/hwmon11": {"name": "max20751", "power1_input": 480_000},
        },
        ["ina226_u76", "ina226_u79"],
        ["max20751"],
        2,
    ),
    "Orin Nano": (
        {"hwmon/hwmon1": ina3221(("VDD_IN", 5080, 1016), ("VDD_CPU_GPU_CV", 5072, 112), ("VDD_SOC", 5072, 288))},
        ["VDD_IN"],
        ["VDD_CPU_GPU_CV", "VDD_SOC"],
        5.16128,
    ),
    "AGX Orin": (
        {
            "hwmon/hwmon1": ina3221(("VDD_GPU_SOC", 20000, 100), ("VDD_CPU_CV", 20000, 20), ("VIN_SYS_5V0", 5000, 600)),
            "hwmon/hwmon2": ina3221(("NC", 0, 0), ("VDDQ_VDD2_1V8AO", 5000, 100), ("NC", 0, 0)),
        },
        ["VDD_GPU_SOC", "VDD_CPU_CV", "VIN_SYS_5V0"],
        ["VDDQ_VDD2_1V8AO"],
        5.4,
    ),
    "AGX Thor": (
        {
            "hwmon/hwmon1": ina3221(("VDD_GPU", 20000, 100)),
            "hwmon/hwmon2": {"name": "ina238", "power1_input": 20_000_000},
        },
        ["VIN"],
        ["VDD_GPU"],
        20,
    ),
    "Nano on JetPack 4": (
        {
            "bus/i2c/drivers/ina3221x/6-0040/iio:device0": {
                "name": "ina3221x",
                "rail_name_0": "POM_5V_IN",
                "in_power0_input": 2500,
                "rail_name_1": "POM_5V_GPU",
                "in_power1_input": 40,
            }
        },
        ["POM_5V_IN"],
        ["POM_5V_GPU"],
        2.5,
    ),
    "laptop": (
        LAPTOP,
        ["package-0", "package-0/dram"],
        ["package-0/core", "package-0/uncore", "psys", "mmio/package-0"],
        None,
    ),
    "two sockets": (
        {
            "powercap/intel-rapl:0": zone("package-0"),
            "powercap/intel-rapl:0:0": zone("dram"),
            "powercap/intel-rapl:a": zone("package-1"),
            "powercap/intel-rapl:a:0": zone("dram"),
        },
        ["package-0", "package-0/dram", "package-1", "package-1/dram"],
        [],
        None,
    ),
    "dies that share a counter": (
        {
            "powercap/intel-rapl:0": zone("package-0-die-0"),
            "powercap/intel-rapl:1": zone("package-0-die-1"),
            "powercap/intel-rapl:2": zone("package-0-die-2", 77),
        },
        ["package-0-die-0", "package-0-die-2"],
        ["package-0-die-1"],
        None,
    ),
    "two Radeons": (
        {
            "hwmon/hwmon8": card("amdgpu", power1_average=68_000_000, power1_cap=290_000_000),
            "hwmon/hwmon9": card("amdgpu", "0000:0B:00.0", power1_input=12_000_000),
        },
        ["amdgpu@0000:03:00.0", "amdgpu@0000:0b:00.0"],
        [],
        80,
    ),
    "MI300A": (
        {"hwmon/hwmon0": mi300a("0000:01:00.0", 120), "hwmon/hwmon1": mi300a("0001:01:00.0", 130)},
        ["amdgpu@0000:01:00.0", "amdgpu@0001:01:00.0"],
        [],
        250,
    ),
    "Van Gogh": ({"hwmon/hwmon4": APU | {"power1_label": "slowPPT", "power2_average": 3_040_000}}, ["amdgpu"], [], 3),
    "Radeon with no sensor": ({"hwmon/hwmon0": card("amdgpu", power1_label="PPT")}, [], ["amdgpu"], None),
    "Arc on i915": (
        {
            "hwmon/hwmon1": card("i915", energy1_input=25, power1_max=55),
            "hwmon/hwmon2": card("i915_gt0", energy1_input=9),
        },
        ["i915"],
        ["i915_gt0"],
        None,
    ),
    "Arc on xe": (
        {"hwmon/hwmon2": card("xe", energy1_label="card", energy1_input=11, energy2_label="pkg", energy2_input=19)},
        ["xe/card"],
        ["xe/pkg"],
        None,
    ),
    "Arc with a dead counter": (
        {"hwmon/hwmon2": card("xe", energy1_label="card", energy1_input=0, energy2_label="pkg", energy2_input=19)},
        ["xe/pkg"],
        ["xe/card"],
        None,
    ),
    "Juno": (
        {
            "hwmon/hwmon0": {
                "name": "scmi_sensors",
                "power1_label": "BIG",
                "power1_input": 900_000,
                "power2_label": "GPU",
                "power2_input": 100_000,
                "energy1_label": "GPU_E",
                "energy1_input": 5,
            }
        },
        ["scmi_sensors/BIG", "scmi_sensors/GPU"],
        ["scmi_sensors/GPU_E"],
        1,
    ),
    "server": (
        {"hwmon/hwmon0": {"device/name": "power_meter", "device/power1_average": 250_000_000}},
        ["power_meter"],
        [],
        250,
    ),
    "server with two meters of unknown reach": (
        acpi_meters({"first": 250, "second": 260}),
        [],
        ["power_meter@hwmon0", "power_meter@hwmon1"],
        None,
    ),
    "Grace": (acpi_meters(GRACE), ["Grace Power Socket 0", "Grace Power Socket 1"], list(GRACE_INNER), 210),
    "Grace Hopper without NVML": (acpi_meters(GRACE | GRACE_MODULES), list(GRACE_MODULES), list(GRACE), 520),
    "Grace with a module that reads 0": (
        acpi_meters(GRACE | {"Module Power Socket 0": 0}),
        ["Grace Power Socket 0", "Grace Power Socket 1"],
        [*GRACE_INNER, "Module Power Socket 0"],
        210,
    ),
    "two batteries": (
        {
            "power_supply/BAT0": battery(power_now=-7_000_000),
            "power_supply/BAT1": battery(voltage_now=12_000_000, current_now=-250_000),
            "power_supply/mouse": battery(scope="Device", power_now=5),
            "power_supply/AC": {"type": "Mains"},
            "hwmon/hwmon3": {"name": "BAT0", "power1_input": 7_000_000},
        },
        ["BAT0", "BAT1"],
        [],
        10,
    ),
    "two supplies of unknown reach": (
        {
            "hwmon/hwmon1": {"name": "psu_a", "power1_input": 200_000_000},
            "hwmon/hwmon2": {"name": "psu_b", "power1_input": 210_000_000},
        },
        [],
        ["psu_a", "psu_b"],
        None,
    ),
    "on the charger": ({"power_supply/BAT0": battery("Charging", power_now=30_000_000)}, [], ["BAT0"], None),
}
