"""Results that could mislead."""

import subprocess
import sys
import threading
import time
from dataclasses import replace
from itertools import permutations, product

import pandas as pd
import pytest

import hexlab
from hexlab import Board
from hexlab.analysis.best_value import best_value
from hexlab.arena.openings import OpeningBook
from hexlab.config.settings import overridden
from hexlab.config.studies import plan_study
from hexlab.game.cells import opponent
from hexlab.players import meter
from hexlab.players.meter import Meter
from hexlab.report.caveats import caveats
from hexlab.report.findings import findings
from hexlab.report.plots.layout import marked_value
from hexlab.report.verdicts import verdicts
from hexlab.search.limit import Limit
from hexlab.study.game import Crash
from hexlab.study.player import Entrant
from hexlab.support import timing
from hexlab.support.shell import quoted

SMALL = {"size": 5, "jobs": 1}


def test_pairings_that_share_their_random_numbers_are_no_new_evidence():
    def width(*others):
        weak = {"player": "uct", "playouts": 20, "label": "weak"}
        strong = [{"player": "uct", "playouts": 60, "exploration": each} for each in others]
        options = {"gauntlet": "weak", "games": 60, "openings": "none"}
        ratings = hexlab.tournament([weak, *strong], **options, **SMALL).ratings
        row = ratings.set_index("player").loc["weak"]
        # The mean rating is 0, so the weak player has this share of the gap.
        return (row.elo_high - row.elo_low) / (len(others) / (len(others) + 1))

    # Such small changes alter no game. Four independent matches would halve the interval.
    assert width(0.4, 0.4000001, 0.4000002, 0.4000003) > 0.8 * width(0.4)


def test_wins_that_followed_a_crash_give_no_verdict(forge):
    pairing = forge.pairing(games=20, on_crash="replay")
    games = list(forge.games(pairing, "W" * 18 + "LL"))
    crashes = [Crash(game.id, "a", "died", game.a_colour) for game in games[:12]]
    clean, shaky = (forge.of(forge.study([pairing]), games, c) for c in ([], crashes))
    assert (clean.summary.verdict[0], shaky.summary.verdict[0]) == ("wide margin", "undecided")
    assert "If a crash counts as a loss, phased won 6 of 20" in verdicts(shaky)[0]


@pytest.mark.parametrize("sprt", [None, {"elo0": 0, "elo1": 100}])
def test_one_position_in_many_orders_is_one_opening(tmp_path, sprt):
    orders = [
        (b, w) for b in permutations(["a1", "b5", "e1"]) for w in permutations(["a3", "e4", "d5"])
    ]
    lines = (" ".join(cell for pair in zip(*each, strict=True) for cell in pair) for each in orders)
    (tmp_path / "book").write_text("\n".join(lines))
    run = hexlab.match(
        "alphabeta", "greedy", openings=tmp_path / "book", games=72, sprt=sprt, **SMALL
    )
    assert (run.summary.games[0], run.summary.distinct_games[0], run.summary.p_value[0]) == (
        72,
        2,
        1,
    )


def test_a_book_is_sampled_unless_its_own_order_is_asked_for(tmp_path, caplog):
    (book := tmp_path / "book").write_text("\n".join(Board(5).legal_moves))
    settings = {"a": "random", "b": "random", "openings": book, "games": 10} | SMALL
    shuffled = hexlab.match(**settings)
    assert "only the first" not in caplog.text + " ".join(caveats(shuffled.scores))
    assert len({each[0][1] for each in shuffled.games.opening}) > 1
    in_order = hexlab.match(openings_order="file", **settings)
    for text in caplog.text, " ".join(caveats(in_order.scores)):
        assert "only the first 5 of the file's 25 openings" in text
    whole = OpeningBook(str(book), 5, False, 0, "shuffled")
    assert {whole[pair][0] for pair in range(25)} == set(Board(5).legal_moves)


def swept(forge, sweep, wins):
    study = plan_study({"sweep": sweep, "games": 50, "openings": "none"}).study
    results = zip(study.pairings, wins, strict=True)
    games = [game for each, n in results for game in forge.games(each, "W" * n + "L" * (50 - n))]
    return verdicts(forge.of(study, games))[0]


@pytest.mark.parametrize(
    ("sweep", "wins", "told"),
    [
        ({"a.playouts+b.playouts": [1, 2]}, [40, 10], "best value is a.playouts+b.playouts=1,"),
        ({"b.playouts+a.playouts": [1, 2]}, [40, 10], "best value is b.playouts+a.playouts=1,"),
        ({"c": {"x": {"b.playouts": 1}, "y": {"b.playouts": 2}}}, [40, 10], "for uct is c=y,"),
        (
            {"size": [5, 7]},
            [40, 10],
            "from 20.0% at size=7 to 80.0% at size=5. This sweep does not",
        ),
        (
            {"seed": [1, 2], "a.depth": [1, 2]},
            [40, 10, 5, 5],
            "pooled: The best value is a.depth=1,",
        ),
        ({"b": ["uct", "rave"], "a.depth": [1, 2]}, [40, 10, 5, 5], "no value is named as best"),
        ({"a.depth": [1, 2, 3]}, [40, 10, 40], "for phased: a.depth=1, 3."),
    ],
)
def test_the_best_value(forge, sweep, wins, told):
    assert told in swept(forge, sweep, wins)


