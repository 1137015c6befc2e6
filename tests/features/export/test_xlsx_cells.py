"""Excel's limit on a cell, which counts UTF-16 units."""

import zipfile
from pathlib import Path
from xml.etree import ElementTree

from tests.files import write

FACE = "\N{GRINNING FACE}"


def run_with(text):
    return write("run.csv", f"id,text,gold,pred\nt1,{text},a,b\nt2,short,b,b\n")


def test_a_text_that_just_fits_is_written_whole(command):
    text = "x" + FACE * 16_383
    assert command("export", run_with(text), "-o", "out.xlsx").status == 0
    assert command.json("show", "out.xlsx", "t1")["examples"][0]["text"] == text


def test_one_unit_more_is_refused(command):
    assert "t1 has a text past" in command.refusal("export", run_with(FACE * 16_384), "-o", "out.xlsx")
    assert not Path("out.xlsx").exists()


def test_a_long_query_is_cut_between_characters(command):
    command.json("export", run_with("long"), "-o", "out.xlsx", "--where", f'not text~"{FACE * 17_000}x"')
    with zipfile.ZipFile("out.xlsx") as book:
        texts = ElementTree.fromstring(book.read("xl/sharedStrings.xml")).itertext()
    query = next(each for each in texts if each.startswith("not text"))
    assert query.endswith(FACE) and len(query.encode("utf-16-le")) // 2 == 32_766
