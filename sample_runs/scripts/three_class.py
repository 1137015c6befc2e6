"""Write product reviews whose labels and predictions give a fixed confusion matrix."""

import itertools
import random

from common import expand, read_bank, write_csv

LABELS = ["pos", "neg", "neutral"]
MATRIX = [[15, 10, 100], [10, 15, 10], [10, 100, 1000]]


def main() -> None:
    rng = random.Random(3)
    bank = read_bank("reviews.txt")
    cells: dict[str, tuple[str, str]] = {}
    for gold, counts in zip(LABELS, MATRIX, strict=True):
        for pred, count in zip(LABELS, counts, strict=True):
            # Taking templates in turn uses every one before any repeats.
            templates = itertools.cycle(bank[f"{gold} as {pred}"])
            goal = len(cells) + count
            while len(cells) < goal:
                cells.setdefault(expand(next(templates), bank, rng), (gold, pred))
    texts = rng.sample(list(cells), len(cells))
    rows = [
        {"id": f"r{number:04}", "text": text, "gold": cells[text][0], "pred": cells[text][1]}
        for number, text in enumerate(texts, 1)
    ]
    write_csv("three-class", rows)


if __name__ == "__main__":
    main()
