"""Makes a run fit to store: described, then masked, then clipped. Nothing is kept of a log that did not pass here."""

from collections import Counter
from typing import Any

from autopilot.ingest.mask import has_secret, mask, mask_bytes
from autopilot.ingest.model import Call, Run
from autopilot.ingest.tools import describe
from autopilot.ingest.values import count, decoded, digest, digest_bytes, dumps

# In characters.
MAX_INPUT = 1 << 17
OUTPUT_HEAD, OUTPUT_TAIL = 4_000, 12_000
MAX_FINAL_TEXT = 1 << 16
MAX_ARGUMENT = 4_000
MAX_ARGUMENTS = 1 << 16
MAX_ARGUMENT_DEPTH = 32

_RUN_TEXTS = ("harness", "harness_version", "model_id", "session_id", "task_id", "outcome", "cwd", "origin")
_CALL_TEXTS = ("name", "cwd", "refused_by", "mcp_server", "mcp_tool", "subagent_id", "spawned")
# Arguments whose name alone says that they are secret.
_HEADERS = ("authorization", "secretaccesskey", "aws_secret_access_key", "aws_session_token", "sessiontoken")


def seal(run: Run) -> Run:
    """Change a run in place."""
    known: dict[str, str] = {}

    def short(value: str | None) -> str | None:
        if value and value not in known:
            known[value] = mask(value)[:MAX_ARGUMENT]
        return value and known[value]

    def name(value: str) -> str:
        """An id stays unique when it is masked."""
        return value if short(value) == value else f"{known[value][:200]}-{digest(value)}"

    run.run_id, run.piece = name(run.run_id), name(run.piece)
    run.forked_from = run.forked_from and name(run.forked_from)
    run.aliases, run.absorbs = [name(alias) for alias in run.aliases], [name(other) for other in run.absorbs]
    for column in _RUN_TEXTS:
        setattr(run, column, short(getattr(run, column)))
    run.final_text = run.final_text and clip(mask(run.final_text), MAX_FINAL_TEXT // 2, MAX_FINAL_TEXT // 2)
    run.columns, run.tests, run.labels = _masked(run.columns), _masked(run.tests), _masked(run.labels)
    if trial := run.trial:
        trial.run_id, trial.name, trial.step = name(trial.run_id), name(trial.name), name(trial.step)
        trial.columns = _masked(trial.columns)
    seen: Counter[str] = Counter()
    for usage in (*run.usage, *(trial.usage if trial else ())):
        usage.model, usage.cache_read = short(usage.model), usage.cache_read and count(usage.cache_read)
        seen[usage.id] += 1
        usage.id = _nth(usage.id, seen[usage.id])
    run.span_parents = {_nth(span, 1): _nth(parent, 1) for span, parent in run.span_parents.items()}
    seen.clear()
    for call in run.calls:
        describe(call)
        _seal_call(call)
        for column in _CALL_TEXTS:
            if value := getattr(call, column):
                setattr(call, column, short(value))
        call.files = call.files and [(short(path) or "", action) for path, action in call.files]
        seen[call.id] += 1
        call.id = _nth(call.id, seen[call.id])
    return run


def clip(text: str, head: int, tail: int) -> str:
    if len(text) <= head + tail:
        return text
    return f"{text[:head]}\n[… {len(text) - head - tail} characters left out …]\n{text[len(text) - tail :]}"


def _nth(id_: str, occurrence: int) -> str:
    return digest_bytes(f"{id_}#{occurrence}".encode(errors="replace"))


def _seal_call(call: Call) -> None:
    if call.args is not None:
        args = decoded(call.args)
        args = args if isinstance(args, dict) else {"input": args}
        whole = dumps(args)
        if has_secret(whole):
            whole = dumps(args := _masked(args))
        call.args, call.args_digest = None, digest_bytes(whole)
        call.stored_args = whole if len(whole) <= MAX_ARGUMENT else _clipped_json(args)
    if call.input:
        call.input = mask(call.input)
        if len(call.input) > MAX_INPUT:
            call.input, call.input_clipped = call.input[:MAX_INPUT], True
    if call.output is not None:
        whole = mask_bytes(call.output.encode(errors="replace"))
        call.output, call.output_digest = None, digest_bytes(whole)
        if len(whole) > OUTPUT_HEAD + OUTPUT_TAIL:
            whole = clip(whole.decode(), OUTPUT_HEAD, OUTPUT_TAIL).encode()
        call.stored_output = whole
    if call.columns:
        call.columns = _masked(call.columns)
        if isinstance(rest := call.columns.get("attrs"), dict):
            call.columns["attrs"] = _clipped_json(rest).decode()


def _masked(value: Any, depth: int = 0, key: str = "") -> Any:
    if isinstance(value, str):
        if key.lower().endswith(_HEADERS):
            return mask(f"{key}: {value}").removeprefix(f"{key}: ")
        return mask(value)
    if isinstance(value, dict | list) and depth > MAX_ARGUMENT_DEPTH:
        return mask(dumps(value).decode())
    if isinstance(value, dict):
        return {mask(str(name)): _masked(item, depth + 1, str(name)) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(item, depth + 1) for item in value]
    return value


def _clipped_json(args: dict[str, Any]) -> bytes:
    """The arguments with their long strings clipped, and if that is not enough, their long lists too."""
    for length, items in ((MAX_ARGUMENT, None), (400, 100), (100, 10)):
        written = dumps(_shortened(args, length, items, 0))
        if len(written) <= MAX_ARGUMENTS:
            return written
    return b"{}"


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
