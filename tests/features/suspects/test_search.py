import numpy as np
import pytest
from scipy.special import expit, softmax

from tests.columns import cancelled
from workbench.features.suspects.search import find_multilabel_suspects, find_suspects
from workbench.progress import Cancelled, Progress


def noisy_run(classes, size=2000):
    rng = np.random.default_rng(0)
    truth = rng.integers(classes, size=size)
    logits = rng.normal(size=(size, classes))
    logits[np.arange(size), truth] += 4 + np.log(classes)
    gold = np.where(rng.random(size) < 0.08, (truth + rng.integers(1, classes, size)) % classes, truth)
    return truth, gold, np.asfortranarray(softmax(logits, axis=1))


@pytest.mark.parametrize("classes", [2, 10, 3000])
def test_flipped_labels_are_found_and_the_true_ones_suggested(classes):
    truth, gold, probs = noisy_run(classes)
    found = find_suspects(gold, probs, Progress())
    hits = (found.suggested == truth[found.rows]).sum()
    assert hits >= 0.95 * len(found.rows) and hits >= 0.65 * (gold != truth).sum()
    assert (np.diff(found.scores) <= 0).all() and 0 <= found.scores[-1] <= found.scores[0] <= 1


def test_labels_that_the_model_agrees_with_are_never_suspect():
    _, _, probs = noisy_run(5)
    assert not len(find_suspects(probs.argmax(axis=1), probs, Progress()).rows)
    assert not len(find_suspects(np.arange(9) % 3, np.full((9, 3), 1 / 3), Progress()).rows)


def test_a_close_call_is_an_error_and_not_a_suspect():
    positive = np.array([0.1, 0.1, 0.1, 0.55, 0.99, 0.9, 0.9, 0.9])
    found = find_suspects(np.repeat([0, 1], [5, 3]), np.stack([1 - positive, positive]).T, Progress())
    assert (found.rows.tolist(), found.suggested.tolist()) == ([4], [1])


def test_a_class_that_no_row_has_can_be_suggested():
    probs = np.array([[0.9, 0.1, 0], [0.9, 0.1, 0], [0, 0, 1], [0.1, 0.9, 0]])
    found = find_suspects(np.array([0, 0, 0, 1]), probs, Progress())
    assert (found.rows.tolist(), found.suggested.tolist()) == ([2], [2])


def test_rows_without_a_label_or_a_probability_are_left_out():
    _, gold, probs = noisy_run(4)
    expected = find_suspects(gold[20:], probs[20:], Progress())
    gold[:10], probs[10:20, 1] = -1, np.nan
    assert find_suspects(gold, probs, Progress()).rows.tolist() == (expected.rows + 20).tolist()


@pytest.mark.parametrize("shape", [(0, 3), (4, 1)])
def test_no_rows_or_one_class_give_no_suspects(shape):
    assert not len(find_suspects(np.zeros(shape[0], int), np.ones(shape), Progress()).rows)


def test_missing_and_extra_labels_are_found():
    rng = np.random.default_rng(0)
    truth = rng.random((2000, 6)) < [0, 0.05, 0.1, 0.2, 0.3, 0.5]
    gold = truth ^ ((rng.random(truth.shape) < 0.02) & truth.any(axis=0))
    found = find_multilabel_suspects(gold, expit(8 * truth - 4 + rng.normal(size=truth.shape)), Progress())
    mended = (found.suggested == truth[found.rows]).all(axis=1).sum()
    assert mended >= 0.95 * len(found.rows) and mended >= 0.8 * (gold != truth).any(axis=1).sum()
    assert (gold != truth)[found.rows, found.labels].mean() > 0.95


def test_the_search_can_be_cancelled():
    with pytest.raises(Cancelled):
        find_suspects(*noisy_run(2)[1:], cancelled())
