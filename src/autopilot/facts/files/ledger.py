"""Resolves the paths that a call names, keeps the record up to date, and notes each act as a fact."""

import posixpath
import re
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import chain

from autopilot.facts.code.outline import language_of, outline, turned
from autopilot.facts.files.diffs import diff_of
from autopilot.facts.files.patches import patched
from autopilot.facts.files.record import Change, Record
from autopilot.facts.rows import Code, Command, Edit, Facts, FileAction, Fixed
from autopilot.facts.texts import ANY_FILE, HOLE, UNTOLD, Contents, Text, shown

MAX_RUN_TEXT = 1 << 27  # characters that a run's edits and scripts may make the reader go through
TOO_MUCH = "the run has more text in its edits and scripts than is read"
_CHANGES = {"write": "write", "capture": "write", "modify": "modify", "delete": "delete"}
_ABSOLUTE = re.compile(r"[/~]|[A-Za-z]:/|ssh:")
# What the shell would put in, where it matters little which value that is.
_USUAL = [
    (re.compile(rf"\A{UNTOLD}(?:\$PWD\b|\$\{{PWD\}}|\$\(pwd\)|`pwd`)"), "."),
    (re.compile(rf"\A{UNTOLD}\$(?:HOME\b|\{{HOME\}})"), "~"),
    (re.compile(rf"\A{UNTOLD}\$(?:TMPDIR\b|\{{TMPDIR(?::-/tmp)?\}})"), "/tmp"),
    (re.compile(rf"\A{UNTOLD}\$\(mktemp(?: -d)?\)"), "/tmp/mktemp"),
    (re.compile(rf"{UNTOLD}\$(?:\(date(?: [^()/]*)?\)|\$|RANDOM\b|\{{RANDOM\}})"), "*"),
]

Lines = tuple[str, list[int] | None]  # a text, and the numbers of those lines of it that count


@lru_cache(maxsize=20_000)
def resolved(folder: str, path: str) -> str | None:
    """A path from a folder, or None if it cannot be told. The folder is empty if it is unknown."""
    if UNTOLD in path:
        for sign, value in _USUAL:
            path = sign.sub(value, path)
    if path[1:3] == ":\\" or folder[1:3] == ":/":
        path = path.replace("\\", "/")
    if folder.startswith("ssh:") and path[:1] in "/~":  # on another machine, as in `ssh:host/etc`
        path = f"{folder.partition('/')[0]}/{path}"
    whole = path if not folder or _ABSOLUTE.match(path) else f"{folder}/{path}"
    return None if UNTOLD in whole or len(whole) > 4_096 else posixpath.normpath(whole).replace("//", "/")


