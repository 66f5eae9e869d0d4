"""The HTML report, in a real Chromium. The documents are written here, so that every figure is known."""

import csv
import itertools
import json
import os
import re
import shutil
import statistics
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from support import PROGRAMS, ROOT, TOOL, call, eventually

HOSTILE = "</script><img onerror=window.broken=1 src=x><!--<script>"
WALL = "Wall clock/Wall clock time"


class Page:
    def __init__(self, driver):
        self.driver = driver

    def write(self, document):
        Path("in.json").write_text(json.dumps(document))
        assert call(TOOL, "report", "in.json", "--html-file=page.html", code=None).returncode in (0, 1)
        return Path("page.html")

    def visit(self, path, address=""):
        self.driver.get("about:blank")
        self.driver.get(path.resolve().as_uri() + address)

    def show(self, tests, complete=True):
        self.visit(self.write(results(tests, complete)))

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector
        )

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def rows(self, selector):
        """By their first cell."""
        script = "return [...document.querySelectorAll(arguments[0])].map(r => [...r.cells].map(c => c.textContent))"
        return {first: rest for first, *rest in self.driver.execute_script(script, f"{selector} tbody tr")}

    def lines(self):
        """The cells that are not empty, of each row that can be seen in the tables that a terminal has too."""
        script = """return [...document.querySelectorAll(":is(#time, #frames, #power, #search, #standings) tr")]
            .filter(row => row.checkVisibility()).map(row => [...row.cells].map(cell => cell.textContent).filter(Boolean))"""
        return self.driver.execute_script(script)

    def names(self):
        return self.texts("#list tbody button")

    def press(self, text):
        self.driver.find_elements(By.CSS_SELECTOR, "button")[self.texts("button").index(text)].click()

    def chart(self, title, field="data"):
        """By dataset."""
        script = "return Chart.getChart(arguments[0]).data.datasets.map(each => [each.label, each[arguments[1]]])"
        return dict(self.driver.execute_script(script, self.find(f'canvas[aria-label="{title}"]'), field))

    def points(self, title):
        return {label: [(point["x"], point["y"]) for point in data] for label, data in self.chart(title).items()}

    def set_width(self, width):
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def painted(self, title):
        """Returns the level texts that a chart paints, once it has checked that no two of them overlap."""
        script = """const chart = Chart.getChart(arguments[0]), boxes = [];
            chart.ctx.fillText = function (text, x, y) {
                const size = this.measureText(text), {b, e, f} = this.getTransform();
                if (Math.abs(b) < 0.5) boxes.push([String(text), e + x - size.actualBoundingBoxLeft,
                    e + x + size.actualBoundingBoxRight, f + y - size.actualBoundingBoxAscent, f + y + size.actualBoundingBoxDescent]);
            };
            chart.draw();
            return boxes"""
        boxes = self.driver.execute_script(script, self.find(f'canvas[aria-label="{title}"]'))
        for a, b in itertools.combinations(boxes, 2):
            assert a[2] < b[1] or b[2] < a[1] or a[4] < b[3] or b[4] < a[3], (a, b)
        return [box[0] for box in boxes]

    def cut_off(self):
        """Returns the start of the text of each part that scrolls sideways."""
        return self.driver.execute_script("""return [...document.querySelectorAll("html, #detail, .scrolls")]
            .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.innerText.slice(0, 60))""")

    def keys(self, *keys):
        """Presses each key where the focus is, and returns the element that has it then."""
        for key in keys:
            self.driver.switch_to.active_element.send_keys(key)
        return self.driver.switch_to.active_element


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "disable-dev-shm-usage", "window-size=1400,1000"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


@pytest.fixture
def page(browser):
    yield Page(browser)
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {})
    assert browser.get_log("browser") == []


def measured(subject, samples, unit="ns", kind="total", **details):
    return {"unit": unit, "count": len(samples), "sum": sum(samples), "min": min(samples), "max": max(samples),
            "median": statistics.median(samples), "mean": statistics.mean(samples), "p99": max(samples),
            "kind": kind, "subject": subject, "raw": samples, **details}


def case(measurements={}, wall=None, **fields):
    timed = {WALL: measured("wall_time", [wall] * 3)} if wall else {}
    return {"status": "passed", "parameters": {}, "iterations": 3, "errors": [], "infos": [], "notes": [],
            "measurements": {**timed, **measurements}, "unmeasured": {}, **fields}


def results(tests, complete=True):
    context = {"version": "0.1.0", "date": "2026-01-02T03:04:05Z", "command": ["./bench"], "host": {}, "devices": [],
               "seed": 0}
    return {"format": 1, "complete": complete, "context": context, "tests": tests}


def sample(name):
    return json.loads((ROOT / "tests" / "data" / name).read_text())


def on_a_device():
    """The keys say nothing, so that only the details can be used."""
    return {
        "T/a": measured("device_busy", [7000, 7000, 7000]),
        "T/b": measured("all_kernels", [5000, 5000, 8000], calls=9),
        "T/c": measured("kernel", [4000, 4000, 7000], name="blur", region="net", calls=6),
        "T/d": measured("kernel", [1000, 1000, 1000], name="add", calls=3),
        "T/e": measured("kernel", [600, 600, 600], name="add", variant="{FLOAT}", calls=3),
        "T/f": measured("all_transfers", [1000, 1000, 1000], calls=3),
        "T/g": measured("transfer", [1000, 1000, 1000], name="write", calls=3, bytes=3 * 2048),
        "T/h": measured("phase", [9000, 9000, 9000], name="waiting"),
        "T/i": measured("phase", [1000, 1000, 1000], name="rest"),
    }


