"""Respells a bash script so that tree-sitter reads it as bash does.

The grammar is wrong about where a heredoc ends, what it expands, escapes, backticks, `#`, `[`, `{`, a variable inside
a word, and a line that ends a pipeline. Each has a plainer spelling that means the same, and to find them takes only a
knowledge of which quotes are open.
"""

import re
from dataclasses import dataclass, field

HEREDOC = "\x02"  # `<` with this and a number stands for a heredoc
_BARE = "typed_bare__"  # before the name of a variable that was given its braces here
MAX_DEPTH = 40
MAX_PIPES = 500  # in one pipeline, which takes the parser the square of its length

_NEEDS_MENDING = re.compile(r"[\\`\[{#<$\n]|time |;&")
_SHARED = (
    r"""(?P<escape>\\.?)|(?P<backticks>`(?:[^`\\]|\\.)*+`?)|(?P<open>\$\(\(|\$[({])|\$[\w#$?!@*\[-]|(?P<dollar>\$)"""
)
_SINGLE = r"""(?P<single>'[^']*+'?|\$'(?:[^'\\]|\\.)*+'?)"""
_WORD_START = r"(?<![^\s;&|()])"
_TOKENS = {
    "commands": rf"""{_SINGLE}|(?P<bracket>\$?"|\(\(|\()|(?P<inner>(?<=[^\s=;&|(])\$(?:[A-Za-z_]\w*|\$))
        |(?P<pipe>\|)|{_SHARED}|(?P<close>\))|<<<|(?P<hash>\#)|(?P<newline>\n)
        |(?P<heredoc><<-?[ \t]*+(?:'[^']*+'|"[^"]*+"|\\.|[^\s;&|()<>'"\\])++)|(?P<both_ways><>)
        |(?P<falls>;;?&)|(?P<end>;)
        |{_WORD_START}(?:(?P<test>\[(?=\s))|(?P<brace>\{{(?=\S))|(?P<case>case(?=[ \t]+\S+\s+in\s)|esac\b)
            |(?P<timed>time(?:\ -p)?\ (?=[{{!]\s|(?:for|while|until|if)\ )))""",
    '"': rf"""{_SHARED}|(?P<close>")""",
    "heredoc": rf"""{_SHARED}|(?P<quote>")""",
    "${": rf"""{_SINGLE}|(?P<bracket>")|{_SHARED}|(?P<close>\}})""",
    "((": rf"""{_SINGLE}|(?P<bracket>["(])|{_SHARED}|(?P<close>\))""",
}
# Each first passes over what can start no token, which is far quicker than to try every token at every letter.
_PLAIN = {
    "commands": r"""(?:[^\\`$'"()<\#\n;|\[{cet]++|(?!case|esac|time\ )[cet])*+""",
    '"': r"""[^\\`$"]*+""",
    "heredoc": r"""[^\\`$"]*+""",
}
_SCANNERS = {
    state: re.compile(rf"({_PLAIN.get(state, '')})(?:{tokens}|.)", re.VERBOSE | re.DOTALL)
    for state, tokens in _TOKENS.items()
}
_GOES_ON = re.compile(r"(?:[|&;({]|(?<![^\s;])(?:do|then|else|in|if|elif|while|until))\s*\Z")
_CLOSERS = {"commands": ")", '"': '"', "heredoc": "", "${": "}", "((": ")"}
_RESPELLED = {"quote": '\\"', "test": "'['", "brace": '""{', "timed": "", "both_ways": ">>", "falls": ";;"}


@dataclass(slots=True)
class _Frame:
    state: str
    is_substitution: bool = False
    cases: int = 0
    pipes: int = 0
    pending: list[tuple[int, str]] = field(default_factory=list)  # heredocs whose bodies start at the next line


@dataclass(slots=True)
class Mended:
    text: str
    heredocs: list[tuple[str, bool]]  # each body, and whether the shell expands it
    fault: str | None = None


def mended(script: str, state: str = "commands") -> Mended:
    if state == "commands" and len(script) < MAX_PIPES and not _NEEDS_MENDING.search(script):
        return Mended(script, [])
    return _Mender(script, state).run()


def as_typed(text: str) -> str:
    """A part of a mended script, less the marks that the mending put in."""
    text = re.sub(rf"\$\{{{_BARE}(\w+)\}}", r"$\1", text) if _BARE in text else text
    return text.replace(HEREDOC, "<").replace("${$}", "$$")


