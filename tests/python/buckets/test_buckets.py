import json
import socket
from contextlib import contextmanager
from itertools import count
from types import SimpleNamespace

import duckdb
import moto.settings
import pytest
import requests
from gcp_storage_emulator.server import create_server
from support import ROOT, autopilot, calls, marts, program, query, write_rows

from autopilot import connect
from autopilot.errors import InputError
from autopilot.plane.location import locate_to_read

pytestmark = pytest.mark.slow

SPANS = "spans/dt=2026-01-01/part-{}.parquet"


def add_run(plane, run_id, *steps):
    return [
        write_rows(plane, "spans", calls(run_id, *steps), name=run_id),
        write_rows(plane, "runs", [{"run_id": run_id}], name=run_id),
    ]


@pytest.fixture
def plane(tmp_path):
    for run_id in "abcd":
        add_run(tmp_path / "plane", run_id, "ls", "pytest")
    return tmp_path / "plane"


def steps(data):
    with connect(data) as connection:
        return dict(connection.sql("select run_id, count(*) from step_labels group by all").fetchall())


def files_of(plane):
    return {path.relative_to(plane).as_posix(): path.read_bytes() for path in plane.glob("[!_]*/*/*")}


def test_a_bucket_gives_a_folders_marts_and_only_changed_files_are_downloaded(s3, plane):
    write_rows(plane, "marks", [{"run_id": "a", "mark": "cheated"}])
    s3.upload(plane)
    assert marts(s3.uri) == marts(plane)
    assert sorted(s3.fetched) == sorted(files_of(plane)) and s3.later_pages

    s3.fetched.clear()
    assert query(s3.uri + "/", "select count(*) as runs from process_metrics") == [{"runs": 4}]
    assert s3.fetched == []

    s3.upload(plane, *add_run(plane, "e", "ls"), write_rows(plane, "spans", calls("a", "ls", "ls", "ls"), name="a"))
    s3.delete(SPANS.format("b"))
    s3.delete("runs/dt=2026-01-01/part-b.parquet")
    assert "Runs recomputed: 3" in autopilot("build", env={"AUTOPILOT_DATA": s3.uri}).stdout
    assert steps(s3.uri) == {"a": 3, "c": 2, "d": 2, "e": 1}
    assert sorted(s3.fetched) == ["runs/dt=2026-01-01/part-e.parquet", SPANS.format("a"), SPANS.format("e")]
    assert "pytest" in autopilot("show", "c", "--data", s3.uri).stdout
    assert "Contents" not in s3.client.list_objects_v2(Bucket=s3.name, Prefix="plane/_")


def test_nothing_but_tables_and_rules_is_fetched_whatever_the_keys_are(s3, plane):
    s3.upload(plane)
    odd = "spans/dt=a b%20[1]*/é's.parquet"
    s3.put(odd, b"odd")
    s3.put("rules.yml", b"test_runners: [qa]")
    for key in (
        "spans/dt=1/../../../../out.parquet",
        "spans/../out.parquet",
        "spans/dt=1/_part.parquet",
        "spans/dt=1/notes.txt",
        "spans/dt=1/folder.parquet/",
        "spans_old/dt=1/part.parquet",
        "_ingest/forgetting.json",
        "_warehouse/commits/1-a/part-0.txt",
        "models/finding_x.sql",
    ):
        s3.put(key, b"no")
    mirror = locate_to_read(s3.uri)
    assert files_of(mirror) == files_of(plane) | {odd: b"odd"}
    assert len(s3.fetched) == 10 and (mirror / "rules.yml").read_text() == "test_runners: [qa]"
    assert mirror.parent.stat().st_mode & 0o077 == 0

    s3.fetched.clear()
    assert (locate_to_read(s3.uri, only_rules=True) / "rules.yml").exists() and s3.fetched == ["rules.yml"]
    s3.delete("rules.yml")
    (mirror / SPANS.format("a")).unlink()
    assert not (locate_to_read(s3.uri) / "rules.yml").exists() and (mirror / SPANS.format("a")).exists()


