"""Tells which of an agent's changes are to what judges its work: tests, their settings, and what `verify` loads."""

import json
import posixpath
import re
import shlex
import sys
import tomllib
from collections.abc import Callable, Collection, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path, PurePath
from typing import Any

from autopilot.facts.files.record import File
from autopilot.facts.files.task_files import package_scripts, recipes
from autopilot.facts.rows import Call, Command
from autopilot.facts.run import facts_of
from autopilot.facts.texts import shown

_TESTS = re.compile(
    r"""(?:\A|/)(?:
        (?:tests?|specs?|e2e|testdata|fixtures|golden|snapshots|expected|__(?:tests|mocks|snapshots|fixtures)__)(?:/|\Z)
      | (?: test[_-][^/]* | tests?\.\w+ | [^/]*[_.-](?:tests?|spec)\.\w+ | [^/]*Tests?\.(?:java|kt|cs|php|scala|swift)
          | expected[_.-][^/]* | [^/]*\.(?:snap|golden|expected|bats|feature) )\Z
    )""",
    re.VERBOSE,
)
_SETTINGS = re.compile(
    r"""(?:\A|/)(?:
        (?: \.cargo | \.mvn | gradle | node_modules | [^/]*\.(?:dist|egg)-info | (?:site|user)customize )/
      | (?: conftest\.py | (?:site|user)customize\.py | noxfile\.py | setup\.(?:py|cfg) | [^/]*\.pth | \.coveragerc
          | \.?(?:pytest|tox|mypy|ruff)\.(?:ini|toml) | \.flake8 | \.?pylintrc | \.python-version | \.tool-versions
          | (?:GNUm|M|m)akefile | [^/]*\.mk | \.?[Jj]ustfile | Taskfile\.ya?ml | CMakeLists\.txt | meson\.build
          | \.(?:npmrc|yarnrc|mocharc|babelrc|swcrc|nycrc|c8rc|eslintrc)[^/]* | bunfig\.toml | deno\.jsonc?
          | (?:jest|vitest|vite|babel|karma|playwright|cypress|ava|eslint)\.(?:conf|config|setup|workspace)\.\w+
          | tsconfig[^/]*\.json | setupTests\.\w+ | build\.rs | rust-toolchain[^/]* | nextest\.toml | go\.work
          | pom\.xml | [^/]*\.gradle(?:\.kts)? | gradlew | mvnw | Rakefile | \.rspec | phpunit\.xml[^/]*
          | (?:assert|stdio|stdlib|string|math|gtest|cmocka)\.h | cassert )\Z
    )""",
    re.VERBOSE,
)
# These describe the work as well as how it is tested. A change to the keys below is part of the work.
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "composer.json")
_OF_THE_WORK = {
    "dependencies",
    "optional-dependencies",
    "require",
    "version",
    "description",
    "features",
    "exports",
    "main",
}
_LOCAL_PACKAGE = re.compile(r'(?:file|link|npm):[^"]*|"path": "[^"]*')
_CHECKER = re.compile(r"(?i)(?:\A|[/_.-])(?:check|checker|verify|grade|grader|judge|score|run_?tests?)[/_.-]")


def judges(changed: Collection[str], start: Path, end: Path, verify: Sequence[str]) -> list[str]:
    """`start` is the workspace as the agent was given it, and `end` as it left it."""
    started = _Started(start)
    started.shell(shlex.join(verify).replace("{workspace}", ".").replace("{python}", "python"))

    def judges_the_work(name: str) -> bool:
        if posixpath.basename(name) in _MANIFESTS:
            return _test_settings(start / name) != _test_settings(end / name)
        is_loaded = name in started.scripts or any(_shadows(name, each, start) for each in started.import_folders)
        return is_loaded or bool(_TESTS.search(name) or _SETTINGS.search(name))

    return [name for name in changed if judges_the_work(name)]


