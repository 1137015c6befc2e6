from unittest import mock

import numpy as np
import pandas as pd
import pytest

from tests.contract import planted, toy
from tests.files import selection_of, write_jsonl
from workbench.core.envelope import as_data
from workbench.core.metrics.metric import METRICS
from workbench.errors import WorkbenchError
from workbench.features.tags import editing, sampling, suggesting
from workbench.progress import Progress
from workbench.tasks import TASKS

TOPICS = ["parcel courier delivery late", "password login locked reset", "invoice refund charged twice"]
FILLER = ["please", "today", "again", "help", "urgent", "thanks", "hello", "still", "really", "soon"]
SIZE = 90  # Row i is on topic i % 3, and the last 30 are right.


def frame():
    rng = np.random.default_rng(0)
    texts = [
        " ".join([*rng.permutation(TOPICS[i % 3].split())[:3], *rng.choice(FILLER, 3)]) for i in range(SIZE)
    ]
    return pd.DataFrame({"id": range(SIZE), "text": texts, "gold": "a", "pred": ["b"] * 60 + ["a"] * 30})


def tagged(data, rows=(0, 3, 6), **options):
    selection = selection_of(data=data, **options)
    selection.workspace.annotations.annotate(np.array(rows), ["t"])
    return selection


def suggested(selection, top=10, rejected=(), tag="t"):
    selection.workspace.annotations.reject(np.array(rejected, np.int64), tag)
    found = suggesting.suggestions(selection, tag, selection.workspace.redactor, top, Progress())
    return [int(each["id"]) for each in found]


@pytest.mark.parametrize("rows", [(0,), (0, 3, 6), (60, 63)])
def test_errors_on_the_same_topic_come_first(rows):
    assert [row % 3 for row in suggested(tagged(frame(), rows))] == [0] * 10


def test_only_open_errors_of_the_selection_are_offered():
    selection = tagged(frame())
    sampling.draw(selection, 20, 0)
    queue = selection.workspace.annotations.sample.rows
    offered = suggested(selection.narrowed("id<50"), None, [9, 10])
    assert set(offered) == set(range(50)) - {0, 3, 6, 9, 10, *queue}
    assert suggested(selection.narrowed("is:correct")) == []


def test_rejected_errors_push_their_like_down():
    selection = tagged(frame(), (0, 1))
    assert {row % 3 for row in suggested(selection, rejected=[3, 6, 9])} == {1}
    for _ in range(3):
        selection.workspace.annotations.undo()
    assert {row % 3 for row in suggested(selection, rejected=[4, 7, 10])} == {0}


def test_a_shared_prediction_counts_where_the_texts_say_nothing():
    data = frame()
    data.loc[:59:5, "pred"] = "c"
    assert {row % 5 for row in suggested(tagged(data, (0, 5, 10)), 6)} == {0}


def test_a_lost_word_counts_for_a_generator():
    texts = frame().text
    outputs = [text if i % 10 == 0 else f"not {text} um" for i, text in enumerate(texts)]
    data = pd.DataFrame({"id": range(SIZE), "reference": "not " + texts, "hypothesis": outputs})
    assert {row % 10 for row in suggested(tagged(data, (0, 10, 20)), 6)} == {0}


def test_vectors_serve_a_run_without_texts():
    data = frame().drop(columns="text")
    with pytest.raises(WorkbenchError, match="--embeddings FILE"):
        suggested(tagged(data))
    np.save("v.npy", np.eye(3)[np.arange(SIZE) % 3] + np.random.default_rng(0).normal(5, 0.1, (SIZE, 3)))
    assert {row % 3 for row in suggested(tagged(data, embeddings="v.npy"))} == {0}


def test_texts_without_words_give_the_errors_in_file_order():
    assert suggested(tagged(frame().assign(text="?")), 3) == [1, 2, 4]


def test_a_tag_must_exist_and_have_examples():
    selection = tagged(frame())
    with pytest.raises(WorkbenchError, match="There is no tag absent"):
        suggested(selection, tag="absent")
    editing.describe(selection.workspace, "unused", "Not given yet.")
    with pytest.raises(WorkbenchError, match="No example here has the tag unused"):
        suggested(selection, tag="unused")


def test_the_texts_are_read_once_through_accepting_and_rejecting(monkeypatch):
    selection = tagged(frame())
    first, second = suggested(selection, 2)
    monkeypatch.setattr(suggesting, "likeness_of", None)
    selection.workspace.annotations.annotate(np.array([first]), ["t"])
    assert not {first, second} & set(suggested(selection, rejected=[second]))


@pytest.fixture
def with_toy(monkeypatch):
    monkeypatch.setitem(TASKS, "toy", toy.ENTRY)
    with mock.patch.dict(METRICS):
        yield


@pytest.mark.parametrize("answers", [*planted.ANSWERS.values(), toy.answers])
def test_every_task_gets_suggestions_that_leak_nothing(answers, with_toy):
    selection = selection_of(write_jsonl("run.jsonl", [planted.record(answers, i, 0) for i in range(60)]))
    workspace, tag = selection.workspace, "ask vorquel@xanthip.example"
    workspace.annotations.annotate(np.array([0, 3, 6]), [tag])
    output = suggesting.suggestions_output(selection, workspace.redactor, tag, 5, Progress())
    data = as_data(selection, output)
    assert not planted.leaks(f"{data} {list(output.printed(200))}")
    rows = suggesting.suggestions_table(
        suggesting.suggestions(selection, tag, workspace.redactor, 5, Progress())
    ).rows
    assert [row.key for row in rows] == [each["id"] for each in data["suggestions"]]
    assert [selection.matching(row.query_at(0)).sum() for row in rows] == [1] * 5


def test_the_command_suggests_and_a_rejection_outlasts_a_new_name(command):
    frame().to_csv("run.csv", index=False)
    command.json("tag", "run.csv", "0", "3", "6", "--add", "t")
    first, second = command.json("tags", "run.csv", "--suggest", "t", "--top", 2)["suggestions"]
    assert first["score"] >= second["score"] and int(first["id"]) % 3 == 0
    command.json("tag", "run.csv", first["id"], "--reject", "t")
    again = command.json("tags", "run.csv", "--rename", "t=u", "--suggest", "u")["suggestions"]
    assert len(again) == 20 and first["id"] not in [each["id"] for each in again]
