"""The quick test of a column never clears a text in which the built-in policy finds something."""

import random
import re
import subprocess
import sys

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.redaction import generated
from workbench import samples
from workbench.redaction.detectors import DETECTORS, GUESSES, address_words, street_words
from workbench.redaction.policy import Policy
from workbench.redaction.screening import may_hold_values

WITHOUT_DIGITS = [
    "jo at example dot com",
    "joe.lee at example.org",
    "jo(at)example.org",
    "ghp_" + "aB" * 16,
    "-----BEGIN PRIVATE KEY-----",
    "my password is Xy!zzy",
    "my username is larkspur",
    "i live at calle del olmo",
    "d.o.b: first of may",
    "b-day may the third",
    "four, uh one five five five oh one",
    "ending four one five",
    "hi this is tamsin from sales",
    "it's Tamsin speaking",
    "mrs okoro",
    "kind regards, tamsin okoro",
    "'surname': 'okoro',",
    "last_name: okoro",
    "user id mara_holt",
    "ask Tamsin about it",
    "Mark Brown",
    "by J. Hill",
    "ask jennifer okoro",
    "ASK JENNIFER OKORO",
    "ask tom baker",
    "the rue Morvan",
    "jo&commat;example.org",
]
CUES = sorted({cue for each in DETECTORS + GUESSES for cue in each.cues})
PIECES = [*WITHOUT_DIGITS, *CUES, *" ".join(WITHOUT_DIGITS).split(), *generated.GIVEN, *generated.FAMILY]
GAPS = [" "] * 12 + ["", ", ", ". ", ": ", "\n", "-", "_", "'", '"', "(", ")", "’", "\u200b", "%20"]


def missed(texts):
    doubts = may_hold_values(pa.array(texts, pa.string()))
    return [text for text, doubt in zip(texts, doubts, strict=True) if not doubt and Policy().spans(text)]


@pytest.mark.parametrize("text", WITHOUT_DIGITS)
def test_a_value_without_digits_is_not_cleared(text):
    assert Policy().spans(text) and may_hold_values(pa.array([text])).all()


def test_no_mixture_of_cues_names_and_values_is_missed():
    r = random.Random(1)
    cases = [str, str, str.lower, str.lower, str.title, str.upper]
    texts = [
        "".join(r.choice(cases)(r.choice(PIECES)) + r.choice(GAPS) for _ in range(r.randrange(1, 5)))
        for _ in range(6000)
    ]
    assert missed(texts) == []
    assert 300 < may_hold_values(pa.array(texts)).sum() < len(texts) - 300


def test_no_lone_number_is_missed_whatever_words_it_stands_among():
    r = random.Random(2)
    known = "po box|p.o. box|post office box|h.no|hno|house no|plot no|zip|zipcode|postal code|uss kite fpo|apt|#|::"
    pools = [
        known.split("|"),
        sorted(address_words.STREET_WORDS | address_words.SMALL),
        [f"linden{each}" for each in address_words.ENDINGS + street_words.COMMON_ENDINGS],
        CUES,
        *[["zorvath", "the", "green", "old", "my", "is", "at", "of", "I", "example", "b", "ny"]] * 6,
    ]
    texts = []
    for _ in range(12_000):
        words = [r.choice(r.choice(pools)) for _ in range(r.randrange(1, 6))]
        words.insert(r.randrange(len(words) + 1), str(r.randrange(10 ** r.randint(1, 7))))
        text = "".join(word + r.choice(GAPS) for word in words)
        texts.append(r.choice([text, text[:1].upper() + text[1:]]))
    assert missed(texts) == []
    assert 500 < may_hold_values(pa.array(texts)).sum() < len(texts) - 500


@given(st.lists(st.sampled_from(PIECES + GAPS) | st.text(max_size=3), max_size=8).map("".join))
def test_no_text_is_missed(text):
    assert missed([text]) == []


def test_no_generated_value_is_missed():
    texts = [each.text for maker in generated.PATTERNED for each in generated.planted(maker, 100, 1)]
    assert missed([*texts, *map(str.lower, texts), *(re.sub(r"\d", "", text) for text in texts)]) == []


def test_no_line_or_cell_of_the_samples_is_missed():
    files = [path for path in samples.FOLDER.glob("*/*") if path.is_file() and path.parent.name != "scripts"]
    lines = {line for path in files for line in path.read_text("utf-8").splitlines()}
    cells = {cell for line in lines for cell in re.split(r'"|,(?! )', line)}
    assert len(cells) > 1000 and missed(sorted(lines | cells)) == []


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.dictionary(pa.int32(), pa.string())])
def test_ordinary_sentences_and_nulls_are_cleared(kind):
    chunks = [
        ["Where is my card? I ordered one.", None],
        [],
        ["jo@example.org", "", "I sent 250 to my sister"],
    ]
    texts = pa.chunked_array([pa.array(each, kind) for each in chunks])
    assert may_hold_values(texts).tolist() == [False, False, True, False, False]
    assert may_hold_values(texts[:0]).tolist() == []


def test_the_rest_of_the_package_loads_neither_arrow_nor_numpy():
    code = "import sys, workbench.redaction; print({'numpy', 'pyarrow'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