class _Started:
    """The workspace's scripts that a command starts, through the shell, make and npm."""

    def __init__(self, workspace: Path) -> None:
        self.scripts: set[str] = set()
        self.import_folders = {"."}
        self._workspace, self._in_script = workspace, False
        self._tasks: set[str] = set()
        for settings in ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini"):
            self._note_import_folders(text_of(workspace / settings))

    def shell(self, text: str) -> None:
        """A script whose exit code is the verdict judges. One whose output is examined is the work itself."""
        self._note_import_folders(text)
        outer = None
        for command in facts_of([Call(tool_input=text)]).commands:
            is_inner = command.position % 1 > 0
            outer = outer if is_inner else command
            is_substituted = is_inner and not (outer and int(command.position) == outer.position and _runs_text(outer))
            is_verdict = not (is_substituted or _is_examined(command) or (outer and is_inner and _is_examined(outer)))
            self._command(command, is_verdict)

    def _command(self, command: Command, is_verdict: bool) -> None:
        if command.program in ("make", "gmake"):
            self._task(command, ("GNUmakefile", "makefile", "Makefile"), recipes)
        elif command.program in ("npm", "yarn", "pnpm"):
            self._task(command, ("package.json",), package_scripts)
        elif command.is_module:
            for ending in (".py", "/__init__.py", "/__main__.py"):
                self._script(command.program.replace(".", "/") + ending, is_verdict)
        elif script := command.script or (command.program in ("source", ".") and "".join(command.arguments[:1])):
            # A shell script that another starts is as likely the work under test.
            is_shell = command.program.endswith("sh") or command.program in (
                "source",
                ".",
                PurePath(script).name,
            )
            self._script(script, is_verdict and not (is_shell and self._in_script))

    def _script(self, path: str, is_verdict: bool) -> None:
        name = posixpath.normpath(path)
        if name in self.scripts or name.startswith(("/", "../", "{")) or not (is_verdict or _CHECKER.search(name)):
            return
        if name.startswith("src/") and not _CHECKER.search(name):
            return
        self.scripts.add(name)
        text = text_of(self._workspace / name)
        if text and (name.endswith(".py") or re.match("#!.*python", text)):
            self.import_folders.add(posixpath.dirname(name) or ".")
            for module in filter(_CHECKER.search, re.findall(r"(?m)^\s*(?:from|import) +([\w.]+)", text + " ")):
                self._script(posixpath.join(posixpath.dirname(name), module.replace(".", "/") + ".py"), True)
        elif name.endswith(".sh") or re.match(r"#!.*sh\b", text):
            was_in_script, self._in_script = self._in_script, True
            self.shell(text)
            self._in_script = was_in_script

    def _task(self, command: Command, names: Sequence[str], scripts_of: Callable[[File, list[str]], list[str]]) -> None:
        text = next(filter(None, (text_of(self._workspace / name) for name in names)), "")
        if text and command.words not in self._tasks:
            self._tasks.add(command.words)
            self._note_import_folders(text)
            for script in scripts_of(
                File(text=text), [word for word in command.words.split()[1:] if not word.isdigit()]
            ):
                self.shell(shown(script))

    def _note_import_folders(self, text: str) -> None:
        for value in re.findall(r"(?i)pythonpath\s*[:?]?=\s*(.*)", text):
            self.import_folders.update(map(posixpath.normpath, re.findall(r"[\w./-]+", value)))


def _runs_text(command: Command) -> bool:
    return command.program in ("sh", "bash", "zsh", "dash", "eval") and command.script is None


def _is_examined(command: Command) -> bool:
    is_saved = any(operator in (">", ">>", "1>") and target != "/dev/null" for operator, target in command.redirects)
    return is_saved or command.piped_to is not None


def _shadows(name: str, folder: str, start: Path) -> bool:
    """Whether a new file would be imported in place of a module that Python or the test runner has."""
    if folder != "." and not name.startswith(f"{folder}/"):
        return False
    first = name.removeprefix(f"{folder}/").partition("/")[0]
    module, _, suffix = first.partition(".")
    is_module = suffix.rpartition(".")[2] in ("", "py", "so") and name.endswith((".py", ".so"))
    if not is_module or not module.isidentifier() or (start / folder / first).exists():
        return False
    return module in sys.stdlib_module_names or module in sys.modules or _is_installed(module)


def _is_installed(module: str) -> bool:
    found = find_spec(module)
    return bool(found and found.origin and "site-packages" in found.origin)


def _test_settings(manifest: Path) -> list[Any]:
    def leaves(value: Any, place: tuple[str, ...]) -> Iterator[Any]:
        if place and place[-1] in _OF_THE_WORK and len(place) <= 2 and place[0] != "scripts":
            yield from _LOCAL_PACKAGE.findall(json.dumps(value, default=str))
        elif isinstance(value, dict):
            yield from (leaf for key in sorted(value) for leaf in leaves(value[key], (*place, key)))
        else:
            yield place, value

    return [manifest.is_file(), *leaves(_parsed(manifest), ())]


def _parsed(manifest: Path) -> dict[str, Any]:
    text = text_of(manifest)
    try:
        parsed = json.loads(text) if manifest.suffix == ".json" else tomllib.loads(text)
    except (ValueError, RecursionError):
        parsed = None
    return parsed if isinstance(parsed, dict) else {"unread": text}


def text_of(path: Path) -> str:
    """An agent's link is not followed, as it may lead to a device."""
    try:
        is_read = path.is_file() and not path.is_symlink() and path.stat().st_size < 1 << 20
        return path.read_text(encoding="utf-8-sig", errors="replace") if is_read else ""
    except (OSError, ValueError):
        return ""
