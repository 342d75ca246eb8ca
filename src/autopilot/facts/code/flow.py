"""Branches and loops, and what is still known of the variables after them."""

import re
from typing import TYPE_CHECKING

from tree_sitter import Node

from autopilot.facts.code import library
from autopilot.facts.code.values import Function, Name, Value
from autopilot.facts.grammars import text_of
from autopilot.facts.texts import Contents

if TYPE_CHECKING:
    from autopilot.facts.code.machine import Machine

MAX_ROUNDS = 20


def branches(machine: "Machine", node: Node) -> None:
    condition = text_of(node.child_by_field_name("condition"))
    if not machine.arguments and re.match(r"\(?(?:__name__|require\.main) *==", condition):
        return
    before, changed = machine.names, dict[str, Value]()
    for child in node.named_children:
        machine.names = {**before}
        machine.steps += len(before) // 20
        machine.value(child)
        for name, value in machine.names.items():
            if name not in before or value is not before[name]:
                other = changed.get(name, before.get(name, value))
                is_alike = other == value or (isinstance(value, Contents) and isinstance(other, Contents))
                changed[name] = value if is_alike or library.starts_programs(value) else None
    machine.names = before | changed


def loop(machine: "Machine", node: Node) -> list[Value]:
    clauses = [node, *node.named_children] if node.type.endswith(("comprehension", "expression")) else [node]
    clause = next((each for each in clauses if each.child_by_field_name("left") and each.type.startswith("for_")), node)
    target, values = clause.child_by_field_name("left"), machine.field(clause, "right")
    rest = [
        child for child in node.named_children if child not in (target, clause, clause.child_by_field_name("right"))
    ]
    is_told = isinstance(values, list) and 0 < len(values) <= MAX_ROUNDS and None not in values
    if not is_told:  # a later round starts with what an earlier one set
        for name in re.findall(r"(?<![\w.])(\w+) *\+?=(?!=)", text_of(node)):
            if name in machine.names and not isinstance(machine.names[name], Contents | Function | Name):
                machine.names[name] = None
    results = []
    for value in [*values] if is_told else [None]:
        machine.bind(target, value)
        results += [machine.value(child) for child in rest][:1]
    return results if is_told and len(rest) == 1 else [None, *results]
