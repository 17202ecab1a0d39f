"""Tables and figures as a journal takes them, in English and in Chinese."""

import re
from io import BytesIO
from string import Formatter

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.text import Text

import hexlab
from hexlab.cli.main import main
from hexlab.config.catalogue import study_files
from hexlab.report import fonts, formatting, language
from hexlab.report.caveats import caveats_of
from hexlab.report.files import write_report
from hexlab.report.findings import findings
from hexlab.report.language import speaking
from hexlab.report.listing import COLUMNS
from hexlab.report.plots.layout import time_axis
from hexlab.study.pairing import BUILT_IN_OPENINGS
from hexlab.support.yaml_files import read_yaml
from tests.analysis.words import english_words


def names_in(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_all_words_are_translated_with_the_same_blanks():
    catalogue = language._catalogue()
    words = {*english_words(), *formatting._SETTING_WORDS.values(), *BUILT_IN_OPENINGS}
    words |= {*COLUMNS, *(read_yaml(file)["description"] for file in study_files().values())}
    assert words <= catalogue["words"].keys()
    for english, chinese in catalogue["words"].items():
        assert names_in(english) == names_in(chinese), english


def test_the_papers_table_in_chinese(forge, tmp_path):
    pairing = forge.pairing(games=50)
    forge.store(tmp_path, forge.study([pairing]), forge.games(pairing, "WWWWL" * 10))
    assert main(["report", str(tmp_path), "--language", "zh"]) == 0
    table = (tmp_path / "table.md").read_text("utf-8")
    assert table.startswith("**对弈比赛结果统计**\n\n| 程序 | 先手胜 | 后手胜 | 总胜局 | 胜率 |")
    assert "| phased | 20/25 | 20/25 | 40/50 | 80.0% |" in table
    page = (tmp_path / "report.html").read_text("utf-8")
    assert '<html lang="zh">' in page and "phased 大幅领先 uct（50 局胜 40 局，胜率 80.0%" in page
    assert hexlab.load_run(tmp_path).study.language == "en"


def test_a_stored_caveat_is_translated(forge):
    run = forge.match("WL")
    with speaking("zh"):
        assert caveats_of(hexlab.load_run([run, run]))[0].startswith("有 2 局重复出现")


def test_an_undecided_match_says_how_many_games_would_settle_it(forge):
    assert (
        "a new match of about 210 distinct games" in findings(forge.match("WWWLL" * 4)).verdicts[-1]
    )
    assert "about level" in findings(forge.match("WL" * 4)).verdicts[-1]


def test_a_study_may_ask_for_its_differences(tmp_path):
    grid = {"size": [3, 4], "a": ["random", "greedy"]}
    run = hexlab.sweep(grid, b="random", games=4, compare_by="a", jobs=1, out=tmp_path)
    assert list(hexlab.compare(run, by="a")["size"]) == [3, 4]
    assert (tmp_path / "table.md").read_text("utf-8").startswith("**Differences from a=random**")
    assert {"comparison.csv", "differences.pdf"} <= {each.name for each in tmp_path.iterdir()}
    with pytest.raises(hexlab.HexlabError, match="compare_by=seed: the study does not sweep"):
        hexlab.sweep(grid, compare_by="seed")


def texts(figure):
    return [each for each in figure.findobj(Text) if each.get_text() and each.get_visible()]


def test_figures_are_fit_to_print(forge, tmp_path):
    run = forge.match("WWLW")
    write_report(run, tmp_path)
    run.plot().savefig(own := BytesIO(), format="pdf")
    for pdf in own.getvalue(), (tmp_path / "win_rate.pdf").read_bytes():
        assert b"/Type3" not in pdf and b"/FontFile2" in pdf
    assert int.from_bytes((tmp_path / "win_rate.png").read_bytes()[16:20]) >= 300 * 3.5
    figure = run.plot()
    assert min(each.get_fontsize() for each in texts(figure)) * 3.3 / figure.get_figwidth() > 6.5


def test_a_plot_follows_the_users_settings(forge):
    with matplotlib.rc_context({"font.family": "serif", "font.size": 20, "xtick.labelsize": 7}):
        figure = forge.match("WWLW").plot()
    assert {each.get_fontfamily()[0] for each in texts(figure)} == {"serif"}
    assert figure.axes[0].xaxis.label.get_fontsize() == 20
    assert figure.axes[0].get_xticklabels()[0].get_fontsize() == 7


def test_without_a_chinese_font_no_box_is_drawn(forge, monkeypatch, caplog, recwarn):
    for module in "fonts", "style":
        monkeypatch.setattr(f"hexlab.report.{module}.chinese_font", lambda: None)
    fonts.tell_of_missing_font.cache_clear()
    pairings = [forge.pairing("甲", condition={"方法": name}) for name in ("一", "二")]
    run = forge.run("sweep", pairings, ["WL", "WW"])
    figure = hexlab.load_run([run], language="zh").plot()
    figure.savefig(BytesIO())
    assert not any(re.search("[一-龥]", each.get_text()) for each in texts(figure))
    assert not [each for each in recwarn if "Glyph" in str(each.message)]
    assert caplog.text.count("no Chinese font is installed") == 1


def test_a_heat_map_shows_which_cells_are_decided(forge):
    cells = [{"a.x": x, "a.y": y} for x in range(5) for y in range(5)]
    results = ["WL" * 5] * 3 + ["W" * 10] * 12 + ["L" * 10] * 10
    figure = forge.run("sweep", [forge.pairing(condition=each) for each in cells], results).plot()
    assert [each.get_linestyle() for each in figure.axes[0].patches] == ["--"] * 3


def test_a_sweep_of_a_parts_setting_is_fit_for_a_chinese_paper(forge, tmp_path):
    key = "a.evaluation.cell_resistance.slope"
    pairings = [forge.pairing("甲 乙", "原电路", {key: slope}) for slope in (0, 1)]
    run = hexlab.load_run([forge.run("sweep", pairings, ["L" * 10, "WL" * 5])], language="zh")
    write_report(run, tmp_path)
    table = (tmp_path / "table.tex").read_text("utf-8")
    assert "甲 乙对原电路：20 局" in table and "开局：无" in table and "cell" not in table
    assert table.count(r"\begin{table}") == 1
    assert "甲 乙有 0 组显著强于对手，有 1 组显著弱于对手" in (tmp_path / "report.html").read_text(
        "utf-8"
    )
    with speaking("zh"):
        assert formatting.setting_name(key, run.scores) == "甲 乙的空位电阻的 slope"
        assert formatting.key_headers(["size", "a.depth"], run.scores) == ["棋盘大小", "搜索深度"]


@given(st.floats(1e-6, 1e4), st.floats(1, 1e3))
def test_an_axis_of_times_has_a_few_ticks_that_lie_apart(least, ratio):
    axis = Figure().add_subplot().yaxis
    time_axis(axis, [least, least * ratio], "")
    ticks, (low, high) = np.log(axis.get_ticklocs()), np.log(axis.get_view_interval())
    assert 2 <= len(ticks) <= 6 and np.diff(ticks).min() > (high - low) / 7
