"""Analysis, records and runs in a real browser."""

import json
import re

from playwright.sync_api import expect

import hexlab
from hexlab.evaluation.resistance import candidates
from hexlab.web.library import of_file, of_run

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_analysis_shows_the_packages_values_and_the_players_search(tab):
    tab.new_game(5, white="phased", playouts=300, threshold=2, cutoff=0.1)
    tab.press("analyse")
    tab.play("c3")
    expect(tab["#moves li"]).to_have_count(2)
    board = hexlab.Board.from_moves(tab.moves(), 5)
    for element, value in zip(("r-black", "r-white"), hexlab.resistances(board), strict=True):
        tab.expect_text(element, f"{value:.3f}")
    tab.expect_text("e", f"{hexlab.evaluate(board):.3f}")
    expect(tab[".current.black"].first).to_be_visible()
    tab["[name=circuit][value=white]"].check()
    expect(tab[".current.black"]).to_have_count(0)
    expect(tab[".current.white"].first).to_be_visible()

    tab.press("why")
    count = len(candidates(hexlab.Board.from_moves(["c3"], 5), 0.1))
    tab.expect_text("count", f"{count} candidates ≥ threshold 2")
    expect(tab[".candidate"]).to_have_count(count)
    tab.expect_text("decision", f"phased played {board.moves[1]} here")
    tab.expect_text("decision", "UCT ·")
    tab["[name=marks][value=visits]"].check()
    assert sum(map(int, tab[".candidate"].all_text_contents())) == 300

    tab["#graph .ply"].first.click()
    tab.expect_stones(black="", white="")
    tab["#adviser"].select_option("greedy")
    tab.press("ask")
    best = candidates(hexlab.Board(5), 1)[0].move
    tab.expect_text("decision", f"greedy would play {best}")
    assert tab.moves() == list(board.moves)


def test_export_and_import_in_both_formats(tab):
    tab.new_game(11)
    tab.play("e5 e6 f5")
    tab.press("resign")
    tab.expect_text("status", "Black wins")
    teams = {"black": "红队", "white": "蓝队", "date": "2026-05-01 09:30"}
    name, ccgc = tab.save("ccgc", **teams, place="重庆", event="CCGC")
    assert name == "HEX-红队 R vs 蓝队 B-先手胜-2026.05.01 09_30 重庆-CCGC.txt"
    assert ccgc.decode("gb2312") == (
        "{[HEX][红队 R][蓝队 B][先手胜][2026.05.01 09:30 重庆][CCGC];R(E,7);B(E,6);R(F,7)}"
    )
    _, sgf = tab.save("sgf", black=MARKUP, event=MARKUP, anyway=True)
    assert "time of day (09:30)" in tab.warning
    assert "PW[蓝队]" in sgf.decode()
    assert b";B[e5];W[e6];B[f5]" in sgf.replace(b"\n", b"")

    for content, black, result in ((ccgc, "红队", "Red wins"), (sgf, MARKUP, "Black wins")):
        tab["#championship"].uncheck()
        tab.new_game(5)
        tab.open_file("game", content)
        tab.expect_stones(black="e5 f5", white="e6")
        tab.expect_text("plate-black", black)
        tab.expect_text("status", result)
    expect(tab["img"]).to_have_count(1)  # the logo

    tab.press("plate-white")
    tab.seat(white="nth")
    tab.press("from-here")
    tab.expect_moves("e5 e6 f5 a1")
    tab.press("back", "back")
    tab.play("k1")
    tab.expect_moves("e5 e6 k1 a1")
    tab.variation("f5")
    tab.expect_moves("e5 e6 f5 a1")
    tab.variation("resignation")
    tab.expect_text("status", "Black wins by resignation")


def test_bad_files_and_impossible_exports_change_nothing(tab):
    tab.new_game(5)
    tab.play("c3")
    tab.open_file("twice.sgf", b"(;SZ[5];B[a1];W[a1])")
    tab.expect_text("message", "twice.sgf, game 1: move 2: a1 is already taken")
    tab.press("save")
    tab["[name=format][value=ccgc]"].check()
    tab.press("save-submit")
    tab.expect_text("save-dialog", "cannot hold this game: it has a 5x5 board")
    tab.expect_moves("c3")


