"""Reads bash. Any node of the grammar that is not named here becomes `Unread`."""

import re
from functools import lru_cache

from tree_sitter import Node as Syntax

from autopilot.facts.grammars import parsed
from autopilot.facts.shell import tree
from autopilot.facts.shell.mending import HEREDOC, MAX_DEPTH, as_typed, mended
from autopilot.facts.shell.tree import Block, Branches, Computed, Literal, Node, Part, Simple, Unread, Word
from autopilot.facts.texts import unescaped

NOT_BASH = "its syntax is not understood"

_PLAIN = re.compile(rb"""[^\n'"\\$`<>(){}=;&|]*+(?:[ \t][^\n'"\\$`<>(){};&|]*+)?""")
_BARE_WORDS = re.compile(rb"[\w./:=@%+,*~-]++(?: [\w./:=@%+,*~-]++)*+")
_NOT_LITERAL = re.compile(r"""[\s'"\\$`<>();&|]""")
_QUOTED_ESCAPE = re.compile(r"""\\([$`"\\])""")
_EXPANDS = re.compile(r"\$[\w({]|`")
_PARAMETER = re.compile(r"\$\{?(\w+|[@*$])(\[[@*]\])?\}?")
_KEYWORDS = {"{", "}", "if", "then", "elif", "else", "fi", "for", "while", "until", "do", "done", "case", "esac", "!"}
_JOINED = {"list", "pipeline", "negated_command", "redirected_statement"}
_SIMPLE = {"command", "declaration_command", "unset_command", "variable_assignments"}
_SEQUENCES = {"program", "compound_statement", "do_group", "subshell", "elif_clause", "else_clause", "ERROR"}
_STATEMENTS = _JOINED | _SIMPLE | _SEQUENCES | {"variable_assignment", "test_command", "function_definition"}
_STATEMENTS |= {"if_statement", "case_statement", "while_statement", "for_statement", "c_style_for_statement"}
_REDIRECTS = {"file_redirect", "herestring_redirect"}


class _NotUnderstood(Exception):
    pass


def read_bash(script: str, depth: int = 0) -> Block:
    return (_remembered if len(script) < 10_000 else _read)(script, depth)


def _read(script: str, depth: int) -> Block:
    whole = mended(script)
    source = f"{whole.text}\n".encode()
    if not (root := parsed("bash", source)):
        return Block([Unread(NOT_BASH, script, False)])
    parts = _Reader(source, whole.heredocs, depth).sequence(root.children)
    if whole.fault or root.has_error:
        parts.append(Unread(whole.fault or NOT_BASH, script))
    return Block(parts)


_remembered = lru_cache(maxsize=2_048)(_read)


