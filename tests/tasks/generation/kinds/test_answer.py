import pytest

import workbench
from tests.files import SAMPLES, write, write_jsonl
from tests.tui.driving import opened
from workbench.tasks.generation.answers.extraction import extract

STEPS = "First find what the tank holds. Then work out how much of it has to drain away, and by when. " * 3


def run_of(*examples, **options):
    """Each example is a gold answer or several, an output, and maybe more columns."""
    records = [
        {"question": "Which is it?", "answers": gold if isinstance(gold, list) else [gold], "output": output}
        | dict(*more)
        for gold, output, *more in examples
    ]
    return workbench.load(write_jsonl("run.jsonl", records), **options)


def scores(gold, output):
    found = run_of((gold, output)).report(resamples=0)["metrics"]
    return found["answer_match"], pytest.approx(found["answer_f1"]), found["answer_contains"]


@pytest.mark.parametrize(
    ("gold", "output", "wanted"),
    [
        ("The Nile", "nile!", (1, 1, 1)),
        (["Ada Byron", "Lovelace"], "Ada Lovelace", (0, 2 / 3, 1)),
        ("tom tom club", "tom club club", (0, 2 / 3, 0)),
        ("17", "in 2017", (0, 0, 0)),
        ("Saint-Malo", "saintmalo", (1, 1, 1)),
        ("Oslo", "It is not Bergen or Oslo. Answer: Bergen", (0, 0, 1)),
        ("Half is 9. #### 18", r"So we get $\boxed{18}$.", (1, 1, 1)),
    ],
)
def test_answers_are_scored_by_squads_rules_against_their_best_reference(gold, output, wanted):
    assert scores(gold, output) == wanted


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("Paris", "Paris"),
        ("The answer is 3. No, the answer is 4.5. That is all.", "4.5"),
        ("**Final answer:** J. R. R. Tolkien.", "J. R. R. Tolkien"),
        ("Answer:\nSt. Louis", "St. Louis"),
        (r"The answer is \boxed{\frac{1}{2}}, I think", r"\frac{1}{2}"),
        ("<think>The answer is 5?</think> 6", "6"),
        ("The answer is 1. <answer> two </answer>", "two"),
        ("So 9 times 2.\n#### 18", "18"),
        ("The answer is $12$.", "12"),
        ("Answer: $12", "$12"),
        ("The answer is **5** apples.", "5"),
        (r"\boxed{\text{4}}", "4"),
        ("The correct option is (B).", "(B)"),
    ],
)
def test_the_marked_answer_is_taken_from_the_reasoning(output, answer):
    assert extract(output).text == answer


def test_a_choice_of_a_is_not_taken_for_an_article():
    outputs = ["A", "(a)", "The answer is A) Paris", "", "the", "B", "A bird would know."]
    report = run_of(*(("A", each) for each in outputs)).report(resamples=0)
    assert report["error_ids"] == ["4", "5", "6", "7"]
    assert report["headline"] == ["answer_match"] and "answer_f1" not in report["metrics"]


@pytest.mark.parametrize(
    ("gold", "output", "cause"),
    [
        ("15", STEPS + "Divide the", "cut-off"),
        ("15", "<think>A third of it is", "cut-off"),
        ("15", "It is the tank of " * 12, "looping"),
        ("15", "", "no-answer"),
        ("hemlock", "I'm sorry, but I can't help with that.", "refusal"),
        ("15", STEPS + "That takes 15 hours.", "extraction"),
        ("Reykjavík", "reykjavik", "other-form"),
        ("20 July 1969", "July 20th, 1969", "other-form"),
        ("8", "eight", "other-form"),
        (r"\frac{1}{2}", "0.5", "other-form"),
        ("Vincent van Gogh", "Van Gogh", "other-words"),
        ("Dostoevsky", "Dostoyevsky", "other-words"),
        ("Mount Ossa", "Mount Wellington", "partly-right"),
        ("George II", "George III", "wrong-answer"),
        ("100", "100 - 20 = 80", "wrong-answer"),
        ("Missouri River", "Mississippi River", "partly-right"),
        ("3 May 1990", "4 May 1990", "wrong-answer"),
        ("y = 2x + 1", "y = 3x + 1", "wrong-answer"),
        ("3 to 1", "1 to 3", "partly-right"),
        ("guilty", "not guilty", "partly-right"),
        ("15", STEPS + "Answer: 16", "wrong-answer"),
    ],
)
def test_each_way_of_going_wrong_has_its_cause(gold, output, cause):
    assert [each["kind"] for each in run_of((gold, output)).causes()["causes"]] == [cause]


def test_the_log_can_say_that_an_output_was_cut_off():
    run = run_of(
        ("15", "First find", {"finish_reason": "length"}), ("15", "First find", {"finish_reason": "stop"})
    )
    assert list(run.errors().cause) == ["cut-off", "wrong-answer"]


