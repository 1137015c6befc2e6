import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench
from tests.files import refusal, report, said, write
from workbench.errors import Notices
from workbench.readers.encoding import as_utf8
from workbench.readers.source import Source

RUSSIAN = "gold,pred\nкот,кот\nпёс,кот\n"


@pytest.mark.parametrize("label", ["año", "crème", "größer", "£5", "“so”", "þú"])
def test_a_short_windows_1252_file_is_read_as_that_with_a_warning(label):
    result = report(f"gold,pred\n{label},{label}".encode("cp1252"))
    assert result["labels"] == [label] and "--encoding" in said(result)


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), min_size=1))
def test_utf_8_is_never_taken_for_anything_else(text):
    assert as_utf8(Source.of("run", f"a,{text}\n".encode()), Notices()).head.decode() == f"a,{text}\n"


def test_an_accent_far_into_a_file_decides():
    assert report(("gold,pred\n" + "a,a\n" * 50_000 + "é,a\n").encode("cp1252"))["labels"] == ["a", "é"]


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "shift_jis", "gb18030", "utf-16"])
def test_the_option_names_the_encoding_of_every_text_file(encoding):
    labels, train = (
        write("labels.txt", "пёс\nкот\n".encode(encoding)),
        write("train.csv", "text,gold\nмяу,кот\n".encode(encoding)),
    )
    result = report(RUSSIAN.encode(encoding), encoding=encoding, labels=labels, train=train)
    assert result["labels"] == ["пёс", "кот"] and "UTF-8" not in said(result)


def test_run_toml_keeps_the_encoding_and_is_itself_utf_8():
    write("run/scores.csv", RUSSIAN.encode("cp1251"))
    write("run/run.toml", 'encoding = "cp1251"\npositive = "пёс"\n')
    assert workbench.load("run").report(resamples=0)["positive"] == "пёс"


def test_bytes_that_the_named_encoding_lacks_are_refused_by_line():
    assert "line 2" in refusal(RUSSIAN.encode("cp1251"), encoding="utf-8")


def test_a_log_that_stops_inside_a_character_loses_only_its_last_line():
    result = report('{"gold": "é", "pred": "é"}\n{"gold": "é'.encode()[:-1], "run.jsonl")
    assert result["labels"] == ["é"] and "half-written" in said(result)
