"""No output replaces an input, and no secret of a command line reaches a file or a message."""

import shlex
import shutil
import sys

import pytest
from support import *

PYTHON = sys.executable
CASES = (PROGRAMS / "cases", "--case=Good/once", *TEN)
SECRET = "Zx81-planted"


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(*command, saying="is both read and written", **options):
    before = snapshot()
    assert saying in call(*command, code=2, **options).stderr
    assert snapshot() == before


@pytest.fixture
def app():
    Path("sub").mkdir()
    for path in map(Path, ("app.py", "sub/my app.py", "sub/tool")):
        path.write_text("#!/bin/sh\n")
        path.chmod(0o755)
    os.symlink("app.py", "soft")
    os.link("app.py", "hard")


@pytest.mark.parametrize(
    "line",
    [
        "run --json-file=app.py -- python3 app.py",
        "run --csv-file=soft -- python3 app.py",
        "run --html-file=hard -- python3 soft",
        "run --trace-file=sub/../app.py -- ./app.py",
        "run --log-file=app.py -- true --input=./app.py",
        "run --pretty-file=app.py -- true -iapp.py",
        "run --gbench-file=app.py -- true --inputs=a,app.py,b",
        "run --json-file=app.py -- true --json-file=app.py",
        "run --json-file=app.py -- python3 -m app",
        "run --json-file=app.py -- sh -c 'true;cat<app.py|wc'",
        """run '--json-file=sub/my app.py' -- sh -c 'cd sub && python3 "my app.py"'""",
        "run --json-file=sub/tool -- tool",
        "run --json-file=sub/tool -- env A=1 tool",
        "run --log-file=app.py --rail-file=meter:W:app.py -- true",
        "ab --markdown-file=app.py -- true --vs python3 app.py",
        "tune --trials-file=app.py --set x=1,2 -- python3 app.py {x}",
        "tune --t4-file=app.py --set x=app.py,b -- python3 {x}",
        "tune --json-file=hard --replay=app.py",
        "report app.py --csv-file=soft",
        "merge app.py --json-file=hard",
        "compare soft app.py --markdown-file=hard",
    ],
)
def test_the_tool_refuses_to_replace_an_input(app, line):
    refused(TOOL, *shlex.split(line), env={"PATH": f"{os.environ['PATH']}:{Path('sub').resolve()}"})


def test_variables_ranks_the_standard_input_and_sensors_count_too(app):
    refused(TOOL, "run", "--", PYTHON, "app.py", env={"CLGAUGE_JSON_FILE": "app.py"})
    Path("meter0").write_text("5")
    refused(*CASES, "--shard=0/2", "--json-file=meter%r", env={"CLGAUGE_RAIL_FILE": "m:W:meter0"})
    with open("app.py") as script:
        refused(TOOL, "run", "--json-file=app.py", "--", PYTHON, stdin=script, saying="the standard input")
    Path("sys/class").mkdir(parents=True)
    Path("sys/class/power1_input").write_text("5")
    refused(TOOL, "run", "--sysfs=sys", "--json-file=sys/class/power1_input", "--", "true")


def test_a_program_that_links_clgauge_keeps_itself_and_what_its_arguments_name(app):
    shutil.copy(PROGRAMS / "cases", "bench")
    refused("./bench", "--json-file=bench", saying="it is this program")
    refused(*CASES, "--presets=app.py", "--trace-file=app.py")
    refused(PROGRAMS / "catch2_suite", "--input-file", "app.py", "--json-file=app.py")
    refused(PROGRAMS / "gtest_suite", "--gtest_flagfile=app.py", "--json-file=app.py")
    assert "is both read and written" in call(PROGRAMS / "frames", "many", "app.py", "--json-file=soft", code=None).stderr
    assert Path("app.py").read_text() == "#!/bin/sh\n"


def test_two_outputs_cannot_be_one_file(app):
    os.symlink("new", "dangling")
    for first, second in ("app.py", "hard"), ("new", "dangling"), ("new", "sub/../new"):
        refused(TOOL, "run", f"--json-file={first}", f"--trace-file={second}", "--", "true", saying="two flags name")
    refused(*CASES, "--tune", "--tune-log=new", "--trace-file=new", saying="two flags name")


