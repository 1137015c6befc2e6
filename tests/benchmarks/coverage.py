"""How often the 95% intervals hold the truth: five balanced classes, 80% accuracy, 1,000 examples."""

import argparse

import numpy as np

from workbench.core.metrics import hard_labels, intervals
from workbench.core.metrics.confusion import Cells

CLASSES, ACCURACY, EXAMPLES = 5, 0.8, 1000


def coverage(trials, resamples=intervals.RESAMPLES):
    """Errors go evenly to the other classes, so the true macro F1 is the true accuracy."""
    random, rows = np.random.default_rng(1), np.arange(EXAMPLES)
    held = np.zeros(2)
    for _ in range(trials):
        gold = random.integers(CLASSES, size=EXAMPLES)
        shift = (random.random(EXAMPLES) >= ACCURACY) * random.integers(1, CLASSES, size=EXAMPLES)
        totals = np.concatenate(
            list(intervals.bootstrap(Cells(CLASSES, gold, (gold + shift) % CLASSES), rows, None, resamples))
        )
        found = (
            intervals.wilson((shift == 0).mean(), EXAMPLES),
            intervals.percentile_interval(hard_labels.macro(hard_labels.f1, totals)),
        )
        held += [low <= ACCURACY <= high for low, high in found]
    return dict(zip(("accuracy", "macro_f1"), held / trials, strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    for name, share in coverage(parser.parse_args().trials).items():
        print(f"{name}: {share:.2%}")
