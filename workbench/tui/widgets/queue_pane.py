"""Under an example of the review queue: how far the review is, and which key gives which tag."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text

from workbench.core.display import palette
from workbench.core.display.lines import bar, clipped, flowed, styled
from workbench.redaction import SafeText, trusted
from workbench.tui.actions import ACTIONS, Handlers
from workbench.tui.session import Session
from workbench.tui.widgets.canvas import Pane
from workbench.tui.widgets.example_list import ExampleList

_BAR, _LONGEST_TAG = 12, 24


def tag_keys(session: Session, row: int | None = None) -> list[Text]:
    """Each numbered tag with its key. Those that the example `row` has are ticked."""
    legend = [
        Text.assemble(
            (ACTIONS[f"tag-{number}"].first_key, palette.KEY),
            " ✓" if row in rows else " ",
            styled(clipped(session.redactor.line(tag), _LONGEST_TAG), palette.TAG),
        )
        for number, (tag, rows) in zip(
            range(1, 10), session.workspace.annotations.tagged.items(), strict=False
        )
    ]
    return [*legend, Text.assemble((ACTIONS["tag"].first_key, palette.KEY), " a new tag")]


class QueuePane(Pane):
    def __init__(self, session: Session, examples: ExampleList) -> None:
        super().__init__("queue")
        self._session, self._examples = session, examples

    def lines(self, width: int) -> list[Text]:
        session = self._session
        legend = tag_keys(session, self._examples.current_row)
        if not session.workspace.annotations.tagged:
            legend.append(ACTIONS["starter-tags"].as_hint())
        lines = flowed([*legend, Text.assemble((ACTIONS["seen"].first_key, palette.KEY), " no tag")], width)
        if session.workspace.annotations.has_reviewed_sample:
            keys = ACTIONS["tags"].first_key, ACTIONS["export"].first_key
            lines.append(
                Text("All are reviewed. {} shows what they add up to, and {} exports them.".format(*keys))
            )
        return lines

    def content(self, width: int, height: int) -> Sequence[Text]:
        return self.lines(width)

    def title(self) -> SafeText:
        if (sample := self._session.workspace.annotations.sample) is None:
            return trusted("")
        done, size = len(sample.done), len(sample.rows)
        return trusted(
            f"{done:,} of {size:,} reviewed {bar(done / (size or 1), _BAR).rstrip().ljust(_BAR, '░')}"
        )

    def caption(self) -> SafeText:
        """Only an unbroken stretch counts, since skipping the hard ones would bias the shares."""
        sample = self._session.workspace.annotations.sample
        if sample is None or len(sample.done) >= self._examples.row:
            return trusted("")
        return trusted(f"Example {len(sample.done) + 1:,} was skipped, so later ones do not count yet.")

    def footnote(self) -> SafeText:
        return trusted(f"example {self._examples.row + 1:,}")

    def handlers(self) -> Handlers:
        """The arrows go from example to example, and the page keys scroll a long one."""
        examples, detail = self._examples, self._examples.detail
        of_list, page = examples.handlers(), max(1, detail.size.height - 3)
        moves = {name: partial(self._move, of_list[name]) for name in ("up", "down", "first", "last")}
        return {
            **moves,
            "page-up": partial(detail.scroll_by, -page),
            "page-down": partial(detail.scroll_by, page),
        }

    def _move(self, move: Callable[[], object]) -> None:
        move()
        self.paint()
