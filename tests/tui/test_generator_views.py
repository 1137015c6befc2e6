from tests.files import write_jsonl
from tests.tui.driving import opened

PAIRS = [
    ("We stay for ever", "we stay forever"),
    ("for ever and a day", "forever and a day"),
    ("one two", "one two"),
]


def run():
    return write_jsonl("run.jsonl", [{"ref": r, "hyp": h, "rating": i} for i, (r, h) in enumerate(PAIRS)])


async def test_a_confusion_opens_its_examples_with_the_place_marked():
    async with opened(run()) as screen:
        await screen.press("D")
        assert "forever" in screen.line("for ever")
        await screen.press("enter")
        assert screen.listed == ["1", "2"] and screen.main.view.examples.detail.cursor == range(2, 4)


async def test_normalisation_switches_live_and_says_what_it_explains():
    async with opened(run()) as screen:
        assert "0.455" in screen.header
        await screen.press("z", "l")
        assert "0.364 −.091" in screen.header and "case 20%" in screen.text and "spacing 80%" in screen.text


async def test_the_threshold_keys_move_the_cut_off_for_an_error():
    async with opened(run()) as screen:
        await screen.press("H", *"}}}}")
        assert "1 error" in screen.lines[0] and "wer>0.4" in screen.text
        await screen.answer("=", "rating>=0")
        assert "3 errors" in screen.lines[0]
        await screen.press("0")
        assert "2 errors" in screen.lines[0]


async def test_agreement_has_a_scatter_and_opens_the_disagreements():
    async with opened(run()) as screen:
        await screen.press("H", "m")
        assert "-1.000" in screen.line("┃ rating") and "disagree most" in screen.text
        await screen.press("enter")
        assert screen.main.session.wanted.sort == "-wer.vs.rating"
