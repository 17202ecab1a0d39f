from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from nbclient import NotebookClient

import hexlab
from hexlab import Board, HexlabError, Record


@pytest.mark.slow
def test_the_tour_runs_and_shows_its_results(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[1] / "docs/tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    match, board, _, pooled, plot, _ = (
        c.outputs[-1].data for c in notebook.cells if "outputs" in c
    )
    assert "43 of 50 games" in match["text/html"] and "pooled from 2 runs" in pooled["text/html"]
    assert "image/svg+xml" in board and "image/png" in plot
    assert list(hexlab.load_run(tmp_path / "results/tour").summary.games) == [20] * 3


@pytest.mark.parametrize(
    "game", [Board.from_moves(["b1", "a1", "b2"], 3), Record(("b1", "a1", "b2"), size=3)]
)
def test_a_game_draws_itself(game):
    shapes = ElementTree.fromstring(game._repr_svg_())
    fills = sorted(each.get("fill") for each in shapes if each.tag.endswith("circle"))
    assert fills == ["#1c2128", "#1c2128", "#fff"]


def test_an_interrupt_keeps_the_finished_games_which_can_be_saved_and_extended(
    tmp_path, monkeypatch, no_report
):
    from hexlab.players.random import Random

    settings = {"size": 3, "games": 40, "jobs": 1, "openings": "none", "a.label": "<b>"}
    decide, games = Random.decide, []

    def tiring(self, board, rng, clock):
        games.extend([board] * (not board.moves))
        if len(games) > 30:
            raise KeyboardInterrupt
        return decide(self, board, rng, clock)

    with (
        monkeypatch.context() as patch,
        pytest.raises(KeyboardInterrupt, match="interrupted_run") as stop,
    ):
        patch.setattr(Random, "decide", tiring)
        hexlab.match("random", "random", **settings)
    run = hexlab.interrupted_run()
    assert len(run.games) == 30 and len(stop.traceback) <= 3
    assert "unfinished" in run._repr_html_() and "&lt;b&gt;" in run._repr_html_()
    with pytest.raises(HexlabError, match="its plots are: win_rate, phases"):
        run.plot("ratings")
    run.save(tmp_path)
    extended = hexlab.match("random", "random", out=tmp_path, **settings)
    assert list(extended.games.moves) == list(
        hexlab.match("random", "random", **settings).games.moves
    )
    with pytest.raises(HexlabError, match="holds a run already"):
        run.save(tmp_path)
