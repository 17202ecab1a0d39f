"""The loop of a training: play, learn, rate, save."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from math import ceil, inf
from pathlib import Path
from time import monotonic, process_time
from typing import Any

import numpy as np
import torch
from joblib import cpu_count, delayed

from hexlab.analysis.results import Results
from hexlab.arena.backends import open_pool
from hexlab.arena.runner import play_missing
from hexlab.arena.workers import Pool
from hexlab.config.studies import plan_study
from hexlab.errors import HexlabError
from hexlab.kernels.circuit.candidates import Circuits
from hexlab.kernels.compilation import compile_kernels
from hexlab.kernels.planes import planes_of
from hexlab.kernels.trees.descents import descend
from hexlab.kernels.trees.gumbel import GumbelGames
from hexlab.kernels.trees.rave import RaveTree
from hexlab.runs.resuming import check_resumable, chosen_folder, open_store
from hexlab.store.places import claimed
from hexlab.support.files import LoadedFile, replace_file, writing
from hexlab.training.zero.folder import TrainingFolder
from hexlab.training.zero.gpu import GpuPlayers
from hexlab.training.zero.history import (
    ANCHOR,
    ANCHOR_PLAYOUTS,
    Generation,
    best_generation,
    opponents,
)
from hexlab.training.zero.learner import Learner
from hexlab.training.zero.model import Model
from hexlab.training.zero.onnx_files import from_onnx, to_onnx
from hexlab.training.zero.replay import Replay
from hexlab.training.zero.selfplay import Examples, PlayedGames, Task, play_games
from hexlab.training.zero.settings import RAVE, TrainingSettings, check_memory

_GAMES_A_TASK = 5
_TYPICAL_POSITIONS = 128  # of each size, to which the 8-bit numbers are fitted
_LEARNERS_SHARE = 0.4  # of the cores: about its share of the work
_BATCH_MAKERS_SHARE = 0.25  # of the cores: enough to keep a GPU learning
_LEAST_RATE = 0.03  # of learning_rate, at the end of the cooldown
_FIRST_RATING_SEED = 2**32  # above the seeds of any reported match

Row = dict[str, Any]


def train(
    settings: TrainingSettings,
    on_start: Callable[[int], None],
    on_generation: Callable[[Row, float], None],
) -> tuple[list[Row], int]:
    """Returns the history's rows, and the number of the generation that is in `best.onnx`.

    `on_start` gets the number of stored generations; `on_generation` each new row, and the
    minutes left.
    """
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
    with claimed(folder.path), writing(folder.path), _with_advice(settings):
        learner = Learner(model, bfloat16=settings.bfloat16)
        training = _Training(settings, folder, learner, start)
        on_start(len(training.history))
        _prepare_players()
        with ExitStack() as stack:
            pool = stack.enter_context(open_pool(workers, settings.backend, settings.scheduler))
            gpu = None
            if settings.play_on_gpu:
                players = GpuPlayers(learner.average, settings, workers, len(training.history))
                gpu = stack.enter_context(players.playing())
            while training.goes_on:
                training.add_generation(pool, gpu)
                on_generation(folder.report(training.history)[-1], training.seconds_left / 60)
            training.finish(pool)
        return folder.report(training.history), best_generation(training.history)


@contextmanager
def _with_advice(settings: TrainingSettings) -> Iterator[None]:
    """The advice names `out`, since other settings would have another folder by default."""
    go_on = f"The last good weights are kept; resume with out={settings.folder} and"
    try:
        yield
    except FloatingPointError as error:
        advice = f"a learning_rate below {settings.learning_rate:g}"
        raise HexlabError(f"{error}. {go_on} {advice}.") from error
    except torch.cuda.OutOfMemoryError as error:
        advice = f"a batch below {settings.batch}"
        raise HexlabError(f"the GPU's memory is full. {go_on} {advice}.") from error


@contextmanager
def _timing(generation: Generation) -> Iterator[None]:
    """Add this process's time to the generation's."""
    wall, cpu = monotonic(), process_time()
    yield
    generation.cpu_seconds += process_time() - cpu
    generation.wall_seconds += monotonic() - wall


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
    def goes_on(self) -> bool:
        """Generation 0 only plays, so there is always one more."""
        if len(self.history) < 2:
            return True
        last = self.history[-1]
        has_time = self.seconds_left > last.wall_seconds
        return has_time and last.number < (self._settings.generations or inf)

    def add_generation(self, pool: Pool, gpu: GpuPlayers | None) -> None:
        """This thread learns while the games are played with the last generation's weights."""
        generation = Generation(len(self.history), self._settings.games, examples=0)
        with _timing(generation):
            if gpu:
                self._learn(generation)
                gpu.use(self._learner.average)
                games = gpu.take_games()
            else:
                games = self._learn_beside_workers(generation, pool)
            self._replay.add(games)
            generation.examples = sum(map(len, games))
        self.history.append(generation)
        if generation.number and generation.number % self._settings.rate_every == 0:
            self._rate_last(pool)
        self._folder.save(self.history, self._learner.state())

    def finish(self, pool: Pool) -> None:
        if not self.history[-1].matches:
            self._rate_last(pool)
            self._folder.save(self.history, self._learner.state())

    def _learning_rate(self, number: int) -> float:
        """During the cooldown, it falls in step with the share of the training that is left."""
        settings = self._settings
        if settings.generations:
            left = 1 - (number - 1) / settings.generations
        else:
            left = self.seconds_left / (60 * settings.minutes)
        share = min(max(left / settings.cooldown, _LEAST_RATE), 1) if settings.cooldown else 1
        return share * settings.learning_rate

    def _learn_beside_workers(self, generation: Generation, pool: Pool) -> list[Examples]:
        tasks = (delayed(play_games)(task) for task in list(self._tasks(generation.number)))
        try:
            with pool.stream(tasks, ordered=True) as stream:
                self._learn(generation)
                played: list[PlayedGames] = list(stream)
        except pool.deaths as error:
            raise HexlabError("a worker died; the same command resumes the training") from error
        if not pool.is_this_process:
            generation.cpu_seconds += sum(each.cpu_seconds for each in played)
        return [each.examples for each in played]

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
        if not replay:  # the user has deleted the examples, so this generation only plays
            previous = LoadedFile.read(self._folder.weights(generation.number - 1))
            replace_file(self._folder.weights(generation.number), previous.content)
            return
        steps = ceil(settings.reuse * self.history[-1].examples / settings.batch)
        makers = ceil(_BATCH_MAKERS_SHARE * cpu_count())
        batches = replay.batches(steps, settings.batch, rng, makers)
        losses = self._learner.learn(batches, self._learning_rate(generation.number))
        generation.policy_loss, generation.value_loss = losses
        typical = replay.planes_of_each_size(_TYPICAL_POSITIONS, rng)
        content = to_onnx(self._learner.average, typical if settings.quantise else None)
        replace_file(self._folder.weights(generation.number), content)

    def _rate_last(self, pool: Pool) -> None:
        settings, generation = self._settings, self.history[-1]
        number = generation.number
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
        with _timing(generation):
            plan = plan_study(terms | gauntlet)
            check = partial(check_resumable, study=plan.study, machine=None, resume=False)
            path = chosen_folder(self._folder.ratings(number), check, resume=False)
            with open_store(plan.study, plan.config, path, pool) as store:
                play_missing(store, pool, progress=False)
            scores = Results(store).scores
        generation.matches = {each.b.label: list(map(tuple, each.tallies)) for each in scores}
        if not pool.is_this_process:
            sides = (side for each in scores for side in (each.a, each.b))
            generation.cpu_seconds += sum(sum(side.game_seconds) for side in sides)
