"""How numbers are written."""

from collections.abc import Sequence

from workbench.metrics.intervals import Interval
from workbench.metrics.registry import METRICS
from workbench.privacy import Cleared, own

UNDEFINED = own("undefined")
_ANY_SCALE = ("mae", "mse", "rmse", "gold", "pred", "residual")


def metric_value(name: str, value: float | None, digits: int = 3) -> Cleared:
    """Any other per-example score may be named too, and is written as a fraction."""
    if value is None:
        return UNDEFINED
    shown_as = (
        METRICS[name].shown_as if name in METRICS else "count" if isinstance(value, int) else "fraction"
    )
    if shown_as == "amount":
        places = max(1, digits - 1) if value < 10_000 else 0
        return own(f"{value:,.{places}f}" if value < 1e6 else f"{value:.2e}")
    if shown_as == "count":
        return own(f"{value:,.0f}")
    if shown_as == "fraction" and (abs(value) >= 1000 or (name in _ANY_SCALE and 0 < abs(value) < 0.01)):
        return own(f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.{digits}g}")
    return own(f"{100 * value:.{max(1, digits - 2)}f}" if shown_as == "hundredths" else f"{value:.{digits}f}")


def difference(name: str, change: float) -> Cleared:
    written = metric_value(name, abs(change))
    written = written if written.strip("0.") else metric_value(name, abs(change), 4)
    return own(("−" if change < 0 else "+" * bool(change)) + _without_zero(written))


def margin(name: str, interval: Interval) -> Cleared:
    """Half the interval's width, in few characters."""
    half = (interval[1] - interval[0]) / 2
    written = metric_value(name, half, 2 if half >= 0.0095 else 3)
    return own("±" + _without_zero(written))


def interval(name: str, ends: Sequence[float] | None, digits: int = 3) -> Cleared:
    return own(" to ".join(metric_value(name, end, digits) for end in ends or ()))


def _without_zero(written: str) -> str:
    return written.removeprefix("0") if len(written) > len("0.0") else written


def share(value: float) -> Cleared:
    """A class's score, in a narrow column. NaN is undefined."""
    return own("n/a" if value != value else f"{value:.2f}")


def percent(fraction: float) -> Cleared:
    """A share that is neither none nor all never rounds to either."""
    written = f"{fraction:.0%}"
    return own(
        "<1%" if written == "0%" and fraction else ">99%" if written == "100%" and fraction < 1 else written
    )


def counted(count: int, noun: str) -> Cleared:
    return own(f"{count:,} {noun}{'' if count == 1 else 's'}")
