"""From a tagger's columns to its gold and predicted spans."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa

from workbench.arrays import Floats, Ints, Mask
from workbench.core.column import Column
from workbench.core.column_names import natural_key
from workbench.core.run import SCORE_ROLES, Columns
from workbench.errors import Notices, WorkbenchError
from workbench.readers import limits
from workbench.readers.cells import items_of, list_sizes
from workbench.readers.tagged import OUTSIDE, PADDING, Sample, have_scheme, split_tag, types_of
from workbench.tasks.spans.columns import bare
from workbench.tasks.spans.offset_columns import Listed
from workbench.tasks.spans.schemes import Tags, spans_of
from workbench.tasks.spans.sentences import Sentences
from workbench.tasks.spans.spans import Spans
from workbench.tasks.spans.tag_columns import (
    UNNAMED,
    Written,
    are_numbers,
    as_classes,
    as_tags,
    check_sizes,
    scored_places,
    token_scores,
)

Sides = dict[str, Column]  # gold, and then the prediction if there is one


@dataclass(frozen=True)
class Tagged:
    sentences: Sentences
    types: tuple[str, ...]
    spans: dict[str, Spans]  # by side
    tags: dict[str, Tags]  # by side, where both are tags
    is_token_right: Mask | None  # by the tags as they are written, which is how conlleval counts
    is_by_token: bool


class Types:
    """Numbers the types as they are met. A spelling that differs only in case is the same type."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.merged: dict[str, str] = {}
        self.folds_case = True
        self._exact: dict[str, int] = {}
        self._folded: dict[str, int] = {}

    def __call__(self, name: str) -> int:
        if name not in self._exact:
            if self.folds_case and name.casefold() in self._folded:
                self._exact[name] = self._folded[name.casefold()]
                self.merged[name] = self.names[self._exact[name]]
            else:
                self._exact[name] = self._folded[name.casefold()] = len(self.names)
                self.names.append(name)
            if len(self.names) > limits.CLASSES:
                raise WorkbenchError(
                    "There are over {limit:,} types, which is the limit.", limit=limits.CLASSES
                )
        return self._exact[name]


def read_tagged(
    columns: Columns, sides: Sides, scheme: str | None, labels: Sequence[str], notices: Notices
) -> Tagged:
    forms = {side: Sample(column).form for side, column in sides.items()}
    for side, column in sides.items():
        if forms[side] != "offsets" and not column.is_list:
            cause = "Column {name} holds neither a tag for each token nor spans with offsets."
            raise WorkbenchError(
                cause,
                "Name the right one with --col {side}=COLUMN.",
                file=column.file,
                name=column.name,
                side=side,
            )
    naming, tagged = Types(), {side: column for side, column in sides.items() if forms[side] != "offsets"}
    labels = next((each.classes for each in sides.values() if each.classes), labels)
    if tagged:
        found = _of_tags(columns, tagged, naming, scheme, labels, notices)
    else:
        found = Tagged(Sentences(columns.get("text"), None), (), {}, {}, None, False)
    if len(tagged) < len(sides):
        listed = {
            side: Listed(column, labels, notices) for side, column in sides.items() if side not in tagged
        }
        found = _with_offsets(found, listed, naming, columns, notices)
    if naming.merged:
        notices.guess(
            "Types that differ only in case were read as one: {names}.", names=[*naming.merged.values()]
        )
    names = sorted(naming.names, key=natural_key)
    places = np.array([names.index(each) for each in naming.names], np.int64)
    return replace(
        found, types=tuple(names), spans={side: each.retyped(places) for side, each in found.spans.items()}
    )


def _of_tags(
    columns: Columns, sides: Sides, naming: Types, scheme: str | None, labels: Sequence[str], notices: Notices
) -> Tagged:
    written = {side: Written.of(column, labels) for side, column in sides.items()}
    scores = token_scores(next(filter(None, map(columns.get, ("confidence", *SCORE_ROLES))), None))
    written, tokens, confidences = _in_step(written, columns.get("tokens"), scores)
    first = next(iter(written.values()))
    _check_named(written, scheme)
    counts = first.counts if types_of(first.names) else [*written.values()][-1].counts
    is_by_token = scheme == "none" or (scheme != "io" and bool(types_of(counts)) and not have_scheme(counts))
    if is_by_token and scheme not in (None, "none"):
        cause = "The tags of {name} have no prefixes such as B- and I-, so {scheme} does not apply."
        raise WorkbenchError(cause, file=first.column.file, name=first.column.name, scheme=scheme)
    # O is a pronoun in some sets of parts of speech, but never their commonest tag.
    outside = OUTSIDE if is_by_token and counts.most_common(1)[0][0] == OUTSIDE else None
    if outside and scheme is None:
        notices.warn(
            "The tags have no prefixes, so each token is scored, but for O. --scheme io joins them into spans."
        )
    tags, spans = {}, {}
    for side, each in written.items():
        naming.folds_case = not is_by_token or side == "pred"
        if is_by_token:
            tags[side] = as_classes(each, naming, outside)
        else:
            known = types_of(filter(split_tag, first.names))
            tags[side] = as_tags(each, naming, scheme, known, side == "gold", notices)
        tags[side] = replace(tags[side], scores=confidences if side == "pred" else None)
        spans[side], dropped = spans_of(tags[side], scheme)
        if dropped and side == "gold":
            text = "{count:,} gold span(s) (is|are) ill formed in {scheme}, and left out. Is gold in another scheme?"
            notices.warn(text, count=dropped, scheme=scheme)
    is_right = None
    if len(written) == 2:
        gold, pred = tags.values()
        is_right = (gold.prefixes == pred.prefixes) & (gold.types == pred.types)
        if not is_by_token:
            is_right &= np.equal(
                *(each.where(lambda tag: tag.upper() == OUTSIDE) for each in written.values())
            )
    sentences = Sentences(None if tokens is None else columns.get("text"), tokens)
    return Tagged(sentences, (), spans, tags, is_right, is_by_token)


