"""Compose support tickets from the phrase banks."""

import random
import re
from dataclasses import dataclass

from common import Bank, expand, read_bank

SIZES = {"train": 2400, "validation": 900, "test": 900}
SHARES = {"billing": 30, "bug": 25, "login": 19, "shipping": 12, "refund": 7, "cancel": 5, "feature": 2}
# The order in which a class's lines are dealt. Single-use lines go mostly to the scored splits.
DEAL_RECURRING = ["train", "validation", "train", "test"]
DEAL_ONCE = ["validation", "test", "validation", "test", "train"]
PARTS = read_bank("tickets_parts.txt")
PRIVATE = re.compile(r"<(email|phone|card|ip|iban)>")


@dataclass
class Ticket:
    split: str
    gold: str
    language: str
    core: str
    text: str
    recurring: bool


def deal(bank: Bank, order: list[str], split: str, rng: random.Random) -> Bank:
    """Keep one split's lines. Callers seed rng alike for every split, so no line lands in two."""
    shuffled = {name: rng.sample(lines, len(lines)) for name, lines in bank.items()}
    return {
        name: [line for i, line in enumerate(lines) if order[i % len(order)] == split]
        for name, lines in shuffled.items()
    }


def add_typo(text: str, rng: random.Random) -> str:
    # Only free-standing words, so that addresses and numbers stay valid.
    words = list(re.finditer(r"(?<= )[a-z]{5,}(?= )", text))
    if not words:
        return text
    word = rng.choice(words)
    at = rng.randrange(word.start() + 1, word.end() - 1)
    return text[:at] + text[at + 1] + text[at] + text[at + 2 :]


def compose(core: str, gold: str, language: str, recurring: bool, rng: random.Random) -> str:
    parts = [core]
    if recurring and language == "en":
        parts += rng.sample(PARTS[f"{gold} more"], rng.choice([0, 1, 1, 1, 1, 2]))
        if rng.random() < 0.25:
            parts.append(rng.choice(PARTS["en aside"]))
    terse = len(core.split()) < 5
    if not terse and not PRIVATE.search(core) and rng.random() < 0.12:
        specific = PARTS.get(f"{gold} private", []) if language == "en" else []
        parts.append(rng.choice(PARTS[f"{language} contact"] + specific))
    courtesy = 0.0 if terse else 0.3 if recurring else 0.1
    if rng.random() < courtesy:
        parts.insert(0, rng.choice(PARTS[f"{language} hello"]))
    if rng.random() < courtesy:
        parts.append(rng.choice(PARTS[f"{language} bye"]))
    sentences = [expand(part, PARTS, rng) for part in parts]
    text = " ".join(s if terse or s.startswith("cc ") else s[0].upper() + s[1:] for s in sentences)
    if rng.random() < 0.08:
        text = add_typo(text, rng)
    if rng.random() < 0.08 and not PRIVATE.search("".join(parts)):
        text = text.lower().rstrip(".")
    return text


def make_split(split: str, rng: random.Random) -> list[Ticket]:
    tickets: dict[str, Ticket] = {}

    def add(core: str, gold: str, language: str, recurring: bool) -> None:
        text = compose(core, gold, language, recurring, rng)
        tickets.setdefault(text.casefold(), Ticket(split, gold, language, core, text, recurring))

    for language, name in [("en", "tickets_hard.txt"), ("de", "tickets_german.txt")]:
        for gold, cores in deal(read_bank(name), DEAL_ONCE, split, random.Random(1)).items():
            for core in cores:
                add(core, gold, language, recurring=False)

    bank = {f"en {gold}": cores for gold, cores in read_bank("tickets_plain.txt").items()}
    bank = deal(bank | read_bank("tickets_translated.txt"), DEAL_RECURRING, split, random.Random(1))
    while len(tickets) < SIZES[split]:
        [gold] = rng.choices(list(SHARES), list(SHARES.values()))
        [language] = rng.choices(["en", "fr", "es"], [92, 4, 4])
        if cores := bank.get(f"{language} {gold}", []):
            add(rng.choice(cores), gold, language, recurring=True)
    return list(tickets.values())
