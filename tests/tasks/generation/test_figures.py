import random

from workbench.core.text.normalizing import STEPS
from workbench.tasks.generation.figures import figures, figures_once_spelt

WORDS = """the Cat it's won 't 's well-known and a half um uh, one two Twenty twenty-five, hundred thousand million.
point oh double minus dollars cents per cent third 3 1,000 2.5 $4 ( ) [x <y> - é "six" st s"""


def test_reading_only_the_words_near_numbers_gives_the_figures_of_the_whole_text():
    chance = random.Random(0)
    for _ in range(1500):
        text = " ".join(chance.choices(WORDS.split(), k=chance.randint(0, 12)))
        assert figures_once_spelt(text) == figures(STEPS["english"](text)), text
