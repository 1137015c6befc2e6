"""Train a ticket classifier and write its predictions for all three splits."""

import random
from datetime import date, timedelta

import numpy as np
from common import write_csv
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from ticket_flaws import assign_authors, plant_leaks, plant_wrong_labels
from ticket_texts import SHARES, SIZES, Ticket, make_split

LABELS = list(SHARES)
CHANNELS = {"email": 5, "web": 3, "chat": 2}

# Each split follows the one before in time.
STARTS = {"train": date(2025, 1, 1), "validation": date(2025, 8, 1), "test": date(2025, 10, 16)}
DAYS = {"train": 212, "validation": 76, "test": 77}


def predict(tickets: list[Ticket], features: TfidfVectorizer) -> NDArray[np.float64]:
    texts = np.array([t.text for t in tickets], dtype=object)
    gold = np.array([LABELS.index(t.gold) for t in tickets])
    cores = np.array([t.core for t in tickets])
    train = np.array([t.split == "train" for t in tickets])
    model = make_pipeline(features, LogisticRegression(C=10, max_iter=1000))
    probs: NDArray[np.float64] = model.fit(texts[train], gold[train]).predict_proba(texts)
    # Folds keep a core sentence together, as the splits do, or training rows would look too easy.
    probs[train] = cross_val_predict(
        model, texts[train], gold[train], groups=cores[train], cv=GroupKFold(10), method="predict_proba"
    )
    return probs.round(5)


def main() -> None:
    rng = random.Random(7)
    tickets = [ticket for split in SIZES for ticket in make_split(split, rng)]
    plant_leaks(tickets, rng)
    plant_wrong_labels(tickets, rng)
    rng.shuffle(tickets)
    authors = assign_authors(tickets, rng)
    by_characters = predict(
        tickets, TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)
    )
    by_words = predict(tickets, TfidfVectorizer(sublinear_tf=True))
    rows = [
        {
            "id": f"t{i + 1:04}",
            "split": ticket.split,
            "text": ticket.text,
            "gold": ticket.gold,
            "pred": LABELS[probs.argmax()],
            **{f"prob_{label}": f"{p:.5f}" for label, p in zip(LABELS, probs, strict=True)},
            "author": authors[i],
            "language": ticket.language,
            "channel": rng.choices(list(CHANNELS), list(CHANNELS.values()))[0],
            "time": STARTS[ticket.split] + timedelta(days=i * DAYS[ticket.split] // len(tickets)),
        }
        for i, (ticket, probs) in enumerate(zip(tickets, by_characters, strict=True))
    ]
    write_csv("tickets", rows)
    compared = [
        {"id": row["id"], "pred": LABELS[probs.argmax()]} for row, probs in zip(rows, by_words, strict=True)
    ]
    write_csv("tickets", compared, "word-model.csv")


if __name__ == "__main__":
    main()
