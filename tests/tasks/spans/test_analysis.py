"""A tagger's causes, tables, slices, thresholds, comparisons and exports."""

import pytest

import workbench
from tests.files import SAMPLES, selection_of, write, write_jsonl
from tests.tasks.spans.runs import COUNTS, F1, SENTENCES, conll, loaded, records
from workbench.core.task.analysis import Request
from workbench.progress import Progress

DEMO = SAMPLES / "entities"
TRAINING = ("Ines/B-PER met CORBY/B-PER", "Fenley/B-ORG Glass/I-ORG shut")


def ids(run, query):
    return sorted(each["id"] for each in run.where(query).show())


def test_each_cause_gains_what_mending_its_spans_would():
    found = {each["kind"]: each for each in loaded().causes()["causes"]}
    mended = {
        "wrong-type": ("Corby/B-LOC/B-ORG", "Corby/B-LOC/B-LOC"),
        "boundary": ("Glass/I-ORG/O", "Glass/I-ORG/I-ORG"),
        "type-and-boundary": ("Lake/B-LOC/O Marby/I-LOC/B-PER", "Lake/B-LOC/B-LOC Marby/I-LOC/I-LOC"),
        "missed": ("Tomas/B-PER/O", "Tomas/B-PER/B-PER"),
        "spurious": ("Soon/O/B-LOC", "Soon"),
    }
    assert found.keys() == mended.keys()
    for kind, change in mended.items():
        after = loaded([each.replace(*change) for each in SENTENCES]).report(resamples=0)["metrics"][
            "micro_f1"
        ]
        assert (found[kind]["count"], found[kind]["if_fixed"]["micro_f1"]) == (1, pytest.approx(after))


@pytest.mark.parametrize("form", ["conll", "txt", "jsonl"])
def test_training_refines_the_causes_and_the_slices(form):
    if form == "jsonl":
        write_jsonl(
            "train.jsonl", [{"tokens": each["tokens"], "ner": each["tags"]} for each in records(TRAINING)]
        )
    else:
        write(f"train.{form}", conll(0, "NN", "B-NP", 1, sentences=TRAINING))
    run = loaded(train=f"train.{form}")
    counts = {each["kind"]: each["count"] for each in run.causes()["causes"]}
    assert counts == {"never-seen": 2, "seen-with-another-type": 1, "boundary": 1, "spurious": 1}
    assert run.show("1")[0]["cause_evidence"][0]["text"] == "LOC→ORG “Corby”, in training PER (1)"
    slices = {
        each["query"]: (each["support"], each["metrics"]["micro_recall"])
        for each in run.slices("seen")["slices"]
    }
    assert slices == {"seen=yes": (3, 2 / 3), "seen=other-type": (2, 1 / 2), "seen=no": (2, 0)}
    assert run.report()["per_class"]["PER"]["train"] == 2


def test_new_names_are_not_blamed_unless_they_fail_more():
    def remedy(seen):
        sentences = [f"New{i}/B-PER/O left" for i in range(20)] + [f"Ines/B-PER/{seen} left"] * 20
        run = loaded(sentences, train=write("train.conll", conll(0, 1, sentences=TRAINING)))
        return next(each["remedy"] for each in run.causes()["causes"] if each["kind"] == "never-seen")

    assert "Add more varied" in remedy("B-PER") and "do not clearly fail more" in remedy("O")


def test_slices_by_length_score_just_their_own_spans():
    found = loaded().slices()["by_span_length"]
    assert [(each["support"], each["predicted"], each["metrics"]["micro_f1"]) for each in found] == [
        (5, 7, 0.5),
        (2, 0, 0),
    ]
    assert found == loaded().slices("span_length")["slices"]
    assert [len(loaded().where(each["query"])) for each in found] == [each["n"] for each in found] == [4, 2]


def test_each_cell_of_the_matrix_opens_its_sentences_and_the_rows_add_up():
    run, selection = loaded(), selection_of(write_jsonl("run.jsonl", records()))
    matrix = selection.task.analyses[0].compute(Request(selection, selection.workspace.redactor, Progress()))
    cells = {
        (row.key, title): (int(row.cell(i).text), ids(run, row.query_at(i)))
        for row in matrix.rows
        for i, title in enumerate(matrix.header)
        if row.cell(i).text.isdigit()
    }
    assert cells == {
        ("LOC", "LOC"): (1, ["4"]),
        ("LOC", "ORG"): (1, ["1"]),
        ("LOC", "PER"): (1, ["3"]),
        ("ORG", "boundary"): (1, ["2"]),
        ("PER", "PER"): (2, ["1", "4"]),
        ("PER", "(none)"): (1, ["2"]),
        ("(none)", "LOC"): (1, ["3"]),
    }
    assert sum(each["count"] for each in run.confusions()["confusions"]) == 5