def test_a_dropped_record_that_looks_upside_down_can_be_read_the_other_way(tab):
    black = [f"R({column},{row})" for row, column in enumerate("KJIHGFEDCBA", start=1)]
    white = [f"B(A,{row})" for row in range(1, 11)]
    moves = [move for pair in zip(black, [*white, ""], strict=True) for move in pair]
    tab.drop("team.txt", "{[HEX];" + ";".join(moves) + "}")
    tab.expect_text("message", "only if row 1 is at the top")
    tab.expect_text("status", "Blue to move")
    tab.press("message-action")
    tab.expect_text("status", "Red wins")


def test_a_file_from_the_command_line_with_set_up_stones_can_be_played_on(open_tab, serve):
    problem = b"(;SZ[4]AB[a1]AW[d4];W[b2];W[c2];B[d1])"
    tab = open_tab(serve(of_file("problem.sgf", problem, "problem.sgf")))
    tab.expect_stones(black="a1 d1", white="d4 b2 c2")
    tab.press("back", "back")
    tab.play("a4 b4 c4")
    tab.expect_stones(black="a1 b4", white="d4 b2 a4 c4")


def test_a_run_is_listed_filtered_and_replayed(open_tab, serve, run_folder):
    lines = (run_folder / "games.jsonl").read_text(encoding="utf-8").splitlines()
    games = [json.loads(line) for line in lines]
    early = "<b>early</b>"
    tab = open_tab(serve(of_run(run_folder)))
    expect(tab["#game-rows tr"]).to_have_count(6)
    for winner, wins in (
        ("Black", [game["winner"] == "black" for game in games]),
        (early, [game[game["winner"]] == early for game in games]),
    ):
        tab["#filter-winner"].select_option(label=winner)
        expect(tab["#game-rows tr"]).to_have_count(sum(wins))
    tab["#filter-winner"].select_option(label="Any")
    tab["#filter-pairing"].select_option(label=f"{early} vs random")
    expect(tab["#game-rows td:nth-child(2)"]).to_have_text([early, "random"])
    tab["#game-rows tr"].first.click()

    (game,) = (game for game in games if (game["black"], game["white"]) == (early, "random"))
    tab.expect_moves(" ".join(game["moves"]))
    tab.expect_text("status", f"{game['winner'].title()} wins")
    tab["#moves .played"].nth(2).click()
    notes = game["decisions"][2]
    phase = {"uct": "UCT", "alphabeta": "Alpha-beta"}[notes["phase"]]
    told = f"{phase} · {notes['candidates']} candidate"
    tab.expect_text("decision", f"{early} played {game['moves'][2]} here")
    tab.expect_text("decision", told)
    tab.expect_text("count", f"{notes['candidates']} candidate")
    tab.expect_text("count", f"threshold 9 ({early})")
    tab["#adviser"].select_option(early)
    with tab.page.expect_request("**/api/move") as asked:
        tab.press("ask")
    settings = {"playouts": 200, "depth": 1, "threshold": 9, "cutoff": 0.4}
    assert asked.value.post_data_json["seat"] == {"player": "phased", "settings": settings}
    tab.press("plate-black")
    tab.seat(black="rave")
    tab.expect_text("detail", f"{early} ")
    tab.page.reload()
    tab.expect_text("detail", told)


def test_answers_proofs_and_a_review_stand_beside_the_move_that_was_played(tab):
    tab.new_game(4)
    tab.type("a1 c2 b2 b3")  # only the short diagonal wins on 4x4
    tab.press("analyse")
    tab["#moves .played"].first.click()
    for player in "greedy", "zero":
        tab["#adviser"].select_option(player)
        tab.press("ask")
        tab.expect_text("decision", f"{player} would play")
    expect(tab["#decision button"]).to_contain_text(["Black played a1", "greedy", "zero"])
    tab["[name=marks][value=line]"].check()
    expect(tab[".expected"].first).to_be_visible()
    tab["[name=exact][value=cells]"].check()
    tab.expect_text("proof", re.compile("Proved: Black wins with (d1|c2|b3|a4)"))
    tab.press("review")
    expect(tab["#moves .played"].first).to_contain_text("a1??")
    tab.expect_text("detail", "Proved: this move loses")
    expect(tab["#chance-key"]).to_have_text("zero: Black's chance")
    tab.page.reload()
    expect(tab["#moves .played"].first).to_contain_text("a1??")
    tab.press("forward")
    tab["[name=exact][value=connections]"].check()
    expect(tab[".connection.white"].first).to_be_attached()


