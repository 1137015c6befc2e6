from tests.files import write_jsonl
from tests.tui.driving import opened


def call():
    """2,000 words, where `the` is heard as `a` three times and one other word is lost."""
    reference = [
        word for i in range(1000) for word in ("the", "w" + "".join(chr(97 + int(d)) for d in str(i)))
    ]
    output = ["a" if i in (500, 1000, 1800) else word for i, word in enumerate(reference) if i != 751]
    return write_jsonl("call.jsonl", [{"reference": " ".join(reference), "hypothesis": " ".join(output)}])


async def test_every_place_of_an_edit_is_reached_and_says_where_it_is():
    async with opened(call()) as screen:
        await screen.press("D", "enter")
        assert "place 1 of 3 · error 1 of 4 · word 501 of 2,000" in screen.text
        await screen.press(".")
        assert "place 2 of 3 · error 3 of 4 · word 1,001 of 2,000" in screen.text
        await screen.press(",", ",")
        assert "place 3 of 3" in screen.text
        await screen.press("tab", "left", "left")
        assert "error 2 of 4 · word 752 of 2,000" in screen.text
        await screen.press("g")
        assert "word 1 of 2,000" in screen.text


async def test_a_missed_word_is_found_only_where_it_is_missed_even_in_a_call_that_was_open():
    async with opened(call()) as screen:
        await screen.press("D", "down", "enter")
        assert "word 752 of 2,000" in screen.text
        await screen.press("escape", "m", "m", "enter")
        assert "place 1 of 3 · error 1 of 4" in screen.text
