"""Walks Python or JavaScript, following the values that it spells out, to find what it would start or touch.

Every branch is taken, and a function that is never seen to be called is walked with unknown arguments.
"""

import posixpath
import re
import sys
from collections.abc import Callable
from functools import lru_cache

from tree_sitter import Node

from autopilot.facts.code import flow, library, modules
from autopilot.facts.code.values import Effect, Function, Name, Place, Value, as_path, joined
from autopilot.facts.grammars import parsed, text_of
from autopilot.facts.texts import HOLE, UNTOLD, Contents, unescaped

MAX_STEPS, MAX_DEPTH = 200_000, 120
_MAY_HIDE = (*library.PROCESS_MODULES, "os", "builtins", "__builtins__", "globalThis", "global", "shutil", "fs", UNTOLD)
_FUNCTIONS = ("function_definition", "function_declaration", "generator_function_declaration", "method_definition")
_BRANCHES = ("if_statement", "conditional_expression", "ternary_expression", "switch_statement", "match_statement")
_LISTS = ("list", "tuple", "array", "expression_list", "set")
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "array_pattern")
_SPREADS = ("list_splat", "spread_element")
_BUILT_IN = {*sys.stdlib_module_names, "fs", "path", "child_process"}

Entry = tuple[str, ...]  # the name of what is called in a module, and its arguments


class _TooLong(Exception):
    pass


def effects_of(language: str, code: str, arguments: tuple[str, ...] = (), entry: Entry = ()) -> list[Effect]:
    """`arguments` starts with the script's own path. With none, the code is a module that another imports or calls."""
    return (_remembered if len(code) < 20_000 else _effects)(language, code, arguments, entry)


def _effects(language: str, code: str, arguments: tuple[str, ...], entry: Entry) -> list[Effect]:
    return Machine(language, arguments).run(code, entry)


_remembered = lru_cache(maxsize=8_192)(_effects)


