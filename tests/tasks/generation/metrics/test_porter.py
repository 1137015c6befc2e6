import subprocess
import sys


def test_a_word_is_stemmed_without_importing_nltk():
    code = "import sys; from workbench.tasks.generation.metrics.porter import stemmer; "
    code += "print(stemmer()('running'), 'nltk' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["run", "False"]
