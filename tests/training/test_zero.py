import shutil
import signal
import subprocess
import sys
import warnings
from contextlib import chdir
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import hexlab
from hexlab import HexlabError
from hexlab.cli.main import main
from hexlab.evaluation.network import Network, load_network, shipped_file
from hexlab.game.cells import STONE
from hexlab.kernels.planes import new_planes, planes_of, seen_by
from hexlab.stats.sample import Tally
from hexlab.support.files import LoadedFile
from hexlab.training.zero.history import Generation, best_generation
from hexlab.training.zero.replay import Replay
from hexlab.training.zero.selfplay import Task, blend_with_later, example_layout, play_games
from tests.positions import random_game, random_position
from tests.processes import eventually

TINY = ["size=4", "channels=16", "blocks=1", "games=10", "playouts=8", "batch=32"]
TINY += ["rating_games=2", "rating_playouts=0", "jobs=1"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def some_planes(size, count=40):
    boards = [random_position(size, seed) for seed in range(count)]
    return planes_of(np.array([seen_by(STONE[each.to_move], each.cells) for each in boards]))


@pytest.mark.parametrize("size", [2, 11, 19])
def test_onnx_runtime_gives_pytorchs_outputs(torch, size):
    from hexlab.training.zero.onnx_files import from_onnx, to_onnx

    model = from_onnx(shipped_file())
    planes = some_planes(size)[:, : model.planes]
    with torch.no_grad():
        logits, values = model(torch.from_numpy(planes))
    policy, value = Network(LoadedFile("exact", to_onnx(model, None)))(planes)
    np.testing.assert_allclose(policy, logits.ravel(), atol=1e-3)
    np.testing.assert_allclose(value, values.sigmoid(), atol=1e-4)
    policy, value = Network(shipped_file())(planes)  # with 8-bit numbers
    assert np.corrcoef(policy, logits.ravel())[0, 1] > 0.99
    assert np.abs(value - values.sigmoid().numpy()).mean() < 0.02


def test_quantising_favours_neither_player(torch):
    from hexlab.training.zero.onnx_files import from_onnx, to_onnx

    model = from_onnx(shipped_file())
    boards = [each for seed in range(10) for each in random_game(11, seed)[:20]]
    stones = np.array([seen_by(STONE[each.to_move], each.cells) for each in boards])
    planes = planes_of(stones, model.planes)
    exact, rounded = (
        Network(LoadedFile(name, to_onnx(model, typical)))(planes)[1]
        for name, typical in [("exact", None), ("rounded", [planes])]
    )
    assert abs((rounded - exact).mean()) < 0.01


def test_a_grown_network_computes_what_the_smaller_one_did(torch):
    from hexlab.training.zero.model import Model

    planes, small, grown = torch.from_numpy(some_planes(5)), Model(8, 1, 9), Model(12, 3, 16)
    torch.nn.init.normal_(small.convolutions[2].weight, std=0.1)
    grown.take_over(small)
    for own, theirs in zip(grown(planes), small(planes[:, :9]), strict=True):
        torch.testing.assert_close(own, theirs)


def test_a_gpu_gives_pytorchs_outputs(torch):
    if not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    from hexlab.training.zero.gpu import Evaluator
    from hexlab.training.zero.learner import Learner
    from hexlab.training.zero.onnx_files import from_onnx

    model = Learner(from_onnx(shipped_file())).average
    evaluator = Evaluator(copy := Evaluator.copy_of(model), 11)
    evaluator.planes[:] = some_planes(11, len(evaluator.planes))[:, : copy.planes]
    evaluator.begin()
    evaluator.wait()
    logits, values = (each.cpu() for each in model(torch.from_numpy(evaluator.planes).cuda()))
    np.testing.assert_allclose(evaluator.logits, logits, atol=0.1)
    np.testing.assert_allclose(evaluator.values, values.sigmoid(), atol=0.01)


def own_network(policy="Identity", value="Sigmoid", planes=1, size="size", name="planes"):
    """Its logits are the mover's stones, so all empty cells are equally likely."""
    from onnx import TensorProto, helper

    nodes = [
        helper.make_node(policy, [name], ["policy"]),
        helper.make_node("ReduceMean", [name], ["mean"], axes=[1, 2, 3]),
        helper.make_node(value, ["mean"], ["value"]),
    ]
    shapes = {name: ["n", planes, size, size], "policy": None, "value": None}
    ends = [helper.make_tensor_value_info(n, TensorProto.FLOAT, s) for n, s in shapes.items()]
    graph, opsets = (
        helper.make_graph(nodes, "mine", ends[:1], ends[1:]),
        [helper.make_opsetid("", 17)],
    )
    Path("mine.onnx").write_bytes(
        helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
    )
    player = {"player": "zero", "weights": "mine.onnx", "playouts": 300}
    return hexlab.match(player, "random", size=3, games=10, jobs=1, openings="none")


def test_a_users_own_network_runs_in_the_search(torch):
    games = own_network().games
    assert games.query("a_colour == 'black'").a_won.all()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"name": "board"}, "must have the float input 'planes'"),
        ({"planes": 17}, "up to 16"),
        ({"planes": 2}, r"policy of shape \(1, 2, 3, 3\)"),
        ({"size": 11}, r"cannot play on 3x3 \(its input is fixed to size 11\)"),
        ({"policy": "Log"}, "must give finite logits"),
        ({"value": "Log"}, "a value from 0 to 1"),
    ],
)
def test_a_network_of_the_wrong_shape_is_named(torch, fault, cause):
    with pytest.raises(HexlabError, match=f"mine.onnx .*{cause}"):
        own_network(**fault)


