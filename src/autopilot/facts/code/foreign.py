"""Inline code in a language that is not followed, such as awk, Perl or Ruby.

It counts as read only if each word that can start a program is given plain strings.
"""

import re
from functools import lru_cache

from autopilot.facts.code.values import Effect
from autopilot.facts.texts import ANY_FILE, unescaped

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_STRINGS = rf"(?:[\s,\[\]]*+(?:{_STRING}))++"
_STARTERS = r"system2?|exec|spawn|popen\d?|shell_exec|passthru|proc_open|execute|System\.(?:cmd|shell)|Open3\.\w+|qx"
_WRITERS = r"(?:File|IO)\.write|file_put_contents|write\.csv|write\.table|saveRDS|ggsave|writeLines"
_REMOVERS = r"unlink|File\.delete|FileUtils\.rm\w*|os\.remove|file\.remove"
_ENDS = r"[\s\]]*(?:[);}\n]|\Z|or\b|if\b)"
_SIGNS = {
    "awk": re.compile(
        rf"""\bsystem\ *\((?:(?P<command>{_STRINGS}){_ENDS}|(?P<unread>))|(?P<piped>{_STRING})\ *\|\ *getline
        |\bprintf?\b(?:{_STRING}|\([^()]*\)|[^;}}>|\n"']){{0,300}}+
            (?:>>?\ *(?:(?P<write>{_STRING})\ *(?:[;}}]|\Z)|(?P<untold>))|\|(?!\|)\ *(?P<fed>{_STRING})?(?P<pipe>))
        |(?P<getline>\|\ *getline)|{_STRING}|(?<![\w)\]])\ */(?:[^/\\\n]|\\.)*+/""",
        re.VERBOSE,
    ),
    "other": re.compile(
        rf"""(?<![\w$@-])(?:(?:{_STARTERS})\b\ *\(?(?:(?P<command>{_STRINGS}){_ENDS}|(?=[\s$@\w"'{{/\[])(?P<unread>))
            |(?:{_WRITERS})\ *\(?(?:(?P<write>{_STRING})|(?P<untold>))
            |(?:{_REMOVERS})\b\ *\(?(?P<delete>{_STRING})?(?P<gone>)
            |f?open\ *\(?[^;\n]{{0,80}}?["'](?:[wa][b+]*["']|>)(?P<opened>))
        |`(?P<quoted>[^`]*)`|%x(?P<percent>)|{_STRING}|(?:\A|\s)\#\ [^\n]*""",
        re.VERBOSE,
    ),
}


@lru_cache(maxsize=4_096)
def foreign_effects(language: str, code: str) -> list[Effect]:
    effects = []
    for found in _SIGNS.get(language, _SIGNS["other"]).finditer(code):
        signs = {name: text for name, text in found.groupdict().items() if text is not None}
        typed = signs.get("command") or signs.get("piped") or signs.get("fed")
        if typed or "quoted" in signs:
            words = [unescaped(each[1:-1]) for each in re.findall(_STRING, typed)] if typed else [signs["quoted"]]
            effects.append(Effect("shell", 0, " ".join(words).replace("#{", "${")))
        elif path := signs.get("write") or signs.get("delete"):
            effects.append(Effect("write" if "write" in signs else "delete", 0, path[1:-1]))
        elif "opened" in signs:
            named = [
                each[1:-1].lstrip("> ") for each in re.findall(_STRING, code[found.start() : found.end() + 200])[:2]
            ]
            effects.append(Effect("write", 0, next((name for name in named if re.search(r"[./]", name)), ANY_FILE)))
        elif signs.keys() & {"untold", "gone"}:
            effects.append(Effect("write" if "untold" in signs else "delete", 0, ANY_FILE))
        elif signs:
            effects.append(Effect("unread", 0, "its code starts a program that the trace does not name"))
    return effects
