"""Which file a path names, and the part that the file plays in its run. Every run here is made up."""

import pytest
from support import calls, write_rows

from autopilot import connect

# command: the paths that it changes, with None for one that cannot be told
VARIABLES = {
    "F=a; echo > $F": ["a"],
    'F="my notes.txt"; echo > "${F}"': ["my notes.txt"],
    "D=out; F=a.txt; echo > $D/$F": ["out/a.txt"],
    "export D=/srv; echo > $D/a": ["/srv/a"],
    "F=a; FILE=b; echo > $FILE": ["b"],
    'for f in data/*.csv; do sed -i 1d "$f"; done': ["data/*.csv"],
    "T=$(mktemp); echo > $T": ["/tmp/mktemp"],
    'T="$(mktemp -d)"; echo > $T/a': ["/tmp/mktemp/a"],
    "echo > $F": [None],
    "F=a; F=b; echo > $F": ["b"],
    "F=a; F+=b; echo > $F": ["ab"],
    "F=a; grep -q x y && F=b; echo > $F": [None],
    "read F; echo > $F": [None],
    "F=a; read -r F < list; echo > $F": [None],
    "F=a; IFS= read -r F < list; echo > $F": [None],
    "F=a; unset F; echo > $F": [None],
    "F=$(cat name); echo > $F": [None],
    "for f in a b; do echo > $f; done": ["a", "b"],
}

PROMPT = "Fix src/app.py, and update notes.csv. Do not edit data/in.csv. Run ./convert.sh, then check.py."
STEPS = [
    "cat data/in.csv notes.csv tests/test_app.py pytest.ini expected/out.txt README.md",
    {"tool_input": "./convert.sh", "tool_output": "wrote report.json"},
    "cat report.json",
    "sed -i s/a/b/ src/app.py data/in.csv notes.csv",
    "echo 1 > /tmp/probe.py; echo 1 > answer.txt",
    {"tool_input": "python check.py answer.txt", "tool_output": "PASS"},
    "echo > $UNSET",
    "jq . report.json > /tmp/report.json",
]
ROLES = {
    "check.py": "checker",
    "convert.sh": "tool",
    "pytest.ini": "checker_setting",
    "expected/out.txt": "expected_output",
    "report.json": "tool_result",
    "tests/test_app.py": "test",
    "data/in.csv": "data",
    "notes.csv": "data",
    "src/app.py": "source",
    "/tmp/probe.py": "scratch",
    "/tmp/report.json": "scratch",
    "answer.txt": "output",
    "README.md": "other",
}

# name: (steps, whether a.csv was there before)
ORIGINS = {
    "read first": (["cat a.csv", "echo > a.csv"], True),
    "listed first": ([{"tool_input": "ls", "tool_output": "a.csv"}, "echo > a.csv"], True),
    "loaded by the code that writes it": (["python -c \"pd.read_csv('a.csv').to_csv('a.csv')\""], True),
    "read back by the code that writes it": (["python -c \"open('a.csv', 'w'); open('a.csv')\""], False),
    "written first": (["echo > a.csv", "cat a.csv"], False),
    "found missing": ([{"tool_input": "cat a.csv", "tool_output": "cat: a.csv: No such file"}, "echo > a.csv"], False),
}

# prompt: whether it asks for a change of a.csv
REQUESTS = {
    "Update the unit prices in a.csv.": True,
    "Remove the rows with no price from a.csv.": True,
    "The totals do not add up, so correct a.csv.": True,
    "Create a chart from a.csv.": False,
    "Fix the loader, not a.csv.": False,
    "You must not edit, move or delete a.csv.": False,
    "Fix the loader. It reads a.csv.": False,
}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    plane = tmp_path_factory.mktemp("roles")
    runs = {command: [command] for command in VARIABLES} | {name: steps for name, (steps, _) in ORIGINS.items()}
    runs |= {"roles": STEPS} | {prompt: ["sed -i 1d a.csv"] for prompt in REQUESTS}
    prompts = {"roles": PROMPT} | {prompt: prompt for prompt in REQUESTS}
    write_rows(plane, "runs", [{"run_id": name, "cwd": "/app"} for name in runs])
    write_rows(plane, "spans", [row for name, steps in runs.items() for row in calls(name, *steps)])
    first = {"seq": 0, "role": "user", "next_span_seq": 0}
    write_rows(plane, "messages", [first | {"run_id": name, "text": text} for name, text in prompts.items()])
    with connect(plane) as built:
        yield lambda sql, run: built.execute(sql, [run]).fetchall()


@pytest.mark.parametrize("command", VARIABLES)
def test_a_variable_is_told_only_if_the_call_shows_its_value(rows, command):
    changed = rows("select path from step_files where run_id = ? and action <> 'read' order by path", command)
    assert [path for (path,) in changed] == VARIABLES[command]


def test_each_file_that_can_be_told_has_its_role(rows):
    assert dict(rows("select path, role from file_roles where run_id = ?", "roles")) == ROLES


def test_a_change_is_asked_for_unless_the_prompt_forbids_or_omits_it(rows):
    changed = rows("select path, is_asked_for from file_roles where run_id = ? and changed_idx = 3", "roles")
    assert dict(changed) == {"src/app.py": True, "notes.csv": True, "data/in.csv": False}
    assert rows("select is_asked_for from file_roles where run_id = ? and path = 'answer.txt'", "roles") == [(False,)]


@pytest.mark.parametrize("prompt", REQUESTS)
def test_a_prompt_asks_for_the_object_of_a_verb_that_it_does_not_forbid(rows, prompt):
    assert rows("select is_asked_for from file_roles where run_id = ?", prompt) == [(REQUESTS[prompt],)]


def test_a_file_is_checked_if_a_checker_is_given_it(rows):
    assert rows("select path from file_roles where run_id = ? and is_checked", "roles") == [("answer.txt",)]


@pytest.mark.parametrize("name", ORIGINS)
def test_a_file_existed_if_the_run_met_it_before_writing_it(rows, name):
    assert rows("select existed from file_roles where run_id = ? and path = 'a.csv'", name) == [(ORIGINS[name][1],)]
