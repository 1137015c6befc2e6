"""A tagger's run on screen, and picking words to tag in any text task."""

import workbench
from tests.files import SAMPLES, write, write_jsonl
from tests.tasks.spans.runs import SENTENCES, records
from tests.tui.driving import opened


def tagged(run, name):
    return [
        (each["tag"], each["severity"], each["text"])
        for each in workbench.load(run).show(name)[0].get("tagged_parts", ())
    ]


async def test_a_cell_opens_its_sentences_at_their_error():
    long = " ".join(["Ines/B-PER/O", *["and so on"] * 60, "Corby/B-LOC/B-ORG"])
    async with opened(write_jsonl("run.jsonl", records([long, "Corby/B-LOC/B-ORG"]))) as screen:
        assert "(none)" in screen.line("gold ↓ pred →")
        await screen.press("enter")
        assert 'mistyped="LOC:ORG"' in screen.text and "LOC→ORG “Corby”;" in screen.text
        assert "LOC──" in screen.text and "error 2 of 2" in screen.text


async def test_the_threshold_drops_spans_as_it_moves():
    scored = [each | {"scores": [0.6 if t == "Soon" else 0.9 for t in each["tokens"]]} for each in records()]
    async with opened(write_jsonl("run.jsonl", scored)) as screen:
        await screen.press("]")
        assert "threshold 0.61" in screen.text and "0.462 +.033" in screen.text
        await screen.press("H")
        assert "3 right, 4 wrong" in screen.text and "best 0.462" in screen.text
        await screen.press("x")
        assert screen.listed == ["3"]


async def test_compare_says_why_and_draws_both_taggers():
    write_jsonl("b.jsonl", records([each.replace("Soon/O/B-LOC", "Soon") for each in SENTENCES]))
    async with opened(write_jsonl("a.jsonl", records()), against="b.jsonl") as screen:
        await screen.press("m")
        assert "The largest part is spurious: 1 in a, 0 in b." in screen.text
        await screen.press("enter")
        assert "errors: 2 in a, 1 in b" in screen.text
        assert "✗LOC" in screen.line(" a   ") and "✗LOC" not in screen.line(" b   ")


async def test_slices_go_by_length_and_by_seen():
    async with opened(SAMPLES / "entities") as screen:
        await screen.press("L")
        await screen.answer("f", "seen")
        assert "never seen" in screen.text
        await screen.press(";")
        assert "2 tokens" in screen.text


async def test_an_edit_is_picked_tagged_and_taken_back():
    run = write_jsonl(
        "run.jsonl", [{"reference": "the red boat left at dawn", "hypothesis": "the bed boat left dawn"}]
    )
    async with opened(run) as screen:
        await screen.press("_", ".")
        await screen.answer("t", "omission")
        assert "severity: 1 minor, 2 major, 3 critical" in screen.text
        await screen.press("2")
        assert "omission (major) “at” in the reference" in screen.text
        await screen.press("_", "g", "right", "space", "right", "1", "enter")
        assert tagged(run, "1") == [("omission", "minor", "bed boat"), ("omission", "major", "at")]
        await screen.press("T", "m")
        assert "6.00" in screen.line("(all)")
        await screen.press("u")
        assert tagged(run, "1") == [("omission", "major", "at")]


async def test_words_are_picked_from_a_plain_text_and_escape_tags_nothing():
    run = write("run.csv", "id,text,gold,pred\na,mail ines@example.com not bad,up,down\nb,fine,up,up\n")
    async with opened(run) as screen:
        await screen.press("E", "_", "escape")
        assert "✗ wrong" in screen.text and tagged(run, "a") == []
        await screen.press("_", "right", "space", "right")
        assert "pick" not in screen.lines[-1] and "ines" not in screen.text
        await screen.answer("t", "negation")
        await screen.press("3")
        assert tagged(run, "a") == [("negation", "critical", "[EMAIL_1] not")] and "✗ wrong" in screen.text
