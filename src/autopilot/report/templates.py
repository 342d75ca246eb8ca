"""The page's assets, and its templates with all text escaped."""

from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

_ORDER = {"elements.js": -1, "page.css": -1, "main.js": 1}  # other assets come between, by name


def rendered(template: str, **values: Any) -> Markup:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset), autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    return Markup(environment.get_template(template).render(values))


def bundle(suffix: str) -> str:
    names = (each.name for each in (files("autopilot.report") / "assets").iterdir() if each.name.endswith(suffix))
    return "\n".join(map(_asset, sorted(names, key=lambda name: (_ORDER.get(name, 0), name))))


def _asset(name: str) -> str:
    return (files("autopilot.report") / "assets" / name).read_text(encoding="utf-8")
