import pytest

from tests.files import pairs, said
from workbench.core.text.normalizing import STEPS
from workbench.tasks.generation.options import STEP_NAMES

REFERENCE = "the lantern is lit"


@pytest.mark.parametrize(
    ("output", "words"),
    [
        ("<pad> the lantern is lit</s> <pad>", ["<pad>, </s>", "scored as words"]),
        ("<|en|>the lantern is lit<|endoftext|>", ["<|en|>, <|endoftext|>"]),
        ("[CLS] the lan ##tern is lit [SEP]", ["[CLS], ##, [SEP]"]),
        ("the lan@@ tern is lit", ["@@", "still cut into subwords"]),
        ("▁the ▁lan tern ▁is ▁lit", ["▁", "still cut into subwords"]),
    ],
)
def test_a_tokenizers_marks_are_named_with_advice_that_works(output, words):
    examples = (REFERENCE, output), ("ring twice", "ring twice")
    result = pairs(*examples).report(resamples=0)
    (warning,) = result["warnings"]
    assert warning.startswith("1 output holds tokenizer marks") and all(each in warning for each in words)
    assert "--normalize special" in warning and "punct" not in str(result["checks"])
    mended = pairs(*examples, normalize="special").report(["wer"], 0)
    assert (mended["metrics"]["wer"], mended["warnings"]) == (0, [])


def test_marks_that_the_references_have_too_and_unknown_words_are_no_sign():
    assert "tokenizer" not in said(pairs(("lan@@ tern </s>", "lan@@ tern <unk> </s>")).report(["wer"], 0))


def test_the_option_offers_every_step():
    assert list(STEP_NAMES) == list(STEPS)


def test_a_number_that_punct_would_hide_is_warned_of_with_a_query():
    run = pairs(
        ("add 2.5 litres", "add 25 litres"),
        ("it is -3 now", "it is 3 now"),
        ("so, go", "so go"),
        normalize="punct",
    )
    assert "hides a change of number in 2 examples: see is:number-hidden" in said(run.report(["wer"], 0))
    assert [each["id"] for each in run.where("is:number-hidden").show(sort="id")] == ["1", "2"]
