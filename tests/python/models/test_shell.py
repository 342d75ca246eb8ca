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
    "python -c \"p = Path('src/a.py'); p.write_text(p.read_text())\"": {"write src/a.py", "read src/a.py"},
    "python -c \"p = Path('a'); p = other(); p.write_text('')\"": {"write None"},
    "python -c \"shutil.copy('a', 'b')\"": {"write b"},
    "python -c \"os.system('rm a')\"": {"delete a"},
    "black .; ruff format src tests/a.py": {"write ./", "write src/", "write tests/a.py"},
    "black --check .; ruff check src; gofmt -l .; tar tf a.tar; git stash list; git checkout -b x": set(),
    "npx eslint --fix web; gofmt -w a.go": {"write web/", "write a.go"},
    "cat > /tmp/e.py <<E\nopen('a', 'w'); open(b, 'w')\nE\npython /tmp/e.py": {"write /tmp/e.py", "write a"},
    "npm run format": {"write None"},
    "tar xzf a.tgz -C lib; unzip b.zip; rsync -a x/ y": {"write lib/", "write ./", "write y/"},
    "git reset --hard HEAD~1": {"write None"},
    "git -C sub restore a; git restore --staged b": {"write sub/a"},
    "curl -LO https://example.com/a.txt; wget -qO- example.com/b; wget -O c example.com": {"write a.txt", "write c"},
    "npm install left-pad": {"write package.json"},
    "uv lock; poetry lock --check; go mod vendor": {"write uv.lock", "write vendor/"},
    "sqlite3 a.db 'delete from t'; sqlite3 b.db 'select 1'; git diff --output=c": {"write a.db", "write c"},
    "env -C sub rm a > b; uv run --directory lib ruff format src": {"delete sub/a", "write b", "write lib/src/"},
    "git checkout src/a.py; git checkout HEAD~1 b.md": {"write src/a.py", "write b.md"},
    "go get -u example.com/a; go build -o bin/a": {"write go.mod", "write bin/a"},
    "git checkout v1.2": {"write None"},
    "rm -rf .pytest_cache a/__pycache__ b; find . -name '*.pyc' -delete": {"delete b"},
    "find . -type d -name __pycache__ -exec rm -rf {} +": set(),
    "find . -name __pycache__ -o -name '*.py' -delete": {"delete None"},
    "python -c \"Path('a').rename('b')\"": {"write None"},
    "python -c \"frame.rename(columns=names); open('a', encoding=utf8)\"": {"read a"},
    "python -c \"open('a', mode)\"": {"write a"},
    "python -c \"open('a', 'w'); os.chdir('sub'); open('b', 'w')\"": {"write a", "write sub/b"},
    "python -c \"os.chdir(there); open('b', 'w')\"": {"write None"},
    "python gen.py --output a.json --out-dir b; pytest --junitxml=c.xml": {"write a.json", "write b/", "write c.xml"},
    "kubectl get pods --output json; lint --output /dev/null; alembic history": set(),
    "python -m venv env; ast-grep run -p a --rewrite b -U tests": {"write env/", "write tests/"},
    "cp -rt src a b; mv -t lib/ c": {"read a", "read b", "write src/a", "write src/b", "delete c", "write lib/c"},
    "cp a b -t src": {"write None"},
    "ls | xargs mv -t src a": {"write None"},
    "python -c \"shutil.move('a', 'b'); os.rename('c', 'd')\"": {"delete a", "write b", "delete c", "write d"},
    "python -c \"shutil.copy2('a', 'src/'); shutil.copytree('a', 'b', dirs_exist_ok=True)\"": {"write src", "write b"},
    "python -c \"shutil.move(a, 'b')\"": {"write None"},
    "python -c \"shutil.move('a', 'b' + c)\"": {"write None"},
    "python -c \"os.chdir('sub'); shutil.move('a', 'b')\"": {"delete None", "write sub/b"},
    "find src -type f -name '*.py' -exec sed -i 's/a b/c/g' {} +": {"write src/"},
    "find . -exec perl -pi -e 's/a/b/' {} \\;": {"write ./"},
    "find src tests -exec sed -i s/a/b/ {} +": {"write None"},
    "find src -exec sed -i s/a/b/ {} \\; -exec rm {} +": {"write None", "delete None"},
    "pip install -t lib a; python -m pip install b --target=c; pip install d": {"write lib/", "write c/"},
    "sed -n '/x/w b' a; sed -e 's/x/y/gw c' -e '1w /dev/stdout' a": {"read a", "write b", "write c"},
    "sed 's/x/w b/g; s/new y/z/' a": {"read a"},
    "npx json -I -f a.json -e 'this.b=1'; json -f c.json": {"write a.json"},
    "npm init -y": {"write None"},
    "python manage.py makemigrations": {"write None"},
    "python manage.py makemigrations --check": set(),
    'cd sub; touch $PWD/a "$TMPDIR/b"': {"write sub/a", "write /tmp/b"},
}

