"""Gradient descent on the replay's examples, on a GPU if there is one."""

import math
from collections.abc import Iterable
from copy import deepcopy
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from hexlab.training.zero.model import Model
from hexlab.training.zero.replay import Batch

_VALUE_WEIGHT = 2.0
_WEIGHT_DECAY = 0.05
_MOMENTUM = 0.95
_WARM_UP_STEPS = 50
_LONGEST_AVERAGE = 400  # steps
_DIVERGED = 100.0  # a loss; guessing gives less than 8


class Losses(NamedTuple):
    """Cross-entropies."""

    policy: float
    value: float


class Learner:
    """`average` is the model that plays: a running mean of the weights, which is less noisy.

    The tower's filters learn by Muon (Jordan et al., 2024), and all else by AdamW.
    """

    def __init__(self, model: Model, *, bfloat16: bool = False) -> None:
        self._bfloat16 = bfloat16
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._model = model.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average: Model = deepcopy(self._model).requires_grad_(False)
        filters = [layer.weight for layer in self._model.layers]
        self._filters = filters[:1], filters[1:]  # those of one shape take their step together
        self._momenta = [each[0].new_zeros(len(each), *each[0].shape) for each in self._filters]
        rest = [p for p in self._model.parameters() if all(p is not f for f in filters)]
        self._adam = torch.optim.AdamW(rest, weight_decay=0)
        self._steps = 0

    def state(self) -> dict[str, Any]:
        parts = {name: part.state_dict() for name, part in self._parts().items()}
        return parts | {"momenta": self._momenta, "steps": self._steps}

    def restore(self, state: dict[str, Any]) -> None:
        for name, part in self._parts().items():
            part.load_state_dict(state[name])
        self._momenta = [each.to(self._device) for each in state["momenta"]]
        self._steps = state["steps"]

    def learn(self, batches: Iterable[Batch], rate: float) -> Losses:
        # The losses are read at the end, since reading one makes this thread wait for a GPU.
        losses = torch.stack([self._step(batch, rate) for batch in batches])
        if not losses.max() < _DIVERGED:
            raise FloatingPointError(f"the loss diverged, to {losses.max():.3g}")
        return Losses(*losses.mean(0).tolist())

    def _parts(self) -> dict[str, Any]:
        return {"model": self._model, "average": self.average, "adam": self._adam}

    def _step(self, batch: Batch, rate: float) -> Tensor:
        planes, policies, values = (torch.from_numpy(each).to(self._device) for each in batch)
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._bfloat16):
            features = self._model.tower(planes.contiguous(memory_format=torch.channels_last))
        logits, value_logits = self._model.heads(features.float())
        is_taken = planes[:, 0] + planes[:, 1] > 0
        logits = logits.masked_fill(is_taken, -1e4).flatten(1)
        policy_loss = functional.cross_entropy(logits, policies.flatten(1))
        value_loss = functional.binary_cross_entropy_with_logits(value_logits, values)
        loss = policy_loss + _VALUE_WEIGHT * value_loss
        self._model.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        self._steps += 1
        self._descend(rate * min(self._steps / _WARM_UP_STEPS, 1))
        return torch.stack([policy_loss, value_loss]).detach()

    @torch.no_grad()
    def _descend(self, rate: float) -> None:
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for filters, momenta in zip(self._filters, self._momenta, strict=True):
            gradients = torch.stack([each.grad for each in filters])
            momenta.lerp_(gradients, 1 - _MOMENTUM)
            directions = _orthogonalised(gradients.lerp(momenta, _MOMENTUM).flatten(2))
            size = 0.2 * math.sqrt(max(directions.shape[1:]))  # that of a typical step of Adam
            for weight, direction in zip(filters, directions.reshape(momenta.shape), strict=True):
                weight.mul_(1 - rate * _WEIGHT_DECAY).sub_(direction, alpha=rate * size)
        share = 1 / min(1 + self._steps / 10, _LONGEST_AVERAGE)
        for mean, weight in zip(self.average.parameters(), self._model.parameters(), strict=True):
            mean.lerp_(weight, share)


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Each matrix with all singular values near 1, by Muon's Newton-Schulz iteration."""
    matrix = matrix / (torch.linalg.matrix_norm(matrix, keepdim=True) + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.mT
        matrix = 3.4445 * matrix + (2.0315 * square @ square - 4.775 * square) @ matrix
    return matrix