@pytest.mark.parametrize(
    ("settings", "mark"),
    [({}, (30, "paper")), ({"size": 7}, (30, "default")), ({"a": "phased_plus"}, (6, "default"))],
)
def test_only_the_papers_player_and_board_get_the_papers_mark(settings, mark):
    study = plan_study({"sweep": {"a.threshold": [0, 50]}} | settings).study
    assert marked_value(study, "a.threshold") == mark


BURN = "import time\nwhile time.process_time() < {}: pass"
SERVE = """
import sys, time
for _ in sys.stdin:
    end = time.process_time() + 0.05
    while time.process_time() < end: pass
    print(flush=True)
"""


class Delegating:
    """Has 0.05 s of work done for each move, but not in its own thread."""

    def __init__(self, to):
        self.to = to

    def prepare(self):
        if self.to == "a server":
            self.server = subprocess.Popen([sys.executable, "-S", "-c", SERVE], stdin=-1, stdout=-1)

    def close(self):
        if self.to == "a server":
            self.server.communicate()

    def choose(self, board, rng):
        def think():
            while time.thread_time() < 0.05:
                pass

        if self.to == "a thread":
            (helper := threading.Thread(target=think)).start()
            helper.join()
        elif self.to == "a child":
            subprocess.run([sys.executable, "-S", "-c", BURN.format(0.05)], check=True)
        else:
            self.server.stdin.write(b"\n"), self.server.stdin.flush(), self.server.stdout.readline()
        return board.legal_moves[0]


@pytest.mark.parametrize("to", ["a thread", "a child", "a server"])
def test_work_in_other_threads_and_processes_is_charged(to):
    run = hexlab.match(
        {"player": Delegating, "to": to}, "random", games=2, size=3, jobs=1, openings="none"
    )
    assert run.summary.a_seconds_per_move[0] > 0.035


def test_a_child_whose_time_windows_does_not_tell_is_charged_the_wait():
    started = Meter()
    sys.audit("_winapi.CreateProcess", None, "child", None)
    time.sleep(0.05)
    cpu, wall = started.read()
    assert cpu >= wall > 0.04


def test_an_idle_child_is_not_looked_at_after_each_quick_move(monkeypatch):
    looks = []
    monkeypatch.setattr(meter, "_children", {})
    monkeypatch.setattr(meter, "monotonic", lambda: 1e12)
    monkeypatch.setattr(meter, "_next_look", 0.0)
    monkeypatch.setattr(meter, "_WAIT_SECONDS", 1000)
    monkeypatch.setattr("psutil.Process.children", lambda _: looks.append(1) or [])
    for _ in range(10):
        meter._children[-1] = 0.0
        Meter().read()
    assert len(looks) == 1


def test_compiling_is_not_charged(monkeypatch):
    """The made-up clocks move only while Numba compiles."""
    now = [0.0]
    for module, clock in product(("timing", "uncharged"), ("process_time", "perf_counter")):
        monkeypatch.setattr(f"hexlab.support.{module}.{clock}", lambda: now[0])

    class Lazy:
        def choose(self, board, rng):
            from numba.core.compiler_lock import global_compiler_lock

            with global_compiler_lock, global_compiler_lock:
                now[0] += 100
            return board.legal_moves[0]

    assert hexlab.match(Lazy, "random", games=2, **SMALL).summary.a_seconds_per_move[0] < 1


def test_a_verdict_needs_the_interval_and_the_test(forge):
    (row,) = forge.match("W" * 10, openings="random").summary.itertuples()
    assert (row.ci_low > 0.6, row.p_value, row.verdict) == (True, 0.0625, "undecided")


