from pathlib import Path

import pandas as pd
import pytest

from tests.features.causes.runs import damaged
from tests.files import write_jsonl

NAMED = ["run.csv", "--train", "train.csv"]


@pytest.fixture
def made():
    made, _ = damaged()
    made.train.loc[[3, 44], "gold"] = "eagle"
    made.train.loc[[170, 171], "text"] = made.run.text[[240, 290]].to_numpy()
    made.train.loc[100, "text"] = made.train.text[141]
    made.saved()
    return made


def sheet(name):
    return pd.read_csv(f"fixes/{name}.csv", dtype=str, keep_default_na=False)


def test_labels_are_listed_as_the_review_left_them(made, command):
    command.json("tag", *NAMED, "e0", "--label", "keep")
    command.json("tag", *NAMED, "e1", "--label", "drop")
    command.json("tag", *NAMED, "e70", "--correct", "fern")
    assert command.json("fixes", *NAMED, "-o", "fixes")["files"]["labels.csv"] == 3
    assert sheet("labels").to_numpy().tolist() == [
        ["e1", "cloud", "drop", "", "reviewed"],
        ["e70", "boat", "correct", "fern", "reviewed"],
        ["e2", "boat", "correct", "apple", "suspected"],
    ]
    assert command.json("report", *NAMED, "--where", "not is:dropped", "--metrics", "accuracy")["n"] == 299


def test_the_last_word_on_a_label_stands(made, command):
    command.json("tag", *NAMED, "e0", "--correct", "apple")
    command.json("tag", *NAMED, "e0", "--label", "drop")
    (shown,) = command.json("show", *NAMED, "e0")["examples"]
    assert shown["label_check"] == "drop" and "corrected_gold" not in shown


def test_training_rows_with_wrong_labels_leaks_and_conflicts_are_named(made, command):
    command.json("fixes", *NAMED, "-o", "fixes")
    wrong = dict(sheet("train_labels")[["train_id", "new_gold"]].to_numpy())
    assert (wrong["t3"], wrong["t44"]) == ("apple", "boat")
    assert all(80 <= int(name[1:]) < 160 or name == "t171" for name in set(wrong) - {"t3", "t44"})
    rows = {(each.train_id, each.problem, each.id) for each in sheet("train_rows").itertuples()}
    assert {("t170", "leaked", "e240"), ("t171", "leaked-with-another-label", "e290")} <= rows
    assert {("t100", "repeated-with-another-label", ""), ("t141", "repeated-with-another-label", "")} <= rows


def test_the_merge_and_the_queries_that_it_writes_work(made, command):
    command.json("fixes", *NAMED, "-o", "fixes")
    ((*_, errors, merge, ids),) = sheet("merges").to_numpy()
    merged = command.json("report", *NAMED, "--merge", merge, "--metrics", "accuracy")
    assert (errors, len(ids.split("; ")), merged["errors"]) == ("14", 14, 71 - 14)
    more = sheet("more_data").set_index("cause")
    assert (more.loc["thin-class", "where"], more.loc["thin-class", "in_training"]) == ("fern", "3")
    assert (
        command.json("show", *NAMED, "--where", more.loc["weak-slice", "query"])["examples"][0]["channel"]
        == "fax"
    )


def test_no_text_is_written_and_no_file_is_replaced_unasked(made, command):
    Path("fixes").mkdir()
    Path("fixes/train_rows.csv").write_text("mine")
    assert "exists already" in command.refusal("fixes", *NAMED, "-o", "fixes")
    assert [path.name for path in Path("fixes").iterdir()] == ["train_rows.csv"]
    command.json("fixes", *NAMED, "-o", "fixes", "--force")
    assert not any("please" in path.read_text() for path in Path("fixes").iterdir())
    assert "cannot be written" in command.refusal("fixes", *NAMED, "-o", "run.csv")


def test_sets_of_labels_are_corrected_as_sets(command):
    write_jsonl(
        "run.jsonl",
        [{"id": "x", "gold": ["a"], "pred": ["b", "c"]}, {"id": "y", "gold": ["b"], "pred": ["b"]}],
    )
    command.json("tag", "run.jsonl", "x", "--correct", "b,c")
    assert "--train" in command.json("fixes", "run.jsonl", "-o", "fixes")["warnings"][0]
    assert sheet("labels").to_numpy().tolist() == [["x", "a", "correct", "b; c", "reviewed"]]


def test_gold_is_the_files_label_when_corrections_are_applied(made, command):
    command.json("tag", *NAMED, "e70", "--correct", "fern")
    command.json("fixes", *NAMED, "--corrected", "-o", "fixes")
    assert sheet("labels").to_numpy().tolist()[0] == ["e70", "boat", "correct", "fern", "reviewed"]


def test_merged_names_get_a_warning(made, command):
    found = command.json("fixes", *NAMED, "--merge", "apple+boat", "-o", "fixes")
    assert any("name merged classes" in each for each in found["warnings"])


def test_a_set_of_labels_changes_only_in_those_that_are_accused(command):
    swapped = [(["a"], ["b"])] * 12 + [(["b"], ["a"])] * 10
    pairs = [(["a", "c"], ["b", "d"]), *swapped, *(([each], [each]) for each in "abcdef" * 30)]
    run = write_jsonl("run.jsonl", [{"id": f"e{i}", "gold": g, "pred": p} for i, (g, p) in enumerate(pairs)])
    command.json("tag", run, "e0", "--cause", "class-overlap=label-error")
    command.json("fixes", run, "-o", "fixes")
    assert sheet("labels")[["gold", "new_gold"]].to_numpy().tolist() == [["a; c", "b; c"]]
    assert sheet("merges")[["first", "second", "merge"]].to_numpy().tolist() == [["a", "b", ""]]
