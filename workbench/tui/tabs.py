"""The views that a run has, and which of them get a tab."""

from collections.abc import Callable

from workbench.tui.actions import Handlers
from workbench.tui.navigator import Navigator
from workbench.tui.views.analyses import TableMatrixView, WordsView
from workbench.tui.views.causes import CausesView
from workbench.tui.views.compare import CompareView
from workbench.tui.views.examples import ExamplesView
from workbench.tui.views.matrix import MatrixView
from workbench.tui.views.metrics import MetricsView
from workbench.tui.views.more import MoreView
from workbench.tui.views.pages import RunView
from workbench.tui.views.slices import SlicesView
from workbench.tui.views.tags import TagsView
from workbench.tui.views.threshold import ThresholdView
from workbench.tui.views.view import View

VIEWS: tuple[type[View], ...] = (
    CompareView,
    MatrixView,
    TableMatrixView,
    ExamplesView,
    CausesView,
    WordsView,
    MetricsView,
    ThresholdView,
    SlicesView,
    TagsView,
    RunView,
)
_MOST_TABS = 6  # besides More
_WITHOUT_TAB = (
    RunView,
    MetricsView,
    ThresholdView,
)  # The first never has one, and the others give way in turn.


def views_and_tabs(main: Navigator, general: Callable[[], Handlers]) -> tuple[list[View], list[View]]:
    """Both end with More, which opens the views that have no tab. The run opens on the first."""
    views = [kind(main) for kind in VIEWS if kind.suits(main.session)]
    without_tab = _WITHOUT_TAB[: max(1, len(views) - _MOST_TABS)]
    tabs = [view for view in views if not isinstance(view, without_tab)]
    more = MoreView(main, [view for view in views if view not in tabs], general)
    return [*views, more], [*tabs, more]
