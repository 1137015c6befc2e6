"""The program in tmux, through an OpenSSH server that the test starts on loopback with throwaway keys."""

import getpass
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

import workbench
from tests.files import SAMPLES, write

pytestmark = pytest.mark.slow

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")


def eventually(found, describe=lambda: ""):
    deadline = time.monotonic() + 60
    while not (result := found()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.05)
    return result


@pytest.fixture
def ssh():
    """The client's command, without what it is to run."""
    assert SSHD, "This test needs OpenSSH's server."
    here = Path.cwd()
    for name in ("host", "client"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", name], check=True)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    settings = {
        "ListenAddress": f"127.0.0.1:{port}",
        "HostKey": here / "host",
        "AuthorizedKeysFile": here / "client.pub",
        "PidFile": "none",
        "StrictModes": "no",
        "AuthenticationMethods": "publickey",
        "DisableForwarding": "yes",
    }
    config = write("sshd_config", "".join(f"{name} {value}\n" for name, value in settings.items()))
    write("known_hosts", f"[127.0.0.1]:{port} {Path('host.pub').read_text()}")
    log = write("sshd.log", "")
    with subprocess.Popen([SSHD, "-D", "-f", config.absolute(), "-E", log.absolute()]) as server:
        try:
            eventually(lambda: "Server listening" in log.read_text(), log.read_text)
            options = [f"UserKnownHostsFile={here / 'known_hosts'}", "BatchMode=yes", "IdentitiesOnly=yes"]
            yield [
                "ssh",
                "-tt",
                "-F",
                "none",
                "-i",
                str(here / "client"),
                "-p",
                str(port),
                *(f"-o{each}" for each in options),
                f"{getpass.getuser()}@127.0.0.1",
            ]
        finally:
            server.terminate()


class Tmux:
    def __init__(self, socket_path):
        self._command = ["tmux", "-u", "-f", os.devnull, "-S", socket_path]

    def __call__(self, *words):
        return subprocess.run([*self._command, *words], capture_output=True, text=True).stdout

    @property
    def text(self):
        return self("capture-pane", "-p")

    def type(self, keys, then):
        self("send-keys", "-l", keys)
        eventually(lambda: then in self.text, lambda: self.text)


@pytest.fixture
def tmux():
    # A socket's path must be short, which a test's own folder is not.
    with tempfile.TemporaryDirectory() as folder:
        tmux = Tmux(f"{folder}/socket")
        yield tmux
        tmux("kill-server")


def remote_command():
    env = f"LANG=C.UTF-8 WORKBENCH_REVIEW_DIR={Path('reviews').absolute()} XDG_CONFIG_HOME={Path.cwd()}"
    env += f" PYTHONPATH={Path(workbench.__file__).parents[1]}"  # the checkout that is being tested
    return f"cd {Path.cwd()} && echo $$ > pid && exec env {env} {sys.executable} -m workbench demo"


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.startswith("Z")


def test_a_cut_connection_ends_the_process_and_loses_nothing(ssh, tmux):
    def connect(name, then):
        tmux("new-session", "-d", "-s", name, "-x", "80", "-y", "24", *ssh, remote_command())
        tmux.type("", then)

    connect("first", then="most confident errors first")
    tmux.type("/language=en\r}}}}\rjtvague\rj", then="3 of ")
    tmux.type("eout.jsonl\r", then="Wrote ")
    tmux("resize-window", "-x", "200", "-y", "60")
    eventually(
        lambda: any("┓╭ t" in line and len(line) == 200 for line in tmux.text.splitlines()), lambda: tmux.text
    )
    example, pid = re.search(r"╭ (t\d+) ", tmux.text)[1], Path("pid").read_text().strip()
    assert is_running(pid)

    tmux("set", "-g", "exit-empty", "off")
    os.kill(int(tmux("display", "-p", "#{pane_pid}")), signal.SIGKILL)
    eventually(lambda: not is_running(pid))
    assert len(workbench.load(SAMPLES / "tickets").where("tag=vague")) == 1
    assert Path("out.jsonl").read_text().count("vague") == 1

    connect("second", then=f"╭ {example} ")
    tmux.type("", then="vague")
    assert all(each in tmux.text for each in ("/ language=en", "┗ gold=", "floor 0.40"))
    assert "Columns:" not in tmux.text


def test_copying_reaches_tmux_on_the_remote_machine(ssh, tmux):
    with tempfile.TemporaryDirectory() as folder:
        remote = Tmux(f"{folder}/socket")
        session = ["tmux", "-u", "-f", os.devnull, "-S", f"{folder}/socket", "new-session", remote_command()]
        tmux("new-session", "-d", "-x", "80", "-y", "25", *ssh, shlex.join(session))
        try:
            tmux.type("", then="most confident errors first")
            tmux.type("y", then="clipboard")
            assert re.match(r"t\d+\n", eventually(lambda: remote("show-buffer")))
        finally:
            remote("kill-server")
