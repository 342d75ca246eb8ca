"""A copy of the repository as it is at a ref, from which a change takes its gate and its baseline."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from autopilot.errors import InputError
from autopilot.git import export, git, outside_any_hook
from autopilot.preflight.loading.committed import Committed
from autopilot.preflight.loading.suite import Runner
from autopilot.sandbox.processes import scratch
from autopilot.trials.instructions import agent_files
from autopilot.trials.workspace import fingerprint


@dataclass(frozen=True)
class Checkout:
    source: Committed
    folder: Path

    @property
    def suite(self) -> Path:
        return self.folder / self.source.prefix

    @property
    def name(self) -> str:
        ref, commit = self.source.ref, self.source.commit
        return ref[:12] if commit.startswith(ref) else f"{ref} ({commit[:7]})"

    def changes(self, runner: Runner, secrets: Collection[Path]) -> dict[str, str]:
        """How each of the agent's files differs now from the ref's."""
        before, now = (
            {name: fingerprint((top / name).resolve()) for name in agent_files(top, runner, secrets).names}
            for top in (self.folder, self.source.top)
        )
        return {
            name: "deleted" if name not in now else "changed" if name in before else "new"
            for name in sorted(before | now)
            if before.get(name) != now.get(name)
        }


@contextmanager
def checked_out(root: Path, ref: str) -> Iterator[Checkout]:
    if not ref.strip():
        raise InputError("--baseline needs a git ref, such as origin/main")
    source = Committed(root, ref, "--baseline")
    entries = source.suite_entries()
    with scratch("autopilot-baseline-") as made:
        folder = made.path
        _copy(source, folder)
        for name in (entry.split("\t", 1)[1] for entry in entries):
            if not Path(os.path.realpath(folder / name)).is_relative_to(folder):  # perhaps into the branch's files
                raise InputError(f"{source.given}: {name} is a link that leaves the repository; expected a file")
        try:
            yield Checkout(source, folder)
        except InputError as error:
            raise InputError(str(error).replace(f"{folder}/", f"{ref}:").replace(str(folder), ref)) from None


def _copy(source: Committed, folder: Path) -> None:
    """It borrows the objects. Its HEAD and current branch are at the ref, so no workspace is the branch's by name."""
    for arguments in (
        ("clone", "--quiet", "--mirror", "--shared", "--template=", "--", str(source.top), ".git"),
        ("config", "core.bare", "false"),
        ("update-ref", "HEAD", source.commit),
    ):
        git(folder, *arguments, environment=outside_any_hook())
    export(folder, source.commit, folder, folder / ".git" / "index")