def test_an_early_stop_shows_wherever_its_figures_are(tmp_path):
    sprt = {"elo0": 0, "elo1": 200}
    run = hexlab.match("greedy", "random", games=200, sprt=sprt, out=tmp_path / "run", **SMALL)
    fixed = hexlab.match("greedy", "random", games=4, seed=1, **SMALL)
    assert (run.summary.stopped_early[0], fixed.summary.stopped_early[0]) == (True, False)
    hexlab.load_run([run, fixed]).save(tmp_path / "pooled")
    assert hexlab.compare(fixed, run).stopped_early[0]
    for folder in "run", "pooled":
        assert pd.read_csv(tmp_path / folder / "summary.csv").stopped_early[0]
        for name in "table.md", "table.tex", "report.html":
            assert "Stopped early" in (tmp_path / folder / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("answer", [None, (0, 1)])
def test_an_answer_that_is_no_move_is_shown(answer):
    class Confused:
        def choose(self, board, rng):
            return answer if board.to_move == "white" else board.legal_moves[0]

    run = hexlab.match(Confused, "random", games=4, **SMALL)
    assert f"(illegal: 2; for example, {answer} is not a move)" in " ".join(caveats(run.scores))


@pytest.mark.parametrize(("speed", "seconds"), [(1, 0.002), (0.5, 1)])
def test_a_coarse_cpu_clock_keeps_a_budget(monkeypatch, speed, seconds):
    """A playout takes a microsecond of CPU time, of which the thread gets `speed` a second."""
    used = [0.0]

    def spend(microseconds):
        used[0] += microseconds * 1e-6
        return used[0]

    monkeypatch.setattr(timing, "thread_time", lambda: spend(1) // 0.015625 * 0.015625)
    monkeypatch.setattr(timing, "perf_counter", lambda: used[0] / speed)
    monkeypatch.setattr(timing, "cpu_clock_tick", timing.cpu_clock_tick.__wrapped__)
    assert Limit(seconds=seconds).spend(spend) == pytest.approx(seconds * 1e6, rel=0.05)
    limit, start = Limit(seconds=seconds), used[0]
    while limit.allows(0):
        spend(20)
    assert used[0] - start == pytest.approx(seconds, rel=0.05)


def test_printed_commands_have_quotes_that_cmd_exe_knows():
    words = ["a.mix=0.5", "我的 run/config.yaml", "case='x, 1'", "a&b"]
    assert list(map(quoted, words)) == [words[0], *(f'"{word}"' for word in words[1:])]


def test_an_idea_that_never_fires_is_no_measured_result():
    rules = {"size": 4, "games": 6, "jobs": 1, "a.playouts": 30, "b.playouts": 30}
    plain = {"player": "uct", "selection": "puct"}
    run = hexlab.match(plain | {"widening": {"start": 361}}, plain, **rules)
    found = findings(run)
    assert run.summary.same_moves[0] and "made the same moves" in found.verdicts[0]
    assert all("same moves" in row and "-" not in row[5] for row in found.tables[0].rows)
    assert not hexlab.match(plain, "uct", **rules).summary.same_moves[0]


def test_conditions_that_differ_in_a_setting_without_effect_are_one_match():
    grid = {"a.threshold": [0, 30], "a.depth": [1, 2, 3]}
    run = hexlab.sweep(grid, size=4, games=4, jobs=1, **{"a.playouts": 20, "b.playouts": 20})
    assert len(run.store.outcomes) == 16 and len(run.summary) == 6
    found = findings(run)
    assert [row[-1] for row in found.tables[1].rows] == ["", "a.depth=1", "a.depth=1", "", "", ""]
    assert "16 games" in found.heading and "4 matches" in " ".join(found.verdicts)
    best = best_value(run.scores)
    assert not any(each.same_as for each in (*best.best, *best.rivals))


def test_under_a_clock_the_settings_of_a_search_have_an_effect():
    plan_study(overridden({}, {"a": "recipes.negamax", "clock": 5, "sweep": {"a.depth": [2, 4]}}))
    zero = {"a": {"player": "zero", "playouts": 0}, "sweep": {"a.caution": [0.1, 0.2]}}
    assert len(plan_study(overridden({}, zero | {"clock": 5})).study.rows_by_key) == 2


@pytest.mark.parametrize(("time", "is_told"), [(0.0002, True), (0.002, False)])
def test_the_verdict_names_a_player_that_overruns_its_time(forge, time, is_told):
    run = forge.match("WL" * 5, a=Entrant(label="slow", player="s.Slow", settings={"time": time}))
    assert ("slow took 2 ms per move, which is 10.0 times" in findings(run).verdicts[0]) == is_told


@pytest.mark.parametrize(
    ("own", "rivals", "is_jitted", "notes"), [(9, 1, False, 1), (9, 9, False, 0), (9, 1, True, 0)]
)
def test_waiting_is_noted_once_and_not_for_a_busy_machine(forge, own, rivals, is_jitted, notes):
    a = Entrant(label="mine", player="m.Mine", code="1", is_jitted=is_jitted)
    pairings = [forge.pairing(a, condition={"a.x": x}, games=2) for x in (1, 2)]

    def with_walls(game):
        walls = {game.a_colour: 0.004 * own, opponent(game.a_colour): 0.002 * rivals}
        return replace(game, elapsed={c: {"wall": s, "process": 0} for c, s in walls.items()})

    games = [with_walls(game) for each in pairings for game in forge.games(each, "WL")]
    told = " ".join(findings(forge.of(forge.study(pairings), games)).caveats)
    assert told.count("mine is charged") == notes
