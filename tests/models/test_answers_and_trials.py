"""Short answers against TorchMetrics' copy of SQuAD's script, and pass@k against HumanEval's estimator."""

import random

import pytest
from human_eval.evaluation import estimate_pass_at_k
from torchmetrics.functional.text import squad

import workbench
from tests.files import write_jsonl

pytestmark = pytest.mark.slow
WORDS = ["The", "a", "An", "Nile", "nile,", "river's", "1,000", "1000", "3.5", "Saint-Malo", "saint", "malo"]
WORDS += ["Éire", "éire", "“x”", "x—", "(the)", "and", "İz", "ß"]


def test_match_and_f1_equal_squads_for_each_example():
    rng = random.Random(0)

    def text():
        # Where nothing is left of either side, this reference follows SQuAD 2.0.
        words = [*rng.choices(WORDS, k=rng.randint(0, 3)), rng.choice(WORDS[3:8])]
        return rng.choice([" ", "  ", "\u00a0", "\t"]).join(rng.sample(words, len(words)))

    rows = [{"answers": [text() for _ in range(rng.randint(1, 3))], "prediction": text()} for _ in range(500)]
    found = workbench.load(write_jsonl("run.jsonl", rows), outputs="answer").show(sort="id")
    for row, ours in zip(rows, found, strict=True):
        gold = {"id": "1", "answers": {"text": row["answers"], "answer_start": [0] * len(row["answers"])}}
        theirs = squad({"id": "1", "prediction_text": row["prediction"]}, gold)
        wanted = [theirs[name].item() / 100 for name in ("exact_match", "f1")]
        assert [ours["answer_match"], ours["answer_f1"]] == pytest.approx(wanted, abs=1e-6)
    assert 20 < sum(each["answer_match"] for each in found) < 480


def test_pass_at_k_equals_humanevals_and_pass_all_k_is_its_mirror():
    rng, said = random.Random(0), [{"role": "assistant", "content": "Done."}]
    sizes = [rng.randint(10, 30) for _ in range(40)]
    passes = [rng.randint(0, size) for size in sizes]
    rows = [
        {"task_id": task, "reward": int(n < passed), "messages": said}
        for task, (size, passed) in enumerate(zip(sizes, passes, strict=True))
        for n in range(size)
    ]
    run, fails = (
        workbench.load(write_jsonl("run.jsonl", rows)),
        [n - c for n, c in zip(sizes, passes, strict=True)],
    )
    for k in (1, 4, 10):
        wanted = [estimate_pass_at_k(sizes, passes, k).mean(), 1 - estimate_pass_at_k(sizes, fails, k).mean()]
        assert list(run.report(f"pass_at_{k},pass_all_{k}", 0)["metrics"].values()) == pytest.approx(wanted)
