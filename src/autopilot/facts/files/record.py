"""What a run knows of each file, as its reads and changes go by. Paths here are resolved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from autopilot.facts.texts import UNTOLD, Replacement

MAX_TEXT = 1 << 22
_EXCERPTS_KEPT = 8
_NAMESAKES_TRIED = 50
_EDITS_KEPT = 1_000


class Change(NamedTuple):
    """A file's text, or a part of it, before and after. A side that the trace does not show is None."""

    before: str | None
    after: str | None


@dataclass(slots=True)
class File:
    is_own: bool = False  # the run wrote it whole, and nothing showed that it was there before
    text: str | None = None
    is_stale: bool = False  # some program may have changed it since
    is_foreign: bool = False  # a program's output or a download filled it
    is_gone: bool = False
    excerpts: list[str] = field(default_factory=list)  # what the run saw of it, where the whole is unknown
    typed: list[str] = field(default_factory=list)  # what the run put in
    may_hold: list[str] = field(default_factory=list)  # what it has instead, if a script went another way

    @property
    def whole(self) -> str | None:
        return None if self.is_stale else self.text

    def put_in(self) -> list[str]:
        """What the run typed, as whole lines where those are known, and less what it has since taken out."""
        if (text := self.whole) is None:
            return self.typed[-_EDITS_KEPT:]
        places = [
            (at, at + len(part)) for part in self.typed[-_EDITS_KEPT:] if (at := text.find(part.strip("\n"))) >= 0
        ]
        return [text[text.rfind("\n", 0, start) + 1 : (text + "\n\n").find("\n", end - 1)] for start, end in places]


