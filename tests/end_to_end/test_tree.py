"""The shape of the source tree, and the manual's links."""

import re

from support import *

LAYERS = "os opencl sensors instruments results trace framework compare tune main preload cli".split()


def test_folders_depend_one_way_only():
    for place, layer in enumerate(LAYERS):
        sources = list((ROOT / ("" if layer == "instruments" else "src") / layer).rglob("*.[ch]pp"))
        assert sources
        for source in sources:
            for header in re.findall(r'#include "(.*)"', source.read_text()):
                assert (header.split("/")[0] if "/" in header else "instruments") in LAYERS[: place + 1], source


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
