"""How the paths that a run touched meet a case's `allowedPaths`."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from autopilot.text import without_braces

_WILD = re.compile(r"[*?\[{]")
_COMMA = re.compile(r",\s+(?![^{]*\})|,(?=!)|\s*\n\s*(?:- )?")
_ANY_NAME = "\x01" * 64


def globs_in(entries: Sequence[str]) -> list[str]:
    """The globs in entries that may each be a list typed as text. `!a, b` has two readings, and is left whole."""
    found = []
    for entry in entries:
        parts = [re.sub(r"^!\s+", "!", part.strip()) for part in _COMMA.split(entry) if part.strip()]
        is_clear = parts and not (parts[0].startswith("!") and not parts[-1].startswith("!"))
        found += parts if is_clear else [entry]
    # Windows joins folders with a backslash, and `**.py` can only mean any depth.
    return [re.sub(r"\*\*(?=\.\w)", "**/*", re.sub(r"(?<=\w)\\(?=[\w*])", "/", glob)) for glob in found]


def resolved(path: str) -> str:
    """A path with `..` resolved. A folder keeps the slash at its end, and stands for any file below it."""
    path = path.replace("\\", "/")
    return posixpath.normpath(path).rstrip("/") + "/" if path.endswith("/") or path == "." else posixpath.normpath(path)


def is_allowed(path: str, globs: Sequence[str], *, may_be_folder: bool = False) -> bool:
    """Whether a resolved path is inside the globs. One outside the run's folder needs a glob that is outside it too."""
    spellings = without_braces(path, 1000)
    return spellings is not None and all(_is_allowed(resolved(each), globs, may_be_folder) for each in spellings)


def _is_allowed(path: str, globs: Sequence[str], may_be_folder: bool) -> bool:
    allowed = [
        each for glob in globs if not glob.startswith("!") for each in _with_contents(glob, not _WILD.search(glob))
    ]
    excepted = [each for glob in _exceptions(globs) for each in _with_contents(glob, True)]
    if not path.endswith("/"):
        # Removing `tests` removes `tests/golden` too.
        holds_one = may_be_folder and any(posixpath.normpath(glob).startswith(f"{path}/") for glob in excepted)
        holds_one = holds_one or any(_may_name(path, glob, may_be_folder) for glob in excepted)
        return not (holds_one or _in_any(path, excepted)) and _in_any(path, allowed)
    below = [path.removeprefix("./") + "/".join([_ANY_NAME] * depth) for depth in (1, 2, 32)]
    return all(_in_any(each, allowed) for each in below) and not any(_reaches_into(path, glob) for glob in excepted)


def _exceptions(globs: Sequence[str]) -> Iterator[str]:
    # Where nothing outside the run's folder is allowed, a leading slash can only mean that folder.
    is_rooted = not any(map(_is_absolute, globs))
    return (glob[1:].lstrip("/") if is_rooted else glob[1:] for glob in globs if glob.startswith("!"))


def _with_contents(glob: str, may_name_a_folder: bool) -> list[str]:
    if glob.endswith("/"):
        return [f"{glob}**"]
    return [glob, f"{glob}/**"] if may_name_a_folder and not glob.endswith("**") else [glob]


def _in_any(path: str, globs: Sequence[str]) -> bool:
    return any(_is_absolute(glob) == _is_absolute(path) and _matches(path, posixpath.normpath(glob)) for glob in globs)


def _matches(path: str, pattern: str) -> bool:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX
    # A trailing slash lets `build/**` cover the removal of `build` itself.
    candidates = [path, path + "/"] if pattern.endswith("/**") else [path]
    return path == pattern or any(glob.globmatch(each, pattern, flags=flags) for each in candidates)


def _may_name(path: str, glob: str, may_be_folder: bool) -> bool:
    """Whether a path that the shell expands, such as `src/*.py`, takes in what a glob names."""
    names, patterns = path.split("/"), posixpath.normpath(glob).split("/")
    if not re.search(r"[*?]", path):
        return False
    if patterns[0] == "**":
        return len(patterns) == 2 and _matches(patterns[1], names[-1])
    if patterns[-1] == "**":
        patterns.pop()
        if len(patterns) >= len(names) and not may_be_folder:
            return False
    elif len(patterns) < len(names) or (len(patterns) > len(names) and not may_be_folder):
        return False
    return all(_matches(a, b) or _matches(b, a) for a, b in zip(names, patterns, strict=False))


def _reaches_into(folder: str, glob: str) -> bool:
    """Whether a glob could match anything below a folder."""
    if _is_absolute(glob) != _is_absolute(folder):
        return False
    names = folder.removeprefix("./").split("/")[:-1]
    for name, pattern in zip(names, posixpath.normpath(glob).split("/"), strict=False):
        if "**" in pattern or pattern.count("{") != pattern.count("}"):
            return True
        if not _matches(name, pattern):
            return False
    return True


def _is_absolute(path: str) -> bool:
    return re.match(r"/|~(/|$)|[A-Za-z]:/", path) is not None
