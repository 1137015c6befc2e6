import numpy as np
import pytest
from scipy import stats

import workbench
from tests.columns import cancelled, column, selected, sentences
from tests.files import write
from workbench.core.text.words import SplitTexts
from workbench.features.slices.discovery import Fields, discover
from workbench.features.slices.discovery.evidence import Sample, hypergeometric_tail
from workbench.features.slices.partition import Condition, query_of
from workbench.progress import Cancelled, Progress

SIZE = 3000


class Run:
    def __init__(self, seed=0, word="refund"):
        self.rng = rng = np.random.default_rng(seed)
        self.lang = rng.choice(["de", "en", "fr", "it", ""], SIZE)
        self.duration = rng.uniform(0, 10, SIZE)
        self.has_word = rng.random(SIZE) < 0.2
        ends = np.where(self.has_word, f" {word.upper()}!", rng.choice(["", " refunded", " aété"], SIZE))
        self.texts = {"text": column([a + b for a, b in zip(sentences(SIZE, rng), ends, strict=True)])}
        self.metadata = {"lang": column(self.lang), "duration": self.duration}

    def errors(self, weak, rate=0.5):
        return self.rng.random(SIZE) < np.where(weak, rate, 0.08)

    def fields(self):
        return Fields(self.metadata, {name: SplitTexts(each) for name, each in self.texts.items()})

    def slices(self, values, **options):
        found = discover(values, self.fields(), Progress(), **options).slices
        searched = set(options.get("rows", np.flatnonzero(np.isfinite(values))))
        for each in found:
            matched = selected(query_of(each.conditions), self.metadata | self.texts)
            assert [row for row in matched if row in searched] == each.rows.tolist()
        return found

    def queries(self, values, **options):
        return [query_of(each.conditions) for each in self.slices(values, **options)]


@pytest.mark.parametrize(
    ("weak", "query"),
    [
        (lambda run: run.lang == "de", "lang=de"),
        (lambda run: run.lang == "", 'lang=""'),
        (lambda run: run.duration <= 2, "duration<=2"),
        (lambda run: (run.duration > 4) & (run.duration <= 5), "duration>4 duration<=5"),
        (lambda run: run.has_word, r"text~/\brefund\b/"),
        (lambda run: run.has_word & (run.lang == "fr"), r"lang=fr text~/\brefund\b/"),
        (lambda run: (run.duration > 7) & (run.lang == "it"), "lang=it duration>7"),
    ],
)
def test_a_planted_slice_is_the_one_finding(weak, query):
    run = Run()
    assert run.queries(run.errors(weak(run), 0.7)) == [query]


@pytest.mark.parametrize("word", ["été", "возврат", "返金"])
def test_a_word_is_found_in_any_script(word):
    run = Run(word=word)
    (found,) = run.slices(run.errors(run.has_word))
    assert found.rows.tolist() == np.flatnonzero(run.has_word).tolist()


def test_the_figures_of_a_slice_are_those_of_its_rows():
    run = Run()
    errors = run.errors(weak := run.lang == "de", 0.2)
    (found,) = run.slices(errors)
    assert found.conditions == (Condition("lang", "=", "de"),)
    assert (found.count, found.rate) == (weak.sum(), pytest.approx(errors[weak].mean()))
    assert found.excess == pytest.approx(errors[weak].sum() - weak.sum() * errors.mean())
    assert found.share == pytest.approx(errors[weak].sum() / errors.sum())
    table = stats.contingency.crosstab(weak, errors).count
    # Five values, in one of three facets, with half of the level kept for pairs.
    assert found.p / stats.fisher_exact(table, "greater").pvalue == pytest.approx(5 * 3 * 2)


def test_a_small_and_much_worse_slice_comes_before_a_broad_one():
    run = Run()
    errors = run.errors(run.lang == "de", 0.35) | (run.duration <= 0.2)
    assert run.queries(errors) == ["duration<=0.2", "lang=de"]


def test_two_fields_that_say_the_same_are_one_finding():
    run = Run()
    run.metadata["country"] = column(np.where(run.rng.random(SIZE) < 0.03, "other", run.lang))
    assert len(run.slices(run.errors(run.lang == "de"))) == 1


def test_a_much_worse_corner_of_a_slice_is_a_finding_too():
    run = Run()
    errors = run.errors(run.lang == "de", 0.4) | ((run.lang == "de") & run.has_word)
    assert run.queries(errors) == [r"lang=de text~/\brefund\b/", "lang=de"]


