"""How a command line is taken apart, and which files it touches. Every command here is made up."""

import pytest
from support import calls, write_rows

from autopilot import connect

PROGRAMS = {
    "a && b || c; d | e & f\ng": "a b c d e f g",
    "echo 'a; b' \"c && d\" e\\;f # g; h": "echo",
    "cat > f <<EOF && a\nb\nEOF\nc": "cat a c",
    "cat <<A > f; cat <<'B' > g\na\nA\nb\nB\nc": "cat cat c",
    "cat > f <<OUTER\ncat <<EOF\na\nEOF\nb\nOUTER\nc": "cat c",
    "cat <<-EOF\n\ta\n\tEOF\nb": "cat b",
    "cat > f <<'EOF'\nclipped here; a": "cat",
    "echo 'clipped; a": "echo",
    'echo "<<EOF"\na': "echo a",
    "echo $((1<<n))\na": "echo a",
    "a <<< text\nb": "a b",
    'git commit -m "$(cat <<\'EOF\'\nit\'s (a) "b"\nEOF\n)" && c': "git cat c",
    "a \\\r\n  --flag\r\nb\r\n": "a b",
    "X='1 2' sudo -u me timeout -k 1 60 uv run --project x python3.12 -m pytest": "pytest",
    "docker compose run --rm -e A=b app /usr/bin/make": "make",
    "bash -lc 'a | sh -c \"b; c\"'": "bash a sh b c",
    "bash <<EOF\na\nEOF": "bash a",
    "echo \"$(a 'x)')\" '$(b)' `c` <(d)": "echo a c d",
    "for f in a b; do c; done; if d; then e; else f; fi": "c d e f",
    "find . -exec a {} \\; -exec b {} +": "find a b",
    "a 2>&1 &> log >| f | b": "a b",
    "env | a": "env a",
}

FILES = {
    "sed -i '' -e s/a/b/ -e 's/c d/e/' a.py b.py": {"write a.py", "write b.py"},
    "grep -A 3 -rn 'x y' src /etc/hosts": {"read src", "read /etc/hosts"},
    "head -n 5 a.txt < b.txt > c.txt 2>/dev/null": {"read a.txt", "read b.txt", "write c.txt"},
    "cd sub && cd deep && rm -rf ../x /repo/y": {"delete sub/x", "delete y"},
    "(cd sub && touch a); touch b": {"write sub/a", "write b"},
    "bash -c 'cd sub; touch a'; touch b": {"write sub/a", "write b"},
    "echo x > src/../../other/./f": {"write /other/f"},
    "mv a 'my dir/b c'; cp x y z/": {"delete a", "write my dir/b c", "read x", "read y", "write z/x", "write z/y"},
    "git rm -f a; git checkout HEAD -- b": {"delete a", "write b"},
    "git apply <<E\n--- a/x\n+++ b/x\n@@\n--- a/y\n+++ /dev/null\nE": {"write x", "delete y"},
    "apply_patch <<E\n*** Begin Patch\n*** Add File: x\n*** Delete File: y\nE": {"write x", "delete y"},
    "python -c \"open('a', 'w').write(open('b').read())\"": {"write a", "read b"},
    "python -c \"open(name, 'w')\"": {"write None"},
    "echo x > $OUT": {"write None"},
    "cd $DIR; echo x > a": {"write None"},
    "ls | xargs sed -i s/a/b/": {"write None"},
    "find . -exec rm {} +": {"delete None"},
    "git apply fix.patch": {"write None"},
    "ls src; echo 'rm a > b'": set(),
}

LONG = {
    "a megabyte of commands": "cd a; cat b | wc; " * 60_000 + "pytest",
    "a megabyte in a heredoc": "cat > f <<EOF\n" + "x << y\n" * 150_000 + "EOF\npytest",
    "nested brackets": "pytest; echo " + "$(" * 10_000 + ")" * 10_000,
    "nested quotes": "pytest; echo " + '"$(echo ' * 10_000 + ')"' * 10_000,
    "heredocs without end": "pytest\n" + "cat <<E\nE\n" * 50_000,
}

COMMANDS = [*PROGRAMS, *FILES, *LONG.values(), "make -j 'a b' 2>> e.log | grep -v x | xargs wc"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    plane = tmp_path_factory.mktemp("shell")
    write_rows(plane, "runs", [{"run_id": "r", "cwd": "/repo"}])
    write_rows(plane, "spans", calls("r", *COMMANDS))
    return connect(plane)


def rows(built, sql, command):
    return built.execute(sql, [COMMANDS.index(command)]).fetchall()


@pytest.mark.parametrize("command", PROGRAMS)
def test_a_program_counts_only_at_a_command_position(built, command):
    found = rows(built, "select program from shell_commands where idx = ? order by position", command)
    assert [program for (program,) in found] == PROGRAMS[command].split()


@pytest.mark.parametrize("command", FILES)
def test_files_are_placed_in_the_runs_folder(built, command):
    found = rows(built, "select action, path from step_files where idx = ?", command)
    assert {f"{action} {path}" for action, path in found} == FILES[command]


@pytest.mark.parametrize("name", LONG)
def test_a_huge_command_is_still_read(built, name):
    assert rows(built, "select label from step_labels where idx = ?", LONG[name]) == [("test",)]


def test_a_command_has_its_arguments_redirects_and_place_in_the_pipe(built):
    sql = "select arguments, redirects, is_filter from shell_commands where idx = ? order by position"
    assert rows(built, sql, COMMANDS[-1]) == [
        (["-j", "a b"], [{"operator": "2>>", "target": "e.log"}], False),
        (["-v", "x"], [], True),
        ([], [], False),
    ]
