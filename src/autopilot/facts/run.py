"""The facts of one run, from its calls."""

import re
from collections import Counter
from collections.abc import Sequence

from autopilot.facts.files.ledger import TOO_MUCH, Ledger, resolved
from autopilot.facts.files.tools import follow_tool, learn
from autopilot.facts.rows import Call, Command, Facts
from autopilot.facts.shell import tree
from autopilot.facts.shell.commands import Shell
from autopilot.facts.shell.complaints import Complaints
from autopilot.facts.shell.scripts import SHELLS
from autopilot.facts.texts import ANY_FILE, UNTOLD, Contents, Text, cleaned

MAX_SCRIPT = 1 << 21
_CMDLET = re.compile(
    r"(?:\A|[;|(\n]) *(?:Get|Set|New|Remove|Copy|Move|Add|Out|Select|Test|Invoke|Start)-[A-Z][a-z]\w+(?: |\Z)"
)
_ONLY_CD = re.compile(r"\s*cd [^\n;&|]+\s*")
_FROM_THE_TOP = re.compile(r"(?:sed -n '?1,|head -n? ?)(\d{1,9})p?'? \S+")
_OF_A_NOTEBOOK = re.compile(r"(?m)^[ \t]*(?:\w+ *= *(?=!))?[!%](.*)")


def facts_of(calls: Sequence[Call]) -> Facts:
    """The calls are those of one run, in order."""
    run_folder = calls[0].run_folder if calls else None
    ledger = Ledger((resolved("", cleaned(run_folder)) or "") if run_folder else "")
    shell = Shell(ledger)
    stays: str | None = ledger.run_folder  # where the shell is, until the log shows that it records that itself
    for call in calls:
        ledger.idx, ledger.is_refused = call.idx, bool(call.is_refused)
        folder = (resolved(ledger.run_folder, cleaned(call.cwd)) or ANY_FILE) if call.cwd else ledger.run_folder
        stays = stays if folder == ledger.run_folder else None
        folder = stays or folder
        ledger.folder, start, had_room = folder, len(ledger.facts.file_actions), ledger.room > 0
        if call.tool_kind == "shell" and call.tool_input:
            _follow_script(call, cleaned(call.tool_input), shell)
            stays = None if stays is None else _folder_kept(call, stays, ledger)
        if call.tool_kind in ("edit", "read") or call.files:
            ledger.folder, ledger.by, ledger.refused_paths, ledger.is_unsure = folder, None, None, False
            # The files of a shell call were seen to change, or are those of a patch that its script has given.
            ledger.is_attempt = bool(call.is_refused) or (call.tool_ok is False and call.tool_kind != "shell")
            follow_tool(call, ledger, start)
        ledger.close_call()
        if had_room and ledger.room <= 0:
            ledger.facts.commands.append(Command(call.idx, unread=TOO_MUCH))
    if not ledger.run_folder:
        _join_spellings(ledger.facts)
    return ledger.facts


def _folder_kept(call: Call, before: str, ledger: Ledger) -> str:
    """A call that does nothing but `cd` shows a shell that keeps its folder, and so each later `cd` holds too."""
    is_kept = before != ledger.run_folder or _ONLY_CD.fullmatch(call.tool_input or "")
    is_lost = UNTOLD in ledger.folder or "cwd was reset" in (call.tool_output or "")
    return ledger.folder if is_kept and not is_lost else ledger.run_folder


def _join_spellings(facts: Facts) -> None:
    """With no folder in the log, a file that is named both as `src/a.py` and as `/app/src/a.py` takes the full path."""
    first = {
        action.full_path: action
        for action in reversed(facts.file_actions)
        if action.full_path and not action.is_refused
    }
    changed = {edit.full_path for edit in facts.edits}
    pairs = [
        (path[: slash.start()], short, path)
        for path in first
        for slash in (re.finditer("/", path) if path[0] == "/" else ())
        if (short := path[slash.end() :]) in first
        # To write `solve.sh` does not make `/solution/solve.sh` the run's own.
        and (not first[short].is_own or first[path].idx < first[short].idx or path in changed)
    ]
    if pairs:
        folder = Counter(sorted(folder for folder, _, _ in pairs)).most_common(1)[0][0]
        whole: dict[str | None, str] = {short: path for above, short, path in pairs if above == folder}
        for rows in (facts.file_actions, facts.edits, facts.code, facts.cases):
            for row in rows:
                row.full_path = whole.get(row.full_path) or row.full_path


