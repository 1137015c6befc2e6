"""Finding the review of a run that has been renamed or moved, by a fingerprint of its file.

Each run that has a review gets a small note under its fingerprint. The notes are only a help, so one that cannot be
read or written is passed over.
"""

import hashlib
import json
import os
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from workbench.drafts import drafted
from workbench.review.location import HASH, SUFFIX, hashed_name, reviews_folder

_SAMPLES, _SAMPLE_BYTES = 16, 4096


class Earlier(NamedTuple):
    """Where a run was, and its review still is."""

    run: Path
    review: Path
    written: int  # when the review last was
    note: Path


def fingerprint(predictions: Path) -> str:
    """Of the size and some evenly spaced pieces, so that it costs the same for a file of any size."""
    digest = hashlib.sha256()
    paths = sorted(predictions.rglob("[!.]*")) if predictions.is_dir() else [predictions]
    for path in islice(filter(Path.is_file, paths), _SAMPLES):
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            digest.update(b"%d:" % size)
            for i in range(_SAMPLES):
                file.seek(max(0, size - _SAMPLE_BYTES) * i // (_SAMPLES - 1))
                digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:32]


def remember(predictions: Path, review: Path) -> None:
    with suppress(OSError):
        run, review = predictions.resolve(), review.resolve(strict=True)
        note = _notes_on(run) / hashlib.sha256(os.fsencode(review)).hexdigest()[:16]
        if not note.exists():
            note.parent.mkdir(parents=True, exist_ok=True)
            with drafted(note) as draft:
                draft.write_text(json.dumps([str(run), str(review)]))


def forget(earlier: Earlier) -> None:
    with suppress(OSError):
        earlier.note.unlink()


def earlier_places(predictions: Path, review: Path) -> list[Earlier]:
    """The latest first. A file that is still where it was has only been copied, and keeps its review to itself."""
    found = []
    with suppress(OSError):
        notes = _notes_on(predictions)
        for note in notes.glob("[!.]*"):
            with suppress(OSError, ValueError, TypeError):
                run, theirs = map(Path, json.loads(note.read_text()))
                if theirs != review.resolve() and not (run.exists() and fingerprint(run) == notes.name):
                    found.append(Earlier(run, theirs, theirs.stat().st_mtime_ns, note))
    return sorted(found, key=lambda each: -each.written)


def orphans_near(predictions: Path) -> list[Path]:
    """Reviews of runs that have left its folder, or the one above. They may be from before there were notes."""
    found, kept = [], _reviews_in(reviews_folder())
    for folder in predictions.resolve().parents[:2]:
        runs = {each: folder / each.name.removesuffix(SUFFIX) for each in _reviews_in(folder)}
        runs = {each: run for each, run in runs.items() if not HASH.search(each.name)}
        named = {each: folder / each.name.rpartition("-")[0] for each in kept}
        runs |= {each: run for each, run in named.items() if each.name == hashed_name(run.name, bytes(run))}
        found += [each for each, run in runs.items() if not os.path.lexists(run)]
    return found


def _reviews_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        names = os.listdir(folder)  # noqa: PTH208 (a path for each of very many files would be slow)
        return [folder / name for name in sorted(name for name in names if name.endswith(SUFFIX))]
    return []


def _notes_on(predictions: Path) -> Path:
    return reviews_folder() / ".runs" / fingerprint(predictions)