def test_the_queries_of_a_type_and_of_an_entity():
    run = loaded([*SENTENCES, "Tomas/B-PER/O and Tomas/B-PER/B-PER"])
    queries = run.report()["per_class"]["LOC"]["queries"]
    assert [ids(run, queries[key]) for key in ("misses", "false_positives")] == [["1", "3"], ["3"]]
    first, second = run.confusions()["entities"]
    assert [first[key] for key in ("entity", "kind", "count", "right")] == ["Tomas", "missed", 2, 1]
    assert (ids(run, first["query"]), ids(run, second["query"])) == (["2", "6"], ["3"])
    assert (ids(run, "entity=corby"), ids(run, "span=wrong_type")) == (["1", "4"], ["1"])


def test_the_pane_draws_spans_under_their_words(command):
    write_jsonl("run.jsonl", records())
    assert command("show", "run.jsonl", "2", "--show-names").out.splitlines()[:5] == [
        "── 2 · 1 boundary, 1 missed",
        "      Fenley   Glass paid Tomas",
        "gold  ORG───────────      PER───",
        "pred  ORG─────",
        "      boundary            missed",
    ]


def test_spans_inside_others_get_a_line_of_their_own(command):
    spans = [[0, 13, "ORG"], [8, 13, "LOC"]]
    write_jsonl("run.jsonl", [{"text": "Bank of Corby's", "gold": spans, "pred": spans[1:]}])
    assert command("show", "run.jsonl", "1").out.splitlines()[1:5] == [
        "      Bank   of Corby 's",
        "gold  ORG────────────",
        "gold            LOC──",
        "pred            LOC──",
    ]


def test_a_stray_tag_is_a_finding_that_a_scheme_settles():
    sentences = [*SENTENCES, "well ./O/I-PER"]
    (found,) = (each for each in loaded(sentences).report()["checks"] if each["kind"] == "ill-formed")
    assert ids(loaded(sentences), found["query"]) == ["6"]
    assert loaded(sentences, scheme="iob2").report()["span_errors"] == COUNTS


def test_thresholds_are_tuned_for_each_type_on_another_run():
    def scored(name):
        return write_jsonl(
            name,
            [each | {"scores": [0.6 if t == "Soon" else 0.9 for t in each["tokens"]]} for each in records()],
        )

    found = workbench.load(scored("run.jsonl"), tune_on=scored("val.jsonl")).report()
    assert (
        found["span_errors"] == COUNTS | {"spurious": 0} and 0.6 < found["tuning"]["thresholds"]["LOC"] <= 0.9
    )
    assert ids(workbench.load("run.jsonl", threshold="LOC=0.7"), "is:flipped") == ["3"]
    with pytest.raises(workbench.WorkbenchError, match="score for each predicted span"):
        loaded(threshold=0.5)


def test_the_gap_between_two_taggers_is_split_exactly_by_kind():
    better = [
        each.replace("Soon/O/B-LOC", "Soon").replace("Glass/I-ORG/O", "Glass/I-ORG/I-ORG")
        for each in SENTENCES
    ]
    better[4] = "nothing/O/B-MISC happened"
    better[2] = "Soon at Lake/B-LOC/O Marby/I-LOC/O"
    run = loaded(against=write_jsonl("b.jsonl", records(better)))
    (found,) = run.compare()["comparisons"]
    kinds = {each["kind"]: each for each in found["span_errors"]}
    assert sum(each["f1_delta"] for each in kinds.values()) == pytest.approx(
        found["metrics"]["micro_f1"]["delta"]
    )
    assert found["metrics"]["micro_f1"]["b"] == 8 / 13
    assert (kinds["missed"]["a"], kinds["missed"]["b"], ids(run, kinds["missed"]["query"])) == (
        1,
        2,
        ["2", "3"],
    )
    assert [each["label"] for each in run.show("5")[0]["b.pred_spans"]] == ["MISC"]


def test_conll_files_are_compared_and_gated(command):
    write("gold.conll", conll(0, 1))
    write("a.conll", conll(0, 2))
    write("both.conll", conll(0, 1, 2))
    write("b.conll", conll(0, 1))
    for named in (["--gold", "gold.conll", "--pred", "a.conll"], ["both.conll"]):
        (found,) = command.json("compare", *named, "--against", "b.conll")["comparisons"]
        assert (found["fixed"], found["metrics"]["micro_f1"]["delta"]) == (3, pytest.approx(1 - F1))
    assert [command("check", "both.conll", "--require", f"micro_f1>{x}").status for x in (0.4, 0.5)] == [0, 1]


@pytest.mark.parametrize("suffix", ["jsonl", "parquet", "csv", "xlsx"])
def test_an_export_has_the_offsets_and_opens_as_a_run(suffix):
    loaded().export(f"out.{suffix}", all=True)
    again = workbench.load(f"out.{suffix}", col=["gold=gold_spans", "pred=pred_spans"]).report(resamples=0)
    assert again["span_errors"] == COUNTS


def test_an_export_without_texts_has_no_entity():
    for suffix in ("jsonl", "html", "md"):
        loaded([*SENTENCES, "Tomas/B-PER/O"]).export(
            path := write(f"out.{suffix}", ""), text=False, force=True
        )
        assert "Tomas" not in path.read_text() and "PER" in path.read_text()


def test_the_demo_has_leaks_and_new_names():
    run = workbench.load(DEMO)
    assert run.leaks()["counts"]["exact"] == 11 and run.causes()["causes"][0]["kind"] == "never-seen"