def test_markup_in_a_name_kernel_parameter_or_note_stays_text(page):
    escaped = HOSTILE.replace("=", "%3D")
    kernel = {HOSTILE: measured("kernel", [1, 2, 3], name=HOSTILE)}
    tests = {f"{HOSTILE}@{escaped}={escaped}{n}": case(kernel, 10, parameters={HOSTILE: f"{HOSTILE}{n}"}, notes=[HOSTILE])
             for n in (1, 2)}
    page.show({**tests, HOSTILE: case(wall=5), "__proto__": case(wall=5)})
    assert page.names() == [*tests, HOSTILE, "__proto__"]
    assert HOSTILE in page.rows("#time") and f"{HOSTILE}2" in page.rows("#scaling")
    assert HOSTILE in page.texts("#notes .message span")
    page.press(HOSTILE)
    page.driver.refresh()
    assert page.text("h2") == HOSTILE + "passed"
    assert page.texts("img") == [] and page.driver.execute_script("return window.broken") is None


def test_markup_in_a_comparison_stays_text(page):
    document = sample("comparison_1.json")
    document["comparison"].update(old=HOSTILE, notes=[HOSTILE])
    document["comparison"]["cases"][0].update(name=HOSTILE, changes=[HOSTILE])
    page.visit(page.write(document))
    assert all(HOSTILE in page.text(part) for part in ("h2", "#context", "#notices", "#detail .message"))
    assert page.texts("img") == []


def test_the_page_is_one_file_that_forbids_the_network_and_keeps_the_licence(page):
    page.show({"a": case(wall=5)})
    assert page.texts("[src], [href]") == []
    assert page.find("meta[http-equiv]").get_attribute("content").startswith("default-src 'none';")
    assert "Released under the MIT License" in Path("page.html").read_text(encoding="utf-8")


def test_columns_sort_by_value_and_cases_without_one_come_last(page):
    page.show({"n10": case(wall=900), "none": case(), "n9": case(wall=2_000_000), "n1": case(wall=30_000)})
    for heading, names in [("wall clock", ["n9", "n1", "n10", "none"]), ("wall clock", ["n10", "n1", "n9", "none"]),
                           ("wall clock", ["n10", "none", "n9", "n1"]), ("case", ["n1", "n9", "n10", "none"])]:
        page.press(heading)
        assert page.names() == names


def test_cases_are_filtered_by_words_kernels_and_status(page):
    page.show({"Image/one": case(on_a_device()), "Image/two": case(status="failed"), "Sum/two": case()})
    for words, names in [("image", ["Image/one", "Image/two"]), ("two IM", ["Image/two"]), ("blur", ["Image/one"]),
                         (".*", []), ("two", ["Image/two", "Sum/two"])]:
        page.find("#filter").send_keys(Keys.CONTROL, "a")
        page.find("#filter").send_keys(words)
        assert page.names() == names
    page.press("2 passed")
    assert page.names() == ["Sum/two"] and page.text("#tally") == "1 of 3 cases"


def test_a_case_is_chosen_by_click_arrow_key_or_address(page):
    page.show({"a": case(wall=1), "b": case(wall=2), "c@n=1": case(wall=3, parameters={"n": 1})})
    page.press("b")
    page.driver.switch_to.active_element.send_keys(Keys.ARROW_DOWN)
    assert page.text("h2") == "c@n=1passed"
    page.visit(Path("page.html"), "#case=b")
    assert page.text("h2") == "bpassed"


@pytest.mark.parametrize("system", ["light", "dark"])
def test_the_theme_follows_the_system_until_it_is_switched_and_charts_follow_it(page, system):
    def is_dark():
        return int(page.find("body").value_of_css_property("background-color").split(",")[1]) < 128

    features = [{"name": "prefers-color-scheme", "value": system}]
    page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
    page.show({"a": case(on_a_device(), 10_000)})
    colours = page.chart("Where the time goes", "backgroundColor")
    assert is_dark() == (system == "dark")
    page.find("#theme").click()
    assert is_dark() != (system == "dark")
    assert page.chart("Where the time goes", "backgroundColor")["transfers"] != colours["transfers"]
    assert page.driver.execute_script("return Object.keys(Chart.instances).length") == len(page.texts("canvas"))


def test_the_time_chart_has_means_and_its_table_medians(page):
    page.show({"a": case(on_a_device(), 10_000, bytes=20_000)})
    assert page.chart("Where the time goes") == {
        "device busy": [7000, None, None], "host alone": [3000, None, None],
        "net/blur": [None, 5000, None], "add": [None, 1000, None], "transfers": [None, 1000, None],
        "waiting for the device": [None, None, 9000], "the rest": [None, None, 1000]}
    rows = page.rows("#time")
    assert rows["net/blur"][:3] == ["2", "4.000 µs", "40%"] and rows["{FLOAT}"][1] == "600 ns"
    assert [rows[name][-1] for name in ("wall clock", "write")] == ["2.00 GB/s", "2.000 KiB, 2.05 GB/s"]


