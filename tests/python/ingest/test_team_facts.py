"""A team's own facts: manifests, folder layouts, tags and the numbering of trials."""

import json

import pytest
from ingest.made_up import MODEL, Stored, index_of, load, transcript, write
from support import autopilot

from autopilot.errors import InputError
from autopilot.ingest import ingest

LOGS = {f"{name}.jsonl": transcript("ls", session=name, start=n) for n, name in enumerate("cab")}
CLEAN = "path,task,trial,reward,owner\nlogs/a.jsonl,fix,2,0.5,Zoë\nlogs/b.jsonl,fix,,1,\n"


def facts(stored, *columns):
    return {run["run_id"]: tuple(run[column] for column in columns) for run in stored.runs}


def with_manifest(folder, content, files=None, **options):
    (folder / "m.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load(folder, files, manifest=folder / "m.csv", **options)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").replace("ë", "e\N{COMBINING DIAERESIS}"),
        "\ufeffResults;;\r\n\r\nPath; TASK ;Trial;Reward;Owner;\r\nlogs\\a.jsonl;fix;2,0;0,5;Zoë;\r\n;;;\r\n"
        "./logs/b.jsonl;fix;NA;TRUE",
        ',Run ID,task_id,trial,reward,owner\n0,a,"fix",2.0,50%,Zoë\n1,b,fix,,pass,\n',
        '{"run_id": "a", "task": "fix", "trial": 2, "reward": 0.5, "tags": {"owner": "Zoë"}}\n\n'
        '{"path": "logs/b.jsonl", "task": "fix", "trial": null, "reward": true}\n',
    ],
)
def test_a_manifest_means_the_same_however_it_is_saved(tmp_path, content):
    assert facts(with_manifest(tmp_path, content, LOGS), "task_id", "trial", "reward", "tags") == {
        "a": ("fix", 2, 0.5, [{"key": "owner", "value": "Zoë"}]),
        "b": ("fix", 1, 1.0, None),
        "c": (None, None, None, None),
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("path,task\nlogs/a.jsonl,x\n\nlogs/z.jsonl,x", "line 4: there is no .*z.jsonl"),
        ("run_id,task\nz,x", "line 2: no ingested run has the id 'z'"),
        ("path,run_id\nlogs/a.jsonl,b", "line 2: no run with the id 'b' was read"),
        ("path,run_id,task\nlogs,,x\n,a,y", "line 3: line 2 gives the run a another task"),
        ("run_id,reward\na,good", "line 2: reward is 'good'"),
        ("run_id;reward\na;1,000", "line 2: .* decimals or thousands"),
        ("run_id,reward\na,0,5", "line 2: a cell has no heading"),
        ("run_id,trial\na,1.5", "line 2: trial is '1.5'"),
        ('run_id,task\na,"x\nb,y', "line 2: unexpected end of data"),
        ("run_id,task,Task\na,x,y", "two columns are named 'task'"),
        ("run_id,task\n,x", "line 2: the row has neither"),
        ("file,task\na,x", "`path` or `run_id` column"),
        ("path,task\n", "no rows"),
        ('{"run_id": "a"}\n[1]', "line 2: not a JSON object"),
        ("run_id,task\na,Zoë".encode("cp1252"), "Save it as CSV UTF-8"),
    ],
)
def test_a_bad_manifest_names_the_cause_and_changes_nothing(tmp_path, content, cause):
    before = with_manifest(tmp_path, CLEAN, LOGS)
    with index_of(before.plane) as db:
        index = list(db.iterdump())
    with pytest.raises(InputError, match=cause):
        with_manifest(tmp_path, content, {"new.jsonl": transcript("pwd", session="new", start=9)})
    with index_of(before.plane) as db:
        assert (Stored(before.plane), list(db.iterdump())) == (before, index)


def test_a_changed_manifest_relabels_without_reading_the_logs_even_if_they_are_gone(tmp_path):
    with_manifest(tmp_path, CLEAN, LOGS)
    assert with_manifest(tmp_path, CLEAN).summary.written == 0
    (tmp_path / "logs/a.jsonl").unlink()
    after = with_manifest(tmp_path, "path,reward\nlogs/a.jsonl,0\nlogs/c.jsonl,1")
    assert facts(after, "task_id", "reward") == {"a": ("fix", 0.0), "b": ("fix", 1.0), "c": (None, 1.0)}
    assert after.summary.unchanged == 2