@pytest.mark.parametrize("flag", ["--presets", "--tune-log"])
def test_presets_and_logs_replace_no_file_of_another_kind(app, flag):
    Path("empty.py").touch()
    refused(TOOL, "tune", f"{flag}=app.py", "--set=x=1,2", "--", PYTHON, "app.py", "{x}", saying="it is not JSON")
    refused(TOOL, "tune", f"{flag}=empty.py", "--set=x=1,2", "--", PYTHON, "empty.py", "{x}")


def test_what_is_harmless_can_be_repeated(app):
    inner = (TOOL, "run", "--json-file=out.json", "--", "true")
    for _ in range(2):
        call(TOOL, "run", "--json-file=sub/out.json", "--log-file=/dev/null", "--", "true", "sub", ".", "/dev/null")
        call(TOOL, "run", "--json-file=/dev/stdout", "--csv-file=/dev/stdout", "--", "true", "/dev/stdout")
        call(TOOL, "tune", "--presets=p.json", "--set=x=1", "--", "true", "{x}", "--presets=p.json")
        call(PROGRAMS / "frames", "few", "--json-file", "own.json")
        call(PROGRAMS / "frames", "few", "--log-level=error", env={"CLGAUGE_JSON_FILE": "own.json"})
        assert call(TOOL, "ab", "--pairs=1", "--json-file=out.json", "--", *inner, "--vs", *inner, code=None).returncode != 2
        assert "comparison" in load()


def store_shards():
    Path("m").mkdir(exist_ok=True)
    for shard in range(2):
        call(*CASES, "--case=Good/prints", f"--shard={shard}/2", "--json-file=m/%r.json")


def test_merge_replaces_its_own_earlier_output_and_no_shard():
    store_shards()
    refused(TOOL, "merge", "m", "--json-file=m/0.json")
    refused(TOOL, "merge", "m", "--csv-file=m/1.json")
    for _ in range(2):
        call(TOOL, "merge", "m", "--json-file=m/all.json", "--gbench-file=m/gbench.json")
        assert set(load("m/all.json")["tests"]) == {"Good/once", "Good/prints"}
        store_shards()
    Path("m/gbench.json").unlink()
    Path("m/1.json").write_text('{"format": 1, "tes')
    Path("m/all.json").rename("all.json")
    refused(TOOL, "merge", "m", "--json-file=m/1.json")
    Path("all.json").rename("m/1.json")  # Only the earlier merge holds shard 1 now.
    refused(TOOL, "merge", "m", "--json-file=m/1.json")


def test_merge_can_be_repeated_on_a_folder_that_grows():
    for count in 1, 2, 3:
        call(*CASES, "--results-dir=m")
        call(TOOL, "merge", "m", "--json-file=m/all.json")
        assert len(load("m/all.json")["tests"]) == count
    first = min(Path("m").glob("cases*"))
    refused(TOOL, "merge", "m", f"--json-file={first}")
    first.unlink()
    refused(TOOL, "merge", "m", "--json-file=m/all.json")


def with_secrets(secret=SECRET):
    return f"--api-key={secret}", "--password", secret, f"rtsp://me:{secret}@camera/1", "--max-tokens=512"


def files(name, *formats):
    return [f"--{each}-file={name}.{each}" for each in formats]


RESULT_FORMATS = ("json", "csv", "pretty", "gbench", "html", "log")
COMPARISON_FORMATS = ("json", "markdown", "pretty", "html")


def assert_no_secret(runs, but=()):
    for done in runs:
        assert SECRET not in done.stdout + done.stderr, done.args
    for path, content in snapshot().items():
        assert path.name in but or SECRET.encode() not in content + bytes(path), path


def test_no_writer_and_no_message_shows_a_secret():
    program = ("env", f"HF_TOKEN={SECRET}", PROGRAMS / "frames", "few", *with_secrets())
    measured = (TOOL, "run", "--", *program)
    runs = [
        call(TOOL, "run", *files("run", *RESULT_FORMATS, "trace"), "--results-dir=dir", "--", *program),
        call(TOOL, "run", "--log-format=json", "--", "bash", "-cx", f"exec 2>&-; true --token {SECRET}"),
        call(*program, *files("session", *RESULT_FORMATS, "trace"), "--results-dir=dir"),
        call(TOOL, "ab", "--pairs=1", *files("ab", *COMPARISON_FORMATS), "--", *measured, "--vs", *measured, code=None),
        call(TOOL, "tune", "--set=x=1", *files("tune", *RESULT_FORMATS, "trials", "t4"), "--presets=p.json",
             "--tune-log=log.json", "--", "true", "{x}", *with_secrets()),
        call(TOOL, "run", "--", f"HF_TOKEN={SECRET}", "true", code=2),
        call(TOOL, "run", "--", f"prog --password {SECRET}", code=2),
        call(TOOL, "run", f"--token={SECRET}", "--", "true", code=2),
        call(TOOL, "report", f"https://me:{SECRET}@host/run.json", code=2),
        call(*CASES, f"TOKEN={SECRET}", code=2),
    ]
    assert_no_secret(runs)
    assert load("run.json")["context"]["command"][-5:] == list(with_secrets("***"))
    for name in "run.csv", "run.html", "session.json", "ab.markdown", "ab.html", "p.json":
        assert "--max-tokens=512" in Path(name).read_text()


