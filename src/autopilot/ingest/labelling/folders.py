"""Takes facts from the names in a log's path, as `--layout '{variant}/{task}/{trial}'` says."""

import re
from pathlib import Path

from autopilot.errors import InputError
from autopilot.ingest.labelling.facts import Facts, facts_of, name_of

_FIELD = re.compile(r"\{([\w -]+)\}")
_EXTENSIONS = re.compile(r"(?i)(\.traj)?(\.[a-z][a-z0-9]*)?(\.(gz|zst|zstd))?$")
_MAX_BLANKS = 4  # in one name: each multiplies the ways in which it can be matched


class FolderLayout:
    def __init__(self, layout: str) -> None:
        self.layout = layout
        self.names = [name_of(name) for name in _FIELD.findall(layout)]
        levels = [level for level in layout.replace("\\", "/").split("/") if level not in ("", ".")]
        if not self.names or {*"{}"} & {*_FIELD.sub("", layout)} or len({*self.names}) < len(self.names):
            raise InputError(f"--layout {layout}: name each fact once, in braces, as in '{{variant}}/{{task}}'.")
        if "**" in layout or any(level.count("{") + level.count("*") > _MAX_BLANKS for level in levels):
            raise InputError(f"--layout {layout}: a level takes up to {_MAX_BLANKS} facts or `*`, and no `**`.")
        self.levels = [re.compile("(.+)".join(map(_literal, _FIELD.split(level)[::2])), re.DOTALL) for level in levels]

    def facts(self, log: Path, top: Path) -> Facts:
        """The layout starts under the named folder. For a file that was named itself, it ends at the file."""
        names = log.parts[1:][-len(self.levels) :] if log == top else log.relative_to(top).parts
        values: list[str] = []
        for depth, (level, name) in enumerate(zip(self.levels, names, strict=False), 1):
            bare = _EXTENSIONS.sub("", name) if depth == len(names) else name
            if found := level.fullmatch(bare) or level.fullmatch(name):
                values += found.groups()
            if not found or len(names) < len(self.levels):
                raise InputError(
                    f"{log}: {'/'.join(names)} does not fit --layout {self.layout}. "
                    "Name the folder in which the layout starts, and only logs that follow it."
                )
        try:
            return facts_of(dict(zip(self.names, values, strict=True)))
        except ValueError as error:
            raise InputError(f"{log}: by --layout {self.layout}, {error}. Write * for a name to pass over.") from error


def _literal(text: str) -> str:
    return ".*".join(map(re.escape, text.split("*")))