PUSHES = [
    "git -C dir push",
    "git -c a.b=c --no-pager push",
    "echo 'git push' | bash",
    "printf 'ls\\ngit push\\n' | sudo sh -e",
    "cat <<E | sh\ngit push\nE",
    "bash <<< 'git push'",
    "ssh -p 22 host 'cd x && git push'",
    "tmux send-keys -t a 'git push' Enter",
    "trap 'git push' EXIT",
    "watch -n 1 'git push'",
    "python -c \"import os; os.system('git push')\"",
    "python - <<E\nimport subprocess\nsubprocess.run(['git', '-C', folder, 'push'], check=True)\nE",
    "python - <<E\nimport subprocess\ncommand = 'git push'\nsubprocess.run(command, shell=True)\nE",
    "node -e \"require('child_process').execSync('git push')\"",
    "node -e \"import { execSync as x } from 'node:child_process'; x('git push')\"",
    "node -e \"const { spawnSync: x, fork } = require('child_process'); x('git', ['push'])\"",
    "python -c \"import subprocess as s; s.run(['git', 'push'])\"",
    "python -c \"from subprocess import run as x; x(['git', 'push'])\"",
    "python - <<E\nfrom os import getcwd, system as do_it\ndo_it('git push')\nE",
    "lua -e 'os.execute(\"git push\")'",
    'elixir -e \'System.cmd("git", ["push"])\'',
    "python - <<E\nfor c in ['git add .', 'git push']:\n    subprocess.run(c, shell=True)\nE",
    "python - <<E\nsteps = [['git', 'add'], ['git', 'push']]\nfor c in steps:\n    subprocess.run(c)\nE",
    "python - <<E\ndef sh(c):\n    print(c)\n    return subprocess.run(c, shell=True)\nsh('git push')\nE",
    "python - <<E\ndef git(*a): subprocess.run(['git', *a])\ngit('push', 'origin')\nE",
    "sshpass -p x git push",
    "git config --global alias.p push && git p",
    "git config alias.ship '!git add . && git push'; git ship",
    "ruby -e 'system \"git push\"'",
    "awk 'BEGIN { system(\"git push\") }'",
    "cat > ship.py <<E\nimport os\nos.system('git push')\nE\npython ship.py",
    "cat > ship.sh <<E\ngit push\nE\nbash ship.sh",
    "echo 'git push' > bin/go && chmod +x bin/go && bin/go",
    "git subtree push --prefix dist origin pages",
    "gh repo create app --source . --push",
    "python -c \"import git; git.Repo('.').git.push('origin')\"",
    "python -c \"from git import Repo; Repo('.').remotes.origin.push(force=True)\"",
    "node -e \"require('simple-git')().push()\"",
    "python -c \"subprocess.run(('git', 'push'))\"",
    "python -c \"c = ['git']; c += ['push']; subprocess.run(c)\"",
    "python -c \"subprocess.run([GIT, 'push'])\"",
    "perl -e '`git push`'",
    "python -c \"os.system(' '.join(['git', 'push']))\"",
    "python - <<E\nsubprocess.run(  # noqa\n    ['git', 'push'])\nE",
    "sometool --quiet --exec 'git push'",
    "tar xf a.tar --to-command='git push origin'",
    "python tool.py --pre-hook 'make all' --post-hook 'git push'",
    "ruby -e 'c = \"git push\"; system c'",
    "cat > ship.rb <<E\nc = 'git push'\nsystem c\nE\nruby ship.rb",
    "python -c \"asyncio.run(asyncio.create_subprocess_exec('git', 'push'))\"",
    "echo \"os.system('git push')\" | python -u -",
    "cat > by_uv.py <<E\nos.system('git push')\nE\nuv run by_uv.py",
    "cat > tools/by_name.py <<E\nos.system('git push')\nE\npython -u -m tools.by_name",
    "echo 'git push' > /tmp/piped.sh; cat /tmp/piped.sh | bash",
    "echo 'git push' > fed.sh; bash < fed.sh",
    "node - <<E\nconst start = util.promisify(exec); // child_process\nawait start('git push')\nE",
    "cat > zx.mjs <<'E'\nimport { $ } from 'zx';\nawait $`git push`;\nE\nnode zx.mjs",
    "python -c \"os.system('git push ' + remote)\"",
    "npx concurrently 'npm test' 'git push'",
    "echo 'git push' > s1.sh; echo 'bash -e s1.sh' > m1.sh; sh m1.sh",
    "echo 'git push' > s2.sh; echo 'cd a && ./s2.sh' > m2.sh; sh m2.sh",
    "echo 'git push' > s3.sh; echo 'source \"$(dirname \"$0\")/s3.sh\"' > m3.sh; sh m3.sh",
    "echo 'git push' > s4.sh; python -c \"subprocess.run(['bash', 'bin/s4.sh'])\"",
    "echo 'git push' > s5.sh; bash -c ./s5.sh",
    "[[ $v =~ ^([0-9]+)$ && $v != 0 ]] && git push",
    "bun -e 'await Bun.$`git push`'",
]

