"""How often a planted kind of word edit is found, and how often a random error is given a cause.

    python tests/benchmarks/edit_causes.py TEXTS... [--half odd] [--plants 3] [--ways]

Each of TEXTS has one English sentence a line, or is a NeMo manifest. Every way of planting is tried in every
sentence that it suits. A kind's figure is the share of its planted edits that are given that kind, averaged
over its ways. With --plants, each sentence is cut into that many parts, and the others get a plant of any
kind too. The planters import no word list from the rules.
"""

import argparse
import json
import random
import re
import string
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from workbench.opening import open_run
from workbench.progress import Progress
from workbench.tasks import TASKS


def both_ways(pairs):
    table = dict(pair.split("/") for pair in pairs.split())
    return table | {b: a for a, b in table.items()}


BRITISH = both_ways("""
    color/colour center/centre behavior/behaviour realize/realise realized/realised program/programme gray/grey
    organization/organisation favorite/favourite neighbor/neighbour labor/labour defense/defence meters/metres
    recognize/recognise traveled/travelled honor/honour theater/theatre analyze/analyse harbor/harbour
""")
IRREGULAR = both_ways("""
    go/went think/thought make/made take/took see/saw come/came give/gave know/knew find/found tell/told say/said
    child/children man/men woman/women is/was are/were has/had begin/began write/wrote build/built foot/feet
""")
FIGURES = both_ways("two/2 three/3 four/4 five/5 six/6 seven/7 eight/8 nine/9 ten/10 twenty/20 fifty/50")
SMALL = [
    each.split()
    for each in ("the a this that", "in on at of for to with from by", "and but or", "he she they we it")
]
ALL_SMALL = [word for group in SMALL for word in group]
CLASS_OF = {word: group for group in SMALL for word in group}
NAMES = "Martin Okafor Helsinki Priya Toyota Brazil Chen Margaret Lisbon Novak"
TAILS = (
    "thank you for watching",
    "please subscribe to the channel",
    "subtitles by the community",
    "see you next time",
)


