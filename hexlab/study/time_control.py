"""A game's clock, as a study gives it."""

from pydantic import ConfigDict, Field

from hexlab.study.data import Data


class TimeControl(Data):
    """Wall seconds for a side and a game, and the seconds that each move adds."""

    model_config = ConfigDict(extra="forbid", strict=True)

    seconds: float = Field(gt=0, le=1e6)
    increment: float = Field(default=0.0, ge=0, le=1e6)

    def __str__(self) -> str:
        return f"{self.seconds:g} s" + (f" + {self.increment:g} s" if self.increment else "")
