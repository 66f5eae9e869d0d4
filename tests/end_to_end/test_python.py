"""The Python package and its pytest plug-in, imported from the build tree."""

import re
import signal
import sys
import textwrap

import pytest
from real_programs import kernels_of, script
from support import *

DATA = ROOT / "tests" / "data"
REAL = {**POCL, **PACKAGE, "OPENCV_OPENCL_DEVICE": ":CPU:"}
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "clgauge_pytest", "-p", "no:cacheprovider")


def saved(text, name="script.py"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("from device import *\n" + textwrap.dedent(text))
    return name


def python(text, env={}, **options):
    return call(sys.executable, saved(text), env={**PACKAGE, **env}, **options)


def alone(text, *arguments):
    return call(sys.executable, "-c", "import clgauge, sys\n" + textwrap.dedent(text), *arguments, env=PACKAGE).stdout


@pytest.mark.parametrize("caller", ["pyopencl", "opencv", "ctypes"])
@pytest.mark.parametrize("order", ["first", "late"])
def test_each_caller_is_measured_once_alone_and_under_run(caller, order):
    command = (*script("callers.py"), caller, order)
    for is_under_run in (False, True):
        outer = only(run(*command, env=REAL)) if is_under_run else call(*command, env=REAL)
        test = only(load("profile.json")["tests"])
        ((name, calls),) = kernels_of(test).items()
        assert name.startswith("stage/") and calls == 5 and not test["unmeasured"]
        assert timer(test, name)["sites"][0]["file"].endswith("callers.py")
    assert kernels_of(outer) == {name: 5, name.removeprefix("stage/"): 2}
    assert timer(outer, name)["sum"] == timer(test, name)["sum"]


@pytest.mark.parametrize("caller", ["pyopencl", "opencv", "ctypes"])
def test_an_older_queue_is_counted_and_gets_the_way_out(caller):
    call(*script("callers.py"), caller, "too_late", env=REAL)
    test = only(load("profile.json")["tests"])
    gap = test["unmeasured"]["OpenCLTimer/stage/" + ("KF" if caller == "opencv" else "one")]
    assert gap["count"] == 5 and "import clgauge first" in gap["reason"] and "OpenCLTimer/[kernels]" not in test["measurements"]


def test_importing_starts_no_driver_and_imports_no_other_package():
    assert alone("print('pandas' in sys.modules, 'libOpenCL' in open('/proc/self/maps').read())") == "False False\n"


def test_regions_nest_and_mark_frames():
    python("""
        @clgauge.region("inner")
        def step():
            launch(2000)
        launch()
        with clgauge.region("unheard"), clgauge.profile("mine", deadline="10s") as p:
            for frame in range(3):
                with clgauge.region("outer", frame=frame):
                    step(), step(), launch()
        p.save("out.json")
        assert p.measurements["OpenCLTimer/outer/inner/k_2000"].commands["median"] == 2000
        assert p.to_pandas().set_index("key")["call_median"]["OpenCLTimer/outer/k_1000"] == 1000
    """)
    test = load()["tests"]["mine"]
    assert kernels_of(test) == {"outer/inner/k_2000": 6, "outer/k_1000": 3}
    assert timer(test, "[kernels]")["sum"] == 15000 and test["measurements"]["Frame/latency"]["count"] == 3


def test_profiles_follow_and_enclose_each_other_and_hear_all_threads():
    python("""
        import threading
        shared = clgauge.region("worker")
        def work():
            for _ in range(200):
                with shared:
                    launch()
        with clgauge.profile() as outer:
            launch()
            with clgauge.profile() as inner:
                threads = [threading.Thread(target=work) for _ in range(4)]
                [each.start() for each in threads], [each.join() for each in threads]
        with clgauge.profile() as later:
            launch()
        assert (calls(outer), calls(inner, "worker/k_1000"), calls(later)) == (801, 800, 1)
        assert not clgauge._native.listeners
    """)


def test_an_exception_passes_through_and_the_result_stays():
    python("""
        try:
            with clgauge.profile() as p, clgauge.region("open"):
                launch()
                raise KeyError("x")
        except KeyError:
            assert (p.status, calls(p)) == ("failed", 1) and "KeyError" in str(p)
        else:
            assert False
    """)


def test_an_open_user_event_hangs_nothing():
    python("""
        gate = create("UserEvent", context)
        with clgauge.profile() as p:
            launch(behind=gate)
        cl.clSetUserEventStatus(gate, 0)
        assert "user event was open" in str(p) and "OpenCLTimer/[kernels]" in p.unmeasured
    """)


@pytest.mark.parametrize("ending, code", [("", 0), ("import sys; sys.exit(4)", 4)])
def test_a_profile_that_is_open_at_exit_is_written(ending, code):
    python(f"clgauge.profile(json_file='out.json').__enter__(); launch(); {ending}", code=code)
    assert kernels_of(only(load()["tests"])) == {"k_1000": 1}


@pytest.mark.parametrize("work", ["time.sleep(60)", "clgauge.measure(int, iterations=10**9, max_time='60s')"])
def test_ctrl_c_ends_the_program_and_keeps_the_result(work):
    text = f"""
        import signal, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with clgauge.profile(json_file="out.json"):
            launch(), open("ready", "w")
            {work}
    """
    with start(sys.executable, saved(text), env={**os.environ, **PACKAGE}) as process:
        eventually(Path("ready").exists)
        time.sleep(0.2)
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=30)[1]
    assert kernels_of(only(load()["tests"])) == {"k_1000": 1}


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_child_process_has_its_own_profile_and_leaves_the_parents_alone(method):
    python(f"""
        import multiprocessing
        def work(count):
            with clgauge.profile() as p:
                [launch() for _ in range(count)]
            return p
        if __name__ == "__main__":
            with clgauge.profile(json_file="out.json"), clgauge.region("parent"):
                launch()
                with multiprocessing.get_context("{method}").Pool(2) as pool:
                    assert list(map(calls, pool.map(work, [2, 3]))) == [2, 3]
    """)
    assert kernels_of(only(load()["tests"])) == {"parent/k_1000": 1}


