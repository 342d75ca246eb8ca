"""Reads PowerShell, and the plain commands of `cmd`, into the same tree as bash."""

import re

from tree_sitter import Node as Syntax

from autopilot.facts.grammars import parsed, text_of
from autopilot.facts.programs import table
from autopilot.facts.shell import tree
from autopilot.facts.shell.bash import NOT_BASH
from autopilot.facts.shell.mending import MAX_DEPTH
from autopilot.facts.shell.tree import Block, Branches, Computed, Literal, Node, Part, Simple, Unread, Word

_CMDLETS = {
    "remove-item": "rm ri del erase rd rmdir",
    "copy-item": "cp copy cpi xcopy",
    "move-item": "mv move mi",
    "rename-item": "ren rename rni",
    "get-content": "cat gc type",
    "get-childitem": "ls dir gci",
    "select-string": "sls findstr",
    "new-item": "ni",
    "add-content": "ac",
    "tee-object": "tee",
    "start-process": "start saps",
    "invoke-webrequest": "iwr irm",
    "foreach-object": "% foreach",
    "where-object": "? where",
    "select-object": "select",
    "sort-object": "sort",
    "cd": "set-location sl chdir push-location",
    "popd": "pop-location",
    "echo": "write-output write",
    "eval": "invoke-expression iex",
    "mkdir": "md",
}
_ALIASES = {alias: name for name, aliases in _CMDLETS.items() for alias in aliases.split()}
_CMDLET = re.compile(r"[a-z]+-[a-z]+")
# By PowerShell's custom, a cmdlet with one of these verbs changes nothing.
_ONLY_LOOKS = re.compile(
    r"(?:get|test|select|sort|where|measure|format|write|convert\w*|compare|group|resolve|wait|read)-"
)
_HARMLESS_METHODS = re.compile(
    r"(?i)to\w+|trim\w*|split|join|replace|substring|contains\w*|(?:starts|ends)with|\w*indexof|is\w+|get(?!type|method)\w*"
    r"|read\w+|exists|combine|format|match\w*|escape|pad\w+|add|equals|parse|round|min|max|floor|ceiling"
)
_PIECE = re.compile(
    r"""@'\n(?P<here>.*?)\n'@|@"\n(?P<expanding>.*?)\n"@|'(?P<single>(?:[^']|'')*+)'|"(?P<double>(?:[^"`]|`.|"")*+)"
    |(?P<space>(?:[\s,]|`\n)+)|(?P<computed>\x02)|(?P<bare>(?:[^\s,'"`\x02]|`.)+|.)""",
    re.VERBOSE | re.DOTALL,
)
_VARIABLE = re.compile(r"(?<!`)(\$[\w:]+(?:\.\w+)*|\$\{[^}]*\}|\$\([^)]*\)?)")
_INNER = (
    "sub_expression",
    "parenthesized_expression",
    "script_block_expression",
    "array_expression",
    "hash_literal_expression",
)
# The grammar does not know the options of other programs, so a letter stands in for their dashes.
_DASH, _ONLY_FOR_PROGRAMS = "\ua7f7", re.compile(r"(?<= )(?:--(?!\$)|-(?= *[|;\n]))")
# Nor does it know a list of bare words, a size in capitals, or a quote that starts inside a word.
_NOT_IN_THE_GRAMMAR = re.compile(
    r"""(?P<list>(?<= )[A-Za-z.*][\w./\\*-]*+(?:, ?[\w./\\*-]++)*+(?:,(?=['"]))?)|(?P<size>\b\d++[KMGT]B\b)
    |(?<=[\w][:=])(?P<joined>"[^"]*+"|'[^']*+')|"[^"]*+"|'[^']*+'""",
    re.VERBOSE,
)
_CMD_PIECE = re.compile(r"""(&&|\|\||[|&\n])|(\d?>>?(?:&\d)?|<)|((?:"[^"\n]*"?|\^.|[^\s"&|<>^])+)""")