class Record:
    def __init__(self) -> None:
        self.files: dict[str, File] = {}
        self.by_name: dict[str, list[str]] = {}
        self.listed: dict[str, set[str]] = {}  # the names that `ls` showed in a folder
        self.folders: set[str | None] = set()  # those that the run made
        self.fresh: list[str] = []  # the paths whose text may not be stale

    def find(self, path: str) -> File | None:
        """A log need not say which folder a relative path is in, so it names the one file that ends the same."""
        if file := self.files.get(path):
            return file
        namesakes = self.by_name.get(path.rpartition("/")[2], ())[:_NAMESAKES_TRIED]
        alike = [other for other in namesakes if _ends_in(other, path) or _ends_in(path, other)]
        return self.files[alike[0]] if len(alike) == 1 else None

    def script(self, path: str) -> File | None:
        """A file that is run. A shell may keep its folder from call to call, so a namesake of its own will do."""
        namesakes = map(self.files.__getitem__, self.by_name.get(path.rpartition("/")[2], ())[-_NAMESAKES_TRIED:])
        file = self.find(path)
        if file and (file.typed or file.may_hold or file.is_foreign or file.text is not None):
            return file
        return next((other for other in namesakes if other.typed and other.is_own), file)

    def met(self, path: str, *, is_own: bool = False) -> File:
        if file := self.find(path):
            return file
        folder, _, name = path.rpartition("/")
        self.by_name.setdefault(name, []).append(path)
        file = self.files[path] = File(is_own and name not in self.listed.get(folder or ".", ()))
        return file

    def matches(self, glob: str) -> list[str]:
        depth = glob.count("/")
        ends = (("/".join(path.split("/")[-depth - 1 :]) if path[0] == "/" else path, path) for path in self.files)
        return [path for end, path in ends if end.count("/") == depth and fnmatchcase(end, glob)]

    def owns_all(self, glob: str) -> bool:
        """Whether a listing of its folder shows that a glob names only the run's own files."""
        folder, _, pattern = glob.rpartition("/")
        names, found = self.listed.get(folder or "."), self.matches(glob)
        if names is None or not found or not all(self.files[path].is_own for path in found):
            return False
        own = {path.rpartition("/")[2] for path in found}
        return not any(fnmatchcase(name, pattern) for name in names - own)

    def saw(self, path: str, text: str, *, is_whole: bool) -> None:
        file = self.met(path)
        if is_whole:
            self._keep(path, file, text)
            file.typed += [text] * file.is_foreign
            file.is_foreign, file.may_hold = False, []
        elif file.whole is None:
            file.excerpts = [text, *file.excerpts[:_EXCERPTS_KEPT]]

    def write(self, path: str, text: str | None, *, is_foreign: bool = False) -> list[Change]:
        file = self.met(path, is_own=True)
        before = None if file.is_gone else file.whole
        self._keep(path, file, text)
        file.is_foreign, file.typed = is_foreign, [text] if text else []
        return [Change(None if text is None else before, text)]

    def append(self, path: str, text: str | None) -> list[Change]:
        file = self.met(path)
        before = "" if file.is_gone else file.whole
        file.typed.append(text or "")
        if text is None or before is None:
            file.is_foreign, file.is_stale = file.is_foreign or text is None, True
            file.text = file.text + text if file.text and text and len(file.text) < MAX_TEXT else file.text
            return [Change(None, text)]
        self._keep(path, file, before + text)
        tail = before[before.find("\n", len(before) - 2_000) + 1 :] if len(before) > 2_000 else before
        return [Change(tail, tail + text)]

    def replace(self, path: str, replacements: Sequence[Replacement]) -> list[Change]:
        def replaced(text: str, is_whole: bool) -> str | None:
            for old, new, is_everywhere in replacements:
                if not old or old not in text or (is_everywhere and text.count(old) * len(new) > MAX_TEXT):
                    return None
                text = text.replace(old, new, -1 if is_everywhere else 1)
            return text

        return self.transform(path, replaced, replacements, is_exact=True)

    def transform(
        self, path: str, edit: Callable[[str, bool], str | None], as_typed: Sequence[Replacement], *, is_exact: bool
    ) -> list[Change]:
        """`edit` changes a whole text or an excerpt, and gives None if it cannot. `as_typed` then stands for it.

        Unless that is exact, the run has lost sight of a file of its own.
        """
        file = self.met(path)
        if (before := file.text) is not None and (after := edit(before, True)) is not None:
            was_stale = file.is_stale
            if after != before or not was_stale:
                self._keep(path, file, after)
                file.typed += [each.new for each in as_typed]
                file.is_stale = was_stale
                return [Change(before, after)]
        file.typed += [each.new for each in as_typed]
        file.is_stale, file.is_foreign = True, file.is_foreign or (file.is_own and not is_exact)
        for before in file.excerpts:
            if (after := edit(before, False)) not in (None, before) and after:
                file.excerpts = [after, *(text for text in file.excerpts if edit(text, False) in (None, text))]
                return [Change(before, after)]
        return [Change(None if old == UNTOLD else old, new) for old, new, _ in as_typed] or [Change(None, None)]

    def delete(self, path: str) -> list[Change]:
        file = self.met(path)
        before = None if file.is_gone else file.whole
        file.text, file.is_gone, file.is_foreign, file.typed, file.excerpts = None, True, False, [], []
        return [Change(before, None)]

    def restore(self, path: str) -> list[Change]:
        """Version control puts back what the run was given."""
        file = self.met(path)
        file.text, file.is_gone, file.is_foreign, file.typed, file.excerpts = None, False, False, [], []
        return [Change(None, None)]

    def copy(self, source: File | None, path: str) -> list[Change]:
        changes = self.write(path, source.whole if source else None)
        file = self.met(path)
        copied = replace(source) if source else File()
        file.text, file.is_stale, file.is_foreign, file.typed = (
            copied.text,
            copied.is_stale,
            copied.is_foreign,
            [*copied.typed],
        )
        return changes

    def doubt(self, place: str | None) -> None:
        """Some program may have changed the files in a place, or with None, any file."""
        if place is not None and (file := self.find(place)):
            file.is_stale, file.excerpts = True, []
            return
        below, fresh = "" if place in (None, ".") else f"{place}/", []
        for path in self.fresh:
            if path.startswith(below) or (place and "*" in place and fnmatchcase(path, place)):
                self.met(path).is_stale = True
            else:
                fresh.append(path)
        self.fresh = fresh

    def _keep(self, path: str, file: File, text: str | None) -> None:
        if file.whole is None and text is not None:
            self.fresh.append(path)
        file.text = text if text is None or len(text) <= MAX_TEXT else None
        file.is_stale = file.is_gone = False
        file.excerpts = []


def _ends_in(whole: str, part: str) -> bool:
    return whole.startswith("/") and not part.startswith("/") and whole.endswith(f"/{part}")