def test_measure_samples_a_callable_as_a_case():
    done = python("""
        events = []
        result = clgauge.measure(lambda: (launch(3000), events.append("body")), iterations=7, warmup=0,
                                 set_up=lambda: (launch(), events.append("set_up")))
        kernels = result.measurements["OpenCLTimer/[kernels]"]
        assert (result.name, kernels.count, kernels.median) == ("lambda", 7, 3000)
        assert events == ["set_up", "body"] * (len(events) // 2)
        try:
            clgauge.measure(lambda: 1 / 0)
        except ZeroDivisionError:
            print(clgauge.measure(launch, iterations=2).name)
    """)
    assert (done.stdout, done.stderr) == ("launch\n", "")


@pytest.mark.parametrize(
    "statement, said",
    [
        ("clgauge.profile(instrument='wall_clock').__enter__()", "--instruments"),
        ("clgauge.profile(instruments='opencl_timr').__enter__()", "opencl_timer"),
        ("clgauge.profile(json_file='/proc/no/out.json').__enter__()", "/proc/no/out.json"),
        ("clgauge.profile().measurements", "once its 'with' has ended"),
        ("clgauge.measure(int, max_time='soon')", "soon"),
        ("clgauge.measure(lambda: clgauge.measure(int))", "one body at a time"),
        ("clgauge.profile(deadline=33)", "33ms"),
        ("clgauge.load('absent.json')", "absent.json"),
        ("clgauge.measure(int, instruments='wall_clock', iterations=1).save('out.xls')", ".csv"),
    ],
)
def test_errors_are_exceptions_with_the_librarys_message(statement, said):
    assert said in alone(f"try: {statement}\nexcept clgauge.Error as error: print(error)")


def test_a_body_is_not_charged_for_another_threads_turn_and_a_daemon_may_outlive_the_interpreter():
    python("""
        import sys, threading, time
        sys.setswitchinterval(0.05)
        def spin():
            while True: pass
        threading.Thread(target=spin, daemon=True).start()
        result = clgauge.measure(int, iterations=5, warmup=0, instruments="wall_clock")
        assert result.measurements["Wall clock/Wall clock time"].min < 50_000_000
        sys.setswitchinterval(0.001)
        threading.Thread(target=lambda: clgauge.measure(lambda: time.sleep(0.001), iterations=10**5), daemon=True).start()
        time.sleep(0.2)
    """)


@pytest.mark.parametrize("statement", ["clgauge.region(len)(1)", "clgauge.measure(lambda: (yield))", "clgauge.region('a')(lambda: (yield))"])
def test_what_would_never_run_its_body_is_refused(statement):
    assert alone(f"try: {statement}\nexcept TypeError: print('refused')") == "refused\n"


def test_each_profile_has_its_own_trace_and_a_folder_with_traces_loads():
    Path("results").mkdir()
    python("""
        for name in ("first", "second"):
            with clgauge.profile(name), clgauge.region(name):
                launch()
        assert list(clgauge.load("results")) == ["first", "second"]
    """, env={"CLGAUGE_JSON_FILE": "results/out.json", "CLGAUGE_TRACE_FILE": "results/trace.json"})
    assert '"first"' in Path("results/trace.json").read_text() and '"second"' in Path("results/trace.2.json").read_text()


def test_each_format_is_what_the_tool_writes_and_names_stay_text():
    done = python("""
        with clgauge.profile("<b>$x$") as p, clgauge.region("<script>"):
            launch()
        for ending in ("json", "csv", "html", "txt"):
            p.save(f"out.{ending}")
        assert "<script>" not in p._repr_html_() and "<b>" not in p._repr_html_() and "k_1000" in p._repr_html_()
        print(p)
    """)
    table = call(TOOL, "report", "out.json", "--csv-file=tool.csv", "--log-format=pretty").stdout
    assert rows() == rows("tool.csv") and done.stdout.strip() in table and "k_1000" in Path("out.html").read_text()


