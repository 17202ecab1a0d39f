import re
import sys
from collections import Counter
from itertools import combinations, product

import matplotlib
import pytest

import hexlab
from hexlab.report import markup
from hexlab.report.files import write_report
from hexlab.report.plots import plots
from hexlab.report.style import plot_style
from hexlab.report.table import Column, Table
from hexlab.runs.run import load_run
from hexlab.study.player import Entrant

AWKWARD = r"_<script>$\frac$ 分阶段 a|b & 100%"


def sweep(forge, grid, played=None):
    conditions = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    pairings = [forge.pairing(condition=condition) for condition in conditions]
    results = ["WWLW" if played is None or n < played else "" for n in range(len(pairings))]
    return forge.run("sweep", pairings, results)


def drawn(run):
    with plot_style():
        return {name: figure for name, _, figure in plots(run)}


def ticks(axis):
    labels = [label.get_text() for label in axis.get_ticklabels()]
    return dict(zip(labels, axis.get_ticklocs(), strict=True))


def test_a_report_stands_alone_keeps_labels_as_text_and_runs_nothing(forge, tmp_path, monkeypatch):
    (tmp_path / "planted.py").write_text("raise SystemExit", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    a = Entrant(label=AWKWARD, player="planted.Player", settings={"style": "<img src=x>"})
    pairing = forge.pairing(a=a)
    forge.store(tmp_path, forge.study([pairing]), forge.games(pairing, "WWLWW"))
    settings = dict(matplotlib.rcParams.copy())
    write_report(load_run(tmp_path), tmp_path)

    assert "planted" not in sys.modules
    assert dict(matplotlib.rcParams.copy()) == settings
    pictures = {f"{name}.{kind}" for name in ("win_rate", "phases") for kind in ("png", "pdf")}
    assert {path.name for path in tmp_path.iterdir()} == pictures | {
        *("planted.py", "config.yaml", "run.json", "games.jsonl", ".written.json", ".row.json"),
        *("summary.csv", "table.md", "table.tex", "report.html"),
    }
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page and "&lt;img src=x&gt;" in page
    assert re.findall(r'(?:src|href)="(.{10})', page) == ["data:image"] * 2
    assert "unfinished: 5 of 10" in page and "/config.yaml" in page


def test_a_file_that_is_open_elsewhere_is_named_and_the_rest_is_written(
    forge, tmp_path, monkeypatch, caplog
):
    def replace(path, content):
        if path.name == "summary.csv":
            raise PermissionError(13, "Permission denied")
        path.write_bytes(content)

    monkeypatch.setattr("hexlab.support.outputs.replace_file", replace)
    write_report(forge.match("WL"), tmp_path)
    assert "cannot replace" in caplog.text and "summary.csv" in caplog.text
    assert (tmp_path / "report.html").exists()


def test_a_file_that_the_user_wrote_or_edited_is_never_replaced(forge, tmp_path, caplog):
    (tmp_path / "win_rate.png").write_text("mine")
    write_report(forge.match("WL"), tmp_path)
    (tmp_path / "table.tex").write_text("edited")
    write_report(forge.match("WLWW"), tmp_path)
    kept = [(tmp_path / name).read_text() for name in ("win_rate.png", "table.tex")]
    assert kept == ["mine", "edited"] and "the new one is table.new.tex" in caplog.text
    assert all("3/4" in (tmp_path / name).read_text() for name in ("table.md", "table.new.tex"))


def test_markdown_and_latex_keep_labels_as_text():
    table = Table("T", [Column("a_b\nc", [AWKWARD, "[x]\n*"], is_text=True)])
    assert markup.markdown([table], "about").splitlines()[2:-2] == [
        r"| a\_b c |",
        "| :-- |",
        r"| \_&lt;script&gt;\$\\frac\$ 分阶段 a\|b &amp; 100% |",
        r"| \[x\] \* |",
    ]
    assert markup.latex([table], "x", "y").splitlines()[9:11] == [
        r"\_\textless{}script\textgreater{}\$\textbackslash{}frac\$ "
        r"分阶段 a\textbar{}b \& 100\% \\",
        r"{[}x] {*} \\",
    ]


def test_latex_has_a_caption_a_label_and_proper_numbers():
    numbers = Column("n", ["68.6-91.4%", "5.6e-06", "<1e-99", "-12 to +3"])
    table = Table("Results", [numbers, Column("spare", [""] * 4, detail=True)])
    text = markup.latex([table], "My run", "50 games, 11x11")
    assert r"\caption{Results of 50 games, 11$\times$11.}" in text and r"\label{tab:my-run}" in text
    assert text.splitlines()[9:13] == [
        r"68.6--91.4\% \\",
        r"$5.6\times10^{-6}$ \\",
        r"$<10^{-99}$ \\",
        r"$-$12 to $+$3 \\",
    ]


def test_latex_leaves_out_a_row_that_had_only_details():
    names = Column("Player", ["idea", "base"], is_text=True)
    table = Table("T", [names, Column("Net", ["1～2", ""]), Column("d", ["3", "4"], detail=True)])
    lines = markup.latex([table], "x", "y").splitlines()
    assert lines[9:11] == [r"idea & 1$\sim$2 \\", r"\bottomrule"]


def test_two_keys_with_few_values_in_one_are_curves_with_words_on_the_axes(forge):
    figure = drawn(sweep(forge, {"a.mix": [0, 0.25], "a.threshold": [0, 30, 60]}))["win_rate"]
    assert figure.axes[-1].get_xlabel() == "Candidate threshold of phased"
    assert [text.get_text().strip() for text in figure.legends[0].texts] == ["0", "0.25"]
    assert figure.get_suptitle().endswith("11×11, 4 games per point")


def test_a_curve_is_in_order_and_marks_the_papers_value(forge):
    rates, _, shares = drawn(sweep(forge, {"a.threshold": [122, 0, 10, 60]}))["win_rate"].axes
    assert sorted(ticks(shares.xaxis).values()) == [0, 10, 60, 122]
    assert [(text.get_text(), text.get_position()[0]) for text in rates.texts] == [
        ("paper: 30", 30)
    ]


def test_budgets_get_a_logarithmic_axis_with_zero_and_null_beside_it(forge):
    figure = drawn(sweep(forge, {"a.playouts": [None, 0, 10, 100, 1000]}))["win_rate"]
    at = ticks(figure.axes[-1].xaxis)
    assert sorted(at, key=at.get) == ["0", "10", "100", "1,000", "null"]
    assert at["1,000"] - at["100"] == pytest.approx(at["100"] - at["10"])


def test_a_heat_map_puts_each_result_in_its_cell(forge):
    grid = [
        {"a.depth": depth, "size": size, "a.x": x}
        for x in (0, 1)
        for depth in (2, 1)
        for size in (5, 7)
    ]
    pairings = [forge.pairing(condition=condition) for condition in grid]
    run = forge.run("sweep", pairings, ["WWWW", "WWWL", "WWLL", "WLLL"] * 2)
    axes = drawn(run)["win_rate"].axes[0]
    assert (list(ticks(axes.xaxis)), list(ticks(axes.yaxis))) == (["1", "2"], ["5", "7"])
    assert axes.collections[0].get_array().tolist() == [[0.5, 1], [0.25, 0.75]]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("grid", "names"),
    [
        ({"a.mix": [0.5]}, ["win_rate"]),
        ({"a.time": [0.5, None], "size": [5]}, ["win_rate"]),
        ({"a": [AWKWARD, "x" * 200, None]}, ["win_rate"]),
        (
            {"a.x": [1, 2], "a.y": [AWKWARD, ""], "swap": [True, False]},
            ["win_rate", "cpu_time", "phases"],
        ),
    ],
)
def test_unfinished_sweeps_of_every_shape_are_drawn(forge, grid, names):
    with plot_style():
        figures = {name: figure for name, _, figure in plots(sweep(forge, grid, played=1))}
        figures["win_rate"].draw_without_rendering()
    assert list(figures) == names


@pytest.mark.filterwarnings("error")
def test_an_unfinished_tournament(forge, tmp_path):
    pairings = [forge.pairing(a, b) for a, b in combinations([AWKWARD, "x", "y", "z"], 2)]
    write_report(forge.run("tournament", pairings, ["WWW", "L", "", "", "", ""]), tmp_path)
    assert {path.stem for path in tmp_path.glob("*.png")} == {"ratings", "ratings_by_time"}
    assert "| x | y | 0/0 | 0/0 | 0/0 | n/a |" in (tmp_path / "table.md").read_text("utf-8")


def test_a_line_joins_the_budgets_of_one_player(no_report):
    players = [{"player": "uct", "playouts": count} for count in (5, 50)]
    players += [{"player": "uct", "playouts": 5, "exploration": 2}, "random"]
    run = hexlab.tournament(players, size=3, games=2, jobs=1)
    families = Counter(player.family for player in run.ranking.standings[0].players)
    assert sorted(families.values()) == [1, 1, 2] and len(run.ratings) == 4
