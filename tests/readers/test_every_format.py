import os
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench
from tests.files import write
from tests.readers.writers import WRITERS, saved

ROUNDS = int(os.environ.get("MUTATIONS", 50))  # raise it for a longer hunt
LABELS = ["NA", "None", "3.1", "3.10", "très bien"]
IDS = ["0007", "7", "9007199254740993", "null", "a-1", "1e3", "2024-01-02", "b c"]
WORDS = ["plain", '"', "a,b", "x;y", "\t", "\n", "é", "猫", "\u2028", "NaN", "=1", " ", "#", "{", "\\"]
example = st.tuples(
    st.sampled_from(IDS),
    st.lists(st.sampled_from(WORDS), max_size=4).map(lambda words: "w" + "".join(words) + "."),
    st.sampled_from(LABELS),
    st.lists(st.integers(0, 1000), min_size=5, max_size=5),
)


def frame_of(examples):
    columns = ["id", "text", "gold", *(f"prob_{label}" for label in LABELS)]
    return pd.DataFrame(
        [[*fields, *(n / 1000 for n in scores)] for *fields, scores in examples], columns=columns
    )


def scored(run):
    report = run.report(resamples=0)
    return {key: report[key] for key in report.keys() - {"run", "guesses", "warnings"}}, run.show(sort="id")


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(example, min_size=2, max_size=6, unique_by=lambda each: each[0]))
def test_one_run_gives_one_report_in_every_format(examples):
    frame = frame_of(examples)
    expected = scored(workbench.load(frame))
    for name in WRITERS:
        assert scored(workbench.load(saved(frame, name))) == expected, name


def mutated(data, chooser):
    for _ in range(chooser.randint(1, 3)):
        at, size = chooser.randrange(len(data) + 1), chooser.choice([1, 1, 2, 9, 10**6])
        junk = chooser.choice(
            [
                b"",
                b"",
                b'"',
                b"\n",
                b",",
                b"\0",
                b"\xff",
                b"[",
                b"-",
                b"null",
                b"1e999",
                data[at : at + size] * 2,
            ]
        )
        data = data[:at] + junk + data[at + (size if chooser.random() < 0.5 else len(junk)) :]
    return data


@pytest.mark.slow
@pytest.mark.parametrize("name", [*(name for name in WRITERS if name != "parts"), "run.toml", "probs.npy"])
def test_a_mutated_file_ends_in_a_result_or_a_refusal_that_quotes_no_text(name):
    frame = frame_of([(f"k{i}", f"confidential remark {i}", LABELS[i], [i, 900, 5, 7, 9]) for i in range(4)])
    arguments, options = [name], {}
    if name == "run.toml":
        saved(frame, "run.csv")
        write(
            name,
            'predictions = "run.csv"\nthreshold = [0.5, "NA=0.2"]\n[col]\ntext = 2\n[card]\nmodel = "m"\n',
        )
    elif name == "probs.npy":
        np.save(name, frame.iloc[:, 3:].to_numpy())
        arguments, options = [saved(frame, "run.csv")], {"probs": name, "labels": LABELS}
    else:
        saved(frame, name)
    original, chooser, refused = Path(name).read_bytes(), random.Random(name), 0
    for _ in range(ROUNDS):
        write(name, mutated(original, chooser))
        try:
            scored(workbench.load(*arguments, **options))
        except workbench.WorkbenchError as error:
            assert "remark" not in str(error)
            refused += 1
    assert refused