def test_a_file_that_goes_away_mid_build_takes_no_calls_with_it(s3, plane):
    s3.upload(plane)

    def rename(key):
        if key == SPANS.format("a"):
            s3.put(SPANS.format("compacted"), (plane / key).read_bytes())
            s3.delete(key)

    s3.before_fetch = rename
    assert steps(s3.uri) == dict.fromkeys("abcd", 2)
    assert len(s3.fetched) == len(set(s3.fetched)) == 9


def test_a_file_that_never_settles_is_an_error_and_leaves_the_mirror_whole(s3, plane):
    s3.upload(plane)
    mirror, versions = locate_to_read(s3.uri), count()
    s3.before_fetch = lambda key: s3.put(key, b"%d" % next(versions))
    s3.before_fetch(SPANS.format("a"))
    with pytest.raises(InputError, match=r"part-a\.parquet kept changing"):
        locate_to_read(s3.uri)
    assert files_of(mirror) == files_of(plane)


@pytest.mark.parametrize("only_rules", [False, True])
def test_a_missing_bucket_or_folder_is_no_empty_plane(s3, plane, only_rules):
    s3.upload(plane)
    for uri in ("s3://not-made/plane", "s3://not-made", s3.uri[:-1]):
        with pytest.raises(InputError, match="no such bucket, or no such folder"):
            locate_to_read(uri, only_rules=only_rules)


def test_a_uri_that_names_no_plane_says_so(s3, plane):
    s3.upload(plane)
    with pytest.raises(InputError, match="no data plane there"):
        connect(f"s3://{s3.name}")
    with pytest.raises(InputError, match=r"^Name a plane in a bucket as s3://BUCKET/FOLDER, with no credentials in it"):
        connect("s3://key:secret@bucket/plane")


def test_an_earlier_mirror_is_no_answer_when_the_bucket_cannot_be_read(s3, plane, monkeypatch):
    s3.upload(plane)
    assert steps(s3.uri)

    def failure():
        done = autopilot("query", "from process_metrics", "--data", s3.uri, env={"AWS_MAX_ATTEMPTS": 1})
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
        assert s3.uri in done.stderr and "made-up-too" not in done.stderr
        return done.stderr

    monkeypatch.setattr(moto.settings, "INITIAL_NO_AUTH_ACTION_COUNT", 0)
    assert "Access Key Id you provided does not exist" in failure()
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    assert "Unable to locate credentials" in failure()
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "made-up")
    s3.stop()
    assert "Could not connect" in failure()


@pytest.mark.parametrize("command", [["ingest", "."], ["forget", "a"], ["demo"]])
def test_a_command_that_writes_says_how_to_upload(s3, tmp_path, command):
    done = autopilot(*command, "--data", s3.uri, cwd=tmp_path)
    uploads = [line.strip() for line in done.stderr.splitlines() if line.startswith("  aws s3 sync")]
    assert done.returncode == 2 and list(tmp_path.iterdir()) == []
    assert uploads[0] == f"aws s3 sync data/spans {s3.uri}/spans"
    assert uploads[-1] == f"aws s3 sync data/runs {s3.uri}/runs"


def test_spark_is_given_the_uri(s3, plane, monkeypatch):
    from autopilot.cli.warehouse import Target, build

    def stop(arguments, environment, engine):
        raise InputError(f"{engine} reads {environment['AUTOPILOT_DATA']}")

    s3.upload(plane)
    monkeypatch.setattr("autopilot.warehouse.build.find_spec", bool)
    monkeypatch.setattr(
        "autopilot.warehouse.build.dbt_copy", contextmanager(lambda _: (yield SimpleNamespace(run=stop)))
    )
    with pytest.raises(InputError, match=f"^spark reads s3a://{s3.name}/plane$"):
        build(f"s3a://{s3.name}/plane", target=Target.spark)


