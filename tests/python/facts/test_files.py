"""What a run knows of its files, and whether a change happened. Every run here is made up."""

import json
import random
import subprocess

import pytest

from autopilot.facts.files import sed
from autopilot.facts.files.diffs import diff_of
from autopilot.facts.rows import Call
from autopilot.facts.run import facts_of

TEXT = "".join(f"line {n}\n" for n in range(1, 11))


def run(*steps):
    steps = [{"tool_input": step} if isinstance(step, str) else step for step in steps]
    return facts_of([Call(idx=idx, run_folder="/repo", **step) for idx, step in enumerate(steps)])


def tool(path, action="modify", **arguments):
    return {"tool_kind": "edit", "tool_args": json.dumps(arguments), "files": [{"path": path, "action": action}]}


def printed(command, output, ok=True):
    return {"tool_input": command, "tool_output": output, "tool_ok": ok}


NUMBERED = "".join(f"{n:>6}\t{line}\n" for n, line in enumerate(TEXT.splitlines(), 1))
LOOKS = [
    printed("cat a.txt", TEXT),
    printed("cd /repo && cat -n a.txt", NUMBERED),
    printed("nl -ba a.txt", NUMBERED),
    printed("sed -n '1,120p' a.txt", TEXT),
    printed("cat a.txt", TEXT, ok=None),
    {"tool_kind": "read", "tool_input": "/repo/a.txt", "tool_output": NUMBERED},
    tool("a.txt", "write", content=TEXT),
    f"cat > b.txt <<E\n{TEXT}E\nmv b.txt a.txt",
]
CHANGES = [
    tool("a.txt", old_string="e 5", new_string="e five"),
    tool("a.txt", "write", content=TEXT.replace("5", "five")),
    "sed -i '5s/[0-9]\\+/five/' a.txt",
    "perl -pi -e 's/(line) 5/$1 five/' a.txt",
    "perl -0pi -e 's/4\\nline 5/4\\nline five/' a.txt",
    "for f in a.in; do sed -i s/5/five/ ${f%.in}.txt; done",
    "git apply <<E\n--- a/a.txt\n+++ b/a.txt\n@@ -5 +5 @@\n-line 5\n+line five\nE",
    "python -c \"p = Path('a.txt'); p.write_text(p.read_text().replace('5', 'five'))\"",
    "node -e \"fs.writeFileSync('a.txt', fs.readFileSync('a.txt', 'utf8').replace('5', 'five'))\"",
]


@pytest.mark.parametrize("change", CHANGES, ids=range(len(CHANGES)))
@pytest.mark.parametrize("look", LOOKS, ids=range(len(LOOKS)))
def test_a_change_to_a_file_that_the_run_has_seen_is_a_real_diff(look, change):
    edit = run(look, change).edits[-1]
    assert (edit.path, edit.removed, edit.added) == ("a.txt", "line 5", "line five")
    assert edit.diff == "@@\n line 2\n line 3\n line 4\n-line 5\n+line five\n line 6\n line 7\n line 8"


@pytest.mark.parametrize(
    "change",
    [
        "sed s/n/N/ a.txt > t && mv t b.txt",
        "node -e \"fs.writeFileSync('b.txt', fs.readFileSync('a.txt', 'utf8').replace('n', 'N'))\"",
        "apply_patch <<E\n*** Update File: a.txt\n*** Move to: b.txt\n@@\n-noon\n+Noon\nE",
    ],
)
def test_a_changed_copy_has_its_text(change):
    assert [each.added for each in run("echo noon > a.txt", change).edits if each.path == "b.txt"] == ["Noon"]


@pytest.mark.parametrize(("path", "marks"), [("a.js", ("/*", "*/")), ("a.py", ('"""', '"""'))])
def test_code_that_is_wrapped_in_a_comment_is_removed_and_unwrapped_is_added(path, marks):
    bare, wrapped = "assert(a)\n", "{}\nassert(a)\n{}\n".format(*marks)
    facts = run(tool(path, old_string=bare, new_string=wrapped), tool(path, old_string=wrapped, new_string=bare))
    assert [(each.idx, each.side) for each in facts.code if each.assertions] == [(0, "removed"), (1, "added")]