def exported(torch, name, seed=0, ending=None, kind="float32", planes_last=False):
    """A small network in two files, as PyTorch writes it by default."""
    import onnx

    class Net(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.layer = torch.nn.Conv2d(3, 1, 3, padding=1)

        def forward(self, planes):
            planes = planes.permute(0, 3, 1, 2) if planes_last else planes
            logits = 4 * self.layer(planes.float()).flatten(1)
            policy = getattr(logits, ending)(1) if ending else logits
            return policy.to(planes.dtype), logits.mean(1).sigmoid().to(planes.dtype)

    torch.manual_seed(seed)
    example = torch.zeros((1, 5, 5, 3) if planes_last else (1, 3, 5, 5), dtype=getattr(torch, kind))
    names = {"input_names": ["planes"], "output_names": ["policy", "value"]}
    Path(name).parent.mkdir(exist_ok=True)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(Net(), (example,), name, dynamo=False, **names)
    options = {"save_as_external_data": True, "location": "net.onnx.data", "size_threshold": 0}
    with chdir(Path(name).parent):
        onnx.save(onnx.load(Path(name).name), Path(name).name, **options)
    return name


def priors(weights):
    player = hexlab.load_player("zero", weights=weights, playouts=0, must_play=False)
    decision = player.choose(hexlab.Board(5).play("b2"), np.random.default_rng(0))
    return [each.prior for each in sorted(decision.candidates)]


def test_external_data_is_read_beside_its_model_and_counts(torch):
    first, second = exported(torch, "one/net.onnx"), exported(torch, "two/net.onnx", seed=1)
    expected = priors(first)
    assert Path(first).read_bytes() == Path(second).read_bytes() and priors(second) != expected
    shutil.copy("two/net.onnx.data", ".")
    load_network.cache_clear()
    assert priors(first) == expected
    players = [{"player": "zero", "playouts": 0, "weights": each} for each in (first, second)]
    (pairing,) = hexlab.match(*players, size=5, games=2, jobs=2).study.pairings
    assert pairing.a.shared_id != pairing.b.shared_id
    Path("one/net.onnx.data").unlink()
    with pytest.raises(HexlabError, match="needs its weights beside it"):
        priors(first)


@pytest.mark.parametrize(
    "habit",
    [{"ending": "softmax"}, {"ending": "log_softmax"}, {"kind": "float16"}, {"planes_last": True}],
    ids=str,
)
def test_a_network_plays_the_same_however_it_was_written(torch, habit):
    plain = priors(exported(torch, "plain/net.onnx"))
    assert priors(exported(torch, "other/net.onnx", **habit)) == pytest.approx(plain, rel=0.02)


def test_network_examples_are_seen_from_the_movers_side():
    run = hexlab.match(
        "uct", "random", size=4, games=6, jobs=1, keep="search", **{"a.playouts": 99}
    )
    examples, moves = hexlab.network_examples(run), run.moves.dropna(subset="seconds")
    planes, policy, value = (examples[name] for name in ("planes", "policy", "value"))
    assert policy.sum(axis=(1, 2)) == pytest.approx(1) and not (policy * (1 - planes[:, 2])).any()
    winners = run.games.set_index("id").winner
    assert list(value) == [float(winners[move.id] == move.colour) for move in moves.itertuples()]


@pytest.mark.slow
@pytest.mark.parametrize("weights", [None, shipped_file()], ids=["rave", "zero"])
def test_examples_are_seen_from_the_movers_side(weights):
    examples = play_games(Task(weights, 5, games=8, playouts=16, lookahead=0.9, seed=(0,))).examples
    assert examples["policy"].sum(axis=(1, 2)) == pytest.approx(1, abs=0.01)
    assert not examples["policy"][examples["stones"] != 0].any()
    behind = (examples["stones"] == 2).sum(axis=(1, 2)) - (examples["stones"] == 1).sum(axis=(1, 2))
    assert (
        set(behind) == {0, 1}
        and 0 <= examples["value"].min() < 0.1 < 0.9 < examples["value"].max() <= 1
    )


def test_a_value_is_blended_with_what_came_later():
    values = np.array([0.6, np.nan, 0.8])
    blend_with_later(values, 0.5)
    assert values == pytest.approx([0.75, 0.1, 0.9])


def test_the_replay_keeps_the_newest_examples_within_its_bound(tmp_path):
    replay = Replay(tmp_path / "examples", 150, [], planes=16)
    for generation in range(6):
        examples = np.zeros(100, example_layout(3))
        examples["value"], examples["stones"][:, 0, 0], examples["policy"][:, 0, 1] = (
            generation,
            1,
            1,
        )
        replay.add([examples])
        replay.load_window()
    planes, policies, values = replay.batch(200, np.random.default_rng(0))
    assert len(replay) == 150 and set(values) == {4, 5}
    assert len(list((tmp_path / "examples").iterdir())) == 2
    assert (planes[:, 0, 0, 0] == policies[:, 0, 1]).all() and policies[:, 2, 1].mean() == 0.5


def test_a_rare_size_counts_in_the_ranges_for_quantising(tmp_path):
    replay = Replay(tmp_path / "examples", 2000, [], planes=9)
    replay.add([np.zeros(1000, example_layout(3)), np.zeros(1, example_layout(19))])
    replay.load_window()
    typical = replay.planes_of_each_size(4, np.random.default_rng(0))
    assert [each.shape for each in typical] == [(4, 9, 3, 3), (4, 9, 19, 19)]


def test_a_size_whose_examples_are_all_too_old_is_left_out(tmp_path):
    replay = Replay(tmp_path / "examples", 150, [], planes=9)
    replay.add([np.zeros(99, example_layout(3)), np.zeros(1, example_layout(4))])
    replay.add([np.zeros(100, example_layout(3))])
    replay.load_window()
    assert len(replay.planes_of_each_size(4, np.random.default_rng(0))) == 1


def rated(number, wins):
    """`wins` has, for each opponent, the wins in 20 games."""
    matches = {
        opponent: [Tally(n, n % 2 == 0, int(n < count), 1, False) for n in range(20)]
        for opponent, count in wins.items()
    }
    return Generation(number, 1, 1, matches=matches)


@pytest.mark.parametrize(("wins", "best"), [(3, 2), (9, 3)])
def test_the_best_generation_is_the_newest_unless_that_lost_clearly(wins, best):
    history = [rated(1, {"rave": 20}), rated(2, {"rave": 20, "1": 11})]
    assert best_generation([*history, rated(3, {"rave": 20, "1": wins, "2": wins})]) == best


def test_a_training_that_only_harms_its_first_network_keeps_that():
    assert best_generation([rated(1, {"rave": 10, "0": 2})]) == 0


def generations(out):
    history = Path(out, "history.csv")
    return pd.read_csv(history).generation.max() if history.exists() else 0


def train_to(count, monkeypatch, *words):
    monkeypatch.setattr("hexlab.training.zero.folder.curves_png", lambda *_: b"")
    changed = {word.partition("=")[0] for word in words}
    unchanged = (word for word in TINY if word.partition("=")[0] not in changed)
    return main(["train", *unchanged, *words, f"generations={count}"])


def test_a_table_that_is_open_and_a_note_in_the_settings_stop_nothing(torch, monkeypatch, caplog):
    assert train_to(1, monkeypatch, "out=run") == 0
    settings, replace = Path("run/train.yaml"), Path.replace
    settings.write_text(f"# my note\n{settings.read_text()}")

    def locked(draft, path):
        if path.name == "history.csv":
            raise PermissionError(13, "Access is denied")
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", locked)
    monkeypatch.setattr("hexlab.support.files._PAUSES", ())
    assert train_to(2, monkeypatch, "out=run") == 0 and Path("run/weights/0002.onnx").exists()
    assert "history.csv, which may be open" in caplog.text and "my note" in settings.read_text()


def test_a_killed_training_goes_on_as_if_nothing_had_happened(torch, monkeypatch, capsys):
    command = [sys.executable, "-m", "hexlab", "train", *TINY, "out=killed"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as training:
        started = any(eventually(lambda: generations("killed") >= 2) for _ in range(10))
        training.send_signal(getattr(signal, "SIGKILL", signal.SIGTERM))
    assert started and Path("killed/curves.png").exists()
    count, first = generations("killed") + 12, Path("killed/weights/0001.onnx").stat().st_mtime_ns
    assert (
        train_to(count, monkeypatch, "out=killed") == train_to(count, monkeypatch, "out=whole") == 0
    )
    assert Path("killed/weights/0001.onnx").stat().st_mtime_ns == first
    assert Path("killed/best.onnx").read_bytes() == Path("whole/best.onnx").read_bytes()
    printed = capsys.readouterr()
    assert printed.out.splitlines()[-1] == str(Path("whole/best.onnx"))
    assert printed.err.count("resuming after generation") == 1
    losses = pd.read_csv("whole/history.csv").value_loss.dropna()
    assert losses.iloc[-1] < losses.iloc[0]
    assert train_to(count, monkeypatch, "out=whole", "seed=1") == 2
    refusal = capsys.readouterr().err
    assert "seed was 0 and is now 1" in refusal and "training into" not in refusal


def test_it_starts_from_raves_games_or_from_weights_and_on_any_workers(torch, monkeypatch):
    assert train_to(1, monkeypatch, "start_from=rave", "rave_playouts=50", "out=first") == 0
    for out, more in ("one", []), ("two", ["jobs=2"]), ("dask", ["backend=dask"]):
        assert train_to(1, monkeypatch, "start_from=first/best.onnx", f"out={out}", *more) == 0
    assert Path("one/weights/0000.onnx").read_bytes() == Path("first/best.onnx").read_bytes()
    assert len({Path(out, "best.onnx").read_bytes() for out in ("one", "two", "dask")}) == 1


class EvaluatorWithoutGpu:
    copy_of = deepcopy

    def __init__(self, model, size):
        self.model, self.planes = model, new_planes(4, model.planes, size)
        self.begin()

    def begin(self):
        logits, values = self.model(self.model.value.weight.new_tensor(self.planes))
        self.logits, self.values = logits.contiguous().numpy(), values.sigmoid().numpy()

    def wait(self):
        pass


def test_games_in_batches_feed_a_grown_network(torch, monkeypatch, capsys):
    from hexlab.training.zero.onnx_files import from_onnx

    train_to(1, monkeypatch, "out=small")
    words = ["start_from=small/best.onnx", "play_on_gpu=true", "circuit=false", "out=grown"]
    if not torch.cuda.is_available():
        assert train_to(1, monkeypatch, *words) == 2 and "needs a GPU" in capsys.readouterr().err
        monkeypatch.setattr("hexlab.training.zero.loop._check_gpu", lambda: None)
        monkeypatch.setattr("hexlab.training.zero.gpu.Evaluator", EvaluatorWithoutGpu)
    assert train_to(1, monkeypatch, *words, "channels=8") == 2
    assert "can grow, but not shrink" in capsys.readouterr().err
    assert train_to(9, monkeypatch, *words, "blocks=2", "rate_every=4", "cooldown=0.5") == 0
    history, model = pd.read_csv("grown/history.csv"), from_onnx(LoadedFile.read("grown/best.onnx"))
    assert history.games.tolist() == list(range(10, 101, 10))
    assert history.dropna(subset="elo").generation.tolist() == [0, 4, 8, 9]
    assert (model.channels, model.blocks, model.planes) == (16, 2, 9)


def test_a_diverging_loss_stops_and_keeps_the_last_good_weights(torch, monkeypatch, capsys):
    train_to(1, monkeypatch, "out=run")
    good = Path("run/best.onnx").read_bytes()
    assert train_to(9, monkeypatch, "out=run", "learning_rate=10000") == 2
    message = capsys.readouterr().err
    assert "the loss diverged" in message and "out=run and a learning_rate below 10000" in message
    assert Path("run/best.onnx").read_bytes() == good
    assert train_to(2, monkeypatch, "out=run") == 0


def test_a_cooldown_by_generations_repeats_exactly(torch, monkeypatch):
    for out, cooldown in ("one", 1), ("two", 1), ("without", 0):
        assert train_to(2, monkeypatch, f"out={out}", f"cooldown={cooldown}") == 0
    one, two, without = (
        [Path(out, f"weights/000{number}.onnx").read_bytes() for number in (1, 2)]
        for out in ("one", "two", "without")
    )
    assert one == two and one[0] == without[0] and one[1] != without[1]


def test_when_the_minutes_are_used_the_last_generation_is_rated(torch):
    assert main(["train", *TINY, "minutes=0.0001", "rate_every=5", "out=run"]) == 0
    assert pd.read_csv("run/history.csv").dropna(subset="elo").generation.tolist() == [0, 1]
    assert Path("run/best.onnx").exists() and Path("run/curves.png").exists()


def test_it_goes_on_after_its_examples_were_deleted(torch, monkeypatch):
    train_to(1, monkeypatch, "out=run")
    shutil.rmtree("run/examples")
    assert train_to(3, monkeypatch, "out=run") == 0
    assert pd.read_csv("run/history.csv").dropna().generation.tolist() == [1, 3]


def test_a_file_may_build_on_another_and_refer_to_settings(capsys):
    Path("first.yaml").write_text("games: 7\nplayouts: 5\nout: run-${seed}")
    Path("second.yaml").write_text("defaults: [first, _self_]\nplayouts: 6")
    assert main(["train", "second.yaml", "seed=3", "--cfg"]) == 0
    assert {"games: 7", "playouts: 6", "out: run-3"} < set(capsys.readouterr().out.splitlines())


def test_the_memory_check_counts_the_width_of_the_first_network(torch, monkeypatch, capsys):
    from hexlab.training.zero.model import Model
    from hexlab.training.zero.onnx_files import to_onnx

    Path("wide.onnx").write_bytes(to_onnx(Model(256, 6), None))
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=2e9))
    assert main(["train", "start_from=wide.onnx", "batch=500", "out=run"]) == 2
    assert "Most of it is for batch=500" in capsys.readouterr().err and not Path("run").exists()


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("minuts=5", "did you mean 'minutes'"),
        ("size=20", "size.0=20"),
        ("size=5,7", "a list of sizes"),
        ("replay=100000000000", "Most of it is for replay="),
        ("batch=10000000", "Most of it is for batch="),
        ("size=5", "needs the extra `train`"),
    ],
)
def test_a_mistake_gets_its_cause(word, cause, capsys, monkeypatch):
    monkeypatch.setattr("hexlab.cli.train.find_spec", lambda name: None)
    assert main(["train", word]) == 2
    message = capsys.readouterr().err
    assert cause in message and message.count("\n") == 1 and not list(Path().iterdir())


def test_the_command_says_when_the_best_network_has_learned_nothing(torch, monkeypatch, capsys):
    for module in "loop", "folder":
        monkeypatch.setattr(f"hexlab.training.zero.{module}.best_generation", lambda history: 0)
    assert train_to(1, monkeypatch, "out=run") == 0
    assert (
        "best.onnx is generation 0, the untrained network: nothing was" in capsys.readouterr().out
    )
    assert Path("run/best.onnx").read_bytes() == Path("run/weights/0000.onnx").read_bytes()
    assert len(hexlab.load_run("run/ratings/0001").summary) == 2
