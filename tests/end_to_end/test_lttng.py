"""Tracepoints, through a real session daemon and read back with babeltrace2."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from support import *


@pytest.fixture
def traced(monkeypatch):
    """Runs a command in a session of its own, and gives each event's name and fields."""
    monkeypatch.setenv("LTTNG_HOME", str(Path.cwd()))
    monkeypatch.setenv("LTTNG_UST_REGISTER_TIMEOUT", "60000")
    # For root there is one daemon a machine, which may be running already. The session is ours either way.
    daemon = subprocess.Popen(["lttng-sessiond", "--no-kernel"], stderr=subprocess.DEVNULL)
    session = f"clgauge-{daemon.pid}"
    lttng = ("lttng", "--no-sessiond")
    eventually(lambda: call(*lttng, "create", session, f"--output={Path('ctf').resolve()}", code=None).returncode == 0)

    def events_of(*command):
        call(*lttng, "enable-event", "-s", session, "--userspace", "clgauge:*")
        call(*lttng, "start", session)
        call(*command)
        call(*lttng, "stop", session)
        lines = re.findall(r"clgauge:(\w+): (.*)", call("babeltrace2", "ctf").stdout)
        return [(name, dict(re.findall(r'(\w+) = "?([^,"]*?)"?(?:,| })', fields))) for name, fields in lines]

    yield events_of
    call(*lttng, "destroy", session)
    daemon.terminate()
    daemon.wait()


def check_commands(events):
    commands = [fields for name, fields in events if name == "command"]
    found = Counter((command["region"], command["name"], command["duration_ns"]) for command in commands)
    assert found == {("rectify", "real_2000000", "2000000"): 9, ("resize", "real_500000", "500000"): 8}
    assert all(int(command["enqueue_ns"]) <= int(command["start_ns"]) for command in commands)


def test_a_program_that_links_the_tracepoints_needs_nothing_else(traced):
    events = traced(PROGRAMS / "frames_lttng", "overlapping")
    edges = [(name, fields["name"], fields["frame"]) for name, fields in events if name.startswith("region_")]
    assert edges[:3] == [("region_begin", "rectify", "0"), ("region_end", "rectify", "0"), ("region_begin", "rectify", "1")]
    assert len(edges) == 2 * 17
    check_commands(events)


def test_run_sends_the_regions_commands_and_power_of_any_program(traced):
    Path("meter").write_text("50")
    flags = ("--instruments=power", "--rail-file=meter:W:meter", "--rails=meter")
    events = traced(TOOL, "run", *flags, "--", PROGRAMS / "frames", "overlapping")
    check_commands(events)
    assert sum(name == "region" for name, _ in events) == 17
    assert {(fields["rail"], fields["watts"]) for name, fields in events if name == "power"} == {("meter", "50")}
