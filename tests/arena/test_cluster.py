import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import hexlab
from hexlab import HexlabError
from hexlab.arena.runner import play_missing
from hexlab.arena.workers import WorkerPool
from hexlab.config.studies import plan_study
from hexlab.evaluation.network import SHIPPED
from hexlab.runs.playing import execute
from hexlab.store.games import GameStore

distributed = pytest.importorskip("distributed")
SMALL = {"b": "random", "size": 5, "openings": "random", "games": 20}


def test_a_cluster_plays_the_same_games_though_a_worker_is_killed(mine, tickets, monkeypatch):
    # The workers start before the user's folder is on any path: they get the class by message.
    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with distributed.LocalCluster(n_workers=2, **options) as cluster:
        (mine / "far_players.py").write_bytes((mine / "own_players.py").read_bytes())
        player = {"_target_": "far_players.Scripted", "act": "kill the worker", "at": 6}
        settings = SMALL | {"config_dir": mine, "backend": "dask"}
        run = hexlab.match(player, scheduler=cluster.scheduler_address, **settings)
        assert len({path.read_text() for path in tickets.iterdir()}) >= 2
        assert len(list(tickets.iterdir())) > 20
        here = hexlab.match(player | {"act": "nothing"}, config_dir=mine, jobs=1, **SMALL)
        assert list(run.games.moves) == list(here.games.moves)

        monkeypatch.setattr("hexlab.arena.cluster.__version__", "99")
        with pytest.raises(HexlabError, match="but this run needs hexlab 99"):
            hexlab.match(player, scheduler=cluster.scheduler_address, **settings)


def test_a_lone_worker_plays_the_games_and_dask_is_quiet(mine, tickets, capfd):
    settings = SMALL | {"config_dir": mine, "jobs": 1}
    there = hexlab.match("scripted", backend="dask", **settings)
    assert str(os.getpid()) not in {path.read_text() for path in tickets.iterdir()}
    assert len(capfd.readouterr().err.splitlines()) == 1
    assert list(there.games.moves) == list(hexlab.match("scripted", **settings).games.moves)


def test_a_player_that_keeps_ending_its_process_is_named(mine, tickets):
    player = {"player": "scripted", "act": "die", "at": -1}
    with pytest.raises(HexlabError, match="scripted crashed in each of its first"):
        hexlab.match(player, config_dir=mine, backend="dask", jobs=1, **SMALL | {"games": 2})


def test_a_workers_weights_come_with_the_games(tmp_path):
    shutil.copy(SHIPPED, tmp_path / "mine.onnx")
    plan = plan_study(
        {
            "sweep": {},
            "a": {"player": "zero", "playouts": 2, "weights": str(tmp_path / "mine.onnx")},
        }
        | SMALL
        | {"games": 2, "jobs": 1, "backend": "dask"}
    )
    (tmp_path / "mine.onnx").unlink()
    assert list(execute(plan, None).games.reason) == ["connected"] * 2


def test_workers_that_join_late_are_all_kept_busy():
    class Growing(WorkerPool):
        """One worker at first, and eight from the tenth task on."""

        submitted = waiting = most_waiting = 0

        def size(self):
            return 1 if self.submitted < 10 else 8

        def submit(self, task):
            self.submitted, self.waiting = self.submitted + 1, self.waiting + 1
            self.most_waiting = max(self.most_waiting, self.waiting)
            return threads.submit(self.run, task)

        def run(self, task):
            time.sleep(0.02)
            self.waiting -= 1
            return task()

        def give_up_tasks(self):
            pass

    study = plan_study(
        {"sweep": {"seed": list(range(30))}, "a": "random"} | SMALL | {"games": 2}
    ).study
    with ThreadPoolExecutor(1) as threads:
        play_missing(store := GameStore(study), pool := Growing())
    assert len(store.outcomes) == 60 and pool.most_waiting >= 8
