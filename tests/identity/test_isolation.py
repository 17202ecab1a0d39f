"""A user's player shares no module and no global with another player, or with hexlab's process."""

import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import hexlab
from hexlab import HexlabError, PlayerError
from hexlab.cli.main import main
from hexlab.identity.modules import is_library_file
from tests.processes import eventually, is_alive

SMALL = {"size": 4, "games": 2, "openings": "none", "config_dir": "mine"}
#: Each player reports a number as its `depth`, by which the tests see whose code ran.
AGENT = """
import os, sys
sys.path.insert(0, os.path.dirname(__file__))
import brain
from hexlab import Decision

class Agent:
    def choose(self, board, rng):
        import late_brain
        return Decision(board.legal_moves[0], depth=brain.NUMBER + late_brain.NUMBER)
"""
TUNED = """
from hexlab import Decision

class Config:
    number = 0

class Tuned:
    def __init__(self, number=0):
        Config.number = number

    def choose(self, board, rng):
        return Decision(board.legal_moves[0], depth=Config.number)
"""
ENTRY = """
import os
import utils
from hexlab import Decision

class Agent:
    def choose(self, board, rng):
        with open("number.txt") as file:
            number = utils.NUMBER + int(file.read())
        return Decision(board.legal_moves[0], depth=number, playouts=os.getpid())
"""
JITTED = """
import numba, numpy as np
import utils

@numba.njit
def search(cells, mover, search):
    search.goes_on()
    return utils.NUMBER if cells[0, utils.NUMBER] == 0 else np.argmin(cells)

@numba.njit
def evaluation(cells, mover):
    return 1.0 * (cells[0, utils.NUMBER] == 1)
"""


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def reported(run, column="depth"):
    return {player: set(moves[column]) for player, moves in run.moves.groupby("player")}


def entries(count, solution=ENTRY):
    for n in range(count):
        files = {"solution.py": solution, "utils.py": f"NUMBER = {n}", "number.txt": f"{100 * n}"}
        write({f"entries/team{n}/{name}": text for name, text in files.items()})
    return [{"_target_": "solution.Agent", "_folder_": f"entries/team{n}"} for n in range(count)]


@pytest.fixture
def versions():
    write({"mine/brain.py": "NUMBER = 1000", "mine/late_brain.py": "NUMBER = 1000"})
    for n in 1, 2:
        files = {"agent": AGENT, "brain": f"NUMBER = {n}", "late_brain": f"NUMBER = {10 * n}"}
        write({f"mine/v{n}/{name}.py": text for name, text in files.items()})
        write({f"mine/player/v{n}.yaml": f"_target_: v{n}.agent.Agent"})


@pytest.mark.parametrize(
    "where",
    [
        {"jobs": 1},
        {"jobs": 2},
        pytest.param({"jobs": 1, "backend": "dask"}, marks=pytest.mark.slow),
    ],
)
def test_two_versions_each_run_their_own_files(versions, where):
    assert reported(hexlab.match("v1", "v2", **SMALL | where)) == {"v1": {11}, "v2": {22}}
    assert "brain" not in sys.modules


def test_a_version_that_the_script_has_imported_does_not_reach_the_other(versions):
    hexlab.load_player("v1", config_dir="mine")
    assert reported(hexlab.match("v1", "v2", jobs=1, **SMALL)) == {"v1": {11}, "v2": {22}}


def test_a_named_player_gets_what_the_script_has_set_until_its_file_is_edited(versions):
    hexlab.load_player("v1", config_dir="mine")
    sys.modules["brain"].NUMBER = 5
    assert reported(hexlab.match("v1", "v2", jobs=2, **SMALL))["v1"] == {15}
    write({"mine/v1/agent.py": AGENT.replace("brain.NUMBER +", "brain.NUMBER -")})
    assert reported(hexlab.match("v1", "v2", jobs=1, **SMALL))["v1"] == {-9}


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_setting_in_a_class_attribute_stays_with_its_player(jobs):
    write({"mine/tuned.py": TUNED})
    a, b = ({"_target_": "tuned.Tuned", "number": n, "label": str(n)} for n in (1, 2))
    assert reported(hexlab.match(a, b, jobs=jobs, **SMALL)) == {"1": {1}, "2": {2}}