def test_estimated_and_partial_figures_are_marked_and_nothing_is_derived_from_a_partial_one(page):
    measurements = on_a_device()
    measurements["T/a"]["partial"] = measurements["T/b"]["partial"] = measurements["T/c"]["estimated"] = True
    page.show({"a": case(measurements, 10_000, bytes=20_000)})
    rows = page.rows("#time")
    assert rows["kernels"][1:] == [">5.000 µs", "50%", "partial"]
    assert rows["net/blur"][1:] == ["~4.000 µs", "40%", "estimate"]
    assert ">5.000 µs" in page.rows("#list")["a"]
    assert "host alone" not in page.chart("Where the time goes")


@pytest.mark.parametrize("status", ["failed", "crashed", "timed_out", "expected_failure"])
def test_a_failed_case_shows_its_error_and_no_timing(page, status):
    page.show({"a": case(on_a_device(), 10_000, status=status, errors=["wrong at 3"], cold_ns=5000)})
    assert "wrong at 3" in page.text("#problems")
    assert "µs" not in page.text("main") and page.texts("canvas") == []


def test_warnings_gaps_and_an_unfinished_run_are_told(page):
    gaps = {"T/lost": {"count": 2, "reason": "an end before the start"}}
    page.show({"a": case(wall=5, unmeasured=gaps, warnings=[{"kind": "drift", "message": "it slows"}])}, complete=False)
    assert "lost (2): an end before the start" in page.text("#notes")
    assert "it slows" in page.text("#problems") and "Incomplete" in page.text("#notices")


def test_numbers_are_scaled_without_a_wrong_digit(page):
    known = [(999_960, "ns", "1.000 ms"), (0.25, "ns", "0.2500 ns"), (86_400e9, "ns", "86,400 s"), (0, "J", "0 J"),
             (0.02302, "J", "23.02 mJ"), (1023, "B", "1,023 B"), (1234567, "count", "1,234,567"),
             (-1500, "ns", "-1.500 µs"), (2**63 + 1, "count", "9.223e+18")]
    page.show({"a": case({f"N/{n}": measured("other", [value], unit) for n, (value, unit, _) in enumerate(known)})})
    page.find("#measurements summary").click()
    eventually(lambda: page.rows("#measurements"))
    assert [row[1] for row in page.rows("#measurements").values()] == [text for *_, text in known]


def bins_of(page):
    (points,) = page.points("Histogram").values()
    return [(low, high, count) for (low, count), (high, _) in zip(points, points[1:])]


def test_a_distribution_holds_every_sample_of_the_measurement_that_is_picked(page):
    tailed = [100, 101, 102, 100, 103, 90_000]
    page.show({"a": case({WALL: measured("wall_time", tailed), "N/n": measured("other", [3, 1, 3, 4], "count")})})
    assert page.points("Samples in order") == {WALL: list(enumerate(tailed, 1))}
    assert [count for *_, count in bins_of(page) if count] == [5, 1]
    Select(page.find("#distribution select")).select_by_visible_text("N/n")
    assert bins_of(page) == [(0.5, 1.5, 1), (1.5, 2.5, 0), (2.5, 3.5, 2), (3.5, 4.5, 1)]


def test_a_case_whose_samples_come_last_gets_its_own(page):
    lookalike = ',"raw":[9]'
    tests = {f"c{n}": case({WALL: measured("wall_time", [n + 1, *range(2000, 3000)])}, notes=[lookalike], parameters={"a": 1, "raw": 2})
             for n in range(300)}
    page.visit(page.write(results(tests)), "#case=c299")
    assert page.points("Samples in order")[WALL][:2] == [(1, 300), (2, 2000)]
    assert lookalike in page.texts("#notes .message span")


def test_a_page_is_in_use_before_its_samples_have_come(page):
    path = page.write(results({"a": case({WALL: measured("wall_time", [123, 456, 789])})}))
    path.write_text(path.read_text().split("456,789]")[0])
    page.visit(path)
    assert page.names() == ["a"] and "Waiting" in page.text("#distribution") and page.texts("#distribution canvas") == []
    assert page.rows("#time") == {"wall clock": ["456 ns"]}


def test_the_page_holds_each_stored_result_whole(page):
    page.visit(page.write(sample("every_field.json")))
    call(TOOL, "report", "in.json", "--json-file=out.json", code=None)
    held = [json.loads(text) for text in page.texts("script[id^=case-]")]
    assert {test.pop("name"): test for test in held} == json.loads(Path("out.json").read_text())["tests"]


def test_a_sketch_is_drawn_by_its_counts(page):
    wall = measured("wall_time", [1004] * 3000 + [2008] * 1000, sketch=[[1004, 3000], [2008, 1000]])
    del wall["raw"]
    page.show({"a": case({WALL: wall})})
    assert sum(count for _, high, count in bins_of(page) if high < 1100) == 3000
    assert sum(count for low, _, count in bins_of(page) if low > 1900) == 1000
    assert "from a sketch" in page.text("#distribution") and len(page.texts("#distribution canvas")) == 1


