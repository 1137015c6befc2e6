from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.features.embeddings.stand_in import vectors_of
from tests.files import selection_of, write, write_jsonl
from workbench.features.embeddings.vectors import Embeddings

RUN = "id,gold,pred\na,x,x\nb,x,y\nc,y,y\n"
SPLITS = "id,split,gold,pred\na,train,x,x\nb,val,x,y\nc,val,,y\nd,test,y,y\ne,val,y,x\n"


def axes(content, file="v.npy", **options):
    """Each example's place in the file of vectors, which holds the rows of an identity matrix."""
    selection = selection_of(write("run.csv", content), embeddings=file, **options)
    return vectors_of(selection).argmax(axis=1).tolist()


def test_a_run_without_either_option_has_none():
    assert not selection_of(write("run.csv", RUN)).workspace.extension(Embeddings).is_on


@pytest.mark.parametrize("kind", ["<f2", ">f8", "i1"])
def test_vectors_serve_a_run_without_texts_and_get_length_one(kind):
    np.save("v.npy", np.array([[3, 4], [0, -2], [1, 0]], kind))
    vectors = vectors_of(selection_of(write("run.csv", RUN), embeddings="v.npy"))
    assert vectors.dtype == np.float32 and np.allclose(vectors, [[0.6, 0.8], [0, -1], [1, 0]])


@pytest.mark.parametrize(("rows", "wanted"), [(5, [1, 4]), (3, [0, 2]), (2, [0, 1])])
def test_an_array_may_cover_the_file_the_split_or_the_labelled_rows(rows, wanted):
    np.save("v.npy", np.eye(rows))
    assert axes(SPLITS) == wanted


def test_any_other_number_of_rows_is_refused(command):
    np.save("v.npy", np.eye(4))
    said = command.refusal("report", write("run.csv", SPLITS), "--embeddings", "v.npy")
    assert "It has 4 rows" in said and "2 or 3 or 5" in said


def test_an_array_is_refused_where_two_files_have_two_orders(command):
    np.save("v.npy", np.eye(2))
    files = [
        "--gold",
        write("gold.csv", "id,gold\na,x\nb,y\n"),
        "--pred",
        "pred.csv",
        "--embeddings",
        "v.npy",
    ]
    write("pred.csv", "id,pred\na,x\nb,x\n")
    assert command("report", *files).status == 0
    write("pred.csv", "id,pred\nb,x\na,x\n")
    assert "no one order" in command.refusal("report", *files)


@pytest.mark.parametrize("name", ["v.parquet", "v.jsonl"])
def test_a_table_is_joined_by_id(name):
    table = pd.DataFrame({"id": list("czab"), "embedding": np.eye(4).tolist(), "box": [[1, 2]] * 4})
    table.to_parquet(name) if name.endswith("parquet") else table.to_json(name, orient="records", lines=True)
    assert axes(RUN, name) == [2, 3, 0]


@pytest.mark.parametrize("cell", [np.ndarray.tolist, list, np.array])
def test_a_csv_holds_vectors_as_pandas_writes_them(cell):
    vectors = [cell(each) for each in np.eye(40)[:4]]
    pd.DataFrame({"id": list("czab"), "text": "[urgent] pay", "Embedding": vectors}).to_csv("v.csv")
    assert axes(RUN, "v.csv") == [2, 3, 0]


def test_a_title_may_stand_above_the_vectors():
    assert axes(RUN, write("v.csv", "Vectors,\n,\nid,vector\nc,[1 0 0]\na,[0 1 0]\nb,[0 0 1]\n")) == [1, 2, 0]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("[1. 0. ... 0.]", "cannot be read"),
        ("[1, 0, ..., 0]", "cannot be read"),
        ("['NA', 1]", "other than lists"),
    ],
)
def test_a_vector_with_something_other_than_numbers_is_refused(command, cell, cause):
    pd.DataFrame({"id": list("abc"), "embedding": cell}).to_csv("v.csv")
    assert cause in command.refusal("report", write("run.csv", RUN), "--embeddings", "v.csv")


def test_splits_may_share_ids():
    rows = [{"id": "b", "split": "test", "v": [1, 0]}, {"id": "b", "split": "val", "v": [0, 1]}]
    assert axes("id,split,gold,pred\nb,val,x,y\nb,test,x,x\n", write_jsonl("v.jsonl", rows)) == [1]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([[1, 0], [0, 0], [0, 1]], "all zeros, or holds NaN or infinity: b."),
        ([[1, 0], [1, 1], [np.nan, 1]], "infinity: c."),
        ([[np.inf, 0], [1, 1], [0, 1]], "infinity: a."),
        ([1, 2, 3], "a row of numbers"),
        ([["p", "q"]] * 3, "a row of numbers"),
        ([[1]] * 3, "at least two"),
        (np.array([[{}, {}]] * 3), "pickled"),
    ],
)
def test_a_bad_array_is_refused(command, values, cause):
    np.save("v.npy", values)
    assert cause in command.refusal("report", write("run.csv", RUN), "--embeddings", "v.npy")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ({"a": [1, 0], "b": [0, 1]}.items(), "no vector for 1 example: c."),
        ({"a": [1, 0], "b": [0, 1], "c": [1]}.items(), "from 1 to 2 numbers"),
        ({"a": [1, 0], "b": [0, 1], "c": None}.items(), "from 0 to 2 numbers"),
        ({"a": [1, 0], "b": [0, 1], "c": [1, None]}.items(), "NaN"),
        ({"a": "p", "b": "q", "c": "r"}.items(), "No column holds lists"),
        ([(each, [1, 0]) for each in "abca"], "repeated"),
    ],
)
def test_a_bad_table_is_refused(command, rows, cause):
    write_jsonl("v.jsonl", [{"id": name, "v": each} for name, each in rows])
    assert cause in command.refusal("report", write("run.csv", RUN), "--embeddings", "v.jsonl")


def test_ids_are_never_taken_for_row_numbers(command):
    write_jsonl("v.jsonl", [{"id": i, "v": [1, i]} for i in range(3)])
    run = write("run.csv", "gold,pred\nx,y\nx,x\n")
    assert "the run has none" in command.refusal("report", run, "--embeddings", "v.jsonl")


def test_run_toml_names_the_file_and_it_is_never_written_over(command):
    write("run/run.csv", RUN)
    write("run/run.toml", 'run = "run.csv"\nembeddings = "v.jsonl"\n')
    write_jsonl("run/v.jsonl", [{"id": name, "v": [1, 2]} for name in "abc"])
    assert vectors_of(selection_of(Path("run"))).shape == (3, 2)
    assert "never written" in command.refusal("export", "run", "-o", "run/v.jsonl")


def test_runs_beside_this_one_need_no_vectors(command):
    np.save("v.npy", np.eye(3))
    run = write("run.csv", "id,gold,score\na,0,0.2\nb,1,0.4\nc,1,0.9\n")
    other = write("other.csv", "id,gold,score\nc,1,0.7\na,0,0.6\n")
    for words in (["compare", run, "--against", other], ["report", run, "--tune-on", other]):
        assert (done := command(*words, "--embeddings", "v.npy")).status == 0, done.err
