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


def test_variables_ranks_and_the_standard_input_count_too(app):
    refused(TOOL, "run", "--", PYTHON, "app.py", env={"CLGAUGE_JSON_FILE": "app.py"})
    Path("meter0").write_text("5")
    refused(*CASES, "--shard=0/2", "--json-file=meter%r", env={"CLGAUGE_RAIL_FILE": "m:W:meter0"})
    with open("app.py") as script:
        refused(TOOL, "run", "--json-file=app.py", "--", PYTHON, stdin=script, saying="the standard input")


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


SESSION = (PROGRAMS / "frames", "few")
SESSION_FORMATS = ("json", "csv", "pretty", "gbench", "html", "log", "trace")


def files(name, *formats):
    return [f"--{each}-file={name}.{each}" for each in formats]


@pytest.mark.parametrize(
    "kind, content",
    [
        ("csv", "test,status\n1,2\n"),
        ("log", "frames started\n  listening\n\n"),
        ("pretty", "frames\nmore frames\n\n"),
        ("json", '{\n  "format": 1,\n  "cameras": []\n}\n'),
        ("gbench", '{\n  "benchmarks": []\n}\n'),
        ("html", "<!DOCTYPE html>\n<title>mine</title>"),
        ("trace", '{"displayTimeUnit":"ns","traceEvents":[]}'),
    ],
)
def test_a_session_keeps_the_file_of_a_flag_that_may_be_the_programs_own(kind, content):
    Path("mine").write_text(content)
    done = call(*SESSION, f"--{kind}-file", "mine", "--log-format=pretty", code=None)
    assert done.returncode != 0 and f"--{kind}-file would replace 'mine', which clgauge did not write" in done.stderr
    assert snapshot() == {Path("mine"): content.encode()}


def test_a_session_replaces_its_own_files_and_those_that_a_variable_names():
    flags = files("own", *SESSION_FORMATS)
    Path("own.csv").touch()
    call(*SESSION, *flags)
    call(*SESSION, *flags, "--instruments=none")
    call(*SESSION, *flags, "--log-format=csv")
    endless = start(PROGRAMS / "frames", "endless", *flags)
    eventually(lambda: not load("own.json")["complete"])
    endless.kill()
    endless.wait()
    shutil.copy(ROOT / "tests/data/format_1.json", "released.json")
    call(*SESSION, *flags[1:], "--json-file=released.json")
    Path("other").write_text("other")
    call(*SESSION, *flags[1:], env={"CLGAUGE_JSON_FILE": "other"})
    assert load("other")["complete"] and load("released.json")["tests"].keys() == {"frames"}
    assert "did not write" in call(*SESSION, "--csv-file=own.json", code=None).stderr


def names():
    return {str(path) for path in snapshot()}


def as_rank(rank):
    return {"OMPI_COMM_WORLD_RANK": str(rank), "OMPI_COMM_WORLD_SIZE": "4"}


@pytest.mark.parametrize("command", [lambda *flags: (TOOL, "run", *flags, "--", "true"), lambda *flags: (*SESSION, *flags),
                                     lambda *flags: (*CASES, *flags)])
def test_each_rank_keeps_its_results(command):
    os.makedirs("job")
    os.chdir("job")
    for _ in range(2):
        for rank in 1, 0:
            done = call(*command("--json-file=x.json", "--trace-file=t", f"--seed={rank}"), env=as_rank(rank))
            assert done.stderr.count("so this one writes 'x.rank1.json'") == rank
    assert names() == {"x.json", "x.rank1.json", "t", "t.rank1"}
    assert [load(name)["context"]["seed"] for name in ("x.json", "x.rank1.json")] == [0, 1]


@pytest.mark.parametrize(
    "launcher, given, written",
    [
        ({"SLURM_PROCID": "0", "SLURM_NTASKS": "4"}, "x.json", "x.json"),
        ({"SLURM_PROCID": "3", "SLURM_NTASKS": "4", "SLURM_STEP_ID": "0"}, "x.json", "x.rank3.json"),
        ({"SLURM_ARRAY_TASK_ID": "3", "SLURM_ARRAY_TASK_COUNT": "4"}, "x.json", "x.json"),
        ({"PMI_RANK": "odd"}, "x.json", "x.json"),
        (as_rank(3), "x%r.json", "x3.json"),
        (as_rank(3), "x03.json", "x03.json"),
        (as_rank(3), "x13.json", "x13.rank3.json"),
        (as_rank(3), "taken.json", "taken.rank3-2.json"),
    ],
)
def test_only_a_name_that_all_ranks_share_is_changed(launcher, given, written):
    os.makedirs("job")
    os.chdir("job")
    Path("taken.rank3.json").write_text("mine")
    call(TOOL, "run", f"--json-file={given}", "--", "true", env=launcher)
    assert names() == {written, "taken.rank3.json"} and Path("taken.rank3.json").read_text() == "mine"


