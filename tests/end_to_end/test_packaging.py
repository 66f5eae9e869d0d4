"""A user's project, outside the checkout, that gets clgauge in each way. Its cases are the manual's.

A build of the library takes minutes, so each of the two here also stands for a compiler and a set of options.
"""

import json
import os
import re
import shlex
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import *
from sysfs_trees import write_tree
from test_adapters import check_catch2

STRICT = "-DCLGAUGE_WARNINGS_AS_ERRORS=ON"
UNOPTIMISED = ("-DCMAKE_BUILD_TYPE=None",)
WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror")


def first_example(page):
    return (ROOT / page).read_text().split("```cpp\n")[1].split("```")[0]


def configure_consumer(*definitions):
    shutil.copytree(ROOT / "tests" / "consumer", "project")
    for folder in ("programs", "support"):
        shutil.copytree(ROOT / "tests" / folder, f"project/{folder}")
    Path("project/readme.cpp").write_text(first_example("README.md"))
    includes = "#include <clgauge/clgauge.hpp>\n#include <clgauge/opencl.hpp>\n"
    Path("project/tuning.cpp").write_text(includes + first_example("docs/tuning.md"))
    return call("cmake", "-S", "project", "-B", "b", "-G", "Ninja", *definitions).stdout


def build_consumer():
    call("cmake", "--build", "b")
    check_readme("b/bench")
    assert call("b/core_only").stdout == "1\n" and "OpenCL" not in call("ldd", "b/core_only").stdout
    check_whole_api(["b/whole_api"])


def check_readme(program):
    tests = measure(program, "--instruments=opencl_timer,wall_clock", "--iterations=10", env=POCL)
    assert len(tests) == 2 and all(timer(test, "[kernels]")["count"] == 10 for test in tests.values())


def check_whole_api(program, *flags, **options):
    tuning = ("--tune", "--presets=presets.json")
    tests = measure(*program, "--instruments=opencl_timer,counter", "--seed=7", *TEN, *tuning, *flags, **options)
    others = {name: test["status"] for name, test in tests.items() if test["status"] != "passed"}
    assert others == {"Case/fails": "expected_failure", "Case/skips": "skipped", "Case/disabled": "disabled"}
    assert len(tests) >= 16 and tests["Case/tuned/ours@size=64"]["tuned"] == {"x": 4, "y": 1}
    assert "no such sensor" in call(*program, "--instruments=absent", *flags, code=2, **options).stderr
    assert call(*program, "application", **options).stdout.endswith("all known\n")