def test_a_frame_is_tidy_and_keeps_64_bits():
    stored = load(DATA / "format_1.json")
    name, test = next((name, test) for name, test in stored["tests"].items() if test["measurements"])
    test["measurements"] = {
        "Own/big": {"unit": "", "count": 1, "raw": [2**63 - 1], **dict.fromkeys("min max sum median".split(), 2**63 - 1)},
        "Own/half": {"unit": "", "count": 1, "raw": [0.5], **dict.fromkeys("min max sum median".split(), 0.5)},
    }
    Path("big.json").write_text(json.dumps({**stored, "tests": {name: {**test, "unmeasured": {}}}}))
    said = alone("""
        both = clgauge.load("big.json", "big.json")
        frame = both.to_pandas()
        print(len(both), len(frame), frame["max"].tolist()[:2], frame["count"].dtype, frame["key"][0])
    """)
    assert said == f"2 4 [{2**63 - 1}, 0.5] Int64 Own/big\n"


@pytest.mark.parametrize(
    "file, column",
    [("format_1", "median"), ("every_field", "median"), ("comparison_1", "ratio"), ("presets_1", "case"), ("tune_log_1", "parameters:x")],
)
def test_each_stored_format_loads(file, column):
    text = "r = clgauge.load(sys.argv[1]); repr(r), r._repr_html_(); print(list(r), r.to_pandas()[sys.argv[2]].count() > 0)"
    assert alone(text, DATA / f"{file}.json", column) == f"{list(load(DATA / f'{file}.json').get('tests', []))} True\n"


def test_the_variables_gather_all_results_of_a_process():
    python("""
        clgauge.measure(launch, iterations=2), clgauge.measure(launch, iterations=2)
        with clgauge.profile("whole"):
            launch()
    """, env={"CLGAUGE_JSON_FILE": "out.json"})
    assert len(load()["tests"]) == 3 and load()["complete"]


def test_the_plug_in_does_nothing_without_the_fixture():
    Path("test_plain.py").write_text("import sys\ndef test_it(): assert 'clgauge' not in sys.modules\n")
    assert "clgauge" not in call(*PYTEST, "--clgauge-json-file=out.json", env=PACKAGE).stdout
    assert not Path("out.json").exists()


def test_the_fixture_records_each_test_with_its_outcome():
    saved("""
        import pytest
        @pytest.mark.parametrize("ns", [1000, 2000])
        def test_good(gauge, ns): gauge(lambda: launch(ns))
        def test_wrong(gauge): assert not gauge(launch)
        def test_skipped(gauge): pytest.skip()
        @pytest.fixture
        def broken(): assert False
        @pytest.mark.parametrize("url", ["https://me:hunter22@host/x"])
        def test_unready(broken, gauge, url): pass
    """, "test_it.py")
    done = call(*PYTEST, "--clgauge-json-file=out.json", "--clgauge-iterations=4", env=PACKAGE, code=1)
    tests = {name.removeprefix("test_it.py::test_"): test for name, test in load()["tests"].items()}
    statuses = {"good[1000]": "passed", "good[2000]": "passed", "wrong": "failed", "skipped": "skipped", "unready[https://me:***@host/x]": "failed"}
    assert {name: test["status"] for name, test in tests.items()} == statuses
    assert timer(tests["good[2000]"], "[kernels]")["sum"] == 8000 and "k_2000" in done.stdout
    assert "soon" in call(*PYTEST, "--clgauge-max-time=soon", env=PACKAGE, code=4).stderr


def test_like_files_keep_their_folders_and_a_failed_collection_leaves_no_old_result():
    for folder in ("cpu", "gpu"):
        saved("def test_a(gauge): gauge(launch, iterations=1)", f"{folder}/test_it.py")
    command = (*PYTEST, "--import-mode=importlib", "--clgauge-json-file=out.json")
    call(*command, env=PACKAGE)
    assert list(load()["tests"]) == ["cpu/test_it.py::test_a", "gpu/test_it.py::test_a"]
    call(*command, saved("import absent", "test_broken.py"), env=PACKAGE, code=2)
    assert not load()["tests"] and not load()["complete"]


def test_two_suites_go_through_ab():
    for folder, ns in (("old", 1000), ("new", 2000)):
        saved(f"def test_blur(gauge): gauge(lambda: launch({ns}))", f"{folder}/test_it.py")
    flags = ("--instruments=opencl_timer", "--iterations=4", "--pairs=6")
    table = call(TOOL, "ab", *flags, "--", *PYTEST, "old", "--vs", *PYTEST, "new", env=PACKAGE, code=3).stdout
    assert re.search(r"test_blur.*2\.000.*slower", table, re.S)


def test_the_manuals_first_example_runs():
    text = (ROOT / "docs" / "python.md").read_text().split("```python\n")[1].split("```")[0]
    Path("manual.py").write_text(text)
    assert "double/" in call(sys.executable, "manual.py", env=REAL).stdout


def test_the_package_has_the_librarys_version():
    assert f'version = "{alone("print(clgauge.__version__)").strip()}"' in (ROOT / "pyproject.toml").read_text()