def test_lists_outlive_a_reload_and_each_other(open_tab, serve, run_folder):
    tab = open_tab(serve(of_run(run_folder)))
    tab["#game-rows tr"].first.click()
    tab.open_file("two.sgf", b"(;SZ[3];B[a1])(;SZ[3];B[b2])")
    expect(tab["#game-rows tr"]).to_have_count(2)
    tab.page.reload()
    with tab.page.expect_response("**/api/compile"):
        pass
    tab.press("games")
    expect(tab["#game-rows tr"]).to_have_count(2)
    tab["#games-source"].select_option("server")
    expect(tab["#game-rows tr"]).to_have_count(6)


def test_a_review_leaves_out_the_openings_stones(open_tab, serve, tmp_path):
    (tmp_path / "bad.txt").write_text("a1 d4")  # each of these loses a won game
    hexlab.match(
        "greedy",
        "greedy",
        size=4,
        games=2,
        openings=tmp_path / "bad.txt",
        jobs=1,
        out=tmp_path / "run",
    )
    tab = open_tab(serve(of_run(tmp_path / "run")))
    tab["#game-rows td"].first.click()
    with tab.page.expect_response("**/api/review") as answer:
        tab.press("review")
    assert answer.value.json()["moves"][0]["number"] == 3


def test_the_solver_says_when_its_time_ran_out_and_can_go_on(tab):
    unsolved = {"winner": None, "move": None, "must_play": ["a1"], "connections": [], "seconds": 5}
    tab.page.route("**/api/exact", lambda route: route.fulfill(json=unsolved), times=2)
    tab.new_game(4)
    tab.press("analyse")
    tab["[name=exact][value=cells]"].check()
    tab.expect_text("proof", "the time ran out after 10 s")
    tab.press("solve-on")
    tab.expect_text("proof", "Proved: Black wins")


def test_after_a_failed_request_nothing_stale_is_shown_and_the_page_asks_again(tab):
    tab.new_game(5)
    tab.press("analyse")
    tab.play("c3 a1")
    expect(tab["#graph .ply"]).to_have_count(3)
    for route in "analysis", "evaluations":
        tab.page.route(f"**/api/{route}", lambda route: route.abort())
    tab.new_game(5)
    tab.expect_text("message", "No analysis")
    expect(tab["#e"]).to_have_text("–")
    expect(tab[".current, #graph .ply"]).to_have_count(0)
    tab.page.unroute_all()
    expect(tab["#e"]).to_have_text("1.000")
    expect(tab["#graph .ply"]).to_have_count(1)
    expect(tab["#message"]).to_be_hidden()


class FirstCell:
    def choose(self, board, rng):
        return board.legal_moves[0]


def test_ask_offers_a_runs_player_with_parts_and_drops_no_question(open_tab, serve, tmp_path):
    bridges = {"player": "uct", "reply": "bridges", "playouts": 50, "label": "bridges"}
    mine = {"_target_": f"{__name__}.FirstCell", "label": "mine"}
    hexlab.match(bridges, mine, games=2, size=5, jobs=1, out=tmp_path / "run")
    tab = open_tab(serve(of_run(tmp_path / "run")))
    tab["#game-rows td"].first.click()
    expect(tab["#analyse"]).to_be_checked()  # A run's game opens with the analysis on.
    tab.press("back")
    expect(tab["#adviser option:disabled"]).to_contain_text("mine")
    held = []
    tab.page.route("**/api/move", lambda route: held.append(route))
    tab["#adviser"].select_option("bridges")
    for _ in range(2):
        with tab.page.expect_request("**/api/move"):
            tab.press("ask")
        tab.press("back")
    for route in held:
        route.continue_()
    for _ in range(2):
        tab.press("forward")
        tab.expect_text("decision", "bridges would play")