def test_an_ingest_changes_only_the_facts_that_it_states_or_clears(tmp_path):
    columns = ("experiment_id", "variant", "task_id", "reward", "tags")
    load(tmp_path, {"old/fix/1.jsonl": transcript("ls")}, layout="{variant}/{task}/{reward}", tags={"team": "a"})
    grown = load(tmp_path, {"old/fix/1.jsonl": transcript("ls", "pwd")}, experiment="e")
    assert facts(grown, *columns) == {"s1": ("e", "old", "fix", 1.0, [{"key": "team", "value": "a"}])}
    assert load(tmp_path, variant="new").run["variant"] == "new"
    autopilot("ingest", tmp_path / "logs", "--clear", "Team", "--clear", "task_id,reward", "--data", grown.plane)
    assert facts(Stored(grown.plane), *columns) == {"s1": ("e", "new", None, None, None)}


def test_a_new_label_reaches_the_logs_of_a_run_that_are_not_named_or_have_moved(tmp_path):
    helper = transcript("pwd", start=1, isSidechain=True, agentId="x")
    plane = load(tmp_path, {"a/main.jsonl": transcript("ls"), "a/sub.jsonl": helper}, variant="one").plane
    ingest(tmp_path / "logs/a/main.jsonl", plane, variant="two")
    assert Stored(plane).run["variant"] == "two"
    (tmp_path / "logs/a").rename(tmp_path / "logs/b")
    assert load(tmp_path, variant="three").run["variant"] == "three"


def test_a_path_names_only_the_run_that_its_file_holds_now(tmp_path):
    with_manifest(tmp_path, "path,reward\nlogs/out.jsonl,0", {"out.jsonl": LOGS["a.jsonl"]})
    after = with_manifest(tmp_path, "path,reward\nlogs/out.jsonl,1", {"out.jsonl": LOGS["b.jsonl"]})
    assert facts(after, "reward") == {"a": (0.0,), "b": (1.0,)}


def test_the_command_reads_the_logs_that_a_manifest_names_and_masks_its_secrets(tmp_path):
    load(tmp_path, LOGS, tmp_path / "other")
    write(tmp_path / "m.csv", "path,api_key\nlogs/a.jsonl,ghp_" + "a1B2" * 9)
    autopilot("ingest", "--manifest", tmp_path / "m.csv", "--tag", "query=a=b", "--data", tmp_path / "plane")
    key, query = Stored(tmp_path / "plane").run["tags"]
    assert ("a1B2" in key["value"], query) == (False, {"key": "query", "value": "a=b"})


@pytest.mark.parametrize("way", ["layout", "manifest"])
def test_a_stated_model_is_the_model_of_a_log_that_names_none_and_stays_a_tag(tmp_path, way):
    said = [{"role": "user", "content": "Hi."}, {"role": "assistant", "content": "Hello."}]
    nameless = {"messages": said, "usage": {"input_tokens": 1_000_000, "output_tokens": 0}}
    files = {"gpt-4o-mini/a.jsonl": LOGS["a.jsonl"], "gpt-4o-mini/b.json": json.dumps(nameless)}
    if way == "layout":
        stored = load(tmp_path, files, layout="{model}/*")
    else:
        stored = with_manifest(tmp_path, "path,Model\nlogs,gpt-4o-mini", files)
    runs = {run["model_id"]: run for run in stored.runs}
    assert runs.keys() == {MODEL, "gpt-4o-mini"}
    assert runs["gpt-4o-mini"]["cost_usd"] == 0.15
    assert [run["tags"] for run in runs.values()] == [[{"key": "model", "value": "gpt-4o-mini"}]] * 2
    assert {run["model_id"] for run in load(tmp_path, clear=["model"]).runs} == {MODEL, None}


def test_a_row_comes_before_the_layout_and_the_layout_before_an_option(tmp_path):
    files = {"eu-new/fix.1/trial-7.jsonl": LOGS["a.jsonl"], "us-old/add/3/log.jsonl": LOGS["b.jsonl"], "notes.md": "x"}
    options = {"layout": "{region}-{variant}/{task}/{trial}", "tags": {"region": "?"}, "variant": "?"}
    stored = with_manifest(tmp_path, "path,task\nlogs/us-old,other", files, **options)
    assert facts(stored, "variant", "task_id", "trial", "tags") == {
        "a": ("new", "fix.1", 7, [{"key": "region", "value": "eu"}]),
        "b": ("old", "other", 3, [{"key": "region", "value": "us"}]),
    }
    ingest(tmp_path / "logs/us-old/add/3/log.jsonl", tmp_path / "one", layout="{task}/{trial}/*")
    assert facts(Stored(tmp_path / "one"), "task_id", "trial") == {"b": ("add", 3)}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"layout": "{variant}/{task}"}, "a.jsonl does not fit"),
        ({"layout": "{trial}"}, "trial is 'a'"),
        ({"layout": "{task}/{task"}, "name each fact once"),
        ({"tags": {"task": "x"}}, "Give it with --task"),
        ({"tags": {"team": ""}}, "KEY=VALUE"),
    ],
)
def test_a_layout_or_tag_that_does_not_fit_stores_nothing(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, LOGS, **options)
    assert not Stored(tmp_path / "plane").runs


