import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

from workbench.core.metrics.confusion import Cells, confused_together
from workbench.core.metrics.metric import METRICS

labelled = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=40)


def cells(examples, classes=5):
    return Cells(classes, *np.array(examples, np.int16).T)


@given(labelled)
def test_each_average_equals_scikit_learns(examples):
    gold, pred = zip(*examples, strict=True)
    totals = cells(examples).total(None)
    assert METRICS["accuracy"].compute(totals) == pytest.approx(sk.accuracy_score(gold, pred), abs=1e-12)
    for average in ("macro", "weighted", "micro"):
        expected = sk.f1_score(gold, pred, average=average, zero_division=0)
        assert METRICS[f"{average}_f1"].compute(totals) == pytest.approx(expected, abs=1e-12)


@given(labelled, st.sampled_from([5, 3000]))
def test_the_matrix_counts_every_example_at_any_number_of_classes(examples, classes):
    confusion = cells(examples, classes).confusion(None)
    expected = sk.confusion_matrix(*zip(*examples, strict=True), labels=range(5))
    assert [confusion.row(gold)[:5].tolist() for gold in range(5)] == expected.tolist()


def test_pairs_are_ranked_one_way_or_both():
    confusion = cells([(0, 1)] * 2 + [(1, 0)] * 2 + [(2, 3)] * 3 + [(4, 4)] * 9).confusion(None)
    assert confusion.pairs().tolist() == [[2, 3, 3, 0], [0, 1, 2, 2], [1, 0, 2, 2]]
    assert confusion.pairs(both_ways=True).tolist() == [[0, 1, 2, 2], [2, 3, 3, 0]]


def test_classes_that_trade_errors_become_neighbours():
    examples = [(i, i) for i in range(6)] * 5 + [(0, 4), (4, 0), (1, 5), (5, 1)] * 3 + [(0, 1)]
    place = np.argsort(confused_together(cells(examples, 6).confusion(None)))
    assert abs(place[0] - place[4]) == abs(place[1] - place[5]) == 1
    assert sorted(place) == list(range(6))
