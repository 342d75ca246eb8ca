"""A trial's files: the copy that the agent is given, and what it changed there."""

import glob
import hashlib
import os
import shutil
import stat
import subprocess
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from autopilot.errors import InputError
from autopilot.git import export, git
from autopilot.preflight.loading.case import Case
from autopilot.preflight.loading.suite import Suite
from autopilot.sandbox.watch import files_in

# What running the tests leaves behind, in any project.
_CACHES = {".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}
_CACHE_MARKS = ("CACHEDIR.TAG", "pyvenv.cfg")
# The copy's repository owes nothing to the user's settings or hooks, nor to the repository that Autopilot runs in.
_OWN_GIT = {"PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
_SETTINGS = "[user]\nname = Autopilot\nemail = autopilot@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"


@dataclass(frozen=True)
class AgentFiles:
    """The files that make an agent what it is, named from `top`."""

    top: Path
    patterns: Sequence[str]
    names: Sequence[str]
    imported_code: Collection[str]  # a workspace keeps its own file of such a name, which may be the task


@dataclass(frozen=True)
class Template:
    """What each trial of a case starts from."""

    folder: Path
    files: dict[str, str]
    hidden: Path | None


def prepare(
    suite: Suite, case: Case, folder: Path, repository: Path, given: AgentFiles, secrets: Collection[Path]
) -> Template:
    """Make a case's template in a new folder, as a repository of one commit."""
    hidden = (suite.root / case.hidden).resolve() if case.hidden else None
    if hidden and not hidden.is_dir():
        raise InputError(f"{case.source}: hidden: {hidden} is not a folder")
    folder.mkdir()
    source = (suite.root / (case.workspace or "")).resolve()
    is_from_git = bool(case.workspace) and not source.is_dir()
    if is_from_git:
        _check_out(case, repository, folder)
        _remove_suites(folder, suite)
    elif case.workspace:
        left_out = {suite.root.resolve(), (suite.root / "runs").resolve(), folder.parent, *secrets}

        def ignored(parent: str, names: list[str]) -> list[str]:
            return [name for name in names if name in _CACHES or Path(parent, name) in left_out]

        shutil.copytree(source, folder, symlinks=True, ignore=ignored, dirs_exist_ok=True)
    if is_from_git or source == repository.resolve():
        for name in matching(folder, given.patterns):  # an agent's file that has since been deleted
            remove(folder / name)
    for name in given.names:
        if name not in given.imported_code or not (folder / name).exists():
            put(given.top / name, folder, name)
    files = snapshot(folder)
    git(folder, "init", "--quiet", "--template=", "--initial-branch=main", environment=_OWN_GIT)
    with (folder / ".git" / "config").open("a") as config:
        config.write(_SETTINGS)
    git(folder, "add", "--all", *["--force"] * is_from_git, environment=_OWN_GIT)
    git(folder, "commit", "--quiet", "--allow-empty", "--message=Start", environment=_OWN_GIT)
    return Template(folder, files, hidden)


def _remove_suites(folder: Path, suite: Suite) -> None:
    """The suite may be in the commit, and may have been moved since."""
    for cases in list(folder.rglob("cases")):
        is_suite = cases.parent.name == suite.root.resolve().name or (cases.parent / "case.schema.json").exists()
        is_suite = is_suite or (cases.parent == folder and suite.root.resolve() == suite.top)
        names = {*suite.secret_names(), "runs"} if is_suite else suite.secret_names() - {"cases", "hidden"}
        for secret in (cases.parent / name for name in names):
            if folder in secret.resolve().parents:
                remove(secret)


def _check_out(case: Case, repository: Path, folder: Path) -> None:
    try:
        tree = git(repository, "rev-parse", "--verify", "--end-of-options", f"{case.workspace}^{{tree}}")
    except InputError:
        problem = f"{case.workspace} is neither a folder in the suite nor a git ref of {repository}"
        raise InputError(f"{case.source}: workspace: {problem}") from None
    export(repository, tree.decode().strip(), folder)


def matching(top: Path, patterns: Sequence[str]) -> list[str]:
    """The files that globs name, with those in the folders that they name."""
    found = {
        name
        for pattern in patterns
        for name in glob.glob(pattern, root_dir=top, recursive=True, include_hidden=True)  # noqa: PTH207
    }
    inside = {str(Path(name, inner)) for name in found for inner in names_in(top / name)}
    return sorted(name for name in found | inside if (top / name).is_file())


def names_in(folder: Path) -> Iterator[str]:
    return files_in(folder, _CACHES)


def snapshot(folder: Path) -> dict[str, str]:
    return {name: fingerprint(folder / name) for name in sorted(names_in(folder))}


def fingerprint(path: Path) -> str:
    try:
        mode = path.lstat().st_mode
        if not stat.S_ISREG(mode):
            return f"link to {path.readlink()}" if stat.S_ISLNK(mode) else "special"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() + "x" * bool(mode & stat.S_IXUSR)
    except OSError:
        return "unreadable"


def changes(template: Template, workspace: Path, installed: Mapping[str, str]) -> dict[str, str]:
    """Each changed path's action. What `setup` has `installed` is left out, as are disposable new files."""
    now = set(names_in(workspace))
    found = {
        name: "modify" if name in now else "delete"
        for name, before in template.files.items()
        if (fingerprint(workspace / name) if name in now else "gone") not in (before, installed.get(name))
    }
    new = now - template.files.keys() - installed.keys()
    return dict(sorted((found | dict.fromkeys(new - disposable(template, workspace, new), "write")).items()))


def installed_in(template: Template, workspace: Path) -> dict[str, str]:
    """The files that `setup` has left, with the state of those that the template has."""
    now = dict.fromkeys(names_in(workspace), "")
    return now | {name: fingerprint(workspace / name) if name in now else "gone" for name in template.files}


def disposable(template: Template, workspace: Path, names: Collection[str]) -> set[str]:
    """Those that are in a new cache or environment, or that the .gitignore which the agent was given ignores."""

    @cache
    def is_cache(folder: Path) -> bool:
        is_marked = folder.name == "node_modules" or any(os.path.lexists(workspace / folder / m) for m in _CACHE_MARKS)
        return bool(folder.name) and (
            is_cache(folder.parent) or (is_marked and not (template.folder / folder).exists())
        )

    found = {name for name in names if is_cache(Path(name).parent)}
    if names and any(Path(name).name == ".gitignore" for name in template.files):
        ask = ["git", "-C", str(template.folder), "check-ignore", "--stdin", "-z"]
        asked = b"\0".join(os.fsencode(f"./{name}") for name in names)
        ignored = subprocess.run(ask, input=asked, capture_output=True, env=_OWN_GIT, check=False).stdout
        found |= {os.fsdecode(name).removeprefix("./") for name in ignored.split(b"\0")}
    return found


def put(source: Path, top: Path, name: str, *, as_link: bool = False) -> None:
    """Copy a file in place of whatever is there, and never through a link, which may lead out of the workspace."""
    for parent in (top / each for each in reversed(Path(name).parents)):
        if parent.is_symlink() or not parent.is_dir():
            remove(parent)
            parent.mkdir()
    remove(top / name)
    shutil.copy(source, top / name, follow_symlinks=not as_link)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
