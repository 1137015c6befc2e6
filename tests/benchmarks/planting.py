"""A classifier's run with each cause of error planted in it, under a model that is trained on the damaged set."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_pipeline

RANDOM, OWN = "random", "the model's own"
FLIPPED, FOREIGN, IN_SLICE, AT_RANDOM = 0.025, 0.03, 0.05, 0.03  # shares of the run
MIXED = 0.35  # of a pair's labels
THIN = (4, 2, 6)  # training examples
SCALES = (0.04, 25)  # of a class's probability


def model(kind):
    grams = {"ngram_range": (1, 2)} if kind == "words" else {"analyzer": "char_wb", "ngram_range": (2, 4)}
    fit = SGDClassifier("log_loss", alpha=4e-6, max_iter=8, tol=None, random_state=0)
    return make_pipeline(TfidfVectorizer(min_df=2, sublinear_tf=True, **grams), fit)


def garbled(text, rng):
    def typo(word):
        at = rng.integers(len(word))
        return word[:at] + rng.choice([*"qzxkj"]) + word[at + 1 :]

    return " ".join(typo(word) if len(word) > 2 else word for word in text.split())


def planted(train, test, others, kind, rng):
    """The damaged training set and the run. Each has the column `planted`, to be dropped before they are saved.

    `train` and `test` have the columns text and gold, and `others` are sentences about something else.
    """
    train, test = (each.reset_index(drop=True).assign(planted="") for each in (train, test))
    sizes = test.gold.value_counts()
    chosen = rng.permutation(sizes.index[sizes >= sizes.median()].sort_values())
    pairs, thin, scaled = chosen[:4].reshape(2, 2), chosen[4:7], chosen[7:9]
    if len(sizes) < 40:  # Most classes are to stay whole.
        pairs, thin = pairs[:1], thin[:1]
    plain = sorted(set(sizes.index) - {*pairs.ravel(), *thin, *scaled})

    def flip(frame, rows):
        frame.loc[rows, "gold"] = [rng.choice([x for x in plain if x != old]) for old in frame.gold[rows]]
        frame.loc[rows, "planted"] = "label-error"

    for frame in (train, test):
        for first, second in pairs:
            mixed = frame.gold.isin([first, second]) & (rng.random(len(frame)) < MIXED)
            frame.loc[mixed, "gold"] = np.where(frame.gold[mixed] == first, second, first)
            if frame is train:
                frame.loc[mixed, "planted"] = "class-overlap"
    for label, kept in zip(thin, THIN, strict=False):
        train = train.drop(rng.permutation(train.index[train.gold == label])[kept:])
    flip(train, rng.permutation(train.index[train.gold.isin(plain)])[: len(train) // 100])

    free = iter(rng.permutation(test.index[test.gold.isin(plain)]))
    flipped, foreign, in_slice, at_random = (
        [next(free) for _ in range(round(share * len(test)))]
        for share in (FLIPPED, FOREIGN, IN_SLICE, AT_RANDOM)
    )
    flip(test, flipped)
    test.loc[foreign, "text"] = [
        garbled(test.text[row], rng) if i % 2 else others[rng.integers(len(others))]
        for i, row in enumerate(foreign)
    ]
    test.loc[foreign, "planted"] = "unlike-training"
    test["channel"] = rng.choice(["web", "app", "mail"], len(test))
    test.loc[in_slice, "channel"] = "fax"

    fitted = model(kind).fit(train.text, train.gold)
    labels, probs = fitted.classes_, fitted.predict_proba(test.text)
    was_right = labels[probs.argmax(axis=1)] == test.gold
    for label, scale in zip(scaled, SCALES, strict=True):
        probs[:, labels == label] *= scale
    probs /= probs.sum(axis=1, keepdims=True)
    pred = labels[probs.argmax(axis=1)]
    test.loc[was_right & (pred != test.gold) & (test.planted == ""), "planted"] = "threshold"
    test.loc[test.gold.isin(thin), "planted"] = "thin-class"
    for pair in pairs:
        test.loc[test.gold.isin(pair) & np.isin(pred, pair), "planted"] = "class-overlap"
    for name, rows in (("weak-slice", in_slice[::2]), (RANDOM, at_random)):
        for row in (each for each in rows if pred[each] == test.gold[each]):
            places = [probs[row].argmax(), rng.choice(np.flatnonzero(labels != pred[row]))]
            probs[row, places] = probs[row, places[::-1]]
            test.loc[row, "planted"] = name
    test["planted"] = test.planted.replace("", OWN)
    scores = pd.DataFrame(probs.round(6), columns=[f"prob_{label}" for label in labels])
    train, test = train.reset_index(drop=True), pd.concat([test, scores], axis=1)
    return train.assign(id=[f"t{i}" for i in train.index]), test.assign(id=[f"e{i}" for i in test.index])
