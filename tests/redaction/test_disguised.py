"""Values with invisible characters, look-alikes or escapes in them are hidden like any others."""

import random
import re
from pathlib import Path
from urllib.parse import quote

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.contract.planted import contents
from tests.files import write_jsonl
from tests.redaction import generated
from tests.tui.driving import opened
from workbench.core.identity import shown_ids
from workbench.features.export import WRITERS
from workbench.redaction import Redactor, patterns
from workbench.redaction.normalised import MAY_BE_DISGUISED, normalised
from workbench.redaction.policy import Policy
from workbench.redaction.pseudonyms import masked, review_key
from workbench.redaction.redactor import PLACEHOLDER
from workbench.redaction.rules import Pattern, Rules

INVISIBLE = "\u200b\u200c\u200d\u200e\u2060\u00ad\ufeff\u034f\ufe0f\u202c\U000e0041"
FRAGMENTS = ("tovrik", "belmash", "5105", "7946", "0958", "7700", "900461")
TEXTS = [
    "reply to tov\u00adrik@bel\u200bmash.example by noon",
    "it was paid with 5105 10\u206051 0510 5100",
    "try +44 20\u200d 7946\u2009０９５８ instead",
    "GET /send?who=tovrik%40belmash.example failed",
    "the log has dest=%2B44%207700%20900461 again",
]


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        *(("EMAIL", f"jo{each}e@exam{each}ple.org") for each in INVISIBLE),
        ("EMAIL", "ｊｏ＠ｅｘａｍｐｌｅ．ｏｒｇ"),
        ("EMAIL", "jo&#64;example.org"),
        ("EMAIL", "ren%C3%A9%40example%2Eorg"),
        ("PHONE", "（２１２）５５５－０１４８"),
        ("PHONE", "212\u2012555\u22120148"),
        ("PHONE", "+44\u200920\u20077946\u30000321"),
        ("PHONE", "%28212%29%20555-0148"),
        ("PHONE", "%2B44+20+7946+0321"),
        ("PHONE", "%252B44%252020%25207946%25200321"),
        ("PHONE", r"212\u200b-555-0148"),
        ("NATIONAL_ID", "٢١٩-٠٩-٩٩٩٩"),
        ("CARD", "4242%E2%80%8B4242%204242%204242"),
    ],
)
def test_the_whole_original_is_hidden_and_its_surroundings_stay(kind, value):
    assert Redactor().text(f"so\u00adme 5%25 ({value}), ｏｋ") == f"so\u00adme 5%25 ([{kind}_1]), ｏｋ"


def words(shown):
    return set(re.findall(r"\w+", normalised(PLACEHOLDER.sub(" ", shown))))


@pytest.mark.parametrize("maker", generated.PATTERNED)
def test_no_disguise_shows_a_value_that_is_hidden_without_it(maker):
    r = random.Random(1)
    for text, start, end in generated.planted(maker, 40, 3):
        value, at = text[start:end], r.randrange(1, end - start)
        shown = Redactor().text(text)
        for disguised in (value[:at] + r.choice(INVISIBLE) + value[at:], quote(value, safe="")):
            again = Redactor().text(text[:start] + disguised + text[end:])
            assert words(again) <= words(shown), (text, disguised)


def test_an_invisible_character_still_parts_words():
    assert Redactor().text("see\u200b212-555-0148") == "see\u200b[PHONE_1]"


@pytest.mark.parametrize(
    "text", ["up 20%25 to 100%", "x=212+555+0148", "a\u00adb — c", "%ff%fe &nosuch; \\u12"]
)
def test_a_disguise_alone_hides_nothing(text):
    assert Redactor().text(text) == text


def test_a_value_has_one_placeholder_however_it_is_written():
    assert Redactor().text("jo@example.org, j\u200bo%40example.org") == "[EMAIL_1], [EMAIL_1]"


def test_a_cell_and_the_users_own_rules_see_through_a_disguise():
    rules = Rules(patterns=(Pattern("STAFF", r"E-\d{4}"),), terms=("Project Bluejay", "Lark\u00adspur"))
    redactor = Redactor(policy=Policy(rules))
    assert (
        redactor.text("E\u2011１２３４ on project%20blue\u200bjay, larkspur")
        == "[STAFF_1] on [TERM_1], [TERM_2]"
    )
    assert redactor.placeholders().cell("phone", "555\u200b0134") == "[PHONE_1]"
    assert redactor.name("blue-lark\u2060spur") == masked("blue-lark\u2060spur")


@pytest.mark.parametrize(
    "name", ["jo\u200b@example.org", "%2B442079460321", "jo＠example．org", "jo&#64;example.org"]
)
def test_a_disguised_id_gets_a_pseudonym_and_keeps_its_key(name):
    assert Redactor().name(name) == masked(name)
    assert shown_ids(pa.chunked_array([[name] * 5000]), Redactor())[0] == masked(name)
    assert review_key(name) == name


@given(
    st.lists(st.sampled_from([*INVISIBLE, *"%2Bab0+?=&#;\\u— ４", "%C3", "%A9", "amp"]), max_size=14).map(
        "".join
    )
)
def test_the_filter_matches_each_text_that_has_a_copy_and_spans_stay_inside(noise):
    assert normalised(noise) == noise or any(patterns.matches(MAY_BE_DISGUISED, noise))
    shown = Redactor().text(f"{noise} , jo\u200b@example.org , {noise}")
    assert " , [EMAIL_1] , " in shown


def write_run():
    rows = [
        {
            "id": f"tovrik\u200b@belmash.example/{i}",
            "text": text,
            "source": text,
            "gold": "a",
            "pred": "ab"[i > 0],
        }
        for i, text in enumerate(["an everyday sentence", *TEXTS])
    ]
    write_jsonl("run.jsonl", [*rows, {**rows[0], "id": "last", "gold": "%2B44%207700%20900461"}])


def leaks(output):
    return [each for each in FRAGMENTS if each in normalised(output)]


def test_no_command_or_export_shows_a_disguised_value(command):
    write_run()
    assert leaks(command("show", "run.jsonl", "--top", 9, "--raw").out) == list(FRAGMENTS)
    for name, *words in (["show", "--top", 9], ["report"], ["slices", "--by", "source"], ["confusions"]):
        for form in ([], ["--json"]):
            done = command(name, "run.jsonl", *words, *form)
            assert done.status == 0 and leaks(done.out + done.err) == [], name
    for suffix in WRITERS:
        command.json("export", "run.jsonl", "--all", "-o", f"out{suffix}")
        written = contents(Path(f"out{suffix}"))
        assert "an everyday sentence" in written and leaks(written) == [], suffix


async def test_the_screen_shows_no_disguised_value():
    write_run()
    async with opened("run.jsonl", size=(200, 50)) as screen:
        seen = [screen.text]
        for _ in TEXTS:
            await screen.press("down")
            seen.append(screen.text)
    assert all(f"[{kind}_1]" in "".join(seen) for kind in ("EMAIL", "CARD", "PHONE"))
    assert leaks("".join(seen)) == []
