"""The formats that have markup of their own, and room to say where the rows came from."""

import hashlib
import json
from html.parser import HTMLParser
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from pyarrow import parquet

import workbench
from tests.files import SAMPLES, pairs, write, write_jsonl

AWKWARD = [
    '=HYPERLINK("http://example.org","x")',
    "red \x1b[31m alert",
    "slow | costly\nchoose two",
    "<script>alert(1)</script> & <img src=x onerror=y>",
    "![i](http://example.org/i.png) *bold* `code` \\| www.example.org",
    "<r><t>not markup</t></r>",
]
SHOWN = [text.replace("\x1b", "␛") for text in AWKWARD]


@pytest.fixture
def run():
    records = [
        {"id": f"000{i}", "text": text, "gold": "<b>", "pred": "a|b", "score": 0.7}
        for i, text in enumerate(AWKWARD)
    ]
    run = workbench.load(write_jsonl("run.jsonl", records), positive="a|b", where="length>0")
    run.tag("0000", add="<i>=1", note="+1 </td>")
    return run


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.cells = set(), set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}
        self.cells += [""] * (tag in ("td", "dd", "h1"))
        if tag == "br":
            self.cells[-1] += "\n"

    def handle_endtag(self, tag):
        self.cells += [""] * (tag in ("td", "dd"))

    def handle_data(self, data):
        if self.cells:
            self.cells[-1] += data


def test_a_workbook_holds_text_and_never_a_formula(run):
    run.export("out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    rows = list(book["examples"].iter_rows(min_row=2))
    assert [(row[0].value, row[1].value) for row in rows] == [
        (f"000{i}", text) for i, text in enumerate(SHOWN)
    ]
    assert "f" not in {cell.data_type for row in rows for cell in row}
    about = dict(book["about"].values)
    assert (about["run"], about["query"], about["threshold"]) == (
        "run.jsonl",
        "length>0",
        "decision pred-column, threshold 0.5",
    )
    assert about["sha256"] == hashlib.sha256(Path("run.jsonl").read_bytes()).hexdigest()


def test_markdown_renders_each_text_whole_in_one_cell(run):
    run.export("out.md")
    page = Parsed(MarkdownIt("gfm-like").render(Path("out.md").read_text("utf-8")))
    assert set(SHOWN) <= {cell.strip() for cell in page.cells}
    assert page.tags <= {"h1", "ul", "li", "table", "thead", "tbody", "tr", "th", "td", "br"}


def test_the_html_report_is_self_contained_and_users_text_stays_text(run):
    run.export("out.html")
    html = Path("out.html").read_text("utf-8")
    page = Parsed(html)
    assert set(SHOWN) <= {cell.strip() for cell in page.cells}
    assert not page.tags & {"script", "img", "link", "i", "a"} and not page.attributes & {
        "src",
        "href",
        "onerror",
    }
    assert all(words in html for words in ("macro F1", "gold ↓", "if fixed", "task:classification", "e-mail"))


def test_the_html_report_aligns_a_generators_words_unless_texts_are_left_out():
    run = pairs(("the kettle hums", "the cattle hums loudly"), ("x", "x"))
    run.export("out.html")
    assert '<span class="sub"><bdi>kettle</bdi><bdi>cattle</bdi>' in Path("out.html").read_text("utf-8")
    run.export("bare.html", text=False)
    assert "ttle" not in Path("bare.html").read_text("utf-8")


def test_parquet_keeps_texts_exact_and_tags_as_lists(run):
    run.export("out.parquet")
    table = parquet.read_table("out.parquet")
    assert (table["text"].to_pylist(), table["tags"][0].as_py()) == (AWKWARD, ["<i>=1"])
    assert "threshold:0.5" in json.loads(table.schema.metadata[b"workbench"])["signature"]


@pytest.mark.parametrize("suffix", [".parquet", ".xlsx", ".md", ".html"])
def test_every_task_exports_even_with_no_rows(suffix):
    tables = [{"gold": [["a"], []], "pred": [[], []]}, {"gold": [i / 7 for i in range(30)], "pred": 1.5}]
    runs = [
        *(workbench.load(pd.DataFrame(each)) for each in tables),
        workbench.load(SAMPLES / "six-items", where="id=none"),
    ]
    assert [each.export(f"out{suffix}", force=True) for each in runs] == [1, 14, 0]


def test_a_text_too_long_for_a_cell_is_refused_and_leaves_no_file(command):
    write("run.csv", "id,text,gold,pred\nlong," + "word " * 7000 + ",x,y\n")
    assert "Example long" in command.refusal("export", "run.csv", "-o", "out.xlsx")
    assert [path.name for path in Path().iterdir()] == ["run.csv"]
