import workbench
from tests.files import write
from tests.readers.formats.timed.transcripts import ctm, read, srt, stm, txt


def test_a_value_that_runs_from_one_cue_into_the_next_is_hidden_in_both(command):
    cues = "so my name is", "Tovel Quist and call me on 415", "555 0182 or at 42", "Brambleton Road today"
    heard = " ".join(cues).replace("Tovel", "Tovul").replace("0182", "0183").replace("Bramble", "Brambel")
    files = "--ref", write("ref.srt", srt(*cues)), "--hyp", write("hyp.txt", heard)
    said = "".join(command(name, *files).out for name in ("show", "confusions", "causes"))
    assert "today" in said and not any(each in said for each in ("Tov", "Quist", "415", "018", "Bramb"))


def test_a_speaker_is_hidden_though_stm_writes_it_with_underscores():
    reference = stm("good day", "and to you").replace("ann", "Tovel_Quist", 1).replace("ann", "SPEAKER_01")
    run = workbench.load(ref=write("ref.stm", reference), hyp=write("hyp.ctm", ctm("good day", "and to you")))
    assert [each["speaker"] for each in run.show(sort="id")] == ["[NAME_1]", "SPEAKER_01"]


def test_ctm_characters_are_joined_where_the_reference_has_no_spaces():
    cues = "今日は東京へ行きます", "明日は12時に雨が降ります"
    assert read(srt(*cues), ctm(*map(" ".join, cues)))["hypothesis"] == list(cues)


def test_a_line_that_starts_with_the_recordings_name_is_no_key():
    lines = "hello there", "call me later", "good night"
    assert read(stm(*lines), txt(*lines)).wer == 0


def test_the_times_that_whisper_prints_are_no_words():
    printed = (
        "Detected language: English\n[00:00.000 --> 00:02.000]  good day\n[00:02.000 --> 00:04.000]  to you\n"
    )
    run = read("good day to you\n", printed)
    assert run.wer == 0 and "1 line of hyp has no times" in run.warnings


def test_overlapping_segments_get_a_warning():
    reference = "call A ann 0.0 6.0 ship it on friday\ncall A bob 2.0 3.0 yes\n"
    assert "starts before the last one ends" in read(reference, ctm("ship it", "yes on friday")).warnings
