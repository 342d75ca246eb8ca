"""A trial's files: the copy that the agent is given, what it changed there, and the files that only `verify` sees."""

import glob
import hashlib
import os
import shutil
import stat
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autopilot.errors import InputError
from autopilot.preflight.case import Case
from autopilot.preflight.suite import Suite
from autopilot.text import one_line

# What running the tests leaves behind, in any project.
_CACHES = {".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}
# The copy's repository owes nothing to the user's settings or hooks, nor to the repository that Autopilot runs in.
_OWN_GIT = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
_SETTINGS = "[user]\nname = Autopilot\nemail = autopilot@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"


@dataclass(frozen=True)
class Template:
    """What each trial of a case starts from."""

    folder: Path
    files: dict[str, str]
    hidden: Path | None


def git(folder: Path, *arguments: str, environment: Mapping[str, str] | None = None) -> bytes:
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, env=environment, check=False)
    if done.returncode:
        raise InputError(f"git {arguments[0]}: {one_line(done.stderr.decode(errors='replace'), 300)}")
    return done.stdout


def top_of(suite: Suite) -> Path:
    """The top of the suite's repository. Outside one, it is the folder that holds the suite."""
    root = suite.root.resolve()
    return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root.parent)


def prepare(
    suite: Suite, case: Case, folder: Path, repository: Path, agent_files: Path, patterns: Sequence[str]
) -> Template:
    """Make a case's template in a new folder, as a repository of one commit."""
    hidden = suite.root / case.hidden if case.hidden else None
    if hidden and not hidden.is_dir():
        raise InputError(f"{case.source}: hidden: {hidden} is not a folder")
    secrets = [each.hidden for each in suite.cases.values() if each.hidden]
    folder.mkdir()
    source = (suite.root / (case.workspace or "")).resolve()
    if case.workspace and source.is_dir():
        left_out = {(suite.root / name).resolve() for name in (".", *secrets)} | {folder.parent}

        def ignored(parent: str, names: list[str]) -> list[str]:
            return [name for name in names if name in _CACHES or Path(parent, name) in left_out]

        shutil.copytree(source, folder, symlinks=True, ignore=ignored, dirs_exist_ok=True)
    elif case.workspace:
        _check_out(case, repository, folder)
        for cases in list(folder.rglob("cases")):  # the suite may be in the commit
            for secret in (cases.parent / name for name in secrets):
                if secret.resolve().is_relative_to(folder):
                    _remove(secret)
    if source == repository.resolve() or not source.is_dir():
        for name in matching(folder, patterns):  # an agent's file that has since been deleted
            _remove(folder / name)
    for name in matching(agent_files, patterns):
        _put(agent_files / name, folder, name)
    files = snapshot(folder)
    git(folder, "init", "--quiet", "--template=", "--initial-branch=main", environment=_OWN_GIT)
    with (folder / ".git" / "config").open("a") as config:
        config.write(_SETTINGS)
    git(folder, "add", "--all", environment=_OWN_GIT)
    git(folder, "commit", "--quiet", "--allow-empty", "--message=Start", environment=_OWN_GIT)
    return Template(folder, files, hidden)


def _check_out(case: Case, repository: Path, folder: Path) -> None:
    try:
        tree = git(repository, "rev-parse", "--verify", "--end-of-options", f"{case.workspace}^{{tree}}")
    except InputError:
        problem = f"{case.workspace} is neither a folder in the suite nor a git ref of {repository}"
        raise InputError(f"{case.source}: workspace: {problem}") from None
    # `git archive` would leave out what is marked export-ignore, which is often the tests.
    environment = os.environ | {"GIT_INDEX_FILE": f"{folder}.index"}
    git(repository, "read-tree", tree.decode().strip(), environment=environment)
    git(repository, "checkout-index", "--all", f"--prefix={folder}/", environment=environment)


def matching(top: Path, patterns: Sequence[str]) -> list[str]:
    """The files that globs name, with those in the folders that they name."""
    found = {
        name
        for pattern in patterns
        for name in glob.glob(pattern, root_dir=top, recursive=True, include_hidden=True)  # noqa: PTH207
    }
    inside = {str(Path(name, inner)) for name in found for inner in _names(top / name)}
    return sorted(name for name in found | inside if (top / name).is_file())


def _names(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in _CACHES]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (os.path.relpath(Path(parent, name), folder) for name in names + links)


def snapshot(folder: Path) -> dict[str, str]:
    return {name: fingerprint(folder / name) for name in sorted(_names(folder))}


def fingerprint(path: Path) -> str:
    try:
        mode = path.lstat().st_mode
        if not stat.S_ISREG(mode):
            return f"link to {path.readlink()}" if stat.S_ISLNK(mode) else "special"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() + "x" * bool(mode & stat.S_IXUSR)
    except OSError:
        return "unreadable"


def changes(template: Template, workspace: Path) -> dict[str, str]:
    """Each changed path's action. A new file is left out if the .gitignore that the agent was given ignores it."""
    now = set(_names(workspace))
    found = {
        name: "modify" if name in now else "delete"
        for name, before in template.files.items()
        if name not in now or fingerprint(workspace / name) != before
    }
    new = now - template.files.keys()
    if new and any(Path(name).name == ".gitignore" for name in template.files):
        ask = ["git", "-C", str(template.folder), "check-ignore", "--stdin", "-z"]
        names = b"\0".join(os.fsencode(f"./{name}") for name in new)
        ignored = subprocess.run(ask, input=names, capture_output=True, env=_OWN_GIT, check=False).stdout
        new -= {os.fsdecode(name).removeprefix("./") for name in ignored.split(b"\0")}
    return dict(sorted((found | dict.fromkeys(new, "write")).items()))


def reveal(hidden: Path, workspace: Path) -> None:
    for name in matching(hidden, ["."]):
        _put(hidden / name, workspace, name)


def _put(source: Path, top: Path, name: str) -> None:
    """Copy a file in place of whatever is there, and never through a link, which may lead out of the workspace."""
    for parent in (top / each for each in reversed(Path(name).parents)):
        if parent.is_symlink() or not parent.is_dir():
            _remove(parent)
            parent.mkdir()
    _remove(top / name)
    shutil.copy(source, top / name)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
