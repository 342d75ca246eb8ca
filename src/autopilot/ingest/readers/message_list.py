"""Reads messages as OpenAI's chat and Responses APIs, Anthropic's, LangChain and Vercel's AI SDK write them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from autopilot.ingest.model import Call, Injection, Role, Run, Usage
from autopilot.ingest.readers import content
from autopilot.ingest.readers.pairing import Pairing
from autopilot.ingest.readers.results import REJECTED_REPLY
from autopilot.ingest.reading.layout import ACTION_IN_TEXT, ANY, Layout
from autopilot.ingest.sealing.tools import KINDS
from autopilot.ingest.values import Record, count, decoded, flag, integer, moment, number, obj, objects, text, word

TIERS = ("priority", "flex")
_ANTHROPICS_WRITES = "cache_creation_input_tokens"
# Items of the Responses API. One with no `name` is named after its type.
_CALL_ITEMS = """function_call custom_tool_call local_shell_call shell_call apply_patch_call web_search_call mcp_call
    file_search_call code_interpreter_call computer_call"""
_CALL_BLOCKS = "tool_use server_tool_use mcp_tool_use tool_call tool-call"
_RESULT_BLOCKS = """tool_result mcp_tool_result web_search_tool_result web_fetch_tool_result code_execution_tool_result
    bash_code_execution_tool_result text_editor_code_execution_tool_result tool-result"""
_CALLS, _RESULTS = frozenset(f"{_CALL_ITEMS} {_CALL_BLOCKS}".split()), frozenset(_RESULT_BLOCKS.split())
_ROLES = {
    **{"human": "user", "ai": "assistant", "developer": "system", "function": "tool", "reasoning": "assistant"},
    **dict.fromkeys(_CALL_ITEMS.split(), "call"),
    **{f"{item}_output": "tool" for item in _CALL_ITEMS.split()},
}
SPEAKERS: dict[str, Role] = {"system": "system", "user": "user", "assistant": "assistant"}
# Where a tool that ends the run has the agent's last words.
_CLOSING = ("task_complete", "finish", "attempt_completion", "final_answer")
_LAST_WORDS = ("reason", "message", "result", "answer", "summary")
_ERROR = re.compile(r"\s*error\b", re.IGNORECASE)
_AUTOMATIC = re.compile(r"\s*This is an automat(?:ic|ed) message")
_REACT = re.compile(r"^Action:\s*\{|^Action Input:", re.MULTILINE)

_BLOCKS = Layout(
    "type",
    read=f"text input_text output_text function_call {_CALL_BLOCKS} {_RESULT_BLOCKS}",
    ignored="""thinking redacted_thinking reasoning reasoning_text refusal image image_url input_image audio input_audio
        document file input_file""",
    fields=ANY,
    acts_in_text=True,
)
MESSAGE = Layout(
    "role",
    read="assistant tool user",
    ignored="system call",
    fields="""tool_call_id reasoning_content provider_specific_fields function_call invalid_tool_calls tool_call_chunks
        name tool_name output artifact response_metadata""",
    inside={
        "content": _BLOCKS,
        "tool_calls": Layout(fields="id type index function custom name args arguments"),
        "additional_kwargs": Layout(fields="tool_calls function_call parsed"),
    },
    acts_in_text=True,
)


class Asked(NamedTuple):
    name: Any
    args: Any
    id: Any


def plain(message: Record) -> Record:
    """A message out of LangChain's wrappings, with one of four roles, or `call` for a call that stands by itself."""
    kind = message.get("role") or message.get("type")
    if "lc" in message and isinstance(path := message.get("id"), list) and path:
        kind, message = str(path[-1]).removesuffix("Chunk").removesuffix("Message").lower(), obj(message, "kwargs")
    elif "role" not in message and "content" in obj(message, "data"):
        message = message["data"]
    kind = str(message.get("role") or kind or "untyped").lower().removesuffix("messagechunk")
    role = _ROLES.get(kind, kind)
    if kind == "reasoning":
        return {"role": role, "content": [message]}
    return message | {"role": role} | _unquoted_calls(message)


