import pytest

import workbench
from tests.files import said, write
from workbench.options import Options
from workbench.readers.formats import read_sheet, segments
from workbench.readers.roles import assign_roles
from workbench.readers.sheet import Reading

REF = "spk1-001 open the gate\nspk1-002 shut it\nspk2-001 thank you\n"


def load(ref, hyp, **options):
    return workbench.load(ref=write("ref.txt", ref), hyp=write("hyp.txt", hyp), **options)


def report(ref, hyp, **options):
    return load(ref, hyp, **options).report(resamples=0)


def refusal(ref, hyp, **options):
    with pytest.raises(workbench.WorkbenchError) as caught:
        load(ref, hyp, **options)
    return str(caught.value)


def test_utterances_pair_by_id_in_any_order_after_a_tab_or_spaces():
    result = report(REF, "spk2-001\tthank you\r\nspk1-001   open a gate \n\nspk1-002 shut it")
    assert (result["metrics"]["wer"], result["error_ids"]) == (pytest.approx(1 / 7), ["spk1-001"])
    assert "Kaldi" in said(result) and "--format lines" in said(result) and not result["warnings"]


def test_an_id_alone_is_an_empty_transcript():
    result = report(REF, REF.replace(" shut it", ""))
    assert result["metrics"]["wer"] == pytest.approx(2 / 7) and not result["warnings"]


def test_a_missing_hypothesis_is_all_deletions_and_is_named():
    result = report(REF, "spk1-002 shut it\n")
    assert result["metrics"]["wer"] == pytest.approx(5 / 7)
    assert "spk1-001, spk2-001" in result["warnings"][0] and "deletions" in result["warnings"][0]


def test_a_hypothesis_with_no_reference_is_refused():
    message = refusal(REF, REF + "spk9-001 secret\n")
    assert "hyp.txt, line 4" in message and "spk9-001" in message and "secret" not in message


@pytest.mark.parametrize("repeated", [REF + "spk1-002 again\n", REF + REF])
def test_a_repeated_id_is_refused_and_not_read_as_plain_lines(repeated):
    for message in (refusal(repeated, repeated), refusal(REF, repeated)):
        assert "line 4" in message and "spk1-002" in message and "--format lines" in message


def test_a_tag_that_starts_every_line_stays_in_the_text_with_a_warning():
    tagged = "<2en> a\n<2en> b\n<2en> c\n"
    assert "IDs repeat" in report(tagged, tagged)["warnings"][0]


@pytest.mark.parametrize("ids", [("one", "two"), ("1", "2"), ("é1", "é2"), ("a-1", "b")])
def test_first_words_that_break_the_rule_are_text_unless_the_format_is_named(ids):
    ref, hyp = f"{ids[0]} x\n{ids[1]} y\n", f"{ids[1]} y\n{ids[0]} x\n"
    assert report(ref, hyp)["metrics"]["wer"] == 1
    assert report(ref, hyp, format="kaldi")["metrics"]["wer"] == 0


def test_files_that_only_just_break_the_rule_get_a_warning():
    assert "line 4" in report(REF + "oops x\n", REF + "oops x\n")["warnings"][0]
    assert "scored as words" in report(REF, REF.replace("spk", "utt"))["warnings"][0]
    assert "scored as words" in report(REF, "open the gate\nshut it\nthank you\n")["warnings"][0]


def test_one_code_a_line_is_the_text_itself():
    assert report("AB12\nCD34\nEF56\n", "AB12\nCD34\nEF58\n")["metrics"]["wer"] == pytest.approx(1 / 3)


def test_format_lines_scores_the_ids_as_words():
    assert report(REF, REF.replace("gate", "door"), format="lines")["metrics"]["wer"] == pytest.approx(1 / 10)


def test_sources_and_further_references_are_keyed_too():
    run = workbench.load(
        ref=[write("ref.txt", REF), write("more.txt", "spk1-002 close it\n")],
        hyp=write("hyp.txt", REF.replace("shut", "close")),
        src=write("src.txt", "spk2-001 danke\nspk1-002 zu\nspk1-001 auf\n"),
    )
    assert run.report(resamples=0)["metrics"]["wer"] == 0
    assert run.show("spk1-001")[0]["text"] == "auf"


def test_a_plain_source_pairs_by_position_only_if_the_order_is_beyond_doubt():
    source = write("src.txt", "auf\nzu\ndanke\n")
    assert load(REF, REF, src=source).show("spk1-002")[0]["text"] == "zu"
    assert "src.txt: It has no IDs" in refusal(REF, "".join(reversed(REF.splitlines(True))), src=source)


def test_keyed_hypotheses_pair_with_a_table_of_references():
    table = write("ref.csv", "id,reference\nspk1-002,shut it\nspk2-001,thank you\nspk1-001,open the gate\n")
    assert workbench.load(ref=table, hyp=write("hyp.txt", REF)).report(resamples=0)["metrics"]["wer"] == 0


def test_keyed_hypotheses_take_the_order_of_the_run():
    reading = Reading(Options(), role="hypothesis")
    table = write("run.csv", "id,reference\nspk2-001,a\nspk3-001,b\nspk1-002,c\nspk1-001,d\n")
    run = read_sheet(table, Reading(Options()))
    sides = [("hypothesis", read_sheet(write("hyp.txt", REF), reading))]
    [(_, sheet)] = segments.reconcile(sides, reading, assign_roles(run, []))
    assert sheet.table["hypothesis"].to_pylist() == ["thank you", "", "shut it", "open the gate"]
