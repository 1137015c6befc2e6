"""Generated references and outputs, and logs of long answers. Each is written once into the folder that is given."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

# The commonest words are English, so that the rules for English run as they do on real text.
_COMMON = """the of and to a in is that it was you for on with as I be at this have not but they we from by or are
two 20 ten don't it's London Anna like well"""
_WORDS = 20_000


def _vocabulary(random):
    letters = np.array([*"etaoinshrdlucmfwyp"])
    words = _COMMON.split()
    words += ["".join(random.choice(letters, random.integers(3, 9))) for _ in range(_WORDS - len(words))]
    return pa.array([*words, *(f"{word}," for word in words)])


def _words(random, count):
    chances = 1 / np.arange(2, _WORDS + 2)
    return random.choice(_WORDS, count, p=chances / chances.sum()) + _WORDS * (random.random(count) < 0.05)


def _sentences(vocabulary, codes, lengths):
    lists = pa.ListArray.from_arrays(np.append(0, np.cumsum(lengths)), vocabulary.take(codes))
    return pc.binary_join_element_wise(pc.binary_join(lists, " "), ".", "").to_pylist()


def _write_records(path, records):
    with path.open("w") as file:
        file.writelines(json.dumps(each) + "\n" for each in records)


def pairs(folder, size, wrong):
    """A folder with pairs of about 20 words, about `wrong` of them edited, as text files, a NeMo manifest and a CSV."""
    folder, random = folder / f"pairs-{size}-{wrong}", np.random.default_rng(0)
    if (folder / "pairs.csv").exists():
        return folder
    vocabulary, lengths = _vocabulary(random), random.integers(10, 31, size)
    words = _words(random, lengths.sum())
    changed = np.where(random.random(len(words)) < 0.6 * wrong, _words(random, len(words)), words)
    copies = random.choice(3, len(words), p=[0.2 * wrong, 1 - 0.4 * wrong, 0.2 * wrong])
    sizes = np.add.reduceat(copies, np.cumsum(lengths) - lengths)
    ref, hyp = (
        _sentences(vocabulary, words, lengths),
        _sentences(vocabulary, np.repeat(changed, copies), sizes),
    )
    folder.mkdir(exist_ok=True)
    for name, lines in (("ref.txt", ref), ("hyp.txt", hyp)):
        (folder / name).write_text("\n".join(lines) + "\n")
    utterances = ({"audio_filepath": f"{i}.wav", "text": ref[i], "pred_text": hyp[i]} for i in range(size))
    _write_records(folder / "manifest.jsonl", utterances)
    csv.write_csv(pa.table({"reference": ref, "hypothesis": hyp}), folder / "pairs.csv")
    return folder


def _answers(size, has_long_references):
    """For each: the question, the reference, an output of 300 to 2,500 words, and whether that is right."""
    random = np.random.default_rng(0)
    vocabulary, lengths = _vocabulary(random), random.integers(10, 31, 50_000)
    sentences = _sentences(vocabulary, _words(random, lengths.sum()), lengths)

    def text(least, most):
        chosen = random.integers(len(sentences), size=(random.integers(least, most) // 60, 3))
        return "\n\n".join(" ".join(sentences[i] for i in paragraph) for paragraph in chosen)

    for _ in range(size):
        number, is_right = int(random.integers(1000)), bool(random.random() < 0.65)
        output = f"{text(300, 2500)}\n\nThe answer is {number + (not is_right)}."
        yield (
            f"{text(60, 61)} How many?",
            text(200, 900) if has_long_references else str(number),
            output,
            is_right,
        )


def _inspect_sample(i, question, reference, output, is_right):
    reply = {"role": "assistant", "content": output}
    return {
        "id": i,
        "epoch": 1,
        "input": question,
        "target": reference,
        "messages": [{"role": "user", "content": question}, reply],
        "output": {"choices": [{"message": reply, "stop_reason": "stop"}]},
        "scores": {"judge": {"value": "C" if is_right else "I"}},
    }


def _lm_eval_sample(i, question, reference, output, is_right):
    return {
        "doc_id": i,
        "doc": {"question": question},
        "target": reference,
        "arguments": {"gen_args_0": {"arg_0": question, "arg_1": {"until": ["Question:"]}}},
        "resps": [[output]],
        "filtered_resps": [output],
        "filter": "none",
        "metrics": ["exact_match"],
        "exact_match": float(is_right),
    }


def logs(folder, size, references):
    """The same graded answers in three formats, by name. `references` is "short" or "long"."""
    folder = folder / f"logs-{size}-{references}"
    paths = {
        "Inspect": folder / "log.json",
        "lm-eval": folder / "samples.jsonl",
        "JSON Lines": folder / "plain.jsonl",
    }
    if not paths["JSON Lines"].exists():
        folder.mkdir(exist_ok=True)
        answers = [(i, *each) for i, each in enumerate(_answers(size, references == "long"))]
        log = {
            "version": 2,
            "status": "success",
            "eval": {"run_id": "r", "task": "sums", "model": "generated"},
            "plan": {},
        }
        paths["Inspect"].write_text(
            json.dumps(log | {"samples": [_inspect_sample(*each) for each in answers]})
        )
        _write_records(paths["lm-eval"], (_lm_eval_sample(*each) for each in answers))
        names = "id", "prompt", "reference", "output", "grade"
        _write_records(paths["JSON Lines"], (dict(zip(names, each, strict=True)) for each in answers))
    return paths
