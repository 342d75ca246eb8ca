"""Decides what a suite's program may read and write.

A sandbox can only allow. So a folder that holds something withheld is replaced by its other entries.
"""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autopilot.errors import InputError
from autopilot.preflight.loading.suite import Program, Suite
from autopilot.sandbox.installs import Installs, entries, is_program
from autopilot.sandbox.processes import SCRATCH_PREFIX, Access, filled, why_unconfinable

_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/etc/resolv.conf", "/opt", "/proc"),
    *("/sys", "/nix", "/gnu", "/snap", "/run/current-system", "/var/lib/dpkg", "/var/cache/fontconfig"),
    *("/System/Library", "/System/Cryptexes", "/Library", "/Applications", "/private/var/db", "/private/var/select"),
)
# Python's multiprocessing, browsers and databases do not run without shared memory.
_DEVICES = [f"/dev/{name}" for name in ["null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts", "shm"]]
_BETWEEN_PATHS = re.compile(r"""[\s=:,;'"|&()<>]+""")


@dataclass(frozen=True)
class Withheld:
    secret: frozenset[Path]  # nothing in these is ever allowed
    private: frozenset[Path]  # left out of a folder that holds them, but a program may name them

    @classmethod
    def of(cls, suite: Suite, others: Iterable[Path | None] = ()) -> "Withheld":
        root = suite.root.resolve()
        secret = {*suite.secrets(), suite.top / ".git", *(path.resolve() for path in others if path)}
        workspaces = [(root / case.workspace).resolve() for case in suite.cases.values() if case.workspace]
        private = {Path.home().resolve(), _temporary(), suite.top, root / "runs", root / "workspaces"}
        private |= {*root.glob("[Ss]uite.*"), root / "case.schema.json", *(w for w in workspaces if root in w.parents)}
        return cls(frozenset(secret), frozenset(private))

    def is_secret(self, path: Path) -> bool:
        is_scratch = any(each.parent == _temporary() and each.name.startswith(SCRATCH_PREFIX) for each in _up(path))
        return is_scratch or not self.secret.isdisjoint(_up(path))

    def holds_any(self, folder: Path) -> bool:
        return folder == _temporary() or any(folder in path.parents for path in self.secret | self.private)

    def is_personal(self, folder: Path) -> bool:
        return folder in self.private or self.holds_any(folder)


@dataclass(frozen=True)
class Reach:
    access: Access | None  # None if it runs unconfined
    own: tuple[Path, ...]  # the files and folders that make the program what it is

    def with_writable(self, *paths: Path) -> Access | None:
        return self.access and replace(self.access, write=(*self.access.write, *paths))


def require_sandbox(program: Program, place: str) -> None:
    if program.sandbox and (cause := why_unconfinable()):
        raise InputError(
            f"This machine cannot confine a process, so nothing was started ({cause}). Use macOS, or Linux 5.13 or "
            f"later with Landlock switched on. If the program runs in a container, set `sandbox: false` in {place}"
        )


def check_grants(program: Program, suite: Suite) -> None:
    """Raises InputError for an entry of `read` or `write` that cannot be granted."""
    _grants(program, suite, Withheld.of(suite))


def fixed_values(suite: Suite) -> dict[str, str]:
    return {"suite": str(suite.root.resolve()), "python": sys.executable}


def named_in(words: Iterable[str], suite: Suite) -> list[Path]:
    """The paths that words hold, as in `--prompt={suite}/a.txt`, `A:B` or the script of `sh -c`."""
    parts = (part for word in words for part in (word, word.partition("=")[2], *_BETWEEN_PATHS.split(word)))
    paths = {filled(part, fixed_values(suite)) for part in parts}
    return [Path(path) for path in sorted(paths) if path.startswith("/") and os.path.exists(path)]  # noqa: PTH110


