import pytest

from workbench.core.query.wording import conditions_in_words, in_words


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("gold=a pred=b", "example of a taken for b"),
        ("gold=a pred=a", "example of a, predicted correctly"),
        ("gold=a not pred=a", "example of a, missed"),
        ("pred=a not gold=a", "example wrongly predicted as a"),
        ('is:error tag="too short"', "error tagged too short"),
        ("is:error length>3 length<=8 lang=de", "error where length is over 3 to 8 and lang is de"),
        ("is:broken refund", "example that b breaks, with “refund”"),
    ],
)
def test_a_query_is_put_into_words(query, said):
    assert " ".join(in_words(query)) == said


@pytest.mark.parametrize(
    "query",
    [
        "gold=a or pred=b",
        "gold=a not pred=b",
        "gold=a gold~b",
        "not lang=de",
        "not is:error",
        "lang=de is:odd",
        "(a",
    ],
)
def test_no_part_of_a_query_is_said_unless_all_of_it_can_be(query):
    assert in_words(query) == ("example", "") and conditions_in_words(query) == ""


def test_a_task_has_its_own_words_for_its_fields():
    own = {"missed": "with {} missed", "extra": "with {} added"}
    assert in_words('missed={x} extra=""', own)[1] == "with {x} missed, with nothing added"
    assert in_words("not missed=a", own)[1] == ""
