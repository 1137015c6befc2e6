import copy
import json
import random

import pytest

import workbench
from tests.files import write
from tests.readers.formats.logs import logs
from tests.readers.formats.logs.logs import lines
from workbench.readers.formats.logs import FORMATS
from workbench.readers.source import Source

SECRET = "quetzal"
HI = logs.tokens((SECRET, -0.5), ("!", -1))
MESSAGES = [{"role": "user", "content": [{"type": "text", "text": "attachment://f0"}]}]
SAMPLES = [logs.sample(1, input=MESSAGES, attachments={"f0": SECRET}), logs.sample(2, {"a": 0}, SECRET)]
CHOSEN = [logs.sample(i, output="ANSWER: A", target="A", choices=[SECRET, "jay"]) for i in range(2)]
MARKED = {"choices": [SECRET, "n"], "labels": [0, 1]}
CAPTIONS = [{"image_id": i, "caption": SECRET} for i in range(2)]


def in_lines(records):
    return lines(*records)


def indented(value):
    return json.dumps(value, indent=1)


# Each input's format, value, writer, and the option that takes it if it is not the run.
INPUTS = [
    (
        "lm-eval",
        [logs.question(i, "0", {SECRET: -1, f"n{i}": -2}, acc_norm=1) for i in range(2)],
        in_lines,
        None,
    ),
    ("lm-eval", [logs.generated(i, "['a', 'b']", SECRET, em=0) for i in range(2)], indented, None),
    ("inspect", logs.inspect_log(*SAMPLES), indented, None),
    ("inspect-eval", logs.entries(*SAMPLES), logs.deflated, None),
    ("inspect-eval", logs.entries(*CHOSEN), logs.zstd, None),
    (
        "nemo",
        [{"audio_filepath": "a", "offset": i, "text": SECRET, "pred_text": "b"} for i in (0, 1)],
        in_lines,
        None,
    ),
    ("coco", CAPTIONS, indented, "hyp"),
    ("coco", {"annotations": CAPTIONS}, indented, "ref"),
    ("pipeline", [logs.scored(a=0.9, b=0.1), logs.scored(b=0.6, a=0.4)], in_lines, "pred"),
    ("openai", [logs.batched(f"q{i}", logs.completion(SECRET, HI)) for i in range(2)], in_lines, None),
    ("openai", [{"reference": SECRET, "logprobs": HI}, {"reference": "b", **HI}], indented, None),
    ("openai", [logs.response(logs.message(SECRET, logprobs=HI["content"]))] * 2, in_lines, "hyp"),
    ("openai", [logs.text_completion(SECRET, (SECRET, None), ("!", -1))] * 2, in_lines, "hyp"),
    ("zero-shot", [logs.ranked(SECRET, a=0.9, b=0.1), logs.ranked("x", a=0.4, b=0.6)], in_lines, "pred"),
    (
        "lm-eval",
        [logs.question(0, "0", {SECRET: -1, "n": -2}, doc={"mc2_targets": MARKED}, acc=0.27)],
        in_lines,
        None,
    ),
]
PARTNERS = {"hyp": "ref", "ref": "hyp", "pred": "gold"}
ODD = [
    None,
    True,
    -1,
    10**400,
    1e308,
    float("nan"),
    float("-inf"),
    "",
    "\ud800",
    "[",
    "{x}",
    [],
    {},
    [[]],
    [None],
]
ODD += [{"\ud800": 1}, [1, "a"], [{}], 2**63]


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places(value[key])


def with_odd_value(value, rng):
    value = copy.deepcopy(value)
    holder, key = rng.choice(list(places(value)))
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = rng.choice(ODD)
    return value


def with_odd_bytes(content, rng):
    content = content if isinstance(content, bytes) else content.encode()
    at = rng.randrange(len(content))
    patch = rng.choice([b"", b"\n", b'"', b"[", b"}", b"\\", b"\xff", rng.randbytes(1)])
    return content[:at] + (b"" if rng.random() < 0.2 else patch + content[at + 1 :])


def load(content, option, format):
    path = write("log.json", content)
    if option is None:
        return workbench.load(path, format=format)
    return workbench.load(**{option: path, PARTNERS[option]: write("other.txt", "a\nb\n")})


@pytest.mark.slow
@pytest.mark.parametrize(("format", "value", "written", "option"), INPUTS, ids=[each[0] for each in INPUTS])
def test_a_damaged_log_is_read_or_refused_without_its_text(format, value, written, option, rounds=40):
    load(written(value), option, None)
    rng = random.Random(0)
    for _ in range(rounds):
        for content in (written(with_odd_value(value, rng)), with_odd_bytes(written(value), rng)):
            try:
                load(content, option, rng.choice([format, None]))
            except workbench.WorkbenchError as error:
                assert SECRET not in str(error)


@pytest.mark.parametrize(
    "content",
    [
        lines({"doc_id": 1, "doc": "a", "target": "b", "pred": "b"}),
        lines({"label": 1, "score": 0.9}),
        lines({"audio_filepath": "a.wav", "text": "-", "label": "dog", "pred": "cat"}),
        lines({"text": json.dumps(HI), "choices": ["a"], "gold": "a", "pred": "a"}),
        lines({"run_id": 1, "eval": "dev", "gold": "a", "pred": "a"}),
        json.dumps([{"label": "a", "score": 0.9, "pred": "a"}]),
        json.dumps([{"image_id": 1, "caption": "a", "gold": "a", "pred": "a"}]),
        lines({"id": "resp_1", "output": "a", "reference": "a"}),
        lines({"id": 1, "choices": [{"text": "a"}], "gold": "a", "output_text": "a"}),
        lines({"tokens": ["a"], "token_logprobs": [-1], "output": "a"}),
        "audio_filepath,text,pred_text\na,b,c\n",
    ],
)
def test_ordinary_tables_are_not_claimed(content):
    source = Source.of("run.json", content.encode())
    assert not [name for name, each in FORMATS.items() if each.recognise(source)]
