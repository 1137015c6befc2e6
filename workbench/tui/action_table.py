"""Every action, with its usual keys. The footer, the help and the command prompt all come from this table."""

from dataclasses import dataclass

from rich.text import Text

from workbench.core.display import palette


@dataclass(frozen=True)
class Action:
    name: str
    keys: tuple[str, ...]  # a character, or Textual's name for a key that has none
    help: str
    hint: str = ""  # a word for the footer or a pane's frame
    hint_keys: str = ""
    brief: str = ""  # for the short help, which leaves out the actions that have none

    @property
    def shown_keys(self) -> str:
        return " ".join(KEY_NAMES.get(key, key) for key in self.keys) or f":{self.name}"

    @property
    def first_key(self) -> str:
        return self.shown_keys.split()[0]

    @property
    def brief_keys(self) -> str:
        return self.hint_keys or self.first_key

    def as_hint(self) -> Text:
        return Text.assemble((self.brief_keys, palette.KEY), f" {self.hint}")


KEY_NAMES = {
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
_OPEN = "Open the examples behind a number, or read the one under the cursor"
_NUDGE = "Lower or raise the threshold by 0.01. Without class scores, move the cut-off for an error"
_MOVE = "Move the cursor. In the matrix, go past the edge for a whole row or column"
_PAGE, _ENDS = "Move by a page", "Go to the first or last row"
_PANE, _VIEW = "Go to the next or previous pane", "Go to the previous or next tab"
_TABLE = "Show the next or previous table of this view"
_BINS, _LEAP = "In calibration, use more or fewer bins", "Lower or raise it by 0.1"
_PICK = "While you pick words, move. After space, the arrows take in more words"
_VERDICT, _UNDO = (
    "Say that the output does its job, or that it does not",
    "Undo or redo a change to the review",
)
_ERROR, _CALL = "Go to the next or previous error within this example", "Go to the next or previous tool call"
_SUGGESTION = "Accept or reject a suggested label or tag"

GROUPS: dict[str, tuple[Action, ...]] = {
    "Moving": (
        Action(
            "open", ("enter",), _OPEN, "open", brief="Open the examples behind the number under the cursor"
        ),
        Action("choose", ("enter",), _OPEN, "choose", brief="Open the entry under the cursor"),
        Action(
            "read", ("enter",), _OPEN, "read", brief="Open the example under the cursor, to read all of it"
        ),
        Action("back", ("escape", "backspace"), "Go back, to where the cursor was", "back", brief="Go back"),
        Action(
            "filter",
            ("/",),
            "Filter with a query (see the end of this page)",
            "filter",
            brief="Filter by a word, or by a query such as is:error or length<5",
        ),
        Action("left", ("left", "h"), _MOVE),
        Action("down", ("down", "j"), _MOVE, "move", "↑ ↓"),
        Action("up", ("up", "k"), _MOVE),
        Action("right", ("right", "l"), _MOVE),
        Action("page-up", ("pageup", "K"), _PAGE),
        Action("page-down", ("pagedown", "J"), _PAGE),
        Action("first", ("g", "home"), _ENDS),
        Action("last", ("G", "end"), _ENDS),
        Action("next-pane", ("tab", "w"), _PANE, brief="Go to the next pane"),
        Action("previous-pane", ("shift+tab", "W"), _PANE),
        Action("next-table", ("m",), _TABLE, "next table", brief="Show the next table"),
        Action("previous-table", (";",), _TABLE),
        Action("previous-view", ("<",), _VIEW),
        Action("next-view", (">",), _VIEW, hint_keys="< >", brief="Go to another tab"),
    ),
    "Views": (
        Action("matrix", ("M",), "Matrix: what is taken for what"),
        Action("examples", ("E",), "Examples: each example, the worst first"),
        Action(
            "causes",
            ("C",),
            "Causes: where the errors come from, and what to change",
            brief="See the causes of the errors",
        ),
        Action("words", ("D",), "Words, Fields or Tools used: which of them go wrong"),
        Action("metrics", ("I",), "Metrics: every metric, with its interval and baselines"),
        Action(
            "curves", ("H",), "Threshold: what other thresholds would give. Without class scores, a histogram"
        ),
        Action("calibration", ("B",), "Calibration: whether the probabilities come true"),
        Action("slices", ("L",), "Slices: the groups of examples with most errors"),
        Action("compare", ("P",), "Compare: what the other runs do differently"),
        Action(
            "tags",
            ("T",),
            "Tags: how common each kind of error is, and what fixing it would gain",
            "tags",
            brief="See what your tags add up to",
        ),
        Action(
            "run", ("N",), "Run: how the file was read, and its warnings", brief="See how the file was read"
        ),
        Action("more", ("O",), "More: the views that have no tab", brief="See the other views"),
    ),
    "Metrics": (
        Action(
            "explain",
            ("i",),
            "Say what a metric rewards, and where it misleads",
            "explain",
            brief="Explain the metrics",
        ),
        Action("all-intervals", ("@",), "In Metrics, find the slow intervals too"),
        Action("beta", ("F",), "Set the beta of F-beta", "beta"),
        Action(
            "choose-metrics",
            ("o",),
            "In Metrics and Slices, choose the metrics, such as fpr or LABEL:recall",
            "metrics",
            brief="Choose the metrics",
        ),
        Action(
            "choose-score", ("f",), "In the histogram, choose the score", "score", brief="Choose the score"
        ),
        Action("more-bins", ("+",), _BINS, "bins", "+ -", "Use more or fewer bins"),
        Action("fewer-bins", ("-",), _BINS),
        Action("lower", ("[",), _NUDGE, "threshold", "[ ]", "Move the threshold"),
        Action("raise", ("]",), _NUDGE),
        Action("lower-more", ("{",), _LEAP),
        Action("raise-more", ("}",), _LEAP),
        Action("threshold", ("=",), "Type a threshold: X, or LABEL=X for one class"),
        Action("threshold-reset", ("0",), "Put all thresholds back to where they started"),
    ),
    "Words": (
        Action(
            "normalize",
            ("z",),
            "Switch a step of normalising, such as lower case",
            "normalise",
            brief="Ignore case or punctuation",
        ),
        Action(
            "kind",
            ("o",),
            "In Words, show one kind of edit or length of n-gram, or all",
            "kind",
            brief="Show one kind only",
        ),
    ),
    "Threshold": (
        Action(
            "threshold-class",
            ("c",),
            "Make [ and ] move this class's own threshold, or the overall one again",
            "own threshold",
        ),
        Action(
            "choose-class",
            ("f",),
            "In Threshold, take one class against the rest",
            "class",
            brief="Take one class against the rest",
        ),
        Action(
            "best",
            ("*",),
            "Find the best threshold for a goal, such as f1, cost or fpr<=0.01",
            "best",
            brief="Find the best threshold",
        ),
        *(
            Action(
                name,
                (str(n),),
                "In Threshold, adopt the rule of that number",
                "adopt",
                f"1-{len(ADOPTING)}",
                "Adopt a rule" if n == 1 else "",
            )
            for n, name in enumerate(ADOPTING, 1)
        ),
        Action(
            "band",
            ("b",),
            "In Threshold, send the doubtful examples to review; [ and ] then size the band",
            "review",
            brief="Send doubtful ones to review",
        ),
        Action(
            "groups",
            ("o",),
            "In Threshold, show the gap between the groups of a field",
            "groups",
            brief="Show the gap between groups",
        ),
        Action(
            "save-rule",
            ("s",),
            "In Threshold, save the rule to a file",
            "save",
            brief="Save the rule to a file",
        ),
        Action("flipped", ("x",), "List the examples whose answer changed at the last move", "flipped"),
        Action(
            "cost-curve", ("$",), "In Threshold, chart cost or F-beta", "cost", brief="Chart cost or F-beta"
        ),
    ),
    "Review": (
        Action(
            "tag",
            ("t",),
            "Tag this example or the marked ones; -NAME removes a tag",
            "tag",
            brief="Tag the example with a kind of error, in your own words",
        ),
        *(
            Action(
                f"tag-{n}",
                (str(n),),
                "Give or take away the tag of that number",
                "tag",
                "1-9",
                "Give a tag by its number" if n == 1 else "",
            )
            for n in range(1, 10)
        ),
        Action(
            "tag-part",
            ("_",),
            "Pick a span, an edit or some words of this example, to tag with a severity",
            "tag words",
            brief="Tag only some of its words",
        ),
        Action("pick-move", ("right",), _PICK, "word", "← →"),
        Action("pick-anchor", (" ",), _PICK, "several"),
        Action("note", ("n",), "Write a note on this example", "note", brief="Write a note"),
        Action(
            "mark", (" ",), "Mark this row, to tag several at once", "mark", brief="Mark rows, to tag several"
        ),
        Action("mark-all", ("#",), "Mark every listed row, to tag a whole query", "mark all"),
        Action("advancing", ("A",), "Switch between moving on after a tag and staying"),
        Action(
            "queue",
            ("Q",),
            "Review a random sample. From inside it, draw another",
            "review",
            brief="Review a random sample",
        ),
        Action("seen", ("a",), "Mark this example as reviewed, and move on", "next"),
        Action("pass", ("Y",), _VERDICT, "pass"),
        Action("fail", ("X",), _VERDICT, "fail"),
        Action("correct", ("!",), "Correct the gold label", brief="Correct the gold label"),
        Action("overrule", ("V",), "Give this example another cause", "overrule"),
        Action("suggest", ("~",), "Suggest more errors like those that have a tag", "suggest"),
        Action("save-query", ("Z",), "Save this query as a rule that tags, or as a slice", "save"),
        Action(
            "edit-tag",
            ("d",),
            "In Tags, rename, merge, describe or delete a tag",
            "edit",
            brief="Rename or delete the tag",
        ),
        Action(
            "starter-tags",
            ("+",),
            "In Tags and the queue, add a set of common tags",
            "common tags",
            brief="Add a set of common tags",
        ),
        Action(
            "import",
            ("o",),
            "In Tags, merge another review or an edited export",
            "import",
            brief="Import someone else's tags",
        ),
        Action("undo", ("u",), _UNDO, "undo", brief="Undo a tag or a note"),
        Action("redo", ("U",), _UNDO),
        Action(
            "export",
            ("e",),
            "Export the listed examples. In a view without a list, export the errors",
            "export",
            brief="Export the listed examples, with their tags and notes",
        ),
        Action("export-errors", ("ctrl+e",), "Export every error under this filter, whatever is listed"),
        Action("export-raw", ("^",), "Export the listed examples without redaction, after a confirmation"),
    ),
    "Examples": (
        Action(
            "lens",
            ("v",),
            "Show the example in another way, such as by BLEU's matches",
            "lens",
            brief="Show it in another way",
        ),
        Action("next-error", (".",), _ERROR, "error", brief="Go to its next error"),
        Action("previous-error", (",",), _ERROR),
        Action(
            "reveal",
            ("r",),
            "Show this example unredacted, until the cursor leaves it",
            "reveal",
            brief="Show it unredacted",
        ),
        Action("sort", ("s",), "Sort by any field", "sort", brief="Sort the list"),
        Action("reverse", ("S",), "Reverse the sort"),
        Action("copy", ("y",), "Copy this example as it is shown"),
    ),
    "Transcripts": (
        Action(
            "fold",
            ("enter",),
            "Unfold or fold this turn",
            "unfold",
            brief="Open this turn in full, or fold it again",
        ),
        Action("fold-all", ("o",), "Unfold or fold every turn", "all", brief="Unfold every turn"),
        Action(
            "search", ("f",), "Find words in this transcript", "find", brief="Find words in the transcript"
        ),
        Action("next-call", (")",), _CALL, "call", "( )", "Go to a tool call"),
        Action("previous-call", ("(",), _CALL),
        Action(
            "beside",
            ("b",),
            "Set a failed trial beside one of the same task that passed",
            "beside",
            brief="Set beside a trial that passed",
        ),
    ),
    "Matrix": (
        Action(
            "shares",
            ("%",),
            "Show counts, shares of the row, or shares of the column",
            "shares",
            brief="Show counts or shares",
        ),
        Action("find", ("f",), "Jump to a label", "find", brief="Jump to a label"),
        Action(
            "order",
            ("o",),
            "Order the classes by label, confusion, F1 or size",
            "order",
            brief="Order the classes",
        ),
        Action(
            "pairs",
            ("p",),
            "Switch between the matrix and the list of confused pairs",
            "pairs/matrix",
            brief="Show the pairs or the matrix",
        ),
        Action("both-ways", ("b",), "Count confused pairs one way or both ways", "both ways"),
        Action(
            "cost",
            ("$",),
            "Set what this cell's, row's or column's errors cost",
            "cost",
            brief="Set what this error costs",
        ),
        Action("merge", ("&",), "Try scoring some classes as one", "merge", brief="Try merging classes"),
    ),
    "Causes and slices": (
        Action(
            "slice-by",
            ("f",),
            "In Slices, show the metrics by a field",
            "by field",
            brief="Show the metrics by a field",
        ),
        Action("forget-slice", ("d",), "In Slices, forget a saved one", "forget", brief="Forget this slice"),
        Action(
            "memo",
            ("o",),
            "In Causes, write a memo of the causes and what to try",
            "memo",
            brief="Write a memo of the causes",
        ),
        Action("accept", ("+",), _SUGGESTION, "accept", brief="Accept the suggestion"),
        Action("reject", ("-",), _SUGGESTION, "reject", brief="Reject the suggestion"),
        Action(
            "drop",
            ("d",),
            "In wrong labels, mark the example to be dropped",
            "drop",
            brief="Mark it to be dropped",
        ),
    ),
    "Compare": (
        Action(
            "margin",
            ("f",),
            "Set how much of a difference is better or worse",
            "margin",
            brief="Set what counts as better",
        ),
        Action("next-run", ("o",), "Take the next run as b", "next run", brief="Take the next run as b"),
        Action(
            "weights",
            ("$",),
            "Set the mix of metrics that ranks the runs",
            "weights",
            brief="Rank by a mix of metrics",
        ),
    ),
    "Files": (
        Action("reload", ("R",), "Read the run's files again"),
        Action("part", (), "Open another split or sheet, or a log's other metric, filter or scorer"),
        Action("set-role", ("r",), "While a file's columns are asked about, give one any role", "other role"),
    ),
    "Program": (
        Action("command", (":",), "Search the actions by name, and run one", brief="Search for an action"),
        Action("help", ("?",), "Show the keys of this view, and then all keys", "help"),
        Action(
            "quit",
            ("q", "ctrl+c"),
            "Quit; tags and notes are already saved",
            "quit",
            brief="Quit; tags are already saved",
        ),
    ),
}
