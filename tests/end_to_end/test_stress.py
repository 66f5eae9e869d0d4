"""Full disks, closed pipes, kills and input past the limits."""

import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import IS_SANITIZED, PROGRAMS, ROOT, TOOL, call, eventually, is_running, load, rows

STRESSED = (PROGRAMS / "stressed", "--instruments=opencl_timer,wall_clock", "--iterations=2", "--warmup=1")
PLAIN = (*STRESSED, "--case=Plain/launch")
TUNED = (*STRESSED, "--case=Tuned/launch", "--tune", "--strategy=exhaustive")
FILES = ("--json-file=out.json", "--csv-file=out.csv", "--trace-file=trace.json")
TUNING_FILES = ("--tune-log=log.json", "--presets=presets.json")
SAMPLE = ROOT / "tests" / "data" / "format_1.json"
KILLS = int(os.environ.get("KILLS", 20 if IS_SANITIZED else 100))


def limited(**limits):
    """For `preexec_fn`."""
    return lambda: [resource.setrlimit(getattr(resource, "RLIMIT_" + name), (n, n)) for name, n in limits.items()]


def check_every_file_parses():
    for path in Path().glob("[!.]*"):
        rows(path) if path.suffix == ".csv" else load(path)


def size_of(name):
    return Path(name).stat().st_size if Path(name).exists() else -1


def processes_of(session):
    def is_in_it(process_id):
        try:
            return os.getsid(process_id) == session and is_running(process_id)
        except OSError:
            return False

    return [name for name in os.listdir("/proc") if name.isdigit() and is_in_it(int(name))]


def with_stdout(stream, *command):
    return subprocess.run(list(map(str, command)), stdout=stream, stderr=subprocess.PIPE, text=True, timeout=600)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("kind", ["csv", "pretty", "gbench", "html", "trials", "t4", "trace", "log"])
def test_a_full_disk_is_an_error_and_spares_the_other_files(kind):
    done = call(*TUNED, "--set=row=1", f"--{kind}-file=/dev/full", "--json-file=out.json", code=None)
    assert done.returncode == (1 if kind == "trace" else 2)  # the worker writes the trace, and fails
    assert done.stderr.count("No space left") == 1 and load()["complete"]


@pytest.mark.parametrize("flag", [*FILES, *TUNING_FILES])
@pytest.mark.parametrize("limit", [0, 3000])
def test_a_disk_that_fills_up_leaves_files_whole(flag, limit):
    command = TUNED if flag in TUNING_FILES else PLAIN
    thirty_rows = "--set=row=" + ",".join(map(str, range(30)))
    no_scratch = {"TMPDIR": "/nonexistent"}  # or ThreadSanitizer writes a file of its own, before main
    done = call(*command, thirty_rows, flag, env=no_scratch, preexec_fn=limited(FSIZE=limit), code=None)
    assert done.returncode in (1, 2)
    assert f"cannot write '{flag.split('=')[1]}': File too large" in done.stdout + done.stderr
    check_every_file_parses()
    assert not list(Path().glob(".*"))


def test_a_disk_that_fills_up_while_two_copies_take_turns_leaves_files_whole():
    call(*PLAIN, *FILES, preexec_fn=limited(FSIZE=100_000), code=2)
    check_every_file_parses()
    assert size_of("out.json") > 65536 and not load()["complete"]


@pytest.mark.parametrize("log", ["pretty", "json"])
def test_a_closed_pipe_ends_only_the_log_and_a_full_one_is_an_error(log, closed_pipe):
    command = (*PLAIN, "--set=row=1,2", f"--log-format={log}", "--json-file=out.json")
    assert with_stdout(closed_pipe, *command).returncode == 0 and len(load()["tests"]) == 2
    with open("/dev/full", "w") as full:
        done = with_stdout(full, *command)
    assert done.returncode == 2 and "cannot write the log" in done.stderr and load()["complete"]


def test_a_file_that_is_a_closed_pipe_is_an_error(closed_pipe):
    done = with_stdout(closed_pipe, *PLAIN, "--set=row=1", "--csv-file=/dev/stdout")
    assert done.returncode == 2 and "Broken pipe" in done.stderr


