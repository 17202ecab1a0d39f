"""Self-play with the network on a GPU. Threads search, and each evaluation is a large batch."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from copy import deepcopy
from queue import Empty, SimpleQueue
from threading import Event

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from hexlab.kernels.trees.gumbel import GumbelGames
from hexlab.training.zero.model import Model
from hexlab.training.zero.selfplay import Examples, examples_of
from hexlab.training.zero.settings import GAMES_A_BATCH, TrainingSettings

_LOOK_EVERY = 0.05  # seconds
_KEEP_SIZE = [1, 1], [1, 1], [1, 1], 1  # a convolution's stride, padding, dilation and groups


class Evaluator:
    """`begin` to evaluate `planes`; after `wait`, `logits` and `values` hold the answers."""

    def __init__(self, model: Model, size: int) -> None:
        shapes = (model.planes, size, size), (size, size), ()
        pinned = [torch.zeros(GAMES_A_BATCH, *each, pin_memory=True) for each in shapes]
        self.planes, self.logits, self.values = (each.numpy() for each in pinned)
        self._stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        self._done = torch.cuda.Event(blocking=True)  # type: ignore[no-untyped-call]
        # A recorded graph is one call. The layers' own calls would keep the threads in Python.
        self._graph = torch.cuda.CUDAGraph()
        with torch.cuda.stream(self._stream):
            _evaluate(model, *pinned)  # cuDNN chooses its methods, which it cannot while recorded
        with torch.cuda.graph(self._graph, stream=self._stream):
            _evaluate(model, *pinned)

    @staticmethod
    def copy_of(model: Model) -> Model:
        return deepcopy(model).half()

    def begin(self) -> None:
        with torch.cuda.stream(self._stream):
            self._graph.replay()
        self._done.record(self._stream)

    def wait(self) -> None:
        self._done.synchronize()


@torch.no_grad()
def _evaluate(model: Model, planes: Tensor, logits: Tensor, values: Tensor) -> None:
    """As `Model.forward`, but each convolution is one kernel with its bias, sum and ReLU."""
    inputs = planes.cuda(non_blocking=True).to(torch.half, memory_format=torch.channels_last)
    first, *rest = model.layers
    features = first(inputs).relu_()
    for inner, outer in zip(rest[::2], rest[1::2], strict=True):
        hidden = torch.cudnn_convolution_relu(features, inner.weight, inner.bias, *_KEEP_SIZE)
        features = torch.cudnn_convolution_add_relu(
            hidden, outer.weight, features, 1, outer.bias, *_KEEP_SIZE
        )
    policy, value = model.heads(features)
    logits.copy_(policy.float(), non_blocking=True)
    values.copy_(value.float().sigmoid(), non_blocking=True)


class _GameBatch:
    """A batch of games on one size. When one is over, another takes its place."""

    def __init__(self, evaluator: Evaluator, settings: TrainingSettings, rng: Generator) -> None:
        self._evaluator, self._lookahead, self._rng = evaluator, settings.lookahead, rng
        self._games = GumbelGames(evaluator.planes, settings.playouts)
        for game in range(len(evaluator.planes)):
            self._games.start(game, rng)

    def advance(self) -> Iterator[Examples]:
        """One evaluation for each game. Yields the games that have ended."""
        evaluator, games = self._evaluator, self._games
        evaluator.wait()
        if not games.advance(evaluator.logits, evaluator.values):
            raise FloatingPointError("the network's numbers overflowed")
        evaluator.begin()
        for game in games.is_over.nonzero()[0].tolist():
            yield examples_of(*games.targets(game), self._lookahead)
            games.start(game, self._rng)


class GpuPlayers:
    """They play all the time, while fewer than a generation's games wait to be taken."""

    def __init__(self, model: Model, settings: TrainingSettings, threads: int, first: int) -> None:
        self._model, self._games, self._threads = Evaluator.copy_of(model), settings.games, threads
        self._batches: SimpleQueue[_GameBatch] = SimpleQueue()
        self._finished: SimpleQueue[Examples] = SimpleQueue()
        self._stopped = Event()
        self._running: list[Future[None]] = []
        for number, size in enumerate(settings.sizes_of_batches(threads)):
            rng = np.random.default_rng([settings.seed, first, number, 3])
            self._batches.put(_GameBatch(Evaluator(self._model, size), settings, rng))

    @contextmanager
    def playing(self) -> Iterator["GpuPlayers"]:
        with ThreadPoolExecutor(self._threads) as threads:
            self._running = [threads.submit(self._play) for _ in range(self._threads)]
            try:
                yield self
            finally:
                self._stopped.set()

    def use(self, model: Model) -> None:
        """The games go on with these weights. One batch may see layers of both, which are close."""
        self._model.load_state_dict(model.state_dict())

    def take_games(self) -> list[Examples]:
        games: list[Examples] = []
        while len(games) < self._games:
            try:
                games.append(self._finished.get(timeout=_LOOK_EVERY))
            except Empty:
                for thread in filter(Future.done, self._running):
                    thread.result()
        return games

    def _play(self) -> None:
        try:
            while not self._stopped.is_set():
                if self._finished.qsize() >= self._games:
                    self._stopped.wait(_LOOK_EVERY)
                    continue
                batch = self._batches.get()
                for examples in batch.advance():
                    self._finished.put(examples)
                self._batches.put(batch)
        finally:
            self._stopped.set()  # after an error, the other threads end too
