import datetime

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.columns import column, selected
from workbench.core.query.fields import Labels
from workbench.features.slices.partition import partition
from workbench.redaction.policy import Policy

DAYS = [datetime.date(2023, 1, 1) + datetime.timedelta(days) for days in range(360)]


def checked(source, name="f", **options):
    """The parts' queries, once each is seen to select just its rows."""
    parts = partition(name, source, **options)
    assert set(parts.codes) <= set(range(len(parts)))
    for code in range(len(parts)):
        assert selected(parts.query(code), {name: source}) == np.flatnonzero(parts.codes == code).tolist()
    return [parts.query(code) for code in range(len(parts))]


def test_each_value_is_a_part_and_blank_comes_last():
    assert checked(column(["fr", " de", "", "de", None, "DE", "a b"]), "Sent By") == [
        f'"Sent By"={value}' for value in ("DE", '"a b"', "de", "fr", '""')
    ]


def test_few_numbers_are_categories_in_numeric_order():
    assert checked(column(["10", "2", "2.0", "", "0.5"])) == ["f=0.5", "f=2", "f=10", 'f=""']


def test_many_numbers_get_bins_with_round_edges():
    numbers = np.random.default_rng(0).uniform(0, 8, 2000)
    assert checked(numbers, bins=4) == ["f<=2", "f>2 f<=4", "f>4 f<=6", "f>6"]
    assert all(len(edge) == 1 for edge in partition("f", numbers).values.to_pylist())


def test_a_value_that_most_rows_have_leaves_no_bin_empty():
    for common in (0, 50, 99):
        parts = partition("f", np.append(np.arange(100), np.full(900, common)))
        assert len(parts) > 1 and np.bincount(parts.codes, minlength=len(parts)).all()


def test_bins_follow_the_rows_in_view():
    assert checked(np.arange(1000), rows=np.arange(20), bins=2) == ["f<=10", "f>10"]


def test_a_missing_number_has_a_query_even_when_it_is_not_blank():
    assert checked(column(["1", "NA", ""]))[-1] == checked(np.array([1, np.nan]))[-1] == "not (f<0 or f>=0)"


def test_dates_are_binned_by_the_calendar():
    assert checked(column([*DAYS, None]), bins=2) == ["f<2023-06", "f>=2023-06", 'f=""']


def test_class_numbers_stay_labels():
    names = [str(number) for number in range(30)]
    assert checked(Labels(np.arange(30), names, names.index, Policy())) == [f"f={name}" for name in names]


@pytest.mark.parametrize(
    "values",
    [
        [True, False, None],
        [2**60, 2**60 + 1],
        [["a"], ["a", "b"]],
        pa.array([0.7, 0.1], pa.float32()),
        [None, None],
        [],
    ],
)
def test_every_kind_of_column_is_parted(values):
    checked(column(values))


@given(st.lists(st.floats() | st.integers(-20, 20).map(float), min_size=1, max_size=60))
def test_any_numbers_are_parted_exactly(numbers):
    checked(np.array(numbers))
    checked(column(numbers))


@given(st.lists(st.text("aA1. \"'\\()=or", max_size=4), min_size=1, max_size=20))
def test_any_texts_are_parted_exactly(texts):
    checked(column(texts))