class _Mender:
    def __init__(self, script: str, state: str) -> None:
        self.script, self.at = script, 0
        self.frames = [_Frame(state)]
        self.out: list[str] = ["\n"]
        self.heredocs: list[tuple[str, bool]] = []
        self.fault: str | None = None
        self.lines_owed = 0  # so that each command stays on its line, which is how the shell names one at fault
        self.word_end = -1

    def run(self) -> Mended:
        while found := _SCANNERS[self.frames[-1].state].match(self.script, self.at):
            if plain := found[1]:
                self.out.append(plain)
            token, self.at = self.script[found.end(1) : found.end()], found.end()
            if spelling := self.respelled(kind, token) if (kind := found.lastgroup) else token:
                self.out.append(spelling)
            if len(self.frames) > MAX_DEPTH or self.frames[-1].pipes > MAX_PIPES:
                self.fault, self.at = "it is too long or nested too deep", len(self.script)
                self.out.append(" : " if self.frames[-1].state == "commands" else "x")
                break
        self.out.append(self.script[self.at :])
        if len(self.frames) > 1:
            self.fault = self.fault or "a quote or bracket is not closed"
            self.out += [_CLOSERS[frame.state] for frame in self.frames[:0:-1]]
        return Mended("".join(self.out[1:]), self.heredocs, self.fault)

    def respelled(self, kind: str, token: str) -> str:
        frame = self.frames[-1]
        in_quotes = frame.state in ('"', "heredoc")
        match kind:
            case "single" if not token.lstrip("$")[1:].endswith("'"):
                self.fault = "a quote or bracket is not closed"
                return f"{token}'"
            case "escape":
                return self.escape(token[1:], frame.state)
            case "dollar":
                return "\\$" if in_quotes else "'$'" if frame.state == "commands" else token
            case "backticks":
                return self.backticks(token, in_quotes)
            case "open" | "bracket":
                return self.open(token, frame)
            case "close" if len(self.frames) > 1 and not frame.cases:
                self.frames.pop()
                self.frames[-1].pending += frame.pending
                self.word_end = self.at if frame.is_substitution else -1
            case "case":
                frame.cases = frame.cases + 1 if token == "case" else max(frame.cases - 1, 0)
            case "inner":
                return "${$}" if token == "$$" else f"${{{_BARE}{token[1:]}}}"
            case "pipe":
                frame.pipes += 1
            case "end":
                frame.pipes = 0
            case "hash":
                if self.out[-1][-1] not in " \t\n;&|()" or self.word_end == self.at - 1:
                    return "'#'"
                end = self.script.find("\n", self.at)
                self.at = len(self.script) if end < 0 else end
                return ""
            case "heredoc":
                frame.pending.append((len(self.heredocs), token[2:]))
                self.heredocs.append(("", False))
                return f"<{HEREDOC}{len(self.heredocs) - 1}"
            case "newline":
                for number, opening in frame.pending:
                    self.heredocs[number] = self.body(opening)
                lines, frame.pending, self.lines_owed = self.lines_owed + 1, [], 0
                is_open = not frame.pipes or _GOES_ON.search("".join(self.out[-3:])[-200:])
                is_pattern = frame.cases and "".join(self.out[-2:]).rstrip().endswith(")")
                frame.pipes = 0
                return ";" * (not is_open and not is_pattern) + "\n" * lines
        return _RESPELLED.get(kind, token)

    def escape(self, letter: str, state: str) -> str:
        if letter == "\n":
            self.lines_owed += 1
            return ""
        if state == "commands":
            return '"\'"' if letter == "'" else f"'{letter}'"
        return '\\\\\\"' if state == "heredoc" and letter == '"' else f"\\{letter or chr(92)}"

    def backticks(self, token: str, in_quotes: bool) -> str:
        if len(token) < 2 or not token.endswith("`"):
            self.fault = "a quote or bracket is not closed"
            return "x"
        inner = re.sub(r'\\([`$\\"])' if in_quotes else r"\\([`$\\])", r"\1", token[1:].removesuffix("`"))
        self.heredocs.append((inner, False))
        return f"$({HEREDOC}{len(self.heredocs) - 1})"  # read as a script of its own, as bash does

    def open(self, token: str, frame: _Frame) -> str:
        if token.endswith("((") or (token == "(" and frame.state == "(("):
            self.frames += [_Frame("((", True) for _ in range(token.count("("))]
        elif token.endswith("("):
            self.frames.append(_Frame("commands", token == "$(" or self.out[-1][-1] in "<>"))
        else:
            self.frames.append(_Frame(token[-1] if token[-1] == '"' else token, True))
        return '"' if token == '$"' else token

    def body(self, opening: str) -> tuple[str, bool]:
        strips_tabs, typed = opening.startswith("-"), opening.removeprefix("-").strip(" \t")
        word = re.sub(r"""'([^']*)'|"([^"]*)"|\\(.)""", r"\1\2\3", typed)
        expands, script, start = word == typed, self.script, self.at
        end = self.at = len(script)
        # In `$(…)`, bash also lets the closing bracket follow the word.
        followers = ("", "\n", ")") if self.frames[-1].is_substitution else ("", "\n")
        at = script.find(word, start)
        while 0 <= at < len(script):
            line_start, after = max(script.rfind("\n", start, at) + 1, start), at + len(word)
            is_continued = expands and script.endswith("\\\n", start, line_start)
            is_continued = is_continued and not script.endswith("\\\\\n", start, line_start)
            is_alone = at == line_start or (strips_tabs and not script[line_start:at].strip("\t"))
            if is_alone and script[after : after + 1] in followers and not is_continued:
                end, self.at = line_start, after + script.startswith("\n", after)
                break
            at = script.find(word, script.find("\n", at) + 1 or len(script))
        self.lines_owed += script.count("\n", start, self.at)
        body = script[start:end]
        if expands and "\\\n" in body and f"\n{word}\n" in f"\n{body}".replace("\\\n", ""):
            self.fault = "a heredoc's last word is split over lines"
        return re.sub(r"(?m)^\t+", "", body) if strips_tabs else body, expands
