import re
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import workbench
from tests.files import SAMPLES, write
from workbench.runs.formats import FORMATS

DOCS = Path(__file__).parent.parent / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def test_the_scikit_learn_recipe_gives_the_models_own_accuracy():
    texts, gold = (
        ["good film", "bad film", "good fun", "dull film", "good grief"],
        ["up", "down", "up", "down", "down"],
    )
    model = make_pipeline(CountVectorizer(), LogisticRegression()).fit(texts[:4], gold[:4])
    exec(blocks("sources.md", "python")[0], {"model": model, "texts": texts, "gold": gold})
    assert workbench.load("run.csv").report()["metrics"]["accuracy"] == model.score(texts, gold) < 1


def test_the_python_example_runs():
    Path("sample_runs").symlink_to(SAMPLES)
    exec(blocks("commands.md", "python")[0], {})
    assert "german" in Path("german.csv").read_text("utf-8")


def test_the_run_toml_example_opens_with_a_full_card():
    write("run.toml", blocks("inputs.md", "toml")[0])
    write("scores.csv", "human_label,score\nspam,0.6\nham,0.1\n")
    result = workbench.load(".").report()
    assert result["error_ids"] == ["1"] and all(result["card"].values())


def test_every_format_has_its_command_in_the_manual():
    page = (DOCS / "sources.md").read_text("utf-8")
    assert [name for name in FORMATS if f"`{name}`" not in page] == []