def _unquoted_calls(message: Record) -> Record:
    """A table keeps calls as JSON in a string. What is no call even so goes under a name that marks it as unread."""
    found: Record = {}
    for key in ("tool_calls", "function_call"):
        if (given := message.get(key)) and given != "null":
            held = decoded(given)
            items = [decoded(item) for item in (held if isinstance(held, list) else [held])]
            found[key] = items if key == "tool_calls" else held
            if len(objects(items)) < len(items):
                found[f"unparsed_{key}"] = given
    return found


def is_reply(record: Record) -> bool:
    message = plain(record)
    if message["role"] == "call":
        return "call_id" in message
    return message["role"] == "assistant" and not message.keys().isdisjoint(("content", "tool_calls", "function_call"))


def replies_in(response: Record) -> list[Record]:
    """The messages of an API's response."""
    if choices := objects(response.get("choices")):
        return [obj(choices[0], "message")]
    return [response] if is_reply(response) else objects(response.get("output"))


def converse(run: Run, messages: list[Record]) -> None:
    """Add the words, calls and tokens of `plain` messages to a run."""
    pairing, acts_in_text = Pairing(run), False
    turn: list[tuple[Any, Call]] = []  # the calls since the last answer, newest last
    for at, message in enumerate(messages):
        role, when = message["role"], moment(message.get("timestamp"))
        run.saw(when)
        speak(run, message, when)
        if role in ("assistant", "call"):
            if role == "assistant":
                turn = []
                said = text(message.get("content")) if not run.calls else ""
                acts_in_text = acts_in_text or bool(ACTION_IN_TEXT.search(said) or _REACT.search(said))
            for asked in calls_in(message):
                say_closing(run, asked.name, asked.args, when)
                turn.append((asked.id, pairing.ask(*asked, when)))
            model = word(message.get("model") or obj(message, "response_metadata").get("model_name"))
            run.model_id = run.model_id or model
            if usage := usage_of(message, str(at), model or run.model_id, when):
                run.usage.append(usage)
        for call_id, output, ok in _results_in(message):
            while call_id is None and turn:  # results that name no call come in the calls' order
                key, waiting = turn.pop(0)
                if waiting.output is None:
                    call_id = key
                    break
            if call := pairing.answer(call_id, text(output), ok, when):
                note_error(call)
    run.unrecorded_work = acts_in_text and not run.calls


def speak(run: Run, message: Record, when: int | None = None, subagent_id: str | None = None) -> None:
    if not (role := SPEAKERS.get(message["role"])):
        return
    said, injected = message.get("content") or message.get("refusal"), None
    if role == "assistant":
        thought = message.get("reasoning_content") or message.get("reasoning")
        thought = thought or obj(message, "additional_kwargs").get("reasoning_content")
        run.say(role, word(thought), is_reasoning=True, time_ns=when, subagent_id=subagent_id)
    elif role == "user" and run.messages and isinstance(said, str):
        injected = _injection(said)
    content.say(run, role, said, injected=injected, time_ns=when, subagent_id=subagent_id)


def say_closing(run: Run, name: Any, args: Any, when: int | None, subagent_id: str | None = None) -> None:
    if name in _CLOSING:
        given = obj(decoded(args))
        words = next((text(given[key]) for key in _LAST_WORDS if given.get(key)), None)
        run.say("assistant", words, time_ns=when, subagent_id=subagent_id)


def note_error(call: Call) -> None:
    """Most tools have no exit code, and say that they failed. What a shell or a file gives may begin with any word."""
    if KINDS.get(call.name.lower()) not in ("shell", "read", "editor", "search") and _ERROR.match(call.output or ""):
        call.ok = False


def calls_in(message: Record) -> list[Asked]:
    if message["role"] == "call":
        return [_asked(message)]
    extra = obj(message, "additional_kwargs")
    listed = objects(message.get("tool_calls")) + objects(message.get("invalid_tool_calls"))
    listed = listed or objects(extra.get("tool_calls"))
    listed = listed or objects([message.get("function_call") or extra.get("function_call")])
    calls = [_asked(call) for call in listed]
    # LangChain lists a call and keeps the provider's block too.
    known = {word(call.id) for call in calls}
    blocks = (_asked(block) for block in objects(message.get("content")) if str(block.get("type")) in _CALLS)
    return calls + [call for call in blocks if word(call.id) not in known]


