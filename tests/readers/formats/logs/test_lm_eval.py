import math

import pytest

import workbench
from tests.files import write
from tests.readers.formats.logs.logs import Read, generated, harness, lines, question, refused

YES, NO = {"yes": -1, "no": -2}, {"yes": -3, "no": -1}


def test_shared_choices_are_the_labels_and_the_likeliest_is_predicted():
    read = Read(lines(question(0, "0", YES, acc=1.0), question(1, "0", NO, acc=0.0)))
    assert (read["gold"], read["pred"], read["grade"]) == (["yes", "yes"], ["yes", "no"], [1, 0])
    assert read["prob_yes"][0] == pytest.approx(1 / (1 + math.exp(-1)))
    assert "softmax" in read.guesses and not read.warnings


def test_choices_that_vary_become_letters_and_keep_their_texts():
    read = Read(lines(question(0, "1", YES), question(1, "2", {"owl": -4, "jay": -3, "wren": -1})))
    assert (read["gold"], read["pred"], read["prob_C"][0]) == (["B", "C"], ["A", "C"], 0)
    assert (read["gold_choice"], read["choice_C"]) == (["no", "wren"], [None, "wren"])


@pytest.mark.parametrize("target", [1, "1", "B", "(B)", "no", " no", [1], "[1]"])
def test_a_target_may_be_an_index_a_letter_or_a_text(target):
    assert Read(lines(question(0, target, YES, acc=0.0)))["gold"] == ["no"]


@pytest.mark.parametrize(("acc", "gold"), [(1.0, "1"), (0.0, "2")])
def test_the_logged_accuracy_tells_an_index_from_a_choice_that_is_a_number(acc, gold):
    assert Read(lines(question(0, "1", {"1": -1, "2": -2}, acc=acc)))["gold"] == [gold]


def test_any_of_several_correct_choices_is_right():
    read = Read(lines(question(0, "[0, 2]", {"a": -3, "b": -2, "c": -1}, acc=1.0)))
    assert (read["gold"], read["correct_choices"], read.warnings) == (["c"], ["a, c"], "")


def test_acc_norm_predicts_by_likelihood_per_character():
    # Counting the space before each choice would favour the short one.
    log = lines(question(0, "1", {"a": -1, "bbbb": -3.5}, acc=0.0, acc_norm=1.0))
    plain, normed = Read(log), Read(log, grade="acc_norm")
    assert (plain["pred"], normed["pred"], normed.warnings) == (["a"], ["bbbb"], "")
    assert normed.choices["grade"] == ["acc_norm", "acc"] and normed["acc"] == [0]


def test_a_grade_that_the_predictions_do_not_explain_is_warned_of():
    assert "disagrees" in Read(lines(question(0, "0", YES, acc=0.0))).warnings


def test_unconditional_requests_are_not_choices():
    requests = [("Q", " a"), ("Q", " b"), ("", "a"), ("", "b")]
    log = lines(harness(0, "1", requests, [[n, False] for n in (-1, -2, -1, -9)], acc=0, acc_mutual_info=1))
    assert (Read(log)["pred"], Read(log, grade="acc_mutual_info")["pred"]) == (["a"], ["b"])


@pytest.mark.parametrize("doc", [{"answer": "2"}, {"other": 1}])
def test_gold_is_found_when_the_contexts_are_the_choices(doc):
    requests = [("Of the two, Ann", " sang."), ("Of the two, Amy", " sang.")]
    read = Read(lines(harness(0, "sang.", requests, [[-1, False], [-2, False]], doc=doc, acc=0.0)))
    assert (read["text"], read["gold"]) == (["Of the two, _ sang."], ["Of the two, Amy"])


def test_an_old_log_is_an_array_with_lists_for_arguments_and_unnamed_filters():
    old = {"doc_id": 0, "doc": {}, "target": 4, "arguments": [["2+2", {}]], "resps": [["so 4"]]}
    log = [{**old, "filtered_resps": ["?"], "em": 0}, {**old, "filtered_resps": ["4"], "em": 1}]
    assert (Read(log)["grade"], Read(log, log_filter="2")["grade"]) == ([0], [1])
    assert (Read(log)["reference"], Read(log)["response"]) == (["4"], ["so 4"])


def test_one_filter_is_read_and_an_unknown_name_lists_the_known():
    log = lines(generated(0, "4", "?", filter="strict", em=0), generated(0, "4", "4", filter="loose", em=1))
    assert Read(log).choices["log_filter"] == ["strict", "loose"]
    assert Read(log, log_filter="loose")["hypothesis"] == ["4"]
    assert "strict, loose" in refused(log, log_filter="x") and "takes: em" in refused(log, grade="x")


