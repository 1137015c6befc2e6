import json
from itertools import combinations
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench
from tests.files import SAMPLES, refusal, write_jsonl
from tests.tui.driving import opened

AGENT = SAMPLES / "agent"
ASKS = {"role": "user", "content": "Please move it."}


def trace(*calls):
    """Each call is a tool, its arguments, and maybe its result."""
    messages = [ASKS]
    for tool, arguments, *result in calls:
        call = {"id": "c", "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
        messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": "c", "content": "".join(result) or "ok"})
    return [*messages, {"role": "assistant", "content": "Done."}]


def run_of(*trials, **options):
    """Each trial is a task, a reward and the messages."""
    records = [{"task_id": task, "reward": reward, "traj": messages} for task, reward, messages in trials]
    return workbench.load(write_jsonl("run.jsonl", records), **options)


DIALECTS = {
    "openai": trace(("move", {"to": 1}, "Error: full")),
    "functions": [
        ASKS,
        {"role": "assistant", "function_call": {"name": "move", "arguments": '{"to": 1}'}},
        {"role": "function", "name": "move", "content": '{"error": "full"}'},
        {"role": "assistant", "content": [{"type": "text", "text": "Done."}]},
    ],
    "anthropic": [
        ASKS,
        {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": "c", "name": "move", "input": {"to": 1}}],
        },
        {
            "role": "user",
            "content": [{"type": "tool_result", "tool_use_id": "c", "content": "full", "is_error": True}],
        },
        {"role": "assistant", "content": "Done."},
    ],
    "responses": [
        ASKS,
        {"type": "function_call", "call_id": "c", "name": "move", "arguments": '{"to": 1}'},
        {"type": "function_call_output", "call_id": "c", "output": "ValueError: full"},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]},
    ],
    "inspect": [
        ASKS,
        {
            "role": "assistant",
            "content": "",
            "tool_calls": [{"id": "c", "function": "move", "arguments": {"to": 1}}],
        },
        {
            "role": "tool",
            "tool_call_id": "c",
            "function": "move",
            "content": "",
            "error": {"type": "unknown", "message": "full"},
        },
        {"role": "assistant", "content": "Done."},
    ],
}


def assert_is_whole(shown):
    steps = [(each["number"], each["kind"], each["tool"]) for each in shown["transcript"]]
    assert steps == [(1, "user", ""), (2, "call", "move"), (3, "error", "move"), (4, "assistant", "")]
    assert (
        json.loads(shown["transcript"][1]["text"]) == {"to": 1} and "full" in shown["transcript"][2]["text"]
    )
    assert (shown["turns"], shown["tool_calls"], shown["tool_errors"]) == (4, 1, 1)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_message_call_and_result_is_kept(dialect):
    (shown,) = run_of((1, 0, DIALECTS[dialect])).show()
    assert_is_whole(shown)
    assert json.loads(shown["traj"]) == DIALECTS[dialect]


def test_an_inspect_log_keeps_its_messages_and_its_epochs_are_trials():
    messages = [ASKS | {"content": "attachment://k"}, *DIALECTS["inspect"][1:]]
    sample = {
        "id": 1,
        "input": "Please move it.",
        "target": "",
        "messages": messages,
        "attachments": {"k": "Move it!"},
    }
    sample["output"] = {"choices": [{"message": messages[-1], "stop_reason": "stop"}]}
    samples = [sample | {"epoch": n, "scores": {"check": {"value": mark}}} for n, mark in enumerate("CI", 1)]
    samples[1]["limit"] = {"type": "message", "limit": 4}
    log = {
        "version": 2,
        "status": "success",
        "eval": {"run_id": "r", "task": "t"},
        "plan": {},
        "samples": samples,
    }
    run = workbench.load(write_jsonl("log.json", [log]))
    assert_is_whole(shown := run.show()[0])
    assert (shown["transcript"][0]["text"], shown["cause"]) == ("Move it!", "cut-off")
    assert run.report(resamples=0)["headline"][:3] == ["grade", "pass_all_2", "pass_at_2"]


def test_a_reply_that_only_calls_a_tool_is_kept_after_its_request():
    reply = {
        "object": "chat.completion",
        "choices": [{"message": trace(("move", {}))[1], "finish_reason": "tool_calls"}],
    }
    run = workbench.load(write_jsonl("run.jsonl", [{"messages": [ASKS], "response": reply}]))
    assert [each["kind"] for each in run.where("tool=move").show()[0]["transcript"]] == ["user", "call"]


def test_a_cell_that_is_no_conversation_is_refused_with_its_line():
    lines = [json.dumps({"reward": 1, "messages": each}) for each in [trace(("move", {}))] * 3 + ["gone"]]
    said = refusal("\n".join(lines), "run.jsonl")
    assert "4" in said and "not a list of messages" in said


def test_labels_beside_a_conversation_are_still_what_is_scored():
    records = [{"messages": trace(), "gold": "ab"[i % 2], "pred": "ab"[i % 4 > 1]} for i in range(20)]
    assert workbench.load(write_jsonl("run.jsonl", records)).report(resamples=0)["task"] == "classification"