def reach_of(program: Program, words: Sequence[str], suite: Suite, withheld: Withheld, *, confined: bool) -> Reach:
    """`words` are a command, and then the values of its variables."""
    root, installs = suite.root.resolve(), Installs(withheld.is_personal, withheld.private)
    named = named_in([*words, shutil.which(words[0]) or ""], suite)
    for path in named:
        installs.add_program(path)
    # Only `read` opens the home or the temporary folder.
    wide = {*_up(Path.home().resolve()), *_up(_temporary())}
    given = {path for path in map(Path.resolve, named) if path not in wide and not _is_system(path)}
    # The repository is named to import from it, and it holds much else.
    importing = {path for path in given if path.is_dir() and (path / ".git") in withheld.secret} - {root}
    given = given - importing | installs.scripts
    given.update(module for folder in importing | installs.sources for module in installs.modules(folder))
    if any(root in _up(path) for path in given) and root not in wide:
        given.add(root)
    installs.add_path()
    installs.paths.update(module for folder in installs.sources for module in installs.modules(folder))

    asked, write = _grants(program, suite, withheld)
    listed = set(installs.searched)
    own, more = (_allowed(paths, withheld, listed) for paths in (given, asked))
    read = (
        _allowed([*map(Path, _SYSTEM)], withheld, set())
        | _allowed(installs.paths | installs.scripts, withheld, listed)
        | own
        | more
    )
    devices = [path for path in map(Path, _DEVICES) if not withheld.is_personal(path)]
    access = Access(tuple(read), (*devices, *write), tuple(listed))
    # A folder outside the repository may be a data set or a model's weights, which is too large to compare.
    own = {path for path in own | more if path.is_file() or suite.top in _up(path) or is_program(path / "__init__.py")}
    return Reach(access if confined else None, tuple(sorted(path for path in own if {*write}.isdisjoint(_up(path)))))


def _allowed(paths: Iterable[Path], withheld: Withheld, listed: set[Path]) -> set[Path]:
    """Paths with their links followed, less what is withheld. The folders that were taken apart go in `listed`."""
    found = set()
    for path in map(Path.resolve, paths):
        if withheld.is_secret(path):
            continue
        if not withheld.holds_any(path):
            found.add(path)
        else:
            listed.add(path)
            inside = (each for each in entries(path) if path in each.resolve().parents)  # a link must not lead out
            found |= _allowed((each for each in inside if each.resolve() not in withheld.private), withheld, listed)
    return found


def _grants(program: Program, suite: Suite, withheld: Withheld) -> tuple[list[Path], list[Path]]:
    write = [_writable(entry, suite, withheld) for entry in program.write]
    return [_readable(entry, suite, withheld) for entry in program.read], write


def _entry(entry: str, suite: Suite) -> Path:
    return (suite.top / Path(filled(entry, fixed_values(suite))).expanduser()).resolve()


def _readable(entry: str, suite: Suite, withheld: Withheld) -> Path:
    path = _entry(entry, suite)
    if withheld.is_secret(path):
        raise InputError(f"read: {entry} is among the cases, the hidden files, the history or the plane. Remove it")
    if not path.exists():
        raise InputError(f"read: there is no {path}. A path starts from the top of the repository")
    return path


def _writable(entry: str, suite: Suite, withheld: Withheld) -> Path:
    path = _entry(entry, suite)
    if withheld.is_secret(path) or any(path in _up(each) for each in (*withheld.secret, _temporary())):
        raise InputError(
            f"write: {entry} would open the cases, the hidden files, the history, the plane or other runs. "
            "List a folder of the program's own"
        )
    if not path.exists():
        path.mkdir(parents=True)
    return path


def _is_system(path: Path) -> bool:
    return str(path) in (*_SYSTEM, "/dev", "/usr/bin", "/usr/sbin") or path.is_char_device() or path.is_block_device()


def _temporary() -> Path:
    return Path(tempfile.gettempdir()).resolve()


def _up(path: Path) -> Iterator[Path]:
    yield path
    yield from path.parents
