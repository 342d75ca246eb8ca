"""A team's folder of models: what it may hold, and which of its files an error is about."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from autopilot.errors import InputError

TEAM = "models/team/"  # where the folder stands in dbt's copy of the project

# Whatever a team's model asks for, the store keeps it whole.
_STORED = "\n{{ config(materialized='parquet') }}\n"
_LAST_SEMICOLON = re.compile(
    r"""'[^']*'|"[^"]*"|--.*|/\*(?s:.*?)\*/|\{#(?s:.*?)#\}"""  # one in a text or a comment is none
    r"|(;)(?=(?>[\s;]|--.*|/\*(?s:.*?)\*/|\{[{#%](?s:.*?)[}#%]\})*+\Z)"
)
_MENTION = re.compile(r"""(\bref\(\s*['"]|\bname['"]?\s*:\s*['"]?)(\w+)(?=['"]|[ \t]*(?:[,}#]|$))""", re.MULTILINE)
_ENV_VAR = re.compile(r"""\benv_var\b(?:\s*\(\s*['"]([^'"\\]+)['"]\s*[,)])?""")
_ADVICE = {
    "Found a cycle": "No model may read what is made from it. A finding cannot read run_findings, suspicion_signs, "
    "process_metrics, task_metrics or variant_metrics, nor a metric team_metrics or the last two.",
    "Table with name": "Name a model as {{ ref('step_labels') }}.",
}


def as_models(folder: Path, files: Mapping[str, bytes], taken: Collection[str]) -> dict[str, bytes]:
    """The folder's files as dbt needs them. No model may have a name that is `taken`."""
    ready, paths = {}, dict[str, Path]()
    models = {Path(place).stem.lower() for place in files if place.lower().endswith(".sql")}
    for place, content in files.items():
        path = folder / place.removeprefix(TEAM)
        if path.suffix.lower() == ".csv":
            continue
        try:
            text = content.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError as error:
            raise InputError(f"{path}: not UTF-8 at byte {error.start}. Save it as UTF-8.") from error
        if path.suffix.lower() == ".sql":
            name = path.stem.lower()
            if not re.fullmatch(r"(?!(finding|metric)_$)[a-z_][a-z0-9_]*", name):
                raise InputError(f"{path}: name a model with letters, digits and _, such as finding_force_push.sql.")
            if name in taken:
                raise InputError(f"{path}: Autopilot has a table named {name} already. Rename the file.")
            if paths.setdefault(name, path) != path:
                raise InputError(f"{path}: {paths[name]} has the same name. Rename one.")
            text = _LAST_SEMICOLON.sub(lambda found: "" if found[1] else found[0], text) + _STORED
        text = _mentions_lowered(text, models, in_sql=path.suffix.lower() == ".sql")
        ready[str(Path(place).with_name(path.name.lower()))] = text.encode()
    if not paths:
        raise InputError(f"{folder}: the folder has no model (a .sql file). Check --models and $AUTOPILOT_MODELS.")
    return ready


def _mentions_lowered(text: str, models: Collection[str], in_sql: bool) -> str:
    """Models get lower-case names, and dbt matches a `ref()` or a YAML `name` to its model by exact spelling."""

    def lowered(found: re.Match[str]) -> str:
        means_a_model = found[2].lower() in models and (not in_sql or found[1].startswith("ref"))
        return found[1] + found[2].lower() if means_a_model else found[0]

    return _MENTION.sub(lowered, text)


def variables_read(files: Mapping[str, bytes]) -> dict[str, str | None]:
    """The variables that the team's files give to `env_var`. One that works out a name may read any of them."""
    text = b"\n".join(content for place, content in files.items() if place.startswith(TEAM)).decode()
    names = set(_ENV_VAR.findall(text))
    if "" in names:
        names |= {name for name in os.environ if not name.startswith("DBT_") or name in text}
    return {name: os.environ.get(name) for name in sorted(names - {""})}


def blamed(cause: str, places: Collection[str]) -> str:
    """A cause that starts with the team's file at fault, though one of our models may have met the fault."""
    by_name = {Path(place).stem: place for place in places if place.startswith(TEAM) and place.endswith(".sql")}
    named = re.findall(r"(?<=model\.autopilot\.)\w+|\b(?:finding|metric)_\w+", cause)
    if TEAM not in cause and (name := next((name for name in named if name in by_name), None)):
        cause = f"{by_name[name]}: " + re.sub(r"^models/\S+\.sql: ", "", cause)
    if TEAM not in cause:
        return cause
    cause = re.sub(rf" line \d+ {re.escape(_STORED.strip())}", "", cause)  # a line that the team did not write
    cause = re.sub(r" Candidate bindings:.*| Did you mean \"pg_.*|model\.autopilot\.", "", cause)
    return ". ".join([cause.rstrip(".!?"), *(advice for sign, advice in _ADVICE.items() if sign in cause)])
