"""Reads from git which definitions a branch changes, and the suite as it stood before."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autopilot.errors import InputError
from autopilot.gateway.check import Proposal
from autopilot.preflight.documents import is_yaml


class Baseline:
    def __init__(self, root: Path, ref: str) -> None:
        self.root, self.ref = Path(os.path.normpath(root.absolute())), ref
        # The branch may have removed the suite's folder, or made it a link to a laxer suite.
        self._folder = next(folder for folder in (self.root, *self.root.parents) if folder.is_dir())
        self._folder = Path(os.fsdecode(self._git("rev-parse", "--show-toplevel").rstrip(b"\n"))).resolve()
        self.root = self.root if self.root.is_relative_to(self._folder) else self.root.resolve()
        self._prefix = self.root.relative_to(self._folder)
        self.commit = self._git("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").decode().strip()

    def _git(self, *arguments: str) -> bytes:
        done = subprocess.run(["git", "--literal-pathspecs", *arguments], cwd=self._folder, capture_output=True)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip() or "it shares no history with HEAD"
            raise InputError(f"--changed-since {self.ref}: git {arguments[0]}: {cause}. Is that ref fetched, in full?")
        return done.stdout

    def _listed(self, *arguments: str) -> list[str]:
        return [os.fsdecode(entry) for entry in self._git(*arguments).split(b"\0") if entry]

    def proposals(self, named: Sequence[Path], suite_at_ref: Path) -> tuple[list[Proposal], list[str]]:
        """Write the ref's suite to a folder. Returns the changed and the named definitions, and notes on the rest."""
        self._write_suite(suite_at_ref)
        changed = self._changed_definitions()
        paths = [*named, *(path for path in changed if path.exists())]
        notes = [
            f"{path.relative_to(self._folder)} is deleted, and was not checked" for path in changed if not path.exists()
        ]
        notes += [] if changed else [f"No definition has changed since {self.ref}"]
        return [self._proposal(path, suite_at_ref) for path in paths], notes

    def _write_suite(self, target: Path) -> None:
        """Copy the suite as it is at the ref. A link is refused: one could lead into the branch's own files."""
        entries = self._listed("ls-tree", "-r", "-z", self.commit, "--", str(self._prefix))
        if not entries:
            raise InputError(f"--changed-since {self.ref}: it has no suite at {self._prefix}. Merge the suite first")
        for entry in entries:
            details, name = entry.split("\t", 1)
            mode, _, blob = details.split()
            path = target / Path(name).relative_to(self._prefix)
            if mode not in ("100644", "100755") or ".." in path.parts:
                raise InputError(f"--changed-since {self.ref}: {name} is a link or a submodule; expected a file")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self._git("cat-file", "blob", blob))
            path.chmod(int(mode[-3:], 8))

    def _changed_definitions(self) -> list[Path]:
        """Those that differ from where the branch left the ref, committed or not. Deleted ones are included."""
        agents = str(self._prefix / "agents")
        fork = self._git("merge-base", self.commit, "HEAD").decode().strip()
        names = self._listed("diff", "--name-only", "--no-renames", "-z", fork, "--", agents)
        names += self._listed("ls-files", "--others", "--exclude-standard", "-z", "--", agents)
        return sorted({self._folder / name for name in names if is_yaml(Path(name))})

    def _proposal(self, path: Path, suite_at_ref: Path) -> Proposal:
        """A file is checked as the agent that it held at the ref, so that a new `name` cannot shed the cases."""
        proposal, path = Proposal.read(path), path.parent.resolve() / path.name
        if path.is_relative_to(self.root):
            with suppress(InputError):  # the file is new, or the branch mends one that named no agent
                return replace(proposal, agent=Proposal.read(suite_at_ref / path.relative_to(self.root)).agent)
        return proposal