def test_scaling_holds_other_parameters_still_and_leaves_a_gap_for_a_failure(page):
    tests = {f"S/a@n={n}:type={kind}": case(wall=n * cost, parameters={"n": n, "type": kind})
             for kind, cost in (("float", 10), ("half", 7)) for n in (8, 128, 32, 64)}
    tests["S/a@n=64:type=float"]["status"] = "failed"
    page.show({**tests, "S/ab@n=16:type=float": case(wall=1, parameters={"n": 16, "type": "float"})})
    page.press("S/a@n=8:type=float")
    assert page.points("Scaling over n") == {"wall clock": [(8, 80), (32, 320), (64, None), (128, 1280)]}
    assert page.chart("Scaling over type") == {"wall clock": [80, 56]}


def test_power_is_drawn_over_time_for_each_rail(page):
    measurements, series = {}, {}
    for name, watts, details in [("cpu", 10, {"in_total": True}), ("gpu", 30, {"in_total": True}), ("[total]", 40, {})]:
        details.update(name=name, window_ns=10**9, updates=9)
        measurements[f"P/{name} e"] = measured("energy", [watts / 1000], "J", margin=watts / 50_000, **details)
        measurements[f"P/{name} p"] = measured("power", [watts], "W", "level", **details)
        series[f"P/{name} p"] = {"unit": "W", "points": [[0, watts - 1], [0.5, watts + 1]]}
    page.show({"a": case(measurements, series=series)})
    assert page.points("Power over time") == {
        "total": [(0, 39), (0.5, 41)], "cpu": [(0, 9), (0.5, 11)], "gpu": [(0, 29), (0.5, 31)]}
    assert page.rows("#power")["total"] == ["40.00 mJ", "2.0%", "40.00 W"] and "40.00 mJ" in page.rows("#list")["a"]


def test_frames_are_drawn_against_their_deadline_with_stages_in_order(page):
    measurements = {
        "Frame/latency": measured("frame_latency", [3000, 9000, 4000], kind="per_launch", rms=5944.18, deadline=5000),
        "Frame/a": measured("stage_host", [700] * 3, kind="per_launch", name="detect", order=1),
        "Frame/b": measured("stage_device", [900] * 3, kind="per_launch", name="detect", order=1),
        "Frame/c": measured("stage_host", [200] * 3, kind="per_launch", name="rectify", order=0),
        "Frame/[rate]": measured("frame_rate", [29.97], "frames/s", "level"),
        "Frame/[missed]": measured("frames_missed", [1], "count", "level", partial=True),
        "Frame/[lost]": measured("frames_lost", [2], "count", "level"),
        "Frame/[energy]": measured("frame_energy", [0.5], "J", "level"),
    }
    series = {"Frame/latency": {"unit": "ns", "points": [[0, 3000], [0.1, 9000], [0.2, 4000]]}}
    page.show({"a": case(measurements, series=series, iterations=1)})
    assert page.points("Frame latency") == {"worst latency": [(0, 3000), (0.1, 9000), (0.2, 4000)],
                                            "deadline": [(0, 5000), (0.2, 5000)], "over the deadline": [(0.1, 9000)]}
    assert page.chart("Stages") == {"host": [200, 700], "device": [None, 900]}
    assert page.texts("#frames .phrases b") == [
        "29.97 frames/s", "2 lost", ">1 missed the deadline of 5.000 µs", "500.0 mJ a frame"]
    assert "5.944 µs" in page.rows("#frames")["frame latency"] and "4.000 µs" in page.texts(".tile b")


def test_a_search_is_drawn_with_its_best_so_far_beside_the_standings(page):
    trials = [{"parameters": {"x": x}, "invalidity": "correct", "value": value} for x, value in ((1, 900), (2, 950), (HOSTILE, 300))]
    trials.insert(1, {"parameters": {"x": 9}, "invalidity": "compile", "reason": HOSTILE})
    search = {"objective": "kernel", "unit": "ns", "strategy": "model", "evaluations": 4, "trials": trials,
              "finalists": trials[3:], "best": trials[3], "default": trials[0]}
    standings = [{"name": "cpu", "passed": True, "wall_ns": 8000}, {"name": "bad", "passed": False},
                 {"name": "ours", "passed": True, "wall_ns": 2000, "kernel_ns": 300}]
    page.show({"a": case({}, search=search, standings=standings)})
    assert page.points("The search") == {"best so far": [(1, 900), (3, 900), (4, 300)], "trials": [(1, 900), (3, 950), (4, 300)]}
    assert page.rows("#search") == {f"x={HOSTILE}": ["300 ns", "3.00×", "best"], "x=1": ["900 ns", "1.00×", "default"]}
    standings = page.rows("#standings")
    assert standings["ours"] == ["2.000 µs", "300 ns", "4.00×", ""] and standings["bad"] == ["", "", "", "failed"]
    page.find("#search summary").click()
    eventually(lambda: page.rows("#search details").get("x=9") == ["failed", "", f"did not build: {HOSTILE}"])


def test_each_region_has_its_host_and_device_time(page):
    times = [("region", "net/conv1", 600), ("region", "net", 800), ("region", "io/load", 700),
             ("region_device", "net/conv1", 300)]
    page.show({"a": case({f"R/{ns}": measured(subject, [ns] * 3, name=path) for subject, path, ns in times}, 1000)})
    assert page.lines()[2:] == [["regions"], ["net", "800 ns", "80%"], ["io/load", "700 ns", "70%"],
                                ["net/conv1", "600 ns", "60%"], ["on the device", "300 ns", "30%"]]


