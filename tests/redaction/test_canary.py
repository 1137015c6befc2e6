"""No refusal, crash or review file holds a planted value. The contract test searches every other output."""

from pathlib import Path

import pytest

from tests.contract.planted import ANSWERS, FRAGMENTS, LABELS, SAID, SIZE, classification, leaks, record
from tests.files import write_jsonl
from workbench.core import selection


@pytest.mark.parametrize("task", ANSWERS)
def test_a_refusal_names_its_cause_and_lets_nothing_out(command, task):
    write_jsonl("run.jsonl", [record(ANSWERS[task], i, 0) for i in range(SIZE)])
    refusals = {
        "no number phone": ["scores", "--of", "phone"],
        "would give away": ["slices", "--by", "phone"],
        "no values to slice by": ["slices", "--by", "text"],
        "no metric nosuch": ["check", "--require", "nosuch>0", "--by", "contact"],
        "a value is missing": ["report", "--where", "vorquel@xanthip.example<"],
        "no example with the ID": ["show", "vorquel9@xanthip.example"],
    }
    for cause, (name, *words) in refusals.items():
        for form in ([], ["--json"]):
            said = command.refusal(name, "run.jsonl", *words, *form)
            assert cause in said and leaks(said) == []


@pytest.mark.parametrize("task", ANSWERS)
def test_without_redaction_the_search_finds_every_planted_value(command, task):
    write_jsonl("run.jsonl", [record(ANSWERS[task], i, 0) for i in range(3)])
    assert len(leaks(command("show", "run.jsonl", "--raw", "--json").out)) == len(FRAGMENTS)


def test_a_crash_and_the_review_file_let_nothing_out(command, monkeypatch):
    write_jsonl("run.jsonl", [record(classification, i, 0) for i in range(3)])
    command("tag", "run.jsonl", "wexlor0@xanthip.example", "--add", "plain", "--correct", LABELS[1])
    command("sample", "run.jsonl")
    assert leaks(next(Path("reviews").glob("*.sqlite")).read_bytes().decode("latin-1")) == []

    def crash(self, name):
        raise ValueError(SAID)

    monkeypatch.setattr(selection.Selection, "metric", crash)
    done = command("report", "run.jsonl")
    assert done.status == 70 and leaks(done.out + done.err) == []