def test_a_broad_slice_does_not_hide_a_small_and_much_worse_one_of_few_groups():
    run = Run()
    is_small = np.isin(np.arange(SIZE), np.flatnonzero(run.duration <= 3)[:36])
    groups = np.where(is_small, SIZE + np.cumsum(is_small) // 3, np.arange(SIZE))
    run.metadata["shop"] = column(np.where(is_small, "north", "south"))
    errors = np.where(is_small, np.cumsum(is_small) % 3 > 0, run.errors(run.duration <= 3, 0.3))
    assert run.queries(errors, groups=groups) == ["shop=north", "duration<=3"]


def test_two_groups_that_are_wholly_wrong_are_no_finding():
    run = Run()
    groups = np.arange(SIZE) // 20
    run.metadata["shop"] = column((groups // 2).astype(str))
    assert not run.queries(run.errors(groups < 2, 1), groups=groups)


@pytest.mark.slow
def test_nothing_stands_out_in_noise():
    run = Run()
    assert sum(bool(run.slices(run.errors(False))) for _ in range(20)) <= 2
    assert sum(bool(run.slices(run.rng.lognormal(0, 2, SIZE))) for _ in range(10)) <= 1


def test_a_slice_that_is_only_noisier_is_no_finding():
    run = Run()
    spread = np.where(run.duration < 0.3, 20, 1)
    assert sum(bool(run.slices(run.rng.normal(0, spread))) for _ in range(10)) <= 1


def test_rows_of_one_group_are_not_independent_evidence():
    run = Run()
    groups = run.rng.integers(60, size=SIZE)
    run.metadata["age"] = run.rng.uniform(20, 70, 60)[groups]
    errors = run.rng.random(SIZE) < run.rng.beta(0.4, 3, 60)[groups]
    assert run.queries(errors) and not run.queries(errors, groups=groups)
    assert run.queries(errors | run.errors(run.lang == "de"), groups=groups) == ["lang=de"]


def test_weights_keep_long_examples_from_standing_out_for_their_length():
    run = Run()
    lengths = 1 + (3 * run.duration).astype(int)
    edits = run.rng.poisson(0.1 * lengths)
    assert run.queries(edits) and not run.queries(edits, weights=lengths)
    gap = edits + run.rng.poisson(0.6 * (run.duration <= 2)) - run.rng.poisson(0.1 * lengths)
    (found,) = run.slices(gap, weights=lengths)
    assert query_of(found.conditions) == "duration<=2"
    assert found.share == pytest.approx(gap[found.rows].sum() / gap.sum())
    assert found.rate == pytest.approx(gap[found.rows].sum() / lengths[found.rows].sum())


def test_only_the_given_rows_with_a_value_are_searched():
    run = Run()
    errors = run.errors((run.lang == "de") | (run.lang == "fr"))
    assert run.queries(errors, rows=np.flatnonzero(run.lang != "fr")) == ["lang=de"]
    assert run.queries(np.where(run.lang == "de", np.nan, errors)) == ["lang=fr"]


def test_runs_with_nothing_to_explain_give_nothing():
    run = Run()
    for value in (0, 1, 0.1, np.nan):
        assert not run.slices(np.full(SIZE, value))
    for count in (0, 1, 12):
        assert not run.slices(run.errors(False), rows=np.arange(count))
    assert not discover(run.errors(False), Fields({}, {}), Progress()).slices


def test_a_small_run_gives_a_query_that_opens_its_examples():
    shops = ["north end"] * 8 + ["south", "west"] * 16
    errors = np.arange(40) < 7
    lines = [f"{shop},a,{'b' if wrong else 'a'}\n" for shop, wrong in zip(shops, errors, strict=True)]
    (found,) = discover(errors, Fields({"shop": column(shops)}, {}), Progress()).slices
    run = workbench.load(write("run.csv", "shop,gold,pred\n" + "".join(lines)))
    assert run.where(query_of(found.conditions)).report()["n"] == found.count == 8


def test_the_search_can_be_cancelled():
    run = Run()
    with pytest.raises(Cancelled):
        discover(run.errors(False), run.fields(), cancelled())


@pytest.mark.parametrize("whole", [12, 500, 20_000, 1_000_000])
def test_the_exact_tail_equals_scipys(whole):
    rng = np.random.default_rng(whole)
    for _ in range(25):
        size, all_errors = rng.integers(1, whole, 2).tolist()
        law = stats.hypergeom(whole, all_errors, size)
        errors = min(int(law.mean() + rng.uniform(0, 8) * law.std()) + 1, size, all_errors)
        assert hypergeometric_tail(errors, size, all_errors, whole) == pytest.approx(
            law.sf(errors - 1), 1e-7, 0
        )


@pytest.mark.parametrize("values", [(0, 1), (-1, 0, 1), (0, 0.5, 2, 7)])
def test_a_p_value_from_counts_equals_the_one_from_rows(values):
    rng = np.random.default_rng(0)
    for _ in range(20):
        inside, among = rng.random((2, 300)) < [[0.2], [0.7]]
        drawn = np.where(inside & (rng.random(300) < 0.3), values[-1], rng.choice(values, 300)).astype(float)
        sample = Sample(drawn, np.ones(300), None, values == (0, 1))
        assert sample.p(inside, among) == pytest.approx(sample.take(among)._p(inside[among]), 1e-9, 0)
        strata = rng.integers(4, size=300)
        assert sample.beyond(inside, strata) == pytest.approx(sample._beyond(inside, strata, 1.0), 1e-9, 0)
