"""Installs the package with pip, outside the checkout. It is built once: the wheel is the one that pip has cached."""

import shutil
import sys

from real_programs import kernels_of
from support import *

OLDEST = DEPENDENCIES / "python" / "bin" / "python"  # It is Python 3.9, with scikit-build-core.
EXAMPLE = ROOT / "examples" / "python" / "heat.py"


def committed_copy():
    shutil.copytree(ROOT, "repository", ignore=shutil.ignore_patterns("build", ".git"))
    git = ("git", "-C", "repository", "-c", "user.name=test", "-c", "user.email=test@localhost")
    for command in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "copy")):
        call(*git, *command)
    return f"git+{Path('repository').resolve().as_uri()}@{call(*git, 'rev-parse', 'HEAD').stdout.strip()}"


def new_environment(name, python=sys.executable, *options):
    call(python, "-m", "venv", *options, name)
    return Path(name, "bin").resolve()


def check_example(programs):
    assert "1000 of its 1000" in call(programs / "python", shutil.copy(EXAMPLE, "."), "out.json", env=POCL).stdout
    assert kernels_of(only(load()["tests"]))["frame/simulate/spread"] == 240
    call(programs / "clgauge", "run", "--json-file=out.json", "--", programs / "python", "heat.py", env=POCL)
    assert kernels_of(only(load()["tests"]))["frame/simulate/spread"] == 240


def test_a_git_url_and_its_wheel_give_the_module_the_plug_in_and_the_command():
    url = committed_copy()
    Path("backend").mkdir()
    for package in next(OLDEST.parents[1].glob("lib/python3.9/site-packages")).iterdir():
        if package.name.startswith(("scikit_build_core", "pathspec", "packaging")):
            Path("backend", package.name).symlink_to(package)
    building = {
        "PYTHONPATH": str(Path("backend").resolve()),
        "PIP_CACHE_DIR": str(Path("cache").resolve()),
        "SKBUILD_CMAKE_BUILD_TYPE": "None",
    }
    offline = ("--no-index", "--no-build-isolation")
    from_git = new_environment("from git", sys.executable, "--system-site-packages")
    call(from_git / "python", "-m", "pip", "install", *offline, url, env=building)
    check_example(from_git)

    call(from_git / "python", "-m", "pip", "wheel", *offline, "--wheel-dir=wheels", url, env=building)
    (wheel,) = Path("wheels").glob("clgauge-*-py3-none-linux_*.whl")
    shutil.rmtree("repository")
    from_wheel = new_environment("from wheel", sys.executable, "--system-site-packages")
    call(from_wheel / "python", "-m", "pip", "install", "--no-index", wheel)
    check_example(from_wheel)
    Path("test_it.py").write_text("def test_nothing(gauge): gauge(int)\n")
    call(from_wheel / "python", "-m", "pytest", "test_it.py", "--clgauge-json-file=out.json", "--clgauge-iterations=3", env=POCL)
    assert wall(load()["tests"]["test_it.py::test_nothing"])["count"] == 3

    bare = new_environment("oldest", OLDEST)
    call(bare / "python", "-m", "pip", "install", "--no-index", wheel)
    call(bare / "python", ROOT / "tests" / "end_to_end" / "scripts" / "callers.py", "ctypes", "late", env=POCL)
    assert kernels_of(only(load("profile.json")["tests"])) == {"stage/one": 5}
    assert list(bare.parent.glob("lib/python3.9/site-packages/clgauge/py.typed"))
