from pathlib import Path

import pytest

import workbench
from tests.files import write
from tests.tui.driving import opened

FALSE_ALARMS = [
    "the sync stopped at 1712345678907 ms",
    "recall fell to 0.4242424242424242",
    "ns::Widget broke at 08:15:59",
]
MISSES = [
    "charge 2221 0000 0000 0009 again",
    "ping 2001:db8:7c::9f1:44e is slow",
    "ask renée.quinby@example.net",
]
FRAGMENTS = ["2221", "0009", "2001:db8", "9f1", "44e", "renée", "quinby"]


def run_of(texts):
    return write("run.csv", "text,gold,pred\n" + "".join(f"{text},a,b\n" for text in texts))


async def test_timestamps_decimals_and_double_colons_are_shown_as_they_are():
    async with opened(run_of(FALSE_ALARMS), (160, 40)) as screen:
        assert [text for text in FALSE_ALARMS if text not in screen.text] == []


async def test_no_fragment_of_a_card_ipv6_address_or_accented_email_is_on_screen():
    async with opened(run_of(MISSES), (160, 40)) as screen:
        assert all(
            each in screen.text for each in ("charge [CARD_1] again", "ping [IP_1] is", "ask [EMAIL_1]")
        )
        assert [each for each in FRAGMENTS if each in screen.text] == []


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl"])
def test_exports_hide_the_same_values_and_no_others(suffix):
    workbench.load(run_of(MISSES + FALSE_ALARMS)).export(path := Path("out" + suffix))
    content = path.read_text("utf-8")
    assert [each for each in FRAGMENTS if each in content] == []
    assert all(text in content for text in FALSE_ALARMS)


@pytest.mark.parametrize("typed", ["ward=", "(WARD=", "gold=a ward!="])
async def test_completion_offers_no_value_of_a_masked_column(typed):
    write("config/workbench/config.toml", '[redact]\ncolumns = ["ward"]')
    async with opened(write("run.csv", "text,gold,pred,ward\nhello,a,b,Larkspur\n")) as screen:
        await screen.press("/", *typed)
        assert "Larkspur" not in screen.text


async def test_a_very_long_text_is_redacted_in_the_list_and_whole_in_the_detail():
    filler = "and so on " * 2000
    rows = "".join(f"mail ann{i}@example.org {filler}midway {filler}the end,x,y\n" for i in range(3))
    async with opened(write("run.csv", "text,gold,pred\n" + rows)) as screen:
        await screen.press("E", "j")
        assert screen.text.count("mail [EMAIL_1] and so on") >= 3 and "example.org" not in screen.text
        assert "midway" in screen.main.view.examples.detail.example.texts["text"]
