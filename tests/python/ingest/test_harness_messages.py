"""The conversation, in the logs of benchmark harnesses and in spans."""

import json

import pytest
from ingest.made_up import Stored, atif, load, read, request, span, step, table
from support import CORPUS, needs_corpus

from autopilot.ingest import ingest


def said(stored):
    """Each message as (kind, text, the call that it comes before)."""
    return [
        (row["injected"] or ("reasoning" if row["is_reasoning"] else row["role"]), row["text"], row["next_span_seq"])
        for row in table(stored.plane, "messages")
    ]


def test_atif_tells_the_prompt_from_what_terminus_writes(tmp_path):
    error, handoff = "Previous response had parsing errors: no JSON", "Here are the answers the other agent provided."
    steps = [
        step(output=error, message="oops"),
        step("bash", {"command": "ls"}, "a", message="Executed bash c1", reasoning_content="Look first."),
        {"source": "user", "message": "Fix it.", "is_copied_context": True},
        {"source": "user", "message": "New Terminal Output:\n$"},
        {"source": "user", "message": handoff},
        step("finish", {"message": "Fixed."}, call_id="c2"),
    ]
    stored = read(tmp_path, atif("terminus-2", *steps), "t.json")
    assert said(stored) == [
        ("user", "Fix it.", 0),
        ("assistant", "oops", 0),
        ("format_error", error, 0),
        ("reasoning", "Look first.", 0),
        ("summary", handoff, 1),
        ("assistant", "Fixed.", None),
    ]
    assert stored.run["final_text"] == "Fixed."


def test_mini_swe_agent_has_no_message_for_an_output_or_its_submission(tmp_path):
    asked = "Look.\n```bash\nls\n```"
    turns = [
        ("system", "Be brief."),
        ("user", "Fix it."),
        ("assistant", "No block."),
        ("user", "One block, please."),
        ("assistant", asked),
        ("user", "<returncode>0</returncode>"),
        ("user", "The user added a new task: Test it."),
        ("exit", "diff"),
    ]
    log = {"instance_id": "acme__fares-api-12", "info": {"model_stats": {}, "submission": "diff"}}
    stored = read(tmp_path, log | {"messages": [{"role": role, "content": words} for role, words in turns]}, "t.json")
    assert said(stored) == [
        ("system", "Be brief.", 0),
        ("user", "Fix it.", 0),
        ("assistant", "No block.", 0),
        ("format_error", "One block, please.", 0),
        ("assistant", asked, 0),
        ("user", "Test it.", None),
    ]
    assert stored.run["repo"] == "acme/fares-api"


def test_swe_agent_ends_on_its_own_words_and_not_on_the_harnesss(tmp_path):
    history = [{"role": "user", "content": "A demo.", "is_demo": True}, {"role": "user", "content": "Fix it."}]
    steps = [{"thought": "Look.", "action": "ls", "observation": "a"}, {"thought": "Exit due to cost limit"}]
    stored = read(tmp_path, json.dumps({"history": history, "trajectory": steps}), "t.traj")
    assert [kind for kind, _, _ in said(stored)] == ["context", "user", "assistant", "notice"]
    assert stored.run["final_text"] == "Look."


def test_openhands_tells_a_person_from_its_stand_in(tmp_path):
    nudge = "Please continue working on the task on whatever approach you think is suitable."
    events = [
        {"source": "user", "action": "message", "args": {"content": "Fix it."}},
        {"observation": "recall", "extras": {"repo_name": "a/b", "repo_branch": "dev", "repo_instructions": "Use uv."}},
        {"source": "agent", "action": "run", "args": {"command": "ls", "thought": "Look."}},
        {"source": "user", "action": "message", "args": {"content": nudge}},
        {"source": "agent", "action": "finish", "args": {"final_thought": "Fixed."}},
    ]
    stored = read(tmp_path, events, "t.json")
    assert said(stored) == [
        ("user", "Fix it.", 0),
        ("context", "Use uv.", 0),
        ("assistant", "Look.", 0),
        ("reminder", nudge, 1),
        ("assistant", "Fixed.", None),
    ]
    assert (stored.run["repo"], stored.run["branch"]) == ("a/b", "dev")


def test_the_events_of_openhands_sdk(tmp_path):
    action = {"tool_name": "terminal", "tool_call_id": "c", "action": {"command": "ls"}, "reasoning_content": "Hm."}
    events = [
        {"kind": "SystemPromptEvent", "source": "agent", "system_prompt": {"text": "Be brief."}},
        {"kind": "MessageEvent", "source": "user", "llm_message": {"content": [{"type": "text", "text": "Fix it."}]}},
        {"kind": "ActionEvent", "source": "agent", "thought": [{"type": "text", "text": "Look."}]} | action,
        {"kind": "ObservationEvent", "source": "environment", "tool_call_id": "c", "observation": {"exit_code": 2}},
        {"kind": "Condensation", "source": "environment", "summary": "It looked."},
    ]
    stored = read(tmp_path, events)
    assert [kind for kind, _, _ in said(stored)] == ["system", "user", "reasoning", "assistant", "summary"]
    assert (stored.of("exit_code"), stored.run["final_text"]) == ([2], "Look.")


def genai(turns, reply):
    def listed(pairs):
        return json.dumps([{"role": role, "parts": [{"type": "text", "content": words}]} for role, words in pairs])

    return {"gen_ai.input.messages": listed(turns), "gen_ai.output.messages": listed([("assistant", reply)])}


def flattened(asked, answered):
    def attributes(turns, reply):
        found = {answered.format(0, "content"): reply}
        for n, (role, words) in enumerate(turns):
            found |= {asked.format(n, "role"): role, asked.format(n, "content"): words}
        return found

    return attributes


