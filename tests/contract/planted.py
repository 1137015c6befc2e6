"""A run of each task with sensitive values planted in every field, and the search for them in an output."""

import re
import zipfile
from json import dumps

from pyarrow import parquet

SAID = "my name is Quillon Zarvex, mail vorquel@xanthip.example or ring +44 7911 384726, card 4929 7531 8642 0976"
GARBLED = (
    "my name is Quillon Zarvix, mail vorquel at xanthip.example or ring 44 7911 384727, card 4929 7531 8642"
)
FRAGMENTS = [
    "quillon",
    "zarv",
    "vorquel",
    "xanthip",
    "7911",
    "38472",
    "4929",
    "7531",
    "8642",
    "203.0.113",
    "wexlor",
]
LABELS = ["plain", "vorquel@xanthip.example", "other"]
SIZE = 60


def _labelled(i, is_wrong):
    pred = LABELS[(i + is_wrong) % 3]
    return LABELS[i % 3], {label: 0.9 if label == pred else 0.05 for label in LABELS}


def classification(i, is_wrong):
    gold, probs = _labelled(i, is_wrong)
    return {"gold": gold, "probs": probs}


def multilabel(i, is_wrong):
    gold, probs = _labelled(i, is_wrong)
    return {"gold": [gold], "probs": probs}


def regression(i, is_wrong):
    return {"gold": i / 7, "pred": i / 7 + is_wrong}


def generation(i, is_wrong):
    reference, garbled = (SAID, GARBLED) if i % 3 == 0 else ("the plain words", "plain word")
    return {"reference": reference, "hypothesis": garbled if is_wrong else reference}


def spans(i, is_wrong):
    places = [(11, 25), (32, 55), (64, 79)] if i % 3 == 0 else [(3, 11), (12, 20), (27, 31)]
    gold = [{"start": a, "end": b, "label": label} for (a, b), label in zip(places, LABELS, strict=True)]
    pred = [each | {"score": 0.9} for each in gold]
    if is_wrong:
        pred = [pred[0] | {"start": places[0][0] + 2}, pred[1] | {"label": "other"}]
        pred += [{"start": 86, "end": 95, "label": "plain", "score": 0.6}] * (i % 3 == 0)
    return {"gold": gold, "pred": pred}


def answer(i, is_wrong):
    gold, garbled = ("+44 7911 384726", "44 7911 38472") if i % 3 == 0 else (f"river {i}", "a lake")
    output = f"{SAID if i % 3 == 0 else 'Plainly so'}. Answer: {garbled if is_wrong else gold}"
    return {"answers": [gold, gold.upper()], "hypothesis": output}


def _frame(name, phone, i):
    people = [{"kind": "contact", "full_name": name}] if i % 3 == 0 else []
    return {
        "phone": phone if i % 3 == 0 else i,
        "people": people,
        "vorquel@xanthip.example": len(name + phone),
    }


def json(i, is_wrong):
    gold, garbled = _frame("Quillon Zarvex", "+44 7911 384726", i), _frame("Quillon Zarvixx", "7911 3847", i)
    return {"reference": gold, "hypothesis": garbled if is_wrong else gold}


def chat(i, is_wrong):
    call = {
        "name": "send_mail",
        "arguments": dumps({"last_name": "Zarvex", "to": f"vorquel{is_wrong:d}@xanthip.example"}),
    }
    messages = [
        {"role": "user", "content": "Zarvex here. My user ID is quillon_zarvex_7."},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1", "function": call}]},
        {"role": "tool", "tool_call_id": "1", "content": dumps({"first_name": "Quillon", "note": SAID})},
        {"role": "assistant", "content": "Done, Quillon."},
    ]
    return {"messages": messages, "reward": int(not is_wrong), "task_id": i // 4}


KINDS = ("answer", "json", "chat")  # of a generator's outputs, which have panes and tables of their own
# By task or kind: the gold and the prediction of example i. A task that is registered needs an entry here.
ANSWERS = {
    each.__name__: each
    for each in (classification, multilabel, regression, generation, spans, answer, json, chat)
}


def record(answers, i, version):
    is_marked = i % 3 == 0
    return {
        "id": f"wexlor{i}@xanthip.example",
        "text": f"{SAID} item" if is_marked else f"an everyday sentence about item {'abcdefg'[i % 7]}",
        "contact": f"vorquel{i % 3}@xanthip.example",
        "phone": 7911384726 + i,
        "host": f"203.0.113.{i % 3}",
        "vorquel@xanthip.example": i % 5,
        **answers(i, (i + version) % 2 == 0 or (is_marked and not version)),
    }


def leaks(output):
    # A score or a hash may hold four digits by chance.
    text = re.sub(r"\d?\.\d{4,}|[0-9a-f]{64}|-[0-9a-f]{12}\b", "", output.lower())
    return [text[max(0, text.index(each) - 60) : text.index(each) + 30] for each in FRAGMENTS if each in text]


def contents(path):
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            return " ".join(book.read(name).decode() for name in book.namelist() if "theme" not in name)
    if path.suffix == ".parquet":
        table = parquet.read_table(path)
        return f"{table.to_pylist()} {table.schema.metadata}"
    return path.read_text("utf-8")
