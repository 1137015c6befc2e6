"""The rule that was last set on screen, which is offered again at the next start."""

from contextlib import suppress
from pathlib import Path

from workbench.core.display.lines import clipped
from workbench.core.task.capabilities import MATRIX, RULES
from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError
from workbench.features.rule.saving import as_toml
from workbench.redaction import Redactor
from workbench.tui import state_files
from workbench.tui.controls.reloading import merge_then
from workbench.tui.navigator import Navigator

_REST_SECONDS = 1.0


def _path(workspace: Workspace) -> Path:
    return state_files.path_for(
        (workspace.annotations.path.absolute(), workspace.annotations.store.split), "rule.toml"
    )


def _merges(workspace: Workspace) -> tuple[str, ...]:
    return matrices.merged if (matrices := workspace.task.get(MATRIX)) else ()


class LastRule:
    def __init__(self, main: Navigator) -> None:
        self._main, self._session = main, main.session
        self._at_start = self._kept = self._now()
        self._is_waiting = False

    def _now(self) -> object:
        """All that tells one rule from another, by name."""
        workspace, selection = self._session.workspace, self._session.selection
        if (rules := workspace.task.get(RULES)) is None:
            return None
        return rules.decisions(selection.state.settings, workspace.redactor.policy.pseudonym)

    def note(self) -> None:
        if not self._is_waiting and self._kept is not None:
            self._is_waiting = True
            self._main.set_timer(_REST_SECONDS, self.keep)

    def keep(self) -> None:
        """A rule that is put back as it started is forgotten."""
        self._is_waiting, workspace = False, self._session.workspace
        if (now := self._now()) == self._kept:
            return
        self._kept = now
        if now == self._at_start:
            self._forget()
        else:
            redactor = Redactor(policy=workspace.redactor.policy).for_data()
            rule = workspace.task.need(RULES).rule(self._session.selection, redactor, is_whole=False)
            state_files.write(_path(workspace), as_toml(rule))

    def _forget(self) -> None:
        with suppress(OSError):
            _path(self._session.workspace).unlink()

    def offer(self) -> None:
        """One that no longer fits the run is passed over."""
        session, workspace = self._session, self._session.workspace
        if (rules := workspace.task.get(RULES)) is None or not (path := _path(workspace)).is_file():
            return
        try:
            merges, said = rules.merges_in(path), rules.summary_of(path)
            if merges == _merges(workspace):
                settings = rules.loaded(path, session.wanted.settings)
                if rules.decisions(settings, workspace.redactor.policy.pseudonym) == self._now():
                    return
        except WorkbenchError:
            return

        def apply() -> None:
            self._main.use(session.task.need(RULES).loaded(path, session.wanted.settings))
            self._main.say("The rule from last time is in force. 0 puts the thresholds back.")

        def answer(key: str) -> None:
            if key.lower() == "n":
                self._forget()
            elif key.lower() == "y" and merges == _merges(workspace):
                apply()
            elif key.lower() == "y":
                merge_then(self._main, merges, apply)

        hint = clipped(workspace.redactor.line(f"Last time: {said}"), 200)
        self._main.ask("use that rule again? y/n", answer, hint, one_key=True, is_offer=True)