class Planter:
    """Each way takes a sentence's words, and gives the damaged words, or None if it does not suit them."""

    def __init__(self, sentences, seed):
        self.random, self.sentences = random.Random(seed), sentences
        self.counts = Counter(word.strip(string.punctuation) for words in sentences for word in words)
        self.content = [word for words in sentences for word in words if self.is_content(word)]

    @staticmethod
    def is_content(word):
        return word.isalpha() and word.islower() and len(word) > 3 and word not in ENGLISH_STOP_WORDS

    def is_name(self, word):
        return (
            word.istitle()
            and word.isalpha()
            and len(word) > 3
            and not self.counts[word.lower()]
            and word not in ("Laughter", "Applause", "Music", "Video")
        )

    def change(self, suits, rewrite, start=0):
        """One word is rewritten, inside the marks around it."""

        def way(words):
            parts = [re.fullmatch(r"(\W*)(.*?)(\W*)", word).groups() for word in words]
            if not (places := [i for i in range(start, len(words)) if parts[i][1] and suits(parts[i][1])]):
                return None
            before, word, after = parts[at := self.random.choice(places)]
            return [*words[:at], *(before + rewrite(word) + after).split(), *words[at + 1 :]]

        return way

    def insert(self, phrases, place=None):
        def way(words):
            at = self.random.randrange(len(words)) if place is None else place * len(words)
            return [*words[:at], *phrases().split(), *words[at:]]

        return way

    def remove(self, suits):
        def way(words):
            places = [i for i, word in enumerate(words) if suits(word)]
            at = self.random.choice(places) if places else None
            return None if at is None else words[:at] + words[at + 1 :]

        return way

    def pair(self, rewrite):
        """Two neighbouring words are rewritten."""

        def way(words):
            places = [i for i in range(len(words) - 1) if (words[i] + words[i + 1]).isalpha()]
            at = self.random.choice(places) if places else None
            return None if at is None else [*words[:at], *rewrite(*words[at : at + 2]), *words[at + 2 :]]

        return way

    def inside(self, rewrite):
        return lambda word: rewrite(word, self.random.randrange(1, len(word) - 1))

    def drop(self, place):
        def way(words):
            size = self.random.randint(3, 8)
            if len(words) < size + 2:
                return None
            at = (
                self.random.randint(1, len(words) - size - 1)
                if place is None
                else place * (len(words) - size)
            )
            return words[:at] + words[at + size :]

        return way

    def move(self, size):
        def way(words):
            if len(words) < size + 4:
                return None
            at = self.random.randrange(len(words) - size)
            rest, phrase = words[:at] + words[at + size :], words[at : at + size]
            to = self.random.choice([i for i in range(len(rest)) if i != at])
            return rest[:to] + phrase + rest[to:] if all(map(str.isalpha, phrase)) else None

        return way

    def loop(self, at_end):
        def way(words):
            size = self.random.randint(1, 4)
            at = len(words) if at_end else self.random.randint(min(size, len(words)), len(words))
            return (
                words[:at]
                + words[max(0, at - size) : at] * self.random.randint(2 if size > 1 else 3, 5)
                + words[at:]
            )

        return way

    def regular(self, word):
        """The word's other regular forms that the corpus has."""
        stem = word.removesuffix("e")
        forms = (
            word + "s",
            stem + "ed",
            stem + "ing",
            word.removesuffix("s"),
            word[:-1] + "ies" * word.endswith("y"),
        )
        return [
            form for form in forms if form not in (word, word[:-1] * word.endswith("y")) and self.counts[form]
        ]

    def ways(self):
        change, choice, content, inside = self.change, self.random.choice, self.is_content, self.inside
        letter = lambda: choice(string.ascii_lowercase)  # noqa: E731
        is_mark = lambda word: not any(map(str.isalnum, word)) and word not in "%$#&"  # noqa: E731
        has_digits = lambda word: word.isdigit() and len(word) > 1  # noqa: E731
        typos = {
            "swap": inside(lambda w, i: w[:i] + w[i + 1] + w[i] + w[i + 2 :]),
            "drop": inside(lambda w, i: w[:i] + w[i + 1 :]),
            "double": inside(lambda w, i: w[:i] + w[i] + w[i:]),
            "replace": inside(lambda w, i: w[:i] + letter() + w[i + 1 :]),
        }
        fillers = lambda: choice(["um", "uh", "er", "you know", "I mean", "like", "uh, um,"])  # noqa: E731
        return {
            "case": {
                "lowered": change(lambda w: w != w.lower(), str.lower),
                "capitalised": change(str.islower, str.capitalize),
                "upper": change(str.islower, str.upper),
            },
            "punctuation": {
                "mark added": change(str.isalpha, lambda w: w + choice(",.?!;")),
                "marks dropped": lambda ws: [w.rstrip(",.?!") for w in ws if w.rstrip(",.?!")],
                "lone mark dropped": self.remove(is_mark),
                "curly apostrophe": change(lambda w: "'" in w, lambda w: w.replace("'", "’")),
                "hyphen dropped": change(lambda w: re.fullmatch(r"\D+-\D+", w), lambda w: w.replace("-", "")),
            },
            "spacing": {
                "joined": self.pair(lambda a, b: [a + b]),
                "split": change(lambda w: content(w) and len(w) > 5, inside(lambda w, i: f"{w[:i]} {w[i:]}")),
            },
            "number": {
                "other value": change(str.isdigit, lambda w: str(int(w) + self.random.randint(1, 40))),
                "point added": change(has_digits, lambda w: w[:-1] + choice(".,:") + w[-1]),
                "sign added": change(str.isdigit, lambda w: "-" + w),
                "words or digits": change(FIGURES.__contains__, FIGURES.get),
                "other word": change(lambda w: w in FIGURES and w.isalpha(), lambda w: choice(["twelve", "forty two"])),
            },
            "spelling": {
                **{name: change(content, typo) for name, typo in typos.items()},
                "British": change(BRITISH.__contains__, BRITISH.get),
            },
            "inflection": {
                "regular": change(lambda w: content(w) and self.regular(w), lambda w: choice(self.regular(w))),
                "irregular": change(IRREGULAR.__contains__, IRREGULAR.get),
            },
            "name": {
                "other name": change(self.is_name, lambda w: choice(NAMES.split()), start=1),
                "misspelt": change(self.is_name, lambda w: choice([*typos.values()])(w), start=1),
            },
            "filler": {"added": self.insert(fillers), "dropped": self.insert(fillers)},
            "function-word": {
                "swapped in its class": change(ALL_SMALL.__contains__, lambda w: choice(CLASS_OF[w])),
                "swapped for any": change(ALL_SMALL.__contains__, lambda w: choice(ALL_SMALL)),
                "dropped": self.remove(ALL_SMALL.__contains__),
                "added": self.insert(lambda: choice(ALL_SMALL)),
            },
            "reordering": {
                "adjacent swap": self.pair(lambda a, b: [b, a]),
                "moved word": self.move(1),
                "moved phrase": self.move(3),
            },
            "omission": {"start": self.drop(0), "middle": self.drop(None), "end": self.drop(1)},
            "addition": {
                "stock tail": self.insert(lambda: choice(TAILS), 1),
                "borrowed words": self.insert(lambda: " ".join(choice(self.sentences)[: self.random.randint(3, 8)])),
                "loop at the end": self.loop(at_end=True),
                "loop inside": self.loop(at_end=False),
            },
            "unexplained": {
                "random word": change(content, lambda w: choice(self.content)),
                "random word, names too": change(lambda w: content(w.lower()), lambda w: choice(self.content)),
            },
        }  # fmt: skip


