"""A task's `api_conversation_history.json`, from Cline's extension or a fork. Calls are blocks, or XML in the text.

As `cline`. Its tokens come from the `ui_messages.json` beside it.
"""

import glob
import re
from collections.abc import Iterator

from autopilot.ingest.model import Call, Injection, Run, Usage
from autopilot.ingest.readers import cline, content
from autopilot.ingest.readers.content_id import identify
from autopilot.ingest.readers.pairing import Pairing
from autopilot.ingest.reading.layout import Layout
from autopilot.ingest.reading.log import Log, open_log
from autopilot.ingest.values import Record, count, decoded, moment, number, obj, text, word

_TOOLS = """execute_command read_file write_to_file replace_in_file search_files list_files list_code_definition_names
    browser_action use_mcp_tool access_mcp_resource ask_followup_question plan_mode_respond act_mode_respond new_task
    load_mcp_documentation attempt_completion condense summarize_task report_bug new_rule web_fetch web_search use_skill
    use_subagents apply_patch apply_diff insert_content search_and_replace edit_file delete_file codebase_search
    switch_mode update_todo_list fetch_instructions"""
_TOOL = re.compile(f"<({'|'.join(_TOOLS.split())})>")
_PARAMETER = re.compile(r"<(?!args>|file>)(\w+)>")  # Roo Code wraps each path in these two
_WORDS = {"attempt_completion": "result", "ask_followup_question": "question", "plan_mode_respond": "response"}
_RESULT = re.compile(r"\[(\w+)(?: .*?)?\] Result:\s*", re.DOTALL)
_EXITED = re.compile(r"Command (?:executed|failed)[^\n]*?(?:needed\.\n)?exit code:? (-?\d{1,9})", re.IGNORECASE)
_FAILED = re.compile(r"The tool execution failed|Error\b|Command execution was not successful")
_REFUSALS = {
    "The user denied this operation": "user",
    "blocked by the .clineignore": "clineignore",
    "blocked by CLINE_COMMAND_PERMISSIONS": "permission",
}
_ERROR_HEADING = "The tool execution failed with the following error:\n<error>\n"
_PERSON = re.compile(r"<(task|feedback|answer|user_message)>(.*?)(?:</\1>|\Z)", re.DOTALL)
_FOLDER = re.compile(r"^# Current Work(?:ing|space) Directory \((.*)\) Files", re.MULTILINE)
_ADDED = ("<environment_details>", "# task_progress", "# TODO LIST", "[TASK RESUMPTION]", "Tool [", "Skipping tool")

LAYOUT = Layout(
    lambda message: message.get("role") or message.get("type"),
    read="user assistant system reasoning",
    fields="id ts modelInfo metrics metadata",
    inside={"content": cline.BLOCK},
)


def recognises(record: Record) -> bool:
    return record.get("role") == "user" and "<environment_details>" in text(record.get("content"))


def read(log: Log) -> Iterator[Run]:
    messages = list(log.records())
    run = Run("", "cline", harness="cline")
    if folder := _FOLDER.search(text(next(filter(recognises, messages))["content"])):
        run.cwd = folder[1]
    pairing, replies = Pairing(run), list[int]()
    for at, message in enumerate(messages):
        run.saw(when := moment(message.get("ts")))
        cline.add_metrics(run, message, str(at))
        if message.get("role") == "user":
            _turn(pairing, cline.blocks_of(message), len(replies), when)
        elif message.get("role") == "system":  # its examples of tools are no calls
            content.say(run, "system", message.get("content"), time_ns=when)
        elif message.get("type") == "reasoning":  # Roo Code keeps it apart from the reply
            content.say(run, "assistant", message, time_ns=when)
        else:
            replies.append(at)
            _reply(pairing, cline.blocks_of(message), len(replies), when)
    if log.path.name.startswith("api_conversation_history") and len(shown := _shown_usage(log, run)) >= len(run.usage):
        run.usage = shown
    identify(run, messages, replies[0] if replies else None)
    yield run


