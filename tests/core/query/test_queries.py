import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.files import selection_of, write
from workbench.core import query

RUN = """id,text,gold,pred,lang,stars,day,Sent By
1,Refund me now,pos,neg,de,5,2024-01-09,web
2,no refund needed here thanks,pos,pos,fr,10,2024-02-01,web
03,fine,neg,very bad,en,,2023-12-30,app
4,"said ""hi"" twice",very bad,very bad,de,2.5,,app
"""


@pytest.fixture
def run():
    return workbench.load(write("run.csv", RUN))


def ids(run, text):
    return sorted(example["id"] for example in run.where(text).show())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("gold=pos pred=neg", ["1"]),
        ("gold = POS and pred != neg", ["2"]),
        ('pred="very bad"', ["03", "4"]),
        ("lang=de or lang=fr is:error", ["1", "4"]),
        ("(lang=de or lang=fr) is:error", ["1"]),
        ("not not is:correct", ["2", "4"]),
        ("REFUND", ["1", "2"]),
        ('"refund me"', ["1"]),
        (r'text~"\"hi\""', ["4"]),
        ("text~/^(no|fine)/", ["03", "2"]),
        ("text~.", []),
        ("length<=3", ["03", "1", "4"]),
        ("stars>4", ["1", "2"]),
        ("stars=5.0", ["1"]),
        ('stars=""', ["03"]),
        ("stars!=5", ["03", "2", "4"]),
        ("day>=2024-01-10", ["2"]),
        ("day<2024", ["03"]),
        ("id=3", []),
        ("id=03", ["03"]),
        ("sent_by=app", ["03", "4"]),
        ('"Sent By"=WEB', ["1", "2"]),
        ("gold~bad", ["4"]),
        ("not tag=unused", ["03", "1", "2", "4"]),
        ("", ["03", "1", "2", "4"]),
    ],
)
def test_a_query_matches(run, text, expected):
    assert ids(run, text) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("gold=pos lnag=de", "position 10: there is no field lnag. Did you mean lang?"),
        ("gold=pso", "position 6: there is no label pso. Did you mean pos?"),
        ("is:eror", "Did you mean is:error?"),
        ("(gold=pos", "position 1: this ( is never closed"),
        ("gold=pos)", "position 9"),
        ('text~"open', "position 6: this quote"),
        ("length<", "a value is missing"),
        ("length<few", "takes a number"),
        ("lang>3", "holds text"),
        ("text~/(/", "RE2"),
        ("fine or", "missing"),
        ("(" * 500, "nested"),
    ],
)
def test_a_mistake_is_placed_and_explained(run, text, words):
    with pytest.raises(workbench.WorkbenchError) as caught:
        run.where(text)
    assert words in str(caught.value)


def test_tags_and_notes_are_fields(run):
    run.tag("1", "2", add="two words", note="Ask billing")
    run.tag("2", remove="two words")
    assert (ids(run, 'tag="two words"'), ids(run, "is:tagged"), ids(run, "note~billing")) == (
        ["1"],
        ["1"],
        ["1", "2"],
    )


def test_narrowing_keeps_an_or_together(run):
    assert ids(run.where("lang=de or lang=fr"), "is:error") == ["1"]


@given(st.text(st.sampled_from("ab \"'\\/()=<!~:"), max_size=8) | st.sampled_from(["or", "not", "is:error"]))
def test_a_quoted_value_reads_back_as_itself(value):
    assert query.parse(query.term("gold", value)).value.text == value


PIECES = [
    "gold",
    "stars",
    "text",
    "id",
    "tag",
    "is:",
    "error",
    "pos",
    "5",
    "or",
    "not",
    *" ()=<>!~\"'/\\*[\0\udc80",
]


@pytest.mark.slow
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), min_size=25, max_size=25))
def test_any_text_ends_in_a_result_or_a_refusal(run, texts):
    for text in texts:
        try:
            assert len(run.where(text)) <= 4
        except workbench.WorkbenchError as error:
            assert "position" in str(error)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("gold=pos la", (9, ["lang"])),
        ("lang=", (5, ["de", "fr", "en"])),
        ("(pred=v", (6, ['"very bad"'])),
        ("is:e", (0, ["is:error"])),
    ],
)
def test_fields_and_values_are_completed(typed, expected):
    scope = selection_of(write("run.csv", RUN)).scope
    assert query.completions(typed, scope) == expected
