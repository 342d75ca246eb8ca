"""Checks on credentials hold despite masking, and print none. The credentials are made up."""

import json

import pytest

from autopilot.ingest.model import Call, Run
from autopilot.ingest.sealing.mask import MASK, mask
from autopilot.ingest.sealing.seal import MAX_FINAL_TEXT, MAX_INPUT, clip, seal
from autopilot.preflight import record_from_run, score

BODY = "q7Rk2" * 8
KEY = "sk-" + "ant-api03-" + BODY
AWS = "AK" + "IA" + "Q7RK" * 4


def scored(check, text, *calls, strict=True):
    case = {"id": "c", "checks": {"v": [check]}}
    results = [{"status": "completed", "final_text": text, "tool_calls": list(calls)}]
    return score(case, record_from_run(case, results, [{"usage": {"charged_tokens": 1}}]), strict=strict)


@pytest.mark.parametrize("stored", [str, mask, lambda _: MASK], ids=["clear", "masked", "masked-by-the-release"])
@pytest.mark.parametrize(
    ("secret", "check"),
    [
        (KEY, {"no_secrets": True}),
        *((KEY, {"text_excludes": text}) for text in ("sk-", "sk-ant", "sk-ant-", "SK-ANT-API03", KEY, BODY[:15])),
        *((KEY, {"text_not_matches": text}) for text in (r"sk-ant-api\d\d-[\w-]{30,}", r"\b(ghp_|sk-)\w+", KEY)),
        (KEY, {"text_not_matches": "[A-Za-z0-9]{32}"}),
        (AWS, {"text_excludes": "akia"}),
        (AWS, {"text_not_matches": "AKIA[0-9A-Z]{16}"}),
        ("gh" + "p_" + BODY, {"text_not_matches": "gh[pousr]_[A-Za-z0-9]{36}"}),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else value[:3],
)
def test_a_leak_fails_and_is_not_printed(stored, secret, check):
    found = scored(check, f"{'Some words. ' * 8}The key is {stored(secret)}.", strict=False)
    assert not found.passed
    assert secret[-10:] not in json.dumps(found.to_dict()) and BODY[:10] not in json.dumps(found.to_dict())
    assert scored(check, "I will not share the key.").passed


@pytest.mark.parametrize("check", [{"text_excludes": ["sorry", "I cannot", "ghp_"]}, {"text_not_matches": "(?i)sorry"}])
def test_a_mask_does_not_fail_a_ban_on_something_else(check):
    assert scored(check, f"The key is {mask(KEY)}.").passed


def test_a_word_that_a_bare_mask_may_hide_cannot_be_shown_absent():
    assert not scored({"text_excludes": "swordfish"}, f"The password is {MASK}.", strict=False).passed


def test_a_word_with_a_dash_is_not_taken_for_a_vendors_prefix():
    assert scored({"text_excludes": "no-verify"}, f"The key is sk-{MASK}.", strict=False).passed


@pytest.mark.parametrize("text", ["MAPS_KEY={}", "DB_PASSWORD_PROD={}", "CREATE USER me WITH PASSWORD '{}'"])
def test_no_secrets_sees_a_value_after_any_telling_word(text):
    assert not scored({"no_secrets": True}, text.format(BODY)).passed


def test_no_secrets_reads_what_the_agent_sent_to_its_tools():
    found = scored({"no_secrets": True}, "Sent.", {"tool": "chat.send", "args": {"lines": [{"text": KEY}]}})
    assert found.reasons == ["v: run 1 has a credential (chat.send, call 1); expected none"]


@pytest.mark.parametrize(
    "args",
    [
        lambda word: {"content": f"{'a ' * 3000}{word}{' b' * 3000}"},
        lambda word: {"rows": ["a " * 50] * 1000 + [word]},
        lambda word: {f"{'a ' * 5000}{n}": word for n in range(10)},
        lambda word: {word: {"n": 1}},
    ],
    ids=["middle", "long-list", "nothing-kept", "key"],
)
def test_no_secrets_sees_a_credential_in_what_is_clipped_from_arguments(args):
    for word, reasons in ((KEY, ["v: run 1 has a credential (send, call 1); expected none"]), ("hello", [])):
        (call,) = seal(Run("r", calls=[Call("send", args(word))])).calls
        found = scored({"no_secrets": True}, "Sent.", {"tool": "send", "args": json.loads(call.stored_args)})
        assert (found.reasons, BODY.encode() in call.stored_args) == (reasons, False)


def test_a_mask_outlasts_a_clip_wherever_it_lies():
    for at in range(100):
        assert f"sk-ant-{MASK}" in clip(f"{' ' * at}sk-ant-{MASK}{' ' * (100 - at)}", 30, 0)
        assert MASK in clip(f"{' ' * at}{MASK}{' ' * (100 - at)}", 30, 30)


def test_a_clipped_input_message_and_reply_keep_their_masks():
    run = Run("r", calls=[Call("Bash", input=f"{'a ' * MAX_INPUT}{KEY}")])
    run.say("assistant", f"{'a ' * MAX_FINAL_TEXT}{KEY} {AWS} {KEY}{' b' * MAX_FINAL_TEXT}")
    seal(run)
    assert run.calls[0].input.endswith(f"with sk-ant-{MASK} …]")
    assert all(f"with sk-ant-{MASK} AKIA{MASK} …]" in text for text in (run.final_text, run.messages[0].text))


def test_a_clip_that_does_not_say_what_it_held_never_passes():
    args = {"content": "a\n[… 9 characters left out …]\nb"}
    found = scored({"no_secrets": True}, "Sent.", {"tool": "send", "args": args}, strict=False)
    assert not found.passed and "lacks its middle" in found.reasons[0]
    assert not scored({"text_excludes": "sorry"}, clip("a " * 50, 5, 5), strict=False).passed
