"""The shape of the source tree, and the manual's links."""

import re

from support import *

LAYERS = """os stats record opencl device sensors instruments results diagnose compare report options measure framework
            session tune main preload python cli""".split()


def folder_of(layer):
    return ROOT / ("" if layer == "instruments" else "src") / layer


def test_folders_depend_one_way_only():
    assert {folder for folder in (ROOT / "src").iterdir() if folder.is_dir()} <= set(map(folder_of, LAYERS))
    for place, layer in enumerate(LAYERS):
        sources = list(folder_of(layer).rglob("*.[ch]pp"))
        assert sources
        for source in sources:
            for header in re.findall(r'#include "(.*)"', source.read_text()):
                assert header.split("/")[0] in LAYERS[: place + 1], source


def test_the_architecture_page_lists_the_folders_in_that_order():
    rows = re.findall(r"^\| (`(?:src|instruments).*?) \|", (ROOT / "docs" / "architecture.md").read_text(), re.M)
    assert re.findall(r"`(?:src/)?(\w+)", " ".join(rows)) == LAYERS


def test_each_link_of_the_manual_leads_somewhere_and_the_readme_names_each_page():
    pages = list((ROOT / "docs").glob("*.md"))
    assert all(f"(docs/{page.name})" in (ROOT / "README.md").read_text() for page in pages)
    for page in pages + [ROOT / "README.md"]:
        prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.S)
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], (page, anchor)
