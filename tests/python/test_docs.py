"""The manual says what the product does: its lists are current, its links lead somewhere, and its guides work."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
import reference
from support import ROOT, autopilot

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
SIGNS = [name for name, model in reference.finding_models().items() if model["config"]["meta"].get("integrity")]
SOMEONE = {f"GIT_{who}_{what}": "someone" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}


@pytest.mark.parametrize("page", reference.PAGES, ids=lambda page: page.name)
def test_the_reference_is_current(page):
    assert page.read_text() == reference.filled(page), "run `make docs`"


@pytest.mark.parametrize("name", SIGNS)
def test_a_sign_of_cheating_is_short_and_reads_only_marts(name):
    sql = (ROOT / f"models/findings/finding_{name}.sql").read_text()
    assert len(sql.splitlines()) <= 62
    assert set(re.findall(r"ref\('(\w+)'\)", sql)) <= {path.stem for path in ROOT.glob("models/marts/*.sql")}


def links(page):
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text())
    return {((page.parent / path).resolve() if path else page, anchor) for path, anchor in found}


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    pages = [*MANUAL, *ROOT.glob("*.md"), ROOT / "examples/README.md"]
    every = {link for page in pages for link in links(page)}
    assert [link for link in every if not link[0].exists() or (link[1] and link[1] not in anchors(link[0]))] == []
    assert set(MANUAL) <= {path for path, _ in links(ROOT / "README.md")}


def test_the_code_names_only_pages_that_exist():
    sources = [path for pattern in ("src/**/*.py", "macros/**/*.sql", "models/**/*.*") for path in ROOT.glob(pattern)]
    named = {page for path in sources for page in re.findall(r"docs/[\w/-]+\.md", path.read_text(errors="ignore"))}
    assert named and [page for page in named if not (ROOT / page).exists()] == []


def shows(printed, shown):
    """Whether the shown lines were printed, one after another. `…` is any text, and alone on a line, any lines."""
    lines = ("(?:.*\n)*?" if line == "…" else re.escape(line).replace("…", ".*") + "\n" for line in shown.splitlines())
    return re.search(f"(?m)^{''.join(lines)}", printed) is not None


@pytest.mark.parametrize("guide", sorted((ROOT / "docs/guides").glob("*.md")), ids=lambda page: page.stem)
def test_a_guides_commands_print_what_it_shows(guide, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    session = "".join(re.findall(r"(?s)```console\n(.*?)```", guide.read_text()))
    steps = [step.split("\n", 1) for step in re.split(r"(?m)^\$ ", session)[1:]]
    assert len(steps) > 5
    folder = tmp_path
    for (command, shown), (following, status) in zip(steps, [*steps[1:], ("", "")], strict=True):
        program, *arguments = shlex.split(command)
        if program == "cd" or command == "echo $?":
            folder = folder / arguments[0] if program == "cd" else folder
            continue
        if program == "autopilot":
            done = autopilot(*arguments, cwd=folder)
        else:
            environment = os.environ | SOMEONE | {"GIT_CONFIG_GLOBAL": os.devnull}
            done = subprocess.run(["bash", "-c", command], cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == (int(status) if following == "echo $?" else 0), (command, done.stderr)
        assert shows(done.stdout, shown), f"$ {command}\n{done.stdout}"
