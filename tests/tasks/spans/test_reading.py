"""Each way in which a tagger's answers are saved gives the same spans, or a message that names the cause."""

import json
import re

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import workbench
from tests.files import refusal, report, said, write, write_jsonl
from tests.tasks.spans.runs import COUNTS, SENTENCES, assert_as_usual, conll, offsets, records, rows

TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG", "I-ORG"]
BOTH = conll(0, 1, 2)


def refused(run=None, **options):
    with pytest.raises(workbench.WorkbenchError) as caught:
        workbench.load(run, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    "name, content",
    [
        ("out.conll", BOTH),
        ("out.txt", BOTH.replace(" ", "   ")),
        ("out.tsv", conll(0, 1, 2, separator="\t").replace("\n", "\r\n")),
        ("out.csv", "Token,Gold,Pred\n" + conll(0, 1, 2, separator=",").replace("\n\n", "\n,,\n")),
        ("out.csv", "Results of May\n\nword;predicted;label\n" + conll(0, 2, 1, separator=";")),
        ("out.txt", "-DOCSTART- -X- O O O\n\n" + conll(0, "NN", "B-NP", 1, 2) + "\n\n\n"),
        (
            "out.txt",
            "# made in May\n# two words\n" + BOTH.replace("\n\n", "\n\n# a b\n").replace("sailed", "#sailed"),
        ),
        ("out.txt", BOTH.replace("to O", "# O")),
        ("out.txt", "My results\n" + conll("7", 0, 1, 2, separator="\t")),
        ("out.txt", conll(0, 1, 2, "0.93")),
        ("out.txt", BOTH.lower()),
        ("out.tsv", re.sub(r"\S+", r'"\g<0>"', "word gold pred\n" + BOTH).replace(" ", "\t")),
        ("out.txt", re.sub(r"\S+", r'"\g<0>"', BOTH)),
        ("out.tsv", conll(0, 1, 2, separator="\t").replace("e", "e e")),
        ("out.bio", conll(1, 2, 0, separator="\t")),
        ("out.txt", BOTH.replace("B-", "B_").replace("I-", "I_")),
    ],
)
def test_conll_columns_in_one_file(name, content):
    assert_as_usual(write(name, content))


def test_a_token_may_start_with_a_hash_or_be_a_quotation_mark():
    content = '# a comment\n#Corby\tB-LOC\tO\n"\tO\tO\n#\tO\tO\n\nwe\tO\tO\n'
    assert workbench.load(write("out.conll", content)).show("1")[0]["text"] == '#Corby " #'


@pytest.mark.parametrize(
    "gold, pred",
    [
        (conll(0, 1), conll(0, 2)),
        (conll(0, "NN", "B-NP", 1), conll(0, 2, separator="\t").upper()),
        (conll(0, 1), conll(2)),
        (conll(0, 1), BOTH),
        (BOTH, BOTH),
        (conll(1, 0, separator="\t"), conll(2, 0, separator="\t")),
        (conll(0, 1), "".join(" ".join(pred) + "\n" for _, _, pred in rows())),
        # A second layer, of the entities inside others, follows the first in both files.
        (conll(0, 1, "O"), conll(0, 2, "O")),
    ],
)
def test_conll_columns_in_two_files(gold, pred):
    assert_as_usual(gold=write("gold.txt", gold), pred=write("pred.txt", pred))
    assert_as_usual("gold.txt", pred="pred.txt")
    assert workbench.load("gold.txt", pred="pred.txt").show("1")[0]["text"] == "Ines sailed to Corby"


def test_one_sentence_with_tabs():
    assert report(conll(0, 1, 2, separator="\t", sentences=SENTENCES[:1]), "out.tsv")["task"] == "spans"


def test_more_than_two_columns_of_one_kind_must_be_named():
    layers = conll("1", 0, 1, "O", 2, "O", separator="\t")
    assert "Columns 3, 4, 5, 6 hold tags of one kind" in refusal(layers, "out.tsv")
    assert_as_usual("out.tsv", col=["gold=3", "pred=5"])


