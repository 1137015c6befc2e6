"""Which columns a list of examples has, how wide they are, and what their cells say."""

import re
from collections.abc import Mapping, Sequence

from rich.cells import cell_len

from workbench.core.display import palette
from workbench.core.display.detail import written
from workbench.core.display.lines import few_of, shared_start, shortened
from workbench.core.display.numbers import written_number
from workbench.core.example import Example
from workbench.core.selection import Selection
from workbench.features.compare.agreement import RUNS_WRONG
from workbench.features.scores.agreement import VERSUS
from workbench.redaction import SafeText, trusted
from workbench.tui.session import Session
from workbench.tui.widgets.grid import Cell, Column, Columns

Brief = Mapping[str, SafeText]
MARK, BRIEF = "mark", "\0"  # The second starts the key of a column that is no field.
_LONG_PREAMBLE, _LONGEST_PREAMBLE = 40, 6000  # The latter keeps well clear of where a text is abridged.
_BESIDE_LABELS, _READABLE = 62, 20
_OF_TWO_RUNS = re.compile(r"\b(b|delta)\.|is:(fixed|broken|better|worse|both-|same-answer)")


class ExampleColumns:
    """The columns of a list, judged by a sample of its first examples."""

    def __init__(
        self, session: Session, selection: Selection, sample: Sequence[Example], briefs: Mapping[int, Brief]
    ) -> None:
        """`briefs` has what the task says of each example that a cell may be asked for, by row."""
        self._session, self._selection, self._sample = session, selection, sample
        self._briefs = briefs
        self.hides_labels = False  # for want of room, as last measured
        # By column, the start that the values have in common.
        self._shared = {"id": shared_start([each.id for each in sample], 4)}
        for name in sample[0].texts:
            starts = [each.texts[name][:_LONGEST_PREAMBLE] for each in sample]
            self._shared[name] = shared_start(starts, _LONG_PREAMBLE)

    def measure(self, width: int, in_view: Sequence[Example]) -> Columns:
        first, annotations = self._sample[0], self._session.workspace.annotations
        texts = [name for name in ("hypothesis", "text", "reference") if name in first.texts]
        lead = self._leading(texts)
        labels = sum(key in first.labels or key == "b.pred" for key in lead)
        most = max(10, width // (6 if labels < 3 else 8), (width - _BESIDE_LABELS) // max(1, labels))
        body = [self._column(key, most) for key in lead]
        is_all_sampled = len(self._sample) == len(self._selection.listing)
        if (
            any(map(self._review_of, self._sample))
            if is_all_sampled
            else annotations.tagged or annotations.reviewed
        ):
            body.append(self._column("tag", max(12, width // 6), least=8))
        longest_id = max(cell_len(each.id) for each in in_view or self._sample)
        head = [Column(MARK, trusted(""), 1), self._column("id", max(12, width // 5), least=longest_id + 1)]
        brief, behind = list(self._brief(first)), list[str]()
        if texts and not brief:
            behind = self._in_the_way(body, width // 2 - sum(each.width + 1 for each in head), most)
        elif any(name.startswith("b's") for name in brief):  # b's answer says more than its score.
            behind = [key for key in lead if key.startswith("b.")]
        body = [each for each in body if each.key not in behind]
        self.hides_labels = any(key in first.labels for key in behind)
        room = width - sum(each.width + 1 for each in (*head, *body))
        if brief:
            body += self._in_brief(brief, room)
            room = width // 2
        body += [
            Column(name, trusted(name), max(12, room if i == 0 else width // 2), stretches=True)
            for i, name in enumerate(texts)
            if name not in (*lead, *brief)
        ]
        rest = [*behind, *(key for key in first.metadata if key not in lead)]
        return Columns(head, body + [self._column(key, max(12, width // 3)) for key in rest])

    def _in_the_way(self, columns: Sequence[Column], room: int, most: int) -> list[str]:
        """The columns that go behind the text, so that it has half of the line.

        Labels go if they are cut past reading or take too much alone, and then numbers.
        The tags stay, and so does the column that the list is sorted by.
        """
        kept = "tag", self._selection.scope.resolve(self._selection.state.sort.removeprefix("-"))
        sizes = {str(each.key): each.width + 1 for each in columns}
        labels = [
            key for key in sizes if key.removeprefix("b.") in self._sample[0].labels and key not in kept
        ]
        is_cut = most < _READABLE and any(
            cell_len(label) > most
            for each in self._sample
            if not each.label_sets
            for label in each.labels.values()
        )
        numbers = [key for key in reversed(sizes) if key not in (*labels, *kept)]
        numbers.sort(
            key=lambda key: key.startswith("b.") or f"b.{key}" in sizes
        )  # Those that are compared go last.
        is_too_wide = sum(size for key, size in sizes.items() if key not in numbers) > room
        behind = list(labels) if is_cut or is_too_wide else []
        for number in numbers:
            if sum(size for key, size in sizes.items() if key not in behind) > room:
                behind.append(number)
        return [key for key in sizes if key in behind]

    def _brief(self, example: Example) -> Brief:
        return self._briefs[example.row]

    def _in_brief(self, names: Sequence[str], room: int) -> list[Column]:
        """The last is the text, and has nearly half of the room at least."""
        columns: list[Column] = []
        kept = room * 9 // 20
        for name in names:
            widest = max(len(name), *(cell_len(self._brief(each)[name][:200]) for each in self._sample))
            others = len(names) - len(columns) - 1
            size = max(8, min(widest + 1, (room - kept) // others) if others else room)
            columns.append(Column(BRIEF + name, trusted(name), size, stretches=name == names[-1]))
            room -= size + 1
        return columns

    def _leading(self, texts: Sequence[str]) -> list[str]:
        """The fields that stand between the ID and the text."""
        first, state = self._sample[0], self._selection.state
        # A label that the title already gives would only take room from the text.
        is_one_cell = not re.search(r"\b(or|not) ", state.opened) and not first.label_sets
        lead = [side for side in first.labels if not (is_one_cell and f"{side}=" in state.opened)]
        task = self._selection.task
        lead += [name for name in task.listed_scores if name in first.scores or name in first.metadata]
        if RUNS_WRONG in first.other and not _OF_TWO_RUNS.search(state.query):
            lead.append(RUNS_WRONG)
        else:
            lead += [key for name in ("pred", *task.compared_scores) if (key := f"b.{name}") in first.other]
        sorted_by = self._selection.scope.resolve(state.sort.removeprefix("-")) if state.sort else None
        if state.sort and not sorted_by:
            lead = state.sort.removeprefix("-").split(VERSUS)
        if sorted_by and sorted_by not in (*lead, *texts[:1], "id", "tag"):
            lead.append(sorted_by)
        return [key for key in lead if key != "confidence" or "b.pred" not in lead or sorted_by == key]

    def _column(self, key: str, most: int, least: int = 0) -> Column:
        is_score = key in self._sample[0].scores
        name = key.removeprefix("b.")
        titled = key.removesuffix(name) + (self._selection.task.describe(name).title or name)
        titled = titled.removeprefix("cause.")  # The list's own title says that it is a cause.
        title = self._session.redactor.line("tags" if key == "tag" else f"{titled} " if is_score else titled)
        sizes = [cell_len(self.cell(each, key).text[: 2 * most]) for each in self._sample]
        widest = max(least, cell_len(title), *sizes)
        return Column(key, title, min(widest + (not is_score), most), right=is_score)

    def cell(self, example: Example, key: str, width: int = 200) -> Cell:
        if key == MARK and example.row in self._session.marked:
            return Cell(trusted("●"), palette.KEY)
        if key == MARK:
            return Cell(trusted("✗" if example.is_error else ""), palette.BAD)
        if key.startswith(BRIEF):
            return Cell(trusted(self._brief(example)[key.removeprefix(BRIEF)][:2000]))
        if key == "id":
            is_cut = cell_len(example.id) > width and self._shared.get(key)
            shown = self._unshared(key, example.id) if is_cut else shortened(example.id, width)
            return Cell(shown, palette.QUIET)
        if key in example.texts:
            return Cell(trusted(self._unshared(key, example.texts[key])[:2000].strip()))
        if key in example.labels:
            style = palette.BAD if key == "pred" and example.is_error else palette.PLAIN
            return Cell(few_of(example.label_sets.get(key) or [example.labels[key]], width), style)
        if key in example.scores:
            value = example.scores[key]
            return Cell(trusted(("n/a" if value is None else self._score(key, value)) + " "))
        if key in ("tag", "note"):
            return Cell(example.note if key == "note" else self._review_of(example), palette.TAG)
        if key in example.other:
            other = example.other[key]
            if isinstance(other, str | list):
                return Cell(few_of(other if isinstance(other, list) else [other], width), palette.ACCENT)
            return Cell(trusted("n/a") if other is None else self._score(key[2:], other), palette.ACCENT)
        if key in example.metadata:
            held = example.metadata[trusted(key)]
            is_small_float = isinstance(held, float) and abs(held) < 1e6
            return Cell(trusted(f"{held:.6g}") if is_small_float else written(held))
        # What is left is a field that no example carries, such as `length`.
        value = self._selection.number_at(key, example.row)
        return Cell(trusted("" if value is None else f"{value:.4g}"))

    def _score(self, name: str, value: float) -> SafeText:
        return written_number(self._selection.task.describe(name).shown_as, value, 2)

    def _unshared(self, key: str, text: SafeText) -> SafeText:
        start = self._shared.get(key, "")
        return trusted("…" + text.removeprefix(start)) if start and text.startswith(start) else text

    def _review_of(self, example: Example) -> SafeText:
        corrected = example.judged.get("corrected_gold")
        judged = [example.judged.get("verdict"), corrected and f"→{corrected}"]
        said = ("✎ " if example.note else "") + "; ".join(filter(None, [*judged, *example.tags]))
        return trusted(said or ("seen" if example.row in self._session.workspace.annotations.seen else ""))
