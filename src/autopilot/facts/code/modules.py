"""What code imports, and what it calls in modules that may be the run's own."""

from typing import TYPE_CHECKING

from tree_sitter import Node

from autopilot.facts.code import library
from autopilot.facts.code.values import Name, Value, as_text
from autopilot.facts.grammars import text_of
from autopilot.facts.texts import UNTOLD

if TYPE_CHECKING:
    from autopilot.facts.code.machine import Machine


def imports(machine: "Machine", node: Node) -> None:
    origin = node.child_by_field_name("module_name") or node.child_by_field_name("source")
    module = library.module_named(text_of(origin).strip("'\"")).dotted
    if module:
        machine.effect("import", module)
    stack = [child for child in node.named_children if child != origin]
    while stack:
        child = stack.pop()
        name = text_of(child.child_by_field_name("name") or child)
        if child.type in ("import_clause", "named_imports", "namespace_import"):
            stack += child.named_children
        elif child.type == "wildcard_import":
            machine.starred.append(module)
        else:
            whole = module if child.type == "identifier" else f"{module}.{name}" if module else name
            alias = text_of(child.child_by_field_name("alias"))
            machine.names[alias or name] = Name("$" if whole in ("zx.$", "bun.$", "execa.$") else whole)
            if machine.language == "python":
                machine.effect("import", whole)


def reach(machine: "Machine", dotted: str, given: list[Value] | None) -> None:
    """Notes a call into another module. After a few, its arguments count as unknown."""
    machine.steps += len(machine.modules) // 20
    names = [f"{module}.{dotted}" for module in machine.starred[:5] if module in machine.modules and "." not in dotted]
    for name in [dotted] if dotted.startswith(tuple(machine.modules)) else names:
        earlier = machine.reached.setdefault(name, [])
        words = [UNTOLD] if given is None or len(earlier) > 3 else [as_text(value) for value in given]
        if words not in earlier:
            earlier.append(words)
            machine.effect("call", name).words = words
