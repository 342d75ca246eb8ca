"""A script as the readers of every shell give it. This is the whole of the syntax that is understood."""

from msgspec import Struct


class Literal(Struct, gc=False):
    text: str
    is_quoted: bool


class Variable(Struct, gc=False):
    name: str
    is_quoted: bool
    typed: str
    default: "Word | None" = None
    is_list: bool = False


class Substitution(Struct, gc=False):
    """`$(…)`, or with `is_file`, `<(…)`."""

    script: "Node"
    is_quoted: bool
    typed: str
    is_file: bool = False


class Computed(Struct, gc=False):
    """Arithmetic, a test, or a variable that is cut or changed. Only the scripts inside it are followed."""

    scripts: "list[Node]"
    typed: str


Part = Literal | Variable | Substitution | Computed
Word = str | list[Part]  # a text needs no more expansion


class Assignment(Struct, gc=False):
    name: str
    values: list[Word]
    is_list: bool = False
    appends: bool = False


class Redirect(Struct, gc=False):
    operator: str
    target: Word  # for `<<` and `<<<`, the text


class Simple(Struct, gc=False):
    words: list[Word]
    assignments: list[Assignment] = []
    redirects: list[Redirect] = []
    line: int = 0


class Pipeline(Struct, gc=False):
    parts: "list[Node]"


class Chain(Struct, gc=False):
    """Each part with the `&&` or `||` before it."""

    parts: "list[tuple[str, Node]]"


class Block(Struct, gc=False):
    parts: "list[Node]"
    redirects: list[Redirect] = []
    is_subshell: bool = False
    in_background: bool = False


class Branches(Struct, gc=False):
    """Parts of which any may be passed over, or with `loop`, which is their text, run again."""

    parts: "list[Node]"
    loop: str = ""
    is_if: bool = False  # the first runs if the command before worked, and the others if it did not


class For(Struct, gc=False):
    name: str
    values: list[Word] | None
    body: Branches


class Function(Struct, gc=False):
    name: str
    body: "Node"
    typed: str


class Unread(Struct, gc=False):
    reason: str
    typed: str
    is_syntax: bool = True


Node = Simple | Pipeline | Chain | Block | Branches | For | Function | Unread