def test_processes_that_run_at_the_same_time_each_keep_their_results():
    Path("started").mkdir()
    job = ("sh", "-c", "touch started/$$; read line")
    runs = [start(TOOL, "run", "--json-file=x.json", f"--seed={seed}", "--", *job, stdin=subprocess.PIPE) for seed in range(4)]
    eventually(lambda: len(os.listdir("started")) == 4)
    warnings = "".join(each.communicate("\n")[1] for each in runs)
    shutil.rmtree("started")
    assert warnings.count("another process writes 'x.json'") == 3 and "x.json" in names()
    assert sorted(load(name)["context"]["seed"] for name in names()) == [0, 1, 2, 3]
    call(TOOL, "run", "--json-file=x.json", "--seed=9", "--", "true")
    assert load("x.json")["context"]["seed"] == 9 and len(names()) == 4


def test_the_tests_of_one_ctest_run_each_keep_their_results():
    Path("out").mkdir()
    call(*SESSION, "--seed=9", "--json-file=out/x.json")
    os.utime("out/x.json", (time.time() - 60,) * 2)
    Path("CTestTestfile.cmake").write_text("".join(f'add_test(t{seed} "{SESSION[0]}" few --seed={seed})\n' for seed in range(3)))
    call("ctest", env={"CLGAUGE_JSON_FILE": "out/x.json"})
    assert sorted(load(path)["context"]["seed"] for path in Path("out").iterdir()) == [0, 1, 2]


def test_a_test_binary_gives_way_only_once_it_runs_tests():
    job = ("sh", "-c", "touch started; read line")
    holder = start(TOOL, "run", "--json-file=x.json", "--", *job, stdin=subprocess.PIPE)
    eventually(Path("started").exists)
    suite = (PROGRAMS / "gtest_suite", "--json-file=x.json")
    assert call(*suite, "--gtest_list_tests").stderr == ""
    assert "another process writes 'x.json'" in call(*suite, "--gtest_filter=none").stderr
    holder.communicate("\n")
    assert len(list(Path().glob("x.pid*.json"))) == 1


def test_a_worker_that_takes_over_replaces_no_file_but_a_trace():
    Path("trace.2.json").write_text("mine")
    for _ in range(2):
        call(PROGRAMS / "cases", "--filter=Bad/crashes|Bad/survivor", "--trace-file=trace.json", *TEN, code=1)
    assert names() == {"trace.json", "trace.2.json", "trace.3.json"} and Path("trace.2.json").read_text() == "mine"
    assert "Bad/survivor" in Path("trace.3.json").read_text()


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


ACCOUNTS = (PROGRAMS / "accounts", *TEN)
URL = f"rtsp://me:{SECRET}@camera/1"
SHOWN_URL = "rtsp://me:***@camera/1"
STREAM = ("--case=Stream", "--set", f"url={URL}", f"--set=api_key={SECRET}1,{SECRET}2")
STREAMS = [f"Stream@url=rtsp%3A//me%3A***%40camera/1:api_key={key}" for key in ("***", "***#2")]
SEEN = {"SEEN": "seen"}


def take_seen():
    lines = set(Path("seen").read_text().splitlines())
    Path("seen").unlink()
    return lines


