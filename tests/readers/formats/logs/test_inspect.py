import json

import pytest

import workbench
from tests.files import write
from tests.readers.formats.logs.logs import (
    HEADER,
    Read,
    deflated,
    entries,
    inspect_log,
    refused,
    sample,
    zstd,
)
from workbench.readers import limits


@pytest.mark.parametrize("pack", [None, deflated, zstd])
def test_each_container_gives_the_samples_in_order_of_id(pack):
    samples = sample(10, "I", "an owl"), sample(2)
    read = Read(pack(entries(*samples)) if pack else inspect_log(*samples))
    assert (read["id"], read["hypothesis"], read["grade"]) == (["2", "10"], ["a wren", "an owl"], [1, 0])
    assert (read.sheet.card, read.warnings) == ({"model": "acme/small", "dataset": "birds"}, "")
    assert read["explanation"] == ["as judged"] * 2


def test_scores_of_each_kind_become_numbers_and_an_absent_one_is_null():
    values = ["C", "I", "P", "N", 0.25, True, "no", "0.75", float("nan"), None]
    read = Read(inspect_log(*(sample(i, value) for i, value in enumerate(values))))
    assert read["grade"] == [1, 0, 0.5, 0, 0.25, 1, 0, 0.75, None, None]


def test_each_key_of_a_score_can_be_the_grade():
    log = inspect_log(sample(1, {"stars": 4, "true": "C", "kind": 0}))
    assert Read(log).choices["grade"] == ["match.true", "match.kind"]
    assert (Read(log, grade="match.kind")["grade"], Read(log)["match.stars"]) == ([0], [4])
    assert "match.true, match.kind" in refused(log, grade="match")


def test_an_unscored_log_has_no_grade():
    read = Read(inspect_log(sample(1, None, error={"message": "timed out"}), sample(2, None)))
    assert "grade" not in read.columns and "not scored" in read.warnings
    assert read["sample_error"] == ["timed out", None] and read["reference"] == [None, "a wren"]


def test_epochs_are_examples_grouped_by_sample():
    read = Read(inspect_log(sample("a", epoch=2), sample("a")))
    assert (read["id"], read["group"]) == (["a_epoch_1", "a_epoch_2"], ["a", "a"])


def test_messages_and_attachments_become_text():
    parts = [{"type": "text", "text": "attachment://f0"}, {"type": "image", "image": "data:"}]
    given = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": parts}]
    output = [{"type": "reasoning", "reasoning": "hm"}, {"type": "text", "text": "a jay"}]
    read = Read(inspect_log(sample(1, output=output, input=given, attachments={"f0": "Who?"})))
    assert (read["text"], read["hypothesis"]) == (["system: Be brief.\n\nuser: Who?\n[image]"], ["a jay"])
    assert "sample 1" in refused(inspect_log(sample(1, input=given)))


def test_multiple_choice_is_classification_by_the_scorers_answer():
    def chose(id, target, answer, value):
        scores = {"choice": {"value": value, "answer": answer}}
        return sample(id, output="ANSWER: A", target=target, choices=["owl", "jay"], scores=scores)

    read = Read(
        inspect_log(chose(1, "B", "B", "C"), chose(2, "A", "", "I"), chose(3, ["B", "A"], "A, B", "C"))
    )
    assert (read["gold"], read["pred"]) == (["B", "A", "A+B"], ["B", "no answer", "A+B"])
    assert (read.sheet.task, read["pred_choice"][0], read.warnings) == ("classification", "jay", "")


def test_unscored_multiple_choice_is_read_from_the_output():
    log = inspect_log(sample(1, None, "Not A.\nANSWER: B", target="A", choices=["owl", "jay"]))
    assert Read(log)["pred"] == ["B"]


def test_an_unfinished_archive_is_read_with_a_warning():
    read = Read(deflated({"_journal/start.json": {"eval": HEADER["eval"]}, "samples/1.json": sample(1)}))
    assert "did not finish" in read.warnings and read.sheet.card["model"] == "acme/small"


def test_an_archive_cut_short_is_refused():
    assert "cut short" in refused(deflated(entries(sample(1)))[:-30])


def test_an_entry_larger_than_declared_is_refused():
    assert "damaged" in refused(zstd(entries(sample(1)), declared=20))


