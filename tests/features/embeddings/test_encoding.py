import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from tests.features.embeddings.stand_in import vector, vectors_of
from tests.files import SAMPLES, selection_of, write
from workbench.features.embeddings.encoder import SentenceEncoder
from workbench.features.embeddings.vectors import Embeddings
from workbench.progress import Cancelled, Progress

TEXTS = ["the kettle leaks", "a quiet harbour", "the kettle leaks", ""]
WANTED = np.array([vector(each) for each in TEXTS])
RUN = "text,gold,pred\n" + "".join(f"{text},x,y\n" for text in TEXTS)


def encode(texts=TEXTS):
    return SentenceEncoder("model").encode(pa.array(texts), Progress())


def cache_file():
    (path,) = Path("cache/embeddings").iterdir()
    return path


def test_each_distinct_text_is_encoded_once_ever(encoded):
    for _ in range(2):
        assert np.array_equal(vectors_of(selection_of(write("run.csv", RUN), encoder="model")), WANTED)
    assert sorted(encoded) == sorted(set(TEXTS))


def test_the_cache_is_private_and_holds_no_text(encoded):
    encode()
    assert b"kettle" not in cache_file().read_bytes()
    assert [each.stat().st_mode & 0o077 for each in (cache_file(), cache_file().parent)] == [0, 0]


def test_a_changed_model_gets_none_of_the_old_vectors(encoded):
    encode()
    write("model/model.onnx", "other weights")
    encode()
    assert len(encoded) == 6


@pytest.mark.parametrize("damage", [lambda held: b"rubbish" * 999, lambda held: held[: len(held) // 2]])
def test_a_damaged_cache_is_begun_again(encoded, damage):
    encode()
    write(cache_file(), damage(cache_file().read_bytes()))
    assert np.array_equal(encode(), WANTED) and np.array_equal(encode(), WANTED)
    assert len(encoded) == 6


def test_a_damaged_vector_is_not_believed(encoded):
    encode()
    with closing(sqlite3.connect(cache_file())) as database, database:
        database.execute("UPDATE vectors SET vector = zeroblob(512)")
    assert np.array_equal(encode(), WANTED)


def test_a_cache_that_cannot_be_made_is_done_without(encoded):
    write("cache", "a file where the folder should be")
    assert np.array_equal(encode(), WANTED)


def test_several_writers_share_the_cache(encoded):
    with ThreadPoolExecutor(4) as pool:
        assert all(np.array_equal(each, WANTED) for each in pool.map(encode, [TEXTS] * 8))


def test_encoding_can_be_cancelled(encoded):
    with pytest.raises(Cancelled):
        SentenceEncoder("model").encode(pa.array(TEXTS), Progress(cancelled=True))
    assert not encoded


def test_run_toml_names_a_folder_beside_it_and_no_embed_overrules_it(encoded):
    write("run/run.csv", RUN)
    write("run/run.toml", 'run = "run.csv"\nencoder = "model"\n')
    Path("model").rename("run/model")
    assert np.array_equal(vectors_of(selection_of(Path("run"))), WANTED)
    assert not selection_of(Path("run"), embed=False).workspace.extension(Embeddings).is_on


def test_what_cannot_work_is_refused_on_opening(encoded, command, monkeypatch):
    def refusal(*words, content=RUN):
        return command.refusal("report", write("run.csv", content), *words)

    assert "no texts for --embed" in refusal("--embed", content="gold,pred\nx,y\n")
    assert "no such folder" in refusal("--encoder", "./absent")
    write("model/1_Pooling/config.json", '{"pooling_mode_lasttoken": true}')
    assert "pools its tokens by lasttoken" in refusal("--encoder", "model")
    Path("model/tokenizer.json").unlink()
    assert "has no tokenizer.json" in refusal("--encoder", "model")
    monkeypatch.setattr("workbench.features.embeddings.encoder.find_spec", lambda name: None)
    assert "'.[embed]'" in refusal("--embed")


def test_a_run_without_the_option_imports_none_of_the_extra():
    script = (
        f"import sys, workbench; workbench.load({str(SAMPLES / 'six-items')!r}).report(resamples=0);"
        "assert not {'onnxruntime', 'tokenizers', 'huggingface_hub'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[3])
