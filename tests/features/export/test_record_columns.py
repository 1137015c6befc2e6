"""Records that are made a column at a time equal those that are made one by one."""

import numpy as np
import pytest

import workbench
from tests.contract.planted import ANSWERS, record
from tests.files import write, write_jsonl
from workbench.features.causes.search import account_of
from workbench.features.examples import record_columns as module
from workbench.features.examples.records import examples, record_of

TEXTS = [
    "plain words",
    "order 12 came",
    "a bell \x07",
    "one\r\ntwo",
    "",
    "café",
    "call 020 7946 0958",
    "Larkspur",
]


def varied(answers, version):
    rows = [record(answers, i, version) for i in range(48)]
    for i, row in enumerate(rows):
        if i % 3:
            row |= {
                "id": f"e{i}",
                "contact": "none",
                "phone": None,
                "host": "",
                "text": TEXTS[i % len(TEXTS)].ljust(40 * (answers is ANSWERS["spans"]), "."),
            }
        row |= {
            "seconds": i / 7 if i % 5 else None,
            "mobile": 2079460958 if i == 7 else 3,
            "flag": i % 2 == 0,
        }
    return rows[version:]


def assert_alike(run, redactor, with_texts=True):
    selection = run._select()
    rows, account = np.arange(selection.n)[::-1], account_of(selection)
    batches = module.record_columns(selection, rows, redactor, with_texts, account)
    found = [
        dict(zip(batch, row, strict=True)) for batch in batches for row in zip(*batch.values(), strict=True)
    ]
    one_by_one = examples(selection, rows, redactor, account=account)
    assert repr(found) == repr([record_of(selection, each, with_texts) for each in one_by_one])


@pytest.mark.parametrize("task", ANSWERS)
def test_every_task_has_the_same_records_either_way(task, monkeypatch):
    monkeypatch.setattr(module, "_BATCH", 20)
    ours, theirs = (write_jsonl(f"{version}.jsonl", varied(ANSWERS[task], version)) for version in (0, 1))
    run = workbench.load(ours, against=[theirs])
    assert_alike(run, run._workspace.redactor)
    run.tag("e1", add="odd")
    run.tag("e8", note="see me")
    assert_alike(run, run._workspace.redactor.for_data(), with_texts=False)
    assert_alike(run, run._workspace.redactor.revealing())


@pytest.mark.parametrize("rule", ['terms = ["Larkspur"]', 'columns = ["text"]', 'columns = ["seconds"]'])
def test_the_users_rules_hold_in_every_row(rule):
    write_jsonl("run.jsonl", varied(ANSWERS["classification"], 0))
    run = workbench.load(write("run.toml", f'predictions = "run.jsonl"\n[redact]\n{rule}\n'))
    assert_alike(run, run._workspace.redactor)


def test_rows_with_nothing_to_hide_are_not_made_one_by_one(monkeypatch):
    rows = [{"id": i, "text": text, "gold": "a", "pred": "b"} for i, text in enumerate(TEXTS)]
    run, made = workbench.load(write_jsonl("run.jsonl", rows)), []
    monkeypatch.setattr(module, "record_of", lambda _, example, *rest: made.append(example.row) or {})
    run.export("out.csv")
    assert made == [2, 3, 6]
