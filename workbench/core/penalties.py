"""The weighted score of a run's tagged parts: each example's penalty, by their severities."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from workbench.core.annotations import Annotations
from workbench.core.review_names import FAIL
from workbench.core.tagged_parts import SEVERITIES, TaggedPart
from workbench.review.records import SEEN


def raters(annotations: Annotations, parts: Mapping[int, Sequence[TaggedPart]]) -> dict[int, set[str]]:
    """By example, who has rated it: by tagging parts of it, or by looking at it and finding no fault.

    A tag on the whole has no severity, so it would pass for a flawless example. Its author is left out.
    """
    found: dict[int, set[str]] = defaultdict(set)
    for (tag, author), rows in annotations.by_author.items():
        for row in rows if tag == SEEN else ():
            found[row] |= set() if annotations.verdicts.get(row) == FAIL else {author}
    for (tag, author), rows in annotations.by_author.items():
        for row in rows & found.keys() if tag != SEEN else ():
            found[row].discard(author)
    for row, held in parts.items():
        found[row] |= {each.author for each in held} - {each.author for each in held if each.part is None}
    return {row: authors for row, authors in found.items() if authors}


def by_tag(
    annotations: Annotations, parts: Mapping[int, Sequence[TaggedPart]]
) -> dict[int, dict[str, float]]:
    """Each rated example's penalty under each tag. Of several raters, the mean is taken."""
    found: dict[int, dict[str, float]] = {}
    for row, authors in raters(annotations, parts).items():
        found[row] = defaultdict(float)
        for each in parts.get(row, ()):
            if each.author in authors:
                found[row][each.tag] += SEVERITIES[each.severity] / len(authors)
    return found
