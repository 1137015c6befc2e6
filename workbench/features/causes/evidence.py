"""What speaks for the causes of one example."""

from workbench.core.example import Evidence, Example
from workbench.core.task.diagnosis import UNEXPLAINED
from workbench.features.causes.account import Account
from workbench.redaction import trusted


def evidence_for(account: Account, example: Example) -> list[Evidence]:
    found = []
    for kind, units in account.by_kind(example.row):
        by_rule = units[~account.by_review[units]]
        parts = (
            [account.causes[kind].evidence(by_rule, example)] if len(by_rule) and kind != UNEXPLAINED else []
        )
        parts += ["set in review"] if len(by_rule) < len(units) else []
        found.append(Evidence(kind, len(units), trusted("; ".join(parts))))
    return found
