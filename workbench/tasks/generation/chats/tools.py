"""The table of tools: how often each is called, how often that fails, and how its traces fare."""

from typing import Any, TypedDict

import numpy as np

from workbench.core import query
from workbench.core.display.numbers import percent
from workbench.core.display.tables import Row, Table, count_cell, worst_of
from workbench.core.query.links import Link
from workbench.core.task.analysis import Analysis, Request
from workbench.tasks.generation.chats.traces import Traces


class ToolUse(TypedDict):
    traces: int
    failed_traces: int
    calls: int
    errors: int
    query: Link


def per_tool(request: Request[Any]) -> dict[str, ToolUse]:
    """The tool with the most failed traces first."""
    traces: Traces = request.scored.task.traces
    subset, found = request.subset, dict[str, ToolUse]()
    kept = subset.among(np.ones(len(traces.steps), bool))[traces.call_rows]
    for code, name in enumerate(traces.tools):
        if (calls := kept & (traces.call_tools == code)).any():
            rows = np.unique(traces.call_rows[calls])
            found[request.redactor.name(name)] = {
                "traces": len(rows),
                "failed_traces": int(request.scored.errors[rows].sum()),
                "calls": int(calls.sum()),
                "errors": int(traces.has_failed[calls].sum()),
                "query": request.link(query.term("tool", request.redactor.policy.pseudonym(name))),
            }
    return dict(sorted(found.items(), key=lambda item: -item[1]["failed_traces"]))


def tools_table(found: dict[str, ToolUse]) -> Table:
    rows, most = [], max((each["errors"] for each in found.values()), default=0)
    for name, each in found.items():
        errors = count_cell(each["errors"], most, f"failed_{each['query'].raw}")
        traces = f"{each['traces']:,}", percent(each["failed_traces"] / each["traces"])
        rows.append(Row([name, *traces, f"{each['calls']:,}", errors], each["query"], key=name))
    return Table(
        ["tool", "traces", "that fail", "calls", "errors"], rows, empty="No tool is called.", by_cell=True
    )


def _worst_tools(found: dict[str, ToolUse]) -> Table:
    errors = [each["errors"] for each in found.values()]
    return worst_of(tools_table(found), "tools", lambda i: -errors[i])


PER_TOOL = Analysis("tools", per_tool, tools_table, "words", key="per_tool", brief=_worst_tools)