@pytest.mark.parametrize("log", [transcript("ls"), [{"role": "assistant", "content": "Done."}]])
def test_facts_move_with_their_log_where_they_can_be_cleared_or_copied_apart(tmp_path, log):
    load(tmp_path, {"a/1.jsonl": log}, variant="base", tags={"owner": "me"})
    (tmp_path / "logs/a").rename(tmp_path / "logs/b")
    moved = load(tmp_path, clear=["owner", "ownr"])
    assert (moved.run["variant"], moved.run["tags"], moved.summary.not_cleared) == ("base", None, ["tag:ownr"])
    ingest(write(tmp_path / "copy/1.jsonl", log), moved.plane, variant="other")
    assert sorted(run["variant"] for run in Stored(moved.plane).runs) == ["base", "other"]


def attempt(*commands, **more):
    messages = [{"role": "user", "content": "Fix it."}]
    for n, command in enumerate(commands):
        call = {"id": str(n), "function": {"name": "bash", "arguments": {"command": command}}}
        messages += [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": str(n)}]
    return {"messages": messages} | more


def calls_by(stored, column):
    return sorted((run[column], stored.of("tool_input", run=run["run_id"])) for run in stored.runs)


@pytest.mark.parametrize("more", [{}, {"run_id": "same"}])
@pytest.mark.parametrize("order", [("old", "new"), ("new", "old")])
def test_a_crash_is_not_taken_for_a_copy_of_the_other_variants_run(tmp_path, order, more):
    files = {"old/a.json": attempt("ls", "make", **more), "new/a.json": attempt("ls", **more)}
    plane = load(tmp_path, files).plane
    for variant in order:
        ingest(tmp_path / "logs" / variant, plane, variant=variant)
    assert calls_by(Stored(plane), "variant") == [("new", ["ls"]), ("old", ["ls", "make"])]
    assert load(tmp_path, plane=tmp_path / "at-once", layout="{variant}/*") == Stored(plane)
    copied = load(tmp_path, {"backup.json": files["old/a.json"]})
    assert calls_by(copied, "variant") == [("new", ["ls"]), ("old", ["ls", "make"])]
    assert len(load(tmp_path, clear=["variant"]).runs) == 1


def test_copies_that_differ_in_trial_or_reward_are_different_runs_and_can_be_regraded(tmp_path):
    files = dict.fromkeys(("1.json", "2.json"), attempt("ls", run_id="a"))
    assert calls_by(load(tmp_path, files, tmp_path / "numbered", layout="{trial}"), "trial") == [
        (1, ["ls"]),
        (2, ["ls"]),
    ]
    for second in (0, 0.5):
        graded = with_manifest(tmp_path, f"path,run_id,reward\nlogs/1.json,a,1\nlogs/2.json,a,{second}")
        assert calls_by(graded, "reward") == [(second, ["ls"]), (1, ["ls"])]


def test_a_file_that_another_variant_overwrites_keeps_the_earlier_run(tmp_path):
    load(tmp_path, {"out.json": attempt("ls", "make")}, variant="old")
    load(tmp_path, {"out.json": attempt("ls")}, variant="new")
    grown = load(tmp_path, {"out.json": attempt("ls", "pwd")}, variant="new")
    assert calls_by(grown, "variant") == [("new", ["ls", "pwd"]), ("old", ["ls", "make"])]


def test_the_parts_of_one_run_cannot_be_given_different_facts(tmp_path):
    files = {"1.jsonl": transcript("ls"), "2.jsonl": transcript("pwd", start=1, isSidechain=True, agentId="x")}
    with pytest.raises(InputError, match=r"another trial each\. They are parts of one run"):
        load(tmp_path, files, layout="{trial}")
    assert not Stored(tmp_path / "plane").runs


def test_trials_are_numbered_by_start_in_any_order_and_close_up_when_one_leaves(tmp_path):
    together = load(tmp_path, LOGS, task="fix")
    assert (facts(together, "trial"), together.summary.written) == ({"c": (1,), "a": (2,), "b": (3,)}, 3)
    for name in "bac":
        ingest(tmp_path / f"logs/{name}.jsonl", tmp_path / "apart", task="fix")
    assert Stored(tmp_path / "apart") == together
    ingest(tmp_path / "logs/c.jsonl", together.plane, task="add")
    assert facts(Stored(together.plane), "trial") == {"c": (1,), "a": (1,), "b": (2,)}
