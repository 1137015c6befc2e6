import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import workbench
from tests.files import selection_of, write

RUN = "id,text,gold,pred\na,kettle hums,x,y\nb,lid sticks,y,x\nc,all good,x,x\n"


def tags(path="run.csv", **options):
    return {each["text"]: each["tags"] for each in workbench.load(path, **options).show() if each["tags"]}


def test_tags_and_notes_are_there_on_reopening():
    workbench.load(write("run.csv", RUN)).tag("a", add=["noise", "vague"], note="it's 'odd'; --")
    (shown,) = workbench.load("run.csv").show("a")
    assert (shown["tags"], shown["note"]) == (["noise", "vague"], "it's 'odd'; --")


def test_opening_a_run_writes_nothing():
    workbench.load(write("run.csv", RUN)).report()
    assert [path.name for path in Path().iterdir()] == ["run.csv"]


def test_the_review_is_beside_the_run_private_and_free_of_text(monkeypatch):
    monkeypatch.delenv("WORKBENCH_REVIEW_DIR")
    workbench.load(write("run.csv", RUN.replace("\na,", "\njo@example.com,"))).tag(
        "jo@example.com", add="noise"
    )
    review = Path("run.csv.review.sqlite")
    assert review.stat().st_mode & 0o777 == 0o600
    assert b"kettle" not in review.read_bytes() and b"jo@" not in review.read_bytes()
    assert tags() == {"kettle hums": ["noise"]}


def test_runs_of_the_same_name_do_not_share_a_review():
    workbench.load(write("one/run.csv", RUN)).tag("a", add="noise")
    assert tags(write("two/run.csv", RUN)) == {}


def test_splits_that_reuse_ids_do_not_share_tags():
    path = write("run.csv", "id,text,split,gold,pred\n1,early,dev,x,y\n1,late,test,x,y\n")
    workbench.load(path).tag("1", add="noise")
    assert (tags(), tags(split="test")) == ({"early": ["noise"]}, {})


def test_without_ids_a_tag_follows_its_text():
    workbench.load(write("run.csv", "text,gold,pred\nfirst,x,y\nsecond,x,y\n")).tag("2", add="noise")
    write("run.csv", "text,gold,pred\nsecond,x,x\nnew,x,y\nfirst,x,y\n")
    assert tags() == {"second": ["noise"]}


def test_a_tag_on_an_example_that_is_gone_is_kept_and_reported():
    workbench.load(write("run.csv", RUN)).tag("a", add="noise")
    assert (
        "not in this run"
        in workbench.load(write("run.csv", RUN.replace("\na,", "\nz,"))).report()["warnings"][0]
    )
    assert tags(write("run.csv", RUN)) == {"kettle hums": ["noise"]}


def test_undo_takes_back_only_what_the_change_did():
    workspace = selection_of(write("run.csv", RUN)).workspace
    annotations, rows = workspace.annotations, workspace.identity.rows
    annotations.annotate(rows(["a"]), add=["noise"], note="first")
    annotations.annotate(rows(["a", "b"]), add=["noise"], note="second")
    assert annotations.undo() == [0, 1]
    assert (tags(), workbench.load("run.csv").show("a")[0]["note"]) == ({"kettle hums": ["noise"]}, "first")
    annotations.redo()
    assert len(tags()) == 2


def test_two_processes_keep_each_others_tags():
    one, other = (workbench.load(write("run.csv", RUN)) for _ in range(2))
    one.tag("a", add="noise")
    other.tag("a", "b", add="vague")
    assert tags() == {"kettle hums": ["noise", "vague"], "lid sticks": ["vague"]}


def test_a_review_in_format_1_opens_whole():
    """This file's statements and keys are what users have stored. They must open in every later release."""
    with closing(sqlite3.connect("r.db")) as connection:
        connection.executescript((Path(__file__).parent / "format_1.sql").read_text())
    with_ids = workbench.load(write("run.csv", RUN), review="r.db")
    assert [(each["tags"], each["note"]) for each in with_ids.show("a")] == [(["noise"], "hum")]
    assert tags(write("bare.csv", "text,gold,pred\nfirst,x,y\n"), review="r.db") == {"first": ["vague"]}
    assert with_ids.tag("b", add="new") == 1


