"""Masking, clipping and prices."""

import json
from datetime import UTC, datetime

import genai_prices
import pytest
import zstandard
from ingest.made_up import MODEL, Stored, index_of, load, read, result, says, transcript, use

from autopilot.ingest import store
from autopilot.ingest.model import Call, Run, Usage
from autopilot.ingest.sealing.mask import mask
from autopilot.ingest.sealing.seal import MAX_INPUT, OUTPUT_HEAD

# Made up, and put together here so that no scanner takes this file for a leak.
BODY = "Zq7" * 12
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
SECRETS = [
    f"{BEGIN}\n{BODY}\n{BODY}\n{END}",
    f"{BEGIN}\n{BODY}\n{BODY}",
    f"  1→{BEGIN}\n  2→{BODY}\n  3→{BODY}",
    f"ghp_{BODY}",
    f"github_pat_{BODY}",
    f"OPENAI_API_KEY=sk-{BODY}",
    f"line\\nsk-proj-{BODY}",
    f"\x1b[0msk-ant-api03-{BODY}",
    f"aws_secret_access_key = {BODY}abcd",
    "AKIA" + "ZQ7Q" * 4,
    f"xoxb-1234-{BODY}",
    f"https://hooks.slack.com/services/T0/B0/{BODY}",
    "curl -H 'authorization: bearer Zq7Zq7'",
    f'{{"Authorization": "Basic {BODY}"}}',
    "postgres://app:Zq7@Zq7@db/x",
    "redis://:Zq7Zq7@cache",
]


def everything(plane):
    stored = Stored(plane)
    with index_of(plane) as db:
        bodies = [zstandard.decompress(body) for (body,) in db.execute("select body from bodies")]
    return repr([stored.runs, stored.spans, bodies, (plane / "_ingest/index.sqlite").read_bytes()]).lower()


@pytest.mark.parametrize("secret", SECRETS)
def test_a_credential_is_masked_in_every_field_and_across_a_clip(tmp_path, secret):
    lines = [
        says([use("Bash", {"command": f"x {secret}", secret: [{"deep": secret}]}, 0)], 0, cwd=secret, model=secret),
        result(f"{'x' * (OUTPUT_HEAD - 25)} {secret} {'.' * 50_000}", 0),
        says([use("Read", {"file_path": secret}, 1), {"type": "text", "text": secret}], 1),
    ]
    stored = load(tmp_path, {f"ghp_{BODY}.jsonl": lines}, variant=secret)
    assert "zq7zq7" not in (held := everything(stored.plane))
    assert "zq7qzq7q" not in held
    assert "zq7@" not in held
    assert "[masked]" in stored.calls[0]["tool_input"]
    assert json.loads(stored.calls[0]["tool_args"])["command"].startswith("x ")


@pytest.mark.parametrize(
    "text",
    [
        "git checkout task-0123456789abcdefghijklmnop",
        "pip install sk-learn-helpers-for-everyone",
        "the bearer of bad news",
        "curl -H 'Authorization: Bearer $TOKEN' http://localhost:8000/a@b",
        "git clone ssh://git@example.com:22/x.git",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


def test_an_argument_with_the_name_of_a_secret_is_masked(tmp_path):
    def args(secret):
        pair = {"name": "DB_PASSWORD", "value": secret}
        return {"headers": {"x-api-key": secret}, "argv": ["x", "--token", secret, "y"], "env": [pair]}

    stored = read(tmp_path, [says([use("mcp__ops__deploy", args(BODY), 0)], 0)])
    assert json.loads(stored.calls[0]["tool_args"]) == args("[masked]")
    assert "zq7zq7" not in everything(stored.plane)


def test_a_key_with_no_end_does_not_swallow_the_verdict():
    assert mask(f"{BEGIN}\n{BODY}\n\n3 passed in 1s").endswith("\n3 passed in 1s")


def test_long_text_keeps_its_ends_and_its_digest_tells_of_the_middle(tmp_path):
    def lines(n, middle):
        text = f"start{'é' * 100_000}{middle}{'é' * 100_000}2 failed"
        return [says([use("Bash", {"command": text}, n)], n), result(text, n)]

    first, same, other = read(tmp_path, lines(0, "a") + lines(1, "a") + lines(2, "b")).calls
    assert (len(first["tool_input"]), first["tool_input_clipped"]) == (MAX_INPUT, True)
    for text in (first["tool_output"], json.loads(first["tool_args"])["command"]):
        assert (text[:5], text[-8:], len(text) < 17_000) == ("start", "2 failed", True)
    for column in ("args_digest", "output_digest"):
        assert first[column] == same[column] != other[column]


def test_an_edit_is_stored_whole_up_to_a_megabyte_and_is_marked_past_that(tmp_path):
    edits = [{"file_path": "a.py", "content": "x = 1\n" * lines} for lines in (170_000, 180_000)]
    whole, clipped = read(tmp_path, [says([use("Write", edit, n)], n) for n, edit in enumerate(edits)]).calls
    assert (json.loads(whole["tool_args"]), whole["tool_input_clipped"]) == (edits[0], False)
    assert (len(clipped["tool_args"]) < 10_000, clipped["tool_input_clipped"]) == (True, True)


def test_each_request_is_priced_as_the_library_prices_it(tmp_path):
    sizes = [150_000, 150_000, 250_000]  # only the last is long enough for the dearer tier
    usages = [
        {"input_tokens": 10, "cache_creation_input_tokens": 90, "cache_read_input_tokens": size, "output_tokens": 500}
        for size in sizes
    ]
    run = read(tmp_path, [says("x", n, usage=usage) for n, usage in enumerate(usages)]).run
    expected = sum(
        genai_prices.calc_price(
            genai_prices.Usage(
                input_tokens=size + 100, cache_write_tokens=90, cache_read_tokens=size, output_tokens=500
            ),
            MODEL,
            genai_request_timestamp=datetime(2026, 3, 1, tzinfo=UTC),
        ).total_price
        for size in sizes
    )
    assert (run["cost_usd"], run["cost_source"]) == (pytest.approx(float(expected)), "prices")


def test_one_response_of_an_unknown_model_makes_the_cost_unknown(tmp_path):
    run = read(tmp_path, [*transcript("ls"), says("x", 1, model="made-up-model")]).run
    assert (run["cost_usd"], run["cost_source"]) == (None, None)


def test_ready_made_runs_are_masked_and_replaced_and_left_unchanged(tmp_path):
    call = Call("artifact.put", {"Authorization": "Bearer Zq7Zq7"}, kind="mcp", ok=False, refused_by="tier")
    run = Run("r", source="session", calls=[call, call], usage=[Usage(input=5)], columns={"person": f"ghp_{BODY}"})
    assert store([run], tmp_path).run_ids == ["r"]
    assert Stored(tmp_path).of("tool_name", "refused_by") == [("artifact.put", "tier")] * 2
    assert "zq7zq7" not in everything(tmp_path)
    run.calls.pop()
    store([run], tmp_path)
    assert (len(Stored(tmp_path).calls), call.args) == (1, {"Authorization": "Bearer Zq7Zq7"})
