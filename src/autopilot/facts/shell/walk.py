"""Walks a script's tree as the shell would run it, keeping its variables, functions and folder.

Where the trace does not show which way a script went, every way is taken.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from autopilot.facts.files.ledger import Ledger
from autopilot.facts.rows import Command
from autopilot.facts.shell import tree
from autopilot.facts.shell.complaints import Complaints
from autopilot.facts.shell.mending import as_typed
from autopilot.facts.shell.tree import Block, Branches, Chain, Node, Pipeline, Simple
from autopilot.facts.shell.words import expanded, one_word
from autopilot.facts.texts import UNTOLD, Text, shown

MAX_DEPTH = 30
MAX_ROUNDS = 20  # a longer loop is walked once, with its variable unknown
# A run may have this many commands inside scripts, loops and functions, and this many more for each call.
MAX_INNER, INNER_A_CALL = 50_000, 20
TOO_MANY = "the run's scripts have more commands than are read"
_NAMED = re.compile(r"(?<![\w${-])(\w+)(=(?=(?:true|false)(?:[\s;&|)]|\Z)))?")


class Walk:
    """The walk of one run's shell calls. `Shell` adds what a simple command does."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.functions: dict[str, tree.Function] = {}  # a shell may last from call to call
        self.git_aliases: dict[str, str] = {}
        self.obeyed: set[tuple[str, str]] = set()  # each file, with the last text that the run had put in
        self.room = MAX_INNER
        self.begin(Complaints("", "", False))

    def begin(self, complaints: Complaints) -> None:
        self.complaints = complaints
        self.variables: dict[str, list[str]] = {}
        self.uncalled: dict[str, tree.Function] = {}
        self.exported: set[str] = set()
        self.running: set[tuple[object, ...]] = set()  # the files, so that one that runs itself is read once
        self.listed: list[str] = []  # the folders, and the files, that the call's output may show
        self.excerpted: list[str] = []
        self.is_numbered = False
        self.nested: list[str] = []  # unknown values whose spelling has commands within commands
        self.pipes: dict[str, Text] = {}  # what each `<(…)` holds
        self.groups: list[list[Command]] = []  # each outermost command, with those inside it
        self.beside: list[Command] = []  # the commands of the script that is being walked
        self.depth = self.loops = self.doubts = 0
        self.is_indirect = self.is_skipping = self.stops_at_failure = self.forgives_syntax = False
        self.is_guess = False  # the command is only what an unknown program may make of its arguments
        self.worked: bool | None = None  # of the last command, where the trace shows it
        self.room += INNER_A_CALL

    def simple(self, node: Simple, fed: Text, has_failed: bool) -> Text:
        raise NotImplementedError

    def redirected(self, node: Block, fed: Text) -> Text:
        raise NotImplementedError

    def new_row(self) -> Command:
        row = Command(self.ledger.idx, is_indirect=self.is_indirect, is_attempt=self.is_skipping)
        if self.depth and self.groups:
            self.groups[-1].append(row)
        else:
            self.groups.append([row])
        return row

    def unread(self, reason: str, typed: str) -> None:
        if not self.is_guess:
            row = self.new_row()
            row.written, row.unread = " ".join(shown(as_typed(typed[:200])).split()), reason

    def has_room(self, cost: int = 1) -> bool:
        had_room = self.room >= 0
        self.room -= cost
        if self.room < 0 and (had_room or not (self.groups and self.groups[-1][-1].unread)):
            self.is_guess = False
            self.unread(TOO_MANY, "")
        return self.room >= 0

    def walk(self, node: Node, fed: Text = "", has_failed: bool = False) -> Text:
        """Returns what it prints. `has_failed` says that its exit code is the call's, and that the call failed."""
        if (self.depth or self.loops) and not self.has_room():
            return None
        if isinstance(node, Simple):
            return self.simple(node, fed, has_failed)
        if isinstance(node, Chain):
            return self.chain(node, fed, has_failed)
        if isinstance(node, Pipeline):
            return self.pipeline(node, fed, has_failed)
        if isinstance(node, Block):
            return self.redirected(node, fed) if node.redirects else self.block(node, fed, has_failed)
        if isinstance(node, Branches):
            return self.branches(node, fed)
        self.worked = None
        if isinstance(node, tree.For):
            return self.loop(node, fed)
        if isinstance(node, tree.Function):
            self.functions[node.name] = self.uncalled[node.name] = node
        elif not (self.forgives_syntax and node.is_syntax):
            self.unread(node.reason, node.typed)
        return ""

    def block(self, node: Block, fed: Text, has_failed: bool) -> Text:
        start, printed = len(self.beside), list[Text]()
        kept = self.state() if node.is_subshell or node.in_background else None
        for part in node.parts:
            printed.append(self.walk(part, fed, has_failed and part is node.parts[-1] and not node.in_background))
            if self.worked is False and self.stops_at_failure and isinstance(part, Simple) and not self.doubts:
                self.is_skipping = True
        if kept:
            self.restore(kept)
            if rows := self.beside[start:]:
                rows[0].opens_subshell |= node.is_subshell
                rows[-1].closes_subshell |= node.is_subshell
                rows[-1].in_background |= node.in_background
        return in_turn(printed)

    def chain(self, node: Chain, fed: Text, has_failed: bool) -> Text:
        parts, printed = node.parts, list[Text]()
        culprit = self.complaints.culprit([(joint, _program(part)) for joint, part in parts]) if has_failed else -1
        has_failed = has_failed and (culprit == len(parts) - 1 or all(joint != "||" for joint, _ in parts))
        worked: bool | None = True
        before, doubts = None, self.doubts
        for at, (joint, part) in enumerate(parts):
            start, was_skipping = len(self.beside), self.is_skipping
            is_passed_over = worked is (joint == "||")
            if before is None and (worked is None or is_passed_over):
                before, self.doubts = {**self.variables}, doubts + 1
            self.is_skipping = was_skipping or is_passed_over
            inside = {**self.variables} if joint == "||" or is_passed_over else None
            text = self.walk(part, fed, has_failed and at == culprit)
            printed.append("" if is_passed_over else text if joint != "||" or worked is False or text == "" else None)
            if inside is not None:
                self.merge(inside)
            if is_passed_over:
                self.is_skipping = was_skipping
            elif worked is not None or self.worked is (joint == "||"):
                worked = self.worked
            if joint == "||" and 0 < start < len(self.beside):
                self.beside[start - 1].fallback = self.beside[start].program
        if before is not None:
            self.merge(before)
        self.worked, self.doubts = worked, doubts
        return in_turn(printed)

    def pipeline(self, node: Pipeline, fed: Text, has_failed: bool) -> Text:
        for at, part in enumerate(node.parts):
            kept, start = self.state(), len(self.beside)
            fed = self.walk(part, fed, has_failed and 0 < at == len(node.parts) - 1)
            if at and 0 < start < len(self.beside):
                left, right = self.beside[start - 1], self.beside[start]
                left.piped_to, right.piped_from = right.program, left.program
            self.restore(kept)
        self.worked = self.worked if len(node.parts) > 1 else None
        return fed

    def branches(self, node: Branches, fed: Text) -> Text:
        self.forget_those_set_in(node.loop)
        before, changed, printed = self.variables, dict[str, list[str]](), list[Text]()
        taken, was_skipping = {*map(id, self.taken(node))}, self.is_skipping
        self.doubts += 1
        for part in node.parts:
            self.variables, self.is_skipping = {**before}, was_skipping or id(part) not in taken
            printed.append(self.walk(part, fed))
            self.merge(before)
            for name, value in self.variables.items():
                if value != before.get(name) and (name not in changed or _is_switch(name, changed[name])):
                    changed[name] = value
        self.doubts -= 1
        self.variables, self.worked, self.is_skipping = before | changed, None, was_skipping
        return "" if in_turn(printed) == "" else None

    def taken(self, node: Branches) -> list[Node]:
        """The parts that may have run, by the condition, or by what one of them is seen to have printed."""
        if node.is_if and self.worked is not None:
            return node.parts[:1] if self.worked else node.parts[1:]
        if not node.is_if or self.depth or self.loops or self.doubts:
            return node.parts
        return [part for part in node.parts if any(map(self.complaints.shows, _echoes(part)))] or node.parts

    def loop(self, node: tree.For, fed: Text) -> Text:
        if not self.depth:
            self.groups.append([Command(self.ledger.idx)])
        values = self.variables.get("@", [UNTOLD]) if node.values is None else expanded(node.values, self)
        if not 0 < len(values) <= MAX_ROUNDS or self.loops > 1:
            self.forget(node.name)
            return self.branches(node.body, fed)
        may_stop = re.search(r"\b(?:break|continue)\b", node.body.loop) or any(UNTOLD in value for value in values)
        self.loops += 1
        printed = []
        for value in values:
            self.forget_those_set_in(node.body.loop if may_stop else "")
            self.variables[node.name] = [value]
            printed.append(self.walk(Branches(node.body.parts) if may_stop else node.body.parts[0], fed))
        if may_stop:
            self.forget(node.name)
        self.loops -= 1
        return in_turn(printed)

    def merge(self, before: dict[str, list[str]]) -> None:
        """After a part that may not have run, whatever it set is unknown."""
        self.room -= len(before) // 50
        for name in [name for name, value in self.variables.items() if value != before.get(name)]:
            self.forget(name, is_switch=_is_switch(name, self.variables[name]) and _is_switch(name, before.get(name)))

    def forget(self, name: str, *, is_switch: bool = False) -> None:
        self.variables[name] = _unknown(name, is_switch)

    def runs_a_switch(self, node: Simple) -> bool:
        """As in `$ok && echo done`, where `ok` can only be `true` or `false`."""
        match node.words:
            case [[tree.Variable(name=name, default=None)]]:
                return _is_switch(name, self.variables.get(name))
        return False

    def forget_those_set_in(self, text: str) -> None:
        if text and self.variables:
            text += "".join(function.typed for function in self.functions.values())[:100_000]
            named = set(_NAMED.findall(text))
            for name in self.variables.keys() & {name for name, _ in named}:
                self.forget(name, is_switch=(name, "") not in named and _is_switch(name, self.variables[name]))

    def assign(self, node: tree.Assignment) -> list[str]:
        values = (
            expanded(node.values, self) if node.is_list else ["".join([one_word(each, self) for each in node.values])]
        )
        if node.appends:
            before = self.variables.get(node.name, [f"{UNTOLD}${node.name}"])
            values = (
                [*before, *values]
                if node.is_list
                else [one_word([tree.Literal("".join([*before[:1], *values]), True)], self)]
            )
        return values if len(values) < 10_000 else [UNTOLD]

    def substituted(self, part: tree.Substitution) -> str:
        with self.inside():
            text = self.walk(part.script, None if part.typed.startswith(">") else "")
            printed = self.ledger.text_of(text)
        if part.is_file:
            self.pipes[name := f"/dev/fd/{63 - len(self.pipes) % 50}"] = text
            return name
        return UNTOLD + part.typed if printed is None else printed.rstrip("\n")

    def computed(self, part: tree.Computed) -> None:
        for script in part.scripts:
            self.walk_inside(script)
        if "=" in part.typed or "++" in part.typed or "--" in part.typed:
            self.forget_those_set_in(part.typed.replace("${", " "))

    def walk_inside(self, node: Node) -> None:
        self.depth += 1
        self.walk(node)
        self.depth -= 1

    def state(self) -> tuple[dict[str, list[str]], str, bool, bool]:
        self.room -= len(self.variables) // 50
        return {**self.variables}, self.ledger.folder, self.is_skipping, self.stops_at_failure

    def restore(self, state: tuple[dict[str, list[str]], str, bool, bool]) -> None:
        self.variables, self.ledger.folder, self.is_skipping, self.stops_at_failure = state

    @contextmanager
    def inside(self, *, is_indirect: bool = False, is_same_shell: bool = False) -> Iterator[None]:
        """For the commands inside another."""
        ledger, kept = self.ledger, self.state()
        mine = self.beside, self.is_indirect, self.is_guess, self.forgives_syntax, self.doubts
        acting = ledger.by, ledger.is_attempt, ledger.refused_paths
        self.beside, self.is_indirect = [], self.is_indirect or is_indirect
        self.depth += 1
        yield
        self.depth -= 1
        self.beside, self.is_indirect, self.is_guess, self.forgives_syntax, self.doubts = mine
        ledger.by, ledger.is_attempt, ledger.refused_paths = acting
        if is_same_shell:
            self.is_skipping = kept[2]
        else:
            self.restore(kept)


def _unknown(name: str, is_switch: bool) -> list[str]:
    return [f"{UNTOLD}${name}{UNTOLD}{UNTOLD * is_switch}"]


def _is_switch(name: str, value: list[str] | None) -> bool:
    return value in (["true"], ["false"], _unknown(name, True))


def _program(node: Node) -> str:
    program = node.words[0] if isinstance(node, Simple) and node.words else None
    return program if isinstance(program, str) else ""


def _echoes(node: Node) -> Iterator[str]:
    for part in node.parts if isinstance(node, Block) else ():
        if isinstance(part, Simple) and _program(part) == "echo":
            yield " ".join(word if isinstance(word, str) else UNTOLD for word in part.words[1:])


def in_turn(printed: list[Text]) -> Text:
    """What some commands print, one after another."""
    texts = [text for text in printed if text != ""]
    if len(texts) == 1:
        return texts[0]
    known = [text for text in texts if isinstance(text, str)]
    return "".join(known) if len(known) == len(texts) and sum(map(len, known)) < 1 << 22 else None
