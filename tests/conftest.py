import json
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from workbench import cli
from workbench.startup import tune_memory
from workbench.tasks import TASKS

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
tune_memory()


@pytest.fixture(autouse=True, scope="session")
def compiled_once():
    """Where Python is told to write no bytecode, each process that a test starts would compile the package again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


@pytest.fixture(autouse=True)
def private_folder(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, and keeps its reviews there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORKBENCH_REVIEW_DIR", str(tmp_path / "reviews"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr("workbench.config.user_config_path", lambda name: tmp_path / "config" / name)
    monkeypatch.setenv("COLUMNS", "100")
    for name in ("WORKBENCH_DEBUG", "WORKBENCH_CONFIG", "WORKBENCH_PSEUDONYM_KEY", "TMUX", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@dataclass
class Done:
    status: int
    out: str
    err: str


class Command:
    def __init__(self, capture):
        self._capture = capture

    def __call__(self, *args):
        self._capture.readouterr()
        status = cli.run([str(arg) for arg in args])
        return Done(status, *self._capture.readouterr())

    def json(self, *args):
        done = self(*args, "--json")
        assert done.status == 0, done.err
        return json.loads(done.out)

    def refusal(self, *args):
        done = self(*args)
        assert (done.status, done.out) == (2, ""), done.err
        return done.err


@pytest.fixture
def command(capsys):
    return Command(capsys)


@pytest.fixture(autouse=True, scope="session")
def metrics_by_name():
    TASKS.load()
