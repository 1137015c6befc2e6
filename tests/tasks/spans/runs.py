"""Small tagger runs. A sentence is written as `word/GOLD/PRED`, and a bare word is O on both sides."""

import pytest

import workbench
from tests.files import write_jsonl

# One of each outcome. Three spans are right.
SENTENCES = (
    "Ines/B-PER/B-PER sailed to Corby/B-LOC/B-ORG",
    "Fenley/B-ORG/B-ORG Glass/I-ORG/O paid Tomas/B-PER/O",
    "Soon/O/B-LOC at Lake/B-LOC/O Marby/I-LOC/B-PER",
    "Ines/B-PER/B-PER left Corby/B-LOC/B-LOC",
    "nothing happened",
)
COUNTS = {"correct": 3, "wrong_type": 1, "boundary": 1, "type_and_boundary": 1, "missed": 1, "spurious": 1}
F1 = 3 / 7


def rows(sentences=SENTENCES):
    """Each sentence's tokens, gold tags and predicted tags."""
    split = ([[*word.split("/"), "O", "O"][:3] for word in each.split()] for each in sentences)
    return [[list(side) for side in zip(*each, strict=True)] for each in split]


def records(sentences=SENTENCES):
    return [dict(zip(("tokens", "tags", "pred_tags"), each, strict=True)) for each in rows(sentences)]


def loaded(sentences=SENTENCES, name="run.jsonl", **options):
    return workbench.load(write_jsonl(name, records(sentences)), show_names=True, **options)


def conll(*sides, separator=" ", sentences=SENTENCES):
    """A side is 1 for gold and 2 for the prediction, and the tokens are 0. Any text is a column of that text."""
    blocks = (
        "".join(
            separator.join(each[side][i] if isinstance(side, int) else side for side in sides) + "\n"
            for i in range(len(each[0]))
        )
        for each in rows(sentences)
    )
    return "\n".join(blocks)


def offsets(tokens, tags):
    """The (start, end, type) of IOB2 tags, in the tokens with spaces between."""
    found, at = [], 0
    for token, tag in zip(tokens, tags, strict=True):
        if tag.startswith("I-"):
            found[-1] = (found[-1][0], at + len(token), tag[2:])
        elif tag != "O":
            found.append((at, at + len(token), tag[2:]))
        at += len(token) + 1
    return found


def assert_as_usual(run=None, **options):
    found = workbench.load(run, **options).report(resamples=0)
    assert (found["task"], found["n"], found["span_errors"]) == ("spans", len(SENTENCES), COUNTS)
    assert found["metrics"]["micro_f1"] == F1
    return found


def refused(run=None, **options):
    with pytest.raises(workbench.WorkbenchError) as caught:
        workbench.load(run, **options)
    return str(caught.value)
