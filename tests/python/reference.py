"""`make docs`: fills each marked stretch of the reference from the code that holds its facts."""

import re
import textwrap
from enum import EnumType
from functools import partial
from statistics import mode

import yaml
from pydantic_core import PydanticUndefined
from support import ROOT
from typer.main import get_command

from autopilot.cli.main import application
from autopilot.ingest import readers
from autopilot.preflight.loading.case import Case
from autopilot.preflight.loading.check_format import Check

PAGES = sorted((ROOT / "docs/reference").glob("*.md"))
MARKED = re.compile(r"(?s)(<!-- make docs: ([\w ]+) -->\n).*?(<!-- end -->)")
SHARED_OPTIONS = ("data", "models", "since", "until", "root")


def item(text):
    return textwrap.fill(f"- {' '.join(text.split())}", 120, subsequent_indent="  ", break_on_hyphens=False)


def each_command(group, name="autopilot"):
    for word, command in group.commands.items():
        if not hasattr(command, "commands") or command.invoke_without_command:
            yield f"{name} {word}", command
        if hasattr(command, "commands"):
            yield from each_command(command, f"{name} {word}")


def spelling(parameter):
    kind, name = parameter.type_descriptor.annotation, parameter.opts[0]
    value = ("|".join(kind) if isinstance(kind, EnumType) else "") or parameter.metavar or parameter.name.upper()
    return value if not name.startswith("-") else name if parameter.is_flag else f"{name} {value}"


def commands():
    """An option that means the same to several commands is described once."""
    found = dict(each_command(get_command(application())))
    every = [parameter for command in found.values() for parameter in command.params if not parameter.hidden]
    usual = [mode(each.help for each in every if each.name == name) for name in SHARED_OPTIONS]
    shared = {each.help: each for each in every if each.help in usual}

    def described(parameter):
        default = f" Default: `{parameter.default}`." if parameter.default else ""
        return item(f"`{spelling(parameter)}`: {parameter.help}{default}")

    yield from ["These options mean the same wherever they are taken:", "", *map(described, shared.values())]
    for name, command in found.items():
        also = ", ".join(f"`{each.opts[0]}`" for each in command.params if each.help in shared)
        summary = " ".join(command.help.split()) + f" It takes {also}." * bool(also)
        own = [described(each) for each in command.params if not each.hidden and each.help not in shared]
        yield from ["", f"## {name}", "", textwrap.fill(summary, 120, break_on_hyphens=False), *[""] * bool(own), *own]


def finding_models():
    """The YAML of each built-in finding, by name."""
    files = (yaml.safe_load(path.read_text()) for path in sorted(ROOT.glob("models/findings/**/*.yml")))
    return {model["name"].removeprefix("finding_"): model for file in files for model in file.get("models", ())}


def findings(kind):
    for name, model in sorted(finding_models().items()):
        meta, paragraphs = model["config"]["meta"], model["description"].split("\n\n")
        if kind == next((each for each in ("integrity", "risk") if meta.get(each)), "process"):
            first_sentence = re.split(r"(?<=\.)\s+(?=[A-Z])", paragraphs[0].strip())[0]
            examples = " ".join(paragraphs[-2:]).replace("**", "*") if kind == "integrity" else ""
            yield item(f"**`{name}`.** {first_sentence} {examples}")


def formats():
    modules = dict.fromkeys([*readers._READERS, *readers._BINARY_READERS])
    lines = []
    for files, notes, *_ in (module.__doc__.split("\n\n") for module in modules):
        name, _, rest = " ".join(notes.split()).removeprefix("As ").partition("`.")
        lines.append(item(f"**{name}`.** {files} {rest}"))
    return sorted(lines)


def keys(model):
    for name, field in model.model_fields.items():
        has_default = field.default is not PydanticUndefined and (field.default or field.default is False)
        default = f" Default: {str(field.default).lower()}." if has_default else ""
        yield item(f"`{field.alias or name}`: {field.description}{default}")


LISTS = {
    "commands": commands,
    "formats": formats,
    "case keys": partial(keys, Case),
    "checks": partial(keys, Check),
    **{kind: partial(findings, kind) for kind in ("integrity", "risk", "process")},
}


def filled(page):
    return MARKED.sub(lambda marked: marked[1] + "\n".join(LISTS[marked[2]]()) + f"\n{marked[3]}", page.read_text())


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(filled(page))