def test_a_grade_that_disagrees_with_the_match_is_a_finding_whose_query_opens_it():
    examples = [("Oslo", "Answer: Oslo", 0), ("Rome", "Roma", 1), ("Bern", "Bern", 1), ("Riga", "Kyiv", 0)]
    run = run_of(*((gold, output, {"grade": grade}) for gold, output, grade in examples))
    report = run.report(resamples=0)
    found = [each["query"] for each in report["checks"] if each["kind"] == "grade-disagrees"]
    assert [[each["id"] for each in run.where(query).show()] for query in found] == [["1"], ["2"]]
    assert report["headline"][0] == "grade" and list(run.errors().cause) == ["grader", "wrong-answer"]


def test_a_match_that_rests_on_a_deleted_decimal_point_is_a_finding():
    run = run_of(("1.5", "15"), ("-3", "3"), ("1,000", "1000"), ("5%", "5"))
    assert run.report(resamples=0)["metrics"]["answer_match"] == 1
    assert sorted(each["id"] for each in run.where("is:number-hidden").show()) == ["1", "2"]


@pytest.mark.parametrize(
    "answers",
    [
        ["Oslo", "Kristiania"],
        {"text": ["Oslo"], "answer_start": [4]},
        [{"text": "Oslo", "answer_start": 4}],
        {"value": "Kristiania", "aliases": ["Oslo"]},
    ],
)
def test_gold_answers_are_read_as_data_sets_shape_them(answers):
    records = [{"question": "Where?", "answers": answers, "prediction": each} for each in ("oslo", "Bergen")]
    report = workbench.load(write_jsonl("run.jsonl", records)).report(resamples=0)
    assert (report["outputs"], report["error_ids"]) == ("answer", ["2"])


def test_short_texts_that_answer_nothing_stay_text_until_the_kind_is_given(command):
    (
        write("ref.txt", "lights on\nstop now\nlouder please\n"),
        write("hyp.txt", "Lights on.\nstop\nlouder please\n"),
    )
    files = "--ref", "ref.txt", "--hyp", "hyp.txt"
    assert [command.json("report", *files)[key] for key in ("outputs", "errors")] == ["text", 2]
    assert command.json("report", *files, "--outputs", "answer")["errors"] == 1
    assert "needs a column of messages" in command.refusal("report", *files, "--outputs", "chat")


def test_the_printed_report_leaves_out_word_scores_and_json_still_has_them(command):
    assert "WER" not in command("report", SAMPLES / "answers").out
    assert "wer" in command.json("report", SAMPLES / "answers", "--resamples", 0)["metrics"]
    assert "WER" in command("report", SAMPLES / "answers", "--metrics", "wer").out


def test_a_normalisation_applies_before_the_match():
    assert run_of(("twenty five", "25"), normalize="english").report(resamples=0)["errors"] == 0


def test_an_answer_that_is_hidden_by_a_cue_in_the_reasoning_stays_hidden(command):
    run_of(("Ilse Maro", "My name is Tovel Quist. Answer: Tovel Quist"))
    said = command("show", "run.jsonl").out + str(command.json("show", "run.jsonl"))
    assert "Tovel" not in said and "answer   [NAME_2]" in said


async def test_the_pane_has_the_question_then_the_answer_beside_gold_then_the_reasoning():
    async with opened(SAMPLES / "answers", where="id=q-03") as screen:
        lines = (
            "question What is the capital of Turkey?",
            "answer   Istanbul",
            "gold     Ankara",
            "output   The largest",
        )
        places = [screen.lines.index(screen.line(each)) for each in lines]
        assert places == sorted(places) and "Words" not in screen.lines[1]


async def test_a_queue_of_verdicts_gives_the_share_of_errors_that_are_right():
    async with opened(SAMPLES / "answers") as screen:
        await screen.answer("Q", "4 is:error")
        await screen.press("Y", "X", "X", "X", "T")
        assert "25%" in screen.line("pass  1 of 4")


@pytest.mark.parametrize(
    ("gold", "output", "warning"),
    [
        ("2", "Answer: C", "the answers are letters"),
        ("Oslo|Kristiania", "Oslo", "several answers"),
        ("4", "He eats one, so he now has 4 apples.", "marks no answer"),
    ],
)
def test_a_match_of_the_wrong_things_gets_a_warning(gold, output, warning):
    assert warning in " ".join(run_of((gold, output)).report(resamples=0)["warnings"])


@pytest.mark.parametrize(
    "rows", ["3.0,Answer: 3\n2.5,Answer: 2.5\n", """"[""O'Neil"" 'Neil']",Neil\n"['Oslo' 'Bergen']",Oslo\n"""]
)
def test_gold_is_read_as_pandas_and_numpy_save_it(rows):
    report = workbench.load(write("run.csv", "answers,prediction\n" + rows)).report(resamples=0)
    assert (report["outputs"], report["errors"]) == ("answer", 0)


def test_the_json_of_tags_leaks_and_rankings_keeps_the_metrics_that_it_had(command):
    run, other = SAMPLES / "answers", SAMPLES / "answers/predictions.jsonl"
    ranked = command.json("compare", run, "--against", other, "--resamples", 0)["ranking"]["runs"][0]
    for found in (command.json("tags", run), command.json("leaks", run, "--train", other), ranked):
        assert {"answer_match", "wer", "bleu"} <= found["metrics"].keys()
    assert "WER" not in command("tags", run).out + command("compare", run, "--against", other).out
