"""A result as a notebook shows it: named tables, each of which is a DataFrame with every digit kept."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

import pandas as pd

from workbench.errors import WorkbenchError, unknown
from workbench.redaction import disarm

Tables = Iterator[tuple[str, pd.DataFrame]]

_SHOWN_ROWS = 20
_NOT_TABLES = ("metrics", "intervals", "baselines", "queries", "comparisons", "ranking", "causes")


class Result(dict[str, Any]):
    """What a command prints with `--json`, as a dictionary. A notebook displays its tables."""

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Each table that has rows, by name, the main one first."""
        found = (*_causes(self), *_comparisons(self), *_metrics(self), *_others(self))
        return {name: frame for name, frame in found if len(frame) or name == "causes"}

    def to_frame(self, name: str | None = None) -> pd.DataFrame:
        """One of `tables`, by default the main one."""
        if not (tables := self.tables):
            raise WorkbenchError("This result has no table, since nothing was found.")
        if name is not None and name not in tables:
            raise unknown("This result has no table {name}.", name, tables)
        return tables[name or next(iter(tables))]

    def _repr_html_(self) -> str | None:
        verdicts = (f"b is {each['name']}. {each['summary']}" for each in self.get("comparisons", ()))
        above = [*verdicts, *self.get("warnings", ())]
        return as_html(tables, above, self.get("notes", ())) if (tables := self.tables) else None


def _ends(interval: Sequence[float] | None) -> dict[str, float | None]:
    low, high = interval or (None, None)
    return {"low": low, "high": high}


def _metrics(result: Result) -> Tables:
    """Of a report. In other results the metrics are only what a table is read against."""
    if "baselines" not in result:
        return
    rows = {
        name: {"value": value, **_ends(result["intervals"].get(name))}
        | {
            kind: each.get(name)
            for kind, each in result["baselines"].items()
            if each and not result["left_out"]
        }
        for name, value in result["metrics"].items()
        if name not in result["left_out"]
    }
    yield "metrics", pd.DataFrame.from_dict(rows, orient="index", dtype=float).rename_axis("metric")
    if "confusion" in result:
        labels = result["labels"]
        columns = pd.Index([*labels, *filter(None, [result.get("abstain_label")])], name="pred")
        yield "confusion", pd.DataFrame(result["confusion"], pd.Index(labels, name="gold"), columns)


def _causes(result: Result) -> Tables:
    if "causes" in result:
        frame = pd.DataFrame(
            result["causes"], columns=["kind", "title", "count", "share", "gain", "reason", "remedy", "query"]
        )
        yield "causes", frame.set_index("kind")


def _comparisons(result: Result) -> Tables:
    comparisons = result.get("comparisons", ())
    if len(comparisons) > 1:
        ranked = [
            {"run": each["name"], **each["metrics"], "tied_with_best": each["tied_with_best"]}
            | ({"mix": each["mix"]} if len(result["ranking"]["weights"]) > 1 else {})
            for each in result["ranking"]["runs"]
        ]
        yield "ranking", pd.DataFrame(ranked).set_index("run")
    differences = [
        {"run": each["name"], "metric": name}
        | {key: found[key] for key in ("a", "b", "delta")}
        | _ends(found["interval"])
        | {key: found[key] for key in ("p", "verdict")}
        for each in comparisons
        for name, found in each["metrics"].items()
        if name in each["usual_metrics"] and name not in each["left_out"]
    ]
    if differences:
        yield "metrics", pd.DataFrame(differences).set_index(["run", "metric"][len(comparisons) == 1 :])
    if comparisons:
        counts = pd.DataFrame(comparisons, columns=["name", "n", "fixed", "broken", "both_wrong"])
        yield "changes", counts.set_index("name").rename_axis("run")
        slices = [{"run": each["name"], **found} for each in comparisons for found in each.get("slices", ())]
        yield "slices", pd.json_normalize(slices)


def _others(result: Result) -> Tables:
    """Any other key that holds records, in a list or by name."""
    for key, held in result.items():
        records = list(held.values()) if isinstance(held, Mapping) else held
        if key in _NOT_TABLES or not isinstance(records, list) or not records:
            continue
        if all(isinstance(each, dict) for each in records):
            frame = pd.json_normalize([{k: v for k, v in each.items() if k != "queries"} for each in records])
            yield key, frame.set_axis(list(held)) if isinstance(held, Mapping) else frame


def as_html(tables: Mapping[str, pd.DataFrame], above: Sequence[str], below: Sequence[str]) -> str:
    def paragraphs(texts: Sequence[str]) -> list[str]:
        return [f"<p>{escape(each)}</p>" for each in texts]

    parts = paragraphs(above)
    with pd.option_context("display.max_colwidth", None):
        for name, frame in tables.items():
            size = f" ({len(frame):,} rows)" if len(frame) > _SHOWN_ROWS else ""
            parts.append(f"<p><b>{escape(name)}</b>{size}</p>")
            parts.append(
                frame.to_html(max_rows=_SHOWN_ROWS, max_cols=_SHOWN_ROWS, na_rep="", float_format=_number)
            )
    # Without these classes, Jupyter would typeset what lies between two dollar signs in a user's text.
    return disarm(f'<div class="tex2jax_ignore mathjax_ignore">{"".join([*parts, *paragraphs(below)])}</div>')


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