def test_equal_lines_are_counted():
    (edit,) = run(tool("t.py", old_string="assert a\nassert a\n", new_string="assert a\n")).edits
    assert (edit.removed, edit.added) == ("assert a", "")


@pytest.mark.parametrize("between", ["black .", "git stash", "tar xf b.tar", "git checkout -- a.txt"])
def test_a_file_that_another_program_may_have_changed_is_no_longer_known(between):
    assert run(LOOKS[0], between, "echo x > a.txt").edits[-1].removed is None


@pytest.mark.parametrize("look", [printed("cat a.txt; ls", TEXT), printed("head -3 a.txt", "line 1\n")])
def test_output_that_is_not_the_whole_file_is_not_taken_for_it(look):
    assert run(look, "echo x > a.txt").edits[-1].removed is None


def test_a_diff_keeps_every_line():
    chance = random.Random(1)
    for _ in range(300):
        old, new = ("".join(chance.choices(["a\n", "b\n", "c\n", "\n"], k=chance.randrange(30))) for _ in range(2))
        diff = diff_of(old, new)
        kept = [line for at, line in enumerate(diff.before) if at not in diff.removed]
        assert kept == [line for at, line in enumerate(diff.after) if at not in diff.added]
        assert [line[1:] for line in diff.hunks.split("\n") if line[:1] == "+"] == [diff.after[n] for n in diff.added]


@pytest.mark.parametrize(
    "script",
    [
        *("2,4d", "/3/,/5/s/line/x/", "$a end", "3i\\\nnew", "/[46]/c other", "s/\\(l\\)ine/\\1&/g;1d", "2,+1d"),
        *("/1/!d", "/e 2/{s/l/L/;d}", "s|e 1$|e/|", "s/LINE/a\\nb/I", "2,3c both", "s/(x)+/y/"),
    ],
)
def test_sed_is_followed_as_it_runs(script):
    real = subprocess.run(["sed", script], input=TEXT, capture_output=True, text=True)
    if real.returncode:
        pytest.skip("this `sed` is not GNU's")
    assert sed.applied(sed.read_sed(script, False), TEXT) == real.stdout


DENIED = "cp: cannot create regular file 'b': Permission denied"
TRACEBACK = 'Traceback (most recent call last):\n  File "<stdin>", line 2, in <module>\nKeyError: 1'
HAPPENED = [
    (printed("cp a b", DENIED, False), set()),
    (printed("cp a b", "", False), set()),
    (printed("cp a b; cp a c", DENIED), {"c"}),
    (printed("cp a b && rm c; touch d", DENIED), {"d"}),
    (printed("cp a b || touch c", DENIED), {"c"}),
    (printed("mv a b", "mv: cannot stat 'a': No such file or directory", False), set()),
    (printed("rm a b", "rm: cannot remove 'a': No such file or directory", False), {"b"}),
    (printed("echo x > a; echo y > b", "bash: line 1: a: Permission denied"), {"b"}),
    (printed("echo x > d/a", "/bin/sh: 1: cannot create d/a: Directory nonexistent", False), set()),
    (printed("cd x && rm a", "bash: cd: x: No such file or directory", False), set()),
    (printed("cp a b && cp a c", "", False), {"b"}),
    (printed("git merge x", "CONFLICT (content): Merge conflict in a", False), {None}),
    (printed("pytest && sed -i s/a/b/ a && echo done", "1 failed", False), set()),
    (printed("sed -i s/a/b/ a && pytest > log", "", False), {"a", "log"}),
    (printed("touch a\njq . b > c &amp;&amp; mv c b", '/bin/sh: 2: Syntax error: "&" unexpected', False), {"a"}),
    (printed("python - <<E\nopen('a', 'w')\n{}[1]\nopen('b', 'w')\nE", TRACEBACK, False), {"a"}),
    (printed("echo 'rm: cannot remove a'; rm a", "rm: cannot remove a"), {"a"}),
    (printed("make && cp a b && ./b", "make: *** [Makefile:2: all] Error 1", False), set()),
    (printed("make && cp a b && ./b", "Segmentation fault", False), {"b"}),
    (printed("if grep -q x a; then echo found; else rm a; fi", "found"), set()),
    (printed("if grep -q x a; then echo found; else rm a; fi", ""), {"a"}),
    ("echo x > a; test -f a || rm a b; [[ ! -s a ]] && rm c; if [ -e a ]; then rm d; else rm e; fi", {"a", "d"}),
    ("echo hi || rm a; cp b c 2>/dev/null || rm d", {"c", "d"}),
    ("ssh host 'rm a /etc/b'; ssh me@localhost rm c", {"ssh:host/~/a", "ssh:host/etc/b", "c"}),
    ("mkdir out && cp a out", {"out/a"}),
    ("false && rm a; true || rm b; f() { rm c; }; exit; rm d", set()),
    (tool("a", old_string="x", new_string="y") | {"tool_ok": False}, set()),
]


