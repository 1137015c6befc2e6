"""How surely some rows stand above the rest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.arrays import Floats, Ints, Mask, ratio

# What is summed over each candidate's rows.
COUNT, WEIGHT, VALUE, SQUARE = range(4)


@dataclass(frozen=True)
class Sample:
    """The rows that a slice is compared with, its own among them."""

    values: Floats
    weights: Floats
    groups: Ints | None
    is_binary: bool

    def take(self, rows: Ints | Mask) -> "Sample":
        groups = None if self.groups is None else self.groups[rows]
        return Sample(self.values[rows], self.weights[rows], groups, self.is_binary)

    @cached_property
    def rate(self) -> float:
        return float(ratio(self.values.sum(), self.weights.sum()))

    def rate_of(self, rows: Ints | Mask) -> float:
        return float(ratio(self.values[rows].sum(), self.weights[rows].sum()))

    @cached_property
    def residuals(self) -> Floats:
        return self.values - self.rate * self.weights

    @cached_property
    def terms(self) -> Floats:
        """(4, rows), whose sums are all that `screen` needs."""
        return np.stack([np.ones(len(self.values)), self.weights, self.values, self.residuals**2])

    def screen(self, sums: Floats, whole: Floats) -> tuple[Floats, Floats]:
        """For (4, candidates) sums inside `whole`: a z-score of how well each fits, and a cautious one.

        Both are quick approximations that choose what `p` is asked about. They never decide a finding.
        """
        share = ratio(sums[WEIGHT], whole[WEIGHT])
        excess = sums[VALUE] - share * whole[VALUE]
        if self.is_binary:
            rest = whole[:, None] - sums
            gain = _likelihood(sums) + _likelihood(rest) - _likelihood(whole)
            fit = np.sign(excess) * np.sqrt(2 * gain.clip(0))
            return fit, fit
        pooled = whole[SQUARE] * share * (1 - share)
        inside = sums[SQUARE] - ratio((sums[VALUE] - self.rate * sums[WEIGHT]) ** 2, sums[COUNT])
        unpooled = (1 - share) ** 2 * inside + share**2 * (whole[SQUARE] - sums[SQUARE])
        fit, cautious = (
            ratio(excess, np.sqrt(each.clip(0))) for each in (pooled, np.maximum(pooled, unpooled))
        )
        return np.nan_to_num(fit), np.nan_to_num(cautious)

    def p(self, inside: Mask) -> float:
        """The one-sided p-value of these rows having a higher rate than the others."""
        from scipy import special, stats

        rows = np.flatnonzero(inside)
        weight, whole = self.weights[rows].sum(), self.weights.sum()
        if not 0 < weight < whole or len(rows) == len(inside):
            return 1.0
        share, excess = weight / whole, self.residuals[rows].sum()
        # Rounding leaves a trace of excess where every row has the same rate.
        if excess <= 1e-9 * np.abs(self.values[rows]).sum():
            return 1.0
        if self.is_binary:
            errors = round(self.values[rows].sum())
            exact = float(stats.hypergeom.sf(errors - 1, len(inside), round(self.values.sum()), len(rows)))
            if self.groups is None:
                return exact
            pooled = -special.ndtri(exact)
        else:
            pooled = excess / np.sqrt(np.square(self.residuals).sum() * share * (1 - share))
        # The pooled score flatters a slice that is merely noisy, and its own flatters one that is merely even.
        unpooled, freedom = self._unpooled_score(inside, share, excess)
        pooled /= np.sqrt(self._design_effect(inside, share))
        if freedom < 1:
            return 1.0
        p = float(special.stdtr(freedom, -min(pooled, unpooled)))
        return min(p, self._binomial_p(inside)) if self.is_binary else p

    def beyond(self, inside: Mask, strata: Ints) -> tuple[float, float]:
        """The share of these rows' excess that their strata do not explain, and a rough p-value of it."""
        from scipy import special

        weights, own = np.bincount(strata, self.weights), np.bincount(strata, self.weights * inside)
        left = (
            self.values
            - np.nan_to_num(ratio(np.bincount(strata, self.values), weights))[strata] * self.weights
        )
        shares = np.nan_to_num(ratio(own, weights))
        variance = np.bincount(strata, left**2) @ (shares * (1 - shares))
        variance *= self._design_effect(inside, own.sum() / weights.sum())
        if not variance > 0:
            return 0.0, 1.0
        excess = left[inside].sum()
        return float(ratio(excess, self.residuals[inside].sum())), float(
            special.ndtr(-excess / np.sqrt(variance))
        )

    def _binomial_p(self, inside: Mask) -> float:
        """The binomial tail at the number of independent rows that these are worth.

        Welch's t has little power over a dozen groups, since errors vary most where half of the rows are wrong.
        """
        from scipy import special

        assert self.groups is not None
        own, sizes = self.take(inside), np.bincount(self.groups[inside])
        bunching = np.square(sizes).sum() / sizes.sum()
        worth = sizes.sum() / (1 + max(self._likeness, own._likeness) * (bunching - 1))
        tail = special.betainc(own.rate * worth, (1 - own.rate) * worth + 1, self.rate)
        # A few groups are never rarer than drawing as many groups that are as bad, or wholly wrong.
        rates = ratio(np.bincount(self.groups, self.values), np.bincount(self.groups))[self.groups]
        as_bad = max(self.rate, float(np.mean(rates >= own.rate)))
        return float(max(tail, as_bad ** (sizes.sum() / bunching)))

    def _unpooled_score(self, inside: Mask, share: float, excess: float) -> tuple[float, float]:
        """Welch's t and its degrees of freedom, with each group as one observation."""
        lift = excess / self.weights.sum() / np.where(inside, share, share - 1)
        parts = (inside - share) * (self.residuals - lift * self.weights)
        if self.groups is None:
            units = float(min(inside.sum(), (~inside).sum()))
        else:
            parts = np.asarray(np.bincount(self.groups, parts), np.float64)
            # A side that one group dominates counts as little more than one group.
            sizes = [np.bincount(self.groups[side]).astype(np.float64) for side in (inside, ~inside)]
            units = min(size.sum() ** 2 / np.square(size).sum() for size in sizes)
        spread = np.sqrt(np.square(parts).sum() * units / max(units - 1, 1))
        return excess / spread if spread else np.inf, units - 1

    def _design_effect(self, inside: Mask, share: float) -> float:
        """By how much the likeness of a group's rows widens the variance of this comparison."""
        if self.groups is None:
            return 1.0
        contrast = inside - share
        bunching = np.square(np.bincount(self.groups, contrast)).sum() / np.square(contrast).sum()
        return max(1.0, float(1 + self._likeness * (bunching - 1)))

    @cached_property
    def _likeness(self) -> float:
        """The correlation between two rows of one group."""
        assert self.groups is not None
        sizes, squares = np.bincount(self.groups), np.square(self.residuals)
        products = np.square(np.bincount(self.groups, self.residuals)).sum() - squares.sum()
        return float(np.nan_to_num(ratio(products, (sizes * (sizes - 1)).sum() * squares.mean())).clip(0, 1))


def _likelihood(sums: Floats) -> Floats:
    from scipy.special import xlogy

    count, errors = sums[COUNT], sums[VALUE]
    return np.asarray(xlogy(errors, errors) + xlogy(count - errors, count - errors) - xlogy(count, count))