def with_every_table(iterations):
    def times(subject, ns, **details):
        return measured(subject, [ns + step for step in range(iterations)], **details)

    rail = {"name": "gpu", "window_ns": 10**9, "updates": 9, "in_total": True}
    measurements = {
        WALL: times("wall_time", 2_000_000_000),
        "T/kernels": times("all_kernels", 900_000, calls=20 * iterations, estimated=True, margin=9000),
        **{f"T/k{n}": times("kernel", 1000 * n, name=f"k{n}", calls=iterations) for n in range(1, 21)},
        "T/float": times("kernel", 500, name="k20", variant="{FLOAT}", commands={"first": 7}),
        "T/write": times("transfer", 1000, name="write", calls=iterations, bytes=4096),
        "T/rest": times("phase", 1000, name="rest"),
        "R/net": times("region", 3_000_000_000, name="net"),
        "Mine/hits": times("other", 93, unit="%", kind="level"),
        "F/latency": measured("frame_latency", [3000, 9000], kind="per_launch"),
        "F/host": measured("stage_host", [700, 800], kind="per_launch", name="detect", order=0),
        "F/device": measured("stage_device", [900, 950], kind="per_launch", name="detect", order=0, partial=True),
        "P/energy": measured("energy", [0.03], "J", margin=0.001, **rail),
        "P/power": measured("power", [30], "W", "level", **rail),
    }
    trials = [{"parameters": {"x": x}, "invalidity": "correct", "value": 900 // x} for x in (1, 3)]
    search = {"objective": "kernel", "unit": "ns", "evaluations": 2, "trials": trials, "finalists": trials[1:],
              "best": trials[1], "default": trials[0]}
    standings = [{"name": "cpu", "passed": True, "wall_ns": 8000}, {"name": "ours", "passed": True, "wall_ns": 2000}]
    return case(measurements, iterations=iterations, search=search, standings=standings, cold_ns=5000, items=10**6)


@pytest.mark.parametrize("iterations", [1, 8])
def test_the_page_and_the_terminal_show_the_same_rows(page, iterations):
    page.show({"a": with_every_table(iterations)})
    lines = [re.split(r"  +", line.strip()) for line in call(TOOL, "report", "in.json").stdout.splitlines()]
    in_terminal = [cells for cells in lines if len(cells) > 1 or cells[0] in ("regions", "host time")]
    assert len(in_terminal) > 35
    tables = {"compared": 3, "'ours' tuned in 2 evaluations": 3, "frames": 4, "energy": 2}  # heading: rows

    def by_table(rows):
        """The page has its tables in another order."""
        rows, found = list(rows), {}
        for heading, count in tables.items():
            start = [cells[0] for cells in rows].index(heading)
            found[heading], rows[start : start + count] = rows[start : start + count], []
        return found, rows

    assert by_table(page.lines()) == by_table(cells for cells in in_terminal if cells[0] != "a")


def test_a_list_that_is_cut_short_unfolds_and_the_filter_knows_all_of_it(page):
    page.show({"a": with_every_table(8), "b": case()})
    kernels = lambda: [cells[0] for cells in page.lines() if re.fullmatch(r"k\d+|\d+ more", cells[0])]
    assert kernels() == [f"k{n}" for n in range(20, 5, -1)] + ["5 more"]
    assert page.chart("Where the time goes")["15 more kernels"][1] == pytest.approx(120_000 + 15 * 3.5, abs=1)
    page.press("5 more")
    assert kernels() == [f"k{n}" for n in range(20, 0, -1)]
    page.find("#filter").send_keys("k5")
    assert page.names() == ["a"]


def test_the_page_scales_a_time_whatever_the_instrument_asked_for(page):
    page.show({"a": case(wall=1500, shown_in={"Wall clock": "ms"})})
    assert page.rows("#time") == {"wall clock": ["1.500 µs"]}


@pytest.mark.parametrize("more_is_better", [False, True])
def test_an_unknown_instrument_shows_in_the_table_the_csv_and_the_page(page, more_is_better):
    flux = measured("other", [41, 42, 44], "furlongs", "level", more_is_better=more_is_better, order=0)
    page.show({"a": case({"Novel/flux": flux, "F/latency": measured("frame_latency", [5, 6], kind="per_launch")}, 1000)})
    table = call(TOOL, "report", "in.json", "--csv-file=out.csv", "--log-format=pretty").stdout
    assert re.search(r"Novel/flux +42 furlongs\n", table) and table.count("furlongs") == 1
    (row,) = (row for row in csv.DictReader(Path("out.csv").read_text().splitlines()) if row["instrument"] == "Novel")
    assert (row["measurement"], row["unit"], row["median"]) == ("flux", "furlongs", "42")
    assert page.rows("#time")["Novel/flux"] == ["42 furlongs"] and list(page.rows("#frames")) == ["frame latency"]
    Select(page.find("#distribution select")).select_by_visible_text("Novel/flux")
    assert page.points("Samples in order") == {"Novel/flux": [(1, 41), (2, 42), (3, 44)]}


def test_a_comparison_shows_before_and_after_with_the_gravest_first(page):
    document = sample("comparison_1.json")
    document["comparison"]["cases"].reverse()
    page.visit(page.write(document))
    assert page.names() == ["Gate/pipeline", "Gate/before", "Gate/after"]
    assert page.rows("#list")["Gate/pipelineslower"] == ["kernels", "10.00 µs", "10.90 µs", "+9.0%"]
    assert page.chart("Before and after") == {"old": [158236, 10000], "new": [158366, 10900]}
    assert page.chart("Change")["95% interval"][0] == pytest.approx([-0.007575, 0.004955], abs=1e-6)
    page.press("Gate/after")
    assert "Only the new side" in page.text("#detail")


def test_where_more_is_better_the_best_so_far_rises_and_a_change_has_its_own_chart(page):
    trials = [{"parameters": {"x": x}, "invalidity": "correct", "value": x, "more_is_better": True} for x in (30, 20, 60)]
    search = {"objective": "Frame/[rate]", "unit": "", "strategy": "model", "evaluations": 3, "trials": trials,
              "finalists": trials[2:], "best": trials[2], "default": trials[0]}
    page.show({"a": case({}, search=search)})
    assert page.points("The search")["best so far"] == [(1, 30), (2, 30), (3, 60)]
    assert page.rows("#search")["x=60"] == ["60", "2.00×", "best"]

    document = sample("comparison_1.json")
    (pipeline,) = (each for each in document["comparison"]["cases"] if each["name"] == "Gate/pipeline")
    pipeline["keys"][1] |= {"label": "rate", "more_is_better": True, "verdict": "faster"}
    page.visit(page.write(document))
    page.press("Gate/pipeline")
    assert page.rows("#sides")["rate (more is better)"][-1] == "faster"
    assert page.chart("Change, where more is better")["95% interval"] == [pytest.approx([0.09, 0.09])]
    assert len(page.chart("Change")["95% interval"]) == 1


def test_every_case_of_the_stored_sample_opens(page):
    document = sample("format_1.json")
    page.visit(page.write(document))
    for name in document["tests"]:
        page.press(name)
        assert page.text("h2").startswith(name)
        assert not any(word in page.text("main") for word in ("NaN", "undefined", "Infinity", "[object"))
    page.press("Good/count@size=1")
    page.find("#measurements summary").click()
    eventually(lambda: WALL in page.rows("#measurements"))


def test_a_run_and_its_stored_results_give_the_same_page():
    call(PROGRAMS / "stressed", "--case=Tuned/launch", "--set=row=1,2", "--tune", "--strategy=exhaustive", "--iterations=7",
         "--instruments=opencl_timer,wall_clock", "--json-file=run.json", "--html-file=live.html")
    call(TOOL, "report", "run.json", "--html-file=stored.html")
    live, stored = (Path(name).read_text(encoding="utf-8").splitlines() for name in ("live.html", "stored.html"))
    assert live == stored and any("tuned in 4 evaluations" in line for line in live)


def test_results_with_no_case_say_so(page):
    page.show({})
    assert page.text("#detail") == "There are no cases."


def test_without_the_chart_library_the_tables_stay_and_the_page_says_why(page):
    path = page.write(results({"a": case(on_a_device(), 10_000)}))
    before, _, rest = path.read_text(encoding="utf-8").partition("<script>")
    path.write_text(before + rest.partition("</script>")[2], encoding="utf-8")
    page.visit(path)
    assert "libjs-chart.js" in page.text("#notices")
    assert page.texts("canvas") == [] and page.rows("#time")["net/blur"][1] == "4.000 µs"


def test_the_slowest_frames_are_listed_with_their_ids_and_stages_and_waiting_is_explained(page):
    slowest = [{"id": 2**64 - 1, "begin_ns": 10**8, "latency_ns": 9000, "stage": HOSTILE, "subject": "stage_waiting",
                "stage_ns": 5500, "usual_ns": 500}, {"id": 7, "begin_ns": 0, "latency_ns": 4000}]
    waits = measured("stage_waiting", [500, 5500, 500], kind="per_launch", name=HOSTILE, order=0)
    latency = measured("frame_latency", [4000, 9000, 3000], kind="per_launch", deadline=5000, slowest_frames=slowest)
    page.show({"a": case({"Frame/latency": latency, "Frame/a": waits})})
    assert page.rows("#slowest") == {
        "18446744073709551615": ["100.0 ms", "9.000 µs", f"{HOSTILE}, waiting", "5.500 µs", "500 ns", "missed"],
        "7": ["0 ns", "4.000 µs", "", "", "", ""]}
    assert "A stage is waiting from" in page.text("#frames") and page.texts("img") == []


def test_the_axes_of_frames_and_of_power_say_where_their_time_begins(page):
    rail = {"name": "gpu", "window_ns": 10**9, "updates": 9, "in_total": True}
    measurements = {"F": measured("frame_latency", [3, 4], kind="per_launch"), "E": measured("energy", [1], "J", **rail),
                    "P": measured("power", [30], "W", "level", **rail)}
    page.show({"a": case(measurements, series={key: {"points": [[0, 3], [1, 4]]} for key in "FP"})})
    assert "time from the first frame" in page.painted("Frame latency")
    assert "time from the start of measuring" in page.painted("Power over time")


@pytest.mark.parametrize("least", [640, 64])
def test_the_labels_of_close_parameter_values_keep_apart(page, least):
    page.show({f"S@w={w}": case(wall=w, parameters={"w": w}) for w in (least, 1280, 1366, 1440, 1920, 2048)})
    for width in (1024, 1280, 1366, 1440, 1920, 2048):
        page.set_width(width)
        page.driver.refresh()
        assert {str(least), "1,280"} <= set(page.painted("Scaling over w"))


def test_parameters_that_move_together_share_one_scaling_chart(page):
    page.show({f"S@width={w}:height={h}:n={n}": case(wall=w * n, parameters={"width": w, "height": h, "n": n})
               for n in (1, 2) for w, h in ((640, 480), (1280, 720), (1920, 1080))})
    assert page.points("Scaling over width, height") == {"wall clock": [(640, 640), (1280, 1280), (1920, 1920)]}
    assert page.points("Scaling over n") == {"wall clock": [(1, 640), (2, 1280)]}
    assert len(page.texts("#scaling canvas")) == 2 and "1280, 720" in page.rows("#scaling")


def whole_program(**fields):
    """Returns a program with advice, a loop and wide tables."""
    site = {"function": "process_one_picture", "file": "src/pipeline/edge_detection_stage.cpp", "line": 1234}
    commands = {"first": 123_400, "median": 123_400, "p99": 123_400, "max": 123_400}
    measurements = {
        WALL: measured("wall_time", [10**9]),
        "T/all": measured("all_kernels", [123_400_000], calls=100_000),
        "T/k": measured("kernel", [123_400_000], name="gaussian_blur_5x5_separable_rows", calls=100_000, commands=commands,
                        sites=[site], estimated=True),
        "T/write": measured("transfer", [123_400_000], name="write", calls=100_000, commands=commands, bytes=10**10, sites=[site]),
        "T/busy": measured("device_busy", [246_800_000]),
        "Idle/host code": measured("device_idle", [753_200_000], name="host code"),
        "F/latency": measured("frame_latency", [3000, 9000], kind="per_launch"),
        "P/energy": measured("energy", [0.03], "J", name="[total]", window_ns=10**9, updates=9),
        "T/transfers": measured("all_transfers", [123_400_000], calls=100_000),
    }
    typical = {"start_ns": 5000, "ns": 1000, "shown_ns": 1000,
               "calls": [{"kind": "wait", "lane": 0, "start_ns": -500, "ns": 600},
                         {"kind": "kernel", "name": HOSTILE, "lane": 0, "start_ns": 400, "ns": 100, "site": "a.py:3"}],
               "commands": [{"kind": "kernel", "name": HOSTILE, "lane": 0, "start_ns": 600, "ns": 400}]}
    loop = {"repeats": 50, "start_ns": 1000, "end_ns": 51_000, "period_ns": 1000, "launches": 1, "transfers": 0,
            "kernels_ns": 400, "busy_ns": 400, "kernels": [{"name": HOSTILE, "calls": 1, "ns": 400}],
            "idle_ns": {"host code": 350, "launching": 250}, "typical": typical}
    advice = [{"rule": "wait", "message": "Wait less.", "count": 50, "sites": [site]}]
    return case(measurements, **{"iterations": 1, "whole_program": True, "loop": loop, "advice": advice, **fields})


@pytest.mark.parametrize("cases", [1, 2])
def test_no_table_is_cut_off_on_a_laptop(page, cases):
    path = page.write(results({f"Image/gaussian_blur@size={n}": whole_program(parameters={"size": n}) for n in range(cases)}))
    for width in (1024, 1200, 1280, 1440):
        page.set_width(width)
        page.visit(path)
        assert "site" in page.texts("#time th") and page.cut_off() == [], width


def test_a_whole_program_opens_with_its_loop_its_idle_causes_and_its_advice(page):
    page.show({"a": whole_program()})
    assert page.texts("h3")[:2] == ["The loop", "Advice"] and "edge_detection_stage.cpp:1234" in page.text("#advice code")
    assert page.rows("#loop")["host code"][1:] == ["350 ns", "35%", "in its own code, or in other OpenCL calls"]
    assert not page.find("#list").is_displayed()

    program = whole_program()
    del program["loop"]
    page.show({"a": program})
    assert page.texts("h3")[:2] == ["Why the device was idle", "Advice"]
    assert page.rows("#idle")["host code"][:2] == ["753.2 ms", "75%"]


def test_a_typical_repeat_is_drawn_to_scale_on_the_host_and_the_device(page):
    page.show({"a": whole_program()})
    script = """return [...document.querySelectorAll(".lane")].map(lane => [lane.previousSibling.textContent,
        [...lane.children].map(bar => [bar.offsetLeft, bar.offsetWidth].map(px => Math.round(100 * px / lane.offsetWidth)))])"""
    assert dict(page.driver.execute_script(script)) == {"host": [[0, 10], [40, 10]], "device": [[60, 40]]}
    page.find("#repeat summary").click()
    eventually(lambda: page.rows("#repeat").get(f"launch {HOSTILE}") == ["host", "400 ns", "100 ns", "a.py:3"])
    assert page.texts("img") == []


def test_the_picture_says_what_it_lacks_and_older_results_have_none(page):
    program = whole_program()
    program["loop"]["typical"]["ns"] = 3000
    del program["loop"]["typical"]["calls"]
    page.show({"a": program})
    assert len(page.texts(".lane")) == 1
    assert "only its first 1.000 µs" in page.text("#repeat") and "calls were not recorded" in page.text("#repeat")
    del program["loop"]["typical"]
    page.show({"a": program})
    assert page.texts("#repeat") == [] and "device idle" in page.rows("#loop")


def test_the_typical_repeat_and_the_slowest_frames_are_read_and_written_unchanged():
    call(TOOL, "report", ROOT / "tests" / "data" / "every_field.json", "--json-file=out.json", code=None)
    old, new = (each["tests"]["program"] for each in (sample("every_field.json"), json.loads(Path("out.json").read_text())))
    assert new["loop"] == old["loop"]
    assert new["measurements"]["Frame/latency"]["slowest_frames"] == old["measurements"]["Frame/latency"]["slowest_frames"]


def test_the_thresholds_labels_keep_apart_beside_a_great_change(page):
    document = sample("comparison_1.json")
    document["comparison"]["cases"][0]["keys"][1] |= {"ratio": 30, "interval": [29, 31]}
    page.visit(page.write(document))
    assert [text for text in page.painted("Change") if text in ("faster", "no change", "slower")] == ["faster", "no change", "slower"]


def test_an_inconclusive_case_is_listed_by_its_steadiest_key(page):
    document = sample("comparison_1.json")
    wall, kernels = document["comparison"]["cases"][1]["keys"]
    wall |= {"ratio": 1.4, "interval": [0.5, 3]}
    kernels |= {"verdict": "inconclusive", "ratio": 1.03, "interval": [0.99, 1.07]}
    page.visit(page.write(document))
    assert page.rows("#list")["Gate/beforeinconclusive"] == ["kernels", "700 ns", "700 ns", "+3.0%"]


@pytest.mark.parametrize("in_trial, in_finals, default_row, best_speed_up", [
    (1000, 1610, ["1.000 µs", "1.00×", "default"], "2.00×"),
    (1000, None, ["1.000 µs", "1.00×", "default, failed in the finals"], "2.00×"),
    (None, None, ["failed", "default, failed to run"], None)])
def test_every_point_is_held_against_the_defaults_own_trial_and_marks_it_and_the_best(page, in_trial, in_finals, default_row, best_speed_up):
    def trial(x, value):
        return {"parameters": {"x": x}, **({"invalidity": "correct", "value": value} if value else {"invalidity": "runtime"})}

    search = {"objective": "kernel", "unit": "ns", "evaluations": 3, "trials": [trial(1, in_trial), trial(2, 500), trial(3, 700)],
              "finalists": [trial(2, 800)], "best": trial(2, 800), "default": trial(1, in_finals)}
    page.show({"a": case(search=search)})
    assert {"best", "default" if in_finals else "default (failed)"} <= set(page.painted("The search"))
    page.find("#search summary").click()
    eventually(lambda: page.rows("#search details"))
    rows = page.rows("#search details")
    assert rows["x=1"] == default_row and rows["x=2"] == list(filter(None, ["500 ns", best_speed_up, "best"]))


def test_a_link_to_a_case_that_is_not_there_says_so_and_shows_no_other(page):
    path = page.write(results({"a": case(wall=5)}))
    page.visit(path, "#case=%3Cimg%3E")
    assert "no case named '<img>'" in page.text("#detail") and page.texts("h2, img, [aria-current]") == []
    page.press("a")
    assert page.text("h2") == "apassed"
    page.driver.execute_script("location.hash = 'case=gone'")
    eventually(lambda: "no case named 'gone'" in page.text("#detail"))


def test_the_keyboard_gets_through_the_list_and_keeps_its_place_in_a_table(page):
    page.show({**{f"c{n}": case(wall=5) for n in range(30)}, "last": with_every_table(8)})
    page.find("#filter").click()
    assert page.keys(Keys.ARROW_DOWN).text == "c0" and page.text("h2") == "c0passed"
    assert page.keys(Keys.TAB) == page.find("#detail")
    page.driver.switch_to.active_element.send_keys(Keys.SHIFT, Keys.TAB)
    assert page.keys(Keys.END).text == "last" and page.text("h2") == "lastpassed"
    page.find("#time .summary button").send_keys(Keys.ENTER)
    assert page.keys() == page.find("#time .unfolded")


def test_a_dark_page_prints_light_and_whole_with_what_was_unfolded(page):
    page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": "dark"}]})
    page.show({"a": whole_program(), "b": case(wall=5)})
    page.find("#repeat summary").click()
    eventually(lambda: page.rows("#repeat"))
    page.driver.execute_script("""addEventListener("beforeprint", () => window.printed = {
        theme: document.documentElement.dataset.theme, events: document.querySelectorAll("#repeat tbody tr").length,
        widest: Math.max(...[...document.querySelectorAll("canvas, table")].map(each => each.getBoundingClientRect().right))})""")
    page.driver.print_page()
    printed = page.driver.execute_script("return window.printed")
    assert (printed["theme"], printed["events"]) == ("light", 3) and printed["widest"] <= 720
    assert page.find("html").get_attribute("data-theme") == "dark"
    page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    assert [page.find(part).is_displayed() for part in ("#list", "#context summary", "#filter")] == [True, True, False]
