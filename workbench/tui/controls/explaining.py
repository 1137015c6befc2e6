"""A metric's card."""

from functools import partial
from typing import TYPE_CHECKING

from workbench.tui.actions import Handlers

if TYPE_CHECKING:
    from workbench.tui.desk import Desk


def handlers(desk: "Desk") -> Handlers:
    return {"explain": desk.back if desk.view is desk.cards else partial(_show, desk)}


def _show(desk: "Desk") -> None:
    desk.cards.first = desk.view.current_metric()
    desk.go(desk.session.wanted, desk.cards, remember=True)