def test_a_sentence_on_each_line_under_a_suffix_of_columns():
    def saved(side, *more):
        lines = (f"{' '.join(each[0])}\t{' '.join([*each[side], *more])}\n" for each in rows() * 3)
        return write(f"{side}.iob", "".join(lines))

    assert workbench.load(gold=saved(1), pred=saved(2)).report()["metrics"]["micro_f1"] == 3 / 7
    assert "an_intent, which lacks a prefix" in refused(
        gold=saved(1, "an_intent"), pred=saved(2, "an_intent")
    )


def _with_header(side, marks_ends=True):
    lines = ["TOKEN\tNE-COARSE\tNE-FINE\tMISC", "# x:document_id = first"]
    for number, each in enumerate(rows()):
        lines += ["", "# x:document_id = second"] * (number == 3)
        ends = ["_"] * (len(each[0]) - 1) + ["EndOfSentence" if marks_ends else "_"]
        lines += [f"{a}\t{b}\t{b[:3]}\t{end}" for a, b, end in zip(each[0], each[side], ends, strict=True)]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("marks_ends", [True, False])
def test_a_header_names_the_layers_and_a_column_may_end_the_sentences(marks_ends):
    files = {
        "gold": write("gold.tsv", _with_header(1)),
        "pred": write("pred.tsv", _with_header(2, marks_ends)),
    }
    assert assert_as_usual(**files)["labels"] == ["LOC", "ORG", "PER"]
    assert assert_as_usual(**files, col="gold=NE-FINE")["labels"] == ["L", "O", "P"]
    assert assert_as_usual(**files, col=["gold=3", "pred=3"])["labels"] == ["L", "O", "P"]
    assert len(workbench.load(**files).where("document=second")) == 2


@pytest.mark.parametrize(
    "pred, words",
    [
        (
            conll(0, 2).replace("paid O\n", ""),
            "pred.txt, line 8: The tokens fall out of step. This token is not the one at line 8",
        ),
        (
            conll(0, 2).replace("\n\nSoon", "\nSoon"),
            "line 10: The tokens fall out of step. A sentence starts",
        ),
        (conll(0, 2).replace("happened O\n", ""), "It ends here, and gold.txt goes on at line 21"),
        (conll(0, 2) + "more O\n", "line 22: The tokens fall out of step. It goes on here"),
        (conll(0, 2).replace("paid O", "paid"), "line 8: This line has 1 column, where the others have 2"),
    ],
)
def test_files_that_fall_out_of_step_are_refused_with_the_line(pred, words):
    assert words in refused(gold=write("gold.txt", conll(0, 1)), pred=write("pred.txt", pred))


def test_json_files_that_fall_out_of_step_are_refused_with_the_line():
    gold = write_jsonl("gold.jsonl", [{"tokens": a, "ner_tags": b} for a, b, _ in rows()])
    preds = [{"tokens": a, "ner_tags": c} for a, _, c in rows()]
    assert_as_usual(gold=gold, pred=write_jsonl("pred.jsonl", preds))
    preds[1], preds[2] = preds[2], preds[1]
    assert "pred.jsonl, line 2: Its tokens" in refused(gold=gold, pred=write_jsonl("pred.jsonl", preds))
    short = records()
    short[2]["pred_tags"].pop()
    assert "line 3: Column pred_tags has 3 items here, and tags has 4" in refused(
        write_jsonl("run.jsonl", short)
    )


def test_a_file_of_gold_alone_is_not_scored_against_its_chunks():
    assert "share no type" in refusal(conll(0, "NN", "B-NP", 1), "test.conll")
    assert "--pred FILE" in refusal(conll(0, 1), "test.conll")


@pytest.mark.parametrize(
    "names",
    [
        ("tokens", "ner_tags", "predictions"),
        ("words", "labels", "preds"),
        ("Tokens", "slots", "predicted_slots"),
        ("text", "references", "predictions"),
        ("sentence", "y_true", "y_pred"),
    ],
)
@pytest.mark.parametrize("suffix", ["jsonl", "parquet", "csv"])
def test_lists_of_tokens_and_tags(names, suffix):
    table = pd.DataFrame(rows(), columns=names).assign(pos_tags=[["NN"] * len(each[0]) for each in rows()])
    savers = {"jsonl": lambda path: table.to_json(path, orient="records", lines=True)}
    savers.get(suffix, getattr(table, f"to_{suffix}", None))(f"run.{suffix}")
    assert_as_usual(f"run.{suffix}")
    (shown,) = workbench.load(f"run.{suffix}").show("1")
    assert shown["text"] == "Ines sailed to Corby" and "pos_tags" not in shown


