"""A review that is made under a team's key gives no hash away, and opens whole for whoever has the run."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import workbench
from tests.files import write
from workbench.redaction.pseudonyms import UNKEYED, keyed, review_key
from workbench.redaction.team_key import VARIABLE

KEY, OTHER_KEY = "harbour-lantern-quince-41", "another-team-has-this-one"
DESK = "desk@example.org"
ROWS = [f"user{i}@example.com,call +1 415 555 01{i}2 about case {i},other,{DESK}" for i in range(9)]
ROWS.append(f"user9@example.com,nothing private,{DESK},other")


@pytest.fixture(params=[True, False], ids=["with IDs", "without IDs"])
def run_of(request):
    def made(rows):
        lines = ["id,text,gold,pred", *rows]
        return write(
            "run.csv", "".join((each if request.param else each.partition(",")[2]) + "\n" for each in lines)
        )

    return made


@pytest.fixture
def use(monkeypatch):
    return lambda key: monkeypatch.setenv(VARIABLE, key) if key else monkeypatch.delenv(VARIABLE, False)


def review(command):
    for name, *words in [
        ["tag", "--where", "text~0112", "--add", "late", "--note", "twice", "--correct", DESK],
        ["tag", "--where", "text~0122", "--add", "wording", "--words", "about", "--severity", "major"],
        ["tag", "--where", "private", "--add", "late"],
        ["tags", "--rule", f"desk=gold={keyed(review_key(DESK))}"],
        ["sample", "--size", "3"],
    ]:
        command.json(name, "run.csv", *words, "--review", "r.db")


def held(path="r.db"):
    run = workbench.load("run.csv", review=path)
    queries = ["tag=late", "tag=desk", "note=twice", "is:corrected", "penalty=5", "is:sampled"]
    return [len(run.where(each)) for each in queries]


def hashes(path):
    with closing(sqlite3.connect(path)) as connection:
        dump = "\n".join(connection.iterdump())
    return {*re.findall(r"\b[0-9a-f]{20}\b", dump), *(each[0] for each in UNKEYED.finditer(dump))}


WHOLE = [2, 1, 1, 1, 1, 3]


def test_the_file_holds_neither_the_key_nor_a_hash_of_anything_hidden(command, run_of, use):
    run_of(ROWS)
    review(command)
    assert len(hashes(Path("r.db").rename("plain.db"))) > 6
    use(KEY)
    review(command)
    assert not hashes("r.db") and KEY.encode() not in Path("r.db").read_bytes()
    command.json("tags", "run.csv", "--review", "new.db", "--import", "plain.db")
    assert not hashes("new.db") and held("new.db")[:-1] == WHOLE[:-1]


@pytest.mark.parametrize("made_with", [None, KEY])
def test_it_opens_whole_under_any_key_or_none(command, run_of, use, made_with):
    run_of(ROWS)
    use(made_with)
    review(command)
    for key in (KEY, OTHER_KEY, None):
        use(key)
        assert held() == WHOLE
        assert not command.json("tags", "run.csv", "--review", "r.db")["warnings"]


@pytest.mark.parametrize(
    "rows",
    [ROWS[::-1], [*ROWS, "new@example.com,more,other,other"], [ROWS[0].replace(DESK, "other"), *ROWS[1:]]],
    ids=["reordered", "grown", "predicted again"],
)
def test_without_the_key_it_outlasts_the_usual_changes_to_a_run(command, run_of, use, rows):
    run_of(ROWS)
    use(KEY)
    review(command)
    use(None)
    run_of(rows)
    assert held() == WHOLE


def test_teammates_change_each_others_entries_and_add_no_hash(command, run_of, use):
    run_of(ROWS)
    use(KEY)
    review(command)
    for key, note in ((None, "second"), (OTHER_KEY, "third"), (KEY, "fourth")):
        use(key)
        command.json(
            "tag", "run.csv", "--where", "text~0112 or text~0152", "--note", note, "--review", "r.db"
        )
        assert len(workbench.load("run.csv", review="r.db").where(f"note={note}")) == 2
    use(None)
    command.json("tag", "run.csv", "--where", "tag=late", "--remove", "late", "--review", "r.db")
    command.json("tags", "run.csv", "--rename", "desk=help", "--review", "r.db")
    assert held()[:2] == [0, 0] and not hashes("r.db")


def test_an_entry_from_before_the_key_is_not_doubled(command, run_of, use):
    run_of(ROWS)
    review(command)
    use(KEY)
    assert (
        command.json("tag", "run.csv", "--where", "tag=late", "--add", "late", "--review", "r.db")["changed"]
        == 0
    )


def test_what_cannot_be_opened_is_counted_and_kept(command, run_of, use):
    run_of(ROWS)
    use(KEY)
    review(command)
    run_of(ROWS[1:])
    use(OTHER_KEY)
    done = command.json("tag", "run.csv", "--where", "text~0152", "--add", "late", "--review", "r.db")
    assert f"Set that key in ${VARIABLE}" in done["warnings"][0]
    use(KEY)
    command.json("tag", "run.csv", "--where", "text~0162", "--add", "other", "--review", "r.db")
    use(None)
    assert held()[:-1] == [3, *WHOLE[1:-1]]


def test_tags_on_examples_with_nothing_hidden_need_no_lock(use):
    use(KEY)
    workbench.load(write("run.csv", "text,gold,pred\nhum,x,y\nbuzz,y,y\nclick,x,x\n")).tag("1", add="noise")
    use(None)
    assert (
        len(workbench.load(write("run.csv", "text,gold,pred\nhum,x,y\nclick,x,x\n")).where("tag=noise")) == 1
    )


def test_sensitive_ids_outlast_a_corrected_label(use):
    use(KEY)
    content = "\n".join(["id,text,gold,pred", *ROWS, ""])
    workbench.load(write("run.csv", content)).tag("user1@example.com", add="late")
    use(None)
    assert (
        len(workbench.load(write("run.csv", content.replace("1,other", f"1,{DESK}"))).where("is:stale")) == 1
    )