def check_promised_flags(tool):
    programs = {"cases": ["b/whole_api"], "session": ["b/whole_api", "application"], "suite": ["b/catch2_suite"]}
    one_rank = {"OMPI_COMM_WORLD_RANK": "0", "OMPI_COMM_WORLD_SIZE": "1"}  # for --shard=auto
    for line in Path("project/promised_flags.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            names, flags = (half.split() for half in line.split(":", 1))
            for name in names:
                # A flag that is not clgauge's is left to a suite or an application, so the help must have it too.
                done = call(*programs.get(name, [tool, name]), *flags, "--help", env=one_rank)
                listed = re.findall(r"--[\w-]+", done.stdout + done.stderr)
                assert {flag.split("=")[0] for flag in flags} <= set(listed), name


def check_suites_under_ctest():
    flags = {
        "CLGAUGE_RESULTS_DIR": str(Path("results").resolve()),
        "CLGAUGE_EACH_TEST": "1",
        "CLGAUGE_INSTRUMENTS": "opencl_timer",
    }
    call("ctest", "--test-dir", "b", "-j", "8", env=flags)
    names = [name for path in Path("results").iterdir() for name in load(path)["tests"]]
    assert len(names) == len(set(names)) == 11 + 2

    suites = ("ctest", "--test-dir", "b", "-E", "Vector/")
    table = call(TOOL, "ab", "--each-test", "--instruments=opencl_timer", "--pairs=6", "--", *suites, "--vs", *suites).stdout
    assert table.count("1.000 to 1.000") >= 2 and "slower" not in table


def check_mocks(suite):
    command = (suite, "--gtest_also_run_disabled_tests", "--gtest_filter=Mock.*")
    assert "GMOCK WARNING" in call(*command).stdout
    assert "GMOCK WARNING" not in call(*command, "--gmock_verbose=error").stdout
    call(*command, "--gmock_default_mock_behavior=2", code=1)
    assert "unknown flag" in call(*command, "--gmock_verbos=error", code=2).stderr


def check_run(tool, *flags):
    call(tool, "run", "--json-file=out.json", *flags, "--", PROGRAMS / "habits", "finish")
    assert timer(only(load()["tests"]), "k_1000")["sum"] == 5000


def hooks(program):
    return set(re.findall(r" T (cl[A-Z]\w+)", call("nm", "-D", "--defined-only", program).stdout))


def build_with_pkg_config(prefix, source):
    (folder,) = prefix.glob("lib*/**/pkgconfig")
    flags = call("pkg-config", "--cflags", "--libs", "clgauge-main", env={"PKG_CONFIG_PATH": str(folder)}).stdout
    assert "\\" not in flags.replace("\\ ", "")  # or $(pkg-config ...) would fail from any prefix
    # The linker exports by itself what libOpenCL defines too, so this takes one that lacks some of the hooks.
    call("g++", "-std=c++17", source, f"-L{DRIVERS}/xrt", *shlex.split(flags), "-o", "bench")
    assert hooks("bench") == hooks("b/bench") != set()


def pack(build, generator):
    call("cpack", "--config", Path(build, "CPackConfig.cmake").resolve(), "-G", generator, "-B", Path("out").resolve())
    (package,) = Path("out").glob("clgauge*")
    return package


def unpack_tarball(package):
    Path("first place").mkdir()
    call("tar", "-xf", package, "-C", "first place", "--strip-components=1")
    return Path("first place")


def unpack_deb(package):
    needs = {need.split()[0] for need in call("dpkg-deb", "--field", package, "Depends").stdout.split(",")}
    assert {"libc6", "libstdc++6", "libfmt-dev", "ocl-icd-opencl-dev", "opencl-clhpp-headers"} <= needs
    assert not [need for need in needs if re.search("json|cli11|opencv|clblast|clfft|chart", need)]
    call("dpkg-query", "--show", *needs)
    call("dpkg-deb", "--extract", package, "first place")
    return Path("first place/usr")


def configure_clgauge(*definitions, **options):
    quick = ("-DCLGAUGE_BUILD_EXAMPLES=OFF", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    return call("cmake", "-S", ROOT, "-B", "b", "-G", "Ninja", *quick, *definitions, **options)


def compile_each_source(*flags):
    """Returns what the compiler prints for each source of the build in b, but for those that the build would write."""

    def compile_one(entry):
        words = shlex.split(entry["command"])
        return call(*words[: words.index("-o")], *flags, entry["file"], cwd=entry["directory"]).stdout

    entries = [entry for entry in json.loads(Path("b/compile_commands.json").read_text()) if Path(entry["file"]).exists()]
    assert len(entries) > 5
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return "".join(pool.map(compile_one, entries))


def local_downloads():
    """Copies of the system's headers, laid out as their projects are, stand in for what would be fetched."""
    folders = {"fmt": "include/fmt", "cli11": "include/CLI", "json": "include/nlohmann", "opencl_headers": "CL"}
    for name, folder in folders.items():
        shutil.copytree(Path("/usr/include", Path(folder).name), Path("fetched", name, folder))
    Path("fetched/opencl_clhpp/include/CL").mkdir(parents=True)
    shutil.move("fetched/opencl_headers/CL/opencl.hpp", "fetched/opencl_clhpp/include/CL")
    return [f"-DFETCHCONTENT_SOURCE_DIR_CLGAUGE_{path.name.upper()}={path.resolve()}" for path in Path("fetched").iterdir()]


def hidden(*packages):
    return [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in packages]


def test_a_missing_dependency_is_fetched_and_an_installed_one_is_preferred():
    def homes_of_headers():
        files = compile_each_source("-M").split()
        headers = ("fmt/format.h", "CLI/App.hpp", "nlohmann/json.hpp", "CL/cl.h")
        return {file.removesuffix(header) for header in headers for file in files if file.endswith(header)}

    downloads = local_downloads()
    said = configure_clgauge(*downloads, *hidden("fmt", "CLI11", "nlohmann_json", "OpenCL")).stdout
    assert said.count("clgauge fetches") == 5
    homes = ("fmt/include", "cli11/include", "json/include", "opencl_headers")
    assert homes_of_headers() == {f"{Path('fetched', home).resolve()}/" for home in homes}

    shutil.rmtree("b")
    assert "clgauge fetches" not in configure_clgauge(*downloads).stdout
    assert "/fetched/" not in Path("b/compile_commands.json").read_text()


def test_gcc_builds_a_shared_library_and_the_tool_from_single_files():
    configure_clgauge("-DCMAKE_CXX_COMPILER=g++", "-DBUILD_SHARED_LIBS=ON", "-DCLGAUGE_UNITY_BUILD=OFF", *UNOPTIMISED, STRICT)
    assert "UnifiedSource" not in Path("b/build.ninja").read_text()
    call("cmake", "--build", "b")
    prefix = Path("prefix").resolve()
    call("cmake", "--install", "b", "--prefix", prefix)
    check_run(prefix / "bin" / "clgauge")

    shutil.rmtree("b")
    configure_consumer("-DWAY=find_package", f"-DCMAKE_PREFIX_PATH={prefix}", *hidden("Catch2", "GTest"))
    build_consumer()
    assert "libclgauge.so" in call("ldd", "b/bench").stdout


def test_the_library_and_the_tool_compile_with_libcxx():
    configure_clgauge("-DCMAKE_CXX_COMPILER=clang++", "-DCMAKE_CXX_FLAGS=-stdlib=libc++", STRICT)
    assert "libfmt" not in Path("b/build.ninja").read_text()  # which is built for libstdc++
    compile_each_source("-fsyntax-only")
    whole_api = ROOT / "tests" / "consumer" / "whole_api.cpp"  # It instantiates the public headers' templates.
    call("clang++", "-stdlib=libc++", "-std=c++17", "-fsyntax-only", *WARNINGS, f"-I{ROOT}/include", whole_api)


@pytest.mark.parametrize(
    "flag, features, refusal",
    [
        ("-U__x86_64__ -U__aarch64__", "", "only on 64-bit Linux for x86-64 or AArch64"),
        ("", "#undef __GLIBC__", "such as musl"),
        ("", "#undef __GLIBC_MINOR__\n#define __GLIBC_MINOR__ 26", "glibc 2.27 or later"),
        ("", "#undef __GLIBC_MINOR__\n#define __GLIBC_MINOR__ 27", None),
    ],
    ids=["processor", "musl", "2.26", "2.27"],
)
def test_configuring_stops_on_a_platform_where_the_hooks_would_not_work(flag, features, refusal):
    Path("features.h").write_text(f"#include_next <features.h>\n{features}\n")
    done = configure_clgauge(f"-DCMAKE_CXX_FLAGS={flag} -isystem {Path.cwd()}", code=1 if refusal else 0)
    assert not refusal or refusal in " ".join(done.stderr.split())


def test_the_fuzzer_configures():
    call("cmake", "-S", ROOT / "tests" / "fuzz", "-B", "b", "-G", "Ninja", "-DCMAKE_CXX_COMPILER=clang++")
    link = call("ninja", "-C", "b", "-t", "commands", "clgauge_fuzz").stdout.splitlines()[-1]
    assert "-fsanitize=fuzzer " in link and "libclgauge.a" in link


def test_each_public_header_compiles_alone():
    headers = [path for path in (ROOT / "include").rglob("*.hpp") if path.parent.name != "detail"]
    check = ("g++", "-std=c++17", "-fsyntax-only", *WARNINGS, f"-I{ROOT}/include", "-x", "c++", "-")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        assert list(pool.map(lambda header: call(*check, input=f'#include "{header}"\n'), headers))


@pytest.mark.parametrize("generator, catch2", [("DEB", "2"), ("TGZ", "3")])
def test_a_package_that_has_moved(generator, catch2):
    unpack = unpack_deb if generator == "DEB" else unpack_tarball
    prefix = unpack(pack(BUILD, generator)).rename("moved here").resolve()
    tool = prefix / "bin" / "clgauge"
    check_run(tool)

    prefixes = f"{prefix};{DEPENDENCIES / 'catch2'}" if catch2 == "3" else prefix
    # conda-forge's Catch2 needs the newer C++ library that comes with it.
    libraries = DEPENDENCIES / "catch2" / "lib"
    linker = [f"-DCMAKE_EXE_LINKER_FLAGS=-L{libraries} -Wl,-rpath,{libraries}"] if catch2 == "3" else []
    configure_consumer("-DWAY=find_package", f"-DCMAKE_PREFIX_PATH={prefixes}", f"-DCATCH2={catch2}", *linker)
    build_consumer()
    check_catch2("b/catch2_suite")
    check_mocks("b/gtest_suite")
    check_suites_under_ctest()
    check_promised_flags(tool)

    if generator == "DEB":
        build_with_pkg_config(prefix, "project/readme.cpp")
        check_readme("./bench")
    else:
        build_with_pkg_config(prefix, "project/tuning.cpp")
        tests = measure("./bench", "--tune", "--budget=3", "--iterations=10", env=POCL)
        assert set(tests["Vector/scale/ours@size=1048576"]["tuned"]) == {"local", "each"}


def test_add_subdirectory_adds_nothing_to_the_users_own_build_or_install():
    configure_consumer("-DWAY=add_subdirectory", f"-DSOURCE={ROOT}")
    call("cmake", "--build", "b", "--target", "core_only")  # FetchContent, below, builds the library in the same way
    assert call("b/core_only").stdout == "1\n"
    commands = call("ninja", "-C", "b", "-t", "commands", "all").stdout
    assert "libclgauge_main.a" in commands
    assert not any(part in commands for part in ("clgauge_tool", "clgauge_preload", "clgauge_analysis", "examples"))
    call("cmake", "--install", "b", "--prefix", "installed")
    assert not Path("installed").exists()


def test_fetch_content_with_clang_as_cpp20_shared_with_current_fmt_and_nothing_optional():
    fmt = DEPENDENCIES / "fmt" / "lib"
    shutil.copytree(ROOT, "repository", ignore=shutil.ignore_patterns("build", ".git"))
    git = ("git", "-C", "repository", "-c", "user.name=test", "-c", "user.email=test@localhost")
    for command in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "copy")):
        call(*git, *command)
    absent = ("LTTNG_UST_LIBRARY", "CLGAUGE_CHART_JS", "CLBLAST_LIBRARY", "OPENCV_CORE_LIBRARY", "CLFFT_LIBRARY")
    said = configure_consumer(
        "-DWAY=FetchContent",
        f"-DSOURCE={Path('repository').resolve().as_uri()}",
        "-DCMAKE_CXX_COMPILER=clang++",
        "-DCMAKE_CXX_STANDARD=20",
        "-DBUILD_SHARED_LIBS=ON",
        f"-Dfmt_DIR={fmt}/cmake/fmt",
        "-DCLGAUGE_BUILD_EXAMPLES=ON",
        *(f"-D{name}=OFF" for name in absent),
        *hidden("Catch2", "GTest"),
        *UNOPTIMISED,
        STRICT,
    )
    assert all(f"{name} was not found" in said for name in ("CLBlast", "OpenCV", "clFFT"))
    build_consumer()
    libraries = call("ldd", "b/bench").stdout
    assert "libclgauge.so" in libraries and f"{fmt}/libfmt.so" in libraries
    programs = Path("b/_deps/clgauge-build/bin")
    check_run(programs / "clgauge", "--html-file=out.html")
    assert "k_1000" in Path("out.html").read_text() and "Chart.js v" not in Path("out.html").read_text()
    assert "lttng" not in call("ldd", programs / "clgauge").stdout
    assert "blur" in call(programs / "clgauge_examples", "--list-tests").stdout


