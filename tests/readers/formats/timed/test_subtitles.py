import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from tests.files import write
from tests.readers.formats.timed.transcripts import ctm, read, srt, stm, txt, vtt
from workbench.core.text.normalizing import Normalizer
from workbench.readers.formats.timed.cues import Cue, Recording
from workbench.readers.formats.timed.cutting import cut

SAID = ("the tram stops at ten", "take a dry hat too")
HEARD = ("the trap stops", "at ten take a", "dry cat too")
WRITERS = [srt, vtt, stm, ctm, txt]


@pytest.mark.parametrize("output", WRITERS)
@pytest.mark.parametrize("reference", WRITERS)
def test_any_two_formats_give_the_wer_of_the_whole_texts(reference, output):
    is_by_line_or_time = (reference, output) in ((txt, txt), (stm, ctm))
    heard = ("the trap stops at ten", "take a dry cat too") if is_by_line_or_time else HEARD
    run = read(reference(*SAID), output(*heard))
    assert run.wer == pytest.approx(0.2)
    assert run.run.formats == {each.__name__.replace("txt", "lines") for each in (reference, output)}


def test_each_cue_of_the_reference_is_an_example_with_its_times(command):
    run = read(srt(*SAID), srt(*HEARD))
    assert run["hypothesis"] == ["the trap stops at ten", "take a dry cat too"]
    assert (run["start"], run["end"], run["duration"]) == ([0, 2], [2, 4], [2, 2])
    assert command.json("report", "--ref", "ref", "--hyp", "hyp", "--where", "start>=2")["error_ids"] == ["2"]


TEXTS = st.lists(
    st.lists(st.sampled_from(["a", "b", "A,", "cc", "-"]), max_size=12).map(" ".join), min_size=1, max_size=6
)


@given(TEXTS, TEXTS, st.sampled_from([(), ("lower", "punct")]))
def test_cutting_keeps_every_word_and_adds_no_edit(references, outputs, steps):
    normalizer = Normalizer(steps)

    def edits(*pair):
        return Levenshtein.distance(*(normalizer.one(each).split() for each in pair))

    parts = cut(references, Recording("hyp", "srt", [Cue(each) for each in outputs]), normalizer)
    assert " ".join(parts).split() == " ".join(outputs).split()
    assert sum(map(edits, references, parts)) == edits(" ".join(references), " ".join(outputs))


@pytest.mark.parametrize("heard", [("go on um", "sit down"), ("go on", "um sit down")])
def test_a_word_inserted_at_a_boundary_stays_in_the_outputs_own_cue(heard):
    assert read(srt("go on", "sit down"), srt(*heard))["hypothesis"] == list(heard)


def test_a_number_that_normalising_joins_is_not_cut_in_two():
    assert read(srt("she is 21", "he is not"), "she is twenty one he is not", normalize="english").wer == 0


def test_text_without_spaces_is_cut_between_characters():
    run = read(srt("今天天气", "很好。我们走"), srt("今天", "天汽很好。", "我们走"))
    assert run["hypothesis"] == ["今天天汽", "很好。我们走"]


def test_nothing_but_the_words_of_a_vtt_file_is_scored():
    reference = """WEBVTT - a title
Kind: captions

STYLE
::cue { color: red }

REGION
id:low

NOTE checked on Monday
by two people

opening
00:01.000 --> 00:02.500 align:start position:10%
<v.loud Ann Lee>fish &amp; <i>chips</i></v>
<v Bo><c.red>one</c><00:00:02.000> <unk> &lt;i&gt;

NOTE 2

01:00:03.000 --> 01:00:04.000
NOTE this&nbsp;down&lrm;
"""
    run = read(reference, "fish")
    assert run["reference"] == ["fish & chips", "one <unk> <i>", "NOTE this down"]
    assert (run["speaker"], run["start"]) == (["Ann Lee", "Bo", None], [1, 1, 3603])


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: "\n\n" + text.replace(",", ".").rstrip(),
    ],
)
def test_an_srt_file_reads_the_same_however_it_was_saved(saved):
    text = srt('{\\an8}<font color="red">café</font>\n<I>at</I>', "42", "", "a --> b")
    assert read(saved(text), "café")["reference"] == ["café at", "42", "", "a --> b"]


def test_rolling_captions_are_read_once():
    run = read(
        vtt(" \nget<00:00:01.000><c> up</c>", "get up\n ", "get up\nand go", "and go\n "), "get up and go"
    )
    assert run["reference"] == ["get up", "and go"] and "rolling" in run.warnings


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (srt("a", "b").replace("02,000 -->", "02,000 ->"), "line 6: These times cannot be read"),
        (srt("a") + "2\n", "line 5: No line of times"),
        (srt("a", "b").replace("04,000", "01,000"), "line 6: This cue ends before it starts"),
        ("only words\n", "line 1: No line of times"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(command, text, said):
    assert f"ref.srt, {said}" in command.refusal(
        "report", "--ref", write("ref.srt", text), "--hyp", write("hyp", "a")
    )


def test_subtitles_alone_are_no_run(command):
    assert "--ref and --hyp" in command.refusal("report", write("film.srt", srt(*SAID)))


def test_a_source_pairs_by_time_and_a_second_reference_by_its_words():
    write("src.srt", srt("uno", "dos"))
    write("other.txt", "the trap stops at ten take a dry cat too")
    run = read(srt(*SAID), srt(*HEARD), src="src.srt")
    assert run["text"] == ["uno", "dos"]
    assert type(run)(ref=["ref", "other.txt"], hyp="hyp").wer == 0


def test_speakers_are_redacted_like_any_other_metadata(command):
    write("ref.vtt", vtt("<v ann@example.org>hello there", "<v Bo Quist>good day"))
    write("hyp.txt", "hello where good say")
    for asked in (("show", "1", "2"), ("slices", "--by", "speaker")):
        hidden, raw = (
            command(*asked, "--ref", "ref.vtt", "--hyp", "hyp.txt", *more).out for more in ([], ["--raw"])
        )
        assert all(name in raw and name not in hidden for name in ("ann@example.org", "Quist"))
