"""How numbers are written."""

from collections.abc import Sequence

from workbench.core.metrics.metric import METRICS, Format
from workbench.redaction import SafeText, trusted

UNDEFINED = trusted("undefined")


def metric_value(name: str, value: float | None, digits: int = 3) -> SafeText:
    return written_number(METRICS[name].shown_as if name in METRICS else "fraction", value, digits)


def written_number(shown_as: Format, value: float | None, digits: int = 3) -> SafeText:
    if value is None:
        return UNDEFINED
    if shown_as == "amount":
        places = max(1, digits - 1) if value < 10_000 else 0
        return trusted(f"{value:z,.{places}f}" if value < 1e6 else f"{value:.2e}")
    if shown_as == "count" or (shown_as == "fraction" and isinstance(value, int)):
        return trusted(f"{value:z,.0f}")
    if (shown_as != "hundredths" and abs(value) >= 1000) or (shown_as == "measure" and 0 < abs(value) < 0.01):
        return trusted(f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.{digits}g}")
    return trusted(
        f"{100 * value:z.{max(1, digits - 2)}f}" if shown_as == "hundredths" else f"{value:z.{digits}f}"
    )


def difference(name: str, change: float) -> SafeText:
    attempts = (metric_value(name, abs(change), digits) for digits in (3, 4, 5))
    written = next((each for each in attempts if each.strip("0.")), "")
    if not written:
        return trusted("≈0" if change else _without_zero(metric_value(name, 0.0)))
    return trusted(("−" if change < 0 else "+") + _without_zero(written))


def margin(name: str, value: float, interval: Sequence[float]) -> SafeText:
    """An interval in few characters: half its width, or its ends if it lies mostly on one side."""
    below, above = value - interval[0], interval[1] - value
    half = (below + above) / 2
    # A share of 0.13 ±.15 would seem to reach below 0.
    overshoots = value - half < 0 <= interval[0] or value + half > 1 >= interval[1]
    if overshoots or max(below, above) > 2 * min(below, above):
        ends = (_without_zero(metric_value(name, end, 2 if half >= 0.0095 else 3)) for end in interval)
        return trusted((" to " if interval[0] < 0 else "–").join(ends))
    written = metric_value(name, half, 2 if half >= 0.0095 else 3)
    return trusted("±" + _without_zero(written))


def interval(name: str, ends: Sequence[float] | None, digits: int = 3) -> SafeText:
    return trusted(" to ".join(metric_value(name, end, digits) for end in ends or ()))


def _without_zero(written: str) -> str:
    return written.removeprefix("0") if len(written) > len("0.0") else written


def p_value(p: float | None) -> SafeText:
    """One that is significant is never rounded up to .050."""
    if p is None or p < 0.001:
        return trusted("" if p is None else "<.001")
    return trusted(f"{min(p, 0.049) if p < 0.05 else p:.3f}".removeprefix("0"))


def share(value: float) -> SafeText:
    """A class's score, in a narrow column. NaN is undefined."""
    return trusted("n/a" if value != value else f"{value:z.2f}")


def percent(fraction: float) -> SafeText:
    """A share that is neither none nor all never rounds to either."""
    written = f"{fraction:z.0%}"
    return trusted(
        "<1%" if written == "0%" and fraction else ">99%" if written == "100%" and fraction < 1 else written
    )


def amount(value: float, signed: bool = False) -> SafeText:
    """A count, or a sum of weights, which is written shortly where it is no whole number."""
    form = ",.0f" if value == round(value) or abs(value) >= 100 else ".1f" if abs(value) >= 1 else ".2g"
    return trusted(format(value, f"+{form}").replace("-", "−") if signed else format(value, form))


def counted(count: int, noun: str) -> SafeText:
    return trusted(f"{count:,} {noun}{'' if count == 1 else 's'}")


def listed(titles: Sequence[str]) -> str:
    return ", ".join(titles[:3]) + (f" and {len(titles) - 3} more" if len(titles) > 3 else "")
