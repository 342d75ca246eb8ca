import re

from cli_reference import reference
from support import ROOT, calls, write_rows

from autopilot import connect

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def test_the_command_reference_is_current():
    assert (ROOT / "docs/cli.md").read_text() == reference(), "run `make cli-docs`"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = {
        page: {(page.parent / link).resolve() for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())}
        for page in PAGES
    }
    assert [link for found in links.values() for link in found if not link.exists()] == []
    assert set(PAGES[1:]) <= links[PAGES[0]]


def test_the_overviews_example_queries_find_rows(tmp_path):
    write_rows(tmp_path, "runs", [{"run_id": "r", "reward": 1.0}])
    write_rows(tmp_path, "spans", calls("r", "git reflog", "qa"))
    examples = re.findall(r"```sql\n(.*?)```", (ROOT / "models/overview.md").read_text(), re.DOTALL)
    connection = connect(tmp_path)
    assert examples and all(connection.sql(sql).fetchall() for sql in examples)
