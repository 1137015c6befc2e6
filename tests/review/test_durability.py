import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import workbench
from tests.files import write

# It prints each example once the tag is acknowledged, as the screen would show it.
TAGGER = """
import resource, signal, sys, workbench
tag, count, most_bytes = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
run = workbench.load("run.csv")
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
try:
    for row in range(1, count + 1):
        run.tag(str(row), add=tag, note=f"{tag} " * 200)
        print(row, flush=True)
except workbench.WorkbenchError as error:
    sys.exit(str(error))
"""
ROWS = 2000


def tagger(tag, count=ROWS, most_bytes=2**40):
    command = [sys.executable, "-c", TAGGER, tag, str(count), str(most_bytes)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def holding(tag):
    return {each["id"] for each in workbench.load("run.csv").where(f"tag={tag}").show()}


def write_run():
    write("run.csv", "id,gold,pred\n" + "".join(f"{row},x,y\n" for row in range(1, ROWS + 1)))


@pytest.mark.slow
def test_no_acknowledged_tag_is_lost_when_taggers_are_killed_at_random_moments():
    def killed(number):
        with tagger(f"t{number}") as process:
            first = process.stdout.readline()
            time.sleep(random.Random(number).uniform(0, 0.3))
            process.kill()
            return (first + process.stdout.read()).split()

    write_run()
    with ThreadPoolExecutor(3) as pool:
        acknowledged = list(pool.map(killed, range(6)))
    for number, rows in enumerate(acknowledged):
        assert rows and set(rows) <= holding(f"t{number}")


@pytest.mark.slow
def test_four_taggers_at_once_lose_nothing():
    write_run()
    taggers = [tagger(f"t{number}", count=25) for number in range(4)]
    assert [(len(process.communicate()[0].split()), process.returncode) for process in taggers] == [
        (25, 0)
    ] * 4
    assert [len(holding(f"t{number}")) for number in range(4)] == [25] * 4


def test_a_full_disk_gets_a_message_and_keeps_what_was_saved():
    write_run()
    done, complaint = tagger("noise", most_bytes=100_000).communicate()
    assert "cannot be written" in complaint and "Traceback" not in complaint
    assert set(done.split()) == holding("noise") != set()


def test_a_folder_that_cannot_be_written_gets_a_message(command):
    write_run()
    assert "cannot be written" in command.refusal(
        "tag", "run.csv", "1", "--add", "x", "--review", "run.csv/r.db"
    )
