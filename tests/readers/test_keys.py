"""Rows of two files pair by any key that they share, and by position only where there is none."""

import sqlite3

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.files import refusal, report, said, write
from tests.readers import predictions as p
from tests.readers.predictions import assert_read_as, each_class, saved

ROWS = np.arange(p.COUNT)
# Gold in order, and predictions that are written in another.
PAIRS = {
    "paths and names": (
        {"image": p.FILES, "label": p.FLAG},
        {"image": [f"test/{each}" for each in p.FILES], "n": 1, "pred": p.DECISION},
        p.BINARY,
    ),
    "a table of features": (
        {"id": ROWS, "senior": ROWS // 20, "churn": p.FLAG},
        {"id": ROWS, "prediction": p.DECISION},
        p.BINARY,
    ),
    "serial numbers": (
        {"id": 900 + ROWS, "label": p.FLAG},
        {"patient": 900 + ROWS, "n": 1, "pred": p.DECISION},
        p.BINARY,
    ),
    "one name": (
        {"filename": p.FILES, "label": p.FLAG},
        {"filename": p.FILES, "conf": p.CONFIDENCE, "pred": p.DECISION},
        p.RANKED,
    ),
    "two names": (
        {"audio": p.FILES, "label": p.FLAG},
        {"source_file": p.FILES, "n": 1, "pred": p.DECISION},
        p.BINARY,
    ),
    "two columns": (
        {"item": ROWS // 2, "turn": ROWS % 2, "gold": p.FLAG},
        {"item": ROWS // 2, "turn": ROWS % 2, "pred": p.DECISION},
        p.BINARY,
    ),
    "a submission": (
        {"ShipId": ROWS, "Sank": p.FLAG, "Steel": 1 - p.FLAG},
        {"ShipId": ROWS, "Sank": p.DECISION},
        p.BINARY,
    ),
    "gold in both": (
        {"id": ROWS, "label": p.FLAG},
        {"id": ROWS, "label": p.FLAG, "predicted_kind": p.DECISION},
        p.BINARY,
    ),
    "a column for each label": (
        {"id": ROWS, **each_class("{}", p.HELD)},
        {"id": ROWS, **each_class("{}", p.CHANCES)},
        p.SETS,
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_files_in_different_orders_pair_by_their_key(name):
    gold, pred, expected = PAIRS[name]
    files = saved(gold, "gold.csv"), saved(pd.DataFrame(pred).iloc[p.ORDER], "pred.csv")
    assert_read_as(expected, gold=files[0], pred=files[1])
    assert_read_as(expected, files[1], gold=files[0])


def test_a_key_may_lie_inside_an_object():
    gold = saved({"uri": p.FILES, "label": p.FLAG}, "gold.csv")
    records = [{"instance": {"content": p.FILES[i]}, "prediction": int(p.DECISION[i])} for i in p.ORDER]
    assert_read_as(p.BINARY, saved(records), gold=gold)


def test_a_key_that_one_file_lacks_is_named():
    pred = saved({"filename": p.FILES[1:], "n": 1, "pred": p.DECISION[1:]}, "pred.csv")
    with pytest.raises(workbench.WorkbenchError, match=r"not in pred\.csv: clip0\.wav"):
        workbench.load(saved({"filename": p.FILES, "gold": p.FLAG}), pred=pred)


@pytest.mark.parametrize(
    ("gold", "pred", "words"),
    [
        ("user_id,label\n7,a\n7,a\n8,b\n", "user_id,n,pred\n8,1,b\n7,1,a\n7,1,a\n", "another order"),
        ("user_id,label\n4,a\n6,b\n", "user_id,n,pred\n7,1,b\n9,1,a\n", "--col id="),
        ("date,label\nMon,a\nTue,b\nWed,a\n", "date,n,pred\nTue,1,b\nWed,1,a\nThu,1,a\n", "not in"),
        ("gold\na\nb\n", "gold,pred\nb,b\na,a\n", "another order"),
        ("id,text,label\n0,dry,a\n1,wet,b\n", "id,text,pred\n0,wet,b\n1,dry,a\n", "Under the same IDs"),
    ],
)
def test_rows_that_are_plainly_out_of_step_are_never_paired(gold, pred, words):
    assert words in refusal(gold, pred=write("pred.csv", pred))


def test_a_compared_run_pairs_by_a_shared_key_too():
    table = pd.DataFrame({"name": p.FILES, "label": p.FLAG, "pred": p.DECISION})
    run = workbench.load(saved(table), against=saved(table.iloc[p.ORDER], "other.csv"))
    assert len(run.where("is:fixed or is:broken")) == 0 and not run.compare(resamples=0)["warnings"]


def test_col_makes_a_key_of_several_columns_which_the_review_file_keeps_no_text_of():
    gold = saved({"id": [1, 1, 2], "Model answer": ["red kite", "owl", "owl"], "gold": [1, 0, 0]})
    pred = saved({"id": [2, 1, 1], "Model answer": ["owl", "owl", "red kite"], "pred": [0, 0, 0]}, "pred.csv")
    options = {"pred": pred, "col": "id=id+Model answer", "review": "review.db"}
    run = workbench.load(gold, **options)
    assert run.report(resamples=0)["error_ids"] == ["1+red kite"]
    run.tag("1+red kite", add="odd")
    assert len(workbench.load(gold, **options).where("tag=odd")) == 1
    assert "kite" not in "".join(sqlite3.connect("review.db").iterdump())


def test_a_key_of_several_columns_may_fail_in_one_row_of_a_hundred():
    table = pd.DataFrame({"q": np.arange(200) // 2, "answer given": ["yes", "no"] * 100, "gold": 1})
    table.loc[1, "answer given"] = "yes"
    judged = table.rename(columns={"gold": "pred"})
    judged.loc[9, ["answer given", "pred"]] = "No!", 0
    options = {"pred": saved(judged, "pred.csv"), "col": "id=q+answer given"}
    result = workbench.load(saved(table), **options).report(resamples=0)
    assert (result["n"], result["error_ids"]) == (200, ["4+no"])
    assert "repeats an earlier key" in said(result) and "written otherwise" in said(result)
    with pytest.raises(workbench.WorkbenchError, match="repeated"):
        workbench.load(saved(table[:20]), **options | {"pred": saved(judged[:20], "pred.csv")})


@pytest.mark.parametrize("name", ["id", "ticket", None])
def test_a_pandas_index_is_the_id_even_as_a_range(name):
    gold = pd.DataFrame({"gold": p.FLAG}, index=pd.RangeIndex(500, 500 + p.COUNT, name=name))
    pred = saved({name or "id": 500 + p.ORDER, "pred": p.DECISION[p.ORDER]}, "pred.csv")
    gold.to_parquet("gold.parquet")
    gold.to_feather("gold.feather")
    gold.to_csv("gold.csv")
    # In a CSV, an index with a name is a column like any other.
    for run in ("gold.parquet", "gold.feather", gold, *(["gold.csv"] if name != "ticket" else [])):
        errors = workbench.load(run, pred=pred).report(resamples=0)["error_ids"]
        assert errors == [str(500 + row) for row in np.flatnonzero(p.FLAG != p.DECISION)]


def test_an_index_that_only_counts_the_rows_is_no_id_and_no_column():
    pd.DataFrame({"gold": ["a", "b"], "pred": "a"}).to_parquet("run.parquet")
    (error,) = workbench.load("run.parquet").errors().to_dict("records")
    assert error["id"] == "2" and not any("index" in name for name in error)


def test_an_index_that_was_made_afresh_pairs_by_position():
    gold = saved(pd.DataFrame({"gold": p.FLAG}, index=7 * p.ORDER), "gold.csv", index=True)
    assert_read_as(p.BINARY, gold, pred=saved({"pred": p.DECISION}, "pred.csv", index=True))


def test_a_count_beside_a_shuffled_count_is_a_question_whose_answers_work(command):
    gold = saved({"gold": p.FLAG}, "gold.csv", index=True)
    pred = saved(pd.DataFrame({"pred": p.DECISION}).iloc[p.ORDER], "pred.csv", index=True)
    message = command.refusal("report", gold, "--pred", pred)
    assert "--col id=index\n" in message and "--col id=\n" in message
    assert_read_as(p.BINARY, gold, pred=pred, col="id=index")
    assert_read_as(
        p.BINARY | {"accuracy": np.mean(p.DECISION[p.ORDER] == p.FLAG)}, gold, pred=pred, col="id="
    )


def test_blank_lines_at_the_end_of_one_file_are_no_examples_and_others_are_counted():
    ref = write("ref.txt", "tie it\nlet go\n")
    result = workbench.load(ref=ref, hyp=write("hyp.txt", "tie it\n\n\n\n")).report(["wer"], 0)
    assert (result["n"], result["metrics"]["wer"]) == (2, 0.5)
    with pytest.raises(workbench.WorkbenchError, match="1 blank line, which counts"):
        workbench.load(ref=ref, hyp=write("hyp.txt", "tie it\n\nlet go\n"))


def test_a_table_of_references_is_not_read_line_by_line():
    ref = saved({"clip": p.FILES, "words": p.SAID}, "ref.csv")
    hyp = saved({"clip": p.FILES[p.ORDER], "words": np.array(p.HEARD)[p.ORDER]}, "hyp.csv")
    assert_read_as(p.TEXTS, ref=ref, hyp=hyp)


def test_an_example_that_was_written_twice_is_refused():
    assert "repeated" in refusal("id,gold,pred\n" + "1,a,a\n2,b,a\n" * 2)
    assert report("id,gold,pred\n" + "1,a,a\n2,b,a\n" * 2, col="id=")["n"] == 4
