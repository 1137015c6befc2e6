import pytest

from tests.files import SAMPLES
from tests.tui.driving import opened
from workbench.tui.action_table import GROUPS
from workbench.tui.actions import ACTIONS


def first_words(screen):
    return [line.split()[1] for line in screen.lines[3:7]]


async def test_help_fits_one_screen_and_has_only_the_keys_of_this_run_and_view():
    async with opened(SAMPLES / "speech") as screen:
        await screen.press("?")
        assert first_words(screen) == ["enter", "/", "t", "e"] and "more line" not in screen.text
        assert "Ignore case" in screen.text and "Go to its next error" in screen.text
        assert not any(word in screen.text for word in ("threshold", "matrix", "class", "memo"))
        await screen.press("escape", "C", "?")
        assert "memo" in screen.text and "In Causes" in screen.text


async def test_a_key_that_the_help_offers_acts_on_the_view_behind_it():
    async with opened(SAMPLES / "three-class") as screen:
        await screen.press("?")
        assert "threshold" not in screen.text  # This run has no scores.
        await screen.press("%")
        assert "share of the row" in screen.text


async def test_the_full_list_is_one_more_key_and_a_third_goes_back():
    async with opened(SAMPLES / "tickets", (120, 150)) as screen:
        await screen.press("?", "?")
        groups = [
            actions for title, actions in GROUPS.items() if title not in ("Words", "Transcripts", "Compare")
        ]
        missing = [each.name for actions in groups for each in actions if each.help not in screen.text]
        assert missing == ["words", "compare"] and ACTIONS["fold"].help not in screen.text
        await screen.press("?")
        assert screen.main.view.ACTION == "matrix"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tickets", "translation", "answers", "json", "agent", "entities"])
async def test_in_every_view_the_help_is_whole_on_a_small_screen(name):
    async with opened(SAMPLES / name) as screen:
        for view in screen.main.views:
            await screen.press(ACTIONS[view.ACTION].first_key, "?")
            body = "\n".join(screen.lines[2:])
            assert "…" not in body and "more line" not in body and "Quit" in body, body
            await screen.press("escape")
