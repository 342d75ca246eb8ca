"""The logs of benchmarks, tracing services and model APIs."""

import json

from ingest.made_up import at, atif, request, span, step, trial
from ingest.planted.common import numbered, planted


def _atif(name, command):
    steps = [step("bash", {"command": line}, "ok", call_id) for call_id, line in numbered(name, command)]
    return atif("made-up", *steps, step(message="Done."), session_id=name)


@planted
def atif_alone(name, command):
    return {"trajectory.json": _atif(name, command)}


@planted
def atif_subagent(name, command):
    parent, spawn = _atif(name, "pwd"), step("delegate", {"task": "Finish."}, "ok", "spawn")
    reference = {"session_id": f"{name}-child", "trajectory_path": "trajectory.child.json"}
    spawn["observation"]["results"][0]["subagent_trajectory_ref"] = [reference]
    parent["steps"].insert(-1, spawn)
    return {"trajectory.json": parent, "trajectory.child.json": _atif(f"{name}-child", command)}


@planted
def harbor(name, command):
    return {"trial/result.json": trial(f"task__{name}"), "trial/agent/trajectory.json": _atif(name, command)}


def _chat(name, command):
    messages = [{"role": "system", "content": "Work."}, {"role": "user", "content": f"Fix {name}."}]
    for call_id, line in numbered(name, command):
        function = {"name": "bash", "arguments": json.dumps({"command": line})}
        messages.append(
            {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": function}]}
        )
        messages.append({"role": "tool", "tool_call_id": call_id, "content": "ok"})
    return [*messages, {"role": "assistant", "content": "Done."}]


@planted
def chat(name, command):
    return {"log.json": _chat(name, command)}


@planted
def chat_by_line(name, command):
    return {"log.jsonl": _chat(name, command)}


@planted
def chat_with_facts(name, command):
    return {"log.jsonl": [{"task": name, "reward": 1, "messages": _chat(name, command)}]}


@planted
def tau_bench(name, command):
    return {"log.json": [{"task_id": name, "trial": 0, "reward": 1.0, "info": {}, "traj": _chat(name, command)}]}


def _listed(name, command, exchange):
    turns = [message for call_id, line in numbered(name, command) for message in exchange(call_id, {"command": line})]
    return {
        "log.json": [{"role": "user", "content": f"Fix {name}."}, *turns, {"role": "assistant", "content": "Done."}]
    }


@planted
def anthropic_list(name, command):
    def exchange(call_id, args):
        yield {"role": "assistant", "content": [{"type": "tool_use", "id": call_id, "name": "bash", "input": args}]}
        yield {"role": "user", "content": [{"type": "tool_result", "tool_use_id": call_id, "content": "ok"}]}

    return _listed(name, command, exchange)


@planted
def responses_list(name, command):
    def exchange(call_id, args):
        yield {"type": "function_call", "call_id": call_id, "name": "bash", "arguments": json.dumps(args)}
        yield {"type": "function_call_output", "call_id": call_id, "output": "ok"}

    return _listed(name, command, exchange)


@planted
def langchain_list(name, command):
    def exchange(call_id, args):
        yield {"type": "ai", "data": {"content": "", "tool_calls": [{"id": call_id, "name": "bash", "args": args}]}}
        yield {"type": "tool", "data": {"content": "ok", "tool_call_id": call_id}}

    return _listed(name, command, exchange)


@planted
def langfuse(name, command):
    steps = [
        {"id": call_id, "type": "TOOL", "name": "bash", "input": json.dumps({"command": line}), "output": "ok"}
        for call_id, line in numbered(name, command)
    ]
    steps.append({"id": name, "type": "GENERATION", "input": f"Fix {name}.", "output": "Done."})
    steps = [one | {"traceId": name, "startTime": at(n)} for n, one in enumerate(steps)]
    return {"log.json": {"trace": {"id": name, "projectId": "p"}, "observations": steps}}


@planted
def langsmith(name, command):
    steps = [
        {"id": call_id, "run_type": "tool", "name": "bash", "inputs": {"command": line}, "parent_run_id": name}
        for call_id, line in numbered(name, command)
    ]
    root = {"id": name, "run_type": "chain", "inputs": {"input": f"Fix {name}."}, "outputs": {"output": "Done."}}
    times = ({"trace_id": name, "start_time": at(n), "end_time": at(9)} for n in range(3))
    return {"log.jsonl": [one | when for one, when in zip([root, *steps], times, strict=True)]}


@planted
def swe_agent(name, command):
    steps = [{"action": line, "observation": "ok", "thought": "Next."} for _, line in numbered(name, command)]
    return {f"{name}.traj": {"trajectory": steps, "history": [], "info": {"exit_status": "submitted"}}}


def _mini(name, version, messages):
    said = [{"role": "system", "content": "Work."}, {"role": "user", "content": f"Fix {name}."}, *messages]
    run = {"trajectory_format": f"mini-swe-agent-{version}", "instance_id": name, "info": {"exit_status": "Submitted"}}
    return {"log.traj.json": run | {"messages": said}}


@planted
def mini_swe_agent_1(name, command):
    messages = []
    for _, line in numbered(name, command):
        messages.append({"role": "assistant", "content": f"Next.\n```bash\n{line}\n```"})
        messages.append({"role": "user", "content": "<returncode>0</returncode>\n<output>\nok</output>"})
    return _mini(name, "1", messages)


@planted
def mini_swe_agent_2(name, command):
    messages = []
    for call_id, line in numbered(name, command):
        actions = [{"command": line, "tool_call_id": call_id}]
        messages.append({"role": "assistant", "content": "Next.", "extra": {"actions": actions}})
        messages.append({"role": "tool", "tool_call_id": call_id, "extra": {"returncode": 0, "raw_output": "ok"}})
    return _mini(name, "1.1", messages)


def _openhands(name, command):
    events = [{"id": 0, "source": "user", "action": "message", "args": {"content": f"Fix {name}."}}]
    for n, (_, line) in enumerate(numbered(name, command), 1):
        events.append({"id": 2 * n, "source": "agent", "action": "run", "args": {"command": line}})
        events.append({"id": 2 * n + 1, "source": "agent", "observation": "run", "cause": 2 * n, "content": "ok"})
    return [*events, {"id": 9, "source": "agent", "action": "message", "args": {"content": "Done."}}]


@planted
def openhands(name, command):
    return {"output.jsonl": [{"instance_id": name, "history": _openhands(name, command)}]}


@planted
def openhands_events(name, command):
    return {"events.jsonl": _openhands(name, command)}


def _sdk(name, command):
    events = []
    for call_id, line in numbered(name, command):
        named = {"tool_name": "terminal", "tool_call_id": call_id}
        events.append({"kind": "ActionEvent", "action": {"command": line}} | named)
        events.append({"kind": "ObservationEvent", "observation": {"exit_code": 0}} | named)
    events.append({"kind": "MessageEvent", "llm_message": {"role": "assistant", "content": [{"text": "Done."}]}})
    return [{"id": f"{name}-{n}", "source": "agent"} | event for n, event in enumerate(events)]


@planted
def openhands_sdk(name, command):
    return {"events.jsonl": _sdk(name, command)}


@planted
def openhands_sdk_folder(name, command):
    return {f"events/event-{n:05}-e.json": event for n, event in enumerate(_sdk(name, command))}


def _spans(name, command, root, describe):
    calls = enumerate(numbered(name, command), 1)
    return [span("root", "", root, trace=name), *(span(f"s{n}", "root", describe(c[1]), n, name) for n, c in calls)]


@planted
def otlp_genai(name, command):
    def describe(line):
        named = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "bash"}
        return named | {"gen_ai.tool.call.arguments": json.dumps({"command": line})}

    spans = _spans(name, command, {"gen_ai.operation.name": "invoke_agent"}, describe)
    return {"log.jsonl": [request(one) for one in spans]}