def test_an_entry_too_large_for_memory_is_not_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "free_memory", lambda: 2**20)
    assert "free memory" in refused(zstd(entries(sample(1, output="la" * 2**20))))


BIRDS = ["owl", "jay", "wren", "tit", "rook"]
CRASH = {"error": {"message": "timed out"}, "scores": None}


def picked(id, target, answer, value, scorer="choice", **fields):
    scores = {scorer: {"value": value, "answer": answer}}
    return sample(id, output="", target=target, **{"choices": BIRDS, "scores": scores} | fields)


def reported(*samples, pack=None, **options):
    content = pack(entries(*samples)) if pack else json.dumps(inspect_log(*samples))
    return workbench.load(write("log", content), **options).report(resamples=0)


@pytest.mark.parametrize("pack", [None, deflated])
@pytest.mark.parametrize(("choices", "task"), [(BIRDS, "classification"), (None, "generation")])
def test_errored_and_unscored_samples_are_named_and_left_out(pack, choices, task):
    result = reported(
        picked(1, "A", "A", "C", choices=choices),
        picked(2, "A", "B", "I", choices=choices),
        picked(3, "Z", "", "I", choices=choices, **CRASH),
        picked(4, "A", "B", float("nan"), choices=choices),
        pack=pack,
    )
    assert (result["task"], result["n"], result["error_ids"]) == (task, 2, ["2"])
    assert result["metrics"]["grade"] == result["metrics"].get("accuracy", 0.5) == 0.5
    warnings = " ".join(result["warnings"])
    assert "1 sample ended in an error, and so is read as unlabelled: 3." in warnings
    assert "1 sample got no score, and so is read as unlabelled: 4." in warnings


def test_a_sample_that_was_scored_in_spite_of_an_error_counts():
    result = reported(picked(1, "A", "A", "C"), picked(2, "A", "", "I", error=CRASH["error"]))
    assert (result["n"], result["metrics"]["accuracy"]) == (2, 0.5)


def test_a_side_file_may_cover_the_errored_samples():
    topics = write("topics.csv", "id,topic\n1,x\n2,y\n")
    assert reported(picked(1, "A", "A", "C"), picked(2, "A", "", "I", **CRASH), with_=[topics])["n"] == 1


def test_a_log_of_errors_alone_is_refused_with_the_first():
    message = refused(inspect_log(sample(1, **CRASH), sample(2, **CRASH)))
    assert "Every sample ended in an error" in message and "timed out" in message


def test_a_lost_epoch_is_said_to_change_the_weights():
    read = Read(inspect_log(sample(1), sample(1, epoch=2, **CRASH), sample(2), sample(2, epoch=2)))
    assert "1_epoch_2" in read.warnings and "its figure may differ" in read.warnings


@pytest.mark.parametrize("scorer", ["choice", "pattern"])
@pytest.mark.parametrize("answer", ["AC", "CA", "A, C"])
@pytest.mark.parametrize("target", ["AC", "A,C", "C A", ["A", "C"]])
def test_letters_may_be_joined_or_apart(target, answer, scorer):
    read = Read(inspect_log(picked(1, target, answer, "C", scorer)))
    assert (read["gold"], read["pred"], read.warnings) == (["A+C"], ["A+C"], "")


def test_joined_letters_are_read_from_an_unscored_output():
    assert Read(inspect_log(sample(1, None, "ANSWER: BD", target="B", choices=BIRDS)))["pred"] == ["B+D"]


@pytest.mark.parametrize(
    ("target", "choices"),
    [("BAD", BIRDS), ("ace", BIRDS), ("ACE", ["ace", *BIRDS]), ("A", None), ("A", ["O", "A", "B"])],
)
def test_a_free_text_target_is_not_taken_for_letters(target, choices):
    read = Read(inspect_log(picked(1, target, target, "C", "match", choices=choices)))
    assert (read.sheet.task, read["reference"]) == ("generation", [target])


def test_the_choice_scorer_reads_any_target_as_letters_and_counts_on_after_z():
    many = [f"bird {i}" for i in range(28)]
    read = Read(inspect_log(picked(1, "BAD", "A, B, D", "C"), picked(2, "2", "2", "C", choices=many)))
    assert read["gold_choice"] == read["pred_choice"] == ["owl | jay | tit", "bird 27"]
