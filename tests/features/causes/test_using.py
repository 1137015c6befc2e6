from pathlib import Path

import pandas as pd
import pytest

import workbench
from tests.features.causes.runs import damaged
from tests.files import pairs

NAMED = ["run.csv", "--train", "train.csv"]


@pytest.fixture
def made():
    made, _ = damaged()
    made.saved()
    return made


def counts(command):
    return {each["kind"]: each["count"] for each in command.json("causes", *NAMED)["causes"]}


def test_a_cause_is_a_query_field_a_slice_column_and_an_export_column(made, command):
    assert command.json("report", *NAMED, "--where", "cause=threshold", "--metrics", "accuracy")["n"] == 13
    sliced = command.json("slices", *NAMED, "--by", "cause", "--resamples", 0)["slices"]
    assert {each["query"].removeprefix("cause="): each["n"] for each in sliced} == counts(command)
    command.json("export", *NAMED, "--all", "-o", "out.csv")
    assert pd.read_csv("out.csv").cause.value_counts().to_dict() == counts(command)
    assert "Did you mean threshold" in command.refusal("show", *NAMED, "--where", "cause=treshold")


def test_a_column_named_cause_keeps_its_name(made):
    made.run["cause"] = "flood"
    run = workbench.load(made.saved(), train="train.csv")
    assert len(run.where("cause=flood")) == 300 and set(run.errors().cause) == {"flood"}
    assert len(run.where(run.causes()["causes"][0]["query"])) == sum(run.errors().error_cause == "thin-class")


def test_what_counts_as_an_error_may_depend_on_a_cause(made):
    found = workbench.load("run.csv", train="train.csv", error_when="is:error not cause=thin-class").causes()
    assert found["total"] == 51 and "thin-class" not in {each["kind"] for each in found["causes"]}


def test_an_example_shows_the_evidence_for_its_cause(made, command):
    assert "thin-class: fern has 3 training examples where 40 is usual" in command("show", *NAMED, "e250").out
    (shown,) = command.json("show", *NAMED, "e0")["examples"]
    assert shown["cause"] == "label-error" and "for the model's answer" in shown["cause_evidence"][0]["text"]


def test_an_overruled_cause_moves_its_error_until_it_is_taken_back(made, command):
    before = counts(command)
    command.json("tag", *NAMED, "e20", "--cause", "Label-Error")
    assert counts(command) == before | {"label-error": 4, "unexplained": 3}
    assert "label-error: set in review" in command("show", *NAMED, "e20").out
    command.json("tag", *NAMED, "e20", "--cause", "")
    assert counts(command) == before
    assert "There is no cause spelling" in command.refusal("tag", *NAMED, "e20", "--cause", "spelling")


def test_one_of_an_examples_causes_can_be_overruled(command):
    pairs(("The red boat sank", "the red tree sank"))
    command.json("tag", "pairs.jsonl", "1", "--cause", "unexplained=name")
    assert workbench.load("pairs.jsonl").errors().cause[0] == "case; name"


def test_a_label_that_is_kept_is_no_label_error_and_one_corrected_to_the_answer_is(made, command):
    command.json("tag", *NAMED, "e0", "--label", "keep")
    assert counts(command)["label-error"] == 2
    command.json("tag", *NAMED, "e0", "--correct", "apple")
    command.json("tag", *NAMED, "e200", "--correct", "apple")
    assert (counts(command)["label-error"], counts(command)["threshold"]) == (4, 12)


def test_what_is_found_on_a_test_split_is_marked_and_logged(made, command):
    assert command.json("causes", *NAMED, "--split", "test")["exploratory"]
    assert "causes" in [each["kind"] for each in command.json("log", *NAMED, "--split", "test")["entries"]]
    assert not command.json("causes", *NAMED)["exploratory"]


@pytest.mark.parametrize("name", ["memo.md", "memo.html"])
def test_the_memo_has_the_score_the_gains_three_examples_of_each_and_next_steps(made, command, name):
    made.run.loc[10:14, "text"] += " <b>kit@example.org</b>"
    made.saved()
    assert name in command("causes", *NAMED, "-o", name).err
    memo = Path(name).read_text("utf-8")
    assert "accuracy 0.763 (95% interval 0.712 to 0.808)" in memo and "+.067" in memo
    assert memo.index("Next steps") < memo.index("Collect more examples")
    assert memo.count(", predicted ") == 3 * 7 and "EMAIL" in memo
    assert "kit@" not in memo and "<b>kit" not in memo and "<b>[" not in memo
    assert "exists already" in command.refusal("causes", *NAMED, "-o", name)


def test_a_memo_is_refused_in_another_format_or_over_an_input(made, command):
    assert "Use .md or .html" in command.refusal("causes", *NAMED, "-o", "run.csv", "--force")
    assert "cannot be written" in command.refusal("causes", *NAMED, "-o", "no/memo.md")


def test_the_html_report_opens_with_the_memo(made, command):
    command.json("causes", *NAMED, "-o", "memo.html")
    command.json("export", *NAMED, "-o", "report.html")
    memo, report = (Path(name).read_text("utf-8") for name in ("memo.html", "report.html"))
    assert report.startswith(memo[: memo.index("<h2>Where this came from")])
    command.json("export", *NAMED, "-o", "bare.html", "--no-text")
    assert "zorp" in report and "zorp" not in Path("bare.html").read_text("utf-8")


def test_an_overruling_that_would_change_nothing_is_refused(made, command):
    assert "Only an error has a cause" in command.refusal("tag", *NAMED, "e299", "--cause", "label-error")
    assert "No error here has the cause" in command.refusal(
        "tag", *NAMED, "e20", "--cause", "threshold=label-error"
    )


def test_training_data_with_other_labels_gets_a_warning(made, command):
    assert command.json("causes", *NAMED)["warnings"] == []
    made.train["gold"] += "_old"
    made.saved()
    assert "none of this run's labels" in command.json("causes", *NAMED)["warnings"][0]
