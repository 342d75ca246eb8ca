"""What `qwen --output-format stream-json` prints, which is Claude Code's stream with Qwen Code's tools.

As `qwen-code-stream`.
"""

from collections import Counter
from collections.abc import Iterator

from autopilot.ingest.model import Run
from autopilot.ingest.readers import claude_stream, gemini, qwen
from autopilot.ingest.reading.log import Log
from autopilot.ingest.values import Record, count, obj, word

LAYOUT = claude_stream.LAYOUT


def recognises(record: Record) -> bool:
    return "qwen_code_version" in record and "session_id" in record


def read(log: Log) -> Iterator[Run]:
    version = word(next(filter(recognises, log.head))["qwen_code_version"])
    for run in claude_stream.read_lines(log, _as_claudes(log.records())):
        run.log_format, run.harness, run.harness_version = "qwen-code-stream", "qwen-code", version
        for call in run.calls:
            if call.name == "run_shell_command" and call.output is not None and not call.refused_by:
                gemini.read_shell(call, call.ok is not False)
            elif script := qwen.script_of(call):
                qwen.finish_script(script)
        yield run


def _as_claudes(lines: Iterator[Record]) -> Iterator[Record]:
    """Qwen Code's input includes the cache, and a result's `usage` is the session's so far and not the turn's."""
    turn: Counter[str | None] = Counter()  # each session's input since its last result
    for line in lines:
        session = word(line.get("session_id"))
        if usage := obj(line, "message", "usage") or obj(line, "usage"):
            given, cached = count(usage.get("input_tokens")), count(usage.get("cache_read_input_tokens"))
            usage["input_tokens"] = max(0, given - cached)
            if line.get("type") == "assistant":
                turn[session] += given
            elif line.get("type") == "result":
                total = {"inputTokens": usage["input_tokens"], "outputTokens": usage.get("output_tokens")}
                line["modelUsage"] = {"": total | {"cacheReadInputTokens": cached}}
                line["usage"] = {"input_tokens": turn.pop(session, 0)}
        yield line
