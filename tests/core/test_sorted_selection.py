"""A threshold step through sorted scores gives what deciding every row again gives."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.files import selection_of
from workbench.core.selection import Selection
from workbench.core.sorted_selection import SortedSelection
from workbench.core.task.capabilities import MATRIX, RULES, THRESHOLDS
from workbench.features.checks.findings import urgent_findings
from workbench.features.examples.records import examples
from workbench.features.rule.gaps import gaps, groups_of
from workbench.progress import Progress

ROWS = 240
FILTERS = "", "lang=de", "gold=a or lang=fr", "top_prob>0.55"


def random_run(random, classes, scores="probs", weights=False, groups=False, **options):
    """The scores have one decimal, so many tie with each other and with a threshold."""
    labels = np.array([*"abcd"[:classes]])
    probs = random.multinomial(10, np.full(classes, 1 / classes), ROWS) / 10
    probs[:3] = np.eye(classes)[0]
    best = labels[probs.argmax(axis=1)]
    gold = np.where(random.random(ROWS) < 0.6, best, random.choice(labels, ROWS))
    frame = pd.DataFrame({"gold": gold, "lang": random.choice(["en", "de", "fr"], ROWS)})
    if scores == "confidence":
        frame = frame.assign(pred=best, confidence=probs.max(axis=1))
    elif scores == "raw":
        frame["score"] = 10 * probs[:, 1] - 4
        options |= {"threshold": "1"}
    else:
        frame[[f"prob_{label}" for label in labels]] = probs
    if scores == "missing":
        frame["pred"] = best
        frame.loc[random.random(ROWS) < 0.1, frame.columns[2:]] = None
    if weights:
        frame["w"] = random.choice([0, 1e-3, 0.7, 40], ROWS)
    if groups:
        frame["g"] = random.integers(40, size=ROWS)
    roles = ["weight=w"] * weights + ["group=g"] * groups
    return selection_of(data=frame, col=roles, task="classification", **options)


def assert_alike(quick, plain, label):
    task, redactor, progress = plain.task, plain.workspace.redactor, Progress()
    assert (quick.n, quick.error_count, quick.in_review) == (plain.n, plain.error_count, plain.in_review)
    assert quick.left_out == plain.left_out
    ours, theirs = (task.need(MATRIX).matrix(each) for each in (quick, plain))
    assert ours.confusion.pairs().tolist() == theirs.confusion.pairs().tolist()
    assert ours.confusion.dense() == pytest.approx(theirs.confusion.dense())
    names = [*plain.headline, "mcc", "cost", "b:recall", "a:f1", "coverage"]
    names += [name for name in ("ece", "log_loss") if plain.has_metric(name)]
    assert quick.metrics(names) == pytest.approx(plain.metrics(names))
    found, expected = (each.intervals(names, 1000, progress) for each in (quick, plain))
    assert found == {name: pytest.approx(ends) for name, ends in expected.items()}
    rules = task.need(RULES)
    assert rules.counts_at(quick, label) == pytest.approx(rules.counts_at(plain, label))
    groups, watched = groups_of(plain, "lang", redactor), rules.watched(plain.state.settings, label)
    found, expected = ([gap["gap"] for gap in gaps(each, groups, watched)] for each in (quick, plain))
    assert found == pytest.approx(expected)
    found, expected = (
        [one.message.render(redactor) for one in urgent_findings(each, progress)] for each in (quick, plain)
    )
    assert found == expected
    cells = [(0, 1), (1, None), (None, 0), (1, ours.classes)]
    for opened in ("", "is:error", "lang=en", ours.query(0, 1, True), *(ours.query(*cell) for cell in cells)):
        listing, rows = quick.but(opened=opened).listing, plain.but(opened=opened).listing.page().tolist()
        assert [listing.position_of(row) for row in rows[:5]] == list(range(len(rows[:5])))
        assert listing.page().tolist() == rows


def assert_steps_alike(start, label, values, random):
    workspace, thresholds = start.workspace, start.task.need(THRESHOLDS)
    state = replace(start.state, filter=str(random.choice(FILTERS)))
    source = SortedSelection.of(Selection(workspace, state), label, Progress())
    for value in values:
        if isinstance(value, tuple):
            settings = start.task.with_band(state.settings, *value)
        else:
            settings = thresholds.with_threshold(state.settings, label, value)
        quick = source.at(replace(state, settings=settings))
        rows = np.arange(12)
        shown = list(examples(quick, rows, workspace.redactor))
        plain = Selection(workspace, quick.state)
        assert_alike(quick, plain, label)
        assert shown == list(examples(plain, rows, workspace.redactor))


CASES = {
    "binary": (2, {"positive": "b"}, 1),
    "binary, the first class positive": (2, {"positive": "a", "cost": ["a:b=5"]}, 0),
    "binary, the other class's own": (2, {"positive": "b"}, 0),
    "binary, no positive class": (2, {}, 1),
    "floor": (4, {}, None),
    "floor with a fallback": (3, {"fallback": "c", "cost": ["a:*=3"]}, None),
    "floor over a class's threshold": (4, {"threshold": ["b=0.2"]}, None),
    "class": (4, {}, 2),
    "class over a floor": (4, {"threshold": ["0.4"], "fallback": "a"}, 2),
    "class against others": (4, {"threshold": ["a=0.3", "d=0.1"]}, 1),
    "class against all others": (3, {"threshold": ["a=0.3", "c=0.6"]}, 1),
    "class against a threshold of 0": (3, {"threshold": ["a=0.7", "c=0"]}, 1),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("more", [{}, {"scores": "missing", "weights": True}])
def test_a_step_gives_what_deciding_every_row_gives(case, more):
    (classes, options, label), random = CASES[case], np.random.default_rng([*case.encode(), len(more)])
    values = [0.3, float(random.choice([0.1, 0.15, 0.2, 0.45, 0.6])), 1.0]
    assert_steps_alike(random_run(random, classes, **more, **options), label, values, random)


@pytest.mark.parametrize(
    ("classes", "options", "label", "values"),
    [
        (2, {"positive": "b", "band": "0.4,0.6"}, 1, [(0.3, 0.7), (0.5, 0.5), (0.0, 1.0), 0.0]),
        (2, {"positive": "b", "band": "0.4,0.6", "scores": "missing"}, 1, [(0.3, 0.7)]),
        (2, {"positive": "b", "scores": "raw"}, 1, [-9, -1, 0, 2.5]),
        (3, {"scores": "confidence"}, None, [0.0, 0.5]),
        (3, {"groups": True}, None, [0.5]),
    ],
)
def test_so_it_does_for_bands_raw_scores_a_lone_confidence_and_groups(classes, options, label, values):
    random = np.random.default_rng(classes)
    assert_steps_alike(random_run(random, classes, **options), label, values, random)


def test_a_race_between_thresholds_is_cut_at_exactly_the_right_value():
    start = random_run(np.random.default_rng(0), 3, threshold=["a=0.3", "c=0.7"])
    source, matrix = SortedSelection.of(start, 1, Progress()), start.task.need(MATRIX).matrix
    for value in np.arange(1, 101) / 100:
        state = replace(start.state, settings=start.state.settings.with_threshold(1, value))
        quick, plain = matrix(source.at(state)), matrix(Selection(start.workspace, state))
        assert quick.confusion.dense().tolist() == plain.confusion.dense().tolist()


def test_the_numbers_and_the_list_of_a_step_decide_no_more_rows_than_are_shown():
    start = random_run(np.random.default_rng(0), 3, cost=["a:b=4"], where="lang=de")
    state = replace(
        start.state, settings=start.state.settings.with_threshold(None, 0.5), opened="gold=a pred=b"
    )
    quick = SortedSelection.of(start, None, Progress()).at(state)
    assert quick.intervals(quick.headline, 1000, Progress()).keys() == set(quick.headline)
    assert not quick.left_out and start.task.need(MATRIX).matrix(quick).abstained
    urgent_findings(quick, Progress())
    assert list(examples(quick, quick.listing.page(0, 5), start.workspace.redactor))
    assert "pred" not in vars(quick.scored)


@pytest.mark.parametrize("where", ["is:error", "pred=a", "confidence>0.5", "is:flipped", "not tag=x"])
def test_a_filter_that_the_threshold_or_the_review_could_change_is_not_kept(where):
    start = random_run(np.random.default_rng(0), 3, threshold="0.5")
    start.workspace.annotations.annotate(np.array([0]), ["x"])
    assert SortedSelection.of(start.narrowed(where), None, Progress()) is None


def test_sorted_scores_serve_no_other_filter_threshold_or_cost():
    start = random_run(np.random.default_rng(0), 3, threshold="0.5")
    source, settings = SortedSelection.of(start, None, Progress()), start.state.settings
    assert source.at(start.state) is not None
    assert source.at(replace(start.state, filter="lang=de")) is None
    others = (
        settings.with_threshold(1, 0.2),
        start.task.with_cost(settings, 0, 1, 3),
        replace(settings, beta=2),
    )
    assert [source.at(replace(start.state, settings=each)) for each in others] == [None] * 3
