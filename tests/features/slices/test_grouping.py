import numpy as np
import pytest

from tests.columns import cancelled, column, sentences
from workbench.features.slices import grouping
from workbench.features.slices.grouping import group_texts
from workbench.progress import Cancelled, Progress

TOPICS = ["parcel courier late doorstep", "password login locked reset", "invoice charged twice refund"]


def grouped(texts, **options):
    return group_texts(column(texts), np.arange(len(texts)), Progress(), **options)


def members(found):
    return sorted(sorted(group.rows.tolist()) for group in found.groups)


def about_topics(count):
    rng = np.random.default_rng(0)
    fillers = sentences(count, rng, (2, 4))
    return [f"my {' '.join(rng.choice(TOPICS[i % 3].split(), 3, False))} {fillers[i]}" for i in range(count)]


def test_topics_are_told_apart_and_named_by_their_words():
    texts = about_topics(150)
    found = grouped(texts, count=3)
    assert members(found) == [list(range(topic, 150, 3)) for topic in range(3)]
    for group in found.groups:
        assert {keyword.word for keyword in group.keywords} == set(TOPICS[group.rows[0] % 3].split())
        for keyword in group.keywords:
            assert set(keyword.rows) == {row for row in group.rows if keyword.word in texts[row].split()}


def test_texts_beyond_those_fitted_join_their_group(monkeypatch):
    monkeypatch.setattr(grouping, "_FITTED", 60)
    monkeypatch.setattr(grouping, "_BLOCK", 70)
    assert members(grouped(about_topics(300), count=3)) == [list(range(topic, 300, 3)) for topic in range(3)]


def test_five_texts_make_two_groups_and_a_stray():
    texts = [
        "not searched",
        "parcel is late",
        "reset password",
        "late parcel again",
        "hello",
        "password lost",
    ]
    found = group_texts(column(texts), np.arange(1, 6), Progress())
    assert (members(found), found.rest.tolist()) == ([[1, 3], [2, 5]], [4])


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (["パスワードを忘れた", "荷物が届かない", "パスワードの変更", "荷物はどこ"], {"パスワード", "荷物"}),
        (["忘记密码了", "快递没有到", "怎么改密码", "快递太慢"], {"密码", "快递"}),
    ],
)
def test_texts_without_spaces_get_whole_keywords(texts, words):
    found = grouped(texts)
    assert members(found) == [[0, 2], [1, 3]]
    assert {keyword.word for group in found.groups for keyword in group.keywords} == words


@pytest.mark.parametrize("texts", [[], ["one"], ["", " "], ["same"] * 9, ["a b", "c d"], ["cat x", "cat y"]])
def test_every_row_is_in_one_group_or_in_the_rest(texts):
    found = grouped(texts)
    assert sorted(np.concatenate([found.rest, *members(found)])) == list(range(len(texts)))


def test_the_same_texts_give_the_same_groups():
    assert members(grouped(about_topics(90))) == members(grouped(about_topics(90)))


def test_grouping_can_be_cancelled():
    with pytest.raises(Cancelled):
        group_texts(column(TOPICS), np.arange(3), cancelled())
