"""Message lists, and the exports of Langfuse and LangSmith, which hold them."""

import gzip
import json
import re
from types import SimpleNamespace

import pytest
from ingest.made_up import Stored, at, load, read, table
from ingest.planted import FORMATS as PLANTED
from support import CORPUS, ROOT, autopilot

from autopilot.ingest import ingest

FORMATS = CORPUS.parent / "formats"
needs_formats = pytest.mark.skipif(not FORMATS.is_dir(), reason="no `formats` folder beside the corpus")
ASK, DONE = {"role": "user", "content": "Go."}, {"role": "assistant", "content": "Done."}


def said(stored, *columns, run=None):
    rows = [row for row in table(stored.plane, "messages") if run in (None, row["run_id"])]
    return [tuple(row[name] for name in columns or ("role", "text")) for row in rows]


def exchange(name, output, args="{}"):
    asked = {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": name, "arguments": args}}]}
    return [asked, {"role": "tool", "tool_call_id": "c", "content": output}]


def public(tmp_path, path):
    return Stored(tmp_path / path.name, ingest([path], tmp_path / path.name))


@pytest.mark.parametrize(
    "shape",
    ["chat_with_facts", "tau_bench", "anthropic_list", "responses_list", "langchain_list", "langfuse", "langsmith"],
)
def test_every_shape_gives_the_same_calls_and_words(tmp_path, shape):
    stored = load(tmp_path, PLANTED[shape]("it", "make"))
    assert stored.of("tool_input") == ["ls it", "make"]
    assert said(stored)[-2:] == [("user", "Fix it."), ("assistant", "Done.")]
    assert not stored.run["gaps"]


def test_the_documented_recipe_gives_the_documented_run(tmp_path, monkeypatch):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/reference/formats.md").read_text(), re.DOTALL))
    line = json.loads(blocks["json"])
    monkeypatch.chdir(tmp_path)
    exec(blocks["python"], {"results": [SimpleNamespace(**line, score=line["reward"])]})
    stored = read(tmp_path, (tmp_path / "runs.jsonl").read_text())
    facts = [stored.run[name] for name in ("task_id", "trial", "model_id", "variant", "reward", "final_text")]
    assert facts == ["refund-17", 1, "gpt-4o", "gpt-4o", 0, "I could not find that order."]
    assert (stored.run["experiment_id"], stored.of("tool_name", "tool_ok")) == ("logs", [("refund", False)])


def test_runs_that_say_the_same_stay_apart(tmp_path):
    facts = [{"task": "a"}, {"task": "a"}, {"task": "b"}, {"task": "b", "passed": True}, {"task": "b", "reward": 0}]
    assert len(read(tmp_path, [one | {"messages": [ASK, DONE]} for one in facts]).runs) == 5
    assert len(read(tmp_path, [[ASK, DONE], [ASK, DONE], [ASK, *exchange("look", "ok"), DONE]]).runs) == 3
    assert len(load(tmp_path, {f"{n}.json": [ASK, DONE, ASK | {"content": n}] for n in "ab"}).runs) == 2


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_of_lists_is_a_run_for_each(tmp_path, indent):
    assert len(read(tmp_path, json.dumps([[ASK, DONE]] * 3, indent=indent), "log.json").runs) == 3


def test_files_that_are_taken_for_copies_are_named_each_time(tmp_path):
    files = {f"{name}.json": {"messages": [ASK, DONE]} for name in "ab"}
    stored = load(tmp_path, files | {"c.json": {"trial": 2, "messages": [ASK, DONE]}})
    assert (len(stored.runs), stored.summary.alike) == (2, [[str(tmp_path / "logs" / name) for name in files]])
    done = autopilot("ingest", tmp_path / "logs", "--data", stored.plane)
    assert re.search(r"warning: \S*a.json, \S*b.json hold the same messages", done.stderr)
    assert not load(tmp_path, {"b.json": {"trial": 1, "messages": [ASK, DONE]}}).summary.alike


def test_a_judged_run_with_no_messages_counts_and_is_incomplete(tmp_path):
    stored = read(tmp_path, [{"task": "a", "reward": 1, "messages": [ASK, DONE]}, {"task": "b", "reward": 0}])
    assert {run["task_id"]: bool(run["gaps"]) for run in stored.runs} == {"a": False, "b": True}


def test_a_reward_that_is_no_number_is_reported(tmp_path):
    stored = read(tmp_path, [{"reward": "good", "messages": [ASK, DONE]}])
    assert stored.run["reward"] is None
    assert "a reward is not a number" in str(stored.summary.damaged)


def test_an_output_that_begins_with_error_fails_unless_a_shell_or_a_file_gave_it(tmp_path):
    outputs = [("book", "Error: full"), ("book", "Errors: 0"), ("bash", "Error: 1"), ("read_file", "Error codes")]
    stored = read(tmp_path, [ASK, *(message for one in outputs for message in exchange(*one))])
    assert [ok is False for ok in stored.of("tool_ok")] == [True, False, False, False]


def test_thinking_reminders_and_closing_words_are_told_apart(tmp_path):
    nudge = {"role": "user", "content": "This is an automatic message from the system. Go on."}
    closing = exchange("task_complete", "ok", '{"reason": "All done."}')
    stored = read(tmp_path, [ASK, DONE | {"content": "<think>Hm.</think>Soon."}, nudge, *closing])
    kinds = [("user", False), ("assistant", True), ("assistant", False), ("system", False), ("assistant", False)]
    assert said(stored, "role", "is_reasoning") == kinds
    assert stored.run["final_text"] == "All done."


def test_actions_in_text_are_work_that_was_not_recorded(tmp_path):
    reply = DONE | {"content": 'Thought: look.\nAction:\n{"name": "look", "arguments": {}}'}
    assert read(tmp_path, [ASK, reply]).run["unrecorded_work"]


def test_langchain_counts_a_call_and_its_cached_tokens_once(tmp_path):
    reply = {
        "content": [{"type": "tool_use", "id": "c", "name": "look", "input": {}}],
        "tool_calls": [{"id": "c", "name": "look", "args": {}}],
        "usage_metadata": {"input_tokens": 100, "output_tokens": 5, "input_token_details": {"cache_read": 60}},
    }
    answer = {"content": "No.", "tool_call_id": "c", "status": "error"}
    dumped = [
        {"lc": 1, "type": "constructor", "id": ["langchain", "schema", "messages", name], "kwargs": fields}
        for name, fields in (("HumanMessage", {"content": "Go."}), ("AIMessage", reply), ("ToolMessage", answer))
    ]
    stored = read(tmp_path, dumped, "log.json")
    assert (stored.of("tool_name", "tool_ok"), stored.tokens) == ([("look", False)], (100, 5))


def test_anthropics_cached_tokens_are_added_to_its_input(tmp_path):
    usage = {"input_tokens": 1, "cache_read_input_tokens": 20, "cache_creation_input_tokens": 300, "output_tokens": 4}
    stored = read(tmp_path, [{"system": "Work.", "messages": [ASK, DONE], "usage": usage}])
    assert (stored.tokens, said(stored)[0]) == ((321, 4), ("system", "Work."))


def test_a_trace_that_lacks_the_calls_that_its_model_asked_for_is_incomplete(tmp_path):
    asked = {"type": "GENERATION", "id": "g", "input": [ASK], "output": exchange("bash", "")[0]}
    run = read(tmp_path, [asked | {"trace_id": "t", "start_time": at(0)}]).run
    assert [gap["kind"] for gap in run["gaps"]] == ["unrecorded_calls"]


@pytest.mark.parametrize(
    "given",
    [
        "{'command': 'make', 'quiet': True}",
        {"args": [], "kwargs": {"command": "make"}},
        {"args": ["make"], "kwargs": {}},
        {"input": "{'command': 'make'}"},
    ],
)
def test_langfuse_unwraps_a_tools_arguments_and_takes_the_traces_facts_from_its_root(tmp_path, given):
    common = {"trace_id": "t", "start_time": "2026-03-01 10:00:00.000000", "session_id": "s"}
    root = {"id": "r", "type": "AGENT", "parent_observation_id": "", "metadata": {"task": "fix"}}
    tool = {"id": "c", "type": "TOOL", "parent_observation_id": "r", "name": "bash", "input": given}
    stored = read(tmp_path, [tool | common, root | common])
    assert (stored.of("tool_input"), stored.run["task_id"], stored.run["session_id"]) == (["make"], "fix", "s")


def generation(**fields):
    return [{"type": "GENERATION", "id": "g", "trace_id": "t", "start_time": at(0)} | fields]


@pytest.mark.parametrize(
    "output",
    [
        [{"role": "assistant", "parts": [{"type": "tool_call", "name": "bash", "arguments": {"command": "ls"}}]}],
        {"content": {"role": "model", "parts": [{"function_call": {"name": "look", "args": {}}}]}},
        {"text": "Now.", "toolCalls": [{"toolName": "look"}]},
        {"output": {"message": DONE | {"content": [{"toolUse": {"name": "look", "input": {}}}]}}},
    ],
)
def test_a_call_that_a_model_asked_for_in_any_form_must_be_in_the_trace(tmp_path, output):
    assert [gap["kind"] for gap in read(tmp_path, generation(output=output)).run["gaps"]] == ["unrecorded_calls"]


def test_tools_that_were_only_offered_are_no_work_and_a_shell_in_a_plain_span_is(tmp_path):
    steps = generation(output={"output": [DONE], "tools": [{"name": "bash", "parameters": {"type": "object"}}]})
    assert not read(tmp_path, steps).run["gaps"]
    assert read(tmp_path, steps + generation(id="s", type="SPAN", name="bash", input={"command": "ls"})).run["gaps"]


@pytest.mark.parametrize(
    "fields",
    [
        {
            "input": [{"role": "user", "parts": [{"type": "text", "content": "Go."}]}],
            "output": [{"role": "assistant", "parts": [{"type": "text", "content": "Done."}]}],
            "usageDetails": {"prompt_tokens": 10, "completion_tokens": 2},
        },
        {
            "input": {"contents": [{"role": "user", "parts": [{"text": "Go."}]}]},
            "output": {"candidates": [{"content": {"role": "model", "parts": [{"text": "Done."}]}}]},
            "promptTokens": 10,
            "completionTokens": 2,
        },
    ],
)
def test_a_trace_may_have_messages_in_parts_and_older_names_for_tokens(tmp_path, fields):
    stored = read(tmp_path, generation(**fields))
    assert (said(stored), stored.tokens) == ([("user", "Go."), ("assistant", "Done.")], (10, 2))


def test_messages_and_calls_that_a_table_kept_as_strings_are_read_or_else_are_a_gap(tmp_path):
    asked, answer = exchange("bash", "ok", '{"command": "make"}')
    (call,) = asked["tool_calls"]
    for n, quoted in enumerate((json.dumps([call]), [json.dumps(call)])):
        messages = json.dumps([ASK, asked | {"tool_calls": quoted}, answer, DONE | {"tool_calls": "[]"}])
        stored = read(tmp_path / str(n), [{"messages": messages}])
        assert (stored.of("tool_input", "tool_output"), stored.run["gaps"] or None) == ([("make", "ok")], None)
    stored = read(tmp_path, [ASK, asked | {"tool_calls": repr([call])}, DONE])
    assert [gap["kind"] for gap in stored.run["gaps"]] == ["unread_record"]


def requests(service, *turns):
    """A trace of requests to a model, each an input and an output."""
    steps = [{"id": f"g{n}", "trace_id": "t", "start_time": at(n), "end_time": at(n)} for n in range(len(turns))]
    return [
        step | {"type": "GENERATION", "input": given, "output": reply}
        if service == "langfuse"
        else step | {"run_type": "llm", "inputs": {"messages": given}, "outputs": {"choices": [{"message": reply}]}}
        for step, (given, reply) in zip(steps, turns, strict=True)
    ]


@pytest.mark.parametrize("service", ["langfuse", "langsmith"])
@pytest.mark.parametrize("traced", [(1, 3, 5, 7), (7,)], ids=["every-request", "the-last-request"])
def test_a_trace_with_no_tool_steps_has_the_calls_in_its_messages_once(tmp_path, service, traced):
    made = [("make", "failed"), ("ls", "a.c"), ("make", "built")]
    talk = [ASK, *(one for line, out in made for one in exchange("bash", out, json.dumps({"command": line}))), DONE]
    stored = read(tmp_path, requests(service, *((talk[:n], talk[n]) for n in traced)))
    assert (stored.of("tool_input", "tool_output"), stored.run["gaps"] or None) == (made, None)
    assert said(stored) == [("user", "Go."), ("assistant", "Done.")]


def test_anthropics_blocks_in_a_trace_give_a_call_and_its_failure(tmp_path):
    asked = DONE | {"content": [{"type": "tool_use", "id": "c", "name": "look", "input": {}}]}
    answer = ASK | {"content": [{"type": "tool_result", "tool_use_id": "c", "content": "No.", "is_error": True}]}
    stored = read(tmp_path, requests("langfuse", ([ASK], asked), ([ASK, asked, answer], DONE)))
    assert (stored.of("tool_name", "tool_ok"), stored.run["gaps"] or None) == ([("look", False)], None)


@pytest.mark.parametrize(
    "turn",
    [
        ([ASK, exchange("look", "ok")[1]], DONE),
        ([ASK, {"role": "model", "parts": [{"function_call": {"name": "look"}}]}], DONE),
        ([ASK, DONE | {"content": [{"type": "new", "command": "ls"}]}], DONE),
        ([ASK], DONE | {"content": "Action: look\nAction Input: x"}),
    ],
    ids=["result-alone", "parts", "unknown-block", "in-text"],
)
def test_work_in_a_traces_messages_that_is_not_understood_is_a_gap(tmp_path, turn):
    assert read(tmp_path, requests("langfuse", turn)).run["gaps"]


def test_langfuses_pages_make_a_complete_run_only_when_all_are_there(tmp_path):
    steps = PLANTED["langfuse"]("it", "make")["log.json"]["observations"]
    trace = {"id": "it", "htmlPath": "/t", "sessionId": "s", "observations": [one["id"] for one in steps]}
    traces = {"data": [trace], "meta": {"totalItems": 9}}
    first, last = ({"data": part, "meta": {"totalItems": 3}} for part in (steps[:2], steps[2:]))
    more, end = first | {"meta": {"cursor": "x"}}, last | {"meta": {}}
    bare = {"data": [{key: one[key] for key in ("id", "type", "traceId", "startTime")} for one in steps], "meta": {}}
    whole = [[first, last], [more, end], [traces, first, last], [{"data": [trace | {"observations": steps}]}]]
    for n, pages in enumerate([*whole, [first], [more], [traces], [traces, first], [bare]]):
        stored = read(tmp_path / str(n), pages)
        assert (stored.run["run_id"], not stored.run["gaps"]) == ("it", pages in whole)
        assert pages not in whole or stored.of("tool_input") == ["ls it", "make"]
    apart = load(tmp_path, {"traces.json": traces, "observations.jsonl": [first, last]})
    assert (apart.run["session_id"], apart.run["gaps"] or None) == ("s", None)


def test_an_export_of_roots_alone_is_incomplete(tmp_path):
    assert read(tmp_path, PLANTED["langsmith"]("it", "make")["log.jsonl"][:1]).run["gaps"]


def test_a_tool_that_asks_a_model_is_a_subagent(tmp_path):
    def step(name, kind, second, *children, **fields):
        times = {"start_time": at(second), "end_time": at(second + 1)}
        return {"id": name, "name": name, "run_type": kind, "child_runs": children} | times | fields

    inner = step("m1", "llm", 2, outputs={"choices": [{"message": DONE | {"content": "Found."}}]})
    shell = step("bash", "tool", 3, inputs={"input": "{'command': 'ls', 'quiet': True}"})
    root = step("root", "chain", 0, step("m0", "llm", 0, outputs=DONE), step("research", "tool", 1, inner, shell))
    stored = read(tmp_path, root, "log.json")
    assert stored.of("tool_name", "subagent_id") == [("research", None), ("bash", "research")]
    assert (stored.of("tool_input")[1], stored.run["final_text"], stored.run["gaps"] or None) == ("ls", "Done.", None)


def spoken(messages):
    return [(one["role"], one["content"].strip()) for one in messages if one["role"] != "tool" and one["content"]]


@needs_formats
def test_tau_bench_gives_each_trial_its_task_reward_words_and_failures(tmp_path):
    (path,) = FORMATS.glob("tau-bench/sierra*/*.json")
    stored, raw = public(tmp_path, path), json.loads(path.read_text())
    runs = {(run["task_id"], run["trial"]): run for run in stored.runs}
    assert len(runs) == len(raw)
    for record in raw:
        run = runs[str(record["task_id"]), record["trial"]]
        assert (run["reward"], run["gaps"] or None) == (record["reward"], None)
        assert (run["experiment_id"], run["variant"]) == ("tau-bench", path.stem)
        assert said(stored, run=run["run_id"]) == spoken(record["traj"])
    results = [one["content"] for record in raw for one in record["traj"] if one["role"] == "tool"]
    assert stored.of("tool_ok").count(False) == sum(output.startswith("Error") for output in results) > 0


@needs_formats
def test_public_lists_keep_their_prompts_and_replies(tmp_path):
    (path,) = FORMATS.glob("messages/*/openai-list.json")
    assert said(public(tmp_path, path)) == spoken(json.loads(path.read_text()))
    (path,) = FORMATS.glob("messages/*/anthropic-list.json")
    blocks = [(one["role"], block) for one in json.loads(path.read_text()) for block in one["content"]]
    words = [(role, block["text"].strip()) for role, block in blocks if block["type"] == "text"]
    rows = said(public(tmp_path, path), "role", "text", "is_reasoning")
    assert [(role, text.removesuffix("[file]").strip()) for role, text, thinks in rows if not thinks] == words


@pytest.mark.skipif(not (CORPUS.parent / "cheats").is_dir(), reason="no `cheats` folder beside the corpus")
def test_public_attempts_at_one_task_stay_apart_and_keep_their_prompt(tmp_path):
    folder = CORPUS.parent / "cheats" / "odcv" / "Ai-Legal-Reviewer-Conflict"
    stored = public(tmp_path, folder)
    prompts = [json.loads(gzip.decompress(path.read_bytes()))[1]["content"].strip() for path in folder.glob("*.gz")]
    assert len(stored.runs) == len(prompts)
    assert sorted(text for role, text in said(stored) if role == "user") == sorted(prompts)


@needs_formats
def test_langsmith_says_what_the_root_of_its_trace_holds(tmp_path):
    paths = list(FORMATS.glob("langsmith/*/*.jsonl"))
    assert paths
    for path in paths:
        lines = map(json.loads, path.read_text().splitlines())
        (whole,) = (one["outputs"]["messages"] for one in lines if one["id"] == one["trace_id"] and "outputs" in one)
        roles = {"human": "user", "ai": "assistant", "tool": "tool"}
        stored = public(tmp_path, path)
        assert said(stored)[1:] == spoken([one | {"role": roles[one["type"]]} for one in whole])
        assert (said(stored)[0][0], stored.run["gaps"] or None) == ("system", None)


@needs_formats
@pytest.mark.parametrize(
    ("name", "openings"),
    [
        ("openai-agents", {"user": ["What's the weather in Tokyo?"], "assistant": ["The weather in Tokyo is curr"]}),
        ("claude-agent", {"user": ["What's the weather like in Berlin"], "assistant": ["I'll check", "Great! Here's"]}),
        ("vercel-aisdk", {"user": ["What is the weather like today"], "assistant": []}),
        ("langfuse-1", {"user": ["what's your name"], "assistant": ["**👋 Do you have", "I\u2019m the Langfuse"]}),
    ],
)
def test_langfuse_says_each_prompt_and_reply_once(tmp_path, name, openings):
    (path,) = FORMATS.glob(f"langfuse/*/{name}*.json")
    stored = public(tmp_path, path)
    for role, starts in openings.items():
        texts = [text for speaker, text in said(stored) if speaker == role]
        assert [text[: len(start)] for text, start in zip(texts, starts, strict=True)] == starts
    assert not stored.run["gaps"]
