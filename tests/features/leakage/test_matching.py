import datetime

import numpy as np
import pyarrow as pa
import pytest
from rapidfuzz import fuzz, process

from tests.columns import cancelled, column, sentences
from workbench.core.text.words import SplitTexts
from workbench.errors import WorkbenchError
from workbench.features.leakage import near
from workbench.features.leakage.matching import KINDS, find_leaks
from workbench.features.leakage.overlaps import conflicts, late_training, shared_groups
from workbench.progress import Cancelled, Progress


def leaks(texts, train, **options):
    found = find_leaks(column(texts), column(train), Progress(), **options)
    return {
        int(row): (int(match), KINDS[kind])
        for row, match, kind in zip(found.rows, found.train_rows, found.kinds, strict=True)
    }


@pytest.fixture
def indexed(monkeypatch):
    """Small inputs go through the index too, in several blocks."""
    for name, value in (("_ALL_PAIRS", -1), ("_INDEXED", 30_000), ("_ASKED", 3000)):
        monkeypatch.setattr(near, name, value)


def test_each_leak_has_one_match_of_the_strongest_kind():
    train = ["WHERE is my parcel?", "Where is my parcel?", "The straße  is shut", "Order 17 is late", ""]
    texts = [
        "Where is my parcel?",
        "the STRASSE is shut ",
        "Where is my parcle?",
        "order 90,210 is late",
        "Hi",
        " ",
    ]
    assert leaks(texts, train) == {0: (1, "exact"), 1: (2, "normalized"), 2: (0, "near"), 3: (3, "template")}


def test_every_kind_is_counted_even_when_there_is_none():
    found = find_leaks(column(["a", "a", "b"]), column(["a"]), Progress())
    assert found.counts == {"exact": 2, "normalized": 0, "near": 0, "template": 0}


def test_a_similarity_equal_to_the_cut_off_is_near():
    assert leaks(["abcdefghij"], ["abcdefghiX"]) == {0: (0, "near")}
    assert leaks(["abcdefghij"], ["abcdefghiX"], cutoff=91) == {}
    with pytest.raises(WorkbenchError, match="out of range"):
        leaks(["a"], ["a"], cutoff=0)


def test_siblings_may_differ_in_redactable_values_and_the_closest_is_given():
    train = ["Write to zygmunt@example.org", "Write to ann@example.com", "Write at bo@mail.test"]
    found = find_leaks(column(["Write to ann@school.test"]), column(train), Progress())
    assert (found.train_rows.tolist(), found.counts["template"]) == ([1], 1)
    assert found.similarities[0] == fuzz.ratio("write to ann@school.test", train[1].lower())


def test_a_sibling_that_reaches_the_cut_off_is_near():
    assert leaks(["My parcel is 3 days late"], ["My parcel is 4 days late"]) == {0: (0, "near")}


def test_bare_numbers_are_no_template():
    assert leaks(["12", "3 + 4", "no. 55"], ["987", "10 + 20", "no. 1"]) == {}


@pytest.mark.parametrize(("words", "cutoff"), [((2, 6), 90), ((6, 12), 90), ((30, 60), 90), ((4, 12), 75)])
def test_the_index_finds_what_all_pairs_find(indexed, words, cutoff):
    rng = np.random.default_rng(0)
    texts = sentences(1100, rng, words)
    train, test = texts[:1000], texts[1000:]
    for text in train[:200]:
        for place in rng.integers(len(text), size=1 + len(text) // 15):
            text = text[:place] + rng.choice(["", "x", "語y"]) + text[place + 1 :]
        test.append(" ".join(text.split()))
    best = process.cdist(test, train, scorer=fuzz.ratio, score_cutoff=cutoff, dtype=np.float64).max(axis=1)
    found = find_leaks(column(test), column(train), Progress(), cutoff)
    assert (best > 0).sum() > 100
    assert (found.similarities == best[found.rows]).sum() >= 0.98 * (best > 0).sum()
    for row, match, similarity in zip(found.rows, found.train_rows, found.similarities, strict=True):
        assert cutoff <= similarity == fuzz.ratio(test[row], train[match])


def test_the_index_keeps_pairs_at_the_limits_of_length(indexed):
    assert leaks(["abcdefghi", "zyxwvutsrqp", "q"], ["abcdefghijk", "zyxwvutsr", ""]) == {
        0: (0, "near"),
        1: (1, "near"),
    }


def test_either_side_may_be_empty():
    assert leaks([], ["a"]) == leaks(["a 1"], []) == leaks([], []) == {}


def test_the_search_can_be_cancelled():
    with pytest.raises(Cancelled):
        find_leaks(column(["a"]), column(["b"]), cancelled())


def test_groups_cross_splits_whatever_their_type_but_blank_is_no_group():
    found = shared_groups(column(["7", "8", "", " 7", "9"]), column([9, 7, None, 7]))
    assert found.tolist() == [0, 3, 4]


@pytest.mark.parametrize(
    ("times", "train"),
    [
        (["5", "", "20", "30"], [1, 10, 30]),
        (
            ["2024-01-05", "NA", "2024-01-20", "2024-01-30"],
            [datetime.date(2024, 1, day) for day in (1, 10, 30)],
        ),
        (
            ["2024-01-01T07:00:00+02:00", None, "2024-01-01 20:00", "2024-01-01T23:00:00.000Z"],
            pa.array(
                [datetime.datetime(2024, 1, 1, hour) for hour in (1, 6, 23)], pa.timestamp("ns", "Asia/Tokyo")
            ),
        ),
    ],
)
def test_training_rows_dated_after_an_example_are_found(times, train):
    found = late_training(column(times), column(train))
    assert found.tolist() == [0, 2]


@pytest.mark.parametrize("value", ["03/04/2024", "now", "2024-13-01"])
def test_a_time_that_is_not_iso_is_refused_with_its_row(value):
    with pytest.raises(WorkbenchError, match=f"row 2: Column day holds {value}, which is not a time.*ISO"):
        late_training(column(["2024-01-01", value], "day"), column(["2024-01-01"]))


def test_numbers_are_not_compared_with_dates():
    with pytest.raises(WorkbenchError, match=r"holds numbers, but .* holds dates"):
        late_training(column(["2024-01-01"]), column([1704067200]))
    assert late_training(column([""]), column([5])).tolist() == []


def test_duplicates_conflict_only_when_their_labels_differ():
    texts = column(["Fine", "bad", "fine ", "bad", "", "", "FINE", "odd", "odd"])
    found = conflicts(SplitTexts(texts), np.array([0, 1, 1, 1, 0, 1, 0, 0, -1]), Progress())
    assert found.tolist() == [0, 2, 6]


def test_sets_of_labels_conflict_too():
    gold = np.array([[1, 0], [1, 1], [0, 1], [0, 1]], bool)
    assert conflicts(SplitTexts(column(["a", "a", "b", "b"])), gold, Progress()).tolist() == [0, 1]
