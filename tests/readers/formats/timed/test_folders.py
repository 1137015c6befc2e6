from pathlib import Path

import pytest

from tests.files import write
from tests.readers.formats.timed.transcripts import Read, ctm, folder, srt, stm, vtt

BOTH = ("--ref", "ref", "--hyp", "hyp")


@pytest.fixture(autouse=True)
def calls(private_folder):
    folder("ref", {"call2.txt": "ring me\r\nback", "call10.txt": "thank you\n"})
    folder("hyp", {"call2.txt": "ring me back\n", "call10.txt": "thank\nhugh\n"})


def test_each_file_is_an_example_and_other_files_are_skipped():
    folder("ref", {"call2.wav": b"RIFF\0\xff", ".call3.txt": "x", "README.txt": "x", ".old/call4.txt": "x"})
    run = Read(ref="ref", hyp="hyp")
    assert (run["id"], run["reference"]) == (["call2", "call10"], ["ring me back", "thank you"])
    assert (run.wer, run.warnings, run.run.formats) == (0.2, "", {"folder"})


def test_subfolders_are_part_of_the_name_unless_they_hold_the_other_side():
    write("ref/may/call2.txt", "no")
    folder("ref/out", {"may/call2.wav.txt": "no", "call2.txt": "ring me back", "call10.txt": "thank you"})
    run = Read(ref="ref", hyp="ref/out")
    assert (run["id"], run.wer) == (["call2", "call10", "may/call2"], 0)


def test_a_missing_output_is_deletions_and_a_missing_reference_is_refused(command):
    Path("hyp/call2.txt").rename("hyp/call3.txt")
    assert "not in ref: call3. Each needs a reference" in command.refusal("report", *BOTH)
    Path("hyp/call3.txt").unlink()
    run = Read(ref="ref", hyp="hyp")
    assert run.wer == 0.8 and "call2. Their words all count as deletions" in run.warnings


@pytest.mark.parametrize("name", ["call3.txt", "call3.srt", "call3.ctm"])
def test_an_empty_file_is_silence(name):
    folder("ref", {name: "", "call4.txt": "a"})
    folder("hyp", {"call3.txt": "um", name.replace("3", "4"): ""})
    assert Read(ref="ref", hyp="hyp").wer == 0.5


def test_files_of_one_name_must_have_the_same_words(command):
    write("hyp/call2.srt", srt("ring", "me back"))
    assert Read(ref="ref", hyp="hyp").wer == 0.2
    write("hyp/call2.vtt", vtt("ring"))
    assert "their words differ: hyp/call2.srt, hyp/call2.txt" in command.refusal("report", *BOTH)


def test_timed_references_give_an_example_a_cue_grouped_by_file():
    folder("timed", {"call2.stm": stm("ring", "me back", name="x"), "call10.srt": srt("thank", "you")})
    Path("hyp/call2.txt").unlink()
    write("hyp/call2.ctm", ctm("ring me", "back", name="audio"))
    run = Read(ref="timed", hyp="hyp")
    assert run["id"] == ["call2/1", "call2/2", "call10/1", "call10/2"]
    assert run["hypothesis"] == ["ring me", "back", "thank", "hugh"]
    assert (run["group"], run.run.formats) == (["call2", "call2", "call10", "call10"], {"stm", "ctm"})


def test_a_folder_pairs_with_one_file_that_names_the_recordings():
    write("all.ctm", ctm("thank you", name="call10") + ctm("ring me", name="call2"))
    write("refs.csv", "id,reference\ncall10,thank you\ncall2,ring me back\n")
    assert Read(ref="ref", hyp="all.ctm").wer == Read(ref="refs.csv", hyp="hyp").wer == 0.2


def test_sources_further_references_and_other_runs_may_be_folders(command):
    run = Read(
        ref=["ref", folder("more", {"call10.txt": "thank hugh"})],
        hyp="hyp",
        src=folder("src", {"call10.txt": "merci"}),
    )
    assert (run.wer, run["text"]) == (0, ["", "merci"])
    folder("new", {"call2.txt": "ring me back", "call10.srt": srt("thank you")})
    assert command.json("report", *BOTH, "--against", "new", "--where", "is:fixed")["error_ids"] == ["call10"]


def test_a_change_to_any_transcript_is_noticed_and_tags_stay(command):
    assert command("tag", *BOTH, "--where", "id=call10", "--add", "name").status == 0
    for change in (lambda: write("ref/call1.txt", "a"), lambda: write("hyp/call2.txt", "ring")):
        workspace = Read(ref="ref", hyp="hyp", follow=True).selection.workspace
        assert workspace.stamp_now() == workspace.run.stamp
        change()
        assert workspace.stamp_now() != workspace.run.stamp
    assert command.json("report", *BOTH, "--where", "tag=name")["error_ids"] == ["call10"]


def test_a_folder_without_transcripts_says_which_files_count(command):
    assert ".txt" in command.refusal("report", "--ref", "ref", "--hyp", folder("audio", {"call2.wav": "x"}))
