from collections import Counter

import jiwer
import numpy as np
import pyarrow as pa
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from tests.files import pairs
from tests.tasks.generation.metrics.corpora import scores
from workbench.core.text.tokens import split_words
from workbench.tasks.generation.metrics import ngrams
from workbench.tasks.generation.options import TOKENIZERS

WORDS = [
    "the",
    "a",
    "cat",
    "Cat",
    "sat.",
    "3.5",
    "9-5",
    "2020.",
    "&amp;",
    "né",
    "猫が",
    "well-",
    "<skipped>",
    ",",
]
sentence = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join)
corpus = st.lists(st.tuples(sentence, sentence), min_size=1, max_size=6)
spaced = st.lists(st.sampled_from([*WORDS, " ", " ", "\n", "\t", "\u00a0"]), max_size=14).map("".join)


@given(corpus)
def test_wer_and_its_counts_equal_jiwers(examples):
    references, hypotheses = map(list, zip(*examples, strict=True))
    expected = jiwer.process_words(references, hypotheses)
    got = pairs(*examples).report(["wer", "substitutions", "deletions", "insertions"], resamples=0)["metrics"]
    assert [got[name] for name in ("substitutions", "deletions", "insertions")] == [
        expected.substitutions,
        expected.deletions,
        expected.insertions,
    ]
    assert got["wer"] == (pytest.approx(expected.wer, abs=1e-12) if any(references) else None)


@pytest.mark.slow
@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@given(st.lists(st.tuples(st.lists(spaced, min_size=1, max_size=3), spaced), min_size=1, max_size=4))
def test_bleu_equals_sacrebleus_with_uneven_references(tokenizer, examples):
    kept = [[first, *(each for each in extra if each.strip())] for (first, *extra), _ in examples]
    streams = [[each[i] if i < len(each) else None for each in kept] for i in range(3)]
    hypotheses = [hypothesis for _, hypothesis in examples]
    whole, each = scores(examples, "bleu", tokenize=tokenizer)
    expected = sacrebleu.BLEU(tokenize=tokenizer).corpus_score(hypotheses, streams)
    assert whole == pytest.approx(expected.score / 100, abs=1e-11)
    for score, references, hypothesis in zip(each, kept, hypotheses, strict=True):
        alone = sacrebleu.sentence_bleu(hypothesis, references, tokenize=tokenizer)
        assert score == pytest.approx(alone.score / 100, abs=1e-11)


@given(corpus)
def test_the_marks_of_an_alignment_add_up_to_its_counts(examples):
    for shown in pairs(*examples, raw=True).show():
        ops = Counter(step["op"] for step in shown["alignment"])
        assert [ops["sub"], ops["del"], ops["ins"]] == [
            shown["substitutions"],
            shown["deletions"],
            shown["insertions"],
        ]
        assert [step["ref"] for step in shown["alignment"] if step["ref"]] == shown["reference"].split()
        assert sum(token["longest"] > 0 for token in shown["bleu_tokens"]) == shown["bleu_matched"][0]


@given(st.lists(st.lists(st.sampled_from("abc"), max_size=12), min_size=2, max_size=4))
def test_traced_ngrams_add_up_to_the_clipped_counts(sides):
    hypothesis, *references = split_words([pa.chunked_array([[" ".join(side)]]) for side in sides]).columns
    traced = ngrams.trace_matches(sides[0], sides[1:], 4)
    assert [sum(gram.matched for gram in order) for order in traced] == ngrams.clipped_matches(
        hypothesis, references, 4
    )[0].tolist()


def test_a_corpus_scored_in_blocks_equals_sacrebleu(monkeypatch):
    monkeypatch.setattr(ngrams, "_TOKENS_AT_ONCE", 50)
    random = np.random.default_rng(1)
    examples = [
        tuple(" ".join(random.choice(WORDS[:4], random.integers(30))) for _ in "rh") for _ in range(80)
    ]
    references, hypotheses = map(list, zip(*examples, strict=True))
    expected = sacrebleu.corpus_bleu(hypotheses, [references]).score / 100
    assert pairs(*examples).report(resamples=0)["metrics"]["bleu"] == pytest.approx(expected, abs=1e-12)


def test_words_split_wherever_python_splits():
    texts = [f"a{chr(code)}b" for code in range(0x3100)]
    assert split_words([pa.chunked_array([texts])]).columns[0].lengths.tolist() == [
        len(t.split()) for t in texts
    ]


def test_a_word_repeated_too_often_is_clipped():
    (shown,) = pairs((["the cat is on the mat", "there is a cat on the mat"], "the " * 7)).show()
    assert (shown["bleu_matched"][0], shown["bleu_produced"][0]) == (2, 7)
    assert [token["clipped"] for token in shown["bleu_tokens"]] == [False] * 2 + [True] * 5


def test_the_copy_inside_a_longer_match_is_the_one_that_counts():
    (shown,) = pairs(("the red door", "the the red door")).show()
    assert [(t["longest"], t["clipped"]) for t in shown["bleu_tokens"]] == [(0, True), *[(3, False)] * 3]


def test_wer_uses_the_reference_with_fewest_edits():
    (shown,) = pairs((["shut that gate", "close the gate now"], "close the gate")).show()
    assert (shown["aligned_with"], shown["wer"]) == ("reference_2", 0.25)


def test_wer_is_of_the_corpus_and_is_not_clamped():
    assert (
        pairs(("no", "not at all really"), ("one two three", "one two three")).report()["metrics"]["wer"] == 1
    )
    assert pairs(("no", "not at all")).report()["metrics"]["wer"] == 3


def test_words_split_in_several_threads_share_one_vocabulary(monkeypatch):
    monkeypatch.setattr("workbench.core.text.tokens._WORTH_A_THREAD", 1)
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    sides = ["a b", "", "c a"], ["b  d", "a", " "]
    assert split_words([pa.chunked_array([side]) for side in sides]).segments() == [
        [text.split() for text in side] for side in sides
    ]
