import random
import re
import shutil
import subprocess

import pytest

from tests.files import write
from tests.readers.formats.timed.transcripts import ctm, read, srt, stm

SEGMENTS = """;; LABEL "f" "Female" "Female speakers"
call A ann 1.0 2.0 <o,f> good { morning / day } (um)
call B bo 1.5 3.0 <o,m> hello
call A inter_segment_gap 2.0 3.0
call A ann 3.0 4.0 IGNORE_TIME_SEGMENT_IN_SCORING
call A ann 5.0 6.0 <o,f> bye
talk 1 cy 0.0 1.0 yes
"""
WORDS = """;; out of order
call A 9.0 0.2 late 0.4
call A 0.1 0.2 good 0.9
call A 1.5 0.2 day
call A 1.75 0.5 tie NA
call B 1.6 0.2 hello
call A 3.5 0.2 music
call A 4.2 0.2 bye
talk 1 0.1 0.2 yes
"""


def test_each_word_goes_to_the_first_segment_of_its_channel_that_ends_after_its_middle():
    run = read(SEGMENTS, WORDS)
    assert run["id"] == ["call/1", "call/2", "call/3", "call/5", "talk/1"]
    assert run["reference"] == ["good day (um)", "hello", "", "bye", "yes"]
    assert run["hypothesis"] == ["good day", "hello", "tie", "bye late", "yes"]
    assert (run["channel"], run["subset"][:2]) == (["A", "B", "A", "A", "1"], ["o,f", "o,m"])
    assert run.run.columns["group"].name == "recording" and not run.warnings


def test_speakers_can_be_the_groups_instead():
    run = read(SEGMENTS, WORDS, col="group=speaker")
    assert run["group"][:2] == ["ann", "bo"] and run["recording"][-1] == "talk"


@pytest.mark.skipif(not shutil.which("sclite"), reason="needs sclite, from NIST's SCTK")
def test_each_segment_gets_the_words_that_sclite_gives_it():
    chance, segments, words = random.Random(1), [], []
    for place in (f"call{i} {channel}" for i in range(6) for channel in "AB"):
        end = 1
        for _ in range(20):
            start = end + chance.choice([-0.2, 0, 0, 0.7])
            end = start + chance.choice([0.3, 1.1, 2])
            text = chance.choice(["a b", "b", "", "{ a / b c } a", "IGNORE_TIME_SEGMENT_IN_SCORING"])
            segments.append(f"{place} s{len(segments)} {start:.2f} {end:.2f} <o> {text}\n")
        for start in sorted(chance.sample(range(int(end * 10) + 20), 100)):
            words.append(f"{place} {start / 10:.2f} {chance.choice([0.1, 0.2, 0.6])} w{len(words)}\n")
    run = read("".join(segments), "".join(words))
    asked = ["sclite", "-r", "ref", "stm", "-h", "hyp", "ctm", "-o", "pralign", "stdout"]
    printed = subprocess.run(asked, capture_output=True, text=True, check=True).stdout.lower()
    theirs = {each.split("-")[0]: re.findall(r"\bw\d+", each) for each in printed.split("id: (")[1:]}
    assert dict(zip(run["speaker"], map(str.split, run["hypothesis"]), strict=True)) == theirs


def test_alternatives_are_chosen_over_the_whole_text_when_the_output_has_no_times():
    assert read(stm("a { b c / @ }", "{ b / d } e"), "a b e").wer == 0


def test_ignored_times_drop_the_cues_in_them_and_warn_of_plain_text():
    reference = stm("a b", "ignore_time_segment_in_scoring", "c")
    assert read(reference, srt("a b", "la la", "c")).wer == 0
    assert "counts as insertions" in read(reference, "a b la la c").warnings


def test_a_recording_that_the_output_lacks_is_deleted_and_one_that_it_adds_is_refused(command):
    both = stm("a", name="one") + stm("b", name="two")
    run = read(both, ctm("a", name="ONE"), ("ref.stm", "hyp.ctm"))
    assert run.wer == 0.5 and "two. Their words all count as deletions" in run.warnings
    write("hyp.ctm", ctm("a", name="one") + ctm("b", name="three"))
    assert "hyp.ctm, line 2: 1 recording" in command.refusal("report", "--ref", "ref.stm", "--hyp", "hyp.ctm")


@pytest.mark.parametrize("reference", ["u1 a b\nu2 c d\n", "a b (u1)\n{ c / e } d (u2)\n"])
def test_keyed_lines_pair_with_the_recordings_of_their_names(reference):
    run = read(reference, ctm("c x", name="u2") + ctm("a b", name="u1"))
    assert (run["id"], run["hypothesis"], run.wer) == (["u1", "u2"], ["a b", "c x"], 0.25)


def test_a_table_joins_the_recordings_by_id():
    run = read(
        "id,reference\nu2,c d\nu1,a b\n", ctm("a b", name="u1") + ctm("c x", name="u2"), ("ref.csv", "hyp")
    )
    assert run["hypothesis"] == ["c x", "a b"]


@pytest.mark.parametrize(
    ("reference", "output", "said"),
    [
        (SEGMENTS + "call A ann 7.0\n", WORDS, "ref, line 8: This is not a line of STM"),
        (SEGMENTS, WORDS + "call A 7.0 0.2 two words\n", "hyp, line 10: This is not a line of CTM"),
        (SEGMENTS.replace("day }", "day"), WORDS, "ref, line 2: A brace is never closed"),
        (SEGMENTS, WORDS.replace("call B", "call 2"), "the channel 2, but in ref it has only A, B"),
        (SEGMENTS, "good day\n", "hyp: It names no recording, and ref holds 2"),
        (stm("a", "b"), stm("{ a / b }", "b"), "hyp: It has alternatives"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_its_cause(command, reference, output, said):
    assert said in command.refusal("report", "--ref", write("ref", reference), "--hyp", write("hyp", output))


def test_probabilities_and_prose_are_not_taken_for_times(command):
    write("probs", "0.1 0.1 0.1 0.1 0.6\n0.6 0.1 0.1 0.1 0.1\n")
    assert (
        command.json("report", "--gold", write("gold", "4\n1\n"), "--probs", "probs")["metrics"]["accuracy"]
        == 0.5
    )
    assert read("it rose by 1.5 2 times", "it rose")["reference"] == ["it rose by 1.5 2 times"]
