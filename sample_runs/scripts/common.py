"""Read the phrase banks, expand their templates and write tables."""

import csv
import json
import random
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

BANKS = Path(__file__).resolve().parent / "banks"
RUNS = BANKS.parent.parent

Bank = dict[str, list[str]]
Row = dict[str, str]


def read_lines(name: str) -> list[str]:
    lines = (BANKS / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("# ")]


def read_bank(name: str) -> Bank:
    """Group a file's lines under their [section] headings."""
    bank: Bank = {}
    section: list[str] = []
    for line in read_lines(name):
        if line.startswith("[") and line.endswith("]"):
            section = bank.setdefault(line[1:-1], [])
        else:
            section.append(line)
    return bank


def expand(template: str, slots: Bank, rng: random.Random) -> str:
    """Fill <slot> from the bank, {a|b} with one choice, and each % with a digit."""
    text = re.sub(r"<(\w+)>", lambda m: expand(rng.choice(slots[m[1]]), slots, rng), template)
    text = re.sub(r"\{([^{}]*)\}", lambda m: rng.choice(m[1].split("|")), text)
    return re.sub("%", lambda _: str(rng.randint(1, 9)), text)


def write_csv(run: str, rows: Sequence[Mapping[str, object]], name: str = "predictions.csv") -> None:
    with (RUNS / run / name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_jsonl(run: str, rows: Sequence[Mapping[str, object]], name: str = "predictions.jsonl") -> None:
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (RUNS / run / name).write_text("".join(lines), encoding="utf-8")