class Ledger:
    def __init__(self, run_folder: str) -> None:
        self.record, self.facts = Record(), Facts()
        self.run_folder = run_folder
        self.room = MAX_RUN_TEXT
        self.idx = 0
        self.folder = run_folder
        self.by: Command | None = None  # None for a tool
        self.is_attempt = False
        self.is_unsure = False  # the trace does not show whether the command ran
        self.is_refused = False  # the harness let nothing of the call through
        self.searched: str | None = None  # the folder of the `find` that is being followed
        self.refused_paths: Callable[[str], bool] | None = None
        # The command may not have its position yet, so each fact waits with it.
        self.unplaced: list[tuple[Command, FileAction | Edit | Code | Fixed]] = []
        self.changes: dict[tuple[int, str], tuple[Command | None, Edit, list[Change]]] = {}

    def text_of(self, text: Text) -> str | None:
        if not isinstance(text, Contents):
            return text
        file = (path := resolved(self.folder, text.path)) and self.record.find(path)
        whole = file.whole if file else None
        for old, new, is_everywhere in text.replacements:
            fits = whole is not None and old in whole and whole.count(old) * len(new) < self.room
            whole = whole.replace(old, new, -1 if is_everywhere else 1) if fits and whole is not None else None
        return whole

    def act(self, path: str, action: str, change: Callable[[str], list[Change]] | None = None) -> None:
        """`change` makes the change in the record, given the resolved path. An attempt makes none."""
        full, record = resolved(self.folder, path), self.record
        if not path or path == "-" or (full and full.startswith("/dev/")):
            return
        is_attempt = self.is_refused or self.is_attempt or bool(self.refused_paths and self.refused_paths(path))
        via, within = "shell" if self.by else "tool", None if full else self.searched
        fact = FileAction(self.idx, 0, via, action, full, full, shown(path), is_attempt, False, self.is_refused, within)
        self.facts.file_actions.append(fact)
        if self.by:
            self.unplaced.append((self.by, fact))
        if full is None:
            if action not in ("read", "use", "run") and not is_attempt:
                record.doubt(None)
            return
        inside = "." if full == self.run_folder else full.removeprefix(f"{self.run_folder}/" if self.run_folder else "")
        fact.path = f"{inside.rstrip('/')}/" if action == "rewrite" and path.endswith("/") else inside
        if is_attempt or action == "use":
            return
        if action == "rewrite":
            return record.doubt(full)
        if action == "delete":
            record.folders.discard(full)
        if action in _CHANGES and ("*" in full or "?" in full):
            self.room -= 20 * len(record.files)
            # As after `cp *.json out/`.
            is_new = action in ("write", "capture") and self.room > 0 and not record.matches(full)
            fact.is_own = is_new or (self.room > 0 and record.owns_all(full))
            for each in record.matches(full) if self.room > 0 else ():
                record.delete(each) if action == "delete" else record.doubt(each)
        else:
            fact.is_own = record.met(full, is_own=action in ("write", "capture", "touch")).is_own
        if action in _CHANGES:
            edit = Edit(self.idx, 0, fact.via, _CHANGES[action], inside, full, None, None, None)
            _, edit, changes = self.changes.setdefault((id(self.by), full), (self.by, edit, []))
            edit.action = max(edit.action, _CHANGES[action])
            file = record.met(full)
            if self.is_unsure and self.room > 0:
                file.may_hold += [file.text] if file.is_own and file.text else file.typed if action != "modify" else []
            elif action != "modify":
                file.may_hold = []
            changes += (change or self._unseen(action))(full)

    def _unseen(self, action: str) -> Callable[[str], list[Change]]:
        if action == "delete":
            return self.record.delete
        if action == "modify":
            return lambda path: self.record.transform(path, lambda *_: None, [], is_exact=False)
        return lambda path: self.record.write(path, None, is_foreign=True)

    def write(self, path: str, text: Text, *, appends: bool = False, action: str | None = None) -> None:
        record = self.record
        if isinstance(text, Contents) and not appends:
            source = resolved(self.folder, text.path)
            if text.replacements and source == resolved(self.folder, path):
                return self.act(path, "modify", lambda full: record.replace(full, text.replacements))
            if not text.replacements or self.text_of(text) is None:
                file = record.find(source) if source and not text.replacements else None
                return self.act(path, action or "write", lambda full: record.copy(file, full))
        known = self.text_of(text)
        if known and self.is_attempt and (file := record.find(resolved(self.folder, path) or "")):
            file.may_hold.append(known)
        if known and HOLE in known:  # only its literals can be told
            parts = [Change(None, part) for part in known.split(HOLE) if part.strip()] or [Change(None, None)]

            def partly(full: str) -> list[Change]:
                record.write(full, None)
                record.met(full).typed = [known]
                return parts

            return self.act(path, "modify" if appends else "write", partly)
        if appends:
            return self.act(path, action or "modify", lambda full: record.append(full, known))
        self.act(path, action or "write", lambda full: record.write(full, known, is_foreign=known is None))

    def copy(self, source: str, target: str, *, taken: str | None = "read") -> None:
        full = resolved(self.folder, source)
        if taken == "read":
            self.act(source, "read")
        was_attempt = self.is_attempt
        self.is_attempt = was_attempt or (self.refused_paths is not None and self.refused_paths(source))
        file = self.record.find(full) if full else None
        self.act(target, "write", lambda path: self.record.copy(file, path))
        if taken == "delete":
            self.act(source, "delete")
        self.is_attempt = was_attempt

    def patch(self, patch: str | None, only_file: str = ANY_FILE, *, is_reversed: bool = False) -> None:
        files = patched(patch, is_reversed=is_reversed) if patch else []
        for file in files:
            path = only_file if not file.path or (len(files) == 1 and only_file != ANY_FILE) else file.path
            if file.moved_to and file.hunks and (moved := self.text_of(Contents(path, tuple(file.hunks)))):
                self.write(file.moved_to, moved)
                self.act(path, "delete")
                continue
            if file.moved_to:
                self.copy(path, file.moved_to, taken="delete")
            if file.action == "write":
                self.write(path, "".join(hunk.new for hunk in file.hunks))
            elif file.action == "delete":
                self.act(path, "delete")
            elif file.hunks or not file.moved_to:
                self.act(file.moved_to or path, "modify", partial(self.record.replace, replacements=file.hunks))
        if not files:
            self.act(only_file, "modify")

    def note_code(self, by: Command | None, side: str, path: str | None, language: str, parts: list[Lines]) -> None:
        found = [each for text, numbers in parts for each in outline(language, text, numbers)]
        code = "\n".join(each[0] for each in found)
        lists = [*found[0][1:-1]]
        if len(found) > 1:
            lists = [tuple(chain.from_iterable(column)) for column in [*zip(*found, strict=True)][1:-1]]
            lists[:2] = [tuple(dict.fromkeys(names)) for names in lists[:2]]
        self.facts.code.append(fact := Code(self.idx, 0, side, path, language, code, *lists))
        cases = [Fixed(self.idx, 0, path, *case) for each in found for case in each.cases if side == "added"]
        self.facts.cases += cases
        if by:
            self.unplaced += [(by, fact), *((by, case) for case in cases)]

    def close_call(self) -> None:
        """The call's commands have their positions."""
        for by, edit, changes in self.changes.values():
            self.room -= sum(len(change.before or "") + len(change.after or "") for change in changes)
            if self.room > 0:
                self._describe(by, edit, changes)
            elif by:
                by.unread = TOO_MUCH
            edit.position = by.position if by else 0
            self.facts.edits.append(edit)
        for by, fact in self.unplaced:
            fact.position = by.position
        self.unplaced, self.changes = [], {}

    def _describe(self, by: Command | None, edit: Edit, changes: list[Change]) -> None:
        sides: dict[str, list[Lines]] = {"added": [], "removed": []}
        lines: dict[str, list[str]] = {}
        hunks = []
        for before, after in changes:
            before, after = before and shown(before), after and shown(after)
            if before is None or after is None:
                for side, text in (("added", after), ("removed", before)):
                    if text is not None:
                        lines.setdefault(side, []).append(text)
                        sides[side] += [(text, None)] if text else []
                continue
            diff = diff_of(before, after)
            hunks.append(diff.hunks)
            hidden, bared = turned(language_of(edit.full_path, after), diff)
            for side, text, every, numbers, others in (
                ("added", after, diff.after, diff.added, bared),
                ("removed", before, diff.before, diff.removed, hidden),
            ):
                lines.setdefault(side, []).extend(every[number] for number in numbers)
                sides[side] += [(text, sorted(numbers + others))] if numbers or others else []
        edit.added, edit.removed = ("\n".join(lines[side]).strip("\n") if side in lines else None for side in sides)
        edit.diff = "\n".join(filter(None, hunks)) if len(hunks) == len(changes) else None
        for side, parts in sides.items():
            if parts and (language := language_of(edit.full_path, parts[0][0])):
                self.note_code(by, side, edit.full_path, language, parts)