def test_a_review_in_format_2_opens_whole_and_takes_a_cause(command):
    with closing(sqlite3.connect("r.db")) as connection:
        connection.executescript((Path(__file__).parent / "format_2.sql").read_text())
    named, stored = (write("run.csv", RUN), "--review", "r.db"), Path("r.db").read_bytes()

    def marks():
        shown = workbench.load("run.csv", review="r.db").show("a", "b")
        return [(each["tags"], each["note"], each["corrected_gold"]) for each in shown]

    assert marks() == [(["noise"], "hum", ""), ([], "", "x")]
    assert Path("r.db").read_bytes() == stored
    command.json("tag", *named, "a", "--cause", "thin-class")
    assert marks() == [(["noise"], "hum", ""), ([], "", "x")]
    opened = workbench.load("run.csv", review="r.db")
    assert [each["id"] for each in opened.where("cause=thin-class").show()] == ["a"]
    assert [each["id"] for each in opened.where("slice=lids").show()] == ["b"]


def test_a_tag_whose_example_changed_is_flagged_until_it_is_tagged_again():
    workbench.load(write("run.csv", RUN)).tag("a", "b", add="noise")
    run = workbench.load(write("run.csv", RUN.replace("kettle hums", "something else")))
    assert [each["id"] for each in run.where("is:stale").show()] == ["a"]
    assert "changed since" in run.report()["warnings"][0] and run.errors().stale.tolist() == [True, False]
    run.tag(["a"], add="noise")
    assert len(run.where("is:stale")) == 0


def test_without_ids_or_text_a_tag_follows_the_whole_row():
    workbench.load(write("run.csv", "gold,pred,lang\nx,y,en\nx,y,de\n")).tag("2", add="noise")
    run = workbench.load(write("run.csv", "gold,pred,lang\nx,y,de\nx,y,en\n"))
    assert run.where("is:tagged").errors().lang.tolist() == ["de"]


def test_no_ids_never_means_every_example():
    run = workbench.load(write("run.csv", RUN))
    assert run.tag([], add="noise") == 0
    with pytest.raises(workbench.WorkbenchError, match="No example"):
        run.tag(add="noise")


def test_in_files_of_lines_a_tag_stays_on_its_line_when_the_predictions_change():
    sides = {"gold": write("gold.txt", "a\na\na\nb\n"), "text": write("texts.txt", "one\ntwo\nthree\nfour\n")}
    workbench.load(pred=write("pred.txt", "a\nb\nb\nb\n"), **sides).tag("2", add="noise")
    run = workbench.load(pred=write("pred.txt", "b\nb\nb\nb\n"), **sides)
    assert [each["text"] for each in run.where("tag=noise not is:stale").show()] == ["two"]
    assert len(workbench.load(pred="pred.txt", gold="gold.txt").where("tag=noise not is:stale")) == 1
    write("texts.txt", "two\none\nthree\nfour\n")
    assert len(workbench.load(pred="pred.txt", **sides).where("is:stale")) == 1


def test_a_tag_that_may_have_gone_to_a_twin_is_flagged():
    head, ann, bob, other = "text,gold,pred,who\n", "yes,x,y,ann\n", "yes,x,y,bob\n", "no,x,y,cy\n"
    workbench.load(write("run.csv", head + ann + bob + other)).tag("1", "3", add="noise")
    assert len(workbench.load(write("run.csv", head + ann + bob + other + ann)).where("is:stale")) == 0
    run = workbench.load(write("run.csv", head + other + bob + ann))
    assert [each["text"] for each in run.where("is:stale").show()] == ["yes"]


