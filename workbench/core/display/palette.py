"""Styles by meaning. They use the terminal's own colours, so they suit light and dark backgrounds."""

from rich.style import Style

PLAIN = Style()
QUIET = Style(dim=True)
STRONG = Style(bold=True)
ACCENT = Style(color="cyan")
KEY = Style(color="cyan", bold=True)
CURSOR = Style(reverse=True, bold=True)
RESTING_CURSOR = Style(underline=True, bold=True)
SHORTCUT = Style(underline=True)
GOOD = Style(color="green")
BAD = Style(color="red")
WORST = Style(color="red", bold=True)
WARNING = Style(color="yellow")
UNSEEN = Style(color="yellow", underline=True)
TAG = Style(color="magenta")
REDACTED = Style(color="blue", bold=True)

EDITS = {
    "match": PLAIN,
    "sub": Style(color="yellow"),
    "del": Style(color="red", bold=True),
    "ins": Style(color="magenta", bold=True),
}