def test_aarch64_as_cpp20_with_fetched_headers_under_qemu_and_not_as_root(monkeypatch):
    driver = Path("libOpenCL.so.1").resolve()
    compiler = ("aarch64-linux-gnu-g++", "-std=c++17", f"-I{ROOT}/src")
    sources = [source for source in (ROOT / "tests" / "driver").glob("*.cpp") if source.name != "nvml.cpp"]
    as_mali = ("-DTEST_DRIVER_WITHOUT_LOADER", "-fvisibility=hidden", f"-Wl,-soname,{driver.name}")
    call(*compiler, "-shared", "-fPIC", *as_mali, *sources, "-o", driver)
    call(*compiler, ROOT / "tests" / "programs" / "habits.cpp", driver, "-o", "habits")

    cross = ("--toolchain", ROOT / "cmake" / "aarch64-linux-gnu.cmake", f"-DOpenCL_LIBRARY={driver}")
    options = ("-DCMAKE_CXX_STANDARD=20", "-DCLGAUGE_HEADER_ONLY_FMT=ON", "-DCLGAUGE_BUILD_EXAMPLES=OFF", *UNOPTIMISED, STRICT)
    fetched = (*local_downloads(), *hidden("CLI11", "nlohmann_json", "OpenCL"))
    call("cmake", "-S", ROOT, "-B", "arm", "-G", "Ninja", *cross, *options, *fetched)
    call("cmake", "--build", "arm")
    prefix = unpack_tarball(pack("arm", "TGZ")).resolve()
    shutil.rmtree("fetched")
    khronos = prefix / "include" / "clgauge" / "khronos"
    for header in khronos.glob("CL/*"):  # The consumer shows the warnings of imported headers, and these are not ours.
        header.write_bytes(b"#pragma GCC system_header\n" + header.read_bytes())
    configure_consumer("-DWAY=find_package", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_STANDARD=20", *cross)
    call("cmake", "--build", "b", "--target", "whole_api")
    assert f"{khronos}/CL/opencl.hpp" in call("ninja", "-C", "b", "-t", "deps").stdout

    with tempfile.TemporaryDirectory() as board:  # pytest's folders are closed to other users
        shutil.copytree(prefix, f"{board}/clgauge")
        for file in (driver, "habits", "b/whole_api"):
            shutil.copy(file, board)
        user = {}
        if os.geteuid() == 0:
            shutil.chown(board, "nobody")
            user = {"user": "nobody", "group": "nogroup", "extra_groups": []}
        monkeypatch.chdir(board)
        check_board(**user)


def check_board(**user):
    qemu = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-E", f"LD_LIBRARY_PATH={Path.cwd()}")
    program = (*qemu, "./whole_api")
    write_tree({"hwmon/hwmon0": {"name": "ina226", "power1_input": 4_500_000}})
    flags = ("--instruments=power,opencl_timer", "--sysfs=sys", "--filter=launch@ns=1000", "--seed=7", *TEN)
    test = only(measure(*program, *flags, "--in-process", **user))
    assert timer(test, "k_1000")["raw"] == [1000] * 10
    assert test["measurements"]["Power/ina226 power"]["mean"] == pytest.approx(4.5)
    assert test["measurements"]["Power/ina226 energy"]["mean"] > 0
    assert Path("out.json").stat().st_uid != 0

    # A worker can start only where the kernel has been told to hand such programs to qemu.
    done = call(*program, *flags, code=None, **user)
    assert done.returncode == 0 or re.fullmatch(r"error: .*qemu.*--in-process\.\n", done.stderr), done.stderr

    check_whole_api(program, "--in-process", **user)
    call(*qemu, "clgauge/bin/clgauge", "run", "--json-file=run.json", "--", *qemu, "./habits", "dlopen", **user)
    assert timer(only(load("run.json")["tests"]), "k_1000")["sum"] == 5000
