"""A run of pairs, and what its task makes of their edits."""

from collections import Counter

import numpy as np
import pandas as pd

from tests.files import selection_of
from workbench.features.examples.records import examples
from workbench.progress import Progress


class Diagnosed:
    def __init__(self, *pairs, **options):
        frame = pd.DataFrame(pairs, columns=["reference", "hypothesis"])
        self.selection = selection = selection_of(data=frame, task="generation", **options)
        self.found = selection.task.diagnose(selection.scored, selection.errors, None, Progress())
        self.causes = {cause.kind: cause for cause in self.found.causes}
        self.redactor = selection.workspace.redactor

    def kinds(self, row=0):
        own = self.found.rows == row
        counts = Counter({kind: int(cause.fits[own].sum()) for kind, cause in self.causes.items()})
        return dict(+Counter(counts, unexplained=int(own.sum()) - counts.total()))

    def explained(self, kind):
        return self.causes[kind].explain(np.flatnonzero(self.causes[kind].fits), self.redactor)

    def evidence(self, kind, row=0):
        (example,) = examples(self.selection, np.array([row]), self.redactor, False)
        units = np.flatnonzero(self.causes[kind].fits & (self.found.rows == row))
        return self.causes[kind].evidence(units, example)

    def if_fixed(self, family, units):
        return self.found.if_fixed(self.selection, family, units)
