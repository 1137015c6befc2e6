import random

import pytest

from tests.files import write
from workbench import WorkbenchError
from workbench.options import Options
from workbench.progress import Progress
from workbench.readers.loading import load_run
from workbench.tasks import TASKS

ROUNDS = 80
KALDI = "s1-001 open the zebra\ns1-002\ns2-001\tshut it\n"
TRN = "{ ok / { o k / okay } / @ } the zebra (s1_001)\n(s1_002)\nshut it (S2_001)\n"
LOG = "".join(
    f"S-{i}\tx\nT-{i}\tthe zebra\nH-{i}\t-0.5\ta\nD-{i}\t-0.5\ta\nP-{i}\t-1.0 -2.0\n" for i in (1, 0)
)
INPUTS = {
    "kaldi": {"ref": KALDI, "hyp": KALDI, "src": KALDI},
    "trn": {"ref": TRN, "hyp": "ok a zebra (s1_001)\n@ (s1_002)\nshut (s2_001)\n"},
    "fairseq": {"ref": "the zebra\nb\n", "hyp": LOG},
    "fasttext": {"gold": "__label__a the zebra\n__label__b x\n", "pred": "__label__a 0.9 __label__b 0.1\n\n"},
    "logprobs": {"ref": "the zebra\n\nb\n", "hyp": "a\n\nb\n", "logprobs": "-1.5 -2e-3\n\n-inf\n"},
}
PIECES = [
    *(c.encode() for c in "\n\r\t {}/@()-9é\0\u2028\xa0\v"),
    b"\xff",
    b"__label__",
    b";;",
    b"9" * 30,
    b"",
]


def mutated(data, rng):
    for _ in range(rng.randint(1, 3)):
        at, lines = rng.randint(0, len(data)), data.splitlines(True)
        data = rng.choice(
            [
                data[:at],
                data[:at] + rng.choice(PIECES) + data[at + rng.randint(0, 3) :],
                data[:at] + rng.choice(PIECES) + data[at:],
                b"".join(rng.choices(lines, k=len(lines))),
                rng.choice(PIECES) + b"\n" if rng.random() < 0.2 else data,
            ]
        )
    return data


@pytest.mark.slow
@pytest.mark.parametrize("forced", [False, True])
@pytest.mark.parametrize("name", INPUTS)
def test_damaged_input_opens_or_is_refused_without_its_text(name, forced):
    rng = random.Random(f"{name} {forced}")
    for _ in range(ROUNDS):
        files = {option: text.encode() for option, text in INPUTS[name].items()}
        damaged = rng.choice(list(files))
        files[damaged] = mutated(files[damaged], rng)
        paths = {option: write(f"{option}.txt", data) for option, data in files.items()}
        try:
            load_run(Options.parse({**paths, "format": name if forced else None}), TASKS, Progress())
        except WorkbenchError as error:
            assert "the zebra" not in str(error)
