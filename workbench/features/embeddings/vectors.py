"""The vectors of an open run, which other features ask for."""

from workbench.core.column import Column
from workbench.core.scope import Extension
from workbench.core.task.capabilities import INPUT_TEXT
from workbench.core.workspace import Workspace
from workbench.errors import WorkbenchError
from workbench.features.embeddings.encoder import SentenceEncoder
from workbench.progress import Once, Progress
from workbench.readers.embeddings import Vectors, read_embeddings


class Embeddings(Extension):
    """`of_run` gives a row of length 1 for each example. Ask for it only if `is_on`."""

    def __init__(self, workspace: Workspace, progress: Progress) -> None:
        self._run, self._task = workspace.run, workspace.task
        options = workspace.run.options
        # --no-embed overrules an encoder that run.toml names.
        has_encoder = bool(options.encoder) if options.embed is None else options.embed
        # Unlike the user's own vectors, this serves other texts than the run's.
        self.encoder = SentenceEncoder(options.encoder) if has_encoder else None
        self.is_on: bool = has_encoder or options.embeddings is not None
        self.of_run: Once[Vectors] = Once(self._vectors)

    def check(self, progress: Progress) -> None:
        """Refuse now what would fail later. Only the run that is opened is checked, and none beside it."""
        if self.encoder:
            self._texts()
            self.encoder.check()
        if self._run.options.embeddings:
            self.of_run(progress)

    def _texts(self) -> Column:
        if (role := self._task.get(INPUT_TEXT)) is None:
            raise WorkbenchError(
                "This run has no texts for --embed to encode.",
                "Name them with --col text=COLUMN, or give your own vectors with --embeddings FILE instead.",
            )
        return self._task.texts[role]

    def _vectors(self, progress: Progress) -> Vectors:
        if path := self._run.options.embeddings:
            vectors = read_embeddings(path, self._run, progress)
        elif self.encoder:
            vectors = self.encoder.encode(self._texts().strings, progress)
        else:
            raise WorkbenchError("This run has no embeddings.", "Pass --embed or --embeddings FILE.")
        vectors.flags.writeable = False  # Every feature is handed the same array.
        return vectors
