"""A report shows no number that is meaningless, unlabelled or at odds with its own words."""

import re
from pathlib import Path

import pytest

import workbench
from tests.files import SAMPLES, write, write_jsonl
from tests.tui.driving import opened
from workbench.core.display.numbers import difference, margin, metric_value, p_value

RUN = (
    "gold,prob_a,prob_b,prob_c,shop\na,.8,.1,.1,x\na,.2,.7,.1,x\nb,.1,.8,.1,x\nb,.3,.2,.5,y\n"
    "c,.1,.2,.7,y\nc,.6,.1,.3,y\na,.5,.3,.2,y\n"
)


def rows(printed):
    return {line.split("  ")[0] for line in printed.splitlines()}


@pytest.mark.parametrize("query", ["is:error", "not is:correct", "is:correct", "gold=a pred=b", "loss>1"])
def test_a_filter_on_the_outcome_is_stated_and_accuracy_is_left_out(command, query):
    done = command("report", write("run.csv", RUN), "--where", query)
    assert (
        f"Filtered from 7 examples by: {query}" in done.out
        and "the filter decides them: accuracy" in done.out
    )
    assert not rows(done.out) & {"accuracy", "macro F1", "ECE"} and "log loss" in rows(done.out)
    assert not any(
        each in done.out + done.err for each in ("majority", "Always", "Never predicted", "recall  ")
    )
    found = command.json("report", "run.csv", "--where", query)
    assert found["filter"] == query and "accuracy" in found["left_out"] and "accuracy" in found["metrics"]


@pytest.mark.parametrize("query", ["gold=a", "pred=b"])
def test_a_filter_on_one_class_keeps_accuracy_and_no_average_over_classes(command, query):
    shown = rows(command("report", write("run.csv", RUN), "--where", query).out)
    assert "accuracy" in shown and not shown & {"macro F1", "MCC"}


@pytest.mark.parametrize("query", ["shop=x", "confidence>0.75", "gold=a or gold=b"])
def test_other_filters_leave_nothing_out(command, query):
    found = command.json("report", write("run.csv", RUN), "--where", query)
    assert (found["filter"], found["left_out"]) == (query, [])


def test_a_metric_that_is_asked_for_by_name_is_shown(command):
    assert "accuracy" in rows(
        command("report", write("run.csv", RUN), "--where", "is:error", "--metrics", "accuracy").out
    )


def test_the_wrong_transcripts_keep_their_wer_and_lose_their_exact_match(command):
    shown = rows(command("report", SAMPLES / "speech", "--where", "is:error").out)
    assert "WER" in shown and "exact match" not in shown


def test_the_memo_and_the_html_report_state_the_filter_too(command):
    command("causes", write("run.csv", RUN), "--where", "is:error", "-o", "memo.md")
    command("export", "run.csv", "--where", "is:error", "-o", "report.html")
    for name in ("memo.md", "report.html"):
        text = Path(name).read_text("utf-8")
        assert "3 examples matching is:error" in text and "scores accuracy" not in text


async def test_the_header_shows_no_accuracy_of_errors():
    async with opened(write("run.csv", RUN), where="is:error") as screen:
        assert "The filter decides the scores" in screen.header and "0.000" not in screen.header


async def test_each_average_precision_says_what_it_is_of():
    records = [
        {"gold": ["ab"[i % 2]], "probs": {"a": (i * 7 % 10) / 10, "b": (i * 3 % 8) / 8}} for i in range(20)
    ]
    async with opened(write_jsonl("run.jsonl", records), size=(120, 40), task="multilabel") as screen:
        await screen.press("I")
        assert "macro average precision" in screen.text
        await screen.press("H")
        assert "pooled AP" in screen.text and "pooled AUC" in screen.text


@pytest.mark.parametrize(
    ("output", "is_beaten"), [("the cat sat on the mat", True), ("no such words at all", False)]
)
def test_a_ceiling_under_the_model_is_explained(command, output, is_beaten):
    record = {"references": ["the cat sat on the mat", "a cat sat on the rug"], "hypothesis": output}
    printed = " ".join(
        command("report", write_jsonl("run.jsonl", [record] * 3), "--metrics", "bleu,wer").out.split()
    )
    assert ("beats reference on BLEU, WER, so that is no ceiling here" in printed) == is_beaten
    assert is_beaten or "ceiling" not in printed


def test_zero_has_no_sign(command):
    assert [metric_value("mcc", -1e-18, 4), metric_value("bleu", -0.0), difference("mcc", -1e-9)] == [
        "0.0000",
        "0.0",
        "≈0",
    ]
    printed = command("report", write("run.csv", RUN)).out + command("report", SAMPLES / "tickets").out
    assert not re.search(r"[-−]0?\.0+\b", printed)
    write("new.csv", "ref,hyp\nthe cat sat,the cat sat\n")
    assert "-0.0" not in str(workbench.load("new.csv", against="new.csv", task="generation").compare())


def test_a_significant_p_is_never_written_as_the_level():
    assert [p_value(each) for each in (0.0497, 0.05, 0.0004, 1.0)] == [".049", ".050", "<.001", "1.000"]


def test_the_header_does_not_pass_a_lopsided_interval_off_as_even():
    assert [margin("accuracy", 0.8, [0.77, 0.83]), margin("accuracy", 1.0, [0.69, 1.0])] == [
        "±.03",
        ".69–1.00",
    ]


def test_a_margin_never_takes_a_share_below_0_or_above_1():
    assert margin("accuracy", 0.133, [0.0, 0.3]) == ".00–.30"
    assert margin("accuracy", 0.867, [0.7, 1.0]) == ".70–1.00"
    assert margin("mcc", 0.1, [-0.05, 0.25]) == "±.15"


def test_slices_and_the_gate_state_the_filter_and_slices_leave_out_what_their_query_decides(command):
    errors = command("slices", write("run.csv", RUN), "--where", "is:error", "--by", "shop").out
    assert "Filtered by: is:error" in errors and "0.000" not in errors
    by_gold = command("slices", "run.csv", "--by", "gold").out
    assert "0.667" in by_gold and "macro F1" not in by_gold
    assert (
        "Filtered by: shop=x"
        in command("check", "run.csv", "--where", "shop=x", "--require", "accuracy>0").out
    )


def test_abstentions_alone_have_no_accuracy(command):
    found = command.json("report", write("run.csv", RUN), "--threshold", 0.65, "--where", "confidence<0.65")
    assert "accuracy" in found["left_out"] and "Always" not in str(found["checks"])


def test_a_label_that_all_were_picked_to_have_gets_no_precision(command):
    write_jsonl("run.jsonl", [{"gold": gold, "pred": ["a"]} for gold in (["a", "b"], ["a"], ["b"])])
    found = command.json("report", "run.jsonl", "--where", "gold=a")
    assert "micro_precision" in found["left_out"] and not found["class_scores_apply"]