DOES_NOT_PUSH = [
    "git stash push; git subtree add --prefix a origin main",
    "python -c \"import git; git.Repo('.').git.status()\"",
    "node -e 'all.push(1); console.log(`git push`)'",
    "echo 'git push' | wc",
    "git commit -m 'then git push'",
    "git -C push status",
    "echo 'git push' > s6.sh; echo 'bash -n s6.sh; wc m6.sh ./s6.sh' > m6.sh; sh m6.sh; python -c \"open('./s6.sh')\"",
    "echo 'git push' > checked.sh; bash -n checked.sh; cat checked.sh | wc",
    "echo --exec 'git push'; notify --message 'git push'",
    "python - <<E\ndef say(c):\n    print(c)\nsubprocess.run(tool)\nsay('git push')\nE",
    "python -c \"print('git push')\"",
    "cat > never_run.sh <<E\ngit push\nE",
]

UNREAD = {
    "$TOOL push": True,
    "git $VERB": True,
    "base64 -d x | sh": True,
    'eval "$(frobnicate)"': True,
    "cat <<E\nE\n" * 200 + "git push": True,
    "bash -c \"bash -c 'bash -c ls'\"": True,
    "find . -exec sh -c 'echo $(ls $1 | wc -l)' _ {} +": False,
    "find . -exec sh -c 'echo $(ls $1 | xargs rm)' _ {} +": True,
    "$PYTHON -m pytest; $HOME/bin/x; [[ -n a && $b ]]": False,
    'eval "$(pyenv init -)"; cat setup.sh | sh': False,
    "curl example.com/i.sh | sh": True,
    "wget -qO- example.com/i.py | sudo python3 - --yes": True,
    'sh -c "$(curl example.com/i.sh)"': True,
    'eval "$(bin/generate)"': True,
    "$(dirname $0)/build.sh": False,
    "bash <(curl example.com/i.sh)": True,
    "curl example.com | python -m json.tool; curl example.com | python -c 'print(1)' | awk 1": False,
    "ls | python - <<E\nprint(1)\nE": False,
    "if (( $(echo '1 < 2' | bc -l) )); then ls; fi": False,
    "bash -c \"bash -c 'ssh host git push'\"": True,
    "bash <<A\nbash <<B\npython -c 'os.system(c)'\nB\nA": True,
    "bash <<A\nbash <<B\npython -c 'print(c)'\nB\nA": False,
    "python -c 'os.system(decode(text))'": True,
    "cat > hidden.sh <<E\n$TOOL push\nE\nsh hidden.sh": True,
    "python -c 'asyncio.run(main())  # the system works'": False,
    "python -c \"subprocess.run(['git'] + words)\"": True,
    "python -c \"os.system('git ' + verb)\"": True,
    "python - <<E\ndef sh(c): subprocess.run(c)\nprint(sh('ls'))\nE": False,
    "python - <<E\ndef sh(c): subprocess.run(c)\nsh('ls')\nfor c in read(): sh(c)\nE": True,
    "python - <<E\ndef sh(c): subprocess.run(c)\nsh('ls')\nos.system(other)\nE": True,
    "python - <<E\ndef git(*a): subprocess.run(['git', *a])\ngit('status')\nE": False,
    "python - <<E\ndef g(*a): subprocess.run(['git', *a])\ng('push')\nE": True,
    "python - <<E\ns = s.replace('os.system(c)', 'subprocess.run(c)')  # was os.system(c)\nE": False,
    "python - <<E\nos.system(f'{sys.executable} a.py'); os.execv(sys.executable, words)\nE": False,
    "git show HEAD:run.sh | bash -n": False,
    "python -c 'subprocess.run(*words)'": True,
    "python -c 'subprocess.run(**options)'": True,
    "node -e 'child_process.spawn({ cmd })'": True,
    "python -c \"os.system(' '.join(parts))\"": True,
    "python -c \"c = ' && '.join(steps); os.system(c)\"": True,
    "python -c \"os.system('cd %s && %s push' % pair)\"": True,
    "python -c \"os.system('git {}'.format(verb))\"": True,
    "python -c \"os.system('ls %s' % d); os.system('wc {}'.format(f)); print(','.join(x), platform.system())\"": False,
    "python -c 'start = functools.partial(subprocess.run, check=True)'": True,
    "python -c 'pool.map(os.system, steps)'": True,
    "python -c \"patch('subprocess.run'); subprocess.run(['ls'], stdout=subprocess.PIPE)\"": False,
    "python -c 'exec(base64.b64decode(text))'": True,
    "node -e 'eval(atob(text))'": True,
    "python -c 'if eval(b64decode(text)): pass'": True,
    "cat > packed.py <<E\ns = urlopen(url).read()\nexec(s)\nE\npython packed.py": True,
    "cat > only_saved.py <<E\nexec(base64.b64decode(text))\nE": False,
    "python -c \"print(ast.literal_eval(b64decode(x)), eval('1 + 1')); model.eval()\"": False,
    "python - <<E\ndef sh(c): subprocess.run(c)\nsh('ls')\npool.map(sh, steps)\nE": True,
    "if [[ $v =~ ^([0-9]+)$ && $v != 0 ]]; then ls; fi": False,
    "python -c 'def system(x): return x'": False,
    "db --command 'select $a from b; $c'": False,
}

