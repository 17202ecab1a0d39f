"""Time in which hexlab was suspended is nobody's fault."""

import signal
import subprocess
import sys
import time

import pytest

import hexlab
from hexlab import HexlabError
from hexlab.arena import referee
from tests.processes import eventually


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_a_game_whose_clock_ran_during_a_suspension_is_played_again(tmp_path):
    words = ["a=uct", "b=uct", "size=9", "clock=0.5", "games=4", "jobs=1", f"out={tmp_path}"]
    command, journal = [sys.executable, "-m", "hexlab", "match", *words], tmp_path / "games.jsonl"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert eventually(lambda: journal.exists() and journal.stat().st_size)
        time.sleep(0.1)
        process.send_signal(signal.SIGSTOP)
        time.sleep(1)
        process.send_signal(signal.SIGCONT)
        assert b"is played again: hexlab was suspended" in process.stderr.read()
    run = hexlab.load_run(tmp_path)
    assert len(run.games) == 4 and "timeout" not in set(run.games.reason)


def test_a_machine_that_always_stalls_stops_the_run(monkeypatch):
    monkeypatch.setattr(referee, "paused_seconds", iter(range(1000)).__next__)
    small = {"size": 3, "games": 2, "jobs": 1}
    assert len(hexlab.match("random", "random", clock=1000, **small).games) == 2
    with pytest.raises(HexlabError, match="too busy for timed games"):
        hexlab.match("random", "random", clock=2, **small)
