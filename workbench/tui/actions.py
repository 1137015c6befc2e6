"""The actions under the user's own keys, and the handlers that carry them out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from textual.keys import Keys

from workbench.errors import WorkbenchError, unknown
from workbench.tui.action_table import GROUPS, KEY_NAMES

Handlers = dict[str, Callable[[], object]]


@dataclass(frozen=True)
class Worded:
    """A handler that the short help describes in other words than its action's. Without any, it is not offered."""

    handler: Callable[[], object]
    brief: str = ""

    def __call__(self) -> object:
        return self.handler()


def offered(handlers: Handlers) -> Handlers:
    """Without those that are only there to say why they do not apply."""
    return {name: each for name, each in handlers.items() if not isinstance(each, Worded) or each.brief}


# What the footer offers, of the actions that apply, unless a view has its own list.
USUAL_HINTS = ("open", "choose", "back", "filter", "tag", "export", "queue", "lens", "reveal", "set-role")
_USUAL = {action.name: action for group in GROUPS.values() for action in group}
ACTIONS = dict(_USUAL)
_RENAMED = {"checks": "causes"}  # Configs name actions, so an old name stays good.


def bind(chosen: Mapping[str, Sequence[str]], file: Path) -> None:
    """Give these actions the user's keys. An action that had such a key loses it, and is still there by name."""
    spelt = {shown: key for key, shown in KEY_NAMES.items()}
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
