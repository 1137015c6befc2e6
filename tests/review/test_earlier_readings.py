"""The first release knew an example without an ID by its cells as written. These are the keys that it stored."""

import sqlite3

import pytest

import workbench
from tests.files import write

# For each file: its content, the second example's key and fingerprint, and that example's ID now.
STORED = {
    "index.csv": (
        ",text,gold,pred\n7,one,a,a\n3,two,a,b\n",
        "#519e9fc153c82d743aaf.1",
        "2d0293a63d7c4efabbf2::8912ff5ae74b5521c147",
        "3",
    ),
    "scores.csv": (
        "actual,pred,p0,p1\n0,0,0.9,0.1\n1,0,0.6,0.4\n",
        "#0a7f380f15e40ffc7854.1",
        "84b6d232528521634003::dc6e349b01c016dde647",
        "2",
    ),
    "tensors.csv": (
        "gold,pred\n1,tensor(1)\n1,tensor(0)\n",
        "#fdca87ef2db93e1a595f.1",
        "905439efdc3db223af2f::3046ff3ae9ef49d43567",
        "2",
    ),
    "words.csv": (
        "reference,prediction\nup,up\nup,down\ndown,down\ndown,down\n",
        "#fa51f3d6e20b587efbb6.2",
        "1fbb5aa1d54abe2a04ae::3046ff3ae9ef49d43567",
        "2",
    ),
    "objects.jsonl": (
        '{"reference": {"a": 1, "b": 2}, "hypothesis": "x"}\n{"reference": {"a": 2}, "hypothesis": "y"}\n',
        "#ffff872d2a6097703730.1",
        "002dd08f53a80894408c::3046ff3ae9ef49d43567",
        "2",
    ),
    "swapped.csv": (
        "label,probability,groundtruth\n0,0.2,0\n1,0.8,0\n1,0.9,1\n",
        "#367e50ab646e838108ef.1",
        "b6fce92552f1402b1b8f::b8d63dbd8e3d9796f3d0",
        "2",
    ),
    "ids.csv": ("id,gold,pred\n1,1,tensor(1)\n2,1,tensor(0)\n", "2", "fc144516d55cb495dcf4", "2"),
}


@pytest.mark.parametrize("name", STORED)
def test_a_tag_stays_on_its_example_when_the_file_is_read_in_a_better_way(name):
    content, key, fingerprint, now = STORED[name]

    def opened():
        return workbench.load(
            write(name, content), review="review.db", task="generation" if "json" in name else None
        )

    opened().tag(now, add="old")
    with sqlite3.connect("review.db") as database:
        database.execute("UPDATE taggings SET example = ?, fingerprint = ?", (key, fingerprint))
    assert [each["id"] for each in opened().where("tag=old").show()] == [now]
    assert not opened().where("is:stale").show()
    opened().tag(now, add="new", remove="old")
    assert [each["tags"] for each in opened().where("is:tagged").show()] == [["new"]]
