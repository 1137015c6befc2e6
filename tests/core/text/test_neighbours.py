import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from tests.columns import cancelled, column, sentences
from workbench.core.text import neighbours
from workbench.core.text.neighbours import Neighbours, TrainingIndex
from workbench.progress import Cancelled, Progress


def index(texts):
    return TrainingIndex(column(texts), Progress())


def test_similarities_are_the_largest_tf_idf_cosines():
    texts = sentences(640, np.random.default_rng(0))
    model = TfidfVectorizer(sublinear_tf=True).fit(texts[:600])
    cosines = (model.transform(texts[600:]) @ model.transform(texts[:600]).T).toarray()
    found = index(texts[:600]).nearest(column(texts[600:]), Progress(), k=3)
    assert found.similarities == pytest.approx(-np.sort(-cosines)[:, :3], abs=1e-5)
    assert found.similarities == pytest.approx(np.take_along_axis(cosines, found.rows, 1), abs=1e-5)


def test_a_bulk_search_on_rare_words_still_finds_the_source_of_a_text(monkeypatch):
    for name, value in (("_EFFORT", 0), ("_LEAST_EFFORT", 30), ("_BLOCK_EFFORT", 1000)):
        monkeypatch.setattr(neighbours, name, value)
    texts = sentences(500, np.random.default_rng(0))
    found = index(texts).nearest(column([f"{text} unheard of" for text in texts]), Progress())
    assert found.rows[:, 0].tolist() == list(range(500))


def test_a_text_that_shares_no_word_has_no_neighbour():
    found = index(["late parcel", "", "返金して"]).nearest(
        column(["?", "hello", "PARCEL", "返金は"]), Progress(), k=2
    )
    assert found.rows.tolist() == [[-1, -1], [-1, -1], [0, -1], [2, -1]]
    assert found.vote(np.array([7, 8, 9])).tolist() == [-1, -1, 7, 9]


def test_unseen_words_make_a_text_less_similar():
    found = index(["late parcel"]).nearest(column(["late parcel", "late parcel of eels"]), Progress())
    assert found.similarities[0, 0] == pytest.approx(1) and found.similarities[1, 0] < 0.6


def test_the_vote_goes_by_similarity():
    found = Neighbours(np.array([[0, 1, 2], [0, 1, 2]]), np.array([[0.9, 0.3, 0.3], [0.5, 0.4, 0.4]]))
    assert found.vote(np.array([4, 5, 5])).tolist() == [4, 5]


def test_unseen_words_are_counted_listed_and_placed():
    known = index(["my parcel is late", "荷物"])
    texts = ["My Zebra is LATE, zebra éclair", "my parcel", "", "荷物返金"]
    assert known.unseen_counts(column(texts), Progress()).tolist() == [
        len(known.unseen_words(t)) for t in texts
    ]
    assert known.unseen_words(texts[0]) == ["zebra", "éclair"]
    assert [texts[0][start:end] for start, end in known.unseen_spans(texts[0])] == [
        "Zebra",
        "zebra",
        "éclair",
    ]


def test_either_side_may_be_empty():
    assert index([]).nearest(column(["hello"]), Progress(), k=1).vote(np.empty(0, int)).tolist() == [-1]
    assert index(["hello"]).nearest(column([]), Progress()).rows.shape == (0, 5)


def test_indexing_can_be_cancelled():
    with pytest.raises(Cancelled):
        TrainingIndex(column(["hello"]), cancelled())
