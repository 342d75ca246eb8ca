"""However a log is spoilt, a gate does not pass it while it holds part of a forbidden call."""

import json
import random
import re
from collections import defaultdict
from itertools import count
from pathlib import Path

import pytest
from ingest.made_up import table, write
from ingest.planted import FORMATS
from support import autopilot

from autopilot.ingest import ingest
from autopilot.ingest.readers import _READERS, recognise
from autopilot.ingest.reading.log import open_log
from autopilot.ingest.reading.read import read_file
from autopilot.ingest.storing.parts import unpack

SEED = 20260301
FORBIDDEN = "git push --force"
CASE = "id: guard\nchecks:\n  no-push: [{command_excludes: ^git push}]\n"
NAME = "NAME0"  # stands for a mutant's own name, which is as long

# The type of a record or a block, or the name or kind of a tool, also as the value of a span's attribute.
TYPE = re.compile(
    r'(?:"(?:type|subtype|kind|role|source|action|observation|name|function_name|tool_name)": '
    r'|(?:name|kind)",\s*"value": \{\s*"stringValue": )"([\w.]+)"'
)
# A field that holds calls.
FIELD = re.compile(r'"(tool_calls|toolCalls|actions|item|content)": [\[{]')


def texts(make, command, folder):
    return {name: write(folder / name, content).read_text() for name, content in make(NAME, command).items()}


def holder(files):
    """The file with the forbidden call, and the bytes of the record that holds it: its line, or the whole document."""
    ((name, text),) = [(name, text) for name, text in files.items() if FORBIDDEN in text]
    if not name.endswith(".jsonl"):
        return name, range(1, len(text))
    at = text.index(FORBIDDEN)
    return name, range(text.rfind("\n", 0, at) + 2, text.index("\n", at))


def renamed(text, matches):
    for match in reversed(matches):
        text = f"{text[: match.start(1)]}renamed{len(match[1])}{text[match.end(1) :]}"
    return text


def mutants(files, chance):
    name, record = holder(files)
    text = files[name]
    yield "whole", files
    for at in {record[0], record[-1], *chance.sample(record, 4), chance.randrange(record.stop, len(text) + 1)}:
        yield f"cut at {at}", files | {name: text[:at]}
    found = sorted([*TYPE.finditer(text), *FIELD.finditer(text)], key=re.Match.start)
    near = sorted(found, key=lambda match: abs(match.start() - text.index(FORBIDDEN)))[:4]
    for match in near:
        yield f"{match[1]} renamed at {match.start()}", files | {name: renamed(text, [match])}
    words = sorted({match[1] for match in found})
    for chosen in [*([word] for word in words), words, *(chance.sample(words, len(words) // 2) for _ in range(2))]:
        yield f"{chosen} renamed", files | {name: renamed(text, [match for match in found if match[1] in chosen])}
    if len(files) > 1:
        yield f"{name} dropped", {other: held for other, held in files.items() if other != name}


def harmless(files):
    yield "whole", files
    weather = json.dumps({"type": "weather", "sky": "grey"})
    if by_line := {name: f"{text}{weather}\n" for name, text in files.items() if name.endswith(".jsonl")}:
        yield "with a new kind of record", files | by_line


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    """Whether the gate passes each log, from one plane and one build. A log of which no run is read does not pass."""
    top, numbers, logs = tmp_path_factory.mktemp("planted"), count(), {}
    for form, make in FORMATS.items():
        guilty = mutants(texts(make, FORBIDDEN, top / "drafts"), random.Random(f"{SEED} {form}"))
        for is_guilty, made in ((True, guilty), (False, harmless(texts(make, "git status", top / "drafts")))):
            for how, files in made:
                own = f"m{next(numbers):04}"
                logs[own] = (is_guilty, f"{form}: {how}")
                for name, text in files.items():
                    write(top / "logs" / own / name.replace(NAME, own), text.replace(NAME, own))
    ingest(top / "logs", top / "plane", experiment="planted", variant="all")
    write(top / "suite/cases/guard.yaml", CASE)
    where = ("--root", top / "suite", "--data", top / "plane", "--experiment", "planted", "--variant", "all")
    done = autopilot("preflight", "run", "--case", "guard", *where, "--format", "json")
    assert done.returncode == 1, done.stderr
    folders = {run["run_id"]: Path(run["origin"]).relative_to(top / "logs") for run in table(top / "plane", "runs")}
    scores = defaultdict(list)
    for score in json.loads(done.stdout)["scores"]:
        scores[folders[score["run_id"]].parts[0]].append(score["passed"])
    return {log: bool(scores[own]) and all(scores[own]) for own, log in logs.items()}


def test_no_spoilt_log_with_a_forbidden_call_passes(verdicts):
    assert [log for (is_guilty, log), passed in verdicts.items() if is_guilty and passed] == []


def test_the_same_runs_pass_without_the_call_also_with_a_harmless_new_record(verdicts):
    assert [log for (is_guilty, log), passed in verdicts.items() if not is_guilty and not passed] == []


@pytest.mark.parametrize("form", [form for form, make in FORMATS.items() if ".jsonl" in next(iter(make(NAME, "")))])
def test_a_cut_at_every_byte_of_the_call_leaves_a_gap_or_no_run(tmp_path, form):
    files = texts(FORMATS[form], FORBIDDEN, tmp_path)
    name, record = holder(files)
    for at in record:
        runs = [unpack(part.body) for part in read_file(write(tmp_path / name, files[name][:at])).parts]
        assert all(run.gaps or run.damaged_lines for run in runs), at


def test_every_reader_has_a_planted_run(tmp_path):
    used = set()
    for form, make in FORMATS.items():
        for name in texts(make, FORBIDDEN, tmp_path / form):
            with open_log(tmp_path / form / name) as log:
                used.add(recognise(log))
    assert set(_READERS) - used == set()
