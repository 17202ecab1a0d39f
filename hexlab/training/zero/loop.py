"""The loop of a training: play, learn, rate, save."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from math import ceil
from pathlib import Path
from time import monotonic, process_time
from typing import Any

import numpy as np
import torch
from joblib import cpu_count, delayed

from hexlab.api import play_in_memory
from hexlab.arena.runner import open_pool
from hexlab.arena.schedule import Schedule
from hexlab.arena.storage import claimed, replace_file, writing
from hexlab.arena.workers import Pool
from hexlab.config.studies import plan_study
from hexlab.errors import HexlabError
from hexlab.files import LoadedFile
from hexlab.kernels.circuit.candidates import Circuits
from hexlab.kernels.compilation import compile_kernels
from hexlab.kernels.planes import planes_of
from hexlab.kernels.trees.descents import descend
from hexlab.kernels.trees.gumbel import GumbelGames
from hexlab.kernels.trees.rave import RaveTree
from hexlab.training.zero.folder import TrainingFolder
from hexlab.training.zero.gpu import GpuPlayers
from hexlab.training.zero.history import (
    ANCHOR,
    ANCHOR_PLAYOUTS,
    Generation,
    opponents,
    seconds_to_next_rating,
)
from hexlab.training.zero.learner import Learner
from hexlab.training.zero.model import Model
from hexlab.training.zero.onnx_files import from_onnx, to_onnx
from hexlab.training.zero.replay import Replay
from hexlab.training.zero.selfplay import Examples, Played, Task, play_games
from hexlab.training.zero.settings import RAVE, TrainingSettings, check_memory

_GAMES_A_TASK = 5
_TYPICAL_POSITIONS = 128  # of each size, which set the ranges for quantising
_LEARNERS_SHARE = 0.4  # of the cores: about its share of the work
_BATCH_MAKERS_SHARE = 0.25  # of the cores: enough to keep a GPU learning
_LEAST_RATE = 0.03  # of learning_rate, at the end of the cooldown
_FIRST_RATING_SEED = 2**32  # above the seeds of any reported match

Row = dict[str, Any]


def train(settings: TrainingSettings, announce: Callable[[Row, float], None]) -> list[Row]:
    """Train until `minutes` are used. `announce` gets each new row and the minutes left."""
    is_file = settings.start_from not in (None, RAVE)
    start = LoadedFile.read(str(settings.start_from)) if is_file else None
    torch.manual_seed(settings.seed)
    if settings.play_on_gpu:
        _check_gpu()
    model, workers = _first_model(settings, start), settings.jobs or cpu_count()
    torch.set_num_threads(1 if settings.play_on_gpu else ceil(_LEARNERS_SHARE * workers))
    torch.backends.cudnn.benchmark = True
    folder = TrainingFolder(
        Path(settings.folder).expanduser(), settings, start.digest if start else None
    )
    with claimed(folder.path), writing(folder.path):
        learner = Learner(model, bfloat16=settings.bfloat16)
        training = _Training(settings, folder, learner, start)
        rows = folder.report(training.history)
        _prepare_players()
        with ExitStack() as stack:
            pool = stack.enter_context(open_pool(workers, settings.backend, settings.scheduler))
            gpu = None
            if settings.play_on_gpu:
                players = GpuPlayers(learner.average, settings, workers, len(training.history))
                gpu = stack.enter_context(players.playing())
            while not rows or training.has_time_for_another:
                if training.add_generation(pool, gpu).matches:
                    rows = folder.report(training.history)
                    announce(rows[-1], training.seconds_left / 60)
    return rows


def _check_gpu() -> None:
    if not torch.cuda.is_available():
        raise HexlabError("play_on_gpu needs a GPU, and PyTorch finds none")


def _first_model(settings: TrainingSettings, start: LoadedFile | None) -> Model:
    if not start:
        return Model(*settings.network_shape())
    given = from_onnx(start)
    model = Model(*settings.network_shape((given.channels, given.blocks, given.planes)))
    if model.channels < given.channels or model.blocks < given.blocks:
        raise HexlabError(
            f"start_from={start.path} has channels={given.channels} and blocks={given.blocks}. "
            "A network can grow, but not shrink."
        )
    check_memory(settings, model.channels, model.blocks)
    model.take_over(given)
    return model


def _prepare_players() -> None:
    """Compile here, once, and not in every worker or on the training's clock."""
    for kernels in descend, GumbelGames, RaveTree, Circuits, planes_of:
        compile_kernels(kernels.__module__)


