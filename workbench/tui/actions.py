"""Every action, with its keys. The footer, the help page and the command prompt all come from this table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rich.text import Text
from textual.keys import Keys

from workbench.core.display import palette
from workbench.errors import WorkbenchError, unknown

Handlers = dict[str, Callable[[], object]]


@dataclass(frozen=True)
class Action:
    name: str
    keys: tuple[str, ...]  # a character, or Textual's name for a key that has none
    help: str
    hint: str = ""  # a word for the footer or a pane's frame
    hint_keys: str = ""

    @property
    def shown_keys(self) -> str:
        return " ".join(_KEY_NAMES.get(key, key) for key in self.keys) or f":{self.name}"

    @property
    def first_key(self) -> str:
        return self.shown_keys.split()[0]

    def as_hint(self) -> Text:
        return Text.assemble((self.hint_keys or self.first_key, palette.KEY), f" {self.hint}")


_KEY_NAMES = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "escape": "esc",
    "pageup": "pgup",
    "pagedown": "pgdn",
    " ": "space",
}

ADOPTING = tuple(f"adopt-{n}" for n in range(1, 7))
_OPEN = "Open the examples behind a number; in a list, read one"
_NUDGE = "Lower and raise the threshold, or the cut-off for an error, by 0.01"
_MOVE = "Move. In the matrix, go past the edge for a whole row or column"

GROUPS: dict[str, tuple[Action, ...]] = {
    "Moving": (
        Action("open", ("enter",), _OPEN, "open"),
        Action("choose", ("enter",), _OPEN, "choose"),
        Action("read", ("enter",), _OPEN, "read"),
        Action("back", ("escape", "backspace"), "Go back, to where the cursor was", "back"),
        Action("filter", ("/",), "Filter with a query (see the end of this page)", "filter"),
        Action("left", ("left", "h"), _MOVE),
        Action("down", ("down", "j"), _MOVE),
        Action("up", ("up", "k"), _MOVE),
        Action("right", ("right", "l"), _MOVE),
        Action("page-up", ("pageup", "K"), "Move by a page"),
        Action("page-down", ("pagedown", "J"), "Move by a page"),
        Action("first", ("g", "home"), "First and last row"),
        Action("last", ("G", "end"), "First and last row"),
        Action("next-pane", ("tab", "w"), "Next and previous pane"),
        Action("previous-pane", ("shift+tab", "W"), "Next and previous pane"),
        Action("next-table", ("m",), "Next and previous table, in a view that has several", "more"),
        Action("previous-table", (";",), "Next and previous table, in a view that has several"),
        Action("previous-view", ("<",), "Previous and next view"),
        Action("next-view", (">",), "Previous and next view"),
    ),
    "Views, by their underlined letters": (
        Action("matrix", ("M",), "Matrix: what is taken for what"),
        Action("examples", ("E",), "Examples: the worst first"),
        Action("words", ("D",), "Words, Fields or Tools used: which of them go wrong"),
        Action("metrics", ("I",), "Metrics: all of them, with intervals and baselines"),
        Action("curves", ("H",), "Threshold, or Histogram: how the scores are spread"),
        Action("calibration", ("B",), "Calibration: whether the probabilities come true"),
        Action("slices", ("L",), "Slices: where the errors concentrate"),
        Action("compare", ("P",), "Compare: what the run of --against does differently"),
        Action("tags", ("T",), "Tags: how common each kind of error is, and what fixing it would gain"),
        Action("causes", ("C",), "Causes: where the errors come from, and what to change"),
        Action("run", ("N",), "Run: warnings, guesses and the run card"),
    ),
    "Metrics": (
        Action("explain", ("i",), "What this metric rewards, and where it misleads", "explain"),
        Action("all-intervals", ("@",), "In Metrics, find the slow intervals too"),
        Action("beta", ("F",), "Set F-beta's beta", "beta"),
        Action(
            "choose-metrics",
            ("o",),
            "In Metrics and Slices, choose the metrics, such as fpr or LABEL:recall",
            "metrics",
        ),
        Action("choose-score", ("f",), "In Histogram, choose the score", "score"),
        Action("normalize", ("z",), "Switch a normalisation step", "normalise"),
        Action("kind", ("o",), "In Words, one kind of edit or length of n-gram, or all", "kind"),
        Action("more-bins", ("+",), "More and fewer bins", "bins", "+ -"),
        Action("fewer-bins", ("-",), "More and fewer bins"),
    ),
    "Threshold": (
        Action("lower", ("[",), _NUDGE, "threshold", "[ ]"),
        Action("raise", ("]",), _NUDGE),
        Action("lower-more", ("{",), "Lower and raise it by 0.1"),
        Action("raise-more", ("}",), "Lower and raise it by 0.1"),
        Action("threshold", ("=",), "Type a threshold: X, or LABEL=X for one class"),
        Action(
            "threshold-class", ("c",), "Move this class's own threshold, or the floor again", "own threshold"
        ),
        Action("choose-class", ("f",), "In Threshold, take one class against the rest", "class"),
        Action("best", ("*",), "Best threshold for a goal, such as f1, cost or fpr<=0.01", "best"),
        *(
            Action(name, (str(n),), "In Threshold, adopt a candidate rule", "adopt", f"1-{len(ADOPTING)}")
            for n, name in enumerate(ADOPTING, 1)
        ),
        Action(
            "band",
            ("b",),
            "In Threshold, send the doubtful examples to review; [ and ] then size the band",
            "review",
        ),
        Action("groups", ("o",), "In Threshold, show the gap between the groups of a field", "groups"),
        Action("save-rule", ("s",), "In Threshold, save the rule to a file", "save"),
        Action("flipped", ("x",), "List the examples that flipped at the last move", "flipped"),
        Action("cost-curve", ("$",), "In Threshold, chart cost or F-beta", "cost"),
        Action("threshold-reset", ("0",), "Put all thresholds back to where they started"),
    ),
    "Review": (
        Action("tag", ("t",), "Tag this example or the marked ones; -NAME removes", "tag"),
        *(Action(f"tag-{n}", (str(n),), "Toggle a numbered tag; t lists the numbers") for n in range(1, 10)),
        Action(
            "tag-part",
            ("_",),
            "Pick a span, an edit or some words of this example, to tag with a severity",
            "tag words",
        ),
        Action(
            "pick-move", ("right",), "While words are picked, move; after space, take in more", "word", "← →"
        ),
        Action("pick-anchor", (" ",), "While words are picked, move; after space, take in more", "several"),
        Action("note", ("n",), "Write a note", "note"),
        Action("mark", (" ",), "Mark this row, to tag several at once", "mark"),
        Action("mark-all", ("#",), "Mark every listed row, to tag a whole query", "mark all"),
        Action("advancing", ("A",), "Move on after each tag, or stay"),
        Action("queue", ("Q",), "Review a random sample; from inside it, draw another", "sample"),
        Action("seen", ("a",), "Mark as reviewed, and move on", "next"),
        Action("pass", ("Y",), "The output does its job, or it does not", "pass"),
        Action("fail", ("X",), "The output does its job, or it does not", "fail"),
        Action("correct", ("!",), "Correct the gold label"),
        Action("overrule", ("V",), "Overrule this example's cause", "overrule"),
        Action("suggest", ("~",), "Suggest more errors like those that have a tag", "suggest"),
        Action("save-query", ("Z",), "Save this query as a rule that tags, or as a slice", "save"),
        Action("edit-tag", ("d",), "In Tags, rename, merge, describe or delete a tag", "edit"),
        Action("starter-tags", ("+",), "In Tags, add a starter set", "starters"),
        Action("import", ("o",), "In Tags, merge another review or an edited export", "import"),
        Action("undo", ("u",), "Undo and redo a change to the review", "undo"),
        Action("redo", ("U",), "Undo and redo a change to the review"),
        Action("export", ("e",), "Export the errors under this filter and threshold", "export"),
        Action("export-raw", ("^",), "Export them without redaction, after a confirmation"),
    ),
    "Examples": (
        Action("lens", ("v",), "Switch lens: the WER alignment, BLEU's matches, and others", "lens"),
        Action("next-error", (".",), "Next and previous error within this example", "error"),
        Action("previous-error", (",",), "Next and previous error within this example"),
        Action("reveal", ("r",), "Reveal this example until the cursor leaves it", "reveal"),
        Action("sort", ("s",), "Sort by any field", "sort"),
        Action("reverse", ("S",), "Reverse the sort"),
        Action("copy", ("y",), "Copy this example as it is shown"),
    ),
    "Transcripts": (
        Action("fold", ("enter",), "Unfold or fold this turn", "unfold"),
        Action("fold-all", ("o",), "Unfold or fold every turn", "all"),
        Action("search", ("f",), "Find words in this transcript", "find"),
        Action("next-call", (")",), "Next and previous tool call; . and , go to tool errors", "call", "( )"),
        Action("previous-call", ("(",), "Next and previous tool call; . and , go to tool errors"),
        Action("beside", ("b",), "Set a failed trial beside one of the same task that passed", "beside"),
    ),
    "Matrix": (
        Action("shares", ("%",), "Show counts, shares of the row, or shares of the column", "shares"),
        Action("find", ("f",), "Jump to a label", "find"),
        Action("order", ("o",), "Order the classes: by label, confusion, F1 or size", "order"),
        Action("pairs", ("p",), "Show or hide the list of confused pairs", "pairs"),
        Action("both-ways", ("b",), "Count confused pairs one way or both ways", "both ways"),
        Action("cost", ("$",), "Set what this cell's, row's or column's errors cost", "cost"),
        Action("merge", ("&",), "Merge classes on trial", "merge"),
    ),
    "Causes, slices and comparisons": (
        Action("slice-by", ("f",), "In Slices, show the metrics by a field", "by field"),
        Action("forget-slice", ("d",), "In Slices, forget a saved one", "forget"),
        Action("memo", ("o",), "In Causes, write a memo", "memo"),
        Action("accept", ("+",), "Accept or reject a suggested label or tag", "accept"),
        Action("reject", ("-",), "Accept or reject a suggested label or tag", "reject"),
        Action("drop", ("d",), "In wrong labels, mark the example to be dropped", "drop"),
        Action("margin", ("f",), "In Compare, set what better and worse mean", "margin"),
        Action("next-run", ("o",), "In Compare, take the next run as b", "next run"),
        Action("weights", ("$",), "In Compare, set the mix that ranks the runs", "weights"),
    ),
    "Files": (
        Action("reload", ("R",), "Read the run's files again"),
        Action(
            "part",
            ("O",),
            "Open another split or sheet, or a log's other metric, filter or scorer",
            "other part",
        ),
        Action("set-role", ("r",), "While a file's columns are asked about, give one any role", "other role"),
    ),
    "Program": (
        Action("command", (":",), "Run an action by name"),
        Action("help", ("?",), "This page", "help"),
        Action("quit", ("q", "ctrl+c"), "Quit; tags and notes are already saved", "quit"),
    ),
}
# What the footer offers, of the actions that apply, unless a view has its own list.
USUAL_HINTS = (
    "open",
    "choose",
    "back",
    "filter",
    "lower",
    "tag",
    "export",
    "tag-part",
    "lens",
    "reveal",
    "sort",
    "shares",
    "find",
    "order",
    "pairs",
    "both-ways",
    "part",
    "set-role",
)
_USUAL = {action.name: action for group in GROUPS.values() for action in group}
ACTIONS = dict(_USUAL)
_RENAMED = {"checks": "causes"}  # Configs name actions, so an old name stays good.


def bind(chosen: Mapping[str, Sequence[str]], file: Path) -> None:
    """Give these actions the user's keys. An action that had such a key loses it, and is still there by name."""
    spelt = {shown: key for key, shown in _KEY_NAMES.items()}
    wanted = {
        _RENAMED.get(name, name): tuple(spelt.get(key, key) for key in keys) for name, keys in chosen.items()
    }
    for name, keys in wanted.items():
        if name not in _USUAL:
            raise unknown("There is no action {name}.", name, _USUAL, file)
        if strange := [key for key in keys if len(key) > 1 and key not in set(Keys)]:
            hint = "Give one character, or a name such as f2 or ctrl+t."
            raise WorkbenchError("There is no key {key}.", hint, file=file, key=strange[0])
    taken = {key for keys in wanted.values() for key in keys}
    for name, action in _USUAL.items():
        keys = wanted.get(name, tuple(key for key in action.keys if key not in taken))
        ACTIONS[name] = action if keys == action.keys else replace(action, keys=keys, hint_keys="")
