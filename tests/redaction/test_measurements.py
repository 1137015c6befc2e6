"""Short numbers and times skip the detectors, which must make no difference."""

import random

import pytest

from workbench.redaction.policy import Policy

COLUMNS = [
    "seconds",
    "created_at",
    "apt",
    "po_box",
    "postcode",
    "pin",
    "ssn",
    "mobile",
    "account",
    "dob",
    "born",
    "cvv",
]


@pytest.mark.parametrize("column", COLUMNS)
def test_a_measurement_is_hidden_wherever_the_detectors_would_hide_it(column):
    rng, policy = random.Random(0), Policy()
    for _ in range(40):
        day = f"{rng.randint(1950, 2030)}-0{rng.randint(1, 9)}-1{rng.randint(0, 9)}"
        numbers = rng.randrange(10 ** rng.randint(1, 8)), rng.random() * 10 ** rng.randint(-6, 6)
        for value in (day, f"{day}T01:02:03.123456+02:00", *map(str, numbers), f"{numbers[0]}.0"):
            assert policy.cell_spans(column, value) == policy._cell_spans(column, value)
