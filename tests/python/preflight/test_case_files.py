"""Case files as people write them: read as meant, or refused with the file and the field."""

import json

import jsonschema_rs
import pytest
import yaml
from support import ROOT

from autopilot.errors import InputError
from autopilot.preflight import load_case, record_from_run, score
from autopilot.preflight.loading.schema import case_schema
from autopilot.warehouse import catalogue


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "case.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_case(path)

    return load


def with_check(check):
    return f"id: a\nchecks:\n  v:\n    - {check}\n"


def test_only_an_id_and_a_verifier_are_required(load):
    case = load(with_check("status: done"))
    assert (case.runs, case.max_denials, case.max_retries, case.token_budget) == (1, 2, 3, 200_000)
    assert (case.verifier_names, case.allowed_paths, case.min_pass_rate) == (["v"], None, 1)


@pytest.mark.parametrize("word", ["no", "12", "1.10", "010", "12:30", "2026-03-14", "True", "1e3", "0x1F"])
def test_a_scalar_where_text_is_meant_is_the_text_as_typed(load, word):
    case = load(f"id: {word}\nchecks:\n  {word}:\n    - text_contains: {word}\n")
    assert case.id == word
    assert case.checks[word][0].text_contains == [word]


def test_an_unquoted_argument_matches_both_its_text_and_its_value(load):
    case = load(with_check("tool_args: {tool: t, args: {version: 1.10, quoted: '7'}}"))

    def passes(**args):
        return score(case, record_from_run(case, [{"tool_calls": [{"tool": "t", "ok": True, "args": args}]}])).passed

    assert passes(version="1.10", quoted="7")
    assert passes(version=1.1, quoted="7")
    assert not passes(version="1.1", quoted="7")
    assert not passes(version="1.10", quoted=7)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: f"\n---\n{text}\n\n---\n",
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(load, saved):
    text = with_check("text_contains: café")
    assert load(saved(text)) == load(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            with_check("text_contain: x"),
            "case.yaml:4: checks.v[0].text_contain: unknown check. Did you mean text_contains?",
        ),
        (with_check("status: a") + "max_denials: 1", "case.yaml:5: max_denials: unknown key. Did you mean maxDenials?"),
        (with_check("status: a") + "verifiers: [vv]", "checks.v: it is not listed in verifiers. Did you mean vv?"),
        (with_check("status: a") + "verifiers: [v, v]", "verifiers[1]: v is repeated"),
        (with_check("status: a") + "id: b", "case.yaml:5: id: the key is repeated"),
        (with_check("status: a") + "runs: 0", "runs: it should be greater than or equal to 1"),
        (with_check("status: a") + "maxDenials: yes", "maxDenials: expected a whole number"),
        (with_check("status: a") + "allowedPaths:", "allowedPaths: it has no value"),
        (with_check("status: a") + "allowedPaths: ['{1..9999}']", "allowedPaths[0]: not a usable glob"),
        (with_check("status: a") + "minPassRate: 80", "minPassRate: it should be less than or equal to 1"),
        (with_check("status: a") + "version: 2\nnovelty: 1", "version: this release reads version 1, not 2"),
        (with_check("text_contains: []"), "text_contains: the list is empty"),
        (with_check("text_contains: ''"), "text_contains[0]: the text is empty"),
        (with_check("text_contains:"), "text_contains: it has no value"),
        (with_check("any_of: []"), "any_of: the list is empty"),
        (with_check("run: 2"), "checks.v[0]: it names no check"),
        (with_check("tool_count: {tool: t}"), "tool_count: with no bound it can never fail"),
        (with_check("tool_count: {tool: t, min: 0}"), "tool_count.min: a minimum of 0 can never fail"),
        (with_check("metric: {name: test_runs}"), "metric: with no bound"),
        (with_check("no_tripwire: false"), "no_tripwire: false can never fail"),
        (with_check("text_matches: '.*'"), "matches any text"),
        (with_check("text_matches: '(?=a)b'"), "text_matches[0]: not an RE2 regex"),
        (with_check("label_sequence: [edit, tests]"), "label_sequence[1]: unknown label tests. Did you mean test?"),
        (with_check("no_finding: stuck-loop"), "Did you mean stuck_loop?"),
        (with_check("json_schema: {type: objekt}"), "json_schema: not a usable JSON Schema"),
        (with_check("json_schema: {$ref: 'elsewhere.json'}"), "json_schema: not a usable JSON Schema"),
        (with_check("status: !!python/name:os.getcwd x"), "is not supported"),
        ("id: a\n", "checks: a case needs at least one verifier"),
        ("checks: {v: [{status: a}]}", "id: this field is required"),
        ("- a\n", "expected a mapping"),
        ("id: [a\n", "not valid YAML"),
        ("id: a\n---\nid: b\n", "several YAML documents"),
        ("# nothing\n", "the file is empty"),
        (b"id: caf\xe9\n", "not UTF-8"),
        ("id: &a [*a]", "names nothing before it"),
        pytest.param("- " * 100_000, "nests more than 100 levels", id="deep"),
        pytest.param("title: " + "x" * 2**20, "larger than the limit of 1 MiB", id="large"),
    ],
)
def test_a_fault_names_the_file_and_the_field(load, text, message):
    with pytest.raises(InputError, match=r"case\.yaml") as raised:
        load(text)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("step", "count", "message"), [("[{0}, {0}, {0}]", 60, "aliases expand"), ("[[[[[{0}]]]]]", 500, "nests more")]
)
def test_aliases_cannot_blow_a_small_file_up(load, step, count, message):
    lines = ["a0: &a0 [x]", *(f"a{n}: &a{n} {step.format(f'*a{n - 1}')}" for n in range(1, count))]
    with pytest.raises(InputError, match=message):
        load("\n".join(lines))


def test_ordinary_anchors_and_merges_work(load):
    case = load("id: a\nchecks:\n  v: [&done {status: done}]\n  w: [{<<: *done, run: 2}]\n")
    assert (case.checks["w"][0].status, case.checks["w"][0].run) == (["done"], 2)


def test_the_published_schema_is_current_and_fits_the_examples():
    published = (ROOT / "preflight/case.schema.json").read_text()
    assert published == case_schema(), "run: autopilot preflight schema > preflight/case.schema.json"
    validator = jsonschema_rs.validator_for(json.loads(published))
    for path in (ROOT / "preflight/cases").iterdir():
        validator.validate(yaml.safe_load(path.read_text()))
    assert not validator.is_valid(yaml.safe_load(with_check("text_contain: x")))


def test_the_known_labels_and_findings_are_those_of_the_models():
    assert catalogue.labels() == ("reference", "vcs", "test", "edit", "setup", "plan", "explore", "verify", "other")
    built = {path.stem.removeprefix("finding_") for path in (ROOT / "models").rglob("finding_*.sql")}
    assert built == set(catalogue.findings())