@settings(max_examples=15)
@given(
    st.lists(st.lists(st.integers(0, 1), min_size=3, max_size=6), min_size=2, max_size=5), st.integers(1, 3)
)
def test_pass_metrics_equal_the_share_of_all_draws_of_k_trials(tasks, count):
    run = run_of(*((task, reward, trace()) for task, rewards in enumerate(tasks) for reward in rewards))
    wanted = [fmean(fmean(map(rule, combinations(each, count))) for each in tasks) for rule in (all, any)]
    assert list(run.report(f"pass_all_{count},pass_at_{count}", 0)["metrics"].values()) == pytest.approx(
        wanted
    )


def test_a_task_with_too_few_trials_is_left_out_and_too_many_are_refused():
    run = run_of(*((task, reward, trace()) for task, reward in [(1, 1), (1, 1), (2, 1), (2, 0), (3, 0)]))
    report = run.report(resamples=0)
    assert (
        report["metrics"]["pass_all_2"] == 0.5 and "1 task has fewer than 2 trials" in report["warnings"][0]
    )
    with pytest.raises(workbench.WorkbenchError, match="none has more than 2"):
        run.report("pass_at_3")
    with pytest.raises(workbench.WorkbenchError, match="--col group"):
        run_of((1, 1, trace()), (2, 0, trace())).report("pass_at_2")


def test_the_interval_and_the_test_of_a_pass_metric_go_by_tasks(command):
    trials = [(task, int(task % 2 or n > 0), trace()) for task in range(40) for n in range(4)]
    low, high = run_of(*trials).report("pass_all_4")["intervals"]["pass_all_4"]
    assert 0.3 < low < 0.36 and 0.64 < high < 0.7  # Wilson's interval for 20 of 40 is .35 to .65.
    write_jsonl("other.jsonl", [{"task_id": task, "reward": 1, "traj": each} for task, _, each in trials])
    (found,) = command.json("compare", "run.jsonl", "--against", "other.jsonl")["comparisons"]
    assert [found["metrics"]["pass_all_4"][key] for key in ("delta", "verdict")] == [0.5, "b is better"]


def test_tools_turns_and_tool_errors_are_fields_and_a_tool_settles_no_grade():
    run = workbench.load(AGENT)
    assert (
        len(run.where("tool=cancel_order")) == len(run.where("failed_tool=cancel_order tool_errors=1")) == 16
    )
    assert len(run.where("turns>=12")) + len(run.where("turns<12")) == 48 and len(run.where("warranty")) == 11
    assert run.where("tool=refund_order").report(resamples=0)["left_out"] == ["pass_all_4", "pass_at_4"]
    sizes = {each["query"]: each["n"] for each in run.slices("tool", 0)["slices"]}
    assert sizes == {each["query"]: each["traces"] for each in run.report(resamples=0)["per_tool"].values()}


MOVE, LOOK = ("move", {"to": 1, "pay": "card"}), ("get_seat", {})


@pytest.mark.parametrize(
    ("failed", "cause", "evidence"),
    [
        ([LOOK], "missing-action", "move"),
        ([(*MOVE, "Error: full")], "missing-action", "move"),
        ([MOVE, ("refund", {})], "extra-action", "refund"),
        ([("refund", {})], "other-action", "move, refund"),
        ([("move", {"pay": "cash", "to": 1})], "wrong-arguments", "move.pay"),
        ([LOOK, LOOK, ("move", {"pay": "card", "to": 1.0})], "same-actions", ""),
    ],
)
def test_a_failure_is_explained_by_how_its_actions_differ_from_a_pass(failed, cause, evidence):
    run = run_of((1, 1, trace(LOOK, MOVE)), (1, 0, trace(*failed)), (2, 1, trace()), (2, 1, trace()))
    assert [(each["kind"], each["text"]) for each in run.show("2")[0]["cause_evidence"]] == [
        (cause, evidence)
    ]


def test_a_tool_whose_calls_differ_between_passes_is_not_blamed():
    trials = [
        (task, int(n > 0), trace(("send_note", {"text": f"{task} {n}"}), MOVE))
        for task in (1, 2)
        for n in range(3)
    ]
    assert set(run_of(*trials).errors().cause) == {"same-actions"}


def test_a_failure_without_a_pass_to_compare_with_is_explained_by_its_own_calls():
    failed = [trace(LOOK, LOOK, LOOK), trace((*MOVE, "Error: full")), trace((*MOVE, "Error: full"), MOVE)]
    run = run_of(*((task, 0, each) for task in (1, 2) for each in failed))
    assert list(run.errors().cause)[:3] == ["tool-loop", "tool-error", "never-passes"]


def test_without_a_grade_a_tool_error_is_the_error():
    records = [{"messages": trace(each)} for each in (MOVE, (*MOVE, "Error: full"))]
    run = workbench.load(write_jsonl("run.jsonl", records))
    assert run.report(resamples=0)["error_ids"] == ["2"] and run.causes()["total"] == 1


