"""A run that is renamed or moved."""

import os
import shutil
from pathlib import Path

import pytest

import workbench
from tests.files import write

RUN = "id,text,gold,pred\na,hum,x,y\nb,buzz,y,y\nc,click,x,x\n"
NEXT = RUN.replace("a,hum,x,y", "a,hum,x,x")


@pytest.fixture(params=["beside the run", "in one folder"])
def reviewed(request, monkeypatch):
    if request.param == "beside the run":
        monkeypatch.delenv("WORKBENCH_REVIEW_DIR")
    workbench.load(write("old/run.csv", RUN)).tag("a", add="noise")
    Path("new").mkdir()
    return Path("old/run.csv")


def opened(path):
    run = workbench.load(path)
    return [each["id"] for each in run.where("is:tagged").show()], " ".join(run.tags()["warnings"])


def import_as_told(command, path):
    told = opened(path)[1].partition("tags --import ")[2]
    assert not command.json("tags", path, "--import", told)["warnings"]


@pytest.mark.parametrize("name", ["old/renamed.csv", "new/run.csv"])
def test_the_review_follows_and_says_so_once(reviewed, name):
    tagged, said = opened(reviewed.rename(name))
    assert tagged == ["a"] and "was moved from" in said and "old/run.csv" in said
    assert opened(name) == (["a"], "")


def test_it_follows_again_with_what_was_added(reviewed):
    workbench.load(second := reviewed.rename("new/second.csv")).tag("b", add="noise")
    assert opened(second.rename("new/third.csv"))[0] == ["a", "b"]


def test_it_follows_predictions_that_were_made_again(reviewed):
    opened(write(reviewed, NEXT))
    assert opened(reviewed.rename("new/run.csv"))[0] == ["a"]


def test_a_copy_and_another_model_start_afresh(reviewed):
    assert opened(shutil.copy(reviewed, "old/copy.csv")) == ([], "")
    reviewed.unlink()
    assert opened(write("old/next.csv", NEXT)) == ([], "")


def test_if_the_old_name_is_taken_the_user_is_told_where_the_review_is(reviewed, command):
    moved = reviewed.rename("new/first.csv")
    write(reviewed, NEXT)
    assert opened(moved)[0] == []
    import_as_told(command, moved)
    assert opened(moved) == (["a"], "")


def test_a_run_that_moves_back_is_told_of_its_newer_review(reviewed, command):
    for each in Path().rglob("*.sqlite"):
        os.utime(each, (1, 1))
    workbench.load(moved := reviewed.rename("new/run.csv")).tag("b", add="noise")
    import_as_told(command, moved.rename(reviewed))
    assert opened(reviewed) == (["a", "b"], "")


def test_a_moved_run_can_be_imported_from(reviewed, command):
    command.json("tags", write("next.csv", NEXT), "--import", reviewed.rename("new/run.csv"))
    assert opened("next.csv")[0] == ["a"]


def test_looks_at_a_test_split_are_still_counted(reviewed, command):
    command("report", reviewed, "--split", "test")
    assert command.json("log", reviewed.rename("new/run.csv"), "--split", "test")["looks"] == 1


@pytest.mark.parametrize("name", ["old/renamed.csv", "old/kept/run.csv"])
def test_a_review_without_a_noted_fingerprint_is_recognised_by_its_examples(reviewed, command, name):
    shutil.rmtree(next(Path().rglob(".runs")))
    Path("old/kept").mkdir()
    import_as_told(command, reviewed.rename(name))
    assert opened(name) == (["a"], "")