def _follow_script(call: Call, script: str, shell: Shell) -> None:
    has_failed = call.tool_ok is False
    shell.begin(Complaints(script, call.tool_output or "", has_failed, bool(call.is_output_whole)))
    shell.is_skipping = bool(call.is_refused)
    try:
        root = _tree(call, script[:MAX_SCRIPT])
        if (line := shell.complaints.syntax_line) is None:
            printed = shell.walk(root, "", has_failed)
            if not has_failed and not call.is_refused:
                _learn(call, printed, shell)
        else:
            _walk_to(line, root, shell)
        shell.walk_uncalled()
    except RecursionError:
        shell.depth, shell.is_guess = 0, False
        shell.unread("it is nested too deep", script)
    if len(script) > MAX_SCRIPT:
        shell.unread("it is longer than is read", script)

    commands, number = shell.ledger.facts.commands, 0
    for first, *inner in shell.groups:
        inner = [row for row in inner if row.written or row.redirects or row.unread]
        is_shown = bool(first.written or first.redirects or first.unread)
        number += is_shown or bool(inner)
        first.position = number
        commands += [first] * is_shown
        for nth, row in enumerate(inner, 1):
            row.position = round(number + nth / 10 ** max(3, len(str(len(inner)))), 9)
            commands.append(row)


def _tree(call: Call, script: str) -> tree.Block:
    if call.interpreter:
        if magic := re.match(r"\s*%%(?:bash|sh)\b.*", script):
            return SHELLS["bash"](script[magic.end() :])
        # A notebook cell is code fed to its interpreter, but its `!` lines are commands.
        code = _OF_A_NOTEBOOK.sub("", script)
        cell = tree.Simple([call.interpreter], [], [tree.Redirect("<<", code)])
        lines = SHELLS["bash"]("\n".join(_OF_A_NOTEBOOK.findall(script)))
        return tree.Block([*lines.parts, *[cell] * bool(re.search(r"(?m)^[ \t]*[^#\s]", code))])
    tool = (call.tool_name or "").lower()
    is_windows = (call.cwd or call.run_folder or "")[1:3] in (":\\", ":/")
    is_powershell = "powershell" in tool or (
        "bash" not in tool and (is_windows or ("<<" not in script and _CMDLET.match(script) is not None))
    )
    return SHELLS["powershell" if is_powershell else "bash"](script)


def _walk_to(line: int, root: tree.Block, shell: Shell) -> None:
    """The shell found a syntax error on this line, and ran only the lines before the command that has it."""
    starts = [_first_line(part) for part in root.parts]
    last = max((start for start in starts if start is not None and start <= line), default=0)
    for start, part in zip(starts, root.parts, strict=True):
        shell.is_skipping |= start is None or start >= last
        shell.is_guess = shell.is_skipping
        shell.walk(part)


def _first_line(node: tree.Node) -> int | None:
    while not isinstance(node, tree.Simple):
        if isinstance(node, tree.For | tree.Function):
            node = node.body
        elif isinstance(node, tree.Unread) or not node.parts:
            return None
        else:
            node = node.parts[0][1] if isinstance(node, tree.Chain) else node.parts[0]
    return node.line


def _learn(call: Call, printed: Text, shell: Shell) -> None:
    """What the output shows of a file or a folder, where only one command can have printed it."""
    ledger = shell.ledger
    if not (isinstance(printed, Contents) or shell.excerpted or shell.listed) or not call.tool_output:
        return
    rows = [row for group in shell.groups for row in group if row.program not in ("cd", "")]
    if len(rows) != 1 or rows[0].redirects or rows[0].is_attempt or rows[0].in_background:
        return
    if call.tool_ok is None and shell.complaints.about(rows[0].program):
        return
    if isinstance(printed, Contents):
        learn(ledger, printed.path, call, is_numbered=shell.is_numbered, is_whole=True)
    elif shell.excerpted:
        # An excerpt from the top that is shorter than was asked for is the whole file.
        asked = _FROM_THE_TOP.fullmatch(rows[0].command)
        is_whole = asked is not None and call.tool_output.count("\n") + 2 < int(asked[1])
        learn(ledger, shell.excerpted[0], call, is_numbered=False, is_whole=is_whole)
    elif call.is_output_whole:
        ledger.record.listed[shell.listed[0]] = {name.rstrip("/*@") for name in call.tool_output.split()}
