"""Slices in time order, and drift."""

import numpy as np
import pandas as pd
import pytest

import workbench
from tests.files import said
from workbench.features.slices.drift import change_point

DAYS = pd.date_range("2023-11-01 08:30", periods=400, freq="16h")


def dated(dates, is_wrong=None, name="date"):
    rows = np.arange(len(dates))
    is_wrong = rows % 10 == 0 if is_wrong is None else is_wrong
    return pd.DataFrame({"gold": rows % 2, "pred": (rows % 2) ^ is_wrong, name: dates})[::-1]


def counts(frame, by="date"):
    run = workbench.load(frame)
    found = run.slices(by, resamples=0)["slices"]
    assert [len(run.where(each["query"])) for each in found] == [each["n"] for each in found]
    return {each["query"].partition("=")[2]: each["n"] for each in found}


@pytest.mark.parametrize(
    "dates",
    [
        DAYS,
        DAYS.date,
        DAYS.tz_localize("Asia/Tokyo"),
        (DAYS - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1),
        DAYS.as_unit("s").astype("int64"),
        DAYS.as_unit("ms").astype("int64"),
        *(
            DAYS.strftime(each)
            for each in (
                *("%Y-%m-%dT%H:%M:%S+09:00", "%Y/%m/%d", "%d.%m.%Y %H:%M", "%d/%m/%Y", "%m/%d/%y %I:%M %p"),
                *("%d %b %Y", "%a, %d %b %Y %H:%M:%S GMT", "%B %d, %Y", "%d-%b-%y", "%Y%m%d"),
            )
        ),
    ],
    ids=lambda dates: str(dates[0]),
)
def test_every_spelling_gives_the_same_months_in_order(dates):
    expected = pd.Series(DAYS.strftime("%Y-%m")).value_counts().sort_index()
    assert list(counts(dated(dates)).items()) == list(expected.items())
    run = workbench.load(dated(dates))
    assert len(run.where("date>=2024-02-10")) == (DAYS >= "2024-02-10").sum()
    assert len(run.where("date<2024-03")) == (DAYS < "2024-03").sum()


def test_the_period_suits_the_span_unless_it_is_named():
    assert list(counts(dated(DAYS[:30])))[:2] == ["2023-11-01", "2023-11-02"]
    assert list(counts(dated(DAYS[:150])))[:2] == ["2023-10-30", "2023-11-06"]
    assert len(counts(dated(DAYS), "date.day")) == len(set(DAYS.date))
    assert counts(dated(["2024-03-01", "", "2023-01-01", "n/a"]), "date.year") == {
        "2023": 1,
        "2024": 1,
        '""': 2,
    }


def test_days_that_could_be_months_are_not_guessed_and_versions_are_no_dates():
    run = workbench.load(dated(["01/02/2024", "03/01/2024", "02/02/2024"]))
    assert "the day could come before the month" in said(run.slices("date"))
    with pytest.raises(workbench.WorkbenchError, match="Write dates as"):
        run.slices("date.month")
    assert "period" not in workbench.load(dated(["1.2.10", "1.3.11"], name="version")).slices("version")


def test_the_periods_of_a_hidden_date_stay_hidden():
    run = workbench.load(dated(DAYS.strftime("%Y-%m-%d"), name="date_of_birth"))
    with pytest.raises(workbench.WorkbenchError, match="give away"):
        run.slices("date_of_birth.year")


def test_a_drift_is_a_finding_with_a_plot_and_a_steady_run_has_none(command):
    rows = np.arange(len(DAYS))
    dated(DAYS, np.where(DAYS >= "2024-05-01", rows % 5 < 2, rows % 20 == 0)).to_csv("run.csv", index=False)
    first, *others = command.json("report", "run.csv")["checks"]
    assert (first["kind"], first["query"]) == ("drift", "date.month>=2024-05") and "gets worse" in first[
        "text"
    ]
    assert not any("date" in each["query"] for each in others)
    plot = command("slices", "run.csv", "--by", "date").out.splitlines()[0]
    assert plot.startswith("accuracy by month") and set(plot.split()[3][:15]) <= {*"▇█"} and "▁" in plot
    assert workbench.load(dated(DAYS)).slices("date")["drift"] is None


def test_a_few_bad_groups_are_no_drift():
    periods, sizes = np.repeat(np.arange(6), 100), np.ones(600)
    errors = ((periods == 5) | (np.arange(600) % 20 == 0)).astype(float)
    assert change_point(errors, sizes, periods, None) == 5
    assert change_point(errors, sizes, periods, groups=periods) is None


def test_the_times_of_one_day_go_in_bins_of_hours():
    times = pd.date_range("2024-03-09", periods=144, freq="10min").strftime("%Y-%m-%dT%H:%M")
    found = workbench.load(dated(times)).slices("date", resamples=0)["slices"]
    assert (
        [each["n"] for each in found] == [24] * 6
        and "T04" in found[0]["query"]
        and "T20" in found[-1]["query"]
    )


def test_dates_that_are_not_in_order_as_text_are_sorted_and_compared_as_dates():
    run = workbench.load(dated(["28/01/2024", "13/02/2024", "01/03/2024"]).assign(id=[*"cba"]))
    assert [each["id"] for each in run.show(sort="date")] == [*"abc"]
    assert len(run.where("date=2024-02-13")) == len(run.where("date=13/02/2024")) == 1
    with pytest.raises(workbench.WorkbenchError, match="Write the date as"):
        len(run.where("date>01/02/2024"))


def test_a_stray_date_does_not_lengthen_the_period_and_months_stay_months():
    assert list(counts(dated(["1970-01-01", *DAYS.strftime("%Y-%m-%d")])))[:2] == ["1970-01", "2023-11"]
    found = workbench.load(dated(["2024-03", "2024-01"])).slices("date")
    assert found["period"] == "month"
    assert [each["query"] for each in found["slices"]] == ["date=2024-01", "date=2024-03"]


def test_mixed_spellings_are_named():
    run = workbench.load(dated([*DAYS[:20].strftime("%Y-%m-%d"), *DAYS[20:40].strftime("%m/%d/%y")]))
    assert "dates of one spelling" in said(run.slices("date"))
    with pytest.raises(workbench.WorkbenchError, match="dates of one spelling"):
        len(run.where("date>2023-11-05"))
