import pytest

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
    read = Read(inspect_log(sample(1, None, error={"message": "timed out"})))
    assert "grade" not in read.columns and "not scored" in read.warnings
    assert read["sample_error"] == ["timed out"]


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
