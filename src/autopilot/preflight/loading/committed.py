"""Finds a suite's place in its git repository, and the commit that a change is judged against."""

import os
from pathlib import Path

from autopilot.errors import InputError
from autopilot.git import git


class Committed:
    """`option` is how the user named the ref, for messages."""

    def __init__(self, root: Path, ref: str, option: str) -> None:
        self.root, self.ref, self.given = Path(os.path.normpath(root.absolute())), ref, f"{option} {ref}"
        # The branch may have removed the suite's folder, or made it a link to a laxer suite.
        self.top = next(folder for folder in (self.root, *self.root.parents) if folder.is_dir())
        self.top = Path(os.fsdecode(self.git("rev-parse", "--show-toplevel").rstrip(b"\n"))).resolve()
        self.root = self.root if self.root.is_relative_to(self.top) else self.root.resolve()
        self.prefix = self.root.relative_to(self.top)
        self.commit = self.git("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").decode().strip()

    def git(self, *arguments: str) -> bytes:
        try:
            return git(self.top, "--literal-pathspecs", *arguments)
        except InputError as error:
            cause = f"{error}{'it shares no history with HEAD' * str(error).endswith(': ')}"
            raise InputError(f"{self.given}: {cause}. Is that ref fetched, in full?") from None

    def listed(self, *arguments: str) -> list[str]:
        return [os.fsdecode(entry) for entry in self.git(*arguments).split(b"\0") if entry]

    def suite_entries(self) -> list[str]:
        """The suite's files at the ref, as `git ls-tree` lists them."""
        if entries := self.listed("ls-tree", "-r", "-z", self.commit, "--", str(self.prefix)):
            return entries
        raise InputError(f"{self.given}: it has no suite at {self.prefix}. Merge the suite first")

    def changed(self, since: str, within: Path) -> list[str]:
        """The files that differ from a commit's, committed or not, deleted ones included."""
        names = self.listed("diff", "--name-only", "--no-renames", "-z", since, "--", str(within))
        return sorted({*names, *self.listed("ls-files", "--others", "--exclude-standard", "-z", "--", str(within))})
