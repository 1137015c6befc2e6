import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import workbench
from tests.files import write, write_jsonl
from workbench.features.embeddings.encoder import SentenceEncoder
from workbench.features.embeddings.files import DEFAULT_MODEL, from_hub
from workbench.progress import Progress

pytestmark = pytest.mark.slow

TEXTS = [
    "The ferry was cancelled because of the storm.",
    "Bad weather kept the boat in the harbour.",
    "She plays the oboe.",
    "He plays the tuba.",
    "",
    "Crème brûlée, 東京 and 🙂",
    "The committee met again and decided nothing. " * 60,
]
TRAIN = [
    "The ferry was cancelled because of the storm.",
    "How can I change the address on my account?",
    "The bakery sold 40 loaves before noon on Monday, the owner said.",
    "A girl is riding a bicycle down the street.",
    "วันนี้อากาศดีมาก",
]


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(
        "workbench.features.embeddings.cache.user_cache_path", lambda name: tmp_path / "cache"
    )


@pytest.fixture
def folder():
    files = from_hub(DEFAULT_MODEL, Progress())
    Path("model").mkdir()
    Path("model/model.onnx").symlink_to(files.graph)
    Path("model/tokenizer.json").symlink_to(files.tokenizer)
    return "model"


def encode(texts, name=None, **options):
    return SentenceEncoder(name).encode(pa.array(texts), Progress(), **options)


def leaks(texts, **options):
    write_jsonl("train.jsonl", [{"text": each} for each in TRAIN])
    write_jsonl("run.jsonl", [{"text": each, "gold": "x", "pred": "y"} for each in texts])
    return workbench.load("run.jsonl", train="train.jsonl", **options).leaks()


@pytest.mark.parametrize("pooling", ["mean_tokens", "cls_token", "max_tokens"])
def test_vectors_are_those_of_the_original_model_in_torch(folder, pooling):
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = "sentence-transformers/all-MiniLM-L6-v2"
    batch = AutoTokenizer.from_pretrained(name)(
        TEXTS, padding=True, truncation=True, max_length=256, return_tensors="pt"
    )
    with torch.inference_mode():
        states, mask = AutoModel.from_pretrained(name)(**batch)[0], batch["attention_mask"][..., None]
    pooled = {
        "mean_tokens": (states * mask).sum(1) / mask.sum(1),
        "cls_token": states[:, 0],
        "max_tokens": states.masked_fill(mask == 0, -1e9).amax(1),
    }
    write(
        "model/1_Pooling/config.json",
        json.dumps({f"pooling_mode_{each}": each == pooling for each in pooled}),
    )
    wanted = torch.nn.functional.normalize(pooled[pooling]).numpy()
    assert np.allclose(encode(TEXTS, None if pooling == "mean_tokens" else folder), wanted, atol=1e-4)


def test_a_vector_is_the_same_alone_in_a_batch_and_from_the_cache():
    alone = np.concatenate([encode([each], is_cached=False) for each in TEXTS])
    fresh = encode(TEXTS)
    assert np.allclose(fresh, alone, atol=1e-6) and np.array_equal(encode(TEXTS), fresh)


def test_a_folder_sets_how_much_is_read(folder):
    write("model/sentence_bert_config.json", '{"max_seq_length": 5}')
    first, second = encode(["one two three four", "one two three five"], folder)
    assert np.allclose(first, second, atol=1e-6)


def test_paraphrases_are_found_and_texts_on_the_same_subject_are_not():
    texts = [
        "Because of the storm, they cancelled the ferry.",
        "I'd like to change my account's address.",
        "The ferry has a new captain.",
        "The owner said that on Monday the bakery sold 95 loaves before noon.",
        "A girl is repairing a bicycle in a shed.",
        "ฉันทำกุญแจหาย",
    ]
    found = leaks(texts, embed=True)
    assert [(each["id"], each["train_id"], each["kind"]) for each in found["leaks"]] == [
        ("1", "1", "paraphrase"),
        ("2", "2", "paraphrase"),
    ]
    assert "cannot read 1 example and 1 training text" in found["not_checked"]


@pytest.mark.parametrize(
    ("name", "cause"), [("model.onnx", "an ONNX model"), ("tokenizer.json", "a tokenizer")]
)
def test_a_damaged_model_is_refused(folder, name, cause):
    Path(folder, name).unlink()
    write(Path(folder, name), "rubbish")
    with pytest.raises(workbench.WorkbenchError, match=f"could not be loaded as {cause}"):
        leaks(TEXTS, encoder=folder)


def test_a_failure_of_the_hub_is_explained(monkeypatch):
    def fail(*given, **options):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)
    with pytest.raises(workbench.WorkbenchError, match=r"\(ConnectionError\).*--encoder FOLDER"):
        leaks(TEXTS, embed=True)
