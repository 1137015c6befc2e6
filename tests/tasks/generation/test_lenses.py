import json
import math
import re
from collections import Counter

import pytest
from hypothesis import assume, given
from rich.cells import cell_len

import workbench
from tests.files import pairs, write_jsonl
from tests.tasks.generation.metrics.corpora import corpora
from workbench.core.display.figure import Page
from workbench.features.examples.detail import example_figure
from workbench.features.examples.records import examples

WORDS = ["the", "cat", "cats", "cut", "sat.", "cafe", "cafe\u0301", "東京", "שלום", "jo@example.org"]


def drawn(run, lens, width=100, row=0):
    selection = run._select()
    (example,) = examples(selection, selection.rows[row : row + 1], selection.workspace.redactor)
    return [line.plain for line in Page(example_figure(selection, example, lens).blocks, width)]


def row_of(lines, label):
    """A row of a strip, over all the lines that it wraps to. The heading is left out."""
    rows = (line[len(label) :] for line in lines if line.startswith(label) and "/" not in line)
    return " ".join(rows).replace("ǀ", " ")


def run_of(record, **options):
    """Of two examples, since one record whose lists are equally long is read as a table of columns."""
    return workbench.load(write_jsonl("run.jsonl", [record] * 2), **options).where("id=1")


@pytest.mark.slow
@given(corpora(WORDS))
def test_the_marks_of_the_wer_and_bleu_lenses_add_up_to_the_counts_in_the_scores(corpus):
    run = pairs(*corpus)
    assume(not run._workspace.task.by_character)
    for row, shown in enumerate(run.show(sort="id")):
        marks = Counter(row_of(drawn(run, "WER", 40, row), "edit"))
        assert [marks[each] for each in "SDI"] == [
            shown["substitutions"],
            shown["deletions"],
            shown["insertions"],
        ]
        lines = drawn(run, "BLEU", 40, row)
        orders = [row_of(lines, f"{order}-gram").split() for order in (1, 2, 3, 4)]
        assert [len(marks) for marks in orders] == shown["bleu_produced"]
        assert [sum(mark in "✓123" for mark in marks) for marks in orders] == shown["bleu_matched"]


@pytest.mark.slow
@given(corpora(WORDS[:-1], (" ", "", "\n")))
def test_the_data_of_the_other_lenses_gives_back_their_scores(corpus):
    for shown in pairs(*corpus, raw=True).show():
        aligned, common = shown["character_alignment"], shown["rougeL_subsequence"]
        stretches, length = aligned["stretches"], aligned["reference_length"]
        assert "".join(each["ref"] for each in stretches) == shown[aligned["reference"]].strip()
        assert "".join(each["hyp"] for each in stretches) == shown["hypothesis"].strip()
        assert shown["cer"] == (sum(len(each["edits"]) for each in stretches) / length if length else None)
        assert all(common["ref"][i] == common["hyp"][j] for i, j in common["common"])
        words = len(common["ref"]) + len(common["hyp"])
        assert shown["rougeL"] == pytest.approx(2 * len(common["common"]) / max(words, 1))
        assert shown["meteor_links"]["score"] == shown.get("meteor", shown.get("meteor_stem"))


def test_the_letters_that_differ_are_marked_only_in_words_that_are_alike():
    assert drawn(pairs(("front desk colour 東京駅 yes", "front disk color 東京都 no")), "WER")[1:] == [
        "ref   front desk colour 東京駅 yes",
        "hyp   front disk color  東京都 no",
        "edit        S^   S   ^  S   ^^ S",
    ]


def test_the_character_lens_keeps_an_accent_on_its_letter_and_wide_letters_in_line():
    assert drawn(pairs(("東京 cafe\u0301 x", "京 cafe x")), "CER")[1:] == [
        "ref   東京 cafe\u0301 x",
        "hyp   · 京 cafe x",
        "edit  D       D",
    ]


def test_the_bleu_lens_names_the_reference_of_each_match_and_the_words_never_produced():
    lines = drawn(pairs((["a red door", "the door shut"], "the the red door")), "BLEU")
    assert row_of(lines, "1-gram").split() == ["2", "c", "1", "1"]
    assert row_of(lines, "2-gram").split() == ["·", "·", "1"]
    assert "never produced  a shut" in lines


def test_the_meteor_lens_tells_stems_from_exact_links_and_numbers_the_chunks():
    lines = drawn(pairs(("she walked home today", "today she walks xq")), "METEOR")
    assert row_of(lines, "link ").split() == ["=", "=", "stem", "✗"]
    assert row_of(lines, "chunk").split() == ["1", "2"]


