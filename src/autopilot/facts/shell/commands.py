"""What one simple command does: its row, its redirects, its files, and whether it happened."""

import re
from functools import partial

from autopilot.facts.files.ledger import resolved
from autopilot.facts.rows import Command
from autopilot.facts.shell import readers, scripts, tasks
from autopilot.facts.shell.complaints import names
from autopilot.facts.shell.invocation import Invocation, invocation_of
from autopilot.facts.shell.tree import Block, Redirect, Simple
from autopilot.facts.shell.walk import MAX_DEPTH, Walk
from autopilot.facts.shell.words import expanded, is_argument, one_word, with_arguments
from autopilot.facts.texts import ANY_FILE, UNTOLD, Contents, Text, shown

_TYPISTS = ("cat", "echo", "printf")  # what they print is text that the agent chose
_DECLARES = ("export", "local", "declare", "typeset", "readonly")
_SETS_VARIABLES = ("read", "readarray", "mapfile", "getopts", "unset", "let", "shift", "set")
_QUIET = {"cd", "pushd", "mkdir", "export", "set", "sleep", "true", ":", "chmod", "touch", "rm", "cp", "mv", "source"}
_BUILT_IN = {
    "cd",
    "pushd",
    "popd",
    "exit",
    "true",
    ":",
    "false",
    "hash",
    "enable",
    "printf",
    *_DECLARES,
    *_SETS_VARIABLES,
}

_READERS = readers.READERS | tasks.READERS
_FILE_TEST = re.compile(r"(! )?-[efrs] ([^\s$]+)(?: \]\]?)?")

Outputs = list[tuple[str, bool, bool]]  # each path, whether it is added to, and whether it gets standard output


