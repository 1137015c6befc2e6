import numpy as np
import pytest

import workbench
from tests.files import pairs, write
from workbench.core.listing import Listing, Part


@pytest.mark.parametrize(
    ("size", "distinct"), [(0, 1), (30, 3), (600, 2), (40_000, 1), (40_000, 50), (40_000, 10**9)]
)
def test_the_first_page_is_the_start_of_a_full_stable_sort(size, distinct):
    key = np.random.default_rng(size).integers(distinct, size=size).astype(float)
    key[::7] = np.nan
    rows = np.arange(size) * 2
    expected = rows[np.argsort(key, kind="stable")]
    listing = Listing.of(rows, key)
    assert listing.page(0, 512).tolist() == expected[:512].tolist()
    assert listing.page().tolist() == expected.tolist()
    assert [listing.position_of(row) for row in expected[::997]] == list(range(0, size, 997))
    assert listing.position_of(1) is None


@pytest.mark.parametrize("distinct", [1, 4, 10**9])
def test_any_page_of_several_unordered_parts_is_that_of_a_full_sort(distinct):
    random = np.random.default_rng(distinct)
    rows, key = random.permutation(70_000), random.integers(distinct, size=70_000).astype(float)
    key[::4] -= distinct  # These are all that the sample sees, so it misleads.
    expected = rows[np.lexsort((rows, key))]
    for start in (0, 500, 17_400, 40_000, 69_990):
        listing = Listing([Part(rows[:20_000], key[:20_000]), Part(rows[20_000:], key[20_000:])])
        assert listing.position_of(expected[start]) == start
        assert listing.page(start, start + 40).tolist() == expected[start : start + 40].tolist()


@pytest.mark.parametrize("distinct", [3, 5000, 10**9])
def test_the_first_page_of_indexed_stretches_is_that_of_a_full_sort(distinct):
    random = np.random.default_rng(distinct)
    rows, key = random.permutation(400_000), random.integers(distinct, size=400_000).astype(float)
    stretches = [(3, 9), (70, 150_001), (150_100, 150_140), (200_000, 400_000)]
    key[
        [2, 3, 70, 150_000, 150_001, 150_139]
    ] = -1  # Some lie just outside, and the others in no whole block.
    chosen, whole = np.concatenate([np.arange(*each) for each in stretches]), Part.indexed(rows, key)
    expected = rows[chosen][np.lexsort((rows[chosen], key[chosen]))]
    assert (
        Listing([whole.stretch(*each) for each in stretches]).page(0, 512).tolist() == expected[:512].tolist()
    )


def test_the_most_confident_errors_come_first():
    run = workbench.load(
        write("run.csv", "id,gold,score\nright,1,0.99\nmild,0,0.6\nsure,1,0.02\nmiddling,0,0.8\n")
    )
    assert [example["id"] for example in run.show()] == ["sure", "middling", "mild", "right"]


def test_ids_sort_naturally_and_a_missing_value_is_last_either_way():
    run = workbench.load(write("run.csv", "id,gold,pred,age\nx10,a,a,3\nx9,a,a,\nx100,a,b,20\n"))
    orders = [[example["id"] for example in run.show(sort=sort)] for sort in ("id", "age", "-age")]
    assert orders == [["x9", "x10", "x100"], ["x10", "x100", "x9"], ["x100", "x10", "x9"]]


def test_a_generator_lists_the_most_edits_first():
    assert [example["id"] for example in pairs(("a", "b"), ("a b c d", "x y c d"), ("a", "a")).show()] == [
        "2",
        "1",
        "3",
    ]


def test_error_when_says_what_an_error_is():
    run = pairs(("a", "b"), ("a b c d", "x y c d"), error_when="wer>0.6")
    assert run.report()["error_ids"] == ["1"]
