"""What a call's output says went wrong, and with which command."""

import re
from collections.abc import Iterable
from functools import cached_property

_SHELL = r"(?:\S*sh|\(eval\))(?:: -c|: eval)?(?::(?: line)? ?(\d+))?: "
_SIGNS = (
    *("No such file", "denied", "cannot ", "can't ", "couldn't ", "not found", "Is a dir", "not permitted"),
    *("Read-only", "sed: ", "error", "fatal"),
)
_COMPLAINT = re.compile(
    rf"^(?:{_SHELL})?([^\s:]+|cannot (?:create|open) [^:\n]+|[a-z ]{{9,30}}): (?!warning)(.*)", re.MULTILINE
)
_SYNTAX_ERROR = re.compile(
    rf"^{_SHELL}(?:[Ss]yntax error(?::| near)|unexpected EOF|parse error|unmatched)", re.MULTILINE
)
_TRACEBACK = re.compile(r'^  File "(?:[^"\n]*/)?([^"/\n]+)", line (\d+)(, in <module>)?$', re.MULTILINE)
_FILE_ERROR = re.compile(r"^\w*Error: (?:\[Errno \d+\]|E[A-Z]{4,}:).*", re.MULTILINE)
_QUOTES = str.maketrans(dict.fromkeys("'\"`\u2018\u2019:,", " "))
_MAX_COMPLAINTS = 200
# These say so when they fail. So one that says nothing has worked, or never ran.
_OUTSPOKEN = {"cp", "mv", "rm", "ln", "touch", "echo", "printf", "cat", "sed", "tee", "mkdir", "chmod", "cd"}
_HIDES_ERRORS = ("2>/", "2> ", "&>", "null 2>&1")
_LAST_WORDS = {
    "make": ("make: ***",),
    "npm": ("npm ERR!", "npm error"),
    "cargo": ("error: could not compile",),
    "tsc": (": error TS",),
    **dict.fromkeys(("gcc", "g++", "cc", "clang", "javac"), (": error: ",)),
}


class Complaints:
    def __init__(self, script: str, output: str, has_failed: bool, is_whole: bool = False) -> None:
        self.script, self.output, self.is_whole = script, output, is_whole
        self.lines: list[tuple[str, str]] = []  # who or what each is about, and the rest of it
        self.syntax_line: int | None = None  # from 0: the shell ran nothing from the command on that line
        if ": " not in output:
            return
        found = _SYNTAX_ERROR.search(output) if has_failed else _SYNTAX_ERROR.match(output)
        if found and found[0][-10:] not in script:
            self.syntax_line = max(int((found[1] or "1")[:9]) - 1, 0)
        if any(map(output.__contains__, _SIGNS)):
            self.lines = [
                (
                    about.rpartition("/")[2]
                    if not line.startswith(("Perm", "No such", "Is a", "Read-", "Dir"))
                    else about,
                    line,
                )
                for _, about, line in _COMPLAINT.findall(output)[:_MAX_COMPLAINTS]
                if line not in script
            ]

    def about(self, program: str) -> list[str]:
        names = ("error", "fatal") if program == "git" else (program,)
        return [line for about, line in self.lines if about in names or line == program]

    def is_silent(self, program: str) -> bool:
        return program in _OUTSPOKEN and not self.lines and f"{program}: " not in self.output

    def has_worked(self, program: str) -> bool:
        """Whether it would have been heard if it had failed."""
        return program == "echo" or (program in _OUTSPOKEN and self.is_heard and self.is_silent(program))

    @cached_property
    def is_heard(self) -> bool:
        return self.is_whole and len(self.output) < 20_000 and not any(sign in self.script for sign in _HIDES_ERRORS)

    @cached_property
    def printed(self) -> set[str]:
        return {*self.output.split("\n")[-_MAX_COMPLAINTS:]}

    def culprit(self, chain: list[tuple[str, str]]) -> int:
        """Which part of a chain gave the call its failure. Each has its `&&` or `||`, and its program."""
        last = {program: at for at, (_, program) in enumerate(chain)}
        for program, at in last.items():
            if any(words in self.output for words in _LAST_WORDS.get(program, ())):
                return at
        at = len(chain) - 1
        while at and chain[at][0] == "&&" and self.is_silent(chain[at][1]):
            at -= 1
        # If none says that it failed, only the last cannot have worked.
        return len(chain) - 1 if self.is_silent(chain[at][1]) else at

    def shows(self, line: str) -> bool:
        """Whether the output has a line that only one place in the script prints."""
        return line in self.printed and len(self.script) < 20_000 and self.script.count(line) == 1

    def take(self, program: str, words: Iterable[str]) -> list[str]:
        """The complaints that are this command's. One that names none of its words may be a namesake's."""
        if not (lines := self.about(program)):
            return []
        words = [word for word in words if word[:1] != "-"][:_MAX_COMPLAINTS]
        own = [line for line in lines if any(names(line, word) for word in words)]
        if not own and (self.script.count(f"{program} ") == 1 or "not found" in lines[0]) and program != "git":
            return lines
        self.lines = [complaint for complaint in self.lines if complaint[1] not in own]
        return own

    def left_conflicts(self) -> bool:
        """git then fails, and has changed the files all the same."""
        return "CONFLICT (" in self.output or "could not apply" in self.output

    def refuses_redirect(self, path: str) -> bool:
        return any(
            about == path or about.endswith(f"create {path}") or (line == path and " " in about)
            for about, line in self.lines
        )

    def blames(self, path: str) -> bool:
        """Whether the shell refused the syntax of this script."""
        name = re.escape(path.rpartition("/")[2])
        return "yntax error" in self.output and bool(re.search(rf"{name}: (?:line )?\d+: .yntax error", self.output))

    def stopped_at(self, name: str) -> int | None:
        """The line at which Python stopped in this script, or 0 if it could not read it."""
        places = (
            [found for found in _TRACEBACK.findall(self.output) if found[0] == name] if 'File "' in self.output else []
        )
        if not places or (name.startswith("<") and self.script.count("python") > 1):
            return None
        return int(places[0][1][:9]) if places[0][2] else 0

    def file_errors(self) -> list[str]:
        return _FILE_ERROR.findall(self.output)[:_MAX_COMPLAINTS] if "Error: " in self.output else []


def names(line: str, word: str) -> bool:
    return bool(word) and f" {word} " in f" {line.translate(_QUOTES)} "
