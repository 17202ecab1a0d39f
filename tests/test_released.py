"""`released/` holds run folders as commits c3614ac, e1191e4, 10c5b09 and c41ae96 wrote them.

Those are formats 1 to 4. Never rewrite them. `games.csv` is what that commit's
`Run.games` gave.
"""

import re
import shutil
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pandas as pd
import pytest

import hexlab
from hexlab.cli.main import main
from hexlab.report.caveats import caveats_of
from hexlab.report.files import write_report
from hexlab.report.language import speaking
from hexlab.report.markup import markdown
from hexlab.report.tables import tables

pytestmark = pytest.mark.usefixtures("no_report", "without_processes")
RELEASED = Path(__file__).with_name("released")
RUNS = sorted(
    path.parent.relative_to(RELEASED).as_posix() for path in RELEASED.rglob("summary.csv")
)
RANK = r"\| \d+\. "
FORMAT_1 = [name for name in RUNS if "/" not in name]
FORMAT_2 = [name for name in RUNS if name.startswith("format-2")]
FORMAT_3 = [name for name in RUNS if name.startswith("format-3")]


@pytest.fixture(autouse=True)
def copies(request, tmp_path, monkeypatch):
    """A test of one run, which has the parameter `name`, gets no copy of the other runs."""
    name = request.getfixturevalue("name") if "name" in request.fixturenames else ""
    others = {RELEASED / each for each in RUNS if not (each.endswith(name) or each in name)}

    def ignored(folder, names):
        return [each for each in names if Path(folder, each) in others]

    shutil.copytree(RELEASED, tmp_path / "old", ignore=ignored)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def released_versions(monkeypatch):
    """A run can be resumed only with the behaviour versions that played it."""
    monkeypatch.setattr("hexlab.players.uct.Uct.version", 1)
    monkeypatch.setattr("hexlab.players.phased.Phased.version", 2)


def contents():
    return {path: path.read_bytes() for path in Path("old").rglob("*") if path.is_file()}


def rows_as_released(shown):
    """Without the columns that those releases did not have."""
    new = "Elo, with its", "Search/move", "Search\nper move", "Budget"
    kept = [
        replace(each, columns=[c for c in each.columns if not c.header.startswith(new)])
        for each in shown
    ]
    return table_rows(markdown(kept, ""))


def table_rows(text):
    """Without the headers, whose words may change, and without the mark of an early stop."""
    lines = text.replace(r"%\*", "%").splitlines()
    rules = [number for number, line in enumerate(lines) if line.startswith("| :--")]
    rows = [line for n, line in enumerate(lines) if line.startswith("|") and n + 1 not in rules]
    # Those releases put equal players in an order that depended on the processor.
    ranked = [re.sub(RANK, "", row).split(" | ") for row in rows if re.match(RANK, row)]
    ratings, cells = sorted(row[:3] for row in ranked), sorted(chain(*ranked))
    elos_in_order = [row[1] for row in ranked if re.fullmatch(r"[+-]\d+", row[1])]
    return [row for row in rows if not re.match(RANK, row)], ratings, cells, elos_in_order


@pytest.mark.parametrize("name", RUNS)
def test_it_opens_whole_and_so_does_its_copy(name):
    stored = pd.read_csv(f"old/{name}/summary.csv")
    stored.loc[stored.p_value >= 0.05, "verdict"] = "undecided"  # which those releases missed
    assert main(["report", f"old/{name}", "-o", "copy"]) == 0
    for opened in map(hexlab.load_run, [f"old/{name}", "copy"]):
        pd.testing.assert_frame_equal(opened.summary[stored.columns], stored)
        assert list(opened.summary)[: len(stored.columns)] == list(stored)
        assert len(opened.games) == stored.games.sum()
        assert len(opened.moves) == opened.games.length.sum()


@pytest.mark.parametrize("name", FORMAT_2)
def test_it_gives_the_same_games_and_tables(name):
    run, folder = hexlab.load_run(f"old/{name}"), Path("old", name)
    assert (
        run.games.to_csv(index=False).splitlines()
        == (folder / "games.csv").read_text().splitlines()
    )
    shown = [each for each in tables(run) if not each.title.startswith("Search per move")]
    assert rows_as_released(shown) == table_rows((folder / "table.md").read_text("utf-8"))


@pytest.mark.parametrize("name", [*FORMAT_1, "format-2/sweep", "format-2/grown"])
def test_it_cannot_be_extended_and_stays_as_it_was(name, capsys):
    before = contents()
    assert main(["run", f"old/{name}/config.yaml", "jobs=1", "games=400", f"out=old/{name}"]) == 2
    assert "earlier hexlab, so it cannot be extended" in capsys.readouterr().err
    assert {k: v for k, v in contents().items() if "__pycache__" not in k.parts} == before