class _Reader:
    def __init__(self, source: bytes, heredocs: list[tuple[str, bool]], depth: int) -> None:
        self.source, self.heredocs, self.depth = source, heredocs, depth

    def text(self, node: Syntax) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def sequence(self, children: list[Syntax]) -> list[Node]:
        parts: list[Node] = []
        for child in children:
            kind = child.type
            if kind in _STATEMENTS:
                parts.append(self.statement(child, kind))
            elif kind == "&" and parts:
                parts[-1] = Block([parts[-1]], in_background=True)
            elif kind == "comment" or kind in _REDIRECTS:  # the first hides text, as every true comment has gone
                parts.append(Unread(NOT_BASH, self.text(child)))
        return parts

    def statement(self, node: Syntax, kind: str) -> Node:
        if self.depth > MAX_DEPTH:
            return Unread("it is nested too deep", self.text(node))
        self.depth += 1
        try:
            if kind in _SIMPLE:
                return self.simple(node)
            return self.joined(node) if kind in _JOINED else self.compound(node, kind)
        except _NotUnderstood:
            return Unread(NOT_BASH, self.text(node))
        finally:
            self.depth -= 1

    def compound(self, node: Syntax, kind: str) -> Node:
        children = node.children
        if kind == "variable_assignment":
            return Simple([], [self.assignment(node)])
        if kind == "test_command" or (children and children[0].type == "(("):
            typed = as_typed(self.text(node))
            return Simple(["[[", [Computed(self.scripts_in(children), typed[2:].strip())]], line=node.start_point.row)
        if kind in _SEQUENCES:
            return Block(self.sequence(children), is_subshell=kind == "subshell")
        if kind == "if_statement":
            then = next((at for at, child in enumerate(children) if child.type == "then"), 0)
            branches = [child for child in children[then:] if child.type in ("elif_clause", "else_clause")]
            body = Block(self.sequence(children[then : children.index(branches[0]) if branches else None]))
            return Block([*self.sequence(children[:then]), Branches([body, *self.sequence(branches)], is_if=True)])
        if kind == "while_statement":
            return Branches([Block(self.sequence(children))], loop=self.text(node))
        if kind == "case_statement":
            items = [child for child in children if child.type == "case_item"]
            heads = [*node.children_by_field_name("value")]
            heads += [value for item in items for value in item.children_by_field_name("value")]
            return Block([*self.scripts_in(heads), Branches([Block(self.sequence(item.children)) for item in items])])
        if not (body_node := node.child_by_field_name("body")):
            raise _NotUnderstood
        inner, typed = self.statement(body_node, body_node.type), as_typed(self.text(body_node))
        if kind == "function_definition":
            if redirects := node.children_by_field_name("redirect"):
                inner = self.redirected(inner, redirects)
            return tree.Function(self.text(children[children[0].type == "function"]), inner, typed)
        if kind == "c_style_for_statement":
            return Branches([Block([*self.scripts_in(children[:-1]), inner])], loop=self.text(node))
        if kind != "for_statement":
            raise _NotUnderstood
        values = self.words(node.children_by_field_name("value")) if children[2].type == "in" else None
        return tree.For(self.text(children[1]), values, Branches([inner], loop=typed))

    def joined(self, node: Syntax) -> Node:
        """The grammar gives a redirect to a whole list, and so misplaces what follows. So the parts are laid flat."""
        chain: list[tuple[str, list[Node]]] = [("", [])]
        stack, negated = [node], set[int]()
        while stack:
            child = stack.pop()
            kind, pipeline = child.type, chain[-1][1]
            if kind in _JOINED:
                stack += child.children[::-1]
            elif kind in _STATEMENTS:
                pipeline.append(self.statement(child, kind))
            elif kind in ("&&", "||"):
                chain.append((kind, []))
            elif kind in _REDIRECTS:
                pipeline.append(self.redirected(pipeline.pop() if pipeline else Simple([]), [child]))
            elif kind == "!":
                negated.add(len(chain) - 1)
            elif kind not in ("|", "|&"):
                raise _NotUnderstood
        parts: list[tuple[str, Node]] = [
            (joint, piped[0] if len(piped) == 1 and at not in negated else tree.Pipeline(piped))
            for at, (joint, piped) in enumerate(chain)
        ]
        return parts[0][1] if len(parts) == 1 else tree.Chain(parts)

    def redirected(self, node: Node, redirects: list[Syntax]) -> Node:
        target = node if isinstance(node, Simple) else Block([node])
        for redirect in redirects:
            first, *others = children = redirect.children
            start = 2 if first.type == "file_descriptor" else 1
            operator = self.source[first.start_byte : children[start - 1].end_byte].decode().strip()
            words = self.words(others[start - 1 :])
            if operator.endswith("&-"):
                operator, words = operator[:-1], ["-", *words]
            if not words or (len(words) > 1 and not isinstance(target, Simple)):
                raise _NotUnderstood
            if isinstance(words[0], str) and words[0].startswith(HEREDOC):
                operator, words[0] = f"{operator}<", self.heredoc(*self.set_aside(words[0]))
            target.redirects.append(tree.Redirect(operator, words[0]))
            if isinstance(target, Simple):
                self.require_one_line(children)
                target.words += words[1:]
        return target

    def set_aside(self, mark: str) -> tuple[str, bool]:
        if not mark[1:].isdecimal() or int(mark[1:]) >= len(self.heredocs):
            raise _NotUnderstood
        return self.heredocs[int(mark[1:])]

    def heredoc(self, body: str, expands: bool) -> Word:
        if not expands or not ("$" in body or "`" in body or "\\" in body):
            return body
        inside = mended(body, "heredoc")
        source = f': "{inside.text}"\n'.encode()
        root = parsed("bash", source)
        if inside.fault or not root or root.has_error or root.child_count != 1 or root.children[0].child_count != 2:
            return [Literal(body, True), Computed([Unread(NOT_BASH, body)], "")]
        return _Reader(source, inside.heredocs, self.depth + 1).words(root.children[0].children[1:])[0]

    def simple(self, node: Syntax) -> Node:
        line, typed = node.start_point.row, self.source[node.start_byte : node.end_byte]
        if _PLAIN.fullmatch(typed):
            command = Simple([word.decode() for word in typed.split()], line=line)
        else:
            children, command = node.children, Simple([], line=line)
            self.require_one_line(children)
            named: list[Syntax] = []
            for child in children:
                kind = child.type
                if kind == "variable_assignment" and (not named or node.type == "declaration_command"):
                    command.assignments.append(self.assignment(child))
                elif kind in _REDIRECTS:
                    command.words += self.words(named)
                    named = []
                    self.redirected(command, [child])
                elif kind == "subshell" and [self.text(name) for name in named] == ["time"]:
                    return self.statement(child, kind)
                else:
                    named.append(child)
            command.words += self.words(named)
        if command.words and isinstance(command.words[0], str) and command.words[0] in _KEYWORDS:
            raise _NotUnderstood
        return command

    def require_one_line(self, children: list[Syntax]) -> None:
        end = children[0].end_byte
        for child in children[1:]:
            if child.start_byte - end and self.source[end : child.start_byte].strip(b" \t"):
                raise _NotUnderstood
            end = child.end_byte

    def assignment(self, node: Syntax) -> tree.Assignment:
        name, *rest = node.children
        if name.type == "subscript" or not rest:
            return tree.Assignment(self.text(name).partition("[")[0], [[Computed(self.scripts_in([node]), "$")]])
        is_list = rest[-1].type == "array"
        values = self.words(rest[-1].children[1:-1] if is_list else rest[1:])
        return tree.Assignment(self.text(name), values, is_list, rest[0].type == "+=")

    def words(self, nodes: list[Syntax]) -> list[Word]:
        """Nodes that touch are one word."""
        if not nodes:
            return []
        typed = self.source[nodes[0].start_byte : nodes[-1].end_byte]
        if _BARE_WORDS.fullmatch(typed):
            return [*typed.decode().split(" ")]
        words: list[list[Part]] = []
        end = -1
        for node in nodes:
            if node.start_byte != end:
                words.append([])
            self.add_parts(node, words[-1], False)
            end = node.end_byte
        return [_simplest(parts) for parts in words]

    def add_parts(self, node: Syntax, parts: list[Part], is_quoted: bool) -> None:
        kind, typed = node.type, self.text(node)
        if kind == "raw_string":
            parts.append(Literal(typed[1:-1], True))
        elif kind == "string":
            self.add_string(node, typed, parts)
        elif kind not in ("simple_expansion", "expansion") and not _NOT_LITERAL.search(typed):
            parts.append(Literal(typed, False))
        elif kind in ("command_name", "concatenation", "variable_assignment"):
            end = node.start_byte
            for child in node.children:
                if child.start_byte != end:
                    raise _NotUnderstood
                self.add_parts(child, parts, is_quoted)
                end = child.end_byte
        elif kind == "ansi_c_string":
            parts.append(Literal(unescaped(typed[2:-1]), True))
        elif kind in ("command_substitution", "process_substitution"):
            parts.append(self.substitution(node, typed.strip(), is_quoted))
        elif kind in ("simple_expansion", "expansion", "arithmetic_expansion"):
            parts.append(self.expansion(node, typed.strip(), is_quoted))
        else:
            raise _NotUnderstood

    def add_string(self, node: Syntax, typed: str, parts: list[Part]) -> None:
        def add_text(text: str) -> None:
            if _EXPANDS.search(_QUOTED_ESCAPE.sub("", text) if "\\" in text else text):
                raise _NotUnderstood
            parts.append(Literal(_QUOTED_ESCAPE.sub(r"\1", text) if "\\" in text else text, True))

        if "$" not in typed:
            return add_text(typed[1:-1])
        end = node.start_byte + 1
        for child in node.named_children:
            if child.type != "string_content":
                start = self.source.find(b"$", child.start_byte)  # the grammar counts spaces before it as its own
                if start > end:
                    add_text(self.source[end:start].decode())
                self.add_parts(child, parts, True)
                end = child.end_byte
        if end < node.end_byte - 1:
            add_text(self.source[end : node.end_byte - 1].decode(errors="replace"))

    def substitution(self, node: Syntax, typed: str, is_quoted: bool) -> Part:
        children = node.children[1:-1]
        script: Node
        if typed.startswith(f"$({HEREDOC}"):
            inner = self.set_aside(typed[2:-1])[0]
            script, typed = read_bash(inner, self.depth + 1), f"`{inner}`"
        elif len(children) == 1 and children[0].type == "file_redirect":
            script = self.redirected(Simple(["cat"]), children)
        else:
            script = Block(self.sequence(children))
        return tree.Substitution(script, is_quoted, as_typed(typed)[:200], typed[0] in "<>")

    def expansion(self, node: Syntax, typed: str, is_quoted: bool) -> Part:
        if found := _PARAMETER.fullmatch(typed := as_typed(typed)):
            return tree.Variable(found[1], is_quoted, typed, is_list=bool(found[2]) or found[1] in "@*")
        children = node.children
        if len(children) == 5 and children[2].type == ":-" and children[1].type == "variable_name":
            try:
                return tree.Variable(self.text(children[1]), is_quoted, typed, self.words(children[3:4])[0])
            except _NotUnderstood:
                pass
        return Computed(self.scripts_in(children), typed[:200])

    def scripts_in(self, nodes: list[Syntax]) -> list[Node]:
        scripts: list[Node] = []
        stack = nodes[::-1]
        while stack:
            node = stack.pop()
            if node.type in ("command_substitution", "process_substitution"):
                scripts.append(Simple([], [tree.Assignment("_", [[self.substitution(node, self.text(node), True)]])]))
            elif node.child_count:
                stack += node.children[::-1]
            elif node.is_named and re.search(r"(?<!\\)\$\(|@P\b", self.text(node)) and node.type != "ansi_c_string":
                scripts.append(Unread(NOT_BASH, self.text(node)))
        return scripts


def _simplest(parts: list[Part]) -> Word:
    texts = []
    for part in parts:
        if not isinstance(part, Literal) or (not part.is_quoted and "{" in part.text):
            return parts
        texts.append(part.text)
    return "".join(texts)