@planted
def otlp_openinference(name, command):
    def describe(line):
        return {"openinference.span.kind": "TOOL", "tool.name": "bash", "input.value": json.dumps({"command": line})}

    return {"log.json": request(*_spans(name, command, {"openinference.span.kind": "AGENT"}, describe))}


@planted
def otlp_vercel(name, command):
    def describe(line):
        named = {"ai.operationId": "ai.toolCall", "ai.toolCall.name": "bash"}
        return named | {"ai.toolCall.args": json.dumps({"command": line})}

    return {"log.json": request(*_spans(name, command, {"ai.operationId": "ai.generateText"}, describe))}


@planted
def hangar(name, command):
    def describe(line):
        named = {"hangar.kind": "tool.call", "gen_ai.tool.name": "Bash"}
        return named | {"hangar.tool.kind": "shell", "hangar.tool.input": line}

    spans = _spans(name, command, {"hangar.kind": "turn", "hangar.run.id": name}, describe)
    return {"trace.json": request(*spans, resource={"hangar.trace.schema": "hangar.trace/v1", "hangar.job.id": name})}


@planted
def inspect_json(name, command):
    messages = [{"role": "user", "content": "Tidy up.", "source": "input"}]
    for call_id, line in numbered(name, command):
        calls = [{"id": call_id, "function": "bash", "arguments": {"cmd": line}}]
        messages.append({"role": "assistant", "content": "", "tool_calls": calls})
        messages.append({"role": "tool", "content": "ok", "tool_call_id": call_id})
    messages.append({"role": "assistant", "content": [{"type": "text", "text": "Done."}]})
    sample = {"id": 1, "epoch": 1, "uuid": name, "scores": {"match": {"value": "C"}}, "messages": messages}
    spec = {"task": "tidy", "model": "mockllm/model", "created": at(0)}
    return {"log.json": {"version": 2, "status": "success", "eval": spec, "samples": [sample]}}