def test_stored_files_lose_their_secrets_when_they_are_read():
    results = load(ROOT / "tests/data/format_1.json")
    results["context"]["command"] = ["prog", *with_secrets()]
    next(iter(results["tests"].values()))["errors"] = [f"it exited with code 1: {SECRET} is wrong"]
    comparison = load(ROOT / "tests/data/comparison_1.json")
    comparison["comparison"].update(old=shlex.join(["a b", *with_secrets()]), new=f"sh -c 'TOKEN={SECRET} prog'")
    comparison["comparison"]["unmatched"] = [{"name": "x", "status": "failed", "reason": f"{SECRET} is wrong"}]
    Path("results").write_text(json.dumps(results))
    Path("comparison").write_text(json.dumps(comparison))
    runs = [
        call(TOOL, "report", "results", *files("report", *RESULT_FORMATS), code=None),
        call(TOOL, "merge", "results", code=None),
        call(TOOL, "report", "comparison", *files("ab", *COMPARISON_FORMATS)),
    ]
    assert_no_secret(runs, but=("results", "comparison"))
    assert load("report.json")["context"]["command"] == ["prog", *with_secrets("***")]
    assert load("ab.json")["comparison"]["new"] == "sh -c 'TOKEN=*** prog'"


def test_what_a_failed_command_prints_loses_its_secrets():
    # A reason is cut after 400 bytes, which here is inside the second secret.
    Path("job.sh").write_text('echo "refused $3 $(printf %373s .) $3"; exit 1')
    job = ("sh", "job.sh", *with_secrets())
    runs = [
        call(TOOL, "tune", "--set=x=1", *files("tune", "json", "trials"), "--tune-log=log.json", "--", *job, "{x}", code=1),
        call(TOOL, "ab", "--pairs=1", "--", *CASES, "--vs", *job, code=2),
    ]
    assert_no_secret(runs)
    assert all("refused ***" in text and SECRET[:4] not in text for text in (Path("log.json").read_text(), runs[1].stderr))


def fnv(data):
    state = 0xCBF29CE484222325
    for byte in data:
        state = (state ^ byte) * 0x100000001B3 % 2**64
    return f"{state:016x}"


def test_presets_and_logs_match_their_command_whether_masked_or_not_and_whatever_the_secret_is():
    def command(secret):
        return ["./job", "{x}", *with_secrets(secret)]

    def tune(secret):
        return call(TOOL, "tune", "--set=x=1", "--presets=p.json", "--tune-log=log.json", "--", *command(secret)).stderr

    Path("job").write_text("#!/bin/sh\n")
    Path("job").chmod(0o755)
    tune(SECRET)
    assert "resuming after 1" in tune("another") and len(load("p.json")["presets"]) == 1

    # Files of format 1 may hold the command in clear, and a hash of that.
    presets, log = load("p.json"), load("log.json")
    presets["presets"][0]["sizes"]["command"] = shlex.join(command(SECRET))
    presets["presets"].append({**presets["presets"][0], "case": "other"})
    for trial in log["trials"]:
        trial["code"] = fnv((shlex.join(command(SECRET)) + fnv(b"#!/bin/sh\n")).encode())
    log["trials"].append({"test": "other", "search": 9, "parameters": {}, "invalidity": "runtime", "reason": f"bad {SECRET}"})
    Path("p.json").write_text(json.dumps(presets))
    Path("log.json").write_text(json.dumps(log))
    assert "resuming after 1" in tune(SECRET) and len(load("p.json")["presets"]) == 2
    call(TOOL, "tune", "--set=y=1", "--presets=p.json", "--tune-log=log.json", "--", "true", "{y}", *with_secrets())
    assert_no_secret([])
