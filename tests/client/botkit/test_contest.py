import csv
import json
import os
import shlex
import signal
from pathlib import Path

import psutil
import pytest

from klondike_client.botkit.games import Deals
from klondike_engine.race.verify import verify
from tests.client.botkit.commands import EXAMPLE, finished

SEED = "plum kettle"
CHANCER = """
import random
turns = iter(range(1, 60))
def choose_move(view):
    return next(turns, None) and random.choice(list(set(view.legal_moves())))
"""


def files_in(folder):
    return {str(f.relative_to(folder)): f.read_bytes() for f in Path(folder).rglob("*.*")}


def test_a_class_gets_a_ranking_replays_and_reports_that_the_seed_decides(write, klondike, mistake):
    write("class/=Zoë.PY", EXAMPLE.replace("\n", "\r\n").encode("utf-8-sig"))
    write("class/random.py", CHANCER)
    write("class/typo.py", "def choose_move(view)\n    pass\n")
    write("class/lender.py", "import tools\ndef choose_move(view):\n    return tools.go(view)\n")
    write("class/tools.py", "def go(view):\n    return 'D' if view.stock else 1 / 0\n")
    write("class/._typo.py", b"\0\5\x16\7")
    options = "contest", "class", "--deals", 3, "--seed", SEED, "--move-time", 60
    first, second = klondike(*options), klondike(*options, "--jobs", 1, "--out", "again")
    assert "tools.py is not entered" in finished(first)
    finished(second)
    results = files_in("results")
    assert results == files_in("again")

    assert results["ranking.csv"].startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(results["ranking.csv"].decode("utf-8-sig").splitlines()))
    assert [(row["place"], row["bot"], row["faults"]) for row in rows] == [
        ("1", "'=Zoë", "0"),
        ("2", "random", "0"),
        ("3", "lender", "3"),
        ("3", "typo", "3"),
    ]
    replays = [verify(json.loads(results[f"replays/deal-{n}.json"])).replay for n in (1, 2, 3)]
    assert not any(replay.rules.undo for replay in replays)
    for row in rows:
        own = [p for replay in replays for p in replay.players if p.name == row["bot"].lstrip("'")]
        assert sum(player.status == "won" for player in own) == int(row["wins"])
        assert sum(p.foundation for p in own) == round(3 * float(row["mean_foundation"]))

    assert "class/typo.py, line 1" in results["reports/typo.txt"].decode()
    report, _, command = results["reports/lender.txt"].decode().partition("To repeat: klondike")
    assert "Deal 1, move 24: lender raised ZeroDivisionError" in report
    assert "class/tools.py, line 2, in go" in report and "Legal moves:" in report
    assert report.split("\n\n")[2] in finished(klondike(*shlex.split(command)), 1)

    assert "again is not empty" in mistake(*options, "--out", "again")
    assert results == files_in("again")


@pytest.mark.skipif(not Path("/proc/self/mem").exists(), reason="it reads memory through /proc")
def test_nothing_in_a_bots_process_gives_the_deal_away(write, klondike):
    write(
        "class/curious.py",
        """
        def choose_move(view):
            with open("/proc/self/mem", "rb", 0) as memory, open("../memory", "wb") as copy:
                for line in open("/proc/self/maps").readlines():
                    span, access = line.split()[:2]
                    start, end = (int(address, 16) for address in span.split("-"))
                    if access.startswith("rw"):
                        memory.seek(start)
                        copy.write(memory.read(end - start))
        """,
    )
    options = "--deals", 1, "--seed", SEED, "--move-time", 60
    finished(klondike("contest", "class", *options, TEACHERS_SEED=SEED))
    memory, deal = Path("memory").read_bytes(), Deals(SEED, "classic").deal(1)
    assert b"PYTHONHASHSEED=0" in memory and b"curious.py" in memory
    for secret in SEED.encode(), deal.seed.encode(), bytes.fromhex(deal.seed):
        assert secret not in memory


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_an_interrupted_contest_leaves_nothing_behind(write, klondike, ending, status):
    os.mkfifo("thinking")
    write(
        "class/slow.py",
        """
        import subprocess
        def choose_move(view):
            helper = subprocess.Popen(["sleep", "600"])
            open("../thinking", "w").close()
            helper.wait()
        """,
    )
    contest = klondike("contest", "class", "--deals", 1, "--move-time", 600)
    Path("thinking").read_bytes()
    family = psutil.Process(contest.pid).children(recursive=True)
    assert "sleep" in [member.name() for member in family]
    (os.killpg if ending == signal.SIGINT else os.kill)(contest.pid, ending)
    finished(contest, status)
    # Where nothing reaps orphans, the dead stay listed.
    _, listed = psutil.wait_procs(family, timeout=0.2)
    assert [member for member in listed if is_running(member)] == []
    assert not Path("results").exists()


def is_running(member):
    try:
        return member.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
    except psutil.NoSuchProcess:
        return False
