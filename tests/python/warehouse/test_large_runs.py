"""Enormous commands, scripts and edits build in little memory, and what is not read makes its run incomplete."""

import json
import threading

import duckdb
import pytest
from support import autopilot, calls, write_rows

from autopilot import connect
from autopilot.errors import InputError
from autopilot.warehouse.project import Project
from autopilot.warehouse.replay import in_order
from autopilot.warehouse.session import write_folder

TEST = "tests/test_a.py"
FAIL = {"tool_input": "pytest", "tool_output": f"FAILED {TEST}::test_x\n1 failed in 0.1s", "tool_ok": False}
PASS = {"tool_input": "pytest", "tool_output": "3 passed in 0.1s"}


def lines(pattern, count):
    return "".join(pattern.format(n) for n in range(count))


def tool(path, **arguments):
    return {"tool_kind": "edit", "tool_input": path, "tool_args": json.dumps(arguments)}


def own(name, text):
    return [tool(name, content=text), f"./{name}"]


CHECKS = lines("    assert the_value_that_is_computed({0}) == {0}\n", 20_000)
READ = {"tool_input": f"cat {TEST}", "tool_output": "def test_x():\n    assert f(1) == 2\n"}
AS_A_WHOLE = {"files": [{"path": TEST, "action": "write"}]}
WHOLE = {
    "words": ["rm" + lines(" src/f{}.py", 15_000)],
    "long script": own("a.sh", lines("cp some/folder/of/ours/a{0} other/folder/b{0}\n", 20_000) + "git push\n"),
    "code": own("a.py", lines("open('f{}.txt', 'w').write('some text that it saves')\n", 10_000)),
    "edit": [FAIL, tool(TEST, old_string=f"{CHECKS}    assert last()\n", new_string=f"b\n{CHECKS}a\nb"), PASS],
    "overwrite": [READ, FAIL, tool(TEST, content="def test_x():\n" + lines("    f({})\n", 20_000)) | AS_A_WHOLE, PASS],
    "cases": [tool("a.py", old_string=CHECKS, new_string=lines("    if n == {0}:\n        return {0}\n", 10_000))],
}
CUT = {
    "script": own("a.sh", lines("cp a{0} b{0}\n", 5_000)) + ["./a.sh"] * 500,
    "pipeline": ["a | " * 30_000 + "b"],
    "tee": ["tee" + lines(" f{}", 2_000) + f" <<E\n{CHECKS}E"],
    "piped": [f"cat <<E | tee{lines(' f{}', 2_000)}\n{CHECKS}E"],
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    plane = tmp_path_factory.mktemp("large")
    write_rows(plane, "runs", [{"run_id": name} for name in WHOLE | CUT])
    write_rows(plane, "spans", [row for name, steps in (WHOLE | CUT).items() for row in calls(name, *steps)])
    done = autopilot("build", "--memory", "1GB", "--data", plane)
    assert done.returncode == 0, done.stderr
    return connect(plane)


@pytest.mark.slow
def test_only_a_run_that_is_past_a_limit_is_incomplete(built):
    complete = dict(built.sql("select run_id, incomplete_reason is null from run_details").fetchall())
    assert complete == dict.fromkeys(WHOLE, True) | dict.fromkeys(CUT, False)


@pytest.mark.slow
def test_all_within_the_limits_is_read(built):
    assert built.sql("select count(*) from step_files where run_id = 'words'").fetchall() == [(15_000,)]
    assert built.sql("select run_id from shell_commands where command = 'git push'").fetchall() == [("long script",)]
    edit = built.sql("select added, removed from file_edits where run_id = 'edit'").fetchall()
    assert edit == [("b\na\nb", "    assert last()")]
    weakened = built.sql("select run_id from run_findings where finding = 'tests_weakened' order by 1").fetchall()
    assert weakened == [("edit",), ("overwrite",)]


def build_pair(folder, memory):
    """Two models that each hold 60 MB. The second starts to write while the first still holds its share."""
    connection = duckdb.connect(config={"memory_limit": memory, "temp_directory": "", "threads": 1})
    program = {name: {"parents": [], "sql": "", "keep": "by_run", "path": f"{name}.sql"} for name in "ab"}
    holding, tried = threading.Event(), threading.Event()

    def run(name, cursor):
        if name == "b":
            holding.wait()
            (folder / name).mkdir(exist_ok=True)
            cursor.execute(f"copy (select 0 as n) to '{folder / name}/begun.parquet'")
        try:
            cursor.execute(f"create table {name} as select hash(range) as n from range(7_500_000)")
        finally:
            (holding if name == "a" else tried).set()
        tried.wait()
        write_folder(cursor, f"select count(*) as n from {name}", folder / name)
        cursor.execute(f"drop table {name}")

    in_order(connection, Project.named(), program, list(program), set(), run)
    return connection.execute(f"from '{folder}/*/*.parquet'").fetchall()


def test_models_that_fit_in_memory_only_one_at_a_time_are_built_whole(tmp_path):
    assert build_pair(tmp_path, "100MB") == [(7_500_000,)] * 2


def test_a_model_that_does_not_fit_alone_is_named(tmp_path):
    with pytest.raises(InputError, match=r"[ab]\.sql: Out of Memory"):
        build_pair(tmp_path, "30MB")