def vercel(turns, reply):
    listed = [{"role": role, "content": [{"type": "text", "text": words}]} for role, words in turns]
    return {"ai.operationId": "ai.generateText.doGenerate", "ai.prompt.messages": json.dumps(listed)} | {
        "ai.response.text": reply
    }


@pytest.mark.parametrize("is_split", [False, True])
@pytest.mark.parametrize(
    "chat",
    [
        genai,
        vercel,
        flattened("gen_ai.prompt.{}.{}", "gen_ai.completion.{}.{}"),
        flattened("llm.input_messages.{}.message.{}", "llm.output_messages.{}.message.{}"),
    ],
)
def test_spans_say_each_thing_once_and_in_its_place(tmp_path, chat, is_split):
    first = [("system", "Be brief."), ("user", "Go.")]
    second = [*first, ("assistant", "Look."), ("user", "Observation: a")]
    third = [*second, ("assistant", "Done."), ("user", "Go.")]
    talk, tool = {"session.id": "talk"}, {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "look"}
    spans = [
        span("m1", "", talk | chat(first, "Look.")),
        span("c1", "", talk | tool, 1),
        span("m2", "", talk | chat(second, "Done."), 2),
        span("m3", "", talk | chat(third, "Again."), 3, "t2"),
        span("c2", "", talk | tool, 4, "t2"),
    ]
    files = {f"{n}.json": request(one) for n, one in enumerate(spans)} if is_split else {"t.json": request(*spans)}
    assert said(load(tmp_path, files)) == [
        ("system", "Be brief.", 0),
        ("user", "Go.", 0),
        ("assistant", "Look.", 0),
        ("assistant", "Done.", 1),
        ("user", "Go.", 1),
        ("assistant", "Again.", 1),
    ]


def test_a_vercel_function_repeats_its_steps_and_a_tools_model_is_a_subagent(tmp_path):
    usage = {"ai.usage.promptTokens": 100, "ai.usage.completionTokens": 10, "ai.model.id": "gpt-4o"}
    outer = {"ai.operationId": "ai.generateText", "ai.prompt": '{"prompt": "Go."}', "ai.response.text": "Done."}
    tool = {"ai.operationId": "ai.toolCall", "ai.toolCall.name": "bash", "ai.toolCall.args": '{"command": "ls"}'}
    spans = [
        span("a", "", outer | usage, endTimeUnixNano=(1_772_359_200 + 9) * 10**9),
        span("b", "a", tool | {"ai.toolCall.result": '"a\\nb"'}, 1),
        span("c", "b", vercel([("user", "Sum up.")], "Two."), 2),
        span("d", "a", vercel([("user", "Go.")], "Done.") | usage, 3),
    ]
    stored = read(tmp_path, [request(*spans, resource={"vcs.repository.name": "fares"})])
    assert (stored.of("tool_input", "tool_output"), stored.tokens) == ([("ls", "a\nb")], (100, 10))
    rows = [(row["text"], row["subagent_id"]) for row in table(stored.plane, "messages")]
    assert rows == [("Go.", None), ("Sum up.", "b"), ("Two.", "b"), ("Done.", None)]
    assert (stored.run["final_text"], stored.run["repo"], stored.run["gaps"]) == ("Done.", "fares", None)


def _mini(log):
    messages = log if isinstance(log, list) else log["messages"]
    return messages[1]["content"], [each["content"] for each in messages if each["role"] == "assistant"]


def _swe_agent(log):
    prompt = next(each for each in log["history"] if each["role"] == "user" and not each.get("is_demo"))
    return prompt["content"], [each["thought"] for each in log["trajectory"]]


def _atif(log):
    prompt = next(each["message"] for each in log["steps"] if each["source"] == "user")
    replies = [each["message"] for each in log["steps"] if each["source"] == "agent"]
    return prompt, [reply for reply in replies if not reply.startswith("Executed ")]


def _openhands(events):
    messages = [(each["source"], each["args"]["content"]) for each in events if each.get("action") == "message"]
    return messages[0][1], [words for source, words in messages if source == "agent"]


def _openllmetry(log):
    spans = [
        one for batch in log["batches"] for scope in batch["instrumentationLibrarySpans"] for one in scope["spans"]
    ]
    pairs = [(pair["key"], pair["value"].get("stringValue")) for one in spans for pair in one.get("attributes", [])]
    return dict(pairs)["gen_ai.prompt.1.content"], [
        words for key, words in pairs if key == "gen_ai.completion.0.content"
    ]


@needs_corpus
@pytest.mark.parametrize(
    ("pattern", "sign", "raw"),
    [
        ("mini-swe-agent/**/*.traj.json", '"<returncode>', _mini),
        ("swe-agent/**/*.traj", '"thought"', _swe_agent),
        ("harbor/**/agent/trajectory.json", '"claude-code"', _atif),
        ("openhands/**/*.json", "Goldbach", _openhands),
        ("otlp/**/tempo*.json", "gen_ai.prompt", _openllmetry),
    ],
)
def test_prompts_and_replies_are_those_of_the_real_file(tmp_path, pattern, sign, raw):
    path = next(path for path in sorted(CORPUS.glob(pattern)) if sign in path.read_text())
    prompt, replies = raw(json.loads(path.read_text()))
    found = said(Stored(tmp_path, ingest([path], tmp_path)))
    replies = [reply.strip() for reply in replies if reply and reply.strip()]
    prompt = prompt if isinstance(prompt, str) else prompt[0]["text"]
    assert next(words for kind, words, _ in found if kind == "user") == prompt.strip()
    assert replies
    assert [words for kind, words, _ in found if kind == "assistant"] == replies
