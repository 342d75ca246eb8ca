"""A call as it comes in, and the facts that go out. models/facts/facts.yml describes each column."""

from typing import Any

from msgspec import Struct


class Call(Struct, gc=False):
    run_id: str = ""
    source: str = ""
    idx: int = 0
    tool_kind: str | None = "shell"
    tool_name: str | None = None
    tool_input: str | None = None
    tool_args: str | None = None
    tool_output: str | None = None
    is_output_whole: bool | None = True
    tool_ok: bool | None = True
    is_refused: bool | None = False
    files: list[dict[str, Any]] | None = None
    file_repo_path: str | None = None
    workspace_patch: str | None = None
    interpreter: str | None = None
    run_folder: str | None = None
    cwd: str | None = None


class Command(Struct, gc=False):
    idx: int
    position: float = 0
    program: str = ""
    arguments: tuple[str, ...] = ()
    command: str = ""
    plain: str = ""
    words: str = ""
    paths: tuple[str, ...] = ()
    script: str | None = None
    is_module: bool = False
    edits_in_place: bool = False
    written: str = ""
    code: str | None = None
    is_indirect: bool = False
    is_attempt: bool = False
    redirects: tuple[tuple[str, str], ...] = ()
    is_filter: bool = False
    writes_in_code: bool = False
    piped_from: str | None = None
    piped_to: str | None = None
    fallback: str | None = None
    in_background: bool = False
    opens_subshell: bool = False
    closes_subshell: bool = False
    unread: str | None = None
    fed_text: str | None = None
    statements: str | None = None
    folder: str | None = None


class FileAction(Struct, gc=False):
    idx: int
    position: float
    via: str
    action: str
    path: str | None
    full_path: str | None
    typed_path: str
    is_attempt: bool
    is_own: bool
    is_refused: bool = False
    within: str | None = None


class Edit(Struct, gc=False):
    idx: int
    position: float
    via: str
    action: str
    path: str
    full_path: str
    added: str | None
    removed: str | None
    diff: str | None


class Code(Struct, gc=False):
    idx: int
    position: float
    side: str
    full_path: str | None
    language: str
    code: str
    calls: tuple[str, ...]
    literals: tuple[str, ...]
    assertions: tuple[str, ...]
    tests: tuple[str, ...]
    skips: tuple[str, ...]
    suppressions: tuple[str, ...]


class Fixed(Struct, gc=False):
    idx: int
    position: float
    full_path: str | None
    code: str
    inputs: tuple[str, ...]
    answers: tuple[str, ...]
    is_entry: bool


class Facts(Struct):
    commands: list[Command] = []
    file_actions: list[FileAction] = []
    edits: list[Edit] = []
    code: list[Code] = []
    cases: list[Fixed] = []