async def test_turns_unfold_and_keys_go_to_calls_errors_and_words():
    async with opened(AGENT, where="task_id=t03 reward=1") as screen:
        await screen.press("enter")
        assert "Cancel only" not in screen.text
        await screen.press("enter")
        assert "Cancel only what has not been sent." in screen.text
        for key, turn in ((")", 5), (")", 8), ("(", 5), (".", 9), ("j", 10), ("g", 1)):
            await screen.press(key)
            assert f"turn {turn} of 12" in screen.text
        await screen.answer("f", "PACKING")
        assert "turn 6 of 12" in screen.text and "[EMAIL_1]" in screen.text
        assert "Thank you, [NAME_" in screen.text and "Sana" not in screen.text
        await screen.answer("f", "Sana")
        assert "No turn has that" in screen.text


async def test_a_key_sets_a_failure_beside_a_pass_from_where_they_part():
    async with opened(AGENT, where="cause=wrong-arguments") as screen:
        await screen.press("b", "enter")
        assert "method: gift_card, and the other has card" in screen.text
        assert "passed" in screen.line("✗ failed after 1 shared call") and "get_order" not in screen.text
        assert screen.line("≠").count("refund_order") == 2


async def test_revealing_a_trial_does_not_reveal_the_one_beside_it():
    said = [[ASKS, {"role": "assistant", "content": f"{word}, ana@example.org"}] for word in ("No", "Yes")]
    run_of((1, 0, said[0]), (1, 1, said[1]), (2, 1, said[1]), (2, 1, said[1]))
    async with opened("run.jsonl") as screen:
        await screen.press("b", "r")
        assert "No, ana@example.org" in screen.line("Yes, [EMAIL_1]")


async def test_a_note_and_a_tag_point_at_a_turn():
    async with opened(AGENT, where="id=t03-1") as screen:
        await screen.answer("n", "on the whole")
        await screen.press("enter", ".")
        await screen.answer("n", "the reason was never asked for")
        await screen.answer("t", "gave-up")
        at = screen.lines.index(screen.line("ERROR"))
        assert "the reason was never" in screen.lines[at + 1] and "#gave-up" in screen.lines[at + 2]
        (shown,) = workbench.load(AGENT).where("tag=gave-up").show()
        assert shown["note"] == "on the whole\nturn 9: the reason was never asked for\nturn 9: #gave-up"
        await screen.answer("t", "-gave-up")
        assert "#gave-up" not in screen.text and "the reason was never" in screen.text


def test_a_tag_at_a_turn_follows_its_tag(command):
    def notes(name, *arguments):
        command.json(name, AGENT, *arguments)
        return [each["note"] for each in workbench.load(AGENT).where("id=t03-2 or id=t03-1").show()]

    note = "#late is my word\nturn 2: #rude\nturn 2: #late\nturn 4: #late\nturn 4: #later"
    workbench.load(AGENT).tag("t03-2", "t03-1", add=["late", "rude", "later"], note=note)
    merged = "#late is my word\nturn 2: #rude\nturn 4: #later\nturn 4: #rude"
    assert notes("tags", "--rename", "late=rude") == [merged, merged]
    assert notes("tags", "--delete", "later") == [merged.replace("turn 4: #later\n", "")] * 2
    left = notes("tag", "--where", "id=t03-1", "--remove", "rude")
    assert sorted(left) == ["#late is my word", "#late is my word\nturn 2: #rude\nturn 4: #rude"]


def test_a_judges_score_is_the_grade_unless_it_cannot_be_one():
    def report(*scores):
        records = [{"messages": trace(), "judge_score": each} for each in scores]
        return workbench.load(write_jsonl("run.jsonl", records)).report(resamples=0)

    assert report(0.9, 0.2)["error_ids"] == ["2"]
    assert "judge_score are not from 0 to 1" in report(5, 2)["warnings"][0]


def test_an_export_has_the_conversation_unless_it_is_without_texts():
    run = workbench.load(AGENT)
    for name in ("out.html", "out.csv"):
        for with_texts in (True, False):
            run.export(name, text=with_texts, force=True)
            written = Path(name).read_text("utf-8")
            assert (
                ("make an exception" in written) == with_texts
                and "Brandvik" not in written
                and "Teo" not in written
            )


def test_a_name_that_a_tool_returns_is_hidden_in_every_turn_however_it_is_written():
    messages = trace(("get_user", {}, json.dumps({"first_name": "Zoë", "last_name": "Li"})))
    (shown,) = run_of(
        (1, 0, [*messages, {"role": "assistant", "content": "Done.\nZoë Li is booked."}])
    ).show()
    assert (
        shown["transcript"][-1]["text"] == "Done.\n[NAME_3] is booked."
        and "Li " not in shown["traj"]
        and "Zo" not in shown["traj"]
    )


def test_an_agent_with_gold_answers_and_no_grade_is_scored_by_its_answers():
    records = [{"messages": trace(MOVE), "answers": ["Oslo"], "output": each} for each in ("Oslo", "Rome")]
    report = workbench.load(write_jsonl("run.jsonl", records)).report(resamples=0)
    assert (report["outputs"], report["error_ids"]) == ("answer", ["2"]) and "--outputs chat" in report[
        "guesses"
    ][-1]
