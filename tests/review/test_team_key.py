"""A review that is made under a team's key opens whole for whoever has the run."""

from pathlib import Path

import pytest

import workbench
from tests.files import write
from workbench.redaction.pseudonyms import keyed, review_key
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


WHOLE = [2, 1, 1, 1, 1, 3]


@pytest.mark.parametrize("made_with", [None, KEY])
def test_it_opens_whole_under_any_key_or_none(command, run_of, use, made_with):
    run_of(ROWS)
    use(made_with)
    review(command)
    assert KEY.encode() not in Path("r.db").read_bytes()
    for key in (KEY, OTHER_KEY, None):
        use(key)
        assert held() == WHOLE
        assert not command.json("tags", "run.csv", "--review", "r.db")["warnings"]


def test_teammates_change_each_others_entries(command, run_of, use):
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
    assert held()[:2] == [0, 0]


def test_an_entry_from_before_the_key_is_not_doubled(command, run_of, use):
    run_of(ROWS)
    review(command)
    use(KEY)
    assert (
        command.json("tag", "run.csv", "--where", "tag=late", "--add", "late", "--review", "r.db")["changed"]
        == 0
    )
