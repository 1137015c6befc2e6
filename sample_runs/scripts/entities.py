"""Local news from templates, tagged by two logistic regressions that decide each token alone."""

import random
import re

from common import RUNS, Bank, expand, read_bank, write_jsonl
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

Sentence = tuple[list[str], list[str]]


def sentence(bank: Bank, rng: random.Random, known: Bank) -> Sentence:
    """Most entities are among the `known` ones, as in news."""
    tokens, tags = [], []
    for part in re.split(r"(<[A-Z]+>)", rng.choice(bank["sentences"])):
        is_entity = re.fullmatch(r"<[A-Z]+>", part)
        words = (
            rng.choice(known[part]) if is_entity and rng.random() < 0.7 else expand(part, bank, rng)
        ).split()
        tokens += words
        tags += [f"{'I' if i else 'B'}-{part[1:-1]}" if is_entity else "O" for i in range(len(words))]
    return tokens, tags


def features(tokens: list[str], reach: int) -> list[dict[str, str]]:
    padded = ["<s>"] * reach + tokens + ["</s>"] * reach
    found = []
    for i, word in enumerate(tokens):
        near = dict(enumerate(padded[i : i + 2 * reach + 1]))
        shapes = {
            f"shape {at}": re.sub(r"\d", "0", re.sub("[A-Z]", "X", each[0])) for at, each in near.items()
        }
        found.append({f"word {at}": each.lower() for at, each in near.items()} | shapes | {"end": word[-3:]})
    return found


def main() -> None:
    bank, rng = read_bank("entities.txt"), random.Random(7)
    slots = [f"<{name}>" for name in bank if name.isupper()]
    known = {slot: [expand(slot, bank, rng) for _ in range(12)] for slot in slots}
    train, validation = ([sentence(bank, rng, known) for _ in range(size)] for size in (120, 300))
    blocks = ("".join(f"{token}\t{tag}\n" for token, tag in zip(*each, strict=True)) for each in train)
    (RUNS / "entities" / "train.conll").write_text("\n".join(blocks), encoding="utf-8")
    for name, reach in (("predictions.jsonl", 1), ("wider-context.jsonl", 3)):
        model = make_pipeline(DictVectorizer(), LogisticRegression(C=10, max_iter=1000))
        model.fit(
            [each for tokens, _ in train for each in features(tokens, reach)],
            [tag for _, tags in train for tag in tags],
        )
        rows = []
        for number, (tokens, tags) in enumerate(validation, 1):
            probs = model.predict_proba(features(tokens, reach))
            predicted, scores = model.classes_[probs.argmax(axis=1)], probs.max(axis=1).round(3)
            rows.append(
                {
                    "id": f"s-{number}",
                    "tokens": tokens,
                    "tags": tags,
                    "pred_tags": predicted.tolist(),
                    "scores": scores.tolist(),
                }
            )
        write_jsonl("entities", rows, name)


if __name__ == "__main__":
    main()