class Shell(Walk):
    found: tuple[str, str] = ("", "")  # the folder and the name that the `find` around this command selects

    def simple(self, node: Simple, fed: Text, has_failed: bool) -> Text:
        row = self.new_row()
        words = expanded(node.words, self)
        assigned = {each.name: self.assign(each) for each in node.assignments} if node.assignments else None
        outputs: Outputs = []
        is_diverted = False
        if node.redirects:
            fed, outputs, is_diverted = self.redirects(node.redirects, row, fed)
        if assigned and (not words or words[0] in _DECLARES):
            self.variables |= assigned
        if words and words[0] == "export" and not self.doubts:
            self.exported = self.exported | {*words[1:], *(assigned or ())}
        if not words and not node.redirects:
            self.worked = None if assigned and any(UNTOLD in "".join(value) for value in assigned.values()) else True
            return ""
        self.beside.append(row)
        printed: Text = ""
        self.worked = True
        if words:
            is_switch = self.runs_a_switch(node)
            printed = self.command(row, words, fed, has_failed, assigned)
            row.unread = None if is_switch else row.unread
        if assigned:
            typed = [f"{name}={shown(' '.join(values))[:200]}" for name, values in assigned.items()]
            row.written = " ".join([row.written, *typed] if words and words[0] in _DECLARES else [*typed, row.written])
        if outputs:
            self.save(row, outputs, printed, has_failed)
        return "" if is_diverted else printed

    def redirected(self, node: Block, fed: Text) -> Text:
        row = self.new_row()
        fed, outputs, is_diverted = self.redirects(node.redirects, row, fed)
        printed = self.block(node, fed, False)
        last = self.new_row()  # it stands after the commands whose output it takes
        last.redirects, row.redirects = row.redirects, ()
        self.save(last, outputs, printed, False)
        return "" if is_diverted else printed

    def redirects(self, redirects: list[Redirect], row: Command, fed: Text) -> tuple[Text, Outputs, bool]:
        outputs: Outputs = []
        pairs = []
        is_diverted = False
        for redirect in redirects:
            operator, target = redirect.operator, one_word(redirect.target, self)
            sign = operator.lstrip("0123456789")
            is_heredoc = sign == "<<"
            pairs.append((operator, "" if sign.startswith("<<") else shown(target)))
            if sign.startswith("<"):
                if sign == "<":
                    self.act_as(row)
                    self.ledger.act(target, "read")
                if operator == sign or operator.startswith("0"):
                    fed = target if is_heredoc else f"{target}\n" if sign == "<<<" else self.contents(target)
                    fed = None if sign == "<&" else fed
            elif sign != ">&" or not (target.isdecimal() or target == "-"):
                takes_output = operator == sign or operator.startswith("1")
                is_diverted |= takes_output
                if not target.startswith("/dev/"):
                    outputs.append((target, sign.endswith(">>"), takes_output))
        row.redirects = tuple(pairs)
        return fed, outputs, is_diverted

    def contents(self, path: str) -> Text:
        if path.startswith("/dev/"):
            return "" if path == "/dev/null" else self.pipes.get(path)
        return None if UNTOLD in path or "*" in path else Contents(path)

    def act_as(self, row: Command, is_attempt: bool = False) -> None:
        ledger = self.ledger
        ledger.by, ledger.is_attempt, ledger.refused_paths = row, is_attempt or self.is_skipping, None
        ledger.is_unsure = self.doubts > 0

    def save(self, row: Command, outputs: Outputs, printed: Text, has_failed: bool) -> None:
        """A redirect makes its file even if the command then fails."""
        is_typed = row.program in _TYPISTS or (not row.program and bool(printed))
        for at, (path, appends, takes_output) in enumerate(outputs):
            is_refused = bool(self.complaints.lines) and self.complaints.refuses_redirect(shown(path))
            self.act_as(row, is_refused or (has_failed and is_typed and not row.paths))
            if self.ledger.is_attempt and not self.is_skipping:
                row.is_attempt, self.worked = True, False
            text = printed if takes_output and not any(later[2] for later in outputs[at + 1 : at + 9]) else None
            self.ledger.write(path, text, appends=appends, action=None if is_typed and takes_output else "capture")

    def command(
        self, row: Command, words: list[str], fed: Text, has_failed: bool, assigned: dict[str, list[str]] | None = None
    ) -> Text:
        """Fills in the row of a command, and follows it."""
        ledger, call = self.ledger, invocation_of(tuple(words))
        if call.reader == "xargs":
            return readers.xargs(self, row, words, call, fed)
        row.program, row.arguments, row.command, row.plain = call.program, call.arguments, call.command, call.plain
        row.words, row.paths, row.script, row.is_module = call.words, call.paths, call.script, call.is_module
        row.edits_in_place, row.written = call.edits_in_place, call.written
        row.unread = None if self.is_guess else call.unread
        if fed != "" and call.reading.row.filter and not any(each[0][0] == "<" for each in row.redirects):
            row.is_filter = "-" in (named := call.reading.given("read")) or not named
        if self.depth > MAX_DEPTH:
            row.unread = "it is nested too deep"
            return None
        if words[0] in self.functions:
            return self.call_function(words, fed)

        self.act_as(row)
        complaints = self.complaints.take(call.program, call.arguments) if self.complaints.lines else None
        if call.program == "git" and (complaints or has_failed) and self.complaints.left_conflicts():
            complaints = None
        elif complaints and any(names(line, word) for line in complaints for word in call.arguments[:200]):
            ledger.refused_paths = partial(_is_refused, complaints)
        elif complaints or has_failed:
            # Code, and programs that mend what they can, may do their work and still fail.
            is_all_or_nothing = call.is_known and not call.hands_on and not call.reading.row.bare
            ledger.is_attempt |= is_all_or_nothing or bool(complaints and "not found" in complaints[0])
        row.is_attempt = ledger.is_attempt or bool(complaints)

        folder, kept, exported = ledger.folder, self.variables, self.exported
        if call.folder:
            ledger.folder = resolved(folder, call.folder) or ANY_FILE
        row.folder = shown(ledger.folder) or None
        if assigned and (call.hands_on or call.file):
            self.variables, self.exported = kept | assigned, exported | assigned.keys()
        printed: Text = "" if call.program in _QUIET and "-v" not in call.arguments else call.reading.row.prints or None
        if call.reader:
            printed = _READERS[call.reader](self, row, call, fed)
        else:
            readers.touch_files(self, row, call, fed)
        if call.hands_on or not call.is_known:
            scripts.follow(self, row, call, fed)
        if call.folder:
            ledger.folder = folder
        if assigned and (call.hands_on or call.file):
            self.variables, self.exported = kept, exported
        self.worked = False if complaints or has_failed else self.complaints.has_worked(call.program) or None
        if call.program in ("test", "[", "[[") and not has_failed:
            self.worked = self.file_test(call.arguments)
        if call.program in _BUILT_IN and not complaints:
            self.built_in(row, call)
        return printed

    def file_test(self, arguments: tuple[str, ...]) -> bool | None:
        """What `test -f FILE` and its like give, for a file whose text the run knows."""
        found = _FILE_TEST.fullmatch(" ".join(arguments))
        file = self.ledger.record.find(resolved(self.ledger.folder, found[2]) or "") if found else None
        return not found[1] if found and file and file.whole else None

    def call_function(self, words: list[str], fed: Text) -> Text:
        function = self.functions.pop(words[0])  # inside itself, its name is taken for a program's
        self.uncalled.pop(words[0], None)
        before = self.variables
        with self.inside(is_same_shell=True):
            self.variables = with_arguments(before, words[1:])
            self.doubts += "return" in function.typed
            printed = self.walk(function.body, fed)
            self.variables = {name: value for name, value in self.variables.items() if not is_argument(name)}
            self.variables |= {name: value for name, value in before.items() if is_argument(name)}
            self.merge(before)
        self.functions.setdefault(words[0], function)
        self.worked = None
        return printed

    def walk_uncalled(self) -> None:
        """A function that a script only defines is an attempt, since a trap or a later call may run it."""
        was_skipping, self.is_skipping = self.is_skipping, True
        while self.uncalled and self.has_room():
            _, function = self.uncalled.popitem()
            with self.inside():
                self.is_guess, self.variables = True, {}
                self.walk(function.body)
        self.is_skipping = was_skipping

    def built_in(self, row: Command, call: Invocation) -> None:
        program, given, ledger = call.program, call.given, self.ledger
        if program in ("cd", "pushd", "popd"):
            target = next((word for word in given if word[:1] != "-" or word == "-"), "~" if program == "cd" else "-")
            if not self.is_skipping:
                before = [ledger.folder or "."]
                target = self.variables.get("OLDPWD", [ANY_FILE])[0] if target == "-" else target
                base = "" if target in self.variables.get("OLDPWD", ()) else ledger.folder
                ledger.folder, self.variables["OLDPWD"] = resolved(base, target) or ANY_FILE, before
        elif program == "exit":
            self.is_skipping |= not self.doubts
        elif program == "set" and all(word[:1] in "-+" or word.islower() for word in given) and "--" not in given:
            self.stops_at_failure = any(re.fullmatch(r"-[a-z]*e[a-z]*", word) for word in given)
            if any(
                word[:1] not in "-+" and not before.endswith("o")
                for before, word in zip(["", *given], given, strict=False)
            ):
                self.variables = with_arguments(self.variables, None)
        elif program in ("set", "shift"):
            left = self.variables.get("@") if program == "shift" and not given else None
            told = [*given[1:]] if given[:1] == ("--",) else left and left[1:]
            self.variables = with_arguments(self.variables, told)
        elif program in _SETS_VARIABLES or program in _DECLARES or (program == "printf" and "-v" in given[:1]):
            for word in given:
                if (name := re.match(r"[A-Za-z_]\w*", word)) and (program not in _DECLARES or "=" in word):
                    self.forget(name[0])
            if program in _DECLARES and any(re.fullmatch(r"-\w*[nlu]\w*", word) for word in given):
                row.unread = "it makes a variable stand for something else"
            elif program == "read" and "".join(given[-1:]).startswith(UNTOLD) and given[-2:-1] != ("-p",):
                row.unread = "it sets a variable whose name is not known"
        elif program in ("hash", "enable") and {"-p", "-f"} & {*given}:
            row.unread = "it makes a name stand for another program"
        if self.worked is None and program not in (*_SETS_VARIABLES, "hash", "enable"):
            self.worked = program != "false"


def _is_refused(complaints: list[str], path: str) -> bool:
    path = shown(path)
    return any(names(line, path) or names(line, path.rpartition("/")[0] + "/") for line in complaints)