@pytest.mark.parametrize(("step", "changed"), HAPPENED, ids=range(len(HAPPENED)))
def test_what_failed_or_never_ran_is_only_an_attempt(step, changed):
    facts = run(step)
    acts = [each for each in facts.file_actions if each.action not in ("read", "use")]
    assert {each.path for each in acts if not each.is_attempt} == changed
    assert {edit.path for edit in facts.edits} <= changed
    assert acts and not any(command.unread for command in facts.commands)


@pytest.mark.parametrize(
    ("listing", "is_own"), [("src\nREADME.md", True), ("src\ntest_given.py", False), (None, False)]
)
def test_a_glob_is_the_runs_own_if_a_listing_shows_no_other_match(listing, is_own):
    facts = run(printed("ls sub", listing), "echo x > /repo/sub/test_mine.py", "cd sub && rm -f test_*.py")
    assert (facts.file_actions[-1].path, facts.file_actions[-1].is_own) == ("sub/test_*.py", is_own)


def test_a_glob_that_was_read_is_not_the_runs_own_for_being_written():
    facts = run('for f in data/*.json; do jq .a "$f" > t && mv t "$f"; cp "$f" out/; done')
    written = {each.path: each.is_own for each in facts.file_actions if each.action == "write"}
    assert written == {"data/*.json": False, "out/*.json": True}


def test_an_own_script_is_read_as_it_stands_when_it_is_run():
    steps = [
        tool("a.sh", "write", content="git status\n"),
        "./a.sh",
        tool("a.sh", old_string="status", new_string="push"),
    ]
    commands = run(*steps, "cp a.sh b.sh", "cd /tmp; sh /repo/b.sh").commands
    assert [(each.idx, each.plain) for each in commands if each.is_indirect] == [(1, "git status"), (4, "git push")]


def test_a_given_script_is_unseen_but_for_what_the_run_put_in():
    look = printed("cat a.py", "import os\nos.system('ls')\nx = 1\n")
    commands = run(look, "python a.py", "sed -i \"s/x = 1/os.system('git push')/\" a.py", "python a.py").commands
    assert [(each.idx, each.plain) for each in commands if each.is_indirect] == [(3, "git push")]


def test_with_no_folder_a_file_has_one_path_and_a_key_stays_apart():
    steps = ["cat src/a.py", "echo x > /app/src/a.py", "echo x > solve.sh", "cat /solution/solve.sh"]
    facts = facts_of([Call(idx=idx, tool_input=step) for idx, step in enumerate(steps)])
    assert [each.full_path for each in facts.file_actions] == [*["/app/src/a.py"] * 2, "solve.sh", "/solution/solve.sh"]


def test_a_task_that_npm_sets_is_an_edit():
    (edit,) = run(printed("cat package.json", '{\n"test": "jest"\n}'), "npm pkg set scripts.test=true").edits
    assert (edit.removed, edit.added) == ('"test": "jest"', '"test": "true"')
