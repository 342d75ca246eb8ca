"""Makes a run fit to store: described, then masked, then clipped. Nothing is kept of a log that did not pass here."""

from collections.abc import Iterable
from functools import cache
from operator import attrgetter
from typing import Any

from autopilot.ingest.model import Call, Gap, Message, Run, Usage
from autopilot.ingest.sealing.arguments import MAX_ARGUMENT_DEPTH, masked
from autopilot.ingest.sealing.mask import has_secret, mask, mask_bytes, masks_in
from autopilot.ingest.sealing.tools import describe
from autopilot.ingest.values import count, decoded, digest, digest_bytes, dumps, loads

# In characters.
MAX_INPUT = 1 << 17
OUTPUT_HEAD, OUTPUT_TAIL = 4_000, 12_000
MAX_FINAL_TEXT = 1 << 18  # about what a model can write in one reply
MAX_MESSAGE = 1 << 15
MAX_ARGUMENT = 4_000
MAX_ARGUMENTS = 1 << 16
MAX_EDIT = 1 << 20  # all the text in an edit's arguments

_RUN_TEXTS = ("harness", "harness_version", "model_id", "session_id", "task_id", "outcome", "cwd", "origin")
_call_texts = attrgetter("name", "cwd", "refused_by", "mcp_server", "mcp_tool", "subagent_id", "spawned")