def test_surprisal_is_shaded_without_colour_and_an_extra_value_is_the_end():
    lines = drawn(
        run_of({"text": "so it goes", "logprobs": [None, -0.1, math.log(0.005), -30]}), "perplexity"
    )
    assert lines[-2:] == ["token so  it goes (end)", "      n/a ·· ▒▒▒▒ █████"]


@pytest.mark.parametrize(
    ("record", "tokens"),
    [
        ({"hypothesis": "unlike us", "tokens": ["un", "like", "Ġus"]}, ["un", "like", "us"]),
        ({"text": "unlike us", "tokens": ["un", "##like", "us"]}, ["un", "like", "us"]),
        ({"text": "a prompt", "tokens": ["Oh", "\n", " no"]}, ["Oh", "", "no"]),
        ({"text": "one"}, [None] * 3),
    ],
)
def test_log_probabilities_are_named_by_their_tokens_or_not_at_all(record, tokens):
    (shown,) = run_of({"logprobs": [-1, -2, -3], **record}).show()
    assert shown["surprisal"] == [{"token": token, "nats": i} for i, token in enumerate(tokens, 1)]


# Only the sensitive values hold a q, a z or a 7.
SENSITIVE = [
    ("Mail qzq.zz@zqq.org, please.", "mail qzq.zq@zqq.org please"),
    ("Mail qzq@zqq.org now", "Mail qzq at zqq now"),
    ("Ring +1 (415) 777-7777 at 9.", "ring +1 415 777 777 at nine"),
    ("連絡先はqzq@zqq.orgです", "連絡先qzq@zqq.orgでした"),
]


@pytest.mark.parametrize("normalize", ["none", "lower,punct", "english"])
@pytest.mark.parametrize("tokenize", ["13a", "char"])
@pytest.mark.parametrize(("reference", "output"), SENSITIVE)
def test_no_fragment_of_a_sensitive_value_shows_in_any_lens(reference, output, tokenize, normalize):
    tokens = re.findall(".{1,2}", output)
    record = {
        "reference": reference,
        "hypothesis": output,
        "tokens": tokens,
        "logprobs": [-1.5] * len(tokens),
    }
    run = run_of(record, tokenize=tokenize, normalize=normalize)
    lines = [
        line for lens in ("WER", "BLEU", "CER", "ROUGE", "METEOR", "perplexity") for line in drawn(run, lens)
    ]
    texts = re.findall(r'"(?:ref|hyp|token)": ("[^"]*"|\[.*?"\])', json.dumps(run.show(), ensure_ascii=False))
    rows = [line for line in lines if line.startswith(("ref", "hyp", "in ref", "token ", "never", "most"))]
    assert rows and texts
    assert [each for each in (*rows, *texts) if re.search("(?i)[qz7]", each)] == []


@pytest.mark.parametrize(
    "tokens",
    [
        ["mail", " qz", "q@", "zqq", ".org"],
        ["mail", "qz", "##q", "@", "zqq", ".", "org"],
        ["ring", "415", "777", "7777"],
    ],
)
def test_tokens_that_spell_no_text_of_the_run_are_redacted_too(tokens):
    (shown,) = run_of({"text": "a prompt", "tokens": tokens, "logprobs": [-1.5] * len(tokens)}).show()
    assert not re.search("[qz7]", "".join(each["token"] for each in shown["surprisal"]))


@pytest.mark.parametrize("lens", ["WER", "BLEU", "CER", "ROUGE", "METEOR"])
@pytest.mark.parametrize("pair", [("", ""), ("a\x1b[2J b", ""), ("", "[/b]\tc\nd"), ("あ" * 90, "あい" * 45)])
def test_odd_texts_stay_within_the_width_and_disarmed(lens, pair):
    assert all(cell_len(line) <= 30 and line.isprintable() for line in drawn(pairs(pair), lens, 30))


def test_show_prints_every_lens(command):
    path = write_jsonl("run.jsonl", [{"reference": "a b", "hypothesis": "a c", "logprobs": [-1.0, -2.5]}])
    titles = re.findall(r"^(\S+)(?: \(stems\))? \d+\.\d", command("show", path).out, re.MULTILINE)
    assert titles == ["WER", "BLEU", "CER", "ROUGE-L", "METEOR", "perplexity"]