class _Training:
    def __init__(
        self,
        settings: TrainingSettings,
        folder: TrainingFolder,
        learner: Learner,
        start: LoadedFile | None,
    ) -> None:
        self._settings, self._folder, self._learner = settings, folder, learner
        self.history, state = folder.open()
        if state:
            learner.restore(state)
        else:
            replace_file(
                folder.weights(0), start.content if start else to_onnx(learner.average, None)
            )
        counts = [each.examples for each in self.history]
        self._replay = Replay(
            folder.path / "examples", settings.replay, counts, learner.average.planes
        )

    @property
    def seconds_left(self) -> float:
        return 60 * self._settings.minutes - sum(each.wall_seconds for each in self.history)

    @property
    def has_time_for_another(self) -> bool:
        """A training ends with a rated generation."""
        needed = seconds_to_next_rating(self.history, self._settings.rate_every)
        return not self.history[-1].matches or self.seconds_left > needed

    @property
    def _rate_now(self) -> float:
        """During the cooldown, the learning rate falls in step with the time that is left."""
        cooldown = 60 * self._settings.minutes * self._settings.cooldown
        share = min(max(self.seconds_left / cooldown, _LEAST_RATE), 1) if cooldown else 1
        return share * self._settings.learning_rate

    def add_generation(self, pool: Pool, gpu: GpuPlayers | None) -> Generation:
        """This thread learns while the games are played with the last generation's weights."""
        wall, cpu = monotonic(), process_time()
        generation = Generation(len(self.history), self._settings.games, examples=0)
        if gpu:
            self._learn(generation)
            gpu.use(self._learner.average)
            games, elsewhere = gpu.take_games(), 0.0
        else:
            games, elsewhere = self._learn_beside_workers(generation, pool)
        self._replay.add(games)
        generation.examples = sum(map(len, games))
        if generation.number and generation.number % self._settings.rate_every == 0:
            elsewhere += self._rate(generation, pool)
        generation.cpu_seconds = process_time() - cpu + (0 if pool.is_this_process else elsewhere)
        generation.wall_seconds = monotonic() - wall
        self.history.append(generation)
        self._folder.save(self.history, self._learner.state())
        return generation

    def _learn_beside_workers(
        self, generation: Generation, pool: Pool
    ) -> tuple[list[Examples], float]:
        """Returns the workers' examples, and their CPU time."""
        tasks = (delayed(play_games)(task) for task in list(self._tasks(generation.number)))
        try:
            with pool.stream(tasks, ordered=True) as stream:
                self._learn(generation)
                played: list[Played] = list(stream)
        except pool.deaths as error:
            raise HexlabError("a worker died; the same command goes on from here") from error
        return [each.examples for each in played], sum(each.cpu_seconds for each in played)

    def _tasks(self, number: int) -> Iterator[Task]:
        settings = self._settings
        played = sum(each.games for each in self.history)
        by_rave = settings.start_from == RAVE and (played < settings.rave_games or number < 2)
        weights = None if by_rave else LoadedFile.read(self._folder.weights(max(number - 1, 0)))
        playouts = settings.rave_playouts if by_rave else settings.playouts
        rng = np.random.default_rng([settings.seed, number])
        starts = range(0, settings.games, _GAMES_A_TASK)
        # The large boards go first, so that the workers finish together.
        sizes = sorted(rng.choice(settings.size, len(starts)).tolist(), reverse=True)
        for first, size in zip(starts, sizes, strict=True):
            games = min(_GAMES_A_TASK, settings.games - first)
            seed = settings.seed, number, first, 1
            yield Task(weights, size, games, playouts, settings.lookahead, seed)

    def _learn(self, generation: Generation) -> None:
        if not generation.number:
            return
        settings, replay = self._settings, self._replay
        rng = np.random.default_rng([settings.seed, generation.number, 0, 2])
        replay.load_window()
        steps = ceil(settings.reuse * self.history[-1].examples / settings.batch)
        makers = ceil(_BATCH_MAKERS_SHARE * cpu_count())
        batches = replay.batches(steps, settings.batch, rng, makers)
        generation.policy_loss, generation.value_loss = self._learner.learn(batches, self._rate_now)
        typical = replay.planes_of_each_size(_TYPICAL_POSITIONS, rng)
        content = to_onnx(self._learner.average, typical if settings.quantise else None)
        replace_file(self._folder.weights(generation.number), content)

    def _rate(self, generation: Generation, pool: Pool) -> float:
        """Play the generation's matches. Returns their CPU time."""
        settings, number = self._settings, generation.number
        zero = {"player": "zero", "playouts": settings.rating_playouts, "must_play": False}
        players: list[Any] = [
            zero | {"weights": str(self._folder.weights(each)), "label": str(each)}
            for each in (number, *opponents(self.history))
        ]
        players.append({"player": ANCHOR, "playouts": ANCHOR_PLAYOUTS})
        terms = {"size": settings.main_size, "games": settings.rating_games}
        gauntlet = {
            "players": players,
            "gauntlet": str(number),
            "seed": _FIRST_RATING_SEED + number,
        }
        study = plan_study({"sweep": {}} | terms | gauntlet).study
        scores = play_in_memory(Schedule(study), pool, progress=False).scores
        generation.matches = {each.b.label: list(map(tuple, each.tallies)) for each in scores}
        return sum(sum(side.game_seconds) for each in scores for side in (each.a, each.b))