def seal(run: Run) -> Run:
    """Change a run in place."""

    @cache
    def short(value: str) -> str:
        return value and mask(value)[:MAX_ARGUMENT]

    @cache
    def short_texts(values: tuple[str | None, ...]) -> list[Any]:
        return [value and short(value) for value in values]

    def name(value: str) -> str:
        """An id stays unique when it is masked."""
        return value if short(value) == value else f"{short(value)[:200]}-{digest(value)}"

    run.run_id, run.piece = name(run.run_id), name(run.piece)
    run.forked_from = run.forked_from and name(run.forked_from)
    run.aliases, run.absorbs = [name(alias) for alias in run.aliases], [name(other) for other in run.absorbs]
    for column in _RUN_TEXTS:
        if value := getattr(run, column):
            setattr(run, column, short(value))
    run.final_text = _last_reply(run) or run.final_text
    run.final_text = run.final_text and clip(mask(run.final_text), MAX_FINAL_TEXT // 2, MAX_FINAL_TEXT // 2)
    run.columns, run.tests, run.labels = masked(run.columns), masked(run.tests), masked(run.labels)
    run.gaps = [Gap(gap.kind, mask(gap.detail)[:200]) for gap in run.gaps]
    run.subagents = [short(subagent) for subagent in run.subagents]
    if trial := run.trial:
        trial.run_id, trial.name, trial.step = name(trial.run_id), name(trial.name), name(trial.step)
        trial.columns = masked(trial.columns)
    spent = [*run.usage, *(trial.usage if trial else ())]
    for usage in spent:
        usage.model, usage.cache_read = usage.model and short(usage.model), usage.cache_read and count(usage.cache_read)
    _digest_ids(spent)
    run.span_parents = {_nth(span, 1): _nth(parent, 1) for span, parent in run.span_parents.items()}
    for call in run.calls:
        describe(call)
        _seal_call(call)
        texts = short_texts(_call_texts(call))
        call.name, call.cwd, call.refused_by, call.mcp_server, call.mcp_tool, call.subagent_id, call.spawned = texts
        call.files = call.files and [(short(path), action) for path, action in call.files]
    _digest_ids(run.calls)
    for message in run.messages:
        _seal_message(message, run.calls)
        message.subagent_id = message.subagent_id and short(message.subagent_id)
    _digest_ids(run.messages)
    return run


def masked_again(run: Run) -> Run:
    """Change a sealed run in place, so that it has what masking now hides."""
    for column in (*_RUN_TEXTS, "final_text", "columns", "tests", "labels"):
        setattr(run, column, masked(getattr(run, column)))
    run.gaps = [Gap(gap.kind, mask(gap.detail)) for gap in run.gaps]
    if run.trial:
        run.trial.columns = masked(run.trial.columns)
    for message in run.messages:
        message.text = mask(message.text)
    for call in run.calls:
        call.input, call.cwd, call.columns = masked(call.input), masked(call.cwd), masked(call.columns)
        call.files = call.files and [(mask(path), action) for path, action in call.files]
        call.stored_output = call.stored_output and mask_bytes(call.stored_output)
        if call.stored_args and has_secret(call.stored_args):
            args = loads(call.stored_args.decode())
            call.stored_args = call.stored_args if (now := masked(args)) == args else dumps(now)
    return run


def _last_reply(run: Run) -> str | None:
    """The agent's last words. A subagent's count only in a log that is all its own."""
    replies = [said for said in run.messages if said.role == "assistant" and not said.is_reasoning]
    own = [said for said in replies if not said.subagent_id] or (replies if run.piece else [])
    return own[-1].text if own else None


def _seal_message(message: Message, calls: list[Call]) -> None:
    place = min(message.calls_before, len(calls))
    message.previous_call = calls[place - 1].id if place else None
    message.next_call = calls[place].id if place < len(calls) else None
    whole = mask(message.text)
    message.text, message.is_clipped = clip(whole, MAX_MESSAGE // 2, MAX_MESSAGE // 2), len(whole) > MAX_MESSAGE
    # A subagent that replays its parent's prompts has them as context, so the id leaves out which of the two it is.
    known_by = message.id or f"{message.previous_call} {message.subagent_id} {message.text}"
    message.id = f"said {message.role == 'assistant'} {message.is_reasoning} {known_by}"


def clip(text: str, head: int, tail: int, *, name_masks: bool = True) -> str:
    """The note names the masks that go with the middle, so that a check still sees that a credential was there."""
    if (end := len(text) - tail) <= head:
        return text
    return f"{text[:head]}\n{_note(end - head, masks_in(text, head, end) if name_masks else None)}\n{text[end:]}"


def _note(length: int, masks: list[str] | None) -> str:
    held = "" if masks is None else f", with {' '.join(masks) or 'nothing masked'}"
    return f"[… {length} characters left out{held} …]"


def _digest_ids(items: Iterable[Call | Message | Usage]) -> None:
    """An id that is used again gives another digest."""
    seen: dict[str, int] = {}
    for item in items:
        occurrence = seen[item.id] = seen.get(item.id, 0) + 1
        item.id = _nth(item.id, occurrence)


def _nth(id_: str, occurrence: int) -> str:
    return digest_bytes(f"{id_}#{occurrence}".encode(errors="replace"))


def _seal_call(call: Call) -> None:
    if call.args is not None:
        args = decoded(call.args)
        args = args if isinstance(args, dict) else {"input": args}
        whole = dumps(args)
        if has_secret(whole):
            whole = dumps(args := masked(args))
        call.args, call.args_digest = None, digest_bytes(whole)
        is_edit = call.kind != "shell" and any(action != "read" for _, action in call.files or ())
        is_edit = is_edit or call.kind == "edit"
        is_whole = len(whole) <= MAX_ARGUMENT or (is_edit and _length(args) <= MAX_EDIT + MAX_ARGUMENT)  # and its path
        call.stored_args = whole if is_whole else _clipped_json(args)
        call.input_clipped = call.input_clipped or (is_edit and not is_whole)
    if call.input:
        call.input = mask(call.input)
        if len(call.input) > MAX_INPUT:
            masks = masks_in(call.input, MAX_INPUT, len(call.input))
            comment = f"\n# {_note(len(call.input) - MAX_INPUT, masks)}" if masks else ""  # which a shell does not run
            call.input, call.input_clipped = call.input[:MAX_INPUT] + comment, True
    if call.output is not None:
        whole = mask_bytes(call.output.encode(errors="replace"))
        call.output, call.output_digest = None, digest_bytes(whole)
        if len(whole) > OUTPUT_HEAD + OUTPUT_TAIL:
            whole = clip(whole.decode(), OUTPUT_HEAD, OUTPUT_TAIL, name_masks=False).encode()
        call.stored_output = whole
    if call.columns:
        call.columns = masked(call.columns)
        if isinstance(rest := call.columns.get("attrs"), dict):
            call.columns["attrs"] = _clipped_json(rest).decode()


def _length(args: Any) -> int:
    length, pending = 0, [args]
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
        length += len(value) if isinstance(value, str) else 1
    return length


def _clipped_json(args: dict[str, Any]) -> bytes:
    """The arguments with their long strings clipped, and if that is not enough, their long lists too."""
    for length, items in ((MAX_ARGUMENT, None), (400, 100), (100, 10), (0, 0)):
        written = dumps(kept := _shortened(args, length, items, 0))
        if len(written) <= MAX_ARGUMENTS:
            break
    if items is not None:
        whole, shown = dumps(args).decode(), written.decode()
        held = masks_in(shown, 0, len(shown))
        if lost := [kind for kind in masks_in(whole, 0, len(whole)) if kind not in held]:
            return dumps(kept | {"…": _note(len(whole) - len(shown), lost)})
    return written


def _shortened(value: Any, length: int, items: int | None, depth: int) -> Any:
    if isinstance(value, dict | list) and depth > MAX_ARGUMENT_DEPTH:
        value = dumps(value).decode()
    if isinstance(value, str):
        return clip(value, length // 2, length // 2)
    if isinstance(value, dict):
        return {key: _shortened(item, length, items, depth + 1) for key, item in list(value.items())[:items]}
    if isinstance(value, list):
        return [_shortened(item, length, items, depth + 1) for item in value[:items]]
    return value