def test_slots_as_words_with_spaces_between():
    lines = [write(f"{i}.txt", "".join(" ".join(each[i]) + "\n" for each in rows())) for i in range(3)]
    assert_as_usual(text=lines[0], gold=lines[1], pred=lines[2])
    pd.DataFrame([map(" ".join, each) for each in rows()], columns=["text", "tags", "pred_tags"]).to_csv(
        "run.csv"
    )
    assert_as_usual("run.csv")
    assert [each["text"] for each in workbench.load("run.csv").show("2")[0]["gold_spans"]] == [
        "Fenley Glass",
        "Tomas",
    ]


def test_numbered_tags_take_their_names_from_the_file_or_an_option():
    table = pa.table(
        {"tokens": [each[0] for each in rows()]}
        | {
            name: [[*map(TAGS.index, each[i])] for each in rows()]
            for i, name in ((1, "ner_tags"), (2, "pred"))
        }
    )
    parquet.write_table(table, "bare.parquet")
    assert "--labels" in refused("bare.parquet")
    assert "--labels" in refused("bare.parquet", task="spans")
    assert workbench.load("bare.parquet", scheme="none").report()["metrics"]["token_accuracy"] == 11 / 17
    assert_as_usual("bare.parquet", labels=TAGS)
    named = write("predictions.txt", "".join(" ".join(each[2]) + "\n" for each in rows()))
    assert "--labels" in refused("bare.parquet", pred=named, task="spans")
    assert_as_usual("bare.parquet", pred=named, labels=TAGS)
    features = {"info": {"features": {"ner_tags": {"feature": {"_type": "ClassLabel", "names": TAGS}}}}}
    parquet.write_table(table.replace_schema_metadata({"huggingface": json.dumps(features)}), "named.parquet")
    assert_as_usual("named.parquet")


