"""The base of the types that a run folder stores."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Data(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    def changed(self, **fields: Any) -> Self:
        """A copy with some other fields."""
        kept = {name: getattr(self, name) for name in type(self).model_fields}
        return type(self)(**kept | fields)
