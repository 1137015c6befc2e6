"""Spans with offsets, as each tool writes them."""

import json

import pandas as pd
import pytest

import workbench
from tests.files import report, said, write, write_jsonl
from tests.tasks.spans.runs import assert_as_usual, conll, offsets, records, refused, rows


def _as(keys):
    return lambda text, spans: [dict(zip(keys, each, strict=True)) for each in spans]


FORMS = {
    "spaCy": _as(("start", "end", "label")),
    "spaCy's characters": lambda text, spans: [
        {"start": 0, "end": 1, "start_char": a, "end_char": b, "label_": c} for a, b, c in spans
    ],
    "spaCy's training": lambda text, spans: {"entities": [list(each) for each in spans]},
    "triples": lambda text, spans: [list(each) for each in spans],
    "Presidio": _as(("start_position", "end_position", "entity_type")),
    "Label Studio": lambda text, spans: [
        {"value": {"start": a, "end": b, "labels": [c]}} for a, b, c in spans
    ],
    "data sets": lambda text, spans: {
        key: [each[i] for each in spans] for i, key in enumerate(("start", "end", "label"))
    },
    "pipeline": lambda text, spans: [
        {"entity_group": c, "score": 0.9, "word": text[a:b], "start": a, "end": b} for a, b, c in spans
    ],
}


def with_offsets(form=FORMS["spaCy"], names=("spans", "pred_spans")):
    return [
        {"text": (text := " ".join(tokens))}
        | {name: form(text, offsets(tokens, tags)) for name, tags in zip(names, sides, strict=True)}
        for tokens, *sides in rows()
    ]


@pytest.mark.parametrize("form", FORMS)
def test_character_offsets(form):
    found = with_offsets(FORMS[form])
    assert assert_as_usual(write_jsonl("run.jsonl", found))["warnings"] == []
    assert_as_usual(write("run.json", json.dumps(found)))
    pd.DataFrame(found).to_csv("run.csv", index=False)
    assert_as_usual("run.csv")
    assert_as_usual(pd.DataFrame(with_offsets(FORMS[form], ("gold", "pred"))))


def test_spacy_documents_in_two_files_and_perfect_predictions():
    def documents(side):
        token, sentence = [{"id": 0, "start": 0, "end": 1, "tag": "NN"}], [{"start": 0, "end": 1}]
        return [
            {"text": each["text"], "ents": each[side], "sents": sentence, "tokens": token}
            for each in with_offsets()
        ]

    gold = write_jsonl("gold.jsonl", documents("spans"))
    assert_as_usual(gold=gold, pred=write_jsonl("pred.jsonl", documents("pred_spans")))
    same = workbench.load(gold=gold, pred=write_jsonl("same.jsonl", documents("spans")))
    assert same.report(resamples=0)["metrics"]["micro_f1"] == 1
    other = documents("pred_spans")
    other[3]["text"] = "So Ines left Corby"
    assert "line 4: Its text" in refused(gold=gold, pred=write_jsonl("pred.jsonl", other))


@pytest.mark.parametrize(
    "save",
    [
        lambda name, pairs: write_jsonl(
            name, [{"text": a, "spans": b, "answer": "accept"} for a, b in pairs]
        ),
        lambda name, pairs: write(name, json.dumps([[a, {"entities": b}] for a, b in pairs])),
    ],
    ids=["Prodigy", "spaCy's pairs"],
)
def test_an_annotation_tools_files(save):
    gold, pred = (
        save(f"{side}.json", [(each["text"], each[side]) for each in with_offsets()])
        for side in ("spans", "pred_spans")
    )
    assert_as_usual(gold=gold, pred=pred)


def test_one_line_with_spans_is_one_example():
    gold, pred = (
        write_jsonl(f"{key}.jsonl", [{"text": with_offsets()[2]["text"], "spans": with_offsets()[2][key]}])
        for key in ("pred_spans", "spans")
    )
    assert workbench.load(gold=gold, pred=pred).report()["n"] == 1