class Machine:
    def __init__(self, language: str, arguments: tuple[str, ...]) -> None:
        self.language, self.arguments = language, arguments
        path = arguments[0] if arguments else HOLE
        self.names: dict[str, Value] = {"__file__": path, "__dirname": posixpath.dirname(path) or "."}
        if language != "python":
            self.names |= {name: Name(f"child_process.{name}") for name in ("exec", "spawn", "fork")}
        self.effects: list[Effect] = []
        self.functions: list[Function] = []
        self.called: set[Function] = set()
        self.running: list[Function] = []
        self.returned: list[Value] = []
        self.starred: list[str] = []
        self.modules: set[str] = set()  # those that may be the run's own
        self.reached: dict[str, list[list[str]]] = {}  # the arguments of each call of something in them
        self.line = self.steps = self.depth = 0

    def run(self, code: str, entry: Entry = ()) -> list[Effect]:
        try:
            self.evaluate(code)
            if entry:  # what the module does as it loads has been counted
                self.effects, self.reached = [], {}
                if isinstance(target := self.names.get(entry[0]), Function | Name):
                    self.called = {*self.functions}
                    self.apply(target, None if entry[1:] == (UNTOLD,) else [*entry[1:]], {})
            seen = len(self.effects)
            while (self.arguments or entry) and (left := [each for each in self.functions if each not in self.called]):
                for function in left:
                    if function not in self.called:
                        self.call(function, None, {})
            for effect in self.effects[seen:]:
                effect.is_attempt = bool(entry)
        except _TooLong:
            self.effect("unread", "its code is too long or too deep to follow")
        return self.effects

    def effect(self, kind: str, subject: str = "") -> Effect:
        if kind == "import" and subject.partition(".")[0] not in _BUILT_IN:
            self.modules.add(subject)
        self.effects.append(effect := Effect(kind, self.line, subject))
        return effect

    def evaluate(self, code: Value) -> None:
        if isinstance(code, Contents) and not code.replacements:
            self.effect("run", code.path)
        elif not isinstance(code, str) or (self.depth and UNTOLD in code):
            self.effect("unread", "it evaluates text that the trace does not show")
        else:
            self.steps += len(code) // 100
            if not (root := parsed(self.language, code.encode())):
                raise _TooLong
            for statement in root.named_children:
                self.line = self.line if self.depth else statement.start_point.row + 1
                self.value(statement)

    def value(self, node: Node | None) -> Value:
        if node is None:
            return None
        self.steps += 1
        self.depth += 1
        if self.steps > MAX_STEPS or self.depth > MAX_DEPTH:
            raise _TooLong
        value = _READERS.get(node.type, Machine.parts)(self, node)
        self.depth -= 1
        return value

    def field(self, node: Node, *names: str) -> Value:
        return self.value(next(filter(None, map(node.child_by_field_name, names)), None))

    def parts(self, node: Node) -> None:
        for child in node.named_children:
            self.value(child)

    def inner(self, node: Node) -> Value:
        values = [self.value(child) for child in node.named_children if child.type != "comment"]
        return values[0] if values else None

    def name(self, node: Node) -> Value:
        name = text_of(node)
        if name in self.names:
            return self.names[name]
        modules = (Name(f"{module}.{name}") for module in self.starred if name in ("run", "call", "system", "remove"))
        return next(modules, Name(name))

    def string(self, node: Node) -> str:
        typed = text_of(node)
        prefix = typed[: len(typed) - len(typed.lstrip("rRbBfFuU"))].lower()
        if node.type == "template_string" and text_of(node.prev_sibling) == "String.raw":
            prefix = "r"
        parts: list[Value] = []
        for child in node.named_children:
            if child.type in ("interpolation", "template_substitution"):
                parts.append(self.inner(child))
            elif child.type not in ("string_start", "string_end"):
                text = text_of(child).replace("{{", "{").replace("}}", "}") if "f" in prefix else text_of(child)
                parts.append(text if "r" in prefix else unescaped(text))
        return joined(parts)

    def items(self, node: Node | None) -> list[Value]:
        items: list[Value] = []
        for child in node.named_children if node else ():
            if child.type in _SPREADS:
                items += spread[:1_000] if isinstance(spread := self.inner(child), list) else [None]
            elif child.type not in ("comment", "keyword_argument", "dictionary_splat"):
                items.append(self.value(child))
        return items

    def pairs(self, node: Node | None) -> dict[str, Value]:
        pairs = {}
        for child in node.named_children if node else ():
            if child.type in ("pair", "keyword_argument"):
                key = child.child_by_field_name("key") or child.child_by_field_name("name")
                is_text = key is not None and key.type == "string"
                pairs[self.value(key) if is_text else text_of(key)] = self.field(child, "value")
            elif child.type == "shorthand_property_identifier":
                pairs[text_of(child)] = self.name(child)
            elif child.type == "dictionary_splat":
                pairs |= spread if isinstance(spread := self.inner(child), dict) else {"**": None}
            elif node and node.type in ("object", "dictionary"):
                self.value(child)
        return pairs

    def member(self, owner: Value, name: Value) -> Value:
        is_told = isinstance(name, str) and UNTOLD not in name
        if isinstance(owner, Name):
            if is_told and owner.dotted in ("sys", "process") and name == "argv":
                return [*["node"] * (owner.dotted == "process"), *self.arguments] if self.arguments else None
            if is_told and name != "__dict__" and owner.dotted != "sys.modules":
                return Name(f"{owner.dotted}.{name}"[:200])
            if owner.dotted == "sys.modules":
                return Name(name if is_told else UNTOLD)
            if owner.dotted in _MAY_HIDE:
                self.effect("unread", "it picks a function by a name that the trace does not show")
        elif isinstance(owner, Place) and is_told:
            return {"parent": Place(posixpath.dirname(owner.path) or "."), "name": owner.path}.get(name)
        elif isinstance(owner, dict) and is_told:
            return owner.get(name)
        elif isinstance(owner, list) and type(name) is int and name < len(owner) and None not in owner[:name]:
            return owner[name]
        return None

    def attribute(self, node: Node) -> Value:
        return self.member(self.field(node, "object"), text_of(node.named_children[-1]))

    def subscript(self, node: Node) -> Value:
        return self.member(self.field(node, "value", "object"), self.field(node, "subscript", "index"))

    def operation(self, node: Node) -> Value:
        return _combined(
            self.field(node, "left"), text_of(node.child_by_field_name("operator")), self.field(node, "right")
        )

    def assignment(self, node: Node) -> Value:
        target = node.child_by_field_name("left") or node.child_by_field_name("name")
        is_update = node.type.startswith("augmented")
        value = self.operation(node) if is_update else self.field(node, "right", "value")
        self.bind(target, value)
        return value

    def bind(self, target: Node | None, value: Value) -> None:
        kind = target.type if target else ""
        if target is None:
            return
        if kind in ("identifier", "as_pattern_target"):
            self.names[text_of(target)] = value
        elif kind in _PATTERNS:
            values = value if isinstance(value, list) and len(value) == target.named_child_count else []
            for at, part in enumerate(target.named_children):
                self.bind(part, values[at] if values else None)
        elif kind == "object_pattern":
            for part in target.named_children:
                alias = part.child_by_field_name("value") or part
                self.names[text_of(alias)] = self.member(value, text_of(part.child_by_field_name("key") or part))
        elif isinstance(owner := self.field(target, "value", "object"), list):
            owner[:] = [None, *(value if isinstance(value, list) else [value])[:1_000], None]
        elif isinstance(owner, dict):
            owner.clear()
        elif isinstance(value, Function):
            self.called.discard(value)
            if text_of(target).startswith(("exports.", "module.exports.")):
                self.names[text_of(target).rpartition(".")[2]] = value
        elif library.starts_programs(value) and not (isinstance(owner, Name) and owner.dotted in _MAY_HIDE):
            self.effect("unread", "it hands on a function that starts programs")

    def alias(self, node: Node) -> None:
        self.bind(node.child_by_field_name("alias"), self.value(node.named_children[0]))

    def define(self, node: Node) -> Function:
        self.functions.append(function := Function(node))
        if node.type in _FUNCTIONS:
            self.names[text_of(node.child_by_field_name("name"))] = function
        return function

    def call(self, function: Function, given: list[Value] | None, named: dict[str, Value]) -> Value:
        """With no arguments to give, its caller is unknown."""
        if self.running.count(function) > (given is not None):
            return None
        is_again = function in self.running
        self.called.add(function)
        self.running.append(function)
        node, outer, self.names, returned, self.returned = function.node, self.names, {**self.names}, self.returned, []
        self.steps += len(outer) // 20
        declared = node.child_by_field_name("parameters")
        for at, parameter in enumerate(
            declared.named_children if declared else node.children_by_field_name("parameter")
        ):
            name = re.split(r"[:=\s]", text_of(parameter).lstrip("*."))[0]
            if given is None or is_again:
                self.names[name] = None
            elif text_of(parameter).startswith(("*", "...")):
                self.names[name] = named if text_of(parameter).startswith("**") else given[at:]
            else:
                default = named[name] if name in named else self.field(parameter, "value", "right")
                self.names[name] = given[at] if at < len(given) else default
        results = [self.field(node, "body"), *self.returned]
        # What it may have set outside itself is no longer known.
        shares = self.language != "python" or re.search(rb"\b(?:global|nonlocal) ", node.text or b"")
        outer |= {
            name: None
            for name in outer
            if shares and self.names[name] is not outer[name] and name not in text_of(declared)
        }
        self.names, self.returned = outer, returned
        self.running.pop()
        return results[-1] if len(results) <= 2 else None

    def returns(self, node: Node) -> None:
        self.returned.append(self.inner(node))

    def invoke(self, node: Node) -> Value:
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        listed = node.child_by_field_name("arguments")
        is_method = callee is not None and callee.type in ("attribute", "member_expression")
        owner = self.field(callee, "object") if callee and is_method else None
        name = text_of(callee.named_children[-1]) if callee and is_method else ""
        if not is_method:
            target = Name("import") if callee and callee.type == "import" else self.value(callee)
        else:
            target = self.member(owner, name) if isinstance(owner, Name | dict) else None
        is_lone = listed is not None and listed.type not in ("argument_list", "arguments")
        given, named = ([self.value(listed)], {}) if is_lone else (self.items(listed), self.pairs(listed))
        if isinstance(target, Function):
            return self.call(target, given, named)
        for value in (*given, *named.values()) if self.modules else ():
            if isinstance(value, Name) and not value.dotted.rpartition(".")[2].isupper():
                modules.reach(self, value.dotted, None)
        for function in (value for value in (*given, *named.values()) if isinstance(value, Function)):
            rounds: list[list[Value] | None] = (
                [[item] for item in owner] if isinstance(owner, list) and len(owner) <= flow.MAX_ROUNDS else [None]
            )
            for each in rounds:
                self.call(function, each, {})
        if isinstance(target, Name):
            return self.apply(target, given, named)
        if is_method:
            return library.call_method(self, owner, name, given, named)
        return library.call_unknown(self, "", given, named)

    def apply(self, target: Function | Name, given: list[Value] | None, named: dict[str, Value]) -> Value:
        if isinstance(target, Function):
            return self.call(target, given, named)
        modules.reach(self, target.dotted, None if named else given)
        return library.call_function(self, target.dotted, given or [], named)


