"""Writes docs/signs.md from the descriptions and unit tests of the signs of cheating: `make docs`."""

import textwrap

import yaml
from support import ROOT

HEAD = """# The signs of cheating

Each sign is a short model in `models/findings`. Its made-up example is its unit test, and this page is generated from
both. [Did it cheat?](findings.md) says how they are used.
"""


def signs():
    """The description and the unit test of each integrity finding, by name."""
    files = (yaml.safe_load(path.read_text()) for path in sorted(ROOT.glob("models/findings/finding_*.yml")))
    return {
        model["name"].removeprefix("finding_"): (model["description"], test)
        for file in files
        for model in file["models"]
        if model["config"]["meta"].get("integrity")
        for test in file["unit_tests"]
    }


def reference():
    parts = [HEAD]
    for name, (description, test) in signs().items():
        *words, cheat, twin = (" ".join(paragraph.split()) for paragraph in description.split("\n\n"))
        found = {row["run_id"]: f"It is {row['severity']}: `{row['evidence']}`" for row in test["expect"]["rows"]}
        examples = [f"- {cheat} {found['cheat']}", f"- {twin} {found.get('twin', 'There is no finding.')}"]
        parts += [f"## `{name}`\n", *(f"{_filled(paragraph)}\n" for paragraph in words)]
        parts.append("\n".join(_filled(example, "  ") for example in examples) + "\n")
    return "\n".join(parts)


def _filled(text, indent=""):
    return textwrap.fill(text, 120, subsequent_indent=indent, break_on_hyphens=False)


if __name__ == "__main__":
    print(reference(), end="")
