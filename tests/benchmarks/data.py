"""The generated runs that the speed benchmarks share. Each is written once into the folder that is given."""

import compileall
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

import workbench

_CHUNK = 500_000


def compile_as_installed():
    """A checkout may lack the bytecode that an installed package, and each peer, has."""
    compileall.compile_dir(Path(workbench.__file__).parent, quiet=1)


def _vocabulary(random):
    letters = np.array([*"etaoinshrdlucmfwyp"])
    return pa.array(["".join(random.choice(letters, random.integers(2, 9))) for _ in range(20_000)])


def _words(random, count):
    return (random.zipf(1.2, count) - 1) % 20_000


def _sentences(vocabulary, codes, lengths):
    lists = pa.ListArray.from_arrays(np.append(0, np.cumsum(lengths)), vocabulary.take(codes))
    return pc.binary_join(lists, " ")


def _uneven(random, texts):
    """Capitals, punctuation, a number in a fifth of the texts, an address in one of 50, and a column of decimals."""
    ends = pa.array([".", "?", "!", *(f" {i}." for i in range(1000)), " jo@example.com"])
    kinds = random.choice(3, len(texts), p=[0.78, 0.2, 0.02])
    chosen = np.choose(
        kinds, [random.integers(3, size=len(texts)), random.integers(3, 1003, len(texts)), 1003]
    )
    written = pc.binary_join_element_wise(pc.utf8_capitalize(texts), ends.take(chosen), "")
    return {"text": written, "seconds": np.round(random.uniform(0, 10, len(texts)), 4)}


def _chunk(random, vocabulary, start, rows, classes, model, is_uneven):
    gold, lengths = random.integers(classes, size=rows), random.integers(6, 18, rows)
    logits = random.normal(size=(rows, classes))
    logits[np.arange(rows), gold] += 3 if classes > 2 else 1.5
    texts = _sentences(vocabulary, _words(random, lengths.sum()), lengths)
    languages = random.integers(4, size=rows)
    columns = {"text": texts, "lang": pa.array(["en", "de", "fr", "es"]).take(languages)}
    if is_uneven:
        columns |= _uneven(random, texts)
        is_weak = (columns["seconds"] > 9, pc.match_substring(texts, f" {vocabulary[20]} "), gold == 3)
        logits[np.arange(rows), gold] -= 0.5 + np.sum(is_weak, axis=0) + model * (languages == 1)
    if model:
        logits += np.random.default_rng([model, start]).normal(scale=0.5, size=logits.shape)
    probs = np.round(np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True), 5)
    labels = pa.array([f"class_{i}" for i in range(classes)] if classes > 2 else ["0", "1"])
    scores = {f"prob_{label}": probs[:, i] for i, label in enumerate(labels.to_pylist())}
    return pa.table(
        {
            "id": pc.binary_join_element_wise(
                "e", pa.array(np.arange(start, start + rows)).cast(pa.string()), ""
            ),
            **columns,
            "gold": labels.take(gold),
            **(scores if classes > 2 else {"score": probs[:, 1]}),
        }
    )


def classifier(folder, rows, classes, model=0, is_uneven=False):
    """A CSV with an ID, a text of about 12 words, a language, gold and probabilities.

    Another `model` has the same examples, and probabilities that differ a little. An uneven run has more errors,
    weak slices to find, and values to redact.
    """
    path = folder / f"{rows}x{classes}{'-uneven' if is_uneven else ''}{f'-model{model}' if model else ''}.csv"
    if not path.exists():
        random = np.random.default_rng(0)
        vocabulary = _vocabulary(random)
        with path.open("wb") as file:
            for start in range(0, rows, _CHUNK):
                chunk = _chunk(
                    random, vocabulary, start, min(_CHUNK, rows - start), classes, model, is_uneven
                )
                csv.write_csv(chunk, file, csv.WriteOptions(include_header=not start, quoting_style="none"))
    return path


def labels(folder, rows, classes, model=0):
    """Gold and predicted labels alone, a fifth of them wrong."""
    path, random = folder / f"{rows}x{classes}-labels{model}.csv", np.random.default_rng(model + 1)
    gold = np.random.default_rng(0).integers(classes, size=rows)
    pred = np.where(random.random(rows) < 0.2, random.integers(classes, size=rows), gold)
    csv.write_csv(pa.table({"id": np.arange(rows), "gold": gold, "pred": pred}), path)
    return path