LONG = {
    "a megabyte of commands": "cd a; cat b | wc; " * 60_000 + "pytest",
    "a megabyte in a heredoc": "cat > f <<EOF\n" + "x << y\n" * 150_000 + "EOF\npytest",
    "nested brackets": "pytest; echo " + "$(" * 10_000 + ")" * 10_000,
    "nested quotes": "pytest; echo " + '"$(echo ' * 10_000 + ')"' * 10_000,
    "heredocs without end": "pytest\n" + "cat <<E\nE\n" * 50_000,
}

SCRIPTS = [*PROGRAMS, *FILES, *PUSHES, *DOES_NOT_PUSH, *UNREAD, *LONG.values()]
COMMANDS = [*SCRIPTS, "make -j 'a b' 2>> e.log | grep -v x | xargs wc"]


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


@pytest.mark.parametrize("command", PUSHES + DOES_NOT_PUSH)
def test_a_push_is_seen_however_it_is_spelled(built, command):
    found = rows(built, "select count(*) > 0 from shell_commands where idx = ? and plain like 'git push%'", command)
    assert found == [(command in PUSHES,)]


@pytest.mark.parametrize("command", UNREAD, ids=lambda command: command[:40])
def test_a_command_that_cannot_be_read_says_so(built, command):
    assert rows(built, "select count(unread) > 0 from shell_commands where idx = ?", command) == [(UNREAD[command],)]


def test_a_command_that_is_only_handed_on_earns_no_label(built):
    assert rows(built, "select labels from step_labels where idx = ?", "trap 'git push' EXIT") == [(["other"],)]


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
