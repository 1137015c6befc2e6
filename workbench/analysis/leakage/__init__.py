"""Ways in which the training data gives the evaluation data away."""

from workbench.analysis.leakage.conflicts import Conflicts, conflicts
from workbench.analysis.leakage.groups import SharedGroups, shared_groups
from workbench.analysis.leakage.matching import KINDS, Leaks, copies, find_leaks
from workbench.analysis.leakage.times import LateTraining, late_training

__all__ = [
    "KINDS",
    "Conflicts",
    "LateTraining",
    "Leaks",
    "SharedGroups",
    "conflicts",
    "copies",
    "find_leaks",
    "late_training",
    "shared_groups",
]
