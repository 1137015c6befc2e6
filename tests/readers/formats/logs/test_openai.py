import math

import pytest

import workbench
from tests.files import write
from tests.readers.formats.logs.logs import (
    Read,
    batched,
    completion,
    lines,
    message,
    refused,
    response,
    text_completion,
    tokens,
)

THOUGHT = {"type": "reasoning", "summary": [], "content": [{"type": "reasoning_text", "text": "hm"}]}
CALL = {"type": "function_call", "name": "look", "arguments": "{}"}
SHAPES = [
    lambda text: response(THOUGHT, CALL, message(text[:1], text[1:])),
    lambda text: response(message(text), output_text=text),
    lambda text: {"id": "resp_1", "output_text": text},
    lambda text: {"output": [message(text)]},
    text_completion,
    lambda text: completion(text, None),
    lambda text: completion([{"type": "thinking", "thinking": []}, {"type": "text", "text": text}], None),
    lambda text: {"output": response(message(text))},
]


def metrics(*run, **options):
    return workbench.load(*run, **options).report(resamples=0)["metrics"]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_of_reply_is_a_run_a_hypothesis_or_a_prediction(shape):
    replies, truth = write("r.jsonl", lines(shape("owl"), shape("jay"))), write("t.txt", "owl\nwren\n")
    assert metrics(hyp=replies, ref=truth)["wer"] == metrics(replies, ref=truth)["wer"] == 0.5
    assert metrics(pred=replies, gold=truth)["accuracy"] == 0.5
    read = Read(lines(shape("owl")))
    assert (list(read.columns.roles), read.warnings) == (["hypothesis"], "")


@pytest.mark.parametrize("shape", SHAPES[:-1])
def test_a_batch_pairs_by_custom_id(shape):
    replies = write("r.jsonl", lines(batched("q2", shape("jay")), batched("q1", shape("owl"))))
    assert metrics(hyp=replies, ref=write("t.csv", "id,reference\nq1,owl\nq2,jay\n"))["wer"] == 0


@pytest.mark.parametrize(
    "given", ["cmpl-7", "resp_7", "gen-17-x", "", "0f8e2c1a-1111-4222-8333-9a7b6c5d4e3f"]
)
def test_a_services_id_is_no_example_id_unless_it_is_named(given):
    content = lines(text_completion("owl") | {"id": given})
    assert "id" not in Read(content).columns and "--col id=request_id" in Read(content, role="pred").guesses
    assert Read(content, col=(("id", "request_id"),))["id"] == [given]


@pytest.mark.parametrize("given", [7, "q7", "birds-of-the-north-00007"])
def test_an_id_that_the_user_put_in_its_place_stands(given):
    assert Read(lines(text_completion("owl") | {"id": given}))["id"] == [given]


def test_a_refusal_is_the_message_and_a_lone_tool_call_is_none():
    declined = {"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}
    read = Read(lines(response(declined), response(CALL)), role="hypothesis")
    assert read["hypothesis"] == ["No.", None] and "1 record of log.json has no message" in read.warnings


@pytest.mark.parametrize("role", [None, "hypothesis", "pred"])
def test_replies_without_any_message_are_refused(role):
    assert "No record has a message" in refused(lines(response(THOUGHT)), role=role)


def test_an_incomplete_response_is_read_with_a_warning():
    cut = response(message("a w"), status="incomplete", incomplete_details={"reason": "max_output_tokens"})
    read = Read(lines(cut))
    assert (read["hypothesis"], read["finish_reason"]) == (["a w"], ["max_output_tokens"])
    assert "is incomplete" in read.warnings


@pytest.mark.parametrize(
    "failure",
    [
        {"error": {"message": "busy"}},
        response(status="failed"),
        batched("q1", None) | {"error": {"code": "batch_expired"}},
        batched("q1", {"error": {"message": "busy"}}),
        {"id": "vllm-1", "custom_id": "q1", "response": {"status_code": 400, "body": None}, "error": "long"},
    ],
)
def test_a_failed_request_is_told_from_an_empty_reply(failure):
    read = Read(lines(failure, batched("q2", text_completion("owl"))))
    assert read["hypothesis"] == [None, "owl"] and "1 record of log.json failed" in read.warnings
    assert "Every request failed" in refused(lines(failure), format="openai")


@pytest.mark.parametrize(
    "reply",
    [
        response(message("a", "a", logprobs=tokens(("a", -2))["content"])),
        text_completion("ab", ("a", -1), ("b", -3)),
        text_completion("ab", ("a", None), ("b", -2)),
        {"logprobs": {"tokens": ["a"], "token_logprobs": [-2]}},
    ],
)
def test_each_shape_of_log_probabilities_gives_the_perplexity(reply):
    replies = write("r.jsonl", lines(reply))
    beside = metrics(logprobs=replies, text=write("t.txt", "ab\n"))
    assert metrics(replies)["perplexity"] == beside["perplexity"] == pytest.approx(math.exp(2))


def test_an_echo_is_warned_of_and_its_first_token_is_no_fault():
    read = Read(lines(text_completion("ab", ("a", None), ("b", -2))))
    assert "echoes the prompt" in read.warnings and "-9999" not in read.warnings


def test_tokens_must_pair_with_their_log_probabilities():
    assert "differ in length" in refused(lines({"logprobs": {"tokens": [], "token_logprobs": [-2]}}))


def test_a_table_that_only_kept_the_services_id_is_read_by_its_names():
    row = {"id": "cmpl-1", "completion": "owl", "error": "typo"}
    assert metrics(hyp=write("r.jsonl", lines(row)), ref=write("t.txt", "owl\n"))["wer"] == 0