def read_powershell(script: str) -> Block:
    source = _ONLY_FOR_PROGRAMS.sub(lambda dashes: _DASH * len(dashes[0]), f"{script}\n")
    root = parsed("powershell", source.encode())
    if root and root.has_error:
        root = parsed("powershell", _NOT_IN_THE_GRAMMAR.sub(_respelled, source).encode())
    parts = _statements(root, 0) if root else []
    return Block([*parts, Unread(NOT_BASH, script)] if not root or root.has_error else parts)


def _respelled(found: re.Match[str]) -> str:
    text = found[0]
    return {"list": text.replace(",", " "), "size": text.lower(), "joined": f" {text}"}.get(found.lastgroup or "", text)


def _statements(node: Syntax, depth: int) -> list[Node]:
    if depth > MAX_DEPTH:
        return [Unread("it is nested too deep", text_of(node))]
    while node.named_child_count == 1 and node.type.endswith("_expression"):
        node = node.named_children[0]
    kind, children = node.type, node.named_children
    if kind == "command":
        return [_command(node, depth)]
    if kind == "assignment_expression" and re.fullmatch(r"\$\w+", name := text_of(children[0]).strip()):
        typed = text_of(children[-1]).strip()
        is_text = text_of(children[1]) == "=" and typed[:1] in "'\"@" and len(words := _words(typed)) == 1
        value = words[0] if is_text else [Computed([], name)]
        return [*_statements(children[-1], depth + 1), Simple([], [tree.Assignment(name[1:].lower(), [value])])]
    parts = [part for child in children for part in _statements(child, depth + 1)]
    if kind == "pipeline_chain" and len(children) > 1:
        if children[0].type != "command":  # an expression feeds the pipe
            words = _words(text_of(children[0]))
            is_text = len(words) == 1 and text_of(children[0])[:1] in "'\"@"
            commands = [part for child in children[1:] for part in _statements(child, depth + 1)]
            source = Simple(["echo", words[0] if is_text else [Computed([], "$value")]])
            return [*parts[: len(parts) - len(commands)], tree.Pipeline([source, *commands])]
        return [tree.Pipeline(parts)]
    if kind == "invokation_expression":
        method = next((text_of(child) for child in children if child.type == "member_name"), "")
        parts += (
            [] if _HARMLESS_METHODS.fullmatch(method) else [Unread("it calls a method of .NET", text_of(node), False)]
        )
    if kind == "redirection" and not re.fullmatch(r"\s*[\d*]?>(?:&\d|\s*\$null)\s*", text_of(node)):
        parts.append(_with_redirects(Simple([]), [node]))
    if kind in ("statement_block", "script_block"):
        return [Branches([Block(parts)], loop=text_of(node).lower().replace("$", " "))]
    return parts


def _command(node: Syntax, depth: int) -> Node:
    source, start = node.text or b"", node.start_byte
    inner, redirects, pieces, at = list[Node](), list[Syntax](), list[bytes](), 0
    stack = node.children[::-1]
    while stack:
        child = stack.pop()
        is_call = child.type == "invokation_expression"
        if child.type in (*_INNER, "redirection", "command_invokation_operator") or is_call:
            pieces += [source[at : child.start_byte - start], b"\x02" if child.type in _INNER or is_call else b" "]
            at = child.end_byte - start
            redirects += [child] * (child.type == "redirection")
            inner += _statements(child, depth + 1) if child.type != "redirection" else []
        elif child.type == "string_literal":
            inner += _statements(child, depth + 1)
        else:
            stack += child.children[::-1]
    words = _words(b"".join([*pieces, source[at:]]).decode(errors="replace"))
    if words and isinstance(words[0], str):
        name = words[0].lower()
        words[0] = name = _ALIASES.get(name, name if _CMDLET.fullmatch(name) and name[:4] != "git-" else words[0])
        if _CMDLET.fullmatch(name) and (name in table() or text_of(node).lstrip("& ")[:1].isupper()):
            words = [_option(name, word) if isinstance(word, str) and word[:1] == "-" else word for word in words]
            if name not in table() and not _ONLY_LOOKS.match(name):
                inner.append(Unread("its cmdlet is unknown", text_of(node), False))
        elif name in ("cd", "echo", "mkdir"):
            words = [
                word for word in words if not (isinstance(word, str) and word.lower() in ("-path", "-literalpath"))
            ]
    command = _with_redirects(Simple(words), redirects)
    return Block([*inner, command]) if inner else command