def _check_named(written: dict[str, Written], scheme: str | None) -> None:
    numbered = [each.column for each in written.values() if are_numbers(each.names)]
    if numbered and (scheme != "none" or len(numbered) < len(written)):
        remedy = "To score each number as a tag of its own, pass --scheme none." if len(numbered) > 1 else ""
        raise WorkbenchError(UNNAMED, remedy, file=numbered[0].file, name=numbered[0].name)


def _in_step(
    written: dict[str, Written], tokens: Column | None, scores: tuple[Floats, Ints] | None
) -> tuple[dict[str, Written], Column | None, Floats | None]:
    """One of each for every token, without the places that gold marks as padding."""
    first = next(iter(written.values()))
    is_scored = scored_places(first) if "gold" in written else None
    wanted = first if is_scored is None else first.kept(is_scored)

    def padding(column: Column, sizes: Ints) -> Mask | None:
        if is_scored is not None and np.array_equal(sizes, first.sizes):
            return is_scored
        check_sizes(column, sizes, wanted.sizes, first.column)
        return None

    if tokens is not None and is_scored is None:
        check_sizes(first.column, first.sizes, list_sizes(tokens), tokens)
    kept = {}
    for side, each in written.items():
        kept[side] = each if (places := padding(each.column, each.sizes)) is None else each.kept(places)
    if tokens is not None and (places := padding(tokens, list_sizes(tokens))) is not None:
        tokens = tokens.holding(_whole_words(items_of(tokens).values.to_pylist(), places, first.offsets))
    if scores is None or "pred" not in written:
        return kept, tokens, None
    places = padding(replace(written["pred"].column, name="of scores"), scores[1])
    return kept, tokens, scores[0] if places is None else scores[0][places]


def _whole_words(pieces: list[str], is_scored: Mask, offsets: Ints) -> pa.Array:
    """A model is scored on the first piece of each word. The other pieces join it."""
    sentences = []
    for start, end in pairwise(offsets.tolist()):
        words: list[str] = []
        for piece, is_first in zip(pieces[start:end], is_scored[start:end].tolist(), strict=True):
            if is_first:
                words.append(bare(piece))
            elif words and piece not in PADDING:
                words[-1] += bare(piece)
        sentences.append(words)
    return pa.array(sentences, pa.large_list(pa.large_string()))


def _with_offsets(
    found: Tagged, listed: dict[str, Listed], naming: Types, columns: Columns, notices: Notices
) -> Tagged:
    texts, tokens = columns.get("text"), columns.get("tokens")
    spans = {side: each.spans(naming, texts, notices) for side, each in listed.items()}
    sentences = Sentences(texts, None)
    if (
        tokens is not None
        and tokens.is_list
        and _count_tokens(list(spans.values()), Sentences(texts, tokens))
    ):
        notices.guess("The offsets were read as counting tokens, with an exclusive end.")
        sentences = Sentences(texts, tokens)
    elif found.spans and found.sentences.tokens is None:
        cause = "Tags can be set against character offsets only if the run has their tokens."
        raise WorkbenchError(cause, "Name them with --col tokens=COLUMN.", file=columns["gold"].file)
    else:
        spans |= {side: found.sentences.in_characters(each) for side, each in found.spans.items()}
    for side, each in listed.items():
        if (sizes := sentences.sizes()) is not None:
            each.check_within(spans[side], sizes, "character")
        if texts is not None and sentences.tokens is None:
            each.check_words(texts, notices)
            each.check_edges(spans[side], texts, notices)
    return replace(found, sentences=sentences, spans=found.spans | spans, tags={})


def _count_tokens(sides: Sequence[Spans], sentences: Sentences) -> bool:
    """Offsets that all fit among the tokens count those, unless they fall on the edges of the text's words."""
    sizes = sentences.sizes()
    if (
        sizes is None
        or not any(map(len, sides))
        or any((each.ends > sizes[each.rows]).any() for each in sides)
    ):
        return False
    some = next(each for each in sides if len(each))
    some = some.take(np.arange(min(len(some), 200)))
    edges = (list(zip(*sentences.token_places(row), strict=True)) for row in some.rows.tolist())
    return not all(
        a in starts and b in ends for (starts, ends), a, b in zip(edges, some.starts, some.ends, strict=True)
    )