def test_a_parameter_is_masked_for_all_but_its_case():
    runs = [call(*ACCOUNTS, *STREAM, *files("run", *RESULT_FORMATS, "trace"), env=SEEN)]
    assert take_seen() == {f"{URL} {SECRET}1", f"{URL} {SECRET}2"}
    tests = load("run.json")["tests"]
    assert list(tests) == STREAMS and tests[STREAMS[1]]["parameters"] == {"url": SHOWN_URL, "api_key": "***#2"}
    assert tests[STREAMS[0]]["infos"] == [f"opened {SHOWN_URL}"]
    for name in STREAMS[1], f"Stream@url=rtsp%3A//me%3A{SECRET}%40camera/1:api_key={SECRET}2":
        runs.append(call(*ACCOUNTS, *STREAM[1:], f"--case={name}", "--json-file=one.json", env=SEEN))
        assert take_seen() == {f"{URL} {SECRET}2"}
    variables = {"CLGAUGE_SET": f"api_key={SECRET}", "REFUSE": "1"}
    runs.append(call(*ACCOUNTS, "--case=Stream", "--json-file=out.json", env=variables, code=1))
    assert only(load()["tests"])["errors"] == ["the server refused ***"]
    runs.append(call(*ACCOUNTS, *STREAM, "--list-tests"))
    both = (*ACCOUNTS, *STREAM)
    runs.append(call(TOOL, "ab", "--pairs=2", *files("ab", *COMPARISON_FORMATS), "--", *both, "--vs", *both, code=None))
    assert [(case["name"], case["new_runs"]) for case in load("ab.json")["comparison"]["cases"]] == [(name, 2) for name in STREAMS]
    assert_no_secret(runs)


def test_ordinary_parameters_keep_their_names():
    assert list(measure(*ACCOUNTS, "--case=Sort")) == ["Sort@key=uint32:token=4096:password=short"]
    changed = ("--set", "key=float4", "--set=token=65536", "--set=password=short")
    assert list(measure(*ACCOUNTS, "--case=Sort", *changed)) == ["Sort@key=float4:token=65536:password=short"]
    assert "key=float4" in load()["context"]["command"]
    call(TOOL, "report", "out.json", "--json-file=again.json")
    assert load("again.json") == load()


def test_stored_results_lose_the_secrets_in_their_parameters():
    call(*ACCOUNTS, *STREAM, "--json-file=new.json")
    old = Path("new.json").read_text().replace("me:***", f"me:{SECRET}").replace("me%3A***", f"me%3A{SECRET}")
    old = old.replace("--set=api_key=***", STREAM[-1]).replace("***#2", f"{SECRET}2").replace("***", f"{SECRET}1")
    Path("old").write_text(old)
    assert_no_secret([call(TOOL, "report", "old", *files("clean", *RESULT_FORMATS))], but=("old",))
    assert load("clean.json") == load("new.json")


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


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file to others")
def test_a_replaced_file_keeps_its_owner_group_and_mode():
    Path("out.json").touch()
    os.chown("out.json", 4321, 8765)
    os.chmod("out.json", 0o640)
    assert run("true")
    status = os.stat("out.json")
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (4321, 8765, 0o640)


def test_a_search_masks_its_values_and_finds_them_again():
    def mirror(secret, *flags):
        values = ("--set", f"url={URL}", "--set", f"mirror=ftp://me:{secret}1@host/2/1,ftp://me:{secret}@host/2")
        return call(*ACCOUNTS, "--case=Mirror", *values, "--presets=p.json", *flags, env=SEEN)

    search = ("--tune", "--tune-log=log.json", "--max-time=1ms", *files("tune", *RESULT_FORMATS, "trials", "t4"))
    runs = [mirror(SECRET, *search), mirror("another", *search)]
    assert "resuming after 2" in runs[1].stderr and take_seen()
    (preset,) = load("p.json")["presets"]
    assert preset["sizes"] == {"url": SHOWN_URL} and preset["tuned"] == {"mirror": "ftp://me:***@host/2"}
    Path("p.json").write_text(Path("p.json").read_text().replace("***", SECRET))  # Format 1 may hold them in clear.
    runs.append(mirror(SECRET))
    assert take_seen() == {f"{URL} ftp://me:{SECRET}@host/2"}
    runs.append(mirror(SECRET, *search))
    assert take_seen() and len(load("p.json")["presets"]) == 1
    assert_no_secret(runs)


def test_a_tuned_command_gets_the_true_value():
    Path("job.sh").write_text(f'echo "refused $1"; test "$1" = {SECRET}2')
    flags = ("--presets=p.json", "--tune-log=log.json", *files("tune", *RESULT_FORMATS, "trials", "t4"))
    values = ("--set", f"api_key={SECRET}1,{SECRET}2", "--set=key=uint,float")
    done = call(TOOL, "tune", *values, "--where=key == 'uint'", *flags, "--", "sh", "job.sh", "{api_key}", "{key}")
    assert load("p.json")["presets"][0]["tuned"] == {"api_key": "***#2", "key": "uint"}
    assert "refused ***" in Path("log.json").read_text()
    assert_no_secret([done], but=("job.sh",))
