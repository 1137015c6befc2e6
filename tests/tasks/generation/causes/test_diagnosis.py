import textwrap

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.files import SAMPLES, selection_of, write
from tests.tasks.generation.causes.diagnosed import Diagnosed
from workbench.core.task.diagnosis import GENERAL_CAUSES
from workbench.progress import Cancelled, Progress

WORDS = "the The a , for ever forever um you know 1.5 15 ten Oslo cat cats not don't do and é 犬"
sentences = st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.lists(sentences, min_size=1, max_size=2), sentences), min_size=8, max_size=12),
    st.sampled_from(["none", "lower,punct"]),
    st.randoms(),
)
def test_each_edit_is_one_unit_with_at_most_one_kind_and_mending_it_removes_one_edit(pairs, steps, chance):
    run = Diagnosed(*pairs, (["the cat"], "the cat"), normalize=steps)
    edits, rows = run.selection.scored.score("edits"), run.found.rows
    assert (np.bincount(rows, minlength=len(edits)) == edits).all() and (np.diff(rows) >= 0).all()
    assert (sum(cause.fits.astype(int) for cause in run.found.causes) <= 1).all()
    chosen = np.array([chance.random() < 0.5 for _ in rows], bool)
    assert run.if_fixed("words", chosen)[1:].sum() == (~chosen).sum()
    assert run.if_fixed("characters", np.ones(len(rows), bool))[0] == 0


@pytest.mark.parametrize("family", ["words", "characters", "bleu", "chrf", "rouge", "cider", "exact"])
def test_if_fixed_is_the_score_of_the_outputs_with_only_those_edits_mended(family):
    references = ["Open the gate\nand feed the goat", "Ring me at ten", "The hens are out", "Shut it"]
    outputs = ["open the gate\nand feed piano", "ring me at ten", "the hens are", "shut it"]
    mended = ["Open the gate\nand feed piano", "Ring me at ten", "The hens are", "shut it"]
    run, wanted = (
        Diagnosed(*zip(references, each, strict=True), where="id!=4") for each in (outputs, mended)
    )
    assert run.if_fixed(family, run.causes["case"].fits) == pytest.approx(wanted.selection.totals(family))


def test_only_the_edits_of_examples_that_count_as_errors_are_units():
    run = Diagnosed(("a b c", "A b c"), ("a b c", "A B x"), error_when="edits>1")
    assert run.found.rows.tolist() == [1, 1, 1] and run.found.unit == "edits"
    assert run.if_fixed("words", run.causes["case"].fits)[1:].sum() == 2


def test_a_graded_run_keeps_the_general_causes():
    frame = pd.DataFrame({"reference": ["Yes", "No"], "hypothesis": ["yes", "yes"], "grade": [1, 0]})
    selection = selection_of(data=frame, outputs="text")
    found = selection.task.diagnose(selection.scored, selection.errors, None, Progress())
    assert (found.unit, found.rows.tolist(), selection.task.causes) == ("errors", [1], GENERAL_CAUSES)


def test_cancelled_work_keeps_nothing_and_can_be_done_again():
    selection = selection_of(SAMPLES / "speech")
    with pytest.raises(Cancelled):
        selection.task.diagnose(selection.scored, selection.errors, None, Progress(cancelled=True))
    assert len(selection.task.diagnose(selection.scored, selection.errors, None, Progress()).rows)


def test_the_reason_quotes_the_commonest_edits_and_the_remedy_keeps_the_steps_that_are_on():
    pairs = [("The end", "the end")] * 2 + [("so I go", "so i go")]
    explained = Diagnosed(*pairs).explained("case")
    assert explained.reason.endswith(": The → the (2), I → i (1).")
    assert explained.remedy == "To ignore case, use --normalize lower."
    assert "--normalize lower,punct." in Diagnosed(*pairs, normalize="punct").explained("case").remedy


def test_a_normaliser_is_advised_only_where_it_would_help():
    assert "--normalize english" in Diagnosed(("the colour", "the color")).explained("spelling").remedy
    assert "--normalize" not in Diagnosed(("the colour", "the coluor")).explained("spelling").remedy
    assert "--normalize english" in Diagnosed(("the ten", "the 10")).explained("number").remedy
    assert "--normalize" not in Diagnosed(("the 1,5", "the 15")).explained("number").remedy


def test_what_is_said_of_each_kind_fits_the_screen():
    selection = selection_of(SAMPLES / "speech")
    found, causes = (
        selection.task.diagnose(selection.scored, selection.errors, None, Progress()),
        selection.task.causes,
    )
    assert [*(cause.kind for cause in found.causes), "unexplained"] == list(causes)
    redactor = selection.workspace.redactor
    said = [each.explain(np.flatnonzero(each.fits), redactor) for each in found.causes if each.fits.any()]
    for title, reason, remedy in [*said, *causes.values()]:
        assert len(title) <= 34 and len(textwrap.wrap(reason, 76) + textwrap.wrap(f"Try: {remedy}", 76)) <= 3


def test_the_evidence_lists_an_examples_edits_and_says_when_a_value_is_the_same():
    run = Diagnosed(("add 1.5 cups and ten eggs to the mix", "add 15 cups and 10 eggs to mix"))
    assert run.evidence("number") == "1.5 → 15, ten → 10 (same value)"
    assert run.evidence("function-word") == "lost “the”"


@pytest.mark.parametrize("normalize", ["none", "lower,punct", "english"])
def test_no_sensitive_text_or_control_code_is_quoted(normalize):
    run = Diagnosed(
        ("my name is Ottoline Farthing", "my name is ottoline Farthng"),
        ("call 212-555-0188 at noon", "call 212-555-0189 at noon"),
        ("write to kestrel@example.org or to the office", "write to"),
        ("pay with the card", "pay with the card number 4111 1111 1111 1111"),
        ("kestrel@example.org is the address", "is the address kestrel@example.org"),
        ("the end", "the end \x1b[31mof red text"),
        normalize=normalize,
    )
    said = [
        text
        for kind, cause in run.causes.items()
        for row in set(run.found.rows[cause.fits].tolist())
        for text in (*run.explained(kind), run.evidence(kind, row))
    ]
    secrets = ("ttoline", "arth", "018", "kestrel", "1111", "\x1b")
    assert len(said) >= 16 and not [text for text in said if any(each in text for each in secrets)]


def test_nothing_is_quoted_from_a_masked_column(monkeypatch):
    monkeypatch.setenv("WORKBENCH_CONFIG", str(write("config.toml", '[redact]\ncolumns = ["reference"]\n')))
    run = Diagnosed(("the hen ; the egg", "the hen the egg"))
    assert ";" not in run.explained("punctuation").reason + run.evidence("punctuation")
