from pathlib import Path

import pytest
from bert_score import BERTScorer
from transformers import AutoModel, AutoTokenizer

from tests.files import pairs, write_jsonl
from tests.tasks.generation.metrics.corpora import scores
from tests.tui.driving import opened
from workbench import WorkbenchError
from workbench.tasks.generation.metrics import encoder

pytestmark = pytest.mark.slow

SMALL = "distilbert-base-uncased"
# The model works in float32, and its last digits depend on which texts share a batch.
CLOSE = 1e-5
EXAMPLES = [
    (["The ferry leaves at noon."], "The boat departs at midday."),
    (["It rained all week.", "We had seven wet days."], "  Seven days of rain. "),
    (["no"], "yes"),
    (["Crème brûlée, 東京 style 🍮", "pudding", "A sweet."], "creme brulee"),
    (["One more lap. " * 200], "One more lap."),
]


def expected(scorer):
    return scorer.score([hyp for _, hyp in EXAMPLES], [refs for refs, _ in EXAMPLES])[2].tolist()


@pytest.mark.parametrize("layer", [None, 2])
def test_bertscore_equals_the_packages(layer):
    got = scores(EXAMPLES, "bertscore", bertscore=SMALL, bertscore_layer=layer)[1]
    assert got == pytest.approx(expected(BERTScorer(SMALL, num_layers=layer)), abs=CLOSE)


def test_bertscore_equals_the_packages_under_a_byte_level_tokenizer():
    got = scores(EXAMPLES, "bertscore", bertscore="roberta-base")[1]
    assert got == pytest.approx(expected(BERTScorer("roberta-base")), abs=CLOSE)


def test_the_usual_layers_are_the_packages():
    from bert_score.utils import lang2model, model2layers

    assert encoder._USUAL_LAYERS.items() <= {Path(k).name: v for k, v in model2layers.items()}.items()
    assert lang2model["en"] == encoder.DEFAULT_MODEL


def test_an_empty_side_scores_zero():
    run = pairs(("some words", ""), ("", "some words"), bertscore=SMALL)
    assert [(each["bertscore"], each["bertscore_matches"]["f1"]) for each in run.show()] == [(0, 0)] * 2


def test_naming_the_metric_uses_the_default_model_and_signs_it(monkeypatch):
    monkeypatch.setattr(encoder, "DEFAULT_MODEL", SMALL)
    report = pairs(*EXAMPLES[:2]).report(["bertscore"])
    assert f"bertscore:{SMALL},layer=5" in report["signature"] and "bertscore" in report["intervals"]


def test_a_folder_scores_as_its_hub_name_does_and_needs_its_tokenizer():
    AutoModel.from_pretrained(SMALL).save_pretrained("mine")
    with pytest.raises(WorkbenchError, match="mine"):
        scores(EXAMPLES, "bertscore", bertscore="mine")
    AutoTokenizer.from_pretrained(SMALL).save_pretrained("mine")
    by_folder = scores(EXAMPLES[:2], "bertscore", bertscore="mine", bertscore_layer=5)
    assert by_folder == scores(EXAMPLES[:2], "bertscore", bertscore=SMALL)
    assert "bertscore:mine,layer=last" in pairs(*EXAMPLES[:1], bertscore="mine").report(["wer"])["signature"]


def test_a_folder_without_a_model_and_a_layer_past_the_last_are_refused():
    Path("empty").mkdir()
    with pytest.raises(WorkbenchError, match="empty could not be loaded"):
        scores(EXAMPLES, "bertscore", bertscore="empty")
    with pytest.raises(WorkbenchError, match="takes 0 to 6"):
        scores(EXAMPLES, "bertscore", bertscore=SMALL, bertscore_layer=7)


@pytest.mark.parametrize("model", [SMALL, "roberta-base"])
def test_the_best_matches_average_to_the_score(model):
    shown = pairs(*EXAMPLES, bertscore=model).show(sort="id")
    for example in shown:
        trace = example["bertscore_matches"]
        precision, recall = (sum(m["cosine"] for m in trace[s]) / len(trace[s]) for s in ("hyp", "ref"))
        assert 2 * precision * recall / (precision + recall) == pytest.approx(example["bertscore"], abs=CLOSE)
        assert "".join(m["token"] for m in trace["hyp"]) == example["hypothesis"].replace(" ", "")
    first = shown[0]["bertscore_matches"]
    assert first["ref"][first["hyp"][1]["best"]]["token"] == "ferry"
    assert [example["bertscore_matches"]["is_cut"] for example in shown] == [False] * 4 + [True]


def test_no_piece_of_a_sensitive_value_shows(command):
    record = {
        "reference": "write to zqxj.vwk@example.org today",
        "hypothesis": "write to zqxj.vwk@exampel.org today",
    }
    path = write_jsonl("run.jsonl", [record])
    trace = command.json("show", path, "--bertscore", SMALL)["examples"][0]["bertscore_matches"]
    assert {m["token"] for m in trace["ref"] + trace["hyp"]} == {
        "write",
        "to",
        "today",
        "[EMAIL_1]",
        "[EMAIL_2]",
    }


async def test_the_lens_fills_in_on_screen():
    path = write_jsonl("run.jsonl", [{"reference": refs, "hypothesis": hyp} for refs, hyp in EXAMPLES[:1]])
    async with opened(path, bertscore=SMALL) as screen:
        await screen.press(*"vvvvv")
        assert "[BERTScore]" in screen.text and "ferry" in screen.line("in ref")
