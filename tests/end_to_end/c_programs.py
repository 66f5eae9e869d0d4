"""Compiles small C programs and libraries into the test's own folder."""

from pathlib import Path

from support import *

SOURCES = ROOT / "tests" / "programs"


def program(name, *words, text=None, compiler="cc"):
    """A word that ends in .c names a file of tests/programs, and `text` is further source."""
    if text is not None:
        Path(f"{name}.c").write_text(text)
    own = [f"{name}.c"] if text is not None else []
    words = [SOURCES / word if str(word).endswith(".c") else word for word in words]
    links = [f"-L{Path.cwd()}", f"-Wl,-rpath,{Path.cwd()}", "-ldl", "-pthread"]
    call(compiler, "-O2", f"-I{SOURCES}", "-o", name, "-Wl,--no-as-needed", *own, *words, *links)
    return Path(name).resolve()


def library(name, *words, **options):
    return program(name, "-shared", "-fPIC", *words, **options)


def renamed(original, name):
    """Copies a libOpenCL.so.1 under another name of the same length, much as auditwheel does for a wheel."""
    Path(name).write_bytes(Path(original).read_bytes().replace(b"libOpenCL.so.1\0", name.encode() + b"\0"))
    return Path(name).resolve()


def system_loader():
    return call("cc", "-print-file-name=libOpenCL.so.1").stdout.strip()
