"""Public logs of further formats, each ingested alone, against counts that separate scripts made."""

import csv

import pytest
from ingest.made_up import Stored
from support import CORPUS

from autopilot.ingest import ingest

FORMATS = CORPUS.parent / "formats"
pytestmark = pytest.mark.skipif(not FORMATS.is_dir(), reason="no `formats` folder beside the corpus of public traces")


def expected():
    if not FORMATS.is_dir():
        return []
    with (FORMATS / "expected.tsv").open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("row", expected(), ids=lambda row: row["file"])
def test_a_file_has_its_expected_counts(tmp_path, row):
    stored = Stored(tmp_path, ingest([FORMATS / row["file"]], tmp_path))
    found = dict(zip(("tool_calls", "input_tokens", "output_tokens"), (len(stored.calls), *stored.tokens), strict=True))
    stated = {name: int(row[name]) for name in found if row[name]}
    assert stored.runs
    assert {name: found[name] for name in stated} == stated