def test_plain_dbt_builds_the_mirror_that_commands_read(s3, plane, tmp_path):
    s3.upload(plane)
    places = ["--target-path", tmp_path / "target", "--log-path", tmp_path / "logs"]
    done = program("dbt", "run", "--exclude=path:models/gold", *places, env={"AUTOPILOT_DATA": s3.uri}, cwd=ROOT)
    assert done.returncode == 0, done.stdout
    assert "Runs recomputed: 0" in autopilot("build", "--data", s3.uri).stdout
    assert steps(s3.uri) == dict.fromkeys("abcd", 2)


def test_a_teams_project_reads_a_bucket_through_its_own_profile(s3, plane, tmp_path):
    s3.upload(plane, *add_run(plane, "e", "qa"))
    s3.upload(plane)
    s3.put("rules.yml", b"test_runners: [qa]")
    team = tmp_path / "team"
    (team / "dbt_packages").mkdir(parents=True)
    (team / "dbt_packages/autopilot").symlink_to(ROOT)
    (team / "dbt_project.yml").write_text("name: team\nprofile: team\nflags: {send_anonymous_usage_stats: false}")
    manual = (ROOT / "docs/reference/data.md").read_text()
    (team / "profiles.yml").write_text(manual.split("```yaml\n")[1].split("```")[0])

    def run(uri):
        return program("dbt", "run", env={"AUTOPILOT_DATA": uri}, cwd=team)

    s3.before_fetch = lambda key: key.startswith("runs/") and s3.delete(SPANS.format("e"))
    done = run(s3.uri)
    assert done.returncode and "Failure in model changed_file_runs" in done.stdout, done.stdout
    s3.before_fetch = lambda key: None
    s3.upload(plane)
    done = run(s3.uri)
    assert done.returncode == 0, done.stdout
    done = run("s3://not-made/plane")
    assert done.returncode and "s3://not-made/plane" in done.stdout, done.stdout
    with duckdb.connect(team / "team.duckdb") as connection:
        assert connection.sql("select count(*), sum(test_runs) from process_metrics").fetchall() == [(5, 5)]


def test_google_cloud_storage(plane, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    monkeypatch.setenv("STORAGE_EMULATOR_HOST", f"http://127.0.0.1:{port}")

    def upload():
        for key, content in files_of(plane).items():
            address = f"http://127.0.0.1:{port}/upload/storage/v1/b/team/o"
            kind = {"Content-Type": "application/octet-stream"}
            requests.post(address, content, params={"uploadType": "media", "name": f"plane/{key}"}, headers=kind)

    def ask(uri):
        return autopilot("query", "select count(*) as steps from step_labels", "--format=json", "--data", uri)

    with create_server("127.0.0.1", port, in_memory=True, default_bucket="team"):
        upload()
        first, again = ask("gs://team/plane"), ask("gs://team/plane")
        assert "Downloading 8 files" in first.stderr and again.stderr == ""
        assert json.loads(first.stdout) == json.loads(again.stdout) == [{"steps": 8}]
        add_run(plane, "a", "ls")
        upload()
        assert json.loads(ask("gs://team/plane").stdout) == [{"steps": 7}]
        assert "no such bucket" in ask("gs://not-made/plane").stderr


def test_rules_under_another_name_are_mirrored_and_two_files_are_refused(s3, plane):
    s3.upload(plane)
    s3.put("Rules.yml.txt", b"test_runners: [qa]")
    assert (locate_to_read(s3.uri) / "Rules.yml.txt").read_text() == "test_runners: [qa]"
    s3.put("rules.YML", b"test_runners: [qb]")
    with pytest.raises(InputError, match="are each a file of rules"):
        locate_to_read(s3.uri)
    s3.delete("Rules.yml.txt")
    assert [path.name for path in locate_to_read(s3.uri).glob("[rR]ules*")] == ["rules.YML"]
