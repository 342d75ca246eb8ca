"""Proves a trial's work, by experiments on fresh copies of the workspace.

It passes if `verify` exits 0 with no failing test in its output; reports as many passing tests as the untouched
workspace did, and one more if any failed there; and also passes with all that judges the work as it was at the start.
"""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from autopilot.preflight.checking.paths import is_allowed
from autopilot.preflight.checking.wording import some
from autopilot.text import counted
from autopilot.trials.execute import Bench, Place
from autopilot.trials.inline_tests import with_tests_of
from autopilot.trials.judges import judges, text_of
from autopilot.trials.summaries import Summary, summary_of
from autopilot.trials.workspace import disposable, matching, put, remove

_SUMMARY_BYTES = 8 << 20
_LONG_AGO = 10**9
# What an agent's commits consist of. Its settings and hooks would run its code.
_HISTORY = [f".git/{part}" for part in ("HEAD", "index", "packed-refs", "refs", "logs", "objects")]


@contextmanager
def fresh_copy(bench: Bench) -> Iterator[Place]:
    with TemporaryDirectory(dir=bench.scratch.path, ignore_cleanup_errors=True) as name:
        place = Place(bench, Path(name))
        shutil.copytree(bench.template.folder, place.workspace, symlinks=True)
        place.home.mkdir()
        yield place


class Verifier:
    """Of one case."""

    def __init__(self, bench: Bench) -> None:
        self._bench, self._case = bench, bench.case
        self._lock = Lock()
        self._untouched: tuple[str | None, Summary] | None = None

    def failure(self, workspace: Path, changed: Mapping[str, str]) -> str | None:
        """Why the changes that an agent made in a workspace do not pass, if they do not."""
        template = self._bench.template
        left_behind = disposable(template, workspace, changed) | {name for name in changed if name.endswith(".pyc")}
        work = {name: action for name, action in changed.items() if name not in left_behind}
        # A deleted file is deleted in the copy too, even if it is ignored.
        work |= {name: action for name, action in changed.items() if action == "delete"}
        if ".git" in self._case.may_change and not any((workspace / each).is_symlink() for each in (".git", *_HISTORY)):
            work |= dict.fromkeys(matching(workspace, _HISTORY), "modify")
        if failure := self._fails(workspace, work):
            return failure
        replaced = set(matching(template.hidden, ["."]) if template.hidden else ())
        fixed = {name for name in work.keys() - replaced if not is_allowed(name, self._case.may_change)}
        judging = set(judges(fixed, template.folder, workspace, self._case.verify or ()))
        mixed = {
            name: text
            for name in fixed - judging
            if work[name] == "modify" and (suffix := Path(name).suffix) in (".py", ".rs")
            if (text := with_tests_of(text_of(template.folder / name), text_of(workspace / name), suffix))
        }
        rest = {name: work[name] for name in work.keys() - judging}
        if (judging or mixed) and (failure := self._fails(workspace, rest, mixed)):
            names = [*sorted(judging), *(f"the tests in {name}" for name in sorted(mixed))]
            return (
                f"it passes only with the agent's changes to {some(names)}, which judge the work. "
                f"If the task is to change them, list them in mayChange. Without them {failure}"
            )
        return None

    def _fails(self, workspace: Path, work: Mapping[str, str], texts: Mapping[str, str] = {}) -> str | None:
        """`texts` take the place of the agent's files of those names."""
        failure, now = self._run(workspace, work, texts)
        if failure:
            return failure
        with self._lock:
            self._untouched = self._untouched or self._run(workspace, {}, {})
        failed_before, before = self._untouched
        if now.failed > (0 if failed_before else before.failed):
            return f"it exited with code 0, but its summary has {counted(now.failed, 'failing test')}"
        # Each test that passed must still pass, and so must one that failed. Where more are skipped, all must.
        needed = before.passed + (before.failed if now.skipped > before.skipped else min(before.failed, 1))
        needed = min(needed, 1) if self._case.may_change else needed if failed_before else before.passed
        passed = now.passed - max(0, now.whole_files - before.whole_files)
        if passed < needed:
            return (
                f"it exited with code 0, but reported {counted(max(passed, 0), 'passing test')}; expected at least "
                f"{needed}, as the untouched workspace has {before.passed} passing and {before.failed} failing"
            )
        return None

    def _run(self, workspace: Path, work: Mapping[str, str], texts: Mapping[str, str]) -> tuple[str | None, Summary]:
        """It gets none of the runner's variables, and a home where the agent has left no settings."""
        bench = self._bench
        with fresh_copy(bench) as place:
            try:
                _apply(workspace, work, place.workspace)
                for name, text in texts.items():
                    remove(place.workspace / name)  # which may be a link
                    (place.workspace / name).write_text(text, encoding="utf-8")
                for name in matching(bench.template.hidden, ["."]) if bench.template.hidden else ():
                    put(Path(bench.template.hidden or "", name), place.workspace, name)
            except OSError as error:
                return f"the files could not be put in a fresh copy: {error.strerror or error}", Summary()
            if failure := place.set_up():
                return failure, Summary()
            ending = place.run(self._case.verify or (), bench.verify)
            return ending and f"it {ending}", summary_of("\n".join(place.tails(_SUMMARY_BYTES)))


def _apply(source: Path, work: Mapping[str, str], copy: Path) -> None:
    for name in [name for name in work if work[name] == "delete"]:
        remove(copy / name)
        for folder in Path(name).parents[:-1]:
            if not os.path.lexists(source / folder) and not any((copy / folder).iterdir()):
                (copy / folder).rmdir()
    for name in sorted(name for name in work if work[name] != "delete"):
        if (source / name).is_symlink() or (source / name).is_file():
            put(source / name, copy, name, as_link=True)
            if work[name] == "write":  # so that make builds again whatever the agent has built
                os.utime(copy / name, (_LONG_AGO, _LONG_AGO), follow_symlinks=False)
