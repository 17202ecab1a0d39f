"""The checked settings of a training."""

from math import ceil
from typing import Annotated, Any

import psutil
from joblib import cpu_count
from pydantic import Field

from hexlab.config.catalogue import CONFIGS
from hexlab.config.interpolation import resolved
from hexlab.config.overrides import Sweep
from hexlab.config.settings import Execution, checked_execution
from hexlab.errors import HexlabError
from hexlab.game.cells import MAX_SIZE, MIN_SIZE
from hexlab.kernels.planes import PLANES, PLANES_WITHOUT_CIRCUIT
from hexlab.kernels.trees.descents import NODE
from hexlab.kernels.trees.gumbel import nodes_a_game
from hexlab.study.messages import unknown, validated
from hexlab.support.digests import digest
from hexlab.support.nested import map_text
from hexlab.support.yaml_files import read_yaml

RAVE = "rave"
#: These make a training what it is. Any other may change on resuming.
FIXED = ("seed", "start_from", "channels", "blocks", "circuit")
GAMES_A_BATCH = 256  # that a GPU evaluates at once
_NEW_NETWORK = 48, 6, PLANES


class TrainingSettings(Execution):
    size: list[Annotated[int, Field(ge=MIN_SIZE, le=MAX_SIZE)]] = Field(
        min_length=1,
        description="the board size, or a list to draw from; repeat a size to draw it more often",
    )
    minutes: float = Field(
        gt=0, allow_inf_nan=False, description="the total wall time in minutes, without compiling"
    )
    generations: int | None = Field(
        ge=1, description="the number of generations, unless `minutes` run out first"
    )
    seed: int = Field(ge=0, lt=2**32, description="fixes the random numbers")
    start_from: str | None = Field(
        description="`rave`, whose games come first, or a file that `hexlab train` wrote"
    )
    channels: int | None = Field(
        ge=1, le=1024, description="the network's width; by default that of `start_from`, or 48"
    )
    blocks: int | None = Field(
        ge=1,
        le=100,
        description="the number of residual blocks; by default as in `start_from`, or 6",
    )
    circuit: bool | None = Field(
        description="whether the circuit is an input; by default as in `start_from`, or true"
    )
    games: int = Field(ge=1, le=100_000, description="the number of self-play games per generation")
    playouts: int = Field(ge=2, le=10_000, description="the most network evaluations per move")
    play_on_gpu: bool = Field(description="whether a GPU evaluates the positions of self-play")
    rave_games: int = Field(
        ge=1, description="the number of games of `rave`, with `start_from=rave`"
    )
    rave_playouts: int = Field(
        ge=2, le=1_000_000, description="the playouts per move in the games of `rave`"
    )
    lookahead: float = Field(
        ge=0, le=1, description="the weight of the next position's value target in a position's"
    )
    replay: int = Field(ge=1, description="the size of the replay buffer, in examples")
    reuse: float = Field(
        gt=0, le=1000, description="how often each example is trained on, on average"
    )
    batch: int = Field(ge=1, description="the number of examples per training step")
    learning_rate: float = Field(
        gt=0, allow_inf_nan=False, description="the optimiser's learning rate"
    )
    cooldown: float = Field(
        ge=0,
        le=1,
        description="the last share of `generations`, or else of `minutes`, in which the learning "
        "rate falls in a straight line to almost 0",
    )
    bfloat16: bool = Field(
        description="learn with 16-bit numbers: faster on a GPU or a processor with BF16 "
        "instructions, and far slower on others"
    )
    quantise: bool = Field(description="8-bit numbers in the files, which are then twice as fast")
    rate_every: int = Field(
        ge=1, le=1000, description="generations from one rating to the next; the last is rated too"
    )
    rating_games: int = Field(
        ge=2,
        le=10_000,
        multiple_of=2,
        description="the number of rating games against each opponent",
    )
    rating_playouts: int = Field(
        ge=0, le=10_000, description="network evaluations per move in the rating games"
    )

    @property
    def main_size(self) -> int:
        """The size that is played most, and on which the generations are rated."""
        return max(self.size, key=self.size.count)

    def network_shape(self, start: tuple[int, int, int] = _NEW_NETWORK) -> tuple[int, int, int]:
        """Channels, blocks and planes. What is not set is as in `start`."""
        planes = {None: start[2], True: PLANES, False: PLANES_WITHOUT_CIRCUIT}[self.circuit]
        return self.channels or start[0], self.blocks or start[1], planes

    def sizes_of_batches(self, threads: int) -> list[int]:
        """There are more batches than threads, so that none waits for the GPU."""
        return self.size * ceil(1.5 * threads / len(self.size))

    @property
    def folder(self) -> str:
        play = self.model_dump(exclude={"minutes", "generations", *Execution.model_fields})
        return self.out or f"results/train-{digest(play)[:8]}"


def training_settings(overrides: dict[str, Any]) -> TrainingSettings:
    settings = read_yaml(CONFIGS / "train.yaml")
    for key, value in overrides.items():
        if key not in settings:
            raise unknown(f"unknown setting {key!r}", key, settings)
        if isinstance(value, Sweep):
            raise HexlabError(f'{key} has several values; a list of sizes is "size=[9,11]"')
    settings = map_text(resolved(settings | overrides), str)
    if not isinstance(settings["size"], list):
        settings["size"] = [settings["size"]]
    checked = validated(TrainingSettings, settings | dict(checked_execution(settings)))
    if checked.play_on_gpu and checked.start_from == RAVE:
        raise HexlabError("play_on_gpu cannot start from rave; start from nothing or from a file")
    check_memory(checked, *checked.network_shape()[:2])
    return checked


def check_memory(settings: TrainingSettings, channels: int, blocks: int) -> None:
    area, layers = max(settings.size) ** 2, 2 * blocks + 1
    needs = {
        f"replay={settings.replay}": 2 * settings.replay * (3 * area + 4),
        f"games={settings.games}": settings.games * area * (3 * area + 4),
        f"batch={settings.batch}": 3 * 4 * settings.batch * area * channels * layers,
        f"channels={channels}": 8 * 4 * 9 * channels**2 * layers,
    }
    if settings.play_on_gpu:
        games = GAMES_A_BATCH * len(settings.sizes_of_batches(settings.jobs or cpu_count()))
        tree = nodes_a_game(settings.playouts) * NODE.itemsize
        needs[f"playouts={settings.playouts} with play_on_gpu"] = games * tree
    needed, present = sum(needs.values()), psutil.virtual_memory().total
    if needed > 0.8 * present:
        raise HexlabError(
            f"this training needs about {needed / 1e9:,.1f} GB of memory, and the machine has "
            f"{present / 1e9:,.1f} GB. Most of it is for {max(needs, key=needs.__getitem__)}."
        )