def _option(cmdlet: str, word: str) -> str:
    """A parameter may be cut short."""
    named = {option for row in table().get(cmdlet, ()) for option in row.named if option.startswith(word.lower())}
    return named.pop() if len(named) == 1 else word.lower()


def _with_redirects(command: Simple, redirects: list[Syntax]) -> Simple:
    for redirect in redirects:
        found = re.fullmatch(r"(?s)\s*([\d*]?>[>&]?)\s*(.*?)\s*", text_of(redirect))
        if found and found[2].lower() != "$null":
            command.redirects += [tree.Redirect(found[1].lstrip("*"), word) for word in _words(found[2])[:1]]
    return command


def _words(text: str) -> list[Word]:
    words: list[list[Part]] = [[]]
    for piece in _PIECE.finditer(text.replace(_DASH, "-")):
        kind = piece.lastgroup or ""
        if kind == "space":
            words.append([])
        elif kind == "computed" or (not words[-1] and re.fullmatch(r"@\w+", piece[0])):  # a list that is spread
            words[-1].append(Computed([], "$value"))
        elif kind in ("here", "single"):
            words[-1].append(
                Literal(_with_slashes(piece[kind].replace("''", "'") if kind == "single" else piece[kind]), True)
            )
        else:
            for at, part in enumerate(_VARIABLE.split(piece[kind])):
                if at % 2:
                    words[-1].append(tree.Variable(part[1:].lower(), True, part if part[1] != "(" else "$value"))
                elif part or kind != "bare":
                    plain = re.sub(
                        r"(?s)`(.)", lambda sign: {"n": "\n", "t": "\t", "r": ""}.get(sign[1], sign[1]), part
                    )
                    words[-1].append(Literal(_with_slashes(plain), True))
    return [
        "".join(part.text for part in parts if isinstance(part, Literal))
        if all(isinstance(part, Literal) for part in parts)
        else parts
        for parts in words
        if parts
    ]


def _with_slashes(text: str) -> str:
    return text.replace("\\", "/") if re.fullmatch(r"[\w .:*~\\/-]{1,300}", text) else text


def read_cmd(script: str) -> Block:
    parts: list[Node] = []
    words: list[Word] = []
    redirects: list[tree.Redirect] = []
    operator = ""
    for joint, redirect, typed in _CMD_PIECE.findall(f"{script}\n"):
        if joint:
            name = words[0].lower().lstrip("@") if words and isinstance(words[0], str) else ""
            if name in ("for", "if", "goto", "robocopy", "forfiles", "mklink") or name[:1] == "(":
                parts.append(Unread("only the plain commands of cmd are read", script, False))
            elif name in _ALIASES or name in ("cd", "echo", "mkdir", "call"):
                operands = [
                    word for word in words[1:] if not (isinstance(word, str) and re.fullmatch(r"/-?\w(?::\w+)?", word))
                ]
                parts.append(Simple([*[_ALIASES.get(name, name)] * (name != "call"), *operands], [], redirects))
            elif words and name != "rem" and not name.startswith(":"):
                parts.append(Simple(words, [], redirects))
            words, redirects, operator = [], [], ""
        elif redirect:
            operator = "" if "&" in redirect else redirect
        else:
            text = _with_slashes(re.sub(r'\^(.)|"', r"\1", typed))
            word: Word = [Computed([], text)] if re.search(r"%[\w~]|!\w+!", text) else text
            if operator and text.lower() != "nul":
                redirects.append(tree.Redirect(operator, word))
            words += [] if operator else [word]
            operator = ""
    return Block(parts)
