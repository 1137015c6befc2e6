"""A review file that cannot be read keeps nobody from their run, and is never written."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import workbench
from tests.files import write
from workbench.review import database

RUN = "id,text,gold,pred\na,hum,x,y\nb,buzz,y,y\nc,click,x,x\n"
REVIEW = Path("run.csv.review.sqlite")
STATEMENTS = {
    "newer": "PRAGMA user_version = 99",
    "not a review": "PRAGMA application_id = 7",
    "no such table": "DROP TABLE causes",
    "queue is damaged": "INSERT INTO saved VALUES ('sample', '', '{')",
    "locked": "BEGIN EXCLUSIVE",
}


@pytest.fixture(autouse=True)
def reviewed(monkeypatch):
    monkeypatch.delenv("WORKBENCH_REVIEW_DIR")
    monkeypatch.setattr(database, "SECONDS_OTHERWISE", 0)
    workbench.load(write("run.csv", RUN)).tag("a", add="noise")


@pytest.fixture(params=[*STATEMENTS, "not a database", "malformed"])
def why(request):
    with closing(sqlite3.connect(REVIEW, isolation_level=None)) as connection:
        if request.param in STATEMENTS:
            connection.execute(STATEMENTS[request.param])
        else:
            write(REVIEW, REVIEW.read_bytes()[:5000] if request.param == "malformed" else b"garbage" * 300)
        yield request.param


def test_reading_goes_on_with_a_warning_and_writing_is_refused(command, why):
    before = REVIEW.stat().st_mtime_ns, REVIEW.stat().st_size
    for words in (["report"], ["export", "-o", "out.csv"], ["log", "--split", "test"]):
        warning = command.json(words[0], "run.csv", *words[1:])["warnings"][0]
        assert why in warning and REVIEW.name in warning
    for words in (
        ["tag", "b", "--add", "new"],
        ["tags", "--delete", "noise"],
        ["sample"],
        ["report", "--corrected"],
    ):
        assert why in command.refusal(words[0], "run.csv", *words[1:])
    assert (REVIEW.stat().st_mtime_ns, REVIEW.stat().st_size) == before


@pytest.mark.skipif(os.geteuid() == 0, reason="Root may read any file.")
def test_a_file_without_permission_says_so(command):
    REVIEW.chmod(0)
    assert "Permission denied" in command.json("report", "run.csv")["warnings"][0]
    assert "Permission denied" in command.refusal("tags", write("next.csv", RUN), "--import", REVIEW)


def test_a_compared_runs_review_is_warned_of_too(command):
    write(REVIEW, b"garbage" * 300)
    warnings = command.json("compare", write("next.csv", RUN), "--against", "run.csv")["warnings"]
    assert any(REVIEW.name in each for each in warnings)


@pytest.mark.parametrize(
    ("words", "status"), [([], 0), (["--where", "not is:dropped"], 1), (["--by", "tag"], 1)]
)
def test_a_gate_fails_only_if_it_needs_the_review(command, words, status):
    write(REVIEW, b"garbage" * 300)
    assert command("check", "run.csv", "--require", "accuracy>0.5", *words).status == status


def test_the_review_returns_once_its_lock_is_released():
    with closing(sqlite3.connect(REVIEW, isolation_level=None)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        run = workbench.load("run.csv")
        assert len(run.where("tag=noise")) == 0
    assert run.tag("b", add="noise") == 1
    assert len(run.where("tag=noise")) == 2 and not run.report()["warnings"]
