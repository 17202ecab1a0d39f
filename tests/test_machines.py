"""What differs from one machine to another."""

import errno
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import hexlab
from hexlab.cli.main import main
from hexlab.kernels import compilation
from hexlab.kernels.layout import struct_layout
from hexlab.store.provenance import machine_name, this_machine
from hexlab.support import processor, silence


@pytest.fixture
def with_features(monkeypatch):
    def pretend(features):
        monkeypatch.setattr(numba.config, "CPU_FEATURES", features)
        processor.compile_target.cache_clear()

    yield pretend
    processor.compile_target.cache_clear()


def test_vector_instructions_give_a_machine_its_own_name_and_cache(with_features):
    names, caches = set(), set()
    for features in "+avx2,-avx512f", "+avx2,+avx512f":
        with_features(features)
        names.add(machine_name(this_machine()))
        caches.add(compilation._sources_digest.__wrapped__())
    assert len(names) == len(caches) == 2


def test_a_mac_is_named_by_its_chip(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr("subprocess.check_output", lambda *_, **__: "Apple M2 Pro\n")
    assert processor.brand() == "Apple M2 Pro"


def test_a_stored_machine_keeps_its_name_and_its_timed_games_go_on(
    tmp_path, monkeypatch, no_report
):
    old = {"processor": "AMD EPYC", "cores": 2, "system": "Linux", "speed_version": 2}
    assert machine_name(old) == "AMD EPYC, 2 cores, Linux, speed version 2"

    def play(machine, games):
        monkeypatch.setattr("hexlab.arena.workers.this_machine", lambda: machine)
        return hexlab.match("random", "random", size=3, clock=9, jobs=1, games=games, out=out)

    out = tmp_path / "old"
    play(old, 2)
    assert len(play(old | {"core": "znver4"}, 4).games) == 4
    out = tmp_path / "new"
    play(old | {"core": "znver2"}, 2)
    with pytest.raises(hexlab.HexlabError, match=r"znver2.*not on .*znver4"):
        play(old | {"core": "znver4"}, 4)


def test_a_field_of_one_element_is_an_array():
    assert struct_layout(used=(np.int64, 1))["used"].shape == (1,)


def test_a_lack_of_memory_on_windows_is_not_taken_for_a_closed_pipe(monkeypatch):
    def fail(*_, **__):
        raise OSError(errno.EINVAL, "The paging file is too small")

    monkeypatch.setattr("hexlab.runs.playing.execute", fail)
    with pytest.raises(OSError, match="paging file"):
        main(["match", "out=unused"])


def test_compiling_is_not_a_players_silence(tmp_path, monkeypatch):
    monkeypatch.setattr(silence, "LONG_SECONDS", 0)
    with silence.waiting_for("phased"):
        assert compilation._once(Path(tmp_path), silence.silences, lambda: None) == []
        assert [label for label, _ in silence.silences()] == ["phased"]


def test_a_player_can_start_processes_under_dask(tmp_path):
    pytest.importorskip("distributed")
    (tmp_path / "spawner.py").write_text(
        "import multiprocessing\nclass Spawner:\n def prepare(self):\n"
        "  (child := multiprocessing.Process(target=int)).start()\n  child.join()\n"
        " def choose(self, board, rng): return board.legal_moves[0]"
    )
    terms = {"size": 3, "games": 2, "jobs": 1, "backend": "dask", "config_dir": tmp_path}
    run = hexlab.match({"_target_": "spawner.Spawner"}, "random", **terms)
    assert set(run.games.reason) == {"connected"}
