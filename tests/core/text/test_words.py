from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.columns import column, selected
from workbench.core.text import words
from workbench.features.slices.partition import Condition
from workbench.progress import Progress


def queries(texts):
    """Each word's query, and the rows that hold the word."""
    counted = words.count_words(texts.strings, Progress())
    for word, holders in zip(counted.vocabulary.to_pylist(), counted.counts.toarray().T > 0, strict=True):
        condition = Condition(
            "text", "~", word, words.pattern_for(word, partial(tuple, (texts.strings, holders)))
        )
        yield word, condition.query, np.flatnonzero(holders).tolist()


@given(
    st.lists(st.text("abé\u0301ÉßẞİıIiſsςΣσ_1 \n'/.返金をカ・ーกิहि😀", max_size=8), min_size=1, max_size=8)
)
def test_the_query_of_a_word_selects_the_texts_that_hold_it(texts):
    texts = column(texts)
    for _, query, rows in queries(texts):
        assert selected(query, {"text": texts}) == rows


def test_the_query_is_as_plain_as_the_texts_allow():
    found = {word: query for word, query, _ in queries(column(["Refund!", "caf", "café", "返金"]))}
    assert found["refund"] == r"text~/\brefund\b/"
    assert found["caf"] == r"text~/(^|\PL)caf(\PL|$)/"
    assert found["返金"] == "text~返金"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't STOP", ["don", "t", "stop"]),
        ("हिन्दी में", ["हिन्दी", "में"]),
        ("PC返金", ["pc", "返金", "返", "金"]),
    ],
)
def test_words_are_found_in_any_script(text, expected):
    assert words.words_of(text) == expected


def test_blocks_share_one_vocabulary(monkeypatch):
    monkeypatch.setattr(words, "_BLOCK_BYTES", 4)
    counted = words.count_words(column(["a b a", "", "c b", "?", "a"]).strings, Progress())
    assert counted.vocabulary.to_pylist() == ["a", "b", "c"]
    assert counted.counts.toarray().tolist() == [[2, 1, 0], [0, 0, 0], [0, 1, 1], [0, 0, 0], [1, 0, 0]]
