import pytest

from workbench.features.slices.partition import Condition
from workbench.features.slices.titles import title_of
from workbench.redaction import Redactor


@pytest.mark.parametrize(
    ("conditions", "title"),
    [
        (["length > 30"], "Long texts (more than 30 words)"),
        (["length > 6", "length <= 8.5"], "Texts of 7 to 8 words"),
        (["length = 1"], "Texts of 1 word"),
        (["text ~ refund"], "Texts with “refund”"),
        (["lang = de", "reference ~ refund"], "References with “refund”, where lang is de"),
        (["length <= 5", "text ~ refund"], "Short texts (5 words or fewer) with “refund”"),
        (["noise > 2", "noise <= 4", "lang ="], "noise is over 2 and at most 4 and lang is empty"),
        (["day >= 2023-06"], "day is 2023-06 or later"),
        (["age missing"], "age is missing"),
    ],
)
def test_conditions_read_as_words(conditions, title):
    parsed = [Condition(*each.split()) for each in conditions]
    assert title_of(parsed, {"refund": "refund"}, "text", Redactor()) == title


def test_a_files_own_length_is_not_taken_for_words():
    assert title_of([Condition("length", "<=", "5")], {}, "", Redactor()) == "length is at most 5"