def usage_of(holder: Record, id_: str, model: str | None, when: int | None = None) -> Usage | None:
    stated = obj(holder, "usage_metadata") or obj(holder, "usage") or obj(holder, "response_metadata", "token_usage")
    given = stated.get("prompt_tokens", stated.get("input_tokens"))
    written = stated.get("completion_tokens", stated.get("output_tokens"))
    if given is None and written is None:
        return None
    usage = Usage(id_, model, count(given), count(written), cost=number(stated.get("cost")), time_ns=when)
    details = obj(stated, "prompt_tokens_details") | obj(stated, "input_tokens_details")
    details |= obj(stated, "prompt_token_details") | obj(stated, "input_token_details")
    # LangChain puts a service tier before the names of the details.
    named = next((tier for tier in TIERS if any(key.startswith(tier) for key in details)), None)
    details = details | {key.removeprefix(f"{named}_"): value for key, value in details.items()}
    read = details.get("cached_tokens", details.get("cache_read", stated.get("cache_read_input_tokens")))
    # Writes may be stated in all, by how long they are kept, or both.
    kept = details | obj(details, "cache_creation_token_details") | obj(stated, "cache_creation")
    brief, usage.cache_write_1h = (count(kept.get(f"ephemeral_{span}_input_tokens")) for span in ("5m", "1h"))
    writes = [details.get(key) for key in ("cache_creation", "cache_creation_tokens", "cache_write_tokens")]
    usage.cache_write = max(brief + usage.cache_write_1h, *map(count, (*writes, stated.get(_ANTHROPICS_WRITES))))
    usage.cache_read, cached = integer(read), count(read) + usage.cache_write
    if (not details and "prompt_tokens" not in stated) or usage.input < cached:  # Anthropic counts the cache apart
        usage.input += cached
    served = stated.get("service_tier") or holder.get("service_tier")
    usage.tier = word(served or obj(holder, "response_metadata").get("service_tier")) or named
    usage.is_fast = stated.get("speed") == "fast"
    usage.provider = word(obj(holder, "response_metadata").get("model_provider"))
    return usage


def _injection(said: str) -> Injection | None:
    if REJECTED_REPLY.match(said):
        return "format_error"
    return "reminder" if _AUTOMATIC.match(said) else None


def _asked(call: Record) -> Asked:
    inner = obj(call, "function") or obj(call, "custom") or call
    name = inner.get("name") or inner.get("toolName")
    args = next((inner[key] for key in ("arguments", "args", "input", "action", "operation") if key in inner), None)
    if not name and str(call.get("type")) in _CALLS:
        name = call["type"].removesuffix("_call")
        args = args or {key: call[key] for key in ("code", "queries") if key in call}
        if commands := obj(args).get("commands"):
            args = {"command": text(commands)}
    return Asked(name, args, call.get("call_id") or call.get("toolCallId") or call.get("id"))


def _results_in(message: Record) -> Iterator[tuple[Any, Any, bool | None]]:
    """Each result's call, output and whether it says that it went well."""
    blocks = [block for block in objects(message.get("content")) if str(block.get("type")) in _RESULTS]
    for block in blocks:
        output = block.get("content", block.get("result", obj(block, "output").get("value")))
        yield block.get("tool_use_id") or block.get("toolCallId"), output, _went_well(block)
    if message["role"] == "tool" and not blocks:
        output = message.get("content", message.get("output"))
        yield message.get("tool_call_id") or message.get("call_id"), output, _went_well(message)
    elif message["role"] == "call" and (message.get("output") or message.get("error")):  # the provider ran it
        yield _asked(message).id, message.get("error") or message["output"], not message.get("error")


def _went_well(result: Record) -> bool | None:
    """LangChain's `success` is a default, and so says nothing."""
    if result.get("status") in ("error", "failed") or str(obj(result, "output").get("type")).startswith("error"):
        return False
    failed = flag(result.get("is_error"))
    return None if failed is None else not failed