def test_a_tuning_keeps_its_findings_and_cannot_be_extended(capsys):
    before = contents()
    assert list(hexlab.load_run("old/format-2/tuning").best) == ["a.playouts"]
    words = ["a=uct", "a.playouts=range(2,30)", "size=4", "games=40", "out=old/format-2/tuning"]
    assert main(["tune", *words]) == 2
    assert "cannot be extended" in capsys.readouterr().err and contents() == before


@pytest.mark.parametrize("name", ["match-8070b2eb", "tournament-c57144ed", "format-2/sweep"])
def test_its_settings_still_run_and_the_new_games_pool_with_it(name, caplog):
    assert main(["run", f"old/{name}/config.yaml", "jobs=1", "seed=1", "out=new"]) == 0
    assert "whose seeds gave other games" in caplog.text
    old, new = hexlab.load_run(f"old/{name}"), hexlab.load_run("new")
    pool = hexlab.load_run([old, new])
    assert len(pool.games) == len(old.games) + len(new.games) and pool.games.id.is_unique
    changed = {"phased"} & {player.player for player in new.study.players.values()}
    assert changed or len(pool.summary) == len(old.summary)


def test_a_pooled_folder_shares_its_games_with_the_runs_that_it_came_from():
    folders = [f"old/format-2/{name}" for name in ("pooled", "match", "turned", "seeds")]
    assert list(hexlab.load_run(folders[:3]).summary.games) == [8]
    assert list(hexlab.load_run(folders).summary.games) == [12]


def test_its_own_report_is_replaced_but_no_file_beside_its_copy(monkeypatch):
    monkeypatch.setattr("hexlab.report.files.write_report", write_report)
    Path("paper").mkdir()
    Path("paper/win_rate.pdf").write_text("mine")
    assert main(["report", "old/format-2/match", "-o", "paper"]) == 0
    assert Path("paper/win_rate.pdf").read_text() == "mine"
    assert main(["report", "old/format-2/match"]) == 0
    assert not list(Path("old").rglob("*.new.*"))


@pytest.mark.parametrize("name", FORMAT_3)
def test_format_3_gives_the_same_games_and_tables(name):
    run, folder = hexlab.load_run(f"old/{name}"), Path("old", name)
    games = run.games.to_csv(index=False)
    assert games.splitlines() == (folder / "games.csv").read_text().splitlines()
    assert rows_as_released(tables(run)) == table_rows((folder / "table.md").read_text("utf-8"))


@pytest.mark.parametrize("name", ["match", "sweep", "tournament"])
def test_format_3_with_built_in_players_goes_on_with_resume(name, capsys, released_versions):
    folder = Path("old/format-3", name)
    before, words = contents(), ["run", f"{folder}/config.yaml", f"out={folder}", "games=6"]
    assert main(words) == 2 and "--resume" in capsys.readouterr().err and contents() == before
    assert main([*words, "--resume"]) == 0
    journal = folder / "games.jsonl"
    assert journal.read_bytes().startswith(before[journal])
    assert set(hexlab.load_run(folder).summary.games) == {6}


def test_format_3_goes_on_in_its_default_folder_and_as_a_tuning(monkeypatch, released_versions):
    monkeypatch.chdir("old/format-3")
    monkeypatch.setattr("hexlab.arena.batches.play", None)
    small = ["a=uct", "size=4", "jobs=1", "--resume"]
    assert main(["match", "b=random", "a.playouts=20", "games=4", *small]) == 0
    ranges = ["a.playouts=range(2,30)", "games=40", "openings=openings.txt"]
    assert main(["tune", *ranges, "out=tuning", *small]) == 0


def test_format_3_keeps_its_caveats_and_its_players_that_read_other_files():
    books = [f"old/format-3/{name}" for name in ("first-book", "second-book", "both-books")]
    pooled = hexlab.load_run(books[:2]).summary
    pd.testing.assert_frame_equal(pooled, hexlab.load_run(books[2]).summary)
    with speaking("zh"):
        assert caveats_of(hexlab.load_run("old/format-3/pooled"))[0].startswith("有 4 局重复")
        assert caveats_of(hexlab.load_run("old/format-3/tuning"))[0].startswith("试验与复测")


@pytest.mark.parametrize("name", ["scale-playouts", "scale-time"])
def test_a_scale_of_format_4_has_the_tables_that_it_had(name):
    folder = Path("old/format-4", name)
    assert main(["report", str(folder), "-o", "copy"]) == 0
    stored = pd.read_csv(folder / "scaling.csv")
    for run in map(hexlab.load_run, [folder, "copy"]):
        assert run.games.to_csv(index=False) == (folder / "games.csv").read_text()
        pd.testing.assert_frame_equal(run.scaling[stored.columns], stored)
        shown = table_rows(markdown(tables(run), ""))
        assert shown == table_rows((folder / "table.md").read_text("utf-8"))
        assert run.plot("scaling").axes[1].lines
        assert ("hexlab 0.3 played" in " ".join(caveats_of(run))) == (name == "scale-playouts")