def test_tags_made_before_the_file_had_splits_are_reported_and_can_be_brought_over(command):
    workbench.load(write("run.csv", "id,gold,pred\na,x,y\n"), review="r.db").tag("a", add="noise")
    write("run.csv", "id,gold,pred,split\na,x,y,val\n")
    assert "tags --import r.db" in command("tags", "run.csv", "--review", "r.db").err
    found = command.json("tags", "run.csv", "--review", "r.db", "--import", "r.db")
    assert found["tags"]["noise"]["count"] == 1 and not found["warnings"]


def test_val_and_dev_in_one_file_do_not_share_tags():
    workbench.load(write("run.csv", "id,gold,pred,split\na,x,y,val\na,y,x,dev\n"), split="val").tag(
        "a", add="noise"
    )
    assert [len(workbench.load("run.csv", split=each).where("is:tagged")) for each in ("val", "dev")] == [
        1,
        0,
    ]


def test_an_id_that_only_the_settings_hide_is_not_stored_and_keeps_its_tags_without_them(command):
    write("run.csv", "id,text,gold,pred\nward-nine,hum,x,y\n")
    hiding = write("hiding.toml", 'predictions = "run.csv"\n[redact]\ncolumns = ["id"]\n')
    workbench.load(hiding, review="r.db").tag("ward-nine", add=["noise", "vague"], note="mine")
    command("sample", hiding, "--review", "r.db")
    assert b"ward-nine" not in Path("r.db").read_bytes()
    workbench.load("run.csv", review="theirs.db").tag("ward-nine", note="theirs")
    command("tags", "run.csv", "--review", "r.db", "--import", "theirs.db", "--author", "second")
    run = workbench.load("run.csv", review="r.db")
    run.tag("ward-nine", remove="vague")
    assert [(each["tags"], each["note"]) for each in run.show()] == [(["noise"], "mine\nsecond: theirs")]


def test_a_tag_is_removed_under_both_keys_that_an_example_has():
    write("run.csv", "id,text,gold,pred\na,hum,x,y\n")
    hiding = write("hiding.toml", 'predictions = "run.csv"\n[redact]\ncolumns = ["id"]\n')
    for run in [workbench.load(each, review="r.db") for each in ("run.csv", hiding)]:
        run.tag("a", add="noise")
    workbench.load("run.csv", review="r.db").tag("a", remove="noise")
    assert tags("run.csv", review="r.db") == {}


def test_the_hash_in_the_files_name_is_not_taken_for_a_phone_number(command):
    name = "amy@example.com/run.csv-045389480862.review.sqlite"
    Path(name).parent.mkdir()
    shown = command.json("tag", write("run.csv", RUN), "a", "--add", "x", "--review", name)["review"]
    assert shown.endswith("/run.csv-045389480862.review.sqlite") and "amy" not in shown


@pytest.mark.parametrize("stored", ["format_1.sql", "format_2.sql", "format 3 without its table of parts"])
def test_an_earlier_format_takes_a_tagged_part_and_loses_nothing(stored):
    run = write("run.csv", RUN)
    if not stored.endswith(".sql"):
        workbench.load(run, review="r.db").tag("a", add="noise", note="hum")
    with closing(sqlite3.connect("r.db")) as connection:
        connection.executescript(
            (Path(__file__).parent / stored).read_text() if stored.endswith(".sql") else "DROP TABLE parts"
        )
        before = {line for line in connection.iterdump() if line.startswith("INSERT")}
    workbench.load(run, review="r.db").tag("a", add="noise", span=(0, 2), severity="major")
    with closing(sqlite3.connect("r.db")) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (3,)
        # The fingerprint, which comes last, is renewed by a tag.
        assert {line.rpartition(",")[0] for line in before} < {
            line.rpartition(",")[0] for line in connection.iterdump()
        }
    (shown,) = workbench.load(run, review="r.db").show("a")
    assert (shown["tags"], shown["note"], shown["tagged_parts"][0]["end"]) == (["noise"], "hum", 2)