def test_a_class_of_entries_plays_from_one_file_with_few_processes(monkeypatch):
    most_idle, count, most = 4, 5, []
    for module in "players.remote", "arena.schedule":
        monkeypatch.setattr(f"hexlab.{module}.MAX_IDLE_HOSTS", most_idle)
    monkeypatch.setattr("hexlab.loading.code_reader._MAX_PROCESSES", most_idle)
    entries(count)
    lines = (
        f"  - _target_: solution.Agent\n    _folder_: ../entries/team{n}\n" for n in range(count)
    )
    write({"course/class.yaml": "size: 4\ngames: 2\nplayers:\n" + "".join(lines)})
    start, from_other_tests = subprocess.Popen.__init__, set(psutil.Process().children())

    def counting(process, *arguments, **options):
        children = set(psutil.Process().children()) - from_other_tests
        most.append(sum(is_alive(each.pid) and "-u" in each.cmdline() for each in children))
        start(process, *arguments, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", counting)
    assert main(["run", "course/class.yaml", "jobs=1", "out=run"]) == 0
    run = hexlab.load_run("run")
    chosen = run.moves.dropna(subset="depth").groupby("player")
    assert {p: set(m.depth) for p, m in chosen} == {f"team{n}": {101 * n} for n in range(count)}
    processes = set(run.moves.playouts.dropna())
    assert count <= len(processes) <= 2 * count and max(most) <= most_idle + 1
    assert not any(is_alive(int(each)) for each in processes)
    assert (
        str(Path.cwd())
        not in Path("run/run.json").read_text() + Path("run/config.yaml").read_text()
    )
    monkeypatch.chdir("course")
    assert main(["run", "class.yaml", "out=../run", "--resume"]) == 0
    assert len(hexlab.load_run("../run").games) == len(run.games)


@pytest.mark.parametrize("as_part", [False, True])
def test_jitted_functions_from_two_folders_keep_their_own_modules(as_part):
    who = {"_target_": "solution.search"}
    if as_part:
        who = {"player": "greedy", "evaluation": "solution.evaluation"}
    a, b = (who | {"_folder_": each["_folder_"]} for each in entries(2, JITTED))
    games = hexlab.match(a, b, jobs=1, **SMALL).games
    assert [moves[0] for moves in games.moves] == ["a1", "b1"]


def test_an_entry_without_its_file_does_not_get_another():
    entry, _ = entries(2)
    Path("entries/team0/solution.py").rename("mine/solution.py")
    Path("entries/team0/utils.py").rename("mine/utils.py")
    with pytest.raises(HexlabError, match="none of the player's modules is in entries/team0"):
        hexlab.match(entry, "random", **SMALL)
    with pytest.raises(HexlabError, match="there is no folder entries/team7"):
        hexlab.match(entry | {"_folder_": "entries/team7"}, "random", **SMALL)
    with pytest.raises(HexlabError, match="only for a player with Python code"):
        hexlab.match({"player": "uct", "_folder_": "entries"}, "random", **SMALL)


def test_an_import_cannot_change_or_end_the_callers_process():
    write({"mine/tuned.py": "import os\nos.environ['SET_BY_A_PLAYER'] = '1'\n" + TUNED})
    hexlab.match("tuned.Tuned", "random", jobs=2, **SMALL)
    assert "SET_BY_A_PLAYER" not in os.environ
    write({"mine/tuned.py": "import os\nos._exit(1)\n" + TUNED})
    with pytest.raises(PlayerError, match=r"importing tuned\.Tuned failed: its process ended"):
        hexlab.match("tuned.Tuned", "random", **SMALL)


@pytest.mark.parametrize("jobs", [1, 2])
def test_what_a_player_prints_is_no_result(capfd, jobs):
    chatty = TUNED.replace(
        "        return", "        print('想一想', len(board.moves))\n        return"
    )
    Path("mine/tuned.py").write_text("print('loaded')\n" + chatty, encoding="utf-8")
    hexlab.match("tuned.Tuned", "random", jobs=jobs, **SMALL)
    out, err = capfd.readouterr()
    assert not out and "loaded" in err and "想一想 0" in err
    hexlab.match("tuned.Tuned", "random", jobs=jobs, log_engines=True, out="run", **SMALL)
    logs = "".join(each.read_text(encoding="utf-8") for each in Path("run").rglob("*.log"))
    assert "! 想一想 0\n" in logs and "< a1\n" in logs and "想一想" not in capfd.readouterr().err


def test_a_model_is_loaded_once_for_a_match():
    (entry,) = entries(1)
    run = hexlab.match(entry, "random", jobs=2, **SMALL | {"games": 40})
    processes = reported(run, "playouts")["team0"]
    assert len(processes) <= 2 and os.getpid() not in processes
    assert eventually(lambda: not any(is_alive(int(each)) for each in processes))


def test_a_file_of_studies_reads_its_code_once():
    editing = "        open('mine/tuned.py', 'w').write('broken (')\n        return"
    write({"mine/tuned.py": TUNED.replace("        return", editing)})
    for name in "first", "second":
        write({f"{name}.yaml": "a: {_target_: tuned.Tuned, number: 7}\nb: random"})
    write({"all.yaml": "studies: [first, second]\nsize: 3\ngames: 2\nconfig_dir: mine"})
    assert main(["run", "all.yaml", "out=run", "jobs=1"]) == 0
    assert set(hexlab.load_run("run/second").moves.depth.dropna()) == {7}


def test_a_library_is_what_pip_has_installed_wherever_that_is():
    record = "big/__init__.py,sha256=x,1\nbig-1.0.dist-info/RECORD,,\n"
    write({"libs/big-1.0.dist-info/RECORD": record, "libs/big/__init__.py": "", "libs/own.py": ""})
    write({"site-packages-test/bot.py": ""})
    paths = "libs/big/__init__.py", "libs/big", "libs/own.py", "site-packages-test/bot.py"
    assert [is_library_file(str(Path(each).absolute())) for each in paths] == [True] * 2 + [
        False
    ] * 2


def test_the_processes_of_a_python_player_start_without_heavy_libraries():
    modules = "hexlab.loading.code_reader, hexlab.loading.classes, hexlab.players.remote"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "hydra", "scipy", "pandas", "joblib"} & set(loaded)


UNRULY = """
import os
from hexlab.support.uncharged import uncharged

class CompilesInAThread:
    def choose(self, board, rng):
        (uncharged.end if len(board.moves) // 2 % 2 else uncharged.start)()
        return board.legal_moves[0]

    def close(self):
        uncharged._depth = 0

class DiesWhileItWaits:
    def choose(self, board, rng):
        return board.legal_moves[0]

    def prepare(self):
        if globals().get("has_played"):
            os._exit(3)
        globals()["has_played"] = True
"""


@pytest.mark.parametrize("name", ["CompilesInAThread", "DiesWhileItWaits"])
def test_what_a_host_does_between_moves_costs_no_game(name):
    write({"mine/unruly.py": UNRULY})
    words = [f"a=unruly.{name}", "b=random", "size=4", "games=4", "jobs=1", "out=run"]
    assert main(["match", *words, "--config-dir", "mine"]) == 0
    assert list(hexlab.load_run("run").games.reason) == ["connected"] * 4
