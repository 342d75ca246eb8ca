"""A team's own facts: manifests, folder layouts, tags and the numbering of trials."""

import pytest
from ingest.made_up import Stored, index_of, load, transcript, write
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
    assert facts(after, "task_id", "reward") == {"a": (None, 0.0), "b": (None, None), "c": (None, 1.0)}
    assert (after.summary.unchanged, after.summary.unlabelled) == (2, 2)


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


def test_attempts_with_the_same_words_are_not_taken_for_one_in_silence(tmp_path):
    messages = [{"role": "user", "content": "Add 1 and 1."}, {"role": "assistant", "content": "2"}]
    files = {f"{n}.json": {"messages": messages} for n in (1, 2)}
    with pytest.raises(InputError, match=r"hold the same run, and give it another trial .* its own id"):
        load(tmp_path, files, layout="{trial}")
    with pytest.raises(InputError, match=r"line 3: line 2 gives .* another trial.* its own id"):
        with_manifest(tmp_path, "path,trial\nlogs/1.json,1\nlogs/2.json,2", files)
    assert not Stored(tmp_path / "plane").runs
    named = {name: held | {"run_id": name} for name, held in files.items()}
    assert [run["trial"] for run in load(tmp_path, named, layout="{trial}").runs] == [1, 2]


def test_trials_are_numbered_by_start_in_any_order_and_close_up_when_one_leaves(tmp_path):
    together = load(tmp_path, LOGS, task="fix")
    assert (facts(together, "trial"), together.summary.written) == ({"c": (1,), "a": (2,), "b": (3,)}, 3)
    for name in "bac":
        ingest(tmp_path / f"logs/{name}.jsonl", tmp_path / "apart", task="fix")
    assert Stored(tmp_path / "apart") == together
    ingest(tmp_path / "logs/c.jsonl", together.plane, task="add")
    assert facts(Stored(together.plane), "trial") == {"c": (1,), "a": (1,), "b": (2,)}