@pytest.mark.parametrize("form", ["offsets", "tokens", "words"])
def test_the_words_are_found_under_any_name(form):
    found = with_offsets() if form == "offsets" else records()
    for each in found:
        words = each.pop("text" if form == "offsets" else "tokens")
        each |= {
            "source": "a log of the harbour, kept in May",
            "said": " ".join(words) if form == "words" else words,
        }
    (shown,) = workbench.load(write_jsonl("run.jsonl", found * 2), show_names=True).show("1")
    assert [each["text"] for each in shown["gold_spans"]] == ["Ines", "Corby"]


@pytest.mark.parametrize("saved", ["lines", "array"])
def test_a_pipelines_own_output_against_conll_gold(saved):
    found = [each["pred_spans"] for each in with_offsets(FORMS["pipeline"])]
    pred = write_jsonl("pred.jsonl", found) if saved == "lines" else write("pred.json", json.dumps(found))
    assert (
        assert_as_usual(gold=write("gold.conll", conll(0, 1)), pred=pred)["per_class"]["PER"]["support"] == 3
    )


def test_a_pipelines_pieces_are_joined_into_spans():
    pieces = [
        ("B-ORG", 0, 3, "Fen"),
        ("B-ORG", 3, 6, "##ley"),
        ("I-ORG", 7, 12, "Glass"),
        ("I-ORG", 18, 23, "Tomas"),
    ]
    pred = [{"entity": tag, "score": 0.5, "start": a, "end": b, "word": word} for tag, a, b, word in pieces]
    run = write_jsonl(
        "run.jsonl", [{"text": "Fenley Glass paid Tomas", "gold": [[0, 12, "ORG"]], "pred": pred}]
    )
    assert [each["text"] for each in workbench.load(run, show_names=True).show("1")[0]["pred_spans"]] == [
        "Fenley Glass",
        "Tomas",
    ]


def test_offsets_may_count_tokens():
    def spans(tokens, tags):
        return [
            {"start": a // 2, "end": (b + 1) // 2, "label": c} for a, b, c in offsets("x" * len(tokens), tags)
        ]

    found = [{"tokens": a, "spans": spans(a, b), "pred_spans": spans(a, c)} for a, b, c in rows()]
    assert "counting tokens" in said(assert_as_usual(write_jsonl("run.jsonl", found)))


@pytest.mark.parametrize(
    "span, words",
    [
        ({"start": 2, "end": 99, "label": "PER"}, "ends at 99, in a text of 23 characters"),
        ({"start": 2, "end": 2, "label": "PER"}, "An end is exclusive"),
        ({"start": 2.5, "end": 4, "label": "PER"}, "cannot be read"),
        ({"start": 2, "end": 4}, "a start, an end and a label"),
    ],
)
def test_a_span_that_cannot_be_is_refused_with_its_line(span, words):
    found = with_offsets()
    found[1]["pred_spans"] = [span]
    message = refused(write_jsonl("run.jsonl", found))
    assert "line 2" in message and words in message


def test_offsets_that_miss_their_own_words_and_repeats_are_warned_of():
    found = with_offsets(FORMS["pipeline"])
    found[0]["pred_spans"] *= 2
    assert "2 spans in pred_spans are listed again" in said(assert_as_usual(write_jsonl("run.jsonl", found)))
    found[0]["pred_spans"][0] = found[0]["pred_spans"][0] | {"end": 3}
    assert "miss the words" in said(workbench.load(write_jsonl("run.jsonl", found)).report(resamples=0))
    found[0]["pred_spans"][0] |= {"end": 5}
    assert "1 span starts or ends with a space" in said(
        workbench.load(write_jsonl("run.jsonl", found)).report()
    )


def test_a_tagger_that_finds_nothing_is_scored():
    for found in (with_offsets(), records()):
        nothing = [
            each | ({"pred_spans": []} if "text" in each else {"pred_tags": ["O"] * len(each["tags"])})
            for each in found
        ]
        assert workbench.load(write_jsonl("run.jsonl", nothing)).report()["span_errors"]["missed"] == 7
    assert report(conll(0, 1, "O"), "out.txt")["span_errors"]["missed"] == 7
