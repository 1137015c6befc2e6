"""The scores equal those of seqeval, nervaluate and scikit-learn."""

import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nervaluate import Evaluator
from seqeval import metrics as seqeval
from seqeval import scheme as schemes
from sklearn.metrics import accuracy_score, f1_score

import workbench

TYPES = ["A", "B-x", "C"]
STRICT = {"iob1": schemes.IOB1, "iob2": schemes.IOB2, "bioes": schemes.IOBES, "bilou": schemes.BILOU}
PREFIXES = {"iob1": "IB", "iob2": "BI", "bioes": "BIES", "bilou": "BILU"}


def tagged(prefixes):
    tag = st.sampled_from(["O", "O", *(f"{prefix}-{name}" for prefix in prefixes for name in TYPES)])
    pair = st.one_of(st.tuples(tag, tag), tag.map(lambda each: (each, each)))
    sentences = st.lists(st.lists(pair, min_size=1, max_size=9), min_size=1, max_size=6)
    return sentences.map(lambda found: [[[each[side] for each in row] for row in found] for side in (0, 1)])


def scored(gold, pred, **options):
    run = pd.DataFrame({"gold": gold, "pred": pred} | options.pop("columns", {}))
    return workbench.load(run, task="spans", **options).report(resamples=0)


def assert_as_seqeval(found, gold, pred, **how):
    expected = seqeval.classification_report(gold, pred, output_dict=True, zero_division=0, **how)
    names = {"precision": "precision", "recall": "recall", "f1": "f1-score"}
    for average in ("micro", "macro", "weighted"):
        for ours, theirs in names.items():
            wanted = expected[f"{average} avg"][theirs]
            assert (found["metrics"][f"{average}_{ours}"] or 0) == pytest.approx(wanted, abs=1e-12)
    for name, each in found["per_class"].items():
        wanted = expected.get(name, dict.fromkeys([*names.values(), "support"], 0))
        assert [each[key] or 0 for key in (*names, "support")] == pytest.approx(
            [wanted[key] for key in (*names.values(), "support")]
        )
    assert found["metrics"]["token_accuracy"] == pytest.approx(seqeval.accuracy_score(gold, pred))


@given(st.one_of(tagged("BI"), tagged("BIES")))
def test_the_default_equals_seqeval(sides):
    assume(any(tag != "O" for row in sides[0] for tag in row))
    assert_as_seqeval(scored(*sides), *sides)


@given(st.sampled_from(list(STRICT)).flatmap(lambda name: st.tuples(st.just(name), tagged(PREFIXES[name]))))
def test_a_scheme_equals_strict_seqeval(case):
    name, sides = case
    assume(schemes.Entities(sides[0], STRICT[name]).unique_tags)
    assert_as_seqeval(scored(*sides, scheme=name), *sides, mode="strict", scheme=STRICT[name])


@pytest.mark.slow
@given(tagged("BIES"))
def test_bilou_is_read_as_bioes(sides):
    assume(any(tag != "O" for row in sides[0] for tag in row))
    other = [
        [[{"E": "L", "S": "U"}.get(tag[0], tag[0]) + tag[1:] for tag in row] for row in side]
        for side in sides
    ]
    assert scored(*other)["metrics"] == scored(*sides)["metrics"]


def assert_as_nervaluate(found, expected):
    for name in ("partial", "exact", "ent_type"):
        for score in ("precision", "recall", "f1"):
            assert (found["metrics"][f"{name}_{score}"] or 0) == pytest.approx(getattr(expected[name], score))


@given(tagged("BI"))
def test_partial_matches_and_the_counts_equal_nervaluates(sides):
    assume(any(tag != "O" for row in sides[0] for tag in row))
    found, expected = scored(*sides), Evaluator(*sides, tags=TYPES, loader="list").evaluate()["overall"]
    assert_as_nervaluate(found, expected)
    counts, strict = found["span_errors"], expected["strict"]
    paired = counts["wrong_type"] + counts["boundary"] + counts["type_and_boundary"]
    ours = counts["correct"], paired, counts["missed"], counts["spurious"]
    assert ours == (strict.correct, strict.incorrect, strict.missed, strict.spurious)


SPANS = st.lists(
    st.tuples(
        st.sampled_from([0, 1, 2, 3, 5, 8, 200]), st.sampled_from([1, 2, 3, 4, 201]), st.sampled_from(TYPES)
    ),
    unique=True,
    max_size=6,
)


@given(st.lists(st.tuples(SPANS, SPANS), min_size=1, max_size=4))
def test_overlapping_offsets_in_any_order_equal_nervaluate_and_add_up(examples):
    assume(any(gold for gold, _ in examples))

    def sides(less):
        return [
            [
                [{"start": a, "end": a + size - less, "label": name} for a, size, name in each[side]]
                for each in examples
            ]
            for side in (0, 1)
        ]

    found = scored(*sides(0))
    assert_as_nervaluate(found, Evaluator(*sides(1), tags=TYPES, loader="dict").evaluate()["overall"])
    counts, (golds, preds) = found["span_errors"], (sum(len(each[i]) for each in examples) for i in (0, 1))
    assert counts["correct"] == sum(len({*gold} & {*pred}) for gold, pred in examples)
    assert (sum(counts.values()) - counts["spurious"], sum(counts.values()) - counts["missed"]) == (
        golds,
        preds,
    )
    assert found["metrics"]["micro_f1"] == pytest.approx(2 * counts["correct"] / (golds + preds))
    assert found["metrics"]["accuracy"] == pytest.approx(
        sum({*a} == {*b} for a, b in examples) / len(examples)
    )


@given(tagged("BI"), st.randoms(use_true_random=False), st.sampled_from([0.3, 0.5, 0.7]))
def test_a_threshold_equals_seqeval_on_the_tags_that_are_left(sides, random, threshold):
    gold, pred = sides
    assume(any(tag != "O" for row in gold for tag in row) and any(tag != "O" for row in pred for tag in row))
    scores = [[random.choice([0.25, 0.5, 0.75]) for _ in row] for row in pred]
    left = [list(row) for row in pred]
    for row, of_row in zip(left, scores, strict=True):
        for _, start, end in seqeval.sequence_labeling.get_entities(row):
            if sum(of_row[start : end + 1]) / (end + 1 - start) < threshold:
                row[start : end + 1] = ["O"] * (end + 1 - start)
    assert_as_seqeval(scored(gold, pred, threshold=threshold, columns={"scores": scores}), gold, left)


@pytest.mark.slow
@given(st.lists(st.lists(st.tuples(*[st.sampled_from(["NN", "VB", "IN", "S"])] * 2), min_size=1), min_size=1))
def test_tags_with_no_scheme_equal_scikit_learn_by_token(sentences):
    gold, pred = ([[each[side] for each in row] for row in sentences] for side in (0, 1))
    found, flat = (
        scored(gold, pred)["metrics"],
        [[tag for row in side for tag in row] for side in (gold, pred)],
    )
    assert found["token_accuracy"] == pytest.approx(accuracy_score(*flat))
    assert found["macro_f1"] == pytest.approx(f1_score(*flat, average="macro"))
    assert found["accuracy"] == pytest.approx(
        sum(a == b for a, b in zip(gold, pred, strict=True)) / len(gold)
    )
