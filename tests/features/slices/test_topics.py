import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.columns import sentences
from tests.files import SAMPLES, write
from workbench.errors import WorkbenchError
from workbench.features.slices.discovery import fields, topics
from workbench.features.slices.weak import find_slices
from workbench.progress import Progress
from workbench.redaction import Redactor

EACH, SUBJECTS = 30, 20
FAILING = np.arange(EACH * SUBJECTS) < EACH
LOCKS = ["padlock", "jammed", "keyhole", "rusty", "latch", "bolted"]


def frame(words=LOCKS, rate=0.9, seed=0):
    """Each text has three of its subject's six words, so no one word finds a subject."""
    rng = np.random.default_rng(seed)
    subjects = np.repeat(np.arange(SUBJECTS), EACH)
    vocabularies = [
        words,
        *([f"{letter}{stem}" for letter in "bdfgkm"] for stem in sentences(19, rng, (1, 2))),
    ]
    texts = [" ".join(["please", *rng.permutation(vocabularies[each])[:3]]) for each in subjects]
    gold, errors = subjects % 2, rng.random(len(subjects)) < np.where(FAILING, rate, 0.05)
    labels = np.array(["home", "travel"])
    ids = [f"e{row}" for row in range(len(texts))]
    return pd.DataFrame({"id": ids, "text": texts, "gold": labels[gold], "pred": labels[gold ^ errors]})


def opened(table, **options):
    return workbench.load(write("run.csv", table.to_csv(index=False)), **options)


def vectors():
    rng = np.random.default_rng(0)
    centres = np.repeat(rng.normal(size=(SUBJECTS, 16)), EACH, axis=0)
    np.save(path := write("vectors.npy", ""), centres + 0.3 * rng.normal(size=centres.shape))
    return path


def rows_of(run, query):
    return sorted(int(each["id"][1:]) for each in run.where(query).show(top=1000))


def test_a_failing_topic_is_named_by_its_words_and_its_query_selects_it():
    run = opened(frame())
    (found,) = run.slices()["slices"]
    assert found["title"].startswith("About ") and sum(word in found["title"] for word in LOCKS) == 3
    rows = rows_of(run, found["query"])
    assert len(rows) == found["n"] >= 27 and FAILING[rows].all()


def test_a_topics_query_finds_it_among_other_examples():
    (found,) = opened(frame()).slices()["slices"]
    assert FAILING[rows_of(opened(frame(seed=1)), found["query"])].sum() >= 24


def test_no_topic_is_found_where_errors_fall_at_random():
    assert not any(opened(frame(rate=0.05, seed=seed)).slices()["slices"] for seed in range(3))


def test_a_column_that_names_the_same_examples_is_preferred():
    table = frame().assign(desk=np.where(FAILING | (np.arange(len(FAILING)) // 6 == 10), "locks", "other"))
    assert [each["title"] for each in opened(table).slices()["slices"]] == ["desk is locks"]


def test_a_topic_is_told_without_the_words_that_redaction_hides():
    table = frame()
    table["text"] += np.where(
        FAILING & (np.arange(len(FAILING)) % 2 == 0), " zelda@quibble.example", " thanks"
    )
    found = json.dumps(opened(table).slices())
    assert "About" in found and "zelda" not in found and "quibble" not in found


def test_a_slice_found_raw_hides_its_words_from_another_redactor():
    table = frame()
    table.loc[FAILING, "text"] += " zelda@quibble.example"
    selection = opened(table, raw=True)._select()
    found = find_slices(selection, selection.units(), Progress())[0]
    shown = found.title(Redactor()) + found.query(Redactor())
    assert not any(word in shown for word in ("zelda", "quibble", "example"))
    assert np.flatnonzero(selection.matching(found.query(Redactor()).raw)).tolist() == found.rows.tolist()


def test_embeddings_find_a_topic_in_a_run_without_texts():
    run = opened(frame().drop(columns="text"), embeddings=vectors())
    (found,) = run.slices()["slices"]
    assert found["title"].startswith("Examples like e") and found["title"].endswith("home")
    assert rows_of(run, found["query"]) == list(range(EACH))
    assert rows_of(run.where("is:error"), found["query"]) == rows_of(run, f"is:error {found['query']}")


@pytest.mark.slow
def test_the_query_of_nearest_examples_works_in_another_process(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(SAMPLES.parent))
    path, file = write("run.csv", frame().to_csv(index=False)), vectors()
    (found,) = workbench.load(path, embeddings=file).slices()["slices"]
    command = [sys.executable, "-m", "workbench", "report", path, "--embeddings", file, "--json"]
    printed = subprocess.run([*command, "--where", found["query"]], capture_output=True, check=True).stdout
    assert json.loads(printed)["n"] == found["n"] == EACH


@pytest.mark.parametrize("name", ["user{}@quibble.example", "quibble, {}"])
def test_ids_that_are_sensitive_or_hold_commas_are_written_as_stand_ins(name):
    run = opened(frame().assign(id=[name.format(row) for row in range(len(FAILING))]), embeddings=vectors())
    (found,) = run.slices()["slices"]
    assert "quibble" not in found["query"] and run.where(found["query"]).report()["n"] == EACH


@pytest.mark.parametrize(
    ("query", "has_embeddings", "said"),
    [
        ('nearest="5 to e1"', False, "--embed"),
        ("nearest=e1", True, "a count"),
        ('nearest="5 to x"', True, "no example"),
    ],
)
def test_a_query_of_nearest_examples_says_what_it_lacks(query, has_embeddings, said):
    run = opened(frame(), **({"embeddings": vectors()} if has_embeddings else {}))
    with pytest.raises(WorkbenchError, match=said):
        run.where(query).report()


@pytest.mark.parametrize("text", ["", "the same words", "12 34", "a"])
def test_texts_that_tell_nothing_apart_give_no_topic(text):
    table = pd.concat([frame()] * 2).drop(columns="id").assign(text=text)
    assert not any("About" in each["title"] for each in opened(table).slices()["slices"])


def test_the_broad_slice_of_the_demo_does_not_hide_its_german_tickets():
    titles = {
        each["query"]: each["title"] for each in workbench.load(SAMPLES / "tickets").slices()["slices"][:5]
    }
    assert titles["language=de"] == "language is de"
    assert titles["length<=15"] == "Short texts (15 words or fewer)"
    assert list(titles).index("language=de") < list(titles).index("length<=15")


@pytest.mark.parametrize("rate", [0.05, 0.9])
def test_a_large_run_is_clustered_only_if_some_word_stands_out(rate, monkeypatch):
    for module in (fields, topics):
        monkeypatch.setattr(module, "MOST_ROWS", 600)
    clustered = []
    monkeypatch.setattr(fields, "clustering", lambda *given: clustered.append(1) or topics.clustering(*given))
    table = pd.concat([frame(rate=rate, seed=seed) for seed in range(20)]).assign(id=range(12_000))
    found = opened(table).slices()["slices"]
    assert bool(clustered) == bool(found) == (rate > 0.05)