def _combined(left: Value, operator: str, right: Value) -> Value:
    if operator == "/" and isinstance(left, Place):
        return Place(as_path([left, right]))
    if operator == "%" and isinstance(left, str):
        return library.formatted(left, right if isinstance(right, list) else [right], {})
    if operator not in ("+", "+="):
        return None
    if isinstance(left, list) or isinstance(right, list):
        return [item for side in (left, right) for item in (side[:1_000] if isinstance(side, list) else [None])]
    if isinstance(left, Contents) and isinstance(right, str):
        return library.replaced(left, "", right, False)
    return joined([left, right]) if isinstance(left, str) or isinstance(right, str) else None


def _nothing(machine: Machine, node: Node) -> None:
    return None


_READERS: dict[str, Callable[[Machine, Node], Value]] = {
    "identifier": Machine.name,
    "concatenated_string": lambda machine, node: joined(machine.items(node)),
    "comment": _nothing,
    **dict.fromkeys(("true", "false"), lambda _, node: node.type == "true"),
    "as_pattern": Machine.alias,
    "return_statement": Machine.returns,
    **dict.fromkeys(
        ("integer", "number"), lambda _, node: int(text) if re.fullmatch(r"[0-9]{1,9}", text := text_of(node)) else None
    ),
    **dict.fromkeys(("string", "template_string"), Machine.string),
    **dict.fromkeys(("parenthesized_expression", "await", "await_expression", "as_expression"), Machine.inner),
    **dict.fromkeys(_LISTS, Machine.items),
    **dict.fromkeys(("dictionary", "object"), Machine.pairs),
    **dict.fromkeys(("attribute", "member_expression"), Machine.attribute),
    **dict.fromkeys(("subscript", "subscript_expression"), Machine.subscript),
    **dict.fromkeys(("binary_operator", "binary_expression"), Machine.operation),
    **dict.fromkeys(
        ("assignment", "assignment_expression", "variable_declarator", "named_expression"), Machine.assignment
    ),
    **dict.fromkeys(("augmented_assignment", "augmented_assignment_expression"), Machine.assignment),
    **dict.fromkeys(("import_statement", "import_from_statement"), modules.imports),
    **dict.fromkeys((*_FUNCTIONS, "lambda", "arrow_function", "function_expression"), Machine.define),
    **dict.fromkeys(("call", "call_expression", "new_expression"), Machine.invoke),
    **dict.fromkeys(_BRANCHES, flow.branches),
    **dict.fromkeys(("for_statement", "for_in_statement", "while_statement", "do_statement"), flow.loop),
    **dict.fromkeys(("list_comprehension", "generator_expression", "set_comprehension"), flow.loop),
}
