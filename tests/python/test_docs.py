import re

import finding_reference
import pytest
from cli_reference import reference
from support import ROOT

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def test_the_command_reference_is_current():
    assert (ROOT / "docs/cli.md").read_text() == reference(), "run `make docs`"


def test_the_page_of_signs_is_current():
    assert (ROOT / "docs/signs.md").read_text() == finding_reference.reference(), "run `make docs`"


@pytest.mark.parametrize("name", finding_reference.signs())
def test_a_sign_of_cheating_is_short_and_reads_only_marts(name):
    sql = (ROOT / f"models/findings/finding_{name}.sql").read_text()
    assert len(sql.splitlines()) <= 62
    assert set(re.findall(r"ref\('(\w+)'\)", sql)) <= {path.stem for path in ROOT.glob("models/marts/*.sql")}


def test_the_manual_gives_the_weights_that_the_models_use():
    weights = re.findall(r"'(\w+)': (0\.\d+)", (ROOT / "macros/integrity/suspicion.sql").read_text())
    listed = re.findall(r"(?m)^\| `(\w+)` \| (0\.\d+) \|", (ROOT / "docs/findings.md").read_text())
    assert weights and listed == weights


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = {
        page: {(page.parent / link).resolve() for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())}
        for page in PAGES
    }
    assert [link for found in links.values() for link in found if not link.exists()] == []
    assert set(PAGES[1:]) <= links[PAGES[0]]