def planted(way, name, words):
    """The reference and the output, or None."""
    damaged = way(words)
    if not damaged or damaged == words:
        return None
    return (damaged, words) if name == ("filler", "dropped") else (words, damaged)


def diagnosed(pairs):
    """The row and the kind of each edit."""
    frame = pd.DataFrame(pairs, columns=["reference", "hypothesis"])
    selection = open_run(replace(TASKS.parse({"task": "generation"}), run=None), Progress(), frame)
    errors = selection.errors
    found = selection.task.diagnose(selection.scored, errors, None, Progress())
    kinds = np.full(len(found.rows), "unexplained", object)
    for cause in found.causes:
        kinds[cause.fits] = cause.kind
    return found.rows, kinds


def measure(sentences, name, ways, plants, chance):
    """How many edits one way planted, and what they were taken for."""
    pairs, expected = [], []
    for words in sentences:
        size, own = len(words) // plants, chance.randrange(plants)
        parts = [words[i * size : (i + 1) * size if i < plants - 1 else None] for i in range(plants)]
        # Other plants are of other kinds, so that the edits of this kind can be counted.
        others = [each for each in ways if each[0] != name[0]]
        names = [name if i == own else chance.choice(others) for i in range(plants)]
        made = [
            planted(ways[each], each, part) if size > 2 else None
            for each, part in zip(names, parts, strict=True)
        ]
        sides = [pair or (part, part) for pair, part in zip(made, parts, strict=True)]
        pairs.append([" ".join(word for pair in sides for word in pair[side]) for side in (0, 1)])
        expected.append(Levenshtein.distance(*sides[own]))
    rows, kinds = diagnosed(pairs)
    given = np.bincount(rows[kinds == name[0]], minlength=len(pairs))
    missed = Counter(kinds[(given < expected)[rows] & (kinds != name[0])])
    examples = [pair for pair, n, wanted in zip(pairs, given, expected, strict=True) if n < wanted]
    return sum(expected), int(np.minimum(given, expected).sum()), missed, examples


def read(path):
    lines = path.read_text("utf-8").splitlines()
    return [json.loads(line)["text"] for line in lines] if path.suffix == ".json" else lines


def report(path, options):
    half = {"even": slice(0, None, 2), "odd": slice(1, None, 2), "both": slice(None)}[options.half]
    sentences = [line.split() for line in read(path)[half] if line.strip()]
    planter = Planter(sentences, options.seed)
    ways = {(kind, name): way for kind, named in planter.ways().items() for name, way in named.items()}
    shares, sizes = defaultdict(list), Counter()
    print(f"{path.name}: {len(sentences):,} sentences, {options.plants} plant(s) in each")
    for name in ways:
        count, found, missed, examples = measure(sentences, name, ways, options.plants, planter.random)
        if count >= 10:
            shares[name[0]].append(found / count)
            sizes[name[0]] += count
            if options.ways:
                print(f"    {': '.join(name):40}{found / count:7.1%} of {count:6,}  {missed.most_common(3)}")
                for reference, output in examples[:3] if found < 0.95 * count else ():
                    print(f"        {reference}\n        {output}")
    for kind, each in shares.items():
        said = f"{np.mean(each):7.1%} found, {min(each):6.1%} in its worst way"
        if kind == "unexplained":
            said = f"{1 - np.mean(each):7.1%} given a cause, {1 - min(each):.1%} at worst"
        print(f"  {'random errors' if kind == 'unexplained' else kind:14}{said}, of {sizes[kind]:,} edits")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument(
        "--half", choices=["even", "odd", "both"], default="both", help="of the lines, from 0"
    )
    parser.add_argument("--plants", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--ways", action="store_true", help="print each way of planting, and some misses")
    options = parser.parse_args()
    for path in options.texts:
        report(path, options)
