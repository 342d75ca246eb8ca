"""Calls and tokens that a trial, a conversion or a pair of spans records in an odd place, or twice."""

import pytest
from ingest.made_up import Stored, atif, load, read, request, span, step, table, transcript, trial

from autopilot.ingest import ingest

T = "job/fix-bug__aaaaaaa"
SONNET = "claude-sonnet-4-6"  # $3 for a million tokens in, $3.75 to write them to the cache, $6 for an hour


def spends(n, **extra):
    return step("bash", {"command": f"make {n}"}, "", f"c{n}", metrics={"prompt_tokens": 1000} | extra)


def resumed(*inputs, **agent):
    steps = [{"step_name": f"s{n}", "agent_result": {"n_input_tokens": size}} for n, size in enumerate(inputs, 1)]
    return {f"{T}/result.json": trial(step_results=steps, config={"agent": agent})}


@pytest.mark.parametrize("is_priced", [False, True])
def test_a_resumed_step_counts_only_what_it_added(tmp_path, is_priced):
    files = resumed(1000, 2000, 3000, resume_trajectory=True)
    for n in (1, 2, 3):
        totals = {"total_prompt_tokens": 1000 * n, "total_cost_usd": 0.5 * n * is_priced}
        files[f"{T}/steps/s{n}/agent/trajectory.json"] = atif("x", *map(spends, range(n)), final_metrics=totals)
    stored = load(tmp_path, files)
    assert (stored.of("tool_input"), stored.tokens) == (["make 0", "make 1", "make 2"], (3000, 0))
    assert stored.run["cost_usd"] == (1.5 if is_priced else None)
    assert [row["text"] for row in table(stored.plane, "messages")] == ["Fix it."]


def test_a_resumed_transcript_counts_once(tmp_path):
    logs = {f"{T}/steps/s1/agent/s.jsonl": transcript("a"), f"{T}/steps/s2/agent/s.jsonl": transcript("a", "b")}
    stored = load(tmp_path, resumed(1, 2) | logs)
    assert (stored.of("tool_input"), stored.tokens) == (["a", "b"], read(tmp_path, transcript("a", "b")).tokens)


@pytest.mark.parametrize(("totals", "whole"), [((1000, 2500), 2500), ((1000, 400), 1400)])
def test_a_resumed_streams_totals_carry_on_unless_they_fell(tmp_path, totals, whole):
    item = {"id": "item_0", "type": "command_execution", "command": "make", "exit_code": 0}
    files = resumed(*totals, resume_trajectory=True)
    assert load(tmp_path / "bare", files).tokens == (whole, 0)
    for n, total in enumerate(totals, 1):
        files[f"{T}/steps/s{n}/agent/codex.txt"] = [
            {"type": "thread.started", "thread_id": "t"},
            {"type": "item.completed", "item": item},
            {"type": "turn.completed", "usage": {"input_tokens": total}},
        ]
    stored = load(tmp_path, files)
    assert (len(stored.calls), stored.tokens) == (2, (whole, 0))


@pytest.mark.parametrize("has_config", [False, True])
@pytest.mark.parametrize("folder", ["verifier", "results"])
def test_a_result_that_was_moved_beside_the_logs_is_the_same_run(tmp_path, folder, has_config):
    result = trial(agent_result={"n_input_tokens": 1000})
    files = {f"{T}/agent/trajectory.json": atif("x", spends(1))}
    files |= {f"{T}/config.json": result["config"]} if has_config else {}
    before = load(tmp_path, files | {f"{T}/result.json": result}).run
    logs = tmp_path / "logs"
    (logs / T / folder).mkdir()
    (logs / T / "result.json").rename(logs / T / folder / "result.json")
    for plane in (tmp_path / "plane", tmp_path / "fresh"):
        stored = Stored(plane, ingest([logs], plane))
        assert (stored.run["run_id"], stored.run["reward"], stored.tokens) == (before["run_id"], 1.0, (1000, 0))
        assert stored.run["experiment_id"] == "job"


def test_a_folder_named_agent_does_not_join_the_trial_beside_it(tmp_path):
    assert len(load(tmp_path, {f"{T}/result.json": trial(), "job/agent/t.json": atif("x", spends(1))}).runs) == 2


def test_codex_as_atif_keeps_its_exit_codes_and_scripts(tmp_path):
    script = {"input": 'const r = await tools.exec_command({cmd: "pytest -q"}); text(r.output);'}
    steps = [
        step("shell", {"command": "make"}, "no", extra={"tool_call_details": {"c1": {"metadata": {"exit_code": 2}}}}),
        step("exec", script, "Script completed\nWall time 1 seconds\nOutput:\n1 failed", "c2"),
    ]
    assert read(tmp_path, atif("codex", *steps), "t.json").of(
        "tool_kind", "tool_input", "exit_code", "tool_output"
    ) == [
        ("shell", "make", 2, "no"),
        ("shell", "pytest -q", None, "1 failed"),
    ]


@pytest.mark.parametrize(("written", "whole"), [(900, 1000), (5000, 6000)])
def test_cache_writes_are_added_only_where_the_prompt_lacks_them(tmp_path, written, whole):
    log = atif("claude-code", spends(1, extra={"cache_creation_input_tokens": written}), version="1.2")
    assert read(tmp_path, log, "t.json").tokens == (whole, 0)


def test_an_hours_cache_costs_more(tmp_path):
    extra = {"cache_creation_input_tokens": 1000, "cache_creation": {"ephemeral_1h_input_tokens": 1000}}
    log = atif("claude-code", spends(1, extra=extra) | {"model_name": SONNET})
    assert read(tmp_path, log, "t.json").run["cost_usd"] == pytest.approx(0.006)


@pytest.mark.parametrize(
    "name", ["cache_write.input_tokens", "cache_creation_input_tokens", "input_tokens.cache_write"]
)
def test_the_spellings_of_cache_writes(tmp_path, name):
    usage = {"gen_ai.request.model": SONNET, "gen_ai.usage.input_tokens": 1000, f"gen_ai.usage.{name}": 1000}
    assert read(tmp_path, [request(span("a", "", usage))]).run["cost_usd"] == pytest.approx(0.00375)


@pytest.mark.parametrize("parent", ["", "a"])
def test_one_response_in_two_spans_counts_once_but_a_reused_id_does_not_hide_another(tmp_path, parent):
    def chat(size):
        return {"gen_ai.response.id": "r", "gen_ai.usage.input_tokens": size, "gen_ai.completion.0.content": f"{size}"}

    spans = [span("a", "", chat(100)), span("b", parent, chat(100)), span("c", "", chat(150), 5)]
    for files in ({"t.json": request(*spans)}, {f"{n}.json": request(one) for n, one in enumerate(spans)}):
        stored = load(tmp_path / str(len(files)), files)
        assert (stored.tokens, len(table(stored.plane, "messages"))) == ((250, 0), 2)


@pytest.mark.parametrize("second_total", [1500, 2500], ids=["restarted", "carried on"])
def test_claudes_stream_shows_whether_its_total_carries_on(tmp_path, second_total):
    files = resumed(1, 2, resume_trajectory=True)
    for n, (own, total) in enumerate([(1000, 1000), (1500, second_total)], 1):
        usage = {"usage": {"input_tokens": own}, "modelUsage": {SONNET: {"inputTokens": total}}}
        files[f"{T}/steps/s{n}/agent/claude-code.txt"] = [
            {"type": "system", "subtype": "init", "session_id": "s", "model": SONNET},
            {"type": "result", "subtype": "success", "session_id": "s", "num_turns": 1} | usage,
        ]
    assert load(tmp_path, files).tokens == (2500, 0)
