import pytest
from hypothesis import example, given
from nltk.translate.meteor_score import meteor_score

from tests.files import pairs, write_jsonl
from tests.tasks.generation.metrics.corpora import corpora, scores

pytestmark = pytest.mark.slow

WORDS = [
    "the",
    "big",
    "large",
    "great",
    "car",
    "Cars",
    "auto",
    "machine",
    "begin",
    "start",
    "started",
    "ran",
    "run",
]


@given(corpora(WORDS))
@example([(["the big car"], "the large auto")])
def test_meteor_equals_nltks(examples):
    expected = [meteor_score([each.split() for each in refs], hyp.split()) for refs, hyp in examples]
    assert scores(examples, "meteor")[1] == pytest.approx(expected, abs=1e-9)


def test_with_wordnet_the_report_has_meteor_and_its_stem_form_only_on_request():
    run = pairs(("the big car", "the large auto"))
    report = run.report(resamples=0)
    assert "meteor_stem" not in report["metrics"] and report["notes"] == []
    assert "meteor-synonyms:wordnet" in report["signature"]
    assert run.report(["meteor_stem"])["metrics"]["meteor_stem"] < report["metrics"]["meteor"]


def test_the_lens_shows_each_kind_of_link(command):
    path = write_jsonl("run.jsonl", [{"reference": "the auto started", "hypothesis": "the car starts"}])
    (shown,) = command.json("show", path)["examples"]
    assert [link["kind"] for link in shown["meteor_links"]["links"]] == ["exact", "synonym", "stem"]
    assert ["link", "=", "syn", "stem"] in [line.split() for line in command("show", path).out.splitlines()]
