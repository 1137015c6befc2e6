"""CoNLL columns, however they are saved, give the same spans or a message that names the cause."""

import re

import pytest

import workbench
from tests.files import refusal, report, said, write
from tests.tasks.spans.runs import SENTENCES, assert_as_usual, conll, refused, rows

BOTH = conll(0, 1, 2)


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
    assert workbench.load("gold.txt", pred="pred.txt").show("1")[0]["text"] == "[NAME_1] sailed to Corby"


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


def test_a_file_of_gold_alone_is_not_scored_against_its_chunks():
    assert "share no type" in refusal(conll(0, "NN", "B-NP", 1), "test.conll")
    assert "--pred FILE" in refusal(conll(0, 1), "test.conll")


def test_unusable_tags():
    assert "read as O: _" in said(assert_as_usual(write("out.conll", BOTH.replace("to O O", "to O _"))))
    assert "MISC, which lacks a prefix" in refusal(BOTH.replace("to O O", "to MISC O"), "out.conll")
    assert "which iob2 does not" in refusal(BOTH.replace("to O O", "to O S-LOC"), "out.conll", scheme="IOB2")
    assert "iob1|iob2" in refusal(BOTH, "out.conll", scheme="iob3")
    assert "7 gold spans are ill formed" in said(report(BOTH.replace("B-", "I-"), "out.conll", scheme="iob2"))


@pytest.mark.parametrize("line", ["{0} 0 0", "doc{0} cat cat"])
def test_rows_of_numbers_or_ids_with_an_empty_row_are_no_sentences(line):
    lines = [line.format(i) for i in range(8)]
    content = "\n".join([*lines[:5], "", *lines[5:]]) + "\n"
    assert "It has one column" in refusal(content, "run.txt")


@pytest.mark.parametrize("step", [1, -1])
def test_tags_are_found_whichever_file_is_named_first(step):
    write("gold.conll", "Mira B-PER\nleft O\n\nLund B-LOC\nwon O\n")
    write("pred.conll", "Mira O\nleft O\n\nLund B-ORG\nwon O\n")
    first, second = [
        lambda: workbench.load(gold="gold.conll", pred="pred.conll"),
        lambda: workbench.load("pred.conll", gold="gold.conll"),
    ][::step]
    first().tag("2", add="club")
    run = second()
    assert list(run.where("tag=club not is:stale").errors().id) == ["2"] and not run.tags()["warnings"]