@pytest.mark.parametrize("command", [("report", SAMPLE), ("merge", SAMPLE), ("compare", SAMPLE, SAMPLE)], ids=range(3))
def test_the_tool_takes_a_closed_pipe_and_a_full_disk_alike(command, closed_pipe):
    assert with_stdout(closed_pipe, TOOL, *command).returncode == (4 if "compare" in command else 0)
    with open("/dev/full", "w") as full:
        assert with_stdout(full, TOOL, *command).returncode == 2
    Path("out.json").write_text("precious")
    call(TOOL, *command, "--json-file=out.json", preexec_fn=limited(FSIZE=100), code=2)
    assert os.listdir() == ["out.json"] and Path("out.json").read_text() == "precious"


@pytest.mark.parametrize(
    "command, watched, most",
    [(PLAIN, "out.json", 130_000), ((*TUNED, *TUNING_FILES), "log.json", 8_000)],
    ids=["plain", "tuned"],
)
def test_after_a_kill_every_file_parses_and_no_worker_is_left(command, watched, most):
    moments = random.Random(1)
    for _ in range(KILLS // 2):
        for path in Path().iterdir():
            path.unlink()
        words = [str(word) for word in (*command, *FILES, "--log-format=none")]
        process = subprocess.Popen(words, stderr=subprocess.DEVNULL, start_new_session=True)
        # By progress, so that a slow machine is killed in the same places. A tenth come as the worker starts.
        size = moments.uniform(-most / 9, most)
        while size_of(watched) < size and process.poll() is None:
            time.sleep(0.001)
        time.sleep(moments.uniform(0, 0.01))
        process.kill()
        assert process.wait() in (-signal.SIGKILL, 0)
        eventually(lambda: not processes_of(process.pid))
        check_every_file_parses()


def test_a_long_command_is_not_repeated_whole_in_each_row():
    values = "--set=row=" + ",".join(map(str, range(2000)))
    call(*PLAIN, values, "--filter-id=0", *FILES)
    assert values in load()["context"]["command"]
    assert all(len(row["run:command"]) < 1100 and row["run:command"].endswith("…") for row in rows())


def capped(*command, code=2, **options):
    """Ends by a signal if it takes long or much. The sanitizers reserve terabytes, so there only time is capped."""
    memory = {} if IS_SANITIZED else {"AS": 400 << 20}
    return call(*command, preexec_fn=limited(CPU=20, **memory), code=code, **options).stderr


@pytest.mark.parametrize("how", ["range", "product"])
def test_a_dataset_of_a_trillion_rows_is_refused(how):
    assert "over 100000 rows" in capped(*PLAIN, env={"OVERSIZED": how})


@pytest.mark.parametrize(
    "regex, cause",
    [
        ("((a{1000}){1000}){1000}", "longer than 1000"),
        ("(.{0,200}){200}!", "longer than 1000"),
        ("(){30000}", "longer than 1000"),
        ("(|){90}!", "takes too long"),
        (r"([)]\)|.?){30}{30}!", "longer than 1000"),
        ("(" * 50_000, "longer than 1000"),
        ("(?=.*" * 20 + "!" + ")" * 20, "takes too long"),
        (r"^((\w|/|.)+)+!$", "takes too long"),
        (r"(\w)\1!", "no case is selected"),
        (r"^(?!.*slow)(?=.*row=\d{3})[^{]{0,99}!", "no case is selected"),
    ],
    ids=range(10),
)
def test_a_regex_cannot_explode(regex, cause):
    assert cause in capped(*STRESSED, "--filter=" + regex)


READERS = [
    pytest.param((*TUNED, "--tune-log"), id="log"),
    pytest.param((*TUNED, "--presets"), id="presets"),
    pytest.param((TOOL, "report"), id="results"),
]


@pytest.mark.parametrize("command", READERS)
def test_a_huge_or_deeply_nested_file_is_refused(command):
    Path("bad.json").write_text('{"format": 1, "a": ' + '[{"a":' * 1_000_000)
    assert "nested over 32 deep" in capped(*command, "bad.json")
    os.truncate("bad.json", 100 << 30)  # it takes no space
    assert "over 1024 MiB" in capped(*command, "bad.json")
    os.remove("bad.json")


def test_a_huge_recorded_space_is_refused():
    Path("bad.csv").write_text("," * 5_000_000 + "\n1,2\n")
    assert "bad.csv" in capped(TOOL, "tune", "--replay=bad.csv")
    os.truncate("bad.csv", 100 << 30)
    assert "over 256 MiB" in capped(TOOL, "tune", "--replay=bad.csv")
    os.remove("bad.csv")
