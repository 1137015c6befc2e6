import numpy as np
import pytest

from tests.contract import planted
from tests.files import write_jsonl
from workbench.features.leakage import paraphrases
from workbench.progress import Progress

TRAIN = [
    "the physician purchased a large automobile",
    "rain fell all night",
    "we sold 12 large crimson kites to a physician",
]
TEXTS = [
    "the doctor bought a big car",
    "rain fell all night",
    "we sold 70 big red kites to a doctor",
    "the doctor bought a big piano",
    "",
    "the doctor bought a big car",
]


def files(texts=TEXTS, train=TRAIN):
    write_jsonl("train.jsonl", [{"id": f"t{i}", "text": each, "gold": "x"} for i, each in enumerate(train)])
    rows = [{"id": f"r{i}", "text": each, "gold": "x", "pred": "xy"[i % 2]} for i, each in enumerate(texts)]
    return write_jsonl("run.jsonl", rows), "--train", "train.jsonl", "--encoder", "model"


def test_paraphrases_are_listed_with_the_copies_and_other_details_are_not(encoded, command):
    found = command.json("leaks", *files())
    listed = [(each["id"], each["train_id"], each["kind"]) for each in found["leaks"]]
    assert listed == [("r0", "t0", "paraphrase"), ("r1", "t1", "exact"), ("r5", "t0", "paraphrase")]
    assert found["counts"]["paraphrase"] == 2 and found["leaked"]["n"] == 3
    assert found["not_checked"].startswith("Paraphrases were checked")
    assert command.json("report", *files(), "--where", "leak=paraphrase")["n"] == 2
    assert "! paraphrase of training example t0" in command("show", *files(), "r0").out


def test_nothing_speaks_of_paraphrases_as_found_without_an_encoder(command):
    found = command.json("leaks", *files()[:3])
    assert "paraphrase" not in found["counts"] and found["not_checked"] == "Paraphrases were not checked."


def test_single_words_stay_out_of_the_cache(encoded, command):
    for _ in range(2):
        command.json("leaks", *files())
    assert encoded.count("doctor") == 2 and encoded.count(TEXTS[0]) == 1


def test_texts_that_the_encoder_cannot_read_whole_are_counted_and_left(encoded, command):
    found = command.json("leaks", *files([TEXTS[0] + " " * 200], TRAIN))
    assert not found["leaks"] and "cannot read 1 example and 0 training texts" in found["not_checked"]


def test_past_the_limit_leaks_refuses_at_once_and_the_rest_goes_on(encoded, command, monkeypatch):
    monkeypatch.setattr(paraphrases, "MOST_PAIRS", 10)
    assert "past the limit for finding paraphrases" in command.refusal("leaks", *files())
    assert command.json("report", *files(), "--where", "is:leaked", "--metrics", "accuracy")["n"] == 1
    assert not encoded


def test_blocks_find_what_one_product_finds(monkeypatch):
    monkeypatch.setattr(paraphrases, "_ASKED", 7)
    monkeypatch.setattr(paraphrases, "_KNOWN", 11)
    vectors = np.random.default_rng(0).normal(size=(80, 6)).astype(np.float32)
    ours, theirs = np.split(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), [35])
    products = ours @ theirs.T
    wanted = {(i, j) for i, each in enumerate(products) for j in np.argsort(-each)[:3] if each[j] >= 0.7}
    assert set(zip(*paraphrases._nearest(ours, theirs, 0.7, Progress())[:2], strict=True)) == wanted


@pytest.mark.parametrize("words", [["leaks"], ["show", "--id", "r0"], ["show", "--id", "r0", "--json"]])
def test_a_paraphrase_is_redacted_on_both_sides(encoded, command, words):
    texts, train = [f"{TEXTS[0]}, {planted.SAID}"], [f"{planted.SAID}, {TRAIN[0]}"]
    done = command(words[0], *files(texts, train), *words[1:])
    assert "paraphrase" in done.out and not planted.leaks(done.out + done.err)
