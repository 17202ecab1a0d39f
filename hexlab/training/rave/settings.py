"""The checked settings of `hexlab train rave`."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from hexlab.study.messages import validated
from hexlab.support.digests import digest


class RaveTraining(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    games: list[PositiveInt] = Field(
        [400, 600, 1000, 2000], min_length=1, description="the number of games in each generation"
    )
    playouts: int = Field(1500, ge=2, le=1_000_000, description="the number of playouts per move")
    jobs: int | None = Field(None, ge=1, le=256)
    out: str | None = None

    @property
    def folder(self) -> Path:
        default = f"results/train-rave-{digest([self.games, self.playouts])[:8]}"
        return Path(self.out or default).expanduser()


def rave_settings(overrides: dict[str, Any]) -> RaveTraining:
    if isinstance(games := overrides.get("games"), int):
        overrides = overrides | {"games": [games]}
    return validated(RaveTraining, overrides)