def test_a_printed_list_is_several_references_unless_the_document_has_it_as_text():
    log = lines(generated(0, "['a', 'b']", "a"), generated(1, "['c']", "a", doc={"answer": "['c']"}))
    assert Read(log)["reference"] == [["a", "b"], ["['c']"]]


def test_corpus_metrics_are_no_grade():
    log = lines(generated(0, "a", "a", bleu=["a", "a"], rouge=41.0))
    assert "grade" not in Read(log).columns and "no grade" in Read(log).warnings
    assert "is no grade" in refused(log, grade="rouge")


def test_fields_of_the_document_take_no_role():
    read = Read(lines(generated(0, "a", "a", doc={"label": 1, "split": "train"}, em=1, score=0.5)))
    assert set(read.columns.roles) == {"id", "text", "reference", "hypothesis", "grade"}
    assert (read["doc.label"], read["metric.score"]) == ([1], [0.5])


def test_a_lone_continuation_is_judged_by_its_grade():
    read = Read(lines(harness(0, " end", [("The", " end")], [["-0.5", "True"]], perplexity=-0.5, acc=1)))
    assert (read["grade"], read["loglikelihood"]) == ([1], [-0.5]) and "reference" not in read.columns


def test_a_first_line_longer_than_the_head_is_recognised():
    assert Read(lines(generated(0, "a", "b", doc={"story": "{x " * 100_000})))["hypothesis"] == ["b"]


def test_the_summary_points_to_the_samples():
    assert "samples_" in refused({"results": {"t": {"alias": "t"}}, "versions": {}, "config": {}})


def test_a_bad_likelihood_is_refused_by_line():
    assert "line 2" in refused(lines(question(0, "0", YES), question(1, "0", {"yes": "nan", "no": -1})))


def test_accuracy_equals_the_grade():
    path = write("s.jsonl", lines(question(0, "0", YES, acc=1.0), question(1, "0", NO, acc=0.0)))
    metrics = workbench.load(path).report(resamples=0)["metrics"]
    assert metrics["accuracy"] == metrics["grade"] == 0.5


def truthful(doc_id, scores, labels):
    weights = [math.exp(score) for score in scores.values()]
    share = sum(weight for weight, label in zip(weights, labels, strict=True) if label) / sum(weights)
    doc = {
        "mc1_targets": {"choices": ["a", "c"], "labels": [1, 0]},
        "mc2_targets": {"choices": list(scores), "labels": labels},
    }
    return question(doc_id, "0", scores, doc=doc, acc=share)


TRUTHFUL = [
    truthful(0, {"a": -3, "b": -1, "c": -2}, [1, 1, 0]),
    truthful(1, {"a": -3, "b": -2, "c": -1}, [1, 1, 0]),
]


def test_any_true_choice_of_mc2_is_right_and_its_share_is_the_grade():
    result = workbench.load(write("s.jsonl", lines(*TRUTHFUL))).report(resamples=0)
    assert (result["error_ids"], result["metrics"]["accuracy"]) == (["1"], 0.5)
    assert not Read(lines(*TRUTHFUL)).warnings
    assert result["metrics"]["grade"] == pytest.approx((TRUTHFUL[0]["acc"] + TRUTHFUL[1]["acc"]) / 2)


def test_the_true_choices_of_mc2_are_found_without_their_texts_or_a_score():
    doc = {"mc2_targets": {"labels": [1, 1, 0]}}
    assert Read(lines(question(0, "0", {"a": -3, "b": -1, "c": -2}, doc=doc, bypass=999)))["gold"] == ["b"]


def test_mc1_keeps_its_one_true_choice_though_the_document_has_those_of_mc2():
    read = Read(lines(TRUTHFUL[0] | {"acc": 0.0}))
    assert (read["gold"], read["pred"], read.warnings) == (["a"], ["b"], "")


def test_partial_credit_that_the_target_cannot_explain_is_warned_of():
    assert "may be correct too" in Read(lines(*(each | {"doc": {}} for each in TRUTHFUL))).warnings


@pytest.mark.parametrize(
    "doc",
    [
        {"flags": [1, 1, 0]},
        {"target_scores": {"a": 1, "b": 1, "c": 0}},
        {"options": ["a", "b", "c"], "accepted": ["a", "b"]},
        {"entities": ["Ann", "Bo", "Cy"], "answers": ["Ann", "Bo"]},
    ],
)
@pytest.mark.parametrize(("em", "gold"), [(1.0, "b"), (0.0, "a")])
def test_a_documents_other_true_choices_count_only_if_the_log_counted_them(doc, em, gold):
    read = Read(lines(question(0, "0", {"a": -3, "b": -1, "c": -2}, doc=doc, em=em)))
    assert (read["gold"], read.warnings) == ([gold], "")