def _reply(pairing: Pairing, blocks: list[Record], turn: int, when: int | None) -> None:
    run, is_native = pairing.run, any(block.get("type") == "tool_use" for block in blocks)
    named: set[str] = set()

    def ask(name: str, args: object, key: object) -> None:
        run.say("assistant", word(obj(args).get(_WORDS.get(name, ""))), time_ns=when)
        pairing.ask(name, args, key, when)
        run.outcome = "completed" if name == "attempt_completion" else None

    for block in blocks:
        if block.get("type") == "tool_use":
            ask(str(block.get("name")), block.get("input"), block.get("id"))
        elif block.get("type") != "text":
            content.say(run, "assistant", block, time_ns=when)
        else:
            words, at = text(block.get("text")), 0
            while not is_native and (found := _TOOL.search(words, at)):
                _say(run, words[at : found.start()], when)
                name, end = found[1], _end(words, found)
                # A result names only its tool. Of two calls in one reply, it is the first that runs.
                key = f"{turn} {name} {len(run.calls)}" if name in named else f"{turn} {name}"
                ask(name, _parameters(words[found.end() : end]), key)
                named.add(name)
                at = end + len(f"</{name}>")
            _say(run, words[at:], when)


def _say(run: Run, words: str, when: int | None) -> None:
    content.say(
        run, "assistant", words.replace("thinking>", "think>", 2) if "<thinking>" in words else words, time_ns=when
    )


def _end(words: str, tag: re.Match[str]) -> int:
    """Where a tag closes. A file's content may hold its own closing tag, and a reply may be cut off before it."""
    find = words.rfind if tag[1] == "content" else words.find
    return end if (end := find(f"</{tag[1]}>", tag.end())) >= 0 else len(words)


def _parameters(body: str) -> Record:
    found: dict[str, list[str]] = {}
    at = 0
    while tag := _PARAMETER.search(body, at):
        at = _end(body, tag)
        found.setdefault(tag[1], []).append(body[tag.end() : at].strip())
    args: Record = {name: values if name == "path" and values[1:] else values[-1] for name, values in found.items()}
    return args or ({"text": body.strip()} if body.strip() else {})


def _turn(pairing: Pairing, blocks: list[Record], turn: int, when: int | None) -> None:
    """What was sent as the user. A person's own words are in tags; the rest is results, or Cline's."""
    run, pending = pairing.run, blocks[::-1]
    while pending:
        block = pending.pop()
        is_block = block.get("type") == "tool_result"
        words = text(block.get("content" if is_block else "text"))
        heading = _RESULT.match(words)
        if is_block or heading:
            words = words[heading.end() if heading else 0 :]
            if not is_block and not words and pending and not text(pending[-1]).lstrip().startswith(_ADDED):
                words = text(pending.pop())
            words, opened, details = words.partition("<environment_details>")
            pending += [{"text": opened + details}] if opened else []
            key = f"{turn} {heading[1]}" if heading and not is_block else block.get("tool_use_id")
            if call := pairing.answer(key, words, not block.get("is_error"), when):
                _ended(call, words)
                if call.name in _WORDS or call.refused_by == "user":
                    run.say("user", "\n".join(said for _, said in _PERSON.findall(words)), time_ns=when)
            continue
        words, opened, details = words.partition("<environment_details>")
        injected: Injection = "format_error" if words.startswith("[ERROR]") else "context"
        for at, piece in enumerate(_PERSON.split(words)):
            if at % 3 != 1:  # which is the tag's name
                run.say("user", piece, injected=None if at % 3 else injected, time_ns=when)
        run.say("user", opened + details, injected="context", time_ns=when)


def _ended(call: Call, output: str) -> None:
    opening = output.removeprefix(_ERROR_HEADING).partition("\n")[0]
    call.refused_by = next((who for words, who in _REFUSALS.items() if words in opening), None)
    if call.refused_by or _FAILED.match(output):
        call.ok = False
    elif call.name == "execute_command":
        call.ok = call.ok and (None if call.exit_code is None else True)  # a terminal does not always tell
        call.exited(int(found[1]) if (found := _EXITED.match(output)) else None)


def _shown_usage(log: Log, run: Run) -> list[Usage]:
    """What the panel showed tells cache reads from writes, and older versions keep the tokens nowhere else."""
    usage = []
    for path in log.beside(glob.escape(str(log.path.with_name("ui_messages.json")))):
        with open_log(path) as panel:
            for shown in panel.records():
                run.saw(when := moment(shown.get("ts")))
                if shown.get("say") == "api_req_started" and (stated := obj(decoded(shown.get("text")))):
                    read, written = count(stated.get("cacheReads")), count(stated.get("cacheWrites"))
                    given, output = count(stated.get("tokensIn")), count(stated.get("tokensOut"))
                    if "apiProtocol" not in stated or given < read + written:  # Roo Code's may include the cache
                        given += read + written
                    cost, model = number(stated.get("cost")), word(obj(shown, "modelInfo").get("modelId"))
                    usage.append(Usage(str(when), model or run.model_id, given, output, read, written, 0, cost, when))
                    usage[-1].provider = cline.provider_of(shown)
    return usage
