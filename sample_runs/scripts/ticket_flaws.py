"""Plant the flaws that an error analysis should find."""

import random
from dataclasses import replace

from ticket_texts import SHARES, Ticket

WRONG_LABELS = {"train": 24, "validation": 9, "test": 9}
LEAKS = {"exact": 5, "normalized": 3, "near": 4}
CROSSING_AUTHORS = 4


def plant_wrong_labels(tickets: list[Ticket], rng: random.Random) -> None:
    for split, count in WRONG_LABELS.items():
        # One ticket a core sentence, and only clear ones, so the label is plainly wrong.
        clear = {t.core: t for t in tickets if t.split == split and t.recurring and t.language == "en"}
        for ticket in rng.sample(list(clear.values()), count):
            ticket.gold = rng.choice([label for label in SHARES if label != ticket.gold])


def disguise(text: str, kind: str, rng: random.Random) -> str:
    if kind == "normalized":
        return rng.choice([text.upper(), text.replace(" ", "  ", 2), text.lower() + " "])
    if kind == "near":
        return rng.choice([f"Fwd: {text}", f"Re: {text}", f"{text} Anyone?"])
    return text


def plant_leaks(tickets: list[Ticket], rng: random.Random) -> None:
    long = {t.core: t for t in tickets if t.split == "train" and len(t.text.split()) >= 20}
    sources = iter(rng.sample(list(long.values()), 2 * sum(LEAKS.values())))
    kinds = [kind for kind, count in LEAKS.items() for _ in range(count)]
    for split in ["validation", "test"]:
        places = [i for i, t in enumerate(tickets) if t.split == split and t.recurring]
        for place, kind in zip(rng.sample(places, len(kinds)), kinds, strict=True):
            source = next(sources)
            # A copy no longer counts as recurring, which keeps wrong labels off it.
            tickets[place] = replace(
                source, split=split, text=disguise(source.text, kind, rng), recurring=False
            )
            source.recurring = False


def assign_authors(tickets: list[Ticket], rng: random.Random) -> list[str]:
    """Give each author one language and one split, then let a few cross over from training."""
    unused = [f"u{number:04}" for number in rng.sample(range(1, 10_000), len(tickets))]
    pools: dict[tuple[str, str], list[str]] = {}
    authors = []
    for ticket in tickets:
        pool = pools.setdefault((ticket.split, ticket.language), [])
        if not pool or rng.random() < 0.55:
            pool.append(unused.pop())
            authors.append(pool[-1])
        else:
            authors.append(rng.choice(pool))
    crossing = iter(rng.sample(pools["train", "en"], 2 * CROSSING_AUTHORS))
    for split in ["validation", "test"]:
        places = [i for i, t in enumerate(tickets) if t.split == split and t.language == "en"]
        for place in rng.sample(places, CROSSING_AUTHORS):
            authors[place] = next(crossing)
    return authors
