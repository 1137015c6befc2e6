import csv
import json
from pathlib import Path

import pytest

import workbench
from tests.files import pairs, write, write_jsonl
from workbench.features.export import jsonl

RECORDS = [
    {
        "id": "0012",
        "text": '=SUM(A1) "so", mail jo@example.com',
        "gold": "-1",
        "score": 0.8,
        "note": "theirs",
    },
    {"id": "b", "text": "two\nlines \x1b[2J", "gold": "yes", "score": 0.3, "note": ""},
    {"id": "c", "text": "fine", "gold": "yes", "score": 0.6, "note": ""},
]


@pytest.fixture
def run():
    run = workbench.load(write_jsonl("run.jsonl", RECORDS))
    run.tag("0012", add=["one", "two"], note="@ mine")
    return run


def rows_of(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file)) if path.endswith(".csv") else [json.loads(line) for line in file]


def test_jsonl_holds_the_errors_with_tags_notes_and_exact_text(run):
    assert run.export("out.jsonl") == 2
    first, second = rows_of("out.jsonl")
    assert first | {"confidence": 0, "gold_prob": 0} == {
        **first,
        **{"id": "0012", "text": '=SUM(A1) "so", mail [EMAIL_1]', "gold": "-1", "pred": "yes", "score": 0.8},
        **{"meta.note": "theirs", "tags": ["one", "two"], "note": "@ mine", "confidence": 0, "gold_prob": 0},
    }
    assert second["text"] == RECORDS[1]["text"]


def test_csv_holds_no_formula_and_no_escape_code(run):
    run.export("out.csv")
    first, second = rows_of("out.csv")
    assert (first["text"][:5], first["note"], first["gold"], first["tags"]) == (
        "'=SUM",
        "'@ mine",
        "-1",
        "one; two",
    )
    assert second["text"] == "two\nlines ␛[2J"


def test_the_filter_and_threshold_choose_the_rows(run):
    workbench.load("run.jsonl", threshold=0.7).where("gold=yes").export("out.csv")
    assert [row["id"] for row in rows_of("out.csv")] == ["b", "c"]


def test_all_rows_without_texts(run):
    run.export("out.jsonl", all=True, text=False)
    assert [("text" in row) for row in rows_of("out.jsonl")] == [False] * 3


def test_with_no_errors_a_csv_still_has_its_header():
    assert pairs(("same", "same")).export("out.csv") == 0
    assert Path("out.csv").read_text().startswith("id,reference,hypothesis,")


def test_an_input_is_never_replaced_and_another_file_only_by_force(run):
    with pytest.raises(workbench.WorkbenchError, match="own files"):
        run.export("run.jsonl", force=True)
    with pytest.raises(workbench.WorkbenchError, match="--force"):
        run.export(write("out.csv", "mine"))
    assert run.export("out.csv", force=True) == 2


def test_a_failed_export_leaves_the_old_file_and_no_draft(run, monkeypatch):
    def full_disk(record):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(jsonl, "as_json", full_disk)
    with pytest.raises(workbench.WorkbenchError, match="No space"):
        run.export(write("out/old.jsonl", "mine"), force=True)
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {"old.jsonl": "mine"}