def test_the_places_that_gold_marks_as_padding_are_left_out():
    def padded(tokens, gold, pred):
        pieces = ["[CLS]", tokens[0][:2], f"##{tokens[0][2:]}", *tokens[1:], "[SEP]"]
        numbers = [[*map(TAGS.index, each)] for each in (gold, pred)]
        labels, guesses = (
            [fill, each[0], fill, *each[1:], fill] for fill, each in zip((-100, 5), numbers, strict=True)
        )
        return {"tokens": pieces, "labels": labels, "predictions": guesses}

    assert_as_usual(write_jsonl("run.jsonl", [padded(*each) for each in rows()]), labels=TAGS)
    (shown,) = workbench.load("run.jsonl", labels=TAGS).show("1")
    assert (shown["text"], shown["gold_spans"][0]["text"]) == ("Ines sailed to Corby", "Ines")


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
    (shown,) = workbench.load(write_jsonl("run.jsonl", found * 2)).show("1")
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
    assert [each["text"] for each in workbench.load(run).show("1")[0]["pred_spans"]] == [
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


def test_unusable_tags():
    assert "read as O: _" in said(assert_as_usual(write("out.conll", BOTH.replace("to O O", "to O _"))))
    assert "MISC, which lacks a prefix" in refusal(BOTH.replace("to O O", "to MISC O"), "out.conll")
    assert "which iob2 does not" in refusal(BOTH.replace("to O O", "to O S-LOC"), "out.conll", scheme="IOB2")
    assert "iob1|iob2" in refusal(BOTH, "out.conll", scheme="iob3")
    assert "7 gold spans are ill formed" in said(report(BOTH.replace("B-", "I-"), "out.conll", scheme="iob2"))


PARTS_OF_SPEECH = (
    "the/DET/DET tide/NOUN/NOUN turns/VERB/NOUN",
    "the/DET/DET old/ADJ/NOUN tide/NOUN/NOUN fell/VERB/VERB",
    "gulls/NOUN/NOUN cry/VERB/VERB",
    "the/DET/DET gulls/NOUN/NOUN cry/VERB/VERB",
)


def test_tags_with_no_scheme_are_scored_by_token():
    def universal(side):
        lines = []
        for number, each in enumerate(rows(PARTS_OF_SPEECH)):
            lines += [f"# sent_id = s{number}", "1-2\tthetide" + "\t_" * 8]
            lines += [
                f"{i}\t{word}\t_\t{tag}\t_\t_\t0\troot\t_\t_"
                for i, (word, tag) in enumerate(zip(each[0], each[side], strict=True), 1)
            ]
            lines.append("")
        return write(f"{side}.conllu", "\n".join(lines))

    runs = [
        workbench.load(write("out.txt", conll(0, 1, 2, sentences=PARTS_OF_SPEECH))),
        workbench.load(write_jsonl("run.jsonl", records(PARTS_OF_SPEECH))),
        workbench.load(gold=universal(1), pred=universal(2)),
    ]
    for found in (each.report() for each in runs):
        assert (found["headline"][0], found["metrics"]["token_accuracy"]) == ("token_accuracy", 10 / 12)
    assert found["error_ids"] == ["s0", "s1"]
    assert [(each["count"], each["if_fixed"]) for each in runs[0].causes()["causes"]] == [
        (2, {"token_accuracy": 1})
    ]


@pytest.mark.parametrize("separator, task", [(" ", None), ("\t", None), (",", "spans")])
def test_parts_of_speech_in_sentences_of_one_length(separator, task):
    content = conll(0, 1, 2, separator=separator, sentences=[PARTS_OF_SPEECH[0], PARTS_OF_SPEECH[3]] * 2)
    assert report(content, "out.txt", task=task)["metrics"]["token_accuracy"] == 10 / 12


def test_types_with_no_prefix_are_scored_by_token_without_o_or_joined_on_request():
    bare = [each.replace("B-", "").replace("I-", "") for each in SENTENCES]
    found = workbench.load(write_jsonl("run.jsonl", records(bare))).report()
    assert found["metrics"]["micro_recall"] == 4 / 9 and "--scheme io" in said(found)
    assert_as_usual("run.jsonl", scheme="io")


def test_a_table_that_numbers_its_sentences_is_read_on_request():
    lines = (f"{i},{a},{b},{c}\n" for i, each in enumerate(rows()) for a, b, c in zip(*each, strict=True))
    assert_as_usual(write("run.csv", "sentence_id,word,tag,pred\n" + "".join(lines)), format="conll")
    assert "pass --task spans" in said(workbench.load("run.csv").report(resamples=0))
    table = pd.read_csv("run.csv").assign(id=lambda table: table.index, shift="late")
    table.to_parquet("run.parquet")
    for run in ("run.csv", "run.parquet", table):
        assert_as_usual(run, task="spans")
    assert (
        workbench.load(table, scheme="iob2").where("shift=late").show("1")[0]["text"]
        == "Fenley Glass paid Tomas"
    )
    assert "one tag in each row" in refused(table.drop(columns="sentence_id"), task="spans")


def test_what_only_looks_like_tags_keeps_its_task():
    sets = [
        {"labels": ["B-movie", "E-book"], "predictions": ["B-movie"]},
        {"labels": ["E-book"], "predictions": []},
    ]
    assert workbench.load(write_jsonl("sets.jsonl", sets)).report()["task"] == "multilabel"
    assert report("gold\tpred\nB\tA\nB\tB\n\nC\tB\nA\tA\n", "run.tsv")["task"] == "classification"
    tokens = "word\tgold\tpred\n" + conll(0, 1, 2, separator="\t")
    assert report(tokens, "tokens.tsv", task="classification")["n"] == 17
    joint = [each | {"label": "xy"[i % 2], "pred": "x"} for i, each in enumerate(records())]
    assert workbench.load(write_jsonl("joint.jsonl", joint)).report()["task"] == "classification"
    assert assert_as_usual("joint.jsonl", task="spans")["span_errors"] == COUNTS
