"""Notes and tags that point at a turn. They are lines of the example's note, so they go wherever that does."""

import re
from collections.abc import Collection

_LINE = re.compile(r"(?i)turn (\d{1,6}): ?(.*)")
TAG_MARK = "#"


def by_turn(note: str) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    for line in filter(None, map(_LINE.fullmatch, note.splitlines())):
        found.setdefault(int(line[1]), []).append(line[2])
    return found


def remark_on(note: str, turn: int) -> str:
    return " ".join(each for each in by_turn(note).get(turn, ()) if not each.startswith(TAG_MARK))


def with_remark(note: str, turn: int, remark: str) -> str:
    """An empty remark clears the turn's."""
    old = [f"turn {turn}: {each}" for each in by_turn(note).get(turn, ()) if not each.startswith(TAG_MARK)]
    kept = [line for line in note.splitlines() if _as_written(line) not in old]
    return "\n".join([*kept, f"turn {turn}: {remark}"] if remark.strip() else kept)


def with_tag(note: str, turn: int, tag: str) -> str:
    line = f"turn {turn}: {TAG_MARK}{tag}"
    return note if line in note.splitlines() else "\n".join([*note.splitlines(), line])


def renamed(note: str, old: Collection[str], new: str | None) -> str:
    """None takes the tags out. A note that points at none of them stays as it was written."""
    lines = [(line, _LINE.fullmatch(line)) for line in note.splitlines()]
    marked = {TAG_MARK + tag for tag in old}
    turns = {line: int(found[1]) for line, found in lines if found and found[2] in marked}
    if not turns:
        return note
    note = "\n".join(line for line, _ in lines if line not in turns)
    for turn in turns.values():
        note = note if new is None else with_tag(note, turn, new)
    return note


def _as_written(line: str) -> str:
    return f"turn {int(found[1])}: {found[2]}" if (found := _LINE.fullmatch(line)) else line
